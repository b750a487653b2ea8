"""Sets the search's kernels up, feeds them worlds, watches the clock, and reads what they find."""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable, Sequence
from time import perf_counter

from attrs import frozen

from ..base.errors import RuleFault
from ..machine import rng
from ..machine.instructions import GENERATOR, OFFER_LIMIT, Build, Mode, Op
from ..machine.kernel import compiled, copy, words
from ..runtime.engine import Engine
from ..runtime.moment import Moment
from . import descent, tree
from .descent import Descent

# Steps of the machine between two looks at the clock.
_NATIVE_FUEL, _PYTHON_FUEL = 3_000_000, 20_000
_MOST_NODES = 2_000_000
_FAULTS_EXPLAINED = 3


@frozen
class Standing:
    """What is known of a move. `proven` is how many moves away its end is, if that is sure."""

    visits: int
    mean: float
    proven: int | None


@frozen
class Task:
    """`earlier` are the ids of the seat's answers so far to the same `together`.

    `world` gives a sampled moment by its number, or None if there is no time for it. `met` is
    told of rules that fail.
    """

    seat: int
    moves: Sequence[int]
    earlier: Sequence[int]
    seed: int
    iterations: int
    deadline: float
    world: Callable[[int], Moment | None]
    met: Callable[[RuleFault], None]


def room_for(iterations: int, moves: int) -> int:
    """The nodes of one search, and as many again for those that are kept from earlier ones."""
    return min(iterations * (32 + moves), _MOST_NODES) + 2 * OFFER_LIMIT


class Searcher:
    def __init__(self, engine: Engine, room: int) -> None:
        self.engine = engine
        self.room = room
        self._module = engine.executor.module(Build.PLAYING)
        self.is_native = self._module is not None
        kernel = Descent(engine, room)
        self._kernel = compiled(kernel) if self.is_native else kernel
        self._kernel.plant()

    def follow(self, made: Sequence[tuple[int, int]] | None) -> None:
        """Keeps what is known after these moves, each a seat and an id. None keeps nothing."""
        kernel = self._kernel
        is_roomy = kernel.tree.used < tree.SIZE * self.room // 2
        if made is None or not is_roomy or not all(kernel.follow(*each) for each in made):
            kernel.plant()

    @property
    def spread(self) -> float:
        """Of the payoffs that were met."""
        return max(self._kernel.tree.highest - self._kernel.tree.lowest, 0)

    @property
    def iterations(self) -> int:
        """Of the latest search."""
        return self._kernel.done

    def search(self, task: Task) -> list[Standing]:
        """For each of the moves."""
        kernel, worlds, faults = self._kernel, list[Moment](), 0
        copy(kernel.moves, 0, array("q", task.moves), 0, len(task.moves))
        copy(kernel.earlier, 0, array("q", task.earlier), 0, len(task.earlier))
        kernel.seat, kernel.move_count, kernel.earlier_count = (
            task.seat,
            len(task.moves),
            len(task.earlier),
        )
        kernel.world_limit = descent.MOST_WORLDS if self.engine.program.has_secrets else 1
        kernel.begin(rng.signed(task.seed))
        while (status := self._run(task.iterations)) != descent.FINISHED:
            if status == descent.NEEDS_WORLD:
                if (world := task.world(len(worlds))) is not None:
                    worlds.append(world)
                    self._add(world)
                elif worlds:
                    kernel.world_limit = len(worlds)
                else:
                    break
            elif status == descent.FAILED and (faults := faults + 1) <= _FAULTS_EXPLAINED:
                self._explain(worlds[kernel.world], task)
            if perf_counter() > task.deadline:
                break
        return [self._standing(kernel.node_of(move)) for move in task.moves]

    def _run(self, iterations: int) -> int:
        if self._module is None:
            return self._kernel.run(iterations, _PYTHON_FUEL)
        self._kernel.runner.address, started = self._module.address("advance"), perf_counter()
        status = self._kernel.run(iterations, _NATIVE_FUEL)
        self._module.worked(perf_counter() - started)
        return status

    def _add(self, world: Moment) -> None:
        kernel, halt = self._kernel, world.halt
        stored = array("q", (halt.site, halt.a, len(halt.offers))) + halt.offers + world.state
        start = kernel.world_starts[kernel.world_count]
        if start + len(stored) > len(kernel.worlds):
            larger = words(start + len(stored) * kernel.world_limit)
            copy(larger, 0, kernel.worlds, 0, start)
            kernel.worlds = larger
        copy(kernel.worlds, start, stored, 0, len(stored))
        kernel.world_count += 1
        kernel.world_starts[kernel.world_count] = start + len(stored)

    def _explain(self, world: Moment, task: Task) -> None:
        """Native code tells only that it failed, so the iteration is played again."""
        kernel, engine, stride = self._kernel, self.engine, self.engine.stride
        state, offers = world.state[:], world.halt.offers
        state[GENERATOR] = kernel.luck
        try:
            for offer in kernel.taken[: kernel.depth].tolist():
                halt = engine.run(state, offers[offer + 1 : offer + stride], Mode.PLAYOUT)
                state, offers = halt.state, halt.offers
            state[GENERATOR] = rng.signed(rng.output(kernel.playout_luck, 0))
            policy = rng.output(kernel.playout_luck, 1)
            for _ in range(descent.PLAYOUT_LIMIT * kernel.in_playout):
                index = 0
                if len(offers) > stride:
                    policy, index = rng.pick(policy, len(offers) // stride)
                halt = engine.run(
                    state, offers[index * stride + 1 : (index + 1) * stride], Mode.PLAYOUT
                )
                state, offers = halt.state, halt.offers
                if halt.op != Op.DECIDE or perf_counter() > task.deadline:
                    break
        except RuleFault as fault:
            task.met(fault)

    def _standing(self, node: int) -> Standing:
        nodes = self._kernel.tree.nodes
        if node == tree.NO_NODE or not nodes[node + tree.VISITS]:
            return Standing(0, -math.inf, None)
        height = nodes[node + tree.HEIGHT] if nodes[node + tree.PROOF] else None
        return Standing(nodes[node + tree.VISITS], self._kernel.tree.figures[node >> 2], height)

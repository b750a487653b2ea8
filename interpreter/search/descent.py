"""Information-set search: one tree is grown over many sampled worlds.

The n-th visit of every move at the root has the same world and the same luck, so differences
between moves stand out after far fewer playouts. The search can stop after any run of the machine,
in the middle of a playout too, and where it stops changes nothing of what it finds.
"""

from __future__ import annotations

import math

from ..machine import context as c
from ..machine.instructions import GENERATOR, OFFER_LIMIT, Mode, Op
from ..machine.kernel import Kernel, Reals, Words, copy, entry, mixed, reals, words
from ..machine.runner import RESUME, Runner
from ..program.layout import NONE
from ..program.sites import Decision
from ..runtime.engine import Engine
from ..runtime.readings import payoff_of
from ..runtime.shapes import row
from .tree import IS_SURE, NO_NODE, PROOF, SEAT_BITS, VISITS, Tree

# Why `run` has come back.
FINISHED, OUT_OF_FUEL, NEEDS_WORLD, FAILED = range(4)
# A world is these words, then its offers, then its packed state.
WORLD_SITE, WORLD_SEAT, WORLD_OFFERED, WORLD_HEAD = range(4)
MOST_WORLDS = 64
PLAYOUT_LIMIT = 10_000

_CHOOSING, _ENTERING, _DESCENDING, _PLAYING = range(4)
_VISITS_A_WORLD = 2
# While the tree is small, noise is what limits it, so each leaf has several playouts.
_EARLY_ITERATIONS, _EARLY_PLAYOUTS = 500, 4
_DEPTH_LIMIT = 400


class Descent(Kernel):
    runner: Runner
    tree: Tree
    seed: int
    seat: int
    done: int
    # The seat's moves, the node whose children they are, and the ids of its earlier answers to
    # the same `together`. Those whom the machine asks before it there descend from `prelude`.
    moves: Words
    move_count: int
    root: int
    prelude: int
    earlier: Words
    earlier_count: int
    worlds: Words
    world_starts: Words
    world_count: int
    world_limit: int
    is_open: bool
    # Enough to repeat an iteration that has failed: its world, its luck and the offers that it
    # took, and then the luck of its playout, if it came so far.
    world: int
    luck: int
    taken: Words
    depth: int
    playout_luck: int
    in_playout: bool
    _hides: Words
    _payoff: int
    _winners: int
    _phase: int
    _choice: int
    _move: int
    _visit: int
    _answered: int
    _path: Words
    _length: int
    _node: int
    _fork: int
    _hider: int
    _is_sure: bool
    _leaf: Words
    _playouts: int
    _played: int
    _payoffs: Reals

    def __init__(self, engine: Engine, room: int) -> None:
        program, players = engine.program, engine.layout.players
        has_payoff, memory = program.checked.payoff is not None, engine.layout.memory
        self.runner = Runner(engine.executor)
        self.tree = Tree(room, players, math.inf if has_payoff else players - 1.0, OFFER_LIMIT)
        self._hides = row(isinstance(it, Decision) and it.is_hidden for it in program.sites)
        self._payoff = memory.payoff.start if has_payoff else NONE
        self._winners, self.is_open = memory.winners.start, not program.has_secrets
        self.moves, self.earlier = words(OFFER_LIMIT), words(OFFER_LIMIT)
        self.worlds, self.world_starts = words(1), words(MOST_WORLDS + 1)
        self.taken, self._path = words(_DEPTH_LIMIT + OFFER_LIMIT), words(_DEPTH_LIMIT + 2)
        self._leaf, self._payoffs = (
            words(program.code.size + len(self.runner.offers)),
            reals(players),
        )
        for name, of in self.__annotations__.items():
            if of in ("int", "bool") and not hasattr(self, name):
                setattr(self, name, 0)

    @entry
    def plant(self) -> None:
        """Starts a new tree."""
        self.tree.reset()
        self.root, self.prelude = self.tree.new(0), self.tree.new(0)

    @entry
    def follow(self, seat: int, move_id: int) -> bool:
        """Keeps the part of the tree after a move that was made, if it is of this very game."""
        self.root = self.tree.find(self.root, move_id << SEAT_BITS | seat)
        return self.root != NO_NODE and self.tree.nodes[self.root + IS_SURE] != 0

    @entry
    def begin(self, seed: int) -> None:
        self.seed = self.tree.dice.state = seed
        self.done = self.world_count = 0
        self._phase = _CHOOSING

    @entry
    def node_of(self, move_id: int) -> int:
        return self.tree.find(self.root, move_id << SEAT_BITS | self.seat)

    @entry
    def run(self, iterations: int, fuel: int) -> int:
        context = self.runner.context
        context[c.FUEL] = fuel
        while context[c.FUEL] > 0:
            if self._phase == _CHOOSING:
                if self.done >= iterations or self.tree.nodes[self.root + PROOF] != 0:
                    return FINISHED
                self._choose()
                context[c.FUEL] -= 100
            elif self._phase == _ENTERING:
                self.world = self._visit // _VISITS_A_WORLD % self.world_limit
                if self.world >= self.world_count:
                    return NEEDS_WORLD
                self._enter()
            elif not (self._descend() if self._phase == _DESCENDING else self._play()):
                self._back_up(False)
                return FAILED
        return OUT_OF_FUEL

    def _choose(self) -> None:
        tree = self.tree
        index = tree.select(self.root, self.seat, self.moves, self.move_count, 1)
        self._choice, self._move = tree.chosen(index), self.moves[index]
        self._visit, self._length = tree.nodes[self._choice + VISITS], 0
        self._phase = _ENTERING

    def _enter(self) -> None:
        runner, at = self.runner, self.world_starts[self.world]
        context, offered = runner.context, self.worlds[at + WORLD_OFFERED]
        context[c.SITE], context[c.FIRST] = (
            self.worlds[at + WORLD_SITE],
            self.worlds[at + WORLD_SEAT],
        )
        context[c.OFFERED], context[c.PILOT] = offered, 0
        copy(runner.offers, 0, self.worlds, at + WORLD_HEAD, offered)
        runner.load(self.worlds, at + WORLD_HEAD + offered)
        self.luck = runner.state[GENERATOR] = mixed(self.seed, self._visit)
        self.depth = self._answered = self._played = 0
        self._node, self._hider, self._is_sure = self.prelude, NONE, self.is_open
        self._phase, self.in_playout = _DESCENDING, False

    def _descend(self) -> bool:
        """Makes one move, and gives whether the rules bore it."""
        runner, tree = self.runner, self.tree
        context, stride = runner.context, runner.stride
        seat, count, hides = (
            context[c.FIRST],
            context[c.OFFERED] // stride,
            self._hides[context[c.SITE]],
        )
        is_before_root = self._answered <= self.earlier_count
        if self._hider != NONE and self._hider != seat:
            # Others do not know which move it was.
            self._node, self._hider = tree.child(self._fork, -1 - self._hider, NO_NODE), NONE
        parent, node = self._node, NO_NODE
        if is_before_root and seat == self.seat:
            is_root = self._answered == self.earlier_count
            offer = self._offer_of(self._move if is_root else self.earlier[self._answered])
            self._answered += 1
            if is_root:
                parent, node = self.root, self._choice
        else:
            index = tree.select(parent, seat, runner.offers, count, stride)
            offer, node = index * stride, tree.chosen(index)
        if offer == NONE:
            self._back_up(False)
            return True
        if node != NO_NODE:
            self._node = self._path[self._length] = node
            self._length += 1
            if tree.nodes[node + PROOF] != 0:
                self._take_proof(tree.nodes[node + PROOF])
                return True
        if hides != 0 and self._hider == NONE:
            self._fork, self._hider = parent, seat
        self.taken[self.depth] = offer
        self.depth += 1
        runner.answer(offer)
        context[c.OFFERED] = 0
        if not self._run():
            return False
        self._is_sure = self._is_sure and hides == 0 and runner.state[GENERATOR] == self.luck
        self._arrive(node, is_before_root or count > 1)
        return True

    def _arrive(self, node: int, was_choice: bool) -> None:
        tree, context = self.tree, self.runner.context
        if self._is_sure:
            tree.nodes[node + IS_SURE] = 1
        if context[c.OP] == Op.FINISH:
            self._score(1)
            if self._is_sure:
                self._prove()
            self._back_up(True)
        elif (
            self._length >= _DEPTH_LIMIT
            or not tree.has_room(context[c.OFFERED] + self.move_count)
            or (
                self._answered > self.earlier_count
                and was_choice
                and tree.nodes[node + VISITS] == 0
            )
        ):
            self._playouts = _EARLY_PLAYOUTS if self.done < _EARLY_ITERATIONS else 1
            if self._answered <= self.earlier_count:
                self._back_up(False)
                return
            if self._playouts > 1:
                self._leaf[0] = context[c.OFFERED]
                copy(self._leaf, 1, self.runner.offers, 0, context[c.OFFERED])
                self.runner.save(self._leaf, 1 + context[c.OFFERED])
            self._launch()

    def _offer_of(self, move_id: int) -> int:
        for offer in range(0, self.runner.context[c.OFFERED], self.runner.stride):
            if self.runner.offers[offer] == move_id:
                return offer
        return NONE

    def _run(self) -> bool:
        halted, context = self.runner.run(RESUME, Mode.PLAYOUT), self.runner.context
        context[c.FUEL] -= context[c.SPENT]
        return halted

    def _launch(self) -> None:
        context = self.runner.context
        self.playout_luck = mixed(self.luck, self._played)
        self.runner.state[GENERATOR] = mixed(self.playout_luck, 0)
        context[c.POLICY], context[c.DECISIONS] = mixed(self.playout_luck, 1), 0
        self._phase, self.in_playout, context[c.PILOT] = _PLAYING, True, PLAYOUT_LIMIT

    def _play(self) -> bool:
        """Plays on, as far as the fuel goes."""
        runner, context = self.runner, self.runner.context
        runner.answer_at_random()
        if not self._run():
            return False
        if context[c.OP] != Op.FINISH:
            if context[c.DECISIONS] >= PLAYOUT_LIMIT:
                self._back_up(False)
            return True
        self._played += 1
        self._score(self._played)
        if self._played == self._playouts:
            self._back_up(True)
        else:
            context[c.OFFERED] = self._leaf[0]
            copy(runner.offers, 0, self._leaf, 1, self._leaf[0])
            runner.load(self._leaf, 1 + self._leaf[0])
            self._launch()
        return True

    def _score(self, number: int) -> None:
        """Takes the game that has ended into the mean of so many."""
        state, players = self.runner.state, self.tree.players
        for seat in range(players):
            gain = payoff_of(state, self._payoff, state[self._winners], players, seat)
            before = self._payoffs[seat] if number > 1 else 0.0
            self._payoffs[seat] = before + (gain - before) / number

    def _take_proof(self, proof: int) -> None:
        for seat in range(self.tree.players):
            self._payoffs[seat] = self.tree.outcomes[proof + seat]
        self._back_up(True)

    def _prove(self) -> None:
        place = self._length - 1
        self.tree.prove_end(self._path[place], self._payoffs)
        while place > 0 and self.tree.settle(self._path[place - 1]):
            place -= 1
        if place == 0:
            self.tree.settle(self.root)

    def _back_up(self, counts: bool) -> None:
        if counts:
            self.tree.meet(self._payoffs)
        for place in range(self._length):
            self.tree.visit(self._path[place], self._payoffs, counts)
        if self.tree.nodes[self._choice + VISITS] == self._visit:
            self.tree.visit(self._choice, self._payoffs, False)
        self._phase = _CHOOSING
        self.done += 1

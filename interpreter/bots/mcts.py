"""Information-set Monte Carlo tree search.

One tree of moves is grown over many sampled worlds, so the search knows only what its seat knows.
The n-th visit of every move at the root uses the same world and the same luck: differences
between moves then stand out after far fewer playouts, and each sample serves many visits.
"""

import logging
import math
from collections.abc import Callable, Sequence
from itertools import count
from random import Random
from time import perf_counter

from attrs import define, field, frozen

from ...dsl.source import Span
from ..base.errors import RuleFault, UsageError
from ..base.values import Move
from ..game.game import Game, Handle
from ..game.rollouts import rollout
from ..game.samples import Sampling, Worlds

_EXPLORATION = 0.7
_PLAYOUTS_A_LEAF = 4
_VISITS_A_WORLD = 2
_MOST_WORLDS = 64
# Forced moves make no nodes, so a run of them must not lead the search on for ever.
_DEPTH_LIMIT = 200


@define
class _Node:
    """A move by `seat`, with the payoffs that it has led to and how often it could be made."""

    seat: int
    visits: int = 0
    total: float = 0.0
    offered: int = 0
    children: dict[tuple[int, int], "_Node"] = field(factory=dict)


def warn(fault: RuleFault) -> None:
    logging.getLogger("croupier").warning("A bot that was thinking ahead met this:\n%s", fault)


@frozen
class Mind:
    """What searches carry from turn to turn. Each place where a rule fails is reported once."""

    report: Callable[[RuleFault], None] = warn
    worlds: Worlds = field(factory=Worlds)
    _reported: set[Span] = field(factory=set, init=False)

    def met(self, fault: RuleFault) -> None:
        if fault.span not in self._reported:
            self._reported.add(fault.span)
            self.report(fault)


@frozen
class MctsBot:
    """Stops at `iterations` or after `seconds`. Only a search with no time limit repeats."""

    generator: Random
    iterations: int
    seconds: float = math.inf
    mind: Mind = field(factory=Mind)

    def choose(self, handle: Handle) -> Move:
        moves = handle.moves()
        if len(moves) == 1:
            return moves[0]
        deadline = perf_counter() + self.seconds
        with self.mind.worlds.of(handle) as sampling:
            search = _Search(handle, self.generator, sampling, self.mind)
            for _ in range(self.iterations):
                search.iterate()
                if perf_counter() > deadline:
                    break
        return search.best()


class _Search:
    def __init__(self, handle: Handle, generator: Random, sampling: Sampling, mind: Mind) -> None:
        self._source = sampling
        self._mind = mind
        self._handle = handle
        self._moves = handle.moves()
        self._random = generator
        self._seed = self._below(2**48)
        self._root = _Node(handle.seat)
        self._worlds: dict[int, Game] = {}
        self._lowest, self._highest = math.inf, -math.inf

    def best(self) -> Move:
        def standing(move: Move) -> tuple[float, float]:
            node = self._root.children.get((self._handle.seat, move.id), _Node(0))
            return node.visits, node.total

        return max(self._moves, key=standing)

    def iterate(self) -> None:
        move, node = self._select(self._root, self._handle.seat, self._moves)
        path = [node]
        try:
            payoffs = self._descend(move, path)
        except (RuleFault, UsageError) as error:
            # A world in which the rules fail says nothing, but the search must move on from it.
            if isinstance(error, RuleFault):
                self._mind.met(error)
            payoffs = None
        if payoffs is not None:
            self._lowest, self._highest = min(self._lowest, *payoffs), max(self._highest, *payoffs)
        for each in path:
            each.total += (
                each.total / max(each.visits, 1) if payoffs is None else payoffs[each.seat]
            )
            each.visits += 1

    def _descend(self, move: Move, path: list[_Node]) -> list[float]:
        """Follows the tree to a move that has not been tried, and plays on from there."""
        visit = path[0].visits
        game = self._world(visit // _VISITS_A_WORLD % _MOST_WORLDS).copy()
        game.play(move, seat=self._handle.seat)
        for depth in count():
            seat = game.seat
            if seat is None and not game.over:
                outcomes, weights = zip(*game.chances(), strict=True)
                game.play(self._random.choices(outcomes, weights)[0])
                continue
            if seat is None or not path[-1].visits or depth >= _DEPTH_LIMIT:
                break
            moves = game.moves()
            if len(moves) > 1:
                move, node = self._select(path[-1], seat, moves)
                path.append(node)
            game.play(move if len(moves) > 1 else moves[0])
        return rollout(game, self._seed + visit, _PLAYOUTS_A_LEAF)

    def _world(self, number: int) -> Game:
        if number not in self._worlds:
            self._worlds[number] = self._source.draw(self._seed + number)
        return self._worlds[number]

    def _select(self, parent: _Node, seat: int, moves: Sequence[Move]) -> tuple[Move, _Node]:
        """UCB1, counting for each move only the visits in which it was on offer."""
        nodes = [
            parent.children.get((seat, move.id))
            or parent.children.setdefault((seat, move.id), _Node(seat))
            for move in moves
        ]
        for node in nodes:
            node.offered += 1
        untried = [index for index, node in enumerate(nodes) if not node.visits]
        if untried:
            index = untried[self._below(len(untried))]
        else:
            spread = self._highest - self._lowest
            reach = _EXPLORATION * (spread if spread > 0 else 1)
            promise = [
                node.total / node.visits + reach * math.sqrt(math.log(node.offered) / node.visits)
                for node in nodes
            ]
            index = promise.index(max(promise))
        return moves[index], nodes[index]

    def _below(self, limit: int) -> int:
        return int(self._random.random() * limit)

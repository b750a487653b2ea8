"""Cuts down the scripts that show a finding: one for a fault, and two side by side for a leak.

A cut-down start should stay one that the game could reach, or its scenario would go on failing
after the rules are mended. So no zone is emptied, and the same statements must still run.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar

from attrs import evolve, frozen

from ...dsl.source import Span
from ..scenarios.scripts import Script
from ..scenarios.situations import Situation, is_allowed
from .clock import Costly

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")

_EFFORT = 6000  # in moves replayed
_EFFORT_OF_A_START = 10
_SMALL_SEEDS = 8

Scripts = tuple[Script, ...]


@frozen
class Showing:
    """Scripts with only the moves that they really make, and the statements that these run."""

    scripts: Scripts
    statements: frozenset[Span]


def shrunk(showing: Showing, attempt: Callable[[Scripts], Showing | None]) -> Scripts:
    """`attempt` plays scripts, and gives None unless they show the same finding."""
    shrinker = _Shrinker(showing, attempt)
    with suppress(Costly):
        shrinker.run()
    return shrinker.best.scripts


def _stretches(length: int) -> Iterator[range]:
    """Ever shorter ones, each size from the end, so that a cut moves none that is yet to come."""
    size = length
    while size:
        yield from (range(at, min(at + size, length)) for at in reversed(range(0, length, size)))
        size //= 2


def _cut(items: Sequence[_Value], places: Sequence[int]) -> tuple[_Value, ...]:
    return tuple(item for place, item in enumerate(items) if place not in places)


def _without(mapping: Mapping[_Key, _Value], key: _Key) -> dict[_Key, _Value]:
    return {each: value for each, value in mapping.items() if each != key}


class _Shrinker:
    def __init__(self, showing: Showing, attempt: Callable[[Scripts], Showing | None]) -> None:
        self.best = showing
        self._attempt = attempt
        self._effort = _EFFORT

    @property
    def _starts(self) -> list[Situation]:
        return [script.start for script in self.best.scripts if script.start is not None]

    def run(self) -> None:
        for stretch in _stretches(len(self.best.scripts[0].moves)):
            if stretch.start < len(self.best.scripts[0].moves):
                scripts = self.best.scripts
                self._try(tuple(evolve(s, moves=_cut(s.moves, stretch)) for s in scripts))
        if len(self._starts) == 2:
            self._align()
        if self._starts:
            self._simplify()
        for seed in range(_SMALL_SEEDS):
            if self._try(tuple(evolve(script, seed=seed) for script in self.best.scripts)):
                break

    def _try(self, scripts: Scripts, *, same_statements: bool = False) -> bool:
        self._effort -= _EFFORT_OF_A_START + len(scripts[0].moves)
        if self._effort < 0:
            raise Costly
        found = self._attempt(scripts)
        if (
            found is None
            or len(found.scripts[0].moves) > len(self.best.scripts[0].moves)
            or (same_statements and found.statements != self.best.statements)
        ):
            return False
        self.best = found
        return True

    def _try_starts(self, starts: Sequence[Situation]) -> bool:
        if not all(is_allowed(self.best.scripts[0].engine, start) for start in starts):
            return False
        pairs = zip(self.best.scripts, starts, strict=True)
        return self._try(tuple(evolve(s, start=start) for s, start in pairs), same_statements=True)

    def _simplify(self) -> None:
        first = self._starts[0]
        self._try_starts([evolve(start, turns_played=0) for start in self._starts])
        for seat in first.scores:
            self._try_starts([evolve(s, scores=_without(s.scores, seat)) for s in self._starts])
        for zone in first.zones:
            for stretch in _stretches(len(first.zones[zone])):
                self._drop_cards(zone, stretch)
        if not self._try_starts([evolve(start, values={}) for start in self._starts]):
            for key in first.values:
                self._try_starts([evolve(s, values=_without(s.values, key)) for s in self._starts])

    def _drop_cards(self, zone: int, stretch: range) -> None:
        """Only cards that all scripts agree on, since everybody knows what is in the box."""
        piles = [start.zones[zone] for start in self._starts]
        size = len(piles[0])
        places = [n for n in stretch if n < size and len({pile[n] for pile in piles}) == 1]
        if places := places[: size - 1]:
            self._try_starts(
                [
                    evolve(start, zones={**start.zones, zone: _cut(pile, places)})
                    for start, pile in zip(self._starts, piles, strict=True)
                ]
            )

    def _align(self) -> None:
        """Makes the second start more like the first, so that what matters stands out."""
        first = self._starts[0]
        for key, value in first.values.items():
            if (second := self._starts[1]).values[key] != value:
                self._try_starts([first, evolve(second, values={**second.values, key: value})])
        places = [(zone, n) for zone, cards in first.zones.items() for n in range(len(cards))]
        for zone, n in places:
            second, wanted = self._starts[1], first.zones[zone][n]
            if second.zones[zone][n] == wanted:
                continue
            for other, m in places:
                if second.zones[other][m] == wanted != first.zones[other][m]:
                    piles = {number: list(cards) for number, cards in second.zones.items()}
                    piles[zone][n], piles[other][m] = wanted, piles[zone][n]
                    zones = {number: tuple(cards) for number, cards in piles.items()}
                    if self._try_starts([first, evolve(second, zones=zones)]):
                        break

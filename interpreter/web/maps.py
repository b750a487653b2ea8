"""Where the places of a linked board lie, in widths of a place.

A point has its distance across as the real part, and down as the other.
"""

import re
from cmath import phase, rect
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

_Links = Sequence[Sequence[int]]
_Points = list[complex]

_COORDINATES = re.compile(r"([A-Za-z])(\d\d?)")
_GRID = 1.15
_ROAD = 1.7
_APART = 1.35
_RADIUS = 0.5
_ROUNDS = 30
_MOST_TRIES = 6
_MOST_PULLS = 200_000


@lru_cache(maxsize=16)
def points_of(names: tuple[str, ...], links: tuple[tuple[int, ...], ...]) -> _Points:
    """Names such as `A1` and `D7` say where they are, unless a road would then run over a place."""
    roads = [(start, end) for start, ends in enumerate(links) for end in ends if start < end]
    named = [it for it in map(_COORDINATES.fullmatch, names) if it]
    points = [_GRID * complex(ord(it[1].upper()), -int(it[2])) for it in named]
    if len(set(points)) < len(names) or not _is_compact(points) or _overrun(points, roads):
        tries = [*_spread(links)]
        if len(tries) > 1:
            tries.sort(key=lambda it: 3 * _overrun(it, roads) + _crossings(it, roads))
        points = _levelled(tries[0])
    corner = complex(min(it.real for it in points), min(it.imag for it in points))
    return [it - corner for it in points]


def _is_compact(points: _Points) -> bool:
    across, down = ({it.real for it in points}, {it.imag for it in points})
    longest = max(max(it) - min(it) for it in (across, down))
    return min(len(across), len(down)) > 1 and longest**2 <= 4 * len(points)


def _spread(links: _Links) -> Iterator[_Points]:
    """Stress majorization: places end up about as far apart as there are roads between them.

    It keeps any fold that it starts with, so a small map is tried from several starts.
    """
    count, found = len(links), [_distances(links, start) for start in range(len(links))]
    beyond = 1 + max(max(it.values()) for it in found)
    wanted = [[_ROAD * each.get(at, beyond) for at in range(count)] for each in found]
    rounds = max(2, min(_ROUNDS, _MOST_PULLS // count**2))
    tries = max(1, min(_MOST_TRIES, _MOST_PULLS // (rounds * count**2)))
    for attempt in range(tries):
        points = _sketched(wanted, attempt * count // tries)
        for _ in range(rounds if count > 1 else 0):
            for at, point in enumerate(points):
                pulls = [it for it in zip(points, wanted[at], strict=True) if it[1]]
                total = sum((to + _way(point - to) * far) / far**2 for to, far in pulls)
                points[at] = total / sum(far**-2 for _, far in pulls)
        yield _parted(points, rounds)


def _sketched(wanted: Sequence[Sequence[float]], first: int) -> _Points:
    """By each place's distances from four that are far from one another."""
    places, poles = range(len(wanted)), [first]
    for _ in range(3):
        poles.append(max(places, key=lambda at: min(wanted[pole][at] for pole in poles)))
    west, east, north, south = (wanted[pole] for pole in poles)
    return [
        complex(west[at] - east[at], north[at] - south[at]) / 2 + rect(0.3, at) for at in places
    ]


def _parted(points: _Points, rounds: int) -> _Points:
    for _ in range(rounds):
        for one, other in combinations(range(len(points)), 2):
            if (short := _APART - abs(gap := points[one] - points[other])) > 0:
                points[one] += _way(gap) * short / 2
                points[other] -= _way(gap) * short / 2
    return points


def _levelled(points: _Points) -> _Points:
    """Turned so that its length runs across."""
    centre = sum(points) / len(points)
    turn = rect(1, -phase(sum((it - centre) ** 2 for it in points)) / 2)
    return [it * turn for it in points]


def _way(gap: complex) -> complex:
    return gap / abs(gap) if gap else 1


def _overrun(points: _Points, roads: Sequence[tuple[int, int]]) -> int:
    """How often a road runs over a place that it does not lead to."""
    count = 0
    for start, end in roads:
        road = points[end] - points[start]
        beside = ((it - points[start]) / _way(road) for it in points)
        count += sum(0.1 < it.real < abs(road) - 0.1 and abs(it.imag) < _RADIUS for it in beside)
    return count


def _crossings(points: _Points, roads: Sequence[tuple[int, int]]) -> int:
    def divides(road: tuple[int, int], ends: tuple[int, int]) -> bool:
        start, way = points[road[0]], _way(points[road[1]] - points[road[0]])
        one, other = (((points[it] - start) / way).imag for it in ends)
        return one * other < 0

    pairs = (it for it in combinations(roads, 2) if not {*it[0]} & {*it[1]})
    return sum(divides(one, other) and divides(other, one) for one, other in pairs)


def _distances(links: _Links, start: int) -> dict[int, int]:
    found, waiting = {start: 0}, [start]
    for at in waiting:
        for near in links[at]:
            if near not in found:
                found[near] = found[at] + 1
                waiting.append(near)
    return found

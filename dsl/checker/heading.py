"""The lines that a file has at most once, and which of them hold when files are merged."""

from collections.abc import Sequence
from typing import TypeVar

from attrs import evolve, frozen

from ..source import Span
from ..tree import declarations as d
from ..tree.nodes import Node
from .findings import Findings
from .merge import File

MOST_PLAYERS = 24
LANGUAGE = 1

_KEYWORDS: dict[type, str] = {
    d.Language: "language",
    d.Title: "game",
    d.Players: "players",
    d.Winner: "winner",
    d.Payoff: "payoff",
}
_Line = TypeVar("_Line", d.Players, d.Winner, d.Payoff)


@frozen
class Heading:
    players: d.Players | None
    winner: d.Winner | None
    payoff: d.Payoff | None


def heading(files: Sequence[File], findings: Findings) -> Heading:
    """`files` are in the order of merging."""
    for file in files:
        check_lines(file, findings)
    if not any(file.unread for file in files):
        games = [file for file in files if not file.is_library]
        for file in games:
            _require([file], d.Title, "title", 'add `game "Name"`', findings)
        _require(games, d.Players, "player count", "add `players 2..4`", findings)
        _require(games, d.Phase, "phase", "add `phase playing:` with its turns", findings)
        _require(games, d.Winner, "winner", "add `winner: highest me.score`", findings)
    counts = _in_force(files, d.Players)
    players = None
    if counts and all(map(_is_possible, counts)):
        fewest, most = min(each.fewest for each in counts), max(each.most for each in counts)
        players = evolve(counts[-1], fewest=fewest, most=most)
    return Heading(players, _one(files, d.Winner, findings), _one(files, d.Payoff, findings))


def _is_possible(players: d.Players) -> bool:
    return 1 <= players.fewest <= players.most <= MOST_PLAYERS


def check_lines(file: File, findings: Findings) -> None:
    seen: dict[type, Node] = {}
    for line in file.declarations:
        if type(line) in _KEYWORDS and (earlier := seen.setdefault(type(line), line)) is not line:
            message = f"`{_KEYWORDS[type(line)]}` is already stated on line {earlier.span.line}"
            findings.error(line, "duplicate", message)
        elif isinstance(line, d.Language) and line.version != LANGUAGE:
            message = f"this version of Croupier reads language {LANGUAGE}, not {line.version}"
            findings.error(line, "bad-language", message)
        elif isinstance(line, d.Players) and not _is_possible(line):
            message = f"a game is for 1 to {MOST_PLAYERS} players, with the lower number first"
            findings.error(line, "bad-players", message)


def _require(files: Sequence[File], kind: type, noun: str, hint: str, findings: Findings) -> None:
    if not any(isinstance(line, kind) for file in files for line in file.declarations):
        titles = (line for line in files[0].declarations if isinstance(line, d.Title))
        place = next(titles, Node(Span(files[0].source, 1, 1, 1, 1)))
        findings.error(place, "missing", f"the game has no {noun}", hint)


def _in_force(files: Sequence[File], kind: type[_Line]) -> list[_Line]:
    """The lines of this kind that no extending file replaces."""
    stated = {file: line for file in files for line in file.declarations if isinstance(line, kind)}
    replaced = {source for file in stated for source in file.ancestors}
    return [line for file, line in stated.items() if file.source not in replaced]


def _one(files: Sequence[File], kind: type[_Line], findings: Findings) -> _Line | None:
    lines = _in_force(files, kind)
    for line in lines[1:]:
        findings.error(line, "clash", f"`{_KEYWORDS[kind]}` is also replaced at {lines[0].span}")
    return lines[0] if lines else None

"""Any number of moves as a short menu, whose entries are moves or groups that narrow further."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import frozen

from ..base.values import Card, Hidden, Move, Value
from .board import yes_or_no
from .faces import detailed
from .lines import Line, joined, line, plain
from .phrasebook import Phrasebook

_ROOMY = 10
_MOST_CELLS = 24
_NUMBER = re.compile(r"#?(\d{1,9})")


@frozen
class Entry:
    """What `number` picks: one move, or several that start alike."""

    number: int
    label: Line
    hint: Line
    moves: tuple[Move, ...]


@frozen
class Menu:
    """`heading` is the start that all the moves share, if it is left out of the labels.

    In a `counting` menu each number stands for itself and ends its move, so it needs no list.
    Nor does a `pointing` one, whose moves end in one of many cells of a board.
    """

    heading: Line
    entries: tuple[Entry, ...]
    counting: bool
    pointing: bool

    def pick(self, number: int) -> tuple[Move, ...]:
        return next((entry.moves for entry in self.entries if entry.number == number), ())


def menu_of(
    phrasebook: Phrasebook, moves: Sequence[Move], *, narrowed: bool = False, gaps: bool = False
) -> Menu:
    """With `gaps`, entries that differ only by a number go by it, so that 5 never picks `bid 6`."""
    shared = _shared(moves)
    groups = _split(moves)
    numbers = [number for group in groups for number in _numbers(_words(group[0])[shared:][:1])]
    # Unless there are gaps, there is always an entry 1, whatever the numbers stand for.
    counting = 1 in numbers and numbers == list(range(numbers[0], numbers[0] + len(groups)))
    is_last = all(len(_words(move)) == shared + 1 for move in moves)
    counting &= is_last
    cells = {cell for board in phrasebook.components.boards for cell in board.members}
    pointing = is_last and len(moves) > _MOST_CELLS and all(_words(it)[-1] in cells for it in moves)
    if not counting:
        groups = _opened(groups)
        numbers = _own_numbers(phrasebook, groups, shared) if gaps else []
    skipped = shared if counting or pointing or (narrowed and len(moves) > 1) else 0
    hints = [_hint(phrasebook, group) for group in groups]
    entries = (
        Entry(
            numbers[index] if numbers else index + 1,
            _label(phrasebook, group, skipped),
            () if index and hints[index] == hints[index - 1] else hints[index],
            tuple(group),
        )
        for index, group in enumerate(groups)
    )
    return Menu(_said(phrasebook, _words(moves[0])[:skipped]), tuple(entries), counting, pointing)


def written(phrasebook: Phrasebook, move: Move) -> Line:
    return _said(phrasebook, _words(move))


def patterns(phrasebook: Phrasebook, moves: Sequence[Move]) -> Iterator[Line]:
    """What the numbers are, in each move that has several and no help: `bid QUANTITY FACE`."""
    for action, move in {move.action: move for move in moves}.items():
        names = [phrasebook.name(it) for it in move.values]
        is_bare = sum(type(it) is int for it in move.values.values()) > 1
        if is_bare and min(map(len, names)) > 1 and not phrasebook.help(action):
            yield line(" ".join([phrasebook.name(action), *map(str.upper, names)]))


def _words(move: Move) -> tuple[Value, ...]:
    return (move.action, *move.values.values())


def _said(phrasebook: Phrasebook, words: Sequence[Value]) -> Line:
    return joined((yes_or_no(phrasebook, it) or phrasebook.argument(it) for it in words), " ")


def _shared(moves: Sequence[Move]) -> int:
    """How many words all the moves have in common."""
    columns = list(zip(*map(_words, moves), strict=False))
    return next((at for at, words in enumerate(columns) if len(set(words)) > 1), len(columns))


def _split(moves: Sequence[Move]) -> list[list[Move]]:
    """The moves, grouped by the first word in which they differ."""
    at = _shared(moves)
    groups: dict[tuple[Value, ...], list[Move]] = {}
    for move in moves:
        groups.setdefault(_words(move)[at : at + 1], []).append(move)
    return list(groups.values())


def _opened(groups: list[list[Move]]) -> list[list[Move]]:
    """Replace groups with their parts for as long as the menu stays short.

    The groups of one action open together, so that its entries look alike.
    """
    while True:
        room = _ROOMY - len(groups)
        opened = []
        for _, run in groupby(groups, lambda group: group[0].action):
            closed = list(run)
            parts = [part for group in closed for part in _split(group)]
            extra = len(parts) - len(closed)
            opened += parts if extra <= room else closed
            room -= extra if extra <= room else 0
        if len(opened) == len(groups):
            return groups
        groups = opened


def _numbers(words: Sequence[Value]) -> list[int]:
    """The words that are numbers, or places of unseen cards."""
    values = [word.place if isinstance(word, Hidden) else word for word in words]
    return [value for value in values if type(value) is int]


def _own_numbers(phrasebook: Phrasebook, groups: Sequence[Sequence[Move]], at: int) -> list[int]:
    """The number in which alone each group differs from the others, or else nothing."""
    texts = [plain(_said(phrasebook, _words(it[0])[at : _shared(it)])) for it in groups]
    numbers = [int(found[1]) for text in texts if (found := _NUMBER.fullmatch(text))]
    return numbers if len({*numbers}) == len(groups) else []


def _label(phrasebook: Phrasebook, group: Sequence[Move], skipped: int) -> Line:
    words = _words(group[0])[skipped : _shared(group)]
    label = joined((yes_or_no(phrasebook, it) or detailed(phrasebook, it) for it in words), " ")
    return label + line(" …") if len(group) > 1 else label


def _hint(phrasebook: Phrasebook, group: Sequence[Move]) -> Line:
    cards = [it.name for it in _words(group[0])[: _shared(group)] if isinstance(it, Card)]
    return phrasebook.help(group[0].action, *cards[:1])

"""A look's board and mats, and the boards of the rules, drawn in lines of characters.

Whatever does not fit its place is not counted as `drawn`, and so is told in words instead.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from ..base.values import Hidden, Value, View, ZoneRef, ZoneView
from ..presentation.board import Board, is_marked
from ..presentation.lines import Line, Piece, joined, line
from ..presentation.look import Style
from ..presentation.phrasebook import Phrasebook
from ..presentation.places import Spot, spots_of
from .boards import Boards
from .tokens import Tokens, counted, padded, stacked, width_of, wrapped

_CELL = 4
_FRAMED = 3
_MARGIN = 2
_MOST_LOOSE = 6


class Grid:
    """`drawn` holds the zones and variables that need no words, and `named` the seats."""

    def __init__(self, phrasebook: Phrasebook, view: View, width: int) -> None:
        self.drawn: set[ZoneRef] = set()
        self.named: set[int] = set()
        self._phrasebook = phrasebook
        self._look = phrasebook.look
        self._view = view
        self._width = width
        self._words = Board(phrasebook, view)
        self._symbols = Tokens(phrasebook, len(view.players))
        placed = self._board()
        declared = Boards(phrasebook, view, width, self._symbols, {it.name for it in self.drawn})
        self.drawn |= declared.drawn
        self.board = [*declared.lines, *[()] * bool(declared.lines and placed), *placed]
        self.mats = self._mats()

    def legend(self) -> list[Line]:
        """What the symbols in sight stand for."""
        return self._symbols.legend(self._width)

    # The board

    def _board(self) -> list[Line]:
        spots = spots_of(self._phrasebook, self._view, self._look.places)
        boxes = [spot.box for spot in spots]
        width = _CELL * max((box.columns.stop for box in boxes), default=0)
        if not boxes or width > self._width:
            return []
        rows: list[dict[int, Line]] = [{} for _ in range(max(box.rows.stop for box in boxes))]
        for spot in spots:
            lines = [self._square(spot)] if len(spot.box.cells) == 1 else self._box(spot)
            for row, text in zip(spot.box.rows, lines, strict=True):
                rows[row][spot.box.columns.start] = text
        margin = min(_MARGIN, self._width - width)
        return [_laid_out(row, margin) for row in rows]

    def _square(self, spot: Spot) -> Line:
        """Its index, what lies there and its mark, or as much of that as there is room for."""
        colour, sign = spot.ground.colour, self._sign(spot)

        def ground(text: str) -> Line:
            return line(text, "square", colour)

        index = self._index(spot)
        label = ground(f"{index:>2}" if index else " ")
        tokens = self._tokens(spot.content)
        held = joined(tokens or (), "")
        if tokens and width_of(held) > _CELL:
            held = joined(counted(tokens), "")
        if tokens is None or width_of(held) > _CELL:
            options = [label + line("…", "token"), line("…", "token")]
        else:
            self._count(spot)
            options = [label + held + ground(sign), label + held, ground(" ") + held, held]
            if held and not isinstance(spot.content, ZoneView):
                options = options[2:]
        text = next(option for option in options if width_of(option) <= _CELL)
        return text + ground(" " * (_CELL - width_of(text)))

    def _index(self, spot: Spot) -> str:
        return ",".join(map(str, spot.ref.index)) * self._look.numbers

    def _sign(self, spot: Spot) -> str:
        if sign := spot.ground.symbol:
            meaning = self._phrasebook.name(spot.mark.name if spot.mark else spot.ref.name)
            self._symbols.explain(line(sign), meaning)
        return sign

    def _box(self, spot: Spot) -> list[Line]:
        width, height = _CELL * len(spot.box.columns), len(spot.box.rows)
        title = self._title(spot, width - 6)
        if height < _FRAMED:
            heading = title + line("  ") if title and spot.content not in (None, ()) else ()
            body = self._filling(spot, width - width_of(heading), height)
            indents = [heading, *[line(" " * width_of(heading))] * (height - 1)]
            return [indent + text for indent, text in zip(indents, body, strict=True)]

        def frame(text: str) -> Line:
            return line(text, "plain", spot.style.colour)

        if title:
            heading = frame("─") + line(" ") + title + line(" ")
        else:
            heading = line(self._index(spot) or self._sign(spot))
        heading = heading if width_of(heading) <= width - 2 else ()
        # A box of one column has no room for a margin inside its frame.
        room = max(width - 4, 2)
        return [
            frame("╭") + heading + frame("─" * (width - 2 - width_of(heading)) + "╮"),
            *(
                frame("│") + _centred(text, width - 2) + frame("│")
                for text in self._filling(spot, room, height - 2)
            ),
            frame(f"╰{'─' * (width - 2)}╯"),
        ]

    def _title(self, spot: Spot, room: int) -> Line:
        ref = spot.ref if self._look.numbers else ZoneRef(spot.ref.name, spot.ref.owner)
        name, owner = line(self._phrasebook.zone_name(ref)), ref.owner
        if spot.vacant:
            return ()
        if owner is not None:
            whose = self._seat(owner)
            for title in (whose + line(" · ") + name, whose):
                if width_of(title) <= room:
                    self.named.add(owner)
                    return title
        return name if width_of(name) <= room else ()

    def _seat(self, seat: int) -> Line:
        return line("> " * is_marked(self._view, seat), "turn") + self._phrasebook.badged(seat)

    def _filling(self, spot: Spot, width: int, height: int) -> list[Line]:
        for lines in self._layouts(spot, width):
            if len(lines) <= height and all(width_of(text) <= width for text in lines):
                self._count(spot)
                break
        else:
            lines = [line("…")]
        above = (height - len(lines)) // 2 if len(spot.box.rows) >= _FRAMED else 0
        return [*[()] * above, *lines, *[()] * (height - above - len(lines))]

    def _layouts(self, spot: Spot, width: int) -> Iterator[list[Line]]:
        """Ways to write what lies in a box, each tighter than the one before."""
        content = spot.content
        if isinstance(content, ZoneView):
            loose = self._tokens(content) if len(content.cards) <= _MOST_LOOSE else None
            words = _words(self._words.contents(content)) if loose is None else loose
        else:
            words = (
                [] if content is None else _words(self._phrasebook.shown(spot.ref.name, content))
            )
        yield wrapped(words, width)
        if tokens := self._tokens(content):
            yield wrapped(tokens, width, gap="")
            yield wrapped(counted(tokens), width)
            yield [(piece,) for run in counted(tokens, sign="") for piece in run]

    def _count(self, spot: Spot) -> None:
        if not spot.vacant:
            self.drawn.add(spot.ref)

    def _tokens(self, content: ZoneView | Value) -> list[Line] | None:
        """A symbol for each thing, the top card last; None unless they all have one."""
        things: Sequence[Value] = content if isinstance(content, tuple) else ()
        if isinstance(content, ZoneView):
            things = stacked(content)
        elif not isinstance(content, tuple) and content is not None and content is not False:
            things = [content]
        tokens = [self._symbols.styled(thing) for thing in things]
        return tokens if all(tokens) else None

    # The mats

    def _mats(self) -> list[Line]:
        """A row for each seat, and a column for each zone of the mat."""
        names, players = self._look.mat, self._view.players
        if not names:
            return []
        seats = [self._seat(seat) for seat in range(len(players))]
        labels = [it if it[0].role == "turn" else line("  ") + it for it in seats]
        columns = [[(), *labels]]
        for name in names:
            style = self._look.zones.get(name, Style())
            title = line(
                f"{style.symbol} {self._phrasebook.name(name)}".strip(), "plain", style.colour
            )
            columns.append([title, *(self._heap(player.zones[name]) for player in players)])
        widths = [max(map(width_of, column)) for column in columns]
        spare = self._width - sum(widths) - len(" │ ") * len(names)
        if spare < 0:
            return []
        widths[1:] = [max(it, min(it + spare // len(names), 3 * _CELL + 2)) for it in widths[1:]]
        self.named.update(range(len(players)))
        self.drawn.update(player.zones[name].zone for player in players for name in names)
        even = [
            [padded(text, width) for text in column]
            for column, width in zip(columns, widths, strict=True)
        ]
        bar = line(" │ ", "quiet")
        return [sum((bar + it for it in rest), first) for first, *rest in zip(*even, strict=True)]

    def _heap(self, zone: ZoneView) -> Line:
        tokens = self._tokens(zone)
        if tokens is None or any(isinstance(card, Hidden) for card in zone.cards):
            return self._words.contents(zone)
        if zone.ordered or len(tokens) <= _MOST_LOOSE:
            return joined(tokens, " ")
        return joined((it + line(f"×{n}" * (n > 1)) for it, n in Counter(tokens).items()), " ")


def _laid_out(row: dict[int, Line], margin: int) -> Line:
    text: Line = ()
    for column, part in sorted(row.items()):
        text += line(" " * (margin + _CELL * column - width_of(text))) + part
    return text


def _centred(text: Line, width: int) -> Line:
    return padded(line(" " * ((width - width_of(text)) // 2)) + text, width)


def _words(text: Line) -> list[Line]:
    """The parts between which a line may break: the items of a list."""
    parts = groupby(text, lambda piece: piece in (Piece(", "), Piece(" ")))
    items = [tuple(pieces) for between, pieces in parts if not between]
    comma = line(",") if Piece(", ") in text else ()
    return [item + comma for item in items[:-1]] + items[-1:]

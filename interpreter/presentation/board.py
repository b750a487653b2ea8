"""A view, or a result, as labelled rows of words."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, product
from math import prod

from attrs import frozen

from ..base.values import Area, Card, Hidden, Result, Value, View, ZoneRef, ZoneView
from ..game.game import Game
from .charts import aligned, matrix
from .faces import detailed
from .lines import Holes, Line, can_fill, joined, line, plain
from .outline import outline_of
from .phrasebook import Phrasebook
from .totals import final_totals

_SHORT_PILE = 4
_FEW_COPIES = 3
_FEW_PILES = 8
_LONGEST_SPREAD = 24


@frozen
class Row:
    label: Line
    content: Line
    marked: bool = False


@frozen
class _Part:
    """What is told of a zone or variable. One that stands `apart` has rows of its own."""

    label: Line
    lines: Sequence[Line]
    cards: int = 0
    apart: bool = False

    def rows(self, label: Line) -> list[Row]:
        return [Row(() if number else label, text) for number, text in enumerate(self.lines)]


@frozen
class Board:
    """The table as one view has it. Unless it is `whole`, what says nothing is left out.

    So are the zones and variables that are `drawn` elsewhere, and the empty rows of `named` seats.
    With `details`, the cards that can be chosen from have their attributes.
    """

    phrasebook: Phrasebook
    view: View
    whole: bool = False
    drawn: Collection[ZoneRef] = ()
    named: Collection[int] = ()
    details: bool = False

    def sections(self) -> list[list[Row]]:
        sections = [list(self._shared()), list(self._seats()), *self._charts(), self.own()]
        return [rows for rows in sections if rows]

    def own(self) -> list[Row]:
        """What the viewer holds."""
        if self.view.seat is None:
            return []
        return [
            row
            for part in self._zones(self.view.players[self.view.seat])
            for row in part.rows(self.phrasebook.phrase("own_zone", zone=part.label))
        ]

    def lines(self, templates: Sequence[str], seat: int) -> list[Line]:
        """A translation's own layout, less the lines that need what the viewer cannot see."""
        player = self.view.players[seat]
        holes = {
            **self._holes(self.view),
            **self._holes(player),
            "player": self.phrasebook.player(seat),
            "score": line(player.score),
        }
        return [self.phrasebook.fill([it], holes) for it in templates if can_fill(it, holes)]

    def _holes(self, area: Area) -> Holes:
        value = self.phrasebook.value
        holes = {name: None if _unseen(it) else value(it) for name, it in area.variables.items()}
        for name, zone in area.zones.items():
            cards = zone.cards
            holes[name] = None if _unseen(cards) else joined(map(value, cards), " ")
            holes[f"{name}.top"] = value(cards[0]) if cards and not _unseen(cards[0]) else None
            holes[f"{name}.count"] = line(len(cards))
        return holes

    def _shared(self) -> Iterator[Row]:
        phrasebook = self.phrasebook
        for part in self._zones(self.view):
            yield from part.rows(part.label)
        for name, value in self._variables(self.view, None):
            label, lines = line(phrasebook.name(name)), self._grid(name, value)
            yield from _Part(label, lines or [self._cells(name, value)]).rows(label)
        for note in self.view.notes:
            yield Row((), phrasebook.message(note))
        if not self.view.clockwise:
            yield Row((), phrasebook.phrase("reversed"))

    def _seats(self) -> Iterator[Row]:
        phrasebook = self.phrasebook
        # The scores of a game that is over are in its standings.
        scored = any(player.score for player in self.view.players) and not self.view.over
        for seat, player in enumerate(self.view.players):
            parts = [phrasebook.phrase("out")] if player.out else []
            zones, is_own = list(self._zones(player)), seat == self.view.seat
            apart = [it for it in zones if it.apart and not is_own]
            for zone in (it for it in zones if not it.apart):
                named = len(player.zones) > 1 or not zone.cards
                told = phrasebook.count(zone.cards) if is_own else zone.lines[0]
                parts.append((zone.label + line(": ") if named else ()) + told)
            if scored:
                parts.append(phrasebook.phrase("score", points=player.score))
            for name, value in self._variables(player, seat):
                label = line(phrasebook.name(name))
                if not isinstance(value, tuple):
                    parts.append(phrasebook.variable(name, value))
                elif len(phrasebook.axes(name)) == 2 and (lines := self._grid(name, value)):
                    apart.append(_Part(label, lines))
                elif not self._chart(name):
                    parts.append(label + line(": ") + self._cells(name, value, seat))
            parts += (line(plain(phrasebook.message(note)), "quiet") for note in player.notes)
            if parts or apart or not (seat in self.named or self.view.over):
                yield Row(phrasebook.badged(seat), joined(parts, " · "), is_marked(self.view, seat))
            for part in apart:
                yield from part.rows(line("  ") + part.label)

    def _charts(self) -> Iterator[list[Row]]:
        players = list(enumerate(self.view.players))
        shown = (name for seat, player in players for name, _ in self._variables(player, seat))
        return map(self._chart, dict.fromkeys(shown))

    def _chart(self, name: str) -> list[Row]:
        """A variable of each player with one index: a column for each index, a row for each."""
        phrasebook, axes = self.phrasebook, self.phrasebook.axes(name)
        values = [player.variables[name] for player in self.view.players]
        rows = [it for it in values if isinstance(it, tuple)]
        if len(axes) != 1 or len(rows) < len(values) or self._is_pictured(name):
            return []
        lines = aligned([self._headings(axes[0]), *([*map(self._entry, it)] for it in rows)])
        labels = [line(phrasebook.name(name)), *map(phrasebook.badged, range(len(rows)))]
        return [Row(label, text) for label, text in zip(labels, lines, strict=False)]

    def _is_pictured(self, name: str) -> bool:
        phrasebook = self.phrasebook
        is_drawn = any(it.name == name for it in self.drawn)
        is_dice = phrasebook.look.show.get(name) == "dice"
        return is_drawn or is_dice or phrasebook.components.board_of(name) is not None

    def _headings(self, axis: Sequence[Value]) -> list[Line]:
        return [line(plain(self.phrasebook.value(at)), "quiet") for at in axis]

    def _entry(self, value: Value) -> Line:
        if isinstance(value, bool):
            return line("x" if value else "·")
        return self.phrasebook.value(value) if value else line("·")

    def _zones(self, area: Area) -> Iterator[_Part]:
        phrasebook = self.phrasebook
        left = (it for it in area.zones.values() if it.zone not in self.drawn)
        for name, run in groupby(left, lambda it: it.zone.name):
            zones, label = list(run), line(phrasebook.name(name))
            filled = [it for it in zones if it.cards]
            count = sum(len(it.cards) for it in filled)
            if not self._worth_showing(name, count):
                continue
            if not (zones[0].zone.index and count):
                yield _Part(label, [self.contents(zones[0])], count)
            elif lines := self._squares(zones):
                yield _Part(label, lines, apart=True)
            elif len(zones) <= _FEW_PILES and count > len(filled) and not self._is_pictured(name):
                for it in filled:
                    yield _Part(
                        line(phrasebook.zone_name(it.zone)), [self.contents(it)], apart=True
                    )
            else:
                each = (self._at(it.zone.index) + self.contents(it) for it in filled)
                yield _Part(label, [joined(each, "  ")], count)

    def _squares(self, zones: Sequence[ZoneView]) -> list[Line]:
        """Zones of two indices as a grid, while none has more than one card."""
        indices = [it.zone.index for it in zones]
        axes = [list(dict.fromkeys(axis)) for axis in zip(*indices, strict=True)]
        if len(axes) != 2 or indices != [*product(*axes)] or any(it.cards[1:] for it in zones):
            return []
        cells = [self._entry(it.cards[0] if it.cards else None) for it in zones]
        return matrix(self._headings(axes[0]), self._headings(axes[1]), cells)

    def _variables(self, area: Area, owner: int | None) -> list[tuple[str, Value]]:
        drawn = Counter(it.name for it in self.drawn if it.owner == owner)
        return [
            (name, value)
            for name, value in area.variables.items()
            if drawn[name] < prod(map(len, self.phrasebook.axes(name)))
            and self._worth_showing(name, self._tells(name, value))
        ]

    def _tells(self, name: str, value: Value) -> bool:
        has_run_out = type(value) is int and name in outline_of(self.phrasebook.rules).stocks
        is_board = name in self.view.variables and len(self.phrasebook.axes(name)) == 2
        is_grid = is_board and not _unseen(value) and bool(self._grid(name, value))
        return tells(self.view, name, value) or has_run_out or is_grid

    def _worth_showing(self, name: str, content: object) -> bool:
        phrasebook = self.phrasebook
        scratch = outline_of(phrasebook.rules).scratch - phrasebook.look.show.keys()
        hidden = name == "box" or name in scratch or phrasebook.hides(name)
        return self.whole or (bool(content) and not hidden)

    def _at(self, index: Sequence[Value]) -> Line:
        return line(f"[{plain(self.phrasebook.value(tuple(index)))}] ", "quiet")

    def _cells(self, name: str, value: Value, owner: int | None = None) -> Line:
        """A variable in one line: if it is indexed, the cells that are set."""
        phrasebook, axes = self.phrasebook, self.phrasebook.axes(name)
        if not axes or not isinstance(value, tuple) or phrasebook.look.show.get(name) == "dice":
            said = yes_or_no(phrasebook, value) or phrasebook.shown(name, value)
            return said or phrasebook.value(None)
        cells = zip(product(*axes), value, strict=True)
        on_board = phrasebook.components.board_of(name) is not None
        known = [
            (at, it)
            for at, it in cells
            if it
            if ZoneRef(name, owner, (str(at[0]),)) not in self.drawn or not on_board
        ]
        if known and len(axes) == 1 and all(it is True for _, it in known):
            return joined(phrasebook.value(at) for at, _ in known)
        each = (self._at(at) + phrasebook.value(it) for at, it in known)
        return joined(each, "  ") or phrasebook.value(None)

    def _grid(self, name: str, value: Value) -> list[Line]:
        """A variable of one or two indices as a heading and rows, unless that is too wide."""
        axes = self.phrasebook.axes(name)
        if len(axes) == 1 and isinstance(value, tuple) and not self._is_pictured(name):
            return aligned([self._headings(axes[0]), [*map(self._entry, value)]])
        if len(axes) != 2 or not isinstance(value, tuple):
            return []
        return matrix(self._headings(axes[0]), self._headings(axes[1]), [*map(self._entry, value)])

    def contents(self, zone: ZoneView) -> Line:
        phrasebook, cards = self.phrasebook, zone.cards
        seen = [card for card in cards if _has_news(card)]
        count = phrasebook.count(len(cards))
        if not seen:
            return count
        if len(seen) < len(cards):
            known = self._places(zone) if zone.ordered else self._sorted(seen)
            return phrasebook.phrase(
                "known_places" if zone.ordered else "known", all=count, cards=known
            )
        if not zone.ordered:
            return self._sorted(seen)
        if len(cards) == 1:
            return self._card(cards[0])
        # A pile of one's own is there to be chosen from.
        if self.whole or zone.zone.owner is not None or len(cards) <= _SHORT_PILE:
            return phrasebook.phrase("short_pile", top=self._card(cards[0]), rest=self._rest(zone))
        if zone.zone.name in outline_of(phrasebook.rules).spreads:
            rest = joined(map(phrasebook.value, cards[1:_LONGEST_SPREAD]))
            if more := len(cards[_LONGEST_SPREAD:]):
                rest = phrasebook.phrase("and_unseen", cards=rest, count=more)
            return phrasebook.phrase("short_pile", top=self._card(cards[0]), rest=rest)
        return phrasebook.phrase("long_pile", top=self._card(cards[0]), all=count)

    def _card(self, card: Card | Hidden) -> Line:
        return detailed(self.phrasebook, card) if self.details else self.phrasebook.value(card)

    def _rest(self, zone: ZoneView) -> Line:
        is_open = zone.zone.owner is not None or len(zone.cards) <= _SHORT_PILE
        rest = joined(map(self._card if is_open else self.phrasebook.value, zone.cards[1:]))
        return line(plain(rest), "quiet") if zone.zone.owner is None else rest

    def _places(self, zone: ZoneView) -> Line:
        return joined(
            line(f"#{place} ") + self._card(card)
            for place, card in enumerate(zone.cards, 1)
            if _has_news(card)
        )

    def _sorted(self, cards: Sequence[Card | Hidden]) -> Line:
        """With copies counted, though `2, 2` reads better than `2 ×2`."""
        parts = []
        for name, run in groupby(map(self._card, self._in_order(cards))):
            copies = len(list(run))
            bare = len(plain(name)) == 1 or plain(name).isdigit()
            counted = copies > (_FEW_COPIES if bare else 1)
            parts += [name + line(f" ×{copies}")] if counted else [name] * copies
        return joined(parts)

    def _in_order(self, cards: Sequence[Card | Hidden]) -> list[Card | Hidden]:
        """By the alphabet, but the kinds of one pack stay together, in the order of its `for`."""
        value, firsts, places = self.phrasebook.value, dict[object, Card](), {}
        for number, kind in enumerate(self.phrasebook.components.layout.kinds):
            if kind.declaration.generators:
                first = firsts.setdefault(kind.declaration, Card(kind.name, kind.labels[0]))
                places[kind.name] = first, number

        def key(card: Card | Hidden) -> tuple[str, int, str]:
            first, number = (
                places.get(card.name, (card, 0)) if isinstance(card, Card) else (card, 0)
            )
            return _natural(value(first)), number, _natural(value(card))

        return sorted(cards, key=key)


def yes_or_no(phrasebook: Phrasebook, value: Value) -> Line:
    """For true and false, unless the language has its own words for them. Otherwise nothing."""
    if not isinstance(value, bool) or phrasebook.name("true") != "true":
        return ()
    return phrasebook.phrase("button_yes" if value else "button_no")


def is_marked(view: View, seat: int) -> bool:
    """Whether the seat is to decide. While others may react, the mark stays with the turn."""
    return not view.over and seat == (view.turn if view.window else view.deciding)


def standings(phrasebook: Phrasebook, game: Game) -> list[Row]:
    """Scores, their parts and other totals, the best seat first; nothing if there are none."""
    result, totals = game.result, final_totals(phrasebook, game)
    scored = any(result.scores) or any(result.score_parts)
    if not scored and not totals:
        return []
    rows = []
    for seat in sorted(range(len(result.ranks)), key=result.ranks.__getitem__):
        content = phrasebook.phrase("score", points=result.scores[seat])
        parts = [(name, points) for name, points in result.score_parts[seat].items() if name]
        if parts and [name for name, _ in parts] != ["other"]:
            breakdown = ", ".join(f"{phrasebook.name(name)}: {points}" for name, points in parts)
            content += line(f"  ({breakdown})", "quiet")
        others = (line(f"{name}: {each[seat]}") for name, each in totals if seat in each)
        content = joined([content if scored else (), *others], " · ")
        rows.append(Row(phrasebook.badged(seat), content, seat in result.winners))
    return rows


def verdict(phrasebook: Phrasebook, result: Result) -> list[Line]:
    """The last words of a game, ending with who won."""
    lines = []
    if result.eliminated:
        players = phrasebook.players_in(result.eliminated)
        lines.append(phrasebook.phrase("eliminated", players=players))
    if result.turns:
        lines.append(phrasebook.phrase("turns", count=result.turns))
    winners = phrasebook.players_in(result.winners)
    key = {0: "no_winner", 1: "winner"}.get(len(result.winners), "winners")
    return [*filter(None, lines), phrasebook.phrase(key, player=winners, players=winners)]


def _unseen(value: Value) -> bool:
    return any(map(_unseen, value)) if isinstance(value, tuple) else isinstance(value, Hidden)


def tells(view: View, name: str, value: Value) -> bool:
    """Whether a variable is worth a place. A seat's 0 is, beside another's number."""
    others = (player.variables.get(name) for player in view.players)
    return _says_something(value) or (type(value) is int and any(map(_says_something, others)))


def _says_something(value: Value) -> bool:
    if isinstance(value, tuple):
        return any(map(_says_something, value))
    return bool(value) and not isinstance(value, Hidden)


def _natural(name: Line) -> str:
    """A key by which 9 comes before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), plain(name).casefold())


def _has_news(card: Card | Hidden) -> bool:
    return isinstance(card, Card) or bool(card.state)

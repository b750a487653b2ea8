"""One seat's log of a game: its events, what came of them, and how each round ended.

It is given that seat's views and events and nothing else, so it cannot leak.
"""

from collections.abc import Iterator, Sequence

from attrs import define, frozen

from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ..base.values import Card, Event, Value, View, ZoneRef
from .changes import Change, changes, repeats, told_change
from .lines import Line, plain
from .outline import outline_of
from .phrasebook import Phrasebook
from .storyteller import Storyteller
from .summaries import Rounds, Summary

_OPENINGS = ("turn", "phase")
_SILENT = ("move", "choice", "window", "pass", *_OPENINGS)


@frozen
class Entry:
    """A line of the log, and the event that it tells, if any. It `opens` a turn or a phase."""

    line: Line
    event: Event | None = None
    opens: bool = False


@define
class _Underway:
    """A move that has been announced, and may yet be stopped or come to nothing."""

    move: Event
    before: View
    contested: bool = False
    cleared: bool = False
    effects: int = 0


class Chronicle:
    """`rolls` has each seat's latest, and `changes` those of the latest step.

    `headline` tells the latest move, or card that was turned up.
    """

    def __init__(self, phrasebook: Phrasebook) -> None:
        self._phrasebook = phrasebook
        self._outline = outline_of(phrasebook.rules)
        self._narrator = Storyteller(phrasebook)
        self._rounds = Rounds(phrasebook)
        self._view: View | None = None
        self._underway: _Underway | None = None
        self._sentences: dict[tuple[int | None, str], str] = {}
        self.rolls: dict[int | None, Value] = {}
        self._opening = False
        self.headline = ""
        self.changes: list[Change] = []

    @property
    def summary(self) -> Summary | None:
        """Of the latest round, until the seat has moved in the next, or of the game's end."""
        return self._rounds.summary

    def subject(self, view: View) -> str:
        """What a question at this moment is about."""
        latest = view.pending[-1] if view.pending else Event("")
        return self._sentences.get((latest.seat, latest.name)) or self.headline

    def add(self, events: Sequence[Event], view: View) -> list[Entry]:
        """The entries for the events that led from the previous view to this one."""
        before, self._view = self._view, view
        told = self._narrator.told(events, [player.score for player in view.players])
        entries = [Entry(sentence, event) for event, sentence in told]
        self._note(entries)
        if before is not None:
            self.changes = [*changes(self._phrasebook, before, view)]
            closing = _first(entries, _OPENINGS)
            entries[closing:closing] = map(Entry, self._effects(events, before, view))
            self._follow(entries, events, before, view)
        self._rounds.follow([(it.event, it.line) for it in entries], view)
        return [*self._spoken(entries)]

    def _spoken(self, entries: Sequence[Entry]) -> Iterator[Entry]:
        for entry in entries:
            self._opening |= entry.event is not None and entry.event.kind in _OPENINGS
            if entry.line:
                yield Entry(entry.line, entry.event, self._opening)
                self._opening = False

    def _note(self, entries: Sequence[Entry]) -> None:
        for event, text in ((it.event, plain(it.line)) for it in entries if it.event):
            if event.kind == "rolled":
                self.rolls.pop(event.seat, None)
                self.rolls[event.seat] = event.values["value"]
            elif event.kind == "move":
                self.headline = self._sentences[event.seat, event.name] = text
            elif event.kind in _OPENINGS:
                self.headline = ""
            elif event.kind == "moved" and _is_turned_up(event):
                self.headline = text or self.headline

    def _effects(self, events: Sequence[Event], before: View, view: View) -> Iterator[Line]:
        afresh = any(event.kind == "phase" for event in events) and not view.over
        action = next((event.name for event in events if event.kind == "move"), "")
        for change in self.changes:
            if (change.new or not afresh) and not repeats(self._phrasebook, change, action):
                yield told_change(self._phrasebook, change, view.turn)
        if before.clockwise != view.clockwise:
            yield self._phrasebook.phrase("log_reversed")

    def _follow(
        self, entries: list[Entry], events: Sequence[Event], before: View, view: View
    ) -> None:
        """Adds that a move goes ahead after all, or that a card has done nothing."""
        underway = self._underway
        for event in events[: _first(events, _OPENINGS)]:
            if event.kind == "move" and before.window is None:
                underway = _Underway(event, before)
            elif underway is None:
                continue
            elif event.kind == "move":
                underway.contested |= self._outline.may_stop(before.window)
                underway.effects += 1
            elif (event.kind, event.seat, event.name) == (
                "cancelled",
                underway.move.seat,
                underway.move.name,
            ):
                underway = None
            else:
                underway.effects += event.kind not in _SILENT and not _is_spending(
                    event, underway.move
                )
        self._underway = underway
        if underway is None:
            return
        held_up = any(it.name == underway.move.name for it in view.pending)
        if (
            underway.contested
            and not underway.cleared
            and not (held_up and (view.window is None or self._outline.may_stop(view.window)))
        ):
            underway.cleared = True
            kinds = [it.event.kind if it.event else "" for it in entries]
            at = max(
                (n + 1 for n, kind in enumerate(kinds) if kind in ("cancelled", "pass")),
                default=_first(entries, _OPENINGS),
            )
            entries.insert(at, Entry(self._about("log_goes_ahead", underway.move)))
        if any(event.kind in _OPENINGS for event in events):
            self._underway = None
            if self._did_nothing(underway, view):
                entries.insert(
                    _first(entries, _OPENINGS), Entry(self._about("log_no_effect", underway.move))
                )

    def _about(self, key: str, move: Event) -> Line:
        phrasebook, card = self._phrasebook, _card_of(move) if self._blocks(move) else None
        what = phrasebook.value(Card(card.name, card.label)) if card else phrasebook.name(move.name)
        return phrasebook.phrase(key, player=phrasebook.player(move.seat or 0), move=what)

    def _blocks(self, move: Event) -> list[d.Action]:
        """What the move's card says of it. With none, the card is only what the move spends."""
        card, kinds = _card_of(move), self._phrasebook.components.layout.kinds
        declared = (kind.declaration for kind in kinds if card and kind.name == card.name)
        return [it for each in declared for it in each.blocks if it.name.text == move.name]

    def _did_nothing(self, underway: _Underway, view: View) -> bool:
        """Only if all that the card could have done would have shown."""
        blocks = self._blocks(underway.move)
        if not blocks or underway.effects or underway.before.clockwise != view.clockwise:
            return False
        changed = {it.place.name for it in changes(self._phrasebook, underway.before, view)}
        for node in self._outline.reach(*blocks):
            if isinstance(node, t.End | t.GoTo) or (isinstance(node, t.Say) and node.audience):
                return False
            if isinstance(node, t.Assign | t.ListEdit):
                it = self._outline.variable_of(node.target)
                if (
                    it is None
                    or it.sight
                    or it.scope in ("turn", "card")
                    or it.name.text in changed
                ):
                    return False
        return True


def _first(items: Sequence[Entry] | Sequence[Event], kinds: Sequence[str]) -> int:
    """Where the first of one of these kinds is, or else the end."""
    events = (it.event if isinstance(it, Entry) else it for it in items)
    return next((n for n, it in enumerate(events) if it and it.kind in kinds), len(items))


def _card_of(move: Event) -> Card | None:
    first: Value = next(iter(move.values.values()), None)
    return first if isinstance(first, Card) else None


def _is_spending(event: Event, move: Event) -> bool:
    card, moved = _card_of(move), event.values.get("card")
    return (
        event.kind == "moved" and isinstance(moved, Card) and bool(card and card.name == moved.name)
    )


def _is_turned_up(moved: Event) -> bool:
    source, target = moved.values["from"], moved.values["to"]
    shared = all(isinstance(it, ZoneRef) and it == ZoneRef(it.name) for it in (source, target))
    return shared and isinstance(moved.values["card"], Card)

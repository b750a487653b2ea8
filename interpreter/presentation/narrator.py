"""Events as sentences. A narrator has one seat's events and nothing else, so it cannot leak."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from ..base.values import Card, Event, Hidden, Move, Value, View, ZoneRef
from .lines import Holes, Line, fitting, holes_in, joined, line, listed
from .phrasebook import Phrasebook

_BOX = ZoneRef("box")
_FEW_COPIES = 2


def spoken(phrasebook: Phrasebook, action: Event) -> Line:
    """A move or a choice as it would be typed."""
    arguments = map(phrasebook.argument, action.values.values())
    return joined([line(phrasebook.name(action.name)), *arguments], " ")


def question(phrasebook: Phrasebook, view: View, moves: Sequence[Move]) -> Line:
    """What to ask the seat whose view and moves these are."""
    assert view.seat is not None
    names = [view.window] if view.window else [move.action for move in moves]
    holes = {"player": phrasebook.player(view.seat)}
    if view.pending:
        latest = view.pending[-1]
        holes["move"] = spoken(phrasebook, latest)
        if latest.seat is not None:
            holes["mover"] = phrasebook.player(latest.seat)
    general = phrasebook.texts("phrases", "react") if view.window else ()
    return phrasebook.fill(phrasebook.texts("prompts", *names) or general, holes)


class Narrator:
    """Tells a game from its start, in as many instalments as are wanted."""

    def __init__(self, phrasebook: Phrasebook) -> None:
        self._phrasebook = phrasebook
        self._turn: int | None = None
        # From the start of a phase to its first turn or decision, cards are only being laid out.
        self._dealing = True
        self._begun = False
        layout = phrasebook.components.layout
        # Where it depends on the moment who sees a zone, one of the table's is taken to be open.
        self._open = {
            it.ref
            for it in layout.zones
            if it.viewers == layout.everyone or (it.viewers is None and it.ref.owner is None)
        } - {_BOX}
        # The card named by the latest move, whose way to the table needs no second sentence.
        self._announced: Card | None = None
        self._actions: dict[tuple[int | None, str], Event] = {}
        self._totals: Counter[int | None] = Counter()

    def tell(self, events: Sequence[Event], scores: Sequence[int] = ()) -> list[Line]:
        """Sentences for the next events. `scores` are those after the last of them."""
        return [sentence for _, sentence in self.told(events, scores) if sentence]

    def told(self, events: Sequence[Event], scores: Sequence[int]) -> list[tuple[Event, Line]]:
        """The same, silent ones too, each with its event or the first of its run of movements."""
        self._totals = Counter(dict(enumerate(scores)))
        for event in events:
            self._totals[event.seat] -= _points(event)
        return list(self._sentences(events))

    def _sentences(self, events: Sequence[Event]) -> Iterator[tuple[Event, Line]]:
        for route, grouped in groupby(events, _route):
            run = list(grouped)
            if route is None:
                yield from ((event, self._event(event)) for event in run)
            elif not self._dealing or self._is_news(*route):
                yield run[0], self._movement(*route, [event.values["card"] for event in run])

    def _is_news(self, source: ZoneRef, target: ZoneRef) -> bool:
        """Cards that are laid out in the open may be gone again before the table is next shown."""
        unpacking = source == _BOX and not self._begun
        return not unpacking and not self._open.isdisjoint((source, target))

    def _event(self, event: Event) -> Line:
        self._follow(event)
        if event.message is not None:
            return self._phrasebook.message(event.message)
        if self._dealing and event.kind in ("gathered", "shuffled"):
            return ()
        subject = self._subject(event)
        # A roll with no seat is the table's own.
        seat = (
            self._turn
            if event.seat is None and event.kind not in ("rolled", "revealed")
            else event.seat
        )
        holes = {
            "player": self._player(seat),
            "name": line(self._phrasebook.name(event.name)) or None,
            **self._holes(event, subject),
        }
        named = [it.name for it in subject.values.values() if isinstance(it, Card | ZoneRef)]
        words = [*filter(None, [event.name]), *named[:1]]
        sentence = self._told(event.kind, words, holes)
        if event.kind == "scored" and not (_points(event) or event.name):
            return () if self._is_untold(event.kind, words) else sentence
        if event.kind not in ("move", "choice"):
            return sentence
        if not sentence:
            self._announced = None
        elif self._is_untold(event.kind, words):
            return self._untranslated(event, holes) or sentence
        return sentence

    def _untranslated(self, event: Event, holes: Holes) -> Line:
        """Another sentence for a move or choice that the game has no words for."""
        return ()

    def _follow(self, event: Event) -> None:
        self._totals[event.seat] += _points(event)
        match event.kind:
            case "phase" | "turn":
                self._dealing = event.kind == "phase"
                self._turn = self._turn if event.seat is None else event.seat
                self._announced = None
            case "move" | "choice":
                self._dealing = False
                cards = (it for it in event.values.values() if isinstance(it, Card))
                self._announced = next(cards, None)
                self._actions[event.seat, event.name] = event
        self._begun |= not self._dealing

    def _subject(self, event: Event) -> Event:
        """A cancellation is about the move that it cancels."""
        if event.kind == "cancelled":
            return self._actions.get((event.seat, event.name), event)
        return event

    def _holes(self, event: Event, subject: Event) -> Holes:
        phrasebook = self._phrasebook
        holes = {name: self._seen(value) for name, value in subject.values.items()}
        match event.kind, event.values:
            case "move" | "choice" | "cancelled", _:
                return {"move": spoken(phrasebook, subject), **holes}
            case "scored", _:
                return {**holes, "total": line(self._totals[event.seat])}
            case "shown", {"cards": tuple(cards), "zone": ZoneRef() as zone, "to": viewers}:
                return {
                    "cards": phrasebook.cards(cards),
                    "zone": phrasebook.value(zone),
                    "owner": self._player(zone.owner),
                    "viewers": self._seen(viewers),
                }
        return holes

    def _movement(self, source: ZoneRef, target: ZoneRef, cards: list[Value]) -> Line:
        announced, self._announced = self._announced, None
        if announced and target.owner is None and not target.index:
            cards = [it for it in cards if not _same_kind(it, announced)]
        if not cards:
            return ()
        phrasebook, first = self._phrasebook, cards[0]
        holes = {
            "player": None if self._dealing else self._player(self._turn),
            "card": self._seen(first) if len(cards) == 1 else None,
            "cards": _counted(phrasebook, cards),
            "count": line(len(cards)),
            "from": phrasebook.value(source),
            "to": phrasebook.value(target),
            "giver": self._player(source.owner),
            "taker": self._player(target.owner if target.owner != source.owner else None),
        }
        words = [source.name, target.name]
        if isinstance(first, Card) and all(_same_kind(card, first) for card in cards):
            words.append(first.name)
        return self._told("moved", words, holes)

    def _templates(self, kind: str, words: list[str]) -> tuple[str, ...]:
        keys = (" ".join([kind, *words[:length]]) for length in range(len(words), -1, -1))
        return self._phrasebook.texts("told", *keys)

    def _is_untold(self, kind: str, words: list[str]) -> bool:
        """Whether the game has no sentence of its own for it."""
        return self._templates(kind, words) == self._phrasebook.engine["told"][kind]

    def _told(self, kind: str, words: list[str], holes: Holes) -> Line:
        templates = self._templates(kind, words)
        if holes["player"] is None and "player" in holes_in(fitting(templates, holes)):
            # A game's own sentence is often written for somebody's turn, and this is nobody's.
            templates = self._phrasebook.engine["told"][kind]
        return self._phrasebook.fill(templates, holes)

    def _player(self, seat: int | None) -> Line | None:
        return None if seat is None else self._phrasebook.player(seat)

    def _seen(self, value: Value) -> Line | None:
        parts = value if isinstance(value, tuple) and value else (value,)
        is_unseen = value is None or all(isinstance(it, Hidden) for it in parts)
        return None if is_unseen else self._phrasebook.value(value)


def _counted(phrasebook: Phrasebook, cards: Sequence[Value]) -> Line:
    """Several copies in a row are named once."""
    if not all(isinstance(it, Card) for it in cards):
        return phrasebook.cards(cards)
    parts = []
    for name, run in groupby(map(phrasebook.value, cards)):
        copies = len(list(run))
        parts += [name + line(f" ×{copies}")] if copies > _FEW_COPIES else [name] * copies
    return listed(parts)


def _route(event: Event) -> tuple[ZoneRef, ZoneRef] | None:
    match event.kind, event.values:
        case "moved", {"from": ZoneRef() as source, "to": ZoneRef() as target}:
            return source, target
    return None


def _points(event: Event) -> int:
    points = event.values.get("points") if event.kind == "scored" else 0
    return points if isinstance(points, int) else 0


def _same_kind(value: Value, card: Card) -> bool:
    return isinstance(value, Card) and value.label == card.label

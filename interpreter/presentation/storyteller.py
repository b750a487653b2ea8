"""A narrator for a reader who has no commands to learn, and is told moves as sentences."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from attrs import evolve

from ..base.values import Card, Event, Hidden, Value, ZoneRef
from .lines import Holes, Line, line
from .narrator import Narrator
from .wording import complement, spelled

# Only a name that is surely a verb can be conjugated: `income` and `liar` are moves too.
_VERBS = """
accept accuse add advance answer ask attack bank bet bid block build burn buy call capture cast
challenge check choose claim collect continue cover cut deal decline defend discard double draft
draw drop end enter exchange fire flip fold follow give go guess harvest hide hint hit hold hop
jump keep knock lay lead leave make mark meld move offer open pass pay peek pick place plant play
pull push put quit raise react refuse remove reroll reserve resign rest return reveal roll score
sell shoot show shuffle skip slide sow spend split stand stay steal step stop swap take throw
trade turn use vote wait walk withdraw
approve castle climb craft drive explore gather heal hire propose recruit reject run sail save
search travel upgrade
"""


def _third_person(name: str) -> str:
    verb, space, rest = name.partition(" ")
    if verb not in _VERBS.split():
        return ""
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "o")) else "s") + space + rest


def _handed_over(events: Sequence[Event]) -> Iterator[Event]:
    """The choices of cards in a run of choices that a movement follows."""
    runs = (list(run) for _, run in groupby(events, lambda it: it.kind))
    for run, following in pairwise(runs):
        if (run[0].kind, following[0].kind) == ("choice", "moved"):
            yield from (it for it in run if any(map(_is_card, it.values.values())))


def _is_card(value: Value) -> bool:
    return isinstance(value, Card | Hidden)


def _sort(event: Event) -> tuple[object, ...]:
    source = event.values.get("from")
    return (
        event.kind,
        event.seat,
        event.values.get("to"),
        isinstance(source, ZoneRef) and source.name,
    )


class Storyteller(Narrator):
    _move = Event("")
    _handled: Sequence[Event] = ()

    def told(self, events: Sequence[Event], scores: Sequence[int]) -> list[tuple[Event, Line]]:
        runs = (list(run) for _, run in groupby(events, _sort))
        events = [event for run in runs for event in self._together(run)]
        self._handled = [*_handed_over(events)]
        return super().told(events, scores)

    def _event(self, event: Event) -> Line:
        """A card that is chosen and at once moved is told by its movement alone, and a
        nameless score of 0 not at all."""
        sentence = super()._event(event)
        if any(event is it for it in self._handled) and self._is_untold("choice", [event.name]):
            self._announced = None
            return ()
        is_void = event.kind == "scored" and not event.name and not event.values["points"]
        return () if is_void and self._is_untold("scored", []) else sentence

    def _together(self, run: list[Event]) -> list[Event]:
        """Rolls in a row are one throw, and a card from each player is one sweep of the table."""
        first, sources = run[0], {it.values.get("from") for it in run}
        if first.kind == "rolled":
            throws = (it.values["value"] for it in run)
            dice = (die for it in throws for die in (it if isinstance(it, tuple) else [it]))
            seen = tuple(die for die in dice if die != Hidden())
            return [evolve(first, values={"value": seen or Hidden()})]
        match first.values:
            case {"from": ZoneRef(owner=int()) as source, "to": ZoneRef() as target} if (
                first.kind == "moved"
                and len(sources) > 1
                and self._is_untold("moved", [source.name, target.name])
            ):
                return [
                    evolve(it, values={**it.values, "from": ZoneRef(source.name)}) for it in run
                ]
        return run

    def _holes(self, event: Event, subject: Event) -> Holes:
        holes = super()._holes(event, subject)
        if event.kind != "cancelled":
            return holes
        rest = complement(self._phrasebook, subject.name, subject.values)
        return {**holes, "move": line(self._phrasebook.name(subject.name)) + rest}

    def _follow(self, event: Event) -> None:
        super()._follow(event)
        if event.kind in ("move", "choice", "turn", "phase"):
            self._move = event

    def _movement(self, source: ZoneRef, target: ZoneRef, cards: list[Value]) -> Line:
        phrasebook, named, announced = self._phrasebook, self._move.values.values(), self._announced
        sentence = super()._movement(source, target, cards)
        words = [source.name, target.name, *(it.name for it in cards[:1] if isinstance(it, Card))]
        if not sentence or not self._is_untold("moved", words):
            return sentence
        laid_down = (
            announced
            and self._move.kind == "move"
            and target.owner == self._move.seat == source.owner
        )
        if (laid_down and len(cards) == 1 and not target.index) or (
            source in named and target in named
        ):
            return ()
        if not source.index or len(cards) > 1:
            return sentence
        holes = {"cards": phrasebook.cards(cards), "from": phrasebook.value(source)}
        key = "log_removed" if target.name == "box" else "log_goes"
        return phrasebook.phrase(key, to=phrasebook.value(target), **holes)

    def _untranslated(self, event: Event, holes: Holes) -> Line:
        phrasebook, player = self._phrasebook, holes["player"] or ()
        name = phrasebook.name(event.name)
        if event.kind == "choice":
            (value,) = event.values.values()
            if holes[event.name] is None:
                return phrasebook.phrase("log_secret_choice", player=player, name=name)
            return phrasebook.phrase(
                "log_choice", player=player, name=name, value=spelled(phrasebook, value)
            )
        rest = complement(phrasebook, event.name, event.values)
        if phrasebook.language == "en" and (verb := _third_person(name)):
            return player + line(f" {verb}") + rest
        return phrasebook.fill(
            phrasebook.texts("told", "move"), {**holes, "move": line(name) + rest}
        )

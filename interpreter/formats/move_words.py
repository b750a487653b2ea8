"""The values that typed words can stand for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from operator import attrgetter

from attrs import evolve

from ...dsl.types import Basic, Named
from ..base.text import folded, joined, unaccented, words
from ..program.layout import NONE
from ..program.program import Program
from ..program.sites import Form, Slot
from ..runtime.engine import Engine

_NUMBER = re.compile(r"[-+]?\d{1,19}")
_SEAT = re.compile(r"(?:player)?(\d{1,3})")
_PLACE = re.compile(r"#(\d{1,4})")


class Spellings:
    """The things of one program, by the folded words that mean them."""

    def __init__(self, program: Program) -> None:
        self._program = program

    @cached_property
    def kinds(self) -> dict[str, int]:
        """Each kind, by its name and all its labels, folded."""
        return {
            folded(label): number
            for number, kind in enumerate(self._program.layout.kinds)
            for label in (kind.name, *kind.labels)
        }

    @cached_property
    def zones(self) -> dict[str, list[int]]:
        """The zones that a folded text can mean. Their owner may be left out."""
        found: dict[str, list[int]] = {}
        for number, zone in enumerate(self._program.layout.zones):
            for text in {folded(str(zone.ref)), folded(str(evolve(zone.ref, owner=None)))}:
                found.setdefault(text, []).append(number)
        return found

    @cached_property
    def forms(self) -> dict[str, list[Form]]:
        found: dict[str, list[Form]] = {}
        for form in filter(attrgetter("size"), self._program.forms):
            found.setdefault(folded(form.name), []).append(form)
        return found


@lru_cache(32)
def spellings_of(engine: Engine) -> Spellings:
    return Spellings(engine.program)


def labels(engine: Engine, slot: Slot, typed: Sequence[str]) -> frozenset[int]:
    """The labels that the words could mean. They need not be legal, or even in range."""
    if slot.type is Basic.CARD:
        return frozenset(_card_labels(engine, slot, typed))
    return frozenset(raw - slot.low for raw in _values(engine, slot, joined(typed)))


def _values(engine: Engine, slot: Slot, text: str) -> Sequence[int]:
    if slot.type is Basic.NUMBER:
        return [int(text)] if _NUMBER.fullmatch(text) else []
    if slot.type is Basic.BOOLEAN:
        return {"true": [1], "yes": [1], "false": [0], "no": [0]}.get(text, [])
    found = [NONE] if text == "none" else []
    if isinstance(slot.type, Named):
        found += [n for n, member in enumerate(slot.type.members) if folded(member) == text]
    elif slot.type is Basic.PLAYER and (seat := _SEAT.fullmatch(text)):
        found.append(int(seat[1]))
    elif slot.type is Basic.KIND and text in spellings_of(engine).kinds:
        found.append(spellings_of(engine).kinds[text])
    elif slot.type is Basic.ZONE:
        found += spellings_of(engine).zones.get(text, [])
    return found


def _card_labels(engine: Engine, slot: Slot, typed: Sequence[str]) -> Iterator[int]:
    """Where several zones are on offer, the card, its zone or both may be given."""
    text, kinds = joined(typed), len(engine.layout.kinds)
    if slot.hidden and (place := _PLACE.fullmatch(text)) and int(place[1]):
        yield slot.size - slot.hidden + int(place[1]) - 1
    if text in spellings_of(engine).kinds:
        zones = len(engine.layout.zones) if slot.spread else 1
        yield from range(spellings_of(engine).kinds[text], zones * kinds, kinds)
    if not slot.spread:
        return
    for split in range(len(typed)):
        kind = spellings_of(engine).kinds.get(joined(typed[:split]))
        rest = typed[split + (typed[split] == "from") :]
        for zone in spellings_of(engine).zones.get(joined(rest), []):
            if not split:
                yield from range(zone * kinds, (zone + 1) * kinds)
            elif kind is not None:
                yield zone * kinds + kind


def _own_spellings(engine: Engine) -> set[str]:
    types = {slot.type for form in engine.program.forms for slot in form.slots}
    members = (folded(member) for of in types if isinstance(of, Named) for member in of.members)
    return {
        *spellings_of(engine).forms,
        *spellings_of(engine).kinds,
        *spellings_of(engine).zones,
        *members,
    }


def _glossary(engine: Engine, meanings: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """The rules' own words for each other spelling. Accents may be left off, but not so as to
    make a word that is right as it stands."""
    glossary: dict[str, list[str]] = {}
    for name, others in meanings.items():
        for other in others:
            if folded(other) != folded(name):
                glossary.setdefault(folded(other), []).append(name)
    own = _own_spellings(engine)
    plain: dict[str, list[str]] = {}
    for spelling in sorted({*own, *glossary}):
        if (bare := unaccented(spelling)) not in own and bare not in glossary:
            names = [spelling] * (spelling in own) + glossary.get(spelling, [])
            plain.setdefault(bare, []).extend(names)
    return glossary | plain


def rewordings(
    engine: Engine, typed: Sequence[str], meanings: Mapping[str, Sequence[str]]
) -> Iterator[list[str]]:
    """The words with translations and players' names put into the rules' own, every way round."""
    by_spelling = _glossary(engine, meanings)

    def from_(start: int) -> Iterator[list[str]]:
        if start == len(typed):
            yield []
            return
        for end in range(len(typed), start, -1):
            for name in by_spelling.get(joined(typed[start:end]), ()):
                yield from ([*words(name), *rest] for rest in from_(end))
        yield from ([typed[start], *rest] for rest in from_(start + 1))

    return from_(0)

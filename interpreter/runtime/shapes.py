"""What kernels need to know of a program, as rows of numbers."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence

from ...dsl.types import Basic, Many, Type
from ..machine.kernel import Kernel, Words
from ..program.layout import NONE
from ..program.program import Program
from ..program.sites import Decision, EventSite, Form, Item, Pick, Site

# What a site is. The events that have a number of their own matter to kernels.
NO_EVENT, ITEM, OTHER, CHOSEN, CHOSEN_SECRETLY, MOVED, SHOWN, SAID, GATHERED, ROLLED = range(10)
SHUFFLING, PICKING_CARD, PICKING_STORED, PICKING_NUMBER = range(-4, 0)
_SORTS = {
    "move": CHOSEN, "choice": CHOSEN, "moved": MOVED, "shown": SHOWN, "said": SAID,
    "gathered": GATHERED, "rolled": ROLLED,
}  # fmt: skip

# The flags of a field, a variable or a move's parameter.
CARD, LIST, PLACED = 1, 2, 4


def row(numbers: Iterable[int]) -> Words:
    """Never empty, so that it has an address."""
    return array("q", numbers) or array("q", [0])


class Shapes(Kernel):
    """Fields that are named after a part of `Memory` hold its address.

    Sites that a seat cannot tell apart have one `look`: the number of the first of them. A move and
    the event that announces it have one `family`: the number of the first form that looks so.
    """

    players: int
    cards: int
    kinds: int
    zones: int
    parts: int
    phase: int
    turn: int
    clockwise: int
    turns_played: int
    pending: int
    out: int
    score: int
    score_parts: int
    kind: int
    where: int
    known: int
    count: int
    viewers: int
    held: int
    refresh: int
    notes: int
    # By zone
    zone_starts: Words
    zone_ordered: Words
    zone_owners: Words
    # The cells of each variable of cards, and its first value
    marks: int
    mark_starts: Words
    mark_defaults: Words
    # For each other variable and owner: its first cell, cells, flags and the address of its viewers
    variables: int
    variable_rows: Words
    # Where those of the table start there, and those of each seat
    area_starts: Words
    # By site
    sorts: Words
    looks: Words
    families: Words
    field_starts: Words
    field_flags: Words
    # By form. Each of its slots has flags, a lowest value, a size and a place in a pending record.
    forms: int
    first_ids: Words
    form_families: Words
    slot_starts: Words
    slot_rows: Words

    def __init__(self, program: Program) -> None:
        layout, memory = program.layout, program.layout.memory
        self.players, self.cards, self.kinds = layout.players, layout.cards, len(layout.kinds)
        self.zones, self.parts = len(layout.zones), len(layout.score_parts)
        for name in self.__annotations__:
            if hasattr(memory, name):
                setattr(self, name, getattr(memory, name).start)
        self.refresh = NONE if program.refresh is None else program.refresh
        self.notes = NONE if program.notes is None else program.notes
        self.zone_starts = row(memory.slots.start + zone.start for zone in layout.zones)
        self.zone_ordered = row(zone.ordered for zone in layout.zones)
        self.zone_owners = row(
            NONE if it.ref.owner is None else it.ref.owner for it in layout.zones
        )
        self.marks = len(layout.card_variables)
        self.mark_starts = row(variable.cells.start for variable in layout.card_variables)
        self.mark_defaults = row(variable.default for variable in layout.card_variables)
        self.variables = len(layout.owned_variables)
        self.variable_rows = row(
            number
            for variable, owner in layout.owned_variables
            for number in (
                variable.cells.start + (owner or 0) * variable.each,
                variable.each,
                _flags(variable.type),
                NONE if variable.viewers is None else variable.viewers.start + (owner or 0),
            )
        )
        owners = [owner for _, owner in layout.owned_variables]
        self.area_starts = _starts(
            [range(4 * owners.count(owner)) for owner in (None, *range(layout.players))]
        )
        families: dict[object, int] = {}
        self._describe_forms(program, families)
        self._describe_sites(program.sites, families)

    def _describe_forms(self, program: Program, families: dict[object, int]) -> None:
        def family(form: Form) -> int:
            key = form.kind, form.name, tuple((slot.name, slot.type) for slot in form.slots)
            return families.setdefault(key, form.number)

        forms, places = program.forms, program.pending_fields
        self.forms = len(forms)
        self.first_ids = row(form.first_id for form in forms)
        self.form_families = row(map(family, forms))
        self.slot_starts = _starts([form.slots for form in forms])
        self.slot_rows = row(
            number
            for form in forms
            for slot in form.slots
            for number in (_flags(slot.type), slot.low, slot.size, places.get(slot.name, (0,))[0])
        )

    def _describe_sites(self, sites: Sequence[Site], families: dict[object, int]) -> None:
        def look(number: int, site: Site) -> int:
            if isinstance(site, EventSite):
                key: object = (
                    site.kind,
                    site.name,
                    site.fields,
                    site.template,
                    site.placed,
                    site.depth,
                )
            else:
                key = site.window if isinstance(site, Decision) else None
            return looks.setdefault((type(site), key), number)

        def family(site: Site) -> int:
            if not isinstance(site, EventSite):
                return NONE
            key = site.kind, site.name, site.fields
            return families.get(("choice", "pass", ()) if site.kind == "pass" else key, NONE)

        looks: dict[object, int] = {}
        flags = [
            [_flags(of) | PLACED * (name in site.placed) for name, of in site.fields]
            if isinstance(site, EventSite)
            else []
            for site in sites
        ]
        self.sorts = row(map(_sort, sites))
        self.looks = row(look(number, site) for number, site in enumerate(sites))
        self.families = row(map(family, sites))
        self.field_starts = _starts(flags)
        self.field_flags = row(flag for each in flags for flag in each)

    def form_of(self, move_id: int) -> int:
        """The last form that starts at or below the id: one with no ids starts where the next
        does."""
        low, high = 0, self.forms
        while high - low > 1:
            middle = (low + high) >> 1
            if self.first_ids[middle] <= move_id:
                low = middle
            else:
                high = middle
        return low


def _flags(of: Type) -> int:
    item = of.item if isinstance(of, Many) else of
    return CARD * (item is Basic.CARD) | LIST * isinstance(of, Many)


def _starts(rows: Sequence[Sequence[object]]) -> Words:
    starts = [0]
    for each in rows:
        starts.append(starts[-1] + len(each))
    return row(starts)


def _sort(site: Site) -> int:
    match site:
        case EventSite():
            return CHOSEN_SECRETLY if site.secret else _SORTS.get(site.kind, OTHER)
        case Pick(verb="shuffle"):
            return SHUFFLING
        case Pick(type=Basic.CARD):
            return PICKING_CARD
        case Pick():
            return PICKING_STORED if site.stored else PICKING_NUMBER
    return ITEM if isinstance(site, Item) else NO_EVENT

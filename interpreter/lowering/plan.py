"""Lays out the state of a ruleset: its kinds, zones and variables."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, product
from math import prod

from attrs import evolve

from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ...dsl.types import Basic, Many, Named
from ..base.limits import CARD_LIMIT
from ..base.text import folded
from ..base.values import ZoneRef, to_text
from ..machine.instructions import HEADER, HELD_TOP, LARGEST, SMALLEST
from ..program.layout import (
    HELD,
    JOURNAL,
    LIST_LIMIT,
    NONE,
    SPARE,
    Dimension,
    Kind,
    Layout,
    Memory,
    Region,
    Variable,
    Zone,
    ZoneGroup,
)
from .emit.assembly import Refused
from .emit.unit import Unit
from .expressions import visibility
from .expressions.constants import (
    Names,
    at_least,
    constant,
    limit,
    listed,
    range_of,
    shown,
    told,
    worked_out,
)

ZONE_LIMIT = 2000
STATE_LIMIT = 500_000

# A kind: its declaration, the values after `for`, and how often those are listed.
_Made = tuple[d.Card, Names, int]


def plan(unit: Unit, surplus: Sequence[int]) -> Layout:
    made = _number_kinds(unit)
    refs = _number_zones(unit)
    kinds = _describe_kinds(unit, made)
    unit.totals[Basic.CARD] = cards = sum(kind.copies for kind in kinds) + len(surplus)
    zones = _describe_zones(unit, refs, cards)
    space = _Space()
    memory = _plan_memory(unit, space, zones)
    variables = {
        variable: _plan_variable(unit, space, variable) for variable in unit.checked.variables
    }
    memory = evolve(memory, held=space.take(HELD), journal=space.take(JOURNAL * unit.tries))
    return Layout(
        unit.players,
        kinds,
        tuple(surplus),
        zones,
        variables,
        unit.score_parts,
        memory,
        unit.eliminates,
        unit.reverses,
    )


def _combinations(unit: Unit, binders: Sequence[t.Binder], names: Names) -> Iterator[Names]:
    if not binders:
        yield names
        return
    for value in listed(unit, binders[0].domain, names):
        bound = {**names, binders[0].name: value}
        if binders[0].where is None or constant(unit, binders[0].where, bound):
            yield from _combinations(unit, binders[1:], bound)


def _distinct(unit: Unit, card: d.Card) -> Iterator[_Made]:
    found = list(islice(_combinations(unit, card.generators, {}), CARD_LIMIT + 1))
    limit(card.name, len(found), CARD_LIMIT, "kinds of card")
    for values, times in Counter(tuple(names.items()) for names in found).items():
        yield card, dict(values), times


def _number_kinds(unit: Unit) -> list[_Made]:
    made: list[_Made] = []
    for card in unit.checked.cards:
        first = len(made)
        if card.sheet:
            first -= sum(row.row_of == card.name.text for row, *_ in made)
        else:
            made += _distinct(unit, card)
            limit(card.name, len(made), CARD_LIMIT, "kinds of card")
        unit.kinds[card] = range(first, len(made))
    unit.totals[Basic.KIND] = len(made)
    return made


def _describe_kinds(unit: Unit, made: Sequence[_Made]) -> tuple[Kind, ...]:
    traits = {
        name: [0 if of in (Basic.NUMBER, Basic.BOOLEAN) else NONE] * len(made)
        for name, of in unit.checked.traits.items()
    }
    lists = {
        name: [list[int]() for _ in made]
        for name, of in unit.checked.traits.items()
        if isinstance(of, Many)
    }
    limit(unit.checked.players, len(traits) * len(made), STATE_LIMIT, "card attributes")
    kinds: list[Kind] = []
    spellings: dict[str, int] = {}
    total, changes = 0, _changes(unit)
    for number, (card, names, times) in enumerate(made):
        if card.generators:
            traits[card.name.text][number] = 1
        for word, value in names.items():
            traits[word.text][number] = value
        known, given = dict(names), changes.get(_name(unit, card, names), {}) if changes else {}
        for attribute in sorted(card.attributes, key=lambda it: isinstance(it.value, t.Quote)):
            name, e = attribute.name, attribute.value
            if e is not None and name.text in lists:
                lists[name.text][number] = listed(unit, e, names)
            else:
                value = 1 if e is None else constant(unit, e, known)
                traits[name.text][number] = known[name] = given.get(name.text, value)
        declared = [word.text for word in (*names, *(it.name for it in card.attributes))]
        for added in (it for it in given if it in traits and it not in declared):
            traits[added][number] = given[added]
            declared.append(added)
        own = tuple((name, traits[name][number]) for name in declared if name not in lists)
        kind = _describe_kind(unit, card, names, own)
        kinds.append(kind := evolve(kind, copies=given.get("copies", kind.copies * times)))
        total += kind.copies
        limit(card.name, total, CARD_LIMIT, "cards")
        for label in (kind.name, *kind.labels):
            if not folded(label) or label.lstrip()[0] in "#?":
                raise Refused(card.name.span, "bad-value", f'"{label}" cannot be a card\'s label')
            if spellings.setdefault(folded(label), number) != number:
                raise Refused(card.name.span, "bad-value", f'two kinds of card go by "{label}"')
    unit.traits.update(traits)
    unit.lists.update(lists)
    return tuple(kinds)


def _changes(unit: Unit) -> dict[str, dict[str, int]]:
    """By kind, the attributes that are set as options."""
    found: dict[str, dict[str, int]] = {}
    for name, value in unit.options.items():
        kind, dot, attribute = name.rpartition(".")
        if dot:
            found.setdefault(kind, {})[attribute] = value
    return found


def _parts(unit: Unit, card: d.Card, names: Names) -> list[str]:
    return [card.name.text, *(to_text(shown(unit, word, raw)) for word, raw in names.items())]


def _name(unit: Unit, card: d.Card, names: Names) -> str:
    return "_".join(_parts(unit, card, names)).replace(" ", "").replace("-", "minus")


def _describe_kind(
    unit: Unit, card: d.Card, names: Names, traits: tuple[tuple[str, int], ...]
) -> Kind:
    labels = tuple(str(told(unit, label, names)) for label in card.labels)
    copies = sum(at_least(unit, e, 0, names) for e in card.copies) if card.copies else 1
    labels = labels or (" ".join(_parts(unit, card, names)),)
    return Kind(_name(unit, card, names), labels, copies, card, traits)


def _dimensions(unit: Unit, indices: Sequence[t.Word | t.Range]) -> tuple[Dimension, ...]:
    dimensions = []
    for index in indices:
        of = unit.checked.types[index]
        low, high = range_of(unit, of, index)
        low = low if of is Basic.NUMBER else 0
        dimensions.append(Dimension(of, low, high - low + 1))
    return tuple(dimensions)


def _index_values(dimension: Dimension) -> Sequence[int | str]:
    if isinstance(dimension.type, Named):
        return dimension.type.members
    return range(dimension.low, dimension.low + dimension.size)


def _number_zones(unit: Unit) -> list[tuple[ZoneRef, d.Zone | None]]:
    refs: list[tuple[ZoneRef, d.Zone | None]] = [(ZoneRef("box"), None), (ZoneRef("void"), None)]
    for zone in unit.checked.zones:
        owners = range(unit.players) if zone.scope == "player" else [None]
        group = ZoneGroup(len(refs), len(owners), _dimensions(unit, zone.indices))
        limit(zone.name, len(refs) + group.owners * group.each, ZONE_LIMIT, "zones")
        unit.groups[zone] = group
        for owner in owners:
            for index in product(*map(_index_values, group.dimensions)):
                refs.append((ZoneRef(zone.name.text, owner, index), zone))
    unit.totals[Basic.ZONE] = len(refs)
    return refs


def _describe_zones(
    unit: Unit, refs: Sequence[tuple[ZoneRef, d.Zone | None]], cards: int
) -> tuple[Zone, ...]:
    zones: list[Zone] = []
    start = 0
    for ref, declared in refs:
        zone = Zone(ref, None, False, start, cards, unit.everyone, frozenset(), frozenset())
        if declared is not None:
            names = _index_names(unit, declared, ref)
            if zones[-1].declaration is declared and not names:
                zone = evolve(zones[-1], ref=ref, start=start)
            else:
                zone = _describe_zone(unit, zone, declared, names)
            zone = evolve(zone, viewers=_fixed_viewers(unit, declared, ref.owner, names))
            limit(declared.name, start + zone.capacity, STATE_LIMIT, "places for cards")
        zones.append(zone)
        start += zone.capacity
    return tuple(zones)


def _index_names(unit: Unit, zone: d.Zone, ref: ZoneRef) -> Names:
    indices = zip(zone.index_names, unit.groups[zone].dimensions, ref.index, strict=True)
    return {
        name: dimension.low + _index_values(dimension).index(value)
        for name, dimension, value in indices
        if name is not None
    }


def _describe_zone(unit: Unit, plain: Zone, zone: d.Zone, names: Names) -> Zone:
    def kinds(conditional: bool) -> frozenset[int]:
        rules = [never for never in zone.never if (never.unless is not None) == conditional]
        return frozenset(kind for never in rules for kind in listed(unit, never.kinds, names))

    holds = plain.capacity if zone.holds is None else at_least(unit, zone.holds, 1, names)
    return evolve(
        plain,
        declaration=zone,
        ordered=zone.ordered,
        capacity=min(holds, plain.capacity),
        banned=kinds(False) - kinds(True),
        shunned=kinds(True),
    )


def _fixed_viewers(unit: Unit, zone: d.Zone, owner: int | None, names: Names) -> int | None:
    me = NONE if owner is None else owner
    return worked_out(unit, lambda s: visibility.granted(s, zone.sight).constant, names, me)


class _Space:
    def __init__(self) -> None:
        self.end = HEADER

    def take(self, size: int, low: int = SMALLEST, high: int = LARGEST) -> Region:
        self.end += size
        return Region(self.end - size, size, low, max(low, high))


def _plan_memory(unit: Unit, space: _Space, zones: Sequence[Zone]) -> Memory:
    players, cards, kinds = unit.players, unit.totals[Basic.CARD], unit.totals[Basic.KIND]
    return Memory(
        held_top=Region(HELD_TOP, 1, 0, SPARE),
        phase=space.take(1, 0, len(unit.phases) - 1),
        turn=space.take(1, 0, players - 1),
        next_turn=space.take(1, 0, players - 1),
        in_turn=space.take(1, 0, 1),
        fresh=space.take(1, 0, 1),
        clockwise=space.take(1, 0, 1),
        shown=space.take(2, 0, max(cards, unit.everyone)),
        pending=space.take(1, NONE, STATE_LIMIT),
        turns_played=space.take(1, 0),
        out=space.take(players, 0, players),
        score=space.take(players),
        score_parts=space.take(players * len(unit.score_parts)),
        rank=space.take(players, 1, players),
        winners=space.take(1, 0, unit.everyone),
        payoff=space.take(players),
        measures=space.take(2 * players * len(unit.measures)),
        kind=space.take(cards, 0, kinds - 1),
        where=space.take(cards, 0, len(zones) - 1),
        known=space.take(cards, 0, unit.everyone),
        count=space.take(len(zones), 0, cards),
        viewers=space.take(len(zones), 0, unit.everyone),
        slots=space.take(sum(zone.capacity for zone in zones), 0, cards - 1),
        tally=space.take(kinds, 0, max(cards, unit.everyone)),
        trial=space.take(2 * unit.tries, 0, JOURNAL),
        journal=space.take(0),
        held=space.take(0),
    )


def _plan_variable(unit: Unit, space: _Space, variable: d.Variable) -> Variable:
    of = unit.checked.types[variable]
    low, high = range_of(unit, of, variable.type)
    dimensions = _dimensions(unit, variable.indices)
    capacity = None
    if isinstance(variable.type, t.ListType) and variable.type.most is not None:
        capacity = at_least(unit, variable.type.most, 1)
        limit(variable.name, capacity, LIST_LIMIT, "list items")
    owners = {"player": unit.players, "card": unit.totals[Basic.CARD]}.get(variable.scope, 1)
    each = prod(dimension.size for dimension in dimensions) if capacity is None else capacity + 1
    limit(variable.name, space.end + owners * each, STATE_LIMIT, "numbers of state")
    cells = space.take(owners * each, *((low, high) if capacity is None else ()))
    default = 0 if low == SMALLEST else low
    if variable.scope == "card":
        default = _card_default(unit, variable, low, high, default)
    viewers = None if variable.sight is None else space.take(owners, 0, unit.everyone)
    shown = space.take(owners, 0, unit.everyone) if viewers and variable in unit.shown else None
    return Variable(variable, of, low, high, dimensions, capacity, cells, viewers, shown, default)


def _card_default(unit: Unit, variable: d.Variable, low: int, high: int, default: int) -> int:
    if variable.sight is not None:
        message = "a card's variable is seen by those who see the card, and takes no `seen by`"
        raise Refused(variable.sight.span, "bad-value", message)
    if variable.initial is None:
        return default
    default = constant(unit, variable.initial)
    if not low <= default <= high:
        raise Refused(variable.initial.span, "bad-value", f"{default} is not in {low}..{high}")
    return default

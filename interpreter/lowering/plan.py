"""Works out the constants of a ruleset, and from them its layout."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product
from math import prod
from typing import TypeVar

from attrs import evolve

from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ...dsl.types import Basic, Many, Named, Type
from ..base.text import folded
from ..base.values import Message, SeatRef, Value, ZoneRef, to_text
from ..machine.instructions import HEADER, HELD_TOP, LARGEST, SMALLEST
from ..machine.linker import Draft
from ..program.layout import (
    HELD,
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
from .emit.builder import Builder
from .emit.operands import Val
from .emit.unit import Frame, NotConstant, Scope, Unit
from .expressions import lists, scalars, visibility

CARD_LIMIT = 1000
ZONE_LIMIT = 2000
STATE_LIMIT = 500_000

T = TypeVar("T")
Names = dict[t.Word, int]


def _worked_out(
    unit: Unit, work: Callable[[Scope], T], names: Names | None = None, me: int = NONE
) -> T | None:
    """What `work` gives before play, or None. The code that it writes is thrown away."""
    draft = Draft(-1, "constant", 0, primitive=True)
    b = Builder(unit.assembly, draft)
    scope = Scope(unit, b, Frame(draft, b.val(0)), b.val(me))
    scope.names.update({word: b.val(value) for word, value in (names or {}).items()})
    planned, unit.planned = unit.planned, None
    try:
        return work(scope)
    except NotConstant:
        return None
    finally:
        unit.planned = planned


def _not_constant(node: t.Node) -> Refused:
    hint = "it may use numbers, options and `count(seats)`"
    return Refused(node.span, "not-constant", "this must be known before play starts", hint)


def constant(unit: Unit, e: t.Expr, names: Names | None = None) -> int:
    value = _worked_out(unit, lambda s: scalars.evaluate(s, e).constant, names)
    if value is None:
        raise _not_constant(e)
    return value


def _listed(s: Scope, e: t.Expr) -> Iterator[Val]:
    if isinstance(e, t.Binary) and e.operator == "+":
        yield from _listed(s, e.left)
        yield from _listed(s, e.right)
    elif isinstance(meaning := s.meaning(e), d.Define):
        yield from _listed(scalars.inside(s, e, meaning), meaning.value)
    else:
        listing = lists.direct(s, e)
        if listing is None or listing.length.constant is None:
            raise NotConstant
        yield from (listing.item(s.b.val(index)) for index in range(listing.length.constant))


def _constants(unit: Unit, e: t.Expr, names: Names | None = None) -> list[int]:
    def items(s: Scope) -> list[Val]:
        if not isinstance(s.type(e), Many):
            return [scalars.evaluate(s, e)]
        found = list(islice(_listed(s, e), CARD_LIMIT + 1))
        _limit(e, len(found), CARD_LIMIT, "values")
        return found

    values = _worked_out(unit, items, names)
    if values is None or any(value.constant is None for value in values):
        raise _not_constant(e)
    return [value.low for value in values]


def _limit(node: t.Node, amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise Refused(node.span, "too-big", f"this makes more than {limit:,} {what}")


def _at_least(unit: Unit, e: t.Expr, least: int, names: Names | None = None) -> int:
    value = constant(unit, e, names)
    if value < least:
        raise Refused(e.span, "bad-value", f"this is {value}, but must be at least {least}")
    return value


def range_of(unit: Unit, of: Type, written: t.TypeExpr | None) -> tuple[int, int]:
    """The values of a type, as it was written."""
    if isinstance(written, t.ListType):
        written = written.item
    if isinstance(written, t.Range):
        low = constant(unit, written.low)
        return low, _at_least(unit, written.high, low)
    return unit.bounds(of.item if isinstance(of, Many) else of)


def plain_value(of: Type, raw: int) -> Value:
    """The value of a type that has nothing to do with cards."""
    if of is Basic.BOOLEAN:
        return bool(raw)
    if of is Basic.NUMBER:
        return raw
    if raw == NONE:
        return None
    return of.members[raw] if isinstance(of, Named) else SeatRef(raw)


def plan(unit: Unit, surplus: Sequence[int]) -> Layout:
    variants = _number_kinds(unit)
    refs = _number_zones(unit)
    kinds = _describe_kinds(unit, variants)
    unit.totals[Basic.CARD] = cards = sum(kind.copies for kind in kinds) + len(surplus)
    zones = _describe_zones(unit, refs, cards)
    space = _Space()
    memory = _plan_memory(unit, space, zones)
    variables = {
        variable: _plan_variable(unit, space, variable) for variable in unit.checked.variables
    }
    memory = evolve(memory, held=space.take(HELD))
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
    for value in _constants(unit, binders[0].domain, names):
        bound = {**names, binders[0].name: value}
        if binders[0].where is None or constant(unit, binders[0].where, bound):
            yield from _combinations(unit, binders[1:], bound)


def _number_kinds(unit: Unit) -> list[tuple[d.Card, Names]]:
    variants: list[tuple[d.Card, Names]] = []
    for card in unit.checked.cards:
        first = len(variants)
        for names in _combinations(unit, card.generators, {}):
            variants.append((card, names))
            _limit(card.name, len(variants), CARD_LIMIT, "kinds of card")
        unit.kinds[card] = range(first, len(variants))
    unit.totals[Basic.KIND] = len(variants)
    return variants


def _describe_kinds(unit: Unit, variants: Sequence[tuple[d.Card, Names]]) -> tuple[Kind, ...]:
    traits = {
        name: [0 if of in (Basic.NUMBER, Basic.BOOLEAN) else NONE] * len(variants)
        for name, of in unit.checked.traits.items()
    }
    _limit(unit.checked.players, len(traits) * len(variants), STATE_LIMIT, "card attributes")
    kinds: list[Kind] = []
    spellings: dict[str, int] = {}
    total = 0
    for number, (card, names) in enumerate(variants):
        if card.generators:
            traits[card.name.text][number] = 1
        for word, value in names.items():
            traits[word.text][number] = value
        for attribute in card.attributes:
            value = 1 if attribute.value is None else constant(unit, attribute.value, names)
            traits[attribute.name.text][number] = value
        kinds.append(kind := _describe_kind(unit, card, names))
        total += kind.copies
        _limit(card.name, total, CARD_LIMIT, "cards")
        for label in (kind.name, *kind.labels):
            if not folded(label) or label.lstrip()[0] in "#?":
                raise Refused(card.name.span, "bad-value", f'"{label}" cannot be a card\'s label')
            if spellings.setdefault(folded(label), number) != number:
                raise Refused(card.name.span, "bad-value", f'two kinds of card go by "{label}"')
    unit.traits.update(traits)
    return tuple(kinds)


def told(unit: Unit, text: t.Text, names: Names | None = None) -> Message:
    """A text whose holes are constants."""
    holes = {key: _shown(unit, e, constant(unit, e, names)) for key, e in text.holes}
    return Message(text.template, holes)


def _shown(unit: Unit, node: t.Node, raw: int) -> Value:
    of = unit.checked.types[node]
    if of is Basic.KIND:
        return next((card.name.text for card, kinds in unit.kinds.items() if raw in kinds), None)
    return raw if of is Basic.ZONE else plain_value(of, raw)


def _describe_kind(unit: Unit, card: d.Card, names: Names) -> Kind:
    parts = [card.name.text, *(to_text(_shown(unit, word, raw)) for word, raw in names.items())]
    labels = tuple(str(told(unit, label, names)) for label in card.labels)
    copies = sum(_at_least(unit, e, 0, names) for e in card.copies) if card.copies else 1
    name = "_".join(parts).replace(" ", "").replace("-", "minus")
    return Kind(name, labels or (" ".join(parts),), copies)


def _dimensions(unit: Unit, indices: Sequence[t.Word | t.Range]) -> tuple[Dimension, ...]:
    dimensions = []
    for index in indices:
        of = Basic.NUMBER if isinstance(index, t.Range) else unit.checked.types[index]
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
        _limit(zone.name, len(refs) + group.owners * group.each, ZONE_LIMIT, "zones")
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
        if declared is not None and zones[-1].declaration is declared:
            zone = evolve(zones[-1], ref=ref, start=start)
        elif declared is not None:
            zone = _describe_zone(unit, zone, declared)
        if declared is not None:
            zone = evolve(zone, viewers=_fixed_viewers(unit, declared, ref.owner))
            _limit(declared.name, start + zone.capacity, STATE_LIMIT, "places for cards")
        zones.append(zone)
        start += zone.capacity
    return tuple(zones)


def _describe_zone(unit: Unit, plain: Zone, zone: d.Zone) -> Zone:
    def kinds(conditional: bool) -> frozenset[int]:
        rules = [never for never in zone.never if (never.unless is not None) == conditional]
        return frozenset(kind for never in rules for kind in _constants(unit, never.kinds))

    holds = plain.capacity if zone.holds is None else _at_least(unit, zone.holds, 1)
    return evolve(
        plain,
        declaration=zone,
        ordered=zone.ordered,
        capacity=min(holds, plain.capacity),
        banned=kinds(False) - kinds(True),
        shunned=kinds(True),
    )


def _fixed_viewers(unit: Unit, zone: d.Zone, owner: int | None) -> int | None:
    me = NONE if owner is None else owner
    return _worked_out(unit, lambda s: visibility.granted(s, zone.sight).constant, me=me)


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
        kind=space.take(cards, 0, kinds - 1),
        where=space.take(cards, 0, len(zones) - 1),
        known=space.take(cards, 0, unit.everyone),
        count=space.take(len(zones), 0, cards),
        viewers=space.take(len(zones), 0, unit.everyone),
        slots=space.take(sum(zone.capacity for zone in zones), 0, cards - 1),
        tally=space.take(kinds, 0, max(cards, unit.everyone)),
        held=space.take(0),
    )


def _plan_variable(unit: Unit, space: _Space, variable: d.Variable) -> Variable:
    of = unit.checked.types[variable]
    low, high = range_of(unit, of, variable.type)
    dimensions = _dimensions(unit, variable.indices)
    capacity = None
    if isinstance(variable.type, t.ListType) and variable.type.most is not None:
        capacity = _at_least(unit, variable.type.most, 1)
        _limit(variable.name, capacity, LIST_LIMIT, "list items")
    owners = {"player": unit.players, "card": unit.totals[Basic.CARD]}.get(variable.scope, 1)
    each = prod(dimension.size for dimension in dimensions) if capacity is None else capacity + 1
    _limit(variable.name, space.end + owners * each, STATE_LIMIT, "numbers of state")
    cells = space.take(owners * each, *((low, high) if capacity is None else ()))
    default = 0 if low == SMALLEST else low
    if variable.scope == "card":
        default = _card_default(unit, variable, low, high, default)
    viewers = None if variable.sight is None else space.take(owners, 0, unit.everyone)
    return Variable(variable, of, low, high, dimensions, capacity, cells, viewers, default)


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

"""The statements that move, shuffle and show cards."""

from collections.abc import Callable
from typing import assert_never

from ....dsl.tree import nodes as t
from ....dsl.tree.checked import Local
from ....dsl.types import Basic, Many, Type, item_type
from ...machine.instructions import Mode
from ...program.sites import Pick
from ..emit.operands import Val
from ..emit.scope import Held, Scope
from ..expressions import builtins, lists, rows, scalars, visibility
from ..library import events, knowledge, piles, zones
from . import assignment


def handle(
    s: Scope, statement: t.Move | t.Deal | t.Gather | t.Shuffle | t.Show | t.Swap | t.Pass
) -> None:
    match statement:
        case t.Move():
            _move(s, statement.cards, _Target(s, statement.to))
        case t.Deal(amount=None, kind=None):
            _move(s, statement.origin, _Target(s, statement.to))
        case t.Deal():
            _deal(s, statement, _Target(s, statement.to))
        case t.Gather():
            piles.gather(s.unit, s.b, scalars.needed(s, statement.zone), s.frame.free)
        case t.Shuffle():
            s.keep_held()
            piles.shuffle(s.unit, s.b, scalars.needed(s, statement.zone))
        case t.Show() if item_type(of := s.type(statement.cards)) is Basic.CARD or of is Basic.CARD:
            _show(s, statement)
        case t.Show():
            assignment.show(s, statement)
        case t.Swap():
            one, other = scalars.needed(s, statement.one), scalars.needed(s, statement.other)
            routes = rows.Collector(s)
            for zone in one, other, other, one:
                routes.add(zone)
            _at_once(s, routes.finish())
        case t.Pass():
            routes = rows.Collector(s)
            with s.b.count(s.unit.players) as seat, s.b.if_(scalars.is_out(s, seat).negated()):
                for e in statement.zone, statement.to:
                    routes.add(scalars.needed(s.acting(seat), e))
            _at_once(s, routes.finish())
        case _:
            assert_never(statement)


def _at_once(s: Scope, routes: Held) -> None:
    """Empties each zone into the one after it. No card arrives before all have left."""
    unit, b, pairs = s.unit, s.b, rows.of_held(s, routes)
    start, lifted = rows.reserve(s, 2 * unit.layout.cards), b.variable(0, 0, 2 * unit.layout.cards)
    with b.count(pairs.length // 2) as index:
        zone, to = pairs.at(index * 2), pairs.at(index * 2 + 1)
        with b.if_(zones.ordered(unit, b, zone).negated()):
            piles.sort(unit, b, zone, s.frame.free)
        with b.count(zones.size(unit, b, zone)):
            b.store(s.memory.held, start + lifted, piles.lift(unit, b, zone, to))
            b.store(s.memory.held, start + lifted + 1, to)
            lifted.set(lifted + 2)
    with b.count(lifted // 2):
        lifted.set(lifted - 2)
        piles.lay(unit, b, *(b.load(s.memory.held, start + lifted + n) for n in (0, 1)))


class _Target:
    """Where cards are going."""

    def __init__(self, s: Scope, to: t.Destination) -> None:
        self._s = s
        self._to = to
        self._zone = scalars.needed(s, to.zone)
        self._depth = None if to.depth is None else scalars.evaluate(s, to.depth)

    def take(self, card: Val) -> None:
        piles.move(self._s.unit, self._s.b, card, self._zone)
        self._settle()

    def take_slot(self, zone: Val, slot: Val) -> None:
        piles.move_slot(self._s.unit, self._s.b, zone, slot, self._zone)
        self._settle()

    def _settle(self) -> None:
        unit, b, zone, depth = self._s.unit, self._s.b, self._zone, self._depth
        if self._to.under:
            piles.sink(unit, b, zone, 0)
        if depth is None:
            return
        others = zones.size(unit, b, zone) - 1
        b.fault_if(
            depth.between(0, others).negated(),
            "there is no depth {} in {}, which has {} other cards",
            (depth, Basic.NUMBER),
            (zone, Basic.ZONE),
            (others, Basic.NUMBER),
        )
        piles.sink(unit, b, zone, others - depth)
        if depth.constant is None:
            with b.if_(b.mode(Mode.WATCHED)):
                knowledge.forget(unit, b, zone, self._witnesses())

    def _witnesses(self) -> Val | int:
        assert self._to.depth is not None
        meaning = self._s.meaning(self._to.depth)
        return self._s.witnesses.get(meaning.word, 0) if isinstance(meaning, Local) else 0


def _move(s: Scope, e: t.Expr, target: _Target) -> None:
    unit, b = s.unit, s.b
    if s.type(e) is Basic.ZONE:
        zone = scalars.needed(s, e)
        # The order in which the cards once arrived is nobody's business.
        with b.if_(zones.ordered(unit, b, zone).negated()):
            piles.sort(unit, b, zone, s.frame.free)
        with b.count(zones.size(unit, b, zone)):
            target.take_slot(zone, zones.size(unit, b, zone) - 1)
    elif s.type(e) is Basic.KIND:
        kind = scalars.needed(s, e)
        with b.count(unit.layout.cards) as card, b.if_(piles.kind_of(unit, b, card).eq(kind)):
            target.take(card)
    elif isinstance(s.type(e), Many):
        with rows.of_held(s, lists.hold(s, e)).each() as card:
            target.take(s.present(card, Basic.CARD))
    else:
        target.take(scalars.needed(s, e))


def _deal(s: Scope, deal: t.Deal, target: _Target) -> None:
    unit, b = s.unit, s.b
    zone = scalars.needed(s, deal.origin)
    if deal.kind is None:
        with b.count(_amount(s, deal, zone, zones.size(unit, b, zone))):
            count = zones.size(unit, b, zone)
            slot = b.select(
                zones.ordered(unit, b, zone), lambda: count - 1, lambda: random_slot(s, zone)
            )
            target.take_slot(zone, slot)
        return
    collector = rows.Collector(s)
    with (
        rows.cards_of(s, zone).each() as card,
        b.if_(builtins.is_of(s, card, Basic.CARD, deal.kind)),
    ):
        collector.add(card)
    matches = rows.of_held(s, collector.finish())
    with b.count(_amount(s, deal, zone, matches.length)) as index:
        target.take(matches.item(index))


def random_slot(s: Scope, zone: Val) -> Val:
    origin = zones.start(s.unit, s.b, zone) + s.memory.slots.start
    s.keep_held()
    return s.b.pick(Pick("pick", Basic.CARD, True), zones.size(s.unit, s.b, zone), origin)


def _amount(s: Scope, deal: t.Deal, zone: Val, available: Val) -> Val:
    if deal.amount is None:
        return available
    amount = scalars.evaluate(s, deal.amount)
    if deal.up_to:
        return amount.least(available)
    counts: list[tuple[Val, Type]] = [(amount, Basic.NUMBER), (zone, Basic.ZONE)]
    s.b.fault_if(amount < 0, "{} cards cannot be moved from {}", *counts)
    what = "card" if deal.kind is None else "such card"
    counts.append((available, Basic.NUMBER))
    with s.b.if_(amount > available):
        s.b.fault_if(amount.eq(1), f"{{}} {what} is needed, but {{}} has {{}}", *counts)
        s.b.fault(f"{{}} {what}s are needed, but {{}} has {{}}", *counts)
    return amount.within(0, available.high)


def _show(s: Scope, show: t.Show) -> None:
    unit, b = s.unit, s.b
    seats = visibility.audience(s, show.audience)
    held = lists.hold(s, show.cards)
    passes: list[Callable[..., object]] = [knowledge.prepare_showing, knowledge.learn]
    with b.if_(b.mode(Mode.WATCHED) & (held.length > 0)):
        for showing in passes:
            with rows.of_held(s, held).each() as card:
                showing(unit, b, s.present(card, Basic.CARD), seats)
        if s.type(show.cards) is Basic.CARD:
            b.store(s.memory.shown, 0, b.load(s.memory.held, held.start))
            b.store(s.memory.shown, 1, seats)
        fields = [
            events.Field("cards", Many(Basic.CARD), held, seats),
            events.Field("to", Basic.NUMBER, seats),
        ]
        told = seats if show in unit.meetings else None
        events.emit(unit, b, "shown", fields=fields, audience=told)

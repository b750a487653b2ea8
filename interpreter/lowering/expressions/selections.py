"""An action that takes several things: which sets of them meet its requirements."""

from collections.abc import Sequence

from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.types import item_type
from ..emit.operands import Val
from ..emit.scope import Held, Scope, routine, width
from . import legal_moves, lists, nested, order, rows, scalars
from .rows import Collector, Row, of_held


def limits(s: Scope, binder: t.Binder, available: Val) -> tuple[Val, Val]:
    """How few and how many may be taken."""
    assert binder.several is not None
    most = binder.several.most
    return (
        scalars.evaluate(s, binder.several.fewest),
        available if most is None else scalars.evaluate(s, most),
    )


def demands(s: Scope, action: d.Action) -> list[d.Require]:
    """The requirements that are about the several things."""
    if action.several is None:
        return []
    name = {action.several.written}
    return [it for it in action.requires if it.afterwards or legal_moves.mentions(s, it, name)]


class Selection:
    """Made where the action's other parameters have their values."""

    def __init__(self, s: Scope, action: d.Action) -> None:
        assert action.several is not None
        self._s, self._action, self._binder = s, action, action.several
        self.demands = demands(s, action)

    def exists(self) -> Val:
        s, b = self._s, self._s.b
        pool = of_held(s, lists.hold_bound(s, self._binder))
        fewest, most = limits(s, self._binder, pool.length)
        if not self.demands:
            return fewest <= most.least(pool.length)
        found = b.variable(False, 0, 1)
        with b.block() as done, nested.subsets(s, pool, fewest, most) as things:
            found.set(self.unmet(of_held(s, things)).eq(0))
            done.leave_if(found)
        return found

    def example(self) -> Row:
        """Some things that it might have been given, to explain a refusal by."""
        pool = of_held(self._s, lists.hold_bound(self._s, self._binder))
        fewest, _ = limits(self._s, self._binder, pool.length)
        return order.part(self._s, pool, fewest, last=False)

    def leads(self, s: Scope, taken: Held, fewest: Val, most: Val) -> Held:
        """The things after which the requirements can still be met. `s` leaves out the `taken`."""
        b, pool = s.b, lists.hold_bound(s, self._binder)
        found = rows.copied(s, of_held(s, pool))
        count = b.variable(0, 0, pool.length.high)
        so_far = Held(found.start, count, pool.low, pool.high)
        amounts = (fewest - taken.length).greatest(1), most - taken.length
        with b.block() as done, nested.subsets(s, of_held(s, pool), *amounts) as more:
            new = Collector(s)
            with of_held(s, more).each() as thing, b.if_(of_held(s, so_far).find(thing) < 0):
                new.add(thing, once=True)
            fresh = of_held(s, new.finish())
            things = order.joined(s, of_held(s, taken), of_held(s, more))
            with b.if_(fresh.length > 0), b.if_(self.unmet(things).eq(0)), fresh.each() as thing:
                b.store(s.memory.held, found.start + count, thing)
                count.set(count + 1)
            done.leave_if(count.eq(pool.length))
        return so_far

    def unmet(self, things: Row) -> Val:
        """The first demand that they fail, from 1, or else 0. They are judged in sorted order, so
        that the order in which they are taken cannot lead to a dead end."""
        s, action = self._s, self._action
        names = d.parameter_names(action)
        types = [s.type(name) for name in names]

        def write(inner: Scope, words: list[Val]) -> None:
            inner = inner.acting(inner.me.within(0, s.unit.players - 1))
            args = inner.received(types, words)
            inner.names.update(zip(names, args, strict=True))
            assert isinstance(args[-1], Held)
            order.sort(inner, args[-1], order.natural(inner, item_type(types[-1])))
            verb = legal_moves.verb_of(s.unit, action.name.text)
            for number, require in enumerate(self.demands, 1):
                with inner.b.if_(legal_moves.holds(inner, verb, require, args).negated()):
                    inner.mark(require)
                    inner.b.return_(number)

        function = routine(s.unit, ("unmet", action), action.span, width(types), write)
        with s.temporaries():
            args = [*(s.names[name] for name in names[:-1]), rows.copied(s, things)]
            return s.call(function, args, shown=True).within(0, len(self.demands))

    def explain(self, things: Row, name: str, labels: Sequence[Val]) -> None:
        """Tells which demand they fail, as the refusal of a move."""
        s, number = self._s, self.unmet(things)
        s.names[self._binder.written] = rows.copied(s, things)
        for place, require in enumerate(self.demands, 1):
            with s.b.if_(number.eq(place)):
                legal_moves.blame(s, require, name, labels)

"""Lists that are worked out before play, once for each of the few values that they depend on.

A route round a board or the cells of an edge is built anew at each use, though it differs only by
player. Its code is run here for every player, and a table takes its place.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from itertools import accumulate, product
from math import prod

from attrs import evolve, frozen

from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.tree.checked import Builtin, Local, PendingArgument
from ....dsl.types import CARDS, Basic, Many, is_nested
from ...machine import linker
from ...machine.instructions import (
    BUDGET,
    HELD_TOP,
    MachineFault,
    Mode,
    Op,
    OutOfSteps,
    blank_state,
)
from ...machine.reference import PythonExecutor
from ...program.layout import NONE
from ...program.sites import Check
from ..emit.builder import Builder
from ..emit.operands import Val
from ..emit.scope import Frame, Held, Scope
from . import lists, scalars
from .rows import Row

_CASE_LIMIT, _INVERSE_LIMIT, _NODE_LIMIT = 40, 20_000, 400
# Steps of the machine, for one list and for all.
_STEP_LIMIT, _ALL_STEPS = 40_000, 200_000
_ME = Builtin("me")
_OF_THE_MOMENT = {Builtin(name) for name in ("this", "pending", "turn", "turns_played", "score")}

# What a list depends on: `me`, a local name, or a variable or definition that stands alone.
_Input = Builtin | t.Word | d.Variable | d.Define


class _Changing(Exception):
    """The list depends on more of the game than a few values."""


@frozen
class _Table:
    """`cases` are lists or faults, with the last input changing fastest. `shape` has the bounds
    that the list's own code has, since the ids of moves depend on them."""

    cases: list[list[int] | MachineFault]
    shape: Held


def row(s: Scope, e: t.Expr) -> Row | None:
    """The list from a table, if it is one that would have to be built, and a table will do."""
    is_built = isinstance(e, t.Comprehension | t.Conditional | t.Ranked | t.Binary)
    of, unit = s.type(e), s.unit
    if not is_built or not isinstance(of, Many) or is_nested(of) or unit.planned is None:
        return None
    if unit.is_tabulating or s.left_out or (uses := _uses(s, e)) is None:
        return None
    values = [_value(s, what, use) for what, use in uses.items()]
    inputs = {what: it for what, it in zip(uses, values, strict=True) if isinstance(it, Val)}
    domains = tuple(range(value.low, value.high + 1) for value in inputs.values())
    if len(inputs) < len(uses) or prod(it.stop - it.start for it in domains) > _CASE_LIMIT:
        return None
    if (e, domains) not in unit.tables:
        unit.tables[e, domains] = _tabulated(s, e, list(inputs), domains)
    table = unit.tables[e, domains]
    case = s.b.val(0)
    for value, domain in zip(inputs.values(), domains, strict=True):
        case = case * len(domain) + (value - domain.start)
    return _read(s, e, table, s.b.keep(case)) if isinstance(table, _Table) else None


def _uses(s: Scope, e: t.Expr) -> dict[_Input, t.Expr] | None:
    """Each input, with a place that names it."""
    if e not in s.unit.tables:
        try:
            found = [*_inputs(s, e, {*t.walk(e)}, sure=True, seen=[])]
        except _Changing:
            s.unit.tables[e] = None
        else:
            # An input is worked out first, which must not bring a fault that would not have come.
            sure = {what for what, _, is_sure in found if is_sure or not _may_fault(what)}
            uses = {what: use for what, use, _ in found}
            s.unit.tables[e] = uses if sure == {*uses} else None
    uses_ = s.unit.tables[e]
    return uses_ if isinstance(uses_, dict) else None


def _may_fault(what: _Input) -> bool:
    return isinstance(what, d.Define) or (isinstance(what, d.Variable) and what.scope == "player")


def _inputs(
    s: Scope, node: t.Node, own: set[t.Node] | None, *, sure: bool, seen: list[t.Node]
) -> Iterator[tuple[_Input, t.Expr, bool]]:
    """Each with whether it is `sure` to be needed. `own` is None within a definition."""
    meaning, of = s.meaning(node), s.unit.checked.types.get(node)
    seen.append(node)
    if len(seen) > _NODE_LIMIT or isinstance(node, t.Can) or isinstance(meaning, PendingArgument):
        raise _Changing
    if of in (Basic.CARD, CARDS) or (
        isinstance(node, t.Binder) and s.type(node.domain) is Basic.ZONE
    ):
        raise _Changing
    is_alone = isinstance(node, t.Name) and not isinstance(of, Many)
    match meaning:
        case Local(word) if own is not None and word not in own and isinstance(node, t.Expr):
            yield word, node, sure
        case Builtin("me") if isinstance(node, t.Expr):
            yield _ME, node, sure
        case d.Variable() if is_alone and isinstance(node, t.Expr):
            yield meaning, node, sure
        case d.Define() if meaning.parameters and isinstance(node, t.Name):  # `previous`
            raise _Changing
        case d.Define() if is_alone and of is Basic.PLAYER and isinstance(node, t.Expr):
            yield meaning, node, sure
        case d.Define() if meaning not in s.unit.checked.recursive:
            yield from _inputs(s, meaning.value, None, sure=sure, seen=seen)
        case d.Variable() | d.Define():
            raise _Changing
        case Builtin() if meaning in _OF_THE_MOMENT:
            raise _Changing
    plain = isinstance(node, t.Call | t.Member | t.Index | t.ListOf | t.Range)
    plain |= isinstance(node, t.Binary) and node.operator not in ("and", "or", "in", "not in")
    for child in t.children(node):
        yield from _inputs(s, child, own, sure=sure and plain, seen=seen)


def _value(s: Scope, what: _Input, use: t.Expr) -> Val | Held:
    if isinstance(what, t.Word):
        return s.names[what]
    return s.me if what == _ME else scalars.evaluate(s, use)


def _tabulated(
    s: Scope, e: t.Expr, inputs: Sequence[_Input], domains: Sequence[range]
) -> _Table | None:
    unit, held = s.unit, s.memory.held
    draft = linker.Draft(0, "table", 0, primitive=False)
    with unit.tabulating():
        shape, nobody = _write(s, Builder(unit.assembly, draft, e.span), e, inputs, domains)
    for it in draft.code:
        reads_the_game = it.op is Op.CALL or (it.op is Op.LOAD and it.x != held.start)
        if reads_the_game or nobody.operand in it.args:
            return None
    cases: list[list[int] | MachineFault] = []
    allowed = min(_STEP_LIMIT, _ALL_STEPS - unit.table_steps) // prod(map(len, domains))
    draft.code[0] = evolve(draft.code[0], x=BUDGET - allowed)  # the function's own toll
    code = linker.link([draft], unit.assembly.constants, held.start, held.end, 0)
    executor, start = PythonExecutor(code), held.start + len(inputs)
    for values in product(*domains):
        state = blank_state(held.start) + array("q", values)
        state[HELD_TOP] = len(inputs)
        try:
            halt = executor.run(state, 0, Mode.PLAYOUT)
        except OutOfSteps:
            unit.table_steps += allowed
            return None
        except MachineFault as fault:
            cases.append(fault)
        else:
            unit.table_steps += halt.spent - (BUDGET - allowed)
            cases.append(halt.state[start : start + halt.a].tolist())
    return _Table(cases, shape)


def _write(
    outer: Scope, b: Builder, e: t.Expr, inputs: Sequence[_Input], domains: Sequence[range]
) -> tuple[Held, Val]:
    """A function that finds its inputs among the held values, and leaves the list after them. Gives
    the list, and what stands for `me` if that is no input."""
    given: dict[object, Val] = {}
    with b.function():
        nobody = b.variable(NONE, NONE, outer.unit.players - 1)
        s = Scope(outer.unit, b, Frame(b.val(len(inputs))), nobody, given=given)
        for place, (what, domain) in enumerate(zip(inputs, domains, strict=True)):
            value = b.load(s.memory.held, place).within(domain.start, domain.stop - 1)
            if isinstance(what, t.Word):
                s.names[what] = value
            elif isinstance(what, Builtin):
                s = s.acting(value)
            else:
                given[what] = value
        held = lists.hold(s, e)
        s.keep_held()
        b.return_(held.length)
    return held, nobody


def _read(s: Scope, e: t.Expr, table: _Table, case: Val) -> Row:
    b, shape = s.b, table.shape
    faults = {(it.site, (*it.values,)) for it in table.cases if isinstance(it, MachineFault)}
    for number, values in sorted(faults):
        site = s.unit.assembly.sites[number]
        assert isinstance(site, Check)
        hit = [
            isinstance(it, MachineFault) and (it.site, (*it.values,)) == (number, values)
            for it in table.cases
        ]
        with b.at(site.span or e.span):
            b.fault_if(b.lookup(hit, case), site.message, *zip(values, site.types, strict=False))
    cases = [[] if isinstance(it, MachineFault) else it for it in table.cases]
    flat = [item for each in cases for item in each] or [shape.low]
    first = b.lookup([0, *accumulate(map(len, cases))], case)

    def loosened(value: Val, low: int, high: int) -> Val:
        return Val(b, b.compute(Op.SET, value), low, high)

    def item(index: Val) -> Val:
        return loosened(b.lookup(flat, first + index), shape.low, shape.high)

    def find(value: Val) -> Val:
        low, size = min(flat), max(flat) - min(flat) + 1
        places = [NONE] * (size * len(cases))
        for number, each in enumerate(cases):
            for place, held in reversed([*enumerate(each)]):
                places[number * size + held - low] = place
        is_near = value.between(low, max(flat))
        at = case * size - low
        found = b.select(
            is_near, lambda: b.lookup(places, at + value.within(low, max(flat))), lambda: NONE
        )
        return loosened(found, NONE, shape.length.high)

    length = loosened(b.lookup([*map(len, cases)], case), 0, shape.length.high)
    is_dense = (max(flat) - min(flat) + 1) * len(cases) <= _INVERSE_LIMIT
    return Row(length, item, finder=find if is_dense else None)

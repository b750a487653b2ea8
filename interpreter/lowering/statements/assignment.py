"""The statements that change variables."""

from ....dsl.tree import nodes as t
from ....dsl.tree.checked import Builtin, Local
from ....dsl.types import Basic, Many
from ...program.layout import NONE, Variable
from ..emit.assembly import Refused
from ..emit.operands import Val, Var
from ..emit.scope import Scope
from ..expressions import lists, rows, scalars, visibility
from ..expressions.places import Cell, cell, in_range, length, name_indices, owner
from ..library import events


def _fitted(s: Scope, variable: Variable, value: Val) -> Val:
    if variable.type not in (Basic.NUMBER, Many(Basic.NUMBER)):
        return value
    return in_range(s, value, variable.low, variable.high, f"`{variable.name}`")


def _write(s: Scope, place: Cell, e: t.Expr) -> None:
    variable = place.variable
    if not isinstance(variable.type, Many):
        value = _fitted(s, variable, scalars.evaluate(s, e, variable.type))
        s.b.store(variable.cells, place.index, value)
        return
    with s.temporaries():
        items = rows.of_held(s, lists.hold(s, e, variable.type.item))
        s.b.store(variable.cells, place.index, 0)
        with items.each() as item:
            _append(s, place, item)


def _fill(s: Scope, first: Cell, e: t.Expr) -> None:
    """All the cells of an indexed variable, with one value or from a list."""
    b, variable = s.b, first.variable
    with s.temporaries():
        if isinstance(s.type(e), Many):
            items = rows.of_held(s, lists.hold(s, e, variable.type))
            message = f"`{variable.name}` has {variable.each} values, but this list has {{}}"
            b.fault_if(items.length.ne(variable.each), message, (items.length, Basic.NUMBER))
        else:
            value = scalars.evaluate(s, e, variable.type)
            items = rows.Row(b.val(variable.each), lambda _: value)
        with b.count(variable.each) as index:
            b.store(variable.cells, first.index + index, _fitted(s, variable, items.at(index)))


def _to_change(s: Scope, target: t.Expr) -> Cell | None:
    """Those who were shown a secret variable do not see its next value."""
    place = cell(s, target)
    if place is not None and place.variable.shown is not None:
        s.b.store(place.variable.shown, place.index // place.variable.each, 0)
    return place


def show(s: Scope, statement: t.Show) -> None:
    """`reveal` or `show` of a secret variable."""
    b, place = s.b, cell(s, statement.cards)
    assert place is not None and place.variable.shown is not None
    variable, seats = place.variable, visibility.audience(s, statement.audience)
    seat = place.index // variable.each
    b.store(place.variable.shown, seat, b.load(place.variable.shown, seat) | seats)
    of = s.type(statement.cards)
    field = events.Field("value", of, scalars.bind(s, statement.cards, of))
    whose = seat if variable.declaration.scope == "player" else NONE
    events.emit(s.unit, b, "revealed", variable.name, fields=[field], seat=whose, audience=seats)


def _append(s: Scope, place: Cell, item: Val) -> None:
    variable, count = place.variable, length(s, place)
    message = f"`{variable.name}` is full: it holds at most {variable.capacity}"
    s.b.fault_if(count.eq(variable.capacity or 0), message)
    s.b.store(variable.cells, place.index + count + 1, _fitted(s, variable, item))
    s.b.store(variable.cells, place.index, count + 1)


def edit_list(s: Scope, edit: t.ListEdit) -> None:
    place = _to_change(s, edit.target)
    assert place is not None and isinstance(place.variable.type, Many)
    item = scalars.evaluate(s, edit.item, place.variable.type.item)
    if edit.verb == "add":
        _append(s, place, item)
        return
    b, cells, count = s.b, place.variable.cells, length(s, place)
    found = b.variable(0, 0, 1)
    with b.count(count) as index:
        address = place.index + index + 1
        with b.if_(found) as branches:
            b.store(cells, address - 1, b.load(cells, address))
            branches.otherwise()
            found.set(b.load(cells, address).eq(item))
    b.store(cells, place.index, count - found)


def assign(s: Scope, statement: t.Assign) -> None:
    place = _to_change(s, statement.target)
    if (
        place is not None
        and place.variable.dimensions
        and isinstance(s.type(statement.target), Many)
    ):
        _fill(s, place, statement.value)
        return
    if place is not None and statement.operator == "=":
        _write(s, place, statement.value)
        return
    value = scalars.evaluate(s, statement.value, s.type(statement.target))
    if statement.operator != "=":
        old = scalars.evaluate(s, statement.target)
        value = scalars.OPERATORS[statement.operator[0]](old, value)
    meaning = s.meaning(statement.target)
    if place is not None:
        s.b.store(place.variable.cells, place.index, _fitted(s, place.variable, value))
    elif isinstance(meaning, Local):
        local = s.names[meaning.word]
        assert isinstance(local, Var)
        local.set(value)
    else:
        assert isinstance(meaning, Builtin)
        _assign_builtin(s, statement.target, meaning.name, value)


def _assign_builtin(s: Scope, target: t.Expr, name: str, value: Val) -> None:
    """All but `clockwise` are for the givens of a scenario."""
    if not {"clockwise": s.unit.reverses, "out": s.unit.eliminates}.get(name, True):
        raise Refused(target.span, "bad-value", f"these rules never change `{name}`")
    if name == "out":
        with s.b.if_(value):
            eliminate(s, owner(s, target))
        return
    region = getattr(s.memory, name)
    if name == "turn":
        value = s.present(value, Basic.PLAYER)
    s.b.store(region, owner(s, target), in_range(s, value, region.low, region.high, f"`{name}`"))


def eliminate(s: Scope, seat: Val) -> None:
    b, out = s.b, s.memory.out
    order = b.variable(0, 0, s.unit.players)
    with b.count(s.unit.players) as other:
        order.set(order + b.load(out, other).ne(0))
    with b.if_(b.load(out, seat).eq(0)):
        b.store(out, seat, order + 1)


def reset(s: Scope, variable: Variable) -> None:
    """Gives a variable its first value, for each owner and index."""
    b, declared = s.b, variable.declaration
    with b.at(declared.span), b.count(variable.cells.size // variable.each) as seat:
        inner = s.acting(seat) if declared.scope == "player" else s
        is_list = variable.capacity is not None
        if variable.shown is not None:
            b.store(variable.shown, seat, 0)
        if variable.dimensions and declared.initial and isinstance(s.type(declared.initial), Many):
            name_indices(s, declared, variable.dimensions, b.val(0))
            _fill(inner, Cell(variable, seat * variable.each), declared.initial)
            return
        with b.count(1 if is_list else variable.each) as index:
            place = Cell(variable, seat * variable.each + index)
            name_indices(s, declared, variable.dimensions, index)
            if declared.initial is None:
                b.store(variable.cells, place.index, 0 if is_list else variable.default)
            else:
                _write(inner, place, declared.initial)

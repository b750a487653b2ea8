"""Finds an indexed zone, or the cell of a variable."""

from collections.abc import Sequence
from math import prod

from attrs import frozen

from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.types import Basic, Cells
from ...program.layout import Dimension, Variable
from ..emit.operands import Val
from ..emit.scope import Scope
from . import scalars


@frozen
class Cell:
    variable: Variable
    index: Val


def owner(s: Scope, e: t.Expr) -> Val:
    """The seat or card before the dot, or 0 for a name that stands alone."""
    if isinstance(e, t.Member):
        return scalars.needed(s, e.owner)
    return s.b.val(0)


def offset(s: Scope, dimensions: Sequence[Dimension], indices: Sequence[t.Expr]) -> Val:
    total = s.b.val(0)
    for dimension, e in zip(dimensions, indices, strict=True):
        low, high = dimension.low, dimension.low + dimension.size - 1
        with s.b.at(e.span):
            if dimension.type is Basic.NUMBER:
                index = in_range(s, scalars.evaluate(s, e), low, high, "this index")
            else:
                index = scalars.needed(s, e)
        total = total * dimension.size + (index - low)
    return total


def in_range(s: Scope, value: Val, low: int, high: int, what: str) -> Val:
    message = f"{what} would be {{}}, which is not in {low}..{high}"
    s.b.fault_if(value.between(low, high).negated(), message, (value, Basic.NUMBER))
    return value.within(low, high)


def cell(s: Scope, e: t.Expr) -> Cell | None:
    """The cell that `e` names, or the first one of a list or of an indexed variable."""
    if isinstance(e, t.Index):
        declared = s.meaning(e.owner)
        whole = cell(s, e.owner) if isinstance(declared, d.Variable) and declared.indices else None
        if whole is None:
            return None
        return Cell(whole.variable, whole.index + offset(s, whole.variable.dimensions, e.indices))
    declared = s.meaning(e)
    if not isinstance(declared, d.Variable):
        return None
    variable = s.unit.layout.variables[declared]
    return Cell(variable, owner(s, e) * (1 if is_of_cell(s, e) else variable.each))


def is_of_cell(s: Scope, e: t.Expr) -> bool:
    """Whether it is `cell.name`, which stands for `name[cell]`."""
    return isinstance(e, t.Member) and isinstance(s.type(e.owner), Cells)


def name_indices(
    s: Scope, stored: d.Zone | d.Variable, dimensions: Sequence[Dimension], place: Val
) -> None:
    """Gives the indices that have names their values at a place among an owner's cells."""
    stride = prod(dimension.size for dimension in dimensions)
    for name, dimension in zip(stored.index_names, dimensions, strict=True):
        stride //= dimension.size
        if name is not None:
            s.names[name] = place // stride % dimension.size + dimension.low


def length(s: Scope, place: Cell) -> Val:
    return s.b.load(place.variable.cells, place.index).within(0, place.variable.capacity or 0)

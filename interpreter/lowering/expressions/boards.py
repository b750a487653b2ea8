"""Boards: their cells, and the ways from one to another."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from attrs import evolve

from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.tree.checked import Checked, Square
from ....dsl.types import DIRECTION, Cells, Many, Type
from ...program.layout import NONE
from ..emit.operands import Val
from ..emit.scope import Scope
from ..emit.unit import Unit
from . import constants, lists, rows, scalars

_CELL_LIMIT, _COLUMN_LIMIT, _ROW_LIMIT, _PLACE_LIMIT = 1000, 26, 99, 300
_WAYS = len(DIRECTION.members)
# Rows and columns that a step goes, by direction. Each row of hexagons lies half a cell further
# right than the one below, so none has a neighbour due north or south.
_STEPS = {
    "grid": ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)),
    "hexagons": (
        (_ROW_LIMIT, 0),
        (1, 0),
        (0, 1),
        (-1, 1),
        (-_ROW_LIMIT, 0),
        (-1, 0),
        (0, -1),
        (1, -1),
    ),
}
DIRECTIONS = {
    "directions": range(_WAYS),
    "orthogonal": range(0, _WAYS, 2),
    "diagonal": range(1, _WAYS, 2),
}


def laid_out(unit: Unit) -> Checked:
    """The same rules, with the cells of each board in its type."""
    checked = unit.checked
    sized = {checked.types[board]: _sized(unit, board) for board in checked.boards}
    if not sized:
        return checked

    def filled(of: Type) -> Type:
        return Many(filled(of.item)) if isinstance(of, Many) else sized.get(of, of)

    types = {node: filled(of) for node, of in checked.types.items()}
    return evolve(checked, types=types, traits={n: filled(of) for n, of in checked.traits.items()})


def _sized(unit: Unit, board: d.Board) -> Type:
    plain = unit.checked.types[board]
    assert isinstance(plain, Cells)
    if not board.size:
        constants.limit(board.name, len(plain.members), _PLACE_LIMIT, "places")
        return plain
    height, width = (constants.at_least(unit, e, 1) for e in board.size)
    constants.limit(board.size[0], height, _ROW_LIMIT, "rows")
    constants.limit(board.size[1], width, _COLUMN_LIMIT, "columns")
    constants.limit(board.name, height * width, _CELL_LIMIT, "cells")
    names = [f"{chr(ord('a') + c)}{r + 1}" for r in range(height) for c in range(width)]
    cells = evolve(plain, members=tuple(names), rows=height, columns=width)
    ways = DIRECTIONS["orthogonal" if board.shape == "grid" else "directions"]
    near = ((_next(cells, cell, way) for way in ways) for cell in range(len(names)))
    return evolve(cells, links=tuple(tuple(it for it in each if it != NONE) for each in near))


def _next(board: Cells, cell: int, way: int) -> int:
    (row, column), (up, right) = divmod(cell, board.columns), _STEPS[board.shape][way]
    is_on = cell != NONE and 0 <= row + up < board.rows and 0 <= column + right < board.columns
    return cell + up * board.columns + right if is_on else NONE


def of(s: Scope, e: t.Expr) -> Cells:
    """The board of a cell, or of a list of cells."""
    board = it.item if isinstance(it := s.type(e), Many) else it
    assert isinstance(board, Cells)
    return board


def named(s: Scope, e: t.Expr, square: Square) -> Val:
    board = of(s, e)
    cell = at(board, s.b.val(square.row), s.b.val(square.column))
    if cell.constant == NONE:
        message = f"a board of {board.rows} by {board.columns} has no cell `{e.span.text}`"
        s.b.fault(message)
    return cell


def at(board: Cells, row: Val, column: Val) -> Val:
    def number() -> Val:
        return (
            row.within(1, board.rows) * board.columns
            + column.within(1, board.columns)
            - (board.columns + 1)
        )

    is_on = row.between(1, board.rows) & column.between(1, board.columns)
    return row.b.select(is_on, number, lambda: NONE)


def coordinate(board: Cells, cell: Val, name: str) -> Val:
    places = (divmod(number, board.columns) for number in range(len(board.members)))
    return cell.b.lookup([place[name == "column"] + 1 for place in places], cell)


def _step(board: Cells, cell: Val, way: Val, times: Val | None = None) -> Val:
    """`none` stays so."""
    b = cell.b
    if times is None:
        cells = range(NONE, len(board.members))
        table = [_next(board, number, n) for number in cells for n in range(_WAYS)]
        return b.lookup(table, (cell + 1) * _WAYS + way)

    def further() -> Val:
        up, right = (b.lookup([step[n] for step in _STEPS[board.shape]], way) for n in (0, 1))
        row, column = (coordinate(board, cell.within(0, cell.high), it) for it in ("row", "column"))
        return at(board, row + up * times, column + right * times)

    return b.select(cell.eq(NONE), lambda: NONE, further)


def opposite(way: Val) -> Val:
    return (way + _WAYS // 2) % _WAYS


def _times(s: Scope, args: Sequence[t.Expr]) -> Val | None:
    return scalars.evaluate(s, args[2]) if args[2:] else None


def value(s: Scope, name: str, args: Sequence[t.Expr]) -> Val:
    """A built-in function of boards that gives one value."""
    b, board = s.b, of(s, args[0])
    match name:
        case "step":
            cell, way = scalars.evaluate(s, args[0]), scalars.needed(s, args[1])
            return _step(board, cell, way, _times(s, args))
        case "line":
            return _line(s, board, scalars.needed(s, args[0]), args[1])
        case "distance":
            return _distance(board, *(scalars.needed(s, e) for e in args))
    found = b.variable(False, 0, 1)
    with b.block() as done, _flood(s, args[0], *args[2:], strictly=True) as cell:
        is_list = isinstance(s.type(args[1]), Many)
        is_goal = (
            lists.contains(s, args[1], cell, board)
            if is_list
            else cell.eq(scalars.evaluate(s, args[1]))
        )
        with b.if_(is_goal):
            found.set(True)
            done.leave()
    return found


@contextmanager
def each(s: Scope, name: str, args: Sequence[t.Expr]) -> Iterator[Val]:
    """Runs for each cell that a built-in function gives."""
    board = of(s, args[0])
    if name == "reachable":
        with _flood(s, *args, strictly=False) as cell:
            yield cell
        return
    start = scalars.needed(s, args[0])
    if name == "steps":
        with _steps(s, board, start, args[1], _times(s, args)) as cell:
            yield cell
    elif name == "neighbours":
        with _neighbours(board, start).each() as cell:
            yield cell
    elif name == "ray":
        with _ray(s, board, start, scalars.needed(s, args[1]), next(iter(args[2:]), None)) as cell:
            yield cell
    else:
        with _between(board, start, scalars.needed(s, args[1])).each() as cell:
            yield cell


@contextmanager
def _steps(
    s: Scope, board: Cells, start: Val, ways: t.Expr, times: Val | None = None
) -> Iterator[Val]:
    with lists.each(s, ways) as way:
        cell = _step(board, start, s.present(way, DIRECTION), times)
        with s.b.if_(cell.ne(NONE)):
            yield cell.within(0, cell.high)


def _neighbours(board: Cells, cell: Val) -> rows.Row:
    b, widest = cell.b, max(map(len, board.links))
    table = [
        near[min(n, len(near) - 1)] if near else 0 for near in board.links for n in range(widest)
    ]
    first = cell * widest
    return rows.Row(b.lookup([*map(len, board.links)], cell), lambda n: b.lookup(table, first + n))


@contextmanager
def _ray(s: Scope, board: Cells, start: Val, way: Val, within: t.Expr | None) -> Iterator[Val]:
    b, last = s.b, len(board.members) - 1
    cell = b.variable(start, NONE, last)
    with b.block() as end, b.count(max(board.rows, board.columns) - 1):
        cell.set(_step(board, cell, way))
        end.leave_if(cell.eq(NONE))
        reached = b.keep(cell).within(0, last)
        if within is not None:
            end.leave_unless(lists.contains(s, within, reached, board))
        yield reached


def on_ray(s: Scope, args: Sequence[t.Expr], goal: Val) -> Val:
    """Whether `ray(args)` has the goal. It is walked only if it points there."""
    b, board = s.b, of(s, args[0])
    start, way = scalars.needed(s, args[0]), scalars.needed(s, args[1])
    # With rows twice as long, the difference of two cells' numbers tells how they lie.
    wide = 2 * board.columns
    spread = [n // board.columns * wide + n % board.columns for n in range(len(board.members))]
    ways = [NONE] * (2 * spread[-1] + 1)
    for number, (up, right) in enumerate(_STEPS[board.shape]):
        for far in range(1, max(board.rows, board.columns)):
            if abs(up * far) < board.rows and abs(right * far) < board.columns:
                ways[spread[-1] + far * (up * wide + right)] = number
    found = b.variable(False, 0, 1)
    with b.block() as done:
        done.leave_if(goal.eq(NONE))
        apart = b.lookup(spread, goal.within(0, len(spread) - 1)) - b.lookup(spread, start)
        done.leave_unless(b.lookup(ways, apart + spread[-1]).eq(way))
        with _ray(s, board, start, way, next(iter(args[2:]), None)) as cell:
            found.set(cell.eq(goal))
            done.leave_if(found)
    return found


def _line(s: Scope, board: Cells, cell: Val, within: t.Expr) -> Val:
    b, most = s.b, max(board.rows, board.columns)
    longest = b.variable(0, 0, most)
    with b.if_(lists.contains(s, within, cell, board)), b.count(_WAYS // 2) as axis:
        length = b.variable(1, 1, most)
        with b.count(2) as side, _ray(s, board, cell, axis + side * (_WAYS // 2), within):
            length.set(length + 1)
        longest.set(longest.greatest(length))
    return longest


def _apart(board: Cells, one: Val, other: Val) -> list[Val]:
    """How many rows and columns lie from one to the other."""
    return [coordinate(board, other, it) - coordinate(board, one, it) for it in ("row", "column")]


def _size(number: Val) -> Val:
    return number.greatest(0 - number).within(0, max(-number.low, number.high))


def _between(board: Cells, one: Val, other: Val) -> rows.Row:
    up, right = _apart(board, one, other)
    straight = (up * right).eq(0) | (up + right).eq(0) | (up.eq(right) & (board.shape == "grid"))
    length = ((_size(up).greatest(_size(right)) - 1) * straight).greatest(0)
    stride = ((up > 0) - (up < 0)) * board.columns + (right > 0) - (right < 0)
    return rows.Row(length, lambda n: (one + stride * (n + 1)).within(0, len(board.members) - 1))


def _distance(board: Cells, one: Val, other: Val) -> Val:
    if board.shape != "places":
        up, right = _apart(board, one, other)
        total = _size(up) + _size(right)
        return total if board.shape == "grid" else (total + _size(up + right)) // 2
    count = len(board.members)
    table = [NONE] * count**2
    for origin in range(count):
        table[origin * count + origin], waiting = 0, [origin]
        for place in waiting:
            for near in board.links[place]:
                if table[origin * count + near] == NONE:
                    table[origin * count + near] = table[origin * count + place] + 1
                    waiting.append(near)
    steps = one.b.lookup(table, one * count + other)
    one.b.fault_if(steps.eq(NONE), "no links lead from {} to {}", (one, board), (other, board))
    return steps.within(0, count)


@contextmanager
def _flood(
    s: Scope, start: t.Expr, within: t.Expr, ways: t.Expr | None = None, *, strictly: bool
) -> Iterator[Val]:
    """Runs for each cell that is reached. Unless `strictly`, it may start outside of `within`."""
    b, held, board = s.b, s.memory.held, of(s, start)
    count = len(board.members)
    marks, queue = rows.reserve(s, count), rows.reserve(s, count + 1)
    head, tail = b.variable(0, 0, count), b.variable(0, 0, count)

    def reach(cell: Val) -> None:
        """It has no branch, which a processor would guess wrong half the time."""
        b.store(held, queue + tail, cell)
        tail.set(tail + 1 - b.load(held, marks + cell).within(0, 1))
        b.store(held, marks + cell, 1)

    with b.count(count) as index:
        b.store(held, marks + index, 0)
    with s.temporaries(), rows.of_held(s, lists.hold(s, start)).each() as cell:
        reach(s.present(cell, board))
    starts = b.keep(tail)
    with b.loop(most=count) as end:
        end.leave_unless(head < tail)
        cell = b.load(held, queue + head).within(0, count - 1)
        head.set(head + 1)
        is_in = lists.contains(s, within, cell, board)
        with (
            b.if_(is_in | ((head <= starts) & (not strictly))),
            _neighbours(board, cell).each()
            if ways is None
            else _steps(s, board, cell, ways) as near,
        ):
            reach(near)
        with b.if_(is_in):
            yield cell


def of_zone(s: Scope, board: Cells, zone: Val) -> Val:
    """The cell that a zone belongs to, or NONE."""
    cells = [NONE] * len(s.unit.layout.zones)
    for group in s.unit.groups.values():
        if [dimension.type for dimension in group.dimensions] == [board]:
            cells[group.first : group.numbers.stop] = [*range(group.each)] * group.owners
    return s.b.lookup(cells, zone)

"""The types of the built-in functions."""

from .. import builtins
from ..tree import nodes as t
from ..types import DIRECTION, KINDS, Basic, Cells, Many, Type, is_nested, item_type
from .compatibility import counted, describe, fits, is_ordered, is_single, join
from .context import Context

_LIST = Many(Basic.UNKNOWN)


def clue(name: str, earlier: list[Type]) -> Type | None:
    """What the next argument is likely to be, by which a bare word finds its enum."""
    if name in ("step", "steps", "ray") and len(earlier) == 1:
        return Many(DIRECTION) if name == "steps" else DIRECTION
    if (name, len(earlier)) in (("opposite", 0), ("reachable", 2), ("connected", 3)):
        return DIRECTION if name == "opposite" else Many(DIRECTION)
    item = item_type(earlier[0]) if earlier and name in ("count", "position") else None
    return None if item is Basic.UNKNOWN else item


def result(ctx: Context, call: t.Call, given: list[Type]) -> Type:
    """The type of a call of a built-in function, whose arguments have the `given` types."""
    name, args = call.function.text, call.args
    if name in builtins.OF_BOARDS:
        return _of_board(ctx, call, given)
    match name, given:
        case "count", [collection]:
            ctx.require(args[0], collection, _LIST)
        case "count", [collection, kinds] if fits(collection, KINDS):
            require_kinds(ctx, args[1], kinds)
        case (("count" | "position"), [collection, value]):
            item = item_of(ctx, args[0], collection)
            if not is_single(value) or join(value, item) is None:
                ctx.mismatch(args[1], describe(item), value)
        case "count", _:
            return wrong_count(ctx, call.function, "1 or 2 arguments", len(given))
        case (("min" | "max"), [_, *_]):
            return _extreme(ctx, call, given)
        case (("first" | "last"), [collection]):
            return item_of(ctx, args[0], collection)
        case (("first" | "last"), [collection, amount]):
            ctx.require(args[1], amount, Basic.NUMBER)
            return list_of(single_item(ctx, args[0], collection))
        case "distinct", [collection]:
            item = single_item(ctx, args[0], collection)
            return KINDS if item is Basic.CARD else list_of(item)
        case (("sorted" | "reversed"), [collection]):
            return list_of(single_item(ctx, args[0], collection))
        case "subsets", [collection, size]:
            if size is not Basic.NUMBER and not isinstance(args[1], t.Range):
                ctx.mismatch(args[1], "a number, or a range such as `3..4`", size)
            return list_of(list_of(single_item(ctx, args[0], collection)))
        case (("subsets" | "position"), _):
            return wrong_count(ctx, call.function, "2 arguments", len(given))
        case _ if (type_ := builtins.FUNCTIONS[name].result) is not None:
            wanted = builtins.FUNCTIONS[name].parameters
            if len(wanted) != len(given):
                return wrong_count(ctx, call.function, counted(len(wanted), "argument"), len(given))
            for argument, actual, parameter in zip(args, given, wanted, strict=True):
                ctx.require(argument, actual, parameter)
            return type_
        case _:
            return wrong_count(ctx, call.function, "a list", len(given))
    return Basic.NUMBER


def _extreme(ctx: Context, call: t.Call, given: list[Type]) -> Type:
    first = given[0] if given[1:] else item_type(given[0])
    item = first if first and is_ordered(first) and first is not Basic.UNKNOWN else Basic.NUMBER
    for argument, actual in zip(call.args, given, strict=True):
        ctx.require(argument, actual, item if given[1:] else Many(item))
    return Basic.UNKNOWN if Basic.UNKNOWN in given else item


def _of_board(ctx: Context, call: t.Call, given: list[Type]) -> Type:
    name, start = call.function.text, given[0] if given else Basic.UNKNOWN
    cell = start.item if isinstance(start, Many) and name in ("reachable", "connected") else start
    if given and not isinstance(cell, Cells):
        return ctx.mismatch(call.args[0], "a cell of a board", start)
    cells, ways = Many(cell), Many(DIRECTION)
    # The arguments after the first, how many of them may be left out, and the result.
    signatures: dict[str, tuple[list[Type], int, Type]] = {
        "step": ([DIRECTION, Basic.NUMBER], 1, cell),
        "steps": ([ways, Basic.NUMBER], 1, cells),
        "neighbours": ([], 0, cells),
        "ray": ([DIRECTION, cells], 1, cells),
        "between": ([cell], 0, cells),
        "line": ([cells], 0, Basic.NUMBER),
        "reachable": ([cells, ways], 1, cells),
        "connected": ([cell if given[1:2] == [cell] else cells, cells, ways], 1, Basic.BOOLEAN),
        "distance": ([cell], 0, Basic.NUMBER),
    }
    wanted, optional, type_ = signatures[name]
    if not len(wanted) - optional < len(given) <= len(wanted) + 1:
        amount = f"{len(wanted)} or " * optional + counted(len(wanted) + 1, "argument")
        return wrong_count(ctx, call.function, amount, len(given))
    for argument, actual, parameter in zip(call.args[1:], given[1:], wanted, strict=False):
        ctx.require(argument, actual, parameter)
    assert isinstance(cell, Cells)
    if cell.shape == "places" and name in ("step", "steps", "ray", "between", "line"):
        message = f"`{name}` needs directions, and the places of `{cell.name}` have only links"
        return ctx.error(call.function, "wrong-type", message, "use `neighbours` or `reachable`")
    if cell.shape == "places" and ways in wanted[: len(given) - 1]:
        message = f"the places of `{cell.name}` have only links, and no directions"
        return ctx.error(call.args[-1], "wrong-type", message)
    return type_


def wrong_count(ctx: Context, name: t.Word, wanted: str, given: int) -> Type:
    message = f"`{name.text}` takes {wanted}, but is given {counted(given, 'argument')}"
    return ctx.error(name, "wrong-arguments", message)


def require_kinds(ctx: Context, node: t.Node, actual: Type) -> None:
    if actual is Basic.NONE or not (fits(actual, Basic.KIND) or fits(actual, KINDS)):
        ctx.mismatch(node, "a kind of card or a list of kinds", actual)


def require_order(ctx: Context, node: t.Node, actual: Type) -> None:
    if not is_ordered(actual):
        hints = dict.fromkeys((Basic.CARD, Basic.KIND), "compare an attribute, as in `card.rank`")
        hints[Basic.PLAYER] = "`.seat` is a player's number"
        ctx.mismatch(
            node, "a number", actual, hints.get(actual, "") if isinstance(actual, Basic) else ""
        )


def item_of(ctx: Context, node: t.Node, collection: Type) -> Type:
    if item_type(collection) is None:
        hint = "a range is written `1..6`" if collection is Basic.NUMBER else ""
        return ctx.mismatch(node, "a list or a zone", collection, hint)
    return item_type(ctx.nameable(node, collection)) or Basic.UNKNOWN


def single_item(ctx: Context, node: t.Node, collection: Type) -> Type:
    """The same, where a list of lists cannot serve."""
    if is_nested(collection):
        hint = "go through it with `for`, or take one with `best`"
        return ctx.mismatch(node, "a list of single values", collection, hint)
    return item_of(ctx, node, collection)


def list_of(item: Type) -> Type:
    """A list of items that have an error has one too, which keeps it apart from `[]`."""
    return item if item is Basic.UNKNOWN else Many(item)

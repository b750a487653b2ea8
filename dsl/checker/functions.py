"""The types of the built-in functions."""

from .. import builtins
from ..tree import nodes as t
from ..types import KINDS, NUMBERS, Basic, Many, Type, item_type
from .compatibility import counted, fits
from .context import Context


def result(ctx: Context, call: t.Call, given: list[Type]) -> Type:
    """The type of a call of a built-in function, whose arguments have the `given` types."""
    name = call.function.text
    match name, given:
        case "count", [collection]:
            ctx.require(call.args[0], collection, Many(Basic.UNKNOWN))
        case "count", [collection, kinds]:
            if not fits(collection, KINDS):
                ctx.mismatch(call.args[0], "a zone or a list of cards", collection)
            require_kinds(ctx, call.args[1], kinds)
        case "count", _:
            return wrong_count(ctx, call.function, "1 or 2 arguments", len(given))
        case (("min" | "max"), [_, *several]):
            for argument, actual in zip(call.args, given, strict=True):
                ctx.require(argument, actual, Basic.NUMBER if several else NUMBERS)
        case (("first" | "last"), [collection]):
            return item_of(ctx, call.args[0], collection)
        case "distinct", [collection]:
            item = item_of(ctx, call.args[0], collection)
            return KINDS if item is Basic.CARD else list_of(item)
        case _ if (type_ := builtins.FUNCTIONS[name].result) is not None:
            wanted = builtins.FUNCTIONS[name].parameters
            if len(wanted) != len(given):
                return wrong_count(ctx, call.function, counted(len(wanted), "argument"), len(given))
            for argument, actual, parameter in zip(call.args, given, wanted, strict=True):
                ctx.require(argument, actual, parameter)
            return type_
        case _:
            return wrong_count(ctx, call.function, "a list", len(given))
    return Basic.NUMBER


def wrong_count(ctx: Context, name: t.Word, wanted: str, given: int) -> Type:
    message = f"`{name.text}` takes {wanted}, but is given {counted(given, 'argument')}"
    return ctx.error(name, "wrong-arguments", message)


def require_kinds(ctx: Context, node: t.Node, actual: Type) -> None:
    if actual is Basic.NONE or not (fits(actual, Basic.KIND) or fits(actual, KINDS)):
        ctx.mismatch(node, "a kind of card or a list of kinds", actual)


def item_of(ctx: Context, node: t.Node, collection: Type) -> Type:
    if item_type(collection) is None:
        hint = "a range is written `1..6`" if collection is Basic.NUMBER else ""
        return ctx.mismatch(node, "a list or a zone", collection, hint)
    return item_type(ctx.nameable(node, collection)) or Basic.UNKNOWN


def list_of(item: Type) -> Type:
    """A list of items that have an error has one too, which keeps it apart from `[]`."""
    return item if item is Basic.UNKNOWN else Many(item)

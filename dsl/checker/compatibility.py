"""Which type serves for which, and what messages call them."""

from ..types import Basic, Cells, Many, Named, Type, item_type

_MAY_BE_NONE = (Basic.PLAYER, Basic.CARD, Basic.KIND, Basic.ZONE, Basic.EVENT, Basic.TEXT)
_PLURALS = {
    Basic.NUMBER: "numbers",
    Basic.BOOLEAN: "conditions",
    Basic.PLAYER: "players",
    Basic.CARD: "cards",
    Basic.KIND: "kinds",
    Basic.ZONE: "zones",
    Basic.EVENT: "actions",
    Basic.TEXT: "texts",
}


def fits(actual: Type, wanted: Type) -> bool:
    if actual is wanted or actual is Basic.UNKNOWN or wanted is Basic.UNKNOWN:
        return True
    if isinstance(wanted, Many):
        item = item_type(actual)
        return item is not None and fits(item, wanted.item)
    if actual is Basic.NONE:
        return isinstance(wanted, Named) or wanted in _MAY_BE_NONE
    return actual is Basic.CARD and wanted is Basic.KIND


def same(one: Type, other: Type) -> bool:
    return fits(one, other) and fits(other, one)


def join(one: Type, other: Type) -> Type | None:
    """The type for which both serve, if there is one."""
    if one is Basic.UNKNOWN or other is Basic.UNKNOWN:
        return Basic.UNKNOWN
    if isinstance(one, Many) or isinstance(other, Many):
        first, second = item_type(one), item_type(other)
        if first is None or second is None:
            return None
        if first is Basic.UNKNOWN or second is Basic.UNKNOWN:
            return Many(second if first is Basic.UNKNOWN else first)
        item = join(first, second)
        return None if item is None else Many(item)
    if fits(one, other):
        return other
    return one if fits(other, one) else None


def is_single(type_: Type) -> bool:
    """Whether a value of this type can be compared, or be an item of a list."""
    return not isinstance(type_, Many) and type_ is not Basic.PENDING


def is_ordered(type_: Type) -> bool:
    """Whether `<` compares such values: numbers, those of an enum, and lists of them."""
    item = type_.item if isinstance(type_, Many) else type_
    if item is Basic.BOOLEAN:
        return item is not type_
    return isinstance(item, Named) or item in (Basic.NUMBER, Basic.UNKNOWN)


def is_vague(type_: Type) -> bool:
    """Whether this is the type of `none`, `[]` or `[none]`, which does not say of what."""
    if isinstance(type_, Many):
        return type_.item in (Basic.NONE, Basic.UNKNOWN)
    return type_ is Basic.NONE


def describe(type_: Type) -> str:
    match type_:
        case Cells(name):
            return f"a cell of `{name}`"
        case Many(Many()):
            return "a list of lists"
        case Named(name):
            return f"a value of `{name}`"
        case Many(Named(name)):
            return f"a list of `{name}`"
        case Many(Basic() as item) if item in _PLURALS:
            return f"a list of {_PLURALS[item]}"
        case Many():
            return "a list"
        case _:
            return type_.value


def counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"

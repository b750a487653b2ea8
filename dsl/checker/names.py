"""What a name means, alone or after a dot."""

import re
from functools import partial

from .. import builtins
from ..tree import declarations as d
from ..tree import nodes as t
from ..tree.checked import (
    Builtin,
    Constant,
    Everything,
    Local,
    Meaning,
    OnBoard,
    PendingArgument,
    Square,
    Trait,
)
from ..types import DIRECTION, KINDS, Basic, Cells, Many, Named, Type
from .compatibility import describe
from .context import Context, Scope
from .namespaces import Value

_SQUARE = re.compile(r"([a-z])([1-9][0-9]?)")
_NOUNS: dict[Type | None, str] = {
    Basic.ZONE: "zone",
    Basic.PLAYER: "player",
    Basic.CARD: "card",
    Basic.KIND: "card",
    Basic.EVENT: "action",
}


def name(ctx: Context, node: t.Name, scope: Scope, wanted: Type | None) -> Type:
    found = _find(ctx, node, scope, wanted)
    if found is None:
        ctx.unknown[node] = scope, wanted
        _report_unknown(ctx, node, scope, wanted)
        return Basic.UNKNOWN
    ctx.meanings[node], type_ = found
    return Basic.UNKNOWN if node.text in ctx.findings.doubtful else type_


def _find(
    ctx: Context, node: t.Name, scope: Scope, wanted: Type | None
) -> tuple[Meaning, Type] | None:
    text, names = node.text, ctx.names
    places = names.words.get(text, {})
    if word := scope.local(text):
        return Local(word), ctx.type_of(word, node)
    if isinstance(wanted, Named) and wanted.name in places:
        return Constant(places[wanted.name]), wanted
    if wanted is Basic.EVENT and text in names.events:
        return names.events[text], Basic.EVENT
    if wanted is Basic.UNKNOWN and (places or text in names.events):
        # What it means depends on a type that is not known.
        return Constant(0), Basic.UNKNOWN
    if text == "previous" and scope.previous:
        return scope.previous, use_definition(ctx, scope.previous, node, scope)
    if text in names.values:
        return names.values[text], _value_type(ctx, names.values[text], node, scope)
    if text in builtins.RESERVED & builtins.VALUES.keys() or (
        text in builtins.VALUES and DIRECTION.name in names.named and not places
    ):
        _check_available(ctx, node, scope)
        return Builtin(text), builtins.VALUES[text].type
    if len(places) > 1:
        places = {owner: index for owner, index in places.items() if owner in names.enums}
    if len(places) == 1:
        [(owner, index)] = places.items()
        return Constant(index), names.named[owner]
    return _square(ctx, text, wanted)


def _square(ctx: Context, text: str, wanted: Type | None) -> tuple[Meaning, Type] | None:
    boards = [it for it in ctx.names.enums.values() if isinstance(it, Cells) and not it.members]
    if boards and (found := _SQUARE.fullmatch(text)):
        board = next((it for it in boards if it is wanted), boards[0])
        return Square(int(found[2]), ord(found[1]) - ord("a") + 1), board
    return None


def _check_available(ctx: Context, node: t.Name, scope: Scope) -> None:
    if node.text in ("me", "others"):
        ctx.need_me(node, scope, f"`{node.text}` is used")
    elif node.text == "this" and not scope.this:
        hint = "a card's trigger needs `this` as a parameter, or `while this in` a zone"
        ctx.error(node, "no-this", "no card is `this` here", hint)


def _value_type(ctx: Context, value: Value, node: t.Name, scope: Scope) -> Type:
    match value:
        case Trait():
            return KINDS
        case Everything():
            return Many(ctx.names.enums[node.text])
        case d.Option():
            return ctx.names.option_type(value)
        case d.Card():
            return Basic.KIND
        case d.Zone() | d.Variable():
            return _stored_type(ctx, value, node)
        case d.Define(parameters=()):
            return use_definition(ctx, value, node, scope)
        case _:
            example = ", ".join(parameter.name.text for parameter in value.parameters[:8])
            hint = f"write `{node.text}({example})`"
            return ctx.error(node, "wrong-arguments", f"`{node.text}` needs arguments", hint)


def _stored_type(ctx: Context, stored: d.Zone | d.Variable, use: t.Node) -> Type:
    cell = Basic.ZONE if isinstance(stored, d.Zone) else ctx.type_of(stored, use)
    return Many(cell) if stored.indices and cell is not Basic.UNKNOWN else cell


def use_definition(ctx: Context, define: d.Define, use: t.Node, scope: Scope) -> Type:
    if checked := ctx.finished.get(define):
        ctx.attempt.nesting = max(ctx.attempt.nesting, checked.nesting + 1)
        if checked.uses_me:
            ctx.need_me(use, scope, f"`{define.name.text}` uses `me`")
    return ctx.type_of(define, use)


def _report_unknown(ctx: Context, node: t.Name, scope: Scope, wanted: Type | None) -> None:
    text, names = node.text, ctx.names
    if text in names.words and text not in ctx.findings.excused:
        first, second, *_ = names.words[text]
        message = f"`{text}` is a value of both `{first}` and `{second}`"
        ctx.error(node, "ambiguous-name", message, "compare it with something, or rename one")
        return
    if isinstance(wanted, Named):
        message = f"`{wanted.name}` has no value called `{text}`"
        ctx.findings.unknown(node, message, wanted.members, *scope.frames, names.values)
        return
    hint = ""
    if text in names.of_players or text in builtins.MEMBERS[Basic.PLAYER]:
        hint = f"each player has one: did you mean `{'me' if scope.me else 'player 0'}.{text}`?"
    elif text in names.of_cards:
        hint = f"cards have one: did you mean `{'this' if scope.this else 'card'}.{text}`?"
    elif text in names.events:
        hint = f"`{text}` is an action or effect, not a value"
    elif text in ("yes", "no"):
        hint = "write `true` and `false`, or declare `enum Answer: yes, no`"
    elif text == "opponent":
        hint = "of two players, the other is `next(me)`"
    elif text == "it":
        hint = "only the `where` of a choice of several things has an `it`"
    elif text == "previous":
        hint = "only a `change` of a definition has one"
    elif text in ("a", "an", "one", "top") and wanted is Basic.NUMBER:
        hint = "how many is a number, as in `move 1 card from deck to me.hand`"
    noun = f"no {_NOUNS[wanted]}" if wanted in _NOUNS else "nothing"
    near = (
        (names.events,) if wanted is Basic.EVENT else (builtins.VALUES, names.values, names.words)
    )
    ctx.findings.unknown(node, f"there is {noun} called `{text}`", *scope.frames, *near, hint=hint)


def member(ctx: Context, node: t.Member, owner: Type) -> Type:
    text = node.name.text
    if owner is Basic.UNKNOWN:
        return owner
    if isinstance(owner, Cells):
        return _of_cell(ctx, node, owner)
    if not isinstance(owner, Basic) or owner not in builtins.MEMBERS:
        hint = f"go through them, as in `[x.{text} for x in ...]`" * isinstance(owner, Many)
        if text in ("count", "size", "length"):
            hint = "`count(...)` gives how many"
        elif text in builtins.FUNCTIONS:
            hint = f"write `{text}(...)`"
        return ctx.error(node.name, "wrong-type", f"{describe(owner)} has no `{text}`", hint)
    found = _find_member(ctx, node, owner)
    if found is None:
        _report_unknown_member(ctx, node.name, owner)
        return Basic.UNKNOWN
    ctx.meanings[node], type_ = found
    return Basic.UNKNOWN if text in ctx.findings.doubtful else type_


def _of_cell(ctx: Context, node: t.Member, board: Cells) -> Type:
    own = {
        name: it
        for name, it in ctx.names.values.items()
        if isinstance(it, d.Zone | d.Variable) and [ctx.types.get(i) for i in it.indices] == [board]
    }
    text, placed = node.name.text, builtins.CELL_MEMBERS if board.shape != "places" else {}
    if stored := own.get(text):
        ctx.meanings[node] = stored
        return Basic.ZONE if isinstance(stored, d.Zone) else ctx.type_of(stored, node)
    if text in placed:
        ctx.meanings[node] = Builtin(text)
        return placed[text].type
    ctx.findings.unknown(node.name, f"{describe(board)} has no `{text}`", placed, own)
    return Basic.UNKNOWN


def _find_member(ctx: Context, node: t.Member, owner: Basic) -> tuple[Meaning, Type] | None:
    text, names = node.name.text, ctx.names
    own = builtins.MEMBERS[owner].get(text)
    if own and (text in builtins.RESERVED or owner is Basic.PENDING):
        return Builtin(text), own.type
    if owner is Basic.PLAYER and text in names.of_players:
        return names.of_players[text], _stored_type(ctx, names.of_players[text], node)
    if owner in (Basic.CARD, Basic.KIND) and text in names.traits:
        return Trait(text), ctx.type_of(names.traits[text].name, node)
    if owner is Basic.CARD and isinstance(variable := names.of_cards.get(text), d.Variable):
        return variable, _stored_type(ctx, variable, node)
    if owner is Basic.PENDING and (type_ := _pending_type(ctx, node.name)):
        return PendingArgument(text), type_
    if own is None and owner in (Basic.ZONE, Basic.CARD):
        board = names.enums.get(text)
        return (OnBoard(), board) if isinstance(board, Cells) else None
    return (Builtin(text), own.type) if own else None


def _report_unknown_member(ctx: Context, word: t.Word, owner: Basic) -> None:
    names = ctx.names
    hint = ""
    if owner is Basic.KIND and (
        word.text in names.of_cards or word.text in builtins.MEMBERS[Basic.CARD]
    ):
        hint = "only a particular card has one"
    elif isinstance(names.values.get(word.text), d.Define):
        hint = (
            f"give the definition a parameter, as in `define {word.text}(x: {owner.name.lower()})`"
        )
    elif owner is Basic.ZONE and word.text in ("count", "size", "length"):
        hint = "`count(...)` gives how many cards it holds"
    elif owner is Basic.ZONE and (word.text in names.traits or word.text in names.of_cards):
        hint = f"its cards have one: name a card, as in `.top.{word.text}`"
    near = {
        Basic.PLAYER: names.of_players.keys(),
        Basic.CARD: names.of_cards.keys(),
        Basic.KIND: names.traits.keys(),
        Basic.PENDING: names.pending.keys(),
    }.get(owner, ())
    message = f"{describe(owner)} has no `{word.text}`"
    ctx.findings.unknown(word, message, builtins.MEMBERS[owner], near, hint=hint)


def takes_a_card(ctx: Context, action: d.Action) -> bool:
    """Whether blocks of the same name complete the action. If that is not known, they do."""
    if not action.parameters or action.several:
        return False
    first = action.parameters[0].name
    return first in ctx.under_way or ctx.type_of(first, first) in (Basic.CARD, Basic.UNKNOWN)


def _pending_type(ctx: Context, use: t.Word) -> Type | None:
    # A reaction may be pending too, and its own parameter may be what is being worked out.
    last = None
    for word, completed in ctx.names.pending.get(use.text, ()):
        if completed is None or takes_a_card(ctx, completed):
            last = word
            if word not in ctx.under_way:
                break
    if last is None:
        return None
    if ctx.under_way:
        ctx.attempt.afterwards.append(partial(_has_one_type, ctx, use))
    elif not _has_one_type(ctx, use):
        return Basic.UNKNOWN
    return ctx.type_of(last, use)


def _has_one_type(ctx: Context, use: t.Word) -> bool:
    def parameters() -> list[t.Word]:
        found = ctx.names.pending[use.text]
        return [word for word, action in found if action is None or takes_a_card(ctx, action)]

    types = ctx.distinct_types(use.text, parameters)
    if len(types) > 1:
        message = (
            f"`{use.text}` is {describe(types[0])} in one action that may be pending,"
            f" and {describe(types[1])} in another"
        )
        ctx.error(use, "ambiguous-name", message, "rename one of those parameters")
    return len(types) <= 1

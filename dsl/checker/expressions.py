"""The types of expressions, and of the arguments given to definitions, actions and effects.

`wanted` is only ever a clue, by which a bare word finds its enum. `expect` is what insists.
"""

from collections.abc import Sequence
from functools import partial
from itertools import permutations
from typing import Literal, assert_never

from .. import builtins
from ..tree import declarations as d
from ..tree import nodes as t
from ..tree.checked import Builtin, Everything
from ..types import NUMBERS, Basic, Cells, Many, Type, is_nested, item_type
from . import functions, names
from .compatibility import counted, describe, fits, is_ordered, is_single, is_vague, join
from .context import Context, Scope
from .functions import item_of, list_of, require_order, single_item, wrong_count

_Verb = Literal["do", "can", "choose", "offer", "beside"]
_NO_FUNCTIONS = {
    "afterwards": "write `afterwards` with no bracket just after it",
    "random": "chance is a statement of its own, as in `pick starter in players`",
    "previous": "the player before is `first(players before me)`",
    "floor": "`/` rounds down already",
    "ceil": "`/` rounds down, so half of `n` rounded up is `(n + 1) / 2`",
} | dict.fromkeys(("len", "length", "size"), "`count(...)` gives how many")


def expect(ctx: Context, node: t.Expr | None, scope: Scope, wanted: Type) -> None:
    if node is not None:
        ctx.require(node, infer(ctx, node, scope, wanted), wanted)


def infer(ctx: Context, node: t.Expr, scope: Scope, wanted: Type | None = None) -> Type:
    type_ = ctx.types[node] = _infer(ctx, node, scope, wanted)
    return type_


def _infer(ctx: Context, node: t.Expr, scope: Scope, wanted: Type | None) -> Type:
    match node:
        case t.Name():
            return names.name(ctx, node, scope, wanted)
        case t.Number():
            return Basic.NUMBER
        case t.Member():
            return names.member(ctx, node, infer(ctx, node.owner, scope))
        case t.Binary():
            text(ctx, node.refusal if isinstance(node, t.Demand) else None, scope)
            return _binary(ctx, node, scope, wanted)
        case t.Call():
            return _call(ctx, node, scope)
        case t.Boolean():
            return Basic.BOOLEAN
        case t.NoneValue():
            return Basic.NONE
        case t.Seat():
            check_seat(ctx, node, node.number, scope)
            return Basic.PLAYER
        case t.Index():
            return _index(ctx, node, scope)
        case t.Unary():
            type_ = Basic.BOOLEAN if node.operator == "not" else Basic.NUMBER
            expect(ctx, node.operand, scope, type_)
            return type_
        case t.Range():
            return _range(ctx, node, scope)
        case t.Conditional():
            expect(ctx, node.condition, scope, Basic.BOOLEAN)
            type_of_both = _common(ctx, (node.then, node.otherwise), scope, wanted)
            return (
                ctx.nameable(node, Basic.PENDING) if type_of_both is Basic.PENDING else type_of_both
            )
        case t.ListOf() | t.Comprehension():
            return _list(ctx, node, scope, wanted)
        case t.Quote():
            text(ctx, node.text, scope)
            return Basic.TEXT
        case t.Ranked():
            return _ranked(ctx, node, scope.inner())
        case t.With():
            value, scope = ctx.nameable(node.value, infer(ctx, node.value, scope)), scope.inner()
            bind(ctx, node.name, value, scope)
            return infer(ctx, node.rest, scope, wanted)
        case t.Can():
            ctx.need_me(node, scope, "`can` asks about `me`")
            invocation(ctx, node.what, scope, "can")
            return Basic.BOOLEAN
        case _:
            assert_never(node)


def _range(ctx: Context, node: t.Range, scope: Scope) -> Type:
    for end in node.low, node.high:
        mark = len(ctx.findings.found)
        expect(ctx, end, scope, Basic.NUMBER)
        if isinstance(end, t.Binary) and end.operator in ("+", "-"):
            outer, inner = (end.left, end.right) if end is node.low else (end.right, end.left)
            if isinstance(ctx.types[outer], Many) and ctx.types[inner] is Basic.NUMBER:
                del ctx.findings.found[mark:]
                low, high = (inner if it is end else it for it in (node.low, node.high))
                message = (
                    f"`{end.operator}` is worked out before `..`, so this mixes a list and a number"
                )
                hint = f"write the range as `({low.span.text[:40]}..{high.span.text[:40]})`"
                ctx.error(end, "wrong-type", message, hint)
    return NUMBERS


def _ranked(ctx: Context, node: t.Ranked, scope: Scope) -> Type:
    binder(ctx, node.binder, scope)
    require_order(ctx, node.key, infer(ctx, node.key, scope))
    if node.verb == "sorted":
        return list_of(single_item(ctx, node.binder.domain, ctx.types[node.binder.domain]))
    return ctx.types[node.binder.name]


def check_seat(ctx: Context, node: t.Node, seat: int, scope: Scope) -> None:
    seats = scope.scenario_seats or ctx.most_seats
    if seat >= seats:
        message = f"there is no player {seat} in a game of {counted(seats, 'player')}"
        ctx.error(node, "bad-seat", message, "seats count from 0")


def text(ctx: Context, node: t.Text | None, scope: Scope) -> None:
    for _, hole in node.holes if node else ():
        if infer(ctx, hole, scope) is Basic.PENDING:
            ctx.nameable(hole, Basic.PENDING)
        elif is_nested(ctx.types[hole]):
            single_item(ctx, hole, ctx.types[hole])


def bind(ctx: Context, word: t.Word, type_: Type, scope: Scope) -> None:
    check_local_name(ctx, word)
    ctx.types[word] = type_
    scope.bind(word)


def check_local_name(ctx: Context, word: t.Word) -> None:
    if word.text in ("me", "this"):
        message = f"`{word.text}` already has a meaning in the language"
        ctx.error(word, "reserved-name", message, "choose another name")


def domain_item(ctx: Context, node: t.Binder, scope: Scope) -> Type:
    ctx.domains[node.name] = node.domain
    return item_of(ctx, node.domain, infer(ctx, node.domain, scope))


def binder(ctx: Context, node: t.Binder, scope: Scope) -> None:
    """Check a binder that is no action's parameter, and add its name to `scope`."""
    if node.several is None:
        bind(ctx, node.name, domain_item(ctx, node, scope), scope)
        expect(ctx, node.where, scope, Basic.BOOLEAN)
    else:
        several(ctx, node, node.several, scope)
    refuse_refusal(ctx, node)


def several(ctx: Context, node: t.Binder, amount: t.Several, scope: Scope) -> None:
    expect(ctx, amount.fewest, scope, Basic.NUMBER)
    expect(ctx, amount.most, scope, Basic.NUMBER)
    item = ctx.types[node.name] = domain_item(ctx, node, scope)
    expect(ctx, node.where, scope.inner(node.name), Basic.BOOLEAN)
    bind(ctx, amount.name, list_of(item), scope)


def check_choosable(ctx: Context, node: t.Binder) -> None:
    """Of what a player or chance is to take from."""
    if ctx.types[node.name] is Basic.TEXT:
        ctx.mismatch(node.domain, "things to choose from", Many(Basic.TEXT), "declare an `enum`")
    elif isinstance(ctx.types[node.name], Many):
        hint = f"to take several things, write `2 {node.written.text} in ...`"
        ctx.mismatch(node.domain, "a list of single values", Many(ctx.types[node.name]), hint)


def refuse_refusal(ctx: Context, node: t.Binder) -> None:
    if node.refusal:
        ctx.error(node.refusal, "misplaced", "only an action's parameter can give a reason")


def _need_of_clue(ctx: Context, node: t.Expr, scope: Scope) -> int:
    """0 if it means the same anywhere, 1 if a clue may change its meaning, more if it needs one."""
    match node:
        case t.Name(text=name) if not scope.local(name):
            known = name in ctx.names.values or name in builtins.VALUES
            if known:
                return int(name in ctx.names.words or name in ctx.names.events)
            return 2 if len(ctx.names.words.get(name, ())) == 1 else 3
        case t.NoneValue():
            return 2
        case t.ListOf(items=items):
            return min((_need_of_clue(ctx, item, scope) for item in items), default=2)
        case t.With(rest=rest):
            return _need_of_clue(ctx, rest, scope)
        case t.Conditional(then=then, otherwise=otherwise):
            return min(_need_of_clue(ctx, then, scope), _need_of_clue(ctx, otherwise, scope))
    return 0


def _common(
    ctx: Context, parts: Sequence[t.Expr], scope: Scope, wanted: Type | None, sign: str = ""
) -> Type:
    """The join of the types of `parts`, where the plainest gives a clue to the rest."""
    first, *rest = sorted(parts, key=lambda part: _need_of_clue(ctx, part, scope))
    common = infer(ctx, first, scope, wanted)
    for part in rest:
        actual = infer(ctx, part, scope, wanted if is_vague(common) else common)
        sought = Basic.ZONE in (common, actual) and {common, actual} & {Basic.CARD, Basic.KIND}
        hint = "to ask whether a zone holds a card, write `card in zone`" if sought else ""
        if sign and not hint:
            hint = _ask_with("in" if sign == "==" else "not in", (first, common), (part, actual))
        common = join(common, actual) or ctx.mismatch(part, describe(common), actual, hint)
    return common


def _ask_with(word: str, *sides: tuple[t.Expr, Type]) -> str:
    for (one, single), (other, many) in permutations(sides):
        if isinstance(many, Many) and is_single(single) and join(single, many.item):
            return f"write `{one.span.text[:40]} {word} {other.span.text[:40]}`"
    return ""


def _clue_to_items(collection: Type | None) -> Type | None:
    if collection is None or is_vague(collection):
        return None
    return collection if collection is Basic.UNKNOWN else item_type(collection)


def _list(
    ctx: Context, node: t.ListOf | t.Comprehension, scope: Scope, wanted: Type | None
) -> Type:
    clue = _clue_to_items(wanted)
    if isinstance(node, t.Comprehension):
        scope = scope.inner()
        for each in node.binders:
            binder(ctx, each, scope)
        item = infer(ctx, node.item, scope, clue)
    elif node.items:
        item = _common(ctx, node.items, scope, clue)
    else:
        return Many(clue or Basic.UNKNOWN)
    if item is Basic.PENDING or is_nested(item):
        hint = "`+` joins lists" if isinstance(item, Many) else ""
        return ctx.error(node, "wrong-type", f"a list cannot hold {describe(item)}", hint)
    return list_of(item)


def _binary(ctx: Context, node: t.Binary, scope: Scope, wanted: Type | None) -> Type:
    left: Type
    right: Type
    type_: Type
    match node.operator:
        case "==" | "!=":
            common = _common(ctx, (node.left, node.right), scope, None, node.operator)
            zoned = Basic.ZONE in (ctx.types[node.left], ctx.types[node.right])
            if common is Basic.PENDING or is_nested(common) or (zoned and not is_single(common)):
                message = f"`{node.operator}` cannot compare {describe(common)}"
                hint = "use `empty`, `count` or `in`" if isinstance(common, Many) else ""
                ctx.error(node, "wrong-type", message, hint)
            return Basic.BOOLEAN
        case "in" | "not in":
            _membership(ctx, node, scope)
            return Basic.BOOLEAN
        case "+" | "-":
            return _plus(ctx, node, scope, wanted)
        case "and" | "or":
            left = right = type_ = Basic.BOOLEAN
        case "<" | "<=" | ">" | ">=":
            _comparison(ctx, node, scope)
            return Basic.BOOLEAN
        case "after" | "before" | "starting with":
            item = single_item(ctx, node.left, infer(ctx, node.left, scope))
            expect(ctx, node.right, scope, item)
            return list_of(item)
        case _:
            left = right = type_ = Basic.NUMBER
    expect(ctx, node.left, scope, left)
    expect(ctx, node.right, scope, right)
    return type_


def _comparison(ctx: Context, node: t.Binary, scope: Scope) -> None:
    first, second = sorted((node.left, node.right), key=lambda e: _need_of_clue(ctx, e, scope))
    one = infer(ctx, first, scope)
    require_order(ctx, first, one)
    expect(ctx, second, scope, one if is_ordered(one) else Basic.UNKNOWN)


def _membership(ctx: Context, node: t.Binary, scope: Scope) -> None:
    if _need_of_clue(ctx, node.left, scope) > _need_of_clue(ctx, node.right, scope):
        collection = infer(ctx, node.right, scope)
        sought = infer(ctx, node.left, scope, _clue_to_items(collection))
    else:
        sought = infer(ctx, node.left, scope)
        collection = infer(ctx, node.right, scope, list_of(sought) if is_single(sought) else None)
    item = item_type(collection)
    if item is None:
        hint = "name one of that player's zones, after a dot" if collection is Basic.PLAYER else ""
        ctx.mismatch(node.right, "a list or a zone", collection, hint)
    elif not is_single(sought):
        ctx.mismatch(node.left, "a single value", sought, "use `any(... for ...)` for several")
    elif join(sought, item) is None:
        ctx.mismatch(node.left, describe(item), sought)


def _plus(ctx: Context, node: t.Binary, scope: Scope, wanted: Type | None) -> Type:
    first, second = sorted((node.left, node.right), key=lambda e: _need_of_clue(ctx, e, scope))
    one = infer(ctx, first, scope, wanted)
    other = infer(ctx, second, scope, one)
    if one is Basic.NUMBER:
        if not fits(other, one):
            return ctx.mismatch(second, "a number", other)
        return one
    item = item_type(one)
    if item is None:
        return ctx.mismatch(first, "a number or a list", one)
    if node.operator == "-" and single_item(ctx, first, one) is Basic.UNKNOWN:
        return Basic.UNKNOWN
    hint = "put one item in brackets" if join(item, other) else ""
    both = join(Many(item), other) or ctx.mismatch(second, describe(Many(item)), other, hint)
    kept = item_type(ctx.types[node.left])
    return list_of(kept) if kept and node.operator == "-" and isinstance(both, Many) else both


def _index(ctx: Context, node: t.Index, scope: Scope) -> Type:
    owner = infer(ctx, node.owner, scope)
    item = item_of(ctx, node.owner, owner)
    stored = ctx.meanings.get(node.owner)
    wanted: list[Type] = [Basic.NUMBER]
    if isinstance(stored, d.Zone | d.Variable) and stored.indices:
        wanted = [ctx.types[index] for index in stored.indices]
    elif stored == Everything() and isinstance(item, Cells) and item.shape != "places":
        wanted = [Basic.NUMBER, Basic.NUMBER]
    if item is not Basic.UNKNOWN and len(wanted) != len(node.indices):
        needed = "1 index" if len(wanted) == 1 else f"{len(wanted)} indices"
        message = f"`{node.owner.span.text}` takes {needed}, not {len(node.indices)}"
        item = ctx.error(node, "wrong-arguments", message)
    _arguments(ctx, node.indices, () if item is Basic.UNKNOWN else wanted, scope)
    return item


def _arguments(ctx: Context, given: Sequence[t.Expr], wanted: Sequence[Type], scope: Scope) -> None:
    for place, argument in enumerate(given):
        expect(ctx, argument, scope, wanted[place] if place < len(wanted) else Basic.UNKNOWN)


def _pass(
    ctx: Context,
    name: t.Word,
    given: Sequence[t.Expr],
    parameters: Sequence[d.Parameter | t.Binder],
    scope: Scope,
    *,
    every: bool,
) -> None:
    """Check the arguments for every one of `parameters`, or for some leading ones."""
    if len(given) > len(parameters) or (every and len(given) < len(parameters)):
        wrong_count(ctx, name, counted(len(parameters), "argument"), len(given))
        parameters = ()
    wanted = [ctx.type_of(parameter.name, name) for parameter in parameters[: len(given)]]
    _arguments(ctx, given, wanted, scope)


def _call(ctx: Context, node: t.Call, scope: Scope) -> Type:
    name = node.function.text
    define = ctx.names.values.get(name)
    if isinstance(define, d.Define) and (define.parameters or name not in builtins.FUNCTIONS):
        ctx.meanings[node] = define
        _pass(ctx, node.function, node.args, define.parameters, scope, every=True)
        return names.use_definition(ctx, define, node.function, scope)
    if name in builtins.FUNCTIONS:
        ctx.meanings[node], given = Builtin(name), list[Type]()
        for each in node.args:
            given.append(infer(ctx, each, scope, functions.clue(name, given)))
        return functions.result(ctx, node, given)
    if family := ctx.names.families.get(name):
        ctx.meanings[node] = family
        _pass(ctx, node.function, node.args, family.generators, scope, every=True)
        return Basic.KIND
    hint = _NO_FUNCTIONS.get(name, "")
    if name == "previous" and scope.previous:
        hint = "`previous` takes the same arguments unwritten"
    elif name in ctx.names.events:
        hint = f"`{name}` is an action or effect; an effect's value is `let x = do {name}`"
    message = f"there is no function called `{name}`"
    ctx.findings.unknown(node.function, message, builtins.FUNCTIONS, ctx.names.values, hint=hint)
    _arguments(ctx, node.args, (), scope)
    return Basic.UNKNOWN


def invocation(ctx: Context, node: t.Invocation, scope: Scope, verb: _Verb) -> None:
    name = node.name.text
    event = ctx.names.events.get(name)
    noun = "effect" if verb == "do" else "action"
    if node.card is not None and verb in ("do", "can"):
        expect(ctx, node.card, scope, Basic.CARD)
        _invoke_block(ctx, node, scope)
        return
    if node.card is not None:
        ctx.error(node, "misplaced", f"`{verb}` takes actions, not a card's own block")
    elif event is None:
        hint = f"a card's own block is `card.{name}`" if name in ctx.names.blocks else ""
        message = f"there is no {noun} called `{name}`"
        ctx.findings.unknown(node.name, message, ctx.names.events, hint=hint)
    elif isinstance(event, d.Effect) == (verb == "do"):
        _pass(ctx, node.name, node.args, event.parameters, scope, every=verb == "do")
        return
    elif name not in ctx.findings.doubtful:
        other, use = ("action", "choose") if verb == "do" else ("effect", "do")
        message = f"`{name}` is an {other}, but `{verb}` takes an {noun}"
        ctx.error(node.name, "wrong-event", message, f"it is run by `{use} {name}`")
    _arguments(ctx, node.args, (), scope)


def _invoke_block(ctx: Context, node: t.Invocation, scope: Scope) -> None:
    blocks = ctx.names.blocks.get(node.name.text)
    if blocks is None:
        message = f"no card has a block called `{node.name.text}`"
        ctx.findings.unknown(node.name, message, ctx.names.blocks)
        _arguments(ctx, node.args, (), scope)
        return
    ctx.invoked_blocks.setdefault(node.name.text, node.name)
    clues = [ctx.type_of(each.name, node.name) for each in blocks[0].parameters[: len(node.args)]]
    for place, argument in enumerate(node.args):
        infer(ctx, argument, scope, clues[place] if place < len(clues) else Basic.UNKNOWN)
    ctx.attempt.afterwards.append(partial(_suit_every_block, ctx, node, blocks))


def _suit_every_block(ctx: Context, node: t.Invocation, blocks: list[d.Action]) -> None:
    def parameters(place: int) -> list[t.Word]:
        return [block.parameters[place].name for block in blocks]

    shortest = blocks[0]
    if len(node.args) > len(shortest.parameters):
        wanted = f"{counted(len(shortest.parameters), 'argument')} at {shortest.name.span}"
        wrong_count(ctx, node.name, wanted, len(node.args))
        return
    for place, argument in enumerate(node.args):
        for type_ in ctx.distinct_types((node.name.text, place), partial(parameters, place)):
            ctx.require(argument, ctx.types[argument], type_)

"""The checks of statements."""

from typing import assert_never

from attrs import evolve

from .. import declarations as d
from .. import syntax as s
from ..checked import Builtin, Local
from ..types import Basic, Many, Type
from .context import Context, Scope
from .expressions import bind, binder, expect, infer, invocation, text
from .fitting import CARDS, PLAYERS, fits
from .functions import require_kinds

_GIVEN_ONLY = {
    "turn": "use `end turn, next ...`",
    "score": "use the `score` statement",
    "out": "`eliminate` is for the whole game; for one round, keep a variable of your own",
    "turns_played": "",
}
_Moving = s.Move | s.Deal | s.Gather | s.Shuffle | s.Show
_Flow = s.If | s.For | s.While | s.Repeat | s.As | s.End | s.GoTo


def block(ctx: Context, body: s.Block | None, scope: Scope) -> None:
    if body:
        scope = scope.inner()
        for statement in body:
            _statement(ctx, statement, scope)


def _statement(ctx: Context, node: s.Statement, scope: Scope) -> None:
    if isinstance(node, _Moving):
        return _moving(ctx, node, scope)
    if isinstance(node, _Flow):
        return _flow(ctx, node, scope)
    match node:
        case s.Let():
            bind(ctx, node.name, ctx.nameable(node.value, infer(ctx, node.value, scope)), scope)
            ctx.lets.add(node.name)
        case s.Assign():
            assignment(ctx, node, scope)
        case s.ListEdit():
            _list_edit(ctx, node, scope)
        case s.Do():
            invocation(ctx, node.what, scope, "do")
        case s.Say():
            text(ctx, node.text, scope)
            audience(ctx, node.audience, scope)
        case s.Choose():
            ctx.need_me(node, scope, "`choose` asks `me`")
            for action in node.actions:
                invocation(ctx, action, evolve(scope, me=True), "choose")
            block(ctx, node.otherwise, scope)
        case s.Chooses() | s.Chance():
            _choice(ctx, node, scope)
        case s.Score():
            expect(ctx, node.player, scope, Basic.PLAYER)
            expect(ctx, node.points, scope, Basic.NUMBER)
        case s.Eliminate():
            expect(ctx, node.player, scope, Basic.PLAYER)
        case s.Simple() | s.Broken():
            pass
        case _:
            assert_never(node)


def _flow(ctx: Context, node: _Flow, scope: Scope) -> None:
    match node:
        case s.If():
            expect(ctx, node.condition, scope, Basic.BOOLEAN)
            block(ctx, node.body, scope)
            block(ctx, node.otherwise, scope)
        case s.For():
            scope = scope.inner()
            binder(ctx, node.binder, scope)
            block(ctx, node.body, scope)
        case s.While():
            expect(ctx, node.condition, scope, Basic.BOOLEAN)
            block(ctx, node.body, scope)
        case s.Repeat():
            expect(ctx, node.times, scope, Basic.NUMBER)
            block(ctx, node.body, scope)
        case s.As():
            expect(ctx, node.player, scope, Basic.PLAYER)
            block(ctx, node.body, evolve(scope, me=True))
        case s.End():
            if node.what == "turn" and not scope.turn_may_end:
                hint = "did you mean `end phase`?"
                ctx.error(node, "misplaced", "there is no turn to end outside `turns`", hint)
            expect(ctx, node.next_player, scope, Basic.PLAYER)
        case s.GoTo():
            check_phase(ctx, node.phase)


def check_phase(ctx: Context, name: s.Word) -> None:
    if name.text not in ctx.names.phases:
        ctx.findings.unknown(name, f"there is no phase called `{name.text}`", ctx.names.phases)


def _choice(ctx: Context, node: s.Chooses | s.Chance, scope: Scope) -> None:
    if isinstance(node, s.Chooses):
        expect(ctx, node.player, scope, Basic.PLAYER)
        expect(ctx, node.times, scope, Basic.NUMBER)
    elif node.secretly and node.verb == "roll":
        ctx.need_me(node, scope, "a secret roll is shown to `me`")
    block(ctx, node.otherwise, scope)
    if node.body is not None:
        scope = scope.inner()
    binder(ctx, node.binder, scope)
    block(ctx, node.body, scope)


def audience(ctx: Context, node: s.Expr | None, scope: Scope) -> None:
    if node is not None:
        actual = infer(ctx, node, scope, Basic.PLAYER)
        if not (fits(actual, Basic.PLAYER) or fits(actual, PLAYERS)):
            ctx.mismatch(node, "a player or a list of players", actual)


def _moving(ctx: Context, node: _Moving, scope: Scope) -> None:
    match node:
        case s.Move():
            _cards(ctx, node.cards, scope, "to move a kind, write `move 1 Name from a to b`")
            _destination(ctx, node.to, scope)
        case s.Deal():
            expect(ctx, node.amount, scope, Basic.NUMBER)
            if node.kind is not None:
                require_kinds(ctx, node.kind, infer(ctx, node.kind, scope, Basic.KIND))
            expect(ctx, node.origin, scope, Basic.ZONE)
            _destination(ctx, node.to, scope)
        case s.Gather() | s.Shuffle():
            expect(ctx, node.zone, scope, Basic.ZONE)
        case s.Show():
            _cards(ctx, node.cards, scope, "a kind is no particular card")
            audience(ctx, node.audience, scope)


def _cards(ctx: Context, node: s.Expr, scope: Scope, if_kind: str) -> None:
    actual = infer(ctx, node, scope, CARDS)
    if actual is not Basic.CARD and not fits(actual, CARDS):
        hint = if_kind if actual in (Basic.KIND, Many(Basic.KIND)) else ""
        ctx.mismatch(node, "a card, a zone or a list of cards", actual, hint)


def _destination(ctx: Context, node: s.Destination, scope: Scope) -> None:
    expect(ctx, node.zone, scope, Basic.ZONE)
    expect(ctx, node.depth, scope, Basic.NUMBER)
    zone = ctx.meanings.get(node.zone.owner if isinstance(node.zone, s.Index) else node.zone)
    unordered = zone == Builtin("box") or (isinstance(zone, d.Zone) and not zone.ordered)
    if unordered and (node.under or node.depth is not None):
        message = f"`{node.zone.span.text}` has no order, so a card has no place in it"
        ctx.error(
            node.zone, "not-ordered", message, "only an `ordered` zone has a top and a bottom"
        )


def assignment(ctx: Context, node: s.Assign, scope: Scope) -> None:
    type_ = infer(ctx, node.target, scope)
    if type_ is not Basic.UNKNOWN:
        hint = _why_fixed(ctx, node.target, type_, scope)
        if hint is not None:
            message = f"`{node.target.span.text}` cannot be assigned"
            type_ = ctx.error(node.target, "not-assignable", message, hint)
        elif node.operator != "=" and type_ is not Basic.NUMBER:
            hint = "use `add` or `remove`" if isinstance(type_, Many) else ""
            type_ = ctx.mismatch(node.target, f"a number before `{node.operator}`", type_, hint)
    expect(ctx, node.value, scope, type_)


def _why_fixed(ctx: Context, target: s.Expr, type_: Type, scope: Scope) -> str | None:
    """None if `target` can be assigned, else a hint."""
    if isinstance(target, s.Index):
        owner = ctx.meanings.get(target.owner)
        if isinstance(owner, d.Variable):
            return None if owner.indices else "a list changes by `add`, `remove` or as a whole"
        return "use `move`" if isinstance(owner, d.Zone) else ""
    match ctx.meanings.get(target):
        case Local(word) if word in ctx.lets:
            ctx.reassigned.add(word)
            return "a list named by `let` does not change" if isinstance(type_, Many) else None
        case Local():
            return "copy it with `let` first"
        case d.Variable(indices=indices):
            return "assign one of its values, by its index" if indices else None
        case Builtin("clockwise"):
            return None
        case Builtin(name) if name in _GIVEN_ONLY:
            return None if scope.scenario_seats else _GIVEN_ONLY[name]
        case d.Zone():
            return "write `zone: cards`" if scope.scenario_seats else "use `move`"
        case d.Option() if scope.scenario_seats:
            return "write `given option`"
    return "only a `var` or a `let` can change"


def _list_edit(ctx: Context, node: s.ListEdit, scope: Scope) -> None:
    type_ = infer(ctx, node.target, scope)
    variable = ctx.meanings.get(node.target)
    item: Type = Basic.UNKNOWN
    if isinstance(type_, Many) and isinstance(variable, d.Variable) and not variable.indices:
        item = type_.item
    elif type_ is not Basic.UNKNOWN:
        hints: dict[Type, str] = {Basic.ZONE: "use `move`", Basic.NUMBER: "use `+=` or `-=`"}
        message = f"`{node.verb}` needs a list variable, and `{node.target.span.text}` is not one"
        ctx.error(node.target, "not-assignable", message, hints.get(type_, ""))
    expect(ctx, node.item, scope, item)

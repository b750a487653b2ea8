"""The checks of statements."""

from functools import partial
from typing import assert_never

from attrs import evolve

from ..tree import declarations as d
from ..tree import nodes as t
from ..tree.checked import Builtin, Local
from ..types import CARDS, PLAYERS, Basic, Cells, Many, Type
from . import together
from .compatibility import fits
from .context import Context, Scope
from .expressions import bind, binder, check_choosable, expect, infer, invocation, text
from .functions import list_of, require_kinds
from .signatures import check_bounds
from .titles import titles

_MOST_GIVING = 4
_GIVEN_ONLY = {
    "turn": "use `end turn, next ...`",
    "score": "use the `score` statement",
    "out": "`eliminate` is for the whole game; for one round, keep a variable of your own",
    "turns_played": "",
}
_Moving = t.Move | t.Deal | t.Gather | t.Shuffle | t.Show | t.Swap | t.Pass
_Flow = t.If | t.For | t.Together | t.While | t.Repeat | t.As | t.End | t.GoTo


def block(ctx: Context, body: t.Block | None, scope: Scope) -> None:
    if body:
        scope = scope.inner()
        for statement in body:
            _statement(ctx, statement, scope)


def effect(ctx: Context, node: d.Effect) -> None:
    """It is checked once: in its turn, or earlier if a `let` needs the type that it gives."""
    if node not in ctx.effects_begun:
        ctx.effects_begun[node], scope = False, Scope(me=True, effect=node)
        for parameter in node.parameters:
            check_bounds(ctx, parameter.type, scope)
        block(ctx, node.body, scope.inner(*(parameter.name for parameter in node.parameters)))
        ctx.effects_begun[node] = True


def _result(ctx: Context, what: t.Invocation) -> Type:
    run = None if what.card else ctx.names.events.get(what.name.text)
    if what.card is None and not isinstance(run, d.Effect):
        return Basic.UNKNOWN
    if isinstance(run, d.Effect):
        if sum(not ended for ended in ctx.effects_begun.values()) > _MOST_GIVING:
            return ctx.error(what, "too-big", "this depends on too long a chain of other types")
        effect(ctx, run)
        if run in ctx.types:
            return ctx.types[run]
        if not ctx.effects_begun[run]:
            return ctx.error(
                what.name, "recursion", f"what `{what.name.text}` gives depends on itself"
            )
    return ctx.error(
        what.name, "wrong-type", f"`{what.name.text}` has no `give`, so it has no value"
    )


def _give(ctx: Context, node: t.Give, scope: Scope) -> None:
    if scope.effect is None:
        ctx.error(node, "misplaced", "only an effect or a definition can `give` a value")
    elif scope.effect in ctx.types:
        expect(ctx, node.value, scope, ctx.types[scope.effect])
    else:
        type_ = ctx.nameable(node.value, infer(ctx, node.value, scope))
        if isinstance(type_, Many):
            type_ = ctx.mismatch(node.value, "a single value", type_, "keep a list in a variable")
        ctx.types[scope.effect] = type_
    ctx.types[node] = ctx.types.get(scope.effect or node, Basic.UNKNOWN)


def _statement(ctx: Context, node: t.Statement, scope: Scope) -> None:
    if isinstance(node, _Moving):
        return _moving(ctx, node, scope)
    if isinstance(node, _Flow):
        return _flow(ctx, node, scope)
    match node:
        case t.Let():
            bind(ctx, node.name, ctx.nameable(node.value, infer(ctx, node.value, scope)), scope)
            ctx.lets.add(node.name)
        case t.Assign():
            assignment(ctx, node, scope)
        case t.ListEdit():
            _list_edit(ctx, node, scope)
        case t.Do():
            invocation(ctx, node.what, scope, "do")
            if node.result is not None:
                bind(ctx, node.result, _result(ctx, node.what), scope)
                ctx.lets.add(node.result)
        case t.Give():
            _give(ctx, node, scope)
        case t.Say():
            text(ctx, node.text, scope)
            audience(ctx, node.audience, scope)
        case t.Choose():
            ctx.need_me(node, scope, "`choose` asks `me`")
            for action in node.actions:
                invocation(ctx, action, evolve(scope, me=True), "choose")
            block(ctx, node.otherwise, scope)
        case t.Chooses() | t.Chance():
            _choice(ctx, node, scope)
        case t.Score():
            expect(ctx, node.player, scope, Basic.PLAYER)
            expect(ctx, node.points, scope, Basic.NUMBER)
            titles(ctx, node, node.part or "", scope)
        case t.Measure():
            measure(ctx, node, scope)
        case t.Eliminate():
            expect(ctx, node.player, scope, Basic.PLAYER)
        case t.Simple(verb="loop") if scope.in_together:
            ctx.error(node, "misplaced", "`end loop` cannot stand in a `together` block")
        case t.Simple(verb="loop") if not scope.in_loop:
            ctx.error(node, "misplaced", "`end loop` must stand under `for`, `while` or `repeat`")
        case t.Simple() | t.Broken():
            pass
        case _:
            assert_never(node)


def measure(ctx: Context, node: t.Measure, scope: Scope) -> None:
    expect(ctx, node.player, scope, Basic.PLAYER)
    if (of := infer(ctx, node.value, scope, Basic.NUMBER)) is not Basic.BOOLEAN:
        ctx.require(node.value, of, Basic.NUMBER)
    if not node.name.strip():
        ctx.error(node, "bad-value", "a measure needs a name")
        return
    for name in titles(ctx, node, node.name, scope):
        first = ctx.measures.setdefault(name, node)
        if (first.player is None) != (node.player is None):
            whose = "the game" if first.player is None else "a player"
            message = f'at {first.span}, "{name}" is a measure of {whose}'
            ctx.error(node, "duplicate", message, "give this one another name")
            return


def _flow(ctx: Context, node: _Flow, scope: Scope) -> None:
    if isinstance(node, t.For | t.While | t.Repeat):
        scope = evolve(scope, in_loop=True)
    match node:
        case t.If():
            expect(ctx, node.condition, scope, Basic.BOOLEAN)
            block(ctx, node.body, scope)
            block(ctx, node.otherwise, scope)
        case t.For():
            scope = scope.inner()
            binder(ctx, node.binder, scope)
            block(ctx, node.body, scope)
        case t.Together():
            scope = scope.inner()
            binder(ctx, node.binder, scope)
            ctx.require(node.binder.domain, ctx.types[node.binder.name], Basic.PLAYER)
            block(ctx, node.body, evolve(scope, me=True, in_together=True))
            ctx.attempt.afterwards.append(partial(together.check, ctx, node))
        case t.While():
            expect(ctx, node.condition, scope, Basic.BOOLEAN)
            block(ctx, node.body, scope)
        case t.Repeat():
            expect(ctx, node.times, scope, Basic.NUMBER)
            block(ctx, node.body, scope)
        case t.As():
            expect(ctx, node.player, scope, Basic.PLAYER)
            block(ctx, node.body, evolve(scope, me=True))
        case t.End():
            if node.what == "turn" and not scope.turn_may_end:
                hint = "did you mean `end phase`?"
                ctx.error(node, "misplaced", "there is no turn to end outside `turns`", hint)
            expect(ctx, node.next_player, scope, Basic.PLAYER)
        case t.GoTo():
            check_phase(ctx, node.phase)


def check_phase(ctx: Context, name: t.Word) -> None:
    if name.text not in ctx.names.phases:
        ctx.findings.unknown(name, f"there is no phase called `{name.text}`", ctx.names.phases)


def _choice(ctx: Context, node: t.Chooses | t.Chance, scope: Scope) -> None:
    if isinstance(node, t.Chooses):
        expect(ctx, node.player, scope, Basic.PLAYER)
        expect(ctx, node.times, scope, Basic.NUMBER)
    elif node.secretly and node.verb == "roll":
        ctx.need_me(node, scope, "a secret roll is shown to `me`")
    block(ctx, node.otherwise, scope)
    inner = scope if node.body is None else scope.inner()
    binder(ctx, node.binder, inner)
    check_choosable(ctx, node.binder)
    name = node.binder.written
    match node.body:
        # `roll dice ... into dice`, after which the name is the variable's.
        case (t.Assign(target=t.Name(text=name.text), value=t.Name(span=name.span)) as into, *rest):
            assignment(ctx, into, scope, inner)
            block(ctx, tuple(rest), scope)
        case _:
            block(ctx, node.body, inner)


def audience(ctx: Context, node: t.Expr | None, scope: Scope) -> None:
    if node is not None:
        actual = infer(ctx, node, scope, Basic.PLAYER)
        if not (fits(actual, Basic.PLAYER) or fits(actual, PLAYERS)):
            ctx.mismatch(node, "a player or a list of players", actual)


def _moving(ctx: Context, node: _Moving, scope: Scope) -> None:
    match node:
        case t.Move():
            infer(ctx, node.cards, scope, CARDS)
            if not _is_unique(ctx, node.cards):
                _cards(ctx, node.cards, "to move a kind, write `move 1 Name from a to b`")
            _destination(ctx, node.to, scope)
        case t.Deal():
            expect(ctx, node.amount, scope, Basic.NUMBER)
            if node.kind is not None:
                require_kinds(ctx, node.kind, infer(ctx, node.kind, scope, Basic.KIND))
            expect(ctx, node.origin, scope, Basic.ZONE)
            _destination(ctx, node.to, scope)
        case t.Gather() | t.Shuffle():
            expect(ctx, node.zone, scope, Basic.ZONE)
        case t.Show():
            infer(ctx, node.cards, scope, CARDS)
            stored = ctx.meanings.get(node.cards)
            of_cell = isinstance(node.cards, t.Member) and isinstance(
                ctx.types[node.cards.owner], Cells
            )
            if of_cell or not (
                isinstance(stored, d.Variable)
                and stored.sight
                and not _has_cards(ctx.types[node.cards])
            ):
                hint = "a value is told by `say`; copy a part of a secret to a public `var`"
                _cards(ctx, node.cards, "a kind is no particular card", hint)
            audience(ctx, node.audience, scope)
        case t.Swap():
            expect(ctx, node.one, scope, Basic.ZONE)
            expect(ctx, node.other, scope, Basic.ZONE)
        case t.Pass():
            expect(ctx, node.zone, evolve(scope, me=True, frames=()), Basic.ZONE)
            expect(ctx, node.to, evolve(scope, me=True), Basic.ZONE)


def _is_unique(ctx: Context, node: t.Expr) -> bool:
    """Whether it is the name of a card that has one copy."""
    match node, ctx.meanings.get(node):
        case t.Name(), d.Card(copies=() | (t.Number(value=1),)):
            return True
    return False


def _has_cards(of: Type) -> bool:
    return of is Basic.CARD or fits(of, CARDS)


def _cards(ctx: Context, node: t.Expr, if_kind: str, otherwise: str = "") -> None:
    actual = ctx.types[node]
    if not _has_cards(actual):
        hint = if_kind if actual in (Basic.KIND, Many(Basic.KIND)) else otherwise
        ctx.mismatch(node, "a card, a zone or a list of cards", actual, hint)


def _destination(ctx: Context, node: t.Destination, scope: Scope) -> None:
    expect(ctx, node.zone, scope, Basic.ZONE)
    expect(ctx, node.depth, scope, Basic.NUMBER)
    zone = ctx.meanings.get(node.zone.owner if isinstance(node.zone, t.Index) else node.zone)
    unordered = zone == Builtin("box") or (isinstance(zone, d.Zone) and not zone.ordered)
    if unordered and (node.under or node.depth is not None):
        message = f"`{node.zone.span.text}` has no order, so a card has no place in it"
        ctx.error(
            node.zone, "not-ordered", message, "only an `ordered` zone has a top and a bottom"
        )


def assignment(ctx: Context, node: t.Assign, scope: Scope, of_value: Scope | None = None) -> None:
    type_ = infer(ctx, node.target, scope)
    if type_ is not Basic.UNKNOWN:
        hint = _why_fixed(ctx, node.target, type_, scope)
        if hint is not None:
            message = f"`{node.target.span.text}` cannot be assigned"
            type_ = ctx.error(node.target, "not-assignable", message, hint)
        elif node.operator != "=" and type_ is not Basic.NUMBER:
            hint = "use `add` or `remove`" if isinstance(type_, Many) else ""
            type_ = ctx.mismatch(node.target, f"a number before `{node.operator}`", type_, hint)
    stored = ctx.meanings.get(node.target)
    if isinstance(stored, d.Variable) and stored.indices and isinstance(type_, Many):
        expect_cells(ctx, node.value, of_value or scope, type_.item, indexed=True)
    else:
        expect(ctx, node.value, of_value or scope, type_)


def expect_cells(ctx: Context, node: t.Expr, scope: Scope, cell: Type, *, indexed: bool) -> None:
    """An `indexed` variable takes one value for all its cells, or a list of them."""
    wanted = list_of(cell) if indexed and isinstance(node, t.ListOf | t.Comprehension) else cell
    actual = infer(ctx, node, scope, wanted)
    ctx.require(node, actual, list_of(cell) if indexed and isinstance(actual, Many) else wanted)


def _why_fixed(ctx: Context, target: t.Expr, type_: Type, scope: Scope) -> str | None:
    """None if `target` can be assigned, else a hint."""
    if isinstance(target, t.Index):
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
        case d.Variable():
            return None
        case Builtin("clockwise"):
            return None
        case Builtin(name) if name in _GIVEN_ONLY:
            return None if scope.scenario_seats else _GIVEN_ONLY[name]
        case d.Zone():
            return "write `zone: cards`" if scope.scenario_seats else "use `move`"
        case d.Option() if scope.scenario_seats:
            return "write `given option`"
    return "only a `var` or a `let` can change"


def _list_edit(ctx: Context, node: t.ListEdit, scope: Scope) -> None:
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

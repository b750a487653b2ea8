"""The checks of what a game is made of: cards, zones and variables."""

from attrs import evolve

from ..tree import declarations as d
from ..tree import nodes as t
from ..types import CARDS, Basic, Type
from .compatibility import describe, fits, same
from .context import Context, Scope
from .expressions import expect, infer, refuse_refusal, text
from .functions import require_kinds
from .signatures import (
    CARD_SCOPE,
    MOST_PARAMETERS,
    attribute_scope,
    check_bounds,
    generator_scope,
    owner_scope,
)
from .statements import audience, expect_cells

_MEMBERS: dict[d.Scope, tuple[tuple[type, ...], str]] = {
    "player": (
        (d.Zone, d.Variable, d.Note, d.FinalMeasure),
        "zones, variables, notes and measures",
    ),
    "turn": ((d.Variable,), "variables"),
    "game": ((d.Zone, d.Variable), "zones and variables"),
    "card": ((d.Variable, d.Sight), "variables and `seen by` lines"),
}


def each(ctx: Context, node: d.Each) -> None:
    kinds, allowed = _MEMBERS[node.scope]
    owner = node.scope if node.board is None else node.board.text
    for member in node.members:
        if not isinstance(member, (*kinds, t.Broken)):
            ctx.error(member, "misplaced", f"`each {owner}` can hold only {allowed}")
        elif isinstance(member, d.Sight):
            sight(ctx, member, CARD_SCOPE)


def board(ctx: Context, node: d.Board) -> None:
    for size in node.size:
        expect(ctx, size, Scope(), Basic.NUMBER)


def sight(ctx: Context, node: d.Sight | None, scope: Scope) -> None:
    if node is not None:
        if not isinstance(node.audience, str):
            audience(ctx, node.audience, scope)
        expect(ctx, node.condition, scope, Basic.BOOLEAN)


def zone(ctx: Context, node: d.Zone) -> None:
    scope, name = owner_scope(node), node.name.text
    for index in node.indices:
        check_bounds(ctx, index, scope)
    if node.sight is None:
        hint = f"add `seen by {'me' if scope.me else 'all'}` or `seen by nobody`"
        ctx.error(node.name, "missing", f"`{name}` does not say who sees its cards", hint)
    sight(ctx, node.sight, scope)
    expect(ctx, node.holds, scope, Basic.NUMBER)
    for never in node.never:
        require_kinds(ctx, never.kinds, infer(ctx, never.kinds, scope, Basic.KIND))
        expect(ctx, never.unless, scope, Basic.BOOLEAN)
    if node.top_key is not None and not node.ordered:
        message = f"`{name}` has no order, so it has no top to save"
        ctx.error(node.name, "not-ordered", message, "add `ordered`")


def variable(ctx: Context, node: d.Variable) -> None:
    scope, type_ = owner_scope(node), ctx.types[node]
    for written in (*node.indices, node.type):
        check_bounds(ctx, written, scope)
    if node.type is not None and node.initial is not None:
        expect_cells(ctx, node.initial, scope, type_, indexed=bool(node.indices))
    sight(ctx, node.sight, evolve(scope, frames=()))
    if type_ in (Basic.CARD, CARDS) and node.scope != "turn":
        message = "only a variable of `each turn` can hold a card"
        ctx.error(node.name, "bad-variable", message, "keep its `kind`, or put the card in a zone")
    if node.scope == "card" and node.indices:
        ctx.error(node.name, "bad-variable", "a card's variable holds a single value")
    if node.until_moved and node.scope != "card":
        ctx.error(node.name, "bad-variable", "only a card's variable can last `until moved`")


def note(ctx: Context, node: d.Note) -> None:
    text(ctx, node.text, owner_scope(node))
    expect(ctx, node.condition, owner_scope(node), Basic.BOOLEAN)


def card(ctx: Context, node: d.Card) -> None:
    """Check a card's own line and its sights. Its blocks and triggers are rules of play."""
    for place, binder in enumerate(node.generators[:MOST_PARAMETERS]):
        expect(ctx, binder.where, generator_scope(node, place + 1), Basic.BOOLEAN)
        refuse_refusal(ctx, binder)
        _same_as_elsewhere(ctx, binder.name)
    scope = generator_scope(node, MOST_PARAMETERS)
    for label in node.labels:
        text(ctx, label, scope)
    for copies in node.copies:
        expect(ctx, copies, scope, Basic.NUMBER)
    for attribute in node.attributes:
        first = ctx.names.traits[attribute.name.text]
        if attribute.value is None:
            _same_as_elsewhere(ctx, attribute.name)
        elif first is not attribute:
            wanted = ctx.types[first.name]
            actual = infer(ctx, attribute.value, attribute_scope(node, attribute), wanted)
            if not fits(actual, wanted):
                _differs(ctx, attribute.name, actual)
    if node.generators and node.name.text in ctx.names.traits:
        _same_as_elsewhere(ctx, node.name)
    for line in node.sights:
        sight(ctx, line, CARD_SCOPE)


def _same_as_elsewhere(ctx: Context, name: t.Word) -> None:
    if not same(ctx.types[name], ctx.types[ctx.names.traits[name.text].name]):
        _differs(ctx, name, ctx.types[name])


def _differs(ctx: Context, name: t.Word, here: Type) -> None:
    first = ctx.names.traits[name.text].name
    there = describe(ctx.types[first])
    message = f"`{name.text}` is {describe(here)} here, but {there} at {first.span}"
    ctx.error(name, "wrong-type", message)

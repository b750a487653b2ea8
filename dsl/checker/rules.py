"""The checks of the rules of play: actions, effects, triggers, windows, phases and the winner."""

from attrs import evolve

from ..tree import declarations as d
from ..tree import nodes as t
from ..tree.checked import Local
from ..types import PLAYERS, Basic
from .compatibility import counted, describe, fits
from .context import Context, Scope
from .expressions import bind, check_choosable, expect, infer, invocation, several, text
from .functions import require_order
from .namespaces import check_distinct
from .signatures import MOST_PARAMETERS, action_scope, completed_action
from .statements import block


def requirement(ctx: Context, node: d.Require, scope: Scope) -> None:
    expect(ctx, node.condition, scope, Basic.BOOLEAN)
    text(ctx, node.refusal, scope)


def action(ctx: Context, node: d.Action, *, on_card: bool) -> None:
    completed = completed_action(ctx, node) if on_card else None
    inherited = completed.parameters[:MOST_PARAMETERS] if completed else ()
    binders = [*inherited, *node.parameters, *filter(None, [node.several])]
    check_distinct((binder.written for binder in binders), ctx.findings)
    scope = action_scope(ctx, node, 0, on_card=on_card)
    for binder in node.parameters:
        text(ctx, binder.refusal, scope)
        scope.bind(binder.name)
        expect(ctx, binder.where, scope, Basic.BOOLEAN)
        check_choosable(ctx, binder)
    if node.several is not None and node.several.several is not None:
        text(ctx, node.several.refusal, scope)
        several(ctx, node.several, node.several.several, scope)
        check_choosable(ctx, node.several)
    for each in node.requires:
        requirement(ctx, each, scope)
        if each.prefer and node.several and (each.afterwards or _names(ctx, each, node.several)):
            message = "`prefer` cannot be about several things at once"
            ctx.error(each, "misplaced", message, "use `require`")
    block(ctx, node.cost, scope)
    block(ctx, node.body, scope)
    if node.beside is not None:
        invocation(ctx, t.Invocation(node.beside.span, None, node.beside, ()), scope, "beside")


def _names(ctx: Context, node: t.Node, binder: t.Binder) -> bool:
    return Local(binder.written) in map(ctx.meanings.get, t.walk(node))


def _events(ctx: Context, rule: d.Trigger | d.Window) -> list[d.Action | d.Effect]:
    check_distinct(rule.events, ctx.findings)
    found = []
    for word in rule.events:
        event = ctx.names.events.get(word.text)
        if event is None:
            message = f"there is no action or effect called `{word.text}`"
            ctx.findings.unknown(word, message, ctx.names.events)
            continue
        if rule.timing == "instead" and isinstance(event, d.Action):
            message = f"`{word.text}` is an action, and only an effect can be replaced"
            ctx.error(word, "wrong-event", message, "use `before` with `cancel`")
        found.append(event)
    return found


def trigger(ctx: Context, node: d.Trigger, *, on_card: bool) -> None:
    scope = Scope(me=True).inner()
    _trigger_parameters(ctx, node, scope)
    these: list[t.Node] = [word for word in node.parameters if word.text == "this"]
    expect(ctx, node.lying_in, scope, Basic.ZONE)
    if node.lying_in is not None:
        these.append(node.lying_in)
    if these and not on_card:
        ctx.error(these[0], "no-this", "no card is `this` here", "put the trigger under a card")
    scope = evolve(scope, this=bool(these))
    expect(ctx, node.condition, scope, Basic.BOOLEAN)
    block(ctx, node.body, scope)


def _trigger_parameters(ctx: Context, node: d.Trigger, scope: Scope) -> None:
    events = _events(ctx, node)
    check_distinct(node.parameters, ctx.findings)
    offered = d.parameter_names(events[0]) if events else []
    if node.parameters and len(node.events) > 1:
        message = "a trigger with several events cannot name parameters"
        ctx.error(node.parameters[0], "wrong-arguments", message, "write one for each event")
        offered = []
    elif events and len(node.parameters) > len(offered):
        message = f"`{events[0].name.text}` has {counted(len(offered), 'parameter')}"
        ctx.error(node.parameters[len(offered)], "wrong-arguments", message)
    for place, word in enumerate(node.parameters):
        type_ = ctx.types[offered[place]] if place < len(offered) else Basic.UNKNOWN
        if word.text != "this":
            bind(ctx, word, type_, scope)
            continue
        ctx.types[word] = type_
        if not fits(type_, Basic.CARD):
            message = f"`this` is a card, but that parameter is {describe(type_)}"
            ctx.error(word, "wrong-type", message)


def window(ctx: Context, node: d.Window) -> None:
    scope = Scope(me=True)
    _events(ctx, node)
    expect(ctx, node.condition, scope, Basic.BOOLEAN)
    expect(ctx, node.asked, scope, PLAYERS)
    for offered in node.actions:
        invocation(ctx, offered, scope, "offer")


def offers(ctx: Context, windows: list[d.Window]) -> None:
    """Check what `beside` adds up to: no circle, and no action called `pass` in a window."""
    beside = {
        name: event.beside
        for name, event in ctx.names.events.items()
        if isinstance(event, d.Action) and event.beside is not None
    }
    reached_from: dict[str, str] = {}
    for start in ("pass", *beside):
        name = start
        while name not in reached_from:
            reached_from[name] = start
            if name not in beside:
                break
            word, name = beside[name], beside[name].text
            if reached_from.get(name) == start:
                ctx.error(word, "recursion", f"`{name}` would be offered beside itself")
    if isinstance(ctx.names.events.get("pass"), d.Action):
        for offered in (each.name for node in windows for each in node.actions):
            if reached_from.get(offered.text) == "pass":
                message = "a window has a `pass` of its own, so it cannot offer that action"
                ctx.error(offered, "reserved-name", message, "rename the action `pass`")


def blocks(ctx: Context) -> None:
    """Check each card's block against the ways in which it is run."""
    for name, same_name in ctx.names.blocks.items():
        completed = completed_action(ctx, same_name[0])
        use = ctx.invoked_blocks.get(name)
        if completed is None and use is None:
            message = f"`{name}` completes no action that takes a card, and no `do` runs it"
            ctx.findings.warn(same_name[0].name, "unused-block", message, ctx.names.events)
        elif completed is not None and use is not None:
            later = {Local(binder.name) for binder in completed.parameters[1:]}
            for node in (node for each in same_name for node in t.walk(each)):
                if isinstance(node, t.Name) and ctx.meanings.get(node) in later:
                    message = f"`{node.text}` has no value when this block is run from {use.span}"
                    ctx.error(node, "misplaced", message, "make it a parameter of the block")


def phase(ctx: Context, node: d.Phase) -> None:
    block(ctx, node.body, Scope(turn_may_end=False, instead_of_me="put it in `turns` or `as p:`"))
    between_turns = Scope(instead_of_me="`turn` is the player whose turn it last was")
    if node.turns is not None:
        expect(ctx, node.turns.first, between_turns, Basic.PLAYER)
        expect(ctx, node.turns.where, Scope(me=True), Basic.BOOLEAN)
        expect(ctx, node.turns.until, between_turns, Basic.BOOLEAN)
        block(ctx, node.turns.body, Scope(me=True))


def winner(ctx: Context, node: d.Winner) -> None:
    conditions = [criterion for criterion in node.criteria if criterion.order is None]
    mixed = bool(conditions) and len(node.criteria) > 1
    if mixed:
        message = "a winner is given by one condition, or by `highest` and `lowest`"
        ctx.error(conditions[-1], "bad-winner", message)
    for criterion in node.criteria:
        if criterion.order:
            require_order(ctx, criterion.value, infer(ctx, criterion.value, Scope(me=True)))
        else:
            expect(ctx, criterion.value, Scope(me=True), Basic.UNKNOWN if mixed else Basic.BOOLEAN)

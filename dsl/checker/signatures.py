"""The types that declarations give to their names, worked out before any body is checked."""

from collections.abc import Sequence
from functools import partial

from .. import builtins
from ..diagnostics import NO_LISTS_OF_LISTS
from ..tree import declarations as d
from ..tree import nodes as t
from ..types import NUMBERS, Basic, Many, Type, is_nested, item_type
from .compatibility import counted, describe, same
from .context import MOST_NESTING, Context, Scope
from .expressions import bind, check_local_name, domain_item, expect, infer
from .functions import list_of, single_item
from .merge import Merged
from .names import takes_a_card
from .namespaces import check_distinct

MOST_PARAMETERS = 32
CARD_SCOPE = Scope(this=True, instead_of_me="`this.zone.owner` is the player who has the card")


def work_out(ctx: Context, merged: Merged) -> None:
    for rule in (*merged.rules, *merged.replaced.values()):
        match rule:
            case d.Option():
                ctx.types[rule] = ctx.names.option_type(rule)
            case d.Board():
                ctx.types[rule] = ctx.names.enums.get(rule.name.text, Basic.UNKNOWN)
            case d.Zone():
                _indices(ctx, rule)
            case d.Variable():
                _indices(ctx, rule)
                ctx.defer(rule, partial(_variable, ctx, rule))
            case d.Define():
                _parameters(ctx, rule.parameters)
                ctx.defer(rule, partial(_definition, ctx, rule, merged.replaced.get(rule)))
            case d.Effect():
                _parameters(ctx, rule.parameters)
            case d.Action():
                _binders(ctx, rule, on_card=False)
            case d.Card():
                _card(ctx, rule)
    ctx.settle()


def owner_scope(stored: d.Zone | d.Variable | d.Note | d.FinalMeasure) -> Scope:
    if stored.scope == "card":
        return CARD_SCOPE
    scope = Scope(me=stored.scope != "game", instead_of_me="does it belong under `each player`?")
    return (
        scope
        if isinstance(stored, d.Note | d.FinalMeasure)
        else scope.inner(*filter(None, stored.index_names))
    )


def completed_action(ctx: Context, block: d.Action) -> d.Action | None:
    action = ctx.names.events.get(block.name.text)
    return action if isinstance(action, d.Action) and takes_a_card(ctx, action) else None


def action_scope(ctx: Context, action: d.Action, place: int, *, on_card: bool) -> Scope:
    """The scope in which an action's or block's first `place` parameters have their values."""
    completed = completed_action(ctx, action) if on_card else None
    inherited = completed.parameters[:MOST_PARAMETERS] if completed else ()
    visible = (*inherited, *action.parameters[:place])
    return Scope(me=True, this=on_card).inner(*(binder.name for binder in visible))


def generator_scope(card: d.Card, place: int) -> Scope:
    return Scope().inner(*(binder.name for binder in card.generators[:place]))


def attribute_scope(card: d.Card, attribute: d.Attribute) -> Scope:
    """Text can tell of the card's other attributes."""
    scope = generator_scope(card, MOST_PARAMETERS)
    if not isinstance(attribute.value, t.Quote):
        return scope
    return scope.inner(*(it.name for it in card.attributes if not isinstance(it.value, t.Quote)))


def check_bounds(ctx: Context, node: t.TypeExpr | None, scope: Scope) -> None:
    """Check the expressions within a type, which have no bearing on what type it is."""
    if isinstance(node, t.ListType):
        expect(ctx, node.most, scope, Basic.NUMBER)
        node = node.item
    if isinstance(node, t.Range):
        expect(ctx, node.low, scope, Basic.NUMBER)
        expect(ctx, node.high, scope, Basic.NUMBER)


def _written_type(ctx: Context, node: t.TypeExpr) -> Type:
    type_: Type = Basic.UNKNOWN
    match node:
        case t.Range():
            type_ = Basic.NUMBER
        case t.ListType():
            type_ = list_of(_written_type(ctx, node.item))
        case t.Word(text=name) if name in builtins.TYPES or name in ctx.names.enums:
            own = name in builtins.TYPES and (
                name in builtins.RESERVED or name not in ctx.names.enums
            )
            type_ = builtins.TYPES[name].type if own else ctx.names.enums[name]
        case t.Word(text=name) if isinstance(define := ctx.names.values.get(name), d.Define):
            type_, ctx.meanings[node] = Basic.NUMBER, define
            ctx.attempt.afterwards.append(partial(_names_numbers, ctx, node, define))
        case _:
            message = f"there is no type called `{node.text}`"
            ctx.findings.unknown(node, message, builtins.TYPES, ctx.names.enums)
    ctx.types[node] = type_
    return type_


def _names_numbers(ctx: Context, word: t.Word, define: d.Define) -> None:
    if define.parameters or ctx.finished[define].uses_me:
        ctx.error(word, "not-constant", "this must be known before play starts")
    elif not same(of := ctx.types[define], NUMBERS):
        hint = f"write `1..{word.text}`" if of is Basic.NUMBER else ""
        ctx.mismatch(word, "a type, or the name of a range", of, hint)


def _indices(ctx: Context, stored: d.Zone | d.Variable) -> None:
    for index, name in zip(stored.indices, stored.index_names, strict=True):
        type_ = _written_type(ctx, index)
        if name is not None:
            bind(ctx, name, type_, Scope().inner())
        is_range = isinstance(index, t.Range) or index in ctx.meanings
        if not is_range and isinstance(type_, Basic) and type_ is not Basic.PLAYER:
            ctx.types[index] = ctx.mismatch(index, "a range, an enum, a board or `player`", type_)


def _local_names(ctx: Context, named: Sequence[d.Parameter | t.Binder]) -> None:
    for each in named:
        check_local_name(ctx, each.name)
        ctx.types[each.name] = Basic.UNKNOWN
    if len(named) > MOST_PARAMETERS:
        message = f"there can be at most {MOST_PARAMETERS} names here"
        ctx.error(named[MOST_PARAMETERS].name, "too-big", message)
        ctx.findings.excused.update(each.name.text for each in named[MOST_PARAMETERS:])


def _parameters(ctx: Context, parameters: Sequence[d.Parameter]) -> None:
    _local_names(ctx, parameters)
    check_distinct((parameter.name for parameter in parameters), ctx.findings)
    for parameter in parameters:
        written = ctx.domains[parameter.name] = parameter.type
        name = parameter.name.text
        bare = written.span == parameter.name.span
        if bare and name not in builtins.TYPES and name not in ctx.names.enums:
            hint = f"write `{name}: number`, or another type"
            ctx.error(written, "needs-type", f"`{name}` needs a type", hint)
        else:
            ctx.types[parameter.name] = _written_type(ctx, written)


def _binders(ctx: Context, action: d.Action, *, on_card: bool) -> None:
    def job(place: int) -> Type:
        scope = action_scope(ctx, action, place, on_card=on_card)
        return domain_item(ctx, action.parameters[place], scope)

    _local_names(ctx, action.parameters)
    for place, binder in enumerate(action.parameters[:MOST_PARAMETERS]):
        ctx.defer(binder.name, partial(job, place))
    if (last := action.several) is not None:
        scope = partial(action_scope, ctx, action, MOST_PARAMETERS, on_card=False)
        ctx.defer(last.written, lambda: list_of(domain_item(ctx, last, scope())))


def _card(ctx: Context, card: d.Card) -> None:
    _local_names(ctx, card.generators)
    for place, binder in enumerate(card.generators[:MOST_PARAMETERS]):
        ctx.defer(binder.name, partial(domain_item, ctx, binder, generator_scope(card, place)))
    ctx.types[card.name] = Basic.BOOLEAN
    for attribute in card.attributes:
        scope = attribute_scope(card, attribute)
        if attribute.value is None:
            ctx.types[attribute.name] = Basic.BOOLEAN
        elif ctx.names.traits[attribute.name.text] is attribute:
            ctx.defer(
                attribute.name, partial(_attribute, ctx, attribute.value, attribute.of, scope)
            )
        else:
            first = ctx.names.traits[attribute.name.text].name
            ctx.defer(attribute.name, partial(ctx.type_of, first, attribute.name))
    for block in card.blocks:
        _binders(ctx, block, on_card=True)


def _attribute(ctx: Context, value: t.Expr, of: str, scope: Scope) -> Type:
    if enum := ctx.names.enums.get(of):
        expect(ctx, value, scope, enum)
        return enum
    type_ = ctx.nameable(value, infer(ctx, value, scope))
    return single_item(ctx, value, type_) if is_nested(type_) else type_


def _variable(ctx: Context, variable: d.Variable) -> Type:
    name = variable.name.text
    if variable.type is not None:
        type_ = _written_type(ctx, variable.type)
    elif variable.initial is not None:
        actual = infer(ctx, variable.initial, owner_scope(variable))
        type_ = ctx.nameable(variable.initial, actual, f"state a type, as in `var {name}: player`")
        type_ = type_.item if variable.indices and isinstance(type_, Many) else type_
        if type_ is Basic.TEXT:
            return ctx.error(
                variable.name, "bad-variable", "a variable cannot hold text", "use an `enum`"
            )
    else:
        hint = f"write `var {name} = 0`, or `var {name}: player`"
        return ctx.error(variable.name, "needs-type", f"`{name}` needs a type or a value", hint)
    if not isinstance(type_, Many):
        return type_
    if variable.indices or is_nested(type_):
        what = (
            "with indices cannot hold lists" if variable.indices else "cannot hold a list of lists"
        )
        return ctx.error(variable.name, "bad-variable", f"a variable {what}", NO_LISTS_OF_LISTS)
    if variable.scope == "card":
        return ctx.error(variable.name, "bad-variable", "a card's variable holds a single value")
    if not isinstance(variable.type, t.ListType) or variable.type.most is None:
        message = f"`{name}` is a list, so it needs a type with a greatest length"
        ctx.error(variable.name, "needs-type", message, "as in `list of number max 10`")
    return type_


def _definition(ctx: Context, define: d.Define, previous: d.Define | None) -> Type:
    scope = Scope(me=True, previous=previous)
    for parameter in define.parameters:
        check_bounds(ctx, parameter.type, scope)
    scope = scope.inner(*(parameter.name for parameter in define.parameters))
    if previous is None and _uses_itself(define):
        type_ = _recursive(ctx, define, scope)
    elif previous is None:
        type_ = ctx.nameable(define.value, infer(ctx, define.value, scope))
    else:
        _same_parameters(ctx, define, previous)
        type_ = ctx.type_of(previous, define.name)
        expect(ctx, define.value, scope, type_)
    # Only the definition that first goes too deep is reported, not all that build on it.
    if ctx.attempt.nesting == MOST_NESTING:
        message = f"definitions are nested more than {MOST_NESTING} deep here"
        ctx.error(define.name, "too-big", message)
    return type_


def _uses_itself(define: d.Define) -> bool:
    """In a way that can come to an end."""
    nodes = list(t.walk(define.value))
    calls = (node.function.text for node in nodes if isinstance(node, t.Call))
    can_stop = any(
        isinstance(node, t.Conditional | t.Binder) or getattr(node, "operator", "") in ("and", "or")
        for node in nodes
    )
    return bool(define.parameters) and define.name.text in calls and can_stop


def _recursive(ctx: Context, define: d.Define, scope: Scope) -> Type:
    """Tries each type that it is likely to have, and keeps the one with the fewest errors."""
    found, given = ctx.findings.found, [ctx.types[each.name] for each in define.parameters]
    items = [item_type(each) or each for each in given]
    mark = len(found)

    def errors(guess: Type) -> int:
        del found[mark:]
        ctx.assumed[define] = guess
        expect(ctx, define.value, scope, guess)
        return len(found) - mark

    guesses = [Basic.NUMBER, Basic.BOOLEAN, *given, *items, *map(Many, items), NUMBERS]
    errors(type_ := min(dict.fromkeys(guesses), key=errors))
    del ctx.assumed[define]
    ctx.recursive.add(define)
    return type_


def _same_parameters(ctx: Context, define: d.Define, previous: d.Define) -> None:
    name, place = define.name.text, previous.name.span
    if len(define.parameters) != len(previous.parameters):
        message = f"`{name}` has {counted(len(previous.parameters), 'parameter')} at {place}"
        ctx.error(define.name, "bad-change", message, "a change keeps the same parameters")
        return
    for new, old in zip(define.parameters, previous.parameters, strict=True):
        if not same(ctx.types[new.name], ctx.types[old.name]):
            message = f"this parameter is {describe(ctx.types[old.name])} at {place}"
            ctx.error(new, "bad-change", message, "a change keeps the same types")

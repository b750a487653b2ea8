"""Statements of the rules as steps that a player can follow."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from attrs import evolve, frozen

from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ...dsl.tree.checked import Local
from ...dsl.types import Basic
from .lines import plain
from .outline import outline_of
from .phrasebook import Phrasebook
from .prose import Prose, capital

_EFFECTS_DEEP = 2
_LONGEST_EFFECT = 6
_SHORT_VALUE = 40
_SHORT_HELP, _CARD_HELP = 150, 400


@frozen
class Step:
    text: str
    steps: tuple["Step", ...] = ()

    def __str__(self) -> str:
        return f"{self.text}: {', '.join(map(str, self.steps))}" if self.steps else self.text


def steps_of(prose: Prose, block: Sequence[t.Node]) -> tuple[Step, ...]:
    """A local name gives way to its value only where that cannot have changed in between."""
    steps: list[Step] = []
    for place, statement in enumerate(block):
        match statement:
            case t.Let(name=name, value=value):
                prose, named = _given(prose, name, value, prose, block[place + 1 :])
                steps += named
            case t.Chooses() | t.Chance():
                inner = prose.binding(statement.binder)
                steps += _selection(inner, statement)
                prose = inner if statement.body is None else prose
            case t.Do(result=t.Word() as name):
                steps += _effect(prose, statement)
                prose = prose.naming(name)
                steps.append(
                    Step(prose.say("let", name=prose.local(name), value=prose.say("result")))
                )
            case _:
                steps += _steps(prose, statement)
    return tuple(steps)


def _given(
    prose: Prose, name: t.Word, value: t.Expr, giver: Prose, rest: Sequence[t.Node]
) -> tuple[Prose, list[Step]]:
    """The prose for the `rest`, where a name has a value, and any step needed to say so."""
    outline, text = outline_of(prose.phrasebook.rules), giver.operand(value)
    first, later = rest[0] if rest else name, [*rest[1:]]
    if isinstance(first, t.If):
        later += *first.body, *first.otherwise
    elif not isinstance(first, t.Assign | t.Move | t.Deal | t.Score | t.ListEdit | t.Give):
        later.append(first)
    is_late = any(outline.is_local(node, name) for it in later for node in t.walk(it))
    is_fixed = outline.is_fixed(value)
    is_short = len(text) <= _SHORT_VALUE or isinstance(value, t.Name)
    if is_short and name not in prose.checked.reassigned and (is_fixed or not is_late):
        return prose.knowing([(name, text)]), []
    inner = prose.naming(name)
    return inner, [Step(prose.say("let", name=inner.local(name), value=giver.value(value)))]


def _headed(prose: Prose, text: str, block: t.Block | None) -> list[Step]:
    steps = steps_of(prose, block or ())
    return [Step(text, steps)] if steps else []


def _steps(prose: Prose, statement: t.Node) -> Sequence[Step]:
    say = prose.say
    match statement:
        case t.If():
            return _branches(prose, statement)
        case t.For(binder=binder):
            prose = prose.binding(binder)
            return _headed(prose, say("for_each", each=prose.each(binder)), statement.body)
        case t.Together(binder=binder):
            prose = prose.binding(binder)
            inner = evolve(prose, me=prose.local(binder.name))
            return _headed(inner, say("together", each=prose.each(binder)), statement.body)
        case t.While():
            condition = prose.claim(statement.condition)
            return _headed(prose, say("while", condition=condition), statement.body)
        case t.Repeat(times=None):
            return _headed(prose, say("again"), statement.body)
        case t.Repeat(times=times) if times is not None:
            return _headed(prose, say("times", count=prose.operand(times)), statement.body)
        case t.As():
            return _acted(prose, statement)
        case t.Do():
            return _effect(prose, statement)
        case t.Choose():
            return [*_choice(prose, statement)]
    return [Step(text)] if (text := _simple(prose, statement)) else []


def _branches(prose: Prose, statement: t.If) -> Sequence[Step]:
    match test := statement.condition:
        case t.Binary(operator="==" | "!=", left=t.Name() as a, right=t.Name() as b):
            if prose.value(a) == prose.value(b):  # As when an effect is given `me`.
                return steps_of(
                    prose, statement.body if test.operator == "==" else statement.otherwise
                )
    then = _headed(prose, prose.say("if", condition=prose.claim(test)), statement.body)
    unless = (
        prose.say("otherwise")
        if then
        else prose.say("if", condition=prose.claim(test, denied=True))
    )
    return [*then, *_headed(prose, unless, statement.otherwise)]


def _acted(prose: Prose, statement: t.As) -> Sequence[Step]:
    outline, player = outline_of(prose.phrasebook.rules), statement.player
    changes = (it.target for it in outline.reach(statement) if isinstance(it, t.Assign))
    variable = outline.variable_of(player) if isinstance(player, t.Name) else None
    if outline.is_fixed(player) or (variable and variable not in map(outline.variable_of, changes)):
        return steps_of(evolve(prose, me=prose.value(player)), statement.body)
    me = prose.say("actor")
    named = Step(prose.say("let", name=me, value=prose.value(player)))
    return [named, *steps_of(evolve(prose, me=me), statement.body)]


def _choice(prose: Prose, statement: t.Choose) -> Iterator[Step]:
    say, ranked = prose.say, zip(statement.ranks, statement.actions, strict=True)
    for rank, run in groupby(ranked, lambda it: it[0]):
        moves = moves_in(prose, (it for _, it in run))
        choose = say("acts" if prose.me else "choose", player=prose.me, moves=moves)
        yield Step(f"{say('no_move')}, {choose}" if rank else choose)
    if statement.otherwise is not None:
        yield Step(say("no_move"), steps_of(prose, statement.otherwise) or (Step(say("nothing")),))


def moves_in(prose: Prose, offered: Iterable[t.Invocation]) -> str:
    return prose.series((prose.called(it.name.text, it.args) for it in offered), "or")


def _effect(prose: Prose, statement: t.Do) -> Sequence[Step]:
    outline, what = outline_of(prose.phrasebook.rules), statement.what
    if (effect := outline.effect_of(statement)) is not None:
        leaves = any(
            isinstance(it, t.Give) or getattr(it, "verb", "") == "stop" for it in t.walk(effect)
        )
        # One that is spoken of elsewhere in the guide has to be called by its name.
        events = {it.text for hook in prose.checked.hooks for it in hook.rule.events}
        decides = any(
            isinstance(it, t.Score) or getattr(it, "what", "") == "game" for it in t.walk(effect)
        )
        is_named = leaves or ((decides or effect.name.text in events) and not prose.brief)
        if not is_named and prose.unfolded < _EFFECTS_DEEP and len(effect.body) <= _LONGEST_EFFECT:
            inner, steps = evolve(prose, unfolded=prose.unfolded + 1), list[Step]()
            for parameter, value in zip(effect.parameters, what.args, strict=False):
                inner, named = _given(inner, parameter.name, value, prose, effect.body)
                steps += named
            return [*steps, *steps_of(inner, effect.body)]
        prose.terms.append(effect)
    name = prose.called(what.name.text, what.args)
    text = prose.say("do", name=name)
    if what.card is not None:
        text = prose.say("do_card", name=name, card=prose.value(what.card))
    return [Step(prose.say("acting", what=text, player=prose.me) if prose.me else text)]


def _selection(prose: Prose, statement: t.Chooses | t.Chance) -> Iterator[Step]:
    say, binder, body = prose.say, statement.binder, statement.body or ()
    holes = {"thing": prose.noun(binder.written), "things": prose.offered(binder)}
    if isinstance(statement, t.Chooses):
        key = "you_choose" if prose.is_reader(statement.player) else "chooses"
        text = say(key, player=prose.value(statement.player), **holes)
    elif statement.verb == "pick":
        text = say("pick", **holes)
    else:
        name = prose.local(binder.written)
        if body and isinstance(body[0], t.Assign) and body[0].value.span == binder.written.span:
            name, body = prose.value(body[0].target), body[1:]
            prose = prose.knowing([(binder.written, name)])
        text = say(
            "called", what=say("roll_several" if binder.several else "roll", **holes), name=name
        )
    text = say("secretly", what=text) if statement.secretly else text
    steps = (Step(text), *steps_of(prose, body))
    if isinstance(statement, t.Chooses) and statement.times is not None:
        count = say("times", count=prose.operand(statement.times))
        yield Step(say("up_to", count=count) if statement.up_to else count, steps)
    elif statement.otherwise:
        yield Step(text, steps[1:])
    else:
        yield from steps
    yield from _headed(prose, say("no_choice"), statement.otherwise)


def _place(prose: Prose, to: t.Destination) -> str:
    zone = prose.operand(to.zone)
    if to.depth is not None:
        return prose.say("depth", zone=zone, count=prose.operand(to.depth))
    return prose.say("under", zone=zone) if to.under else zone


def _simple(prose: Prose, statement: t.Node) -> str:
    say, value = prose.say, prose.value
    match statement:
        case t.Assign() | t.ListEdit():
            return _change(prose, statement)
        case t.Move():
            return say("move", cards=value(statement.cards), zone=_place(prose, statement.to))
        case t.Deal():
            zones = {"origin": prose.operand(statement.origin), "zone": _place(prose, statement.to)}
            return say("deal", cards=_amount(prose, statement), **zones)
        case t.Swap():
            return say("swap", a=value(statement.one), b=value(statement.other))
        case t.Pass():
            each = evolve(prose, me=say("the", thing=say("player")))
            return say("pass", cards=each.value(statement.zone), zone=each.value(statement.to))
        case t.Gather():
            return say("move", cards=say("all_cards"), zone=value(statement.zone))
        case t.Shuffle():
            return say("shuffle", zone=value(statement.zone))
        case t.Show(audience=None):
            return say("reveal", cards=value(statement.cards))
        case t.Show(audience=audience) if audience is not None:
            key = "look" if prose.is_reader(audience) else "show"
            return say(key, cards=value(statement.cards), player=value(audience))
        case t.Score():
            key = "you_score" if prose.is_reader(statement.player) else "scores"
            return say(key, player=value(statement.player), points=value(statement.points))
        case t.Eliminate() if prose.is_reader(statement.player):
            return say("you_are", what=say("out"))
        case t.Eliminate():
            return say("is", subject=value(statement.player), what=say("out"))
        case t.End(next_player=None):
            return say(f"end_{statement.what}")
        case t.End(next_player=player) if player is not None:
            return say("hand_on", player=value(player))
        case t.GoTo():
            return say("go_to", phase=prose.phrasebook.name(statement.phase.text))
        case t.Simple(verb="loop"):
            return say("end_loop")
        case t.Simple(verb="cancel"):
            return say("cancel")
        case t.Simple(verb="stop"):
            return say("stop")
        case t.Give():
            return say("give", value=value(statement.value))
        case t.Say(audience=audience) if not prose.brief:
            key, hearer = ("tell", value(audience)) if audience else ("announce", "")
            return say(key, player=hearer, text=prose.text(statement.text))
        case t.Simple() | t.Say() | t.Measure():
            return ""
    return statement.span.text.replace("_", " ").rstrip(": ")


def _amount(prose: Prose, deal: t.Deal) -> str:
    kind = "" if deal.kind is None else prose.value(deal.kind)
    if deal.amount is None:
        return prose.say("all_of", kind=kind) if kind else prose.say("all_cards")
    count = prose.value(deal.amount)
    count = count if count.isdigit() else f"({count})"
    cards = f"{count} {kind}" if kind else prose.say("cards", count=count)
    return prose.say("up_to", count=cards) if deal.up_to else cards


def _change(prose: Prose, change: t.Assign | t.ListEdit) -> str:
    variable = outline_of(prose.phrasebook.rules).variable_of(change.target)
    if prose.brief and variable is not None and prose.phrasebook.hides(variable.name.text):
        return ""
    name = prose.value(change.target)
    if isinstance(change, t.ListEdit):
        return prose.say(change.verb, value=prose.value(change.item), name=name)
    if isinstance(change.value, t.Boolean) and not isinstance(
        prose.checked.meanings.get(change.target), Local
    ):
        return prose.say(
            "from_now", claim=prose.claim(change.target, denied=not change.value.value)
        )
    if isinstance(change.value, t.NoneValue) or change.value.span.text == "[]":
        return prose.say("clear", name=name)
    key = {"+=": "add", "-=": "remove", "=": "assign"}.get(change.operator)
    return prose.say(key, value=prose.value(change.value), name=name) if key else change.span.text


def within(prose: Prose, node: t.Node) -> Prose:
    """With the local names and the `me` of the place where a statement stands."""
    for parent, _ in reversed([*outline_of(prose.phrasebook.rules).around(node)]):
        match parent:
            case d.Action() | d.Effect():
                prose = prose.naming(*d.parameter_names(parent))
            case t.For() | t.Chooses() | t.Chance():
                prose = prose.binding(parent.binder)
            case t.Together():
                prose = prose.binding(parent.binder)
                prose = evolve(prose, me=prose.local(parent.binder.name))
            case t.As():
                prose = evolve(prose, me=prose.value(parent.player))
    return prose


def occasion(prose: Prose, node: t.Node, *, nearest: bool = False) -> str:
    """When a statement runs, as a clause: its move, effect or trigger, and each condition."""
    clauses: list[tuple[Prose, t.Expr, bool] | str] = []
    for parent, child in outline_of(prose.phrasebook.rules).around(node):
        here, name = within(prose, child), prose.phrasebook.name
        match parent:
            case t.If() if child is not parent.condition:
                clauses.append((here, parent.condition, child in parent.otherwise))
            case t.While(condition=condition) | t.For(binder=t.Binder(where=condition)) if (
                condition
            ):
                clauses.append((here, condition, False))
            case t.Choose() | t.Chooses() if child in (parent.otherwise or ()):
                clauses.append(here.say("stuck_player" if here.me else "stuck", player=here.me))
            case d.Action():
                home = outline_of(prose.phrasebook.rules).home(node)
                clauses.append(prose.say("made", move=name(home)))
            case d.Effect():
                clauses.append(prose.say("happens", name=name(parent.name.text)))
            case d.Trigger():
                clauses.append(prose.say("happens", name=trigger_step(prose, parent).text))
    clauses = clauses[:1] if nearest else clauses
    told = [
        it if isinstance(it, str)
        else it[0].clause(it[1], "and", denied=it[2]) if clauses[1:]
        else it[0].claim(it[1], denied=it[2])
        for it in reversed(clauses)
    ]  # fmt: skip
    return prose.series(told)


def trigger_step(prose: Prose, trigger: d.Trigger) -> Step:
    prose = prose.naming(*(it for it in trigger.parameters if it.text != "this"))
    events = prose.series((prose.phrasebook.name(it.text) for it in trigger.events), "or")
    given = (
        prose.say("this") if it.text == "this" else prose.local(it) for it in trigger.parameters
    )
    events += f" ({', '.join(given)})" if trigger.parameters else ""
    conditions = [prose.clause(trigger.condition, "and")] if trigger.condition else []
    if trigger.lying_in is not None:
        place = prose.say("within", b=prose.value(trigger.lying_in))
        conditions.append(prose.say("is", subject=prose.say("this"), what=place))
    text = prose.say(f"on_{trigger.timing}", events=events)
    if conditions:
        text = prose.say("when", what=text, condition=prose.series(conditions))
    return Step(text, steps_of(prose, trigger.body) or (Step(prose.say("nothing")),))


def help_for(phrasebook: Phrasebook, name: str, declared: d.Action | d.Card | None) -> str:
    """The translation's line, or else the designer's comment, or else what the rule does."""
    if (written := plain(phrasebook.help(name))) or declared is None:
        return capital(written)
    is_row = isinstance(declared, d.Card) and declared.row_of
    if not is_row and (comment := outline_of(phrasebook.rules).comment(declared)):
        return capital(comment)
    # The guide spells a long action out, but a card has only its own text.
    prose, text = Prose(phrasebook, brief=True), ""
    room = _CARD_HELP if isinstance(declared, d.Card) else _SHORT_HELP
    for action in declared.blocks if isinstance(declared, d.Card) else [declared]:
        for step in steps_of(_with_parameters(prose, action), (*action.cost, *action.body)):
            if text and len(text) + len(str(step)) > room:
                return f"{text}…"
            text += f"{capital(str(step))}. "
    return text.strip() if len(text) <= 2 * room else f"{text[:room].rpartition(' ')[0]} …"


def _with_parameters(prose: Prose, action: d.Action) -> Prose:
    players = [it.name for it in action.parameters if prose.checked.types[it.name] is Basic.PLAYER]
    chosen = [(name, prose.say("chosen_player")) for name in players if not players[1:]]
    return prose.binding(*action.parameters).knowing(chosen)

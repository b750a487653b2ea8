"""Statements of the rules as steps that a player can follow."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from attrs import evolve, frozen

from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ...dsl.types import Basic
from .lines import plain
from .outline import outline_of
from .phrasebook import Phrasebook
from .prose import Prose, capital

_EFFECTS_DEEP = 2
_LONGEST_EFFECT = 6
_SHORT_VALUE = 40
_SHORT_HELP, _CARD_HELP = 150, 400
_MOST_STEPS = 30


@frozen
class Step:
    text: str
    steps: tuple["Step", ...] = ()

    def __str__(self) -> str:
        return f"{self.text}: {', '.join(map(str, self.steps))}" if self.steps else self.text


def steps_of(prose: Prose, block: Sequence[t.Node]) -> tuple[Step, ...]:
    """Bookkeeping that the table does not show is left out, and so is what the log will say."""
    steps: list[Step] = []
    for statement in [it for it in block if not isinstance(it, t.Measure)][:_MOST_STEPS]:
        if (
            isinstance(statement, t.Let)
            and len(text := prose.value(statement.value)) <= _SHORT_VALUE
        ):
            prose = prose.knowing([(statement.name, text)])
        else:
            steps += _steps(prose, statement)
    return tuple(steps)


def _steps(prose: Prose, statement: t.Node) -> Iterator[Step]:
    def headed(text: str, block: t.Block | None) -> Iterator[Step]:
        if steps := steps_of(prose, block or ()):
            yield Step(text, steps)

    say = prose.say
    match statement:
        case t.If():
            then = [*headed(say("if", condition=prose.claim(statement.condition)), statement.body)]
            unless = say("if", condition=prose.claim(statement.condition, denied=True))
            yield from (*then, *headed(say("otherwise") if then else unless, statement.otherwise))
        case t.For():
            yield from headed(say("for_each", each=prose.each(statement.binder)), statement.body)
        case t.Together():
            yield from headed(say("together", each=prose.each(statement.binder)), statement.body)
        case t.While():
            condition = prose.claim(statement.condition)
            yield from headed(say("while", condition=condition), statement.body)
        case t.Repeat(times=None):
            yield from headed(say("again"), statement.body)
        case t.Repeat(times=times) if times is not None:
            yield from headed(say("times", count=prose.value(times)), statement.body)
        case t.As():
            yield from steps_of(evolve(prose, me=prose.value(statement.player)), statement.body)
        case t.Do():
            yield from _effect(prose, statement)
        case t.Choose():
            for rank, run in groupby(
                zip(statement.ranks, statement.actions, strict=True), lambda it: it[0]
            ):
                choose = say("choose", moves=moves_in(prose, (it for _, it in run)))
                yield Step(f"{say('no_move')}, {choose}" if rank else choose)
            yield from headed(say("no_move"), statement.otherwise)
        case t.Chooses() | t.Chance():
            yield Step(_selection(prose, statement))
            yield from steps_of(prose, statement.body or ())
        case _ if text := _simple(prose, statement):
            yield Step(text)


def moves_in(prose: Prose, offered: Iterable[t.Invocation]) -> str:
    return prose.series((prose.phrasebook.name(it.name.text) for it in offered), "or")


def _effect(prose: Prose, statement: t.Do) -> Sequence[Step]:
    effect, args = outline_of(prose.phrasebook.rules).effect_of(statement), statement.what.args
    if effect is not None and prose.unfolded < _EFFECTS_DEEP:
        names = zip((it.name for it in effect.parameters), map(prose.value, args), strict=False)
        inner = evolve(prose.knowing(names), unfolded=prose.unfolded + 1)
        if len(effect.body) <= _LONGEST_EFFECT:
            return steps_of(inner, effect.body)
    name, given = prose.phrasebook.name(statement.what.name.text), ", ".join(map(prose.value, args))
    return [Step(f"{name} ({given})" if given else name)]


def _selection(prose: Prose, statement: t.Chooses | t.Chance) -> str:
    binder = statement.binder
    holes = {"thing": prose.noun(binder.written), "things": prose.among(binder)}
    if isinstance(statement, t.Chance):
        return prose.say(
            "roll_several" if binder.several and statement.verb == "roll" else statement.verb,
            **holes,
        )
    if prose.is_reader(statement.player):
        text = prose.say("you_choose", **holes)
    else:
        text = prose.say("chooses", player=prose.value(statement.player), **holes)
    if statement.times is None:
        return text
    count = prose.value(statement.times)
    count = prose.say("up_to", count=count) if statement.up_to else count
    return f"{text}, {prose.say('times', count=count)}"


def _simple(prose: Prose, statement: t.Node) -> str:
    say, value = prose.say, prose.value
    match statement:
        case t.Assign() | t.ListEdit():
            return _change(prose, statement)
        case t.Move():
            return say("move", cards=value(statement.cards), zone=value(statement.to.zone))
        case t.Deal():
            zones = {"origin": value(statement.origin), "zone": value(statement.to.zone)}
            return say("deal", cards=_amount(prose, statement), **zones)
        case t.Swap():
            return say("swap", a=value(statement.one), b=value(statement.other))
        case t.Pass():
            return say("pass", cards=value(statement.zone), zone=value(statement.to))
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
        case t.Simple() | t.Say() | t.Let() | t.Give():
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
    if variable is not None and prose.phrasebook.hides(variable.name.text):
        return ""
    name = prose.value(change.target)
    if isinstance(change, t.ListEdit):
        return prose.say(change.verb, value=prose.value(change.item), name=name)
    if isinstance(change.value, t.Boolean):
        return prose.say(
            "from_now", claim=prose.claim(change.target, denied=not change.value.value)
        )
    if isinstance(change.value, t.NoneValue) or change.value.span.text == "[]":
        return prose.say("clear", name=name)
    key = {"+=": "add", "-=": "remove", "=": "assign"}.get(change.operator)
    return prose.say(key, value=prose.value(change.value), name=name) if key else change.span.text


def occasion(prose: Prose, node: t.Node) -> str:
    """When a statement runs, as a clause: the nearest condition around it, or else its move."""
    for parent, child in outline_of(prose.phrasebook.rules).around(node):
        match parent:
            case t.If() if child is not parent.condition:
                return prose.claim(parent.condition, denied=child in parent.otherwise)
            case t.For(binder=t.Binder(where=where)) if where is not None:
                return prose.claim(where)
            case t.Choose():
                return (
                    prose.say("stuck_player", player=prose.me) if prose.me else prose.say("stuck")
                )
            case d.Action():
                return prose.say(
                    "made",
                    move=prose.phrasebook.name(outline_of(prose.phrasebook.rules).home(node)),
                )
            case d.Effect():
                return prose.say("happens", name=prose.phrasebook.name(parent.name.text))
    return ""


def help_for(phrasebook: Phrasebook, name: str, declared: d.Action | d.Card | None) -> str:
    """The translation's line, or else the designer's comment, or else what the rule does."""
    if (written := plain(phrasebook.help(name))) or declared is None:
        return capital(written)
    is_row = isinstance(declared, d.Card) and declared.row_of
    if not is_row and (comment := outline_of(phrasebook.rules).comment(declared)):
        return capital(comment)
    # The guide spells a long action out, but a card has only its own text.
    prose, text = Prose(phrasebook), ""
    room = _CARD_HELP if isinstance(declared, d.Card) else _SHORT_HELP
    for action in declared.blocks if isinstance(declared, d.Card) else [declared]:
        for step in steps_of(_with_parameters(prose, action), (*action.cost, *action.body)):
            if text and len(text) + len(str(step)) > room:
                return f"{text}…"
            text += f"{capital(str(step))}. "
    return text.strip() if len(text) <= 2 * room else f"{text[:room].rpartition(' ')[0]} …"


def _with_parameters(prose: Prose, action: d.Action) -> Prose:
    players = (it.name for it in action.parameters if prose.checked.types[it.name] is Basic.PLAYER)
    return prose.knowing((name, prose.say("chosen_player")) for name in players)

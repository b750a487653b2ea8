"""How to play: a translation's own words where it has them, and otherwise the rules retold."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from attrs import frozen

from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ...dsl.types import Basic
from ..base.values import HOLE, Message, to_text
from .endings import goal, when_it_ends, written
from .lines import plain
from .outline import outline_of
from .phrasebook import Phrasebook
from .prose import Prose, capital
from .recipes import Step, help_for, moves_in, occasion, steps_of


@frozen
class Chapter:
    """A `folded` one is for looking things up, and need not be read before a first game."""

    heading: str
    steps: tuple[Step, ...]
    folded: bool = False


def guide_of(phrasebook: Phrasebook) -> list[Chapter]:
    prose = Prose(phrasebook)

    def chapter(key: str, retold: Iterable[Step], *, folded: bool = False) -> Chapter:
        steps = [*map(Step, written(phrasebook, "guide", key))] or retold
        heading = plain(phrasebook.phrase(f"guide_{key}"))
        return Chapter(heading, tuple(map(_capitalised, steps)), folded)

    preface = [] if phrasebook.texts("guide", "goal") else [outline_of(phrasebook.rules).preface()]
    chapters = [
        chapter("about", map(Step, filter(None, preface))),
        chapter("goal", map(Step, goal(phrasebook))),
        chapter("turn", _turn(prose)),
        chapter("scoring", _scoring(prose)),
        chapter("end", map(Step, when_it_ends(phrasebook))),
        chapter("moves", _moves(prose)),
        chapter("options", _options(phrasebook), folded=True),
    ]
    if not phrasebook.texts("guide", "turn"):
        chapters.append(chapter("course", _course(prose), folded=True))
    return [it for it in chapters if it.steps]


def rulebook_of(phrasebook: Phrasebook) -> list[Chapter]:
    """The guide for people who have no program to set the game up and keep count."""
    prose = Prose(phrasebook)

    def chapter(key: str, steps: Iterable[Step]) -> Chapter:
        return Chapter(plain(phrasebook.phrase(f"guide_{key}")), tuple(map(_capitalised, steps)))

    about, goal, course = (chapter(it, ()).heading for it in ("about", "goal", "course"))
    chapters = {it.heading: it for it in guide_of(phrasebook)}
    opening = [chapters.pop(it) for it in (about, goal) if it in chapters]
    own, retold = written(phrasebook, "guide", "setup"), chapters.pop(course, None)
    # The whole course of the game starts with its setup.
    setup = chapter("setup", map(Step, own)) if own else retold or chapter("setup", _setup(prose))
    rest = [*chapters.values(), *([retold] if own and retold else [])]
    return [it for it in (*opening, chapter("needed", _needed(prose)), setup, *rest) if it.steps]


def _setup(prose: Prose) -> Iterator[Step]:
    for phase in prose.checked.phases:
        if any(map(t.asks, phase.body)):
            yield from steps_of(prose, [*takewhile(lambda it: not t.asks(it), phase.body)])
            return
        yield from steps_of(prose, phase.body)
        if phase.turns is not None:
            return


def _needed(prose: Prose) -> Iterator[Step]:
    phrasebook, outline = prose.phrasebook, outline_of(prose.phrasebook.rules)
    rolls = (it.binder.domain for it in outline.every(t.Chance) if it.verb == "roll")
    for values in dict.fromkeys(map(prose.value, rolls)):
        yield Step(plain(phrasebook.phrase("guide_die", values=values)))
    names = [prose.say("score")] * outline.keeps_score + [
        phrasebook.name(it.name.text)
        for it in prose.checked.variables
        if it.scope in ("game", "player") and prose.checked.types[it] is Basic.NUMBER
        if not phrasebook.hides(it.name.text) and it.name.text not in outline.dice
    ]
    if names:
        yield Step(plain(phrasebook.phrase("guide_pencil", names=", ".join(names))))


def _capitalised(step: Step) -> Step:
    return Step(capital(step.text), step.steps)


def _turn(prose: Prose) -> Iterator[Step]:
    name, phases = prose.phrasebook.name, prose.checked.phases
    taken = [(it, steps_of(prose, it.turns.body)) for it in phases if it.turns]
    taken = taken or [(it, steps_of(prose, it.body)) for it in phases]
    for phase, steps in taken:
        yield from [Step(name(phase.name.text), steps)] if len(taken) > 1 else steps
    for window in outline_of(prose.phrasebook.rules).every(d.Window):
        events = prose.series((name(it.text) for it in window.events), "or")
        moves = moves_in(prose, window.actions)
        yield Step(prose.say(f"window_{window.timing}", events=events, moves=moves))


def _scoring(prose: Prose) -> Iterator[Step]:
    outline = outline_of(prose.phrasebook.rules)
    if not outline.keeps_score and not any(it.order for it in prose.checked.winner.criteria):
        yield Step(prose.say("no_score"))
    for score in outline.every(t.Score):
        lets = [
            statement
            for parent, child in reversed([*outline.around(score)])
            for statement in t.children(parent)
            if isinstance(statement, t.Let) and statement.span.start < child.span.start
        ]
        *_, step = steps_of(prose, [*lets[-10:], score])
        when = occasion(prose, score)
        text = prose.say("when", what=step.text, condition=when) if when else step.text
        part = None if score in prose.checked.titles else score.part
        yield Step(f"{prose.phrasebook.name(part)}: {text}" if part else text)


def _moves(prose: Prose) -> Iterator[Step]:
    phrasebook = prose.phrasebook
    for name, action in prose.checked.actions.items():
        text = help_for(phrasebook, name, action)
        limits: Iterable[Step] = () if phrasebook.help(name) else map(Step, _limits(prose, action))
        if text.endswith("…") and not phrasebook.help(name):
            text, limits = "", (*limits, *steps_of(prose, (*action.cost, *action.body)))
        if phrasebook.help(name) or not phrasebook.texts("guide", "turn"):
            yield Step(": ".join(filter(None, [phrasebook.name(name), text])), tuple(limits))


def _limits(prose: Prose, action: d.Action) -> Iterator[str]:
    """The rule, with the designer's own refusal where that makes sense away from a move."""
    for it in action.parameters:
        if it.where is not None or isinstance(it.domain, t.Call):
            yield prose.say("you_choose", thing=prose.noun(it.name), things=prose.among(it))
    for require in action.requires:
        key = "prefer" if require.prefer else "require"
        rule, refusal = prose.say(key, condition=prose.claim(require.condition)), require.refusal
        if refusal is not None and not HOLE.search(refusal.template):
            said = plain(prose.phrasebook.message(Message(refusal.template)))
            rule = said if require.prefer else prose.say("refused", reason=said)
        yield rule


def _course(prose: Prose) -> Iterator[Step]:
    for phase in prose.checked.phases:
        steps, turns = steps_of(prose, phase.body), phase.turns
        if turns is not None:
            until = turns.until and prose.say("turns_until", condition=prose.claim(turns.until))
            steps += (Step(until or prose.say("turns")),)
        if steps:
            yield Step(prose.phrasebook.name(phase.name.text), steps)


def _options(phrasebook: Phrasebook) -> Iterator[Step]:
    for name, value in (phrasebook.options or {}).items():
        shown = phrasebook.name(to_text(value))
        if isinstance(value, bool):
            shown = plain(phrasebook.phrase("button_yes" if value else "button_no"))
        label = next(iter(phrasebook.texts("setup", f"option {name}")), phrasebook.name(name))
        shown = next(iter(phrasebook.texts("setup", f"option {name} {to_text(value)}")), shown)
        yield Step(f"{label}: {shown}")

"""How to play: a translation's own words where it has them, and otherwise the rules retold."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from attrs import evolve, frozen

from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ...dsl.types import DIRECTION, Basic, Named
from ..base.values import to_text
from .endings import goal, when_it_ends, written
from .lines import plain
from .outline import outline_of
from .phrasebook import Phrasebook
from .prose import Prose, capital
from .recipes import Step, help_for, moves_in, occasion, steps_of, trigger_step, within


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
        chapters.append(chapter("terms", _terms(prose), folded=True))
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
    for hook in prose.checked.hooks:
        if isinstance(hook.rule, d.Window):
            yield _window(prose, hook.rule)
        elif hook.card is None:
            yield trigger_step(prose, hook.rule)


def _window(prose: Prose, window: d.Window) -> Step:
    say, moves = prose.say, moves_in(prose, window.actions)
    events = prose.series((prose.phrasebook.name(it.text) for it in window.events), "or")
    actor = evolve(prose, me=say("actor"))
    limits = [say("require", condition=actor.claim(window.condition))] if window.condition else []
    limits += [
        say("asked", players=actor.value(window.asked)),
        *[say("one_answer")] * window.until_one,
    ]
    return Step(
        say(f"window_{window.timing}", events=events, moves=moves), tuple(map(Step, limits))
    )


def _scoring(prose: Prose) -> Iterator[Step]:
    outline = outline_of(prose.phrasebook.rules)
    if not outline.keeps_score and not any(it.order for it in prose.checked.winner.criteria):
        yield Step(prose.say("no_score"))
    for score in outline.every(t.Score):
        (step,), when = steps_of(within(prose, score), [score]), occasion(prose, score)
        when = when or prose.say("during", phase=prose.phrasebook.name(outline.home(score)))
        text = prose.say("when", what=step.text, condition=when)
        is_named = score.part and score not in prose.checked.titles
        yield Step(f"{prose.phrasebook.name(score.part or '')}: {text}" if is_named else text)


def _moves(prose: Prose) -> Iterator[Step]:
    phrasebook, outline = prose.phrasebook, outline_of(prose.phrasebook.rules)
    for name, action in prose.checked.actions.items():
        if phrasebook.help(name):
            yield Step(f"{phrasebook.name(name)}: {help_for(phrasebook, name, action)}")
        elif not phrasebook.texts("guide", "turn"):
            heading = ": ".join(filter(None, [phrasebook.name(name), outline.comment(action)]))
            steps = (*_action(prose, action), *_by_card(prose, action))
            yield Step(heading, steps or (Step(prose.say("nothing")),))


def _by_card(prose: Prose, action: d.Action) -> Iterator[Step]:
    name = action.name.text
    if any(it.name.text == name for card in prose.checked.cards for it in card.blocks):
        card = prose.binding(*action.parameters).local(action.parameters[0].name)
        yield Step(prose.say("by_card", card=card, name=prose.phrasebook.name(name)))


def _action(prose: Prose, action: d.Action) -> Iterator[Step]:
    """What is chosen, what must hold, with the designer's own refusal, and what happens."""
    binders = [*action.parameters, *filter(None, [action.several])]
    prose = prose.binding(*binders)
    for it in binders:
        yield Step(prose.say("you_choose", thing=prose.noun(it.written), things=prose.offered(it)))
    for require in action.requires:
        inner, test = prose, require.condition
        while require.afterwards and isinstance(test, t.With):  # Its value is from before the move.
            inner = inner.naming(test.name)
            yield Step(inner.say("let", name=inner.local(test.name), value=inner.value(test.value)))
            test = test.rest
        condition = inner.claim(test)
        condition = (
            prose.say("afterwards", condition=condition) if require.afterwards else condition
        )
        rule = prose.say("prefer" if require.prefer else "require", condition=condition)
        if require.refusal is not None and not require.refusal.holes:
            rule = prose.say("refused", rule=rule, reason=prose.text(require.refusal))
        yield Step(rule)
    if action.cost and any(
        it.verb == "cancel" for it in outline_of(prose.phrasebook.rules).every(t.Simple)
    ):
        yield Step(prose.say("cost"), steps_of(prose, action.cost))
        yield from steps_of(prose, action.body)
    else:
        yield from steps_of(prose, (*action.cost, *action.body))


def _course(prose: Prose) -> Iterator[Step]:
    say = prose.say
    for phase in prose.checked.phases:
        steps, turns = steps_of(prose, phase.body), phase.turns
        if turns is not None:
            until = turns.until and say("turns_until", condition=prose.claim(turns.until))
            first = turns.first and say("starts", player=prose.value(turns.first))
            where = turns.where and say("only_those", condition=prose.claim(turns.where))
            steps += (Step(until or say("turns"), tuple(Step(it) for it in (first, where) if it)),)
        if steps:
            yield Step(prose.phrasebook.name(phase.name.text), steps)


def _terms(prose: Prose) -> Iterator[Step]:
    """The cards, zones and variables, and then all that the guide has named without explaining."""
    checked, name = prose.checked, prose.phrasebook.name
    for card in checked.cards:
        steps = [Step(name(it.name.text), (*_action(prose, it),)) for it in card.blocks]
        steps += (trigger_step(prose, it) for it in card.triggers)
        if steps and not prose.phrasebook.help(card.name.text):
            label = prose.text(card.labels[0]) if card.labels and not card.generators else ""
            yield Step(label or name(card.name.text), tuple(steps))
    named = (it for it in checked.types.values() if type(it) is Named and it is not DIRECTION)
    for enum in dict.fromkeys(named):
        yield Step(f"{name(enum.name)}: {', '.join(map(name, enum.members))}")
    stores: list[d.Zone | d.Variable] = [*checked.zones, *checked.variables]
    for stored in stores:
        if facts := "; ".join(_facts(prose, stored)):
            yield Step(f"{name(stored.name.text)}: {facts}")
    told = set()
    for term in prose.terms:  # It grows as they are told.
        if term not in told:
            told.add(term)
            yield _term(prose.naming(*(it.name for it in term.parameters)), term)


def _term(prose: Prose, term: d.Define | d.Effect) -> Step:
    given = ", ".join(prose.local(it.name) for it in term.parameters)
    heading = prose.phrasebook.name(term.name.text) + (f" ({given})" if given else "")
    if isinstance(term, d.Effect):
        return Step(heading, steps_of(prose, term.body))
    steps, value = [], term.value
    while isinstance(value, t.With | t.Demand):
        if isinstance(value, t.With):
            prose = prose.naming(value.name)
            steps.append(
                prose.say("let", name=prose.local(value.name), value=prose.value(value.value))
            )
        else:
            steps.append(prose.say("require", condition=prose.claim(value.left)))
        value = value.rest if isinstance(value, t.With) else value.right
    is_claim = prose.checked.types[value] is Basic.BOOLEAN and not isinstance(value, t.Boolean)
    text = prose.claim(value) if is_claim else prose.value(value)
    if not steps:
        return Step(f"{heading}: {text}")
    return Step(heading, tuple(map(Step, [*steps, prose.say("give", value=text)])))


def _facts(prose: Prose, stored: d.Zone | d.Variable) -> Iterator[str]:
    say = prose.say
    prose = evolve(prose, me=say("owner" if stored.scope == "player" else "turn"))
    if isinstance(stored, d.Zone):
        if stored.holds is not None:
            yield say("room", count=prose.value(stored.holds))
        for never in stored.never:
            text = say("never", kinds=prose.value(never.kinds))
            unless = never.unless and prose.claim(never.unless, denied=True)
            yield say("when", what=text, condition=unless) if unless else text
    elif stored.initial is not None and stored.scope == "turn":
        yield say("each_turn", value=prose.value(stored.initial))
    elif stored.initial is not None and stored.initial.span.text not in (
        "0",
        "false",
        "none",
        "[]",
    ):
        yield say("initially", value=prose.value(stored.initial))
    if (sight := stored.sight) is not None and (sight.audience != "all" or sight.condition):
        if isinstance(who := sight.audience, str):
            seen = say("seen", who=say("everybody" if who == "all" else who))
        else:
            seen = say("seen", who=prose.value(who))
        when = sight.condition and prose.claim(sight.condition)
        yield say("when", what=seen, condition=when) if when else seen


def _options(phrasebook: Phrasebook) -> Iterator[Step]:
    for name, value in (phrasebook.options or {}).items():
        shown = phrasebook.name(to_text(value))
        if isinstance(value, bool):
            shown = plain(phrasebook.phrase("button_yes" if value else "button_no"))
        label = next(iter(phrasebook.texts("setup", f"option {name}")), phrasebook.name(name))
        shown = next(iter(phrasebook.texts("setup", f"option {name} {to_text(value)}")), shown)
        yield Step(f"{label}: {shown}")

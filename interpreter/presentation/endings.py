"""How a game is won, when it can end, and why it did."""

import re
from collections.abc import Iterator

from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ...dsl.tree.checked import Builtin
from ...dsl.types import Basic
from ..base.values import to_text
from ..game.game import Game
from ..game.latest import ending
from .lines import line, plain
from .outline import Outline, outline_of
from .phrasebook import Phrasebook
from .prose import Prose, capital
from .recipes import occasion

_LONGEST_CLAUSE = 120
# A local name of one letter means nothing away from its rule.
_LETTER = re.compile(r"[“«]\w[”»]")


def written(phrasebook: Phrasebook, section: str, *keys: str) -> list[str]:
    """A translation's paragraphs, with the options of this game in their holes."""
    options = (phrasebook.options or {}).items()
    holes = {name: line(phrasebook.name(to_text(value))) for name, value in options}
    return [plain(phrasebook.fill([text], holes)) for text in phrasebook.texts(section, *keys)]


def goal(phrasebook: Phrasebook) -> list[str]:
    if told := written(phrasebook, "guide", "goal"):
        return told
    prose, sentences = Prose(phrasebook), []
    for place, criterion in enumerate(prose.checked.winner.criteria):
        if criterion.order is None:
            key, holes = "win_if", {"condition": _plainly(prose, criterion.value)}
        else:
            scored = prose.checked.meanings.get(criterion.value) == Builtin("score")
            key = f"{criterion.order}_score" if scored else criterion.order
            holes = {"value": prose.value(criterion.value)}
        text = prose.say(key, **holes)
        sentences.append(capital(prose.say("tie", rule=text) if place else text) + ".")
    return [" ".join(sentences)]


def _plainly(prose: Prose, condition: t.Expr) -> str:
    """A variable that only remembers a player says less than the occasions on which it is set."""
    outline = outline_of(prose.phrasebook.rules)
    if not isinstance(condition, t.Binary):
        return prose.claim(condition)
    if condition.operator == "and" and _remembered(outline, condition.left):
        return _plainly(prose, condition.right)
    if not (assignments := _remembered(outline, condition)):
        return prose.claim(condition)
    denied = condition.operator == "!=" and not isinstance(condition.right, t.NoneValue)
    speaker = Prose(prose.phrasebook, prose.say("rival")) if denied else prose
    occasions = dict.fromkeys(occasion(speaker, it) for it in assignments)
    is_clear = all(0 < len(it) <= _LONGEST_CLAUSE and not _LETTER.search(it) for it in occasions)
    return prose.series(occasions, "or") if is_clear else prose.claim(condition)


def _remembered(outline: Outline, test: t.Expr) -> list[t.Assign]:
    """Where the player is set whom `x != none`, `me == x` or `me != x` asks about."""
    if not isinstance(test, t.Binary) or test.operator not in ("==", "!="):
        return []
    variable = outline.variable_of(test.left) or outline.variable_of(test.right)
    sides = {test.left.span.text, test.right.span.text}
    is_asked = "me" in sides or (test.operator == "!=" and isinstance(test.right, t.NoneValue))
    if variable is None or not is_asked or outline.checked.types[variable] is not Basic.PLAYER:
        return []
    found = [it for it in outline.every(t.Assign) if outline.variable_of(it.target) is variable]
    return found if all(it.value.span.text == "me" for it in found) else []


def _way_back(phase: d.Phase) -> t.If | None:
    """The `if ...: go to ...` that keeps a game from running on past this phase."""
    last = phase.body[-1] if phase.body and phase.turns is None else None
    if isinstance(last, t.If) and any(isinstance(it, t.GoTo) for it in last.body[-1:]):
        return None if any(isinstance(it, t.GoTo) for it in last.otherwise) else last
    return None


def _cause(prose: Prose, node: t.Node, *, nearest: bool = False) -> str:
    if isinstance(node, t.If):
        return prose.claim(node.condition, denied=True)
    if isinstance(node, t.Expr):
        return _plainly(prose, node)
    if when := occasion(prose, node, nearest=nearest):
        return when
    home = outline_of(prose.phrasebook.rules).home(node)
    return prose.say("played", phase=prose.phrasebook.name(home))


def _causes(outline: Outline) -> Iterator[t.Node]:
    yield from (it for it in outline.every(t.End) if it.what == "game")
    closing = set[str]()
    for phase in reversed(outline.checked.phases):
        offered = {
            it.name.text
            for node in outline.reach(phase)
            if isinstance(node, t.Choose)
            for it in node.actions
        }
        actions = (it for name, it in outline.checked.actions.items() if name in offered)
        nodes = [*outline.reach(phase, *actions)]
        if (way_back := _way_back(phase)) is not None:
            yield way_back
        elif phase.turns is not None:
            yield from t.alternatives(phase.turns.until) if phase.turns.until else ()
            yield from (it for it in nodes if isinstance(it, t.End) and it.what == "phase")
        elif not any(isinstance(it, t.GoTo) and it.phase.text not in closing for it in nodes):
            closing.add(phase.name.text)
            continue
        elif not isinstance(phase.body[-1], t.GoTo):
            yield phase
        break
    yield from (it for it in outline.every(t.GoTo) if it.phase.text in closing)


def _about_anybody(phrasebook: Phrasebook) -> Prose:
    return Prose(phrasebook, Prose(phrasebook).say("some_player"))


def when_it_ends(phrasebook: Phrasebook) -> list[str]:
    if told := written(phrasebook, "guide", "end"):
        return told
    prose = _about_anybody(phrasebook)
    causes = dict.fromkeys(_cause(prose, it) for it in _causes(outline_of(phrasebook.rules)))
    return [prose.say("ends_when", cause=it) for it in causes or [prose.say("last_phase")]]


def why_it_ended(phrasebook: Phrasebook, game: Game) -> str:
    outline, span = outline_of(phrasebook.rules), ending(game)
    node = None if span is None else outline.at(span)
    last_phase = next(it for it in outline.checked.phases if it.name.text == game.view(None).phase)
    if not (isinstance(node, t.End) and node.what == "game"):
        ways_back = [it for it in _causes(outline) if isinstance(it, t.If)]
        node = ways_back[0] if ways_back else node
    home, ranks = outline.home(node or last_phase), game.result.ranks if game.result else ()
    tied = [f"{home} tied"] if len(ranks) > 1 and len(set(ranks)) == 1 else []
    if told := written(phrasebook, "endings", *tied, home):
        return told[0]
    ways_in = [it for it in outline.every(t.GoTo) if it.phase.text == last_phase.name.text]
    node = node or (ways_in[0] if len(ways_in) == 1 else None)
    prose = _about_anybody(phrasebook)
    turns = next((it.turns for it in reversed(outline.checked.phases) if it.turns), None)
    usual = "no_turns" if turns and turns.where and not turns.until else "last_phase"
    return prose.say("ended", cause=_cause(prose, node, nearest=True) if node else prose.say(usual))

"""The numbers by which `winner` ranks the seats, for those who may know them."""

from collections.abc import Iterator

from ...dsl.diagnostics import RulesError
from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ...dsl.tree.checked import Builtin, Checked, PendingArgument
from ...dsl.types import Basic, Many
from ..base.errors import RuleFault
from ..program.program import Question
from ..runtime import history
from .game import Game
from .ruleset import book_of

_UNTRACED = {Builtin(name) for name in ("cards", "zone", "pending")}
_SIZES = Builtin("count"), Builtin("empty")


def figures(game: Game, criterion: d.Criterion, viewer: int | None) -> dict[int, int]:
    """By seat. While the game goes on, only those that follow from what the viewer sees."""
    book, seats = book_of(game.rules), range(len(game.players))
    if book.checked.types[criterion.value] is not Basic.NUMBER:
        return {}
    seers = set() if game.over else set(_seers(book.checked, criterion.value, set()))
    known = [it for it in seats if not seers or (seers == {"me"} and it == viewer)]
    if not known:
        return {}
    questions, moment = [Question(criterion.value, seat) for seat in seats], game._moment
    try:
        engine = book.engine(len(seats), game.options, moment.engine.layout.surplus, questions)
    except RulesError:
        return {}
    found = {}
    for seat in known:
        try:
            events = engine.run(moment.state, engine.program.probes[questions[seat]]).events
        except RuleFault:  # It need have a value only at the end.
            continue
        *_, (_, told) = history.sited(engine, events)
        found[seat] = told[2]
    return found


def _seers(checked: Checked, e: t.Node, followed: set[d.Define]) -> Iterator[str]:
    """For each part that not all can see, "me" if its owner always can, and else "nobody".

    A warning may overlook a secret, and this may not: whatever is in doubt counts as hidden.
    """
    meanings, parts = checked.meanings, t.children(e)
    match meaning := meanings.get(e):
        case d.Define() if meaning not in followed:
            followed.add(meaning)
            yield from _seers(checked, meaning.value, followed)
        case Builtin() if meaning in _SIZES and isinstance(e, t.Call) and len(e.args) == 1:
            if isinstance(meanings.get(e.args[0]), d.Zone):
                parts = t.children(e.args[0])
        case d.Variable() if meaning.scope == "card" or _leads_to_cards(checked, meaning):
            yield "nobody"
        case d.Zone() if checked.card_sights or any(it.sights for it in checked.cards):
            yield "nobody"
        case d.Zone(sight=sight) | d.Variable(sight=sight) if sight is not None:
            if sight.condition is not None:
                yield "nobody"
            elif sight.audience != "all":
                pair = (getattr(e, "owner", None), sight.audience)
                mine = all(isinstance(it, t.Name) and meanings[it] == Builtin("me") for it in pair)
                yield "me" if mine and meaning.scope == "player" else "nobody"
        case Builtin() if meaning in _UNTRACED:
            yield "nobody"
    if isinstance(e, t.Can) or isinstance(meaning, PendingArgument):
        yield "nobody"
    for part in parts:
        yield from _seers(checked, part, followed)


def _leads_to_cards(checked: Checked, variable: d.Variable) -> bool:
    of = checked.types[variable]
    return (of.item if isinstance(of, Many) else of) in (Basic.CARD, Basic.ZONE)

"""What decides a game that is not won on points, as a name and a number for each seat."""

from attrs import evolve

from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ...dsl.tree.checked import Builtin, Checked, Local
from ..base.values import Message, View
from ..game.figures import figures
from ..game.game import Game
from ..game.ruleset import book_of
from .lines import plain
from .phrasebook import Phrasebook


def view_with_totals(phrasebook: Phrasebook, game: Game, seat: int | None) -> View:
    """The seat's view, with a note of each running total that it may know and does not show."""
    view, checked = game.view(seat), book_of(game.rules).checked
    first = checked.winner.criteria[0]
    meaning = checked.meanings.get(first.value)
    if game.over or meaning == Builtin("score") or isinstance(meaning, d.Variable):
        return view
    players, name = list(view.players), _label(phrasebook, checked, first.value)
    for owner, total in figures(game, first, seat).items():
        note = Message("{name}: {total}", {"name": name, "total": total})
        players[owner] = evolve(players[owner], notes=(note, *players[owner].notes))
    return evolve(view, players=tuple(players))


def final_totals(phrasebook: Phrasebook, game: Game) -> list[tuple[str, dict[int, int]]]:
    """Beside the score: the first thing that `winner` compares, and those that met a tie."""
    checked, seats = book_of(game.rules).checked, range(len(game.players))
    found, compared = [], list[dict[int, int]]()
    for criterion in checked.winner.criteria:
        if checked.meanings.get(criterion.value) == Builtin("score"):
            totals = dict(enumerate(game.result.scores))
        elif totals := figures(game, criterion, None):
            found.append((_label(phrasebook, checked, criterion.value), totals))
        compared.append(totals)
        if len({tuple(it.get(seat) for it in compared) for seat in seats}) == len(seats):
            break
    return found


def _label(phrasebook: Phrasebook, checked: Checked, e: t.Expr) -> str:
    """The designer's own word for what is counted, if there is one."""
    meaning = checked.meanings.get(e)
    match e:
        case t.Call(args=[inner]) if meaning in (Builtin("count"), Builtin("sum")):
            return _label(phrasebook, checked, inner)
        case t.Comprehension(item=inner):
            return _label(phrasebook, checked, inner)
        case t.Member(name=word) | t.Call(function=word) | (t.Name() as word):
            if not isinstance(meaning, Builtin | Local):
                return phrasebook.name(word.text)
    return plain(phrasebook.phrase("total"))

"""A stretch of play as data, which can be replayed quickly or written as a scenario."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from textwrap import indent

from attrs import frozen

from ...dsl.source import Source
from ..base.errors import DataError, RuleFault
from ..base.options import Setting, seated
from ..base.values import Move, to_text
from ..formats import notation
from ..game.game import Game, Opening
from ..game.inspection import moment_of, pick_for
from ..game.ruleset import Chance, Ruleset, begin, book_of, with_scenarios
from ..machine import rng
from ..runtime.engine import Engine
from .quoting import quoted, quoted_phrase, wrapped
from .runner import Outcome, run_scenarios
from .situations import Situation, givens, state_of
from .steps import IMPLIED_LIMIT

_PICKS_WRITTEN = 4
_ROLLS_WRITTEN = 100


@frozen
class Script:
    """With no `start`, it is played from the first phase.

    Chance comes from the seed, unless it was `asked`: then its outcomes are among the moves, and
    none is of a shuffle.
    """

    rules: Ruleset
    players: int
    options: Mapping[str, Setting]
    seed: int
    start: Situation | None = None
    moves: tuple[Move, ...] = ()
    asked: bool = False

    @property
    def engine(self) -> Engine:
        return book_of(self.rules).engine(self.players, self.options)

    def begin(self, chance: Chance = "seed") -> Game:
        engine, rules = self.engine, self.rules
        state, function = engine.blank(), engine.program.begin
        if self.start is not None:
            state, function = state_of(engine, self.start), engine.program.turns[self.start.phase]
        first = begin(engine, state, function, self.seed, chance)
        seats = seated(rules.title, rules.player_counts, self.players)
        return Game(Opening(rules, seats, self.options, self.seed, first), first)


@frozen
class _Made:
    """`offered` are the actions of the window that this move passes in."""

    seat: int | None
    action: str
    text: str
    offered: tuple[str, ...] = ()


def written(script: Script, title: str, ending: Sequence[str], *, closing: bool = False) -> str:
    """`closing` says that the ending makes the last passes by itself."""
    if changed := [name for name in script.options if name not in script.rules.options]:
        raise DataError(f"a scenario cannot set `{changed[0]}`; give it that value in the rules")
    steps, seeded = _steps(_explicit(_made(script), closing), script.asked)
    lines = [f"given {script.players} player{'s' * (script.players != 1)}"]
    lines += [
        f"given option {name} = {to_text(value)}"
        for name, value in script.options.items()
        if value != script.rules.options[name].default
    ]
    if seeded and script.seed:
        lines.append(f"given seed {script.seed % 2**64}")
    if script.start is not None:
        lines += givens(script.engine, script.start)
    return f"scenario {quoted(title)}:\n" + indent("\n".join([*lines, *steps, *ending]), "    ")


def outcomes(rules: Ruleset, text: str) -> list[Outcome]:
    """What `croupier test` would make of these scenarios."""
    source = Source("scenario", text + "\n")
    rules = with_scenarios(rules, source)
    own = [it for it in book_of(rules).checked.scenarios if it.span.source is source]
    return list(run_scenarios(rules, own))


def move_text(move: Move, game: Game) -> str:
    unclear = sum(str(other) == str(move) for other in game.moves()) > 1
    return quoted_phrase(notation.spelled_out(move) if unclear else str(move))


def _made(script: Script) -> list[_Made]:
    """Each move and outcome of chance, up to the one at which a rule fails, if one does."""
    made: list[_Made] = []
    seed, moves, picks = rng.signed(script.seed), list(script.moves[::-1]), 0
    with suppress(RuleFault):
        game = script.begin("ask")
        while picks < IMPLIED_LIMIT:
            moment = moment_of(game)
            if moment.pick is not None and not script.asked:
                seed, number = rng.pick(seed, moment.halt.a)
                shown = "" if moment.pick.verb == "shuffle" else _outcome(moment.outcome(number))
                made.append(_Made(None, moment.pick.verb, shown))
                pick_for(game, number)
                picks += 1
            elif moves:
                made.append(_move(game, moves[-1]))
                game.play(moves.pop())
                picks = 0
            else:
                break
    return made


def _outcome(move: Move) -> str:
    return quoted_phrase(to_text(move.values["value"]))


def _move(game: Game, move: Move) -> _Made:
    decision = moment_of(game).decision
    if decision is not None:
        passing = decision.window is not None and str(move) == "pass"
        return _Made(game.seat, move.action, move_text(move, game), decision.actions * passing)
    return _Made(None, move.action, _outcome(move))


def _explicit(made: Sequence[_Made], closing: bool) -> list[_Made]:
    """Without the passes that the step after them implies."""
    kept: list[_Made] = []
    following: _Made | None = None
    for each in reversed(made):
        if following is None:
            implied = closing
        else:
            implied = following.seat != each.seat or following.action not in each.offered
        if not (each.offered and implied):
            kept.append(each)
            following = following if each.seat is None else each
    return kept[::-1]


def _steps(made: Sequence[_Made], asked: bool) -> tuple[list[str], bool]:
    """The lines, and whether they leave anything to the seed. A long deal is left to it."""
    lines: list[str] = []
    seeded = False
    for run, move in _runs(made):
        texts = [each.text for each in run if each.action != "shuffle"]
        rolls = any(each.action == "roll" for each in run)
        if not asked and len(texts) > (_ROLLS_WRITTEN if rolls else _PICKS_WRITTEN):
            texts = []
        seeded |= len(texts) < len(run)
        if texts:
            lines.append(wrapped("chance:", texts, ", "))
        if move is not None:
            lines.append(f"player {move.seat}: {move.text}")
    return lines, seeded


def _runs(made: Sequence[_Made]) -> Iterator[tuple[list[_Made], _Made | None]]:
    """Each move, with the chance that comes before it."""
    run: list[_Made] = []
    for each in made:
        if each.seat is None:
            run.append(each)
        else:
            yield run, each
            run = []
    yield run, None

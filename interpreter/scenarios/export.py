"""A played game as a scenario."""

from attrs import evolve

from ...dsl.diagnostics import RulesError
from ..base.errors import DataError, UsageError
from ..base.values import SeatRef, to_text
from ..game.game import Game
from ..game.inspection import moment_of, opening_of
from ..game.replay import asking
from ..machine.instructions import Mode
from .scripts import Script, outcomes, written
from .situations import opens_turn, situation_of


def exported(game: Game, title: str = "") -> str:
    """It expects how the game stands now, and has been run."""
    opening, engine = opening_of(game), moment_of(game).engine
    if opening.first.picks:
        return exported(asking(game).game, title)
    if not game.exact:
        raise UsageError(
            "a sample that is not exact has no past, so it cannot be written as a scenario"
        )
    start = None if opening.position is None else situation_of(engine, opening.first.before)
    if engine.layout.surplus:
        raise DataError("this game has more cards than its rules, which a scenario cannot give")
    if start is not None and start.phase not in engine.program.turns:
        raise DataError("this game starts in a phase with no turns, which a scenario cannot give")
    moves, asked = tuple(move for _, move in game.history), bool(opening.first.mode & Mode.ASKING)
    script = Script(game.rules, len(game.players), game.options, game.seed, start, moves, asked)
    script = _after_shuffles(script, game) if asked else script
    title = title or f"a game of {game.rules.title}"
    text = written(script, title, _standing(game), closing=game.over)
    try:
        failure = outcomes(game.rules, text)[0].failure
    except RulesError as error:
        failure = str(error)
    if failure is not None:
        raise DataError(f"a scenario cannot repeat this game\n{failure}")
    return text


def _after_shuffles(script: Script, game: Game) -> Script:
    """A scenario cannot fix a shuffle, so it starts at the first turn after the last one."""
    history = game.history
    shuffles = [n for n, (seat, m) in enumerate(history) if seat is None and m.action == "shuffle"]
    if not shuffles:
        return script
    walked = game.rewind(shuffles[-1])
    for number, move in enumerate(script.moves[shuffles[-1] :], shuffles[-1] + 1):
        before = opens_turn(walked), walked.view(None).turns_played
        walked.play(move)
        if opens_turn(walked) and before != (True, walked.view(None).turns_played):
            start = situation_of(script.engine, moment_of(walked).turn_start())
            return evolve(script, start=start, moves=script.moves[number:])
    raise DataError("no turn has started since the last shuffle, which no seed can repeat")


def _standing(game: Game) -> list[str]:
    view = game.view(None)
    scores = [f"expect player {seat}'s score == {p.score}" for seat, p in enumerate(view.players)]
    # To expect a score would make everybody pass.
    if view.window is not None or not any(player.score for player in view.players):
        scores = []
    if game.over:
        winners = to_text(tuple(map(SeatRef, game.result.winners))) or "nobody"
        return [f"expect winners: {winners}", *scores]
    if game.seat is None:
        return [f"expect turn == player {view.turn}"]
    return [f"expect player {game.seat} is asked", *scores]

"""Who is being asked now. The engine asks a window's seats in turn; a table asks them at once."""

from attrs import define, field

from ...dsl.tree.declarations import Window
from ..base.errors import RuleFault
from ..base.values import PASS, Move
from ..game.game import Game
from ..game.ruleset import book_of


@define
class Round:
    """`asked` has, for each seat, the game as it would be if all before that seat had passed.

    The `ticket` tells this round from every other of its game.
    """

    ticket: int
    window: str | None
    first_come: bool
    asked: dict[int, Game]
    answers: dict[int, Move] = field(factory=dict)

    def waits_for(self, seat: int | None) -> bool:
        return seat in self.asked and seat not in self.answers

    def outcome(self, answers: dict[int, Move], *, expired: bool) -> list[Move] | None:
        """The moves to make, once the answers settle them.

        Where one reaction closes the window, the first to come does. Elsewhere all answers are
        awaited, and count in the window's own order for as long as they still fit. The seat whose
        answer no longer does is asked again, with those after it.
        """
        hurried = self.first_come and any(move.action != PASS for move in answers.values())
        if not (expired or hurried or answers.keys() >= self.asked.keys()):
            return None
        moves: list[Move] = []
        game = next(iter(self.asked.values())).copy()
        for seat, asked in self.asked.items():
            move = answers.get(seat) or _pass_of(asked)
            if game.seat != seat or move not in game.moves():
                break
            if moves and move.action != PASS and fault_of(game, move):
                break
            moves.append(move)
            if self.window is None or not _stays_open(game, move, self.window):
                break
        return moves


def fault_of(game: Game, move: Move) -> RuleFault | None:
    try:
        game.copy().play(move)
    except RuleFault as fault:
        return fault
    return None


def _stays_open(game: Game, move: Move, window: str) -> bool:
    """Makes the move, and tells whether the same opening of that window asks somebody next."""
    known = len(game.events(None))
    try:
        game.play(move)
    except RuleFault:
        return False
    reopened = any(event.kind == "window" for event in game.events(None, since=known))
    return not reopened and game.view(None).window == window


def _pass_of(game: Game) -> Move:
    return game.moves()[0]


def round_of(game: Game, ticket: int) -> Round:
    if game.seat is None:
        return Round(ticket, None, False, {})
    window, asked = game.view(None).window, {game.seat: game}
    while window is not None:
        game = game.copy()
        if not _stays_open(game, _pass_of(game), window) or game.seat is None or game.seat in asked:
            break
        asked[game.seat] = game
    rules = (hook.rule for hook in book_of(game.rules).checked.hooks)
    first_come = any(isinstance(r, Window) and r.name.text == window and r.until_one for r in rules)
    return Round(ticket, window, first_come, asked)

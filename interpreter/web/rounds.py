"""Who is being asked now. The engine asks a window's seats in turn; a table asks them at once."""

from attrs import define, field

from ...dsl.declarations import Window
from ..errors import RuleFault
from ..game import Game
from ..values import Move

PASS = "pass"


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

        Where one reaction closes the window, the first to come does. Elsewhere a reaction waits
        for the seats before it, which would otherwise lose their chance.
        """
        hurried = self.first_come and any(move.action != PASS for move in answers.values())
        moves = []
        for seat, game in self.asked.items():
            if seat not in answers and not (expired or hurried):
                return None
            moves.append(answers.get(seat) or _pass_of(game))
            if moves[-1].action != PASS:
                break
        return moves


def _pass_of(game: Game) -> Move:
    return game.moves()[0]


def round_of(game: Game, ticket: int) -> Round:
    if game.seat is None:
        return Round(ticket, None, False, {})
    window, asked = game.view(None).window, {game.seat: game}
    while window is not None:
        game, known = game.copy(), len(game.events(None))
        try:
            game.play(_pass_of(game))
        except RuleFault:
            break
        # Anything more than the pass itself means that this window has closed.
        if game.seat is None or game.seat in asked or len(game.events(None, since=known)) > 1:
            break
        if game.view(None).window != window:
            break
        asked[game.seat] = game
    rules = (hook.rule for hook in game.rules.checked.hooks)
    first_come = any(isinstance(r, Window) and r.name.text == window and r.until_one for r in rules)
    return Round(ticket, window, first_come, asked)

"""Who is being asked now. The engine asks a window's seats in turn; a table asks them at once."""

from collections.abc import Mapping, Sequence
from itertools import takewhile

from attrs import define, field, frozen

from ...dsl.tree.declarations import Window
from ..base.errors import RuleFault
from ..base.values import PASS, Move
from ..formats.notation import spelled_out
from ..game.game import Game
from ..game.latest import latest_events, window_of
from ..game.ruleset import book_of
from ..game.together import facing, is_together, sealed
from ..game.windows import might_react, mover_of, only_pass


@frozen
class Outcome:
    """Moves, and the game after them."""

    moves: Sequence[Move]
    game: Game

    @classmethod
    def of(cls, game: Game, moves: Sequence[Move]) -> "Outcome":
        """Of the seat to act. Those that end a `together` come with all its answers, in order."""
        game, together = game.copy(), is_together(game)
        for move in moves:
            held = len(sealed(game))
            game.play(move)
            if together and not sealed(game):
                return cls([made for _, made in game.history[-held - 1 :]], game)
        return cls(moves, game)


@define
class Round:
    """`asked` has, for each seat, the game as it would be if all before that seat had passed.

    In a `together`, it has the game with the answers that are `sealed` so far, facing that seat.

    The `ticket` is the number of moves before the round. The `idle` seats can only pass,
    which is a secret; the `suspects` might react, for all that a spectator knows. The `mover` made
    the move that the others are asked about.
    """

    ticket: int
    asked: dict[int, Game]
    idle: frozenset[int] = frozenset()
    window: str | None = None
    first_come: bool = False
    suspects: frozenset[int] = frozenset()
    mover: int | None = None
    answers: dict[int, Move] = field(factory=dict)
    together: bool = False
    sealed: Sequence[tuple[int, Move]] = ()

    def ticket_of(self, seat: int | None) -> int:
        """It tells a seat's question from every other, whatever the others answer meanwhile."""
        return self.ticket + sum(who == seat for who, _ in self.sealed)

    def supposed(self, seat: int) -> list[tuple[int, str]]:
        """The moves that lead from the start of the round to the game that a seat is `asked` in."""
        if self.window is None:
            return [(who, spelled_out(move)) for who, move in self.sealed]
        return [(who, PASS) for who in takewhile(lambda who: who != seat, self.asked)]

    def waits_for(self, seat: int | None) -> bool:
        return seat in self.asked and seat not in self.answers

    def is_closed_by(self, move: Move) -> bool:
        """Whether one answer settles a window, whatever the others are."""
        return self.first_come and move.action != PASS

    def outcome(self, answers: Mapping[int, Move]) -> Outcome:
        """Of a window. Silence is a pass, and reactions count in the window's own order for as long
        as they still fit. The seat whose answer no longer does is asked again, with those after
        it."""
        moves: list[Move] = []
        game = next(iter(self.asked.values())).copy()
        for seat, asked in self.asked.items():
            move = answers.get(seat) or _pass_of(asked)
            if game.seat != seat or move not in game.moves():
                break
            try:
                stays_open = _stays_open(game, move, self.window)
            except RuleFault:
                if not moves or move.action == PASS:
                    raise
                break
            moves.append(move)
            if not stays_open:
                break
        return Outcome(moves, game)


def fault_of(game: Game, move: Move) -> RuleFault | None:
    try:
        game.copy().play(move)
    except RuleFault as fault:
        return fault
    return None


def _stays_open(game: Game, move: Move, window: str | None) -> bool:
    """Makes the move, and tells whether the same opening of that window asks somebody next."""
    game.play(move)
    reopened = any(event.kind == "window" for event in latest_events(game, None))
    return not reopened and window_of(game) == window


def _pass_of(game: Game) -> Move:
    return game.moves()[0]


def _asked_in(window: str, game: Game) -> dict[int, Game]:
    asked: dict[int, Game] = {}
    while game.seat is not None and game.seat not in asked:
        asked[game.seat], game = game, game.copy()
        try:
            if not _stays_open(game, _pass_of(game), window):
                break
        except RuleFault:
            break
    return asked


def round_of(game: Game, ticket: int) -> Round:
    if game.seat is None:
        return Round(ticket, {})
    window = window_of(game)
    asked = _asked_in(window, game) if window else {it: facing(game, it) for it in game.seats}
    idle = frozenset(seat for seat, its in asked.items() if only_pass(its))
    if window is None:
        return Round(ticket, asked, idle, together=is_together(game), sealed=sealed(game))
    rules = (hook.rule for hook in book_of(game.rules).checked.hooks)
    first_come = any(isinstance(r, Window) and r.name.text == window and r.until_one for r in rules)
    suspects = frozenset(seat for seat, its in asked.items() if might_react(its))
    return Round(ticket, asked, idle, window, first_come, suspects, mover_of(game))

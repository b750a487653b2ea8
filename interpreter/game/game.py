"""A game in play."""

from __future__ import annotations

import os
import secrets
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from attrs import evolve, frozen

from ..base.arguments import described, plain
from ..base.errors import IllegalMove, RuleFault, UsageError
from ..base.files import checked_path
from ..base.options import Setting
from ..base.values import Event, Json, Message, Move, Player, Result, SeatRef, View
from ..formats import notation, positions, series
from ..machine.instructions import State
from ..runtime import readings, views
from ..runtime.ballot import Answer, Ballot
from ..runtime.history import Step
from ..runtime.moment import Moment

if TYPE_CHECKING:
    from .ruleset import Ruleset

_SEED_LIMIT = 2**64
_HISTORY_LIMIT = 16_000_000


def checked_seed(seed: int | None) -> int:
    if seed is None:
        return secrets.randbits(48)
    number = plain(seed)
    if isinstance(number, bool) or not isinstance(number, int) or abs(number) >= _SEED_LIMIT:
        raise UsageError("a seed is a whole number that fits in 64 bits")
    return number


@frozen
class Opening:
    """How a game began.

    An exact sample leaves its `first` moment and `position` `unwritten` until they are asked for.
    One that is not exact began at a moment that no history is known to lead to.
    """

    rules: Ruleset
    players: tuple[Player, ...]
    options: Mapping[str, Setting]
    seed: int
    first: Moment
    position: Json = None
    warnings: tuple[str, ...] = ()
    exact: bool = True
    unwritten: Callable[[], tuple[Moment, Json]] | None = None

    def written(self) -> Opening:
        if self.unwritten is None:
            return self
        first, position = self.unwritten()
        return evolve(self, first=first, position=position, unwritten=None)


class Game:
    """A game in play. `Ruleset.new_game`, `Ruleset.from_position` and `resume` make one."""

    __slots__ = ("_ballot", "_moment", "_opening", "_step")

    def __init__(
        self,
        opening: Opening,
        moment: Moment,
        step: Step | None = None,
        ballot: Ballot | None = None,
    ) -> None:
        self._ballot = ballot or _ballot_at(moment)
        self._opening = opening
        self._moment = moment
        self._step = step or Step(None, None, None, moment.halt.events)

    def __repr__(self) -> str:
        return f"<Game of {self.rules.title!r}, {'over' if self.over else f'seat {self.seat}'}>"

    @property
    def rules(self) -> Ruleset:
        """The ruleset by which the game is played."""
        return self._opening.rules

    @property
    def players(self) -> tuple[Player, ...]:
        """Who sits in each seat."""
        return self._opening.players

    @property
    def options(self) -> dict[str, Setting]:
        """The value of every option, the defaults included."""
        return dict(self._opening.options)

    @property
    def seed(self) -> int:
        """The seed of its shuffles and rolls, as given or as drawn."""
        return self._opening.seed

    @property
    def warnings(self) -> tuple[str, ...]:
        """What was odd about the position that the game began from."""
        return self._opening.warnings

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return self._moment.over

    @property
    def seat(self) -> int | None:
        """The seat to act. None at the end, or when chance is asked."""
        return self._moment.seat if self._ballot is None else next(iter(self._ballot.waiting))

    @property
    def seats(self) -> tuple[int, ...]:
        """Every seat that is to decide now. Several may answer in any order."""
        if self._ballot is not None:
            return tuple(self._ballot.waiting)
        return () if self._moment.seat is None else (self._moment.seat,)

    def _asked(self, seat: int | None = None) -> Moment:
        """The moment at which a seat has its question. It is `seat` unless given."""
        if seat is not None and self._checked(seat) not in self.seats:
            reason = notation.GAME_OVER if self.over else notation.NOT_ASKED
            raise IllegalMove(Message(reason, {"player": SeatRef(int(seat))}))
        if self._ballot is None:
            return self._moment
        waiting = self._ballot.waiting
        return next(iter(waiting.values())) if seat is None else waiting[seat]

    @property
    def result(self) -> Result:
        """How the game ended. Raises `UsageError` until it has."""
        if not self.over:
            raise UsageError("the game has no result yet")
        return readings.result(self._moment.engine, self._moment.state)

    def moves(self, *, seat: int | None = None) -> list[Move]:
        """The legal moves of the seat to act, or of that `seat`, in order of `id`."""
        if seat is None and self._ballot is None:
            return self._moment.moves()
        return self._asked(seat).moves() if self._checked(seat) in (None, *self.seats) else []

    def chances(self) -> list[tuple[Move, float]]:
        """With `chance="ask"`, the outcomes that `play` takes now, each with its probability."""
        return [(move, probability) for move, _, probability in self._moment.outcomes()]

    def parse(
        self,
        text: str,
        *,
        aliases: Mapping[str, Sequence[str]] | None = None,
        seat: int | None = None,
    ) -> Move:
        """The legal move that a text means. Raises `IllegalMove`, with the reason, if none.

        `aliases` gives other spellings for the rules' own words.
        """
        return series.as_one(self._read(text, seat, aliases or {}))

    def _read(
        self, text: str, seat: int | None, aliases: Mapping[str, Sequence[str]]
    ) -> list[Move]:
        if not isinstance(text, str):
            raise UsageError("a move is a `Move` or its text")
        parse = partial(notation.parse, players=self.players, aliases=aliases)
        return series.moves(self._asked(seat), text, parse)

    def play(self, move: Move | str, *, seat: int | None = None) -> None:
        """Makes a move, for the seat to act or for that `seat`.

        After an `IllegalMove` or a `RuleFault` nothing has changed.
        """
        moment = self._moment if seat is None and self._ballot is None else self._asked(seat)
        if isinstance(move, Move) and (answer := moment.answer_for(move)) is not None:
            self._advance(move, answer, moment.seat)
            return
        game = self.copy()
        for each in self._read(str(move) if isinstance(move, Move) else move, seat, {}):
            answer = game._asked(moment.seat).answer_for(each)
            assert answer is not None
            game._advance(each, answer, moment.seat)
        self._moment, self._step, self._ballot = game._moment, game._step, game._ballot

    def _advance(self, move: Move, answer: State, seat: int | None = None) -> None:
        if self._ballot is None:
            moment, step = _stepped(self._moment, self._step, move, answer)
        else:
            ballot = self._ballot.answered(self.seats[0] if seat is None else seat, move, answer)
            if ballot.waiting:
                self._ballot = ballot
                return
            moment, step = self._moment, self._step
            for _, made, cue in ballot.answers:
                moment, step = _stepped(moment, step, made, cue)
        self._ballot = _ballot_at(moment) if moment.engine.together else None
        self._moment, self._step = moment, step

    def _held_back(self) -> list[Answer]:
        return [] if self._ballot is None else self._ballot.answers

    def view(self, seat: int | None) -> View:
        """What a seat may know now. None is a spectator."""
        view = views.view(self._moment, self._opening.players, self._checked(seat))
        if self._ballot is None:
            return view
        own = (move for who, move, _ in self._held_back() if who == view.seat)
        sealed = (Event("sealed", view.seat, move.action, move.values) for move in own)
        return evolve(view, deciding=self.seat, pending=(*view.pending, *sealed))

    def events(self, seat: int | None, *, since: int = 0) -> list[Event]:
        """What a seat has witnessed, less the first `since` events. None is a spectator."""
        if not isinstance(skipped := plain(since), int) or skipped < 0:
            raise UsageError("`since` is how many events to leave out, 0 or more")
        return self._step.witnessed(self._moment.engine, self._checked(seat), skipped)

    def handle(self, seat: int) -> Handle:
        """That seat's side of the game and no more, as a bot is given it."""
        if (number := self._checked(seat)) is None:
            raise UsageError("a handle is for a seat, and a spectator has none")
        return Handle(self, number)

    def copy(self) -> Game:
        """An independent game with the same past and the same future."""
        return Game(self._opening, self._moment, self._step, self._ballot)

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Game:
        return self.copy()

    def __reduce__(self) -> tuple[object, ...]:
        from . import pickles  # which needs this module

        return pickles.of_game(self)

    def sample(self, seat: int | None, *, seed: int | None = None) -> Game:
        """A game that could have been played, for all that this seat has witnessed.

        It gives the seat the same events, view and moves, and depends on nothing but those and the
        seed. See `exact`.
        """
        from .samples import sample  # which needs this module

        return sample(self, self._checked(seat), checked_seed(seed))

    @property
    def exact(self) -> bool:
        """False for a sample that fits only the present view, as no whole history was found in
        time. Such a game has no past: it cannot be rewound or saved."""
        return self._opening.exact

    @property
    def history(self) -> list[tuple[int | None, Move]]:
        """The moves so far, each with its seat, or with None for an outcome of chance."""
        return [(seat, move) for seat, move, _ in (*self._step.moves(), *self._held_back())]

    def rewind(self, length: int) -> Game:
        """A new game that has only the first `length` moves of this one."""
        opening, history = self._begun("rewound"), [*self._step.moves(), *self._held_back()]
        if not isinstance(plain(length), int) or not 0 <= length <= len(history):
            raise UsageError(f"the game can be rewound to between 0 and {len(history)} moves")
        game = Game(opening, opening.first)
        for seat, move, answer in history[:length]:
            game._advance(move, answer, seat)
        return game

    @property
    def at_turn_start(self) -> bool:
        """Whether nobody has moved yet in this turn, so that there is a `position`."""
        fresh = self._moment.state[self._moment.engine.layout.memory.fresh.start]
        return bool(fresh) and not self._held_back()

    def position(self) -> dict[str, Json]:
        """The start of this turn, ready for JSON. It shows every hidden card."""
        if not self.at_turn_start:
            raise UsageError("a position is the start of a turn, and this is not one")
        moment = self._moment
        return positions.write(moment.engine, moment.turn_start(), self.players, self.options)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a file that `resume` opens. If that fails, an older file is left whole."""
        from . import loader  # which needs this module

        moves = [move for _, move, _ in self._step.moves()]
        answers = [(seat, move) for seat, move, _ in self._held_back()]
        loader.write(checked_path(path), self._begun("saved"), moves, answers)

    def _begun(self, verb: str) -> Opening:
        if not self.exact:
            raise UsageError(f"a sample that is not exact has no past, so it cannot be {verb}")
        return self._opening.written()

    def _checked(self, seat: int | None) -> int | None:
        count, number = len(self._opening.players), seat if type(seat) is int else plain(seat)
        if number is None or (isinstance(number, int) and 0 <= number < count):
            return number
        raise UsageError(f"there is no seat {described(seat)}; they are 0 to {count - 1}")


def _ballot_at(moment: Moment) -> Ballot | None:
    is_together = moment.seat is not None and moment.halt.site in moment.engine.together
    return Ballot.opened(moment) if is_together else None


def _stepped(moment: Moment, step: Step, move: Move, answer: State) -> tuple[Moment, Step]:
    following = moment.after(answer)
    step = Step(step, moment.seat, move, following.halt.events, answer)
    if step.told > _HISTORY_LIMIT:
        where = (moment.decision or moment.engine.program.checked.players).span
        raise RuleFault("too much has happened in this game to keep a record of it", where)
    return following, step


def reopened(
    game: Game,
    *,
    players: tuple[Player, ...] | None = None,
    warnings: tuple[str, ...] | None = None,
) -> Game:
    """The same game, with other players or warnings."""
    opening = evolve(
        game._opening,
        players=players or game.players,
        warnings=game.warnings if warnings is None else warnings,
    )
    return Game(opening, game._moment, game._step, game._ballot)


def play_stored(game: Game, text: str) -> None:
    """Makes a move of a save or a journal, which may be a stray `done`."""
    moment = game._asked()
    stray = moment.stray_answer() if text == "done" else None
    if stray is None or any(str(move) == text for move in moment.moves()):
        game.play(text)
    else:
        done = next(form for form in moment.engine.program.forms if form.name == text)
        game._advance(moment.engine.moves[done.first_id], stray)


class Handle:
    """All that a bot or a remote player is given: one seat's side of a game."""

    def __init__(self, game: Game, seat: int) -> None:
        self._game = game
        self._seat = seat

    def __reduce__(self) -> tuple[object, ...]:
        """It travels with a sample in place of the game, so that it takes no secret along."""
        return Handle, (self.sample(seed=0), self._seat)

    def __copy__(self) -> Handle:
        return Handle(self._game, self._seat)

    def __deepcopy__(self, memo: object) -> Handle:
        return Handle(self._game.copy(), self._seat)

    @property
    def seat(self) -> int:
        """The seat that this handle is for."""
        return self._seat

    def view(self) -> View:
        """What the seat may know now."""
        return self._game.view(self._seat)

    def events(self, *, since: int = 0) -> list[Event]:
        """What the seat has witnessed, less the first `since` events."""
        return self._game.events(self._seat, since=since)

    def moves(self) -> list[Move]:
        """The seat's legal moves: none unless it is to act."""
        return self._game.moves(seat=self._seat)

    def sample(self, *, seed: int | None = None) -> Game:
        """A whole game that fits all that the seat knows, to think ahead in."""
        return self._game.sample(self._seat, seed=seed)

"""Samples as games, and the samplers that are kept to make the next ones quickly."""

from __future__ import annotations

import math
import threading
from collections import Counter
from functools import cached_property

from attrs import define, evolve, field, frozen

from ..base.errors import UsageError
from ..base.values import Json
from ..formats import positions
from ..machine import rng
from ..machine.instructions import GENERATOR, State, answer
from ..runtime.history import Step
from ..runtime.moment import Moment
from ..sampling.sampler import Past, Sampler, World
from .game import Game, Opening

_SAMPLERS_KEPT = 4


@define
class Exactness:
    """How many samples were `drawn`. `fallbacks` are by the line, as `file:number`, of the last
    decision that a whole history was found for."""

    drawn: int = 0
    fallbacks: Counter[str] = field(factory=Counter)

    def __add__(self, other: Exactness) -> Exactness:
        return Exactness(self.drawn + other.drawn, self.fallbacks + other.fallbacks)

    def __str__(self) -> str:
        if not self.fallbacks:
            return f"all {self.drawn:,} samples of what is hidden were exact"
        share, ((place, _),) = self.fallbacks.total() / self.drawn, self.fallbacks.most_common(1)
        return (
            f"{self.fallbacks.total():,} of {self.drawn:,} samples of what is hidden ({share:.1%}) "
            f"fitted only the present view, most often after {place}"
        )

    def to_dict(self) -> dict[str, Json]:
        places: Json = {**self.fallbacks}
        return {"drawn": self.drawn, "fallbacks": self.fallbacks.total(), "places": places}


class Sampling:
    """One seat's samples of one game."""

    def __init__(self, game: Game, seat: int | None, exactness: Exactness | None = None) -> None:
        self.exactness = exactness or Exactness()
        self.seat = seat
        self._game = game.copy()
        self._sampler: Sampler | None = None
        self._restarted: Sampler | None = None

    def is_at(self, game: Game, seat: int | None) -> bool:
        return game._step is self._game._step and seat == self.seat

    def follow(self, game: Game) -> None:
        """If it is a later moment of the same game, what was found so far is built on. The samples
        then depend on the moments at which there were earlier ones too."""
        last = self._game
        self._game = game.copy()
        if game._step is not last._step:
            self._restarted = None
            if (
                self._sampler
                and last.seat is not None
                and any(s is last._step for s in game._step.back())
            ):
                self._sampler.follow(_past(game))
            else:
                self._sampler = None

    def world(self, seed: int, deadline: float = math.inf) -> World | None:
        """None if nothing is hidden, so that the game is its own sample."""
        game, engine = self._game, self._game._moment.engine
        if not engine.program.has_secrets:
            return None
        self.exactness.drawn += 1
        self._sampler = self._sampler or Sampler(engine, self.seat, _past(game), exact=game.exact)
        world = None if self._restarted else self._sampler.draw(seed, deadline)
        if world is None:
            self._restarted = self._restarted or Sampler(
                engine, self.seat, _recent(game), exact=False
            )
            world = self._restarted.draw(seed, deadline)
        if world is None:
            raise UsageError("no game was found that looks like this one to that seat")
        if (stuck := self._sampler.stuck) is not None:
            self.exactness.fallbacks[f"{stuck.source.name}:{stuck.line}"] += 1
        return world

    def moment(self, seed: int, deadline: float) -> Moment:
        """Of a sample, for a search, which brings its own luck."""
        world = self.world(seed, deadline)
        return self._game._moment if world is None else _arrived(self._game, world, seed)

    def draw(self, seed: int) -> Game:
        game, world = self._game, self.world(seed)
        moment = _reseeded(game._moment, seed) if world is None else _arrived(game, world, seed)
        exact = game.exact if world is None else world.exact
        opening = Opening(game.rules, game.players, game.options, seed, moment, exact=exact)
        if not exact:
            return self._answered(Game(opening, moment, Step.break_after(game._step, self.seat)))
        past = _Unwritten(game, opening, world)
        opening = Opening(
            game.rules, game.players, game.options, seed, moment, unwritten=past.start
        )
        return self._answered(Game(opening, moment, Step.later(past.step)))

    def _answered(self, world: Game) -> Game:
        """With the seat's own answers to a `together`, and any for the others that are done."""
        game, generator = self._game, rng.output(world.seed, -3)
        for seat, move, _ in game._held_back():
            if seat == self.seat and move in world.moves(seat=seat):
                world.play(move, seat=seat)
        for seat in world.seats:
            while seat not in game.seats and seat in world.seats and len(world.seats) > 1:
                moves = world.moves(seat=seat)
                generator, index = rng.pick(generator, len(moves))
                world.play(moves[index], seat=seat)
        return world


@frozen(slots=False)
class _Unwritten:
    """A sample's past takes a whole replay, and most are never asked for theirs."""

    game: Game
    opening: Opening
    world: World | None

    @cached_property
    def _played(self) -> Game:
        return _replayed(self.game, self.opening, self.world)

    def start(self) -> tuple[Moment, Json]:
        return self._played._opening.first, self._played._opening.position

    def step(self) -> Step:
        return self._played._step


class _Kept(threading.local):
    def __init__(self) -> None:
        self.samplings: list[Sampling] = []


_KEPT = _Kept()


def sample(game: Game, seat: int | None, seed: int) -> Game:
    kept = _KEPT.samplings
    sampling = next((it for it in kept if it.is_at(game, seat)), None) or Sampling(game, seat)
    kept[:] = [sampling, *(it for it in kept if it is not sampling)][:_SAMPLERS_KEPT]
    sampling.follow(game)
    return sampling.draw(seed)


def _past(game: Game) -> Past:
    first, made = game._opening.written().first, game._step.moves()
    moves = [(move.id, cue) for seat, move, cue in made if seat is not None]
    picks = [*first.picks[first.first_pick :], *(cue[0] for seat, _, cue in made if seat is None)]
    return Past(first.before, first.cue, moves, picks, first.asks)


def _recent(game: Game) -> Past:
    """The game since its latest turn or phase began."""
    past, moments = _past(game), [game._opening.written().first]
    made = game._step.moves()
    for _, _, cue in made:
        moments.append(moments[-1].after(cue))
    for number, moment in reversed(list(enumerate(moments))):
        if restarts := moment.restarts():
            (state, function, used), later = restarts[-1], made[number:]
            moves = [(move.id, cue) for seat, move, cue in later if seat is not None]
            picks = [*moment.picks[used:], *(cue[0] for seat, _, cue in later if seat is None)]
            return Past(state, function, moves, picks, past.asks)
    return past


def _seeded(state: State, seed: int) -> State:
    state = state[:]
    state[GENERATOR] = rng.signed(seed)
    return state


def _arrived(game: Game, world: World, seed: int) -> Moment:
    """The sample's present moment, from the state before its last step."""
    engine, mode = game._moment.engine, game._moment.mode
    ((cue, picks),) = world.steps(only_last=True)
    if not game._moment.asks:
        return Moment(engine, _seeded(world.last, seed), cue, mode, picks)
    moment = Moment(engine, _seeded(world.last, seed), cue, mode)
    for pick in picks:
        moment = moment.after(answer(pick))
    return moment


def _reseeded(moment: Moment, seed: int) -> Moment:
    picks = () if moment.asks else moment.picks_made()
    return Moment(moment.engine, _seeded(moment.before, seed), moment.cue, moment.mode, picks)


def _replayed(game: Game, opening: Opening, world: World | None) -> Game:
    """A sample played from its start, which gives it its history and its events."""
    begun, asks = game._opening.written(), game._moment.asks
    state, cue, cues, picks = begun.first.before, begun.first.cue, list[State](), list[int]()
    if world is None:
        cues, moment = [cue for _, _, cue in game._step.moves()], begun.first
        for each in (*cues, None) if not asks else ():
            picks += moment.picks_made()
            moment = moment if each is None else moment.after(each)
    else:
        state = world.first
        for number, (answered, made) in enumerate(world.steps()):
            cues += [answered] if number and not isinstance(answered, int) else []
            cues += map(answer, made if asks else ())
            picks += () if asks else made
    first = Moment(begun.first.engine, _seeded(state, opening.seed), cue, begun.first.mode, picks)
    position = begun.position and positions.write(first.engine, state, game.players, game.options)
    replay = Game(evolve(opening, first=first, position=position), first)
    for each in cues:
        replay._advance(replay._asked().move_of(each), each)
    return replay

"""Rulesets and games for another process. Unlike a save, a pickle is for the same release only."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from attrs import evolve

from ...dsl.source import Source
from ..base.values import Event, Move
from ..formats.sources import SavedShelf
from ..machine.instructions import Cue, State
from ..runtime.history import Step
from ..runtime.moment import Moment
from . import loader
from .game import Game, Opening
from .ruleset import Ruleset, assemble, book_of

Reduced = tuple[object, ...]
# What a moment comes of, but for its engine.
_Origin = tuple[State, Cue, int, Sequence[int], int]
_Made = tuple[int | None, Move | None, State, "State | None"]


def of_rules(rules: Ruleset) -> Reduced:
    names, files = loader.shelved(rules)
    return _rules, (tuple(names), tuple(files.items()))


@lru_cache(16)
def _rules(names: tuple[str, ...], files: tuple[tuple[str, str], ...]) -> Ruleset:
    """A worker that is sent many games checks and compiles their rules once."""
    shelf = SavedShelf({name: Source(name, text) for name, text in files})
    return assemble([source for name in names if (source := shelf.named(name))], shelf)


def of_game(game: Game) -> Reduced:
    """Of the true game that an inexact sample was drawn from, only what its seat witnessed."""
    opening, engine = game._opening.written(), game._moment.engine
    made: list[_Made] = []
    recalled: dict[int | None, list[Event]] = {}
    for step in game._step.back():
        made.append((step.seat, step.move, step.events, step.answer))
        if step.move is None and step.parent is not None:
            recalled = {seat: step.parent.witnessed(engine, seat, 0) for seat in (step.seat, None)}
            break
    bare = evolve(opening, first=None)  # type: ignore[arg-type]
    origins = _origin(opening.first), _origin(game._moment)
    return _game, (bare, engine.layout.surplus, origins, made, recalled, game._held_back())


def _origin(moment: Moment) -> _Origin:
    return moment.before, moment.cue, moment.mode, moment.picks, moment.first_pick


def _game(
    bare: Opening,
    surplus: Sequence[int],
    origins: Sequence[_Origin],
    made: Sequence[_Made],
    recalled: dict[int | None, list[Event]],
    held_back: Sequence[tuple[int, Move, State]],
) -> Game:
    engine = book_of(bare.rules).engine(len(bare.players), bare.options, surplus)
    first, moment = (Moment(engine, *origin) for origin in origins)
    step = Step.recalled(recalled) if recalled else None
    for each in reversed(made):
        step = Step(step, *each)
    game = Game(evolve(bare, first=first), moment, step)
    for seat, move, answer in held_back:
        game._advance(move, answer, seat)
    return game

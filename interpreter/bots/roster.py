"""The kinds of bot: those that are built in, with their budgets, and a user's own."""

import hashlib
import importlib
import math
import os
import pkgutil
import re
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from random import Random
from typing import Protocol, runtime_checkable

from attrs import field, frozen

from ...dsl.diagnostics import CroupierError, printable, suggestion
from ..base.errors import IllegalMove, UsageError
from ..base.values import Move, Player
from ..game.game import Game, Handle, checked_seed
from ..game.warmth import seat_at_table
from . import imports
from .mcts import MctsBot, Mind

HUMAN = "human"
DEFAULT_BOT = "mcts"
DEFAULT_ITERATIONS = 400

_ITERATION_LIMIT = 1_000_000
_SECONDS_LIMIT = 600
# People are not kept waiting for longer than this, though a search that is cut short won't repeat.
_AT_TABLE = 4000, 1.0
_BUDGET = re.compile(r"mcts=(?:(?P<iterations>\d{1,9})|(?P<seconds>\d{1,9}(?:\.\d{1,9})?)s)")
_RESERVED = ("human", "bot", "random", "mcts")
_NOT_THEIRS = ("<", imports.__file__, pkgutil.__file__, os.path.dirname(importlib.__file__))


@runtime_checkable
class Bot(Protocol):
    """Anything that can play a seat."""

    def choose(self, handle: Handle) -> Move | str:
        """One of `handle.moves()`, or its text."""


class BuiltInBot(Protocol):
    """What `bot` gives: a `Bot` that always answers with a `Move`."""

    def choose(self, handle: Handle) -> Move:
        """One of `handle.moves()`."""


class BotError(CroupierError):
    """A user's own bot cannot be loaded, has failed, or has made an illegal move."""


@frozen
class RandomBot:
    """Makes each legal move with the same chance."""

    generator: Random

    def choose(self, handle: Handle) -> Move:
        moves = handle.moves()
        # Of the generator's methods, only `random` is the same in every version of Python.
        return moves[int(self.generator.random() * len(moves))]


def _built_in(
    kind: str, generator: Random, mind: Mind, *, at_table: bool = False
) -> RandomBot | MctsBot | None:
    if kind == "random":
        return RandomBot(generator)
    if kind == "mcts":
        iterations, seconds = _AT_TABLE if at_table else (DEFAULT_ITERATIONS, math.inf)
        return MctsBot(generator, iterations, seconds, mind)
    if budget := _BUDGET.fullmatch(kind):
        if 0 < int(budget["iterations"] or 0) <= _ITERATION_LIMIT:
            return MctsBot(generator, int(budget["iterations"]), math.inf, mind)
        if 0 < float(budget["seconds"] or 0) <= _SECONDS_LIMIT:
            return MctsBot(generator, _ITERATION_LIMIT, float(budget["seconds"]), mind)
    return None


def bot_kind(player: Player) -> str:
    """The kind of bot in a seat that may say only `bot`."""
    return DEFAULT_BOT if player.kind == "bot" else player.kind


def bot(kind: str, *, seed: int | None = None) -> BuiltInBot:
    """A built-in bot: `random`, `mcts`, `mcts=500` (iterations) or `mcts=0.5s`."""
    made = _built_in(str(kind), Random(checked_seed(seed)), Mind())
    if made is None:
        raise UsageError(Roster().unknown(str(kind)))
    return made


@frozen
class Roster:
    """`own` holds a user's bots by kind. Only the user's own call names code: no file does."""

    own: Mapping[str, Bot] = field(factory=dict)
    at_table: bool = False
    entries: tuple[str, ...] = ()

    @classmethod
    def loading(cls, entries: Sequence[str], *, at_table: bool = False) -> "Roster":
        """From the values of `--bot`, each `KIND=FILE.py:NAME` or `KIND=MODULE:NAME`."""
        own = {}
        for entry in entries:
            kind, _, place = (part.strip() for part in entry.partition("="))
            if not kind.isidentifier() or kind.casefold() in _RESERVED or ":" not in place:
                raise UsageError(f"--bot takes a new KIND=FILE.py:NAME, not `{entry}`")
            own[kind.casefold()] = _loaded(place)
        return cls(own, at_table, tuple(entries))

    def prepare(self, game: Game, *others: str) -> None:
        """For a game at a table, where nobody is to wait for the compiler. `others` are kinds that
        play it beside those of its seats."""
        kinds = (*others, *map(bot_kind, game.players))
        seat_at_table(game, searching=any(kind.startswith("mcts") for kind in kinds))

    def knows(self, kind: str) -> bool:
        return kind in self.own or _built_in(kind, Random(0), Mind()) is not None

    def unknown(self, kind: str) -> str:
        """What to say of a kind that it does not know."""
        near = "" if "=" in kind else suggestion(kind, ["human", "random", "mcts", *self.own])
        hint = near or (
            f"write human, random, mcts, mcts=500 (up to {_ITERATION_LIMIT:,} iterations), "
            f"mcts=0.5s (up to {_SECONDS_LIMIT}), or a kind that --bot gives"
        )
        return printable(f"`{kind[:60]}` is no kind of seat; {hint}")

    def choose(
        self, kind: str, game: Game, moves_made: int, mind: Mind, seat: int | None = None
    ) -> Move:
        """The move of a bot of that kind, for the seat to act or for that `seat`.

        One `mind` serves one game. The hash keeps the game's own seed, and with it the shuffles,
        from the bot.
        """
        seat = game.seat if seat is None else seat
        assert seat is not None
        handle = game.handle(seat)
        if kind in self.own:
            with _blamed(f"the bot `{kind}`"):
                return game.parse(str(self.own[kind].choose(handle)), seat=seat)
        if len(moves := handle.moves()) == 1:
            return moves[0]
        digest = hashlib.sha256(f"{game.seed} {seat} {moves_made}".encode()).digest()
        made = _built_in(kind, Random(int.from_bytes(digest)), mind, at_table=self.at_table)
        if made is None:
            raise UsageError(self.unknown(kind))
        return made.choose(handle)


def _loaded(place: str) -> Bot:
    source, _, name = place.rpartition(":")
    with _blamed(f"--bot: `{place}`"):
        found = imports.imported(source, name)
        made = found() if isinstance(found, type) else found
    if not isinstance(made, Bot):
        raise BotError(f"--bot: `{place}` is no class or object with a method `choose`")
    return made


@contextmanager
def _blamed(who: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Past this function and its caller, the first frame is the user's own.
        frames = traceback.extract_tb(error.__traceback__)[2:]
        if isinstance(error, IllegalMove) and frames[0].name == "parse":
            raise BotError(f"{who} made an illegal move: {error}") from None
        frames = [frame for frame in frames if not frame.filename.startswith(_NOT_THEIRS)]
        own = [frame for frame in frames if frame.filename == frames[0].filename]
        where = f" at {own[-1].filename}:{own[-1].lineno}" if own else ""
        raise BotError(f"{who} failed{where}: {type(error).__name__}: {error}") from error

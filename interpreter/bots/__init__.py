"""Players that are programs. A bot is given a handle on one seat, never the game."""

import hashlib
import random
from collections.abc import Callable, Mapping
from typing import Protocol

from attrs import frozen

from ..game import Handle
from ..values import Move


class Bot(Protocol):
    def choose(self, handle: Handle) -> Move: ...


@frozen
class RandomBot:
    """Makes each legal move with the same chance."""

    generator: random.Random

    def choose(self, handle: Handle) -> Move:
        moves = handle.moves()
        # Of the generator's methods, only `random` is the same in every version of Python.
        return moves[int(self.generator.random() * len(moves))]


BOTS: Mapping[str, Callable[[random.Random], Bot]] = {"random": RandomBot}
DEFAULT_BOT = "random"


def bot_for(kind: str, *, seed: int, seat: int, moves_made: int) -> Bot:
    """The bot for one decision of the game with this seed.

    It carries nothing over from earlier decisions, so a resumed or rewound game has the same
    future. The hash keeps the game's own seed, and with it the shuffles, from the bot.
    """
    digest = hashlib.sha256(f"{seed} {seat} {moves_made}".encode()).digest()
    return BOTS[kind](random.Random(int.from_bytes(digest)))

"""The fixed sizes that learning programs need, and a seat's side of a game in those terms."""

from __future__ import annotations

import threading
from array import array
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..base.errors import IllegalMove, UsageError
from ..base.values import Message, Move, Value
from ..machine.instructions import OFFER_LIMIT
from ..machine.kernel import compiled
from ..program.layout import NONE
from ..tensors.batch import Batch, Games
from ..tensors.observer import LARGEST_NUMBER, Observer
from ..tensors.recall import Recall
from ..tensors.speller import FEW_MOVES, ILLEGAL, UNFINISHED, Speller
from .game import Game, Handle

__all__ = ["FRESH", "LARGEST_NUMBER", "Actions", "Batch", "Draft", "Spaces"]

Actions = Literal["ids", "compact"]
# The words of a move that are chosen so far, as the id of a move and how many of its words.
Draft = tuple[int, int]
FRESH: Draft = (0, 0)

_OBSERVATION_LIMIT = 10_000_000


class _Kernels(threading.local):
    observer: Observer
    speller: Speller
    written: array[float]
    numbers: NDArray[np.float32]
    is_native: bool | None = None


class Spaces:
    """The same for every game of one ruleset, player count and set of options.

    If it `spells`, an action is a word of a move, and else a move's id.
    """

    def __init__(self, game: Game, actions: Actions = "ids") -> None:
        if actions not in ("ids", "compact"):
            raise UsageError('`actions` is "ids" or "compact"')
        self._made_of, self._kernels = (game, actions), _Kernels()
        self._engine = engine = game._moment.engine
        program = engine.program
        self.moves = sum(form.size for form in program.forms)
        self.outcomes = min(program.widest_pick, OFFER_LIMIT)
        self.has_secrets = program.has_secrets
        self.has_payoff = program.checked.payoff is not None
        self.spells = actions == "compact" and self.moves >= FEW_MOVES
        self._words = Speller(engine).names if self.spells else []
        self.actions = len(self._words) or self.moves
        self._viewed = Observer(engine).size
        self.observation = self._viewed + len(self._words)
        if self.observation > _OBSERVATION_LIMIT:
            raise UsageError(
                f"an observation of this game has {self.observation:,} numbers, and the limit is "
                f"{_OBSERVATION_LIMIT:,}: it has too many zones or kinds of card"
            )

    def __reduce__(self) -> tuple[object, ...]:
        return Spaces, self._made_of

    def __deepcopy__(self, memo: object) -> Spaces:
        return self

    @staticmethod
    def of(handle: Handle, kept: dict[object, Spaces]) -> Spaces:
        """The compact ones of a handle's game. They are made once, and `kept` by the caller."""
        game = handle._game
        if (engine := game._moment.engine) not in kept:
            kept[engine] = Spaces(game, "compact")
        return kept[engine]

    def refuse_above(self, limit: int, library: str) -> None:
        if self.actions > limit:
            raise UsageError(
                f"this game has {self.actions:,} actions, and {library} can take {limit:,}: "
                'give actions="compact"'
            )

    def name(self, action: int) -> str:
        action = self._checked(action)
        return self._words[action] if self.spells else str(self._engine.moves[action])

    def _checked(self, action: int | None) -> int:
        if action is None or not 0 <= action < self.actions:
            raise IllegalMove(Message(f"an action is a number below {self.actions}"))
        return int(action)

    def _own(self) -> _Kernels:
        """This thread's, which are compiled once the moves are."""
        own, is_native = self._kernels, self._engine.executor.is_native
        if own.is_native != is_native:
            own.observer, own.speller = Observer(self._engine), Speller(self._engine)
            if is_native:
                own.observer, own.speller = compiled(own.observer), compiled(own.speller)
            own.written = array("f", bytes(4 * self.observation))
            own.numbers, own.is_native = np.frombuffer(own.written, np.float32), is_native
        return own

    def observe(
        self, game: Game | Handle, seat: int | None, draft: Draft = FRESH
    ) -> NDArray[np.float32]:
        """A seat of None is a spectator. The `draft` counts only for a seat that is to decide."""
        game = game if isinstance(game, Game) else game._game
        own, moment = self._own(), game._moment
        deciding = (
            moment.seat if game._ballot is None else seat if seat in game.seats else game.seat
        )
        own.observer.observe(
            moment.state,
            NONE if seat is None else seat,
            NONE if deciding is None else deciding,
            NONE if deciding is None else moment.halt.site,
            own.written,
        )
        if self.spells:
            own.numbers[self._viewed :] = 0
            if seat == deciding and seat is not None:
                ids = self._narrowed(game, seat, draft)
                own.speller.show(len(ids), own.written, self._viewed, bytearray(self.actions), 0)
        return own.numbers.copy()

    def legal(self, game: Game | Handle, seat: int, draft: Draft = FRESH) -> list[int]:
        """In order. None for a seat that is not to decide."""
        game = game if isinstance(game, Game) else game._game
        if seat not in game.seats:
            return []
        if not self.spells:
            return sorted({*_asked(game, seat)})
        count = len(self._narrowed(game, seat, draft))
        return sorted({*self._own().speller.offered[:count].tolist()} - {NONE})

    def mask(self, game: Game, seat: int, draft: Draft) -> NDArray[np.int8]:
        """A one for each of the `legal` actions."""
        mask, moment = np.zeros(self.actions, np.int8), game._moment
        is_plain = seat == moment.seat and game._ballot is None and not self.spells
        flags = mask.data
        for action in moment.ids if is_plain else self.legal(game, seat, draft):
            flags[action] = 1
        return mask

    def _narrowed(self, game: Game, seat: int, draft: Draft) -> array[int]:
        speller, ids = self._own().speller, _asked(game, seat)
        speller.like, speller.depth = draft
        speller.narrow(ids, 0, len(ids), 1)
        return ids

    def taken(
        self, game: Game | Handle, seat: int, draft: Draft, action: int | None
    ) -> Move | Draft:
        """The move that an action makes, or else the draft with that word. An id is not checked
        here, as playing it gives the rule's own reason."""
        action = self._checked(action)
        if not self.spells:
            return self._engine.moves[action]
        game = game if isinstance(game, Game) else game._game
        speller, ids = self._own().speller, _asked(game, seat)
        speller.like, speller.depth = draft
        place = speller.take(ids, 0, len(ids), 1, action) if ids else ILLEGAL
        if place == ILLEGAL:
            values: dict[str, Value] = {"action": action, "name": self.name(action)}
            raise IllegalMove(Message("action {action} ({name}) is not legal", values))
        if place == UNFINISHED:
            return speller.like, speller.depth
        return self._engine.moves[ids[place]]

    def towards(self, game: Game, seat: int, draft: Draft, move_id: int) -> int:
        """The next action of a legal move."""
        if not self.spells:
            return move_id
        place = self._narrowed(game, seat, draft).index(move_id)
        return self._own().speller.offered[place]

    def drafted(self, draft: Draft) -> list[str]:
        if draft == FRESH:
            return []
        speller = self._own().speller
        speller.depth = 0
        speller.narrow(array("q", draft[:1]), 0, 1, 1)
        return [self._words[word] for word in speller.spelled[: draft[1]].tolist()]

    @property
    def bytes_a_game(self) -> int:
        """About, in a batch."""
        return 4 * self.observation + self.actions + 32 * self._engine.program.code.scratch

    @cached_property
    def recall(self) -> Recall:
        return Recall(self._engine)

    def games(self, size: int, threads: int) -> Games:
        names = tuple(map(self.name, range(self.actions)))
        return Games(self._engine, size, threads, names, spells=self.spells)


def _asked(game: Game, seat: int) -> array[int]:
    return (game._moment if game._ballot is None else game._asked(seat)).ids

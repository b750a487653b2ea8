"""Keeps one seat's chronicle up with a game, and tells the page what has happened."""

from ..base.values import Card, Event, Json, ZoneRef
from ..game.game import Game
from ..presentation.chronicle import Chronicle, Entry
from ..presentation.phrasebook import Phrasebook
from .boards import Boards

_LOG_LENGTH = 400
_MOVES_RETOLD = 200
_MOST_MOTIONS = 24


class Follower:
    def __init__(self, phrasebook: Phrasebook, boards: Boards, seat: int | None) -> None:
        self._boards = boards
        self.chronicle = Chronicle(phrasebook)
        self._seat = seat
        self._read = 0

    def news(self, game: Game) -> dict[str, Json]:
        """The new lines of the log, and the cards to show in motion, unless it is catching up."""
        if self._read:
            events = game.events(self._seat, since=self._read)
            entries, motions = (
                self._step(game),
                [self._motion(it) for it in events if it.kind == "moved"],
            )
        else:
            entries, motions = self._caught_up(game), []
        entries = entries[-_LOG_LENGTH:]
        return {
            "log": [[[piece.text, piece.role] for piece in it.line] for it in entries],
            "notes": [
                {"kind": it.event.kind, "seat": it.event.seat} if it.event else {} for it in entries
            ],
            "openings": [at for at, it in enumerate(entries) if it.opens],
            "motions": motions[:_MOST_MOTIONS],
            "changed": [
                self._boards.key(it.place) for it in self.chronicle.changes if it.place.index
            ],
        }

    def _caught_up(self, game: Game) -> list[Entry]:
        """What a move has changed shows only in the views on both sides of it, so it is
        replayed."""
        history = game.history
        start = max(len(history) - _MOVES_RETOLD, 0)
        replay = game.rewind(start) if history else game
        entries = self._step(replay)
        for seat, move in history[start:]:
            replay.play(move, seat=seat)
            entries += self._step(replay)
        return entries

    def _step(self, game: Game) -> list[Entry]:
        events = game.events(self._seat, since=self._read)
        self._read += len(events)
        return self.chronicle.add(events, game.view(self._seat))

    def _motion(self, moved: Event) -> Json:
        card = moved.values["card"]
        ends = {
            end: self._boards.key(it) for end, it in moved.values.items() if isinstance(it, ZoneRef)
        }
        return {**ends, "kind": card.name if isinstance(card, Card) else None}

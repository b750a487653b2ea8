"""What has happened since a seat last looked at the screen."""

from collections.abc import Collection

from ..base.values import Event
from ..game.game import Game
from ..presentation.lines import Holes, Line
from ..presentation.phrasebook import Phrasebook
from ..presentation.storyteller import Storyteller


class _Teller(Storyteller):
    def _untranslated(self, event: Event, holes: Holes) -> Line:
        """A move is told as it is typed, which shows how to type the next."""
        return () if event.kind == "move" else super()._untranslated(event, holes)


class News:
    """What one seat, or a spectator, has yet to be told."""

    def __init__(self, phrasebook: Phrasebook, seat: int | None) -> None:
        self._narrator = _Teller(phrasebook)
        self._seat = seat
        self._read = 0
        self._held: list[Line] = []

    def take(self, game: Game) -> list[Line]:
        events = game.events(self._seat, since=self._read)
        self._read += len(events)
        scored = any(event.kind == "scored" for event in events)
        scores = [player.score for player in game.view(self._seat).players] if scored else []
        held, self._held = self._held, []
        return held + self._narrator.tell(events, scores)

    def overhear(self, game: Game, known: Collection[Line]) -> None:
        """Keep for later only what is not `known` already."""
        earlier, self._held = self._held, []
        self._held = earlier + [line for line in self.take(game) if line not in known]

    def skip_to_last_move(self, game: Game) -> None:
        """Pass over what came before the seat's latest move, or anybody's for a spectator."""
        events = game.events(self._seat, since=self._read)
        moves = (
            index
            for index, event in enumerate(events)
            if event.kind == "move" and self._seat in (None, event.seat)
        )
        skipped = max(moves, default=0)
        self._narrator.tell(events[:skipped])
        self._read += skipped

    def has_secrets(self, game: Game) -> bool:
        """Whether there is more in it than everybody has seen."""
        events = list(game.events(self._seat, since=self._read))
        return bool(events) and events != list(game.events(None))[-len(events) :]

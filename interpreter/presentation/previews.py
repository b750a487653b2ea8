"""What a move would do, as far as its seat can know.

The move is never tried in the real game, only in samples of it, which are made from what the seat
has witnessed. A preview is what they all agree on, up to the first roll, shuffle or card that the
seat has yet to see: past that point, samples could agree by luck.
"""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from attrs import evolve, frozen

from ...dsl.diagnostics import CroupierError
from ...dsl.tree import nodes as t
from ..base.values import PASS, Event, Hidden, Move, View, ZoneRef
from ..game.game import Game
from ..game.latest import is_sealed, latest_events, window_of
from .changes import Change, areas_of, changes
from .outline import outline_of
from .phrasebook import Phrasebook
from .wording import is_choice

_SAMPLES = 8
_MOST_PASSES = 60
_OPENINGS = ("turn", "phase")
_NEWS = ("rolled", "revealed", "shuffled", "gathered")


@frozen
class Preview:
    """`unseen` is the zone from which the move then takes a card that the seat does not know.

    If it is `contestable`, others may react first. If it `goes_on`, the seat has a further choice
    to make, and has learned nothing yet.
    """

    events: tuple[Event, ...] = ()
    changes: tuple[Change, ...] = ()
    unseen: ZoneRef | None = None
    contestable: bool = False
    goes_on: bool = False
    turn: int = 0


class Foresight:
    """One seat's samples, at a decision of its own."""

    def __init__(self, phrasebook: Phrasebook, worlds: Sequence[Game], seat: int) -> None:
        self._phrasebook = phrasebook
        self._worlds = worlds
        self._seat = seat
        self._outline = outline_of(phrasebook.rules)
        self.game = worlds[0]
        self.view = self.game.view(seat)
        self.moves = self.game.moves(seat=seat)
        zones = (zone for _, area in areas_of(self.view) for zone in area.zones.values())
        self._veiled = {it.zone for it in zones if any(isinstance(c, Hidden) for c in it.cards)}

    @classmethod
    def of(cls, phrasebook: Phrasebook, game: Game, seat: int) -> "Foresight":
        by_chance = phrasebook.components.has_secrets or outline_of(game.rules).every(t.Chance)
        count = _SAMPLES if by_chance else 1
        return cls(phrasebook, [game.sample(seat, seed=seed) for seed in range(count)], seat)

    def after(self, move: Move) -> "Foresight":
        """At the further choice of a move that `goes_on`."""
        worlds = [world.copy() for world in self._worlds]
        for world in worlds:
            world.play(move, seat=self._seat)
        return Foresight(self._phrasebook, worlds, self._seat)

    def preview(self, move: Move) -> Preview:
        try:
            trials = [self._try(world.copy(), move) for world in self._worlds]
        except CroupierError:
            return Preview()
        (first, sight), previews = trials[0], [preview for preview, _ in trials]
        columns = zip(*(it.events for it in previews), strict=False)
        events = tuple(it[0] for it in takewhile(lambda it: it.count(it[0]) == len(it), columns))
        agreed = [it for it in first.changes if all(it in each.changes for each in previews)]
        if any(it.events != events or it.unseen != first.unseen for it in previews):
            return Preview(events, _aimed_at(move, agreed), contestable=first.contestable)
        goes_on = all(it.goes_on and seen == sight for it, seen in trials)
        return evolve(first, changes=tuple(agreed), goes_on=goes_on)

    def _try(self, world: Game, move: Move) -> tuple[Preview, tuple[View, list[Move]]]:
        """The preview in one sample, and all that the seat then has before it."""
        if is_sealed(world):
            world.play(move, seat=self._seat)
            view, moves = world.view(self._seat), world.moves(seat=self._seat)
            goes_on = bool(moves) and any(it.kind == "sealed" for it in view.pending)
            return Preview(goes_on=goes_on), (view, moves)
        events, view = self._played_out(world, move), world.view(self._seat)
        moves = world.moves(seat=self._seat)
        own = list(takewhile(lambda it: it.kind not in _OPENINGS, events))
        sure = tuple(takewhile(self._is_foreseen, own))
        changed, unseen = tuple(changes(self._phrasebook, self.view, view)), None
        if len(sure) < len(own):
            changed, unseen = _aimed_at(move, changed), own[len(sure)].values.get("from")
        elif any(it.kind == "phase" for it in events) and not world.over:
            changed = _aimed_at(move, changed)
        elif own != events:
            # What the next turn clears, or gives its own player, is none of this move's doing.
            reached = self._outline.set_for_others
            changed = tuple(
                it
                for it in changed
                if it.place.owner != view.turn
                or (it.new and (view.turn == self._seat or it.place.name in reached))
            )
        windows = [self.view.window, *(it.name for it in events if it.kind == "window")]
        contestable = any(map(self._outline.may_stop, windows[1:]))
        chooses = bool(moves) and is_choice(self._phrasebook, moves[0])
        goes_on = chooses and len(sure) == len(events) and not any(windows) and not is_sealed(world)
        source = unseen if isinstance(unseen, ZoneRef) else None
        return Preview(sure, changed, source, contestable, goes_on, view.turn), (view, moves)

    def _played_out(self, world: Game, move: Move) -> list[Event]:
        """Makes the move, and has everybody pass in the windows that could stop it."""
        events: list[Event] = []
        for _ in range(_MOST_PASSES):
            world.play(move)
            events += latest_events(world, self._seat)
            if not self._outline.may_stop(window_of(world)) or any(
                it.kind in _OPENINGS for it in events
            ):
                break
            move = next(it for it in world.moves() if it.action == PASS)
        return events

    def _is_foreseen(self, event: Event) -> bool:
        """Whether the event shows the seat only what it knew."""
        zone = event.values.get({"moved": "from", "shown": "zone"}.get(event.kind, ""))
        # What is said may be the answer to a guess.
        guessed = event.kind == "said" and self._phrasebook.components.has_secrets
        return not (event.kind in _NEWS or guessed or zone in self._veiled)


def _aimed_at(move: Move, changed: Iterable[Change]) -> tuple[Change, ...]:
    """Those of the very cell that the move names, which stand whatever else comes of it."""
    return tuple(it for it in changed if it.place.index and it.place.index == move.args)

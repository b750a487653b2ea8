"""A player thinks a move over: its preview, and the steps of a choice that is not yet complete.

None of it touches the real game. The steps are played in the seat's samples, and the table hears
of them only when the last is made, so backing out shows nothing and gives chance no second try.
"""

from collections.abc import Sequence
from contextlib import suppress

from ...dsl.diagnostics import CroupierError
from ..base.errors import RuleFault
from ..base.values import Json, Move
from ..game.game import Game
from ..presentation.phrasebook import Phrasebook
from ..presentation.previews import Foresight
from ..presentation.wording import question
from .offers import names_a_thing, offers
from .scene import Scene
from .sketches import Sketches

MOST_STEPS = 60
_FEW_MOVES = 12
_MOST_SKETCHES = 400


class Rehearsal:
    """Of one seat's decision, which is that of `game`."""

    def __init__(self, phrasebook: Phrasebook, scene: Scene, game: Game, seat: int) -> None:
        self._phrasebook = phrasebook
        self._scene = scene
        self._steps: list[tuple[int | None, Foresight]] = []
        with suppress(CroupierError):
            self._steps.append((None, Foresight.of(phrasebook, game, seat)))

    def reply(self, path: Sequence[int], wanted: Sequence[int] | None) -> dict[str, Json]:
        """Previews of the `wanted` moves that follow these steps, or else how that step opens."""
        if not self._steps or (foresight := self._after(path)) is None:
            return {"previews": {}}
        moves, view = foresight.moves, foresight.view
        chosen = self._unasked(moves) if wanted is None else [it for it in moves if it.id in wanted]
        sketches = Sketches(self._phrasebook, self._scene, foresight, chosen[:_MOST_SKETCHES])
        reply: dict[str, Json] = {"previews": sketches.drawn()}
        if path and wanted is None:
            reply["step"] = {
                **self._scene.drawn(view),
                "question": question(self._phrasebook, view, moves, ""),
                "moves": offers(self._phrasebook, self._scene.boards, foresight.game, view, moves),
            }
        return reply

    def _after(self, path: Sequence[int]) -> Foresight | None:
        for depth, step in enumerate(path[:MOST_STEPS], 1):
            if [taken for taken, _ in self._steps[depth : depth + 1]] != [step]:
                del self._steps[depth:]
                foresight = self._steps[-1][1]
                move = next((it for it in foresight.moves if it.id == step), None)
                if move is None or not foresight.preview(move).goes_on:
                    return None
                self._steps.append((step, foresight.after(move)))
        return self._steps[len(path)][1] if len(path) <= MOST_STEPS else None

    def _unasked(self, moves: Sequence[Move]) -> list[Move]:
        """Those that the page cannot offer well without a preview."""
        boards = self._scene.boards

        def needs_one(move: Move) -> bool:
            return not move.values or (
                bool(boards.placed) and not names_a_thing(self._phrasebook, boards, move)
            )

        return [it for it in moves if len(moves) <= _FEW_MOVES or needs_one(it)]


def steps_made(game: Game, first: Move, then: Sequence[int]) -> list[Move]:
    """The moves of a rehearsed choice. If the real game takes another course than the samples
    did, those up to there stand: to refuse them would tell the seat something for nothing."""
    moves, seat, game = [first], game.seat, game.copy()
    for step in then[:MOST_STEPS]:
        try:
            game.play(moves[-1])
        except RuleFault:
            break
        move = next((it for it in game.moves() if it.id == step), None)
        if move is None or game.seat != seat or game.view(None).window is not None:
            break
        moves.append(move)
    return moves

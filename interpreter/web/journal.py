"""What the lines of a table's journal mean."""

from collections.abc import Iterator
from contextlib import contextmanager

from attrs import define, field

from ..base.document import Field
from ..base.errors import DataError, IllegalMove, RuleFault
from ..base.values import PASS
from ..game.game import Game, play_stored
from ..game.together import sealed
from .rounds import Round, round_of
from .store import TableFolder
from .work import Work


@define
class Progress:
    """All that a journal holds. The `wary` seats want to be asked about their own moves."""

    game: Game
    round: Round
    moves: list[str]
    handed_over: set[int] = field(factory=set)
    wary: set[int] = field(factory=set)


def replayed(record: TableFolder, game: Game, work: Work) -> Progress:
    """Takes the journal up from `game`, the first."""
    if len(game.players) != len(record.arrangement.seats):
        raise DataError(f"{record.folder}: table.json and start.json differ in their seats")
    moves, answers = list[str](), list[tuple[int, Field]]()
    held = list[tuple[int, Field]]()
    switches = {"bot": set[int](), "own": set[int]()}
    for entry in record.entries():
        found = entry.members(("moves", "answer", "sealed", "seat", *switches))
        seat = found["seat"].number(0, len(game.players) - 1) if "seat" in found else 0
        for name, seats in switches.items():
            if name in found:
                (seats.add if found[name].boolean() else seats.discard)(seat)
        if "answer" in found:
            answers.append((seat, found["answer"]))
        if "sealed" in found:
            held += [(seat, move) for move in found["sealed"].items()]
        for move in found["moves"].items() if "moves" in found else ():
            work.check()
            with _playing(move):
                play_stored(game, move.text())
            moves.append(move.text())
            answers.clear()
            held.clear()
    for seat, move in held:
        with _playing(move):
            game.play(move.text(), seat=seat)
        if not sealed(game):
            move.refuse("no `together` waits for more than this")
    current = round_of(game, len(moves))
    for seat, answer in answers:
        _take_answer(current, seat, answer)
    return Progress(game, current, moves, switches["bot"], switches["own"])


def _take_answer(current: Round, seat: int, answer: Field) -> None:
    if current.window is None or seat not in current.asked:
        answer.refuse("no window asks this seat")
    asked, text = current.asked[seat], answer.text()
    # In a window, a stray `done` of the first release did what `pass` does.
    stray = text == "done" and text not in map(str, asked.moves())
    with _playing(answer):
        current.answers[seat] = asked.parse(PASS if stray else text)


@contextmanager
def _playing(move: Field) -> Iterator[None]:
    try:
        yield
    except (IllegalMove, RuleFault) as error:
        move.refuse(f"this cannot be played: {error}")

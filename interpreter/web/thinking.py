"""The process in which bots think. It reads a search a line, and answers each when it is done.

Searches run side by side, so a long one delays none. It ends when its input does.
"""

import json
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Lock
from typing import TextIO

from attrs import define, field, frozen

from ...dsl.diagnostics import CroupierError
from ..base.errors import RuleFault
from ..bots import Mind, Roster
from ..game.game import Game, play_stored
from ..game.loader import Resumer

_NICENESS = 5


@frozen
class Search:
    """The game is that of the save `start`, after the `moves` and then those `supposed`,
    each of which has its seat.

    One with no `kind` says that the table is done with.
    """

    number: int
    start: str
    kind: str = ""
    moves: list[str] = field(factory=list)
    seat: int = 0
    supposed: list[tuple[int, str]] = field(factory=list)


@frozen
class Thought:
    """A move's id, unless the bot has failed, and what the host should be told."""

    number: int
    move: int | None
    reports: list[str]


@define
class _Followed:
    """One table's game, as far as it has been heard of."""

    game: Game | None = None
    made: int = 0
    faults: list[RuleFault] = field(factory=list)
    mind: Mind = field(init=False)
    lock: Lock = field(factory=Lock)

    def __attrs_post_init__(self) -> None:
        self.mind = Mind(self.faults.append)

    def reach(self, search: Search, resumer: Resumer) -> Game:
        with self.lock:
            game, made = self.game, self.made
            if game is None or made > len(search.moves):
                game, made = resumer.resume(Path(search.start)), 0
            game = game.copy()
            for text in search.moves[made:]:
                play_stored(game, text)
            self.game, self.made = game.copy(), len(search.moves)
        for seat, text in search.supposed:
            game.play(text, seat=seat)
        return game


class _Thinker:
    def __init__(self, entries: list[str], answers: TextIO) -> None:
        self._roster = Roster.loading(entries, at_table=True)
        self._answers = answers
        self._answering = Lock()
        self._resumer = Resumer()

    def serve(self, searches: TextIO) -> None:
        tables: dict[str, _Followed] = {}
        threads = ThreadPoolExecutor(1000)
        for search in (Search(**json.loads(line)) for line in searches):
            if search.kind:
                table = tables.setdefault(search.start, _Followed())
                threads.submit(self._think, search, table)
            else:
                tables.pop(search.start, None)

    def _think(self, search: Search, table: _Followed) -> None:
        move, reports = None, []
        try:
            game = table.reach(search, self._resumer)
            self._roster.prepare(game, search.kind)
            made = len(search.moves) + len(search.supposed)
            move = self._roster.choose(search.kind, game, made, table.mind, search.seat).id
        except (CroupierError, SystemExit) as error:
            reports.append(str(error))
        except Exception as error:  # whatever it is, the table must hear back
            reports.append(f"{type(error).__name__}: {error}")
        while table.faults:
            reports.append(f"{table.faults.pop()}\n  which a bot met, thinking ahead")
        with self._answering:
            print(json.dumps([search.number, move, reports]), file=self._answers, flush=True)


def main() -> None:
    # Ctrl-C is for the server, whose end is the end of this input too.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    sys.setswitchinterval(0.001)
    # What a user's bot prints or reads must not get between the searches and their answers.
    searches, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    try:
        _Thinker(sys.argv[1:], answers).serve(searches)
    except CroupierError as error:
        print(f"error: {error}", file=sys.stderr, flush=True)
    finally:
        os._exit(0)

"""The bot of the last release, in a process of its own, which is told every move of a game.

As a script it reads one JSON request a line: a new game, a move, or a wish for its move.
"""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

RELEASE = "fdeab0a"


class Rival:
    def __init__(self, process):
        self._process = process

    def ask(self, *request):
        print(json.dumps(request), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())


@contextmanager
def rival():
    with TemporaryDirectory() as folder:
        (package := Path(folder, "croupier")).mkdir()
        root = Path(__file__).parents[2]
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=root)
        subprocess.run(["tar", "x", "-C", package], input=archive, check=True)
        with subprocess.Popen(
            [sys.executable, "-P", __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env={**os.environ, "PYTHONPATH": folder},
        ) as process:
            yield Rival(process)


def serve():
    from functools import cache

    import croupier

    load = cache(croupier.load)
    for line in sys.stdin:
        answer = None
        match json.loads(line):
            case ["new", name, players, seed, kind]:
                game = load(name).new_game(players, seed=seed)
                bot = croupier.bot(kind, seed=seed)
            case ["play", move]:
                game.play(move)
            case ["choose"]:
                answer = str(bot.choose(game.handle(game.seat)))
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    serve()

"""How often `mcts` beats `random`, with seats rotated. It exits with 1 if a target is missed."""

import json
import subprocess
import sys
from pathlib import Path

CROUPIER = Path(sys.executable).with_name("croupier")
GAMES = 400

# The game, its players, the bot, and the share that it must win; None where it must never lose.
TRIALS = [
    ("llama", 2, "mcts=100", 0.9),
    ("exploding_kittens", 2, "mcts=250", 0.7),
    ("parchis", 2, "mcts=40", 0.7),
    ("here_kitty_kitty", 3, "mcts=15", 0.7),
    ("tic_tac_toe", 2, "mcts=1000", None),
]


def trial(name, players, bot, target):
    seats = ",".join([bot, *["random"] * (players - 1)])
    call = [CROUPIER, "simulate", name, f"--seats={seats}", f"--games={GAMES}", "--seed=1"]
    report = json.loads(subprocess.check_output([*call, "--json"]))
    wins = report["estimates"]["bot_win_rate"][bot]
    lost = report["bot_win_rate"]["random"] * (players - 1)
    met = lost == 0 if target is None else wins["value"] >= target
    cells = [
        report["game"],
        str(players),
        f"`{bot}`",
        f"{wins['value']:.1%} ({wins['low']:.1%} to {wins['high']:.1%})",
        f"{lost:.1%}",
        ("no loss" if target is None else f"{target:.0%}") + ("" if met else ", missed"),
        f"{report['seconds'] / GAMES:.2f} s",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)
    return met


if __name__ == "__main__":
    print("| game | players | bot | wins (95% interval) | losses | target | a game |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    met = [trial(*each) for each in TRIALS if each[0] in sys.argv[1:] or not sys.argv[1:]]
    sys.exit(0 if all(met) else 1)

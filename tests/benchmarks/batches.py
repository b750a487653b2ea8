"""`batch_env` beside Pgx, and what a network learns on it: `batches.py [PART...]`."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from commands import CROUPIER
from timing import loaded, one_core, print_table, race, rate, run

import croupier

SIZE, STEPS = 1024, 20
GUIDE = Path(__file__).parents[2] / "docs/programming/learning.md"
TRAINING_SECONDS = 60

random = np.random.default_rng(1)


def stepping(step, batch):
    """Times `step` alone, and not the choosing of random actions."""

    def job():
        nonlocal batch
        seconds = 0
        for _ in range(STEPS):
            mask = np.asarray(batch[1])
            actions = (random.random(mask.shape) + mask).argmax(1).astype(np.int32)
            start = perf_counter()
            batch = step(batch, actions)
            seconds += perf_counter() - start
        return STEPS * len(actions), seconds

    return job


def ours(name, size=SIZE, threads=1):
    env = croupier.batch_env(loaded(name), size=size, seed=1, threads=threads)
    return stepping(lambda _, actions: env.step(actions), env.reset())


def theirs(name):
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make(name)
    advance = jax.vmap(auto_reset(env.step, env.init))

    @jax.jit
    def step(state, key, actions):
        key, used = jax.random.split(key)
        state = advance(state, actions, jax.random.split(used, SIZE))
        return state, state.legal_action_mask, key

    key = jax.random.PRNGKey(1)
    state = jax.jit(jax.vmap(env.init))(jax.random.split(key, SIZE))
    job = stepping(
        lambda batch, actions: jax.block_until_ready(step(batch[0], batch[2], actions)),
        (state, state.legal_action_mask, key),
    )
    job()
    return job


@one_core()
def beside_pgx():
    names = "tic_tac_toe", "kuhn_poker", "connect_four"
    races = {name: race(ours(name), theirs(name)) for name in names}
    rows = [
        [f"`{name}`", f"{own / 1e6:.1f}", f"{peer / 1e6:.1f}", f"{ratio:.1f}x"]
        for name, (own, peer, ratio) in races.items()
    ]
    rows.append(["geometric mean", "", "", f"{geometric_mean(r[2] for r in races.values()):.1f}x"])
    heading = f"{SIZE:,} games, in millions of steps a second"
    print_table(heading, ["game", "Croupier", "Pgx", "ratio"], rows)


def larger_games():
    def row(name):
        env = croupier.batch_env(loaded(name), size=1)
        rates = [median(map(rate, [ours(name, threads=threads)] * 5)) for threads in (1, 2)]
        sizes = len(env.action_names), env.observation_size
        return [f"`{name}`", *(f"{n:,}" for n in sizes), *(f"{n / 1e6:.2f}" for n in rates)]

    columns = ["game", "actions", "observation", "one thread", "two"]
    names = "llama", "exploding_kittens", "parchis", "here_kitty_kitty"
    print_table("Larger games, in millions of steps a second", columns, map(row, names))


def learning():
    """The guide's own program, run as the guide says."""
    program = re.search(r"```python\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL)[1]
    training = f"import self_play; self_play.train('llama', seconds={TRAINING_SECONDS})"
    match = "simulate llama --bot net=self_play.py:Learner --games 1000 --seed 1 --json --seats"
    with TemporaryDirectory() as folder, one_core():
        Path(folder, "self_play.py").write_text(program, "utf-8")
        place = {"cwd": folder, "env": {**os.environ, "OMP_NUM_THREADS": "1"}}
        subprocess.run([sys.executable, "-c", training], check=True, **place)
        report = json.loads(
            subprocess.check_output([CROUPIER, *match.split(), "net,random"], **place)
        )
    wins = report["estimates"]["bot_win_rate"]["net"]
    row = [
        f"{TRAINING_SECONDS} s",
        f"{wins['value']:.1%} ({wins['low']:.1%} to {wins['high']:.1%})",
    ]
    print_table("Self-play at Llama", ["training", "wins against `random`"], [row])


if __name__ == "__main__":
    run([beside_pgx, larger_games, learning], ["pgx", "jax"])

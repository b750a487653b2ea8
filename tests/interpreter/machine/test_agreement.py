"""The native executor does what the Python one does, to the last word of the state."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import croupier
from croupier.interpreter.game.inspection import moment_of
from croupier.interpreter.game.ruleset import book_of
from croupier.interpreter.machine.instructions import HELD_TOP, Op

from ...sweeps import sweep

CONSTRUCTS = sorted((Path(__file__).parents[1] / "lowering" / "constructs").glob("*.rules"))
MOVES = 50
# Their playouts take seconds to compile, and are mostly those of `streaking_kittens`.
ALIKE = {"exploding_kittens", "imploding_kittens", "barking_kittens"}
QUICK = ["llama", "coup", "maedn"]

every_ruleset = pytest.mark.parametrize(
    "name", [*sweep(croupier.bundled(), quick=QUICK), *CONSTRUCTS], ids=lambda name: Path(name).stem
)


def laid_bare(game):
    """The halt holds the whole state, the moves with their answers, and the events."""
    return moment_of(game).halt, moment_of(game).state, game.moves(), game.chances()


def attempt(game, move):
    try:
        game.play(move)
    except (croupier.RuleFault, croupier.IllegalMove) as error:
        return type(error), str(error)


@every_ruleset
def test_every_move_has_the_same_outcome(name, on_both, python_runs):
    rulesets = on_both(lambda: croupier.load(name))

    @settings(max_examples=3, phases=[Phase.generate])
    @given(seed=st.integers(0, 2**64 - 1))
    def check(chance, seed):
        random = Random(seed)
        python, native = (rules.new_game(seed=seed, chance=chance) for rules in rulesets)
        earlier = []
        for _ in range(MOVES * (2 if chance == "ask" else 1)):
            assert laid_bare(native) == laid_bare(python)
            if python.over:
                break
            earlier.append(random.choice(python.moves() or [m for m, _ in python.chances()]))
            # A move from the past is often refused, which runs the code in its explaining mode.
            move = random.choice(earlier) if random.random() < 0.1 else earlier[-1]
            expected = attempt(python, move)
            python_runs.clear()
            assert attempt(native, move) == expected
            assert not python_runs or expected[0] is croupier.RuleFault
        assert native.events(0) == python.events(0)

    check("seed")
    check("ask")


@pytest.mark.parametrize("name", sweep(sorted(set(croupier.bundled()) - ALIKE), quick=QUICK))
def test_playouts_are_equal(name, on_both, python_runs):
    python, native = on_both(lambda: book_of(croupier.load(name)).usual)
    # One call plays them all in one array, so what a game leaves behind must not reach the next.
    many = native.playouts(-7, range(200))
    assert not python_runs
    last = python.playouts(-7, range(199, 200))
    assert python_runs
    assert many.rows[-len(last.rows) :] == last.rows
    alone = [word for n in range(200) for word in native.playouts(-7, range(n, n + 1)).rows]
    assert list(many.rows) == alone


@every_ruleset
def test_the_regions_of_the_state_do_not_overlap(name):
    """LLVM is promised that accesses from different starts never meet. It is promised nothing of
    the whole state, and the held values are one region."""
    code = book_of(croupier.load(name)).usual.program.code
    ends = {0: HELD_TOP, code.stack: code.size}
    for each in (each for function in code.functions for each in function.code):
        if each.op in (Op.LOAD, Op.STORE) and each.y and each.x:
            assert HELD_TOP <= each.x < code.stack
            start = min(each.x, code.scratch)
            ends[start] = max(ends.get(start, 0), each.x + each.y)
    assert all(ends[start] <= following for start, following in pairwise(sorted(ends)))


ARITHMETIC = """game "T"
players 2
var quotient = 0
var rest = 0
action divide(a in -7..7, b in -3..3):
    require b != 0
    quotient = a / b
    rest = a % b
phase playing:
    turns: choose divide
winner: highest me.score
"""


def test_division_rounds_down(executor):
    game = croupier.loads(ARITHMETIC).new_game(seed=0)
    assert len(game.moves()) == 15 * 6
    for move in game.moves():
        game.play(move)
        variables = game.view(0).variables
        assert (variables["quotient"], variables["rest"]) == divmod(*move.args)


CHATTY = """game "T"
players 2
action talk(times in 1..2):
    for n in 1..(times * 15000 - 14000): say "{n} {times} {n}"
phase playing:
    turns: choose talk
winner: highest me.score
"""


def test_native_code_has_room_for_a_move_with_many_events(on_both, python_runs):
    python, native = on_both(lambda: croupier.loads(CHATTY).new_game(seed=0))
    for move in "talk 1", "talk 2", "talk 1":
        python.play(move)
        python_runs.clear()
        native.play(move)
        assert not python_runs
        assert laid_bare(native) == laid_bare(python)
    assert sum(event.kind == "said" for event in native.events(None)) == 1000 + 16_000 + 1000


def test_threads_may_share_a_ruleset(on_both, monkeypatch, tmp_path):
    monkeypatch.setenv("CROUPIER_CACHE", str(tmp_path))  # so that the threads race to compile

    def played(rules, seed):
        game, random = rules.new_game(seed=seed), Random(seed)
        while not game.over:
            game.play(random.choice(game.moves()))
        return laid_bare(game), book_of(rules).usual.playouts(seed, range(3000)).rows

    _, alone = on_both(lambda: croupier.load("llama"))
    shared = croupier.load("llama")
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(played, [shared] * 12, range(12)))
    assert together == [played(alone, seed) for seed in range(12)]

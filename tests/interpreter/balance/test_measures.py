"""`measure`, `--rows` and `--replay`."""

import csv
import re
from pathlib import Path
from random import Random

import pytest

import croupier
from croupier.dsl.formatter import formatted
from croupier.dsl.source import Source

from ...sweeps import sweep
from .commands import holds, report, run

# Each seat throws a die in each of two rounds, or a coin's worth if it is timid.
DICE = """game "Dice"
players 2
card Die
zone cup: seen by nobody
each player:
    var secret: 0..6 = 0, seen by me
    measure "final": me.score
action throw:
    secretly roll pips in 1..6
    me.secret = pips
    score me: pips  # allow: secret-told
    measure me "throws" += 1
    if pips == 6: measure "turn of a six": turns_played
action skip: nothing
phase playing:
    turns until turns_played == 4:
        if turns_played == 2:
            measure "lead at half time": player 0's score - player 1's score
        choose throw, skip
measure "tied": player 0's score == player 1's score
measure "=1+1": 7
winner: highest me.score
"""
PLAIN = re.sub(r"(?m)^\S*measure .*\n|^    measure \"final.*\n", "", DICE)
PLAIN = re.sub(r"measure .*", "nothing", PLAIN)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("dice.rules").write_text(DICE, encoding="utf-8")
    Path("plain.rules").write_text(PLAIN, encoding="utf-8")


def rows():
    with Path("rows.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_the_spread_of_each_measure():
    found = report("dice.rules --games 2000")["measures"]
    assert list(found) == ["final", "throws", "turn of a six", "lead at half time", "tied", "=1+1"]
    final, throws, lead = found["final"], found["throws"], found["lead at half time"]
    assert (final["per"], final["count"], final["min"], final["max"]) == ("seat", 4000, 0, 12)
    assert holds(final["mean"], 3.5)
    assert holds(throws["mean"], 1)
    assert [throws[key] for key in ("count", "min", "median", "max")] == [4000, 0, 1, 2]
    assert (lead["per"], lead["min"], lead["median"], lead["max"]) == ("game", -6, 0, 6)
    # One turn's points have a variance of 91/12 - 1.75 ** 2.
    assert lead["deviation"] == pytest.approx((2 * 4.5208) ** 0.5, rel=0.05)
    assert found["turn of a six"]["count"] == pytest.approx(2000 * (1 - (11 / 12) ** 4), rel=0.1)
    assert (found["=1+1"]["deviation"], found["=1+1"]["with_winning"]) == (0, [])


def test_how_a_measure_goes_with_winning():
    found = report("dice.rules --games 500")
    measures = found["measures"]
    assert measures["tied"]["mean"]["value"] == found["shared_win_rate"]
    assert measures["final"]["leader_win_rate"]["value"] == 1
    first, second = measures["lead at half time"]["with_winning"]
    assert first["correlation"]["low"] > 0.4
    assert second["correlation"]["value"] == pytest.approx(-first["correlation"]["value"])
    assert first["win_rate_low"]["high"] < 0.5 < first["win_rate_high"]["low"]
    assert 'The seat with the highest "final" wins 100.0%' in run("dice.rules --games 50")


def test_measures_have_no_effect_on_play(monkeypatch):
    monkeypatch.setenv("CROUPIER_EXECUTOR", "python")
    rulesets = [croupier.load(name) for name in ("dice.rules", "plain.rules")]
    games, random = [rules.new_game(seed=3) for rules in rulesets], Random(1)

    def seen(game):
        moves = [(move.id, str(move)) for move in game.moves()]
        sample = game.sample(1, seed=5)
        return moves, game.view(0), game.events(1), sample.history, sample.view(0)

    while not games[0].over:
        assert seen(games[0]) == seen(games[1])
        assert games[0].position() == games[1].position()
        move = random.choice(games[0].moves())
        for game in games:
            game.play(move)
    measured, plain = (report(f"{name}.rules --games 50") for name in ("dice", "plain"))
    assert measured | {"measures": {}} == plain


def test_executors_agree(monkeypatch):
    found = report("dice.rules --games 30")
    assert report("dice.rules --games 30 --sample 0")["measures"] == found["measures"]
    monkeypatch.setenv("CROUPIER_EXECUTOR", "python")
    assert report("dice.rules --games 30") == found


@pytest.mark.parametrize("seats", ["random,random", "own,own"])
def test_a_measure_that_fails_is_a_fault_of_simulate_alone(seats, monkeypatch):
    monkeypatch.setenv("CROUPIER_EXECUTOR", "python")
    Path("t.rules").write_text(
        PLAIN + 'measure "ratio": 1 / (turns_played - 4)\n', encoding="utf-8"
    )
    Path("own.py").write_text("class Own:\n    def choose(self, handle): return 'skip'\n")
    found = report(f"t.rules --games 2 --bot own=own.py:Own --seats {seats} --rows rows.csv", 1)
    place = f"t.rules:{len(PLAIN.splitlines()) + 1}"
    assert found["faults"]["places"] == {place: 2}
    assert [(row["game"], row["fault"]) for row in rows()] == [("0", place), ("1", place)]
    assert croupier.resume(found["faults"]["first"][0]["file"]).over


@pytest.mark.parametrize(
    "seats", sweep(["random,random", "mcts=2,random"], quick=["random,random"])
)
def test_a_row_tells_its_game_and_the_game_can_be_replayed(seats, monkeypatch):
    monkeypatch.setenv("CROUPIER_EXECUTOR", "python")
    found = report(f"dice.rules --games 6 --seats {seats} --rows rows.csv")
    assert [row["game"] for row in rows()] == list("012345")
    assert sum(float(row["win_0"]) for row in rows()) / 6 == found["win_rate"][0]
    for row in rows()[3:]:
        assert "Saved as" in run(f"dice.rules --seats {seats} --replay {row['game']}")
        game = croupier.resume(f"dice-{row['run_seed']}-{row['game']}.save.json")
        assert game.seed == int(row["seed"])
        assert " ".join(map(str, game.result.winners)) == row["winners"]
        for seat, score in enumerate(game.result.scores):
            assert score == int(row[f"score_{seat}"]) == int(row[f"final_{seat}"])
            assert game.players[seat].kind == row[f"bot_{seat}"]
            throws = [move for who, move in game.history if (who, move.action) == (seat, "throw")]
            assert len(throws) == int(row[f"throws_{seat}"])


def test_names_stay_text_in_the_rows():
    more = 'measure "seed": 1\nmeasure "año; @x": 2\nmeasure "1-2": 3\n'
    Path("t.rules").write_text(DICE + more, encoding="utf-8")
    run("t.rules --games 1 --rows rows.csv")
    heading = Path("rows.csv").read_text(encoding="utf-8").splitlines()[0]
    assert heading.startswith('\ufeff"game","seed",')
    assert heading.endswith('''"'=1+1","seed (measure)","año; @x","'1-2"''')


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--rows dice.rules", "would overwrite"),
        ("--rows nowhere/rows.csv", "--rows"),
        ("--replay -1", "from 0"),
        ("plain.rules --replay 1", "one variant"),
    ],
)
def test_a_wrong_call(line, words):
    with pytest.raises(croupier.UsageError, match=words):
        run(f"dice.rules {line}")
    assert Path("dice.rules").read_text(encoding="utf-8") == DICE


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('measure "x": cup', "a number"),
        ('measure "x": me.score', "each player"),
        ('measure "final": 1', "is a measure of a player"),
        ('measure "": 1', "needs a name"),
        ('measure 3 "x": 1', "a player"),
        ('each turn: measure "x": 1', "can hold only"),
        ("measure x: 1", 'measure "name": value'),
    ],
)
def test_a_wrong_measure(line, words):
    with pytest.raises(croupier.RulesError, match=words):
        croupier.loads(f"{DICE}{line}\n")


def test_the_word_is_still_a_name():
    rules = croupier.loads(
        """game "T"
players 2
card Cup: measure "half"
var measure = 1
action pour:
    measure += 2
    measure "measure": measure
    score me "measure": measure
phase playing:
    turns until turns_played == 1: choose pour
winner: highest me.score
"""
    )
    game = rules.new_game()
    game.play("pour")
    assert game.result.scores == (3, 0)


def test_layout_and_warnings():
    text = DICE + 'define half = turns_played / 2\nmeasure "half": half\n'
    measured, plain = croupier.loads(text), croupier.load("plain.rules")
    assert [it.message for it in measured.warnings] == [it.message for it in plain.warnings]
    untidy = DICE.replace('me "throws" += 1', 'me   "throws"+=1').replace('"tied": ', '"tied" :')
    assert formatted(Source("t", untidy)) == formatted(Source("t", DICE))


def test_braces_in_a_name_make_a_measure_for_each_value():
    Path("pips.rules").write_text(DICE.replace('"throws"', '"{pips}s"'), encoding="utf-8")
    found = report("pips.rules --games 200")["measures"]
    whole = report("dice.rules --games 200")["measures"]["throws"]["mean"]["value"]
    means = [found[f"{pips}s"]["mean"]["value"] for pips in range(1, 7)]
    assert all(means) and sum(means) == pytest.approx(whole, abs=0.01)

"""Mistakes that only play can show, planted in the bundled rulesets."""

import pytest

import croupier
from croupier.interpreter.formats.sources import bundled_paths
from croupier.interpreter.playtest.search import Effort, playtest
from croupier.interpreter.scenarios import run_scenarios
from croupier.interpreter.scenarios.typos import load_with_scenarios

from ...sweeps import sweep

# Each has a ruleset, a text and what replaces it, the code, and a part of the line to blame.
MISTAKES = {
    "drawing from an empty pile": (
        "llama",
        '    require not empty(deck) else "the draw pile is empty"\n',
        "",
        "rule-fault",
        "let drawn = deck.top",
    ),
    "too few cards for the most players": (
        "llama",
        "move 6 cards",
        "move 10 cards",
        "rule-fault",
        "move 10 cards",
    ),
    "a division by zero for a player who goes out": (
        "llama",
        "sum(kind.points for kind in distinct(p.hand))",
        "60 / count(p.hand)",
        "rule-fault",
        "60 / count",
    ),
    "no way to quit": (
        "llama",
        "choose play, draw, quit",
        "choose play, draw",
        "stuck-seat",
        "choose play, draw",
    ),
    "a roll that leaves no move": (
        "maedn",
        "        else: choose pass\n",
        "",
        "stuck-seat",
        "choose enter, advance",
    ),
    "a full board that does not end the game": (
        "tic_tac_toe",
        " or turns_played == 9",
        "",
        "stuck-seat",
        "choose mark",
    ),
    "an index off the board": (
        "tic_tac_toe",
        "grid[n, 4 - n]",
        "grid[n, 5 - n]",
        "rule-fault",
        "grid[n, 5 - n]",
    ),
    "a value out of range": (
        "pig",
        "var gained = 0",
        "var gained: 0..20 = 0",
        "rule-fault",
        "gained += die",
    ),
    "two pieces on one square": (
        "maedn",
        "    for victim in target: move victim to victim.owner.yard\n",
        "",
        "rule-fault",
        "move piece to target",
    ),
    "a gift from an empty hand": (
        "exploding_kittens",
        """victim.hand:
        do steal(gift)
    else:
        say "{victim} has nothing to give"
""",
        "victim.hand\n    do steal(gift)\n",
        "rule-fault",
        "victim chooses gift",
    ),
    "a card where it may never lie": (
        "exploding_kittens",
        "    instead of take(this) if not sheltered: do face(this)\n",
        "",
        "rule-fault",
        "effect take(card)",
    ),
    "a hand that outgrows its limit": (
        "llama",
        "winner:",
        'always "hands stay small": all(count(p.hand) <= 8 for p in players)\nwinner:',
        "broken-always",
        "hands stay small",
    ),
    "a loop that never ends": (
        "kuhn_poker",
        "action bet: me.stake = 2",
        "action bet:\n    while me.stake < 2: me.stake = 1",
        "endless-loop",
        "while me.stake",
    ),
    "a missing end": (
        "tic_tac_toe",
        " until champion != none or turns_played == 9:\n        choose mark",
        ":\n        choose mark, wait\n\naction wait: nothing",
        "endless-game",
        "turns:",
    ),
    "rounds without end": (
        "llama",
        "if all(p.score < losing_score for p in players): go to dealing",
        "go to dealing",
        "endless-game",
        "go to dealing",
    ),
    "a requirement that reads the deck": (
        "llama",
        "    let drawn =",
        '    require empty(deck) or deck.top != Llama else "not that one"\n    let drawn =',
        "leaking-moves",
        "deck.top != Llama",
    ),
    "a requirement that reads a rival's hand": (
        "kuhn_poker",
        "action bet: me.stake = 2",
        "action bet:\n    require King not in rival.hand\n    me.stake = 2",
        "leaking-moves",
        "King not in rival.hand",
    ),
    "a choice among the kinds in a rival's hand": (
        "exploding_kittens",
        "action draw:",
        "action name(kind in distinct(next(me).hand)) beside draw: end turn\n\naction draw:",
        "leaking-moves",
        "action name(",
    ),
    "a requirement that reads a secret variable": (
        "kuhn_poker",
        "\ndefine rival",
        """    var plan: 0..2 = 0, seen by me

action scheme beside bet:
    require rival.plan != 2
    me secretly chooses number in 0..2: me.plan = number

define rival""",
        "leaking-moves",
        "rival.plan != 2",
    ),
    "a window that asks only those who can react": (
        "exploding_kittens",
        "ask alert after me,",
        "ask [p for p in alert after me where Nope in p.hand],",
        "leaking-question",
        "ask [p for p",
    ),
    "a question only for a card that fits": (
        "llama",
        "if play_drawn: choose",
        "if can play(drawn): choose",
        "leaking-question",
        "if can play(drawn)",
    ),
    "copies that one option makes negative": (
        "llama",
        '"1": 8 copies',
        '"1": 8 copies, rank 1, points 1\ncard Spare: (if marker_return then -1 else 0) copies',
        "bad-value",
        "card Spare",
    ),
}

# How many games a mistake gets, if not 10: more for a rare one, fewer where they are slow.
GAMES = {
    "drawing from an empty pile": 40,
    "a division by zero for a player who goes out": 40,
    "a gift from an empty hand": 30,
    "a requirement that reads a rival's hand": 50,
    "a requirement that reads a secret variable": 50,
    "a card where it may never lie": 1,
    "a choice among the kinds in a rival's hand": 2,
    "a window that asks only those who can react": 3,
    "rounds without end": 2,
}

# One mistake of each code, in a small game.
QUICK = [
    "an index off the board",
    "a full board that does not end the game",
    "a hand that outgrows its limit",
    "a loop that never ends",
    "rounds without end",
    "a requirement that reads a rival's hand",
    "a question only for a card that fits",
    "copies that one option makes negative",
]


def plant(folder, name, old, new):
    text = bundled_paths()[name].read_text("utf-8")
    assert text.count(old) == 1
    path = folder / "planted.rules"
    path.write_text(text.replace(old, new), "utf-8")
    return path


def run(path, scenario):
    path.with_suffix(".scenarios").write_text(scenario, "utf-8")
    return list(run_scenarios(load_with_scenarios(path)))


@pytest.mark.parametrize("mistake", sweep(MISTAKES, quick=QUICK))
@pytest.mark.usefixtures("few_steps")
def test_a_mistake_is_reported_once_at_its_line_with_a_scenario_that_fails(mistake, tmp_path):
    name, old, new, code, blamed = MISTAKES[mistake]
    path = plant(tmp_path, name, old, new)
    (found,) = playtest(croupier.load(path), Effort(games=GAMES.get(mistake, 10))).findings
    assert found.code == code
    assert blamed in path.read_text("utf-8").splitlines()[found.line - 1]
    if code == "bad-value":
        assert "marker_return = true" in found.message
        return
    *cases, failing = run(path, found.scenario)
    assert [case.failure for case in cases] == [None] * code.startswith("leaking")
    assert failing.failure is not None
    if found.severity == "error":
        assert failing.failure.startswith(f"{path}:{found.line}:")
    assert len(found.scenario.splitlines()) <= 32


@pytest.mark.parametrize(
    "mistake",
    ["no way to quit", "two pieces on one square", "a question only for a card that fits"],
)
def test_the_scenario_no_longer_shows_it_once_the_rule_is_mended(mistake, tmp_path):
    name, old, new, code, _ = MISTAKES[mistake]
    (found,) = playtest(croupier.load(plant(tmp_path, name, old, new)), Effort(games=10)).findings
    mended = plant(tmp_path, name, old, old.replace("if play_drawn", "if true"))
    assert [case.failure for case in run(mended, found.scenario)] == [None] * (1 + ("leak" in code))


@pytest.mark.parametrize("name", sweep(croupier.bundled(), quick=["llama", "coup", "maedn"]))
def test_the_bundled_games_are_clean(name):
    report = playtest(croupier.load(name), Effort(games=1))
    assert (report.findings, report.games) == ((), 1)


SEALED = """\
game "Sealed"
players 2
each player:
    var bid: 0..2 = 0, seen by me
action double:
    require next(me).bid < 2
    score me: 1
action rest: nothing
phase bidding:
    for p in players:
        as p:
            me secretly chooses amount in 0..2: me.bid = amount
    as player 0: choose double, rest
winner: highest me.score
"""


def test_a_secret_choice_leaks_where_there_are_no_turns():
    (found,) = playtest(croupier.loads(SEALED), Effort(games=30)).findings
    assert (found.code, found.line) == ("leaking-moves", 6)
    assert "player 1: amount 2" in found.scenario


@pytest.mark.parametrize(
    ("otherwise", "codes"), [("nothing", ["leaking-question"]), ('say "{me} has no King"', [])]
)
def test_what_is_told_openly_is_no_leak(otherwise, codes, tmp_path):
    bet = f"""action bet:
    me.stake = 2
    if King in me.hand:
        me chooses boast in 0..1: nothing
    else: {otherwise}"""
    path = plant(tmp_path, "kuhn_poker", "action bet: me.stake = 2", bet)
    assert [
        found.code for found in playtest(croupier.load(path), Effort(games=40)).findings
    ] == codes


def test_a_loop_that_rolls_has_a_scenario_too(tmp_path, few_steps):
    loop = "action stop:\n    while me.score < 1000: roll spin in 1..2\n"
    path = plant(tmp_path, "pig", "action stop:\n", loop)
    (found,) = playtest(croupier.load(path), Effort(games=5)).findings
    assert found.code == "endless-loop"
    assert run(path, found.scenario)[0].failure


BUSY = """\
game "Busy"
players 2
var busy = 0
action go:
    for i in 1..{work}: busy = (busy + i) % 7
phase p:
    turns until {end}: choose go
winner: me == turn
"""


@pytest.fixture
def slow_machine(monkeypatch):
    """Time passes only as moves are made, a tenth of a second for each. It gives the time."""
    now, play = [0.0], croupier.Game.play

    def slowly(game, move, **seat):
        now[0] += 0.1
        play(game, move, **seat)

    monkeypatch.setattr(croupier.Game, "play", slowly)
    for name in "monotonic", "process_time":
        monkeypatch.setattr(f"croupier.interpreter.playtest.clock.{name}", lambda: now[0])
    return lambda: now[0]


def test_a_slow_game_that_cannot_end_is_found_near_the_time(slow_machine):
    rules = croupier.loads(BUSY.format(work=9, end="busy > 7"))
    (found,) = playtest(rules, Effort(seconds=10)).findings
    assert (found.code, found.line, "the time is up" in found.message) == ("endless-game", 7, True)
    assert 10 < slow_machine() < 13


@pytest.mark.parametrize(("turns", "seconds"), [(20, 0.1), (60, 14)])
def test_a_game_that_the_time_merely_cuts_short_is_no_finding(turns, seconds, slow_machine):
    rules = croupier.loads(BUSY.format(work=9, end=f"turns_played == {turns}"))
    assert playtest(rules, Effort(seconds=seconds)).findings == ()
    assert slow_machine() < seconds + 3


def test_cutting_a_finding_down_keeps_near_the_time(slow_machine):
    text = BUSY.format(work=9, end="false").replace(
        "turns until false: choose go",
        "repeat 15 times:\n        as player 0: choose go\n    busy = 1 / (busy - busy)",
    )
    (found,) = playtest(croupier.loads(text), Effort(seconds=2)).findings
    assert (found.code, bool(found.scenario)) == ("rule-fault", True)
    # The scenario is then written, and run once.
    assert slow_machine() < 2 + 2 + 3.5


def test_a_long_game_keeps_no_record(monkeypatch):
    monkeypatch.setattr("croupier.interpreter.game.game._HISTORY_LIMIT", 2000)
    rules = croupier.loads(BUSY.format(work=9, end="turns_played == 300"))
    assert playtest(rules, Effort(games=1)).findings == ()


def test_an_action_may_be_called_done():
    text = """game "D"
players 2
card A: 3 copies
card B: 3 copies
zone deck: ordered, seen by nobody
each player:
    zone hand: seen by me
action scrap:
    me chooses junk in me.hand where junk == A, up to 1 times: nothing
action done: nothing
phase playing:
    move all cards to deck
    shuffle deck
    for p in players: move 1 card from deck to p.hand
    turns until turns_played == 6:
        choose scrap
        choose done
winner: true
"""
    assert playtest(croupier.loads(text), Effort(games=30)).findings == ()

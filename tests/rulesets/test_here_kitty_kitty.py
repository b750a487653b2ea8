"""The rules of Here, Kitty, Kitty! that a scenario cannot state."""

import random
import re
from importlib.resources import files

import pytest

import croupier

from ..sweeps import sweep

RULES = croupier.load("here_kitty_kitty")
TEXT = files("croupier.rulesets").joinpath("here_kitty_kitty.rules").read_text(encoding="utf-8")
WINDOWS = {"blocking", "recovery", "copying", "following"}


def told(game):
    return [
        (game.view(seat).to_dict(), [event.to_dict() for event in game.events(seat)])
        for seat in range(len(game.players))
    ]


def finish(game, seed):
    chance = random.Random(seed)
    while not game.over:
        game.play(chance.choice(game.moves()))
    return game


def inside(window):
    """A game in which somebody can react in that window."""
    for seed in range(20):
        game, chance = RULES.new_game(players=3, seed=seed), random.Random(seed)
        while not game.over:
            if game.view(None).window == window and len(game.moves()) > 1:
                return game
            game.play(chance.choice(game.moves()))
    pytest.fail(f"nobody could react in {window}")


@pytest.mark.parametrize("players", [2, 7])
def test_it_is_for_three_to_six(players):
    with pytest.raises(croupier.UsageError):
        RULES.new_game(players=players)


@pytest.mark.parametrize("window", sweep(sorted(WINDOWS), quick=["blocking"]))
def test_a_game_saved_inside_a_window_resumes_exactly(window, tmp_path):
    game = inside(window)
    game.save(tmp_path / "game.json")
    resumed = croupier.resume(tmp_path / "game.json")
    assert resumed.seat == game.seat
    assert list(map(str, resumed.moves())) == list(map(str, game.moves()))
    assert told(resumed) == told(game)
    assert told(finish(resumed, 1)) == told(finish(game, 1))


def test_a_sample_deals_no_instant_into_a_hand():
    instants = ["Pajamas", "Joneses", "Raining", "Heat", "Fireworks", "Hairball"]
    game = RULES.new_game(players=5, seed=0)
    samples = [game.sample(0, seed=seed) for seed in range(20)]
    seen = str([sample.view(seat).to_dict() for sample in samples for seat in range(1, 5)])
    assert "Tuna" in seen
    assert [title for title in instants if title in seen] == []


def test_no_rule_outside_a_card_names_it():
    code = re.sub(r'#.*|"[^"]*"', "", TEXT)
    names = re.findall(r"^card (\w+).*\b(?:instant|standard|defensive)\b", code, re.MULTILINE)
    assert len(names) == 25
    assert [name for name in names if len(re.findall(rf"\b{name}\b", code)) > 1] == []

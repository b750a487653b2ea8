"""NumPy's numbers serve wherever Python's do."""

import json
import sys

import pytest

import croupier

np = pytest.importorskip("numpy")


def story(number, truth, path):
    options = {"losing_score": number(20), "lone_draw": truth(True)}
    game = croupier.load("llama").new_game(number(3), seed=number(7), options=options)
    for _ in range(4):
        game.play(croupier.bot("random", seed=number(1)).choose(game.handle(number(game.seat))))
    game.save(path)
    world = game.sample(number(1), seed=number(2))
    return (
        path.read_text("utf-8"),
        json.dumps([game.view(number(1)).to_dict(), game.handle(number(1)).seat, game.options]),
        game.events(number(1), since=number(2)),
        game.rewind(number(2)).history,
        world.view(0),
        world.events(1),
    )


@pytest.mark.parametrize("number", [np.int64, np.uint8])
def test_they_give_the_same_game_and_the_same_save(number, tmp_path):
    assert story(number, np.bool_, tmp_path / "a") == story(int, bool, tmp_path / "b")


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"players": np.int64(9)}, "not 9"),
        ({"players": np.array([2, 3])}, "is a number"),
        ({"seed": np.float64(1)}, "whole number"),
        ({"seed": np.True_}, "whole number"),
        ({"options": {"lone_draw": np.int64(1)}}, "cannot be `1`"),
    ],
)
def test_a_wrong_one_is_still_refused(wrong, words):
    with pytest.raises(croupier.UsageError, match=words):
        croupier.load("llama").new_game(**wrong)


def test_pettingzoo_takes_them_and_needs_no_open_spiel(monkeypatch):
    pytest.importorskip("pettingzoo")
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    assert len(croupier.pettingzoo_env("llama", players=np.int64(3)).possible_agents) == 3
    with pytest.raises(croupier.UsageError, match=r'pip install "\.\[openspiel\]"'):
        croupier.openspiel_game("llama")

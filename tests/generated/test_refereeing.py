"""Generated games are refereed as the manual says. Both executors share the lowering, so only a
referee that shares nothing with them can show a fault in it."""

import pytest
from hypothesis import Phase, given, note, settings
from hypothesis import strategies as st

import croupier

from ..conformance.truth import assert_cards_are_kept, portrait, true_zones
from ..sweeps import sizes
from . import model
from .full_rules import rulesets

_MOVES = 120


@pytest.fixture(autouse=True, scope="module")
def _in_python():
    """Compiling a game would take longer than playing it once."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CROUPIER_EXECUTOR", "python")
        yield


def zones_of(table):
    return {
        f"player {name}'s hand" if isinstance(name, int) else name: (
            list if name in model.ORDERED else sorted
        )(map(str, table.listed(name)))
        for name in table.zones
    }


def assert_same_table(game, table):
    real = {str(ref): [name for name, *_ in cards] for ref, cards in true_zones(game).items()}
    assert real == {**zones_of(table), "box": [], "void": []}
    view = game.view(None)
    assert view.variables["n"] == table.n
    assert [player.score for player in view.players] == table.scores


def played_beside_the_model(generated, random):
    game = croupier.loads(generated.text).new_game(seed=0, chance="ask")
    table, answer = model.Table(generated.players), None
    referee = generated.run(table)
    for _ in range(_MOVES):
        try:
            question = referee.send(answer)
        except StopIteration:
            assert game.over
            assert_same_table(game, table)
            break
        seat = question.seat
        assert seat in game.seats if question.sealed else seat == game.seat
        offered = [outcome for outcome, _ in game.chances()] or game.moves(seat=seat)
        assert {str(move) for move in offered} == question.answers
        assert_same_table(game, table)
        answer = random.choice(sorted(question.answers))
        note(f"{seat}: {answer}")
        game.play(answer, seat=seat)
    return game


@pytest.mark.parametrize("games", sizes(12, 150))
def test_a_generated_game(games, tmp_path):
    @settings(max_examples=games, phases=[Phase.generate])
    @given(generated=rulesets(), random=st.randoms(use_true_random=True))
    def check(generated, random):
        note(generated.text)
        game = played_beside_the_model(generated, random)
        assert_cards_are_kept(game)
        game.save(path := tmp_path / "generated.json")
        assert portrait(croupier.resume(path)) == portrait(game)

    check()

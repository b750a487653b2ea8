"""`croupier new`."""

import pytest


def test_a_new_game_checks_passes_its_scenarios_and_plays(croupier, tmp_path):
    run = croupier("new río_run.rules")
    assert run.code == 0
    assert "croupier check 'río_run.rules'" in run.out
    assert croupier("check río_run.rules").out == "río_run.rules: ok\n"
    assert "2 scenarios passed" in croupier("test río_run.rules").out
    played = croupier("play río_run.rules --seats random,random --seed 1")
    assert played.out.startswith("Río Run, with")
    assert "Game over" in played.out


@pytest.mark.parametrize("taken", ["mine.rules", "mine.scenarios"])
def test_nothing_is_written_if_either_file_exists(croupier, tmp_path, taken):
    (tmp_path / taken).write_text("precious")
    run = croupier("new mine")
    assert (run.code, f"{taken} exists" in run.err) == (1, True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {taken: "precious"}


@pytest.mark.parametrize("name", ['a"b', "a.b", "_", "..", "x" * 61, "nowhere/game"])
def test_a_bad_name_is_a_wrong_call(croupier, tmp_path, name):
    run = croupier(f"new {name}")
    assert run.code == 2
    assert "cannot name a game" in run.err or "no folder nowhere" in run.err
    assert list(tmp_path.iterdir()) == []

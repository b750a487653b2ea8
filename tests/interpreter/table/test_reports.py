"""`check`, `test` and `list`."""

import re

from croupier import bundled

SCENARIO = """\
scenario "a gem scores":
    player 0: lay Gem
    expect player 0's score == {}
"""


def test_the_bundled_games_check(croupier):
    run = croupier(f"check {' '.join(bundled())}")
    assert (run.code, run.out) == (0, "".join(f"{name}: ok\n" for name in bundled()))


def test_check_goes_on_after_a_bad_file(croupier, tiny):
    tiny.with_name("bad.rules").write_text(tiny.read_text().replace("to heap", "to haep"))
    run = croupier("check bad.rules missing.rules tiny.rules")
    assert run.code == 1
    assert "bad.rules:12:18: error[" in run.out
    assert "missing.rules" in run.err
    assert run.out.endswith("bad.rules: 1 error\ntiny.rules: ok\n")


def test_scenarios_pass_or_show_their_line(croupier, tiny):
    assert croupier("test tiny.rules").out == "tiny.rules: no scenarios\n"
    tiny.with_suffix(".scenarios").write_text(SCENARIO.format(2))
    run = croupier("test tiny.rules")
    assert (run.code, run.out) == (0, "tiny.rules: 1 scenario passed\n")
    tiny.with_suffix(".scenarios").write_text(SCENARIO.format(3))
    run = croupier("test tiny.scenarios")
    assert run.code == 1
    assert "a gem scores" in run.out
    assert "tiny.scenarios:3:" in run.out


def test_list_shows_players_languages_and_options(croupier):
    llama = re.sub(" +", " ", croupier("list").out.partition("llama: Llama\n")[2])
    assert llama.startswith(" players 2 to 6\n languages en, ru\n")
    assert "losing_score 1 to 500 (default 40)" in llama

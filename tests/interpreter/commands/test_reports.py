"""`check`, `test` and `list`."""

import json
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


def test_a_warning_fails_only_a_strict_check(croupier, tiny):
    tiny.write_text(tiny.read_text() + "var spare = 0\n")
    run = croupier("check tiny.rules")
    assert (run.code, run.out.splitlines()[-1]) == (0, "tiny.rules: ok, 1 warning")
    run = croupier("check --strict tiny.rules")
    assert (run.code, run.out.splitlines()[-1]) == (1, "tiny.rules: 1 warning")


def test_check_gives_json_for_good_bad_and_missing_files(croupier, tiny):
    tiny.with_name("bad.rules").write_text(tiny.read_text().replace("to heap", "to haep"))
    run = croupier("check --json tiny.rules bad.rules missing.rules")
    report = json.loads(run.out)
    good, bad, missing = report["files"]
    assert (run.code, report["format"], report["ok"]) == (1, 1, False)
    assert good == {"file": "tiny.rules", "ok": True, "unreadable": None, "diagnostics": []}
    assert bad["diagnostics"] == [
        {"file": "bad.rules", "line": 12, "column": 18, "end_line": 12, "end_column": 22}
        | {"severity": "error", "code": "unknown-name", "hint": "did you mean `heap`?"}
        | {"message": "there is no zone called `haep`"}
    ]
    assert not missing["ok"]
    assert "missing.rules" in missing["unreadable"]


def test_expansions_clash_only_when_checked_together(croupier, tiny):
    for name in "ab":
        text = f'game "{name}"\nextends "tiny"\nchange zone heap: holds 3\n'
        tiny.with_name(f"{name}.rules").write_text(text)
    assert croupier("check tiny.rules --with a.rules").code == 0
    run = croupier("check tiny.rules --with a.rules --with b.rules")
    assert run.code == 1
    assert "b.rules:3:13: error[clash]" in run.out


def test_a_refusal_in_the_heading_is_translated(croupier):
    run = croupier("play parchis --players 2 --set pairs=true --lang es")
    assert (run.code, run.err) == (2, "error: por parejas hacen falta 4 jugadores\n")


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

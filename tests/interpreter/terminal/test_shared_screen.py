"""Several people at one terminal."""

import re

import pytest

KITTENS = "play exploding_kittens --load start.json --seed 1"
ENTER = ""


def test_no_screen_holds_two_players_secrets(croupier, position):
    position({"Ana": "Tacocat", "Ben": "Cattermelon"}, deck="Favor Shuffle Attack")
    run = croupier(KITTENS, *[ENTER, "draw", ENTER] * 2, ENTER, terminal=True)
    words = {"Tacocat", "Attack", "Cattermelon", "Shuffle"}
    shown = [{word for word in words if word in screen} for screen in run.screens]
    ana, ben = {"Tacocat", "Attack"}, {"Cattermelon", "Shuffle"}
    assert shown == [set(), ana, set(), ben, set(), ana, set()]
    assert "Ben to play" in run.screens[2]


@pytest.mark.parametrize("answer", [ENTER, "pass"])
def test_a_window_looks_the_same_whoever_can_react(croupier, position, answer):
    def public_screens(ben, cy):
        position({"Ana": "Skip Favor", "Ben": ben, "Cy": cy}, deck="Nope Attack")
        return croupier(KITTENS, ENTER, "play skip", answer, terminal=True).screens[2:]

    screens = public_screens("Nope", "Tacocat")
    assert "".join(screens).count("Does anybody want to react?") == 1
    assert "Ben to play" in screens[-1]
    for hands in ("Tacocat", "Nope"), ("Tacocat", "Tacocat"):
        assert [screen.partition("Saved")[0] for screen in public_screens(*hands)] == [
            screen.partition("Saved")[0] for screen in screens
        ]


def test_who_speaks_up_gets_the_screen(croupier, position):
    position({"Ana": "Skip Favor", "Ben": "Nope", "Cy": "Nope"}, deck="Attack")
    run = croupier(KITTENS, ENTER, "play skip", "cy", ENTER, "nope", ENTER, terminal=True)
    assert "Cy to play" in run.screens[2]
    assert "Cy plays Nope!" in run.screens[4]
    assert "Ana's Skip is cancelled" in run.screens[4]
    assert "Ana to play" in run.screens[4]


def test_after_one_passes_the_rest_are_asked_again(croupier, position):
    position({"Ana": "Skip", "Ben": "Attack", "Cy": "Nope"}, deck="Attack")
    run = croupier(KITTENS, ENTER, "play skip", "ben", ENTER, ENTER, terminal=True)
    assert "Does anybody want to react?  1) Ana  2) Cy" in run.screens[4]


def test_one_person_is_never_handed_the_screen(croupier):
    run = croupier(
        "play exploding_kittens --seats human,random,random --seed 1", *["1"] * 500, terminal=True
    )
    (screen,) = run.screens
    assert "look away" not in screen
    assert screen.endswith("wins!\n")
    assert max(len(line) for line in screen.splitlines() if "> " not in line) <= 80


def prompts(run):
    return re.findall(r"then press Enter|hide your cards|for nobody>|\w+>", "".join(run.screens))


def write(tmp_path, rules):
    (tmp_path / "it.rules").write_text(f'game "It"\nplayers 2\n{rules}\nwinner: highest me.score\n')
    return "play it.rules --seats Ana:human,Ben:human --seed 1"


def test_a_turn_goes_on_after_a_window_with_no_second_hand_over(croupier, position):
    position({"Ana": "Shuffle Skip", "Ben": "Favor"}, deck="Attack Nope")
    run = croupier(KITTENS, ENTER, "play shuffle", ENTER, "play skip", ENTER, terminal=True)
    assert prompts(run) == ["then press Enter", *["Ana>", "for nobody>"] * 2, "then press Enter"]
    assert "Ana may play on at once: everyone else, look away" in run.screens[2]
    assert "Skip" not in run.screens[2]


def test_the_table_is_not_asked_where_all_can_see_that_nobody_can_react(croupier, position):
    position({"Ana": "Skip", "Ben": "Favor"}, deck="Attack", discard="Nope " * 5)
    run = croupier(KITTENS, ENTER, "play skip", terminal=True)
    assert prompts(run) == ["then press Enter", "Ana>", "then press Enter"]


@pytest.mark.parametrize("typed", [[], ["own"], ["own", "own"]])
def test_nobody_is_asked_about_their_own_card_unless_they_choose(croupier, position, typed):
    position({"Ana": "Shuffle Nope Skip", "Bot": ""}, deck="Attack Favor")
    run = croupier(KITTENS, *typed, "play shuffle", terminal=True)
    assert ("Enter passes" in run.out) == (len(typed) == 1)


ONE_WAY = """action step: score me: 1
action jump: score me: 2
phase all:
    turns until turns_played == 2:
        choose step
        choose step, jump"""


def test_an_only_move_is_made_and_a_game_with_no_secrets_is_not_wiped(croupier, tmp_path):
    run = croupier(write(tmp_path, ONE_WAY), "jump", "step", terminal=True)
    assert (prompts(run), len(run.screens)) == (["Ana>", "Ben>"], 1)
    assert "Ben has only one move." in run.screens[0]
    assert run.screens[0].endswith("Ana wins!\n")


def test_undo_passes_over_only_moves(croupier, tmp_path):
    run = croupier(
        write(tmp_path, ONE_WAY.replace("== 2", "== 3")), "jump", "step", "undo", terminal=True
    )
    assert "Taken back: jump" in run.out


def test_a_pipe_still_answers_every_prompt(croupier, tmp_path):
    assert "Ben wins" in croupier(write(tmp_path, ONE_WAY), "step", "step", "step", "jump").out


def test_a_hand_that_leaves_no_choice_stays_a_secret(croupier, position):
    def until_bens_turn(hand):
        position({"Ana": "Skip", "Ben": hand}, deck="Attack Favor Shuffle")
        return croupier(KITTENS, ENTER, "draw", ENTER, terminal=True)

    assert prompts(until_bens_turn("Defuse")) == prompts(until_bens_turn("Skip"))
    assert "Ben to play" in until_bens_turn("Defuse").screens[2]
    assert "Ben draws a card" in "".join(until_bens_turn("").screens)


def test_the_seats_of_a_together_answer_unseen(croupier, tmp_path):
    bids = "phase all:\n    together for p in players:\n        p chooses bid in 1..9: score p: bid"
    runs = [croupier(write(tmp_path, bids), ENTER, it, ENTER, "5", terminal=True) for it in "19"]
    assert [it.screens[-1].splitlines()[-1] for it in runs] == ["Ben wins!", "Ana wins!"]
    assert "Ben to play" in runs[0].screens[2]
    assert runs[0].screens[2:-1] == runs[1].screens[2:-1]

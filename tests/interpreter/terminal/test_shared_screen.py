"""Several people at one terminal."""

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
        position({"Ana": "Skip Favor", "Ben": ben, "Cy": cy}, deck="Attack")
        return croupier(KITTENS, ENTER, "play skip", answer, terminal=True).screens[2:]

    screens = public_screens("Nope", "Tacocat")
    assert "".join(screens).count("Does anybody want to react?") == 1
    assert "Ben to play" in screens[-1]
    for hands in ("Tacocat", "Nope"), ("Tacocat", "Tacocat"):
        assert [screen.partition("Saved")[0] for screen in public_screens(*hands)] == [
            screen.partition("Saved")[0] for screen in screens
        ]


def test_who_speaks_up_gets_the_screen(croupier, position):
    position({"Ana": "Skip", "Ben": "Nope", "Cy": "Nope"}, deck="Attack")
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

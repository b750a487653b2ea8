"""Games with no look and no translation, as the table tells them and takes their moves."""

import pytest

HEAD = 'game "Tiny"\nplayers 2\nwinner: highest me.score\n'
WAITING = "    turns until turns_played == 9: choose wait\naction wait(n in 1..2): score me: n\n"
CARDS = 'cards Stone "{number} stone" for number in 1..30\n'
BIDDING = """
action bid(amount in [2, 3, 7]): score me: amount
phase playing:
    turns until turns_played == 2: choose bid
"""
SLIDING = """
board cell: grid 3 by 3
action slide(start in [a1], goal in [b1, a2]): say "at {goal}"
phase playing:
    turns until turns_played == 9: choose slide
"""


@pytest.fixture
def play(croupier, tmp_path):
    """The lines on the screen, each with single spaces."""

    def run(rules, *typed, seats="Ana:human,Ben:human", flags="", terminal=False):
        (tmp_path / "game.rules").write_text(HEAD + rules, encoding="utf-8")
        command = f"play game.rules --seats {seats} --seed 1 {flags}"
        played = croupier(command, *typed, terminal=terminal)
        assert played.code == 0, played.err
        return [" ".join(line.split()) for line in "".join(played.screens).splitlines()]

    return run


def after(lines, first, count):
    return lines[lines.index(first) + 1 :][:count]


def test_the_mark_is_with_whoever_answers_a_together(play):
    rules = """
phase playing:
    together for p in players:
        p chooses amount in 1..2: score p: amount
"""
    shown = play(rules, "amount 1")
    assert [line for line in shown if line.startswith(">")] == ["> Ana", "> Ben"]
    assert "Everybody chooses at once" in shown


@pytest.mark.parametrize(
    ("points", "told"),
    [
        ("sum(it.number for it in row)", "on top of 5 stone, 4 stone, 3 stone, 2 stone, 1 stone"),
        ("row.top.number + count(row)", "on top, 6 cards"),
    ],
)
def test_a_long_pile_is_spread_if_a_rule_looks_through_it(play, points, told):
    rules = f"""{CARDS}
zone row: ordered, seen by all
phase playing:
    for n in 1..6:
        for it in box where it.number == n: move it to row
    score player 0: {points}
{WAITING}"""
    assert f"row 6 stone {told}" in play(rules)


def test_a_few_piles_have_a_row_each(play):
    rules = f"""
card Ruby: 3 copies
zone heap[1..3]: seen by all
phase playing:
    move 2 Ruby from box to heap[1]
    move 1 Ruby from box to heap[3]
{WAITING}"""
    assert after(play(rules), "heap 1 Ruby ×2", 1) == ["heap 3 Ruby"]


def test_a_zone_of_two_indices_is_a_grid_with_a_legend(play):
    rules = f"""
card Wall: 1 copy
card Water: 1 copy
zone field[1..2, 1..5]: seen by all
phase playing:
    move 1 Wall from box to field[1, 2]
    move 1 Water from box to field[2, 5]
{WAITING}"""
    drawn = after(play(rules), "field 1 2 3 4 5", 3)
    assert drawn == ["1 · W · · ·", "2 · · · · Wa", "W Wall Wa Water"]


def test_indexed_variables_show_what_is_set_and_keep_secrets(play):
    rules = f"""
var found[1..40] = false
each player:
    var pit[1..3] = 0
    var boat[1..2, 1..2] = false, seen by me
phase playing:
    found[7] = true
    found[31] = true
    player 1's pit[2] = 4
    player 0's boat[1, 2] = true
    player 1's boat[2, 1] = true
{WAITING}"""
    shown = play(rules)
    assert "found 7, 31" in shown
    assert after(shown, "pit 1 2 3", 2) == ["Ana · · ·", "Ben · 4 ·"]
    assert after(shown, "> Ana", 5) == ["boat 1 2", "1 · x", "2 · ·", "Ben", ""]


def test_a_stock_is_shown_when_it_has_run_out(play):
    shown = play(f"var fuses = 3\nvar spent = 0\nphase playing:\n    fuses = 0\n{WAITING}")
    assert "fuses 0" in shown
    assert "spent 0" not in shown


def test_a_line_breaks_between_cards(play):
    shown = play(f"{CARDS}zone heap: seen by all\nphase playing:\n    move box to heap\n{WAITING}")
    listing = [line for line in shown if "stone" in line]
    assert len(listing) > 3
    assert all(line.endswith(("stone,", "30 stone")) for line in listing)


def test_a_choice_of_a_place_comes_with_the_table(play):
    rules = f"""
card Ruby: 1 copy
zone heap[1..2]: seen by all
phase playing:
    move box to heap[2]
    player 0 chooses place in heap: move place to box
{WAITING}"""
    assert "heap [2] Ruby" in play(rules)


def test_the_end_has_the_position_and_the_reason(play):
    rules = """
var total = 0
action add(n in 1..2): total += n
phase playing:
    turns until total >= 3: choose add
"""
    shown = play(rules, "add 2", "add 2")
    assert shown[-5:-2] == ["total 4", "", "The game is over because total is at least 3."]


def test_the_rules_can_be_read_at_the_prompt(play):
    shown = play(BIDDING, "rules")
    assert "highest score" in after(shown, "The goal", 1)[0]
    assert shown.count("1) bid 2 2) bid 3 3) bid 7") == 2


def test_at_a_terminal_a_number_is_never_another_number(play):
    shown = play(BIDDING, "1", "3", "7", terminal=True)
    assert "2) bid 2 3) bid 3 7) bid 7" in shown
    assert {"Ana scores 3 (total 3)", "Ben scores 7 (total 7)"} <= {*shown}
    assert any("pick one of the menu's numbers" in line for line in shown)


def test_several_numbers_in_a_move_are_named(play):
    rules = BIDDING.replace("amount in [2, 3, 7]", "amount in 1..2, face in 1..6")
    assert "bid AMOUNT FACE" in play(rules)


@pytest.mark.parametrize("typed", ["slide b1", "b1", "slide a1 b1"])
def test_a_parameter_with_one_value_can_be_left_out(play, typed):
    assert "at b1" in play(SLIDING, typed)


def test_a_short_text_that_a_rule_refuses_is_not_played(play):
    rules = SLIDING.replace("start in [a1]", 'start in cell where start == a1 else "not yours"')
    shown = play(rules, "slide b1")
    assert "not yours" in shown
    assert "at b1" not in shown


@pytest.mark.parametrize(
    ("flags", "refusal"),
    [("", "there is no cell called `z9`"), ("--lang es", "no existe la casilla «z9»")],
)
@pytest.mark.parametrize("typed", ["slide a1 z9", "z9"])
def test_a_cell_that_does_not_exist_is_named(play, flags, refusal, typed):
    assert refusal in play(SLIDING, typed, flags=flags)


def test_places_with_coordinates_are_drawn_with_their_links(play):
    rules = f"""
board point: a1 - b1 - b2 - a1
each point: var owner: player
phase playing:
    b2.owner = player 1
{WAITING}"""
    assert after(play(rules), "2 O", 3) == ["/ │", "1 ·───·", "a b"]


def test_done_is_explained(play):
    rules = f"""{CARDS}
zone heap: seen by all
phase playing:
    move 2 cards from box to heap
    player 0 chooses prize in heap, up to 2 times: move prize to box
{WAITING}"""
    assert "`done` chooses no more." in play(rules)


def test_a_question_is_answered_yes_or_no_and_no_points_are_no_news(play):
    rules = f"""
var agreed = false
phase playing:
    player 0 chooses vote in [false, true]: agreed = vote
    score player 0: 0
{WAITING}"""
    shown = play(rules, "vote yes")
    assert {"1) vote no 2) vote yes", "agreed yes"} <= {*shown}
    assert not any("scores" in line for line in shown)


def test_each_mark_on_a_board_is_one_letter(play):
    rules = f"""
board sea: grid 1 by 3
each sea:
    var ship = false
    var shot = false
phase playing:
    a1.ship = true
    a1.shot = true
    b1.shot = true
{WAITING}"""
    assert {"1 sh h ·", "s ship h shot"} <= {*play(rules)}


def test_a_move_can_be_typed_as_another_language_shows_it(play):
    rules = f"""
card Ruby: 2 copies
each player:
    zone yard: seen by all
phase playing:
    for p in players: move 1 Ruby from box to p.yard
    player 0 chooses place in [p.yard for p in players]: say "chosen: {{place}}"
{WAITING}"""
    assert "chosen: yard de Ben" in play(rules, "place yard de Ben", flags="--lang es")


def test_numbers_in_a_cards_name_are_not_said_again(play):
    rules = f"""
cards Tile "{{low}}-{{high}}" for low in [3], high in [6]
zone line: seen by all
phase playing:
    move box to line
{WAITING}"""
    assert "line 3-6" in play(rules)


def test_copies_that_move_together_are_counted(play):
    rules = """
card Copper: 7 copies
zone bank: seen by all
action pay: move box to bank
phase playing:
    turns until turns_played == 1: choose pay
"""
    assert any(line.endswith("to the bank: Copper ×7") for line in play(rules, "pay"))


def test_a_line_does_not_break_among_a_cards_attributes(play):
    rules = f"""
cards Gem "gem {{size}}" for size in 1..12: cost 20, worth 30
zone heap: seen by all
phase playing:
    move box to heap
{WAITING}"""
    listing = [line for line in play(rules) if "gem" in line]
    assert len(listing) > 3
    assert all(line.endswith(("(cost 20, worth 30),", "(cost 20, worth 30)")) for line in listing)

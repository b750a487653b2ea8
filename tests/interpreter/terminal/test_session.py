"""`play` and `replay` through a pipe."""

import re
import shlex

import pytest

from croupier import resume
from croupier.interpreter.terminal import session as terminal_session

LLAMA = "play llama --load start.json --seed 1"
KITTENS = "play exploding_kittens --load start.json --seed 1"


def moves_in(path):
    return [str(move) for _, move in resume(path).history]


@pytest.mark.parametrize(
    "game", ["llama --set losing_score=15", "exploding_kittens", "exploding_kittens --lang es"]
)
@pytest.mark.parametrize("seats", ["human,random,random", "human,human"])
def test_always_answering_1_finishes_the_game(croupier, game, seats):
    run = croupier(f"play {game} --seats {seats} --seed 3 --save end.json", *["1"] * 2000)
    assert (run.code, run.err) == (0, "")
    ended = resume("end.json")
    assert ended.players[ended.result.winners[0]].name in run.out.splitlines()[-1]
    assert "\x1b" not in run.out
    assert "look away" not in run.out


def test_the_russian_dialogue(croupier, position):
    position({"Ника": "3 5 4 1 Л", "Соня": "6 2 5"}, top="2", deck="1 1 4")
    run = croupier(f"{LLAMA} --lang ru", "8", "5", "3", "взять", "выйти")
    prompt = "введите какую карту играем из руки: "
    assert (
        f"Бито: 2\nНика: 3 5 4 1 Л\nНика: {prompt}8\nНика: такой карты нет в руке\n"
        f"Ника: {prompt}5\nНика: карту 5 нельзя положить на 2\n"
        f"Ника: {prompt}3\nНика: играет 3\n\n"
        f"Бито: 3\nСоня: 6 2 5\nСоня: {prompt}взять\n"
    ) in run.out
    assert run.out.count("играет 3") == run.out.count("Соня: берёт карту\n") == 1
    assert "Ника: выходит из раунда\n" in run.out
    assert "Соня: 6 2 5 4\n" in run.out


def test_the_russian_dialogue_ends_with_the_winner(croupier, position):
    position({"Ника": "Л", "Bot": "5"}, scores={"Bot": 39}, top="6", deck="")
    run = croupier(f"{LLAMA} --lang ru", "л")
    assert "Ника: играет Л\n" in run.out
    assert "Bot: штраф 5, всего 44\n" in run.out
    assert run.out.endswith("\nНика WIN!\n")


@pytest.mark.parametrize("language", ["en", "ru"])
def test_a_bots_hand_is_never_shown(croupier, position, language):
    position({"Ana": "2 2", "Bot": "5 5 5 5"}, top="2", deck="5")
    run = croupier(f"{LLAMA} --lang {language}", "play 2", "table")
    assert "Bot" in run.out
    assert "5" not in run.out.replace("5 cards", "").replace("5 карт", "")


def test_an_illegal_move_gets_its_reason_and_another_prompt(croupier, position):
    position({"Ana": "3 5", "Ben": "1"}, top="2", deck="1")
    run = croupier(LLAMA, "play 5", "9", "", "  PLAY   3 \r")
    assert "5 cannot be played on 2\nAna> " in run.out
    assert "pick a number from 1 to 3" in run.out
    assert moves_in("llama.save.json") == ["play 3"]


def test_a_long_menu_narrows_step_by_step(croupier, position):
    position({"Ana": "Tacocat Tacocat Tacocat", "Ben": "Skip", "Cy": "Nope"}, deck="Attack")
    run = croupier(KITTENS, "triple", "back", "triple", "2", "defuse")
    assert max(map(int, re.findall(r"(\d+)\) ", run.out))) == 13
    assert "Ana plays three of Tacocat and asks Cy for Defuse" in run.out


def test_a_number_in_a_range_stands_for_itself(croupier, position):
    position({"Ana": "Defuse", "Ben": "Skip"}, deck="Skip Skip Attack ExplodingKitten")
    run = croupier(KITTENS, "draw", "2")
    assert "a number from 0 to 3" in run.out
    assert moves_in("exploding_kittens.save.json") == ["draw", "depth 2"]
    assert "Ana hides the Kitten in the draw pile" in run.out


def test_every_card_of_a_combo_is_told(croupier, position):
    position({"Ana": "Attack Favor Shuffle Skip Tacocat", "Ben": ""}, deck="Nope")
    run = croupier(KITTENS, "five", "skip", "favor", "taco", "attack", "shuffle", "taco")
    discarded = re.search("Ana discards (.*)", run.out)[1].split(", ")
    assert sorted(discarded) == ["Attack", "Favor", "Shuffle", "Skip", "Tacocat"]
    assert "Ana takes Tacocat from the discard pile" in run.out


def test_a_lone_pass_is_not_asked_for(croupier, position):
    position({"Ana": "SeeTheFuture", "Ben": "Skip"}, deck="Nope Favor Shuffle Attack")
    run = croupier(KITTENS, "play see the future")
    assert "Ben>" not in run.out
    assert "Ana sees, from the top: Attack, Shuffle, Favor" in run.out
    assert "#1 Attack, #2 Shuffle, #3 Favor" in run.out


def test_undo_skips_forced_passes(croupier, position):
    position({"Ana": "Shuffle Skip", "Bot": ""}, deck="Favor Favor")
    run = croupier(KITTENS, "undo", "play shuffle", "undo")
    assert "no move to take back" in run.out
    assert "Taken back: play Shuffle" in run.out
    assert moves_in("exploding_kittens.save.json") == []


def test_a_long_pile_shows_its_top_until_the_table_is_asked_for(croupier, position):
    position({"Ana": "", "Ben": ""}, deck="Nope", discard="Favor Skip Skip Skip Skip Attack")
    before, _, after = croupier(KITTENS, "table").out.partition("Ana> table")
    assert "Attack on top, 6 cards" in before
    assert "Favor" not in before
    assert "Attack on top of Skip, Skip, Skip, Skip, Favor" in after


def test_help_explains_cards_and_commands(croupier):
    run = croupier("play exploding_kittens --seed 1", "help defuse", "help")
    about_one, _, about_all = run.out.partition("> help defuse")[2].partition("> help")
    assert "saves you from a Kitten" in about_one
    assert "undo" not in about_one
    assert "take back your last move" in about_all
    assert max(map(len, run.out.splitlines())) <= 80


def test_a_game_with_no_translation_reads_decently(croupier, tiny):
    run = croupier(
        "play tiny.rules --seats Ana:human,Ben:human", *["lay gem"] * 2, "take one", "save", "1"
    )
    assert "Ana: lay Bright Gem\nAna scores 2 for gems (total 2)\n" in run.out
    assert "Bright Gem must wait" in run.out
    assert "Ben takes a card from the stock" in run.out
    assert "Ana: save" in run.out
    assert "score 2  (gems: 2)" in run.out
    assert run.out.endswith("Ana, Ben share the win!\n")


def test_quit_leaves_only_a_game_that_has_no_such_move(croupier, tiny):
    assert "Saved to" in croupier("play tiny.rules", "quit", "lay").out
    assert moves_in("tiny.save.json") == []
    croupier("play llama --seats human,human", "quit", "leave", "draw")
    assert moves_in("llama.save.json") == ["quit"]


def test_names_are_shown_as_text(croupier, tiny):
    tiny.write_text(tiny.read_text().replace("Bright Gem", "[red]Gem:smile:"))
    run = croupier("play tiny.rules --seats [b]A\x1b[2Jna:human,random", "1", terminal=True)
    assert "[b]A\ufffd[2Jna: lay [red]Gem:smile:" in run.screens[0]


def test_bots_alone_give_a_log_and_the_result(croupier):
    run = croupier("play exploding_kittens --seats random,random,random --seed 2 --save end.json")
    result = resume("end.json").result
    first, second = result.eliminated
    assert run.out.endswith(
        f"Out, in order: Bot {first}, Bot {second}\nTurns played: {result.turns}\n"
        f"Bot {result.winners[0]} wins!\n"
    )
    assert set(re.findall(r"draws (.*)", run.out)) == {"a card", "an Exploding Kitten!"}


def test_bots_stop_when_the_game_has_no_end(croupier, tiny, monkeypatch):
    monkeypatch.setattr(terminal_session, "MOVE_LIMIT", 50)
    tiny.write_text(tiny.read_text().replace("count(heap) == 2", "count(heap) == 9"))
    run = croupier("play tiny.rules --seats random,random")
    assert run.code == 1
    assert "Tiny has not ended after 50 moves" in run.err


@pytest.mark.parametrize(("stop", "code"), [([], 0), (["exit"], 0), (["^C"], 130)])
def test_a_stopped_game_resumes_to_the_same_future(croupier, stop, code):
    game = "play exploding_kittens --seats human,random,random --seed 5"
    croupier(f"{game} --save whole.json", *["1"] * 500)
    stopped = croupier(game, "1", "1", "1", *stop)
    assert stopped.code == code
    command = " ".join(shlex.split(stopped.out.splitlines()[-1])[1:])
    croupier(f"{command} --save resumed.json", *["1"] * 500)
    assert moves_in("resumed.json") == moves_in("whole.json")


def test_no_other_file_is_overwritten(croupier, position, tmp_path):
    position({"Ana": "3 4", "Ben": "1"}, top="2", deck="1")
    start = (tmp_path / "start.json").rename("llama.save.json")
    before = start.read_text()
    run = croupier("play llama --load llama.save.json", "save llama.save.json", "play 3")
    assert "is not a save" in run.out
    assert start.read_text() == before
    croupier("play llama --load llama-2.save.json", "draw")
    assert moves_in("llama-2.save.json") == ["play 3", "draw"]
    croupier("play llama")
    assert moves_in("llama-2.save.json") == ["play 3", "draw"]
    assert moves_in("llama-3.save.json") == []


def test_a_failed_save_is_reported_and_play_goes_on(croupier):
    run = croupier("play llama --seats human,human", "save no/such.json", "draw", "save a b.json")
    assert "no/such.json" in run.out
    assert moves_in("a b.json") == ["draw"]


def test_the_game_is_kept_when_its_file_cannot_be_written(croupier):
    run = croupier(f"play llama --seats human,human --save {'x' * 300}", "draw")
    assert run.code == 1
    assert "xxx" in run.err
    assert moves_in("llama.save.json") == ["draw"]


def test_a_fault_is_shown_and_the_game_saved(croupier, tiny):
    tiny.write_text(tiny.read_text().replace("save: nothing", "save: move heap.top to deck"))
    run = croupier("play tiny.rules --seats human,human", "take one", "save")
    assert run.code == 1
    assert "tiny.rules:19:" in run.err
    assert moves_in("tiny.save.json") == ["take_one"]


def test_seats_for_a_loaded_game_keep_its_names(croupier, position):
    position({"Ana": "3", "Ben": "1"}, scores={"Ben": 39}, top="2", deck="1")
    run = croupier(f"{LLAMA} --seats human,Cy:random", "play 3")
    assert "Cy adds 1, for a total of 40" in run.out
    assert run.out.endswith("Ana wins!\n")


def test_replay_tells_what_one_seat_saw(croupier, position):
    position({"Ana": "3", "Ben": "1"}, top="2", deck="4 5")
    croupier(f"{LLAMA} --save game.json", "draw", "draw")
    assert "Ana draws a card\nBen draws a card\n" in croupier("replay game.json").out
    assert "Ana draws a card\nBen draws a 4\n" in croupier("replay game.json --seat 1").out
    assert "Ana: берёт карту" in croupier("replay game.json --lang ru").out
    assert croupier("replay game.json --seat 2").code == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--players 9", "2 to 6"),
        ("--seats human", "2 to 6"),
        ("--seats human,randm", "did you mean `random`?"),
        ("--seats human,human --players 3", "--players is 3"),
        ("--seats Ana:human,ana:random", "two players"),
        ("--set losing_score", "NAME=VALUE"),
        ("--set loosing_score=3", "losing_score"),
        ("--lang fr", "en, es, ru"),
        ("--save no/such.json", "no folder"),
    ],
)
def test_wrong_calls(croupier, arguments, cause):
    run = croupier(f"play llama {arguments}")
    assert (run.code, run.out) == (2, "")
    assert cause in run.err


def test_a_seat_with_none_of_what_another_has_shows_its_0(croupier, tmp_path):
    (tmp_path / "coins.rules").write_text("""game "Coins"
players 2
each player:
    var coins = me.seat
action wait: nothing
phase playing:
    turns: choose wait
winner: highest me.coins
""")
    out = croupier("play coins.rules --seats human,random").out
    assert "coins: 0" in out
    assert "coins: 1" in out


def test_a_question_to_all_at_once_comes_with_the_table_and_a_hand_sorted_by_suit(croupier):
    run = croupier("play hearts --seats human,random,random,random --seed 5", "1")
    first, second, _ = run.out.split("Player 0> ")
    assert "to the right" in first and "to the right" not in second
    hand = re.search(r"your hand +(.*)", first)[1].split(", ")
    ranks = [*map(str, range(2, 11)), *"JQKA"]
    assert len(hand) == 13
    assert hand == sorted(hand, key=lambda it: ("♣♦♥♠".index(it[-1]), ranks.index(it[:-1])))

"""What a table says of a game from its rules alone: buttons, faces, the guide, the log, the end."""

from random import Random

import pytest
from attrs import evolve

import croupier
from croupier.interpreter.presentation.chronicle import Chronicle
from croupier.interpreter.presentation.endings import why_it_ended
from croupier.interpreter.presentation.faces import faces_of
from croupier.interpreter.presentation.guide import guide_of
from croupier.interpreter.presentation.lines import plain
from croupier.interpreter.presentation.outline import outline_of
from croupier.interpreter.presentation.phrasebook import phrasebook_for
from croupier.interpreter.presentation.wording import button, question

DUEL = """# Throw spells until somebody drops.

game "Duel"
players 2
option limit: 1..9 = 2
card Bolt: 2 copies, power 3
    cast(target in others): target.life -= this.power
card Peek: 2 copies, power 1    # a look that often finds nothing
    cast:
        for p in others where p.life < 0: show p.hand to me
card Ward: 4 copies
zone heap: ordered, seen by all
each player:
    zone hand: seen by me
    var life = 5
action cast(card in me.hand):
    cost: move card to heap
action ward(card in me.hand where card == Ward):
    cost: move card to heap
    cancel
action bury(card in me.hand):
    me chooses depth in 0..count(heap): move card to heap at depth
action resign: end game
window answer:
    before cast, ward
    ask others, until one reacts
    offer ward
phase dealing:
    move all cards to box
    for p in players:
        p.life = 5
        move 1 Bolt from box to p.hand
        move 1 Peek from box to p.hand
        move 2 Ward from box to p.hand
phase fighting:
    turns until any(p.life < 3 for p in players): choose cast, bury, resign
phase counting:
    for p in players where p.life >= 3: score p "duels": 1
    if all(p.score < limit for p in players): go to dealing
winner: highest me.score
"""
PLAYERS = [croupier.Player("Ana"), croupier.Player("Ben")]


class Sitting:
    """Ben's side of a game."""

    def __init__(self, rules, **settings):
        self.game = rules.new_game(PLAYERS, seed=1, **settings)
        self.phrasebook = words(self.game)
        self.chronicle, self._read = Chronicle(self.phrasebook), 0
        self._listen()

    def _listen(self):
        events = self.game.events(1, since=self._read)
        self._read += len(events)
        return [plain(it.line) for it in self.chronicle.add(events, self.game.view(1))]

    def play(self, *moves):
        return [line for move in moves for line in self.game.play(move) or self._listen()]

    @property
    def buttons(self):
        return [button(self.phrasebook, it, self.game.moves()) for it in self.game.moves()]

    @property
    def question(self):
        view = self.game.view(1)
        return question(self.phrasebook, view, self.game.moves(), self.chronicle.subject(view))


def words(game, language="en"):
    phrasebook = phrasebook_for(game.rules, language).seated(game.players, game.options)
    return evolve(phrasebook, typed=False)


@pytest.fixture(scope="module")
def rules():
    return croupier.loads(DUEL)


def test_buttons_are_phrases(rules):
    duel = Sitting(rules)
    assert {"Cast Bolt on Ben", "Cast Peek", "Bury Ward", "Resign"} <= set(duel.buttons)
    duel.play("cast Peek", "pass", "cast Peek", "pass", "bury Ward")
    assert duel.buttons == ["On top", "Under 1 card", "At the bottom"]


def test_a_question_names_its_subject(rules):
    duel = Sitting(rules)
    duel.play("cast Bolt Ben")
    assert duel.question == "Ana casts Bolt on Ben. Ward?"


def test_a_translation_can_speak_to_the_seat():
    position = {"deck": "Skip", "players": [{"hand": "Attack"}, {"hand": "Nope"}]}
    game = croupier.load("exploding_kittens").from_position({**position, "current_player_index": 0})
    game.play("play Attack")
    asked = question(words(game), game.view(1), game.moves(), "")
    assert asked == "Player 0 attacks you. Nope?"


def test_the_log_tells_effects(rules):
    duel = Sitting(rules)
    assert duel.play("cast Peek", "pass") == ["Ana casts Peek", "Ana's Peek has no effect"]
    told = duel.play("cast Bolt Ana", "ward Ward", "ward Ward", "pass")
    assert told.index("Ben's Bolt goes ahead after all") < told.index(
        "Ben scores 1 for duels (total 1)"
    )


def test_a_move_that_only_spends_a_card_does_not_go_by_its_name():
    duel = Sitting(croupier.loads(DUEL.replace("before cast, ward", "before cast, ward, bury")))
    told = duel.play("bury Bolt", "ward Ward", "ward Ward", "pass")
    assert "Ana's bury goes ahead after all" in told


def test_the_log_tells_what_a_variable_has_become():
    duel = Sitting(croupier.loads(DUEL.replace("p.life < 3 for", "p.life < 0 for")))
    assert duel.play("cast Bolt Ben", "pass")[-1] == "Ben · life: 5 → 2"


def test_a_cancelled_move_does_not_go_ahead(rules):
    told = Sitting(rules).play("cast Bolt Ben", "ward Ward", "pass")
    assert not [line for line in told if "goes ahead" in line or "no effect" in line]


def test_a_round_is_summed_up_until_the_seat_has_moved_again(rules):
    duel = Sitting(rules)
    duel.play("cast Bolt Ben")
    assert duel.chronicle.summary is None
    duel.play("pass")
    summary = duel.chronicle.summary
    assert (summary.number, summary.gains, summary.totals) == (1, (1, 0), (1, 0))
    assert plain(summary.lines[0]) == "Ana casts Bolt on Ben"
    duel.play("cast Peek", "pass", "cast Peek")
    assert duel.chronicle.summary is None


@pytest.mark.parametrize(
    ("moves", "why"),
    [
        (["cast Bolt Ben", "pass"], "a player's score is at least 1"),
        (["resign"], "the move “resign” is made"),
    ],
)
def test_the_reason_for_the_end_is_the_one_that_applied(rules, moves, why):
    duel = Sitting(rules, options={"limit": 1})
    duel.play(*moves)
    assert why_it_ended(duel.phrasebook, duel.game) == f"The game is over because {why}."


@pytest.mark.parametrize(("most", "why"), [(1, "fuel is 0"), (9, "turns played is 2")])
def test_of_several_conditions_the_one_that_held_is_named(most, why):
    game = croupier.loads(f"""game "G"
players 1
var fuel = {most}
action burn: fuel -= 1
phase going:
    turns until fuel == 0 or turns_played == 2: choose burn
winner: true
""").new_game()
    while not game.over:
        game.play("burn")
    assert why_it_ended(words(game), game) == f"The game is over because {why}."


def test_the_guide_retells_the_rules(rules):
    guide = {it.heading: [*map(str, it.steps)] for it in guide_of(Sitting(rules).phrasebook)}
    assert guide["The game"] == ["Throw spells until somebody drops."]
    assert guide["The goal"] == ["The highest score wins."]
    assert guide["Your turn"][0] == "Make a move: cast, bury, or resign"
    assert guide["Scoring"] == ["Duels: the player scores 1, when the player's life is at least 3"]
    assert "The game ends when a player's score is at least 2." in guide["The end"]


def test_a_round_of_dice_ends_when_they_are_shown_and_rolled_again():
    cups = Sitting(croupier.load("liars_dice"), options={"dice": 2, "wild": 0})
    cups.play("bid 1 2", "bid 4 6")
    assert cups.chronicle.summary is None
    cups.play("liar")
    told = [plain(line) for line in cups.chronicle.summary.lines]
    assert told[0] == "Ana calls: liar!"
    assert [line for line in told if "loses a die" in line]
    assert not [line for line in told if "rolls" in line]


def test_a_face_has_its_rank_and_what_the_card_does(rules):
    faces = faces_of(Sitting(rules).phrasebook)
    assert [(it.title, it.corner) for it in faces.values()] == [
        ("Bolt", "3"),
        ("Peek", "1"),
        ("Ward", ""),
    ]
    assert faces["Bolt"].help == "Take this card's power from the chosen player's life."
    assert faces["Peek"].help == "A look that often finds nothing"


def test_playing_cards_get_their_signs_and_are_sorted_by_suit():
    faces = [*faces_of(words(croupier.load("crazy_eights").new_game())).values()]
    assert [it.corner + it.art for it in faces[7:15]] == [
        "9♣",
        "10♣",
        "J♣",
        "Q♣",
        "K♣",
        "A♣",
        "2♦",
        "3♦",
    ]
    assert {(it.art, it.colour) for it in faces} == {
        ("♣", "black"),
        ("♦", "red"),
        ("♥", "red"),
        ("♠", "black"),
    }


@pytest.mark.parametrize("name", croupier.bundled())
def test_every_bundled_game_is_explained_with_no_hole_left(name):
    game, luck = croupier.load(name).new_game(seed=1), Random(1)
    for language in "es", "ru", "en":
        phrasebook = words(game, language)
        guide = {it.heading: " ".join(map(str, it.steps)) for it in guide_of(phrasebook)}
        assert not [text for text in guide.values() if "{" in text or " ? " in text]
    assert all(guide[heading] for heading in ("The goal", "Your turn", "Scoring", "The end"))
    for _ in range(60):
        if moves := game.moves():
            labels = [button(phrasebook, move, moves) for move in moves]
            assert len(set(labels)) == len(labels)
            assert not [label for label in labels if "?" in label]
            game.play(luck.choice(moves))


def test_the_preface_is_the_games_own_and_not_its_librarys():
    assert outline_of(croupier.load("exploding_kittens")).preface().startswith("Exploding Kittens:")


@pytest.mark.parametrize(
    ("cells", "why"),
    [
        ("11 21 12 22 13", "Three marks stand in a line."),
        ("11 22 12 13 31 21 23 32 33", "The board is full."),
    ],
)
def test_a_tie_has_an_ending_of_its_own(cells, why):
    game = croupier.load("tic_tac_toe").new_game()
    for row, column in cells.split():
        game.play(f"mark {row} {column}")
    assert why_it_ended(words(game), game) == why

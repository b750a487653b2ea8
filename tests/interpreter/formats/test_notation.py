"""Moves as people type them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import croupier
from croupier import AmbiguousMove, IllegalMove, MalformedMove, Player

RULES = croupier.loads("""game "Typing"
players 3
enum Saison: été, hiver
card Sea "See the Sea" or "Ocean"
card Dragon "Dragón"
card Acute "pére"
card Grave "père"
card Plain "ano"
card Tilde "año"
card Heart "♥"
card Heavy: 1 copy, heavy
card Absent
zone table: seen by all
action play(card in table else "that is not on the table"):
    require not card.heavy else "{card} is too heavy"
action give(card in table, target in others): require card == Sea
action bid(amount in -2..12): nothing
action déclarer(saison in Saison): nothing
action only(amount in 1..1): nothing
action rest: nothing
action stop_all: end game
action later: nothing
action gamble:
    pick card in table: do noted(card)
effect noted(card): say "{card}"
phase main:
    move [card for card in box where card != Absent] to table
    turns: choose play, give, bid, déclarer, only, rest, stop_all, gamble
phase next_one:
    turns: choose later
winner: highest me.score
""")
PLAYERS = [Player("Ada"), Player("José María"), Player("Ника")]
GAME = RULES.new_game(PLAYERS, seed=1)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("  REST\t\r\n", "rest"),
        ("\ufeffrest\u200b", "rest"),
        ("Stop All", "stop_all"),
        ("play see  the SEA", "play See the Sea"),
        ('play "SeeTheSea"', "play See the Sea"),
        ("play\u00a0ocean", "play See the Sea"),
        ("sea", "play See the Sea"),
        ("play DRAGO\u0301N", "play Dragón"),
        ("play pe\u0300re", "play père"),
        ("play ano", "play ano"),
        ("play AÑO", "play año"),
        ("play ♥\ufe0f", "play ♥"),
        ("declarer ete", "déclarer été"),
        ("bid \u22122", "bid -2"),
        ("bid +１２", "bid 12"),
        ("give sea 1", "give See the Sea player 1"),
        ("give sea, Player 2", "give See the Sea player 2"),
        ("give sea (player 2)", "give See the Sea player 2"),
        ("give see the sea josé maría", "give See the Sea player 1"),
        ("give ocean jose maria", "give See the Sea player 1"),
        ("give ocean НИКА", "give See the Sea player 2"),
        ("only", "only 1"),
    ],
)
def test_what_is_meant(typed, meant):
    assert str(GAME.parse(typed)) == meant


def test_a_translation_may_be_typed_without_its_accents():
    aliases = {"play": ["jugar"], "Sea": ["océano"]}
    assert str(GAME.parse("Jugar oceano", aliases=aliases)) == "play See the Sea"


@pytest.mark.parametrize(
    ("typed", "candidates"),
    [
        ("play pere", ["play pére", "play père"]),
        ("give sea", ["give See the Sea player 1", "give See the Sea player 2"]),
        ("declarer", ["déclarer été", "déclarer hiver"]),
    ],
)
def test_ambiguous(typed, candidates):
    with pytest.raises(AmbiguousMove) as caught:
        GAME.parse(typed)
    assert [str(move) for move in caught.value.candidates] == candidates


@pytest.mark.parametrize(
    ("typed", "error", "reason"),
    [
        ("play heavy", IllegalMove, "Heavy is too heavy"),
        ("play absent", IllegalMove, "that is not on the table"),
        ("give dragon 1", IllegalMove, "the rules require `card == Sea`"),
        ("give sea ada", IllegalMove, "choices here; they are: player 1, player 2$"),
        ("bid 13", IllegalMove, "`bid 13` is not one of the choices here; they are: -2..12$"),
        ("later", IllegalMove, "`later` is not possible now; the moves now are: play, give"),
        ("bid 1 2", MalformedMove, "not one of the choices here$"),
        ("bid " + "9" * 500, MalformedMove, "not one of the choices"),
        ("rest now", MalformedMove, "not one of the choices"),
        ("paly sea", MalformedMove, "did you mean `play`"),
        ("", MalformedMove, "there is no move called"),
        ("rest" + " " * 2000 + "not", MalformedMove, "there is no move called"),
        ("x " * 5_000_000, MalformedMove, "there is no move called"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(typed, error, reason):
    with pytest.raises(IllegalMove, match=reason) as caught:
        GAME.parse(typed)
    assert type(caught.value) is error
    assert len(str(caught.value)) < 300


def test_nothing_follows_the_end():
    game = GAME.copy()
    game.play("stop all")
    with pytest.raises(IllegalMove, match="the game is over"):
        game.play("rest")


def test_outcomes_of_chance():
    game = RULES.new_game(chance="ask")
    game.play("gamble")
    for typed in "PICK see the sea", "pick ocean", "Sea":
        assert str(game.parse(typed)) == "pick See the Sea"
    assert [str(game.parse(typed)) for typed in ("Ano", "Año")] == ["pick ano", "pick año"]
    with pytest.raises(AmbiguousMove):
        game.parse("pere")
    with pytest.raises(IllegalMove, match="not an outcome of chance"):
        game.parse("absent")


WORDS = ["play", "give", "bid", "sea", "player", "1", "#1", "from", "none", "ada", "\x1b[2J", "'s"]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=5).map(" ".join))
def test_any_text_is_a_legal_move_or_a_plain_refusal(text):
    try:
        assert GAME.parse(text) in GAME.moves()
    except IllegalMove as error:
        assert str(error).replace("\u200d", "").isprintable()

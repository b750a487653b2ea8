"""Plurals and lists, as the grammar of each language has them."""

import re

import pytest

HEAPS = """game "Heaps"
players 1..4
option size: 0..200 = 1
option sea: norte, oeste = norte
card Gem: 150 copies
card Ore: 150 copies
zone stock: ordered, seen by nobody
zone deck: seen by nobody
action wait: say "{count(deck)} left"
phase main:
    move all cards to stock
    shuffle stock
    move size cards from stock to deck
    turns: choose wait
winner: highest me.score
"""


@pytest.fixture
def play(croupier, tmp_path):
    (tmp_path / "heaps.rules").write_text(HEAPS)

    def run(language, flags="", translation=""):
        (tmp_path / f"heaps.{language}.toml").write_text(translation, encoding="utf-8")
        return croupier(f"play heaps.rules --lang {language} {flags}", "1")

    return run


@pytest.mark.parametrize(
    "said", ["1 карта", "2 карты", "5 карт", "11 карт", "21 карта", "24 карты", "112 карт"]
)
def test_russian_counts_cards(play, said):
    assert re.search(rf"deck +{said}\n", play("ru", f"--set size={said.split()[0]}").out)


@pytest.mark.parametrize(
    ("language", "size", "form"),
    [
        ("en", 1, "A"),
        ("en", 0, "B"),
        ("fr", 0, "A"),
        ("es", 2, "C"),
        ("pl", 22, "B"),
        ("pl", 21, "C"),
        ("ja", 5, "A"),
        ("ru-Moon", 21, "A"),
        ("qqq", 21, "B"),
    ],
)
def test_a_message_takes_the_form_of_its_language(play, language, size, form):
    text = '[messages]\n"{count(deck)} left" = "<{count(deck):A|B|C}>"'
    run = play(language, f"--set size={size}", text)
    assert (run.err, f"<{form}>" in run.out) == ("", True)


@pytest.mark.parametrize(
    ("language", "names", "said"),
    [
        ("ru", "Аня", "Играют: Аня\n"),
        ("ru", "Аня Боря {0}", "Играют: Аня, Боря и {0}\n"),
        ("es", "Ana Bea Paco", "con Ana, Bea y Paco\n"),
        ("es", "Ana Inés", "con Ana e Inés\n"),
        ("es", "Ana Hilda", "con Ana e Hilda\n"),
        ("es", "Ana Hierro", "con Ana y Hierro\n"),
        ("en", "Ann Bo Cy", "with Ann, Bo, Cy\n"),
    ],
)
def test_players_are_listed(play, language, names, said):
    seats = ",".join(f"{name}:human" for name in names.split())
    assert said in play(language, f"--seats {seats}").out


def test_a_choice_is_listed_with_or(play):
    assert "admite norte u oeste" in play("es", "--set sea=sur").err


@pytest.mark.parametrize(
    ("seats", "said"), [("A:human", "A plays"), ("A:human,B:human", "A and B play")]
)
def test_a_form_agrees_with_a_list(play, seats, said):
    text = '[phrases]\nwelcome = "{players:and} {players:plays|play}"'
    assert f"{said}\n" in play("en", f"--seats {seats}", text).out


def test_a_translation_with_plain_holes_reads_as_it_is_written(play):
    text = """format = 1
[phrases]
cards = "карт: {count}"
welcome = "{players}!"
[notices]
either = "{others} либо {last}"
"""
    run = play("ru", "--seats А:human,Б:human --set size=21", text)
    assert (run.err, "А, Б!" in run.out, "карт: 21" in run.out) == ("", True, True)
    assert "norte либо oeste" in play("ru", "--set sea=x", text).err

"""The bundled games speak as the rule texts that they follow do."""

import json
from pathlib import Path

import pytest

from croupier import load, resume
from croupier.interpreter.game.ruleset import book_of
from croupier.interpreter.presentation.phrasebook import phrasebook_for

EXPANSIONS = ("imploding_kittens", "streaking_kittens", "barking_kittens")
KITTENS = {
    "Exploding Kitten": "ExplodingKitten",
    "Desactivación": "Defuse",
    "Ataque": "Attack",
    "Favor": "Favor",
    "Va a Ser que No": "Nope",
    "Pues va a ser que sí": "Nope",
    "Barajar": "Shuffle",
    "Pasar": "Skip",
    "Ver el Futuro": "SeeTheFuture",
    "See the Future": "SeeTheFuture",
    "Ver 5 cartas": "SeeTheFuture5",
    "Rainbow Ralphing Cat": "RainbowRalphingCat",
    "Gatito Implosivo": "ImplodingKitten",
    "Gatito en Pelotas": "StreakingKitten",
    "Streaking Kitten": "StreakingKitten",
    "Bomba Gatómica": "CatomicBomb",
    "Gatitos Ladradores": "BarkingKitten",
    "Torre de Poder": "TowerOfPower",
}
KITTY = {
    "Ladrón de Gatos": "CatBurglar",
    "Gatitos en Adopción": "FosterKittens",
    "Lucha de gatos": "CatFight",
    "Cat Fighting": "CatFight",
    "Gatito conquistador": "CattingAround",
    "Gatos tímidos": "FraidyCats",
    "Ventana abierta": "OpenWindow",
    "Perro callejero": "StrayDog",
    "Reflejos Felinos": "Reflexes",
    "Siesta": "Catnap",
    "Un gato cool": "OneCoolCat",
    "Atún": "Tuna",
    "Imitación": "CopyCat",
    "Gatito con necesidades especiales": "SpecialNeeds",
    "Seguro de mascotas": "PetInsurance",
    "Sistema de alarma": "AlarmSystem",
    "Gato Famoso en Internet": "InternetCat",
    "Tierra en sus pies": "LandOnYourFeet",
    "El gato regresó": "CatCameBack",
}
KITTY_INSTANTS = {
    "Mantenerse al día con los vecinos": "menos gatos",
    "Lloviendo gatos y perros": "medio patio",
    "Pijamas de Gato": "un gato a su porche",
    "The Cat’s Pajamas": "un gato a su porche",
}


def parser(rules, language, *hands, options=None, **zones):
    start = {"current_player_index": 0, "players": [{"hand": hand} for hand in hands], **zones}
    game, aliases = (
        rules.from_position(start, options=options),
        phrasebook_for(rules, language).aliases(),
    )
    return lambda text: game.parse(text, aliases=aliases)


def test_the_cards_of_kittens():
    rules = load("exploding_kittens", expansions=EXPANSIONS)
    start = {"current_player_index": 0, "deck": "Skip", "players": [{"hand": "Tacocat " * 3}, {}]}
    game, aliases = rules.from_position(start), phrasebook_for(rules, "es").aliases()
    game.play("pass")
    asked = {it: game.parse(f"trío Tacocat player 1 {it}", aliases=aliases) for it in KITTENS}
    assert {it: move.values["title"].name for it, move in asked.items()} == KITTENS


def test_the_moves_of_kittens():
    rules, hand = load("exploding_kittens"), "Skip Skip Skip Favor Nope Attack Shuffle"
    parse = parser(rules, "es", hand, "Nope", deck="Skip")
    assert str(parse("jugar Pasar")) == "play Skip"
    assert str(parse("robar una carta")) == "draw"
    assert str(parse("2 cartas iguales Pasar")) == str(parse("par pasar")) == "pair Skip player 1"
    assert str(parse("3 cartas iguales Pasar player 1 Pasar")) == "triple Skip player 1 Skip"
    assert str(parse("5 cartas diferentes")) == "five"
    blind = parser(rules, "es", hand, "Nope", deck="Skip", options={"triple": "blind"})
    assert str(blind("trío Pasar")) == "blind_triple Skip player 1"


def test_pasar_is_a_pass_in_a_window(croupier, position):
    position({"Ana": "Skip", "Ben": "Nope Skip"}, deck="Favor")
    croupier("play exploding_kittens --load start.json --lang es", "jugar Pasar", "pasar")
    moves = [str(move) for _, move in resume("exploding_kittens.save.json").history]
    assert moves == ["play Skip", "pass", "pass"]


def test_the_cards_of_kitty(croupier):
    parse = parser(load("here_kitty_kitty"), "es", ", ".join(KITTY.values()), "", "", deck="Tuna")
    assert {it: parse(f"descartar {it}").values["card"].name for it in KITTY} == KITTY
    run = croupier(
        "play here_kitty_kitty --lang es --seats human,human,human",
        *(f"ayuda {it}" for it in KITTY_INSTANTS),
    )
    for answer, help_ in zip(run.out.split("> ayuda ")[1:], KITTY_INSTANTS.values(), strict=True):
        assert help_ in " ".join(answer.split())


def test_the_moves_of_llama():
    parse = parser(load("llama"), "ru", "6 Л", "1", top="6", deck="2")
    said = {
        "разыграть 6": "play 6",
        "Разыграть карту Л": "play L",
        "сыграть ламу": "play L",
        "вытащить": "draw",
        "Вытащить карту": "draw",
        "берет карту": "draw",
        "Выйти из раунда": "quit",
    }
    assert {text: str(parse(text)) for text in said} == said


@pytest.mark.parametrize(
    ("name", "language"),
    [("llama", "ru"), ("parchis", "es"), ("here_kitty_kitty", "es"), ("exploding_kittens", "es")],
)
def test_all_that_a_table_shows_has_a_translated_name(name, language):
    rules = load(name, expansions=EXPANSIONS * (name == "exploding_kittens"))
    layout, program = book_of(rules).usual.layout, book_of(rules).usual.program
    shown = {it.name for it in (*layout.variables.values(), *program.forms)}
    shown |= {it.name for it in layout.kinds if not it.labels[0].isdigit()}
    shown |= {
        *(it.name.text for it in book_of(rules).checked.zones),
        *filter(None, layout.score_parts),
    }
    shown -= set(book_of(rules).checked.effects)
    assert shown - set(phrasebook_for(rules, language).entries["names"]) == set()


@pytest.mark.parametrize(
    ("language", "legend"),
    [
        ("en", "B Black  G Grey  O Orange  W White"),
        ("es", "B Blanco  G Gris  Na Naranja  N Negro"),
    ],
)
def test_a_cats_letter_follows_the_language(croupier, language, legend):
    players = [{"yard": "Black Grey Orange White"}, {}, {}]
    Path("p.json").write_text(
        json.dumps({"current_player_index": 0, "deck": "Tuna", "players": players})
    )
    assert legend in croupier(f"play here_kitty_kitty --load p.json --lang {language}").out


def test_parchis_in_spanish_has_its_letters_and_names_the_starter(croupier):
    run = croupier("play parchis --seats A:human,B:human,C:human,D:human --seed 1 --lang es")
    assert all(square in run.out for square in (" 5A", "22Z", "39R", "56V"))
    rolls = [
        it.split(" tira: ")
        for it in run.out.partition(" gana la tirada")[0].splitlines()
        if " tira: " in it
    ]
    assert len(rolls) == 4
    assert f"{max(rolls, key=lambda it: it[1])[0]} gana la tirada inicial" in run.out


def test_llamas_table_says_whose_starter_it_shows(croupier, position):
    position({"Ana": "5 5", "Ben": "3 1"}, top="2", deck="1 1")
    run = croupier("play llama --load start.json", "draw", "play 3", "table")
    assert "next round's starter Ben" in " ".join(run.out.split())

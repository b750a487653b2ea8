import re
import tomllib
from pathlib import Path

import pytest

from croupier import bundled, load
from croupier.interpreter.base.notices import Notice
from croupier.interpreter.formats.notation import REASONS
from croupier.interpreter.game.ruleset import book_of
from croupier.interpreter.presentation.translation import (
    engine_languages,
    engine_source,
    read_translation,
)

DOCS = Path(__file__).parents[3] / "docs/writing"


@pytest.mark.parametrize("language", engine_languages())
def test_the_engines_languages_are_sound_and_whole(language):
    translation, diagnostics = read_translation(engine_source(language), load(bundled()[0]))
    assert [str(diagnostic) for diagnostic in diagnostics] == []
    english = tomllib.loads(engine_source("en").text)
    for section in "names", "phrases", "commands":
        assert translation[section].keys() == english[section].keys()
    assert language == "en" or set(translation["messages"]) == set(REASONS)
    assert language == "en" or set(translation["notices"]) == {it.name.lower() for it in Notice}


@pytest.mark.parametrize("name", bundled())
def test_bundled_translations_have_every_message(name):
    rules = load(name)
    for language in set(book_of(rules).languages) - {"en"}:
        entries = [tomllib.loads(source.text) for source in book_of(rules).translations(language)]
        assert book_of(rules).messages <= {
            key for entry in entries for key in entry.get("messages", ())
        }


@pytest.mark.parametrize(
    ("text", "finding"),
    [
        ('[names]\n\n  Gme = "x"', "3:3: error[translation-key]"),
        ('[names]\nGem = "x"\n[help]\nGem = 3', "4:1: error[translation-value]"),
        ('[names]\nGem = ""', "2:1: error[translation-value]"),
        ('[name]\nGem = "x"', "1:2: error[translation-key]"),
        ('[messages]\n"{card} must go" = "x"', "2:1: error[translation-key]"),
        ('[messages]\n"{card} must wait" = "{carta}"', "2:1: error[translation-hole]"),
        ('[told]\n"move lie" = "x"', "2:1: error[translation-key]"),
        ('[told]\n"move lay" = "{crad}"', "2:1: error[translation-hole]"),
        ('[told]\nmoved = ["{cards}", "{points}"]', "2:1: error[translation-hole]"),
        ('[phrases]\nwinner = "{name}"', "2:1: error[translation-hole]"),
        ('[phrases]\ncards = "{cuont:a|b}"', "2:1: error[translation-hole]"),
        ('[phrases]\nwinners = "{players:et}"', "2:1: error[translation-hole]"),
        ('[table]\nlines = "{heap.tip}"', "2:1: error[translation-hole]"),
        ('[table]\nmoves = "spoken"', "2:1: error[translation-value]"),
        ("format = 2", "1:1: error[translation-value]"),
        ("[names]\nGem = oops", "2:7: error[translation-toml]"),
        ("a = " + "[\n" * 5000, "error[translation-toml]"),
    ],
    ids=lambda value: value[:40],
)
def test_check_names_the_place_of_a_mistake(croupier, tiny, text, finding):
    tiny.with_suffix(".fr.toml").write_text(text)
    run = croupier("check tiny.rules")
    assert run.code == 1
    assert re.search(rf"tiny\.fr\.toml:(\d+:\d+: )?{re.escape(finding)}", run.out)


def test_a_mistake_costs_only_its_own_entry_in_play(croupier, tiny):
    text = '\ufeff[names]\r\nGme = "x"\r\nGem = ["Gemme", "bijou"]\r\nlay = "poser"\r\n'
    tiny.with_suffix(".fr.toml").write_bytes(text.encode())
    run = croupier("play tiny.rules --lang fr --seats Ana:human,human", "POSER bijou")
    assert "tiny.fr.toml:2:1: warning[translation-key]" in run.err
    assert "Ana: poser Gemme" in run.out


def test_a_language_that_only_the_engine_has(croupier, tiny):
    run = croupier("play tiny.rules --lang es --seats Ana:human,human", "1", "salir")
    assert "aviso: tiny.es.toml no existe" in run.err
    assert "Ana suma 2 por gems" in run.out
    assert "Partida guardada" in run.out


def test_a_save_carries_its_translations(croupier, tiny):
    translation = tiny.with_suffix(".fr.toml")
    translation.write_text('[told]\n"move lay Gem" = "{player} pose {card}"\n"move lay" = "no"')
    croupier("play tiny.rules --seats Ana:human,human", "1")
    translation.unlink()
    assert "Ana pose Bright Gem" in croupier("replay tiny.save.json --lang fr").out


def test_the_card_of_a_silent_move_is_told_as_it_moves(croupier, tiny):
    tiny.with_suffix(".en.toml").write_text('[told]\n"move lay" = ""')
    run = croupier("play tiny.rules --seats Ana:human,human", "lay Gem")
    assert "Ana moves Bright Gem to the heap" in run.out


def test_the_documented_example(croupier, tiny):
    example = re.search(r"```toml\n(.*?)```", (DOCS / "translations.md").read_text("utf-8"), re.S)
    rules = tiny.read_text().replace("Gem", "Wild").replace("must wait", "is too weak")
    tiny.write_text(re.sub(r"\blay\b", "play", rules))
    tiny.with_suffix(".es.toml").write_text(example[1], encoding="utf-8")
    run = croupier("play tiny.rules --lang es --seats Ana:human,human", *["jugar comodin"] * 2)
    assert run.err == ""
    assert "Ana juega Comodín" in run.out
    assert "Comodín no basta" in run.out


def test_a_windows_question_names_who_made_the_move(croupier):
    run = croupier("play coup --seats Ana:human,Ben:human --seed 1", "tax")
    assert "Do you challenge Ana's claim (tax)?" in run.out

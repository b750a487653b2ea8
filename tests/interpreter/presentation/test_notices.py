"""Errors, warnings and players' names in the table's language."""

import json
import pickle
import re
from pathlib import Path

import pytest

import croupier as library

LATIN_WORD = re.compile(r"[A-Za-z]{2,}")


def write(**changes):
    players = [{"hand": "1 2"}, {"hand": "3", "kind": "random"}]
    start = {"top": "2", "deck": "4", "current_player_index": 0, "players": players}
    Path("p.json").write_text(json.dumps(start | changes))


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ("parchis --players 7", "Parchís es para 2 a 4 jugadores, no para 7"),
        ("parchis --seats human", "Parchís es para 2 a 4 jugadores, no para 1"),
        ("parchis --set dice=3", "«dice» no puede ser «3»; admite 1 o 2"),
        ("parchis --set dise=2", "no existe la opción «dise»; ¿querías decir «dice»?"),
        ("parchis --set pairs=true", "por parejas hacen falta 4 jugadores"),
        ("parchis --set dice", "--set espera NOMBRE=VALOR, no «dice»"),
        ("here_kitty_kitty --set a=1", "no existe la opción «a»; este juego no tiene ninguna"),
    ],
)
def test_a_wrong_call(croupier, call, said):
    run = croupier(f"play {call} --lang es")
    assert (run.code, run.err) == (2, f"error: {said}\n")


@pytest.mark.parametrize(
    ("call", "changes", "code", "own_words"),
    [
        ("", {"deck": "8 4"}, 0, "deck"),
        ("", {"deck": "1 " * 9}, 0, ""),
        ("", {"top": "9"}, 1, "top"),
        ("", {"top": "1 2"}, 1, "top"),
        ("", {"dek": ""}, 1, "dek deck"),
        ("", {"players": [{}]}, 1, "players Llama"),
        ("", {"players": [{"hand": {}}, {}]}, 1, "players hand"),
        ("", {"current_player_index": [5]}, 1, "current player index"),
        ("", {"options": {"losing_score": 0}}, 1, "options losing score"),
        ("--seats human,human,human", {}, 2, ""),
        ("--seats Ян:human,ян:human", {}, 2, "seats"),
        ("--seats human,кто", {}, 2, "seats human random mcts bot"),
        ("--save я/я", {}, 2, "save"),
        ("--load я", {}, 1, ""),
    ],
)
def test_only_the_users_own_words_are_not_russian(croupier, call, changes, code, own_words):
    write(**changes)
    run = croupier(f"play llama --load p.json --lang ru {call}")
    assert run.code == code
    assert run.err.startswith("ошибка: " if code else "предупреждение: ")
    assert set(LATIN_WORD.findall(run.err)) - {"json"} == set(own_words.split())


def test_a_move_that_a_save_cannot_play(croupier):
    write()
    croupier("play llama --load p.json --save s.json")
    save = json.loads(Path("s.json").read_text("utf-8")) | {"moves": ["play 1"]}
    Path("s.json").write_text(json.dumps(save))
    assert croupier("play llama --load s.json --lang ru").err == (
        "ошибка: s.json: `moves[0]`: ход «play 1» невозможен: карту 1 нельзя положить на 2\n"
    )


def test_unnamed_players_are_named_in_the_language(croupier):
    write()
    assert "Играют: Игрок 0 и Игрок 1" in croupier("play llama --load p.json --lang ru").out
    croupier("play llama --players 2 --save s.json")
    assert "Играют: Игрок 0 и Бот 1" in croupier("replay s.json --lang ru").out
    write(players=[{"hand": "1", "name": "Игрок 1"}, {"hand": "2"}])
    assert "Играют: Игрок 1 и Player 1" in croupier("play llama --load p.json --lang ru").out


def test_a_ruleset_translates_notices_too(croupier, tiny):
    tiny.with_suffix(".fr.toml").write_text(
        '[notices]\nerror = "erreur : {cause}"\nwrong_count = "il faut {counts} joueurs"'
    )
    assert croupier("play tiny.rules --players 3 --lang fr").err == "erreur : il faut 2 joueurs\n"


def test_the_library_still_raises_english_text_that_can_cross_processes():
    with pytest.raises(library.UsageError) as raised:
        library.load("llama").new_game(9)
    assert str(pickle.loads(pickle.dumps(raised.value))) == "Llama is for 2 to 6 players, not 9"

"""Whatever is done to a ruleset, only a `CroupierError` comes of loading and playing it.

Most mutations put a word where one of its sort stood, so that the result often gets past the
checker and tries the lowering. To search for longer:
`MUTATIONS=5000 pytest -m "" tests/test_mutations.py`.
"""

import os
import re
from collections import defaultdict
from contextlib import suppress
from random import Random

import pytest

import croupier
from croupier.interpreter.formats.sources import bundled_paths

from .sweeps import sweep

MUTATIONS = int(os.environ.get("MUTATIONS", "12"))
MOVES = 25

TOKEN = re.compile(r'"[^"\n]*"|#.*|\w+(?:\.\w+)*|\.\.|[=!<>+-]=|\S')
NUMBERS = ["0", "1", "2", "3", "7", "-1", "64", "1000", "9223372036854775807"]
SORTS = [
    ["+", "-", "*", "/", "%"],
    ["==", "!=", "<", "<=", ">", ">="],
    ["=", "+=", "-="],
    ["and", "or"],
    ["true", "false"],
    ["before", "after"],
    ["any", "all"],
    ["min", "max"],
    ["first", "last"],
    ["highest", "lowest"],
    ["me", "turn", "none", "pending.player", "next(me)", "player 1", "box.owner"],
    ["players", "seats", "others", "[me]", "[]"],
    ["all", "nobody", "me", "others", "turn"],
    ["box", "cards", "kinds", "[]", "none"],
]
STATEMENTS = [
    *("stop", "cancel", "end turn", "end phase", "end game", "eliminate me", "shuffle box"),
    *("reveal cards", "clockwise = false", "move all cards to box", "end turn, next none"),
]


def sorts(text):
    """Groups of words that may well stand for each other."""
    declared = defaultdict(list)
    for sort, name in re.findall(
        r"^ *(zone|var|card|define|action|effect|phase) (\w+)", text, re.M
    ):
        declared[sort].append(name)
    zones = "|".join(declared["zone"])
    declared["zone"] += [*sorted(set(re.findall(rf"\w+\.(?:{zones})\b", text))), "box"]
    return [*declared.values(), *SORTS]


def replacement(word, text, random):
    if word.isdigit():
        small = f"({word} {random.choice('+-*/%')} {random.choice(NUMBERS)})"
        return random.choice([*NUMBERS, small, "count(players)", "turns_played", "me.score"])
    if alike := [sort for sort in sorts(text) if word in sort]:
        other = random.choice(random.choice(alike))
        either = f"(if {random.choice(['true', 'false', 'clockwise'])} then {word} else {other})"
        return random.choice([other] * 4 + [either, f"[{word}, {other}][1]", f"({word} + {other})"])
    return None


def mutated(text, random):
    lines = text.split("\n")
    full = [n for n, line in enumerate(lines) if line.strip() and line.strip()[0] != "#"]
    here, there = random.choice(full), random.choice(full)
    indent = re.match(" *", lines[here])[0]
    tokens = [token for token in TOKEN.finditer(text) if token[0][0] != "#"]
    token, other = random.choice(tokens), random.choice(tokens)
    match random.randrange(16):
        case 0:
            del lines[here]
        case 1:
            lines[here - 1], lines[here] = lines[here], lines[here - 1]
        case 2:
            lines.insert(here, indent + lines[there].strip())
        case 3:
            lines.insert(here, indent + random.choice(STATEMENTS))
        case 4:
            return text[: token.start()] + random.choice(["", other[0]]) + text[token.end() :]
        case 5:
            a, b = sorted([token, other], key=re.Match.start)
            return text[: a.start()] + b[0] + text[a.end() : b.start()] + a[0] + text[b.end() :]
        case _:
            while (word := replacement(token[0], text, random)) is None:
                token = random.choice(tokens)
            return text[: token.start()] + word + text[token.end() :]
    return "\n".join(lines)


def play(rules, random):
    assert all(str(warning) for warning in rules.warnings)
    options = {name: random.choice(option.values) for name, option in rules.options.items()}
    players = random.choice(rules.player_counts)
    game = rules.new_game(players=players, seed=1, options=random.choice([options, None]))
    for number in range(MOVES):
        if game.over:
            assert len(game.result.payoffs) == players
            break
        seat = game.seat
        if number % 6 == 0:
            game.view(seat).to_dict()
            game.view(None).to_dict()
            with suppress(croupier.CroupierError):
                sample = game.sample(seat, seed=number)
                sample.play(random.choice(sample.moves()))
            with suppress(croupier.CroupierError):
                rules.from_position(game.position(), seed=1)
        move = random.choice(game.moves())
        game.play(str(move) if number % 2 else move)
    assert all(str(event) is not None for event in game.events(0))


@pytest.mark.parametrize("name", sweep(croupier.bundled(), quick=["llama", "maedn", "coup"]))
def test_a_mutated_ruleset_gives_only_our_own_errors(name):
    original = bundled_paths()[name].read_text("utf-8")
    loaded = 0
    for seed in range(MUTATIONS):
        random = Random(f"{name} {seed}")
        text = mutated(original, random)
        try:
            rules = croupier.loads(text)
            loaded += 1
            play(rules, random)
        except croupier.CroupierError as error:
            assert str(error)
        except Exception as error:
            error.add_note("\n".join(set(text.split("\n")) - set(original.split("\n"))))
            raise
    assert loaded

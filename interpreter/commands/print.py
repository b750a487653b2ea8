"""The `print` command."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import evolve

from ...dsl.diagnostics import printable
from ..base.errors import RefusedSetup, UsageError
from ..base.files import write_text
from ..base.values import Player
from ..game.game import Game
from ..game.ruleset import Ruleset, book_of, load
from ..paper.kit import page
from ..presentation.lines import plain
from ..presentation.phrasebook import phrasebook_for

_STARTS_COMPARED = 8


def print_kit(
    name: str,
    *,
    expansions: Sequence[str],
    players: int | None,
    options: Mapping[str, str],
    language: str,
    out: Path | None,
) -> None:
    rules = load(name, expansions=list(expansions))
    out = out or Path(f"{book_of(rules).name}.html")
    if out.suffix.lower() not in (".html", ".htm"):
        raise UsageError(
            f"--out: the kit is a page for a browser to print, so name it {out.stem}.html"
        )
    phrasebook = phrasebook_for(rules, language)
    for warning in phrasebook.warnings:
        print(warning, file=sys.stderr)
    game = (
        _largest(rules, options)
        if players is None
        else rules.new_game(players, seed=0, options=options)
    )
    seats = range(len(game.players))
    named = [Player(plain(phrasebook.phrase("human_name", seat=seat + 1))) for seat in seats]
    games = (rules.new_game(named, seed=n, options=options) for n in range(_STARTS_COMPARED))
    seated = evolve(phrasebook, typed=False).seated(named, game.options)
    write_text(out, page(seated, [it.view(None) for it in games]))
    print(printable(f"{out}: {plain(phrasebook.phrase('print_advice'))}"))


def _largest(rules: Ruleset, options: Mapping[str, str]) -> Game:
    """Its kit has enough of everything for fewer players too."""
    for count in reversed(rules.player_counts[1:]):
        with suppress(RefusedSetup):
            return rules.new_game(count, seed=0, options=options)
    return rules.new_game(rules.player_counts[0], seed=0, options=options)

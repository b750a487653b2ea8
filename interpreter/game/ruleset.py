"""A ruleset that is ready to be played."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal

from ...dsl.checker import check
from ...dsl.diagnostics import Diagnostic
from ...dsl.parser import parse
from ...dsl.source import Source
from ...dsl.tree import declarations as d
from ..base.errors import DataError, RuleFault, UsageError
from ..base.files import plain_lines
from ..base.options import Option, Setting, seated, settings
from ..base.values import Json, Player
from ..formats import positions
from ..formats.sources import SOURCE_LIMIT, Shelf, bundled_paths, locate, stem
from ..machine import rng
from ..machine.instructions import GENERATOR, Mode, State
from ..runtime.engine import Engine
from ..runtime.moment import Moment
from .game import Game, Opening, checked_seed
from .rulebook import Rulebook

Chance = Literal["seed", "ask"]
PathLike = str | os.PathLike[str]


class Ruleset:
    """The rules of a game, checked and ready to play. `load` and `loads` make one."""

    def __init__(self, book: Rulebook) -> None:
        self._book = book

    def __repr__(self) -> str:
        return f"<Ruleset {self.title!r}>"

    def __reduce__(self) -> tuple[object, ...]:
        from . import pickles  # which needs this module

        return pickles.of_rules(self)

    def __deepcopy__(self, memo: object) -> "Ruleset":
        return self

    @property
    def title(self) -> str:
        """The name that the `game` line gives."""
        return self._book.title

    @property
    def player_counts(self) -> range:
        """The numbers of players that the game is for."""
        return self._book.player_counts

    @property
    def options(self) -> Mapping[str, Option]:
        """The game's options by name, each with its `values` and its `default`."""
        return self._book.options

    @cached_property
    def warnings(self) -> tuple[Diagnostic, ...]:
        """What is allowed in these rules, but most likely a mistake."""
        from ...dsl.warnings import warnings  # which playing a game does not need

        return warnings(self._book.checked)

    def new_game(
        self,
        players: int | Sequence[Player] | None = None,
        *,
        seed: int | None = None,
        options: Mapping[str, Setting] | None = None,
        chance: Chance = "seed",
    ) -> Game:
        """Starts a game, and plays it up to the first decision.

        `players` is a count, by default the fewest, or a list of `Player`. Without a `seed`, one is
        drawn and recorded. With `chance="ask"` the caller answers every shuffle and roll.
        """
        return started(self, players, seed, options, chance)

    def from_position(
        self,
        position: Json,
        *,
        seed: int | None = None,
        options: Mapping[str, Setting] | None = None,
        chance: Chance = "seed",
    ) -> Game:
        """Starts a game from a position, such as `Game.position` gives.

        `options` override those of the position. Raises `DataError` if it does not fit the rules.
        """
        return from_position(self, position, seed, options, chance)


def book_of(rules: Ruleset) -> Rulebook:
    return rules._book


def assemble(named: Sequence[Source], shelf: Shelf, scenarios: Sequence[Source] = ()) -> Ruleset:
    """Checks the named rulesets, with all that they extend and with files of scenarios."""
    return Ruleset(Rulebook(named, shelf, check(named, shelf.find, scenarios)))


def traced(rules: Ruleset) -> Ruleset:
    """The same rules, whose games also record each statement that runs."""
    return Ruleset(book_of(rules).traced)


def with_scenarios(rules: Ruleset, source: Source) -> Ruleset:
    """The same rules, with this file as the scenarios beside them."""
    return assemble(book_of(rules).named, book_of(rules).shelf, [source])


def started(
    rules: Ruleset,
    players: int | Sequence[Player] | None,
    seed: int | None,
    options: Mapping[str, Setting] | None,
    chance: Chance,
    picks: Sequence[int] = (),
) -> Game:
    """`Ruleset.new_game`, for a game whose first `picks` may be written out."""
    count = rules._book.usual.layout.players if players is None else players
    seats, chosen = (
        seated(rules.title, rules.player_counts, count),
        settings(rules.options, options),
    )
    engine, seed = rules._book.engine(len(seats), chosen), checked_seed(seed)
    first = begin(engine, engine.blank(), engine.program.begin, seed, chance, picks)
    return Game(Opening(rules, seats, chosen, seed, first), first)


def from_position(
    rules: Ruleset,
    position: Json,
    seed: int | None,
    options: Mapping[str, Setting] | None,
    chance: Chance,
    picks: Sequence[int] = (),
) -> Game:
    read, seed = positions.read(rules._book, position, options), checked_seed(seed)
    try:
        first = begin(read.engine, read.state, read.function, seed, chance, picks)
    except RuleFault as fault:
        raise DataError(f"the rules cannot go on from this position\n{fault}") from None
    written = positions.write(read.engine, read.state, read.players, read.options)
    opening = Opening(rules, read.players, read.options, seed, first, written, read.warnings)
    return Game(opening, first)


def begin(
    engine: Engine,
    state: State,
    function: int,
    seed: int,
    chance: Chance,
    picks: Sequence[int] = (),
) -> Moment:
    if chance not in ("seed", "ask"):
        raise UsageError('`chance` is "seed" or "ask"')
    state[GENERATOR] = rng.signed(seed)
    mode = Mode.WATCHED | Mode.ASKING if chance == "ask" else Mode.WATCHED
    return Moment(engine, state, function, int(mode), picks)


def bundled() -> list[str]:
    """The names of the rulesets that come with Croupier."""
    return list(bundled_paths())


def load(rules: PathLike, *, expansions: Sequence[PathLike] = ()) -> Ruleset:
    """The ruleset of a file or a bundled name, with any expansions."""
    if not isinstance(expansions, list | tuple):
        raise UsageError("`expansions` is a list of names or paths")
    shelf = Shelf()
    named = [shelf.open(locate(name)) for name in (rules, *expansions)]
    return assemble(list(dict.fromkeys(named)), shelf)


def loads(text: str, *, name: str = "rules") -> Ruleset:
    """The ruleset of a text. It can extend bundled rulesets only."""
    if not isinstance(text, str) or not isinstance(name, str):
        raise UsageError("the rules and their name are given as text")
    if len(text) > SOURCE_LIMIT:
        raise DataError(f"{name}: the text is longer than the limit of {SOURCE_LIMIT:,} characters")
    return assemble([Source(name, plain_lines(text))], Shelf())


def expansions_of(rules: Ruleset) -> dict[str, str]:
    """The names of the bundled rulesets that add to this one, by title."""
    own = {stem(source) for source in book_of(rules).checked.sources}
    found = {}
    for name, path in bundled_paths().items():
        source = Shelf().open(path)
        declared = parse(source)[0] if "extends" in source.text else ()  # parsing is slow
        if name not in own and any(isinstance(it, d.Extends) and it.name in own for it in declared):
            found[next(it.text for it in declared if isinstance(it, d.Title))] = name
    return found

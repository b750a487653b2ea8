"""A ruleset that is ready to be played."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property, lru_cache
from typing import Literal

from ...dsl.checker import check
from ...dsl.diagnostics import Diagnostic, RulesError
from ...dsl.parser import parse
from ...dsl.source import Source
from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ...dsl.tree.checked import Checked
from ...dsl.types import Named
from ..base.errors import DataError, RuleFault, UsageError
from ..base.files import plain_lines
from ..base.values import Json, Player
from ..formats import positions
from ..formats.sources import SOURCE_LIMIT, Shelf, bundled_paths, locate, stem
from ..lowering.queries import lower
from ..machine import rng
from ..machine.instructions import GENERATOR, Mode, State
from ..program.sites import Happening
from ..runtime.engine import Variant, chosen_executor
from ..runtime.moment import Moment
from ..runtime.options import Option, Setting, seated, settings
from .game import Game, Opening, checked_seed

Chance = Literal["seed", "ask"]
PathLike = str | os.PathLike[str]

_VARIANTS_KEPT = 32


class Ruleset:
    """Made by `load` or `loads`."""

    def __init__(
        self, named: Sequence[Source], shelf: Shelf, scenarios: Sequence[Source] = ()
    ) -> None:
        self.checked: Checked = check(named, shelf.find, scenarios)
        self.names = tuple(map(stem, named))
        self.title: str = self.checked.title
        self.player_counts = range(self.checked.players.fewest, self.checked.players.most + 1)
        self.options: Mapping[str, Option] = {
            name: Option(option.values, option.default)
            for name, option in self.checked.options.items()
        }
        self._shelf = shelf
        self._traced = False
        self._lowered = lru_cache(_VARIANTS_KEPT)(self._lower)
        # Some errors show only once the numbers are known.
        self.usual = self._first_variant()

    def __repr__(self) -> str:
        return f"<Ruleset {self.title!r}>"

    @cached_property
    def warnings(self) -> tuple[Diagnostic, ...]:
        from ...dsl.warnings import warnings  # which playing a game does not need

        return warnings(self.checked)

    @cached_property
    def traced(self) -> "Ruleset":
        """The same rules, whose games also record each statement that runs."""
        twin = copy(self)
        twin._traced = True
        twin._lowered = lru_cache(_VARIANTS_KEPT)(twin._lower)
        twin.usual = twin._first_variant()
        return twin

    def with_scenarios(self, source: Source) -> "Ruleset":
        """The same rules, with this file as the scenarios beside them."""
        named = [each for each in self.checked.sources if stem(each) in self.names]
        return Ruleset(named, self._shelf, [source])

    def _first_variant(self) -> Variant:
        chosen_executor()  # whose complaint is not to be taken for a refusal of the options
        for count in self.player_counts[:-1]:
            with suppress(UsageError):
                return self.variant(count, settings(self.options, None))
        try:
            return self.variant(self.player_counts[-1], settings(self.options, None))
        except UsageError as error:
            message = f"the default options are refused at every player count: {error}"
            problem = Diagnostic(self.checked.requirements[0].span, "bad-value", message)
            raise RulesError([problem]) from None

    def variant(
        self,
        players: int,
        options: Mapping[str, Setting],
        surplus: Sequence[int] = (),
        probes: Sequence[t.Expr | t.Assign] = (),
    ) -> Variant:
        encoded = tuple(option.encoded(options[name]) for name, option in self.options.items())
        return self._lowered(players, encoded, tuple(surplus), tuple(probes))

    def _lower(
        self,
        players: int,
        options: tuple[int, ...],
        surplus: tuple[int, ...],
        probes: tuple[t.Expr | t.Assign, ...],
    ) -> Variant:
        named = dict(zip(self.options, options, strict=True))
        return Variant(lower(self.checked, players, named, surplus, probes, self._traced))

    def new_game(
        self,
        players: int | Sequence[Player] | None = None,
        *,
        seed: int | None = None,
        options: Mapping[str, Setting] | None = None,
        chance: Chance = "seed",
    ) -> Game:
        count = self.usual.layout.players if players is None else players
        seats, chosen = (
            seated(self.title, self.player_counts, count),
            settings(self.options, options),
        )
        variant, seed = self.variant(len(seats), chosen), checked_seed(seed)
        first = begin(variant, variant.blank(), variant.program.begin, seed, chance)
        return Game(Opening(self, seats, chosen, seed, first), first)

    def from_position(
        self,
        position: Json,
        *,
        seed: int | None = None,
        options: Mapping[str, Setting] | None = None,
        chance: Chance = "seed",
    ) -> Game:
        read, seed = positions.read(self, position, options), checked_seed(seed)
        try:
            first = begin(read.variant, read.state, read.function, seed, chance)
        except RuleFault as fault:
            raise DataError(f"the rules cannot go on from this position\n{fault}") from None
        written = positions.write(read.variant, read.state, read.players, read.options)
        opening = Opening(self, read.players, read.options, seed, first, written, read.warnings)
        return Game(opening, first)

    # What tables and saves need

    @property
    def name(self) -> str:
        return self.names[-1]

    @cached_property
    def languages(self) -> tuple[str, ...]:
        found = {code for source in self.checked.sources for code in self._shelf.languages(source)}
        return tuple(sorted(found))

    def translations(self, language: str) -> list[Source]:
        return self._companions(language)

    def looks(self) -> list[Source]:
        return self._companions("look")

    def _companions(self, code: str) -> list[Source]:
        found = (self._shelf.companion(source, code) for source in self.checked.sources)
        return [source for source in found if source is not None]

    @cached_property
    def labels(self) -> Mapping[str, str]:
        return {zone.name.text: zone.label for zone in self.checked.zones if zone.label}

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        checked, program = self.checked, self.usual.program
        declared: list[d.Zone | d.Variable | d.Phase] = [*checked.zones, *checked.variables]
        declared += checked.phases
        enums = {of for of in checked.types.values() if isinstance(of, Named)}
        # An effect that only expansions use is not lowered, but its choices can be translated.
        nodes = (node for effect in checked.effects.values() for node in t.walk(effect))
        names = {
            *(node.binder.name.text for node in nodes if isinstance(node, t.Chooses)),
            *(each.name.text for each in declared),
            *(kind.name for kind in program.layout.kinds),
            *checked.actions,
            *checked.effects,
            *checked.options,
            *(form.name for form in program.forms),
            *(slot.name for form in program.forms for slot in form.slots),
            *(site.name for site in program.sites if isinstance(site, Happening)),
            *(member for of in enums for member in of.members),
            *program.layout.score_parts,
        }
        return frozenset(names | {"box", "other"}) - {""}

    @cached_property
    def messages(self) -> frozenset[str]:
        sites = self.usual.program.sites
        told = {s.template for s in sites if isinstance(s, Happening) and s.template}
        refusals = (require.refusal for require in self.checked.requirements)
        return frozenset(told | {refusal.template for refusal in refusals if refusal})


def begin(variant: Variant, state: State, function: int, seed: int, chance: Chance) -> Moment:
    if chance not in ("seed", "ask"):
        raise UsageError('`chance` is "seed" or "ask"')
    state[GENERATOR] = rng.signed(seed)
    mode = Mode.WATCHED | Mode.ASKING if chance == "ask" else Mode.WATCHED
    return Moment(variant, state, function, int(mode))


def bundled() -> list[str]:
    """The names of the rulesets that come with Croupier."""
    return list(bundled_paths())


def load(rules: PathLike, *, expansions: Sequence[PathLike] = ()) -> Ruleset:
    """The ruleset of a file or a bundled name, with any expansions."""
    if not isinstance(expansions, list | tuple):
        raise UsageError("`expansions` is a list of names or paths")
    shelf = Shelf()
    named = [shelf.open(locate(name)) for name in (rules, *expansions)]
    return Ruleset(list(dict.fromkeys(named)), shelf)


def loads(text: str, *, name: str = "rules") -> Ruleset:
    """The ruleset of a text. It can extend bundled rulesets only."""
    if not isinstance(text, str) or not isinstance(name, str):
        raise UsageError("the rules and their name are given as text")
    if len(text) > SOURCE_LIMIT:
        raise DataError(f"{name}: the text is longer than the limit of {SOURCE_LIMIT:,} characters")
    return Ruleset([Source(name, plain_lines(text))], Shelf())


def load_with_scenarios(name: PathLike) -> Ruleset:
    from ..scenarios import check_words  # which needs this module

    path, shelf = locate(name), Shelf()
    source = shelf.open(path.with_suffix(".rules") if path.suffix == ".scenarios" else path)
    rules = Ruleset([source], shelf, shelf.scenarios(source))
    check_words(rules)
    return rules


def expansions_of(rules: Ruleset) -> dict[str, str]:
    """The names of the bundled rulesets that add to this one, by title."""
    own = {stem(source) for source in rules.checked.sources}
    found = {}
    for name, path in bundled_paths().items():
        declared, _ = parse(Shelf().open(path))
        if name not in own and any(isinstance(it, d.Extends) and it.name in own for it in declared):
            found[next(it.text for it in declared if isinstance(it, d.Title))] = name
    return found

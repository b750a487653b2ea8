"""All that the engine knows of a ruleset: its files, its checked tree and its lowered forms."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

from attrs import frozen

from ...dsl.diagnostics import Diagnostic, RulesError
from ...dsl.source import Source
from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ...dsl.tree.checked import Checked
from ...dsl.types import Cells, Named, Type
from ..base.errors import UsageError
from ..base.options import Option, Options, Setting, encoded, settings
from ..base.values import Value
from ..formats.sources import Shelf, stem
from ..lowering import lower
from ..program.layout import Layout
from ..program.program import Probe
from ..program.sites import EventSite, Form
from ..runtime.engine import Engine, chosen_executor
from .attributes import attribute_option

_ENGINES_KEPT = 32


@frozen
class Components:
    """What a game is made of, at one player count and set of options. It holds no state."""

    layout: Layout
    value: Callable[[Type, int], Value]
    form: Callable[[int], Form]
    has_secrets: bool
    checked: Checked  # in which the boards have their cells

    @property
    def boards(self) -> list[Cells]:
        types = (self.checked.types[board] for board in self.checked.boards)
        return [it for it in types if isinstance(it, Cells)]

    def board_of(self, name: str) -> Cells | None:
        """The board of that name, or the one for each cell of which there is such a thing."""
        checked = self.checked
        declared: list[d.Zone | d.Variable] = [*checked.zones, *checked.variables]
        axes = next((it.indices for it in declared if it.name.text == name), ())
        of = checked.types.get(axes[0]) if len(axes) == 1 else None
        return next((it for it in self.boards if it == of or it.name == name), None)


class Rulebook:
    """The games of a `traced` one also record each statement that runs."""

    def __init__(
        self, named: Sequence[Source], shelf: Shelf, checked: Checked, *, traced: bool = False
    ) -> None:
        self.named = named
        self.shelf = shelf
        self.checked = checked
        self.names = tuple(map(stem, named))
        self.title = checked.title
        self.player_counts = range(checked.players.fewest, checked.players.most + 1)
        self.options = Options(
            {name: Option(it.values, it.default) for name, it in checked.options.items()},
            lambda name: attribute_option(self.usual.program, name),
        )
        self._traced = traced
        self._lowered = lru_cache(_ENGINES_KEPT)(self._lower)
        # Some errors show only once the numbers are known.
        self.usual = self._first_engine()
        self.engine(self.usual.layout.players, settings(self.options, None), measured=True)

    @cached_property
    def traced(self) -> "Rulebook":
        return Rulebook(self.named, self.shelf, self.checked, traced=True)

    def _first_engine(self) -> Engine:
        chosen_executor()  # whose complaint is not to be taken for a refusal of the options
        for count in self.player_counts[:-1]:
            with suppress(UsageError):
                return self.engine(count, settings(self.options, None))
        try:
            return self.engine(self.player_counts[-1], settings(self.options, None))
        except UsageError as error:
            message = f"the default options are refused at every player count: {error}"
            problem = Diagnostic(self.checked.requirements[0].span, "bad-value", message)
            raise RulesError([problem]) from None

    def engine(
        self,
        players: int,
        options: Mapping[str, Setting],
        surplus: Sequence[int] = (),
        probes: Sequence[Probe] = (),
        *,
        measured: bool = False,
    ) -> Engine:
        """Only one that is `measured` takes the measures, so that they cannot affect play."""
        numbers = tuple(self.encoded(options).items())
        measured = measured and bool(self.checked.measures)
        return self._lowered(players, numbers, tuple(surplus), tuple(probes), measured)

    def encoded(self, options: Mapping[str, Setting]) -> dict[str, int]:
        """The options as the lowering takes them."""
        names = (*self.options, *sorted(name for name in options if "." in name))
        return {name: encoded(self.options.named(name)[1], options[name]) for name in names}

    def _lower(
        self,
        players: int,
        options: tuple[tuple[str, int], ...],
        surplus: tuple[int, ...],
        probes: tuple[Probe, ...],
        measured: bool,
    ) -> Engine:
        named = dict(options)
        return Engine(lower(self.checked, players, named, surplus, probes, self._traced, measured))

    def components(self, players: int, options: Mapping[str, Setting]) -> Components:
        engine = self.engine(players, options)
        return Components(
            engine.layout,
            engine.value,
            engine.form,
            engine.program.has_secrets,
            engine.program.checked,
        )

    @property
    def name(self) -> str:
        return self.names[-1]

    @property
    def base(self) -> str:
        """The name of the game that any expansions extend."""
        return next(stem(it) for it in self.checked.sources if it not in self.checked.libraries)

    @cached_property
    def languages(self) -> tuple[str, ...]:
        found = {code for source in self.checked.sources for code in self.shelf.languages(source)}
        return tuple(sorted(found))

    def translations(self, language: str) -> list[Source]:
        return self._companions(language)

    def looks(self) -> list[Source]:
        return self._companions("look")

    def _companions(self, code: str) -> list[Source]:
        found = (self.shelf.companion(source, code) for source in self.checked.sources)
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
            *(node.binder.written.text for node in nodes if isinstance(node, t.Chooses)),
            *(each.name.text for each in declared),
            *(kind.name for kind in program.layout.kinds),
            *checked.actions,
            *checked.effects,
            *checked.options,
            *checked.traits,
            *(form.name for form in program.forms),
            *(slot.name for form in program.forms for slot in form.slots),
            *(site.name for site in program.sites if isinstance(site, EventSite)),
            *(member for of in enums for member in of.members),
            *program.layout.score_parts,
        }
        return frozenset(names | {"box", "other"}) - {""}

    @cached_property
    def messages(self) -> frozenset[str]:
        sites = self.usual.program.sites
        told = {s.template for s in sites if isinstance(s, EventSite) and s.template}
        refusals = (require.refusal for require in self.checked.requirements)
        return frozenset(told | {refusal.template for refusal in refusals if refusal})

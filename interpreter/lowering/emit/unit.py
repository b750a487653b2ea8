"""The program that is being lowered."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Literal, NoReturn, TypeVar

from ....dsl.source import Span
from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.tree.checked import Checked, Hook
from ....dsl.tree.meetings import secret_meetings
from ....dsl.types import Basic, Cells, Named, Type
from ...machine.instructions import LARGEST, SMALLEST
from ...machine.linker import Draft
from ...program.layout import NONE, Layout, ZoneGroup
from ...program.sites import Form, Slot
from .assembly import Assembly, Refused
from .builder import Builder

_MOVE_ID_LIMIT = 10**12

K = TypeVar("K")
V = TypeVar("V")


class NotConstant(Exception):
    """Something was asked of the game before it was laid out."""


class Planned(dict[K, V]):
    def __missing__(self, key: K) -> NoReturn:
        raise NotConstant


class Unit:
    def __init__(
        self,
        checked: Checked,
        players: int,
        options: Mapping[str, int],
        traced: bool,
        measured: bool,
    ) -> None:
        self.traced = traced
        self.measures = checked.measures if measured else {}
        self.checked = checked
        self.players = players
        self.options = options
        self.assembly = Assembly(checked.players.span)
        nodes = [node for rule in _rules(checked) for node in t.walk(rule)]
        self.eliminates = any(isinstance(node, t.Eliminate) for node in nodes)
        self.reverses = any(
            isinstance(node, t.Assign) and getattr(node.target, "text", "") == "clockwise"
            for node in nodes
        )
        self.shown = {
            checked.meanings.get(node.cards) for node in nodes if isinstance(node, t.Show)
        }
        shows_to = any(isinstance(node, t.Show) and node.audience for node in nodes)
        self.meetings = secret_meetings(checked, _rules(checked)) if shows_to else set()
        self.cell_choices = {
            binder
            for node in nodes
            if isinstance(node, d.Action | t.Chooses)
            for binder in t.children(node)
            if isinstance(binder, t.Binder) and isinstance(checked.types.get(binder.name), Cells)
        }
        self.tries = any(isinstance(node, d.Require) and node.afterwards for node in nodes)
        parts = (
            name
            for node in nodes
            if isinstance(node, t.Score)
            for name in (
                checked.titles[node].names if node in checked.titles else [node.part or ""]
            )
        )
        self.score_parts = tuple(dict.fromkeys(parts))
        self.events = {name: n for n, name in enumerate([*checked.actions, *checked.effects])}
        self.phases = {phase.name.text: n for n, phase in enumerate(checked.phases)}
        self.blocks: dict[str, list[tuple[d.Card, d.Action]]] = {}
        for card in checked.cards:
            for block in card.blocks:
                self.blocks.setdefault(block.name.text, []).append((card, block))
        self.beside: dict[str, list[str]] = {}
        for name, action in checked.actions.items():
            if action.beside is not None:
                self.beside.setdefault(action.beside.text, []).append(name)
        self.hooks: dict[tuple[str, str], list[Hook]] = {}
        for hook in checked.hooks:
            for event in hook.rule.events:
                self.hooks.setdefault((hook.rule.timing, event.text), []).append(hook)

        # Planning fills these in one after another, and constants may use what is there.
        self.kinds: Planned[d.Card, range] = Planned()
        self.traits: Planned[str, list[int]] = Planned()
        self.lists: Planned[str, list[list[int]]] = Planned()
        self.groups: Planned[d.Zone, ZoneGroup] = Planned()
        self.totals: Planned[Basic, int] = Planned({Basic.PLAYER: players})
        self.planned: Layout | None = None
        # The library must know who sees what, which takes expressions: `lower` supplies them.
        self.sight: Callable[[Literal["zone", "card"]], Draft]

        # Listing moves may have to try them, which takes statements.
        self.attempt: Callable[[str, bool], Draft]
        self.trials: dict[Draft, Draft] = {}

        self.texts: dict[str, int] = {}
        self.holes: dict[Hashable, int] = {}
        self.forms: dict[Hashable, Form] = {}
        self.keeps_secrets = False
        self.definitions: dict[d.Define, int] = {}
        self.results: dict[d.Define, tuple[int, int]] = {}
        self.pending_fields: dict[str, tuple[int, Type]] = {}
        # See tables.py.
        self.tables: dict[Hashable, object] = {}
        self.table_steps = 0
        self.is_tabulating = False
        self._move_ids = 0
        self._functions: dict[Hashable, Draft] = {}
        self._waiting: deque[Callable[[], None]] = deque()

    @property
    def layout(self) -> Layout:
        if self.planned is None:
            raise NotConstant
        return self.planned

    @property
    def everyone(self) -> int:
        return (1 << self.players + 1) - 1

    @contextmanager
    def tabulating(self) -> Iterator[None]:
        """The code that is written within is run once, and is no part of the program."""
        work, self.is_tabulating = self.assembly.work, True
        yield
        self.assembly.work, self.is_tabulating = work, False

    def bounds(self, of: Type) -> tuple[int, int]:
        if isinstance(of, Named):
            return NONE, len(of.members) - 1
        match of:
            case Basic.BOOLEAN:
                return 0, 1
            case Basic.EVENT:
                return NONE, len(self.events) - 1
            case Basic.PLAYER | Basic.CARD | Basic.KIND | Basic.ZONE:
                return NONE, self.totals[of] - 1
            case Basic.TEXT:
                return NONE, LARGEST
        return SMALLEST, LARGEST

    def form(
        self,
        key: Hashable,
        name: t.Word,
        slots: Sequence[Slot] = (),
        kind: Literal["move", "choice", "effect"] = "move",
    ) -> Form:
        if key not in self.forms:
            number, line = len(self.forms), name.span.line
            self.forms[key] = Form(number, name.text, tuple(slots), self._move_ids, kind, line)
            self._move_ids += self.forms[key].size
            if self._move_ids > _MOVE_ID_LIMIT:
                message = f"there are more than {_MOVE_ID_LIMIT:,} different moves"
                raise Refused(name.span, "too-big", message)
        return self.forms[key]

    def primitive(self, name: str, parameters: int, write: Callable[[Builder], None]) -> Draft:
        """A function of the library, which is written when it is first asked for."""
        if name not in self._functions:
            draft = self._functions[name] = self.assembly.draft(name, parameters, primitive=True)
            b = Builder(self.assembly, draft)
            with b.function():
                write(b)
        return self._functions[name]

    def function(
        self,
        key: Hashable,
        span: Span,
        parameters: int,
        write: Callable[[Builder], None],
        at_once: bool,
    ) -> Draft:
        if key not in self._functions:
            draft = self._functions[key] = self.assembly.draft(f"line {span.line}", parameters)
            self._waiting.append(lambda: write(Builder(self.assembly, draft, span)))
            if at_once:
                self._waiting.pop()()
        return self._functions[key]

    def write_waiting(self) -> None:
        """Write the functions in the order in which they were asked for."""
        while self._waiting:
            self._waiting.popleft()()


def _rules(checked: Checked) -> list[t.Node]:
    return [
        *checked.actions.values(),
        *checked.effects.values(),
        *checked.phases,
        *(hook.rule for hook in checked.hooks),
        *(block for card in checked.cards for block in card.blocks),
    ]

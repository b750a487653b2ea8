"""The program that is being lowered, and the scope in which a piece of it is."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Literal, NoReturn, TypeVar

from attrs import define, evolve, field, frozen

from ....dsl.source import Span
from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.tree.checked import Checked, Hook, Meaning
from ....dsl.types import Basic, Many, Named, Type
from ...machine.instructions import LARGEST, SMALLEST
from ...machine.linker import Draft
from ...program.layout import LIST_LIMIT, NONE, Layout, Memory, ZoneGroup
from ...program.sites import Form, Slot
from .assembly import Assembly, Refused
from .builder import Builder, Exit
from .operands import Val

_MOVE_ID_LIMIT = 10**12

K = TypeVar("K")
V = TypeVar("V")


class NotConstant(Exception):
    """Something was asked of the game before it was laid out."""


class Planned(dict[K, V]):
    def __missing__(self, key: K) -> NoReturn:
        raise NotConstant


@frozen
class Held:
    """A list that lies among the held values, with the bounds of its items."""

    start: Val
    length: Val
    low: int
    high: int


Binding = Val | Held


class Unit:
    def __init__(
        self, checked: Checked, players: int, options: Mapping[str, int], traced: bool
    ) -> None:
        self.traced = traced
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
        parts = (node.part or "" for node in nodes if isinstance(node, t.Score))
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
        self.groups: Planned[d.Zone, ZoneGroup] = Planned()
        self.totals: Planned[Basic, int] = Planned({Basic.PLAYER: players})
        self.planned: Layout | None = None

        self.forms: dict[Hashable, Form] = {}
        self.secrets: list[tuple[Draft, Val, Span]] = []
        self.definitions: dict[d.Define, int] = {}
        self.results: dict[d.Define, tuple[int, int]] = {}
        self.pending_fields: dict[str, tuple[int, Type]] = {}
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
        return SMALLEST, LARGEST

    def form(
        self,
        key: Hashable,
        name: t.Word,
        slots: Sequence[Slot] = (),
        kind: Literal["move", "choice", "effect"] = "move",
    ) -> Form:
        if key not in self.forms:
            self.forms[key] = Form(len(self.forms), name.text, tuple(slots), self._move_ids, kind)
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

    def routine(
        self,
        key: Hashable,
        span: Span,
        parameters: int,
        write: Callable[[Scope, list[Val]], None],
        *,
        at_once: bool = False,
    ) -> Draft:
        """A function of the rules. Before its own parameters come the held values and `me`."""

        def enter(b: Builder, draft: Draft) -> None:
            held, me, *own = b.parameters
            with b.function():
                frame = Frame(draft, held.within(0, self.layout.memory.held.size))
                write(Scope(self, b, frame, me.within(NONE, self.players - 1)), own)

        return self._function(key, span, parameters + 2, enter, at_once)

    def entry(self, key: Hashable, span: Span, write: Callable[[Scope], None]) -> Draft:
        """A function that starts with nothing beneath it."""

        def enter(b: Builder, draft: Draft) -> None:
            with b.function(repeats=True):
                write(Scope(self, b, Frame(draft, b.val(0)), b.val(NONE)))

        return self._function(key, span, 0, enter, False)

    def query(self, key: Hashable, span: Span, write: Callable[[Scope], None]) -> Draft:
        """A function that the host calls while the game is halted."""

        def beside(s: Scope) -> None:
            s.frame.free = s.b.load(s.memory.held_top)
            write(s.acting(s.b.load(s.memory.turn)))

        return self.entry(key, span, beside)

    def _function(
        self,
        key: Hashable,
        span: Span,
        parameters: int,
        write: Callable[[Builder, Draft], None],
        at_once: bool,
    ) -> Draft:
        if key not in self._functions:
            draft = self._functions[key] = self.assembly.draft(f"line {span.line}", parameters)
            self._waiting.append(lambda: write(Builder(self.assembly, draft, span), draft))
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


@define
class Frame:
    """What all scopes of one function share. The held values from `free` on are unused."""

    draft: Draft
    free: Val


@frozen
class Scope:
    """`witnesses` holds, for a chosen or rolled name, who saw its value.

    `arguments` are those of the definition being written out, for `previous`. `replacing` is the
    `instead of` being written.
    """

    unit: Unit
    b: Builder
    frame: Frame
    me: Val
    this: Val | None = None
    stop: Exit | None = None
    replacing: Hook | None = None
    arguments: Sequence[Binding] = ()
    names: dict[t.Word, Binding] = field(factory=dict)
    witnesses: dict[t.Word, Val] = field(factory=dict)

    @property
    def memory(self) -> Memory:
        return self.unit.layout.memory

    def type(self, node: t.Node) -> Type:
        return self.unit.checked.types[node]

    def meaning(self, node: t.Node) -> Meaning | None:
        return self.unit.checked.meanings.get(node)

    def mark(self, node: t.Node) -> None:
        if self.unit.traced:
            self.b.mark(node.span)

    def acting(self, me: Val) -> Scope:
        return evolve(self, me=me)

    def present(self, value: Val, of: Type) -> Val:
        """`value`, after a fault if it is `none`."""
        what = of.value if isinstance(of, Basic) else "a value"
        self.b.fault_if(value.eq(NONE), f"{what} is needed here, but this is `none`")
        return value.within(0, LARGEST)

    def actor(self) -> Val:
        self.b.fault_if(self.me.eq(NONE), "there is no `me` here: it is nobody's turn or move")
        return self.me.within(0, LARGEST)

    @contextmanager
    def temporaries(self) -> Iterator[None]:
        """What is held within is let go at the end."""
        free = self.frame.free
        yield
        self.frame.free = free

    def keep_held(self) -> None:
        """Comes before whatever may halt: only the held values that are in use outlast a halt."""
        self.b.store(self.memory.held_top, 0, self.frame.free)

    def call(self, function: Draft, args: Sequence[Binding] = (), *, shown: bool = False) -> Val:
        words: list[Val] = []
        for arg in args:
            words += [arg.start, arg.length] if isinstance(arg, Held) else [arg]
        return self.b.call(function, self.frame.free, self.me, *words, shown=shown)

    def received(self, types: Sequence[Type], words: Sequence[Val]) -> list[Binding]:
        """The arguments that `call` has spread into words."""
        rest = iter(words)
        size = self.memory.held.size
        return [
            Held(
                next(rest).within(0, size),
                next(rest).within(0, LIST_LIMIT),
                *self.unit.bounds(of.item),
            )
            if isinstance(of, Many)
            else next(rest).within(*self.unit.bounds(of))
            for of in types
        ]


def width(types: Sequence[Type]) -> int:
    """How many words arguments of these types take."""
    return sum(2 if isinstance(of, Many) else 1 for of in types)

"""The place in the rules that is being lowered, and the functions that open one."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from attrs import define, evolve, field, frozen

from ....dsl.source import Span
from ....dsl.tree import nodes as t
from ....dsl.tree.checked import Hook, Meaning
from ....dsl.types import Basic, Many, Type
from ...machine.instructions import LARGEST
from ...machine.linker import Draft
from ...program.layout import LIST_LIMIT, NONE, Memory
from .builder import Builder, Exit
from .operands import Val, Var
from .unit import Unit


@frozen
class Held:
    """A list that lies among the held values, with the bounds of its items."""

    start: Val
    length: Val
    low: int
    high: int


Binding = Val | Held


@define
class Frame:
    """What all scopes of one function share. The held values from `free` on are unused."""

    free: Val


@frozen
class Scope:
    """`witnesses` holds, for a chosen or rolled name, who saw its value.

    `arguments` are those of the definition being written out, for `previous`. `replacing` is the
    `instead of` being written, and `result` what an effect gives. `left_out` has what a binder is
    not to take again. `sealed` is true where a `together` asks. For `memo`, see invariants.py,
    and for `given`, tables.py.
    """

    unit: Unit
    b: Builder
    frame: Frame
    me: Val
    this: Val | None = None
    stop: Exit | None = None
    loop: Exit | None = None
    replacing: Hook | None = None
    arguments: Sequence[Binding] = ()
    names: dict[t.Word, Binding] = field(factory=dict)
    witnesses: dict[t.Word, Val] = field(factory=dict)
    result: Var | None = None
    left_out: tuple[tuple[t.Binder, Held], ...] = ()
    sealed: bool = False
    memo: Mapping[t.Node, tuple[Var, Var]] | None = None
    given: Mapping[object, Val] = field(factory=dict)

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

    def leaving_out(self, binder: t.Binder, items: Held) -> Scope:
        return evolve(self, left_out=(*self.left_out, (binder, items)))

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


def routine(
    unit: Unit,
    key: Hashable,
    span: Span,
    parameters: int,
    write: Callable[[Scope, list[Val]], None],
    *,
    at_once: bool = False,
) -> Draft:
    """A function of the rules. Before its own parameters come the held values and `me`."""

    def enter(b: Builder) -> None:
        held, me, *own = b.parameters
        with b.function():
            frame = Frame(held.within(0, unit.layout.memory.held.size))
            write(Scope(unit, b, frame, me.within(NONE, unit.players - 1)), own)

    return unit.function(key, span, parameters + 2, enter, at_once)


def entry(unit: Unit, key: Hashable, span: Span, write: Callable[[Scope], None]) -> Draft:
    """A function that starts with nothing beneath it."""

    def enter(b: Builder) -> None:
        with b.function(repeats=True):
            write(Scope(unit, b, Frame(b.val(0)), b.val(NONE)))

    return unit.function(key, span, 0, enter, False)


def query(unit: Unit, key: Hashable, span: Span, write: Callable[[Scope], None]) -> Draft:
    """A function that the host calls while the game is halted."""

    def beside(s: Scope) -> None:
        s.frame.free = s.b.load(s.memory.held_top)
        write(s.acting(s.b.load(s.memory.turn)))

    return entry(unit, key, span, beside)

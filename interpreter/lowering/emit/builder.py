"""Writes one machine function. Nothing else in the lowering knows registers or labels."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from attrs import define, evolve, field

from ....dsl.source import Span
from ....dsl.types import Type
from ...machine.instructions import LARGEST, OFFER_LIMIT, SMALLEST, Instruction, Mode, Op, Register
from ...machine.linker import Draft
from ...program.layout import Region
from ...program.sites import CallSite, Check, Mark, Site, Toll
from .assembly import Assembly
from .operands import Val, Var

_OUT_OF_BOUNDS = "this reaches outside the state of the game"
# A loop that cannot run more often than this pays for all its steps before it starts.
_PREPAID = 4096
_EVENT_COST = 20


@define(eq=False)
class Exit:
    """A place further on, and the jumps that wait to learn where it is."""

    b: Builder
    jumps: list[int] = field(factory=list)

    def leave(self) -> None:
        self.leave_if(self.b.val(1))

    def leave_if(self, condition: Val) -> None:
        self.b.jump(self, condition, True)

    def leave_unless(self, condition: Val) -> None:
        self.b.jump(self, condition, False)


@define
class Branches:
    skip: Exit

    def otherwise(self) -> None:
        """End the code for a true condition, and start that for a false one."""
        b = self.skip.b
        end = Exit(b)
        end.leave()
        b.arrive(self.skip)
        self.skip = end


class Builder:
    def __init__(self, assembly: Assembly, draft: Draft, span: Span | None = None) -> None:
        self.span = span
        self.repetitions = 1  # how often, at most, counted loops run the code being written
        self._assembly = assembly
        self._draft = draft
        self._code = draft.code
        self._reachable = True
        self._cost = 0
        draft.registers = draft.parameters
        self.parameters = [Val(self, Register(number)) for number in range(draft.parameters)]

    @contextmanager
    def function(self, *, repeats: bool = False) -> Iterator[None]:
        """The whole body. One that `repeats` can be reached again and again with no call."""
        if self._draft.primitive:
            yield
        else:
            with self._paid(self.val(1), endless=repeats):
                yield
        self.return_(0)

    @contextmanager
    def at(self, span: Span) -> Iterator[None]:
        outer, self.span = self.span, span
        self._assembly.charge(span)
        yield
        self.span = outer

    # Values

    def val(self, value: Val | int) -> Val:
        return value if isinstance(value, Val) else Val(self, int(value), int(value), int(value))

    def variable(self, value: Val | int, low: int = SMALLEST, high: int = LARGEST) -> Var:
        variable = Var(self, self._register(), low, high)
        variable.set(value)
        return variable

    def later(self) -> tuple[Val, Callable[[int], None]]:
        """A constant that is not known yet, and the function that will supply it."""
        position, written = len(self._code), self._reachable

        def supply(value: int) -> None:
            if written:
                self._code[position] = evolve(self._code[position], args=(value,))

        return Val(self, self.compute(Op.SET, 0)), supply

    def keep(self, value: Val) -> Val:
        """`value` as it is now, even if it is a variable that is set later."""
        if value.constant is not None:
            return value
        return Val(self, self.compute(Op.SET, value), value.low, value.high)

    def assign(self, variable: Var, value: Val | int) -> None:
        assert isinstance(variable.operand, Register)
        self._add(Op.SET, [value], results=(variable.operand,))

    def compute(self, op: Op, *args: Val | int, x: int = 0, y: int = 0, site: int = -1) -> Register:
        result = self._register()
        self._add(op, args, results=(result,), x=x, y=y, site=site)
        return result

    def select(
        self, condition: Val, then: Callable[[], Val | int], otherwise: Callable[[], Val | int]
    ) -> Val:
        if condition.constant is not None:
            return self.val(then() if condition.constant else otherwise())
        result = Var(self, self._register())
        with self.if_(condition) as branches:
            result.set(first := self.val(then()))
            branches.otherwise()
            result.set(second := self.val(otherwise()))
        return result.within(min(first.low, second.low), max(first.high, second.high))

    def load(self, region: Region, index: Val | int = 0) -> Val:
        site = self.check(_OUT_OF_BOUNDS)
        result = self.compute(Op.LOAD, index, x=region.start, y=region.size, site=site)
        return Val(self, result, region.low, region.high)

    def store(self, region: Region, index: Val | int, value: Val | int) -> None:
        site = self.check(_OUT_OF_BOUNDS)
        self._add(Op.STORE, [index, value], x=region.start, y=region.size, site=site)

    def lookup(self, values: Sequence[int], index: Val) -> Val:
        """`values[index]`, for an index that the caller has checked."""
        self._assembly.charge(self.span, len(values) // 100)
        reached = values[max(index.low, 0) : max(index.high + 1, 0)] or [0]
        low, high = min(reached), max(reached)
        if low == high:
            return self.val(low)
        start, site = self._assembly.constant_row(values), self.check(_OUT_OF_BOUNDS)
        return Val(
            self, self.compute(Op.LOOKUP, index, x=start, y=len(values), site=site), low, high
        )

    def mode(self, mode: Mode) -> Val:
        return Val(self, self.compute(Op.MODE, x=int(mode)), 0, 1)

    # Control

    @contextmanager
    def block(self) -> Iterator[Exit]:
        end = Exit(self)
        yield end
        self.arrive(end)

    @contextmanager
    def if_(self, condition: Val) -> Iterator[Branches]:
        branches = Branches(Exit(self))
        branches.skip.leave_unless(condition)
        yield branches
        self.arrive(branches.skip)

    @contextmanager
    def loop(self, *, endless: bool = False, most: int = 1) -> Iterator[Exit]:
        """Repeats until it is left. Only a loop that may be `endless` is blamed for being so.

        One that feeds a list must say how often it does so at `most`.
        """
        if endless:
            self._add(Op.STEP, [0], y=True, site=self._assembly.site(Toll(self.span, True)))
        outer, self.repetitions = self.repetitions, self.repetitions * most
        with self._repeat() as end, self._paid(self.val(1), endless=endless):
            yield end
        self.repetitions = outer

    @contextmanager
    def count(self, times: Val | int) -> Iterator[Val]:
        """Runs with 0, 1... up to but not including `times`."""
        times = self.val(times)
        if times.constant == 1:
            yield self.val(0)
            return
        most = max(times.high, 0)
        counter = self.variable(0, 0, max(most, 1))
        outer, self.repetitions = self.repetitions, self.repetitions * most
        if most <= _PREPAID:
            with self._paid(times.greatest(0), endless=False), self._repeat() as end:
                yield from self._counted(counter, times, end)
        else:
            with self.loop() as end:
                yield from self._counted(counter, times, end)
        self.repetitions = outer

    def _counted(self, counter: Var, times: Val, end: Exit) -> Iterator[Val]:
        end.leave_unless(counter < times)
        index = counter.within(0, counter.high - 1)
        yield index
        counter.set(index + 1)

    @contextmanager
    def _repeat(self) -> Iterator[Exit]:
        start = len(self._code)
        with self.block() as end:
            yield end
            self._end(Op.JUMP, x=start)

    @contextmanager
    def _paid(self, times: Val, *, endless: bool) -> Iterator[None]:
        """Charges the budget for the code within, whose size is only known afterwards."""
        position, charged = len(self._code), self._reachable
        site = self._assembly.site(Toll(self.span, endless))
        self._add(Op.STEP, [times], y=endless, site=site)
        outer, self._cost = self._cost, 2
        yield
        if charged:
            self._code[position] = evolve(self._code[position], x=self._cost)
        self._cost = outer

    def jump(self, to: Exit, condition: Val, when: bool) -> None:
        if not self._reachable or condition.constant is not None:
            if self._reachable and bool(condition.constant) == when:
                to.jumps.append(len(self._code))
                self._end(Op.JUMP)
            return
        to.jumps.append(len(self._code))
        self._add(Op.BRANCH, [condition], y=when)

    def arrive(self, place: Exit) -> None:
        for jump in place.jumps:
            self._code[jump] = evolve(self._code[jump], x=len(self._code))
            self._reachable = True

    def call(self, function: Draft, *args: Val | int, shown: bool = False) -> Val:
        assert len(args) == function.parameters, function.name
        message = "effects are nested too deeply here: does one call itself without end?"
        site = self._assembly.site(CallSite(self.span, message, shown=shown))
        if function.primitive:
            self._cost += 30
        return Val(self, self.compute(Op.CALL, *args, x=function.number, site=site))

    def return_(self, value: Val | int) -> None:
        self._end(Op.RETURN, [value])

    def go_to(self, function: Draft) -> None:
        self._end(Op.GOTO, x=function.number)

    def finish(self) -> None:
        self._end(Op.FINISH)

    # Faults, events and decisions

    def check(self, message: str, types: tuple[Type, ...] = ()) -> int:
        return self._assembly.site(Check(self.span, message, types))

    def fault(self, message: str, *values: tuple[Val | int, Type]) -> None:
        site = self.check(message, tuple(of for _, of in values))
        self._end(Op.FAULT, [value for value, _ in values], site=site)

    def fault_if(self, condition: Val, message: str, *values: tuple[Val | int, Type]) -> None:
        if condition.constant != 0:
            with self.if_(condition):
                self.fault(message, *values)

    def emit(self, site: Site, *args: Val | int) -> None:
        self._cost += _EVENT_COST
        self._add(Op.EMIT, args, site=self._assembly.site(site))

    def mark(self, span: Span) -> None:
        """It costs no steps, so that traced rules get as far as others."""
        self._add(Op.EMIT, x=True, site=self._assembly.site(Mark(span)))
        self._cost -= self._reachable

    def pick(self, site: Site, count: Val, origin: Val | int) -> Val:
        """A number below `count`, which is at least 1. A pick among one is no pick."""

        self._assembly.widest_pick = max(self._assembly.widest_pick, count.high)

        def picked() -> Val:
            result = self.compute(Op.PICK, count, origin, site=self._assembly.site(site))
            return Val(self, result, 0, max(count.high - 1, 0))

        return self.select(count > 1, picked, lambda: 0)

    def offer(self, move_id: Val | int, answer: Sequence[Val | int], *, repeats: bool) -> None:
        site = self.check(f"there are more than {OFFER_LIMIT:,} moves to choose from")
        self._add(Op.OFFER, [move_id, *answer], x=repeats, site=site)

    def decide(self, site: Site, seat: Val, width: int) -> list[Val]:
        results = tuple(self._register() for _ in range(width))
        self._add(Op.DECIDE, [seat], results=results, site=self._assembly.site(site))
        return [Val(self, result) for result in results]

    def _register(self) -> Register:
        self._draft.registers += 1
        return Register(self._draft.registers - 1)

    def _add(
        self,
        op: Op,
        args: Sequence[Val | int] = (),
        *,
        results: tuple[Register, ...] = (),
        x: int = 0,
        y: int = 0,
        site: int = -1,
    ) -> None:
        self._assembly.charge(self.span)
        if self._reachable:
            operands = tuple([arg.operand if isinstance(arg, Val) else int(arg) for arg in args])
            self._code.append(Instruction(op, results, operands, int(x), int(y), site))
            self._cost += 1

    def _end(self, op: Op, args: Sequence[Val | int] = (), *, x: int = 0, site: int = -1) -> None:
        self._add(op, args, x=x, site=site)
        self._reachable = False

"""Numbers in code that is being written, with the arithmetic on them.

Each carries bounds. They fold constants, drop checks that cannot fail, and give a choice its
finite domain. Memory safety does not rest on them: loads and stores are checked in any case.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING

from attrs import frozen

from ...machine.instructions import LARGEST, SMALLEST, Op, Operand

if TYPE_CHECKING:
    from .builder import Builder


@frozen(eq=False)
class Val:
    b: Builder
    operand: Operand
    low: int = SMALLEST
    high: int = LARGEST

    @property
    def constant(self) -> int | None:
        return self.operand if isinstance(self.operand, int) else None

    def within(self, low: int, high: int) -> Val:
        """The same value, with the knowledge that it lies in these bounds too."""
        low, high = max(low, self.low), min(high, self.high)
        if low > high:  # only in code that is never reached
            return self
        return self.b.val(low) if low == high else Val(self.b, self.operand, low, high)

    def __bool__(self) -> bool:
        raise TypeError("a value is not known until the game runs: use Builder.if_")

    def __add__(self, other: Val | int) -> Val:
        other = self.b.val(other)
        if self.constant == 0:
            return other
        return self if other.constant == 0 else self._arithmetic(Op.ADD, operator.add, other)

    def __radd__(self, other: int) -> Val:
        return self + other

    def __sub__(self, other: Val | int) -> Val:
        other = self.b.val(other)
        return self if other.constant == 0 else self._arithmetic(Op.SUB, operator.sub, other)

    def __rsub__(self, other: int) -> Val:
        return self.b.val(other) - self

    def __mul__(self, other: Val | int) -> Val:
        other = self.b.val(other)
        return self if other.constant == 1 else self._arithmetic(Op.MUL, operator.mul, other)

    def __floordiv__(self, other: Val | int) -> Val:
        other = self._divisor(other)
        self.b.fault_if(self.eq(SMALLEST) & other.eq(-1), _OVERFLOW)
        if other.low > 0 or other.high < 0:
            return self._bounded(Op.DIV, other, *self._corners(operator.floordiv, other))
        reach = max(-self.low, self.high)
        return self._bounded(Op.DIV, other, -reach, reach)

    def __mod__(self, other: Val | int) -> Val:
        other = self._divisor(other)
        if self.constant is not None and other.constant:
            return self.b.val(self.constant % other.constant)
        if self.low >= 0 and self.high < other.low:
            return self
        return self._bounded(Op.MOD, other, min(0, other.low + 1), max(0, other.high - 1))

    def __and__(self, other: Val | int) -> Val:
        return self._bitwise(Op.AND, operator.and_, self.b.val(other))

    def __or__(self, other: Val | int) -> Val:
        return self._bitwise(Op.OR, operator.or_, self.b.val(other))

    def __xor__(self, other: Val | int) -> Val:
        return self._bitwise(Op.XOR, operator.xor, self.b.val(other))

    def __lt__(self, other: Val | int) -> Val:
        other = self.b.val(other)
        return self._bounded(Op.LT, other, int(self.high < other.low), int(self.low < other.high))

    def __gt__(self, other: Val | int) -> Val:
        return self.b.val(other).__lt__(self)

    def __le__(self, other: Val | int) -> Val:
        return (self > other).negated()

    def __ge__(self, other: Val | int) -> Val:
        return (self < other).negated()

    def eq(self, other: Val | int) -> Val:
        other = self.b.val(other)
        if self.constant is not None and other.constant is not None:
            return self.b.val(self.constant == other.constant)
        return self._bounded(
            Op.EQ, other, 0, int(self.low <= other.high and other.low <= self.high)
        )

    def ne(self, other: Val | int) -> Val:
        return self.eq(other).negated()

    def negated(self) -> Val:
        return self.eq(0)

    def between(self, low: Val | int, high: Val | int) -> Val:
        return (self >= low) & (self <= high)

    def least(self, other: Val | int) -> Val:
        other = self.b.val(other)
        chosen = self.b.select(other < self, lambda: other, lambda: self)
        return chosen.within(min(self.low, other.low), min(self.high, other.high))

    def greatest(self, other: Val | int) -> Val:
        other = self.b.val(other)
        chosen = self.b.select(other > self, lambda: other, lambda: self)
        return chosen.within(max(self.low, other.low), max(self.high, other.high))

    def _divisor(self, other: Val | int) -> Val:
        other = self.b.val(other)
        self.b.fault_if(other.eq(0), "this divides by zero")
        return other

    def _corners(self, apply: Callable[[int, int], int], other: Val) -> tuple[int, int]:
        corners = [apply(a, b) for a in (self.low, self.high) for b in (other.low, other.high)]
        return min(corners), max(corners)

    def _arithmetic(self, op: Op, apply: Callable[[int, int], int], other: Val) -> Val:
        low, high = self._corners(apply, other)
        if low >= SMALLEST and high <= LARGEST:
            return self._bounded(op, other, low, high)
        result = self.b.compute(op, self, other, site=self.b.check(_OVERFLOW))
        return Val(self.b, result, _clamp(low), _clamp(high))

    def _bitwise(self, op: Op, apply: Callable[[int, int], int], other: Val) -> Val:
        """Only masks and truth values come here, and neither is negative."""
        if self.constant is not None and other.constant is not None:
            return self.b.val(apply(self.constant, other.constant))
        for fixed, free in (self, other), (other, self):
            if fixed.constant == 0:
                return fixed if op is Op.AND else free
            if op is not Op.XOR and fixed.constant == 1 and (free.low, free.high) == (0, 1):
                return free if op is Op.AND else fixed
        return self._bounded(op, other, 0, 2 ** max(self.high, other.high).bit_length() - 1)

    def _bounded(self, op: Op, other: Val, low: int, high: int) -> Val:
        if low == high:
            return self.b.val(_clamp(low))
        return Val(self.b, self.b.compute(op, self, other), _clamp(low), _clamp(high))


@frozen(eq=False)
class Var(Val):
    """A value that can be set again. What is set must lie within its bounds."""

    def set(self, value: Val | int) -> None:
        self.b.assign(self, value)

    def read(self) -> Val:
        return self.b.keep(self)


_OVERFLOW = "the result is too large a number"


def _clamp(number: int) -> int:
    return max(SMALLEST, min(number, LARGEST))

"""Kernels: loops around the machine, written once in plain Python, which also compile.

Replaying, searching and stepping many games are too slow in Python, and too intricate to write as
LLVM IR. So they are classes in a subset of Python that `native/kernels.py` translates. Run as they
stand, they are the reference for what they become.

A kernel's annotated fields are numbers, arrays from `words` or `reals`, and other kernels. Its
`entry` methods, and all that they call, may use: assignment, `if`, `while`, `for` over a `range`,
arithmetic, comparisons, `and`, `or` and `not` of truth values, `min`, `max`, `abs`, `len`, `int`,
`float`, `log`, `sqrt`, constants, other such functions, and those of this module. Numbers must fit
in 64 bits, and an index must not be negative. An index out of range raises `IndexError` either way.
"""

from __future__ import annotations

import ctypes
import mmap
from array import array
from collections.abc import Callable
from typing import Protocol, Self, TypeVar, cast, overload

from . import rng

# True only in compiled code, where the other branch of an `if` on it is left out.
NATIVE = False

_Method = TypeVar("_Method", bound=Callable[..., object])
_Kernel = TypeVar("_Kernel", bound="Kernel")


class Words(Protocol):
    """An array of 64-bit integers."""

    @overload
    def __getitem__(self, index: int, /) -> int: ...
    @overload
    def __getitem__(self, index: slice, /) -> Self: ...
    def __setitem__(self, index: int, value: int, /) -> None: ...
    def __len__(self) -> int: ...
    def tobytes(self) -> bytes: ...
    def tolist(self) -> list[int]: ...


class Reals(Protocol):
    """An array of doubles."""

    def __getitem__(self, index: int, /) -> float: ...
    def __setitem__(self, index: int, value: float, /) -> None: ...
    def __len__(self) -> int: ...


class Floats(Protocol):
    """An array of 32-bit reals, such as NumPy's."""

    def __getitem__(self, index: int, /) -> float: ...
    def __setitem__(self, index: int, value: float, /) -> None: ...
    def __len__(self) -> int: ...


class Bytes(Protocol):
    """An array of 8-bit integers or truth values, such as NumPy's."""

    def __setitem__(self, index: int, value: int, /) -> None: ...
    def __len__(self) -> int: ...


class Kernel:
    """The base of a class that can be compiled."""


def compiled(original: _Kernel, *, hasty: bool = True) -> _Kernel:
    """The same kernel in native code. Only its fields and entries are to be used."""
    from .native.binding import Bound, module_of

    if not hasty:
        of: type = type(original)
        module_of(of).optimise()
    return cast(_Kernel, Bound(original, {}))


def optimised(of: type) -> None:
    """Waits until that kernel's native code is the best there is."""
    from .native.binding import module_of

    module_of(of).optimise()


def entry(method: _Method) -> _Method:
    """Marks a method that the host may call on a compiled kernel."""
    vars(method)["is_entry"] = True
    return method


def _zeros(count: int) -> memoryview:
    """A large array takes memory only where it is written, so room can be generous."""
    size = 8 * max(count, 1)
    return memoryview(
        bytearray(size) if size < 32_768 else mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    )


def words(count: int) -> Words:
    return cast(Words, _zeros(count).cast("q"))


def reals(count: int) -> Reals:
    return cast(Reals, _zeros(count).cast("d"))


def extent(numbers: object) -> tuple[int, int]:
    """An array's address and length."""
    if isinstance(numbers, array):
        return numbers.buffer_info()
    view = cast(memoryview, numbers)
    return ctypes.addressof(ctypes.c_char.from_buffer(view)), len(view)


def copied(numbers: Words, start: int, end: int) -> array[int]:
    """For the host: a stretch as an array of its own."""
    return array("q", numbers[start:end].tobytes())


def copy(to: Words, at: int, origin: Words, start: int, count: int) -> None:
    """The two stretches may overlap."""
    if at + count > len(to) or start + count > len(origin):
        raise IndexError
    memoryview(cast(bytes, to))[at : at + count] = memoryview(cast(bytes, origin))[
        start : start + count
    ]


def clear(numbers: Words | Floats | Bytes, start: int, count: int) -> None:
    if start + count > len(numbers):
        raise IndexError
    stretch = memoryview(cast(bytes, numbers))[start : start + count].cast("B")
    stretch[:] = bytes(len(stretch))


def following(generator: int) -> int:
    """The generator's next state."""
    return rng.signed(generator + rng.GAMMA)


def below(generator: int, count: int) -> int:
    """The number below `count` that the generator gives in this state."""
    return rng.pick(generator, count)[1]


def mixed(seed: int, index: int) -> int:
    """A seed that is made of two numbers."""
    return rng.signed(rng.output(seed, index))


def call(address: int, state: Words, context: Words, function: int, mode: int) -> int:
    """Calls a program's native code."""
    raise NotImplementedError("only compiled kernels come here")


class Dice(Kernel):
    """A generator for a kernel's own choices."""

    state: int

    def __init__(self) -> None:
        self.state = 0

    def below(self, count: int) -> int:
        number = below(self.state, count)
        self.state = following(self.state)
        return number

    def chance(self, percent: int) -> bool:
        return self.below(100) < percent

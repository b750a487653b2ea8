"""A kernel's compiled form, which the host uses just as it would the kernel."""

import ctypes
from collections.abc import Callable
from functools import cache
from time import perf_counter

from ..kernel import Bytes, Floats, Kernel, Reals, Words, address_of
from .jit import Compiled
from .kernels import FAILED, entries, fields, signature, translated


@cache
def module_of(of: type) -> Compiled:
    return Compiled(translated(of), hasty=True)


@cache
def _function(address: int, words: int) -> Callable[..., int]:
    """Other threads may run meanwhile."""
    return ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * words)(address)


class Bound:
    """Numbers live in the compiled form from now on. Arrays are shared with the original."""

    _of: type
    _original: Kernel
    _layout: dict[str, tuple[int, object]]
    _block: "ctypes.Array[ctypes.c_int64]"

    def __init__(self, original: Kernel, bound: dict[int, "Bound"]) -> None:
        """`bound` has the kernels that are bound already, so that each is bound once."""
        of: type = type(original)
        layout = fields(of)
        block = (ctypes.c_int64 * (2 * len(layout)))()
        vars(self).update(_of=of, _original=original, _layout=layout, _block=block)
        bound[id(original)] = self
        for name in layout:
            if isinstance(value := getattr(original, name), Kernel):
                value = bound.get(id(value)) or Bound(value, bound)
            self.__setattr__(name, value)

    def __setattr__(self, name: str, value: object) -> None:
        word, of = self._layout[name]
        if of is int and isinstance(value, int):
            self._block[word] = value
        elif of is float:
            ctypes.c_double.from_buffer(self._block, 8 * word).value = value  # type: ignore[assignment]
        elif isinstance(value, Bound):
            vars(self)[name] = value
            self._block[word] = ctypes.addressof(value._block)
        else:
            vars(self)[name] = value
            self._block[word : word + 2] = [address_of(value), len(value)]  # type: ignore[arg-type]

    def __getattr__(self, name: str) -> object:
        if name in self._layout:
            word, of = self._layout[name]
            real = ctypes.c_double.from_buffer(self._block, 8 * word) if of is float else None
            return self._block[word] if real is None else real.value
        if name not in entries(self._of):
            return getattr(self._original, name)
        vars(self)[name] = method = self._method(name)
        return method

    def _method(self, name: str) -> Callable[..., int]:
        of, block = self._of, self._block
        module, own = module_of(of), ctypes.addressof(block)
        arrays = [
            each in (Words, Reals, Floats, Bytes) for each in signature(entries(of)[name])[:-1]
        ]

        def method(*args: int) -> int:
            words = [own]
            for arg, is_array in zip(args, arrays, strict=True):
                words += (address_of(arg), len(arg)) if is_array else (arg,)  # type: ignore[arg-type]
            started = perf_counter()
            result = _function(module.address(name), len(words))(*words)
            if module.is_hasty:
                module.worked(perf_counter() - started)
            if result == FAILED:
                raise IndexError(f"{of.__name__}.{name} has run out of room")
            return result

        return method

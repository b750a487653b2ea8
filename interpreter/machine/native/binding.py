"""A kernel's compiled form, which the host uses just as it would the kernel."""

import ctypes
from collections.abc import Callable
from functools import cache
from time import perf_counter

from ..kernel import Bytes, Floats, Kernel, Reals, Words, extent
from .jit import Compiled
from .kernels import FAILED, entries, fields, signature, translated


@cache
def module_of(of: type) -> Compiled:
    return Compiled(translated(of), hasty=True)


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
            self._block[word], self._block[word + 1] = extent(value)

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
        of = self._of
        module, own = module_of(of), ctypes.addressof(self._block)
        types = signature(entries(of)[name])[:-1]
        arrays = [n for n, each in enumerate(types) if each in (Words, Reals, Floats, Bytes)][::-1]
        # Other threads may run meanwhile.
        prototype = ctypes.CFUNCTYPE(*[ctypes.c_int64] * (2 + len(types) + len(arrays)))
        function, is_hasty = None, True

        def method(*args: int) -> int:
            nonlocal function, is_hasty
            words = [*args]
            for place in arrays:
                words[place : place + 1] = extent(words[place])
            if is_hasty or function is None:
                if function is None or not module.is_hasty:
                    is_hasty, function = module.is_hasty, prototype(module.address(name))
                started, result = perf_counter(), function(own, *words)
                module.worked(perf_counter() - started)
            else:
                result = function(own, *words)
            if result == FAILED:
                raise IndexError(f"{of.__name__}.{name} has run out of room")
            return int(result)

        return method

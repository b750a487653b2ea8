"""The arrays in which runs take place. Runs do not nest, so one set serves all of a thread's."""

import threading

from .instructions import State, blank_state


class _Arrays(threading.local):
    def __init__(self) -> None:
        self.by_name: dict[str, State] = {}


_ARRAYS = _Arrays()


def workspace(name: str, size: int) -> State:
    """This thread's array of that name, of at least `size` words. It holds what was left in it."""
    words = _ARRAYS.by_name.get(name)
    if words is None or len(words) < size:
        words = _ARRAYS.by_name[name] = blank_state(size + size // 8)
    return words

"""Lets a thread take a break in the middle of a costly run, or give it up by raising.

Only Python's runs need it: native ones use up their steps in milliseconds.
"""

import threading
from collections.abc import Callable


class _Breaks(threading.local):
    take: Callable[[], None] | None = None


BREAKS = _Breaks()

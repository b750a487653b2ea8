"""Whether this machine can run native code. Asking loads LLVM, so it waits until code is wanted."""

import logging
import re
from functools import cache

_OLDEST = (0, 45)


@cache
def obstacle() -> str | None:
    """What keeps the llvmlite that is installed from serving, if anything does."""
    try:
        import llvmlite

        if tuple(map(int, re.findall(r"\d+", llvmlite.__version__)[:2])) < _OLDEST:
            return f"llvmlite {llvmlite.__version__} is too old (pip install -U llvmlite)"
        from llvmlite.binding import check_jit_execution
    except (ImportError, OSError, RuntimeError) as error:
        return f"llvmlite cannot be loaded ({' '.join(str(error).split())[:200]})"
    try:
        check_jit_execution()
    except OSError:
        return "this system does not allow executable memory"
    return None


@cache
def is_usable() -> bool:
    """If it is not, the user is told so, once."""
    if cause := obstacle():
        logging.getLogger("croupier").warning("note: %s, so rules run slowly, in Python", cause)
    return cause is None

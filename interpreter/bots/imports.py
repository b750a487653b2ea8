"""Runs the code of a user's bot as it is on disk now, with the modules that lie beside it.

Python keeps a module for the life of the process. A cluster's worker outlives many runs, and two
bots may each have a `model.py`, so loading a bot first forgets what earlier ones brought with them.
"""

import runpy
import sys
from importlib import invalidate_caches
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name

# Each folder that a bot came from, and the modules that were imported before the first did.
_earlier: dict[Path, frozenset[str]] = {}
_added_to_path: list[str] = []


def imported(source: str, name: str) -> object:
    """What a file or a module has under that name."""
    _forget()
    if not source.endswith(".py"):
        spec = find_spec(source.partition(".")[0])
        for place in (spec.submodule_search_locations or [spec.origin or ""]) if spec else ():
            _earlier.setdefault(Path(place).parent, frozenset(sys.modules))
        return resolve_name(f"{source}:{name}")
    folder = Path(source).resolve().parent
    _earlier.setdefault(folder, frozenset(sys.modules))
    # Behind the libraries, so a stray `queue.py` harms nothing, but before other bots' folders.
    ours = [entry for entry in _added_to_path if entry != str(folder)]
    others = [entry for entry in sys.path if entry not in _added_to_path]
    _added_to_path[:] = ours if str(folder) in others else [str(folder), *ours]
    sys.path[:] = [*others, *_added_to_path]
    return runpy.run_path(source).get(name)


def _forget() -> None:
    """Installed packages stay: many cannot be imported twice."""
    invalidate_caches()
    for folder, earlier in _earlier.items():
        if folder.name in ("site-packages", "dist-packages"):
            continue
        tops = {name: name.partition(".")[0] for name in [*sys.modules]}
        own = {top for name, top in tops.items() if top not in earlier and _lies_in(folder, name)}
        for name, top in tops.items():
            if top in own:
                del sys.modules[name]


def _lies_in(folder: Path, name: str) -> bool:
    top = folder / name.partition(".")[0]
    file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
    return isinstance(file, str) and (file == f"{top}.py" or Path(file).is_relative_to(top))

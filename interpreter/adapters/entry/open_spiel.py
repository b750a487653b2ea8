"""`import croupier.open_spiel` lets `pyspiel.load_game("croupier(rules=...)")` load any ruleset.

The package's path leads here. At its top, this file would hide OpenSpiel's own package from a
program that is run in a clone.
"""

from croupier.interpreter.adapters import require

require("pyspiel", "openspiel")

from croupier.interpreter.adapters.registry import register_bundled  # noqa: E402

register_bundled()

"""Checks, lowers and compiles a bundled ruleset once a process, however often tests load it.

Each of those steps depends on its arguments alone. Any other text is worked out anew each time, and
so is everything in a test that sets a `CROUPIER_CACHE` of its own.
"""

import os

from croupier.interpreter.formats.sources import BUNDLED, SavedShelf, Shelf
from croupier.interpreter.game import ruleset
from croupier.interpreter.game.rulebook import Rulebook
from croupier.interpreter.runtime.engine import chosen_executor


def reuse_bundled_rulesets(patch):
    texts = {path.read_text("utf-8") for path in BUNDLED.rglob("*.*") if path.suffix != ".pyc"}
    usual_cache, sources, trees, engines = os.environ["CROUPIER_CACHE"], {}, {}, {}
    read, shelve, check, lower = Shelf.read, SavedShelf.__init__, ruleset.check, Rulebook._lower

    def same(source):
        """Sources compare by identity, so a bundled text is always given as one object."""
        if source.text in texts and os.environ["CROUPIER_CACHE"] == usual_cache:
            return sources.setdefault((source.name, source.text), source)
        return source

    def is_kept(source):
        return source is not None and sources.get((source.name, source.text)) is source

    def check_once(named, find, scenarios):
        key, found = (tuple(named), tuple(scenarios)), {}
        if key in trees and all(find(*asked) is it for asked, it in trees[key][1].items()):
            return trees[key][0]
        checked = check(named, lambda *asked: found.setdefault(asked, find(*asked)), scenarios)
        if all(map(is_kept, [*named, *scenarios, *found.values()])):
            trees[key] = checked, found
            engines[checked] = {}
        return checked

    def lower_once(book, *setup):
        kept, key = engines.get(book.checked, {}), (setup, book._traced, chosen_executor())
        if key not in kept:
            kept[key] = lower(book, *setup)
        return kept[key]

    patch.setattr(Shelf, "read", lambda shelf, path: same(read(shelf, path)))
    patch.setattr(
        SavedShelf,
        "__init__",
        lambda shelf, files: shelve(shelf, {name: same(it) for name, it in files.items()}),
    )
    patch.setattr(ruleset, "check", check_once)
    patch.setattr(Rulebook, "_lower", lower_once)

"""The games that a server offers, and their expansions."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from threading import Lock

from ...dsl.parser import parse
from ...dsl.tree import declarations as d
from ..base.errors import UsageError
from ..formats.sources import Shelf, bundled_paths
from ..game.ruleset import Ruleset, book_of, expansions_of, load

_KEPT = 64


class Offer:
    """One game. Its rules are read when they are first wanted."""

    def __init__(self, place: str, title: str, own_expansions: Mapping[str, str]) -> None:
        self.place, self.title = place, title
        self._own_expansions = own_expansions
        self._rules = lru_cache(_KEPT)(lambda chosen: load(place, expansions=chosen))
        self._lock = Lock()

    @cached_property
    def expansions(self) -> dict[str, str]:
        """Where each is, by its title."""
        return {**expansions_of(self.rules()), **self._own_expansions}

    def rules(self, expansions: Sequence[str] = ()) -> Ruleset:
        chosen = tuple(sorted({self.expansions[title] for title in expansions}))
        with self._lock:
            return self._rules(chosen)

    def forget(self) -> None:
        """Its files have changed."""
        self._rules.cache_clear()


def catalogue(places: Sequence[str], expansions: Sequence[str]) -> dict[str, Offer]:
    """By name: these rulesets or, if there are none, every bundled game.

    Each of the `expansions` is offered with the games that it builds on.
    """
    added = {place: load(place) for place in expansions}
    games = _named(places) if places else _bundled()
    offers, unused = {}, set(added)
    for name, (place, title, base) in games.items():
        fitting = [it for it in added if len(games) == 1 or _base(added[it]) == base]
        offers[name] = Offer(place, title, {added[it].title: it for it in fitting})
        unused -= {*fitting}
    if unused:
        raise UsageError(f"--with: `{min(unused)}` extends none of the games that are offered")
    return offers


def _base(rules: Ruleset) -> str:
    return book_of(rules).base


def _named(places: Sequence[str]) -> dict[str, tuple[str, str, str]]:
    found = {}
    for place in dict.fromkeys(places):
        rules = load(place)
        if (name := book_of(rules).name) in found:
            raise UsageError(f"two of the rulesets are called `{name}`")
        found[name] = place, rules.title, _base(rules)
    return found


def _bundled() -> dict[str, tuple[str, str, str]]:
    found = {}
    for name, path in bundled_paths().items():
        declared = parse(Shelf().open(path))[0]
        titles = [it.text for it in declared if isinstance(it, d.Title)]
        if titles and not any(isinstance(it, d.Extends) for it in declared):
            found[name] = str(path), titles[0], name
    return dict(sorted(found.items(), key=lambda each: each[1][1].casefold()))

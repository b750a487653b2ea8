"""What the checker has worked out, and the order in which inferred types are worked out.

Declarations come in any order, so one's type may need another's. To follow that by recursion would
let a long chain overflow Python's stack. Instead each such type is a job. An attempt at a job notes
all the types that it lacks and goes on without them; it is thrown away and made again after those.
"""

from __future__ import annotations

from collections.abc import Callable

from attrs import Factory, define, evolve, frozen

from ..tree import declarations as d
from ..tree.checked import Meaning, Titles
from ..tree.nodes import Measure, Name, Node, Word
from ..types import Basic, Cells, Many, Type
from .compatibility import describe, fits, is_vague
from .findings import Findings
from .namespaces import Namespaces

MOST_NESTING = 30
_MOST_ATTEMPTS = 64


@frozen
class Scope:
    """What a place in the rules can refer to. `frames` hold its locals, innermost first."""

    me: bool = False
    instead_of_me: str = "name a player"
    this: bool = False
    turn_may_end: bool = True
    in_loop: bool = False
    in_together: bool = False
    previous: d.Define | None = None
    effect: d.Effect | None = None
    scenario_seats: int | None = None
    frames: tuple[dict[str, Word], ...] = ()

    def inner(self, *words: Word) -> Scope:
        return evolve(self, frames=({word.text: word for word in words}, *self.frames))

    def bind(self, word: Word) -> None:
        self.frames[0][word.text] = word

    def local(self, name: str) -> Word | None:
        for frame in self.frames:
            if name in frame:
                return frame[name]
        return None


@define
class Attempt:
    """What one try at a job came across.

    `nesting` counts the definitions under it. `afterwards` are checks that need every type.
    """

    lacking: list[Node] = Factory(list)
    afterwards: list[Callable[[], object]] = Factory(list)
    nesting: int = 0
    uses_me: bool = False


@define
class Context:
    """`assumed` is the type on trial for a definition that uses itself. `effects_begun` says of
    each effect whether its check has ended. `domains` has the list or type of a local."""

    names: Namespaces
    findings: Findings
    most_seats: int
    meanings: dict[Node, Meaning] = Factory(dict)
    types: dict[Node, Type] = Factory(dict)
    measures: dict[str, Measure] = Factory(dict)
    titles: dict[Node, Titles] = Factory(dict)
    domains: dict[Word, Node] = Factory(dict)
    lets: set[Word] = Factory(set)
    unknown: dict[Name, tuple[Scope, Type | None]] = Factory(dict)
    reassigned: set[Word] = Factory(set)
    assumed: dict[Node, Type] = Factory(dict)
    recursive: set[d.Define] = Factory(set)
    effects_begun: dict[d.Effect, bool] = Factory(dict)
    invoked_blocks: dict[str, Word] = Factory(dict)
    attempt: Attempt = Factory(Attempt)
    finished: dict[Node, Attempt] = Factory(dict)
    under_way: dict[Node, int] = Factory(dict)
    _jobs: dict[Node, Callable[[], Type]] = Factory(dict)
    _distinct: dict[object, tuple[Type, ...]] = Factory(dict)

    def error(self, node: Node, code: str, message: str, hint: str = "") -> Type:
        self.findings.error(node, code, message, hint)
        return Basic.UNKNOWN

    def mismatch(self, node: Node, wanted: str, actual: Type, hint: str = "") -> Type:
        if actual is not Basic.UNKNOWN:
            message = f"expected {wanted}, but this is {describe(actual)}"
            self.error(node, "wrong-type", message, hint)
        return Basic.UNKNOWN

    def require(self, node: Node, actual: Type, wanted: Type) -> None:
        if not fits(actual, wanted):
            self.mismatch(node, describe(wanted), actual, _conversion(actual, wanted))

    def nameable(self, node: Node, actual: Type, hint: str = "") -> Type:
        """The type of a name that is given this value."""
        if actual is Basic.PENDING:
            return self.mismatch(node, "a value", actual, "name a part, as in `pending.player`")
        if is_vague(actual):
            what = "none" if actual is Basic.NONE else "a list"
            return self.error(node, "needs-type", f"it is not clear what this is {what} of", hint)
        return actual

    def need_me(self, node: Node, scope: Scope, what: str) -> None:
        self.attempt.uses_me = True
        if not scope.me:
            self.error(node, "no-me", f"{what}, but no player is `me` here", scope.instead_of_me)

    def defer(self, node: Node, job: Callable[[], Type]) -> None:
        self._jobs[node] = job

    def type_of(self, node: Node, use: Node) -> Type:
        """The type of a declaration or a local, as needed at `use`."""
        if node in self.assumed:
            return self.assumed[node]
        if node in self.under_way:
            return self.error(use, "recursion", f"`{use.span.text}` depends on itself")
        if node in self._jobs:
            self.attempt.lacking.append(node)
            return Basic.UNKNOWN
        return self.types[node]

    def distinct_types(self, key: object, words: Callable[[], list[Word]]) -> tuple[Type, ...]:
        """The types that some parameters have between them. Only for use after `settle`."""
        if key not in self._distinct:
            found = {describe(self.types[word]): self.types[word] for word in words()}
            self._distinct[key] = tuple(t for t in found.values() if t is not Basic.UNKNOWN)
        return self._distinct[key]

    def settle(self) -> None:
        """Do all the deferred jobs."""
        outer = self.attempt
        waiting = list(reversed(self._jobs))
        while waiting:
            node = waiting[-1]
            if node in self._jobs and not self._try(node):
                waiting.extend(reversed(self.attempt.lacking))
            else:
                waiting.pop()
        self.attempt = outer
        for attempt in self.finished.values():
            outer.afterwards.extend(attempt.afterwards)

    def _try(self, node: Node) -> bool:
        self.attempt = Attempt()
        self.under_way[node] = self.under_way.get(node, 0) + 1
        mark = len(self.findings.found)
        result = self._jobs[node]()
        if self.attempt.lacking:
            del self.findings.found[mark:]
            if self.under_way[node] < _MOST_ATTEMPTS:
                return False
            result = self.error(node, "too-big", "this depends on too long a chain of other types")
        del self._jobs[node], self.under_way[node]
        self.types[node] = result
        self.finished[node] = self.attempt
        return True


def _conversion(actual: Type, wanted: Type) -> str:
    match actual, wanted:
        case Basic.KIND, Basic.CARD:
            return "a kind is no particular card"
        case Basic.NUMBER, Basic.PLAYER:
            return "a seat is written `player 0`, or `seats[n]`"
        case Basic.PLAYER, Basic.NUMBER:
            return "`.seat` is a player's number"
        case Basic.NUMBER, Basic.BOOLEAN:
            return "compare it, as in `> 0`"
        case Basic.BOOLEAN, Basic.NUMBER:
            return "write `if ... then 1 else 0`"
        case Basic.PLAYER, Basic.ZONE:
            return "name one of that player's zones, after a dot"
        case Many() | Basic.ZONE, Basic.BOOLEAN:
            return "to ask whether there are any, write `not empty(...)`"
        case Many() | Basic.ZONE, Many(Basic.BOOLEAN):
            return "give a condition for each, as in `any(x > 0 for x in xs)`, or use `empty`"
        case Basic.TEXT, _:
            return "a name is written without quotes"
        case Cells(), Basic.ZONE | Many(Basic.CARD | Basic.UNKNOWN):
            return "name one of that cell's zones, after a dot"
    return ""

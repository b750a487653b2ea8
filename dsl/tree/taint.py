"""Which secrets a value is worked out from."""

from collections.abc import Iterator
from itertools import islice

from ..types import Basic, Many
from . import declarations as d
from . import nodes as t
from .checked import Builtin, Checked, Local, Trait

# The cards of a zone, a variable, or the name of a secret choice or roll.
Secret = d.Zone | d.Variable | t.Word

_MOST_FOLLOWED = 8
_SELECTING = {Builtin(name) for name in ("top", "bottom", "first", "last")}


class Hidden:
    """Locals must be given to it in the order written, so no chain is followed."""

    def __init__(self, checked: Checked) -> None:
        self._meanings, self._types = checked.meanings, checked.types
        self._reassigned = checked.reassigned
        self._zones: dict[t.Word | d.Define, d.Zone | None] = {}
        self._secrets: dict[t.Word | d.Define, tuple[Secret, ...]] = {}

    def is_secret(self, stored: d.Zone | d.Variable) -> bool:
        """Whether there is always somebody who does not see it."""
        if stored.sight is None:
            return False
        audience = stored.sight.audience
        if isinstance(audience, str):
            return audience == "nobody"
        return self._types[audience] is Basic.PLAYER or self._is(audience, "others")

    def is_cards(self, node: t.Node) -> bool:
        return self._types[node] in (Basic.CARD, Basic.ZONE, Many(Basic.CARD))

    def bind(self, name: t.Word, cards: t.Expr) -> None:
        self._zones[name] = self.zone(cards)

    def note(self, name: t.Word, secrets: tuple[Secret, ...]) -> None:
        self._secrets[name] = secrets[:_MOST_FOLLOWED]

    def follow(self, node: t.Node) -> None:
        """Notes what a local name now stands for."""
        match node:
            case t.Binder():
                self.bind(node.name, node.domain)
                self.bind(node.written, node.domain)
            case t.Let():
                self.note(node.name, self.behind(node.value))
                if node.name not in self._reassigned:
                    self.bind(node.name, node.value)
            case t.For(binder=binder):
                self.note(binder.name, self.behind(binder.domain))
            case t.Chooses(secretly=True, binder=binder) | t.Chance(secretly=True, binder=binder):
                if not self.is_cards(binder.name):
                    self.note(binder.written, (binder.written,))
            case t.Assign() if isinstance(local := self._meanings.get(node.target), Local):
                self.note(local.word, self.behind(node.value if node.operator == "=" else node))

    def zone(self, e: t.Expr) -> d.Zone | None:
        """The hidden zone that this is, or that some of these cards plainly lie in."""
        while True:
            match e, meaning := self._meanings.get(e):
                case _, d.Zone() as zone:
                    return zone if self.is_secret(zone) else None
                case _, Local(word):
                    return self._zones.get(word)
                case _, d.Define() as define:
                    if define not in self._zones:
                        self._zones[define] = None
                        self._zones[define] = self.zone(define.value)
                    return self._zones[define]
                case t.Binary(operator="+" | "-", left=left, right=right), _:
                    if other := self.zone(right):
                        return other
                    e = left
                case t.Index(owner=inner), _:
                    e = inner
                case ((t.Member(owner=inner) | t.Call(args=(inner, *_))), _) if (
                    meaning in _SELECTING
                ):
                    e = inner
                case t.Comprehension(item=inner, binders=binders), _:
                    for binder in binders:
                        self.bind(binder.name, binder.domain)
                    e = inner
                case _:
                    return None

    def behind(self, e: t.Node) -> tuple[Secret, ...]:
        """The first few secrets that the value depends on."""
        found = dict.fromkeys(secret for node in t.walk(e) for secret in self._read(node) if secret)
        return tuple(islice(found, _MOST_FOLLOWED))

    def _is(self, e: t.Expr, builtin: str) -> bool:
        return self._meanings.get(e) == Builtin(builtin)

    def _read(self, node: t.Node) -> Iterator[Secret | None]:
        """How many cards a zone holds is public, and what they are is not."""
        match node, self._meanings.get(node):
            case _, d.Variable() as variable if self.is_secret(variable):
                yield variable
            case _, Local(word):
                yield from self._secrets.get(word, ())
            case _, d.Define() as define:
                if define not in self._secrets:
                    self._secrets[define] = ()
                    self._secrets[define] = self.behind(define.value)
                yield from self._secrets[define]
            case t.Comprehension(binders=binders), _:
                for binder in binders:
                    self.bind(binder.name, binder.domain)
            case t.Ranked(binder=binder), _:
                self.bind(binder.name, binder.domain)
            case t.Member(owner=cards), Trait() | Builtin("kind"):
                yield self.zone(cards)
            case (t.Call(args=(cards, _)), Builtin("count")) | (
                t.Call(args=(cards,)), Builtin("distinct")
            ):  # fmt: skip
                yield self.zone(cards)
            case t.Binary(operator="in" | "not in" | "==" | "!=", left=left, right=right), _:
                for cards, kinds in (left, right), (right, left):
                    if self._types[kinds] in (Basic.KIND, Many(Basic.KIND)):
                        yield self.zone(cards)

"""Expressions of the rules in plain words. What has no words of its own stands as it is written."""

import re
from collections.abc import Iterable, Mapping, Sequence

from attrs import evolve, field, frozen

from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ...dsl.tree.checked import Builtin, Checked, Local
from ...dsl.types import Basic, Many, Named
from ..base.values import to_text
from ..game.ruleset import book_of
from .lines import line, listed, plain
from .phrasebook import Phrasebook

# By operator: the phrase for it, and the one for its opposite.
_RELATIONS = {
    "==": ("equal", "unequal"), "!=": ("unequal", "equal"),
    "<": ("below", "at_least"), ">=": ("at_least", "below"),
    ">": ("above", "at_most"), "<=": ("at_most", "above"),
    "in": ("within", "outside"), "not in": ("outside", "within"),
}  # fmt: skip
_NOUNS = {Basic.PLAYER: "player", Basic.CARD: "card", Basic.KIND: "card"}
_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷", "%": "mod"}
_DEEPEST = 12
_UNFOLDED = 2
_SHORT_DEFINITION = 22


def capital(text: str) -> str:
    """With its first letter in upper case, though `¿` or a quotation mark may come before it."""
    at = next((n for n, letter in enumerate(text[:2]) if letter.isalnum()), 0)
    return text[:at] + text[at : at + 1].upper() + text[at + 1 :]


def _bare(values: Iterable[str]) -> str:
    """Between brackets, a name needs no quotation marks."""
    return ", ".join(re.sub(r"^[“«]([^“«]*)[”»]$", r"\1", it) for it in values)


@frozen
class Prose:
    """`me` is who the rules' `me` is, if not the reader. `known` has the words for local names."""

    phrasebook: Phrasebook
    me: str = ""
    known: Mapping[t.Word, str] = field(factory=dict)
    depth: int = 0
    unfolded: int = 0

    @property
    def checked(self) -> Checked:
        return book_of(self.phrasebook.rules).checked

    def say(self, key: str, /, **holes: str | int) -> str:
        return plain(self.phrasebook.phrase(f"rule_{key}", **holes))

    def series(self, items: Iterable[str], style: str = "and") -> str:
        return plain(self.phrasebook.fill([f"{{it:{style}}}"], {"it": listed(map(line, items))}))

    def knowing(self, names: Iterable[tuple[t.Word, str]]) -> "Prose":
        return evolve(self, known={**self.known, **dict(names)})

    def noun(self, name: t.Word) -> str:
        """What a local name stands for. One such as `p` says less than its type does."""
        of = self.checked.types.get(name)
        is_idle = len(name.text) <= 2 or name.text in ("from", "into", "onto", "with")
        if is_idle and of in _NOUNS:
            return self.say(_NOUNS[of])
        if is_idle and isinstance(of, Named):
            return self.phrasebook.name(of.name.casefold())
        return self.phrasebook.name(name.text)

    def is_reader(self, e: t.Expr) -> bool:
        return self.value(e) == self.say("you")

    def value(self, e: t.Expr) -> str:
        if self.depth > _DEEPEST:
            return "…"
        inner, phrasebook = evolve(self, depth=self.depth + 1), self.phrasebook
        match e:
            case t.Seat(number=seat) if seat < len(phrasebook.players):
                return plain(phrasebook.player(seat))
            case t.Name():
                return self._name(e)
            case t.Member():
                return inner._member(e)
            case t.Index():
                return f"{inner.value(e.owner)} [{_bare(map(inner.value, e.indices))}]"
            case t.Call():
                return inner._call(e)
            case t.Unary(operator="-"):
                return f"−{inner._operand(e.operand)}"
            case t.Binary() if e.operator == "+" and isinstance(self.checked.types[e], Many):
                return self.series([inner.value(e.left), inner.value(e.right)])
            case t.Binary() if e.operator in _SIGNS:
                return f"{inner._operand(e.left)} {_SIGNS[e.operator]} {inner._operand(e.right)}"
            case t.Binary(operator="after" | "before" | "starting with"):
                return inner.value(e.left)
            case t.Binary() | t.Unary() | t.Can():
                return inner.claim(e)
            case t.Range():
                return self.say("range", low=inner.value(e.low), high=inner.value(e.high))
            case t.Conditional():
                then, otherwise = inner.value(e.then), inner.value(e.otherwise)
                return self.say(
                    "depending", a=then, condition=inner.claim(e.condition), b=otherwise
                )
            case t.ListOf():
                return ", ".join(map(inner.value, e.items)) or self.say("nothing")
            case t.Comprehension():
                return inner._comprehension(e)
            case t.Quote():
                return self.say("quoted", name=e.text.template)
            case t.With():
                return inner.knowing([(e.name, inner.value(e.value))]).value(e.rest)
            case t.Ranked(verb="sorted"):
                return inner.among(e.binder)
            case t.Ranked():
                return self.say(
                    e.verb,
                    thing=self.noun(e.binder.name),
                    things=inner.among(e.binder),
                    key=inner.value(e.key),
                )
        return phrasebook.name(e.span.text)

    def _operand(self, e: t.Expr) -> str:
        return f"({self.value(e)})" if isinstance(e, t.Binary | t.Conditional) else self.value(e)

    def _name(self, e: t.Name) -> str:
        phrasebook = self.phrasebook
        match self.checked.meanings.get(e):
            case Local(word) if word in self.known:
                return self.known[word]
            case Local(word):
                noun = self.noun(word)
                of = self.checked.types.get(word)
                if (of in _NOUNS or isinstance(of, Named)) and len(noun) > 2:
                    return self.say("the", thing=noun)
                return self.say("quoted", name=noun)
            case Builtin("me"):
                return self.me or self.say("you")
            case Builtin("players" | "seats"):
                return self.say("players")
            case Builtin("others" | "this" | "box" | "kinds" as name):
                return self.say(name)
            case d.Option() if e.text in (phrasebook.options or {}):
                return phrasebook.name(to_text((phrasebook.options or {})[e.text]))
            case d.Card(labels=[label, *_], generators=()) if not phrasebook.texts("names", e.text):
                return label.template
            case d.Zone():
                return self.say("the", thing=phrasebook.name(e.text))
            case d.Define(value=t.Number(value=number)):
                return str(number)
        return phrasebook.name(e.text)

    def _member(self, e: t.Member) -> str:
        owner, name = self.value(e.owner), e.name.text
        if self.checked.meanings.get(e) in (Builtin("top"), Builtin("bottom")):
            return self.say(name, zone=owner)
        thing = self.say("score") if name == "score" else self.phrasebook.name(name)
        if self.is_reader(e.owner):
            return self.say("yours", thing=thing)
        return self.say("theirs", owner=owner, thing=thing)

    def _call(self, e: t.Call) -> str:
        name, args = e.function.text, list(map(self.value, e.args))
        built_in = isinstance(self.checked.meanings.get(e), Builtin)
        match name if built_in else "", args:
            case "count", [things] if self.checked.types[e.args[0]] is Basic.ZONE:
                return self.say(
                    "pieces_in" if self.phrasebook.has_pieces else "cards_in", zone=things
                )
            case "count", [things]:
                return self.say("count", things=things)
            case "count", [zone, kind]:
                return self.say("copies_in", kind=kind, zone=zone)
            case "sum" | "min" | "max" | "first" | "last", _:
                return self.say(name, things=self.series(args))
            case "next", [player]:
                return (
                    self.say("next")
                    if self.is_reader(e.args[0])
                    else self.say("after", player=player)
                )
            case "top", [zone, count]:
                return self.say("top_cards", zone=zone, count=count)
            case "line", [cell, _]:
                return self.say("line", cell=cell)
            case "sorted" | "reversed", [things]:
                return things
            case "distinct", [things]:
                return self.say("distinct", things=things)
        name = self.phrasebook.name(name)
        return f"{name} ({_bare(args)})" if args else name

    def among(self, binder: t.Binder) -> str:
        """A binder without its name: the things that it goes through."""
        things = self.value(binder.domain)
        if binder.where is None:
            return things
        return self.say("where", things=things, condition=self.claim(binder.where))

    def each(self, binder: t.Binder) -> str:
        if binder.where is None and self.value(binder.domain) == self.say("players"):
            return self.say("each_player")
        return self.say("each", thing=self.noun(binder.name), things=self.among(binder))

    def _comprehension(self, e: t.Comprehension) -> str:
        if self.checked.meanings.get(e.item) == Local(e.binders[0].name):
            return self.among(e.binders[0])
        return self.say(
            "for", thing=self.value(e.item), each=self.series(map(self.each, e.binders))
        )

    def claim(self, e: t.Expr, *, denied: bool = False) -> str:
        """A condition, or its opposite, as a clause."""
        if self.depth > _DEEPEST:
            return "…"
        inner, meaning = evolve(self, depth=self.depth + 1), self.checked.meanings.get(e)
        match e:
            case t.Unary(operator="not"):
                return inner.claim(e.operand, denied=not denied)
            case t.Binary(operator="and" | "or"):
                a, b = (inner.claim(part, denied=denied) for part in (e.left, e.right))
                return self.say("and" if (e.operator == "and") != denied else "or", a=a, b=b)
            case t.Binary() if e.operator in _RELATIONS:
                return inner._relation(e, _RELATIONS[e.operator][denied])
            case t.Call(args=[zone]) if meaning == Builtin("empty"):
                return inner._is(zone, self.say("empty"), denied)
            case t.Call(args=[t.Comprehension() as over]) if meaning in (
                Builtin("any"),
                Builtin("all"),
            ):
                return inner._quantified(over, (meaning == Builtin("all")) != denied, denied)
            case t.Call() | t.Name() if isinstance(meaning, d.Define) and self._unfolds(meaning):
                return inner._unfolded(meaning, getattr(e, "args", ())).claim(
                    meaning.value, denied=denied
                )
            case t.Member() if meaning == Builtin("out"):
                return inner._is(e.owner, self.say("still_in" if denied else "out"), False)
            case t.Member():
                return inner._is(e.owner, self.phrasebook.name(e.name.text), denied)
            case t.Name() if isinstance(meaning, Local) and meaning.word not in self.known:
                answer = plain(self.phrasebook.phrase("button_no" if denied else "button_yes"))
                return self.say("answered", name=self.noun(meaning.word), answer=answer)
            case t.With():
                return inner.knowing([(e.name, inner.value(e.value))]).claim(e.rest, denied=denied)
            case t.Call(args=[a, b, _]) if meaning == Builtin("connected"):
                return self.say(
                    "apart" if denied else "connected", a=inner.value(a), b=inner.value(b)
                )
            case t.Can():
                move = self.phrasebook.name(e.what.name.text)
                return self.say("cannot" if denied else "can", move=move)
        return self.say("fails" if denied else "holds", name=inner.value(e))

    def _unfolds(self, define: d.Define) -> bool:
        return self.unfolded < _UNFOLDED and len([*t.walk(define.value)]) <= _SHORT_DEFINITION

    def _unfolded(self, define: d.Define, args: Sequence[t.Expr]) -> "Prose":
        names = zip((it.name for it in define.parameters), map(self.value, args), strict=False)
        return evolve(self.knowing(names), unfolded=self.unfolded + 1)

    def _is(self, subject: t.Expr, what: str, denied: bool) -> str:
        what = self.say("unequal", b=what) if denied else what
        if self.is_reader(subject):
            return self.say("you_are", what=what)
        return self.say("is", subject=self.value(subject), what=what)

    def _relation(self, e: t.Binary, relation: str) -> str:
        if isinstance(e.right, t.NoneValue) and isinstance(e.left, t.Member):
            return self._is(e.left, self.say("empty"), relation != "equal")
        if isinstance(e.right, t.NoneValue):
            return self.say("unset" if relation == "equal" else "set", name=self.value(e.left))
        if (e.left.span.text, relation, e.right.span.text) == ("count(players)", "equal", "1"):
            return self.say("one_left")
        what, meaning = self.say(relation, b=self.value(e.right)), self.checked.meanings.get(e.left)
        if (
            isinstance(meaning, d.Variable)
            and meaning.name.text.endswith("s")
            and self.checked.types[e.left] is Basic.NUMBER
        ):
            return self.say("is", subject=self.say("count", things=self.value(e.left)), what=what)
        return self._is(e.left, what, False)

    def _quantified(self, over: t.Comprehension, every: bool, denied: bool) -> str:
        key, (binder, *more) = "every" if every else "some", over.binders
        if not more and self.each(binder) == self.say("each_player"):
            player = self.say(f"{key}_player")
            return self.knowing([(binder.name, player)]).claim(over.item, denied=denied)
        condition = self.claim(over.item, denied=denied)
        return self.say(
            key, thing=self.noun(binder.name), things=self.among(binder), condition=condition
        )

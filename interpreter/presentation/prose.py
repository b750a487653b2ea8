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
from .outline import outline_of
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
_QUOTES = re.compile("[“«]")
_SHORT_CALL = 5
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
    """`me` is who the rules' `me` is, if not the reader. `known` has the words for local names.

    `nouns` are those of the local names in use. `terms` collects what was named and not spelled
    out. A `brief` text is for a card or a button, and leaves out bookkeeping and announcements.
    """

    phrasebook: Phrasebook
    me: str = ""
    known: Mapping[t.Word, str] = field(factory=dict)
    depth: int = 0
    unfolded: int = 0
    nouns: Mapping[t.Word, str] = field(factory=dict)
    terms: list[d.Define | d.Effect] = field(factory=list)
    brief: bool = False

    @property
    def checked(self) -> Checked:
        return book_of(self.phrasebook.rules).checked

    def say(self, key: str, /, **holes: str | int) -> str:
        return plain(self.phrasebook.phrase(f"rule_{key}", **holes))

    def series(self, items: Iterable[str], style: str = "and") -> str:
        return plain(self.phrasebook.fill([f"{{it:{style}}}"], {"it": listed(map(line, items))}))

    def knowing(self, names: Iterable[tuple[t.Word, str]]) -> "Prose":
        return evolve(self, known={**self.known, **dict(names)})

    def naming(self, *names: t.Word) -> "Prose":
        """With these local names in use. Those that would share a noun are told apart."""
        nouns = {it: self._noun(it) for it in names}
        taken = [*nouns.values(), *(noun for it, noun in self.nouns.items() if it not in nouns)]
        for name, noun in nouns.items():
            if taken.count(noun) > 1:
                own, letter = self.say("quoted", name=name.text), 1
                while f"{noun} {own}" in taken:
                    own = self.say("quoted", name=f"{name.text}{(letter := letter + 1)}")
                nouns[name] = f"{noun} {own}"
        known = {name: it for name, it in self.known.items() if name not in nouns}
        return evolve(self, nouns={**self.nouns, **nouns}, known=known)

    def binding(self, *binders: t.Binder) -> "Prose":
        return self.naming(*(it.written for it in binders))

    def noun(self, name: t.Word) -> str:
        return self.nouns.get(name) or self._noun(name)

    def local(self, name: t.Word) -> str:
        """How a local name is referred to."""
        if name in self.known:
            return self.known[name]
        noun, of = self.noun(name), self.checked.types.get(name)
        if ((of in _NOUNS or isinstance(of, Named)) and len(noun) > 2) or noun != self._noun(name):
            return self.say("the", thing=noun)
        return self.say("quoted", name=noun)

    def _noun(self, name: t.Word) -> str:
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
            case t.Number():
                return str(e.value)
            case t.Boolean():
                return plain(phrasebook.phrase("button_yes" if e.value else "button_no"))
            case t.Member():
                return inner._member(e)
            case t.Index():
                return f"{inner.value(e.owner)} [{_bare(map(inner.value, e.indices))}]"
            case t.Call():
                return inner._call(e)
            case t.Unary(operator="-"):
                return f"−{inner.operand(e.operand)}"
            case t.Binary() if e.operator == "+" and isinstance(self.checked.types[e], Many):
                return self.series([inner._side(e.left), inner._side(e.right)])
            case t.Binary() if e.operator in _SIGNS:
                text = f"{inner.operand(e.left)} {_SIGNS[e.operator]} {inner.operand(e.right)}"
                return self.say("rounded", value=text) if e.operator == "/" else text
            case t.Binary(operator="after" | "before" | "starting with"):
                key, start = f"round_{e.operator.split()[0]}", inner.value(e.right)
                return self.say(key, things=inner.value(e.left), start=start)
            case t.Binary() | t.Unary() | t.Can():
                return self.say("whether", claim=inner.claim(e))
            case t.Range():
                return self.say("range", low=inner.operand(e.low), high=inner.operand(e.high))
            case t.Conditional():
                then, otherwise = inner.operand(e.then), inner.value(e.otherwise)
                return self.say(
                    "depending", a=then, condition=inner.claim(e.condition), b=otherwise
                )
            case t.ListOf():
                items = ", ".join(map(inner.operand, e.items))
                return f"[{items}]" if items else self.say("nothing")
            case t.Comprehension():
                return inner.binding(*e.binders)._comprehension(e)
            case t.Quote():
                return self.say("quoted", name=inner.text(e.text))
            case t.With():
                return inner.knowing([(e.name, inner.operand(e.value))]).value(e.rest)
            case t.Ranked():
                return inner.binding(e.binder)._ranked(e)
        return phrasebook.name(e.span.text)

    def operand(self, e: t.Expr) -> str:
        """In brackets, if the words that follow could be taken for a part of it."""
        is_open = isinstance(e, t.Binary | t.Conditional | t.Ranked | t.Comprehension | t.With)
        if isinstance(e, t.Call) and isinstance(self.checked.meanings.get(e), Builtin):
            is_open = e.function.text not in ("count", "next") or len([*t.walk(e)]) > _SHORT_CALL
        return f"({self.value(e)})" if is_open else self.value(e)

    def text(self, text: t.Text) -> str:
        """A message, with what fills each hole in brackets."""
        holes = {name: line(f"[{self.value(e)}]") for name, e in text.holes}
        templates = self.phrasebook.texts("messages", text.template) or [text.template]
        return plain(self.phrasebook.fill(templates, holes))

    def called(self, name: str, args: Iterable[t.Expr]) -> str:
        given = _bare(map(self.operand, args))
        return self.phrasebook.name(name) + (f" ({given})" if given else "")

    def _ranked(self, e: t.Ranked) -> str:
        verb, key = {"sorted": "sorted_by"}.get(e.verb, e.verb), e.key
        if e.verb == "sorted" and isinstance(key, t.Unary) and key.operator == "-":
            verb, key = "sorted_down", key.operand
        thing, things = self.noun(e.binder.name), self.among(e.binder)
        return self.say(verb, thing=thing, things=things, key=f"({self.value(key)})")

    def _name(self, e: t.Name) -> str:
        phrasebook = self.phrasebook
        match self.checked.meanings.get(e):
            case Local(word):
                return self.local(word)
            case Builtin("me"):
                return self.me or self.say("you")
            case Builtin("seats") if outline_of(phrasebook.rules).every(t.Eliminate):
                return self.say("seats")
            case Builtin("players" | "seats"):
                return self.say("players")
            case Builtin("others" | "this" | "box" | "kinds" | "turn" as name):
                return self.say(name)
            case d.Option() if e.text in (phrasebook.options or {}):
                return phrasebook.name(to_text((phrasebook.options or {})[e.text]))
            case d.Card(labels=[label, *_], generators=()) if not phrasebook.texts("names", e.text):
                return label.template
            case d.Zone():
                return self.say("the", thing=phrasebook.name(e.text))
            case d.Define(value=t.Number(value=number)):
                return str(number)
            case d.Define() as define:
                self.terms.append(define)
                return self.say("quoted", name=phrasebook.name(e.text))
        return phrasebook.name(e.text)

    def _member(self, e: t.Member) -> str:
        owner, name = self.operand(e.owner), e.name.text
        if self.checked.meanings.get(e) in (Builtin("top"), Builtin("bottom")):
            return self.say(name, zone=owner)
        if self.checked.meanings.get(e.owner) in (Builtin("top"), Builtin("bottom")):
            owner = f"({owner})"
        thing = self.say("score") if name == "score" else self.phrasebook.name(name)
        if self.is_reader(e.owner):
            return self.say("yours", thing=thing)
        return self.say("theirs", owner=owner, thing=thing)

    def _call(self, e: t.Call) -> str:
        name, meaning = e.function.text, self.checked.meanings.get(e)
        if isinstance(meaning, d.Define):
            self.terms.append(meaning)
            return self.called(name, e.args)
        is_compound = len(e.args) > 1 or any(isinstance(it, t.Binary) for it in e.args)
        match name, [*map(self.operand if is_compound else self.value, e.args)]:
            case "count", [things] if self.checked.types[e.args[0]] is Basic.ZONE:
                return self.say(
                    "pieces_in" if self.phrasebook.has_pieces else "cards_in", zone=things
                )
            case "count", [things]:
                return self.say("count", things=things)
            case "count", [zone, kind]:
                return self.say("copies_in", kind=kind, zone=zone)
            case "first" | "last", [things, count]:
                return self.say(f"{name}_few", things=things, count=count)
            case "sum" | "min" | "max" | "first" | "last", args:
                return self.say(name, things=self.series(args))
            case "next", [player]:
                return (
                    self.say("next")
                    if self.is_reader(e.args[0])
                    else self.say("after", player=player)
                )
            case "top", [zone, count]:
                return self.say("top_cards", zone=zone, count=count)
            case "line", [cell, alike]:
                return f"{self.say('line', cell=cell)} ({alike})"
            case "sorted" | "reversed" | "distinct", [things]:
                return self.say(name, things=things)
        return self.called(name, e.args)

    def among(self, binder: t.Binder) -> str:
        """A binder without its name: the things that it goes through."""
        outer = {name: it for name, it in self.nouns.items() if name is not binder.written}
        things = evolve(self, nouns=outer).value(binder.domain)
        if binder.where is None:
            return things
        inner = self.naming(binder.name) if binder.several else self
        return self.say("where", things=things, condition=inner.claim(binder.where))

    def offered(self, binder: t.Binder) -> str:
        """The same, with how many of them are taken."""
        if (several := binder.several) is None:
            return self.among(binder)
        count = self.operand(several.fewest)
        if several.most is None:
            count = self.say("or_more", count=count)
        elif several.most is not several.fewest:
            count = self.say("range", low=count, high=self.operand(several.most))
        return self.say("several", count=count, things=self.among(binder))

    def each(self, binder: t.Binder) -> str:
        is_plain = binder.where is None and self.noun(binder.name) == self.say("player")
        if is_plain and self.value(binder.domain) == self.say("players"):
            return self.say("each_player")
        return self.say("each", thing=self.noun(binder.name), things=self.among(binder))

    def _comprehension(self, e: t.Comprehension) -> str:
        if self.checked.meanings.get(e.item) == Local(e.binders[0].name) and not e.binders[1:]:
            noun = self.noun(e.binders[0].name)
            is_clear = e.binders[0].where is None or (len(noun) > 2 and not _QUOTES.search(noun))
            return self.among(e.binders[0]) if is_clear else self.each(e.binders[0])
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
            case t.Conditional():
                a, b = (f"({inner.claim(it, denied=denied)})" for it in (e.then, e.otherwise))
                return self.say("depending", a=a, condition=inner.claim(e.condition), b=b)
            case t.Demand(right=t.Boolean(value=True)):
                return inner.claim(e.left, denied=denied)
            case t.Binary(operator="and" | "or"):
                key = "and" if (e.operator == "and") != denied else "or"
                a, b = (inner.clause(part, key, denied=denied) for part in (e.left, e.right))
                return self.say(key, a=a, b=b)
            case t.Binary() if e.operator in _RELATIONS:
                return inner._relation(e, _RELATIONS[e.operator][denied])
            case t.Call(args=[zone]) if meaning == Builtin("empty"):
                return inner._is(zone, self.say("empty"), denied)
            case t.Call(args=[t.Comprehension() as over]) if meaning in (
                Builtin("any"),
                Builtin("all"),
            ):
                return inner.binding(*over.binders)._quantified(
                    over, (meaning == Builtin("all")) != denied, denied
                )
            case t.Call() | t.Name() if isinstance(meaning, d.Define) and self._unfolds(meaning):
                return inner._unfolded(meaning, getattr(e, "args", ())).claim(
                    meaning.value, denied=denied
                )
            case t.Member() if meaning == Builtin("out"):
                return inner._is(e.owner, self.say("still_in" if denied else "out"), False)
            case t.Member():
                return inner._is(e.owner, self.phrasebook.name(e.name.text), denied)
            case t.Name() if isinstance(meaning, Local):
                answer = plain(self.phrasebook.phrase("button_no" if denied else "button_yes"))
                return self.say("answered", name=_bare([self.local(meaning.word)]), answer=answer)
            case t.With():
                return inner.knowing([(e.name, inner.operand(e.value))]).claim(
                    e.rest, denied=denied
                )
            case t.Call(args=[_, _, _]) if meaning == Builtin("connected"):
                a, b, through = map(inner.operand, e.args)
                return f"{self.say('apart' if denied else 'connected', a=a, b=b)} ({through})"
            case t.Can():
                move = inner.called(e.what.name.text, e.what.args)
                move += f" ({inner.value(e.what.card)})" if e.what.card else ""
                return self.say("cannot" if denied else "can", move=move)
        return self.say("fails" if denied else "holds", name=_bare([inner.value(e)]))

    def clause(self, e: t.Expr, joint: str, *, denied: bool = False) -> str:
        """A claim beside an `and` or an `or`: in brackets, if it could be misread there."""
        text, other = self.claim(e, denied=denied), "or" if joint == "and" else "and"
        marks = self.say(other, a="", b=""), ", ", self.say("where", things="", condition="")
        bare = re.sub(r"\([^()]*\)|\[[^][]*]", "", text)
        return f"({text})" if any(it in bare for it in marks) else text

    def _unfolds(self, define: d.Define) -> bool:
        is_short = len([*t.walk(define.value)]) <= _SHORT_DEFINITION
        return is_short and self.unfolded < _UNFOLDED and define not in self.checked.recursive

    def _unfolded(self, define: d.Define, args: Sequence[t.Expr]) -> "Prose":
        names = zip((it.name for it in define.parameters), map(self.operand, args), strict=False)
        return evolve(self.knowing(names), unfolded=self.unfolded + 1)

    def _is(self, subject: t.Expr, what: str, denied: bool) -> str:
        what = self.say("unequal", b=what) if denied else what
        if self.is_reader(subject):
            return self.say("you_are", what=what)
        return self.say("is", subject=self._side(subject), what=what)

    def _side(self, e: t.Expr) -> str:
        is_sum = isinstance(e, t.Binary) and e.operator in _SIGNS
        is_clause = isinstance(e, t.Binary | t.Conditional) and not is_sum
        is_clause |= any(isinstance(it, t.Comprehension) for it in t.walk(e))
        return f"({self.value(e)})" if is_clause else self.value(e)

    def _relation(self, e: t.Binary, relation: str) -> str:
        if isinstance(e.right, t.NoneValue) and isinstance(e.left, t.Member | t.Index):
            return self._is(e.left, self.say("empty"), relation != "equal")
        if isinstance(e.right, t.NoneValue):
            return self.say("unset" if relation == "equal" else "set", name=self.value(e.left))
        if (e.left.span.text, relation, e.right.span.text) == ("count(players)", "equal", "1"):
            return self.say("one_left")
        what, meaning = self.say(relation, b=self._side(e.right)), self.checked.meanings.get(e.left)
        if (
            isinstance(meaning, d.Variable)
            and meaning.name.text.endswith("s")
            and self.checked.types[e.left] is Basic.NUMBER
        ):
            return self.say("is", subject=self.say("count", things=self.value(e.left)), what=what)
        return self._is(e.left, what, False)

    def _quantified(self, over: t.Comprehension, every: bool, denied: bool) -> str:
        key, (binder, *more) = "every" if every else "some", over.binders
        is_simple = not more and not (every and denied)
        if is_simple and self.each(binder) == self.say("each_player"):
            player = self.say(f"{key}_player")
            text = self.knowing([(binder.name, player)]).claim(over.item, denied=denied)
            # Only as the one subject of a comparison can it mean nothing else.
            calls = any(isinstance(it, t.Call | t.Index | t.Unary) for it in t.walk(over.item))
            if text.count(player) == 1 and not calls:
                return text
        text = self.claim(over.item, denied=denied)
        for it in reversed(over.binders):
            text = self.say(key, thing=self.noun(it.name), things=self.among(it), condition=text)
        return text

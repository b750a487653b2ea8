"""The things that a ruleset can name, in the namespaces in which a name is looked up."""

from collections.abc import Mapping
from functools import cached_property
from typing import Literal

from attrs import frozen

from .. import builtins
from ..checker.context import Context
from ..tree import declarations as d
from ..tree import nodes as t
from ..types import KINDS, Basic, Many, Type

Role = Literal[
    "action", "attribute", "card", "constant", "definition", "effect", "function", "local",
    "option", "phase", "type", "value", "variable", "window", "zone",
]  # fmt: skip


@frozen
class Symbol:
    """`word` is where it is declared. The language's own have none, and a `manual` instead."""

    name: str
    role: Role
    word: t.Word | None = None
    type: Type | None = None
    manual: str = ""


Namespace = Mapping[str, Symbol]
Declared = (
    d.Option | d.Enum | d.Card | d.Zone | d.Variable | d.Define | d.Action | d.Effect | d.Phase
    | d.Window
)  # fmt: skip
ROLES: dict[type, Role] = {
    d.Option: "option",
    d.Enum: "type",
    d.Card: "card",
    d.Zone: "zone",
    d.Variable: "variable",
    d.Define: "definition",
    d.Action: "action",
    d.Effect: "effect",
    d.Phase: "phase",
    d.Window: "window",
}
FUNCTIONS: Namespace = {
    name: Symbol(name, "function", manual=function.help)
    for name, function in builtins.FUNCTIONS.items()
}


@frozen(slots=False)
class Symbols:
    """`rules` are the declarations of all the files, as they were written."""

    ctx: Context
    rules: tuple[d.Declaration, ...]

    def declared(self, rule: Declared) -> Symbol:
        type_ = self.ctx.types.get(rule)
        match rule:
            case d.Option():
                type_ = self.ctx.names.option_type(rule)
            case d.Card():
                type_ = KINDS if rule.generators or rule.sheet else Basic.KIND
            case d.Zone():
                type_ = Many(Basic.ZONE) if rule.indices else Basic.ZONE
            case d.Variable() if rule.indices and type_:
                type_ = Many(type_)
        return Symbol(rule.name.text, ROLES[type(rule)], rule.name, type_)

    def local(self, word: t.Word) -> Symbol:
        return Symbol(word.text, "local", word, self.ctx.types.get(word))

    def constants(self, type_name: str) -> Namespace:
        return self._constants.get(type_name, {})

    @cached_property
    def _constants(self) -> dict[str, Namespace]:
        return {name: self._values_of(name) for name in self.ctx.names.named}

    def _values_of(self, type_name: str) -> Namespace:
        named = self.ctx.names.named.get(type_name)
        rule = self._first.get((d.Enum, type_name)) or self._first.get((d.Option, type_name))
        if named is None or rule is None:
            return {}
        words = {word.text: word for word in rule.members} if isinstance(rule, d.Enum) else {}
        return {it: Symbol(it, "constant", words.get(it, rule.name), named) for it in named.members}

    def members(self, owner: Type | None) -> Namespace:
        if not isinstance(owner, Basic) or owner not in builtins.MEMBERS:
            return {}
        return self._members[owner]

    def changed(self, rule: Declared) -> Symbol | None:
        """What a `change` that is written as `rule` is about."""
        first = self._first.get((type(rule), rule.name.text))
        if first is None and isinstance(rule, d.Card):
            return self.values.get(rule.name.text)
        return self.declared(first) if first else None

    def every(self, kind: type) -> Namespace:
        return {name: self.declared(it) for (of, name), it in self._first.items() if of is kind}

    @cached_property
    def values(self) -> Namespace:
        names = self.ctx.names
        found = {name: it for of in names.named for name, it in self.constants(of).items()}
        for name, own in builtins.VALUES.items():
            found[name] = Symbol(name, "value", None, own.type, own.help)
        for name, value in names.values.items():
            if isinstance(value, Declared):
                found[name] = self.declared(value)
            elif enum := self._first.get((d.Enum, name)):
                found[name] = self.declared(enum)
            elif site := names.traits.get(name):
                found[name] = Symbol(name, "attribute", site.name, KINDS)
        return found

    @cached_property
    def functions(self) -> Namespace:
        return {**FUNCTIONS, **self.every(d.Define)} | {
            name: it for name, it in self.values.items() if it.role == "definition"
        }

    @cached_property
    def events(self) -> Namespace:
        return {name: self.declared(event) for name, event in self.ctx.names.events.items()}

    @cached_property
    def blocks(self) -> Namespace:
        return {name: self.declared(blocks[0]) for name, blocks in self.ctx.names.blocks.items()}

    @cached_property
    def phases(self) -> Namespace:
        return self.every(d.Phase)

    @cached_property
    def options(self) -> Namespace:
        return self.every(d.Option)

    @cached_property
    def types(self) -> Namespace:
        own = {name: Symbol(name, "type", manual=it.help) for name, it in builtins.TYPES.items()}
        return own | dict(self.every(d.Enum))

    @cached_property
    def typed(self) -> Namespace:
        """What the words of a move in a scenario may name."""
        things = {n: it for n, it in self.values.items() if it.role in ("card", "constant", "zone")}
        return things | {name: it for name, it in self.events.items() if it.role == "action"}

    @cached_property
    def any_member(self) -> Namespace:
        return {name: it for of in reversed(self._members.values()) for name, it in of.items()}

    @cached_property
    def _members(self) -> dict[Basic, dict[str, Symbol]]:
        names = self.ctx.names
        traits = {
            name: Symbol(name, "attribute", site.name, self.ctx.types.get(site.name))
            for name, site in names.traits.items()
        }
        variables = {n: it for n, it in names.of_cards.items() if isinstance(it, d.Variable)}
        declared = {
            Basic.PLAYER: {name: self.declared(it) for name, it in names.of_players.items()},
            Basic.CARD: traits | {name: self.declared(it) for name, it in variables.items()},
            Basic.KIND: traits,
            Basic.PENDING: {name: self.local(it[0][0]) for name, it in names.pending.items()},
        }
        return {
            owner: {n: Symbol(n, "attribute", None, it.type, it.help) for n, it in own.items()}
            | declared.get(owner, {})
            for owner, own in builtins.MEMBERS.items()
        }

    @cached_property
    def _first(self) -> dict[tuple[type, str], Declared]:
        found: dict[tuple[type, str], Declared] = {}
        for line in self.rules:
            for rule in line.members if isinstance(line, d.Each) else (line,):
                if isinstance(rule, Declared):
                    found.setdefault((type(rule), rule.name.text), rule)
        return found

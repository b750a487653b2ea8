"""The things that a ruleset can name, in the namespaces in which a name is looked up."""

from collections.abc import Mapping
from functools import cached_property
from typing import Literal

from attrs import evolve, frozen

from .. import builtins
from ..checker.context import Context
from ..tree import declarations as d
from ..tree import nodes as t
from ..types import DIRECTION, KINDS, Basic, Cells, Many, Type

Role = Literal[
    "action", "attribute", "card", "constant", "definition", "effect", "function", "local",
    "library", "option", "phase", "type", "value", "variable", "window", "zone",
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
    | d.Window | d.Board
)  # fmt: skip
ROLES: dict[type, Role] = {
    d.Option: "option",
    d.Enum: "type",
    d.Board: "type",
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
            case d.Board():
                board = self.ctx.names.enums.get(rule.name.text)
                type_ = board and Many(board)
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
        if named is DIRECTION:
            manual = builtins.TYPES[named.name].help
            return {it: Symbol(it, "constant", None, named, manual) for it in named.members}
        rule = self._type(type_name) or self._first.get((d.Option, type_name))
        if named is None or rule is None:
            return {}
        written = [] if isinstance(rule, d.Option) else reversed(t.children(rule))
        words = {it.text: it for it in written if isinstance(it, t.Word)}
        return {it: Symbol(it, "constant", words.get(it, rule.name), named) for it in named.members}

    def _type(self, name: str) -> Declared | None:
        return self._first.get((d.Enum, name)) or self._first.get((d.Board, name))

    def square(self, name: str, board: Cells) -> Symbol:
        """A cell such as `b2`, which its board declares."""
        rule = self._type(board.name)
        return Symbol(name, "constant", rule.name if rule else None, board)

    def members(self, owner: Type | None) -> Namespace:
        if isinstance(owner, Cells):
            return self._of_cell(owner)
        if not isinstance(owner, Basic) or owner not in builtins.MEMBERS:
            return {}
        return self._members[owner]

    def _of_cell(self, board: Cells) -> Namespace:
        placed = builtins.CELL_MEMBERS if board.shape != "places" else {}
        found = {n: Symbol(n, "attribute", None, it.type, it.help) for n, it in placed.items()}
        types = self.ctx.types
        for name, it in self.ctx.names.values.items():
            if isinstance(it, d.Zone | d.Variable) and [*map(types.get, it.indices)] == [board]:
                one = Basic.ZONE if isinstance(it, d.Zone) else types.get(it)
                found[name] = evolve(self.declared(it), type=one)
        return found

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
            elif enum := self._type(name):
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
        return {**own, **self.every(d.Enum), **self.every(d.Board)}

    @cached_property
    def typed(self) -> Namespace:
        """What the words of a move in a scenario may name."""
        things = {n: it for n, it in self.values.items() if it.role in ("card", "constant", "zone")}
        return things | {name: it for name, it in self.events.items() if it.role == "action"}

    @cached_property
    def any_member(self) -> Namespace:
        boards = (it for it in self.ctx.names.enums.values() if isinstance(it, Cells))
        every = [*map(self._of_cell, boards), *reversed(self._members.values())]
        return {name: it for of in every for name, it in of.items()}

    @cached_property
    def _members(self) -> dict[Basic, dict[str, Symbol]]:
        names = self.ctx.names
        traits = {
            name: Symbol(name, "attribute", site.name, self.ctx.types.get(site.name))
            for name, site in names.traits.items()
        }
        variables = {n: it for n, it in names.of_cards.items() if isinstance(it, d.Variable)}
        standing = {
            name: evolve(it, type=names.enums.get(name)) for name, it in self.every(d.Board).items()
        }
        declared = {
            Basic.ZONE: standing,
            Basic.PLAYER: {name: self.declared(it) for name, it in names.of_players.items()},
            Basic.CARD: standing | traits | {n: self.declared(it) for n, it in variables.items()},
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

"""The names that a ruleset declares, each in its own namespace."""

from collections.abc import Container, Iterable
from itertools import pairwise
from typing import TypeVar

from attrs import Factory, define

from .. import builtins
from ..tree import declarations as d
from ..tree.checked import Everything, Trait
from ..tree.nodes import Binder, Call, Member, NoneValue, Word, walk
from ..types import DIRECTION, Basic, Cells, Named, Type
from .findings import Findings
from .merge import Merged

_GAME_KEYS = {"format", "players", "phase", "options", "current_player_index", "eliminated"}
_PLAYER_KEYS = {"name", "kind", "is_human", "score_parts"}

Value = Trait | Everything | d.Option | d.Card | d.Zone | d.Variable | d.Define
TraitSite = d.Attribute | Binder | d.Card
_T = TypeVar("_T")


@define
class Namespaces:
    """`words` has, for each word of an enum or option, its place in each type that has it.

    `traits` has the declaration that gives each trait its type. `pending` has the parameters that
    `pending` may have, and for that of a card's block, the action that the block may complete.
    The `blocks` of one name are sorted by their number of parameters.
    """

    values: dict[str, Value] = Factory(dict)
    of_players: dict[str, d.Zone | d.Variable] = Factory(dict)
    of_cards: dict[str, d.Variable | Trait] = Factory(dict)
    events: dict[str, d.Action | d.Effect] = Factory(dict)
    phases: dict[str, d.Phase] = Factory(dict)
    windows: dict[str, d.Window] = Factory(dict)
    enums: dict[str, Named] = Factory(dict)
    named: dict[str, Named] = Factory(dict)
    words: dict[str, dict[str, int]] = Factory(dict)
    traits: dict[str, TraitSite] = Factory(dict)
    families: dict[str, d.Card] = Factory(dict)
    blocks: dict[str, list[d.Action]] = Factory(dict)
    pending: dict[str, list[tuple[Word, d.Action | None]]] = Factory(dict)

    def option_type(self, option: d.Option) -> Type:
        if isinstance(option.default, str):
            return self.named.get(option.name.text, Basic.UNKNOWN)
        return Basic.BOOLEAN if isinstance(option.default, bool) else Basic.NUMBER


def declare(merged: Merged, findings: Findings) -> Namespaces:
    declaring = _Declaring(merged, findings)
    for rule in merged.rules:
        declaring.rule(rule)
    for blocks in declaring.names.blocks.values():
        blocks.sort(key=lambda block: len(block.parameters))
    declaring.directions()
    declaring.top_keys()
    declaring.pending()
    return declaring.names


def check_distinct(words: Iterable[Word], findings: Findings) -> None:
    seen: dict[str, Word] = {}
    for word in words:
        earlier = seen.setdefault(word.text, word)
        if earlier is not word:
            findings.error(word, "duplicate", _declared(word, earlier))


def _declared(word: Word, earlier: Word) -> str:
    same_file = earlier.span.source is word.span.source
    place = f"on line {earlier.span.line}" if same_file else f"at {earlier.span}"
    return f"`{word.text}` is already declared {place}"


def is_tag(attribute: d.Attribute) -> bool:
    return attribute.value is None or attribute.of == "boolean"


def _plainness(site: TraitSite) -> int:
    """How surely a declaration shows its trait's type without the help of any other."""
    if not isinstance(site, d.Attribute) or site.value is None or site.of:
        return 2
    if isinstance(site.value, NoneValue):
        return 0
    return 1 if any(isinstance(node, Member | Call) for node in walk(site.value)) else 2


@define
class _Declaring:
    merged: Merged
    findings: Findings
    names: Namespaces = Factory(Namespaces)
    _places: dict[tuple[int, str], Word] = Factory(dict)
    _plainest: dict[str, int] = Factory(dict)
    _sheets: dict[str, d.Card] = Factory(dict)

    def rule(self, rule: d.Declaration) -> None:
        match rule:
            case d.Option():
                if self._value(rule.name, rule) and isinstance(rule.default, str):
                    self._named(Named(rule.name.text, tuple(map(str, rule.values))))
            case d.Enum():
                self._enum(rule)
            case d.Board():
                self._board(rule)
            case d.Define():
                self._value(rule.name, rule)
            case d.Card():
                self._card(rule)
            case d.Zone() | d.Variable():
                self._stored(rule)
            case d.Action() | d.Effect():
                self._enter(self.names.events, rule.name, rule)
            case d.Phase():
                self._enter(self.names.phases, rule.name, rule)
            case d.Window():
                self._enter(self.names.windows, rule.name, rule)

    def _enter(self, namespace: dict[str, _T], word: Word, meaning: _T) -> bool:
        earlier = self._places.setdefault((id(namespace), word.text), word)
        if earlier is word:
            namespace[word.text] = meaning
        elif not (isinstance(meaning, Trait) and namespace[word.text] == meaning):
            related = self.merged.builds_on(word.span.source, earlier.span.source)
            code = "duplicate" if related else "clash"
            cards = (it for it in (meaning, namespace[word.text]) if isinstance(it, d.Card))
            adding = sorted(bool(card.row_of) for card in cards) == [False, True]
            hint = f"to add to a sheet's card, write `change card {word.text}:`" * adding
            self.findings.error(word, code, _declared(word, earlier), hint)
            self.findings.doubtful.add(word.text)
        return earlier is word

    def _check_free(self, word: Word, taken: Container[str]) -> None:
        if word.text in taken and word.text in builtins.RESERVED:
            message = f"`{word.text}` already has a meaning in the language"
            self.findings.error(word, "reserved-name", message, "choose another name")
            self.findings.doubtful.add(word.text)

    def _value(self, word: Word, meaning: Value) -> bool:
        self._check_free(word, builtins.VALUES)
        return self._enter(self.names.values, word, meaning)

    def _named(self, named: Named) -> Named:
        for index, member in enumerate(named.members):
            self.names.words.setdefault(member, {})[named.name] = index
        return self.names.named.setdefault(named.name, named)

    def _board(self, board: d.Board) -> None:
        places = {place.text: set[str]() for road in board.roads for place in road}
        for one, other in (pair for road in board.roads for pair in pairwise(road)):
            places[one.text].add(other.text)
            places[other.text].add(one.text)
        numbers = {place: number for number, place in enumerate(places)}
        links = tuple(tuple(sorted(map(numbers.__getitem__, near))) for near in places.values())
        self._check_free(board.name, builtins.TYPES)
        if self._value(board.name, Everything()):
            cells = Cells(board.name.text, tuple(places), board.shape, links=links)
            self.names.enums[cells.name] = self._named(cells)

    def directions(self) -> None:
        """Only a game with a grid or hexagons has these words."""
        if any(board.size for board in self.merged.every(d.Board)):
            if DIRECTION.name in self.names.named:
                word = self._places[id(self.names.values), DIRECTION.name]
                message = f"a board has its own `{DIRECTION.name}`"
                self.findings.error(word, "reserved-name", message, "choose another name")
            self._named(DIRECTION)

    def _enum(self, enum: d.Enum) -> None:
        check_distinct(enum.members, self.findings)
        self._check_free(enum.name, builtins.TYPES)
        if self._value(enum.name, Everything()):
            members = tuple(member.text for member in enum.members)
            self.names.enums[enum.name.text] = self._named(Named(enum.name.text, members))
        else:
            self.findings.excused.update(member.text for member in enum.members)

    def _card(self, card: d.Card) -> None:
        traits: list[Binder | d.Attribute] = [*card.generators, *card.attributes]
        check_distinct((trait.name for trait in traits), self.findings)
        check_distinct((block.name for block in card.blocks), self.findings)
        if card.sheet:
            self._enter(self._sheets, card.name, card)
        elif not card.generators:
            self._value(card.name, card)
        elif self._enter(self.names.families, card.name, card):
            self._value(card.name, Trait(card.name.text))
            self._trait(card)
        for trait in traits:
            self._trait(trait)
            if isinstance(trait, d.Attribute) and is_tag(trait):
                self._value(trait.name, Trait(trait.name.text))
        for block in card.blocks:
            self.names.blocks.setdefault(block.name.text, []).append(block)

    def _trait(self, site: TraitSite) -> None:
        name = site.name.text
        self._check_free(site.name, builtins.MEMBERS[Basic.CARD])
        self._enter(self.names.of_cards, site.name, Trait(name))
        if (plainness := _plainness(site)) > self._plainest.get(name, -1):
            self._plainest[name] = plainness
            self.names.traits[name] = site

    def _stored(self, stored: d.Zone | d.Variable) -> None:
        name = stored.name
        if stored.scope == "card" and isinstance(stored, d.Variable):
            self._check_free(name, builtins.MEMBERS[Basic.CARD])
            self._enter(self.names.of_cards, name, stored)
            return
        if stored.scope == "player":
            self._check_free(name, builtins.MEMBERS[Basic.PLAYER])
            self._enter(self.names.of_players, name, stored)
        else:
            self._value(name, stored)
        keys = _PLAYER_KEYS if stored.scope == "player" else _GAME_KEYS - builtins.VALUES.keys()
        if name.text in keys:
            message = f"a saved position uses `{name.text}` for something else"
            self.findings.error(name, "reserved-name", message, "choose another name")

    def top_keys(self) -> None:
        stored = [rule for rule in self.merged.rules if isinstance(rule, d.Zone | d.Variable)]
        taken = {
            (rule.scope == "player", rule.name.text) for rule in stored if rule.scope != "card"
        }
        taken |= {(False, key) for key in _GAME_KEYS}
        taken |= {(True, key) for key in (*_PLAYER_KEYS, "score")}
        for zone in stored:
            if isinstance(zone, d.Zone) and zone.top_key is not None:
                key = (zone.scope == "player", zone.top_key)
                if key in taken:
                    message = f"a saved position uses `{zone.top_key}` for something else"
                    self.findings.error(zone.name, "reserved-name", message, "choose another key")
                taken.add(key)

    def pending(self) -> None:
        named = {
            word.text: self.names.events[word.text]
            for hook in self.merged.hooks
            if isinstance(hook.rule, d.Window) or hook.rule.timing == "before"
            for word in hook.rule.events
            if word.text in self.names.events
        }
        for event in named.values():
            for parameter in event.parameters:
                self._may_be_pending(parameter.name, None)
        for name, event in named.items():
            if isinstance(event, d.Action) and event.parameters:
                for block in self.names.blocks.get(name, ()):
                    for binder in block.parameters:
                        self._may_be_pending(binder.name, event)

    def _may_be_pending(self, word: Word, completed: d.Action | None) -> None:
        self.names.pending.setdefault(word.text, []).append((word, completed))

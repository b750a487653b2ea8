"""Names, values and phrases in one language."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import groupby

from attrs import evolve, frozen

from ..base.errors import UsageError
from ..base.notices import Detail, Notice, Said
from ..base.options import Setting, settings
from ..base.values import Card, Hidden, Message, Player, SeatRef, Value, ZoneRef, to_text
from ..game.rulebook import Components
from ..game.ruleset import Ruleset, book_of
from .lines import Holes, Line, fill, joined, line, listed, plain
from .look import Look, Style
from .look_file import read_look
from .outline import outline_of
from .translation import (
    SECTIONS,
    Translation,
    engine_languages,
    engine_translation,
    read_translation,
)

DEFAULT_LANGUAGE = "en"


def translated(
    text: Detail, entries: Translation, language: str, message: Callable[[Message], Line] = line
) -> Line:
    """An error or warning by these entries. What is no notice stays as it is."""
    part = partial(translated, entries=entries, language=language, message=message)
    match text:
        case Said():
            templates = entries["notices"].get(text.notice.name.lower(), [text.notice.value])
            return fill(templates, {name: part(it) for name, it in text.details.items()}, language)
        case Message():
            return message(text)
        case tuple():
            return listed(map(part, text))
    return line(text)


@frozen(slots=False)
class Phrasebook:
    """The engine's words overlaid with a ruleset's, and its look. `warnings` are about both.

    `engine` holds the engine's words alone. Words that need not be `typed` back are for reading:
    `square 2,3` for `the square 2 3`, a name for `player 0`, and no scratch work of the rules.
    """

    rules: Ruleset
    language: str
    entries: Translation
    warnings: tuple[str, ...]
    look: Look
    engine: Translation
    players: tuple[Player, ...] = ()
    options: Mapping[str, Setting] | None = None
    typed: bool = True

    def seated(
        self, players: Iterable[Player], options: Mapping[str, Setting] | None = None
    ) -> "Phrasebook":
        return evolve(self, players=tuple(players), options=options)

    @cached_property
    def components(self) -> Components:
        """The rules for these players and options."""
        options = settings(self.rules.options, self.options)
        return book_of(self.rules).components(len(self.players), options)

    @cached_property
    def has_pieces(self) -> bool:
        """Whether all lies in the open, on numbered places: then nothing needs a back or a name."""
        layout = self.components.layout
        numbered = any(isinstance(at, int) for zone in layout.zones for at in zone.ref.index)
        numbered |= bool(self.components.boards)
        return numbered and all(zone.viewers == layout.everyone for zone in layout.zones)

    def hides(self, name: str) -> bool:
        """Whether the look or the translation keeps a zone or variable off the table."""
        if not self.typed and name in outline_of(self.rules).scratch - self.look.show.keys():
            return True
        return self.look.show.get(name) == "hidden" or name in self.texts("table", "hide")

    def axes(self, variable: str) -> list[list[Value]]:
        """The values of each index of a variable, which a view does not tell."""
        variables = book_of(self.rules).checked.variables
        declared = next(it for it in variables if it.name.text == variable)
        if not declared.indices:
            return []
        components = self.components
        return [
            [components.value(axis.type, axis.low + step) for step in range(axis.size)]
            for axis in components.layout.variables[declared].dimensions
        ]

    def texts(self, section: str, *keys: str) -> tuple[str, ...]:
        """The entry under the first of the keys that has one."""
        entries = self.entries[section]
        return next((entries[key] for key in keys if key in entries), ())

    def fill(self, templates: Sequence[str], holes: Holes) -> Line:
        return fill(templates, holes, self.language)

    def help(self, *names: str) -> Line:
        """The line of help of the first of them that has one. A card's may be its `text`."""
        for name in names:
            traits = self.traits(name)
            if templates := self.texts("help", name):
                return self.fill(templates, {key: self.value(it) for key, it in traits.items()})
            if isinstance(text := traits.get("text"), str) and text:
                return line(text)
        return ()

    def traits(self, kind: str) -> dict[str, Value]:
        """The attributes and tags of the kind of card that has this name, if there is one."""
        book = book_of(self.rules)
        made = self.components if self.players else book.usual
        found = next((it.traits for it in made.layout.kinds if it.name == kind), ())
        return {name: made.value(book.checked.traits[name], raw) for name, raw in found}

    def players_in(self, seats: Iterable[int]) -> Line:
        return listed(map(self.player, seats))

    def phrase(self, key: str, /, **holes: Line | str | int) -> Line:
        lines = {name: it if isinstance(it, tuple) else line(it) for name, it in holes.items()}
        return self.fill(self.texts("phrases", key), lines)

    def name(self, name: str) -> str:
        names = self.texts("names", name)
        return names[0] if names else book_of(self.rules).labels.get(name, name.replace("_", " "))

    def aliases(self) -> dict[str, list[str]]:
        """Whatever is shown can be typed."""
        spaced = {name: [self.name(name)] for name in book_of(self.rules).vocabulary if "_" in name}
        return spaced | {name: list(words) for name, words in self.entries["names"].items()}

    def notice(self, text: Detail) -> Line:
        """An error or warning, in this language if it is one of the engine's notices."""
        return translated(text, self.entries, self.language, self.message)

    def player(self, seat: int) -> Line:
        if not self.players:
            return self.phrase("human_name", seat=seat)
        colour = self.look.seat(seat, len(self.players)).colour
        return line(self.players[seat].name, "player", colour)

    def badged(self, seat: int) -> Line:
        """A player's name, and the symbol of their side."""
        style = self.look.seat(seat, len(self.players))
        return joined([self.player(seat), line(style.symbol, "token", style.colour)], " ")

    def zone_name(self, zone: ZoneRef) -> str:
        index = [self.name(at) if isinstance(at, str) else str(at) for at in zone.index]
        return f"{self.name(zone.name)} {(' ' if self.typed else ',').join(index)}".rstrip()

    def message(self, message: Message) -> Line:
        holes = {name: self.value(value) for name, value in message.values.items()}
        return self.fill(self.texts("messages", message.template) or [message.template], holes)

    def value(self, value: Value) -> Line:
        match value:
            case tuple():
                return listed(map(self.value, value))
            case SeatRef(seat):
                return self.player(seat)
            case ZoneRef(owner=int(owner)):
                zone = self.zone_name(value)
                return self.phrase("owned_zone", player=self.player(owner), zone=zone)
            case ZoneRef() if value.index and not self.typed:
                on_board = self.components.board_of(value.name)
                return self.value(value.index[0]) if on_board else line(self.zone_name(value))
            case ZoneRef():
                return self.phrase("zone", zone=self.zone_name(value))
            case Card():
                return self._card(value)
            case Hidden(state=state) if state:
                return self.phrase("a_card") + self.marks(value)
            case str() if value in self.look.values:
                return line(self.name(value), "plain", self.look.values[value].colour)
            case str() | bool() | None:
                return line(self.name(to_text(value)))
            case _:
                return line(value)

    def argument(self, value: Value) -> Line:
        """A value as it is typed in a move, where a zone has no article."""
        if isinstance(value, ZoneRef) and value.owner is None:
            return line(self.zone_name(value))
        return self.value(value)

    def marks(self, card: Card | Hidden) -> Line:
        """The card's variables that are not as they began, in brackets."""
        state = joined(self.variable(name, value) for name, value in card.state)
        return line(" (") + state + line(")") if state else ()

    def _card(self, card: Card) -> Line:
        colour = self.look.cards.get(card.name, Style()).colour
        label = next(iter(self.texts("names", card.name)), card.label)
        if label == card.name and not self.typed:
            label = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", label)
        for seat, player in enumerate(() if self.typed else self.players):
            label = re.sub(rf"\b{SeatRef(seat)}\b", player.name.replace("\\", r"\\"), label)
        shown = line(label, "card", colour)
        shown += self.marks(card)
        if card.zone is None:
            return shown
        return self.phrase("card_from", card=shown, zone=self.value(card.zone))

    def variable(self, name: str, value: Value) -> Line:
        if value is True:
            return line(self.name(name))
        return line(f"{self.name(name)}: ") + self.shown(name, value)

    def shown(self, variable: str, value: Value) -> Line:
        if self.look.show.get(variable) != "dice":
            return self.value(value)
        faces = value if isinstance(value, tuple) else (value,)
        return joined((line(f"[{plain(self.value(it))}]", "token", "white") for it in faces), " ")

    def cards(self, cards: Sequence[Value]) -> Line:
        """The cards that are seen or marked, and a count of the others."""
        seen = [card for card in cards if not isinstance(card, Hidden) or card.state]
        unseen = len(cards) - len(seen)
        if seen and unseen:
            return self.phrase("and_unseen", cards=self._counted(seen), count=unseen)
        if unseen == 1:
            return self.phrase("a_card")
        return self._counted(seen) if seen else self.count(unseen)

    def _counted(self, cards: Sequence[Value]) -> Line:
        """On a page, three or more of a kind in a row are named once."""
        words: list[Line] = []
        for word, run in groupby(map(self.value, cards)):
            count = len([*run])
            words += [word] * count if self.typed or count < 3 else [word + line(f" ×{count}")]
        return listed(words)

    def count(self, cards: int) -> Line:
        return self.phrase({0: "no_cards", 1: "one_card"}.get(cards, "cards"), count=cards)


def phrasebook_for(rules: Ruleset, language: str = DEFAULT_LANGUAGE) -> Phrasebook:
    known = {code.casefold(): code for code in (*engine_languages(), *book_of(rules).languages)}
    if language.casefold() not in known:
        choices = ", ".join(sorted(known.values()))
        raise UsageError(f"there is no language `{language}` for {rules.title}; it has {choices}")
    language = known[language.casefold()]
    layers = [engine_entries(language)]
    look, faults = read_look(rules)
    warnings = [str(evolve(found, severity="warning")) for found in faults]
    if language not in (DEFAULT_LANGUAGE, *book_of(rules).languages):
        missing = Notice.NO_TRANSLATION(file=f"{book_of(rules).name}.{language}.toml")
        warnings.append(plain(translated(Notice.WARNING(cause=missing), layers[0], language)))
    for source in book_of(rules).translations(language):
        translation, diagnostics = read_translation(source, rules)
        layers.append(translation)
        warnings += (str(evolve(found, severity="warning")) for found in diagnostics)
    entries = _overlaid(layers)
    look = look.with_symbols({name: texts[0] for name, texts in entries["symbols"].items()})
    return Phrasebook(rules, language, entries, tuple(warnings), look, layers[0])


def engine_entries(language: str) -> Translation:
    """The table's own words: in that language if the engine has it, and otherwise in English."""
    codes = [DEFAULT_LANGUAGE, *(it for it in engine_languages() if it == language.casefold())]
    return _overlaid([engine_translation(code) for code in codes])


def _overlaid(layers: Sequence[Translation]) -> Translation:
    return {
        section: {key: texts for layer in layers for key, texts in layer.get(section, {}).items()}
        for section in SECTIONS
    }

"""The face of each kind of card, for whatever draws one: a screen or a printed sheet.

A face is drawn as one element with its `classes`, which holds an element for each of its `parts`,
with that part's class and text. `web/static/faces.css` does the rest.
"""

import re
from collections.abc import Mapping

from attrs import evolve, frozen

from ...dsl.diagnostics import display_width, printable
from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ...dsl.types import Basic
from ..base.values import Card, SeatRef, Value
from ..game.ruleset import book_of
from .lines import Line, line, plain
from .look import COLOURS, Style
from .phrasebook import Phrasebook
from .recipes import help_for

# Words of an enum that stand for no piece at all.
VACANT = ("empty", "blank", "free", "vacant", "nothing")

_INKS = ("red", "blue", "green", "orange", "purple", "cyan", "pink", "brown")
_SHADES = {"dark": "black", "light": "white", "gray": "grey", "gold": "yellow", "silver": "grey"}
_SUITS = {
    "clubs": ("♣", "black"),
    "diamonds": ("♦", "red"),
    "spades": ("♠", "black"),
    "hearts": ("♥", "red"),
}
_RANKS = ("rank", "value", "number", "strength", "power")
_LETTERED_RANK = re.compile(r"\w+ of \w+|\w ?\W")
_BRIEF = 3
_MOST_LINES = 4
_SHORT_TEXT = 24
_LONG_WORD, _LONGER_WORD = 8, 10


@frozen
class Face:
    """`corner` is its rank, and `art` its picture or sign. A `piece` is round, and shows only that.

    `traits` are the other attributes on it, and `facts` are all of them, tags too. A `plain` one is
    named by its corner and its art, as a playing card is. `notes` are its attributes of long text.
    """

    name: str
    title: str
    colour: str
    corner: str
    art: str
    traits: tuple[str, ...]
    facts: tuple[str, ...]
    help: str
    copies: int
    piece: bool
    plain: bool
    suited: bool
    tags: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def classes(self) -> list[str]:
        longest = max(map(len, self.title.split()), default=0)
        flags = {
            "piece": self.piece,
            "card": not self.piece,
            "plain": self.plain,
            "suited": self.suited,
            "bare": not self.art,
            "long": len(self.art) >= _BRIEF and self.art.isascii(),
            "wordy": longest >= _LONG_WORD,
            "wordier": longest >= _LONGER_WORD,
        }
        return ["face", f"ink-{self.colour}", *(name for name, on in flags.items() if on)]

    @property
    def parts(self) -> list[tuple[str, str]]:
        parts = [("art", self.art)]
        if not self.piece:
            parts += [("corner", self.corner), ("title", "" if self.plain else self.title)]
            gap = "\n" if len(self.traits) <= _MOST_LINES else " · "
            parts += [("traits", gap.join(self.traits)), ("text", self.help)]
        return [(part, text) for part, text in parts if text]


def disc(title: str, colour: str, sign: str) -> Face:
    """A counter, which is no card of the rules."""
    return Face("", title, colour, "", sign, (), (), "", 1, piece=True, plain=False, suited=False)


def colour_named(word: Value) -> str:
    """The colour that a word of the rules names, if any."""
    word = word.casefold() if isinstance(word, str) else ""
    return word if word in COLOURS else _SHADES.get(word, "")


def spare_colour(number: int) -> str:
    return _INKS[number % len(_INKS)]


def seat_colour(phrasebook: Phrasebook, seat: int) -> str:
    return phrasebook.look.seat(seat, len(phrasebook.players)).colour or spare_colour(seat)


def faces_of(phrasebook: Phrasebook) -> dict[str, Face]:
    """By the name of the kind, in the order in which a hand is sorted."""
    components, layout = phrasebook.components, phrasebook.components.layout
    types = book_of(phrasebook.rules).checked.traits
    on_board = phrasebook.has_pieces
    families = {kind.declaration for kind in layout.kinds if kind.declaration.generators}
    helps: dict[d.Card, str] = {}
    faces, groups, orders = {}, dict[object, int](), {}
    for number, kind in enumerate(layout.kinds):
        values = {name: components.value(types[name], raw) for name, raw in kind.traits}
        traits, long = _short_and_long(phrasebook, values)
        # Kinds of one suit, or with the same tags, go together.
        sort = tuple((name, it) for name, it in traits.items() if it and type(it) is not int)
        family = kind.declaration if kind.declaration in families and len(families) > 1 else None
        group = groups.setdefault(sort or family or kind.name, len(groups))
        if kind.declaration not in helps:
            helps[kind.declaration] = help_for(
                phrasebook, kind.declaration.name.text, kind.declaration
            )
        text = help_for(phrasebook, kind.name, None) or helps[kind.declaration]
        if (written := long.pop("text", "")) and not phrasebook.texts("help", kind.name):
            text = written
        card = Card(kind.name, kind.labels[0])
        face = _face(phrasebook, card, kind.declaration, traits, group, on_board)
        notes = tuple(it for name, it in long.items() if not phrasebook.hides(name))
        faces[kind.name] = evolve(face, help=text, copies=kind.copies, notes=notes)
        orders[kind.name] = (
            group if any(isinstance(it, str) for _, it in sort) else len(layout.kinds),
            number,
        )
    return {name: faces[name] for name in sorted(faces, key=orders.__getitem__)}


def _short_and_long(
    phrasebook: Phrasebook, traits: Mapping[str, Value]
) -> tuple[dict[str, Value], dict[str, str]]:
    """The attributes that take a word or two, and the card's `text` with any other long one."""
    types = book_of(phrasebook.rules).checked.traits
    long = {
        name: "\n".join(map(printable, it.split("\n")))
        for name, it in traits.items()
        if types[name] is Basic.TEXT and isinstance(it, str)
        if name == "text" or len(it) > _SHORT_TEXT
    }
    return {name: it for name, it in traits.items() if name not in long and it != ""}, long


def detailed(phrasebook: Phrasebook, thing: Value) -> Line:
    """In words, with the rank and attributes that its face would show if it is a card."""
    words = phrasebook.argument(thing)
    if not isinstance(thing, Card):
        return words
    traits, _ = _short_and_long(phrasebook, phrasebook.traits(thing.name))
    card = Card(thing.name, thing.label)
    kinds = phrasebook.components.layout.kinds
    declared = next(kind.declaration for kind in kinds if kind.name == thing.name)
    face = _face(phrasebook, card, declared, traits, 0, phrasebook.has_pieces)
    rank = next((it for it in _RANKS if str(traits.get(it)) == face.corner), None)
    is_named = rank is None or face.piece or face.corner in re.findall(r"-?\d+", face.title)
    shown = [*([] if is_named else [f"{phrasebook.name(rank or '')} {face.corner}"]), *face.traits]
    shown = [*dict.fromkeys(shown)]
    # Everybody knows a playing card by its name, and a hand of them is long.
    return words + line(f" ({', '.join(shown)})", "quiet") if shown and not face.suited else words


def _face(
    phrasebook: Phrasebook,
    card: Card,
    declared: d.Card,
    traits: Mapping[str, Value],
    group: int,
    on_board: bool,
) -> Face:
    style, title = phrasebook.look.cards.get(card.name, Style()), plain(phrasebook.value(card))
    traits = {name: it for name, it in traits.items() if not phrasebook.hides(name)}
    words = [it for it in traits.values() if isinstance(it, str)]
    sign, suit_colour = next((_SUITS[it] for it in words if it in _SUITS), ("", ""))
    numbers = [name for name, value in traits.items() if type(value) is int]
    rank = next((name for name in _RANKS if name in numbers), None)
    # A sheet's `Ox` is a word like any other, and its price of 2 is news on a card `Level 2`.
    is_row = bool(declared.row_of)
    is_brief = len(title) <= _BRIEF and not (
        is_row and title.isalpha() and display_width(title) > 1
    )
    corner = (
        title
        if is_brief and not sign and not colour_named(title)
        else ""
        if rank is None
        else str(traits[rank])
    )
    if sign and _LETTERED_RANK.fullmatch(title) and not title[0].isdigit():
        corner = title[0].upper()
    colour = style.colour or _colour(phrasebook, card, traits) or suit_colour or spare_colour(group)
    # The title may say no more than the corner and the colour do.
    rest = set(title.casefold().split()) - {corner, colour}
    piece = bool(style.symbol) or (on_board and not is_row)
    told = () if is_row else (*title.split(), *re.findall(r"\d+", title), corner)
    written = {it.name.text for it in declared.attributes if isinstance(it.value, t.Number)}
    shown = [
        f"{phrasebook.name(name)} {plain(phrasebook.value(value))}"
        for name, value in traits.items()
        if not isinstance(value, bool | None) and not piece
        if is_row or (name != rank and (value or name in written))
        if plain(phrasebook.value(value)) not in told and value not in _SUITS
    ]
    initial = title[0].upper() if piece and not _colour(phrasebook, card, traits) else ""
    return Face(
        name=card.name,
        title=title,
        colour=colour,
        corner=corner,
        art=style.symbol or style.icon or sign or initial or ("" if piece else corner),
        traits=tuple(shown),
        facts=tuple(plain(phrasebook.variable(*it)) for it in traits.items()),
        help="",
        copies=1,
        piece=piece,
        plain=bool(corner) and (bool(sign) or not rest),
        suited=bool(sign),
        tags=tuple(phrasebook.name(name) for name, it in traits.items() if it is True),
    )


def _colour(phrasebook: Phrasebook, card: Card, traits: Mapping[str, Value]) -> str:
    """The colour that its attributes or its name give it."""
    for value in (*traits.values(), card.name, *card.label.split()):
        if isinstance(value, SeatRef):
            return seat_colour(phrasebook, value.seat)
        styled = phrasebook.look.values.get(value, Style()) if isinstance(value, str) else Style()
        if colour := styled.colour or colour_named(value):
            return colour
    return ""

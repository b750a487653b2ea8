"""The few characters that stand for a thing on a board, and the legend that explains them."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby
from string import ascii_lowercase

from attrs import evolve
from rich.cells import cell_len

from ...dsl.types import Cells, Named
from ..base.values import Card, Hidden, SeatRef, Value, ZoneView
from ..presentation.charts import initials
from ..presentation.faces import colour_named, faces_of, seat_colour
from ..presentation.lines import Line, line, plain
from ..presentation.look import Style
from ..presentation.phrasebook import Phrasebook

_BRIEF = 3
_COUNTERS = "XOABCDEFGHIJKLMNPQRSTUVWYZ"


class Tokens:
    """Whatever it has given out is in the `legend`."""

    def __init__(self, phrasebook: Phrasebook, players: int) -> None:
        self._phrasebook = phrasebook
        self._look = phrasebook.look
        self._players = players
        self._explained: dict[Line, Line] = {}

    def explain(self, symbol: Line, meaning: str) -> Line:
        self._explained[symbol] = line(meaning, "quiet")
        return symbol

    def legend(self, width: int) -> list[Line]:
        by_meaning: dict[Line, Line] = {}
        for symbol, meaning in sorted(self._explained.items(), key=_legend_order):
            by_meaning[meaning] = by_meaning.get(meaning, ()) + symbol
        entries = [line(" ") + it + line(" ") + meaning for meaning, it in by_meaning.items()]
        return [line(" ") + text for text in wrapped(entries, width - 1)]

    def styled(self, thing: Value) -> Line:
        """Its symbol in the look, or its name if that is as short. Otherwise nothing."""
        if isinstance(thing, Card) and thing.state:
            bare, marks = evolve(thing, state=()), [name for name, _ in thing.state]
            is_styled = all(it is True and name in self._look.variables for name, it in thing.state)
            return self.marked(self.styled(bare), marks) if is_styled and self.styled(bare) else ()
        if thing is True:
            return line("x", "token")
        style, words = self._style(thing), plain(self._phrasebook.value(thing))
        if not style.symbol:
            return line(words, "token", style.colour) if cell_len(words) <= _BRIEF else ()
        token = line(style.symbol, "token", style.colour)
        # An initial that stands beside a player's name explains itself.
        badge = style in self._look.sides.values() and words.startswith(style.symbol)
        if style.symbol != words and not (badge and isinstance(thing, Card)):
            self.explain(token, words)
        return token

    def _style(self, thing: Value) -> Style:
        match thing:
            case Card(name):
                return self._look.cards.get(name, Style())
            case SeatRef(seat):
                style = self._look.seat(seat, self._players)
                return evolve(style, symbol=style.symbol or str(seat))
            case str():
                return self._look.values.get(thing, Style())
        return Style()

    def brief(self, thing: Value) -> Line:
        """Like `styled`, but what has no symbol is given one, or else is written out."""
        phrasebook, style = self._phrasebook, self._style(thing)
        match thing:
            case Hidden():
                return line("?", "token")
            case Card(state=state) if state and all(it is True for _, it in state):
                return self.marked(self.brief(evolve(thing, state=())), [it for it, _ in state])
            case SeatRef(seat) if not self._look.seat(seat, self._players).symbol:
                style = Style(seat_colour(phrasebook, seat), _COUNTERS[seat % len(_COUNTERS)])
            case Card(name, state=()) if not style.symbol:
                style = self._cards[name]
            case str() if not style.symbol and thing in self._values:
                style = Style(style.colour or colour_named(thing), self._values[thing])
            case _:
                return self.styled(thing) or line(plain(phrasebook.value(thing)), "token")
        token, words = line(style.symbol, "token", style.colour), plain(phrasebook.value(thing))
        return token if style.symbol == words else self.explain(token, words)

    def marked(self, token: Line, variables: Sequence[str]) -> Line:
        """A piece for which these variables are true, or they alone if there is no piece."""
        styles = [self._look.variables.get(name, Style()) for name in variables]
        colours = [*(it.colour for it in reversed(styles)), *(it.colour for it in token)]
        signs = (it.text for name in variables for it in self.sign(name))
        text = plain(token) + "".join(signs)
        return line(text, "token", next(filter(None, colours), "")) if variables else token

    def sign(self, name: str) -> Line:
        """What stands for a variable or a zone."""
        style = self._look.variables.get(name) or self._look.zones.get(name, Style())
        return self.explain(line(style.symbol or self._names[name]), self._phrasebook.name(name))

    @cached_property
    def _cards(self) -> dict[str, Style]:
        faces = faces_of(self._phrasebook)
        symbols = initials((face.title for face in faces.values()), self._taken())
        return {name: Style(it.colour, symbols[it.title]) for name, it in faces.items()}

    @cached_property
    def _values(self) -> dict[str, str]:
        types = dict.fromkeys(self._phrasebook.components.checked.types.values())
        enums = (it for it in types if isinstance(it, Named) and not isinstance(it, Cells))
        names = {it: self._phrasebook.name(it) for enum in enums for it in enum.members}
        symbols = initials(names.values(), self._taken() | _symbols(self._cards.values()))
        return {member: symbols[name] for member, name in names.items()}

    @cached_property
    def _names(self) -> dict[str, str]:
        components = self._phrasebook.components
        checked = components.checked
        declared = [it.name.text for it in checked.variables if it.scope == "card"]
        every = [*(it.name.text for it in checked.variables), *(z.name.text for z in checked.zones)]
        names = {it: self._phrasebook.name(it) for it in every if components.board_of(it)}
        names |= {it: self._phrasebook.name(it) for it in declared}
        # Signs stand side by side in a cell, so each is one letter: `ship` is `s`, `shot` is `h`.
        taken, signs = {it.lower() for it in self._taken(seats=False)}, {}
        for name, words in names.items():
            letters = filter(str.isalpha, words.lower() + ascii_lowercase)
            signs[name] = next((it for it in letters if it not in taken), name)
            taken.add(signs[name])
        return signs

    def _taken(self, *, seats: bool = True) -> set[str]:
        look = self._look
        styles = (look.cards, look.values, look.sides, look.variables)
        given = _symbols(style for section in styles for style in section.values())
        return given | set(_COUNTERS[: self._players * seats])


def _symbols(styles: Iterable[Style]) -> set[str]:
    return {style.symbol for style in styles}


def _legend_order(entry: tuple[Line, Line]) -> tuple[bool, str]:
    return entry[0][0].role != "token", plain(entry[1])


def stacked(zone: ZoneView) -> Sequence[Value]:
    """Its cards, the top one last."""
    return zone.cards[::-1] if zone.ordered else sorted(zone.cards, key=str)


def width_of(text: Line) -> int:
    return cell_len(plain(text))


def padded(text: Line, width: int) -> Line:
    return text + line(" " * (width - width_of(text)))


def counted(tokens: Sequence[Line], sign: str = "×") -> list[Line]:
    """Each run of equal symbols as one, with its length."""
    runs = ((token, len(list(run))) for token, run in groupby(tokens))
    return [token + line(f"{sign}{copies}" * (copies > 1)) for token, copies in runs]


def wrapped(words: Sequence[Line], width: int, gap: str = " ") -> list[Line]:
    lines: list[Line] = []
    for word in words:
        if lines and width_of(lines[-1]) + len(gap) + width_of(word) <= width:
            lines[-1] += line(gap) + word
        else:
            lines.append(word)
    return lines

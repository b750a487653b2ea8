"""How a table looks, in terms that suit any front end."""

from collections.abc import Mapping

from attrs import evolve, field, frozen

COLOURS = (
    *("red", "orange", "yellow", "green", "cyan", "blue"),
    *("purple", "pink", "brown", "black", "grey", "white"),
)
MANNERS = ("text", "dice", "hidden")
EDGES = ("top", "bottom", "left", "right")

# A row and a column, from 0 at the top left.
Cell = tuple[int, int]


@frozen
class Style:
    """Any part may be empty. An `icon` is for front ends that draw a card's face."""

    colour: str = ""
    symbol: str = ""
    icon: str = ""


@frozen
class Box:
    rows: range
    columns: range

    @property
    def cells(self) -> list[Cell]:
        return [(row, column) for row in self.rows for column in self.columns]


@frozen
class Place:
    """Where a zone or variable lies: one box, or one for each index. `side` is its owner's."""

    name: str
    side: str | None
    boxes: tuple[Box, ...]


@frozen
class Mark:
    name: str
    style: Style
    cells: tuple[Cell, ...]


@frozen
class Look:
    """`seating` gives the seats their sides, by player count. `edges` has a board's, by side.

    `variables` style the piece for which one is true. `numbers` is whether squares show theirs.
    """

    cards: Mapping[str, Style] = field(factory=dict)
    values: Mapping[str, Style] = field(factory=dict)
    zones: Mapping[str, Style] = field(factory=dict)
    variables: Mapping[str, Style] = field(factory=dict)
    sides: Mapping[str, Style] = field(factory=dict)
    seating: Mapping[int, tuple[str, ...]] = field(factory=dict)
    show: Mapping[str, str] = field(factory=dict)
    mat: tuple[str, ...] = ()
    places: tuple[Place, ...] = ()
    marks: tuple[Mark, ...] = ()
    numbers: bool = True
    edges: Mapping[str, tuple[str, ...]] = field(factory=dict)

    def seated(self, players: int) -> tuple[str, ...]:
        """The side of each seat, or nothing if there are too few."""
        enough = [count for count in self.seating if count >= players]
        return self.seating[min(enough)][:players] if enough else ()

    def style_of(self, place: Place) -> Style:
        """A side's place has the side's colour, unless it has one of its own."""
        style = self.zones.get(place.name, Style())
        if place.side is None or style.colour:
            return style
        return evolve(style, colour=self.sides[place.side].colour)

    def with_symbols(self, symbols: Mapping[str, str]) -> "Look":
        """The same look, with a language's symbols for the things of these names."""

        def restyled(name: str, style: Style) -> Style:
            return evolve(style, symbol=symbols.get(name, style.symbol))

        def each(styles: Mapping[str, Style]) -> dict[str, Style]:
            return {name: restyled(name, style) for name, style in styles.items()}

        return evolve(
            self,
            cards=each(self.cards),
            values=each(self.values),
            zones=each(self.zones),
            variables=each(self.variables),
            sides=each(self.sides),
            marks=tuple(evolve(it, style=restyled(it.name, it.style)) for it in self.marks),
        )

    def styled(self) -> set[str]:
        """The names of all that has a style."""
        return {
            *self.cards,
            *self.values,
            *self.zones,
            *self.variables,
            *self.sides,
            *(it.name for it in self.marks),
        }

    def seat(self, seat: int, players: int) -> Style:
        sides = self.seated(players)
        return self.sides[sides[seat]] if sides else Style()

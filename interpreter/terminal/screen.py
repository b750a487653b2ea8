"""The terminal: everything that the table shows or reads goes through here."""

import contextlib
import importlib
import re
import sys
from collections.abc import Iterable, Sequence
from operator import add

from rich.columns import Columns
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from ...dsl.diagnostics import printable
from ..presentation.board import Row
from ..presentation.lines import Line, Piece, line, plain
from ..presentation.menu import Menu
from ..presentation.recipes import Step

_WIDTH = 80
_NARROWEST_HINT = 24
_LONGEST_ANSWER = 1000
# A comma inside short brackets is part of one item.
_BETWEEN_ITEMS = re.compile(r"(, (?![^()]{0,30}\))| · |  +)")
# Stands for a space at which no line may break. No text has it, since it is not printable.
_GLUE = "\ue000"
_STYLES = {
    "plain": "",
    "player": "bold cyan",
    "card": "bold yellow",
    "quiet": "dim",
    "turn": "bold green",
    "token": "bold reverse",
    "square": "color(250) on color(236)",
}
# Of the 256 terminal colours: for text on a light or dark screen, for a token, and for a square.
_SHADES = {
    "red": (196, 203, 88),
    "orange": (208, 208, 130),
    "yellow": (178, 226, 100),
    "green": (34, 83, 22),
    "cyan": (37, 51, 30),
    "blue": (33, 75, 19),
    "purple": (135, 177, 54),
    "pink": (205, 218, 125),
    "brown": (137, 180, 94),
    "black": (242, 238, 16),
    "grey": (246, 248, 241),
    "white": (None, 231, 244),
}
_WIPE_SCREEN_AND_SCROLLBACK = "\x1b[H\x1b[2J\x1b[3J"


class Screen:
    """Standard input and output. It is `live` when both are a terminal, with people at it."""

    def __init__(self) -> None:
        self._terminal = sys.stdout.isatty()
        self.live = self._terminal and sys.stdin.isatty()
        self._console = Console(force_terminal=self._terminal, highlight=False)
        self._whole_width = self._console.width if self._terminal else _WIDTH
        self._console.width = min(_WIDTH, self._whole_width)
        self._after_gap = True
        if self.live:
            # Line editing, where Python has it, but no history: that would show others' moves.
            with contextlib.suppress(ImportError):
                importlib.import_module("readline").set_auto_history(False)

    def say(self, *lines: Line, style: str = "") -> None:
        for text in filter(None, lines):
            if self._terminal:
                self._show(_text(text, style))
            else:
                self.write(plain(text))

    @property
    def width(self) -> int:
        return self._console.width

    def draw(self, lines: Sequence[Line]) -> None:
        """Lines that are laid out already, and fit the width."""
        for text in lines:
            self._show(_text(text))

    def gap(self) -> None:
        if not self._after_gap:
            self.write("")

    def rule(self, title: Line) -> None:
        self.gap()
        mark = "-" if self._console.options.ascii_only else "─"
        self._show(
            Rule(Text(f"{mark * 2} ") + _text(title), characters=mark, style="", align="left")
        )

    def rows(self, *sections: Sequence[Row]) -> None:
        """Sections of rows, aligned with each other."""
        grid = Table.grid(padding=(0, 1))
        grid.add_column(width=1)
        grid.add_column(max_width=_WIDTH // 3, overflow="fold")
        grid.add_column(overflow="fold")
        for index, rows in enumerate(filter(None, sections)):
            if index:
                grid.add_row()
            for row in rows:
                mark = Text(">" if row.marked else "", "bold green")
                content = _unbroken(_text(row.content), self.width // 2)
                grid.add_row(mark, _text(row.label) + Text(" "), content)
        if grid.row_count:
            self._show(grid)

    def steps(self, steps: Sequence[Step], depth: int = 1) -> None:
        for step in steps:
            text = line(step.text + ":" * bool(step.steps))
            self._show(Padding(_text(text), (0, 0, 0, 2 * depth), expand=False))
            self.steps(step.steps, depth + 1)

    def menu(self, menu: Menu) -> None:
        width = len(str(max(entry.number for entry in menu.entries)))
        labels = [
            Text.assemble((f"{entry.number:>{width}})", "bold green"), " ", _text(entry.label))
            for entry in menu.entries
        ]
        if not any(entry.hint for entry in menu.entries[1:]):
            self._show(Padding(Columns(labels, padding=(0, 3), equal=True), (0, 0, 0, 2)))
            return
        # Moves come before their help: it stands beside them only where they leave it room.
        beside = max(label.cell_len for label in labels) + 4 + _NARROWEST_HINT <= self._whole_width
        grid = Table.grid(padding=(0, 2))
        grid.add_column(no_wrap=beside, overflow="fold")
        for label, entry in zip(labels, menu.entries, strict=True):
            hint = _text(entry.hint, "dim")
            grid.add_row(label, *[hint] * beside)
            if hint and not beside:
                grid.add_row(Padding(hint, (0, 0, 0, width + 4)))
        usual, self._console.width = self._console.width, self._whole_width
        self._show(Padding(grid, (0, 0, 0, 2)))
        self._console.width = usual

    def ask(self, prompt: Line) -> str:
        """One line of input, trimmed. Raises EOFError at the end of it."""
        try:
            answer = input(plain(prompt))[:_LONGEST_ANSWER].strip()
        except (EOFError, KeyboardInterrupt):
            self.write("")
            raise
        self._after_gap = False
        if not self.live:
            # Nothing has echoed the answer, and a transcript should read as the dialogue went.
            self.write(printable(answer))
        return answer

    def wipe(self) -> None:
        print(_WIPE_SCREEN_AND_SCROLLBACK, end="", flush=True)
        self._after_gap = True

    def warn(self, warnings: Iterable[str]) -> None:
        sys.stdout.flush()
        for warning in warnings:
            print(warning, file=sys.stderr)

    def _show(self, what: RenderableType) -> None:
        with self._console.capture() as capture:
            self._console.print(what)
        for text in capture.get().splitlines():
            self.write(text.replace(_GLUE, " ").rstrip())

    def write(self, text: str) -> None:
        """One line as it is, never wrapped."""
        print(text)
        self._after_gap = not text


def _text(pieces: Line, style: str = "") -> Text:
    return Text.assemble(*((piece.text, _style(piece)) for piece in pieces), style=style)


def _unbroken(text: Text, width: int) -> Text:
    """A list goes on to a new line between its items, and not in the middle of a card's name."""
    parts = _BETWEEN_ITEMS.split(text.plain)
    items = (it.replace(" ", _GLUE) if len(it) <= width else it for it in parts[::2])
    text.plain = "".join(map(add, items, [*parts[1::2], ""]))
    return text


def _style(piece: Piece) -> str:
    if not piece.colour:
        return _STYLES[piece.role]
    ink, token, square = _SHADES[piece.colour]
    match piece.role:
        case "token":
            return f"bold color({231 if piece.colour == 'black' else 16}) on color({token})"
        case "square":
            return f"color(231) on color({square})"
        case role:
            return "bold " * (role != "plain") + ("default" if ink is None else f"color({ink})")

"""Words set out in rows and columns, and shortened where they would not fit."""

from collections.abc import Iterable, Sequence
from itertools import count, islice

from rich.cells import cell_len

from .lines import Line, joined, line, plain

_WIDEST = 50
_BRIEF = 3
_FEW_COLUMNS = 4


def aligned(rows: Sequence[Sequence[Line]]) -> list[Line]:
    """In columns, or nothing if that is too wide."""
    widths = [max(len(plain(it)) for it in column) for column in zip(*rows, strict=True)]
    if sum(widths) + len(widths) > _WIDEST:
        return []
    return [
        joined(
            (it + line(" " * (n - len(plain(it)))) for it, n in zip(row, widths, strict=True)), " "
        )
        for row in rows
    ]


def matrix(down: Sequence[Line], across: Sequence[Line], cells: Sequence[Line]) -> list[Line]:
    """The cells row by row, under their headings. Among many columns, words become initials."""
    texts = {*map(plain, cells)}
    words = sorted(it for it in texts if len(it) > 1 and not it.lstrip("-").isdigit())
    is_crowded = len(across) > _FEW_COLUMNS and any(len(it) >= _BRIEF for it in words)
    symbols = initials([it for it in words if is_crowded and len(it) >= _BRIEF], texts)
    short = (
        line(symbols[plain(it)], it[0].role, it[0].colour) if plain(it) in symbols else it
        for it in cells
    )
    lines = aligned([[(), *across], *([label, *islice(short, len(across))] for label in down)])
    legend = line("  ".join(f"{symbol} {text}" for text, symbol in symbols.items()), "quiet")
    return [*lines, legend] if lines and legend else lines


def initials(names: Iterable[str], taken: set[str]) -> dict[str, str]:
    """A different symbol for each name: `Wall` is `W`, then `Water` is `Wa`."""
    symbols = {}
    for name in dict.fromkeys(names):
        words = name.title().replace("(", " ").split() or ["?"]
        letters = "".join(word[0] for word in words[:_BRIEF])
        ideas = [name] * (cell_len(name) < _BRIEF) + [letters, letters[:-1] + words[-1][:2]]
        ideas.append(letters[:-1] + words[-1][0] + words[-1][-1])
        numbered = (f"{letters[0]}{number}" for number in count(2))
        free = next((it for it in ideas if it not in taken), None)
        symbols[name] = free or next(it for it in numbered if it not in taken)
        taken.add(symbols[name])
    return symbols

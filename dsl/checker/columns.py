"""What a column of a card sheet holds, and the value that each of its cells stands for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

from attrs import frozen

from ..diagnostics import Diagnostic, suggestion
from ..parser import RESERVED
from ..parser.expressions import Expressions
from ..parser.lines import read_hole
from ..parser.parse_tree import Unbuildable
from ..parser.sheets import Cell, part_of
from ..tree import declarations as d
from ..tree import nodes as t

NUMBER, BOOLEAN, TEXT = "number", "boolean", ""

_BLANK = ("", "-", "–", "—")
_YES = ("yes", "y", "true", "x", "✓", "✔", "sí", "si", "verdadero", "да", "истина")
_NO = ("no", "n", "false", "falso", "нет", "ложь")
_AS_TEXT = re.compile(r"\(text\)$", re.IGNORECASE)
_WHOLE = re.compile(r"([-+]?)[$€£¥]? ?(\d{1,18}|\d{1,3}(?:[ '’]\d{3}){1,5})(?:[.,](0*))? ?[$€£¥]?")
_NUMERIC = re.compile(r"[-+($€£¥ ]*+[.,]?\d[-\d.,/:'’ eE+]*+[%$€£¥)]?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([.,]\d{3})+")
_FAILED_FORMULA = re.compile(r"#(N/A|[A-Z/0]{3,12}[!?])")
_PIECE = re.compile(r"\{\{|\}\}|\{[^{}]*+\}|[{}]|[^{}]+")


@frozen
class Column:
    """`of` is NUMBER, BOOLEAN, TEXT or the name of an enum, whose `members` go by `spelling`."""

    name: str
    heading: Cell
    of: str
    members: Mapping[str, str]


def words_of(text: str) -> list[str]:
    """The stretches of a text that a name can hold."""
    bare = re.sub("['’]", "", unicodedata.normalize("NFKC", text))
    return "".join(c if c != "_" and f"a{c}".isidentifier() else " " for c in bare).split()


def spelling(text: str) -> str:
    """The same for `Dark Red`, `dark_red` and `DarkRed`."""
    return "".join(words_of(text)).casefold()


def attribute_name(heading: str) -> str:
    return "_".join(words_of(_AS_TEXT.sub("", heading))).lower()


def is_note(cell: Cell) -> bool:
    return cell.text.startswith("#") and not _FAILED_FORMULA.fullmatch(cell.text)


def is_blank(cell: Cell) -> bool:
    return cell.text in _BLANK


def refusal(cell: Cell, message: str, hint: str = "", code: str = "bad-cell") -> Unbuildable:
    return Unbuildable(Diagnostic(cell.span, code, message, hint))


def members_of(enum: d.Enum) -> dict[str, str]:
    return {spelling(word.text): word.text for word in enum.members}


def column_of(
    heading: Cell, cells: Sequence[Cell], enums: Mapping[str, Mapping[str, str]]
) -> Column:
    """It holds what at least half of its cells hold, so that a slip stands out from the rest."""
    name = attribute_name(heading.text)
    if not name.isidentifier() or name in RESERVED:
        hint = "start it with a letter" if name not in RESERVED else "it is a word of the language"
        raise refusal(heading, f"`{heading.text[:40]}` cannot name an attribute", hint, "bad-sheet")
    if name == "copies":
        return Column(name, heading, NUMBER, {})
    if name in ("name", "text") or _AS_TEXT.search(heading.text):
        return Column(name, heading, TEXT, {})
    if namesake := next((it for it in enums if spelling(it) == spelling(name)), None):
        return Column(name, heading, namesake, enums[namesake])
    texts = [_plain(cell) for cell in cells if not is_blank(cell)]
    spellings = Counter(map(spelling, texts))
    votes = {
        NUMBER: sum(_NUMERIC.fullmatch(text) is not None for text in texts),
        BOOLEAN: sum(text in _YES or text in _NO for text in texts),
        **{it: sum(spellings[word] for word in members) for it, members in enums.items()},
    }
    of = max(votes, key=votes.__getitem__)
    return Column(name, heading, of if 2 * votes[of] >= len(texts) else TEXT, enums.get(of, {}))


def _plain(cell: Cell) -> str:
    return unicodedata.normalize("NFKC", cell.text).casefold().replace("−", "-").strip("\ufe0f")


def value_of(column: Column, cell: Cell) -> t.Expr | None:
    """None is a tag. Raises `Unbuildable` for a cell that does not fit its column."""
    span, shown = cell.span, f"`{cell.text[:40]}`"
    if _FAILED_FORMULA.fullmatch(cell.text):
        raise refusal(cell, f"the formula here gives {shown}", "mend it, and save the sheet again")
    as_text = f"for a column of text, head it `{column.heading.text[:40]} (text)`"
    if column.of == NUMBER:
        return t.Number(span, _whole(cell, "" if column.name == "copies" else as_text))
    if column.of == BOOLEAN:
        if _plain(cell) not in (*_YES, *_NO):
            raise refusal(cell, f"{shown} is neither yes nor no", as_text)
        return None if _plain(cell) in _YES else t.Boolean(span, False)
    if column.of == TEXT:
        return t.Quote(span, literal(cell))
    if member := column.members.get(spelling(cell.text)):
        return t.Name(span, member)
    hint = suggestion(cell.text, [*column.members.values()][:100]) or as_text
    raise refusal(cell, f"{shown} is no value of the enum `{column.of}`", hint)


def blank_of(column: Column, cell: Cell) -> t.Expr:
    """What the rules read where a card lacks the attribute."""
    if column.of in (NUMBER, BOOLEAN):
        return t.Number(cell.span, 0) if column.of == NUMBER else t.Boolean(cell.span, False)
    return (
        t.Quote(cell.span, t.Text(cell.span, "", ()))
        if column.of == TEXT
        else t.NoneValue(cell.span)
    )


def _whole(cell: Cell, hint: str) -> int:
    text = _plain(cell)
    if _THOUSANDS.fullmatch(text.strip("$€£¥ ")):
        message = f"`{cell.text[:40]}` can be read with thousands or with a fraction"
        raise refusal(cell, message, "write the digits alone")
    if found := _WHOLE.fullmatch(text):
        return int(found[1] + re.sub(r"\D", "", found[2]))
    if len(text) > 18 and text.lstrip("+-").isdecimal():
        raise refusal(cell, "a number here may have at most 18 digits", code="too-big")
    raise refusal(cell, f"`{cell.text[:40]}` is not a whole number", hint)


def literal(cell: Cell) -> t.Text:
    return t.Text(cell.span, _escaped(cell.text), ())


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def with_holes(cell: Cell, columns: Mapping[str, Column], texts: Mapping[str, str]) -> t.Text:
    """A hole names a column, as its heading does, or holds a value of the rules.

    `texts` are the row's cells of text, which are put in at once.
    """
    template: list[str] = []
    holes: list[tuple[str, t.Expr]] = []
    for found in _PIECE.finditer(cell.text):
        piece = found[0]
        if piece in ("{", "}"):
            hint = f"write `{piece * 2}` for the brace itself"
            where = part_of(cell, *found.span())
            raise Unbuildable(Diagnostic(where, "bad-text", f"this `{piece}` has no partner", hint))
        if piece[0] == "{" and piece != "{{":
            inside = part_of(cell, found.start() + 1, found.end() - 1)
            written = piece[1:-1].strip()
            name = attribute_name(written) if re.fullmatch(r"[\w ]+", written) else ""
            if name in texts:
                piece = _escaped(texts[name])
            elif name in columns:
                holes.append((piece[1:-1], t.Name(inside, name)))
            else:
                holes.append((piece[1:-1], Expressions().expr(read_hole(inside))))
        template.append(piece)
    return t.Text(cell.span, "".join(template), tuple(holes))

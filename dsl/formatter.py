"""Gives a file the one layout. It changes only white space, and never breaks or joins a line."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from attrs import evolve, frozen

from .diagnostics import Diagnostic, RulesError, display_width
from .parser import parse
from .parser.lexer import Line, Token, lines
from .parser.lines import read_file
from .parser.parse_tree import Branch
from .source import Source, Span
from .tree.nodes import Node, content

_STEP = 4
_GAP = 4
_WIDEST_GAP = 20
_PAGE = 100

_NO_SPACE_BEFORE = {",", ":", ")", "]", ".", "..", "'s", "*"}
_NO_SPACE_AFTER = {"(", "[", ".", "..", "*"}
_BRACKETS_AFTER_A_NAME = {"arguments", "parameters", "choices", "bound", "index", "indices"}
_OPERATORS = {"and", "or", "+", "-"}

# The grammar rule directly above each token, which tells `f(x)` from `not (x)`.
_Parents = dict[Token, Branch]


@frozen
class _Row:
    """One line of the result. `number` is the line that it was."""

    number: int
    indent: int
    code: str = ""
    comment: str = ""
    continues: bool = False

    @property
    def width(self) -> int:
        return self.indent + display_width(self.code)


def formatted(source: Source) -> str:
    """The text in the one layout. Raises `RulesError` if it has syntax errors."""
    declarations, errors = parse(source)
    if errors:
        raise RulesError(errors)
    rows = list(_rows(list(lines(source)), _parents(read_file(source)[0])))
    result = Source(source.name, _page(rows))
    if result.text != source.text:
        again, errors = parse(result)
        if errors or _content(again, result) != _content(declarations, source):
            message = "the layout would change what this file says, so it was left as it is"
            raise RulesError([Diagnostic(Span(source, 1, 1, 1, 1), "syntax", message)])
    return result.text


def _parents(tree: Branch) -> _Parents:
    parents: _Parents = {}
    waiting = [tree]
    while waiting:
        branch = waiting.pop()
        parents.update(dict.fromkeys(branch.tokens(), branch))
        if branch.rule in ("play", "expect_move"):
            # These steps take one move, of which any commas are a part.
            *others, move = branch.parts
            parents.update(dict.fromkeys(move.all_tokens(), Branch("phrase", [])))
            waiting += others
        elif branch.rule == "deal" and len(branch.parts) == 3:
            # The brackets of `move 2 [A, B] from` only look like an index.
            amount, *others = branch.parts
            for index in amount.parts:
                parents.update(dict.fromkeys(index.tokens(), Branch("list", [])))
                others += index.parts
            parents.update(dict.fromkeys(amount.tokens(), amount))
            waiting += others
        else:
            waiting += branch.parts
    return parents


def _content(declarations: Sequence[Node], source: Source) -> list[object]:
    """The tree without its places, and the comments."""
    comments = (token.text.rstrip() for line in lines(source) for token in line.comments)
    return [*map(content, declarations), *sorted(comments)]


def _rows(file: list[Line], parents: _Parents) -> Iterator[_Row]:
    code = [line for line in file if line.tokens]
    openers = {id(one) for one, after in pairwise(code) if len(after.indent) > len(one.indent)}
    blocks = [""]
    comments: list[Line] = []
    for line in file:
        if not line.tokens:
            comments.append(line)
            continue
        depth = blocks.index(line.indent) if line.indent in blocks else len(blocks)
        yield from _lone_comments(comments, blocks, depth)
        comments.clear()
        blocks[depth:] = [line.indent]
        yield from _statement(line, depth * _STEP, id(line) in openers, parents)
    yield from _lone_comments(comments, blocks, 0)


def _lone_comments(comments: list[Line], blocks: list[str], next_depth: int) -> Iterator[_Row]:
    """A comment stands with the next line, unless it was indented into a block that ends."""
    depth = len(blocks) - 1
    for line in comments:
        written = len(line.indent.expandtabs(4))
        while len(blocks[depth].expandtabs(4)) > written:
            depth -= 1
        [comment] = line.comments
        yield _Row(comment.span.line, max(depth, next_depth) * _STEP, comment=comment.text.rstrip())


def _statement(line: Line, indent: int, opens_block: bool, parents: _Parents) -> list[_Row]:
    """The rows of a line and of those that continue it."""
    parts = [list(part) for _, part in groupby(line.tokens, lambda token: token.span.line)]
    comments = {token.span.line: token.text.rstrip() for token in line.comments}
    rows: list[_Row] = []
    for part, place in zip(parts, _indents(parts, indent, opens_block), strict=True):
        number = part[0].span.line
        between = range(rows[-1].number + 1, number) if rows else ()
        rows += (_Row(n, place, "", comments[n], continues=True) for n in between if n in comments)
        gaps = (" " * _spaced(one, other, parents) + other.text for one, other in pairwise(part))
        code = part[0].text + "".join(gaps)
        rows.append(_Row(number, place, code, comments.get(number, ""), continues=bool(rows)))
    return rows


def _indents(parts: list[list[Token]], indent: int, opens_block: bool) -> Iterator[int]:
    # A heading goes on two steps in, so that it does not look like a part of its block.
    first_step = _STEP * 2 if opens_block and parts[-1][0].text not in (")", "]") else _STEP
    brackets: list[int] = []
    for part in parts:
        if part is parts[0]:
            place = indent
        elif brackets and part[0].text in (")", "]"):
            place = brackets[-1]
        elif brackets:
            place = max(brackets[-1] + _STEP, indent + first_step)
        else:
            within_value = parts[0][-1].text == "=" and part is not parts[1]
            place = indent + first_step + _STEP * (within_value and part[0].text in _OPERATORS)
        yield place
        for token in part:
            if token.text in ("(", "["):
                brackets.append(place)
            elif token.text in (")", "]"):
                brackets.pop()


def _spaced(left: Token, right: Token, parents: _Parents) -> bool:
    before, after = parents[left], parents[right]
    if before is after and after.rule == "phrase":
        return left.span.end_column != right.span.column
    if after.rule == "phrase" or (before.rule, after.rule) == ("contents", "pile"):
        return True
    if "binary" in (before.rule, after.rule) and "*" in (left.text, right.text):
        return True
    if left.text == "-" and before.rule in ("unary", "literal"):
        return False
    if right.text in ("(", "[") and after.rule in _BRACKETS_AFTER_A_NAME:
        return False
    return left.text not in _NO_SPACE_AFTER and right.text not in _NO_SPACE_BEFORE


def _page(rows: list[_Row]) -> str:
    text: list[str] = []
    previous: _Row | None = None
    heading = 0
    for row in _aligned(rows):
        if previous and not row.continues and row.indent <= heading:
            text += [""] * min(row.number - previous.number - 1, 1 if row.indent else 2)
        text.append(" " * row.indent + row.code + row.comment)
        previous, heading = row, heading if row.continues else row.indent
    return "".join(f"{line}\n" for line in text)


def _aligned(rows: list[_Row]) -> Iterator[_Row]:
    """Pad the code, so that the comments after neighbouring lines start in one column."""
    runs: list[list[_Row]] = []
    for row in rows:
        if runs and _are_neighbours(runs[-1][-1], row):
            runs[-1].append(row)
        else:
            runs.append([row])
    for run in runs:
        column = max(row.width for row in run) + _GAP
        fits = all(
            column - row.width <= _WIDEST_GAP and column + display_width(row.comment) <= _PAGE
            for row in run
        )
        for row in run:
            padding = column - row.width if fits else _GAP
            yield evolve(row, code=row.code + " " * padding) if row.code and row.comment else row


def _are_neighbours(above: _Row, below: _Row) -> bool:
    adjacent = below.continues or (below.number == above.number + 1 and not above.continues)
    commented = all(row.code and row.comment for row in (above, below))
    return adjacent and commented and above.indent == below.indent

"""A Pygments lexer.

It colours fragments and single lines, which the parser cannot read. So it takes the keywords
from the grammar, but tells them from names by where they stand.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from pygments import highlight
from pygments.formatters.terminal import TerminalFormatter
from pygments.lexer import RegexLexer, bygroups, default, include
from pygments.token import (
    Comment,
    Keyword,
    Name,
    Number,
    Operator,
    Punctuation,
    String,
    Text,
    Whitespace,
)

from . import builtins
from .parser.keywords import keywords
from .parser.lalr import grammar

_LETTER = r"[^\x00-\x2f:-@\[-^`{-\x7f\s’]"
_NAME = rf"{_LETTER}+"
_NAMES = rf"{_NAME}(?:, *{_NAME})*"


# The rules of the grammar whose first words open a line.
_LINES = {
    *("declaration", "statement", "simple", "window_line", "card", "zone", "variable", "note"),
    *("action", "require", "chance", "measure"),
}


def _phrases() -> Iterator[tuple[str, bool, str]]:
    """Each run of keywords in the grammar, with its rule and whether it starts that rule."""
    spelling = {terminal: word for word, terminal in keywords().items() if word.isalpha()}
    for rule in grammar().rules:
        runs = groupby((spelling.get(symbol.name, "") for symbol in rule.expansion), bool)
        for place, (is_keyword, words) in enumerate(runs):
            if is_keyword:
                yield rule.origin.name, not place, " ".join(words)


def _any_of(phrases: Iterable[str]) -> str:
    longest_first = sorted(set(phrases), key=lambda phrase: (-len(phrase), phrase))
    return rf"(?:{'|'.join(longest_first).replace(' ', ' +')})(?!{_LETTER})"


_PHRASES = list(_phrases())
_OPENING = _any_of(phrase for rule, first, phrase in _PHRASES if first and rule in _LINES)
_WITHIN = _any_of(
    phrase
    for rule, first, phrase in _PHRASES
    if rule != "step" and not (first and rule in _LINES - {"statement", "chance"})
)
_STEP = _any_of(phrase for rule, first, phrase in _PHRASES if first and rule == "step")
_IN_STEP = _any_of(phrase for rule, first, phrase in _PHRASES if not first and rule == "step")
_BUILT_IN = _any_of([*builtins.VALUES, "previous", "all", "nobody"])
_NAMING_EVENTS = _any_of(["choose", "offer", "before", "after", "instead of", "go to", "do"])
_COMMENT = (r"#.*", Comment.Single)
_SPACE = (r"[^\S\n]+", Whitespace)


class RulesLexer(RegexLexer):
    """Croupier's rulesets and scenarios."""

    name = "Croupier"
    aliases = ("rules", "croupier")
    filenames = ("*.rules", "*.scenarios")
    flags = re.MULTILINE

    tokens = {  # noqa: RUF012
        "root": [
            (r"\s+", Whitespace),
            _COMMENT,
            (r'scenario(?= *")', Keyword.Declaration, "code"),
            (_STEP + r"(?! *[-+]?=)", Keyword, "step"),
            (r"(?=player +[0-9]+ *:)", Text, "step"),
            (r"change(?= +\w)", Keyword.Declaration),
            (
                rf"({_any_of(['action', 'effect', 'define', 'phase', 'window'])})( +)({_NAME})",
                bygroups(Keyword.Declaration, Whitespace, Name.Function),
                "code",
            ),
            (
                rf"({_any_of(['cards', 'card', 'enum'])})( +)(?!(?:in|not) )({_NAME})",
                bygroups(Keyword.Declaration, Whitespace, Name.Class),
                "code",
            ),
            (
                rf"({_any_of(['zone', 'var', 'option'])})( +)({_NAME})",
                bygroups(Keyword.Declaration, Whitespace, Name.Variable),
                "code",
            ),
            (
                rf"({_NAMING_EVENTS})( +)"
                rf"({_NAMES})(?![.\w])",
                bygroups(Keyword, Whitespace, Name.Function),
                "code",
            ),
            (_OPENING + r"(?! *[-+]?=|\.)", Keyword, "code"),
            default("code"),
        ],
        "code": [
            (r"\n", Whitespace, "#pop"),
            # A statement may follow a colon, but so may a type, a value or a card's attributes.
            (r":(?= *(?:(?:card|zone|player) *(?:[,)=#]|$)))", Punctuation),
            (r":", Punctuation, "#pop"),
            include("expression"),
        ],
        "step": [
            (r"\n", Whitespace, "#pop"),
            (r":", Punctuation, ("#pop", "typed")),
            (_IN_STEP, Keyword),
            include("expression"),
        ],
        "typed": [
            (r",[^\S\n]*\n", Punctuation),
            (r"\n", Whitespace, "#pop"),
            _SPACE,
            (r'because(?= +")', Keyword),
            (r'"(?:[^"\\\n]|\\.)*"?', String.Double),
            (r"[,*]", Punctuation),
            (r'(?:[^\s",*#]|#[0-9])+', String.Symbol),
            _COMMENT,
        ],
        "expression": [
            _SPACE,
            _COMMENT,
            (r'"', String.Double, "text"),
            (r"[0-9]+", Number.Integer),
            (r"\.\.|[=!<>+-]=|[-+*/%<>=]", Operator),
            (rf"(\.|['’]s +)({_NAME})", bygroups(Punctuation, Name.Attribute)),
            (r"[.,:()\[\]]", Punctuation),
            (_any_of(["true", "false", "none"]), Keyword.Constant),
            (_any_of(["and", "or", "not", "in", "can"]), Operator.Word),
            (rf"{_NAME}(?=\()", Name.Function),
            (_WITHIN, Keyword),
            (_BUILT_IN, Name.Builtin),
            (_NAME, Name),
            (r".", Text),
        ],
        "text": [
            (r'"', String.Double, "#pop"),
            (r"\\.|\{\{|\}\}", String.Escape),
            (r'\{[^{}"\n]*\}', String.Interpol),
            (r'[^"\\{}\n]+|.', String.Double),
            default("#pop"),
        ],
    }


def for_terminal(line: str) -> str:
    """One line of rules, with the escape codes that colour it."""
    return highlight(line, RulesLexer(ensurenl=False), TerminalFormatter())

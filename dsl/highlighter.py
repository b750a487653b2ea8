"""A Pygments lexer.

It colours fragments and single lines, which the parser cannot read. So it tells keywords from
names by where they stand: the language's own lexer and grammar have no part in it.
"""

import re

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

_LETTER = r"[^\x00-\x2f:-@\[-^`{-\x7f\s’]"
_NAME = rf"{_LETTER}+"
_NAMES = rf"{_NAME}(?:, *{_NAME})*"


def _any_of(words: str) -> str:
    return rf"(?:{'|'.join(words.split()).replace('~', ' +')})(?!{_LETTER})"


_OPENING = _any_of(
    "language game extends players each~player each~turn each~card winner payoff always note"
    " require prefer ask cost turns repeat let add remove move~all~cards(?=~to) move~all move"
    " shuffle reveal show say tell score eliminate end~turn,~next end~turn end~phase end~game"
    " cancel stop nothing roll pick do"
)
_WITHIN = _any_of(
    "if then else for while~this while as where until~one~reacts until~moved until from to under"
    " at up~to times time copies copy more ordered holds never unless top~saved~as seen~by"
    " list~of max(?=~) secretly~roll secretly~pick secretly chooses highest lowest after before"
    " starting~with beside player(?=~[0-9])"
)
_STEP = _any_of("given~option given~seed given~phase given expect~winners expect chance")
_IN_STEP = _any_of("sees cannot~see cannot~read cannot is~asked can~only reads")
_BUILT_IN = _any_of(
    "me turn seats players others clockwise turns_played box cards kinds pending this previous"
    " all nobody"
)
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
                rf"({_any_of('action effect define phase window')})( +)({_NAME})",
                bygroups(Keyword.Declaration, Whitespace, Name.Function),
                "code",
            ),
            (
                rf"({_any_of('cards card enum')})( +)(?!(?:in|not) )({_NAME})",
                bygroups(Keyword.Declaration, Whitespace, Name.Class),
                "code",
            ),
            (
                rf"({_any_of('zone var option')})( +)({_NAME})",
                bygroups(Keyword.Declaration, Whitespace, Name.Variable),
                "code",
            ),
            (
                rf"({_any_of('choose offer before after instead~of go~to do')})( +)"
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
            (_any_of("true false none"), Keyword.Constant),
            (_any_of("and or not in can"), Operator.Word),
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

"""Words a syntax error for a designer, and recognises the usual mistakes."""

import difflib
from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from ..diagnostics import NO_LISTS_OF_LISTS, Diagnostic
from ..source import Span
from .keywords import NEWLINE, RESERVED, Automaton, Stuck
from .lexer import Line, Token, too_deep

_OPEN_TERMINALS = {
    "NAME": "a name",
    "ATTRIBUTE": "an attribute",
    "NUMBER": "a number",
    "STRING": "text in quotes",
    "RAW": "a move or a card",
}
_VALUE_STARTS = {"NAME", "NUMBER", "(", "[", "-", "player", "true", "false", "none"}
_VALUE_STARTS |= {"can", "if", "not", "STRING", "best", "worst", "sorted"}
_VALUE_GOES_ON = {"+", "-", "*", "/", "%", "..", "==", "!=", "<", "<=", ">", ">=", ".", "[", "("}
_VALUE_GOES_ON |= {"'s", "and", "or", "in", "not", "after", "before", "starting"}
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")

# Words of other languages, and ours for them.
_FOREIGN = {
    "elif": "else if",
    "elsif": "else if",
    "elseif": "else if",
    "otherwise": "else",
    "def": "define",
    "function": "effect",
    "return": "stop",
    "pass": "nothing",
    "print": "say",
    "foreach": "for",
    "goto": "go to",
    "import": "use",
    "assert": "expect",
    "is": "==",
    "into": "to",
    "onto": "to",
}

# Verbs of a rulebook that are no statements, and how each is said.
_DEALING = "cards are moved, as in `move 2 cards from deck to me.hand`"
_SWAPPING = "two zones change their cards by `swap me.hand and target.hand`"
_VERBS = dict.fromkeys(("deal", "draw", "take", "discard", "put"), _DEALING)
_VERBS |= dict.fromkeys(("trade", "exchange"), _SWAPPING)
_MOVING_ALL = "write `move all Coin from box to deck`, or for a whole zone `move pile to deck`"
_WINNING = "write `end game`; the `winner:` line says who has won, as in `winner: me.score > 9`"
_LOSING = "write `eliminate me`, or `end game`; the `winner:` line says who has won"
_OUTCOMES = {"win": _WINNING, "wins": _WINNING, "lose": _LOSING, "loses": _LOSING}
_VERBS |= _OUTCOMES
_VERBS |= dict.fromkeys(("clear", "reset"), "give it a new value, as in `dice = []` or `pot = 0`")
_VERBS |= {
    "until": "write `while not ...`",
    "unless": "write `if not ...`",
    "skip": "say who is next, as in `end turn, next next(next(me))`, or use `turns where`",
    "flip": "a card is shown by `reveal deck.top`",
    "sort": "write `dice = sorted(dice)`",
}
_LEAVING = {
    "break": "a loop is left by `end loop`",
    "continue": "pass over items with `where`, as in `for p in players where p.score > 0:`",
}

# A correct line for each word that can start one.
_EXAMPLES = {
    "game": 'game "Name"',
    "players": "players 2..4",
    "extends": 'extends "base_game"',
    "use": "use standard_deck",
    "board": "board cell: grid 8 by 8`, or `board city: Rome - Milan - Paris",
    "together": "together for p in players:",
    "swap": "swap me.hand and target.hand",
    "pass": "pass hand to next(me).hand`; to do nothing, write `nothing",
    "give": "give 3`, an effect's value; a card is given by `move card to target.hand",
    "option": "option target: 1..100 = 40",
    "enum": "enum Colour: red, green",
    "card": 'card Name "label": 4 copies, points 2',
    "cards": 'cards Name "{n}" for n in 1..9: 2 copies',
    "zone": "zone name: ordered, seen by all",
    "var": "var name: 0..10 = 0",
    "each": "each player:",
    "define": "define name = value",
    "action": "action name(card in me.hand):",
    "effect": "effect name(amount: number):",
    "winner": "winner: highest me.score, then lowest me.seat",
    "always": 'always "what holds": condition',
    "scenario": 'scenario "what it shows":',
    "require": 'require condition else "reason"',
    "let": "let name = value",
    "for": "for p in players:",
    "repeat": "repeat 3 times:",
    "move": "move x to zone`, or `move 2 cards from a to b",
    "show": "show x to p`, or `reveal x",
    "say": 'say "text"',
    "tell": 'tell p "text"',
    "roll": "roll die in 1..6",
    "pick": "pick card in zone",
    "score": "score me: 5",
    "measure": 'measure "name": value`, or `measure me "name": value',
    "go": "go to phase_name",
    "given": "given 3 players`, `given deck: A B` or `given turn = player 1",
    "expect": "expect turn == player 1`, or `expect player 0 can: move",
}


def missing_colon(span: Span) -> Diagnostic:
    return Diagnostic(span, "missing-colon", "a colon is missing", "add `:` here")


def in_indentation(line: Line, innermost: str) -> Diagnostic:
    span = line.tokens[0].span
    if line.indent.startswith(innermost):
        message = "this line is indented, but the line above opens no block"
        return Diagnostic(span, "bad-indentation", message, "line it up with the one above")
    if innermost.startswith(line.indent):
        message = "this line is not level with any block above it"
        return Diagnostic(span, "bad-indentation", message, "line it up with its block")
    message = "tabs and spaces are mixed, so it is unclear which block this line is in"
    return Diagnostic(span, "mixed-indentation", message, "indent with only one of them")


def in_hole(tokens: Sequence[Token], stuck: Stuck) -> Diagnostic:
    found = tokens[stuck.index]
    if stuck.too_deep:
        return too_deep(found.span)
    hint = "braces hold one value; write `{{` and `}}` for the braces themselves"
    return Diagnostic(found.span, "bad-text", _mismatch(found, stuck.expected, "`}`"), hint)


def in_line(tokens: Sequence[Token], stuck: Stuck, automaton: Automaton) -> Diagnostic:
    """Why `tokens`, which end in a newline, cannot be fed to `automaton`."""
    if stuck.too_deep:
        return too_deep(tokens[stuck.index].span)
    return next(_Failure(tokens, stuck.index, stuck.expected, automaton).explanations())


@frozen
class _Failure:
    """A guess at what was meant is offered only if the line reads further with it."""

    tokens: Sequence[Token]
    index: int
    expected: frozenset[str]
    automaton: Automaton

    def explanations(self) -> Iterator[Diagnostic]:
        """The most telling first."""
        yield from self._wrong_sign()
        yield from self._plain_english()
        yield from self._wrong_word()
        yield from self._wrong_attribute()
        yield from self._missing_do()
        yield from self._reserved_word()
        yield from self._wrong_place()
        found = self.tokens[self.index]
        if ":" in self.expected and self._mends(self.index, 0, ":"):
            before = self.tokens[self.index - 1].span
            yield missing_colon(evolve(before, column=before.end_column))
        message = _mismatch(found, self.expected, "the end of the line")
        yield Diagnostic(found.span, "syntax", message, self._hint())

    def _reach(self, index: int, removed: int, texts: str) -> int:
        """How far the line reads with `texts` in place of some tokens, counted in its own."""
        span = self.tokens[index].span
        added = [Token("word" if t.isalpha() else "symbol", t, span) for t in texts.split()]
        reading = self.automaton.read(
            [*self.tokens[:index], *added, *self.tokens[index + removed :]]
        )
        if isinstance(reading, Stuck):
            return reading.index - len(added) + removed
        return len(self.tokens)

    def _mends(self, index: int, removed: int, texts: str) -> bool:
        return self._reach(index, removed, texts) == len(self.tokens)

    @property
    def _starts(self) -> list[int]:
        """Where the line starts, and the statement after its last colon before the failure."""
        colons = [i + 1 for i in range(self.index) if self.tokens[i].text == ":"]
        return [0, *colons[-1:]]

    def _wrong_sign(self) -> Iterator[Diagnostic]:
        found = self.tokens[self.index]
        in_card = self.tokens[0].text in ("card", "cards", "change") and self._starts[-1] > 0
        if found.text == "=" and in_card and self._is_attribute(self.index - 1):
            hint = "leave it out, as in `points 2`"
            yield Diagnostic(found.span, "wrong-equals", "an attribute takes no `=`", hint)
        if found.text == "=" and self._reach(self.index, 1, "==") > self.index + 1:
            yield Diagnostic(found.span, "wrong-equals", "`=` does not compare", "write `==`")
        if found.text in ("==", ":") and self._mends(self.index, 1, "="):
            message = f"`{found.text}` does not give a value"
            yield Diagnostic(found.span, "wrong-equals", message, "write `=`")

    def _wrong_attribute(self) -> Iterator[Diagnostic]:
        first, found = self.tokens[0], self.tokens[self.index]
        starters = self.automaton.expected()
        if "instead" in starters and "phase" not in starters and first.kind == "word":
            second, *rest = self.tokens[1:]
            if (
                second.text in (":", "=")
                and self.index <= 3
                and rest[0].kind in ("number", "string")
            ):
                hint = "leave it out, as in `points 2`"
                yield Diagnostic(
                    second.span, "syntax", f"an attribute takes no `{second.text}`", hint
                )
            if self._mends(1, 0, ":"):
                yield missing_colon(evolve(first.span, column=first.span.end_column))
        signs = [n for n in range(self.index) if self.tokens[n].text in (",", ":")]
        name = signs[-1] + 1 if signs else self.index
        if name == self.index or self.tokens[name].kind != "word" or not self._is_attribute(name):
            return
        if found.kind in ("word", "number") and self._reach(self.index, 0, "+") > self.index:
            word = self.tokens[name].text[:40]
            hint = "give each value an attribute, with commas between, as in `red 1, blue 2`"
            yield Diagnostic(found.span, "syntax", f"the attribute `{word}` takes one value", hint)

    def _is_attribute(self, index: int) -> bool:
        return "ATTRIBUTE" in self._expected_at(index)

    def _plain_english(self) -> Iterator[Diagnostic]:
        """Phrases that a rulebook would use, and that come close to ours."""
        if self.index == 0:
            return
        found = self.tokens[self.index]
        following = self.tokens[min(self.index + 1, len(self.tokens) - 1)]
        start = [token.text for token in self.tokens[self._starts[-1] : self.index + 1]]
        if found.text in _OUTCOMES and "chooses" in self.expected:
            message = f"`{found.text}` is not a word of the language"
            yield Diagnostic(found.span, "syntax", message, _OUTCOMES[found.text])
        if start[0] in _LEAVING and len(start) == 2:
            message = f"`{start[0]}` is not a word of the language"
            span = self.tokens[self.index - 1].span
            yield Diagnostic(span, "unknown-word", message, _LEAVING[start[0]])
        match self.tokens[self.index - 1].text, found.text, following.text:
            case _ if start[:2] == ["repeat", "until"]:
                hint = _VERBS["until"]
            case _, "may", _ if "chooses" in self.expected:
                hint = "write `me chooses card in me.hand, up to 1 time`"
            case _, "scores", _ if "chooses" in self.expected:
                hint = "write `score me: 5`"
            case ("from" | "of", _, _) | (_, "from", _) if (
                "chooses" in start and "in" in self.expected
            ):
                hint = "as in `me chooses card in me.hand`"
            case _, "where", _ if "for" in self.expected:
                hint = "a list is narrowed as in `card for card in deck where card.worth > 1`"
            case _, "by", _ if "for" in self.expected:
                hint = "write `best p in players by p.score`, or `worst` or `sorted`"
            case _, "between", _ if "in" in self.expected:
                hint = "write `n in 1..6`"
            case _, "then", _ if start[0] == "if" and ":" in self.expected:
                hint = "a statement follows a colon; `then` is for a value"
            case _, "into", _ if start[0] == "shuffle":
                hint = "write `move pile to deck`, and then `shuffle deck`"
            case _, "of", _ if start[0] == "move" and "top" in start:
                hint = "write `move deck.top to pile`"
            case "bottom", "of", _ if start[0] == "move":
                hint = "write `move card under deck`"
            case "any" | "no", _, "in" if found.kind == "word":
                hint = "as in `any(card.worth > 1 for card in deck)`"
            case "each", _, "in" if self._mends(self.index - 1, 1, ""):
                hint = f"leave out `each`: `for {found.text[:40]} in ...`"
            case _, "is", "not":
                hint = "write `!=`, or `not empty(zone)`"
            case _, "is", "empty":
                hint = "write `empty(zone)`"
            case _, "has" | "holds" | "contains", _ if "in" in self.expected:
                hint = "ask the other way round, as in `card in me.hand`"
            case _, "in", _ if start[0] == "choose":
                hint = "`choose` offers actions; for a value, write `me chooses name in ...`"
            case "any" | "no" as word, _, _ if found.kind == "word":
                hint = f"write `{'not ' * (word == 'any')}empty({found.text[:40]})`"
            case _, "to" | "under" | "+", _ if start[:2] == ["move", "all"] and "from" not in start:
                hint = "move each on a line of its own" if found.text == "+" else _MOVING_ALL
            case _, ",", _ if start[0] == "given" and "=" in self.expected:
                hint = "several owners stand in a list, as in `given [a1, b2].owner = player 0`"
            case "list", "of", _ if start.count("list") > 1:
                hint = NO_LISTS_OF_LISTS
            case _:
                return
        message = _mismatch(found, self.expected, "the end of the line")
        yield Diagnostic(found.span, "syntax", message, hint)

    def _missing_do(self) -> Iterator[Diagnostic]:
        for start in self._starts:
            first = self.tokens[start]
            if first.kind != "word" or not self._mends(start, 0, "do"):
                continue
            second = self.tokens[start + 1]
            keyword = first.text in self._expected_at(start)
            if second.text in (".", "[") or not (keyword or first.text in _FOREIGN):
                hint = "put `do` before it"
                yield Diagnostic(first.span, "missing-do", "an effect is run with `do`", hint)

    def _expected_at(self, index: int) -> frozenset[str]:
        stuck = self.automaton.read([*self.tokens[:index], evolve(self.tokens[0], kind="stray")])
        return stuck.expected if isinstance(stuck, Stuck) else frozenset()

    def _near(self, index: int) -> list[str]:
        """The keywords that could stand in place of a word, and look or mean much the same."""
        word = self.tokens[index].text[:40]
        keywords = self._expected_at(index)
        if word in keywords:
            return []
        meant = _FOREIGN.get(word, "")
        if meant and meant.split()[0] in keywords:
            return [meant]
        words = sorted(keyword for keyword in keywords if keyword.islower())
        return difflib.get_close_matches(word.lower(), words, n=2, cutoff=0.7)

    def _wrong_word(self) -> Iterator[Diagnostic]:
        # A misspelt keyword often passes for a name, and then the failure comes later.
        for index in dict.fromkeys([*self._starts, self.index, max(0, self.index - 1)]):
            word = self.tokens[index]
            if word.kind != "word" or word.text in RESERVED:
                continue
            for meant in self._near(index):
                needed = min(self.index + 1 + (index != self.index), len(self.tokens))
                if self._reach(index, 1, meant) >= needed:
                    message = f"`{word.text}` is not a word of the language here"
                    yield Diagnostic(word.span, "unknown-word", message, f"did you mean `{meant}`?")

    def _reserved_word(self) -> Iterator[Diagnostic]:
        for index in (self.index, max(0, self.index - 1)):
            word = self.tokens[index]
            if word.text in RESERVED and self._mends(index, 1, "x"):
                # Where any value would do, the word is more likely an operator that lacks one.
                if self._mends(index, 1, "true"):
                    continue
                message = f"`{word.text}` is a reserved word, so it cannot be a name"
                yield Diagnostic(word.span, "reserved-word", message, "choose another name")

    def _wrong_place(self) -> Iterator[Diagnostic]:
        first, starters = self.tokens[0], self.automaton.expected()
        if first.text not in starters and first.kind == "word":
            for key, (place, words) in _PLACES.items():
                if key not in starters and first.text in words and self.index <= 1:
                    message = f"`{first.text}` cannot start a line here"
                    yield Diagnostic(first.span, "misplaced", message, f"it belongs {place}")
        if self.index == 0:
            wanted = next(text for key, text in _LINES.items() if key in starters)
            hint = "a comment starts with `#`" if first.text in ("/", "-") else ""
            if "given" in starters and self.tokens[1].text == ":":
                hint = "a move names its seat by number, as in `player 0: draw`"
            yield Diagnostic(first.span, "syntax", f"expected {wanted}, not {_shown(first)}", hint)
        if self.index == 1 and "chooses" in self.expected and first.text not in starters:
            hint = "to run an effect, write `do name(a, b)`; to assign, `name = value`"
            hint = _VERBS.get(first.text, hint)
            yield Diagnostic(first.span, "syntax", f"{_shown(first)} starts no statement", hint)
        start = self.tokens[self._starts[-1]]
        inline = "shuffle" in self.expected and start.text in ("if", "else")
        if self._starts[-1] and (inline or self._nests(self._starts[-1])):
            message = "a statement with a block of its own cannot follow a colon"
            yield Diagnostic(start.span, "misplaced", message, "put it on a new line, indented")

    def _nests(self, start: int) -> bool:
        return self.tokens[start].text in ("for", "while", "repeat", "as", "turns", "cost") or (
            self.tokens[self.index].text == ":"
            and any(t.text in ("chooses", "roll", "pick") for t in self.tokens[start : self.index])
        )

    def _hint(self) -> str:
        found, before = self.tokens[self.index], self.tokens[self.index - 1]
        texts = [token.text for token in self.tokens[: self.index]]
        if found.kind == "layout" and before.text in (",", "="):
            return "finish the line, or indent the next one to go on there"
        if found.text == "else" and self.tokens[self.index + 1].kind != "string":
            return "`else` starts a line of its own, level with what it belongs to"
        if found.text == "if" and "NUMBER" in self.expected:
            return "put `(if ... then ... else ...)` in brackets"
        if found.text == "if" and "for" in self.expected:
            return "a list is narrowed with `where`"
        if found.text in _COMPARISONS and any(text in _COMPARISONS for text in texts):
            return "join two comparisons with `and`"
        if self.index == 2 and found.kind == "word" and texts[0] in ("card", "cards", "zone"):
            return f'a name is one word, and a label may follow it: `"{before.text} {found.text}"`'
        if texts[0] == "cards" and "from" in texts[1:4]:
            return 'as in `cards Building from "cards.csv"`'
        if self.index == 2 and found.kind == "word" and texts[0] in ("action", "effect", "phase"):
            return f"a name is one word, such as `{before.text}_{found.text}`"
        starts = [
            self.tokens[start].text
            for start in reversed(self._starts)
            if self.tokens[start].text in self._expected_at(start)
        ]
        return next((f"as in `{_EXAMPLES[word]}`" for word in starts if word in _EXAMPLES), "")


# Each kind of block is known by a keyword that starts lines only there.
_LINES = {
    "phase": "a declaration such as `card`, `zone`, `action` or `phase`",
    "shuffle": "a statement such as `move`, `if` or `choose`",
    "given": "`given`, `expect`, `chance:` or a move such as `player 0: ...`",
    "offer": "`before`, `after`, `ask` or `offer`",
    "note": "`zone`, `var`, `note` or `seen by`",
    "instead": "an attribute, a block of the card, a trigger, `var` or `seen by`",
    "NAME": "linked places, such as `Rome - Milan - Paris`",
}
_PLACES = {
    "phase": (
        "at the top level, with no indentation",
        {"game", "players", "option", "enum", "card", "cards", "zone", "var", "each", "define"}
        | {"action", "effect", "window", "phase", "winner", "scenario", "before", "after"}
        | {"use", "board"},
    ),
    "shuffle": (
        "in an action, effect, trigger or phase",
        {"if", "else", "for", "while", "repeat", "turns", "let", "do", "move", "shuffle", "say"}
        | {"choose", "score", "end", "roll", "pick", "reveal", "show", "eliminate", "stop"}
        | {"tell", "add", "remove", "go", "cancel", "cost", "together", "swap"},
    ),
    "given": ("in a scenario", {"given", "expect", "chance"}),
    "offer": ("in a window", {"ask", "offer"}),
}


def _shown(token: Token) -> str:
    return "text" if token.kind == "string" else f"`{token.text[:40]}`"


def _mismatch(found: Token, expected: frozenset[str], end: str) -> str:
    wanted: list[str] = []
    rest = set(expected)
    if "shuffle" in rest:
        wanted, rest = ["a statement"], set()
    elif {"NUMBER", "("} <= rest:
        wanted, rest = ["a value"], rest - _VALUE_STARTS
    elif "RAW" in rest:
        rest -= {"STRING", "*"}
    elif rest & {"*", ".", "and"} and rest - _VALUE_GOES_ON:
        rest -= _VALUE_GOES_ON
    wanted += [f"`{text}`" for text in sorted(rest) if not text.isupper()]
    wanted += [text for terminal, text in _OPEN_TERMINALS.items() if terminal in rest]
    wanted += [end] if NEWLINE in rest else []
    listed = " or ".join(filter(None, [", ".join(wanted[:-1]), *wanted[-1:]]))
    if found.kind == "layout":
        return f"expected {listed} before {end}"
    return f"expected {listed}, not {_shown(found)}"

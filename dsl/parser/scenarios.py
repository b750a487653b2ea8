"""Builds the nodes of scenarios."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from attrs import evolve

from ..diagnostics import Diagnostic
from ..tree import declarations as d
from ..tree import nodes as t
from .expressions import Expressions, first_number, first_string, literal, number, unquoted
from .parse_tree import Branch, Unbuildable

_MOST_LOOPS = 8
_LARGEST_SEED = 2**64 - 1
_MOST_REPEATS = 1000
_MOST_CARDS_IN_FILE = 200_000


class Scenarios:
    def __init__(self, expressions: Expressions) -> None:
        self._expr = expressions.expr
        self._errors = expressions.errors
        self._cards_written = 0

    def scenario(self, branch: Branch) -> d.Scenario:
        scenario = d.Scenario(branch.span, first_string(branch) or "", None, None, (), None, (), ())
        nodes: list[t.Node] = []
        steps: list[d.Step] = []
        started = False
        for line in branch.parts[0].parts:
            try:
                if not line.rule.startswith("given"):
                    started = started or line.rule != "broken"
                    steps += self._steps(line)
                elif started:
                    message = "`given` must come before a scenario's moves and expectations"
                    raise Unbuildable(Diagnostic(line.span, "misplaced", message))
                elif line.rule in ("given_players", "given_seed", "given_phase"):
                    scenario = _with_single(scenario, line)
                else:
                    nodes += self._given(line)
            except Unbuildable as failure:
                self._errors.append(failure.diagnostic)
                steps.append(line.broken())
        return evolve(
            scenario,
            settings=tuple(node for node in nodes if isinstance(node, d.Setting)),
            givens=tuple(node for node in nodes if isinstance(node, d.Given)),
            steps=tuple(steps),
        )

    def _given(self, line: Branch) -> Sequence[d.Setting | d.Given]:
        parts = line.parts
        if line.rule == "given_option":
            return [d.Setting(line.span, line.name, literal(parts[0]))]
        if line.rule == "given_value":
            return [_for_each(t.Assign(line.span, self._expr(parts[0]), "=", self._expr(parts[1])))]
        match given := self._contents(parts[0]):
            case d.Contents(zone=t.Member(owner=t.ListOf(items=[_, *_] as owners)) as zone):
                self._count(given, len(given.cards) * (len(owners) - 1))
                return [evolve(given, zone=evolve(zone, owner=owner)) for owner in owners]
        return [given]

    def _count(self, written: t.Node | Branch, cards: int) -> None:
        self._cards_written += cards
        if self._cards_written > _MOST_CARDS_IN_FILE:
            message = f"the scenarios of a file may list at most {_MOST_CARDS_IN_FILE} cards"
            raise Unbuildable(Diagnostic(written.span, "too-big", message))

    def _steps(self, line: Branch) -> list[d.Step]:
        span, parts = line.span, line.parts
        match line.rule:
            case "broken":
                return [line.broken()]
            case "outcomes":
                return [d.Play(span, None, _phrase(outcome)) for outcome in parts[0].parts]
            case "expect_that":
                return [d.ExpectThat(span, self._expr(parts[0]))]
            case "expect_cards":
                seat = first_number(parts[0]) if len(parts) == 2 else None
                return [d.ExpectCards(span, seat, self._contents(parts[-1]))]
            case "expect_winners":
                return [d.ExpectWinners(span, _winners(parts[0]))]
            case _:
                return [self._seat_step(line, first_number(parts[0]))]

    def _seat_step(self, line: Branch, seat: int) -> d.Step:
        span, last = line.span, line.parts[-1]
        match line.rule:
            case "play":
                return d.Play(span, seat, _phrase(last))
            case "expect_hidden":
                return d.ExpectHidden(span, seat, self._expr(last))
            case "expect_asked":
                return d.ExpectAsked(span, seat)
            case "expect_moves":
                return d.ExpectMoves(span, seat, tuple(map(_phrase, last.parts)))
            case "expect_move":
                legal = "can" in line.keywords
                return d.ExpectMove(span, seat, legal, _phrase(last), first_string(line))
            case _:
                return d.ExpectText(span, seat, "reads" in line.keywords, first_string(line) or "")

    def _contents(self, branch: Branch) -> d.Contents:
        zone, *piles = branch.parts
        cards: list[d.Phrase] = []
        if len(piles) == 1 and piles[0].span.text == "nothing":
            piles.clear()
        for pile in piles:
            card, repeats = pile.tokens()[0], _repeats(pile)
            self._count(pile, repeats)
            text = (
                unquoted(card) if card.kind == "string" else unicodedata.normalize("NFC", card.text)
            )
            cards += [d.Phrase(card.span, text)] * repeats
        return d.Contents(branch.span, self._expr(zone), tuple(cards))


def _for_each(given: t.Assign) -> t.Assign | t.For:
    """`[a, b].name = value` and `name[1..3] = value` are loops over the lists."""
    binders: list[t.Binder] = []

    def single(e: t.Expr) -> t.Expr:
        if not isinstance(e, t.ListOf | t.Comprehension | t.Range) or len(binders) == _MOST_LOOPS:
            return e
        name = f"item {len(binders)}"  # which no rule can write
        binders.append(t.Binder(e.span, t.Word(e.span, name), e, None, None))
        return t.Name(e.span, name)

    def target(e: t.Expr) -> t.Expr:
        if isinstance(e, t.Index):
            return evolve(e, owner=target(e.owner), indices=tuple(map(single, e.indices)))
        return evolve(e, owner=single(e.owner)) if isinstance(e, t.Member) else e

    loop: t.Assign | t.For = evolve(given, target=target(given.target))
    for binder in reversed(binders):
        loop = t.For(given.span, binder, (loop,))
    return loop


def _with_single(scenario: d.Scenario, line: Branch) -> d.Scenario:
    """Set one of the givens that a scenario has only once."""
    if line.rule == "given_players" and scenario.players is None:
        return evolve(scenario, players=first_number(line))
    if line.rule == "given_seed" and scenario.seed is None:
        return evolve(scenario, seed=number(line.tokens("NUMBER")[0], _LARGEST_SEED))
    if line.rule == "given_phase" and scenario.phase is None:
        return evolve(scenario, phase=line.name)
    message = f"this scenario has given its {line.rule.removeprefix('given_')} already"
    raise Unbuildable(Diagnostic(line.span, "repeated", message))


def _repeats(pile: Branch) -> int:
    if "*" not in pile.keywords:
        return 1
    count = pile.tokens()[-1]
    if not (count.text.isascii() and count.text.isdigit()):
        raise Unbuildable(Diagnostic(count.span, "syntax", "expected a number after `*`"))
    if number(count) > _MOST_REPEATS:
        message = f"a card may be repeated at most {_MOST_REPEATS} times"
        raise Unbuildable(Diagnostic(count.span, "too-big", message))
    return number(count)


def _phrase(branch: Branch) -> d.Phrase:
    """The words as written, with each gap made one space. A lone quoted label loses its quotes."""
    tokens = branch.all_tokens()
    if len(tokens) == 1 and tokens[0].kind == "string":
        return d.Phrase(branch.span, unquoted(tokens[0]))
    pieces = [tokens[0].text]
    for before, token in pairwise(tokens):
        touching = before.span.end == token.span.start
        pieces.append(token.text if touching else f" {token.text}")
    return d.Phrase(branch.span, unicodedata.normalize("NFC", "".join(pieces)))


def _winners(branch: Branch) -> tuple[int, ...]:
    if _phrase(branch).text == "nobody":
        return ()
    seats = []
    for winner in branch.parts:
        if not re.fullmatch(r"player [0-9]+", _phrase(winner).text) or len(winner.tokens()) != 2:
            message = "expected seats such as `player 0, player 2`, or `nobody`"
            raise Unbuildable(Diagnostic(winner.span, "syntax", message))
        seats.append(number(winner.tokens()[1]))
    return tuple(seats)

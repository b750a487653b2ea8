"""Checks the cards and moves that scenarios name, so that a typo cannot make one pass."""

from collections.abc import Iterator

from ...dsl import declarations as d
from ...dsl.diagnostics import Diagnostic, RulesError, suggestion
from .. import notation
from ..ruleset import Ruleset
from ..variant import Variant
from ..words import folded, words

UNKNOWN_CARD = "?"


def check_words(rules: Ruleset) -> None:
    problems = [p for scenario in rules.checked.scenarios for p in _problems(rules.usual, scenario)]
    if problems:
        raise RulesError(problems[:100])


def _problems(variant: Variant, scenario: d.Scenario) -> Iterator[Diagnostic]:
    for part in (*scenario.givens, *scenario.steps):
        match part:
            case d.Contents() | d.ExpectCards():
                seen = isinstance(part, d.ExpectCards) and part.seat is not None
                for card in (part if isinstance(part, d.Contents) else part.contents).cards:
                    if not (seen and card.text == UNKNOWN_CARD):
                        yield from _card(variant, card)
            case d.Play(seat=int()) | d.ExpectMove():
                yield from _move(variant, part.move)
            case d.ExpectMoves():
                for move in part.moves:
                    yield from _move(variant, move)


def _card(variant: Variant, card: d.Phrase) -> Iterator[Diagnostic]:
    if folded(card.text) not in variant.spellings:
        hint = suggestion(card.text, _card_names(variant))
        yield Diagnostic(card.span, "unknown-word", f"there is no card called `{card.text}`", hint)


def _card_names(variant: Variant) -> list[str]:
    return [name for kind in variant.layout.kinds for name in (kind.name, *kind.labels)]


def _move(variant: Variant, move: d.Phrase) -> Iterator[Diagnostic]:
    typed = words(move.text)[: notation.WORD_LIMIT]
    found = notation.named_readings(variant, typed)
    if not any(reading.whole for reading in found):
        names = _card_names(variant) if found else [form.name for form in variant.program.forms]
        hints = (suggestion(word, names) for word in move.text.split()[bool(found) :])
        message = f"`{move.text}` is no move of this game"
        yield Diagnostic(move.span, "unknown-word", message, next(filter(None, hints), ""))

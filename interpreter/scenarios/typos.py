"""Checks the cards and moves that scenarios name, so that a typo cannot make one pass."""

from collections.abc import Iterator
from contextlib import suppress

from ...dsl.diagnostics import Diagnostic, RulesError, suggestion
from ...dsl.tree import declarations as d
from ...dsl.types import Basic
from ..base.errors import UsageError
from ..base.text import folded, words
from ..formats import notation
from ..formats.move_words import spellings_of
from ..formats.sources import Shelf, locate
from ..game.ruleset import PathLike, Ruleset, assemble, book_of
from ..runtime.engine import Engine
from .givens import UNKNOWN_CARD, configuration


def load_with_scenarios(name: PathLike) -> Ruleset:
    path, shelf = locate(name), Shelf()
    source = shelf.open(path.with_suffix(".rules") if path.suffix == ".scenarios" else path)
    rules = assemble([source], shelf, shelf.scenarios(source))
    check_words(rules)
    return rules


def check_words(rules: Ruleset) -> None:
    scenarios = book_of(rules).checked.scenarios
    if problems := [it for scenario in scenarios for it in _problems(rules, scenario)]:
        raise RulesError(problems[:100])


def _problems(rules: Ruleset, scenario: d.Scenario) -> list[Diagnostic]:
    """Options can add cards, but a lowering is slow: it is made only for a word that is unknown."""
    seats, options = configuration(rules, scenario)
    problems = list(_unknown_words(book_of(rules).usual, scenario, seats))
    if problems:
        with suppress(UsageError):
            return list(_unknown_words(book_of(rules).engine(seats, options), scenario, seats))
    return problems


def _unknown_words(engine: Engine, scenario: d.Scenario, seats: int) -> Iterator[Diagnostic]:
    for part in (*scenario.givens, *scenario.steps):
        match part:
            case d.Contents() | d.ExpectCards():
                seen = isinstance(part, d.ExpectCards) and part.seat is not None
                for card in (part if isinstance(part, d.Contents) else part.contents).cards:
                    if not (seen and card.text == UNKNOWN_CARD):
                        yield from _card(engine, card)
            case d.Play(seat=int()) | d.ExpectMove():
                yield from _move(engine, part.move, seats)
            case d.ExpectMoves():
                for move in part.moves:
                    yield from _move(engine, move, seats)


def _card(engine: Engine, card: d.Phrase) -> Iterator[Diagnostic]:
    if folded(card.text) not in spellings_of(engine).kinds:
        hint = suggestion(card.text, _card_names(engine))
        yield Diagnostic(card.span, "unknown-word", f"there is no card called `{card.text}`", hint)


def _card_names(engine: Engine) -> list[str]:
    return [name for kind in engine.layout.kinds for name in (kind.name, *kind.labels)]


def _move(engine: Engine, move: d.Phrase, seats: int) -> Iterator[Diagnostic]:
    typed = words(move.text)[: notation.WORD_LIMIT]
    found = notation.named_readings(engine, typed)
    whole = [reading for reading in found if reading.whole]
    if found and not whole and engine.has_series:
        return  # the rest may be several things, which only a game can read
    if not whole:
        names = _card_names(engine) if found else [form.name for form in engine.program.forms]
        hints = (suggestion(word, names) for word in move.text.split()[bool(found) :])
        message = f"`{move.text}` is no move of this game"
        hint = "write each move on a line of its own" if "," in move.text else ""
        yield Diagnostic(move.span, "unknown-word", message, hint or next(filter(None, hints), ""))
    elif not any(_all_seated(reading, seats) for reading in whole):
        message = f"`{move.text}` names a player that this scenario does not have"
        yield Diagnostic(move.span, "unknown-word", message, f"its seats are 0 to {seats - 1}")


def _all_seated(reading: notation.Reading, seats: int) -> bool:
    return all(
        min(labels) + slot.low < seats
        for slot, labels in zip(reading.form.slots, reading.labels, strict=False)
        if slot.type is Basic.PLAYER
    )

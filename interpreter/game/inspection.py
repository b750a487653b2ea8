"""The whole state of a game, for game/ itself and a designer's tools. Tables and bots may not."""

from collections.abc import Iterator, Sequence
from itertools import islice

from attrs import evolve

from ...dsl.checker import check
from ...dsl.diagnostics import Diagnostic, RulesError
from ...dsl.parser import parse
from ...dsl.source import Source, Span
from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ...dsl.types import Basic, Many, Type, is_nested
from ..base.errors import RuleFault
from ..base.values import Card, Move, Value, to_text
from ..formats.sources import SavedShelf, shelved
from ..lowering import lower
from ..machine import instructions
from ..machine.instructions import State
from ..program.layout import NONE, Variable
from ..program.program import Question
from ..program.sites import Item
from ..runtime import history, readings
from ..runtime.engine import Engine
from ..runtime.moment import Moment
from .game import Game, Opening
from .ruleset import book_of

# The parser reads only whole files, so an expression is made the body of a definition.
_PREFIX = "define it = "
_TYPED = "expression"


def answers_of(game: Game) -> list[tuple[int | None, Move, State]]:
    return game._step.moves()


def pick_for(game: Game, number: int) -> None:
    """Answers chance as the generator would: with one very card, where `play` takes any equal."""
    game._advance(game._moment.outcome(number), instructions.answer(number))


def opening_of(game: Game) -> Opening:
    return game._opening.written()


def without_past(game: Game) -> Game:
    return Game(opening_of(game), game._moment, None, game._ballot)


def moment_of(game: Game) -> Moment:
    return game._asked()


def fired(game: Game) -> list[Span]:
    """What traced rules ran on the way from the last move to here."""
    moment = moment_of(game)
    return history.marks(moment.engine, moment.halt.events)


def everything(game: Game) -> Iterator[tuple[str, str]]:
    """Each zone that holds cards, each variable and each score, by its name in the rules."""
    moment, view = moment_of(game), game.view(None)
    engine, state = moment.engine, moment.state
    yield "phase", view.phase
    yield "turn", f"player {view.turn}"
    if view.window is not None:
        yield "window", view.window
    for pending in view.pending:
        yield "pending", str(pending)
    for number, zone in enumerate(engine.layout.zones):
        if zone.declaration is not None and engine.layout.contents(state, number):
            yield str(zone.ref), _zone(engine, state, number)
    for variable in engine.layout.variables.values():
        name, scope = variable.name, variable.declaration.scope
        if scope == "player":
            for seat in range(len(game.players)):
                yield f"player {seat}'s {name}", _variable(engine, state, variable, seat)
        elif scope != "card":
            yield name, _variable(engine, state, variable, 0)
    for seat, player in enumerate(view.players):
        yield f"player {seat}'s score", f"{player.score}{', out' * player.out}"


def evaluate(game: Game, text: str) -> str:
    """The value of an expression, with the seat to act as `me`. Errors point into `text`."""
    source, typed = Source(_TYPED, _PREFIX + text), Source(_TYPED, text)

    def placed(span: Span) -> Span:
        if span.source is not source:
            return span
        start, end = (max(1, at - len(_PREFIX)) for at in (span.column, span.end_column))
        return Span(typed, 1, start, 1, max(start, end))

    try:
        return _answer(game, _expression(source))
    except RulesError as error:
        errors = (it for it in error.diagnostics if it.severity == "error")
        raise RulesError(evolve(it, span=placed(it.span)) for it in errors) from None
    except RuleFault as fault:
        raise RuleFault(fault.message, placed(fault.span), list(map(placed, fault.calls))) from None


def _expression(source: Source) -> t.Expr:
    declarations, errors = parse(source)
    if errors:
        raise RulesError(evolve(it, hint="") if "define" in it.hint else it for it in errors)
    assert isinstance(declarations[0], d.Define)
    return declarations[0].value


def _answer(game: Game, e: t.Expr) -> str:
    moment, rules = moment_of(game), game.rules
    sources, layout = book_of(rules).checked.sources, moment.engine.layout
    checked = check(sources, SavedShelf(shelved(book_of(rules).checked)).find, questions=[e])
    for node in t.walk(e):
        if isinstance(node, t.Seat) and node.number >= layout.players:
            message = f"there is no player {node.number} in this game"
            raise RulesError([Diagnostic(node.span, "bad-seat", message, "seats count from 0")])
    question = Question(e, game.view(None).turn if game.seat is None else game.seat)
    options = book_of(rules).encoded(game.options)
    engine = Engine(lower(checked, layout.players, options, layout.surplus, [question]))
    # A probe is lowered last, so it changes nothing of the layout.
    state = moment.state
    events = engine.run(state, engine.program.probes[question]).events
    of, told = engine.program.checked.types[e], list(history.sited(engine, events))
    raws = [args[0] for site, args in told if isinstance(site, Item)]
    raws = raws if isinstance(of, Many) else [told[-1][1][2]]
    if of is Basic.ZONE and raws != [NONE]:
        return f"{engine.layout.zones[raws[0]].ref}: {_zone(engine, state, raws[0])}"
    if isinstance(of, Many) and is_nested(of):
        inner = (_values(engine, state, of.item, items) for items in _inner_lists(raws))
        return f"[{', '.join(inner)}]"
    if of in (Basic.CARD, Many(Basic.CARD)):
        raws = [raw if raw == NONE else layout.unpack(raw)[0] for raw in raws]
    return _values(engine, state, of, raws)


def _inner_lists(flat: Sequence[int]) -> Iterator[list[int]]:
    """A list of lists has the length of each, and then its items."""
    rest = iter(flat)
    return (list(islice(rest, length)) for length in rest)


def _zone(engine: Engine, state: State, zone: int) -> str:
    cards = [_value(engine, state, Basic.CARD, it) for it in engine.layout.contents(state, zone)]
    return ", ".join(cards[::-1] if engine.layout.zones[zone].ordered else sorted(cards)) or "empty"


def _variable(engine: Engine, state: State, variable: Variable, owner: int) -> str:
    of = Many(variable.type) if variable.dimensions else variable.type
    return _values(engine, state, of, readings.cells_of(variable, state, owner))


def _values(engine: Engine, state: State, of: Type, raws: Sequence[int]) -> str:
    if isinstance(of, Many):
        return f"[{', '.join(_value(engine, state, of.item, raw) for raw in raws)}]"
    return _value(engine, state, of, raws[0])


def _value(engine: Engine, state: State, of: Type, raw: int) -> str:
    value: Value = None
    if of is not Basic.CARD:
        value = engine.value(of, raw)
    elif raw != NONE:
        value = readings.card_of(engine, state, raw)
    if isinstance(value, Card) and value.state:
        changed = ", ".join(f"{name}: {to_text(it)}" for name, it in value.state)
        return f"{value.label} ({changed})"
    return to_text(value)

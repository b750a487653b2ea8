"""Asking a seat for one of several actions, and carrying out the one it takes."""

from collections.abc import Callable, Iterator, Sequence

from attrs import evolve

from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.types import Basic
from ...machine.linker import Draft
from ...program.sites import Decision, Form
from ..emit.operands import Val
from ..emit.scope import Scope, routine
from ..emit.unit import Unit
from ..expressions import candidates, legal_moves
from ..expressions.legal_moves import Entry, Verb, entry_of
from ..library import events
from . import blocks, choices, triggers


def entries(s: Scope, invocations: Sequence[t.Invocation]) -> list[Entry]:
    """The actions that are named, and those that stand `beside` them."""
    found = [entry_of(s, what) for what in invocations]
    names = [what.name.text for what in invocations if what.card is None]
    for name in names:
        for other in s.unit.beside.get(name, ()):
            if other not in names:
                names.append(other)
                found.append((legal_moves.verb_of(s.unit, other), []))
    return found


def choose(s: Scope, statement: t.Choose) -> None:
    s = s.acting(s.actor())
    with s.b.block() as end:

        def no_moves() -> None:
            if statement.otherwise is None:
                s.b.fault("{} has no legal move here", (s.me, Basic.PLAYER))
            blocks.block(s, statement.otherwise or ())
            end.leave()

        ask(s, entries(s, statement.actions), no_moves)


def do_block(s: Scope, what: t.Invocation) -> None:
    """`do card.name`, which asks only for parameters that are still open."""
    verb, given = entry_of(s, what)
    b, card = s.b, s.present(given[0], Basic.CARD)
    is_open = [False] * len(s.unit.layout.kinds)
    for declared, block in verb.blocks:
        for kind in s.unit.kinds[declared]:
            is_open[kind] = len(block.parameters) >= len(given)
    with b.block() as end:
        with b.if_(b.lookup(is_open, b.load(s.memory.kind, card))):
            ask(s.acting(s.actor()), [(verb, given)], end.leave)
            end.leave()
        with b.if_(legal_moves.list_moves(s.acting(s.actor()), verb, given, None)):
            padding = [b.val(0)] * (verb.width - len(given))
            s.call(_performer(s.unit, verb), [b.val(False), *given, *padding], shown=True)


def ask(
    s: Scope, offered: Sequence[Entry], no_moves: Callable[[], None], window: str | None = None
) -> Val:
    """Has `me` make a move, and gives whether it was one. In a window, `me` may pass instead."""
    b = s.b
    assert b.span is not None

    def list_moves() -> Val:
        found = b.val(window is not None)
        if window is not None:
            b.offer(s.unit.forms["pass"].first_id, [0], repeats=False)
        for tag, (verb, given) in enumerate(offered, 1):
            found |= legal_moves.list_moves(s, verb, given, tag)
        return found

    names = ["pass"] * (window is not None) + [verb.name.text for verb, _ in offered]
    site = Decision(b.span, tuple(dict.fromkeys(names)), window)
    width = 1 + max(verb.width for verb, _ in offered)
    taken, *args = choices.decide(s, site, s.me, width, list_moves, no_moves)
    with b.block() as done:
        for tag, (verb, _) in enumerate(offered, 1):
            with b.if_(taken.eq(tag)):
                s.call(_performer(s.unit, verb), [b.val(True), *args[: verb.width]], shown=True)
                done.leave()
    return taken.ne(0)


def _performer(unit: Unit, verb: Verb) -> Draft:
    def write(s: Scope, words: list[Val]) -> None:
        _perform(s.acting(s.me.within(0, unit.players - 1)), verb, words[0], words[1:])

    return routine(unit, ("perform", verb.key()), verb.name.span, verb.width + 1, write)


def _perform(s: Scope, verb: Verb, announced: Val, answers: Sequence[Val]) -> None:
    unit, b, action = s.unit, s.b, verb.action
    form = unit.forms[verb.key()]
    if action is None:
        args = [answers[0].within(0, unit.layout.cards - 1)]
    else:
        args = _take(s, action, form, answers, 0)
    cases = [(b.val(True), form)]
    if verb.blocks:
        s = evolve(s, this=args[0])
        extras = [b.variable(answer) for answer in answers[verb.own :]]
        cases = _cases(s, verb, args[0])
        for block, applies in _blocks(s, verb, args[0]):
            if block.parameters:
                with b.if_(applies):
                    taken = _take(s, block, unit.forms[verb.key(block)], answers, verb.own)
                    for extra, value in zip(extras, taken, strict=False):
                        extra.set(value)
        args += extras
    for applies, form in cases:
        with b.if_(applies & announced.ne(0)):
            _announce(s, form, args)

    def part(of: Callable[[d.Action], t.Block]) -> None:
        if action is not None:
            blocks.body(s, of(action))
        if any(of(block) for _, block in verb.blocks):
            s.call(_blocks_function(unit, verb, of), args)

    part(_cost)
    if action is None:
        part(_body)
    else:
        triggers.happen(s, action.name.text, cases, args, lambda: part(_body))


def _cost(action: d.Action) -> t.Block:
    return action.cost


def _body(action: d.Action) -> t.Block:
    return action.body


def _take(s: Scope, action: d.Action, form: Form, answers: Sequence[Val], first: int) -> list[Val]:
    values = []
    for place, binder in enumerate(action.parameters, first):
        values.append(candidates.taken(s, binder, None, form.slots[place], answers[place]))
        s.names[binder.name] = values[-1]
    return values


def _blocks(s: Scope, verb: Verb, card: Val) -> Iterator[tuple[d.Action, Val]]:
    kind = s.b.load(s.memory.kind, card)
    for declared, block in verb.blocks:
        kinds = s.unit.kinds[declared]
        yield block, kind.between(kinds.start, kinds.stop - 1)


def _cases(s: Scope, verb: Verb, card: Val) -> list[tuple[Val, Form]]:
    """Each form that the move can have, and whether it has that one."""
    plain = s.unit.forms[verb.key()]
    forms = [plain] * len(s.unit.layout.kinds)
    for declared, block in verb.blocks:
        for kind in s.unit.kinds[declared]:
            forms[kind] = s.unit.forms[verb.key(block)]
    number = s.b.lookup([form.number for form in forms], s.b.load(s.memory.kind, card))
    return [(number.eq(form.number), form) for form in dict.fromkeys(forms)]


def _announce(s: Scope, form: Form, args: Sequence[Val]) -> None:
    fields = [
        events.Field(slot.name, slot.type, value.within(*s.unit.bounds(slot.type)))
        for slot, value in zip(form.slots, args, strict=False)
    ]
    placed = [slot.name for slot in form.slots if slot.spread]
    events.emit(s.unit, s.b, "move", form.name, fields=fields, seat=s.me, placed=placed)


def _blocks_function(unit: Unit, verb: Verb, of: Callable[[d.Action], t.Block]) -> Draft:
    """Runs one part of the block of whichever card is its first argument."""

    def write(s: Scope, words: list[Val]) -> None:
        card = words[0].within(0, unit.layout.cards - 1)
        s = evolve(s, this=card, me=s.me.within(0, unit.players - 1))
        own = () if verb.action is None else verb.action.parameters
        for block, applies in _blocks(s, verb, card):
            slots = unit.forms[verb.key(block)].slots
            values = [
                word.within(*candidates.bounds(s, slot))
                for word, slot in zip(words, slots, strict=False)
            ]
            s.names.update(zip((binder.name for binder in own), values, strict=False))
            s.names.update(zip((p.name for p in block.parameters), values[verb.own :], strict=True))
            if of(block):
                with s.b.at(block.span), s.b.if_(applies):
                    blocks.body(s, of(block))
                    s.b.return_(0)

    return routine(unit, (of, verb.key()), verb.name.span, verb.width, write)

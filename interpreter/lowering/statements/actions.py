"""Asking a seat for one of several actions, and carrying out the one it takes."""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest

from attrs import evolve

from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.types import NUMBERS, Basic
from ...machine.instructions import LARGEST, SMALLEST, Mode
from ...machine.linker import Draft
from ...program.sites import Decision, Form
from ..emit.operands import Val
from ..emit.scope import Binding, Held, Scope, routine
from ..emit.unit import Unit
from ..expressions import candidates, definitions, legal_moves
from ..expressions.legal_moves import Verb, entry_of
from ..expressions.selections import Selection
from ..library import events
from . import blocks, choices, series, triggers

Offer = tuple[Verb, list[Val], int]


def verbs(
    s: Scope, invocations: Sequence[t.Invocation], ranks: Sequence[int]
) -> list[tuple[Verb, int]]:
    """The actions that are named, and those that stand `beside` them, each with its rank."""
    found = [
        (legal_moves.verb_of(s.unit, what.name.text), rank)
        for what, rank in zip(invocations, ranks or [0] * len(invocations), strict=True)
    ]
    for verb, rank in found:
        for other in s.unit.beside.get(verb.name.text, ()):
            if all(other != it.name.text for it, _ in found):
                found.append((legal_moves.verb_of(s.unit, other), rank))
    return found


def entries(
    s: Scope, invocations: Sequence[t.Invocation], ranks: Sequence[int] = ()
) -> list[Offer]:
    """Each with the arguments that it is given."""
    given = [entry_of(s, what)[1] for what in invocations]
    offered = zip_longest(verbs(s, invocations, ranks), given)
    return [(verb, args or [], rank) for (verb, rank), args in offered]


def choose(s: Scope, statement: t.Choose) -> None:
    s = s.acting(s.actor())
    with s.b.block() as end:

        def no_moves() -> None:
            if statement.otherwise is None:
                s.b.fault("{} has no legal move here", (s.me, Basic.PLAYER))
            blocks.block(s, statement.otherwise or ())
            end.leave()

        ask(s, entries(s, statement.actions, statement.ranks), no_moves)


def do_block(s: Scope, what: t.Invocation) -> None:
    """`do card.name`, which asks only for parameters that are still open."""
    verb, given = entry_of(s, what)
    b, card = s.b, s.present(given[0], Basic.CARD)
    is_open = [False] * len(s.unit.layout.kinds)
    for kind, block in _by_kind(s, verb).items():
        is_open[kind] = len(block.parameters) >= len(given)
    with b.block() as end:
        with b.if_(b.lookup(is_open, b.load(s.memory.kind, card))):
            ask(s.acting(s.actor()), [(verb, given, 0)], end.leave)
            end.leave()
        with b.if_(legal_moves.list_moves(s.acting(s.actor()), verb, given, None)):
            padding = [b.val(0)] * (verb.width - len(given))
            perform(s, verb, [*given, *padding], None, announced=False)


def question(
    s: Scope, offered: Sequence[Offer], no_moves: Callable[[], None], window: str | None = None
) -> list[Val]:
    """Gives which of the offers `me` takes, from 1, and the answers for its parameters."""
    b = s.b
    assert b.span is not None

    def list_moves() -> Val:
        found = b.variable(window is not None, 0, 1)
        if window is not None:
            b.offer(s.unit.forms["pass"].first_id, [0], repeats=False)
        for rank in sorted({rank for _, _, rank in offered}):
            tier = [(tag, it) for tag, it in enumerate(offered, 1) if it[2] == rank]
            with b.if_(found.negated() if rank else b.val(True)) as branches:
                for tag, (verb, given, _) in tier:
                    found.set(found | legal_moves.list_moves(s, verb, given, tag))
                branches.otherwise()
                for _, (verb, _, _) in tier if rank else ():
                    legal_moves.refuse(s, "outranked", verb.name.text, (), None)
        return found

    names = ["pass"] * (window is not None) + [verb.name.text for verb, _, _ in offered]
    site = Decision(b.span, tuple(dict.fromkeys(names)), window, together=s.sealed)
    width = 1 + max(verb.width for verb, _, _ in offered)
    return choices.decide(s, site, s.me, width, list_moves, no_moves)


def ask(
    s: Scope, offered: Sequence[Offer], no_moves: Callable[[], None], window: str | None = None
) -> Val:
    """Has `me` make a move, and gives whether it was one. In a window, `me` may pass instead."""
    taken, *args = question(s, offered, no_moves, window)
    with s.b.block() as done:
        for tag, (verb, _, _) in enumerate(offered, 1):
            with s.b.if_(taken.eq(tag)), s.temporaries():
                if verb.several is None:
                    perform(s, verb, args, None, announced=True)
                else:
                    announce(s, verb, args)
                    perform(s, verb, args, ask_several(s, verb, args), announced=False)
                done.leave()
    return taken.ne(0)


def perform(
    s: Scope, verb: Verb, answers: Sequence[Val], several: Held | None, *, announced: bool
) -> None:
    args: list[Binding] = [s.b.val(announced), *answers[: verb.width], *filter(None, [several])]
    s.call(_performer(s.unit, verb), args, shown=True)


def announce(s: Scope, verb: Verb, answers: Sequence[Val]) -> None:
    """Tells of a move that is carried out later."""
    unit, b = s.unit, s.b

    def write(s: Scope, words: list[Val]) -> None:
        plain = unit.forms[verb.key()]
        card = candidates.stand_in(s, plain.slots[0], words[0]) if verb.blocks else None
        for applies, form in [(s.b.val(True), plain)] if card is None else _cases(s, verb, card):
            with s.b.if_(applies):
                told = zip(form.slots, words, strict=False)
                _announce(s, form, [candidates.told(s, slot, word) for slot, word in told])

    with b.if_(b.mode(Mode.WATCHED)):
        function = routine(unit, ("announce", verb.key()), verb.name.span, verb.width, write)
        s.call(function, answers[: verb.width])


def ask_several(s: Scope, verb: Verb, answers: Sequence[Val]) -> Held:
    """The answers for the action's last parameter."""
    action, binder, sealed = verb.action, verb.several, s.sealed
    assert action is not None and binder is not None

    def write(s: Scope, words: list[Val]) -> None:
        s = evolve(s, me=s.me.within(0, s.unit.players - 1), sealed=sealed)
        slots = s.unit.forms[verb.key()].slots
        for parameter, slot, word in zip(action.parameters, slots, words, strict=True):
            s.names[parameter.name] = candidates.stand_in(s, slot, word)
        s.b.return_(series.ask(s, binder, None, s.me, Selection(s, action)).length)

    function = routine(s.unit, (binder, sealed), binder.span, verb.width, write)
    return definitions.returned(s, s.call(function, answers[: verb.width]), SMALLEST, LARGEST)


def _list_of(s: Scope, verb: Verb, words: Sequence[Val]) -> Held | None:
    if verb.several is None:
        return None
    (held,) = s.received([NUMBERS], words[verb.width :])
    assert isinstance(held, Held)
    return held


def attempt(unit: Unit, name: str, of_card: bool) -> Draft:
    """Carries out a move whose values are given, with none of the triggers and windows on it."""
    verb = legal_moves.verb_of(unit, name, of_card=of_card)
    names = [] if verb.action is None else d.parameter_names(verb.action)

    def write(s: Scope, words: list[Val]) -> None:
        s = s.acting(s.me.within(0, unit.players - 1))
        s.names.update(zip(names, s.received([*map(s.type, names)], words), strict=True))
        for part in _cost, _body:
            _part(s, verb, part, words)

    return routine(unit, ("attempt", verb.key()), verb.name.span, _words(verb), write)


def _words(verb: Verb) -> int:
    return verb.width + 2 * (verb.several is not None)


def _part(s: Scope, verb: Verb, of: Callable[[d.Action], t.Block], args: Sequence[Binding]) -> None:
    if verb.action is not None:
        blocks.body(s, of(verb.action))
    if any(of(block) for _, block in verb.blocks):
        s.call(_blocks_function(s.unit, verb, of), args)


def _performer(unit: Unit, verb: Verb) -> Draft:
    def write(s: Scope, words: list[Val]) -> None:
        _perform(s.acting(s.me.within(0, unit.players - 1)), verb, words[0], words[1:])

    return routine(unit, ("perform", verb.key()), verb.name.span, _words(verb) + 1, write)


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
        extras = [b.variable(answer) for answer in answers[verb.own : verb.width]]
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
            told = zip(form.slots, args, strict=False)
            fields = [
                events.Field(it.name, it.type, arg.within(*unit.bounds(it.type)))
                for it, arg in told
            ]
            _announce(s, form, fields)
    whole: list[Binding] = [*args]
    if verb.several is not None and (given := _list_of(s, verb, answers)):
        s.names[verb.several.written] = series.taken(s, verb.several, None, given)
        whole.append(s.names[verb.several.written])
    _part(s, verb, _cost, args)
    if action is None:
        _part(s, verb, _body, args)
    else:
        triggers.happen(s, action.name.text, cases, whole, lambda: _part(s, verb, _body, args))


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
        if declared.sheet:
            own, every = _by_kind(s, verb), range(len(s.unit.layout.kinds))
            yield block, s.b.lookup([own.get(number) is block for number in every], kind)
        else:
            yield block, kind.between(kinds.start, kinds.stop - 1)


def _by_kind(s: Scope, verb: Verb) -> dict[int, d.Action]:
    """A card of a sheet comes before the sheet, so its own block wins."""
    blocks = reversed(verb.blocks)
    return {kind: block for declared, block in blocks for kind in s.unit.kinds[declared]}


def _cases(s: Scope, verb: Verb, card: Val) -> list[tuple[Val, Form]]:
    """Each form that the move can have, and whether it has that one."""
    plain = s.unit.forms[verb.key()]
    forms = [plain] * len(s.unit.layout.kinds)
    for kind, block in _by_kind(s, verb).items():
        forms[kind] = s.unit.forms[verb.key(block)]
    number = s.b.lookup([form.number for form in forms], s.b.load(s.memory.kind, card))
    return [(number.eq(form.number), form) for form in dict.fromkeys(forms)]


def _announce(s: Scope, form: Form, fields: Sequence[events.Field]) -> None:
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

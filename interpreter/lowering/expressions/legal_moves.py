"""Lists the legal moves of an action, or of the blocks of one name that cards have.

One piece of code serves three ends: offering the moves, finding whether there is any, and, when
the machine is explaining, telling why each candidate fell out.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import takewhile

from attrs import evolve, frozen

from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.tree.checked import Local
from ....dsl.types import Basic, Type
from ...machine.instructions import Mode
from ...machine.linker import Draft
from ...program.sites import Form, Slot
from ..emit.operands import Val, Var
from ..emit.scope import Binding, Scope, routine
from ..emit.unit import Unit
from ..library import events, trials
from . import candidates, definitions, invariants, scalars, selections
from .candidates import Candidate


@frozen
class Verb:
    """With no action, it stands for `card.name`: its first parameter is that card."""

    name: t.Word
    action: d.Action | None
    blocks: tuple[tuple[d.Card, d.Action], ...]

    @property
    def own(self) -> int:
        """How many parameters come before those of a card's block."""
        return 1 if self.action is None else len(self.action.parameters)

    @property
    def width(self) -> int:
        return self.own + max((len(block.parameters) for _, block in self.blocks), default=0)

    @property
    def several(self) -> t.Binder | None:
        return None if self.action is None else self.action.several

    def key(self, block: d.Action | None = None) -> object:
        """Blocks with no parameters of their own share one form."""
        return self.name, self.action, block if block and block.parameters else None


def verb_of(unit: Unit, name: str, *, of_card: bool = False) -> Verb:
    blocks = tuple(unit.blocks.get(name, ()))
    if of_card:
        return Verb(blocks[0][1].name, None, blocks)
    action = unit.checked.actions[name]
    completed = action.parameters and unit.checked.types[action.parameters[0].name] is Basic.CARD
    return Verb(action.name, action, blocks if completed and not action.several else ())


Entry = tuple[Verb, list[Val]]


def entry_of(s: Scope, what: t.Invocation) -> Entry:
    verb = verb_of(s.unit, what.name.text, of_card=what.card is not None)
    written = [*([] if what.card is None else [what.card]), *what.args]
    types = parameter_types(s, verb, len(written))
    return verb, [scalars.evaluate(s, e, of) for e, of in zip(written, types, strict=True)]


def possible(s: Scope, what: t.Invocation) -> Val:
    return list_moves(s.acting(s.actor()), *entry_of(s, what), None)


def parameter_types(s: Scope, verb: Verb, count: int) -> list[Type]:
    """The types of the first parameters."""
    if verb.action is not None:
        return [s.type(binder.name) for binder in verb.action.parameters[:count]]
    return [Basic.CARD, *(s.type(p.name) for p in verb.blocks[0][1].parameters[: count - 1])]


def list_moves(s: Scope, verb: Verb, given: Sequence[Val], tag: int | None) -> Val:
    """Offers the moves, each answering with `tag` first. With no tag, only looks for one."""
    declare(s.unit, verb)
    preferred = s.b.val(0)
    if tag is not None:
        actions = [block for _, block in verb.blocks]
        for rank in range(_prefers(verb.action) + max(map(_prefers, actions), default=0)):
            trial = preferred | 1 << rank
            met = _call(s, verb, given, trial, None)
            preferred = preferred | met * (1 << rank)
    return _call(s, verb, given, preferred, tag)


def declare(unit: Unit, verb: Verb) -> None:
    """Has the verb's forms fixed, before any function that is asked for later is written."""
    _function(unit, verb, 1 if verb.action is None else 0, False)


def _prefers(action: d.Action | None) -> int:
    return 0 if action is None else sum(require.prefer for require in action.requires)


def _call(s: Scope, verb: Verb, given: Sequence[Val], preferred: Val, tag: int | None) -> Val:
    function = _function(s.unit, verb, len(given), tag is None)
    return s.call(function, [s.b.val(tag or 0), preferred, *given], shown=True).within(0, 1)


def _function(unit: Unit, verb: Verb, given: int, probing: bool) -> Draft:
    def write(s: Scope, words: list[Val]) -> None:
        s = s.acting(s.me.within(0, unit.players - 1))
        found = s.b.variable(False, 0, 1)
        actions = filter(None, [verb.action, *(block for _, block in verb.blocks)])
        demands = (it for action in actions for it in (*action.parameters, *action.requires))
        s = invariants.remembering(s, demands)
        _Lister(verb, probing, words[0], words[1].within(0, 2**62), words[2:], found).write(s)
        s.b.return_(found)

    return routine(unit, (verb.key(), given, probing), verb.name.span, given + 2, write)


@frozen
class _Lister:
    verb: Verb
    probing: bool
    tag: Val
    preferred: Val
    given: Sequence[Val]
    found: Var

    def write(self, s: Scope) -> None:
        verb = self.verb
        with self._first_part(s) as chosen:
            form = self._form(s, None, chosen)
            if not verb.blocks:
                self._complete(s, form, chosen, [verb.action])
                return
            card = self._card(s)
            kind = s.b.load(s.memory.kind, card)
            with s.b.block() as matched:
                for declared, block in verb.blocks:
                    kinds = s.unit.kinds[declared]
                    with s.b.if_(kind.between(kinds.start, kinds.stop - 1)):
                        inner = evolve(s, this=card)
                        with self._parameters(inner, block, chosen, block) as complete:
                            form = self._form(s, block, complete)
                            self._complete(inner, form, complete, [verb.action, block])
                        matched.leave()
                self._refuse(s, "unplayable", chosen, None)

    def _card(self, s: Scope) -> Val:
        if self.verb.action is None:
            return self.given[0].within(0, s.unit.layout.cards - 1)
        card = s.names[self.verb.action.parameters[0].name]
        assert isinstance(card, Val)
        return card

    @contextmanager
    def _first_part(self, s: Scope) -> Iterator[list[Candidate]]:
        if self.verb.action is not None:
            with self._parameters(s, self.verb.action, [], None) as chosen:
                yield chosen
            return
        slot = Slot("card", Basic.CARD, 0, len(s.unit.layout.kinds))
        with candidates.given(s, None, slot, self.given[0]) as card:
            yield [card]

    def _form(self, s: Scope, block: d.Action | None, chosen: Sequence[Candidate]) -> Form:
        slots = [candidate.slot for candidate in chosen]
        return s.unit.form(self.verb.key(block), self.verb.name, slots)

    @contextmanager
    def _parameters(
        self, s: Scope, action: d.Action, earlier: Sequence[Candidate], block: d.Action | None
    ) -> Iterator[list[Candidate]]:
        """Loops over the parameters, testing each requirement as soon as it can be."""
        chosen = list(earlier)
        known = s.unit.forms.get(self.verb.key(block))
        waiting = _early(s, action)
        with ExitStack() as nest:
            for index in range(len(action.parameters) + 1):
                unbound = {binder.name for binder in action.parameters[index:]}
                while waiting and not mentions(s, waiting[0], unbound):
                    nest.enter_context(self._required(s, action, waiting.pop(0), list(chosen)))
                if not unbound:
                    break
                binder, place = action.parameters[index], len(chosen)
                slot = None if known is None else known.slots[place]
                if slot is not None and place < len(self.given):
                    self._refuse(s, "outside", chosen, None)
                    loop = candidates.given(s, binder, slot, self.given[place])
                else:
                    self._refuse(s, "outside", chosen, binder.refusal)
                    nest.enter_context(s.temporaries())
                    parts = [*action.parameters[index:], *waiting]
                    fixed = {it.name for it in action.parameters[:index]}
                    s = invariants.remembering(s, parts, fixed)
                    s = invariants.marking(s, parts, binder.name, fixed)
                    loop = candidates.each(s, binder, None, slot)
                chosen.append(nest.enter_context(loop))
            yield chosen

    def _complete(
        self, s: Scope, form: Form, chosen: Sequence[Candidate], actions: list[d.Action | None]
    ) -> None:
        """Tests what needs the whole move."""
        with ExitStack() as nest:
            for action in filter(None, actions):
                if action.several is not None:
                    nest.enter_context(self._selected(s, action, chosen))
                    continue
                for require in action.requires[len(_early(s, action)) :]:
                    nest.enter_context(self._required(s, action, require, chosen))
            self._offer(s, form, chosen)

    @contextmanager
    def _selected(self, s: Scope, action: d.Action, chosen: Sequence[Candidate]) -> Iterator[None]:
        selection, labels = selections.Selection(s, action), [it.label for it in chosen]
        with s.temporaries():
            exists = selection.exists()
        with s.b.if_(exists) as branches:
            yield
            branches.otherwise()
            if not self.probing and action.several is not None:
                with s.b.if_(s.b.mode(Mode.EXPLAINING)), s.temporaries():
                    refuse(s, "outside", action.name.text, labels, action.several.refusal)
                    if selection.demands:
                        with s.b.if_((things := selection.example()).length > 0):
                            selection.explain(things, action.name.text, labels)

    @contextmanager
    def _required(
        self, s: Scope, action: d.Action, require: d.Require, chosen: Sequence[Candidate]
    ) -> Iterator[None]:
        earlier = action.requires[: action.requires.index(require)]
        rank = sum(it.prefer for it in earlier) + _prefers(self.verb.action) * (
            action is not self.verb.action
        )

        def evaluated() -> Val:
            args = [
                candidates.stand_in(s, it.slot, it.answer) for it in chosen if require.afterwards
            ]
            return holds(
                s, self.verb, require, [*args, *[s.b.val(0)] * (self.verb.width - len(args))]
            )

        waived = (self.preferred & 1 << rank).eq(0) if require.prefer else s.b.val(False)
        with s.b.if_(s.b.select(waived, lambda: True, evaluated)) as branches:
            yield
            branches.otherwise()
            s.mark(require)
            if not self.probing:
                blame(s, require, self.verb.name.text, [it.label for it in chosen])

    def _refuse(self, s: Scope, why: str, chosen: Sequence[Candidate], text: t.Text | None) -> None:
        if not self.probing:
            refuse(s, why, self.verb.name.text, [it.label for it in chosen], text)

    def _offer(self, s: Scope, form: Form, chosen: Sequence[Candidate]) -> None:
        if self.probing:
            s.b.return_(True)
            return
        answer = [self.tag, *(candidate.answer for candidate in chosen)]
        s.b.offer(
            candidates.move_id(form, chosen),
            [*answer, *[0] * (self.verb.width - len(chosen))],
            repeats=any(candidate.repeats for candidate in chosen),
        )
        self.found.set(True)


def _early(s: Scope, action: d.Action) -> list[d.Require]:
    """The requirements that can be tested before the move is whole."""
    if action.several is not None:
        return [it for it in action.requires if it not in selections.demands(s, action)]
    return list(takewhile(lambda it: not it.afterwards, action.requires))


def holds(s: Scope, verb: Verb, require: d.Require, args: Sequence[Binding]) -> Val:
    """`args` are those of the whole move, in case it is to be tried."""
    if not require.afterwards:
        return scalars.evaluate(s, require.condition)
    with s.temporaries():
        condition = _after_lets(s, require)
        with trials.after(s, s.unit.attempt(verb.name.text, verb.action is None), [*args]):
            return s.b.keep(scalars.evaluate(evolve(s, memo=None), condition))


def _after_lets(s: Scope, require: d.Require) -> t.Expr:
    """Works out the `let` lines above it, and gives the condition as it was written."""
    condition = require.condition
    while isinstance(condition, t.With):
        definitions.inside(s, condition)
        condition = condition.rest
    return condition


def blame(s: Scope, require: d.Require, name: str, labels: Sequence[Val]) -> None:
    """Tells why it is not met: in its own words, or else in those of the definition it names."""

    def follow(s: Scope, e: t.Expr, text: t.Text | None) -> None:
        body = definitions.body_of(s, e)
        if text is None and body and any(isinstance(it, t.Demand) for it in t.walk(body)):
            follow(definitions.inside(s, e), body, None)
        elif text is None and isinstance(e, t.Demand):
            with s.b.if_(scalars.evaluate(s, e.left)) as branches:
                follow(s, e.right, None)
                branches.otherwise()
                follow(s, e.left, e.refusal)
        elif not (isinstance(e, t.Boolean) and e.value):
            refuse(s, "unmet", name, labels, text, require.condition.span.text)

    if require.afterwards:
        refuse(s, "unmet", name, labels, require.refusal, require.condition.span.text)
        return
    with s.b.if_(s.b.mode(Mode.EXPLAINING)), s.temporaries():
        follow(s, _after_lets(s, require), require.refusal)


def refuse(
    s: Scope,
    why: str,
    name: str,
    labels: Sequence[Val],
    text: t.Text | None,
    rule: str | None = None,
) -> None:
    """When the machine is explaining, tells why the moves that start so are not listed."""
    with s.b.if_(s.b.mode(Mode.EXPLAINING)), s.temporaries():
        fields = [events.Field(f"#{n}", Basic.NUMBER, label) for n, label in enumerate(labels)]
        events.emit(
            s.unit,
            s.b,
            why if text is None else "refused" if why == "unmet" else "missing",
            name,
            fields=[*fields, *scalars.holes(s, text)],
            template=rule if text is None else text.template,
            depth=len(labels),
        )


def mentions(s: Scope, node: t.Node, names: set[t.Word]) -> bool:
    meanings = map(s.meaning, t.walk(node))
    return any(isinstance(meaning, Local) and meaning.word in names for meaning in meanings)

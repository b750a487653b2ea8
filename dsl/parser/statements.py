"""Builds the nodes of statements, and of the actions and phases whose blocks have an order."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from attrs import evolve

from ..diagnostics import Diagnostic
from ..source import Span
from ..tree import declarations as d
from ..tree import nodes as t
from .expressions import Expressions, first_string
from .lets import Lets
from .lexer import MOST_DEPTH, too_deep
from .parse_tree import Branch, Unbuildable, spanning

_MOST_COPIED = 200_000  # characters of a file's `let` lines
_PLACES = {
    "require": (
        "must come first in an action or a card's block",
        "only `let` may stand above it; elsewhere, use `if`",
    ),
    "cost": ("must come once in an action, after its requirements and before the rest", ""),
    "turns": ("must be the last statement of a phase, outside any other block", ""),
    "else": ("has no `if`, `choose`, `chooses`, `roll` or `pick` just above it", "line them up"),
}


def _misplaced(branch: Branch) -> Diagnostic:
    keyword = branch.tokens()[0]
    rule, hint = _PLACES[branch.rule]
    return Diagnostic(keyword.span, "misplaced", f"`{keyword.text}` {rule}", hint)


def _takes_else(branch: Branch) -> bool:
    if branch.rule == "else":
        return bool(branch.parts[0].parts)
    return branch.rule in ("if", "choose", "selection", "broken")


def _lead(lines: Sequence[Branch]) -> int:
    """How many lines of an action come before its body."""
    lead, paid = 0, False
    for number, line in enumerate(lines):
        if line.rule == "let" and not paid:
            continue
        if line.rule in ("require", "cost") and not paid:
            lead, paid = number + 1, line.rule == "cost"
        elif line.rule == "broken" or (line.rule == "else" and lines[number - 1].rule == "broken"):
            lead += lead == number
        else:
            break
    return lead


class Statements(Expressions):
    _copied = 0
    variables: frozenset[str] = frozenset()  # those of this file that are named with no dot

    def block(self, branch: Branch) -> t.Block:
        with self.deeper(branch):
            return self._statements(branch.parts)

    def action(self, branch: Branch) -> d.Action:
        """From an `action` or a card's `own_block`."""
        choices, *beside, block = branch.parts
        lines = block.parts
        lead = _lead(lines)
        requires: list[d.Require] = []
        cost: t.Block = ()
        broken: list[t.Broken] = []
        lets = Lets(self._count_copy)
        with self.deeper(block, sum(line.rule == "let" for line in lines[:lead])):
            for line in lines[:lead]:
                if line.rule == "cost":
                    cost = self.block(line.parts[0])
                elif line.rule == "else":
                    broken.append(line.broken())
                elif isinstance(built := self.attempt(self._leading, line), d.Require):
                    requires.append(lets.in_require(built))
                elif isinstance(built, t.Let):
                    lets.add(built)
                else:
                    broken.append(built)
        with self.deeper(block):
            body = (*broken, *self._statements(lines[lead:], after_broken=bool(broken)))
        cost, body = lets.in_blocks(cost, body)
        binders = [*map(self.binder, choices.parts)]
        several = binders.pop() if beside and binders and binders[-1].several else None
        if stray := next((binder for binder in binders if binder.several), None):
            message = "only the last parameter of an `action` can take several things"
            hint = "ask for them in the block, as in `me chooses 2 gifts in me.hand`"
            raise Unbuildable(Diagnostic(stray.span, "misplaced", message, hint))
        other = beside[0].name if beside and beside[0].names else None
        parts = (*binders,), other, (*requires,), cost, body, several
        return d.Action(branch.span, branch.name, *parts)

    def _leading(self, line: Branch) -> d.Require | t.Let:
        if line.rule == "require":
            return self.require(line)
        return t.Let(line.span, line.name, self.expr(line.parts[0]))

    def _count_copy(self, line: t.Let) -> None:
        self._copied += len(line.span.text)
        if self._copied > _MOST_COPIED:
            message = "too many requirements use long `let` lines"
            raise Unbuildable(Diagnostic(line.name.span, "too-big", message, "use a `define`"))

    def require(self, branch: Branch) -> d.Require:
        condition, refusal = branch.parts
        flags = "prefer" in branch.keywords, "afterwards" in branch.keywords
        return d.Require(branch.span, self.expr(condition), self.first_text(refusal), *flags)

    def value(self, branch: Branch, lines: Sequence[Branch]) -> t.Expr:
        """Of a definition that is written as a block."""
        with self.deeper(branch, len(lines)):
            parts: list[t.Statement | d.Require] = []
            for is_require, run in groupby(lines, lambda line: line.rule == "require"):
                if is_require:
                    parts += (self.attempt(self._plain_require, line) for line in run)
                else:
                    parts += self._statements([*run])
            return _given(tuple(parts))

    def _plain_require(self, branch: Branch) -> d.Require:
        """One that stands outside an action."""
        if word := next((it for it in ("prefer", "afterwards") if it in branch.keywords), None):
            message = f"`{word}` must come first in an action or a card's block"
            raise Unbuildable(Diagnostic(branch.tokens()[0].span, "misplaced", message))
        return self.require(branch)

    def phase(self, branch: Branch) -> d.Phase:
        lines = branch.parts[0].parts
        last = max((i for i, line in enumerate(lines) if line.rule != "broken"), default=0)
        turns = lines.pop(last) if lines[last].rule == "turns" else None
        with self.deeper(branch):
            body = self._statements(lines)
            return d.Phase(branch.span, branch.name, body, self._turns(turns) if turns else None)

    def _turns(self, branch: Branch) -> d.Turns:
        *clauses, block = branch.parts
        first, where, until = map(self.optional, clauses)
        return d.Turns(branch.span, first, where, until, self.block(block))

    def _statements(self, lines: Sequence[Branch], *, after_broken: bool = False) -> t.Block:
        chains: list[list[Branch]] = []
        for line in lines:
            if line.rule == "else" and chains and _takes_else(chains[-1][-1]):
                chains[-1].append(line)
            else:
                chains.append([line])
        built: list[t.Statement] = []
        for head, *elses in chains:
            if head.rule == "else" and after_broken and not built:
                statement: t.Statement = head.broken()
            else:
                statement = self.attempt(partial(self._chain, elses=elses), head)
            built.append(statement)
            if isinstance(statement, t.Broken):
                built += [line.broken() for line in elses]
        return tuple(built)

    def _chain(self, head: Branch, elses: Sequence[Branch]) -> t.Statement:
        """A statement with the `else` lines that follow it."""
        if len(elses) > MOST_DEPTH:
            raise Unbuildable(too_deep(elses[MOST_DEPTH].span))
        statement = self._statement(head)
        if elses and isinstance(statement, t.If | t.Choose | t.Chooses | t.Chance):
            span = spanning(statement.span, elses[-1].span)
            return evolve(statement, span=span, otherwise=self._otherwise(elses))
        return statement

    def _otherwise(self, elses: Sequence[Branch]) -> t.Block:
        if not elses:
            return ()
        guard, block = elses[0].parts
        if not guard.parts:
            return self.block(block)
        with self.deeper(elses[0]):
            span, condition = spanning(guard.span, elses[-1].span), self.expr(guard.parts[0])
            return (t.If(span, condition, self.block(block), self._otherwise(elses[1:])),)

    def _statement(self, branch: Branch) -> t.Statement:
        span, parts = branch.span, branch.parts
        match branch.rule:
            case "if":
                return t.If(span, self.expr(parts[0]), self.block(parts[1]), ())
            case "for":
                return self._for(branch, parts)
            case "together":
                return t.Together(span, self.binder(parts[0]), self.block(parts[1]))
            case "while":
                return t.While(span, self.expr(parts[0]), self.block(parts[1]))
            case "repeat":
                times = self.optional(parts[0]) if len(parts) == 2 else None
                return t.Repeat(span, times, self.block(parts[-1]))
            case "as":
                return t.As(span, self.expr(parts[0]), self.block(parts[1]))
            case "selection":
                return self._selection(branch)
            case "choose":
                return t.Choose(span, self.invocations(branch), _ranks(branch), None)
            case "do":
                return t.Do(span, self.invocation(parts[0]), next(iter(branch.names), None))
            case "move":
                return t.Move(span, self.expr(parts[0]), self._destination(parts[1]))
            case "deal":
                return self._deal(branch)
            case "measure":
                return self.measure(branch)
            case rule if rule in _PLACES:
                raise Unbuildable(_misplaced(branch))
            case _:
                return self._simple(branch, [self.expr(part) for part in parts])

    def measure(self, branch: Branch) -> t.Measure:
        *player, value = map(self.expr, branch.parts)
        name, adds = first_string(branch) or "", "+=" in branch.keywords
        return t.Measure(
            branch.span, player[0] if player else None, name, value, adds, self.title(branch)
        )

    def _for(self, branch: Branch, parts: Sequence[Branch]) -> t.For:
        """Each binder is a loop inside the one before."""
        first, *rest = parts
        with self.deeper(first, len(rest) > 1):
            body = (self._for(rest[0], rest),) if rest[1:] else self.block(rest[0])
        return t.For(spanning(branch.span, rest[-1].span), self.binder(first), body)

    def _simple(self, branch: Branch, values: Sequence[t.Expr]) -> t.Statement:
        span, first = branch.span, values[0] if values else None
        match branch.rule:
            case "let":
                return t.Let(span, branch.name, values[0])
            case "assign":
                return t.Assign(
                    span, values[0], branch.which("=", "+=", "-=", "*=", "/="), values[1]
                )
            case "give":
                return t.Give(span, values[0])
            case "swap":
                return _swap(span, values[0])
            case "pass":
                me = t.Name(branch.tokens()[0].span, "me")
                return t.Pass(span, t.Member(branch.name.span, me, branch.name), values[0])
            case "list_edit":
                return t.ListEdit(span, branch.which("add", "remove"), *values)
            case "gather":
                return t.Gather(span, values[0])
            case "shuffle":
                return t.Shuffle(span, values[0])
            case "show":
                return t.Show(span, values[0], values[1] if values[1:] else None)
            case "say":
                text = self.text(branch.tokens("STRING")[0])
                return t.Say(span, text, first)
            case "score":
                return t.Score(span, values[0], first_string(branch), values[1], self.title(branch))
            case "eliminate":
                return t.Eliminate(span, values[0])
            case "end":
                return t.End(span, branch.which("turn", "phase", "game"), first)
            case "go_to":
                return t.GoTo(span, branch.name)
            case _:
                return t.Simple(span, branch.which("cancel", "stop", "nothing", "loop"))

    def _selection(self, branch: Branch) -> t.Chooses | t.Chance:
        head, *block = branch.parts
        span, secretly = branch.span, "secretly" in head.keywords
        body = self.block(block[0]) if block else None
        if head.rule == "chance":
            return self._chance(branch, head, body)
        player, choice, *again = head.parts
        times, up_to = self.optional(again[0]) if again else None, "up" in head.keywords
        binder = self.binder(choice)
        if binder.several and again:
            message = "this says how many twice"
            raise Unbuildable(Diagnostic(again[0].span, "repeated", message, "keep one of them"))
        return t.Chooses(span, self.expr(player), secretly, binder, times, up_to, body, None)

    def _chance(self, branch: Branch, head: Branch, body: t.Block | None) -> t.Chance:
        parts = head.parts
        target = self.expr(parts.pop()) if "into" in head.keywords else None
        binder = self.binder(parts[-1])
        if parts[1:]:
            binder = self.several(parts[0], binder)
        if binder.several and binder.several.fewest is not binder.several.most:
            message = "chance takes an exact number of things"
            raise Unbuildable(
                Diagnostic(parts[0].span, "syntax", message, "as in `roll 2 dice in 1..6`")
            )
        name = binder.written
        if target is None and binder.several and name.text in self.variables:
            target = t.Name(name.span, name.text)
        if target is not None:
            value = t.Name(name.span, name.text)
            body = (t.Assign(target.span, target, "=", value), *(body or ()))
        secretly = "secretly" in head.keywords
        return t.Chance(branch.span, head.which("roll", "pick"), secretly, binder, body, None)

    def _deal(self, branch: Branch) -> t.Deal:
        written, *kinds, origin, destination = branch.parts
        amount, kind = self.optional(written), self._kind(kinds[0]) if kinds else None
        if not kinds and isinstance(amount, t.Index):  # `move 2 [A, B] from` reads as an index
            span = spanning(amount.indices[0].span, amount.indices[-1].span)
            kind, amount = t.ListOf(span, amount.indices), amount.owner
            amount = None if isinstance(amount, t.Name) and amount.text == "all" else amount
        elif not (kinds or amount is None or isinstance(amount, t.Number)):
            hint = "write `move card to pile`, or say how many, as in `move 1 Coin from a to b`"
            raise Unbuildable(
                Diagnostic(branch.tokens()[1].span, "syntax", "expected `to`, not `from`", hint)
            )
        to = self._destination(destination)
        return t.Deal(branch.span, amount, "up" in written.keywords, kind, self.expr(origin), to)

    def _kind(self, branch: Branch) -> t.Expr | None:
        first, *members = branch.names
        with self.deeper(branch, 1 + len(members)):
            kind: t.Expr = t.Name(first.span, first.text)
            for given in branch.parts:
                kind = t.Call(spanning(first.span, given.span), first, self.arguments(given))
            for member in members:
                kind = t.Member(spanning(first.span, member.span), kind, member)
        return None if isinstance(kind, t.Name) and kind.text in ("card", "cards") else kind

    def _destination(self, branch: Branch) -> t.Destination:
        zone, *depth = map(self.expr, branch.parts)
        under = "under" in branch.keywords
        return t.Destination(branch.span, zone, depth[0] if depth else None, under)


def _ranks(choose: Branch) -> tuple[int, ...]:
    ranks, rank = [], 0
    for child in choose.children:
        if isinstance(child, Branch):
            ranks.append(rank)
        else:
            rank += child.value.text == "else"
    return tuple(ranks)


def _swap(span: Span, zones: t.Expr) -> t.Swap:
    if isinstance(zones, t.Binary) and zones.operator == "and":
        return t.Swap(span, zones.left, zones.right)
    hint = "as in `swap me.hand and target.hand`"
    raise Unbuildable(Diagnostic(zones.span, "syntax", "`swap` takes two zones", hint))


def _given(block: tuple[t.Statement | d.Require, ...]) -> t.Expr:
    """What a block of `let`, `if`, `require` and `give` comes to."""
    first, rest = block[0], block[1:]
    span = spanning(first.span, block[-1].span)
    match first:
        case t.Give() if not rest:
            return first.value
        case d.Require():
            then = _given(rest) if rest else t.Boolean(span, True)
            return t.Demand(span, "and", first.condition, then, first.refusal)
        case t.Let() if rest:
            return t.With(span, first.name, first.value, _given(rest))
        case t.If() if rest or first.otherwise:
            others = _given(first.otherwise + rest)
            return t.Conditional(span, first.condition, _given(first.body), others)
        case t.Give():
            place, message = rest[0].span, "this is never reached, as it comes after `give`"
        case t.Let() | t.If():
            place, message = first.span, "a definition must `give` a value after this"
        case t.Broken():
            return t.NoneValue(span)
        case _:
            place, message = (
                first.span,
                "a definition can hold only `let`, `if`, `require` and `give`",
            )
    raise Unbuildable(Diagnostic(place, "misplaced", message))

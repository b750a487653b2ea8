"""Builds the nodes of a file's declarations."""

from collections.abc import Iterator, Sequence
from typing import Literal

from attrs import evolve

from ..diagnostics import Diagnostic, suggestion
from ..tree import declarations as d
from ..tree import nodes as t
from .expressions import first_number, first_string, literal, number
from .parse_tree import Branch, Unbuildable
from .scenarios import Scenarios
from .statements import Statements

_Member = d.Zone | d.Variable | d.Note | d.FinalMeasure | d.Sight
_WINDOW_LINES = {"opens": "`before` or `after`", "ask": "`ask`", "offer": "`offer`"}


class Declarations(Statements):
    def __init__(self) -> None:
        super().__init__()
        self._scenarios = Scenarios(self)
        self._built: list[d.Declaration] = []

    def file(self, branch: Branch) -> tuple[d.Declaration, ...]:
        self.variables = frozenset(_plain_variables(branch))
        for part in branch.parts:
            self._built.append(self.attempt(self._declaration, part))
        return tuple(sorted(self._built, key=lambda declaration: declaration.span.line))

    def _declaration(self, branch: Branch) -> d.Declaration:
        span, parts = branch.span, branch.parts
        match branch.rule:
            case "each":
                return self._each(branch)
            case "board":
                return self._board(branch)
            case "variable":
                return self._variable(branch, "game")
            case "note":
                return self._note(branch, "game")
            case "measure":
                return self._final_measure(branch, "game")
            case "define":
                return self._define(branch)
            case "change":
                return d.Change(span, self._changeable(parts[0]))
            case "card" | "sheet" | "zone" | "action":
                return self._changeable(branch)
            case "effect":
                return d.Effect(span, branch.name, self._parameters(parts[0]), self.block(parts[1]))
            case "trigger":
                return self._trigger(branch)
            case "window":
                return self._window(branch)
            case "phase":
                return self.phase(branch)
            case "winner":
                return d.Winner(span, tuple(map(self._criterion, parts)))
            case "payoff":
                return d.Payoff(span, self.expr(parts[0]), self.optional(parts[1]))
            case "always":
                return d.Always(span, first_string(branch) or "", self.expr(parts[0]))
            case "require":
                return self._plain_require(branch)
            case "scenario":
                return self._scenarios.scenario(branch)
            case _:
                return _heading(branch)

    def _each(self, branch: Branch) -> d.Each:
        board = branch.name if branch.names else None
        scope: d.Scope = "game" if board else branch.which("player", "turn", "card")

        def member(part: Branch) -> _Member:
            built = self._member(part, scope)
            if board is None or not isinstance(built, d.Zone | d.Variable):
                return built
            if built.indices:
                message = f"what each {board.text} has cannot have indices of its own"
                raise Unbuildable(Diagnostic(built.indices[0].span, "misplaced", message))
            return evolve(built, indices=(board,), index_names=(None,))

        members = [self.attempt(member, part) for part in branch.parts[0].parts]
        return d.Each(branch.span, scope, board, tuple(members))

    def _board(self, branch: Branch) -> d.Board | t.Broken:
        first = branch.parts[0]
        if first.rule != "shape":
            lines = first.parts if first.rule == "links" else branch.parts
            if any(line.rule == "broken" for line in lines):
                return branch.broken()
            roads = tuple(road.names for road in lines)
            return d.Board(branch.span, branch.name, "places", (), roads)
        size = tuple(map(self.expr, first.parts))
        return d.Board(branch.span, branch.name, first.which("grid", "hexagons"), size, ())

    def _changeable(self, branch: Branch) -> d.Define | d.Card | d.Zone | d.Action:
        match branch.rule:
            case "card" | "sheet":
                return self._card(branch)
            case "zone":
                return self._zone(branch, "game")
            case "action":
                return self.action(branch)
            case _:
                return self._define(branch)

    def _define(self, branch: Branch) -> d.Define:
        definition = branch.parts[0] if branch.rule == "define" else branch
        parameters, *lines = definition.parts
        value = self.expr(lines[0]) if "=" in definition.keywords else self.value(branch, lines)
        return d.Define(branch.span, definition.name, self._parameters(parameters), value)

    def _parameters(self, branch: Branch) -> tuple[d.Parameter, ...]:
        return tuple(
            d.Parameter(part.span, part.name, self.type(part.parts[0]) if part.parts else part.name)
            for part in branch.parts
        )

    def _criterion(self, branch: Branch) -> d.Criterion:
        value = self.expr(branch.parts[0])
        if not branch.keywords:
            return d.Criterion(branch.span, None, value)
        order: Literal["highest", "lowest"] = branch.which("highest", "lowest")
        return d.Criterion(branch.span, order, value)

    def _member(self, branch: Branch, scope: d.Scope) -> _Member:
        match branch.rule:
            case "zone":
                return self._zone(branch, scope)
            case "variable":
                return self._variable(branch, scope)
            case "note":
                return self._note(branch, scope)
            case "measure":
                return self._final_measure(branch, scope)
            case _:
                return self._sight(branch.parts[0])

    def _once(self, branches: Sequence[Branch], rule: str) -> Branch | None:
        """The one of `branches` that is a `rule`. A second is an error."""
        found = [branch for branch in branches if branch.rule == rule]
        for extra in found[1:]:
            message = f"`{' '.join(filter(str.isalpha, extra.keywords[:2]))}` may stand here once"
            self.errors.append(Diagnostic(extra.span, "repeated", message, "keep one of them"))
        return found[0] if found else None

    def _zone(self, branch: Branch, scope: d.Scope) -> d.Zone:
        indices, *traits = branch.parts
        ordered, sight, holds, top_key = (
            self._once(traits, rule) for rule in ("ordered", "sight", "holds", "top_key")
        )
        return d.Zone(
            branch.span,
            branch.name,
            tuple(self.plain_type(index.parts[0]) for index in indices.parts),
            first_string(branch),
            scope,
            ordered is not None,
            self._sight(sight) if sight else None,
            self.optional(holds) if holds else None,
            tuple(self._never(trait) for trait in traits if trait.rule == "never"),
            first_string(top_key) if top_key else None,
            _index_names(indices),
        )

    def _never(self, branch: Branch) -> d.Never:
        kinds, *unless = map(self.expr, branch.parts)
        return d.Never(branch.span, kinds, unless[0] if unless else None)

    def _sight(self, branch: Branch) -> d.Sight:
        audience, guard = branch.parts
        word = audience.name.text if audience.rule == "name" else ""
        if word in ("all", "nobody"):
            return d.Sight(branch.span, "all" if word == "all" else "nobody", self.optional(guard))
        return d.Sight(branch.span, self.expr(audience), self.optional(guard))

    def _variable(self, branch: Branch, scope: d.Scope) -> d.Variable:
        indices, stated, initial, *traits = branch.parts
        sight = self._once(traits, "sight")
        return d.Variable(
            branch.span,
            branch.name,
            tuple(self.plain_type(index.parts[0]) for index in indices.parts),
            scope,
            self.type(stated.parts[0]) if stated.parts else None,
            self.optional(initial),
            self._sight(sight) if sight else None,
            self._once(traits, "until_moved") is not None,
            _index_names(indices),
        )

    def _final_measure(self, branch: Branch, scope: d.Scope) -> d.FinalMeasure:
        measure = self.measure(branch)
        if scope == "player" and measure.player is None:
            measure = evolve(measure, player=t.Name(branch.tokens()[0].span, "me"))
        return d.FinalMeasure(branch.span, scope, measure)

    def _note(self, branch: Branch, scope: d.Scope) -> d.Note:
        text = self.text(branch.tokens("STRING")[0])
        return d.Note(branch.span, scope, text, self.optional(branch.parts[0]))

    def _card(self, branch: Branch) -> d.Card:
        sheet, lines, labels, generators = None, branch.parts, [], []
        if branch.rule == "sheet":
            sheet = d.SheetName(branch.tokens("STRING")[0].span, first_string(branch) or "")
        else:
            labels, generators, lines = lines[0].tokens("STRING"), lines[1].parts, lines[2:]
        traits = [trait for line in lines if line.rule == "traits" for trait in line.parts]
        members = [self.attempt(self._card_line, line) for line in lines if line.rule != "traits"]
        # A card has no place for a broken line, so it stands among the declarations.
        self._built += [member for member in members if isinstance(member, t.Broken)]
        return d.Card(
            branch.span,
            branch.name,
            tuple(map(self.text, labels)),
            tuple(map(self.binder, generators)),
            tuple(self.expr(trait.parts[0]) for trait in traits if trait.rule == "copies"),
            tuple(
                d.Attribute(trait.span, trait.name, self.optional(trait))
                for trait in traits
                if trait.rule == "attribute"
            ),
            tuple(member for member in members if isinstance(member, d.Action)),
            tuple(member for member in members if isinstance(member, d.Trigger)),
            tuple(member for member in members if isinstance(member, d.Variable)),
            tuple(member for member in members if isinstance(member, d.Sight)),
            sheet,
        )

    def _card_line(self, branch: Branch) -> t.Node:
        if branch.rule == "own_block":
            return self.action(branch)
        return self._trigger(branch) if branch.rule == "trigger" else self._member(branch, "card")

    def _trigger(self, branch: Branch) -> d.Trigger:
        events, bound, lying, guard, block = branch.parts
        return d.Trigger(
            branch.span,
            branch.which("before", "after", "instead"),
            events.names,
            bound.parts[0].names if bound.parts else (),
            self.optional(lying),
            self.optional(guard),
            self.block(block),
        )

    def _window(self, branch: Branch) -> d.Window | t.Broken:
        lines = branch.parts
        if any(line.rule == "broken" for line in lines):
            return branch.broken()
        opens, ask, offer = found = [self._once(lines, rule) for rule in _WINDOW_LINES]
        if not (opens and ask and offer):
            lacking = list(_WINDOW_LINES.values())[found.index(None)]
            message = f"this window has no {lacking} line"
            raise Unbuildable(Diagnostic(branch.name.span, "incomplete-window", message))
        events, guard = opens.parts
        return d.Window(
            branch.span,
            branch.name,
            opens.which("before", "after"),
            events.names,
            self.optional(guard),
            self.expr(ask.parts[0]),
            "until" in ask.keywords,
            self.invocations(offer.parts[0]),
        )


def _plain_variables(file: Branch) -> Iterator[str]:
    for line in file.parts:
        of_turn = line.rule == "each" and "turn" in line.keywords
        members = line.parts[0].parts if of_turn else [line]
        yield from (member.name.text for member in members if member.rule == "variable")


def _index_names(indices: Branch) -> tuple[t.Word | None, ...]:
    return tuple(next(iter(index.names), None) for index in indices.parts)


def _heading(branch: Branch) -> d.Declaration:
    span = branch.span
    match branch.rule:
        case "language":
            return d.Language(span, first_number(branch))
        case "title":
            return d.Title(span, first_string(branch) or "", "library" in branch.keywords)
        case "use":
            return d.Use(span, branch.parts[0].names)
        case "extends":
            return d.Extends(span, first_string(branch) or "")
        case "players":
            counts = branch.tokens("NUMBER")
            return d.Players(span, number(counts[0]), number(counts[-1]))
        case "enum":
            return d.Enum(span, branch.name, branch.parts[0].names)
        case _:
            return _option(branch)


def _option(branch: Branch) -> d.Option:
    *listed, last = branch.parts
    if not listed:
        default = literal(last)
        if isinstance(default, bool):
            return d.Option(branch.span, branch.name, (False, True), default)
        example = f"1..100 = {default}" if isinstance(default, int) else f"{default}, other"
        hint = f"as in `option {branch.name.text}: {example}`"
        message = "an option that is not `true` or `false` must list its values"
        raise Unbuildable(Diagnostic(last.span, "bad-option", message, hint))
    values = _option_values(listed[0])
    default = literal(last.parts[0]) if last.parts else values[0]
    if type(default) is not type(values[0]) or default not in values:
        written = last.parts[0].span
        hint = suggestion(written.text, [part.span.text for part in listed[0].parts])
        message = f"the default `{written.text}` is not among the option's values"
        hint = hint if isinstance(default, str) else ""
        raise Unbuildable(Diagnostic(written, "bad-option", message, hint))
    return d.Option(branch.span, branch.name, values, default)


def _option_values(branch: Branch) -> range | tuple[bool, ...] | tuple[int, ...] | tuple[str, ...]:
    values = [literal(part) for part in branch.parts]
    words = tuple(value for value in values if isinstance(value, str))
    numbers = tuple(value for value in values if type(value) is int)
    if branch.rule == "value_range":
        if len(numbers) == 2 and numbers[0] <= numbers[1]:
            return range(numbers[0], numbers[1] + 1)
        message = "an option's range must go from a number up to another"
    elif len(values) not in (len(words), len(numbers)):
        message = "an option lists only numbers or only words; a switch is `option name = false`"
    elif len(set(values)) < len(values):
        message = "an option may list a value only once"
    else:
        return words or numbers
    raise Unbuildable(Diagnostic(branch.span, "bad-option", message))

"""What a playtest has found, and the scenarios that show it."""

import re
from collections.abc import Callable, Iterable, Sequence, Set
from contextlib import suppress

from attrs import evolve, frozen

from ...dsl.diagnostics import Diagnostic, RulesError
from ...dsl.source import Span
from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ..base.errors import RuleFault, StepsFault
from ..base.values import Move
from ..game.game import Game
from ..game.inspection import moment_of, without_past
from ..game.ruleset import Ruleset, book_of
from ..scenarios.coverage import Coverage, rule_nodes
from ..scenarios.runner import Outcome
from ..scenarios.scripts import Script, outcomes, written
from .clock import Clock, Costly
from .shrinker import Scripts, Showing, shrunk

_PASSES_IMPLIED = 100
_CALLS_SHOWN = 4
_OPTION = re.compile(r"^ *given option .*\n", re.MULTILINE)


@frozen
class Finding(Diagnostic):
    """`scenario` has been run, and fails. It is empty where no scenario can show the finding."""

    scenario: str = ""

    def __str__(self) -> str:
        shown = Diagnostic.__str__(self)
        return f"{shown}\n{self.scenario}" if self.scenario else shown


def verified(rules: Ruleset, text: str, wanted: Callable[[list[Outcome]], bool]) -> str:
    """The scenarios without the options that they do not need, or nothing if they show nothing.

    Options are dropped from the text, since each set of them numbers cards and moves anew.
    """

    def shows(candidate: str) -> bool:
        try:
            return wanted(outcomes(rules, candidate))
        except RulesError:
            return False

    options = list(dict.fromkeys(_OPTION.findall(text)))
    if shows(plain := _OPTION.sub("", text)):
        return plain
    if not options or not shows(text):
        return ""
    for option in options if len(options) > 1 else ():
        if shows(shorter := text.replace(option, "")):
            text = shorter
    return text


def is_legal(game: Game, move: Move) -> bool:
    return move.id in moment_of(game).ids


def implied_pass(game: Game) -> Move | None:
    decision = moment_of(game).decision
    return game.parse("pass") if decision is not None and decision.window else None


def refusals(rules: Ruleset) -> frozenset[Span]:
    """The marks that are not those of statements."""
    return frozenset(n.span for n in rule_nodes(book_of(rules).checked) if isinstance(n, d.Require))


def forgetful(game: Game) -> Game:
    """The game without its past, which in traced rules is large, and counts against a limit."""
    return without_past(game)


def fault_finding(fault: RuleFault, scripts: Sequence[Script], clock: Clock) -> Finding:
    """`scripts` all lead to the fault in the game that had it; the shortest comes first."""
    finding = _described(fault)
    for script in scripts:
        attempt = _FaultAttempt(script.rules, fault, clock)
        if not isinstance(fault, StepsFault):  # which is slow to repeat
            showing = None
            with suppress(Costly):
                showing = attempt((script,))
            if showing is None:
                continue
            (script,) = shrunk(showing, attempt)
        if text := _fault_scenario(fault, script):
            return evolve(finding, scenario=text)
    return finding


def _described(fault: RuleFault) -> Finding:
    lines = dict.fromkeys(_line(call, fault.span) for call in fault.calls)
    hint = f"reached from {', '.join(list(lines)[:_CALLS_SHOWN])}" if lines else ""
    code = "endless-loop" if "an endless loop" in fault.message else "rule-fault"
    if fault.message.startswith("this should always hold"):
        code = "broken-always"
    elif fault.message.endswith("has no legal move here"):
        code, hint = "stuck-seat", "add an `else:` block, or an action that is always legal"
    return Finding(fault.span, code, fault.message, hint)


def _line(span: Span, beside: Span) -> str:
    return f"line {span.line}" + f" of {span.source.name}" * (span.source is not beside.source)


def _fault_scenario(fault: RuleFault, script: Script) -> str:
    def fails(ran: list[Outcome]) -> bool:
        # A loop that rolls never spends its budget in a scenario, where each roll is a halt.
        looping = isinstance(fault, StepsFault) and "passes and picks" in (ran[0].failure or "")
        return ran[0].span == fault.span or looping

    title = f"line {fault.line} does not fail"
    text = written(script, title, ["expect true    # no rule fails on the way here"], closing=True)
    # Only a step about moves goes on through rolls that are left to the seed.
    return verified(script.rules, text, fails) or verified(
        script.rules, written(script, title, ["expect player 0 is asked"]), fails
    )


class _FaultAttempt:
    """Plays those moves of a script that are still legal, with the passes that they need."""

    def __init__(self, rules: Ruleset, fault: RuleFault, clock: Clock) -> None:
        self._fault = fault
        self._clock = clock
        self._refusals = refusals(rules)

    def __call__(self, scripts: Scripts) -> Showing | None:
        (script,) = scripts
        made, coverage = list[Move](), Coverage(script.rules)
        try:
            coverage.add(game := script.begin())
            for wanted in (*script.moves, None):
                for move in self._moves(game := forgetful(game), wanted):
                    self._clock.check()
                    made.append(move)
                    game.play(move)
                    coverage.add(game)
        except RuleFault as fault:
            if fault.args == self._fault.args:
                statements = frozenset(coverage.marks() - self._refusals)
                return Showing((evolve(script, moves=tuple(made)),), statements)
            if isinstance(fault, StepsFault):
                raise Costly from None
        return None

    @staticmethod
    def _moves(game: Game, move: Move | None) -> Iterable[Move]:
        for _ in range(_PASSES_IMPLIED):
            if move is not None and is_legal(game, move):
                yield move
                break
            if (passing := implied_pass(game)) is None:
                break
            yield passing


def endless_finding(late: Game, ran: Set[Span], script: Script, moves: int) -> Finding:
    """`ran` is what the end of a game ran, and `script` is its last turn."""
    nodes = list(rule_nodes(book_of(late.rules).checked))
    span = _blamed(late, nodes, ran)
    exits = [n.span for n in nodes if isinstance(n, t.End) and n.what == "game"]
    unused = ", ".join(_line(each, span) for each in exits if each not in ran)
    hint = f"it does not come to the `end game` of {unused}" if unused else "can this ever stop?"
    ending = "expect winners: nobody    # it should be over by now: say who has won"
    text = written(script, "the game comes to an end", [ending], closing=True)
    text = verified(script.rules, text, lambda ran: "is not over" in (ran[0].failure or ""))
    message = f"a game is still going on after {moves:,} moves"
    return Finding(span, "endless-game", message, hint, "warning", text)


def _blamed(late: Game, nodes: Sequence[t.Node], ran: Set[Span]) -> Span:
    """The outermost loop that still goes round: of phases, of turns, or within a turn."""
    phases = {phase.name.text: phase for phase in book_of(late.rules).checked.phases}
    order, decision = list(phases), moment_of(late).decision
    jumps = [node for node in nodes if isinstance(node, t.GoTo) and node.span in ran]
    if jumps:
        return min(jumps, key=lambda jump: order.index(jump.phase.text)).span
    turns = phases[late.view(None).phase].turns
    if turns is not None and turns.body[0].span in ran:
        return turns.span
    assert decision is not None
    loops = [
        loop.span
        for loop in nodes
        if isinstance(loop, t.While | t.Repeat) and loop.span not in ran
        if loop.body[0].span in ran
    ]
    return loops[0] if loops else decision.span

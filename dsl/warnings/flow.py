"""Phases that are never reached, games that cannot end, and games with nothing to play for."""

from collections.abc import Iterator
from itertools import pairwise

from ..diagnostics import Diagnostic
from ..tree import declarations as d
from ..tree import nodes as t
from ..tree.checked import Builtin
from .call_graph import CallGraph, Part, reached, warning


def warnings(graph: CallGraph) -> Iterator[Diagnostic]:
    yield from _payoff(graph)
    phases = graph.checked.phases
    barriers = _barriers(graph)
    by_name = {phase.name.text: phase for phase in phases}
    links = {part: list(parts) for part, parts in graph.runs.items()}
    for rule, nodes in graph.nodes.items():
        jumps = (by_name[node.phase.text] for node in nodes if isinstance(node, t.GoTo))
        links.setdefault(rule, []).extend(jumps)
    # The winner stands for the end of the game.
    end = graph.checked.winner
    following: list[Part] = [*phases[1:], end]
    for phase, after in zip(phases, following, strict=True):
        if phase not in barriers:
            links[phase].append(after)
    for rule in _ending(graph, "game"):
        links[rule].append(end)
    live = reached(phases[:1], links)
    if end not in live:
        last = max(place for place, phase in enumerate(phases) if phase in live)
        yield _endless(barriers[phases[last]])
        phases = phases[:last]
    for before, phase in pairwise(phases):
        if before in live and phase not in live:
            message = f"`{phase.name.text}` is never reached"
            hint = f"`{before.name.text}` never leads here, and no `go to` does"
            yield warning(phase.name, "unreached-phase", message, hint)


def _payoff(graph: CallGraph) -> Iterator[Diagnostic]:
    """Without a `payoff`, a bot plays only to beat the other seats."""
    checked, winner = graph.checked, graph.checked.winner
    if checked.payoff is not None:
        return
    if checked.players.most == 1 and (winner.criteria[0].order or graph.every(t.Score)):
        message = "with one player there is nobody to beat, so a bot does not play for points"
    elif checked.players.most > 1 and not _tells_seats_apart(graph):
        message = "all win or lose together, which is worth nothing to a bot"
    else:
        return
    hint = "say what to play for, as in `payoff: me.score`"
    yield warning(winner, "no-payoff", message, hint)


def _tells_seats_apart(graph: CallGraph) -> bool:
    meanings, winner = graph.checked.meanings, graph.checked.winner
    links: dict[Part, list[Part]] = {
        rule: [it for node in nodes if isinstance(it := meanings.get(node), d.Define)]
        for rule, nodes in graph.nodes.items()
    }
    rules = [rule for rule in reached([winner], links) if isinstance(rule, t.Node)]
    return (winner.criteria[0].order is not None and bool(graph.every(t.Eliminate))) or any(
        isinstance(node, t.Can) or meanings.get(node) in (Builtin("me"), Builtin("others"))
        for rule in rules
        for node in graph.nodes[rule]
    )


def _endless(barrier: t.Node) -> Diagnostic:
    hint = "play never gets past this line"
    if isinstance(barrier, d.Turns):
        hint = "give these turns an `until`, or write `end game` in a rule"
    return warning(barrier, "no-end", "nothing can end this game", hint)


def _ending(graph: CallGraph, what: str) -> list[t.Node]:
    return [
        rule
        for rule, nodes in graph.nodes.items()
        if any(isinstance(node, t.End) and node.what == what for node in nodes)
    ]


def _barriers(graph: CallGraph) -> dict[d.Phase, t.Node]:
    """For each phase that cannot lead to the next, what is in the way."""
    callers: dict[Part, list[Part]] = {}
    for cause, effects in graph.runs.items():
        for effect in effects:
            callers.setdefault(effect, []).append(cause)
    ended = reached(_ending(graph, "phase"), callers)
    # Turns also end when nobody is left to have one.
    eliminates = bool(graph.every(t.Eliminate))
    barriers: dict[d.Phase, t.Node] = {}
    for phase in graph.checked.phases:
        if phase in ended or any(_stops(node) for line in phase.body for node in t.walk(line)):
            continue
        turns = phase.turns
        if barrier := _barrier(phase.body):
            barriers[phase] = barrier
        elif turns is not None and not (turns.until or turns.where or eliminates):
            barriers[phase] = turns
    return barriers


def _stops(node: t.Node) -> bool:
    return isinstance(node, t.Simple) and node.verb == "stop"


def _barrier(block: t.Block) -> t.Node | None:
    """A statement of the block that play never gets past."""
    return next((line for line in block if _never_finishes(line)), None)


def _never_finishes(line: t.Statement) -> bool:
    # A loop, since `else if` nests as deep as it is long.
    while isinstance(line, t.If) and line.otherwise and _barrier(line.body):
        if _barrier(line.otherwise[:-1]):
            return True
        line = line.otherwise[-1]
    if isinstance(line, t.Repeat) and line.times is None:
        return not any(isinstance(node, t.Simple) and node.verb == "loop" for node in t.walk(line))
    return isinstance(line, t.GoTo | t.End)

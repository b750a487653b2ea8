"""Secrets that escape into what everybody sees.

Only values are followed: a rule that acts on a secret, as `if` does, is how games are played.
"""

from collections.abc import Iterator

from attrs import frozen

from ..diagnostics import Diagnostic
from ..tree import declarations as d
from ..tree import nodes as t
from ..tree.taint import Hidden, Secret
from ..types import Basic
from .call_graph import CallGraph, reached, warning


@frozen
class _Escape:
    rule: t.Node
    statement: t.Node
    value: t.Expr
    secret: Secret
    into: str


def warnings(graph: CallGraph) -> Iterator[Diagnostic]:
    hidden = Hidden(graph.checked)
    for window in graph.every(d.Window):
        yield from _window(graph, hidden, window)
    rules = [*_in_play(graph), *graph.checked.notes]
    escapes = [escape for rule in rules for escape in _escapes(graph, hidden, rule)]
    # What one rule discloses, such as sealed bids or hands at a showdown, others may go on to use.
    said = {e.secret for e in escapes if isinstance(e.statement, t.Say)}
    revealed = [show.cards for show in graph.every(t.Show) if show.audience is None]
    shown, meanings = set(map(hidden.zone, revealed)), map(graph.checked.meanings.get, revealed)
    said |= {meaning for meaning in meanings if isinstance(meaning, d.Variable)}
    reported: set[tuple[t.Node, Secret]] = set()
    for escape in escapes:
        secret = escape.secret
        announces = isinstance(escape.statement, t.Say | d.Note)
        if (escape.rule, secret) in reported or (secret in said and not announces):
            continue
        if secret in shown and not isinstance(escape.rule, d.Action | d.Note):
            continue
        reported.add((escape.rule, secret))
        message = f"{escape.into} is public, but depends on {_describe(secret)}"
        cure = "add" if isinstance(secret, t.Word) else "`reveal` it first, or add"
        hint = f"if all may know, {cure} `# allow: secret-told`"
        yield warning(escape.value, "secret-told", message, hint)


def _describe(secret: Secret) -> str:
    if isinstance(secret, d.Zone):
        return f"the hidden cards in `{secret.name.text}`"
    return f"the secret `{(secret if isinstance(secret, t.Word) else secret.name).text}`"


def _window(graph: CallGraph, hidden: Hidden, window: d.Window) -> Iterator[Diagnostic]:
    for e, what in (window.condition, "whether a window opens"), (window.asked, "who is asked"):
        if e is None:
            continue
        secrets = list(hidden.behind(e))
        for node in t.walk(e):
            if isinstance(node, t.Can) and node.what.card is None:
                secrets += _deciding(graph, hidden, graph.checked.actions[node.what.name.text])
        if secrets:
            message = f"everybody sees {what}, which depends on {_describe(secrets[0])}"
            hint = "ask them all: whoever cannot react just passes"
            yield warning(e, "secret-asked", message, hint)


def _deciding(graph: CallGraph, hidden: Hidden, action: d.Action) -> list[Secret]:
    """The secrets that decide whether an action is legal."""
    found: list[Secret | None] = []
    if action.parameters and action.name.text in graph.blocks:
        found.append(hidden.zone(action.parameters[0].domain))
    for binder in action.parameters:
        hidden.bind(binder.name, binder.domain)
    conditions = [binder.where for binder in action.parameters]
    conditions += (each.condition for each in action.requires if not each.prefer)
    found += (secret for each in conditions if each for secret in hidden.behind(each))
    return [secret for secret in found if secret]


def _in_play(graph: CallGraph) -> list[t.Node]:
    """The rules that can run before the last decision. After that, nothing needs hiding."""
    phases = list(graph.checked.phases)
    deciding = (d.Turns, t.Choose, t.Chooses, t.GoTo)
    while phases and not any(isinstance(node, deciding) for node in graph.nodes[phases[-1]]):
        phases.pop()
    live = reached(phases, graph.runs)
    return [rule for rule in graph.nodes if rule in live]


def _escapes(graph: CallGraph, hidden: Hidden, rule: t.Node) -> list[_Escape]:
    checked, nodes = graph.checked, graph.nodes[rule]
    # A card's own block may show the card that the action is about.
    unknown: tuple[t.Node, ...] = ()
    if isinstance(rule, d.Action) and rule.name.text in graph.blocks:
        unknown = rule.parameters[:1]
    escapes = []
    opened: set[Secret | None] = set()
    for node in nodes:
        if node not in unknown:
            hidden.follow(node)
        opened.update(map(hidden.zone, _displayed(graph, hidden, node)))
        if isinstance(node, t.Show) and isinstance(
            it := checked.meanings.get(node.cards), d.Variable
        ):
            opened.add(it)
        for value, into in _published(graph, node):
            secrets = () if hidden.is_cards(value) else hidden.behind(value)
            if isinstance(node, t.Assign) and checked.types[node.target] is Basic.KIND:
                secrets += tuple(filter(None, [hidden.zone(value)]))
            escapes += [_Escape(rule, node, value, secret, into) for secret in secrets]
    meanings = map(checked.meanings.get, nodes)
    # A card's variable may be what turns it face up.
    if escapes and any(isinstance(m, d.Variable) and m.scope == "card" for m in meanings):
        return [escape for escape in escapes if not isinstance(escape.secret, d.Zone)]
    final = _finale(nodes) if escapes else set()
    return [e for e in escapes if e.secret not in opened and e.statement not in final]


def _finale(nodes: list[t.Node]) -> set[t.Node]:
    """All that stands in a block which closes with `end game`."""
    found: set[t.Node] = set()
    for node in nodes:
        if isinstance(node, t.If | d.Action | d.Effect | d.Trigger) and node not in found:
            match node.body:
                case (*lines, t.End(what="game")):
                    found.update(inner for line in lines for inner in t.walk(line))
    return found


def _displayed(graph: CallGraph, hidden: Hidden, node: t.Node) -> list[t.Expr]:
    """The cards that a statement may put on show."""
    match node:
        case t.Show(audience=to) if to is None or graph.checked.types[to] is not Basic.PLAYER:
            return [node.cards]
        case t.Move(cards=cards) | t.Deal(origin=cards) if hidden.zone(node.to.zone) is None:
            return [cards]
        case t.Invocation():
            return [*node.args, *filter(None, [node.card])]
    return []


def _published(graph: CallGraph, node: t.Node) -> Iterator[tuple[t.Expr, str]]:
    """The values that a statement makes public, and as what."""
    match node:
        case t.Say(audience=None):
            yield from ((value, "this message") for _, value in node.text.holes)
        case d.Note():
            values = [*(value for _, value in node.text.holes), node.condition]
            yield from ((value, "this note") for value in values if value is not None)
        case t.Score():
            holes = titles.holes if (titles := graph.checked.titles.get(node)) else ()
            yield from ((value, "a score") for value in (node.points, *(it.value for it in holes)))
        case t.Assign(target=target, value=value) | t.ListEdit(target=target, item=value):
            stored = target.owner if isinstance(target, t.Index) else target
            variable = graph.checked.meanings.get(stored)
            if isinstance(variable, d.Variable) and not variable.sight and variable.scope != "card":
                yield value, f"`{variable.name.text}`"

"""Rules that get in each other's way, above all those of unrelated expansions."""

from collections.abc import Iterator

from ..diagnostics import Diagnostic
from ..source import Source
from ..tree import declarations as d
from ..tree import nodes as t
from .call_graph import CallGraph, warning

_BY_TITLE = "expansions are merged in the order of their titles"
_FAMILIES = {"+": "+", "-": "+", "*": "*", "/": "/", "and": "and", "or": "or"}


def warnings(graph: CallGraph) -> Iterator[Diagnostic]:
    yield from _replacements(graph)
    yield from _changes(graph)


def _replacements(graph: CallGraph) -> Iterator[Diagnostic]:
    # By effect and card, those `instead of` that keep later ones from running: the first that
    # always applies, and each file's first.
    certain: dict[tuple[str, d.Card | None], d.Trigger] = {}
    possible: dict[tuple[str, d.Card | None], dict[Source, d.Trigger]] = {}
    for hook in graph.checked.hooks:
        rule = hook.rule
        if not isinstance(rule, d.Trigger) or rule.timing != "instead":
            continue
        source = rule.span.source
        these = [word.text == "this" for word in rule.parameters]
        card = hook.card if these[:1] == [True] else None
        always = rule.condition is None and rule.lying_in is None and not any(these[1:])
        done = {node.what.name.text for node in graph.nodes[rule] if isinstance(node, t.Do)}
        for word in rule.events:
            name = word.text
            earlier = possible.setdefault((name, card), {})
            rivals = (each for file, each in earlier.items() if not graph.related(file, source))
            first = certain.get((name, None)) or certain.get((name, card))
            if first is not None and graph.related(first.span.source, source):
                message = f"this never applies, as `{name}` is always replaced at {first.span}"
                yield warning(word, "unreached-trigger", message, "give that one an `if`")
            elif rival := first or (next(rivals, None) if card or always else None):
                which = f" for `{card.name.text}`" if card else ""
                message = f"`{name}` is also replaced{which} at {rival.span}, which goes first"
                yield warning(word, "expansion-order", message, _BY_TITLE)
            if name not in done:
                earlier.setdefault(source, rule)
                if always:
                    certain.setdefault((name, card), rule)


def _changes(graph: CallGraph) -> Iterator[Diagnostic]:
    """`previous + 1` and `previous * 2` give another value in another order."""
    for new, old in graph.checked.replaced.items():
        families = {_family(new), _family(old)}
        related = graph.related(new.span.source, old.span.source)
        if len(families) > 1 and all(families) and not related:
            message = f"`{new.name.text}` is also changed at {old.span}, and the order matters"
            yield warning(new.name, "expansion-order", message, _BY_TITLE)


def _family(define: d.Define) -> str | None:
    """Changes of one family may be made in any order."""
    match define.value:
        case t.Binary(left=t.Name(text="previous")) | t.Binary(right=t.Name(text="previous")):
            return _FAMILIES.get(define.value.operator)
    return None

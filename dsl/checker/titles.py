"""The braces in the name of a score's part or of a measure.

Parts and measures are a fixed set, so a value in braces must have few possibilities. Braces once
meant nothing here, so any others stay as they are written, with a warning.
"""

from itertools import product
from math import prod

from ..diagnostics import Diagnostic
from ..tree import declarations as d
from ..tree import nodes as t
from ..tree.checked import Builtin, Hole, Local, Titles
from ..types import Basic, Named
from .context import Context, Scope
from .expressions import infer

_MOST_TITLES, _MOST_DEPTH = 100, 8


def titles(ctx: Context, node: t.Score | t.Measure, written: str, scope: Scope) -> tuple[str, ...]:
    """Every name that the statement can give."""
    values = [piece for piece in node.pieces if not isinstance(piece, str)]
    holes = {value: hole for value in values if (hole := _hole(ctx, value, scope))}
    if not values:
        return (written,)
    if len(holes) < len(values) or prod(len(it.words) for it in holes.values()) > _MOST_TITLES:
        span = next((value for value in values if value not in holes), values[0]).span
        message = f'"{written}" is not filled in, so its braces are shown as they stand'
        hint = (
            "braces here take a value of an enum, a kind of card or a number of a fixed range,"
            f" for at most {_MOST_TITLES} names"
        )
        ctx.findings.add([Diagnostic(span, "unfilled-name", message, hint, severity="warning")])
        return (written,)
    words = ((it,) if isinstance(it, str) else holes[it].words for it in node.pieces)
    ctx.titles[node] = Titles(written, tuple(holes.values()), tuple(map("".join, product(*words))))
    return ctx.titles[node].names


def _hole(ctx: Context, value: t.Expr, scope: Scope) -> Hole | None:
    found, afterwards = ctx.findings.found, ctx.attempt.afterwards
    errors, postponed = len(found), len(afterwards)
    of = infer(ctx, value, scope)
    if found[errors:]:
        del found[errors:], afterwards[postponed:]
        # Later passes expect a meaning and a type everywhere in the tree.
        ctx.meanings.update(dict.fromkeys(t.walk(value), Builtin("")))
        ctx.types.update(dict.fromkeys(t.walk(value), Basic.UNKNOWN))
    elif isinstance(of, Named) and of.members:
        return Hole(value, of.members)
    elif of in (Basic.CARD, Basic.KIND):
        cards = [it for it in ctx.names.values.values() if isinstance(it, d.Card) and not it.sheet]
        if cards and not ctx.names.families:
            return Hole(value, tuple(map(_label, cards)), cards=tuple(cards))
    elif of is Basic.NUMBER and (numbers := _numbers(ctx, value)[: _MOST_TITLES + 1]):
        return Hole(value, tuple(map(str, numbers)), low=numbers[0])
    return None


def _label(card: d.Card) -> str:
    is_plain = card.labels and "{" not in card.labels[0].template
    return card.labels[0].template if is_plain else card.name.text


def _numbers(ctx: Context, node: t.Node | None, depth: int = 0) -> range:
    """All that a number, or the items of a range, can be. It is empty if that is not plain."""
    if node is None or depth > _MOST_DEPTH:
        return range(0)
    match node, ctx.meanings.get(node.owner if isinstance(node, t.Index) else node):
        case t.Number(value=value), _:
            return range(value, value + 1)
        case t.Range(low=low, high=high), _:
            lows, highs = _numbers(ctx, low, depth + 1), _numbers(ctx, high, depth + 1)
            return range(lows[0], highs[-1] + 1) if lows and highs else range(0)
        case _, d.Option(values=range() as values):
            return values
        case _, Local(word):
            return _numbers(ctx, ctx.domains.get(word), depth + 1)
        case _, d.Variable(type=stated) | d.Define(value=stated, parameters=()):
            return _numbers(ctx, stated, depth + 1)
    return range(0)

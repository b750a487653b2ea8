"""Cards' attributes as options, such as `Mine.price`, which no ruleset need declare."""

from ...dsl.types import Basic, Named
from ..base.arguments import described
from ..base.errors import UsageError
from ..base.limits import CARD_LIMIT
from ..base.notices import Notice, hinted
from ..base.options import Option
from ..base.text import folded
from ..program.layout import Kind
from ..program.program import Program

_NUMBERS = range(-(10**9), 10**9 + 1)


def attribute_option(program: Program, name: str) -> tuple[str, Option]:
    """The option that a card's name or label, a dot and an attribute mean, and its own name."""
    card, _, attribute = name.rpartition(".")
    kinds = {it: kind for kind in program.layout.kinds for it in (kind.name, *kind.labels)}
    kind = next((kinds[it] for it in kinds if folded(it) == folded(card)), None)
    if kind is None:
        word = described(card)
        raise UsageError(hinted(Notice.NO_CARD(name=word), word, kinds, Notice.CARD_SETTING()))
    options = _options(program, kind)
    found = attribute if attribute in options else None
    found = found or next((it for it in options if folded(it) == folded(attribute)), None)
    if found is None:
        word, known = described(attribute), Notice.ATTRIBUTES_ARE(names=tuple(options))
        cause = Notice.NO_SUCH_ATTRIBUTE(card=kind.labels[0], name=word)
        raise UsageError(hinted(cause, word, options, known))
    return f"{kind.name}.{found}", options[found]


def _options(program: Program, kind: Kind) -> dict[str, Option]:
    """What makes a card's name, and which family it is of, cannot be set."""
    fixed = {card.name.text for card in program.checked.cards}
    fixed |= {binder.name.text for binder in kind.declaration.generators}
    found, own = {"copies": Option(range(CARD_LIMIT + 1), kind.copies)}, dict(kind.traits)
    for name, of in program.checked.traits.items():
        if name in fixed:
            continue
        if of is Basic.NUMBER:
            found[name] = Option(_NUMBERS, own.get(name, 0))
        elif of is Basic.BOOLEAN:
            found[name] = Option((False, True), bool(own.get(name)))
        elif isinstance(of, Named) and of.members:
            found[name] = Option(of.members, of.members[max(own.get(name, 0), 0)])
    return found

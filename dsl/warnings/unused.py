"""Names that are declared and never used, or that a choice hides."""

from collections.abc import Iterator

from ..diagnostics import Diagnostic
from ..tree import declarations as d
from ..tree import nodes as t
from ..tree.checked import Local, Trait
from .call_graph import CallGraph, warning


def warnings(graph: CallGraph) -> Iterator[Diagnostic]:
    """A file that is extended may hold names for other expansions than those that are here."""
    if graph.checked.is_library:
        return
    extended = {source for sources in graph.checked.ancestors.values() for source in sources}
    for word, message in _unused(graph):
        source = word.span.source
        if source is source.ruleset and source not in extended | graph.checked.libraries:
            yield warning(word, "unused-name", message.format(f"`{word.text}`"))
    yield from _hidden(graph)


def _hidden(graph: CallGraph) -> Iterator[Diagnostic]:
    """A roll or choice that is named as a variable is, where nothing else fills that variable."""
    checked = graph.checked
    written = [it.target for it in graph.every(t.ListEdit)]
    written += (it.target for it in graph.every(t.Assign) if not _is_plain(it.value))
    filled = {checked.meanings.get(it.owner if isinstance(it, t.Index) else it) for it in written}
    idle = {it.name.text: it for it in checked.variables if it not in filled and it.scope != "card"}
    choices: list[t.Chance | t.Chooses] = [*graph.every(t.Chance), *graph.every(t.Chooses)]
    for choice in choices:
        word = choice.binder.written
        if word.text in idle and word.span.source not in checked.libraries:
            place = "me." * (idle[word.text].scope == "player") + word.text
            hint = f"add `into {place}`"
            if isinstance(choice, t.Chooses):
                hint = f"call it `answer`, and then write `{place} = answer`"
            message = f"this is a new name, and leaves the variable `{word.text}` as it is"
            yield warning(word, "hidden-variable", message, hint)


def _is_plain(value: t.Expr) -> bool:
    is_empty = isinstance(value, t.ListOf) and not value.items
    return is_empty or isinstance(value, t.Number | t.Boolean | t.NoneValue)


def _unused(graph: CallGraph) -> Iterator[tuple[t.Word, str]]:
    checked = graph.checked
    used = {*checked.meanings.values(), *(Trait(card.row_of) for card in checked.cards)}
    declared: list[d.Option | d.Zone | d.Variable | d.Define]
    declared = [*checked.options.values(), *checked.zones, *checked.variables]
    declared += (define for define in checked.defines if define not in checked.replaced)
    yield from ((each.name, "no rule uses {}") for each in declared if each not in used)
    # By place, as a `let` above a requirement has copies.
    read = {it.word.span for it in used if isinstance(it, Local)}
    for let in graph.every(t.Let):
        if let.name.span not in read:
            yield let.name, "nothing after this line uses {}"
    for attribute in graph.every(d.Attribute):
        is_read = Local(attribute.name) in used or isinstance(attribute.value, t.Quote)
        if (trait := Trait(attribute.name.text)) not in used and not is_read:
            used.add(trait)
            yield attribute.name, "no rule asks whether a card has {}"
    invoked = {what.name.text for what in graph.every(t.Invocation) if what.card is None}
    for name, action in checked.actions.items():
        if name not in invoked and action.beside is None:
            yield action.name, "no `choose` or window offers {}"
    for name, effect in checked.effects.items():
        if name not in invoked:
            yield effect.name, "no `do` runs {}"

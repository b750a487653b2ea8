"""Each `show` that would give a secret away, if the table were told who sees whose cards."""

from collections.abc import Sequence

from ..types import Basic, Many
from . import nodes as t
from .checked import Builtin, Checked, Local, Meaning
from .taint import Hidden

_PLAYERS = Basic.PLAYER, Many(Basic.PLAYER)
_Names = frozenset[Meaning]


def secret_meetings(checked: Checked, rules: Sequence[t.Node]) -> set[t.Show]:
    """Those of which a secret picks out the viewers, or the player whose cards they see."""
    hidden, found = Hidden(checked), set[t.Show]()
    effects = {effect: frozenset[Meaning]() for effect in checked.effects.values()}
    waiting = [(rule, frozenset[Meaning]()) for rule in rules]

    def names(e: t.Node) -> _Names:
        return frozenset(filter(None, map(checked.meanings.get, t.walk(e))))

    def is_picked(e: t.Node, picked: _Names) -> bool:
        return bool(hidden.behind(e) or picked & names(e))

    while waiting:
        node, picked = waiting.pop()
        hidden.follow(node)
        match node:
            case t.Show(audience=viewers) if viewers is not None:
                owners = (e for e in t.walk(node.cards) if checked.types.get(e) is Basic.PLAYER)
                if any(is_picked(e, picked) for e in (viewers, *owners)):
                    found.add(node)
            case t.For(binder=binder) | t.Together(binder=binder) if is_picked(binder, picked):
                picked |= {Local(binder.name)}
            case t.If(condition=condition) if hidden.behind(condition):
                tested = (it for it in names(condition) if isinstance(it, Local))
                picked |= {it for it in tested if checked.types[it.word] in _PLAYERS}
            case t.As(player=player) if is_picked(player, picked):
                picked |= {Builtin("me")}
            case t.Invocation(card=None) if effect := checked.effects.get(node.name.text):
                given = zip(effect.parameters, node.args, strict=False)
                passed: set[Meaning] = {
                    Local(it.name) for it, arg in given if is_picked(arg, picked)
                }
                passed |= picked & {Builtin("me")}
                if not passed <= effects[effect]:
                    effects[effect] |= passed
                    waiting.append((effect, effects[effect]))
        waiting += [(child, picked) for child in reversed(t.children(node))]
    return found

"""What the text of the rules shows of how a game is played, before any move is made."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import TypeVar, cast

from ...dsl.source import Span
from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ...dsl.tree.checked import Builtin, Checked, Local
from ...dsl.types import Basic, Cells
from ..game.ruleset import Ruleset, book_of

_Node = TypeVar("_Node", bound=t.Node)

# Fewer words are a label or the number of a rule, and explain nothing.
_TELLING_COMMENT = re.compile(r"(?!.*\ballow:)(.*?[^\W\d]{2,}\W+){2}.*[^\W\d]{2,}")
_TRAILING_COMMENT = re.compile(r'(?:[^"#]|"[^"]*")*#(.*)')
_LASTING = {"me", "this", "seats", "kind", "row", "column", "seat", "owner"}
_SIZES = {("count", 1), ("empty", 1)}


class Outline:
    """Every node of the rules that can run, and where it stands."""

    def __init__(self, checked: Checked) -> None:
        self.checked = checked
        rules: list[t.Node] = [*checked.phases, *checked.actions.values(), *checked.cards]
        rules += [*checked.effects.values(), *(it.rule for it in checked.hooks if not it.card)]
        self._nodes = [node for rule in rules for node in t.walk(rule)]
        self._found: dict[type, list[t.Node]] = {}
        self._parents = {child: node for node in self._nodes for child in t.children(node)}

    def every(self, kind: type[_Node]) -> list[_Node]:
        if kind not in self._found:
            self._found[kind] = [node for node in self._nodes if isinstance(node, kind)]
        return cast("list[_Node]", self._found[kind])

    def at(self, span: Span) -> t.Node | None:
        return next((node for node in self._nodes if node.span == span), None)

    def around(self, node: t.Node) -> Iterator[tuple[t.Node, t.Node]]:
        """Each node that holds this one, the nearest first, with the child that leads to it."""
        while (parent := self._parents.get(node)) is not None:
            yield parent, node
            node = parent

    def home(self, node: t.Node) -> str:
        """The name of the phase, action, effect or card in which it stands."""
        *_, rule = node, *(parent for parent, _ in self.around(node))
        return rule.name.text if isinstance(rule, d.Phase | d.Action | d.Effect | d.Card) else ""

    def reach(self, *rules: t.Node) -> Iterator[t.Node]:
        """All that is under these rules, and under the effects that they do."""
        waiting, seen = list(rules), set(rules)
        while waiting:
            for node in t.walk(waiting.pop()):
                yield node
                if isinstance(node, t.Do) and (effect := self.effect_of(node)) not in seen:
                    waiting += filter(None, [effect])
                    seen.update(waiting)

    def is_fixed(self, e: t.Node) -> bool:
        """Whether its value stays the same, whatever happens in the game."""
        checked = self.checked
        for node in t.walk(e):
            match meaning := checked.meanings.get(node):
                case Local(word) if word in checked.reassigned:
                    return False
                case d.Define() if meaning in checked.recursive or not self.is_fixed(meaning.value):
                    return False
                case Builtin(name) if name not in _LASTING:
                    return False
            if checked.types.get(node) is Basic.ZONE and checked.types[e] is not Basic.ZONE:
                return False
            if isinstance(meaning, d.Variable) or isinstance(node, t.Can):
                return False
        return True

    def effect_of(self, statement: t.Do) -> d.Effect | None:
        return None if statement.what.card else self.checked.effects.get(statement.what.name.text)

    def variable_of(self, target: t.Node) -> d.Variable | None:
        """The variable that `name`, `p.name` or `name[i]` means."""
        meaning = self.checked.meanings.get(target.owner if isinstance(target, t.Index) else target)
        return meaning if isinstance(meaning, d.Variable) else None

    def is_local(self, node: t.Node | None, *names: t.Word) -> bool:
        meaning = None if node is None else self.checked.meanings.get(node)
        return isinstance(meaning, Local) and meaning.word in names

    def may_stop(self, window: str | None) -> bool:
        """Whether that window opens before its action takes effect."""
        rules = (hook.rule for hook in self.checked.hooks)
        return any(
            isinstance(it, d.Window) and it.name.text == window and it.timing == "before"
            for it in rules
        )

    @cached_property
    def keeps_score(self) -> bool:
        return bool(self.every(t.Score))

    @cached_property
    def names_cells(self) -> bool:
        """Whether any move names a cell of a board, and not just a row or a column."""
        binders = [it for action in self.every(d.Action) for it in action.parameters]
        binders += [it.binder for it in self.every(t.Chooses)]
        return any(isinstance(self.checked.types[it.name], Cells) for it in binders)

    @cached_property
    def dice(self) -> frozenset[str]:
        """The variables into which rolled numbers are put as they are."""
        binders = [it.binder for it in self.every(t.Chance) if it.verb == "roll"]
        rolls = [it.written for it in binders if self.checked.types[it.name] is Basic.NUMBER]

        def is_rolled(value: t.Expr) -> bool:
            if isinstance(value, t.Conditional):
                return is_rolled(value.then) or is_rolled(value.otherwise)
            items = value.items if isinstance(value, t.ListOf) else [value]
            return any(self.is_local(item, *rolls) for item in items)

        stores = [(it.target, it.value) for it in self.every(t.Assign) if it.operator == "="]
        stores += [(it.target, it.item) for it in self.every(t.ListEdit) if it.verb == "add"]
        variables = (self.variable_of(target) for target, value in stores if is_rolled(value))
        found = [variable for variable in variables if variable]
        # Beside a turn's own dice, those of the table only remember an earlier roll.
        stale = "game" if any(it.scope == "turn" for it in found) else ""
        return frozenset(it.name.text for it in found if it.scope != stale)

    @cached_property
    def spreads(self) -> frozenset[str]:
        """The zones in which some rule looks at more than the top card and the number of cards.

        A choice among the cards, or a requirement, does not count: the menu shows what it finds.
        """
        checked, found = self.checked, set[str]()
        others = (node for it in (*checked.defines, checked.winner) for node in t.walk(it))
        required = {node for it in self.every(d.Require) for node in t.walk(it)}
        for parent in (it for it in (*self._nodes, *others) if it not in required):
            match parent:
                case t.Call(function=name, args=args) if (name.text, len(args)) in _SIZES:
                    continue
                case t.Binder() if isinstance(self._parents.get(parent), t.Chooses | d.Action):
                    continue
                case t.Binder() | t.Call() | t.Binary() | t.Index():
                    meanings = map(checked.meanings.get, t.children(parent))
                    found.update(it.name.text for it in meanings if isinstance(it, d.Zone))
        return frozenset(found)

    @cached_property
    def stocks(self) -> frozenset[str]:
        """The numbers that do not start at 0, so that it is news when they get there."""
        starts = {it.name.text: it.initial for it in self.checked.variables if it.scope != "turn"}
        return frozenset(
            name
            for name, it in starts.items()
            if it is not None and not (isinstance(it, t.Number) and it.value == 0)
        )

    @cached_property
    def scratch(self) -> frozenset[str]:
        """The grids of true and false that a move wipes and fills again, to work something out."""
        found = set[str]()
        for action in self.checked.actions.values():
            marked: dict[bool, set[str]] = {True: set(), False: set()}
            for it in self.reach(action):
                if (
                    isinstance(it, t.Assign)
                    and isinstance(it.target, t.Index)
                    and isinstance(it.value, t.Boolean)
                ):
                    loops = [around for around, _ in self.around(it) if isinstance(around, t.For)]
                    wipes = len(loops) >= len(it.target.indices) and not any(
                        loop.binder.where for loop in loops
                    )
                    if (variable := self.variable_of(it.target)) and (it.value.value or wipes):
                        marked[it.value.value].add(variable.name.text)
            found |= marked[True] & marked[False]
        return frozenset(found)

    @cached_property
    def set_for_others(self) -> frozenset[str]:
        """The variables that some rule sets for another player than `me`."""
        targets = (it.target for it in self.every(t.Assign) if not it.span.text.startswith("me."))
        return frozenset(it.name.text for it in map(self.variable_of, targets) if it)

    def spent(self, action: str, dice: frozenset[str]) -> list[str | int]:
        """The dice that an action or a choice uses: parameters by their names, or else fixed
        numbers."""

        def has_dice(node: t.Node) -> bool:
            return any((it := self.variable_of(n)) and it.name.text in dice for n in t.walk(node))

        if (declared := self.checked.actions.get(action)) is None:
            several = (it.several for it in self.checked.actions.values())
            binders = (*filter(None, several), *(it.binder for it in self.every(t.Chooses)))
            return (
                [action]
                if any(it.written.text == action and has_dice(it.domain) for it in binders)
                else []
            )
        taken = [it.name.text for it in declared.parameters if has_dice(it.domain)]
        edits = (it for it in t.walk(declared) if isinstance(it, t.ListEdit))
        removed = [it.item for it in edits if it.verb == "remove" and has_dice(it.target)]
        return [*taken, *(item.value for item in removed if isinstance(item, t.Number))]

    def noted(self, action: str) -> dict[str, str]:
        """The variables that an action sets to a parameter or to `me`, by that one's name."""
        if (declared := self.checked.actions.get(action)) is None:
            return {}
        given = {"me", *(it.name.text for it in declared.parameters)}
        return {
            it.value.text: it.target.text
            for it in declared.body
            if isinstance(it, t.Assign) and it.operator == "="
            if isinstance(it.target, t.Name)
            and isinstance(it.value, t.Name)
            and it.value.text in given
        }

    @cached_property
    def depths(self) -> dict[str, bool]:
        """The choices of how deep in a pile a card goes, and whether each reaches the bottom."""
        found = {}
        for choice in self.every(t.Chooses):
            binder, rule = choice.binder, [*self.around(choice)][-1][0]
            for to in (it for it in t.walk(rule) if isinstance(it, t.Destination)):
                if self.is_local(to.depth, binder.name):
                    whole = binder.domain.span.text.endswith(f"count({to.zone.span.text})")
                    found[binder.name.text] = whole and binder.where is None
        return found

    def comment(self, node: t.Node) -> str:
        """What the designer wrote after its first line, or else just above it."""
        lines, number = node.span.source.lines, node.span.line - 1
        beside = _TRAILING_COMMENT.match(lines[number])
        texts = (beside[1].strip() if beside else "", _comment_block(lines[:number][::-1], -1))
        return next(filter(_TELLING_COMMENT.match, texts), "")

    def preface(self) -> str:
        """The comment with which the game's own file opens."""
        game = next(it for it in self.checked.sources if it not in self.checked.libraries)
        text = _comment_block(game.lines, 1)
        return text if _TELLING_COMMENT.match(text) else ""


def _comment_block(lines: list[str], step: int) -> str:
    found = []
    for text in map(str.strip, lines):
        if not text.startswith("#") or not text.strip("# "):
            break
        found.append(text.strip("# "))
    return " ".join(found[::step])


@lru_cache(maxsize=16)
def outline_of(rules: Ruleset) -> Outline:
    return Outline(book_of(rules).checked)

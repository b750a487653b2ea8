"""The checks of a `together` block, whose choices are all made before any of it is carried out."""

from collections.abc import Iterator

from ..tree import declarations as d
from ..tree import nodes as t
from ..tree.checked import Builtin, Local
from .context import Context

_Stored = d.Zone | d.Variable


def check(ctx: Context, node: t.Together) -> None:
    if not any(map(t.asks, node.body)):
        hint = "write the `chooses` or `choose` here, not in an effect; or use a plain `for`"
        ctx.error(node.binder, "misplaced", "nobody chooses anything in this block", hint)
    _Walk(ctx, node.binder.name).block(node.body)


class _Walk:
    """`late` are the locals, and `changed` the zones and variables, that earlier lines set."""

    def __init__(self, ctx: Context, chooser: t.Word) -> None:
        self._ctx = ctx
        self._choosers = Local(chooser), Builtin("me")
        self._late: set[t.Word] = set()
        self._chosen: set[t.Word] = set()
        self._changed: dict[_Stored, t.Statement] = {}

    def block(self, body: t.Block | None) -> None:
        for place, line in enumerate(body or ()):
            if t.asks(line):
                self._question(line)
            elif isinstance(line, t.Let) and any(map(t.asks, (body or ())[place:])):
                self._read(line.value)
            else:
                self._effect(line)

    def _question(self, line: t.Statement) -> None:
        ctx = self._ctx
        match line:
            case t.Chooses():
                if ctx.meanings.get(line.player) not in self._choosers:
                    message = "in a `together` block, only its own player chooses"
                    ctx.error(line.player, "misplaced", message, "ask others after the block")
                self._chosen.add(line.binder.written)
                for _ in range(1 if line.times is None else 2):
                    self._read(line.binder, line.times)
                    self.block(line.body)
                self.block(line.otherwise)
            case t.Choose():
                events = (ctx.names.events.get(what.name.text) for what in line.actions)
                actions = [event for event in events if isinstance(event, d.Action)]
                self._read(*line.actions)
                for action in actions:
                    self._stale(*action.parameters, action.several, *action.requires)
                for action in actions:
                    for binder in filter(None, (*action.parameters, action.several)):
                        if isinstance(zone := ctx.meanings.get(binder.domain), d.Zone):
                            self._changed[zone] = line
                    for statement in (*action.cost, *action.body):
                        self._effect(statement)
                self.block(line.otherwise)
            case t.If():
                self._read(line.condition)
                self.block(line.body)
                self.block(line.otherwise)
            case t.For() | t.Repeat() if isinstance(line, t.For) or line.times is not None:
                self._read(line.binder if isinstance(line, t.For) else line.times)
                self.block(line.body)
                self.block(line.body)
            case _:
                message = "in a `together` block, a choice cannot stand under this line"
                hint = "it can stand under `if`, `for`, `repeat 3 times` and other choices"
                ctx.error(line, "misplaced", message, hint)

    def _read(self, *parts: t.Node | None) -> None:
        ctx = self._ctx
        for node in (node for part in parts if part for node in t.walk(part)):
            if isinstance(local := ctx.meanings.get(node), Local) and local.word in self._late:
                message = f"`{local.word.text}` gets its value only when everybody has chosen"
                ctx.error(node, "misplaced", message, "work it out before the `together` block")
        self._stale(*parts)

    def _stale(self, *parts: t.Node | None) -> None:
        for node in (node for part in parts if part for node in t.walk(part)):
            if isinstance(stored := self._ctx.meanings.get(node), _Stored) and (
                line := self._changed.pop(stored, None)
            ):
                message = (
                    f"this reads `{stored.name.text}` as it was before the `together` block:"
                    f" line {line.span.line} is carried out only when everybody has chosen"
                )
                self._ctx.findings.warn(t.Word(node.span, ""), "stale-choice", message)

    def _effect(self, line: t.Statement) -> None:
        for node in t.walk(line):
            if isinstance(node, t.Chance):
                self._late.add(node.binder.written)
            elif isinstance(node, t.Do) and node.result:
                self._late.add(node.result)
            for place in self._written(node):
                meaning = self._ctx.meanings.get(
                    place.owner if isinstance(place, t.Index) else place
                )
                if isinstance(meaning, Local):
                    self._late |= {meaning.word} & self._ctx.lets
                elif isinstance(meaning, _Stored):
                    self._changed[meaning] = line

    def _written(self, node: t.Node) -> Iterator[t.Expr]:
        """A card that was chosen is not offered again, so moving it changes no choice."""
        match node:
            case t.Assign() | t.ListEdit():
                yield node.target
            case t.Deal():
                yield from (node.origin, node.to.zone)
            case t.Move():
                moved = self._ctx.meanings.get(node.cards)
                if not (isinstance(moved, Local) and moved.word in self._chosen):
                    yield node.to.zone

"""The checks of scenarios. Their moves and cards are typed text, which only a game can read."""

from ..tree import declarations as d
from ..tree import nodes as t
from ..types import Basic
from .compatibility import counted
from .context import Context, Scope
from .expressions import check_seat, expect
from .namespaces import check_distinct
from .statements import block, check_phase


def scenario(ctx: Context, node: d.Scenario, players: d.Players | None) -> None:
    scope = Scope(scenario_seats=_seats(ctx, node, players))
    check_distinct((setting.name for setting in node.settings), ctx.findings)
    for setting in node.settings:
        _setting(ctx, setting)
    if node.phase is not None:
        check_phase(ctx, node.phase)
    for given in node.givens:
        if isinstance(given, d.Contents):
            expect(ctx, given.zone, scope, Basic.ZONE)
        else:
            block(ctx, (given,), scope)
    for step in node.steps:
        _step(ctx, step, scope)


def _seats(ctx: Context, node: d.Scenario, players: d.Players | None) -> int:
    if node.players is None:
        # The line that could not be read may have been the player count.
        unread = any(isinstance(step, t.Broken) for step in node.steps)
        return ctx.most_seats if players is None or unread else players.fewest
    if players is not None and not players.fewest <= node.players <= players.most:
        message = f"this game is not for {counted(node.players, 'player')}"
        ctx.error(node, "bad-players", message, f"it is for {players.fewest}..{players.most}")
    return node.players or ctx.most_seats


def _setting(ctx: Context, node: d.Setting) -> None:
    option = ctx.names.values.get(node.name.text)
    if isinstance(option, d.Option):
        _check_value(ctx, node, option)
    else:
        options = (name for name, it in ctx.names.values.items() if isinstance(it, d.Option))
        ctx.findings.unknown(node.name, f"there is no option called `{node.name.text}`", options)


def _check_value(ctx: Context, node: d.Setting, option: d.Option) -> None:
    values = option.values
    if type(node.value) is not type(values[0]) or node.value not in values:
        if isinstance(values, range):
            allowed = f"{values[0]}..{values[-1]}"
        else:
            allowed = ", ".join(map(_written, values[:20]))
        message = f"`{node.name.text}` cannot be {_written(node.value)}"
        ctx.error(node, "bad-option", message, f"its values are {allowed}")


def _written(value: bool | int | str) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _step(ctx: Context, node: d.Step, scope: Scope) -> None:
    match node:
        case t.Broken():
            return
        case d.ExpectThat():
            expect(ctx, node.condition, scope, Basic.BOOLEAN)
            return
        case d.ExpectCards():
            expect(ctx, node.contents.zone, scope, Basic.ZONE)
        case d.ExpectHidden():
            expect(ctx, node.zone, scope, Basic.ZONE)
    for seat in node.seats if isinstance(node, d.ExpectWinners) else (node.seat,):
        if seat is not None:
            check_seat(ctx, node, seat, scope)

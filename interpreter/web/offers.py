"""A seat's moves as the page offers them: each with its phrase, and the things that stand for
it."""

from collections.abc import Sequence

from ..base.values import Card, Hidden, Json, Move, SeatRef, Value, View, ZoneRef
from ..game.game import Game
from ..game.origins import origins
from ..game.ruleset import book_of
from ..presentation.lines import plain
from ..presentation.outline import outline_of
from ..presentation.phrasebook import Phrasebook
from ..presentation.recipes import help_for
from ..presentation.wording import button, dice_of, is_choice, spelled
from .scene import card_thing, zone_thing


def offers(phrasebook: Phrasebook, game: Game, view: View, moves: Sequence[Move]) -> list[Json]:
    """A move's first part is its action, and each other one a parameter."""
    actions, outline = book_of(game.rules).checked.actions, outline_of(game.rules)
    names = {move.action: move for move in moves}
    spent = {name: outline.spent(name, dice_of(phrasebook)) for name in names}
    helps = {
        name: help_for(phrasebook, name, None if is_choice(phrasebook, move) else actions.get(name))
        for name, move in names.items()
    }
    return [
        {
            "id": move.id,
            "label": button(phrasebook, move, moves),
            "choice": is_choice(phrasebook, move),
            "help": helps[move.action],
            "card": next((it.name for it in move.values.values() if isinstance(it, Card)), None),
            "written": bool(phrasebook.help(move.action)),
            "parts": _parts(phrasebook, game, view, move, spent[move.action]),
        }
        for move in moves
    ]


def _parts(
    phrasebook: Phrasebook, game: Game, view: View, move: Move, spent: Sequence[str | int]
) -> list[Json]:
    zones = origins(game, move)
    dice: list[Json] = [f"die:{it}" for it in spent if isinstance(it, int)]
    parts: list[Json] = [{"text": phrasebook.name(move.action), "things": dice}]
    for place, (name, value) in enumerate(move.values.items()):
        things = [f"die:{value}"] if name in spent else _things(value, zones.get(name))
        leads = not place and name not in zones and not is_choice(phrasebook, move)
        if leads and isinstance(value, Card):
            things = _held(view, value)
        text = plain(spelled(phrasebook, value))
        parts.append({"name": phrasebook.name(name), "text": text, "things": [*things]})
    return parts


def _held(view: View, kind: Card) -> list[str]:
    """A kind that leads a move stands for the player's own cards of that kind."""
    zones = () if view.seat is None else view.players[view.seat].zones.values()
    return [
        card_thing(it.zone, kind)
        for it in zones
        if any(isinstance(c, Card) and c.name == kind.name for c in it.cards)
    ]


def _things(value: Value, zone: ZoneRef | None) -> list[str]:
    match value:
        case Card() | Hidden() if zone is not None:
            return [card_thing(zone, value)]
        case SeatRef(seat):
            return [f"seat:{seat}"]
        case ZoneRef():
            return [zone_thing(value)]
    return []

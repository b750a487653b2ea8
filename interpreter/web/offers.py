"""A seat's moves as the page offers them, each with its phrase and its things on the table."""

from collections.abc import Sequence

from ...dsl.types import Cells
from ..base.values import Card, Hidden, Json, Move, SeatRef, Value, View, ZoneRef
from ..game.game import Game
from ..game.origins import origins
from ..game.ruleset import book_of
from ..presentation.lines import plain
from ..presentation.outline import outline_of
from ..presentation.phrasebook import Phrasebook
from ..presentation.recipes import help_for
from ..presentation.wording import button, dice_of, is_choice, spelled
from .boards import Boards
from .scene import card_thing


def offers(
    phrasebook: Phrasebook, boards: Boards, game: Game, view: View, moves: Sequence[Move]
) -> list[Json]:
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
            "parts": _parts(phrasebook, boards, game, view, move, spent[move.action]),
        }
        for move in moves
    ]


def _parts(
    phrasebook: Phrasebook,
    boards: Boards,
    game: Game,
    view: View,
    move: Move,
    spent: Sequence[str | int],
) -> list[Json]:
    zones = origins(game, move, view.seat)
    slots = phrasebook.components.form(move.id).slots
    dice: list[Json] = [f"die:{it}" for it in spent if isinstance(it, int)]
    parts: list[Json] = [{"text": phrasebook.name(move.action), "things": dice}]
    has_zone = any(isinstance(it, ZoneRef) for it in move.values.values())
    for place, (name, value) in enumerate(move.values.items()):
        if isinstance(of := slots[place].type, Cells) and isinstance(value, str):
            things = [boards.thing(ZoneRef(of.name, None, (value,)))]
        else:
            things = [f"die:{value}"] if name in spent else _things(boards, value, zones.get(name))
        if isinstance(value, str) and not things and has_zone:
            things = _bearing(phrasebook, view, move, value)
        leads = not place and name not in zones and not is_choice(phrasebook, move)
        if leads and isinstance(value, Card):
            things = _held(view, value)
        text = plain(spelled(phrasebook, value))
        parts.append({"name": phrasebook.name(name), "text": text, "things": [*things]})
    return parts


def names_a_thing(phrasebook: Phrasebook, boards: Boards, move: Move) -> bool:
    """Whether one of its parameters is a card, a zone or a square that is drawn."""
    types = (slot.type for slot in phrasebook.components.form(move.id).slots)
    squares = (ZoneRef(it.name, None, it.members[:1]) for it in types if isinstance(it, Cells))
    lying = any(isinstance(it, Card | Hidden | ZoneRef) for it in move.values.values())
    return lying or any(it in boards.placed for it in squares)


def _held(view: View, kind: Card) -> list[str]:
    """A kind that leads a move stands for the player's own cards of that kind."""
    zones = () if view.seat is None else view.players[view.seat].zones.values()
    return [
        card_thing(it.zone, kind)
        for it in zones
        if any(isinstance(c, Card) and c.name == kind.name for c in it.cards)
    ]


def _bearing(phrasebook: Phrasebook, view: View, move: Move, word: str) -> list[str]:
    """A word stands for the cards that have it as an attribute, in a zone that the move names."""
    zones = (it for area in (view, *view.players) for it in area.zones.values())
    named = (it for it in zones if it.zone in move.values.values())
    cards = ((it.zone, card) for it in named for card in it.cards if isinstance(card, Card))
    bearing = (it for it in cards if word in phrasebook.traits(it[1].name).values())
    return [*dict.fromkeys(card_thing(*it) for it in bearing)]


def _things(boards: Boards, value: Value, zone: ZoneRef | None) -> list[str]:
    match value:
        case Card() | Hidden() if zone is not None:
            return [card_thing(zone, value)]
        case SeatRef(seat):
            return [f"seat:{seat}"]
        case ZoneRef():
            return [boards.thing(value)]
    return []

"""Where the cards of a legal move lie, so that a table can light them up."""

from ...dsl.types import Basic
from ..base.values import Move, ZoneRef
from .game import Game


def origins(game: Game, move: Move, seat: int | None = None) -> dict[str, ZoneRef]:
    """By parameter. The seat to act knows this much even of a card that it chooses unseen."""
    moment = game._asked(seat)
    layout, answer = moment.engine.layout, moment.answer_for(move)
    assert answer is not None
    cards = {
        slot.name: word if word >= 0 else -2 - word
        for slot, word in zip(moment.engine.form(move.id).slots, answer[1:], strict=False)
        if slot.type is Basic.CARD
    }
    where = layout.memory.where.start
    return {name: layout.zones[moment.state[where + card]].ref for name, card in cards.items()}

"""Reads several things typed as one move, such as `keep 3 3 5`, which is a series of decisions."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from ..base.errors import IllegalMove, MalformedMove, RuleFault
from ..base.values import Message, Move
from ..program.sites import SeriesEnd
from ..runtime import history
from ..runtime.engine import make_move
from ..runtime.moment import Moment
from . import notation

_WORDS_A_MOVE = 8

Parse = Callable[[Moment, str], Move]


def moves(moment: Moment, text: str, parse: Parse) -> list[Move]:
    """The one move that a text means, or else a whole series."""
    try:
        return [parse(moment, text)]
    except IllegalMove:
        words = text.replace(",", " ").split()
        start = _start(moment, words, parse)
        if start is None:
            raise
    first, following, rest = start
    return [first, *_rest(following, rest, parse)]


def _start(
    moment: Moment, words: Sequence[str], parse: Parse
) -> tuple[Move, Moment, list[str]] | None:
    if moment.engine.has_series and moment.seat is not None and len(words) <= notation.WORD_LIMIT:
        with suppress(IllegalMove):
            first, rest = _first(moment, words[:-1], parse)
            if (following := _within(moment, first)) is not None:
                return first, following, [*rest, words[-1]]
    return None


def _first(moment: Moment, words: Sequence[str], parse: Parse) -> tuple[Move, Sequence[str]]:
    """The move that the most words make, and those that are left."""
    refusals = []
    for end in range(min(len(words), _WORDS_A_MOVE), 0, -1):
        try:
            return parse(moment, " ".join(words[:end])), words[end:]
        except IllegalMove as refusal:
            refusals.append(refusal)
    meant = [it for it in refusals if not isinstance(it, MalformedMove)] or refusals[-1:]
    raise meant[0] if meant else MalformedMove(Message(notation.TOO_FEW))


def _within(moment: Moment, move: Move) -> Moment | None:
    """What follows a move, if its seat then goes on with a series."""
    answer = moment.answer_for(move)
    assert answer is not None
    with suppress(RuleFault):  # which is for `play` to raise
        following = moment.after(answer)
        sites = (site for site, _ in history.sited(moment.engine, following.halt.events))
        if following.seat == moment.seat and not any(isinstance(it, SeriesEnd) for it in sites):
            return following if following.decision and following.decision.in_series else None
    return None


def _rest(moment: Moment | None, words: Sequence[str], parse: Parse) -> list[Move]:
    made = []
    while words:
        if moment is None:
            raise IllegalMove(Message(notation.TOO_MANY, {"text": " ".join(words)[:80]}))
        move, words = _first(moment, words, parse)
        made.append(move)
        moment = _within(moment, move)
    return made if moment is None else [*made, parse(moment, "done")]


def as_one(series: Sequence[Move]) -> Move:
    """A move whose text is that of the whole series."""
    first, *rest = series
    things = [value for move in rest for value in move.values.values()]
    if not things:
        return first
    (name,) = rest[0].values
    values = {**first.values}
    values[name] = (*([values[name]] if name in values else []), *things)
    return make_move(first.action, first.id, values)

"""Reads a typed move, and says why one is not legal."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import groupby, islice

from attrs import frozen

from ...dsl.diagnostics import printable
from ...dsl.types import Cells
from ..base.errors import AmbiguousMove, IllegalMove, MalformedMove
from ..base.text import folded, joined, unaccented, words
from ..base.values import Card, Event, Message, Move, Player, Value, to_text
from ..machine.instructions import AGAIN, Mode, answer
from ..program.sites import EventSite, Form
from ..runtime import history
from ..runtime.engine import Engine
from ..runtime.moment import Moment
from . import move_words
from .move_words import spellings_of

GAME_OVER = "the game is over"
UNKNOWN = "there is no move called `{text}`; the moves now are: {actions}"
MISSPELT = "there is no move called `{text}`; did you mean `{action}`?"
NOT_NOW = "`{action}` is not possible now; the moves now are: {actions}"
NO_CHOICE = "`{text}` is not one of the choices here"
OTHER_CHOICE = "`{text}` is not one of the choices here; they are: {moves}"
NO_CELL = "there is no cell called `{text}`"
UNPLAYABLE = "that card cannot be used for `{action}`"
UNMET = "the rules require `{rule}`"
INCOMPLETE = "`{text}` could be more than one move: {moves}"
NO_OUTCOME = "`{text}` is not an outcome of chance here; they are: {moves}"
OUTRANKED = "`{action}` must wait while you can make one of these moves: {actions}"
TOO_FEW = "that is not enough: choose more"
TOO_MANY = "that is too many: `{text}` is left over"
NOT_ASKED = "{player} has nothing to decide now"
REASONS = (
    GAME_OVER, UNKNOWN, MISSPELT, NOT_NOW, NO_CHOICE, UNPLAYABLE, UNMET, INCOMPLETE, NO_OUTCOME,
    OUTRANKED, TOO_FEW, TOO_MANY, NOT_ASKED, NO_CELL, OTHER_CHOICE,
)  # fmt: skip

_LENGTH_LIMIT = 1000
WORD_LIMIT = 40
_REWORDINGS = 32
_MOVES_LISTED = 8
_OPEN_ENDED = ("outside", "missing")
_LIKE_A_CELL = re.compile(r"[a-z]\d+")


@frozen
class Reading:
    """What the first parameters could be, as labels, and the words that are `left` over."""

    form: Form
    labels: tuple[frozenset[int], ...]
    left: Sequence[str]

    @property
    def whole(self) -> bool:
        return not self.left

    @property
    def wants_cell(self) -> bool:
        """Whether the next parameter is a cell of a board."""
        return any(isinstance(it.type, Cells) for it in self.form.slots[len(self.labels) :][:1])

    def fits(self, labels: Sequence[int]) -> bool:
        return all(label in typed for label, typed in zip(labels, self.labels, strict=False))


def readings(
    engine: Engine, form: Form, typed: Sequence[str], implied: Sequence[frozenset[int]] = ()
) -> Iterator[Reading]:
    """A parameter that has `implied` labels may be left out."""

    def extend(labels: tuple[frozenset[int], ...], start: int) -> Iterator[Reading]:
        yield Reading(form, labels, typed[start:])
        if start < len(typed) and len(labels) < len(implied) and implied[len(labels)]:
            yield from extend((*labels, implied[len(labels)]), start)
        if len(labels) < len(form.slots):
            for end in range(start + 1, len(typed) + 1):
                if meant := move_words.labels(engine, form.slots[len(labels)], typed[start:end]):
                    yield from extend((*labels, meant), end)

    return islice(extend((), 0), 1000)


def named_readings(engine: Engine, typed: Sequence[str]) -> list[Reading]:
    """The readings of words that start with the name of a move."""
    return [
        reading
        for end in range(1, len(typed) + 1)
        for form in spellings_of(engine).forms.get(joined(typed[:end]), ())
        for reading in readings(engine, form, typed[end:])
    ]


def spelled_out(move: Move) -> str:
    """The text of a move, with commas wherever its values could be told apart in another way."""
    values = move.values.values()
    if not any(isinstance(value, Card) and " " in value.label for value in values):
        return str(move)
    return f"{move.action} {', '.join(map(to_text, values))}"


def parse(
    moment: Moment, text: str, players: Sequence[Player], aliases: Mapping[str, Sequence[str]]
) -> Move:
    if moment.over:
        raise IllegalMove(Message(GAME_OVER))
    moves = moment.moves() if moment.pick is None else [move for move, _, _ in moment.outcomes()]
    exact = [move for move in moves if str(move) == text]
    if not exact and ", " in text:
        exact = [move for move in moves if spelled_out(move) == text]
    if len(exact) == 1:
        return exact[0]
    shown = printable(" ".join(text[:_LENGTH_LIMIT].split())[:80])
    typed = words(text[:_LENGTH_LIMIT])
    if len(text) > _LENGTH_LIMIT or len(typed) > WORD_LIMIT:
        actions = tuple(dict.fromkeys(move.action for move in moves))
        raise MalformedMove(Message(UNKNOWN, {"text": f"{shown}...", "actions": actions}))
    if moment.pick is not None:
        return _outcome(moment.engine, moves, joined(typed), shown)
    wordings = _wordings(moment.engine, typed, players, aliases)
    found = [reading for each in wordings for reading in named_readings(moment.engine, each)]
    bare = [reading for each in wordings for reading in _bare_readings(moment, each)]
    for attempt in found, bare:
        if (legal := _legal(moment, attempt, shown)) is not None:
            return legal
    raise _refusal(moment, found, bare, shown)


def completions(
    moment: Moment, text: str, players: Sequence[Player], aliases: Mapping[str, Sequence[str]]
) -> list[Move]:
    """The legal moves that a text starts, if it leaves out parameters with only one value now."""
    engine, typed = moment.engine, words(text[:_LENGTH_LIMIT])
    if len(typed) > WORD_LIMIT:
        return []
    found = []
    for form, run in groupby(moment.moves(), lambda move: engine.form(move.id)):
        moves = {move: form.labels(move.id) for move in run}
        columns = map(frozenset, zip(*moves.values(), strict=True))
        implied = [it if len(it) == 1 else frozenset[int]() for it in columns]
        meant = [
            reading
            for each in _wordings(engine, typed, players, aliases)
            for end in range(len(each))
            if joined(each[:end]) in ("", folded(form.name))
            for reading in readings(engine, form, each[end:], implied)
            if reading.whole
        ]
        found += [move for move, labels in moves.items() if any(it.fits(labels) for it in meant)]
    return found


def _wordings(
    engine: Engine,
    typed: Sequence[str],
    players: Sequence[Player],
    aliases: Mapping[str, Sequence[str]],
) -> list[list[str]]:
    meanings = {**aliases, **{f"player {n}": [player.name] for n, player in enumerate(players)}}
    return list(islice(move_words.rewordings(engine, typed, meanings), _REWORDINGS))


def _outcome(engine: Engine, outcomes: Sequence[Move], typed: str, shown: str) -> Move:
    labels: dict[int, list[str]] = {}
    for label, kind in spellings_of(engine).kinds.items():
        labels.setdefault(kind, []).append(label)

    def spellings(move: Move) -> list[str]:
        value = folded(str(move).removeprefix(move.action))
        is_card = isinstance(move.values["value"], Card) and value in spellings_of(engine).kinds
        values = labels[spellings_of(engine).kinds[value]] if is_card else [value]
        return [*values, *(move.action + value for value in values)]

    meant = [move for move in outcomes if typed in spellings(move)] or [
        move for move in outcomes if typed in map(unaccented, spellings(move))
    ]
    if len(meant) > 1:
        raise AmbiguousMove(Message(INCOMPLETE, {"text": shown, "moves": _listed(meant)}), meant)
    if not meant:
        raise IllegalMove(Message(NO_OUTCOME, {"text": shown, "moves": _listed(outcomes)}))
    return meant[0]


def _offered(moment: Moment) -> tuple[str, ...]:
    assert moment.decision is not None
    return moment.decision.actions


def _forms_with_parameters(moment: Moment) -> list[list[Form]]:
    called = spellings_of(moment.engine).forms
    by_action = [[f for f in called.get(folded(name), ()) if f.slots] for name in _offered(moment)]
    return [forms for forms in by_action if forms]


def _bare_readings(moment: Moment, typed: Sequence[str]) -> list[Reading]:
    """Words with no action are for the first action on offer that can make something of them.

    Cells alone say where a piece goes, whatever that is called, so an action that names only cells
    comes last while it has no move.
    """
    legal = {move.action for move in moment.moves()}

    def waits(forms: Sequence[Form]) -> bool:
        slots = (slot for form in forms for slot in form.slots)
        return forms[0].name not in legal and all(isinstance(it.type, Cells) for it in slots)

    for forms in sorted(_forms_with_parameters(moment), key=waits):
        found = [reading for form in forms for reading in readings(moment.engine, form, typed)]
        if any(reading.labels for reading in found):
            return found
    return []


def _legal(moment: Moment, found: Sequence[Reading], text: str) -> Move | None:
    whole = [reading for reading in found if reading.whole]
    matches: dict[Move, int] = {}
    for move in moment.moves():
        form = moment.engine.form(move.id)
        for reading in whole:
            if reading.form is form and reading.fits(form.labels(move.id)):
                matches[move] = max(matches.get(move, 0), len(reading.labels))
    complete = [move for move, given in matches.items() if given == len(move.args)]
    candidates = complete or list(matches)
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        reason = Message(INCOMPLETE, {"text": text, "moves": _listed(candidates)})
        raise AmbiguousMove(reason, candidates)
    return None


def _listed(moves: Sequence[Move]) -> str:
    return ", ".join([*map(str, moves[:_MOVES_LISTED]), *["..."] * (len(moves) > _MOVES_LISTED)])


def _refusal(
    moment: Moment, found: Sequence[Reading], bare: Sequence[Reading], text: str
) -> IllegalMove:
    offered = _offered(moment)
    actions = tuple(dict.fromkeys(move.action for move in moment.moves()))
    open_now = [reading for reading in found if reading.form.name in offered] or bare
    if found and not open_now:
        return IllegalMove(Message(NOT_NOW, {"action": found[0].form.name, "actions": actions}))
    if not open_now:
        if near := get_close_matches(text.casefold().partition(" ")[0], offered, 1, 0.7):
            return MalformedMove(Message(MISSPELT, {"text": text, "action": near[0]}))
        takers = _forms_with_parameters(moment)
        unread = [Reading(forms[0], (), text.split()) for forms in takers]
        first = text.partition(" ")[0]
        if _LIKE_A_CELL.fullmatch(first.casefold()) and any(it.wants_cell for it in unread):
            return MalformedMove(Message(NO_CELL, {"text": first}))
        if len(takers) != 1 or len(text.split()) != 1:
            return MalformedMove(Message(UNKNOWN, {"text": text, "actions": actions}))
        open_now = unread
    reading = max(open_now, key=lambda reading: (reading.whole, len(reading.labels)))
    if reading.left and reading.wants_cell:
        return MalformedMove(Message(NO_CELL, {"text": printable(reading.left[0][:80])}))
    reason = _reason(moment, reading) or _no_choice(moment, reading, text)
    return IllegalMove(reason) if reading.whole else MalformedMove(reason)


def _no_choice(moment: Moment, reading: Reading, text: str) -> Message:
    """Says what the first wrong value could be, if that is short. Only legal moves are read."""
    form = reading.form
    moves = [move for move in moment.moves() if moment.engine.form(move.id) is form]
    place = 0
    for typed in reading.labels:
        if not (fitting := [move for move in moves if form.labels(move.id)[place] in typed]):
            break
        moves, place = fitting, place + 1
    values = [value for move in moves for value in [*move.values.values()][place : place + 1]]
    choices = _runs(values) or [*dict.fromkeys(map(to_text, values))]
    if not 0 < len(choices) <= _MOVES_LISTED:
        return Message(NO_CHOICE, {"text": text})
    return Message(OTHER_CHOICE, {"text": text, "moves": ", ".join(choices)})


def _runs(values: Sequence[Value]) -> list[str]:
    """The numbers among them, with three or more in a row as a range."""
    found: list[str] = []
    numbers = sorted({value for value in values if type(value) is int})
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        found += [f"{run[0]}..{run[-1]}"] if run[2:] else run
    return found


def _reason(moment: Moment, reading: Reading) -> Message | None:
    """Lists the moves again, and finds the last thing that was said against this one."""
    engine = moment.engine
    halt = engine.run(moment.state, answer(AGAIN), Mode.WATCHED | Mode.EXPLAINING)
    said = [
        (site, event)
        for site, event in history.witnessed(engine, halt.events, moment.seat)
        if site.name == reading.form.name and reading.fits(_labels_in(site, event))
    ]
    within = [(site, event) for site, event in said if site.depth <= len(reading.labels)]
    if not within:
        wants_more = reading.form.name == "done" and moment.decision and moment.decision.in_series
        return Message(TOO_FEW) if wants_more else None
    site, event = max(reversed(within), key=lambda each: each[0].depth)
    if site.kind in _OPEN_ENDED and reading.whole and site.depth == len(reading.labels):
        site, event = next(
            (each for each in said if each[0].kind not in _OPEN_ENDED), (site, event)
        )
    match site.kind:
        case "outside":
            return None
        case "outranked":
            actions = tuple(dict.fromkeys(move.action for move in moment.moves()))
            return Message(OUTRANKED, {"action": site.name, "actions": actions})
        case "unplayable":
            return Message(UNPLAYABLE, {"action": site.name})
        case "unmet":
            return Message(UNMET, {"rule": site.template})
    return Message(site.template or "", dict(list(_values_in(event).items())[site.depth :]))


def _values_in(event: Event) -> Mapping[str, Value]:
    return event.values if event.message is None else event.message.values


def _labels_in(site: EventSite, event: Event) -> list[int]:
    return [it for it in islice(_values_in(event).values(), site.depth) if isinstance(it, int)]

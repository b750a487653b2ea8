"""Moves as phrases for buttons, and the questions that they answer."""

from collections.abc import Mapping, Sequence

from ...dsl.tree import declarations as d
from ..base.values import Card, Event, Hidden, Move, SeatRef, Value, View, ZoneRef
from .lines import Line, fitting, holes_in, joined, line, listed, plain
from .narrator import spoken
from .outline import outline_of
from .phrasebook import Phrasebook
from .prose import capital

_PREPOSITIONS = frozenset({"at", "by", "for", "from", "in", "into", "on", "onto", "to", "with"})
_ORIGINS = frozenset({"start", "source", "origin"})
_GOALS = frozenset({"goal", "destination", "dest"})
_EMPTY_NAMES = frozenset({"card", "target", "player", "choice", "kind", "number", "value"})


def dice_of(phrasebook: Phrasebook) -> frozenset[str]:
    """The variables that are drawn as dice: those that hold rolls, unless the look knows better."""
    show = phrasebook.look.show
    rolled = outline_of(phrasebook.rules).dice - show.keys()
    rolled = frozenset(it for it in rolled if phrasebook.components.board_of(it) is None)
    return rolled | {name for name, manner in show.items() if manner == "dice"}


def is_choice(phrasebook: Phrasebook, move: Move) -> bool:
    """Whether it is a choice in the midst of something else, rather than an action."""
    return phrasebook.components.form(move.id).kind == "choice"


def spelled(phrasebook: Phrasebook, value: Value) -> Line:
    """A value as one word of a button."""
    if isinstance(value, bool):
        return phrasebook.phrase("button_yes" if value else "button_no")
    if isinstance(value, Hidden) and value.place:
        return phrasebook.phrase("button_unseen", place=value.place)
    return phrasebook.argument(value)


def complement(phrasebook: Phrasebook, action: str, values: Mapping[str, Value]) -> Line:
    """What follows the verb: `Spell on Ben`, `from square 3 to square 7`, `row 1, column 2`."""
    spent = outline_of(phrasebook.rules).spent(action, dice_of(phrasebook))
    noted = outline_of(phrasebook.rules).noted(action)
    cells = {it for board in phrasebook.components.boards for it in board.members}
    zones = [name for name, it in values.items() if isinstance(it, ZoneRef) or it in cells]
    has_card = any(isinstance(value, Card | Hidden) for value in values.values())
    said: Line = ()
    for name, value in sorted(
        values.items(), key=lambda it: 2 if it[0] in spent else isinstance(it[1], SeatRef)
    ):
        # The variable that keeps a parameter such as `n` says better what it is.
        name = noted.get(name, name) if len(name) == 1 and name not in (*spent, *zones) else name
        word, label, gap = spelled(phrasebook, value), phrasebook.name(name), " "
        if name in _PREPOSITIONS:
            word = line(f"{label} ") + word
        elif name in ("row", "column") and len(values) == 1:
            word = phrasebook.phrase("button_in", name=label, value=word)
        elif name in spent:
            word = phrasebook.phrase("button_die", value=word)
        elif isinstance(value, SeatRef):
            key, gap = ("button_on", " ") if has_card else ("button_targeting", ", ")
            word = phrasebook.phrase(key, player=word)
        elif name in zones[2:]:
            word, gap = line(f"{label} ") + word, ", "
        elif name in zones and name in _GOALS:
            word = phrasebook.phrase("button_to", place=word)
        elif name in _ORIGINS and isinstance(value, int) and not said:
            word = phrasebook.phrase("button_from", place=word)
        elif name in zones and (len(zones) + has_card > 1 or name in _ORIGINS):
            word = phrasebook.phrase("button_to" if said else "button_from", place=word)
        else:
            gap = ", " if said else " "
            named = len(name) > 2 and name not in action.split("_") and name not in _EMPTY_NAMES
            if named and (said or isinstance(value, int)):
                word = line(f"{label} ") + word
        said += line(gap) + word
    return said


def button(phrasebook: Phrasebook, move: Move, moves: Sequence[Move]) -> str:
    """A move as a phrase. `moves` are those that are offered with it."""
    holes = {name: spelled(phrasebook, value) for name, value in move.values.items()}
    first = [it.name for it in move.values.values() if isinstance(it, Card | ZoneRef)][:1]
    if templates := phrasebook.texts("buttons", " ".join([move.action, *first]), move.action):
        return capital(plain(phrasebook.fill(templates, holes)))
    if not move.values or not is_choice(phrasebook, move):
        said = complement(phrasebook, move.action, move.values)
        return capital(phrasebook.name(move.action) + plain(said))
    (value,), (word,) = move.values.values(), holes.values()
    depths = outline_of(phrasebook.rules).depths
    if move.action in depths and isinstance(value, int):
        deepest = depths[move.action] and move == [it for it in moves if it.values][-1]
        key = "button_top" if not value else "button_bottom" if deepest else "button_under"
        return capital(plain(phrasebook.phrase(key, count=value)))
    if isinstance(value, bool):
        return capital(plain(word))
    return capital(plain(phrasebook.phrase("button_choose", value=word)))


def question(phrasebook: Phrasebook, view: View, moves: Sequence[Move], subject: str) -> str:
    """What the seat is asked. `subject` tells what led to it, for a question that does not."""
    about = view.pending[-1] if view.window and view.pending else None
    holes = _holes(phrasebook, view, about)
    keys = [move.action for move in moves]
    if view.window:
        cards = [it.name for it in about.values.values() if isinstance(it, Card)] if about else []
        details = [*cards[:1], *([about.name] if about else [])]
        keys = [*(f"{view.window} {detail}" for detail in details), view.window]
    templates = phrasebook.texts("prompts", *keys)
    asked = plain(
        phrasebook.fill(templates, holes) if templates else _usual(phrasebook, view, moves)
    )
    names_it = set(holes_in(fitting(templates, holes))) - {"player"}
    follows = view.window or (moves and is_choice(phrasebook, moves[0]))
    return " ".join(
        filter(None, [sentence(subject) * bool(follows and not names_it), capital(asked)])
    )


def sentence(text: str) -> str:
    return text if not text or text[-1] in ".!?…" else f"{text}."


def _holes(phrasebook: Phrasebook, view: View, about: Event | None) -> dict[str, Line | None]:
    def shown(value: Value) -> Line | None:
        if view.seat is not None and value == SeatRef(view.seat):
            return phrasebook.phrase("ask_you")
        return None if isinstance(value, Hidden) else phrasebook.value(value)

    holes: dict[str, Line | None] = {}
    if (about := about or next(reversed(view.pending), None)) is not None:
        holes = {name: shown(value) for name, value in about.values.items()}
        holes["move"] = spoken(phrasebook, about)
        if about.seat is not None:
            holes["mover"] = phrasebook.player(about.seat)
            holes["next"] = shown(SeatRef(order_of_play(view, about.seat)[:2][-1]))
    return {**holes, "player": None if view.seat is None else phrasebook.player(view.seat)}


def order_of_play(view: View, first: int) -> list[int]:
    """This seat, and then the others that are still in."""
    count, step = len(view.players), 1 if view.clockwise else -1
    seats = [(first + step * n) % count for n in range(count)]
    return [seat for seat in seats if seat == first or not view.players[seat].out]


def _usual(phrasebook: Phrasebook, view: View, moves: Sequence[Move]) -> Line:
    if view.window:
        windows = outline_of(phrasebook.rules).every(d.Window)
        offered = (it.name.text for w in windows if w.name.text == view.window for it in w.actions)
        return phrasebook.phrase(
            "ask_react", moves=listed(line(phrasebook.name(it)) for it in offered)
        )
    choice = next((it for it in moves if it.values and is_choice(phrasebook, it)), None)
    if choice is None:
        return ()
    (value,), name = choice.values.values(), phrasebook.name(choice.action)
    if choice.action in outline_of(phrasebook.rules).depths:
        return phrasebook.phrase("ask_depth")
    if isinstance(value, bool):
        return phrasebook.phrase("ask_whether", name=name)
    key = (
        "ask_card"
        if isinstance(value, Card | Hidden)
        else "ask_player"
        if isinstance(value, SeatRef)
        else "ask_value"
    )
    asked = phrasebook.phrase(key, name=name)
    plain_name = key == "ask_value" or choice.action in _EMPTY_NAMES or len(name) <= 2
    return asked if plain_name else joined([line(name), asked], ": ")

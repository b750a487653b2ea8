"""What a player is told when a game cannot begin or be stored, in a form that a table translates.

Errors and warnings stay plain English text to whoever calls the library. That text is a `Said`,
which remembers its notice and values, so a table can say it again in another language.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from enum import Enum, unique
from typing import TypeAlias

from ...dsl.diagnostics import nearest, printable
from .values import Message

Detail: TypeAlias = "str | int | Message | tuple[str, ...]"


class Said(str):
    """The English text of a `notice` with these `details`, any of which may be a `Said` too."""

    notice: Notice
    details: Mapping[str, Detail]


@unique
class Notice(Enum):
    """In a translation's `[notices]`, the key of each is its name in lower case."""

    ERROR = "error: {cause}"
    WARNING = "warning: {cause}"
    AT = "{place}: {cause}"
    HINTED = "{cause}; {hint}"
    DID_YOU_MEAN = "did you mean `{name}`?"

    # Players and options
    SPAN = "{low} to {high}"
    WRONG_COUNT = "{title} is for {counts} players, not {count}"
    ONLY_ONE = "{title} is for 1 player, not {count}"
    NO_OPTION = "there is no option called `{name}`"
    OPTIONS_ARE = "the options are {names}"
    NO_OPTIONS = "this game has none"
    CARD_SETTING = "give a card's name or label, a dot and an attribute"
    NO_SUCH_ATTRIBUTE = "{card} has no attribute `{name}` that can be set"
    ATTRIBUTES_ARE = "these can be set: {names}"
    WRONG_SETTING = "`{name}` cannot be `{value}`; it is {allowed}"
    A_NUMBER = "a number from {low} to {high}"
    EITHER = "{others} or {last}"
    WRONG_NAME = "a player's name and kind have 1 to {limit} characters"

    # The call of a table
    NO_RULESET = "there is no file or bundled ruleset called `{name}`"
    BUNDLED_ARE = "the bundled ones are {names}"
    FOLDER_FOR_RULES = "this is a folder; name a `.rules` file"
    NO_TRANSLATION = "{file} does not exist, so only the table's own words are translated"
    WRONG_SET = "--set takes NAME=VALUE, not `{text}`"
    WRONG_SEATS = "--seats, each KIND or NAME:KIND: {cause}"
    SEATS_DIFFER = "--players is {players}, but --seats has {seats}"
    SAME_NAME = "--seats: two players are called `{name}`"
    SEATS_OF_FILE = "{file} has {players} players, not {seats}"
    KIND_OF_FILE = (
        "{name} is a `{kind}`, which is no kind of seat; "
        "choose another with --seats, or give it with --bot"
    )
    NO_SEAT = "--seat: the seats of this game are 0 to {last}, not {seat}"
    SAVE_TO_FOLDER = "--save: {path} is a folder"
    NO_FOLDER = "--save: there is no folder {path}"
    KEEPS_OTHER_FILE = "{path} exists and is not a save; choose another name"
    KEEPS_NO_POSITION = "{path} exists and is not a position; choose another name"
    ENDLESS = (
        "{title} has not ended after {moves} moves by bots; can its rules always reach an end?"
    )

    # Files
    UNREADABLE = "cannot be read: {cause}"
    UNWRITABLE = "cannot be written: {cause}"
    NO_FILE = "no such file or directory"
    NO_PERMISSION = "permission denied"
    A_FOLDER = "is a directory"
    NO_PLAIN_FILE = "it is not a plain file"
    FILE_TOO_LARGE = "the file is larger than the limit of {limit} bytes"
    NOT_UTF8 = "this is not UTF-8 text; save the file as UTF-8"
    NOT_JSON = "not valid JSON: {cause}"
    KEY_TWICE_IN_OBJECT = 'the key "{key}" stands twice in one object'

    # The parts of a save or position
    EXPECTED = "this must be {what}, not {given}"
    WHOLE_NUMBER = "a whole number"
    BOUNDED_NUMBER = "a whole number from {low} to {high}"
    HUGE_NUMBER = "a huge number"
    BOOLEAN = "true or false"
    TEXT = "text in quotes"
    SHORT_TEXT = "a text of 1 to {limit} characters"
    ONE_OF = "one of {names}"
    LIST = "a list"
    OBJECT = "an object"
    KIND_OF_CARD = "a kind of card"
    NO_KEY = 'there is no key "{key}" here'
    KEYS_ARE = "the keys are {names}"
    NO_KEYS = "the keys are none"
    KEY_TWICE = 'the key "{key}" stands twice'
    KEY_MISSING = 'the key "{key}" is missing'

    # Saves
    POSITION_FOR_SAVE = "this is not a save, but a position, which needs its rules"
    NO_SAVE = "this is not a save"
    SAVE_FORMAT = "this save has format {given}; this version of Croupier reads {known}"
    OTHER_GAME = "this is a game of {saved}, not {title}"
    KEEPS_OPTIONS = "a save keeps its own seed and options"
    RULES_DIFFER = "the rules differ from those in the save, which goes on by its own"
    UNPLAYABLE = "`{key}`: `{move}` cannot be played"

    # Positions
    NO_POSITION = "a position is a JSON object"
    POSITION_FORMAT = "this version of Croupier reads format {known} only"
    NO_TURNS = "this game has no turns, so it has no positions"
    CONTRADICTS = "this contradicts `is_human`"
    ZONE_MISSING = 'there is no "{name}", so it is empty'
    NO_CARD = "there is no card `{name}`"
    CARD_LEFT_OUT = "there is no card {names}, so it is left out"
    SURPLUS = "there are more copies than the game has: {copies} too many"
    COPIES = "{count} of `{card}`"
    ONE_CARD = "this is one card, not {count}"
    TOO_MANY_CARDS = "a position has at most {limit} cards"
    NO_ROOM = "there are {count} cards here, but room for {room}"
    BANNED = "{card} may never lie here"
    SEAT_TWICE = "this seat is named twice"
    WRONG_LENGTH = "this must have {wanted} values, not {count}"
    TOO_LONG = "this can have {most} values at most, not {count}"

    def __call__(self, **details: Detail) -> Said:
        """The notice with its holes filled, and safe to print."""
        said = Said(printable(str(Message(self.value, _in_english(details)))))
        said.notice, said.details = self, details
        return said


def _in_english(details: Mapping[str, Detail]) -> dict[str, str]:
    return {
        name: ", ".join(it) if isinstance(it, tuple) else str(it) for name, it in details.items()
    }


def at(place: object, cause: str | Message) -> Said:
    """A cause, after the file or key that it is about."""
    return Notice.AT(place=place if isinstance(place, str) else str(place), cause=cause)


def hinted(cause: Said, word: str, names: Iterable[str], otherwise: str = "") -> Said:
    """A cause, followed by the name that is nearest to a wrong word, or else by another hint."""
    near = nearest(word, names)
    hint = Notice.DID_YOU_MEAN(name=near) if near else otherwise
    return Notice.HINTED(cause=cause, hint=hint) if hint else cause


def cause_of(error: Exception) -> str | Message:
    """What an error says, as the notice or message that it was raised with if there is one."""
    match error.args:
        case (Said() | Message() as cause,):
            return cause
    return str(error)

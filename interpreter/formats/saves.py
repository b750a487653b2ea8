"""Saves: how a game began, the text of its rules, and the moves since."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

from attrs import asdict, frozen

from ...dsl.source import Source
from ..base.document import Field
from ..base.errors import DataError
from ..base.files import JSON_LIMIT, plain_lines
from ..base.notices import Notice
from ..base.records import structured
from ..base.values import Json, Player
from .positions import is_position, is_save
from .positions.reader import option_values, player_kind, short_text
from .sources import SOURCE_LIMIT, SavedShelf

# Format 2 adds `picks` and `answers`, and is written only by games that have them.
FORMAT = 2

_MOST_MOVES = 200_000
_FILES_LIMIT = 8 * SOURCE_LIMIT


def _player(field: Field) -> Player:
    found = field.members((), "name", "kind")
    return Player(short_text(found["name"]), player_kind(found["kind"]))


@frozen
class Sealed:
    """An answer to a `together` that others have yet to answer."""

    seat: int
    move: str


@frozen(kw_only=True)
class SaveFile:
    """The keys of a save, in the order written. A new one needs a default, for older saves.

    Whether the players, options, position and moves fit the rules shows as the game is replayed.
    """

    format: int
    rules: Sequence[str]
    players: Sequence[Annotated[Player, _player]]
    options: Annotated[Mapping[str, Json], option_values]
    seed: Annotated[int, lambda it: it.number(1 - 2**64, 2**64 - 1)]
    chance: Annotated[str, lambda it: it.one_of(("seed", "ask"))]
    position: Annotated[Json, lambda it: it.value]
    moves: Sequence[str]
    files: Mapping[str, str]
    picks: Sequence[Annotated[int, lambda it: it.number(0)]] = ()
    answers: Sequence[Sealed] = ()

    def __attrs_post_init__(self) -> None:
        if len(self.moves) + len(self.answers) > _MOST_MOVES:
            raise DataError(f"`moves`: a save has at most {_MOST_MOVES:,}")
        sizes = [len(text) for text in self.files.values()]
        if sum(sizes) > _FILES_LIMIT or max(sizes, default=0) > SOURCE_LIMIT:
            limits = f"{SOURCE_LIMIT:,} characters each, and {_FILES_LIMIT:,} in all"
            raise DataError(f"`files`: the limit is {limits}")

    @staticmethod
    def from_json(data: Json) -> "SaveFile":
        """Raises `DataError`, which names the key."""
        if not is_save(data):
            raise DataError(Notice.POSITION_FOR_SAVE() if is_position(data) else Notice.NO_SAVE())
        # A later format may have any other keys, so the number is looked at first.
        if (version := Field(data).members(None, "format")["format"].number()) not in range(
            1, FORMAT + 1
        ):
            raise DataError(
                Notice.SAVE_FORMAT(given=version, known=Notice.SPAN(low=1, high=FORMAT))
            )
        return structured(Field(data), SaveFile)

    def to_text(self) -> str:
        """The JSON of the file."""
        keys = {
            key: value
            for key, value in asdict(self).items()
            if key not in ("picks", "answers") or value
        }
        text = json.dumps(keys, ensure_ascii=False, indent=1) + "\n"
        if len(text.encode(errors="backslashreplace")) > JSON_LIMIT:
            raise DataError(f"the save would be larger than the limit of {JSON_LIMIT:,} bytes")
        return text

    def sources(self) -> tuple[list[Source], SavedShelf]:
        """The rulesets in play, and a shelf of all the files."""
        for name in self.files:
            if Path(name).name != name:
                Field(None, ("files",)).refuse(f'"{name[:60]}" is not the plain name of a file')
        shelf = SavedShelf({name: Source(name, plain_lines(it)) for name, it in self.files.items()})
        names = Field(list(self.rules), ("rules",))
        if not self.rules:
            names.refuse("this names no ruleset")
        named = (
            shelf.named(it.text()) or it.expected("a ruleset that `files` holds")
            for it in names.items()
        )
        return list(dict.fromkeys(named)), shelf

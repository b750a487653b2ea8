"""Saves: how a game began and the moves since, from which it is played again to where it was."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from ...dsl.diagnostics import CroupierError, RulesError, printable
from ..base.document import Field
from ..base.errors import DataError, UsageError
from ..base.files import JSON_LIMIT, checked_path, plain_lines, read_json, write_text
from ..base.notices import Notice, Said, at, cause_of
from ..base.options import Setting, seated, settings
from ..base.values import Json, Message, Move, Player
from ..formats.notation import spelled_out
from ..formats.positions import is_position, is_save
from ..formats.positions.reader import option_values, player_kind, short_text
from ..formats.sources import SOURCE_LIMIT, SavedShelf, stem
from ..machine.instructions import Mode
from .game import Game, Opening, play_stored, reopened
from .ruleset import Chance, Ruleset, assemble, book_of

FORMAT = 1
MOVE_LIMIT = 200_000
_FILES_LIMIT = 8 * SOURCE_LIMIT

_KEYS = ("format", "rules", "players", "options", "seed", "chance", "position", "moves", "files")


def write(path: Path, opening: Opening, mode: int, moves: Sequence[Move]) -> None:
    names, files = _shelved(opening.rules)
    save = {
        "format": FORMAT,
        "rules": names,
        "players": [{"name": player.name, "kind": player.kind} for player in opening.players],
        "options": dict(opening.options),
        "seed": opening.seed,
        "chance": "ask" if mode & Mode.ASKING else "seed",
        "position": opening.position,
        "moves": [spelled_out(move) for move in moves],
        "files": files,
    }
    text = json.dumps(save, ensure_ascii=False, indent=1) + "\n"
    with _within(str(path)):
        _check_sizes(len(moves), files)
        if len(text.encode(errors="backslashreplace")) > JSON_LIMIT:
            raise DataError(f"the save would be larger than the limit of {JSON_LIMIT:,} bytes")
    write_text(path, text)


def _shelved(rules: Ruleset) -> tuple[list[str], dict[str, str]]:
    """The names of the rulesets in play, and by file name their text and all that goes with it."""
    names = list(book_of(rules).names)
    files: dict[str, str] = {}
    for source in book_of(rules).checked.sources:
        name = stem(source)
        # Only a text given to `loads` can have the name of a ruleset that it extends.
        if f"{name}.rules" in files:
            names[-1] = name = f"{name} (2)"
        files[f"{name}.rules"] = source.text
    for language in book_of(rules).languages:
        # A translation or look that cannot be read must not cost anybody their game.
        with suppress(DataError):
            files |= {
                Path(each.name).name: each.text for each in book_of(rules).translations(language)
            }
    with suppress(DataError):
        files |= {Path(each.name).name: each.text for each in book_of(rules).looks()}
    return names, files


def _check_sizes(moves: int, files: Mapping[str, str]) -> None:
    if moves > MOVE_LIMIT:
        raise DataError(f"`moves`: a save has at most {MOVE_LIMIT:,}")
    sizes = [len(text) for text in files.values()]
    if sum(sizes) > _FILES_LIMIT or max(sizes, default=0) > SOURCE_LIMIT:
        limits = f"{SOURCE_LIMIT:,} characters each, and {_FILES_LIMIT:,} in all"
        raise DataError(f"`files`: the limit is {limits}")


def resume(path: str | os.PathLike[str]) -> Game:
    """The game of a save, just as it was."""
    data = read_json(file := checked_path(path))
    with _within(str(file)):
        if is_position(data):
            raise DataError(Notice.POSITION_FOR_SAVE())
        if not is_save(data):
            raise DataError(Notice.NO_SAVE())
        return _replayed(data)


def open_game(
    path: str | os.PathLike[str],
    rules: Ruleset,
    *,
    seed: int | None = None,
    options: Mapping[str, Setting] | None = None,
    players: Sequence[Player] | None = None,
) -> Game:
    """The game of a save or of a position. A save is played by the rules that it holds."""
    data = read_json(file := checked_path(path))
    settings(rules.options, options)
    if not is_save(data):
        with _within(str(file), DataError):
            game = rules.from_position(data, seed=seed, options=options)
        warnings = tuple(at(file, warning) for warning in game.warnings)
        game = reopened(game, warnings=warnings)
        return game if players is None else _reseated(game, players)
    with _within(str(file)):
        game = _replayed(data)
    bases = {stem(book_of(each).checked.sources[0]) for each in (rules, game.rules)}
    if len(bases) > 1 and game.rules.title != rules.title:
        raise DataError(at(file, Notice.OTHER_GAME(saved=game.rules.title, title=rules.title)))
    if seed not in (None, game.seed) or any(
        name not in game.options or rules.options[name].read(value) != game.options[name]
        for name, value in (options or {}).items()
    ):
        raise UsageError(Notice.KEEPS_OPTIONS())
    saved = {source.text for source in book_of(game.rules).checked.sources}
    if any(source.text not in saved for source in book_of(rules).checked.sources):
        game = reopened(game, warnings=(Notice.RULES_DIFFER(),))
    return game if players is None else _reseated(game, players)


def _reseated(game: Game, players: Sequence[Player]) -> Game:
    if isinstance(players, list | tuple) and len(players) != len(game.players):
        raise UsageError(f"that game has {len(game.players)} players, not {len(players)}")
    count = len(game.players)
    return reopened(game, players=seated(game.rules.title, range(count, count + 1), players))


@contextmanager
def _within(place: str, caught: type[CroupierError] = CroupierError) -> Iterator[None]:
    """Has the file or key named in whatever is wrong with it."""
    try:
        yield
    except caught as error:
        if isinstance(cause := cause_of(error), Said | Message):
            raise DataError(at(place, cause)) from None
        cause = f"the rules have errors\n{error}" if isinstance(error, RulesError) else cause
        raise DataError(f"{printable(place)}: {cause}") from None


def _replayed(data: Json) -> Game:
    whole = Field("", data)
    # A later format may have any other keys, so the number is looked at first.
    if (version := whole.members(None, "format")["format"].number()) != FORMAT:
        raise DataError(Notice.SAVE_FORMAT(given=version, known=FORMAT))
    save = whole.members((), *_KEYS)
    moves = [field.text() for field in save["moves"].items()]
    files = {name: field.text() for name, field in save["files"].members(None).items()}
    _check_sizes(len(moves), files)
    game = _opened(save, _rules(save, files))
    for number, text in enumerate(moves):
        with _within(Notice.UNPLAYABLE(key=f"moves[{number}]", move=text[:80])):
            play_stored(game, text)
    return game


def _rules(save: Mapping[str, Field], files: Mapping[str, str]) -> Ruleset:
    for name in files:
        if Path(name).name != name:
            save["files"].refuse(f'"{name[:60]}" is not the plain name of a file')
    shelf = SavedShelf({name: plain_lines(text) for name, text in files.items()})
    sources = [
        shelf.named(field.text()) or field.expected("a ruleset that `files` holds")
        for field in save["rules"].items()
    ]
    if not sources:
        save["rules"].refuse("this names no ruleset")
    with _within("`files`"):
        return assemble(list(dict.fromkeys(sources)), shelf)


def _opened(save: Mapping[str, Field], rules: Ruleset) -> Game:
    entries, given = save["players"].items(), option_values(save["options"])
    with _within("`players`"):
        seated(rules.title, rules.player_counts, len(entries))
    members = (entry.members((), "name", "kind") for entry in entries)
    players = [Player(short_text(each["name"]), player_kind(each["kind"])) for each in members]
    with _within("`options`"):
        options = settings(rules.options, given)
    seed = save["seed"].number(1 - 2**64, 2**64 - 1)
    chance: Chance = "ask" if save["chance"].one_of(("seed", "ask")) == "ask" else "seed"
    if save["position"].value is None:
        return rules.new_game(players, seed=seed, options=options, chance=chance)
    with _within("`position`"):
        position = save["position"].value
        game = rules.from_position(position, seed=seed, options=options, chance=chance)
    with _within("`players`"):
        return reopened(_reseated(game, players), warnings=())

"""Saves: how a game began and the moves since, from which it is played again to where it was."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Literal, cast

import cattrs
from attrs import frozen

from ..dsl.diagnostics import CroupierError, RulesError, printable
from .errors import DataError, IllegalMove, UsageError
from .files import JSON_LIMIT, plain_lines, read_json, write_text
from .game import Game, Opening, reopened
from .machine.instructions import Mode
from .options import Setting, seated, settings
from .ruleset import Ruleset
from .sources import SOURCE_LIMIT, SavedShelf, stem
from .values import Json, Move, Player

FORMAT = 1
MOVE_LIMIT = 200_000


@frozen
class _Save:
    format: int
    rules: list[str]
    players: list[Player]
    options: dict[str, object]
    seed: int
    chance: Literal["seed", "ask"]
    position: object
    moves: list[str]
    files: dict[str, str]


def _exactly(value: object, wanted: type) -> object:
    if type(value) is not wanted:
        raise TypeError
    return value


def _converter() -> cattrs.Converter:
    """One that takes no text for a number, nor a text for a list."""
    converter = cattrs.Converter(forbid_extra_keys=True)
    converter.register_structure_hook_func(lambda of: of in (int, str), _exactly)
    converter.register_structure_hook_func(lambda of: of is object, lambda value, _: value)
    converter.register_structure_hook_func(
        lambda of: of == list[str],
        lambda value, _: [_exactly(item, str) for item in _list(value)],
    )
    return converter


def _list(value: object) -> list[object]:
    if not isinstance(value, list):
        raise TypeError
    return value


def write(path: Path, opening: Opening, mode: Mode, moves: Sequence[Move]) -> None:
    save = _Save(
        format=FORMAT,
        rules=list(opening.rules.names),
        players=list(opening.players),
        options=dict(opening.options),
        seed=opening.seed,
        chance="ask" if mode & Mode.ASKING else "seed",
        position=opening.position,
        moves=[str(move) for move in moves],
        files=opening.rules.files(),
    )
    text = json.dumps(_converter().unstructure(save), ensure_ascii=False, indent=1) + "\n"
    if len(moves) > MOVE_LIMIT or len(text.encode(errors="backslashreplace")) > JSON_LIMIT:
        raise DataError(f"{printable(str(path))}: the game is too long to be saved")
    write_text(path, text)


def resume(path: str | os.PathLike[str]) -> Game:
    """The game of a save, just as it was."""
    data = read_json(Path(path))
    if not _is_save(data):
        cause = "this is not a save" + ", but a position, which needs its rules" * _is_position(
            data
        )
        raise DataError(f"{printable(str(path))}: {cause}")
    return _from_file(Path(path), lambda: _replayed(_structured(data)))


def open_game(
    path: str | os.PathLike[str],
    rules: Ruleset,
    *,
    seed: int | None = None,
    options: Mapping[str, Setting] | None = None,
    players: Sequence[Player] | None = None,
) -> Game:
    """The game of a save or of a position. A save is played by the rules that it holds."""
    data = read_json(Path(path))
    settings(rules.options, options)
    if not _is_save(data):
        game = _from_file(Path(path), lambda: rules.from_position(data, seed=seed, options=options))
        return game if players is None else _reseated(game, players)
    game = _from_file(Path(path), lambda: _replayed(_structured(data)))
    bases = {stem(each.checked.sources[0]) for each in (rules, game.rules)}
    if len(bases) > 1 and game.rules.title != rules.title:
        raise DataError(
            printable(f"{path}: this is a game of {game.rules.title}, not {rules.title}")
        )
    if seed not in (None, game.seed) or any(
        name not in game.options or rules.options[name].read(value) != game.options[name]
        for name, value in (options or {}).items()
    ):
        raise UsageError("a save keeps its own seed and options")
    saved = {source.text for source in game.rules.checked.sources}
    if any(source.text not in saved for source in rules.checked.sources):
        warning = "the rules differ from those in the save, which goes on by its own"
        game = reopened(game, warnings=(warning,))
    return game if players is None else _reseated(game, players)


def _reseated(game: Game, players: Sequence[Player]) -> Game:
    if len(players) != len(game.players):
        raise UsageError(f"that game has {len(game.players)} players, not {len(players)}")
    return reopened(game, players=seated(game.rules.title, game.rules.player_counts, players))


def _is_save(data: Json) -> bool:
    return isinstance(data, dict) and not _is_position(data) and bool({"files", "moves"} & {*data})


def _is_position(data: Json) -> bool:
    return isinstance(data, dict) and "current_player_index" in data


def _from_file(path: Path, open_it: Callable[[], Game]) -> Game:
    """Has the file named in whatever is wrong with it."""
    name = printable(str(path))
    try:
        game = open_it()
    except DataError as error:
        raise DataError(f"{name}: {error}") from None
    return reopened(game, warnings=tuple(f"{name}: {warning}" for warning in game.warnings))


def _structured(data: Json) -> _Save:
    assert isinstance(data, dict)
    if isinstance(version := data.get("format"), int) and version != FORMAT:
        raise DataError(f"this save has format {version}; this version of Croupier reads {FORMAT}")
    try:
        save = _converter().structure(data, _Save)
    except cattrs.BaseValidationError as error:
        problems = (problem.partition(" @ $") for problem in cattrs.transform_error(error)[:5])
        causes = (f"`{place.lstrip('.') or 'save'}`: {cause}" for cause, _, place in problems)
        raise DataError(printable("; ".join(causes)[:1000])) from None
    if len(save.moves) > MOVE_LIMIT:
        raise DataError(f"`moves`: there are more than {MOVE_LIMIT:,}")
    if sum(map(len, save.files.values())) > 4 * SOURCE_LIMIT or any(
        len(text) > SOURCE_LIMIT for text in save.files.values()
    ):
        raise DataError(
            f"`files`: the limit is {SOURCE_LIMIT:,} characters, and 4 times that in all"
        )
    return save


def _replayed(save: _Save) -> Game:
    try:
        game = _opened(save)
    except RulesError as error:
        raise DataError(f"the rules in this save have errors\n{error}") from None
    except CroupierError as error:
        raise DataError(str(error)) from None
    for number, text in enumerate(save.moves):
        try:
            game.play(text)
        except CroupierError as error:
            cause = printable(str(error)) if isinstance(error, IllegalMove) else error
            shown = printable(text[:80])
            raise DataError(f"`moves[{number}]`: `{shown}` cannot be played: {cause}") from None
    return game


def _opened(save: _Save) -> Game:
    shelf = SavedShelf({name: plain_lines(text) for name, text in save.files.items()})
    sources = [source for source in shelf.named(save.rules) if source is not None]
    if not sources or len(sources) < len(save.rules):
        raise DataError("`rules`: this must name rulesets that `files` holds")
    rules = Ruleset(list(dict.fromkeys(sources)), shelf)
    options = settings(rules.options, save.options)
    if save.position is None:
        return rules.new_game(save.players, seed=save.seed, options=options, chance=save.chance)
    position = cast(Json, save.position)
    game = rules.from_position(position, seed=save.seed, options=options, chance=save.chance)
    return reopened(_reseated(game, save.players), warnings=())

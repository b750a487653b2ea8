"""A game to a save, and a save or a position to a game."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from weakref import WeakValueDictionary

from ...dsl.diagnostics import CroupierError, RulesError, printable
from ..base.errors import DataError, UsageError
from ..base.files import checked_path, read_json, write_text
from ..base.notices import Notice, Said, at, cause_of
from ..base.options import Setting, seated, settings
from ..base.values import Message, Move, Player
from ..formats.notation import spelled_out
from ..formats.positions import is_save
from ..formats.saves import SaveFile, Sealed
from ..formats.sources import stem
from .game import Game, Opening, play_stored, reopened
from .ruleset import Chance, Ruleset, assemble, book_of, from_position, started


def write(
    path: Path, opening: Opening, moves: Sequence[Move], answers: Sequence[tuple[int, Move]]
) -> None:
    names, files = shelved(opening.rules)
    with _within(str(path)):
        text = SaveFile(
            rules=names,
            players=opening.players,
            options=dict(opening.options),
            seed=opening.seed,
            chance="ask" if opening.first.asks else "seed",
            picks=opening.first.picks,
            format=2 if opening.first.picks or answers else 1,
            answers=[Sealed(seat, spelled_out(move)) for seat, move in answers],
            position=opening.position,
            moves=[spelled_out(move) for move in moves],
            files=files,
        ).to_text()
    write_text(path, text)


def shelved(rules: Ruleset) -> tuple[list[str], dict[str, str]]:
    """The names of the rulesets in play, and by file name their text and all that goes with it."""
    names = list(book_of(rules).names)
    files: dict[str, str] = {}
    for source in book_of(rules).checked.sources:
        name = stem(source)
        # Only a text given to `loads` can have the name of a ruleset that it extends.
        if f"{name}.rules" in files:
            names[-1] = name = f"{name} (2)"
        files[f"{name}.rules"] = source.text
    files |= {Path(sheet.name).name: sheet.text for sheet in book_of(rules).checked.sheets}
    for language in book_of(rules).languages:
        # A translation or look that cannot be read must not cost anybody their game.
        with suppress(DataError):
            files |= {
                Path(each.name).name: each.text for each in book_of(rules).translations(language)
            }
    with suppress(DataError):
        files |= {Path(each.name).name: each.text for each in book_of(rules).looks()}
    return names, files


def resume(path: str | os.PathLike[str]) -> Game:
    """The game of a save, just as it was."""
    data = read_json(file := checked_path(path))
    with _within(str(file)):
        return _replayed(SaveFile.from_json(data))


class Resumer:
    """Resumes saves, checking and compiling the rules that several hold only once."""

    def __init__(self) -> None:
        self._known: WeakValueDictionary[object, Ruleset] = WeakValueDictionary()
        self._lock = Lock()

    def resume(self, path: Path) -> Game:
        data = read_json(path)
        with _within(str(path)):
            save = SaveFile.from_json(data)
            key = tuple(save.rules), tuple(save.files.items())
            with self._lock:
                rules = self._known[key] = self._known.get(key) or _rules_of(save)
            return _replayed(save, rules)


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
    given = settings(rules.options, options)
    if not is_save(data):
        with _within(str(file), DataError):
            game = rules.from_position(data, seed=seed, options=options)
        warnings = tuple(at(file, warning) for warning in game.warnings)
        game = reopened(game, warnings=warnings)
        return game if players is None else _reseated(game, players)
    with _within(str(file)):
        game = _replayed(SaveFile.from_json(data))
    bases = {book_of(each).base for each in (rules, game.rules)}
    if len(bases) > 1 and game.rules.title != rules.title:
        raise DataError(at(file, Notice.OTHER_GAME(saved=game.rules.title, title=rules.title)))
    asked = (book_of(rules).options.named(name)[0] for name in options or {})
    if seed not in (None, game.seed) or any(game.options.get(it) != given[it] for it in asked):
        raise UsageError(Notice.KEEPS_OPTIONS())
    if not _texts(rules) <= _texts(game.rules):
        game = reopened(game, warnings=(Notice.RULES_DIFFER(),))
    return game if players is None else _reseated(game, players)


def _texts(rules: Ruleset) -> set[str]:
    checked = book_of(rules).checked
    return {source.text for source in (*checked.sources, *checked.sheets)}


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


def _rules_of(save: SaveFile) -> Ruleset:
    named, shelf = save.sources()
    with _within("`files`"):
        return assemble(named, shelf)


def _replayed(save: SaveFile, rules: Ruleset | None = None) -> Game:
    game = _opened(save, rules or _rules_of(save))
    for number, text in enumerate(save.moves):
        with _within(Notice.UNPLAYABLE(key=f"moves[{number}]", move=text[:80])):
            play_stored(game, text)
    for number, answer in enumerate(save.answers):
        with _within(Notice.UNPLAYABLE(key=f"answers[{number}]", move=answer.move[:80])):
            game.play(answer.move, seat=answer.seat)
    return game


def _opened(save: SaveFile, rules: Ruleset) -> Game:
    with _within("`players`"):
        players = seated(rules.title, rules.player_counts, save.players)
    with _within("`options`"):
        options = settings(rules.options, save.options)
    chance: Chance = "ask" if save.chance == "ask" else "seed"
    if save.position is None:
        return started(rules, players, save.seed, options, chance, save.picks)
    with _within("`position`"):
        game = from_position(rules, save.position, save.seed, options, chance, save.picks)
    with _within("`players`"):
        return reopened(_reseated(game, players), warnings=())

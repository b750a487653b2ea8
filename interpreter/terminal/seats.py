"""Who sits where, and the game that they sit down to."""

from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from ..base.errors import DataError, UsageError
from ..base.notices import Notice, at
from ..base.options import seated
from ..base.values import Player
from ..bots import DEFAULT_BOT, HUMAN, Roster, bot_kind
from ..game.game import Game, reopened
from ..game.loader import open_game
from ..game.ruleset import Ruleset
from ..presentation.lines import plain
from ..presentation.phrasebook import DEFAULT_LANGUAGE, Phrasebook, engine_entries, phrasebook_for


@frozen
class Request:
    """What `croupier play` was asked for."""

    rules: str
    expansions: Sequence[str]
    seats: str | None
    players: int | None
    seed: int | None
    options: dict[str, str]
    load: Path | None
    save: Path | None
    language: str
    bots: Roster


def start(request: Request, rules: Ruleset) -> tuple[Game, Phrasebook]:
    seed, options = request.seed, request.options or None
    if request.load is None:
        phrasebook = phrasebook_for(rules, request.language)
        seats = _seats(request, rules) or _one_human(rules.player_counts[0])
        players = _named(seats, _default_names(seats, phrasebook))
        game = rules.new_game(players=players, seed=seed, options=options)
        return game, phrasebook.seated(game.players, game.options)
    game = open_game(request.load, rules, seed=seed, options=options)
    phrasebook = phrasebook_for(game.rules, request.language)
    game = reopened(game, players=translated_names(game.players, phrasebook))
    if seats := _seats(request, game.rules):
        if len(seats) != len(game.players):
            raise UsageError(
                Notice.SEATS_OF_FILE(
                    file=str(request.load), players=len(game.players), seats=len(seats)
                )
            )
        players = _named(seats, [player.name for player in game.players])
        game = open_game(request.load, rules, seed=seed, options=options, players=players)
    for player in game.players:
        if player.kind != HUMAN and not request.bots.knows(bot_kind(player)):
            unknown = Notice.KIND_OF_FILE(name=player.name, kind=player.kind)
            raise DataError(at(request.load, unknown))
    return game, phrasebook.seated(game.players, game.options)


def translated_names(players: Sequence[Player], phrasebook: Phrasebook) -> tuple[Player, ...]:
    """A file's players, with the English names of those that nobody named in this language."""
    english = engine_entries(DEFAULT_LANGUAGE)["phrases"]
    taken = {it.name.casefold() for it in players}

    def name(seat: int, given: str) -> str:
        for key in "human_name", "bot_name":
            own = plain(phrasebook.phrase(key, seat=seat))
            if given == english[key][0].format(seat=seat) and own.casefold() not in taken:
                return own
        return given

    named = [Player(name(seat, it.name), it.kind) for seat, it in enumerate(players)]
    distinct = len({it.name for it in named}) == len({it.name for it in players})
    return seated(
        phrasebook.rules.title, phrasebook.rules.player_counts, named if distinct else players
    )


def _seats(request: Request, rules: Ruleset) -> list[Player]:
    """The seats that were asked for, if any. A name may still be empty."""
    if request.seats is not None:
        seats = [seat_of(text, request.bots) for text in request.seats.split(",")]
        if request.players not in (None, len(seats)):
            raise UsageError(Notice.SEATS_DIFFER(players=request.players, seats=len(seats)))
        return seats
    if request.players is None:
        return []
    return _one_human(len(seated(rules.title, rules.player_counts, request.players)))


def _one_human(count: int) -> list[Player]:
    return [Player("", HUMAN if seat == 0 else DEFAULT_BOT) for seat in range(count)]


def seat_of(text: str, bots: Roster) -> Player:
    name, _, kind = text.rpartition(":")
    kind = bot_kind(Player(name, kind.strip().casefold()))
    if kind != HUMAN and not bots.knows(kind):
        raise UsageError(Notice.WRONG_SEATS(cause=bots.unknown(kind)))
    return Player(name.strip(), kind)


def _default_names(seats: Sequence[Player], phrasebook: Phrasebook) -> list[str]:
    return [
        plain(phrasebook.phrase("human_name" if player.kind == HUMAN else "bot_name", seat=seat))
        for seat, player in enumerate(seats)
    ]


def _named(seats: Sequence[Player], defaults: Sequence[str]) -> list[Player]:
    players = [Player(it.name or name, it.kind) for it, name in zip(seats, defaults, strict=True)]
    taken = set()
    for player in players:
        if player.name.casefold() in taken:
            raise UsageError(Notice.SAME_NAME(name=player.name))
        taken.add(player.name.casefold())
    return players

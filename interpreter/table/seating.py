"""Who sits where, and the game that they sit down to."""

from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from ..bots import DEFAULT_BOT, Roster
from ..errors import DataError, RefusedSetup, UsageError
from ..game import Game
from ..ruleset import Ruleset
from ..saves import open_game
from ..values import Player
from .wording import Wording, plain, wording_for

HUMAN = "human"
_ANY_BOT = "bot"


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


def bot_kind(player: Player) -> str:
    return DEFAULT_BOT if player.kind == _ANY_BOT else player.kind


def start(request: Request, rules: Ruleset) -> tuple[Game, Wording]:
    seed, options = request.seed, request.options or None
    if request.load is None:
        wording = wording_for(rules, request.language)
        seats = _seats(request, rules) or _one_human(rules.player_counts[0])
        players = _named(seats, _default_names(seats, wording))
        try:
            game = rules.new_game(players=players, seed=seed, options=options)
        except RefusedSetup as refused:
            raise UsageError(plain(wording.seated(players).message(refused.reason))) from None
        return game, wording.seated(game.players, game.options)
    game = open_game(request.load, rules, seed=seed, options=options)
    if seats := _seats(request, game.rules):
        if len(seats) != len(game.players):
            raise UsageError(f"{request.load} has {len(game.players)} players, not {len(seats)}")
        players = _named(seats, [player.name for player in game.players])
        game = open_game(request.load, rules, seed=seed, options=options, players=players)
    for player in game.players:
        if player.kind != HUMAN and not request.bots.knows(bot_kind(player)):
            raise DataError(
                f"{request.load}: {player.name} is a `{player.kind}`, which is no kind of seat; "
                "choose another with --seats, or give it with --bot"
            )
    return game, wording_for(game.rules, request.language).seated(game.players, game.options)


def _seats(request: Request, rules: Ruleset) -> list[Player]:
    """The seats that were asked for, if any. A name may still be empty."""
    if request.seats is not None:
        seats = [seat_of(text, request.bots) for text in request.seats.split(",")]
        if request.players not in (None, len(seats)):
            raise UsageError(f"--players is {request.players}, but --seats has {len(seats)}")
        return seats
    if request.players is None:
        return []
    counts = rules.player_counts
    if request.players not in counts:
        raise UsageError(f"{rules.title} is for {span_of(counts)} players, not {request.players}")
    return _one_human(request.players)


def span_of(numbers: range) -> str:
    return f"{numbers[0]} to {numbers[-1]}" if numbers[0] != numbers[-1] else str(numbers[0])


def _one_human(count: int) -> list[Player]:
    return [Player("", HUMAN if seat == 0 else DEFAULT_BOT) for seat in range(count)]


def seat_of(text: str, bots: Roster) -> Player:
    name, _, kind = text.rpartition(":")
    kind = bot_kind(Player(name, kind.strip().casefold()))
    if kind != HUMAN and not bots.knows(kind):
        raise UsageError(f"--seats, each KIND or NAME:KIND: {bots.unknown(kind)}")
    return Player(name.strip(), kind)


def _default_names(seats: Sequence[Player], wording: Wording) -> list[str]:
    return [
        plain(wording.phrase("human_name" if player.kind == HUMAN else "bot_name", seat=seat))
        for seat, player in enumerate(seats)
    ]


def _named(seats: Sequence[Player], defaults: Sequence[str]) -> list[Player]:
    players = [Player(it.name or name, it.kind) for it, name in zip(seats, defaults, strict=True)]
    taken = set()
    for player in players:
        if player.name.casefold() in taken:
            raise UsageError(f"--seats: two players are called `{player.name}`")
        taken.add(player.name.casefold())
    return players

"""Reads the host's request for a table, and deals a game to its seats."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from attrs import evolve

from ...dsl.diagnostics import CroupierError, printable
from ..base.document import Field
from ..base.errors import RefusedSetup
from ..base.options import NAME_LIMIT, Setting, seated, settings
from ..base.text import caseless
from ..base.values import Player, to_text
from ..bots import HUMAN, Roster
from ..game.game import Game
from ..game.ruleset import Ruleset
from ..presentation.lines import plain
from ..presentation.phrasebook import DEFAULT_LANGUAGE, phrasebook_for
from .catalogue import Offer
from .store import LONGEST_WINDOW, Arrangement, Seat, new_token
from .wording import Refused, worded

_USUAL_SECONDS = 15
_KEYS = ("game", "expansions", "options", "language", "window_seconds", "quick", "wait", "follows")


@contextmanager
def _caused_by(field: str, language: str) -> Iterator[None]:
    try:
        yield
    except CroupierError as error:
        raise Refused("lobby_cause", field, cause=worded(error, language)) from None


def chosen_game(
    offers: Mapping[str, Offer], found: Mapping[str, Field], language: str
) -> tuple[str, list[str]]:
    """The name of the game and the titles of its expansions, which load together."""
    with _caused_by("game", language):
        name = found["game"].one_of(offers) if "game" in found else next(iter(offers))
        offers[name].rules()
    with _caused_by("expansions", language):
        titles = found.get("expansions", Field([])).items()
        expansions = [title.one_of(offers[name].expansions) for title in titles]
        offers[name].rules(expansions)
    return name, expansions


def requested(
    request: Field,
    offers: Mapping[str, Offer],
    roster: Roster,
    earlier: Arrangement | None,
    language: str,
) -> tuple[Game, Arrangement]:
    """A table that follows an `earlier` one has its links. Errors are in the host's `language`."""
    found = request.members(_KEYS, "seats")
    name, expansions = chosen_game(offers, found, language)
    rules = offers[name].rules(expansions)
    with _caused_by("seconds", language):
        seconds = found.get("window_seconds", Field(_USUAL_SECONDS)).number(1, LONGEST_WINDOW)
    with _caused_by("language", language):
        spoken = phrasebook_for(rules, found.get("language", Field(DEFAULT_LANGUAGE)).text())
    options: dict[str, Setting] = settings(rules.options, None)
    for option, value in found.get("options", Field({})).members(None).items():
        with _caused_by(f"option {option}", language):
            options[option] = settings({**rules.options}, {option: value.value})[option]
    entries, seats = found["seats"].items(), list[Seat]()
    with _caused_by("seats", language):
        seated(rules.title, rules.player_counts, len(entries))
    for number, entry in enumerate(entries):
        with _caused_by(f"seat {number}", language):
            seats.append(_seat(entry, seats, roster, earlier))
    arrangement = Arrangement(
        title=rules.title,
        seats=seats,
        spectators=earlier.spectators if earlier else new_token(),
        invitation=(earlier and earlier.invitation) or new_token(),
        language=spoken.language,
        window_seconds=seconds,
        quick=found.get("quick", Field(False)).boolean(),
        waiting=found.get("wait", Field(False)).boolean(),
        fewest=rules.player_counts[0],
        game=name,
        expansions=expansions,
        options={option: to_text(value) for option, value in options.items()},
    )
    return dealt(rules, options, arrangement, language)


def _seat(
    entry: Field, before: Sequence[Seat], roster: Roster, earlier: Arrangement | None
) -> Seat:
    given, field = entry.members(("name", "host", "keep"), "kind"), f"seat {len(before)}"
    kind = given["kind"].text()
    if kind != HUMAN and not roster.knows(kind):
        given["kind"].refuse(roster.unknown(kind))
    name = checked_name(given.get("name", Field("")).text(), before, field)
    if kind != HUMAN:
        return Seat(name=name, kind=kind)
    if earlier is not None and "keep" in given:
        link = given["keep"].text()
        kept = next((seat for seat in earlier.seats if seat.link == link), None)
        if kept is None or any(seat.link == link for seat in before):
            raise Refused("lobby_left", field)
        return evolve(kept, name=name or kept.name)
    host = given.get("host", Field(False)).boolean()
    return Seat(name=name, kind=kind, link=new_token(), taken=host, host=host)


def checked_name(typed: str, others: Sequence[Seat], field: str) -> str:
    name = printable(" ".join(typed.split()))
    if len(name) > NAME_LIMIT:
        raise Refused("lobby_name_long", field, limit=NAME_LIMIT)
    if name and any(caseless(name) == caseless(seat.name) for seat in others):
        raise Refused("lobby_name_taken", field, name=name)
    return name


def dealt(
    rules: Ruleset, options: Mapping[str, Setting], arrangement: Arrangement, language: str
) -> tuple[Game, Arrangement]:
    """A new game, and the arrangement with a name for each seat that no friend has yet to name."""
    phrasebook, seats = phrasebook_for(rules, arrangement.language), [*arrangement.seats]
    for number, seat in enumerate(seats):
        key = "human_name" if seat.kind == HUMAN else "bot_name"
        usual = [plain(phrasebook.phrase(key, seat=n + 1)) for n in range(number, 2 * len(seats))]
        taken = {caseless(it.name) for it in seats}
        free = next((it for it in usual if caseless(it) not in taken), usual[0])
        seats[number] = evolve(seat, name=seat.name or free)
    with _caused_by("options", language):
        try:
            game = rules.new_game([Player(it.name, it.kind) for it in seats], options=options)
        except RefusedSetup as refusal:
            reason = plain(phrasebook_for(rules, language).message(refusal.reason))
            raise Refused("lobby_cause", "options", cause=reason) from None
    if arrangement.waiting:
        seats = [
            new if new.taken else old for new, old in zip(seats, arrangement.seats, strict=True)
        ]
    return game, evolve(arrangement, seats=seats)

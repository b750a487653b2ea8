"""A ruleset's options and player counts, and the values that a caller gives for them."""

from collections.abc import Mapping, Sequence

from attrs import frozen

from .arguments import described, plain
from .errors import UsageError
from .notices import Notice, hinted
from .text import caseless
from .values import Player, to_text

Setting = bool | int | str

NAME_LIMIT = 100


@frozen
class Option:
    """One option of a ruleset: the `values` that it allows, and its `default`."""

    values: Sequence[Setting]
    default: Setting


def _allowed(option: Option) -> str:
    if isinstance(option.values, range):
        return Notice.A_NUMBER(low=option.values.start, high=option.values.stop - 1)
    values = tuple(map(to_text, option.values))
    either = Notice.EITHER(others=values[:-1], last=values[-1], values=values)
    return either if len(values) > 1 else values[0]


def setting_of(option: Option, given: object) -> Setting | None:
    """The allowed value that is meant, if any."""
    if not isinstance(given := plain(given), str):
        alike = isinstance(given, bool) == isinstance(option.default, bool)
        return given if isinstance(given, int) and alike and given in option.values else None
    text = caseless(given.strip())
    if not isinstance(option.values, range):
        meant = [value for value in option.values if caseless(to_text(value)) == text]
        return given if given in meant else meant[0] if len(meant) == 1 else None
    try:
        return setting_of(option, int(text))
    except ValueError:
        return None


def encoded(option: Option, value: Setting) -> int:
    """The number that stands for a value in a game's state."""
    return option.values.index(value) if isinstance(value, str) else int(value)


def settings(options: Mapping[str, Option], given: object) -> dict[str, Setting]:
    """Every option's value: the one given, or else its default."""
    if not isinstance(given, Mapping | None):
        raise UsageError("options are a mapping of names to values")
    chosen = {name: option.default for name, option in options.items()}
    for name, value in (given or {}).items():
        if name not in options:
            known = Notice.OPTIONS_ARE(names=tuple(options)) if options else Notice.NO_OPTIONS()
            word = described(name)
            raise UsageError(hinted(Notice.NO_OPTION(name=word), word, options, known))
        if (setting := setting_of(options[name], value)) is None:
            word, allowed = described(value), _allowed(options[name])
            raise UsageError(Notice.WRONG_SETTING(name=name, value=word, allowed=allowed))
        chosen[name] = setting
    return chosen


def seated(title: str, counts: range, players: object) -> tuple[Player, ...]:
    """The players for a count, a list of players, or None."""
    given = counts.start if players is None else plain(players)
    is_list = isinstance(given, list | tuple) and all(isinstance(p, Player) for p in given)
    if isinstance(given, bool) or not (is_list or isinstance(given, int)):
        raise UsageError("`players` is a number, or a list of `Player`")
    count = len(given) if isinstance(given, list | tuple) else given
    if count not in counts:
        allowed = Notice.SPAN(low=counts[0], high=counts[-1]) if len(counts) > 1 else counts[0]
        raise UsageError(Notice.WRONG_COUNT(title=title, counts=allowed, count=described(count)))
    if isinstance(given, int):
        return tuple(Player(f"Player {seat}") for seat in range(given))
    assert isinstance(given, list | tuple)
    for player in given:
        for text in player.name, player.kind:
            if not isinstance(text, str) or not text.strip() or len(text) > NAME_LIMIT:
                raise UsageError(Notice.WRONG_NAME(limit=NAME_LIMIT))
    return tuple(given)

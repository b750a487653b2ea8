"""A ruleset's options and player counts, and the values that a caller gives for them."""

from collections.abc import Callable, Mapping, Sequence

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


class Options(dict[str, Option]):
    """Those that a ruleset declares. A name with a dot is a card's attribute, for `of_card`."""

    def __init__(
        self,
        declared: Mapping[str, Option],
        of_card: Callable[[str], tuple[str, Option]] | None = None,
    ) -> None:
        super().__init__(declared)
        self._of_card = of_card

    def __reduce__(self) -> tuple[object, ...]:
        return dict, (dict(self),)

    def named(self, name: object) -> tuple[str, Option]:
        """The option that a caller means, with its own name."""
        if isinstance(name, str) and name in self:
            return name, self[name]
        if isinstance(name, str) and "." in name and self._of_card is not None:
            return self._of_card(name)
        known = Notice.OPTIONS_ARE(names=tuple(self)) if self else Notice.NO_OPTIONS()
        word = described(name)
        raise UsageError(hinted(Notice.NO_OPTION(name=word), word, self, known))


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
    """Every option's value, the one given or else its default, and any attributes given."""
    if not isinstance(given, Mapping | None):
        raise UsageError("options are a mapping of names to values")
    chosen = {name: option.default for name, option in options.items()}
    known = options if isinstance(options, Options) else Options(options)
    for written, value in (given or {}).items():
        name, option = known.named(written)
        if (setting := setting_of(option, value)) is None:
            word, allowed = described(value), _allowed(option)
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
        if counts[-1] == 1:
            raise UsageError(Notice.ONLY_ONE(title=title, count=described(count)))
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

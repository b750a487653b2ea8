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

    def allowed(self) -> str:
        """The values, in words."""
        if isinstance(self.values, range):
            return Notice.A_NUMBER(low=self.values.start, high=self.values.stop - 1)
        *others, last = map(to_text, self.values)
        return Notice.EITHER(others=tuple(others), last=last) if others else last

    def read(self, given: object) -> Setting | None:
        """The allowed value that is meant, if any."""
        if not isinstance(given := plain(given), str):
            return given if isinstance(given, int) and self._allows(given) else None
        text = caseless(given.strip())
        if not isinstance(self.values, range):
            meant = [value for value in self.values if caseless(to_text(value)) == text]
            return given if given in meant else meant[0] if len(meant) == 1 else None
        try:
            return self.read(int(text))
        except ValueError:
            return None

    def _allows(self, number: int) -> bool:
        return isinstance(number, bool) == isinstance(self.default, bool) and number in self.values

    def encoded(self, value: Setting) -> int:
        """The number that stands for a value in a game's state."""
        return self.values.index(value) if isinstance(value, str) else int(value)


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
        if (setting := options[name].read(value)) is None:
            allowed = options[name].allowed()
            raise UsageError(
                Notice.WRONG_SETTING(name=name, value=described(value), allowed=allowed)
            )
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

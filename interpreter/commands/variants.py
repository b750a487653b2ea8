"""The variants that a call of `simulate` asks for: rulesets, player counts and values."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from attrs import frozen

from ..balance.matches import RANDOM
from ..base.arguments import described
from ..base.errors import UsageError
from ..base.options import Setting, seated, settings
from ..base.values import to_text
from ..bots import DEFAULT_BOT, Roster
from ..game.ruleset import Ruleset, book_of

VARIANT_LIMIT = 24

_RANGE = re.compile(r"\s*([-+−]?\d{1,18})\s*\.\.\s*([-+−]?\d{1,18})\s*")


@frozen
class Variant:
    """`varied` is what tells it from the others, by name."""

    rules: Ruleset
    kinds: tuple[str, ...]
    options: Mapping[str, Setting]
    varied: Mapping[str, str]


def values_of(text: str) -> list[str]:
    """Of a list such as `1,4..6`. A long range is cut short, as it will be refused."""
    found: list[str] = []
    for part in text.split(","):
        if ends := _RANGE.fullmatch(part):
            first, last = (int(end.replace("−", "-")) for end in ends.groups())
            step = 1 if first <= last else -1
            found += map(str, range(first, last + step, step)[: VARIANT_LIMIT + 1])
        else:
            found.append(part)
    return found


def variants(
    rulesets: Sequence[tuple[str, Ruleset]],
    players: str | None,
    seats: str | None,
    options: Mapping[str, str],
    roster: Roster,
) -> Iterator[Variant]:
    """Each ruleset with each count of players and each combination of values."""
    counts = [None] if players is None else [*map(_count, values_of(players))]
    values = {name: values_of(text) for name, text in options.items()}
    every = product(rulesets, counts, *values.values())
    if len([*zip(every, range(VARIANT_LIMIT + 1), strict=False)]) > VARIANT_LIMIT:
        raise UsageError(
            f"at most {VARIANT_LIMIT} variants are compared; list fewer values, as in 0,10,20"
        )
    for (name, rules), count, chosen in product(rulesets, counts, product(*values.values())):
        given = dict(zip(values, chosen, strict=True))
        found = settings(rules.options, given)
        varied = {"": name} if len(rulesets) > 1 else {}
        varied |= {"players": str(count)} if len(counts) > 1 else {}
        for key in (key for key in values if len(values[key]) > 1):
            varied[key] = to_text(found[book_of(rules).options.named(key)[0]])
        yield Variant(rules, _kinds(rules, count, seats, roster, len(counts) > 1), found, varied)


def _count(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        word = described(text)
        raise UsageError(f"--players takes a number or a range, as 2..4, not `{word}`") from None


def _kinds(
    rules: Ruleset, count: int | None, seats: str | None, roster: Roster, is_swept: bool
) -> tuple[str, ...]:
    """In a sweep of players, the last of the seats fills the table."""
    if count is not None and (seats is None or is_swept):
        seated(rules.title, rules.player_counts, count)
    if seats is None:
        return (RANDOM,) * (count or book_of(rules).usual.layout.players)
    # As at a table, a name may go first. A report has no use for it.
    given = ("".join(text.rpartition(":")[2].split()) for text in seats.split(","))
    kinds = tuple(DEFAULT_BOT if kind == "bot" else kind for kind in map(str.casefold, given))
    for kind in kinds:
        if kind == "human":
            raise UsageError("--seats: only bots sit in a simulation; `croupier play` seats people")
        if not roster.knows(kind):
            raise UsageError(f"--seats: {roster.unknown(kind).replace('write human, ', 'write ')}")
    if count is not None and is_swept:
        kinds += kinds[-1:] * (count - len(kinds))
    if count not in (None, len(kinds)):
        raise UsageError(f"--players is {described(count)}, but --seats has {len(kinds)}")
    seated(rules.title, rules.player_counts, len(kinds))
    return kinds

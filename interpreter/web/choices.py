"""What the host can choose for a game, explained in words.

A translation's words are used where it has some. Otherwise the designer's comments serve, and what
the rules themselves show: an option's values, an expansion's cards and players.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from attrs import evolve

from ...dsl.diagnostics import CroupierError, printable
from ...dsl.source import Source
from ...dsl.tree import declarations as d
from ..base.options import Setting
from ..base.values import Card, Json, to_text
from ..game.ruleset import Ruleset, book_of
from ..game.windows import has_windows
from ..presentation.lines import line, listed, plain
from ..presentation.phrasebook import DEFAULT_LANGUAGE, Phrasebook, phrasebook_for
from ..presentation.translation import engine_languages, read_translation
from .catalogue import Offer

_CARDS_NAMED = 12
_LONGEST_COMMENT = 300


def choices(offer: Offer, expansions: Sequence[str], language: str) -> dict[str, Json]:
    """`language` is the host's. A table may have another."""
    base, rules = offer.rules(), offer.rules(expansions)
    phrasebook, book = _phrasebook(rules, language), book_of(rules)
    return {
        "title": offer.title,
        "about": _about(base, language),
        "expansions": [_expansion(offer, title, language) for title in offer.expansions],
        "players": [*rules.player_counts],
        "options": [_option(phrasebook, it) for it in book.checked.options.values()],
        "languages": [*sorted({DEFAULT_LANGUAGE, *(book.languages or engine_languages())})],
        "windows": has_windows(rules),
    }


def _phrasebook(rules: Ruleset, language: str) -> Phrasebook:
    """Where the game lacks the host's language, its English is better than no words."""
    own = phrasebook_for(rules, language)
    if language in book_of(rules).languages:
        return own
    english = phrasebook_for(rules).entries
    borrowed = {it: {**english[it], **own.entries[it]} for it in ("names", "setup")}
    return evolve(own, entries={**own.entries, **borrowed})


def _about(rules: Ruleset, language: str) -> str:
    """Of the last file alone, since an expansion is not described by what it extends."""
    book = book_of(rules)
    source = book.named[-1]
    for code in language, DEFAULT_LANGUAGE:
        companion = book.shelf.companion(source, code)
        entries = {} if companion is None else read_translation(companion, rules)[0]
        if texts := entries.get("setup", {}).get("about"):
            return printable(texts[0])
    opening = _comment(takewhile(_is_comment, source.lines))
    return re.split(r"(?<=[.!?]) ", opening.removeprefix(f"{rules.title}: "))[0]


def _expansion(offer: Offer, title: str, language: str) -> Json:
    try:
        base, rules = offer.rules(), offer.rules([title])
    except CroupierError:
        return {"title": title, "about": "", "adds": []}  # choosing it shows what is wrong
    phrasebook, old = _phrasebook(rules, language), _cards(base)
    cards = [phrasebook.value(it) for it in _cards(rules) if it not in old]
    counts, adds = rules.player_counts, []
    if cards:
        named = [*cards[:_CARDS_NAMED], line("…" * (len(cards) > _CARDS_NAMED))]
        adds.append(phrasebook.phrase("lobby_adds_cards", cards=listed(named)))
    if counts != base.player_counts:
        adds.append(phrasebook.phrase("lobby_adds_players", low=counts[0], high=counts[-1]))
    return {"title": title, "about": _about(rules, language), "adds": [*map(plain, adds)]}


def _cards(rules: Ruleset) -> list[Card]:
    return [Card(kind.name, kind.labels[0]) for kind in book_of(rules).usual.layout.kinds]


def _option(phrasebook: Phrasebook, option: d.Option) -> Json:
    name = option.name.text
    label, *explained = phrasebook.texts("setup", f"option {name}") or [phrasebook.name(name)]

    def value(setting: Setting) -> Json:
        text = to_text(setting)
        words = phrasebook.texts("setup", f"option {name} {text}") or [phrasebook.name(text)]
        return {"value": text, "label": printable(words[0])}

    values: dict[str, Json]
    if isinstance(option.values, range):
        values = {"low": option.values[0], "high": option.values[-1]}
    else:
        values = {"values": [*map(value, option.values)]}
    return {
        "name": name,
        "label": printable(label),
        "help": printable(" ".join(explained)) or _remark(option.span.source, option.span.line),
        "switch": isinstance(option.default, bool),
        "default": to_text(option.default),
        **values,
    }


def _remark(source: Source, number: int) -> str:
    """The comment at the end of a line, or else the one just above it."""
    beside = source.lines[number - 1].partition("#")[2]
    above = [*takewhile(_is_comment, reversed(source.lines[: number - 1]))]
    return _comment([beside]) or _comment(reversed(above))


def _is_comment(text: str) -> bool:
    return text.lstrip().startswith("#") and bool(text.strip("# "))


def _comment(lines: Iterable[str]) -> str:
    return printable(" ".join(it.strip("# \t") for it in lines)).strip()[:_LONGEST_COMMENT]

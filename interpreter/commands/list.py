"""The `list` command."""

from collections.abc import Sequence

from ...dsl.diagnostics import printable
from ..base.values import to_text
from ..game.ruleset import book_of, bundled, load


def list_games() -> None:
    for index, name in enumerate(bundled()):
        rules = load(name)
        print("\n" * bool(index) + printable(f"{name}: {rules.title}"))
        rows = {
            "players": _values(rules.player_counts),
            "languages": _values(book_of(rules).languages),
        }
        for option_name, option in rules.options.items():
            default = to_text(option.default)
            rows[f"--set {option_name}"] = f"{_values(option.values)} (default {default})"
        width = max(map(len, rows))
        for label, text in rows.items():
            print(printable(f"  {label:<{width}}  {text}"))


def _values(values: Sequence[bool | int | str]) -> str:
    if isinstance(values, range) and len(values) > 1:
        return f"{values[0]} to {values[-1]}"
    return to_text(tuple(values))

"""Translation files: their format, and what can be wrong with one.

Reading never fails. A faulty entry is reported and left out, so that a save whose translation has
a mistake, or a key from a later version, still opens.
"""

import tomllib
import unicodedata
from collections.abc import Collection, Mapping
from functools import cache
from importlib.resources import files

from attrs import frozen

from ...dsl.diagnostics import Diagnostic, suggestion
from ...dsl.source import Source
from ..base.events import EVENT_KINDS
from ..base.notices import Notice
from ..base.values import HOLE
from ..formats.notation import REASONS
from ..game.ruleset import Ruleset, book_of
from .look import SYMBOL_RULE, is_symbol
from .look_file import read_look
from .toml_file import Keys, parse

# Section, then key, then its texts.
Translation = Mapping[str, Mapping[str, tuple[str, ...]]]

FORMAT = 1
SECTIONS = (
    *("names", "symbols", "messages", "told", "prompts", "help"),
    *("phrases", "notices", "commands", "table"),
)

_PHRASES = files(__package__) / "phrases"
_EVENT_HOLES = {name: of.holes for name, of in EVENT_KINDS.items() if of.holes is not None}


@frozen
class _Fault(Exception):
    code: str
    message: str
    hint: str = ""


def engine_languages() -> list[str]:
    return sorted(file.name.removesuffix(".toml") for file in _PHRASES.iterdir())


def engine_source(language: str) -> Source:
    return Source(f"{language}.toml", (_PHRASES / f"{language}.toml").read_text("utf-8"))


@cache
def engine_translation(language: str) -> Translation:
    data = tomllib.loads(engine_source(language).text)
    return {
        section: {key: _texts(value) for key, value in data.get(section, {}).items()}
        for section in SECTIONS
    }


def holes_in(template: str) -> list[str]:
    return [hole[1] for hole in HOLE.finditer(template) if hole[1] is not None]


def read_translation(source: Source, rules: Ruleset) -> tuple[Translation, list[Diagnostic]]:
    """The sound entries of a file, and a diagnostic for each of the others."""
    data = parse(source, "translation-toml")
    if isinstance(data, Diagnostic):
        return {}, [data]
    keys = Keys(source)
    translation: dict[str, dict[str, tuple[str, ...]]] = {}
    diagnostics = []

    def report(fault: _Fault, *path: str) -> None:
        span = keys.span(*path)
        diagnostics.append(Diagnostic(span, f"translation-{fault.code}", fault.message, fault.hint))

    if data.pop("format", FORMAT) != FORMAT:
        report(_Fault("value", f"this version reads translations of format {FORMAT}"), "format")
    for section, entries in data.items():
        if section not in SECTIONS or not isinstance(entries, dict):
            hint = suggestion(section, SECTIONS) or f"the sections are {', '.join(SECTIONS)}"
            report(_Fault("key", f"`{section}` is not a section", hint), section)
            continue
        for written, value in entries.items():
            key = unicodedata.normalize("NFC", written)
            try:
                translation.setdefault(section, {}).update(
                    {key: _entry(section, key, value, rules)}
                )
            except _Fault as fault:
                report(fault, section, written)
    return translation, diagnostics


def _texts(value: object) -> tuple[str, ...]:
    texts = value if isinstance(value, list) else [value]
    if not texts or not all(isinstance(text, str) for text in texts):
        raise _Fault("value", "a value is a text in quotes, or a list of them")
    return tuple(map(str, texts))


def _entry(section: str, key: str, value: object, rules: Ruleset) -> tuple[str, ...]:
    texts = _texts(value)
    if section == "symbols":
        return (_symbol(key, texts, rules),)
    holes = _holes_for(section, key, rules)
    if holes is None:
        if section != "table" and not all(text.strip() for text in texts):
            raise _Fault("value", f"`{key}` cannot be an empty word")
        if section == "table":
            _check_style(key, texts, rules)
        return texts
    for hole in (hole for text in texts for hole in holes_in(text) if hole not in holes):
        listed = ", ".join(f"{{{name}}}" for name in sorted(holes)[:12]) or "no holes"
        hint = suggestion(hole, holes) or f"it may have {listed}"
        raise _Fault("hole", f"nothing fills `{{{hole}}}` here", hint)
    return texts


def _symbol(key: str, texts: tuple[str, ...], rules: Ruleset) -> str:
    _require(key, read_look(rules)[0].styled(), "the look has no style for")
    symbol = unicodedata.normalize("NFC", texts[0]).strip()
    if len(texts) > 1 or not is_symbol(symbol):
        raise _Fault("value", SYMBOL_RULE)
    return symbol


def _holes_for(section: str, key: str, rules: Ruleset) -> Collection[str] | None:
    """The holes that the entry's texts may have, or None if they are no templates."""
    engine = engine_translation("en")
    match section:
        case "names":
            _require(key, _names(rules), "the rules have no name")
        case "commands":
            _require(key, engine[section], "there is no command")
        case "messages":
            _require(key, {*book_of(rules).messages, *REASONS}, "the rules have no message")
            return holes_in(key)
        case "prompts" | "help":
            _require(key, _names(rules), "the rules have no name")
            return {"player", "move", "mover"} if section == "prompts" else ()
        case "phrases":
            _require(key, engine[section], "there is no phrase")
            spoken_to = ["player"] if key == "refused" else []
            return {*holes_in(engine[section][key][0]), *spoken_to}
        case "notices":
            _require(key, [notice.name.lower() for notice in Notice], "there is no notice")
            return holes_in(Notice[key.upper()].value)
        case "told":
            return _told_holes(key, rules)
        case "table" if key in ("lines", "watch"):
            parts = ("", ".top", ".count")
            return {
                "player",
                "score",
                *(name + end for name in book_of(rules).vocabulary for end in parts),
            }
    return None


def _told_holes(key: str, rules: Ruleset) -> Collection[str]:
    kind, _, rest = key.partition(" ")
    _require(kind, _EVENT_HOLES, "there is no kind of event")
    if rest not in book_of(rules).vocabulary:
        for word in rest.split(" ") if rest else ():
            _require(word, _names(rules), "the rules have no name")
    name = rest.partition(" ")[0]
    holes = {"player", *_EVENT_HOLES[kind]}
    if kind in ("move", "cancelled"):
        return {*holes, *_parameters(name, rules)}
    return {*holes, name} if kind == "choice" and name else holes


def _parameters(name: str, rules: Ruleset) -> list[str]:
    """Those of an action and of the cards' blocks that complete it; with no name, of any."""
    checked = book_of(rules).checked
    actions = [*checked.actions.values(), *(it for card in checked.cards for it in card.blocks)]
    named = (action for action in actions if name in ("", action.name.text))
    return [parameter.name.text for action in named for parameter in action.parameters]


def _check_style(key: str, texts: tuple[str, ...], rules: Ruleset) -> None:
    _require(key, ("lines", "watch", "hide", "moves"), "a table has no setting")
    if key == "moves" and texts not in (("menu",), ("typed",)):
        raise _Fault("value", '`moves` is "menu" or "typed"')
    for name in texts if key == "hide" else ():
        _require(name, _names(rules), "the rules have no name")


def _names(rules: Ruleset) -> Collection[str]:
    marks = (mark.name for mark in read_look(rules)[0].marks)
    return {*book_of(rules).vocabulary, *marks, *engine_translation("en")["names"]}


def _require(key: str, known: Collection[str], complaint: str) -> None:
    if key not in known:
        raise _Fault("key", f"{complaint} `{key}`", suggestion(key, known))

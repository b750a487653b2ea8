"""Translation files: their format, and what can be wrong with one."""

import tomllib
from collections.abc import Collection, Mapping
from functools import cache
from importlib.resources import files

from ...dsl.diagnostics import Diagnostic, suggestion
from ...dsl.source import Source
from ..base.document import Field
from ..base.events import EVENT_KINDS
from ..base.notices import Notice
from ..base.values import HOLE, to_text
from ..formats.notation import REASONS
from ..game.ruleset import Ruleset, book_of
from .languages import LIST_STYLES
from .lines import holes_in
from .look_file import read_look, symbol_of
from .toml_file import Mistake, TomlReader, known

# Section, then key, then its texts.
Translation = Mapping[str, Mapping[str, tuple[str, ...]]]

FORMAT = 1
SECTIONS = (
    *("names", "symbols", "messages", "told", "prompts", "help", "buttons", "guide", "endings"),
    *("phrases", "notices", "commands", "table", "setup"),
)

_PHRASES = files(__package__) / "phrases"
_EVENT_HOLES = {name: of.holes for name, of in EVENT_KINDS.items() if of.holes is not None}
_EVENT_HOLES["changed"] = ("name", "value", "old")
_CHAPTERS = ("about", "goal", "setup", "turn", "scoring", "end")


def engine_languages() -> list[str]:
    return sorted(file.name.removesuffix(".toml") for file in _PHRASES.iterdir())


def engine_source(language: str) -> Source:
    return Source(f"{language}.toml", (_PHRASES / f"{language}.toml").read_text("utf-8"))


@cache
def engine_translation(language: str) -> Translation:
    data = tomllib.loads(engine_source(language).text)
    return {
        section: {key: _texts(Field(it)) for key, it in data.get(section, {}).items()}
        for section in SECTIONS
    }


def read_translation(source: Source, rules: Ruleset) -> tuple[Translation, list[Diagnostic]]:
    """The sound entries of a file, and a diagnostic for each of the others."""
    reader = TomlReader("translation")
    reader.add(source, FORMAT, lenient=True)

    def sound(name: str, entries: Field) -> dict[str, tuple[str, ...]]:
        if name not in SECTIONS or not isinstance(entries.value, dict):
            hint = suggestion(name, SECTIONS) or f"the sections are {', '.join(SECTIONS)}"
            raise Mistake("key", f"`{name}` is not a section", hint)
        return reader.each(entries.members(None), lambda key, it: _entry(name, key, it, rules))

    return reader.each(reader.entries, sound), reader.diagnostics


def _texts(entry: Field) -> tuple[str, ...]:
    several = isinstance(entry.value, list) and entry.value
    return tuple(it.text() for it in (entry.items() if several else [entry]))


def _entry(section: str, key: str, entry: Field, rules: Ruleset) -> tuple[str, ...]:
    texts = _texts(entry)
    if section == "symbols":
        known(key, read_look(rules)[0].styled(), "the look has no style for")
        return (symbol_of(texts),)
    holes = _holes_for(section, key, rules)
    if holes is None:
        if section != "table" and not all(text.strip() for text in texts):
            raise Mistake("value", f"`{key}` cannot be an empty word")
        if section == "table":
            _check_style(key, texts, rules)
        return texts
    for hole in (it[1] for text in texts for it in HOLE.finditer(text) if it[1] is not None):
        _check_hole(hole, holes)
    return texts


def _check_hole(hole: str, holes: Collection[str]) -> None:
    name, colon, style = hole.partition(":")
    if name not in holes:
        listed = ", ".join(f"{{{it}}}" for it in sorted(holes)[:12]) or "no holes"
        hint = suggestion(name, holes) or f"it may have {listed}"
        raise Mistake("hole", f"nothing fills `{{{hole}}}` here", hint)
    if colon and style not in LIST_STYLES and "|" not in style:
        hint = f"write `{{{name}:and}}`, `{{{name}:or}}`, or forms such as `{{{name}:card|cards}}`"
        raise Mistake("hole", f"`{{{hole}}}` is no list and no plural", hint)


def _holes_for(section: str, key: str, rules: Ruleset) -> Collection[str] | None:
    """The holes that the entry's texts may have, or None if they are no templates."""
    engine = engine_translation("en")
    match section:
        case "names":
            known(key, _names(rules), "the rules have no name")
        case "commands":
            known(key, engine[section], "there is no command")
        case "messages":
            known(key, {*book_of(rules).messages, *REASONS}, "the rules have no message")
            return holes_in(key)
        case "help":
            known(key, _names(rules), "the rules have no name")
            cards = (it for it in book_of(rules).usual.layout.kinds if it.name == key)
            return [name for card in cards for name, _ in card.traits]
        case "prompts":
            _known_words(key, rules)
            return {"player", "move", "mover", "next", *_parameters("", rules)}
        case "buttons":
            name = _known_words(key, rules)
            return {name, *_parameters(name, rules)}
        case "guide":
            known(key, _CHAPTERS, "a guide has no chapter")
            return rules.options
        case "endings":
            known(key.removesuffix(" tied"), _names(rules), "the rules have no name")
            return rules.options
        case "phrases":
            known(key, engine[section], "there is no phrase")
            spoken_to = ["player"] if key == "refused" else []
            return {*holes_in(engine[section][key][0]), *spoken_to}
        case "notices":
            known(key, [notice.name.lower() for notice in Notice], "there is no notice")
            return {*holes_in(Notice[key.upper()].value), *["values"] * (key == "either")}
        case "told":
            return _told_holes(key, rules)
        case "setup":
            known(key, _setup_keys(rules), "the host's page has nothing called")
        case "table" if key in ("lines", "watch"):
            names, parts = book_of(rules).vocabulary, ("", ".top", ".count")
            return {"player", "score", *(name + end for name in names for end in parts)}
    return None


def _told_holes(key: str, rules: Ruleset) -> Collection[str]:
    kind, _, rest = key.partition(" ")
    known(kind, _EVENT_HOLES, "there is no kind of event")
    name = rest and _known_words(rest, rules)
    holes = {"player", *_EVENT_HOLES[kind]}
    if kind in ("move", "cancelled"):
        return {*holes, *_parameters(name, rules)}
    return {*holes, name} if kind == "choice" and name else holes


def _known_words(key: str, rules: Ruleset) -> str:
    """The first of them."""
    if key not in book_of(rules).vocabulary:
        for word in key.split(" "):
            known(word, _names(rules), "the rules have no name")
    return key.partition(" ")[0]


def _parameters(name: str, rules: Ruleset) -> list[str]:
    """Those of an action and of the cards' blocks that complete it; with no name, of any."""
    checked = book_of(rules).checked
    actions = [*checked.actions.values(), *(it for card in checked.cards for it in card.blocks)]
    named = (action for action in actions if name in ("", action.name.text))
    return [parameter.name.text for action in named for parameter in action.parameters]


def _check_style(key: str, texts: tuple[str, ...], rules: Ruleset) -> None:
    known(key, ("lines", "watch", "hide", "moves"), "a table has no setting")
    if key == "moves" and texts not in (("menu",), ("typed",)):
        raise Mistake("value", '`moves` is "menu" or "typed"')
    for name in texts if key == "hide" else ():
        known(name, _names(rules), "the rules have no name")


def _names(rules: Ruleset) -> Collection[str]:
    marks = (mark.name for mark in read_look(rules)[0].marks)
    return {*book_of(rules).vocabulary, *marks, *engine_translation("en")["names"]}


def _setup_keys(rules: Ruleset) -> Collection[str]:
    keys = ["about"]
    for name, option in rules.options.items():
        values = () if isinstance(option.values, range) else map(to_text, option.values)
        keys += [f"option {name}", *(f"option {name} {value}" for value in values)]
    return keys

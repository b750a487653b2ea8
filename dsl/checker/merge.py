"""Follows `extends`, and merges the files into one list of rules with each `change` applied."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

from attrs import Factory, define, evolve, frozen

from ..diagnostics import Diagnostic
from ..parser import parse
from ..parser.sheets import SUFFIXES
from ..source import Source, Span
from ..tree import declarations as d
from ..tree.checked import TRIAL_GAME, Hook
from ..tree.nodes import Broken, Expr, Name, Node, Number, Word, content, walk
from .columns import members_of
from .findings import Findings
from .sheets import Sheets

MOST_FILES = 32
MOST_CHANGES = 100
_STEM = re.compile(r"\w[\w\- ]{0,99}")
_SHEET = re.compile(r"\w[^/\\:\x00-\x1f]{0,99}")

_ESCAPES = str.maketrans({'"': '\\"', "\\": "\\\\", "{": "{{", "}": "}}"})
_TRIAL_TEXT = """game "{}"
players 2..8
phase playing:
    turns until turns_played == 100:
        {}
winner: highest me.score
"""
# Where the libraries have no zone, their scenarios still need a place for cards.
_TRIAL_HAND = "each player: zone hand: seen by me\n"

Finder = Callable[[Source, str], Source | None]
_Rule = TypeVar("_Rule", bound=Node)
_Part = TypeVar("_Part", bound=d.Attribute | d.Action)
_Changeable = d.Define | d.Card | d.Zone | d.Action
_OF_GAMES = d.Extends | d.Players | d.Phase | d.Winner
_NOUNS: dict[type, str] = {
    d.Define: "definition",
    d.Card: "card",
    d.Zone: "zone",
    d.Action: "action",
}


@frozen(eq=False)
class File:
    """`unread` is what could not be parsed. `ancestors` are all that it extends or uses, however
    far. `sheets` are the files that its `cards ... from` name."""

    source: Source
    declarations: Sequence[d.Declaration]
    diagnostics: Sequence[Diagnostic]
    unread: Sequence[Broken]
    ancestors: frozenset[Source] = frozenset()
    is_library: bool = False
    sheets: Mapping[d.Card, Source] = Factory(dict)

    @property
    def title(self) -> str:
        return next((line.text for line in self.declarations if isinstance(line, d.Title)), "")


def read(source: Source) -> File:
    declarations, diagnostics = parse(source)
    nodes = (node for line in declarations for node in walk(line)) if diagnostics else ()
    unread = [node for node in nodes if isinstance(node, Broken)]
    titled = any(isinstance(line, d.Title) and line.of_library for line in declarations)
    return File(source, declarations, diagnostics, unread, is_library=titled)


def gather(sources: Sequence[Source], find: Finder) -> tuple[list[File], list[Diagnostic]]:
    """The sources and all that they extend, in the order of merging, and why any is missing."""
    gathering = _Gathering(find)
    for source in sources:
        gathering.visit(source, Span(source, 1, 1, 1, 1))
    waiting = sorted(gathering.files.values(), key=lambda file: (file.title, file.source.text))
    ordered: dict[Source, File] = {}
    while waiting:
        file = next(file for file in waiting if file.ancestors <= ordered.keys())
        ordered[file.source] = file
        waiting.remove(file)
    games = {source: file for source, file in gathering.files.items() if not file.is_library}
    if ordered and not games:
        return [*ordered.values(), _trial_game(list(ordered.values()))], gathering.problems
    bases = [file for file in games.values() if not file.ancestors & games.keys()]
    if not gathering.problems and not any(file.unread for file in bases):
        for other in bases[1:]:
            message = f"this is a game of its own, not an expansion of {bases[0].source.name}"
            gathering.refuse(Span(other.source, 1, 1, 1, 1), message, "it has no `extends` line")
    return list(ordered.values()), gathering.problems


def _trial_game(libraries: Sequence[File]) -> File:
    """A game in which libraries can be checked alone, and their scenarios run."""
    lines = [line for file in libraries for line in file.declarations]
    actions = ", ".join(line.name.text for line in lines if isinstance(line, d.Action))
    turn = f"choose {actions}\n        else: " * bool(actions) + "me chooses wait in [true]"
    text = _TRIAL_TEXT.format(libraries[-1].title.translate(_ESCAPES), turn)
    if not any(isinstance(node, d.Zone) for line in lines for node in walk(line)):
        text += _TRIAL_HAND
    ancestors = frozenset(file.source for file in libraries)
    return evolve(read(Source(TRIAL_GAME, text)), ancestors=ancestors)


@define
class _Gathering:
    find: Finder
    files: dict[Source, File] = Factory(dict)
    problems: list[Diagnostic] = Factory(list)
    _path: list[Source] = Factory(list)
    _sheets: int = 0

    def refuse(self, span: Span, message: str, hint: str = "") -> None:
        self.problems.append(Diagnostic(span, "bad-extends", message, hint))

    def visit(self, source: Source, place: Span) -> File | None:
        if source in self.files:
            return self.files[source]
        if source in self._path:
            self.refuse(place, f"this would make {source.name} extend itself")
            return None
        if len(self.files) + len(self._path) >= MOST_FILES:
            message = f"a ruleset can be made of at most {MOST_FILES} files"
            self.problems.append(Diagnostic(place, "too-big", message))
            return None
        file = read(source)
        self._path.append(source)
        ancestors: set[Source] = set()
        sheets = {}
        for line in file.declarations:
            if isinstance(line, d.Card) and line.sheet and (found := self._sheet(line.sheet)):
                sheets[line] = found
            parents = [self._extended(source, line)] if isinstance(line, d.Extends) else []
            if isinstance(line, d.Use):
                parents = [self._used(source, name) for name in line.libraries]
            for parent in filter(None, parents):
                ancestors |= {parent.source, *parent.ancestors}
        self._path.pop()
        self.files[source] = evolve(file, ancestors=frozenset(ancestors), sheets=sheets)
        return self.files[source]

    def _sheet(self, name: d.SheetName) -> Source | None:
        self._sheets += 1
        code, hint = "bad-sheet", "it must be in the same folder as the rules"
        if self._sheets > MOST_FILES:
            code, message, hint = "too-big", f"a ruleset can have at most {MOST_FILES} sheets", ""
        elif not _SHEET.fullmatch(name.text):
            message = "a sheet is named by its file alone, with no folder"
        elif not name.text.lower().endswith(SUFFIXES):
            message, hint = (
                f"a sheet's name ends in {', '.join(SUFFIXES)}",
                "save it as one of those",
            )
        elif found := self.find(name.span.source, name.text):
            return found
        else:
            message = f"there is no sheet called `{name.text}`"
        self.problems.append(Diagnostic(name.span, code, message, hint))
        return None

    def _used(self, source: Source, name: Word) -> File | None:
        found = self.find(source, name.text) if _STEM.fullmatch(name.text) else None
        if found is None:
            hint = "it must be a `.rules` file in the same folder, or bundled"
            message = f"there is no library called `{name.text}`"
            self.problems.append(Diagnostic(name.span, "bad-library", message, hint))
        elif file := self.visit(found, name.span):
            for line in file.declarations:
                if isinstance(line, _OF_GAMES) or (
                    isinstance(line, d.Title) and not line.of_library
                ):
                    message = f"`{name.text}` is no library: {line.span} belongs in a game"
                    hint = "to build on a game, use `extends`"
                    self.problems.append(Diagnostic(name.span, "bad-library", message, hint))
                    break
            self.files[found] = evolve(file, is_library=True)
            return self.files[found]
        return None

    def _extended(self, source: Source, line: d.Extends) -> File | None:
        if len(self.problems) >= MOST_FILES:
            return None
        if not _STEM.fullmatch(line.name):
            hint = "leave out the folder and `.rules`"
            self.refuse(line.span, "`extends` takes the plain name of a ruleset", hint)
        elif found := self.find(source, line.name):
            return self.visit(found, line.span)
        else:
            hint = "it must be in the same folder, or bundled"
            self.refuse(line.span, f"there is no ruleset called `{line.name}`", hint)
        return None


@frozen(eq=False)
class Merged:
    """`rules` also has the zones, variables and notes of `each`, and cards' variables.

    `replaced` gives what a changed definition replaced.
    """

    rules: tuple[d.Declaration, ...]
    hooks: tuple[Hook, ...]
    replaced: Mapping[d.Define, d.Define]
    ancestors: Mapping[Source, frozenset[Source]]

    def every(self, kind: type[_Rule]) -> tuple[_Rule, ...]:
        return tuple(rule for rule in self.rules if isinstance(rule, kind))

    def builds_on(self, source: Source, other: Source) -> bool:
        source, other = source.ruleset, other.ruleset
        return source is other or other in self.ancestors[source] or source in self.ancestors[other]


def merge(files: Sequence[File], findings: Findings) -> Merged:
    """Names that are declared twice stay so, for the checker to report."""
    enums = (line for file in files for line in file.declarations if isinstance(line, d.Enum))
    sheets = Sheets({enum.name.text: members_of(enum) for enum in enums}, findings)
    merging = _Merging({file.source: file.ancestors for file in files}, findings, sheets)
    for file in files:
        merging.add(file)
    findings.excused.update(merging.lost_words)
    hooks = [(Hook(rule, merging.card(name)), name) for rule, name in merging.hooks]
    return Merged(
        tuple(merging.rules),
        tuple(hook for hook, name in hooks if name is None or hook.card is not None),
        merging.replaced,
        merging.ancestors,
    )


@define
class _Merging:
    """A changed thing keeps its place in `rules`. `lost_words` are those of failed changes."""

    ancestors: dict[Source, frozenset[Source]]
    findings: Findings
    sheets: Sheets
    rules: list[d.Declaration] = Factory(list)
    hooks: list[tuple[d.Trigger | d.Window, str | None]] = Factory(list)
    replaced: dict[d.Define, d.Define] = Factory(dict)
    lost_words: set[str] = Factory(set)
    _places: dict[type, dict[str, list[int]]] = Factory(lambda: {kind: {} for kind in _NOUNS})
    _declarers: dict[int, Source] = Factory(dict)
    _declared: dict[str, dict[Source, d.Card]] = Factory(dict)
    _changes: Counter[int] = Factory(Counter)
    _replacers: dict[tuple[int, str], dict[Source, Span]] = Factory(dict)

    def card(self, name: str | None) -> d.Card | None:
        places = self._places[d.Card].get(name or "")
        rule = self.rules[places[0]] if places else None
        return rule if isinstance(rule, d.Card) else None

    def add(self, file: File) -> None:
        for line in file.declarations:
            if isinstance(line, d.Each):
                for rule in (line, *line.members):
                    if not isinstance(rule, d.Sight):
                        self._declare(rule)
            elif isinstance(line, d.Change):
                self._add_parts(line.to)
            elif isinstance(line, d.Card) and line.sheet:
                self._add_sheet(line, file.sheets.get(line))
            elif not (isinstance(line, d.Card) and self._add_twin(line)):
                self._declare(line)
                self._add_parts(line)
        for line in file.declarations:
            if isinstance(line, d.Change) and not self._change(line.to):
                self.lost_words.update(n.text for n in walk(line) if isinstance(n, Word))

    def _add_sheet(self, family: d.Card, source: Source | None) -> None:
        self.findings.excuses_all |= source is None
        rows = [] if source is None else self.sheets.cards(family, source)
        for card in (*rows, evolve(family, copies=(), attributes=())):
            self._declared.setdefault(card.name.text, {}).setdefault(card.span.source, card)
            self._declare(card)
        self._add_parts(family)

    def _declare(self, rule: d.Declaration) -> None:
        if isinstance(rule, _Changeable):
            self._places[type(rule)].setdefault(rule.name.text, []).append(len(self.rules))
            self._declarers[len(self.rules)] = rule.span.source
        self.rules.append(rule)

    def _add_parts(self, rule: d.Declaration) -> None:
        if isinstance(rule, d.Trigger | d.Window):
            self.hooks.append((rule, None))
        elif isinstance(rule, d.Card):
            self.hooks.extend((trigger, rule.name.text) for trigger in rule.triggers)
            self.rules.extend(rule.variables)

    def _sees(self, source: Source, other: Source) -> bool:
        return source is other or other in self.ancestors[source]

    def _add_twin(self, card: d.Card) -> bool:
        """Add up the copies of a card that unrelated files declare in the same words."""
        source, name = card.span.source, card.name.text
        earlier = self._declared.setdefault(name, {})
        is_twin = (
            bool(earlier)
            and not any(self._sees(source, other) for other in earlier)
            and _said(card) == _said(next(iter(earlier.values())))
        )
        earlier.setdefault(source, card)
        if is_twin and (first := self.card(name)):
            copies = _copies(first) + _copies(card)
            self.rules[self._places[d.Card][name][0]] = evolve(first, copies=copies)
        return is_twin

    def _target(self, change: _Changeable) -> int | None:
        name, source = change.name.text, change.span.source
        known = self._places[type(change)]
        places = [
            place
            for place in known.get(name, ())[:MOST_FILES]
            if self._sees(source, self._declarers[place])
            or (
                isinstance(change, d.Card)
                and any(self._sees(source, s) for s in self._declared[name])
            )
        ]
        if not places:
            hint = "it is declared in a file that this one does not extend" * (name in known)
            message = f"there is no {_NOUNS[type(change)]} called `{name}` to change"
            self.findings.unknown(change.name, message, known, hint=hint)
            return None
        zones = [rule for place in places if isinstance(rule := self.rules[place], d.Zone)]
        if len({zone.scope for zone in zones}) > 1:
            message = f"both the table and each player have a zone called `{name}`"
            self.findings.error(change.name, "ambiguous-name", message)
            return None
        self._changes[places[0]] += 1
        if self._changes[places[0]] == MOST_CHANGES + 1:
            self.findings.error(
                change.name, "too-big", f"`{name}` is changed over {MOST_CHANGES} times"
            )
        return places[0] if self._changes[places[0]] <= MOST_CHANGES else None

    def _change(self, change: _Changeable) -> bool:
        place = self._target(change)
        if place is None:
            return False
        if refusal := _unchangeable(self.rules[place], change):
            self.findings.error(change.name, "bad-change", refusal)
            return False
        for part, node, discards in _replacements(change):
            earlier = self._replacers.setdefault((place, part), {})
            rival = next((s for s in earlier if not self._sees(change.span.source, s)), None)
            if rival is not None and discards:
                hint = "build on it with `previous`" if isinstance(change, d.Define) else ""
                self.findings.error(
                    node, "clash", f"{part} is also changed at {earlier[rival]}", hint
                )
            earlier[change.span.source] = node.span
        match self.rules[place], change:
            case d.Define() as old, d.Define() as new:
                self.replaced[new] = old
                self.rules[place] = new
            case d.Card() as card, d.Card() as more:
                self.rules[place] = _changed_card(card, more)
            case d.Zone() as zone, d.Zone() as stated:
                self.rules[place] = _changed_zone(zone, stated)
            case d.Action() as action, d.Action() as added:
                self.rules[place] = evolve(action, requires=action.requires + added.requires)
        return True


def _unchangeable(rule: d.Declaration, change: _Changeable) -> str:
    match change:
        case d.Card() if change.generators or change.sheet:
            return "a change cannot make more kinds of a card"
        case d.Card() if getattr(rule, "sheet", None) and (change.copies or change.attributes):
            return "the copies and attributes of a sheet's cards are changed card by card"
        case d.Zone() if change.indices:
            return "a change cannot alter a zone's indices"
        case d.Action() if (
            change.parameters or change.several or change.beside or change.cost or change.body
        ):
            return "a change of an action can only add `require` and `prefer` lines"
    return ""


def _replacements(change: _Changeable) -> Iterator[tuple[str, Node, bool]]:
    """Each part that a change replaces, where it does, and whether what was there is lost."""
    name = change.name.text
    match change:
        case d.Define():
            builds = any(isinstance(n, Name) and n.text == "previous" for n in walk(change.value))
            yield f"`{name}`", change.name, not builds
        case d.Card():
            for attribute in change.attributes:
                if attribute.value is not None:
                    yield f"`{attribute.name.text}` of `{name}`", attribute.name, True
            for block in change.blocks:
                yield f"the block `{block.name.text}` of `{name}`", block.name, True
        case d.Zone():
            stated = {
                "the label": change.label,
                "`seen by`": change.sight,
                "`holds`": change.holds,
                "`top saved as`": change.top_key,
            }
            for part, value in stated.items():
                if value is not None:
                    yield f"{part} of `{name}`", change.name, True


def _copies(card: d.Card) -> tuple[Expr, ...]:
    return card.copies or (Number(card.name.span, 1),)


def _overlaid(old: tuple[_Part, ...], new: tuple[_Part, ...]) -> tuple[_Part, ...]:
    names = {part.name.text for part in new}
    return (*(part for part in old if part.name.text not in names), *new)


def _changed_card(card: d.Card, more: d.Card) -> d.Card:
    return evolve(
        card,
        labels=card.labels + more.labels,
        copies=_copies(card) + more.copies,
        attributes=_overlaid(card.attributes, more.attributes),
        blocks=_overlaid(card.blocks, more.blocks),
        triggers=card.triggers + more.triggers,
        variables=card.variables + more.variables,
        sights=card.sights + more.sights,
    )


def _changed_zone(zone: d.Zone, stated: d.Zone) -> d.Zone:
    return evolve(
        zone,
        label=zone.label if stated.label is None else stated.label,
        ordered=zone.ordered or stated.ordered,
        sight=stated.sight or zone.sight,
        holds=stated.holds or zone.holds,
        never=zone.never + stated.never,
        top_key=zone.top_key if stated.top_key is None else stated.top_key,
    )


def _said(card: d.Card) -> list[object]:
    return content(evolve(card, copies=()))

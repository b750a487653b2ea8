"""Asking one person for one decision."""

import re
from collections.abc import Collection, Mapping, Sequence

from attrs import define, field, frozen

from ..base.errors import AmbiguousMove, IllegalMove
from ..base.text import words
from ..base.values import PASS, Card, Hidden, Move, View
from ..game.game import Game
from ..game.latest import is_sealed
from ..game.ruleset import book_of
from ..game.shorthand import completions, is_reasoned
from ..presentation.board import Board
from ..presentation.guide import guide_of
from ..presentation.lines import Line, joined, line, plain
from ..presentation.menu import Menu, menu_of, patterns, written
from ..presentation.narrator import question, spoken
from ..presentation.phrasebook import Phrasebook
from ..presentation.topics import Topics
from ..presentation.totals import view_with_totals
from ..presentation.wording import is_choice
from .grid import Grid
from .screen import Screen

_EXAMPLES = 5
_MENU_NUMBER = re.compile(r"(\d{1,9})[.)]?")


@frozen
class Command:
    """Something said to the table rather than played in the game."""

    name: str
    argument: str = ""


def command_in(
    text: str, phrasebook: Phrasebook, moves: Sequence[Move] = (), extra: Collection[str] = ()
) -> Command | None:
    """The command that the text starts with. An offered action wins, unless `/` comes first."""
    word, _, argument = " ".join(text.split(maxsplit=1)).partition(" ")
    word = word.casefold()
    actions = {
        it for move in moves for it in (move.action, *phrasebook.texts("names", move.action))
    }
    said = words(text)
    if any(name and said[: len(name)] == name for name in map(words, actions)):
        return None
    # Where `quit` is a move, typing it at the wrong moment must not end the session.
    if word == "/quit" or (
        word == "quit" and word not in book_of(phrasebook.rules).checked.actions
    ):
        return Command("exit")
    if word.removeprefix("/") in extra:
        return Command(word.removeprefix("/"), argument)
    for name, others in phrasebook.entries["commands"].items():
        typed = word.removeprefix("/") in map(str.casefold, (name, *others))
        if typed and (not argument or name in ("help", "save", "position")):
            return Command(name, argument)
    return None


def show_grid(screen: Screen, phrasebook: Phrasebook, view: View) -> Board:
    """Draws what the look has a place for, and returns the rest."""
    grid = Grid(phrasebook, view, screen.width)
    if lines := [*grid.board, *grid.mats]:
        screen.draw([*lines, *grid.legend()])
        screen.gap()
    return Board(phrasebook, view, drawn=grid.drawn, named=grid.named, details=True)


def show_table(screen: Screen, phrasebook: Phrasebook, view: View, *, whole: bool = False) -> None:
    screen.rule(line(phrasebook.rules.title))
    rest = show_grid(screen, phrasebook, view)
    screen.rows(*(Board(phrasebook, view, whole=True, details=True) if whole else rest).sections())
    screen.gap()


@define
class Dialogue:
    """The questions and answers that lead to one move of the seat to act."""

    screen: Screen
    phrasebook: Phrasebook
    game: Game
    seat: int
    extra_commands: Mapping[str, str] = field(factory=dict)
    _view: View = field(init=False)
    _offered: Sequence[Move] = field(init=False)
    _menus: list[Menu] = field(init=False)

    def __attrs_post_init__(self) -> None:
        self._view = view_with_totals(self.phrasebook, self.game, self.seat)
        self._offered = self.game.moves()
        self._menus = [menu_of(self.phrasebook, self._offered, gaps=self.screen.live)]

    def open(self, *, fresh: bool) -> None:
        """A reaction or a choice of cards needs only the grid and one's own, unless `fresh`."""
        self.screen.gap()
        if layout := self.phrasebook.texts("table", "lines"):
            self.screen.say(*Board(self.phrasebook, self._view).lines(layout, self.seat))
        elif fresh or not self._in_passing():
            show_table(self.screen, self.phrasebook, self._view)
        else:
            self.screen.rows(show_grid(self.screen, self.phrasebook, self._view).own())
        self._show_question()

    def answer(self) -> Move | Command:
        """A legal move, or a command that concerns the whole session."""
        while True:
            text = self.screen.ask(self.phrasebook.phrase("prompt", player=self._player))
            match command_in(text, self.phrasebook, self._offered, self.extra_commands):
                case Command("help", topic):
                    self._help(topic)
                case Command("table"):
                    show_table(self.screen, self.phrasebook, self._view, whole=True)
                    self._show_question()
                case Command("rules"):
                    self._explain()
                    self._show_question()
                case Command("back"):
                    del self._menus[max(1, len(self._menus) - 1) :]
                    self._show_question()
                case Command() as command:
                    return command
                case None if (move := self._move_in(text)) is not None:
                    return move

    def _in_passing(self) -> bool:
        if is_sealed(self.game) and not any(it.kind == "sealed" for it in self._view.pending):
            return False  # the first question of a `together` is as good as a turn
        actions = book_of(self.phrasebook.rules).checked.actions
        values = (value for move in self._offered for value in move.values.values())
        is_step = all(it.action not in actions for it in self._offered)
        is_of_cards = all(isinstance(it, Card | Hidden | bool) for it in values)
        return bool(self._view.window) or (is_step and is_of_cards)

    @property
    def _player(self) -> Line:
        return self.phrasebook.player(self.seat)

    @property
    def _numbered(self) -> bool:
        return len(self._menus) > 1 or self.phrasebook.texts("table", "moves") != ("typed",)

    @property
    def _default(self) -> Move | None:
        """What Enter alone means. In a pipe, a blank line means nothing."""
        passes = (move for move in self._offered if move.action == PASS)
        return next(passes, None) if self.screen.live and len(self._menus) == 1 else None

    def _move_in(self, text: str) -> Move | None:
        if not text:
            return self._default
        if self._numbered and (number := _MENU_NUMBER.fullmatch(text)):
            return self._picked(int(number[1]))
        try:
            return self._parse(text)
        except AmbiguousMove as error:
            self._narrow(error.candidates)
        except IllegalMove as error:
            return self._completed(text, error)
        return None

    def _completed(self, text: str, error: IllegalMove) -> Move | None:
        """The text may leave out what has only one value. If it also reads as a move that a
        rule refuses with a reason, that may be what was meant, so nothing is played."""
        shown = self._as_shown(text)
        meant = shown or completions(self.game, text, self.phrasebook.aliases())
        if not shown and (not meant or is_reasoned(error)):
            self._refuse(self.phrasebook.message(error.reason))
            if meant and self.screen.live:
                self._narrow(meant)
        elif len(meant) == 1:
            return meant[0]
        else:
            self._narrow(meant)
        return None

    def _as_shown(self, text: str) -> list[Move]:
        """The moves that start so in the menu, where a language may put words in its own order."""
        typed = words(text)
        starts = (words(plain(written(self.phrasebook, it)))[: len(typed)] for it in self._offered)
        return [it for it, start in zip(self._offered, starts, strict=True) if typed == start != []]

    def _parse(self, text: str) -> Move:
        """In a narrowed menu, the text may go on from its heading, or be a move of its own."""
        aliases = self.phrasebook.aliases()
        if len(self._menus) > 1:
            try:
                return self.game.parse(f"{plain(self._menus[-1].heading)} {text}", aliases=aliases)
            except AmbiguousMove:
                raise
            except IllegalMove as error:
                starts = {word.casefold() for word in self._action_words()}
                if not any(text.casefold().startswith(word) for word in starts):
                    raise error from None
        return self.game.parse(text, aliases=aliases)

    def _action_words(self) -> list[str]:
        actions = {move.action for move in self._offered}
        return [it for name in actions for it in (name, *self.phrasebook.aliases().get(name, ()))]

    def _picked(self, number: int) -> Move | None:
        menu = self._menus[-1]
        moves = menu.pick(number)
        if len(moves) == 1:
            return moves[0]
        if moves:
            self._narrow(moves)
        else:
            first, last = menu.entries[0], menu.entries[-1]
            example = written(self.phrasebook, first.moves[0])
            key = "no_entry" if last.number - first.number + 1 == len(menu.entries) else "no_number"
            self._refuse(
                self.phrasebook.phrase(key, first=first.number, last=last.number, move=example)
            )
        return None

    def _narrow(self, moves: Sequence[Move]) -> None:
        self._menus.append(menu_of(self.phrasebook, moves, narrowed=True, gaps=self.screen.live))
        self._show_question()

    def _refuse(self, reason: Line) -> None:
        refusal = self.phrasebook.phrase("refused", player=self._player, reason=reason)
        self.screen.say(refusal, style="red")

    def _show_question(self) -> None:
        phrasebook, menu = self.phrasebook, self._menus[-1]
        if len(self._menus) == 1:
            if is_sealed(self.game):
                self.screen.say(self._sealed(), style="dim")
            self.screen.say(question(phrasebook, self._view, self._offered), style="bold")
        elif menu.heading:
            self.screen.say(phrasebook.phrase("narrowed", move=menu.heading))
        if self._numbered and menu.counting:
            first, last = menu.entries[0].number, menu.entries[-1].number
            self.screen.say(
                phrasebook.phrase("counting", name=menu.heading, first=first, last=last)
            )
        elif self._numbered and menu.pointing:
            example = written(phrasebook, menu.entries[len(menu.entries) // 2].moves[0])
            self.screen.say(phrasebook.phrase("pointing", name=menu.heading, move=example))
        elif self._numbered:
            self.screen.menu(menu)
        if self._numbered and len(self._menus) == 1:
            self.screen.say(*patterns(phrasebook, self._offered), style="dim")
        if self._default is not None:
            self.screen.say(phrasebook.phrase("enter_passes"), style="dim")
        for move in (it.moves[0] for it in menu.entries):
            if move.action == "done" and is_choice(phrasebook, move) and not move.values:
                ending = phrasebook.phrase("done_ends", move=written(phrasebook, move))
                self.screen.say(ending, style="dim")

    def _sealed(self) -> Line:
        """That all choose at once, or else the seat's own answers, which show nowhere else yet."""
        phrasebook = self.phrasebook
        if own := [spoken(phrasebook, it) for it in self._view.pending if it.kind == "sealed"]:
            return phrasebook.phrase("web_so_far", steps=joined(own))
        return phrasebook.phrase("web_together")

    def _explain(self) -> None:
        is_retold = not self.phrasebook.texts("guide", "turn")
        for chapter in (it for it in guide_of(self.phrasebook) if is_retold or not it.folded):
            self.screen.gap()
            self.screen.say(line(chapter.heading), style="bold")
            self.screen.steps(chapter.steps)
        self.screen.gap()

    def _help(self, topic: str) -> None:
        phrasebook, topics = self.phrasebook, Topics(self.phrasebook, self.extra_commands)
        rows = topics.about(topic) if topic else topics.rows(commands=False)
        if topic and not rows:
            self._refuse(topics.unknown(topic))
            return
        self.screen.gap()
        self.screen.rows(rows)
        self.screen.gap()
        if topic:
            return
        examples = [written(phrasebook, entry.moves[0]) for entry in self._menus[0].entries]
        key = "help_menu" if self._numbered else "help_typed"
        self.screen.say(
            phrasebook.phrase(key, moves=joined(examples[: 1 if self._numbered else _EXAMPLES]))
        )
        self.screen.rows(topics.rows(commands=True))
        self.screen.gap()
        self._show_question()

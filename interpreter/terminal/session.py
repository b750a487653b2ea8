"""A game at one terminal, from taking seats to the result or a save.

Several people at one screen take it in turns. It has one `holder` or none, only the holder's
secrets are on it, and it is wiped before that changes.

A person is not asked where there is nothing to decide, unless that would tell a secret. A pipe's
lines were written for certain prompts, so there only a lone pass goes unasked.
"""

from collections.abc import Mapping
from itertools import takewhile
from pathlib import Path
from typing import ClassVar

from attrs import evolve, frozen

from ...dsl.diagnostics import CroupierError, printable
from ...dsl.tree.nodes import Together
from ..base.errors import DataError, RuleFault
from ..base.limits import MOVE_LIMIT
from ..base.notices import Notice, cause_of
from ..base.values import PASS, Move
from ..bots import DEFAULT_BOT, HUMAN, BotError, Mind, Roster, bot_kind
from ..game.game import Game
from ..game.replay import seeded_outcome
from ..game.windows import might_react, mover_of, only_pass
from ..presentation.board import Board, standings, verdict
from ..presentation.endings import why_it_ended
from ..presentation.lines import joined, line
from ..presentation.menu import written
from ..presentation.outline import outline_of
from ..presentation.phrasebook import Phrasebook
from .autosave import Autosave
from .dialogue import Command, Dialogue, command_in, show_grid, show_table
from .news import News
from .screen import Screen
from .signals import Stopped, carry_on, on_signal, stop


class _Unattended(CroupierError):
    """Bots have played on and on with no end."""


class _Leaving(Exception):
    pass


@frozen
class _Call:
    """Who spoke up when the table was asked to react, after so many public events."""

    seat: int | None
    events: int


def show_result(screen: Screen, phrasebook: Phrasebook, game: Game) -> None:
    screen.rule(phrasebook.phrase("game_over"))
    rest = show_grid(screen, phrasebook, game.view(None))
    is_usual = not phrasebook.texts("table", "lines")
    if is_usual and (sections := rest.sections()):
        screen.rows(*sections)
        screen.gap()
    if rows := standings(phrasebook, game):
        screen.rows(rows)
        screen.gap()
    *facts, winners = verdict(phrasebook, game.result)
    screen.say(line(why_it_ended(phrasebook, game) if is_usual else ""), *facts)
    screen.say(winners, style="bold green")


class Session:
    # The further commands that a subclass obeys, with their help.
    _extra_commands: ClassVar[Mapping[str, str]] = {}

    def __init__(
        self, screen: Screen, phrasebook: Phrasebook, game: Game, autosave: Autosave, bots: Roster
    ) -> None:
        self._bots = bots
        self._mind = Mind()
        bots.prepare(game)
        self._screen = screen
        self._phrasebook = phrasebook
        self._autosave = autosave
        self._humans = [seat for seat, it in enumerate(game.players) if it.kind == HUMAN]
        self._shared = screen.live and len(self._humans) > 1 and _has_secrets(phrasebook)
        self._makes_only_moves = screen.live
        # Those who want to be asked about their own moves.
        self._wary = set() if screen.live else {*self._humans}
        # Whose news the screen follows while nobody is being asked.
        self._audience = self._humans[0] if len(self._humans) == 1 else None
        self._holder: int | None = None
        self._failed_save: DataError | None = None
        self._take_up(game)

    @on_signal(carry_on)
    def run(self) -> None:
        """Play to the end, or until somebody leaves or a rule fails, which saves the game."""
        try:
            with on_signal(stop):
                self._greet()
                self._play()
        except (EOFError, _Leaving):
            self._leave()
        except (BrokenPipeError, _Unattended):
            if self._autosave.asked_for:
                self._autosave.save(self._game)
            raise
        except (KeyboardInterrupt, Stopped, RuleFault, BotError, OSError):
            # A closed terminal may fail a read or a write before its signal arrives.
            self._leave()
            raise
        else:
            self._finish()
        if self._failed_save is not None:
            raise self._failed_save

    def _take_up(self, game: Game) -> None:
        self._game = game
        self._moves_made = len(game.history)
        self._call: _Call | None = None
        # Who gets the screen back with no further prompt, and in which turn.
        self._keeper: tuple[int, int] | None = None
        self._news = {seat: News(self._phrasebook, seat) for seat in (None, *self._humans)}
        for news in self._news.values() if self._humans else ():
            news.skip_to_last_move(game)

    def _greet(self) -> None:
        phrasebook, game = self._phrasebook, self._game
        players = phrasebook.players_in(range(len(game.players)))
        self._screen.say(phrasebook.phrase("welcome", title=game.rules.title, players=players))
        # The seed tells every shuffle, so it is shown only where nobody plays.
        self._screen.say(
            phrasebook.phrase("hint")
            if self._humans
            else phrasebook.phrase("seed", seed=game.seed),
            style="dim",
        )
        self._screen.gap()

    def _play(self) -> None:
        unattended = 0
        while not self._game.over:
            seat = self._game.seat
            move = self._outcome() if seat is None else self._unasked_move(seat)
            unattended = 0 if move is None else unattended + 1
            if unattended > MOVE_LIMIT:
                title = self._game.rules.title
                raise _Unattended(Notice.ENDLESS(title=title, moves=f"{MOVE_LIMIT:,}"))
            if move is None and seat is not None:
                move = self._human_move(seat)
            if move is not None:
                self._make(move)

    def _make(self, move: Move) -> None:
        self._game.play(move)
        self._moves_made += 1

    def _outcome(self) -> Move:
        """Only a game that was made to ask for chance comes here."""
        return seeded_outcome(self._game, self._moves_made)

    def _unasked_move(self, seat: int) -> Move | None:
        game = self._game
        if seat not in self._humans:
            self._watch(seat)
            return self._bots.choose(
                bot_kind(game.players[seat]), game, self._moves_made, self._mind
            )
        if game.view(None).window is not None:
            return None if self._is_asked_to_react(seat) else _pass_in(game)
        if (move := self._only_move(game)) is None or self._hides_lack_of_choice(seat):
            return None
        if move.action != PASS and not self._shared:
            self._tell(seat)
            player = self._phrasebook.player(seat)
            self._screen.say(self._phrasebook.phrase("only_move", player=player), style="dim")
        return move

    def _only_move(self, game: Game) -> Move | None:
        moves = game.moves()
        return moves[0] if len(moves) == 1 and self._makes_only_moves else only_pass(game)

    def _is_spared(self, game: Game) -> bool:
        """Whether a window is about the own move of the seat to act, who has not asked to be in."""
        return game.seat not in self._wary and game.seat == mover_of(game)

    def _is_asked_to_react(self, seat: int) -> bool:
        game, call = self._game, self._standing_call()
        if not self._is_watched():
            return not only_pass(game) and not self._is_spared(game)
        called = call is not None and call.seat == seat
        return called or (might_react(game) and not self._is_spared(game))

    def _watch(self, seat: int) -> None:
        """Keep the screen up to date while bots play."""
        if len(self._humans) > 1:
            return
        self._tell(self._audience)
        layout = self._phrasebook.texts("table", "watch")
        if layout and self._game.at_turn_start:
            self._screen.gap()
            self._screen.say(*Board(self._phrasebook, self._game.view(None)).lines(layout, seat))

    def _tell(self, seat: int | None) -> None:
        game, lines = self._game, self._news[seat].take(self._game)
        self._screen.say(*lines)
        if len(self._humans) > 1 and not self._shared:
            # Nothing is wiped, so nothing needs saying twice.
            known = {*lines, *self._news[None].take(game)}
            for other in self._humans:
                self._news[other].overhear(game, known)

    def _human_move(self, seat: int) -> Move | None:
        """The seat's move, or None if the game has been taken back instead."""
        game = self._game
        if self._must_ask_table() and self._caller() != seat:
            return _pass_in(game)
        fresh = self._hand_to(seat)
        self._tell(seat)
        dialogue = Dialogue(self._screen, self._phrasebook, game, seat, self._extra_commands)
        dialogue.open(fresh=fresh)
        while isinstance(answer := dialogue.answer(), Command):
            if answer.name == "hint":
                move = self._bots.choose(DEFAULT_BOT, game, self._moves_made, self._mind)
                self._screen.say(
                    self._phrasebook.phrase("advice", move=written(self._phrasebook, move))
                )
            elif answer.name == "own":
                self._wary ^= {seat}
                self._screen.say(
                    self._phrasebook.phrase("own_asked" if seat in self._wary else "own_unasked")
                )
            elif answer.name != "undo":
                self._obey(answer)
            elif self._undo(seat):
                return None
        self._news[None].take(game)
        self._call = None
        if not self._phrasebook.texts("table", "lines"):
            self._screen.gap()
        return answer

    def _obey(self, command: Command) -> None:
        if command.name == "exit":
            raise _Leaving
        try:
            if command.name == "position":
                self._write_position(command.argument)
            else:
                path = self._autosave.save(self._game, command.argument)
                self._screen.say(self._phrasebook.phrase("saved", file=str(path)))
        except DataError as error:
            self._screen.say(self._phrasebook.notice(cause_of(error)), style="red")

    def _write_position(self, typed: str) -> None:
        phrasebook, start = self._phrasebook, _latest_turn_start(self._game)
        if start is None:
            self._screen.say(phrasebook.phrase("no_position"), style="red")
            return
        path = self._autosave.write_position(start, typed)
        self._screen.say(phrasebook.phrase("position_written", file=str(path)))
        if start is not self._game:
            player = phrasebook.player(start.view(None).turn)
            self._screen.say(phrasebook.phrase("position_earlier", player=player))

    def _undo(self, seat: int) -> bool:
        history = self._game.history
        for length in reversed(range(len(history))):
            mover, move = history[length]
            if mover == seat and self._was_chosen(move, earlier := self._game.rewind(length)):
                self._take_up(earlier)
                self._screen.say(
                    self._phrasebook.phrase("undone", move=written(self._phrasebook, move))
                )
                self._call = _Call(seat, len(earlier.events(None)))
                if earlier.view(seat).window is None:
                    self._news[seat].take(earlier)
                return True
        self._screen.say(self._phrasebook.phrase("nothing_to_undo"), style="red")
        return False

    def _was_chosen(self, move: Move, before: Game) -> bool:
        return not self._only_move(before) and not (move.action == PASS and self._is_spared(before))

    # One screen for several people

    def _is_watched(self) -> bool:
        """Whether somebody who is still playing would notice that another was not asked."""
        players = self._game.view(None).players if self._shared else ()
        return sum(not it.out for seat, it in enumerate(players) if seat in self._humans) > 1

    def _hides_lack_of_choice(self, seat: int) -> bool:
        """To skip the hand-over would tell the others something of what only that seat knows."""
        if self._holder == seat or not self._is_watched():
            return False
        return evolve(self._game.view(seat), seat=None) != self._game.view(None)

    def _must_ask_table(self) -> bool:
        """In a window, to ask only those who can react would show their cards to the others."""
        return self._is_watched() and self._game.view(None).window is not None

    def _standing_call(self) -> _Call | None:
        """An answer stands for as long as nothing but passes follows it."""
        since = self._game.events(None, since=self._call.events) if self._call else ()
        return self._call if all(it.kind == "pass" for it in since) else None

    def _caller(self) -> int | None:
        """Who wants to react."""
        self._call = self._standing_call() or _Call(self._ask_table(), len(self._game.events(None)))
        return self._call.seat

    def _ask_table(self) -> int | None:
        screen, phrasebook, game = self._screen, self._phrasebook, self._game
        view = game.view(None)
        if self._holder is not None:
            self._keeper = (view.turn, view.turns_played) if self._holder == view.turn else None
        self._release()
        self._tell(None)
        passes = takewhile(lambda event: event.kind == "pass", reversed(game.events(None)))
        passed = {event.seat for event in passes}
        seats = [it for it in self._humans if it not in passed and not view.players[it].out]
        choices = (line(f"{n}) ") + phrasebook.player(seat) for n, seat in enumerate(seats, 1))
        question = phrasebook.phrase("anybody", players=joined(choices, "  "))
        answers = {game.players[seat].name.casefold(): seat for seat in seats}
        answers |= {str(number): seat for number, seat in enumerate(seats, 1)}
        screen.gap()
        while True:
            screen.say(question, style="bold")
            if self._keeps_screen(view.turn):
                screen.say(phrasebook.phrase("handed_back", player=phrasebook.player(view.turn)))
            text = self._ask_anybody("anybody_prompt").casefold()
            if text in answers or text in ("", PASS, phrasebook.name(PASS).casefold()):
                self._keeper = None if text in answers else self._keeper
                return answers.get(text)

    def _keeps_screen(self, seat: int) -> bool:
        return self._keeper == (seat, self._game.view(None).turns_played)

    def _ask_anybody(self, phrase: str, seat: int | None = None) -> str:
        """A prompt with no secrets behind it, at which one can still look, save or leave."""
        phrasebook = self._phrasebook
        prompt = phrasebook.phrase(phrase, player=() if seat is None else phrasebook.player(seat))
        while True:
            text = self._screen.ask(prompt)
            match command_in(text, phrasebook):
                case Command("save" | "position" | "exit") as command:
                    self._obey(command)
                case Command("table"):
                    show_table(self._screen, phrasebook, self._game.view(None), whole=True)
                case _:
                    return text

    def _hand_to(self, seat: int) -> bool:
        """Whether the screen had to change hands."""
        if not self._shared or self._holder == seat:
            return False
        if not self._keeps_screen(seat):
            self._release()
            self._tell(None)
            self._screen.gap()
            self._ask_anybody("hand_over", seat)
        self._screen.wipe()
        self._holder, self._keeper = seat, None
        return True

    def _release(self) -> None:
        """Let the holder read what came of their move, if only they may, and wipe the screen."""
        if self._holder is None:
            return
        if self._news[self._holder].has_secrets(self._game):
            self._tell(self._holder)
            self._screen.gap()
            self._ask_anybody("hide", self._holder)
        self._wipe()

    def _wipe(self) -> None:
        if self._holder is not None:
            self._screen.wipe()
            self._holder = None

    # Ends

    def _finish(self) -> None:
        self._wipe()
        self._tell(self._audience)
        show_result(self._screen, self._phrasebook, self._game)
        if self._autosave.asked_for and (path := self._save()) != self._autosave.asked_for:
            self._screen.say(self._phrasebook.phrase("saved", file=str(path)))

    def _leave(self) -> None:
        # Saving comes before any output, which fails if the terminal has gone.
        path = self._save()
        self._wipe()
        self._tell(self._audience)
        self._screen.gap()
        self._screen.say(self._phrasebook.phrase("saved", file=str(path)))
        self._screen.say(self._phrasebook.phrase("resume"))
        self._screen.write(printable(f"  {self._autosave.resume_command(path)}"))

    def _save(self) -> Path:
        try:
            return self._autosave.save(self._game)
        except DataError as error:
            self._failed_save = error
            return self._autosave.rescue(self._game)


def _latest_turn_start(game: Game) -> Game | None:
    """The game itself at the start of a turn, or else as it was at the last one."""
    if game.at_turn_start:
        return game
    replay, latest = game.rewind(0), None
    for _, move in game.history:
        latest = replay.copy() if replay.at_turn_start else latest
        replay.play(move)
    return latest


def _has_secrets(phrasebook: Phrasebook) -> bool:
    """The answers to a `together` are secrets even where all the cards lie open."""
    return phrasebook.components.has_secrets or bool(outline_of(phrasebook.rules).every(Together))


def _pass_in(window: Game) -> Move:
    return next(move for move in window.moves() if move.action == PASS)

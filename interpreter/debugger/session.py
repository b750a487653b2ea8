"""`play --debug`: a session with no secrets, whose rules can be watched, asked and replaced."""

import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...dsl.diagnostics import CroupierError, RulesError, printable
from ...dsl.source import Span
from ..base.errors import IllegalMove, RuleFault, UsageError
from ..base.values import Move
from ..game import inspection, replay
from ..game.game import Game
from ..game.ruleset import load, traced
from ..presentation.board import Row
from ..presentation.lines import line
from ..presentation.phrasebook import Phrasebook, phrasebook_for
from ..scenarios.export import exported
from ..terminal.autosave import Autosave
from ..terminal.dialogue import Command, command_in
from ..terminal.screen import Screen
from ..terminal.seats import Request
from ..terminal.session import Session

_COMMANDS = {
    "state": "everything: all hands, piles from the top, and every variable",
    "eval": "`eval count(me.hand)` gives the value of an expression",
    "trace": "`trace on`, `trace off`: the lines of the rules as they run",
    "force": "`force 6, 5` fixes the next rolls or picks; `force` alone cancels that",
    "scenario": "the game so far, as a scenario to paste among the tests",
    "reload": "read the rules again, and replay the moves so far",
}
_SEPARATOR = re.compile(r"\s*,\s*")
_REFUSING = ("require ", "prefer ")


class _Replaced(Exception):
    """The game is another, so the question that was being asked is void."""


class DebugSession(Session):
    _extra_commands = _COMMANDS

    def __init__(
        self,
        screen: Screen,
        phrasebook: Phrasebook,
        game: Game,
        autosave: Autosave,
        request: Request,
    ) -> None:
        game = replay.replayed(game, traced(game.rules), game.options).game
        super().__init__(screen, phrasebook, game, autosave, request.bots)
        self._shared = self._makes_only_moves = False
        self._wary = {*self._humans}
        self._request = request
        self._tracing = True
        self._forced: deque[str] = deque()
        # The game that a reload cut short. Until somebody plays on, the next reload tries it again.
        self._uncut: Game | None = None

    def _greet(self) -> None:
        super()._greet()
        commands = f" Commands: {', '.join(_COMMANDS)}." * bool(self._humans)
        self._say(f"Debugging with seed {self._game.seed}.{commands}", "dim")
        self._trace("the last move" if self._game.history else "the start")

    def _play(self) -> None:
        while True:
            try:
                return self._play_or_pause()
            except _Replaced:
                continue

    def _play_or_pause(self) -> None:
        try:
            super()._play()
        except RuleFault as fault:
            if not self._humans:
                raise
            self._report(fault)
            self._pause(fault)

    def _pause(self, fault: RuleFault) -> None:
        """Stay before the move that failed. To leave from here is to leave with the fault."""
        self._say("The game stands before that move. Mend the rules and `reload`, or `exit`.")
        while True:
            try:
                text = self._screen.ask(line("debug> "))
            except EOFError:
                raise fault from None
            match command_in(text, self._phrasebook, extra=_COMMANDS):
                case Command("exit"):
                    raise fault
                case Command("undo"):
                    if self._undo(self._last_human()):
                        raise _Replaced
                case Command(name) as command if name in ("save", "position", *_COMMANDS):
                    self._obey(command)
                case _ if text:
                    self._say(f"Here you can type {', '.join(_COMMANDS)}, undo, save or exit.")

    def _last_human(self) -> int:
        movers = (seat for seat, _ in reversed(self._game.history) if seat in self._humans)
        return next((seat for seat in movers if seat is not None), self._humans[0])

    def _human_move(self, seat: int) -> Move | None:
        move = super()._human_move(seat)
        self._uncut = None
        return move

    def _make(self, move: Move) -> None:
        game = self._game
        who = "chance" if game.seat is None else game.players[game.seat].name
        cause = "a shuffle" if replay.is_shuffling(game) else f"{who}: {move}"
        try:
            super()._make(move)
        except RuleFault:
            self._say(f"{cause} fails:", "red")
            raise
        self._trace(cause)

    def _outcome(self) -> Move:
        if self._forced and not replay.is_shuffling(self._game):
            try:
                return self._game.parse(self._forced.popleft())
            except IllegalMove as refusal:
                self._say(f"Not forced: {refusal}", "red")
        return super()._outcome()

    def _trace(self, cause: str) -> None:
        if self._tracing and (spans := inspection.fired(self._game)):
            self._say(f"· after {cause}", "dim")
            for text in _trace_lines(spans):
                self._screen.write(printable(f"·   {text}"))

    def _obey(self, command: Command) -> None:
        if command.name not in _COMMANDS:
            return super()._obey(command)
        try:
            match command:
                case Command("state", ""):
                    rows = inspection.everything(self._game)
                    self._screen.rows([Row(line(name), line(value)) for name, value in rows])
                case Command("eval", text) if text:
                    self._say(inspection.evaluate(self._game, text))
                case Command("trace", word) if word.casefold() in ("", "on", "off"):
                    self._tracing = word.casefold() == "on" if word else not self._tracing
                    self._say(f"The trace is {'on' if self._tracing else 'off'}.")
                case Command("force", outcomes):
                    self._force([*filter(None, _SEPARATOR.split(outcomes))])
                case Command("scenario", ""):
                    for text in exported(self._game).split("\n"):
                        self._screen.write(text)
                case Command("reload", ""):
                    self._reload()
                case _:
                    self._say(f"{command.name}: {_COMMANDS[command.name]}", "red")
        except CroupierError as error:
            self._report(error)

    def _force(self, outcomes: Sequence[str]) -> None:
        game = self._game
        replacing = bool(outcomes) and not replay.asks_chance(game)
        if replacing:
            twin = replay.asking(game)
            if twin.refusal or [*inspection.everything(twin.game)] != [
                *inspection.everything(game)
            ]:
                raise UsageError(
                    "chance has chosen among cards that differ only in their variables, which a "
                    "forced game cannot record; use `force` earlier in the game"
                )
            self._uncut = None
            self._take_up(twin.game)
            self._skip_news()
        self._forced = deque(outcomes)
        self._say(f"Next from chance: {', '.join(outcomes) or 'whatever the seed gives'}.")
        if replacing:
            raise _Replaced

    def _reload(self) -> None:
        request, old = self._request, self._uncut or self._game
        defaults = {name: option.default for name, option in old.rules.options.items()}
        kept = [it for it in defaults if it in request.options or old.options[it] != defaults[it]]
        try:
            rules = load(request.rules, expansions=request.expansions)
            phrasebook = phrasebook_for(rules, request.language).seated(old.players, old.options)
            again = replay.replayed(old, traced(rules), kept)
        except CroupierError as error:
            self._report(error)
            self._say("Not reloaded: the game goes on by the old rules.")
            return
        self._screen.warn([*map(str, rules.warnings), *phrasebook.warnings])
        self._say(f"Reloaded, and replayed {again.made} of {again.total} moves.")
        if again.refusal is not None:
            seat, move, why = again.refusal
            self._say(f"Stopped before move {again.made + 1}, {old.players[seat].name}: {move}")
            self._report(why)
        self._uncut = old if again.refusal else None
        self._phrasebook = phrasebook
        self._take_up(again.game)
        self._skip_news()
        raise _Replaced

    def _skip_news(self) -> None:
        for news in self._news.values():
            news.take(self._game)

    def _say(self, text: str, style: str = "") -> None:
        self._screen.say(line(text), style=style)

    def _report(self, error: CroupierError | str) -> None:
        if isinstance(error, RulesError | RuleFault):
            self._screen.write(str(error))
        else:
            for text in str(error).split("\n"):
                self._say(text, "red")


def _trace_lines(spans: Sequence[Span]) -> Iterator[str]:
    """One entry for each run of marks on one line. Refusals come last, each line once."""
    runs: list[list[Span]] = []
    refusals = Counter(span for span in spans if span.text.startswith(_REFUSING))
    for span in spans:
        if span in refusals:
            continue
        if runs and (runs[-1][0].source, runs[-1][0].line) == (span.source, span.line):
            runs[-1].append(span)
        else:
            runs.append([span])
    for run in runs:
        times = max(Counter(run).values())
        yield _quoted(run[0]) + f"  (×{times})" * (times > 1)
    for span in refusals:
        yield f"{_quoted(span)}  (refuses)"


def _quoted(span: Span) -> str:
    return f"{Path(span.source.name).name}:{span.line}: {span.source.lines[span.line - 1].strip()}"

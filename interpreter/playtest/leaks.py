"""Finds where a seat's moves, or who is asked, depend on what that seat cannot see.

Two games that differ only in what is hidden from one seat are played side by side. As soon as
that seat witnesses a difference, the rules have told it openly and the pair proves nothing.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from attrs import evolve, frozen

from ...dsl.source import Span
from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ..base.errors import RuleFault, StepsFault
from ..base.events import EVENT_KINDS
from ..base.values import Event, Move
from ..game.game import Game
from ..game.inspection import moment_of
from ..game.ruleset import Ruleset, book_of
from ..runtime import history
from ..scenarios.coverage import Coverage, rule_nodes
from ..scenarios.scripts import move_text, written
from .clock import Clock, Costly
from .findings import Finding, is_legal, refusals, verified
from .shrinker import Scripts, Showing, shrunk

_TELLING = [name for name, kind in EVENT_KINDS.items() if kind.tells]


@frozen
class Leak:
    """`expectation` holds in the script numbered `holder`, and not in the other."""

    seat: int
    code: str
    span: Span
    message: str
    expectation: str
    holder: int


class Comparer:
    def __init__(self, rules: Ruleset, clock: Clock) -> None:
        self._clock = clock
        self._rules = rules
        self._nodes = list(rule_nodes(book_of(rules).checked))
        self._refusals = refusals(rules)

    def compare(self, scripts: Scripts, seat: int) -> tuple[Leak, Showing] | None:
        """A fault proves nothing here, since the game may never reach such a start."""
        coverage, made = Coverage(self._rules), list[tuple[Move, ...]]()
        waiting = list(zip(*(script.moves for script in scripts), strict=True))
        try:
            games = [script.begin() for script in scripts]
            while not any(game.over for game in games):
                self._clock.check()
                for game in games:
                    coverage.add(game)
                verdict = self._verdict(games, seat)
                if isinstance(verdict, Leak):
                    played = tuple(
                        evolve(script, moves=tuple(moves[n] for moves in made))
                        for n, script in enumerate(scripts)
                    )
                    return verdict, Showing(played, frozenset(coverage.marks() - self._refusals))
                while waiting and not all(map(is_legal, games, waiting[0])):
                    waiting.pop(0)
                if not verdict or not waiting:
                    break
                if games[0].seat == seat and len(set(waiting[0])) > 1:
                    break
                made.append(waiting.pop(0))
                for game, move in zip(games, made[-1], strict=True):
                    game.play(move)
        except RuleFault as fault:
            if isinstance(fault, StepsFault):
                raise Costly from None
        return None

    def finding(self, leak: Leak, showing: Showing) -> Finding:
        leaks = {}

        def attempt(scripts: Scripts) -> Showing | None:
            found = self.compare(scripts, leak.seat)
            if found is None or (found[0].code, found[0].span) != (leak.code, leak.span):
                return None
            leaks[id(found[1].scripts)] = found
            return found[1]

        scripts = shrunk(showing, attempt)
        leak, _ = leaks.get(id(scripts), (leak, showing))
        title = f"line {leak.span.line} keeps a secret from player {leak.seat}"
        text = "\n\n".join(
            written(scripts[number], f"{title}: {part}", [leak.expectation])
            for number, part in ((leak.holder, "one case"), (1 - leak.holder, "its double"))
        )
        text = verified(self._rules, text, lambda ran: [not o.failure for o in ran] == [1, 0])
        hint = f"player {leak.seat} cannot tell the two cases below apart" * bool(text)
        return Finding(leak.span, leak.code, leak.message, hint, "warning", text)

    def _verdict(self, games: Sequence[Game], seat: int) -> Leak | bool:
        """A leak, or else whether the games still look the same."""
        told = [[e for e in game.events(seat) if e.kind != "window"] for game in games]
        first, second = games
        asks = [(game.seat, moment_of(game).decision) for game in games]
        if told[0] == told[1] and asks[0] == asks[1]:
            if first.view(seat) != second.view(seat):
                return False
            if first.seat != seat or first.moves() == second.moves():
                return True
            return self._moves_leak(games, seat)
        for holder in 0, 1:
            mine, theirs = told[holder], told[1 - holder]
            if theirs[: len(mine)] == mine:
                span = self._asking_blamed(games[holder], games[1 - holder], theirs[len(mine) :])
                if span is not None and (mine != theirs or _same_variables(games, seat)):
                    return _asking_leak(games, seat, span, holder)
        return False

    def _moves_leak(self, games: Sequence[Game], seat: int) -> Leak:
        move = min(set(games[0].moves()) ^ set(games[1].moves()), key=lambda move: move.id)
        holder = 0 if is_legal(games[0], move) else 1
        text = move_text(move, games[holder])
        message = f"whether player {seat} can make the move `{move}` depends on what it cannot see"
        span = self._move_blamed(games[holder], games[1 - holder], move)
        return Leak(
            seat, "leaking-moves", span, message, f"expect player {seat} can: {text}", holder
        )

    def _move_blamed(self, holder: Game, other: Game, move: Move) -> Span:
        """The requirement that refuses more without the move, or else where it is listed."""
        decision = moment_of(holder).decision
        assert decision is not None
        actions = [n for n in self._nodes if isinstance(n, d.Action) and n.name.text == move.action]
        if any(isinstance(n, t.Chooses) and n.span == decision.span for n in self._nodes):
            return decision.span
        more = Counter(_marks(other)) - Counter(_marks(holder))
        for require in (require for action in actions for require in action.requires):
            if require.span in more:
                return require.span
        binders = [b for action in actions for b in action.parameters if b.name.text in move.values]
        binders.sort(key=lambda binder: binder.where is None)
        return binders[0].span if binders else decision.span

    def _asking_blamed(self, asking: Game, other: Game, further: Sequence[Event]) -> Span | None:
        """Where `other` went past the question that `asking` puts, unless that is in the open."""
        decision = moment_of(asking).decision
        assert decision is not None
        mine, theirs = (
            [mark for mark in _marks(game) if mark not in self._refusals]
            for game in (asking, other)
        )
        shared = list(takewhile(lambda pair: pair[0] == pair[1], zip(mine, theirs, strict=False)))
        if len(shared) < len(mine):
            # If `other` stopped sooner, its own question is the one to blame.
            if len(shared) == len(theirs) or (further and further[0].kind in _TELLING):
                return None
            forks = (n.span for n in self._nodes if isinstance(n, t.If | t.While | t.For))
            last = mine[len(shared) - 1] if shared else None
            return next((fork for fork in forks if fork == last), decision.span)
        for window in self._nodes:
            if isinstance(window, d.Window) and window.name.text == decision.window:
                opened = [sum(e.kind == "window" for e in g.events(None)) for g in (asking, other)]
                unopened = window.condition is not None and opened[0] > opened[1]
                return window.condition.span if window.condition and unopened else window.asked.span
        # That a seat has nothing to choose from is plain at any table.
        return decision.span if not further and moment_of(other).decision == decision else None


def _marks(game: Game) -> list[Span]:
    moment = moment_of(game)
    return history.marks(moment.engine, moment.halt.events)


def _same_variables(games: Sequence[Game], seat: int) -> bool:
    views = [game.view(seat) for game in games]
    first, second = ([area.variables for area in (view, *view.players)] for view in views)
    return first == second


def _asking_leak(games: Sequence[Game], seat: int, span: Span, holder: int) -> Leak:
    asking, other = games[holder], games[1 - holder]
    expectation = f"expect player {asking.seat} is asked"
    if asking.seat == other.seat:
        own = [move for move in asking.moves() if not is_legal(other, move)] or asking.moves()
        expectation = f"expect player {asking.seat} can: {move_text(own[0], asking)}"
    message = f"whether player {asking.seat} is asked depends on what player {seat} cannot see"
    return Leak(seat, "leaking-question", span, message, expectation, holder)

"""Plays many games of a ruleset in search of what is wrong with it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count
from math import inf
from random import Random

from attrs import Factory, define, evolve, frozen

from ...dsl.diagnostics import Diagnostic, RulesError
from ...dsl.source import Span
from ..base.errors import RuleFault, StepsFault, UsageError
from ..base.options import Option, Setting
from ..base.values import Move, to_text
from ..game.game import Game, checked_seed
from ..game.inspection import moment_of
from ..game.ruleset import Ruleset, book_of, traced
from ..game.samples import Exactness, Sampling
from ..runtime import history
from ..sampling.deals import redealt
from ..scenarios.coverage import Coverage, Gap
from ..scenarios.scripts import Script
from ..scenarios.situations import opens_turn, seed_of, situation_of
from .clock import Clock, Costly
from .findings import endless_finding, fault_finding, forgetful
from .leaks import Comparer
from .policies import random_policy, shortlist

_SECONDS = 5.0
ENDLESS_MOVES = 20_000

# A way of playing that never ends a game must not be taken for rules that cannot.
_MOVES_A_POLICY = 250
_LAST_MOVES = 1000
# A game that outlasts the time is watched for so long, to see what goes round. It is reported if
# it has so many times the moves of any that ended.
_LAST_SECONDS = 0.3
_TIMES_THE_LONGEST = 10
_SETUPS = 8
# After one game of each setup, it has so many in a row: enough to be worth compiling.
_GAMES_IN_A_ROW = 50
_COMPARISONS_A_GAME = 8
_LONGEST_COMPARISON = 60
_SAMPLED_GAMES = 20


@frozen
class Effort:
    """With `games`, time does not count, and so the same seed gives the same report."""

    seconds: float | None = None
    games: int | None = None
    seed: int | None = None

    def __attrs_post_init__(self) -> None:
        if self.seconds is not None and self.games is not None:
            raise UsageError("give --seconds or --games, not both")
        if self.seconds is not None and not 0 < self.seconds < inf:
            raise UsageError("--seconds is a number above 0")
        if self.games is not None and self.games < 1:
            raise UsageError("--games is at least 1")


@frozen
class Report:
    findings: tuple[Diagnostic, ...]
    gaps: tuple[Gap, ...]
    games: int
    moves: int
    samples: Exactness


def playtest(rules: Ruleset, effort: Effort) -> Report:
    clock = Clock(None if effort.games else effort.seconds or _SECONDS)
    seed = checked_seed(effort.seed or 0)
    search = _Search(rules, _setups(rules, Random(seed)), clock)
    for number in count():
        spent = clock.is_up if effort.games is None else number >= effort.games
        if (number and spent) or not search.play(Random(f"{seed} {number}")):
            break
    findings = sorted(search.findings.values(), key=lambda found: (found.file, found.line))
    # A fault hides all that would have run after it.
    faulty = any(found.severity == "error" for found in findings)
    gaps = () if faulty else tuple(search.coverage.gaps())
    return Report(tuple(findings), gaps, search.games, search.moves, search.samples)


def _tried_values(option: Option) -> list[Setting]:
    """Far above its default, a number most often just makes games long."""
    values, default = option.values, option.default
    if isinstance(values, range) and isinstance(default, int) and values[_SETUPS:]:
        return list(dict.fromkeys([default, values[0], min(values[-1], 2 * abs(default) + 2)]))
    return list(values)


def _setups(rules: Ruleset, random: Random) -> list[tuple[int, Mapping[str, Setting]]]:
    """The defaults, and then mixes in which each count and each value has its turn."""

    def rounds(values: Sequence[Setting]) -> Iterator[Setting]:
        while True:
            yield from random.sample(values, len(values))

    counts, defaults = rules.player_counts, {name: o.default for name, o in rules.options.items()}
    tried = {name: _tried_values(option) for name, option in rules.options.items()}
    values = {name: rounds(each) for name, each in tried.items()}
    seats = [counts[-1], *counts[1:-1], counts[0]]
    setups: list[tuple[int, Mapping[str, Setting]]] = [
        (book_of(rules).usual.layout.players, defaults)
    ]
    for number in range(max(len(seats), _SETUPS - 1)):
        setup = seats[number % len(seats)], {name: next(each) for name, each in values.items()}
        if setup not in setups:
            setups.append(setup)
    return setups


@frozen
class _Stretch:
    """The moves from `first` up to `end`. `opened` is the game there, if a turn starts there."""

    opened: Game | None
    first: int
    end: int


@define
class _Match:
    """One game: each move with its seat and a rival of the same action, and where to compare."""

    script: Script
    made: list[tuple[int | None, Move, Move]] = Factory(list)
    opened: Game | None = None
    first: int = 0
    stretches: dict[tuple[Span, str], _Stretch] = Factory(dict)
    last_marks: set[Span] = Factory(set)

    def last_turn(self) -> Script:
        return self.part(_Stretch(self.opened, self.first, len(self.made)))

    def whole(self) -> Script:
        return self.part(_Stretch(None, 0, len(self.made)))

    def part(self, stretch: _Stretch) -> Script:
        moves = tuple(move for _, move, _ in self.made[stretch.first : stretch.end])
        if stretch.opened is None:
            return evolve(self.script, moves=moves)
        state = moment_of(stretch.opened).turn_start()
        start = situation_of(self.script.engine, state)
        return evolve(self.script, seed=seed_of(state), start=start, moves=moves)


class _Search:
    def __init__(
        self, rules: Ruleset, setups: list[tuple[int, Mapping[str, Setting]]], clock: Clock
    ) -> None:
        self.findings: dict[tuple[str, Span], Diagnostic] = {}
        self.coverage = Coverage(rules)
        self.games = self.moves = 0
        self.samples = Exactness()
        self._plain = rules
        self._rules = rules = traced(rules)
        self._setups = setups
        self._clock = clock
        self._longest = 0
        self._comparer = Comparer(rules, clock)
        self._compared = Counter[tuple[Span, str]]()
        self._limit = ENDLESS_MOVES

    def play(self, random: Random) -> bool:
        """Plays one game, and gives whether more are worth playing."""
        match = _Match(self._script(random))
        self.games += 1
        self._clock.begin_game()
        try:
            game = self._play(match, random)
        except RuleFault as fault:
            if ("fault", fault.span) not in self.findings:
                scripts = [match.last_turn(), *[match.whole()] * (match.opened is not None)]
                self.findings["fault", fault.span] = fault_finding(fault, scripts, self._clock)
            if isinstance(fault, StepsFault):
                return False
        else:
            if game.over:
                self._longest = max(self._longest, len(match.made))
            elif self._limit == ENDLESS_MOVES:
                self._report_endless(match, game)
        self.moves += len(match.made)
        with suppress(Costly):
            self._look_for_leaks(match, random)
        if self.games <= _SAMPLED_GAMES and not self._clock.is_up:
            self._sample(match, random)
        return True

    def _sample(self, match: _Match, random: Random) -> None:
        """Asks for one sample, as a bot would, at some point of the game."""
        script = match.script
        if not match.made or not script.engine.program.has_secrets:
            return
        game = self._plain.new_game(script.players, seed=script.seed, options=script.options)
        for _, move, _ in match.made[: random.randrange(min(len(match.made), _LAST_MOVES))]:
            game.play(move)
        Sampling(game, game.seat, self.samples).world(random.getrandbits(48))

    def _script(self, random: Random) -> Script:
        """The first setup is known to work, so some setup is always left."""
        while True:
            first_round = self.games < len(self._setups)
            place = self.games if first_round else self.games // _GAMES_IN_A_ROW % len(self._setups)
            players, options = self._setups[place]
            try:
                book_of(self._rules).engine(players, options)
                return Script(self._rules, players, options, random.randrange(1_000_000))
            except UsageError:
                pass
            except RulesError as error:
                given = "".join(f", {name} = {to_text(value)}" for name, value in options.items())
                for found in error.diagnostics:
                    told = evolve(found, message=f"{found.message} (with {players} players{given})")
                    self.findings.setdefault((found.code, found.span), told)
            del self._setups[place]

    def _play(self, match: _Match, random: Random) -> Game:
        actions, seen = list(book_of(self._rules).checked.actions), Counter[tuple[Span, str]]()
        self.coverage.add(game := match.script.begin())
        while not game.over and (number := len(match.made)) < self._limit:
            if number % _MOVES_A_POLICY == 0:
                policy = random_policy(random, actions)
            if opens_turn(game):
                match.opened, match.first = game.copy(), number
            moves, decision = shortlist(game, random), moment_of(game).decision
            move, rival = policy(moves), random.choice(moves)
            match.made.append((game.seat, move, rival if rival.action == move.action else move))
            assert decision is not None
            seen[key := (decision.span, move.action)] += 1
            if random.random() * seen[key] < 1 and number - match.first < _LONGEST_COMPARISON:
                match.stretches[key] = _Stretch(match.opened, match.first, number + 1)
            (game := forgetful(game)).play(move)
            self.coverage.add(game)
            if number >= ENDLESS_MOVES - _LAST_MOVES or self._clock.game_overruns():
                moment = moment_of(game)
                match.last_marks.update(history.marks(moment.engine, moment.halt.events))
                if self._clock.game_overruns(by=_LAST_SECONDS):
                    break
        return game

    def _report_endless(self, match: _Match, game: Game) -> None:
        moves = len(match.made)
        timed_out = moves < ENDLESS_MOVES
        if timed_out and moves <= _TIMES_THE_LONGEST * self._longest:
            return
        end = min(moves, match.first + (1 if timed_out else _COMPARISONS_A_GAME))
        script = match.part(_Stretch(match.opened, match.first, end))
        found = endless_finding(game, match.last_marks, script, moves)
        if timed_out:
            told = f"{found.message}, and the time is up: if it is just long, give more --seconds"
            found = evolve(found, message=told)
        self.findings[found.code, found.span] = found
        self._limit = _LAST_MOVES

    def _look_for_leaks(self, match: _Match, random: Random) -> None:
        """Looks first at the decisions that have been compared least."""
        for key in sorted(match.stretches, key=self._compared.__getitem__)[:_COMPARISONS_A_GAME]:
            self._compared[key] += 1
            stretch = match.stretches[key]
            mover = match.made[stretch.end - 1][0]
            seat = random.choice([mover or 0, random.randrange(match.script.players)])
            script = match.part(stretch)
            for double in _doubles(match, stretch, script, seat, random):
                found = self._comparer.compare((script, double), seat)
                if found is not None and (found[0].code, found[0].span) not in self.findings:
                    self.findings[found[0].code, found[0].span] = self._comparer.finding(*found)


def _doubles(
    match: _Match, stretch: _Stretch, script: Script, seat: int, random: Random
) -> Iterator[Script]:
    """With another deal of what the seat cannot see, and with another move that may be secret."""
    if stretch.opened is not None:
        state = moment_of(stretch.opened).turn_start()
        with suppress(RuleFault):
            dealt = redealt(script.engine, state, seat, random)
            if dealt is not None and (start := situation_of(script.engine, dealt)) != script.start:
                yield evolve(script, start=start)
    made = match.made[stretch.first : stretch.end]
    others = [n for n, (mover, move, rival) in enumerate(made) if mover != seat and move != rival]
    if others:
        changed = random.choice(others)
        moves = (rival if n == changed else move for n, (_, move, rival) in enumerate(made))
        yield evolve(script, moves=tuple(moves))

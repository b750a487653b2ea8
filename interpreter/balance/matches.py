"""One ruleset, with one choice of options and bots, and the numbered games that they play."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

from attrs import evolve, frozen

from ...dsl.source import Source
from ..base.errors import EndlessGame, RuleFault, StepsFault
from ..base.options import Setting
from ..base.values import Card, Move, Player
from ..bots import BotError, Mind, Roster
from ..formats.notation import spelled_out
from ..formats.sources import SavedShelf, shelved
from ..game.game import Game
from ..game.playouts import Outcomes, Series, check_length, game_seed, uniform_moves
from ..game.ruleset import Ruleset, assemble, book_of
from .tally import FAILURES_KEPT, FIRST_GAMES, Failure, Habits, Tally, Usable

RANDOM = "random"
_WORTH_OPTIMISING = 20_000

# Squares cost as much as a short playout, so the spread of a mean is taken from the first games.
_PROBED_GAMES = 20_000


@frozen
class Terms:
    """`kinds` are the bots of game 0, by seat."""

    kinds: tuple[str, ...]
    options: Mapping[str, Setting]
    seed: int

    @property
    def all_random(self) -> bool:
        return set(self.kinds) == {RANDOM}

    def seated(self, number: int) -> tuple[str, ...]:
        """With each game every bot moves on by one seat."""
        turn = -number % len(self.kinds)
        return self.kinds[turn:] + self.kinds[:turn]


class Match:
    """It is pickled as the text of its rules, and is compiled again as it was."""

    def __init__(self, rules: Ruleset, terms: Terms, roster: Roster, hasty: bool) -> None:
        self.rules = rules
        self.terms = terms
        self._roster = roster
        self._hasty = hasty
        self._series = Series(rules, len(terms.kinds), terms.options, terms.seed, hasty=hasty)

    @staticmethod
    def prepared(rules: Ruleset, terms: Terms, roster: Roster, games: int) -> Match:
        """With whatever is worth compiling for that many games already compiled."""
        searching = set(terms.kinds) - {RANDOM, *roster.own}
        return Match(rules, terms, roster, hasty=games < _WORTH_OPTIMISING and not searching)

    def __reduce__(self) -> tuple[object, ...]:
        book = book_of(self.rules)
        shelf = SavedShelf(shelved(book.checked))
        return _restored, (book.named, shelf, self.terms, self._roster.entries, self._hasty)

    def play(self, numbers: range) -> Tally:
        """An endless game is the last to be played: each would take seconds."""
        if self.terms.all_random:
            return self._played_out(numbers)
        total = Tally()
        for number in numbers:
            total += self.stepped(number)
            if total.endless:
                break
        return total

    def _played_out(self, numbers: range) -> Tally:
        outcomes = self._series.play(numbers)
        faults = outcomes.faults
        early = range(numbers.start, min(numbers.stop, _PROBED_GAMES))
        probed = len(early) - sum(number in early for number in faults)
        return evolve(
            Tally.of(outcomes, self.terms.kinds, probed),
            faults=Counter(map(_place, faults.values())),
            failures=tuple(Failure(n, str(faults[n])) for n in list(faults)[:FAILURES_KEPT]),
            endless=any(isinstance(fault, EndlessGame) for fault in faults.values()),
            exhausted=sum(map(_exhausts, faults, faults.values())),
        )

    def opened(self, number: int) -> Game:
        kinds, seed = self.terms.seated(number), game_seed(self.terms.seed, number)
        players = [Player(f"Player {seat}", kind) for seat, kind in enumerate(kinds)]
        return self.rules.new_game(players, seed=seed, options=self.terms.options)

    def stepped(self, number: int) -> Tally:
        """One game, move by move."""
        used: dict[Usable, Counter[int]] = defaultdict(Counter)
        made: list[Move] = []
        foreseen: list[RuleFault] = []
        mind = Mind(foreseen.append)
        choose, choices, move = self._chooser(number, made, mind), 0, None
        try:
            game = self.opened(number)
            while (seat := game.seat) is not None:
                check_length(game, len(made))
                choices += len(game.moves())
                game.play(move := choose(game))
                cards = {value.name for value in move.values.values() if isinstance(value, Card)}
                for card in "", *cards:
                    used[move.action, card][seat] += 1
                made.append(move)
                move = None
        except (RuleFault, BotError) as error:
            moves = tuple(map(spelled_out, made))
            failure = Failure(number, str(error), moves, spelled_out(move) if move else None)
            return Tally(
                faults={_place(error): 1},
                failures=(failure,),
                endless=isinstance(error, EndlessGame),
                exhausted=int(_exhausts(number, error)),
            )
        tally = Tally.of(_outcomes(game, len(made), self._series.parts), self.terms.seated(number))
        return evolve(
            tally,
            habits=Habits.of_game(len(made), choices, used, game.result.winners),
            samples=mind.thinker.exactness,
            foreseen=Counter(f"{_place(fault)}: {fault.message}" for fault in foreseen),
        )

    def _chooser(self, number: int, made: Sequence[Move], mind: Mind) -> Callable[[Game], Move]:
        if self.terms.all_random:
            return uniform_moves(self.terms.seed, number)
        kinds = self.terms.seated(number)
        return lambda game: self._roster.choose(kinds[game.seat or 0], game, len(made), mind)


def _exhausts(number: int, error: RuleFault | BotError) -> bool:
    return number < FIRST_GAMES and isinstance(error, StepsFault)


def _place(error: RuleFault | BotError) -> str:
    return f"{error.file}:{error.line}" if isinstance(error, RuleFault) else "a bot"


def _outcomes(game: Game, decisions: int, parts: Sequence[str]) -> Outcomes:
    result = game.result
    return Outcomes(
        [decisions],
        [result.turns],
        [sum(1 << seat for seat in result.winners)],
        [[score] for score in result.scores],
        {part: [[own.get(part or "other", 0)] for own in result.score_parts] for part in parts},
        {},
    )


def _restored(
    named: Sequence[Source], shelf: SavedShelf, terms: Terms, bots: Sequence[str], hasty: bool
) -> Match:
    return Match(assemble(named, shelf), terms, Roster.loading(bots), hasty)

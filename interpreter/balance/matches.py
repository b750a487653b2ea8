"""One ruleset, with one choice of options and bots, and the numbered games that they play."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from attrs import evolve, frozen

from ...dsl.source import Source
from ..base.errors import EndlessGame, RuleFault, StepsFault
from ..base.options import Setting
from ..base.values import Move, Player
from ..bots import BotError, Mind, Roster
from ..formats.notation import spelled_out
from ..formats.sources import SavedShelf, shelved
from ..game.game import Game
from ..game.playouts import Outcomes, Series, check_length, game_seed, uniform_moves
from ..game.ruleset import Ruleset, assemble, book_of
from .rows import Row, rows_of
from .tally import FAILURES_KEPT, FIRST_GAMES, Failure, Tally

RANDOM = "random"
_WORTH_OPTIMISING = 20_000

# Squares cost as much as a short playout, so the spread of a mean is taken from the first games.
_PROBED_GAMES = 20_000


@frozen
class Terms:
    """`kinds` are the bots of game 0, by seat. Random seats' moves are counted in the first
    `sample` games, if that is given."""

    kinds: tuple[str, ...]
    options: Mapping[str, Setting]
    seed: int
    sample: int | None = None
    keeps_rows: bool = False

    @property
    def all_random(self) -> bool:
        return set(self.kinds) == {RANDOM}

    @property
    def subjects(self) -> set[str]:
        """The kinds whose choices among cards are weighed."""
        return set(self.kinds) - {RANDOM} or {RANDOM}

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
        self.cards = self._series.cards
        measures = book_of(rules).checked.measures
        self.measures = {name: it.player is not None for name, it in measures.items()}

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
            return sum(map(self._tally, self._series.play(numbers, self.terms.sample)), Tally())
        total = Tally()
        for number in numbers:
            total += self.stepped(number)
            if total.endless:
                break
        return total

    def _tally(self, outcomes: Outcomes) -> Tally:
        numbers, faults = outcomes.numbers, outcomes.faults
        early = range(numbers.start, min(numbers.stop, _PROBED_GAMES))
        probed = len(early) - sum(number in early for number in faults)
        return evolve(
            Tally.of(outcomes, self.terms.kinds, probed),
            faults=Counter(map(_place, faults.values())),
            failures=tuple(Failure(n, str(faults[n])) for n in list(faults)[:FAILURES_KEPT]),
            endless=any(isinstance(fault, EndlessGame) for fault in faults.values()),
            exhausted=sum(map(_exhausts, faults, faults.values())),
            rows=self._rows(outcomes, faults),
        )

    def _rows(
        self, outcomes: Outcomes | None, faults: Mapping[int, RuleFault | BotError]
    ) -> tuple[Row, ...]:
        if not self.terms.keeps_rows:
            return ()
        rows = [] if outcomes is None else rows_of(outcomes, self.terms.seated)
        rows += (Row(n, self.terms.seated(n), _place(fault)) for n, fault in faults.items())
        return tuple(sorted(rows))

    def opened(self, number: int) -> Game:
        kinds, seed = self.terms.seated(number), game_seed(self.terms.seed, number)
        players = [Player(f"Player {seat}", kind) for seat, kind in enumerate(kinds)]
        return self.rules.new_game(players, seed=seed, options=self.terms.options)

    def stepped(self, number: int) -> Tally:
        """One game, move by move."""
        made: list[Move] = []
        foreseen: list[RuleFault] = []
        mind, kinds = Mind(foreseen.append), self.terms.seated(number)
        subjects = [seat for seat, kind in enumerate(kinds) if kind in self.terms.subjects]
        choose, move = self._chooser(number, made, mind), None
        try:
            game = self.opened(number)
            while not game.over:
                check_length(game, len(made))
                game.play(move := choose(game))
                made.append(move)
                move = None
            outcomes = self._series.recount(number, game, subjects)
        except (RuleFault, BotError) as error:
            moves = tuple(map(spelled_out, made))
            failure = Failure(number, str(error), moves, spelled_out(move) if move else None)
            return Tally(
                faults={_place(error): 1},
                failures=(failure,),
                endless=isinstance(error, EndlessGame),
                exhausted=int(_exhausts(number, error)),
                rows=self._rows(None, {number: error}),
            )
        return evolve(
            Tally.of(outcomes, kinds),
            rows=self._rows(outcomes, {}),
            samples=mind.thinker.exactness,
            foreseen=Counter(f"{_place(fault)}: {fault.message}" for fault in foreseen),
        )

    def repeated(self, number: int) -> tuple[Game, RuleFault | BotError | None]:
        """The game of that number, as far as it goes, and what stopped it short."""
        game, made = self.opened(number), list[Move]()
        choose = self._chooser(number, made, Mind())
        try:
            while not game.over:
                check_length(game, len(made))
                game.play(move := choose(game))
                made.append(move)
        except (RuleFault, BotError) as error:
            return game, error
        return game, None

    def _chooser(self, number: int, made: Sequence[Move], mind: Mind) -> Callable[[Game], Move]:
        if self.terms.all_random:
            return uniform_moves(self.terms.seed, number)
        kinds = self.terms.seated(number)
        return lambda game: self._roster.choose(kinds[game.seat or 0], game, len(made), mind)


def _exhausts(number: int, error: RuleFault | BotError) -> bool:
    return number < FIRST_GAMES and isinstance(error, StepsFault)


def _place(error: RuleFault | BotError) -> str:
    return f"{error.file}:{error.line}" if isinstance(error, RuleFault) else "a bot"


def _restored(
    named: Sequence[Source], shelf: SavedShelf, terms: Terms, bots: Sequence[str], hasty: bool
) -> Match:
    return Match(assemble(named, shelf), terms, Roster.loading(bots), hasty)

"""The rulesets under test, and games of them played at random. Nothing here knows a game."""

import re
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from random import Random

from attrs import field, frozen
from hypothesis import Phase, given, seed, settings
from hypothesis import strategies as st

import croupier
from croupier.interpreter.formats.sources import bundled_paths
from croupier.interpreter.game.ruleset import book_of


@frozen
class Effort:
    """Matches a test, moves kept of each, extra stops in each, and moves allowed for an ending."""

    executor: str
    examples: int
    moves: int
    stops: int
    moves_to_end: int
    every_setup: bool = True


# The Python executor is far slower, and other tests hold it to the native one move by move.
# A brief effort keeps to the usual setup, since each other one has to be lowered and compiled.
EFFORTS = {
    "brief": Effort("native", 1, 60, 0, 50_000, every_setup=False),
    "native": Effort("native", 3, 200, 2, 50_000),
    "python": Effort("python", 1, 40, 1, 30),
}
_effort = EFFORTS["brief"]


def executor():
    return _effort.executor


def effort():
    return _effort


LOCAL = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.rules"))}


def _families():
    """The bundled rulesets that extend one base. A broken one must not stop the collection."""
    families = {}
    for name in croupier.bundled():
        text = bundled_paths()[name].read_text(encoding="utf-8")
        if base := re.search(r'^extends "(.+?)"', text, re.MULTILINE):
            families.setdefault(base[1], []).append(name)
    return families.items()


# A subject is a ruleset's name, with a `+` before each expansion.
SUBJECTS = [
    *croupier.bundled(),
    *LOCAL,
    *("+".join([base, *names]) for base, names in _families() if len(names) > 1),
]


def rules_of(subject):
    return _loaded(subject, executor())


@cache
def _loaded(subject, _executor):
    name, *expansions = subject.split("+")
    return croupier.load(LOCAL.get(name, name), expansions=expansions)


def allowed(subject, players, options):
    """Whether the ruleset's own `require` lines let this game start."""
    rules = rules_of(subject)
    try:
        rules.new_game(players, seed=0, options=options)
    except croupier.UsageError:
        if not book_of(rules).checked.requirements:
            raise
        return False
    return True


def _telling_values(option):
    if isinstance(option.values, range):
        return dict.fromkeys([option.default, option.values[0], option.values[-1]])
    return dict.fromkeys([option.default, *option.values])


def usual_players(subject):
    return book_of(rules_of(subject)).usual.layout.players


def setups(subject):
    return _telling_setups(subject) if effort().every_setup else [(usual_players(subject), ())]


@cache
def _telling_setups(subject):
    """Few pairs of a player count and options, with every count and telling value among them.

    Each has to be lowered and compiled, which costs more than the games that are played with it.
    """
    rules = rules_of(subject)
    values = ([(name, v) for v in _telling_values(each)] for name, each in rules.options.items())
    left, found, covered = list(product(rules.player_counts, *values)), [], set()
    while left := [setup for setup in left if not covered.issuperset(setup)]:
        players, *options = best = max(left, key=lambda setup: len(set(setup) - covered))
        left.remove(best)
        if allowed(subject, players, dict(options)):
            found.append((players, tuple(options)))
            covered.update(best)
    return found


def choices(game):
    return game.moves() or [outcome for outcome, _ in game.chances()]


def play_on(game, *, seed, moves):
    """Plays at random, to the end or for that many moves."""
    random = Random(seed)
    for _ in range(moves):
        if game.over:
            break
        game.play(random.choice(choices(game)))
    return game


def play_out(game, *, seed):
    """Plays to the end, though on the Python executor a long game is left unfinished."""
    play_on(game, seed=seed, moves=effort().moves_to_end)
    assert game.over or executor() == "python"
    return game


def seats_of(game):
    return [*range(len(game.players)), None]


@frozen
class Match:
    """`picks` choose the first moves, and `habit` seeds the rest. `eager` players always react."""

    subject: str
    players: int
    options: tuple
    seed: int
    picks: tuple = ()
    habit: int = 0
    eager: bool = True
    effort: Effort = field(factory=effort)

    def start(self, chance="seed"):
        rules, options = rules_of(self.subject), dict(self.options)
        return rules.new_game(self.players, seed=self.seed, options=options, chance=chance)

    @lru_cache(32)  # noqa: B019
    def trail(self, chance="seed"):
        """The game before its first move and after each. Tests play on copies of these only."""
        game, random = self.start(chance), Random(self.habit)
        trail = [game.copy()]
        while not game.over and len(trail) <= effort().moves:
            moves, made = choices(game), len(trail) - 1
            assert moves, f"nobody has a move after {made} moves"
            if self.eager:
                moves = [move for move in moves if move.action != "pass"] or moves
            pick = self.picks[made] if made < len(self.picks) else random.randrange(len(moves))
            game.play(moves[pick % len(moves)])
            trail.append(game.copy())
        return trail

    def stops(self):
        """A few moments for the dearer checks: the most nested, the last, and some at random."""
        trail = self.trail()
        some = Random(self.habit).sample(trail, min(effort().stops, len(trail)))
        return [max(trail, key=nesting), trail[-1], *some]

    def watchers(self, game):
        """The seat to act, and another or a spectator."""
        others = [seat for seat in seats_of(game) if seat != game.seat]
        return [game.seat, Random(self.habit + len(game.history)).choice(others)]


def nesting(game):
    """How many actions wait on the window that is open."""
    view = game.view(None)
    return 0 if view.window is None else max(len(view.pending), 1)


def matches(subject):
    return st.builds(
        lambda setup, **rest: Match(subject, *setup, **rest),
        # The first example is the simplest, so the two executors begin at opposite ends.
        st.sampled_from(setups(subject)[:: 1 if executor() == "native" else -1]),
        seed=st.integers(0, 2**64 - 1),
        picks=st.lists(st.integers(0, 99), max_size=12).map(tuple),
        habit=st.integers(0, 2**32),
        eager=st.booleans(),
    )


def for_every_match(check):
    """Makes a test for each subject. All draw from one seed, so they share their trails."""

    def test(subject):
        if not effort().every_setup:
            return check(Match(subject, usual_players(subject), (), seed=1))
        # A seed does not shrink to a simpler game, and trying takes minutes.
        few = settings(
            max_examples=effort().examples, phases=[Phase.generate], report_multiple_bugs=False
        )
        seed(1)(few(given(match=matches(subject))(check)))()

    return test

"""The rulesets under test, and games of them played at random. Nothing here knows a game."""

import re
from functools import cache, lru_cache
from pathlib import Path
from random import Random

from attrs import frozen
from hypothesis import Phase, given, seed, settings
from hypothesis import strategies as st

import croupier
from croupier.interpreter.sources import bundled_paths

EXAMPLES = 6
MOVES_KEPT = 300
MOVES_TO_END = 50_000
STOPS = 3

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


@cache
def rules_of(subject):
    name, *expansions = subject.split("+")
    return croupier.load(LOCAL.get(name, name), expansions=expansions)


def allowed(subject, players, options):
    """Whether the ruleset's own `require` lines let this game start."""
    rules = rules_of(subject)
    try:
        rules.new_game(players, seed=0, options=options)
    except croupier.UsageError:
        if not rules.checked.requirements:
            raise
        return False
    return True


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

    def start(self, chance="seed"):
        rules, options = rules_of(self.subject), dict(self.options)
        return rules.new_game(self.players, seed=self.seed, options=options, chance=chance)

    @lru_cache(2 * EXAMPLES + 4)  # noqa: B019
    def trail(self, chance="seed"):
        """The game before its first move and after each. Tests play on copies of these only."""
        game, random = self.start(chance), Random(self.habit)
        trail = [game.copy()]
        while not game.over and len(trail) <= MOVES_KEPT:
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
        some = Random(self.habit).sample(trail, min(STOPS, len(trail)))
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
    rules = rules_of(subject)
    options = st.tuples(
        *(
            st.tuples(st.just(name), st.just(option.default) | _values(option))
            for name, option in rules.options.items()
        )
    )
    return st.builds(
        Match,
        subject=st.just(subject),
        players=st.sampled_from(rules.player_counts),
        options=options,
        seed=st.integers(0, 2**64 - 1),
        picks=st.lists(st.integers(0, 99), max_size=12).map(tuple),
        habit=st.integers(0, 2**32),
        eager=st.booleans(),
    ).filter(lambda match: allowed(subject, match.players, dict(match.options)))


def _values(option):
    if isinstance(option.values, range):
        return st.integers(option.values[0], option.values[-1])
    return st.sampled_from(option.values)


def for_every_match(check):
    """Makes a test for each subject. All draw from one seed, so they share their trails."""

    def test(subject):
        # A seed does not shrink to a simpler game, and trying takes minutes.
        few = settings(max_examples=EXAMPLES, phases=[Phase.generate], report_multiple_bugs=False)
        seed(1)(few(given(match=matches(subject))(check)))()

    return test

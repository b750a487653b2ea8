"""Ways of playing that reach what uniform moves seldom do."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from random import Random

from ..base.values import Move
from ..game.game import Game
from ..game.inspection import moment_of
from ..game.together import is_together

Policy = Callable[[Sequence[Move]], Move]

_WHIM = 0.05
_SHORTLIST = 32


def shortlist(game: Game, random: Random) -> list[Move]:
    """The legal moves, or of very many a few at random, and the first and last of each form.

    To write out thousands of moves costs far more than the rules take to find them.
    """
    moment = moment_of(game)
    if len(moment.ids) <= 4 * _SHORTLIST or is_together(game):
        return game.moves()
    engine, ids = moment.engine, sorted(moment.ids)
    starts = {bisect_left(ids, form.first_id) for form in engine.program.forms if form.size}
    ends = {ids[at] for start in starts for at in (start - 1, start % len(ids))}
    return [engine.moves[it] for it in sorted({*ends, *random.sample(ids, _SHORTLIST)})]


def random_policy(random: Random, actions: Sequence[str]) -> Policy:
    return random.choice(_MAKERS)(random, actions)


def _uniform(random: Random, actions: Sequence[str]) -> Policy:
    return random.choice


def _weighted(random: Random, actions: Sequence[str]) -> Policy:
    """An action has its weight however many moves it offers."""
    weights = defaultdict[str, float](lambda: random.lognormvariate(0, 2))

    def choose(moves: Sequence[Move]) -> Move:
        offered = list(dict.fromkeys(move.action for move in moves))
        (action,) = random.choices(offered, [weights[name] for name in offered])
        return random.choice([move for move in moves if move.action == action])

    return choose


def _avoiding(random: Random, actions: Sequence[str]) -> Policy:
    avoided = random.choice([*actions, "pass"])
    return lambda moves: random.choice([move for move in moves if move.action != avoided] or moves)


def _greedy(random: Random, actions: Sequence[str]) -> Policy:
    """Always the best action on offer, by a random ranking or by that of the file."""
    written = {name: float(n) for n, name in enumerate(actions)} if random.random() < 0.5 else {}
    ranks = defaultdict(lambda: random.uniform(-1, len(actions)), written)

    def choose(moves: Sequence[Move]) -> Move:
        best = min(ranks[move.action] for move in moves)
        return random.choice([move for move in moves if ranks[move.action] == best])

    return choose


def _extreme(random: Random, actions: Sequence[str]) -> Policy:
    """Nearly always the first move or the last, and so the lowest or the highest value."""
    end = random.choice((0, -1))
    return lambda moves: random.choice(moves) if random.random() < _WHIM else moves[end]


_MAKERS = (_uniform, _weighted, _weighted, _avoiding, _greedy, _greedy, _extreme)

"""The exact information sets of a tiny game, found by walking its whole tree."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from fractions import Fraction

from ...conformance.truth import true_zones


@dataclass
class InformationSet:
    """`odds` are those of each world if every seat moves at random."""

    seat: int | None
    games: dict = field(default_factory=dict)
    odds: Counter = field(default_factory=Counter)


def world_of(game):
    """Every card and every secret variable."""
    views = [game.view(seat) for seat in range(len(game.players))]
    hidden = game.position() if game.at_turn_start else {}
    numbers = {key: hidden[key] for key in views[0].variables if key in hidden}
    return repr((true_zones(game), numbers, [v.players[v.seat].variables for v in views]))


def information_sets(rules, most_games=None):
    """None if the tree has more games than that. A seat recalls its own moves too."""
    first = rules.new_game(seed=0, chance="ask")
    seats, pasts, sets = [*range(len(first.players)), None], {}, defaultdict(dict)
    waiting, met = [(first, Fraction(1), [None] * len(seats))], 0
    while waiting:
        game, odds, recall = waiting.pop()
        if (met := met + 1) == most_games:
            return None
        if game.seat is not None:
            recall = [
                pasts.setdefault((seat, past, _witnessed(game, seat)), len(pasts))
                for seat, past in zip(seats, recall, strict=True)
            ]
            world = world_of(game)
            for seat, past in zip(seats, recall, strict=True):
                found = sets.setdefault(past, InformationSet(seat))
                found.games.setdefault(world, game)
                found.odds[world] += odds
        moves = game.moves()
        for move, share in [(move, 1 / len(moves)) for move in moves] or game.chances():
            (following := game.copy()).play(move)
            knowing = [
                (past, move) if seat is not None and seat == game.seat else past
                for seat, past in zip(seats, recall, strict=True)
            ]
            waiting.append((following, odds * Fraction(share).limit_denominator(999), knowing))
    return list(sets.values())


def _witnessed(game, seat):
    moves = game.moves() if seat == game.seat else []
    return repr((game.events(seat), game.view(seat), moves))


def distance(information_set, worlds):
    """The total variation between the true odds and those of some sampled worlds."""
    drawn, odds = Counter(worlds), information_set.odds
    whole = sum(odds.values())
    return float(sum(abs(odds[w] / whole - drawn[w] / len(worlds)) for w in {*odds, *drawn}) / 2)

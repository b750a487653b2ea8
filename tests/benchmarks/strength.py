"""How fast and how well `mcts` searches, beside its peers: `strength.py [PART...]`."""

import json
import math
import subprocess
from itertools import count
from random import Random
from statistics import fmean, stdev
from time import perf_counter

import pyspiel
from commands import CROUPIER
from rival import rival
from timing import loaded, one_core, print_table, race, run, timed, warm

import croupier
from croupier.interpreter.sampling.sampler import Search
from croupier.interpreter.search.descent import Descent

RANKS = [*map(str, range(2, 11)), "J", "Q", "K", "A"]


def peer_mcts(game, simulations, seed):
    """It proves wins too."""
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(game, evaluator, 2.0, simulations, 1000, True, seed, False)


def peer_ismcts(game, simulations, seed):
    reach = (game.max_utility() - game.min_utility()) / 2
    policy = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.ISMCTSBot(seed, evaluator, reach, simulations, -1, policy, False, False)


@one_core()
def iterations():
    game = warm(loaded("connect_four"), Descent).new_game()
    twin, seeds = pyspiel.load_game("connect_four"), count(1)

    def row(size):
        def ours():
            bot = croupier.bot(f"mcts={size}", seed=next(seeds))
            return size, timed(lambda: bot.choose(game.handle(0)))[1]

        def theirs():
            bot = peer_mcts(twin, size, next(seeds))
            return size, timed(lambda: bot.step(twin.new_initial_state()))[1]

        own, peer, ratio = race(ours, theirs)
        return [f"{size:,}", f"{round(own, -3):,.0f}", f"{round(peer, -3):,.0f}", f"{ratio:.1f}x"]

    columns = ["iterations a search", "Croupier", "OpenSpiel", "ratio"]
    print_table("Connect Four, in iterations a second", columns, map(row, (1000, 10_000, 100_000)))


def hearts_card(label):
    return 4 * RANKS.index(label[:-1]) + "♣♦♥♠".index(label[-1])


def hearts_deal(game):
    """Cards are passed at random, as OpenSpiel's ISMCTS crashes while they are being passed."""
    hands = [game.view(seat).players[seat].zones["hand"].cards for seat in range(4)]
    way = ["nowhere", "left", "across", "right"].index(game.view(None).variables["passing"])
    dealt = [hearts_card(card.label) for cards in zip(*hands, strict=True) for card in cards]
    random, passed = Random(game.seed), []
    while game.view(None).phase == "exchanging":
        game.play(move := random.choice(game.moves()))
        passed.append(hearts_card(move.args[0]))
    return [way, *dealt, *passed]


def share(game, ours):
    winners = game.result.winners
    return sum(seat in ours for seat in winners) / len(winners) if winners else 0.5


def with_interval(values, form):
    return f"{fmean(values):{form}} ± {1.96 * stdev(values) / math.sqrt(len(values)):{form}}"


def match(name, peer, simulations, games, number, deal=lambda game: []):
    """Each deal is played from both sides. Our moves get the mean time of the peer's so far."""
    rules, twin = warm(loaded(name), Descent, Search), pyspiel.load_game(name)
    times, shares = {True: [], False: []}, []
    for played in range(games):
        game, state = rules.new_game(seed=played // 2), twin.new_initial_state()
        for action in deal(game):
            state.apply_action(action)
        other, ours = peer(twin, simulations, played + 1), range(played % 2, len(game.players), 2)
        if not times[False]:
            times[False].append(timed(lambda: other.step(state))[1])  # noqa: B023
        bot = croupier.bot(f"mcts={fmean(times[False]):.6f}s", seed=played)
        while not game.over:
            moves, is_ours = {number(move): move for move in game.moves()}, game.seat in ours
            action, start = min(moves), perf_counter()
            if len(moves) > 1:
                action = (
                    number(bot.choose(game.handle(game.seat))) if is_ours else other.step(state)
                )
                times[is_ours].append(perf_counter() - start)
            game.play(moves[action])
            state.apply_action(action)
        shares.append(share(game, ours))
    spent = (f"{fmean(times[who]) * 1000:.0f} ms" for who in (True, False))
    kind = f"{peer.__name__.removeprefix('peer_').upper()}, {simulations:,}"
    return [f"`{name}`", kind, f"{games}", *spent, with_interval(shares, ".0%")]


@one_core()
def against_openspiel():
    def rows():
        for simulations, games in (1000, 200), (10_000, 60):
            yield match("connect_four", peer_mcts, simulations, games, lambda m: m.args[0] - 1)
        yield match("hearts", peer_ismcts, 1000, 60, lambda m: hearts_card(m.args[0]), hearts_deal)

    columns = ["game", "peer, simulations", "games", "our move", "its move", "our points"]
    print_table("At equal time", columns, rows())


def against_release():
    def points(name, players, games, kind):
        rules, shares = warm(loaded(name), Descent, Search, players=players), []
        for played in range(games):
            game, ours = rules.new_game(players, seed=played // 2), range(played % 2, players, 2)
            bot = croupier.bot(kind, seed=played)
            old.ask("new", name, players, game.seed, kind)
            while not game.over:
                is_ours = game.seat in ours
                move = str(bot.choose(game.handle(game.seat))) if is_ours else old.ask("choose")
                game.play(move)
                old.ask("play", move)
            shares.append(share(game, ours))
        return with_interval(shares, ".0%")

    def row(name, players, games):
        both = (points(name, players, games, kind) for kind in ("mcts=100", "mcts=0.03s"))
        return [f"`{name}`", f"{games}", *both]

    trials = ("llama", 2, 60), ("exploding_kittens", 2, 100), ("parchis", 2, 60)
    with rival() as old:
        columns = ["game", "games", "100 iterations a move", "30 ms a move"]
        print_table("Points against the first release's bot", columns, (row(*t) for t in trials))


def against_random():
    def row(name, players, bot):
        seats = ",".join([bot, *["random"] * (players - 1)])
        call = [CROUPIER, "simulate", name, f"--seats={seats}", "--games=200", "--seed=1"]
        report = json.loads(subprocess.check_output([*call, "--json"]))
        wins = report["estimates"]["bot_win_rate"][bot]
        interval = f"{wins['value']:.0%} ({wins['low']:.0%} to {wins['high']:.0%})"
        return [f"`{name}`", f"{players}", f"`{bot}`", interval, f"{report['seconds'] / 200:.2f} s"]

    trials = [("llama", 2, "mcts=100"), ("exploding_kittens", 2, "mcts=250")]
    trials += [("parchis", 2, "mcts=40"), ("here_kitty_kitty", 3, "mcts=15")]
    columns = ["game", "players", "bot", "wins", "a game"]
    print_table("Against `random`", columns, (row(*each) for each in trials))


def in_a_team():
    def row(kind):
        scores, turns = [], []
        for seed in range(40):
            game = warm(loaded("hanabi"), Descent, Search).new_game(seed=seed)
            bots = [croupier.bot(kind, seed=seat + 2 * seed) for seat in range(2)]
            while not game.over:
                game.play(bots[game.seat].choose(game.handle(game.seat)))
            scores.append(game.result.scores[0])
            turns.append(len(game.history))
        return [f"`{kind}`", with_interval(scores, ".1f"), f"{fmean(turns):.0f}"]

    columns = ["both seats", "score, of 25", "moves"]
    print_table("Hanabi for two", columns, map(row, ["random", "mcts"]))


if __name__ == "__main__":
    parts = [iterations, against_openspiel, against_release, against_random, in_a_team]
    run(parts, ["open_spiel"])

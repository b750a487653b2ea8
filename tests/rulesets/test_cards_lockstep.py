"""The card games beside OpenSpiel: one random line of play, made in both at once."""

import random
import re

import pytest

import croupier

from ..sweeps import sizes, sweep
from .test_classics_lockstep import load, pyspiel

RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]


class Pair:
    """A game here, and the same one in OpenSpiel."""

    def __init__(self, name, seed, players=None, options=None, parameters=None):
        self.game = load(name).new_game(players, options=options, seed=seed, chance="ask")
        self.state = pyspiel.load_game(name, parameters or {}).new_initial_state()
        self.rng = random.Random(seed)

    def chance(self, number, state=None):
        """Compares the odds, and makes one outcome here. `number` gives OpenSpiel's for it."""
        odds = dict((state or self.state).chance_outcomes())
        if not self.game.chances():  # Croupier does not ask for the last card of a pack
            (certain,) = odds
            return certain
        offered = {number(outcome): (outcome, p) for outcome, p in self.game.chances()}
        assert {action: p for action, (_, p) in offered.items()} == pytest.approx(odds)
        action = self.rng.choice(sorted(offered))
        self.game.play(offered[action][0])
        return action

    def decide(self, number, liked=list):
        """Compares the seat and its moves, and makes one of those that are `liked` in both."""
        assert self.game.seat == self.state.current_player()
        offered = {number(move): move for move in self.game.moves()}
        assert len(offered) == len(self.game.moves())
        assert sorted(offered) == self.state.legal_actions()
        action = number(self.rng.choice(liked(self.game.moves())))
        self.game.play(offered[action])
        self.state.apply_action(action)

    def finish(self):
        assert self.game.over and self.state.is_terminal()
        assert list(self.game.result.payoffs) == self.state.returns()


def hearts_card(move):
    (label,) = move.args
    return 4 * RANKS.index(label[:-1]) + "♣♦♥♠".index(label[-1])


@pytest.mark.parametrize("games", sizes(4, 60))
def test_hearts(games):
    ways = ["nowhere", "left", "across", "right"]
    for seed in range(games):
        pair = Pair("hearts", seed)
        pair.state.apply_action(pair.chance(lambda outcome: ways.index(outcome.args[0])))
        # Here each hand is dealt whole, and there the cards go round the table.
        dealer, dealt = pair.state.clone(), []
        for _ in range(52):
            dealt.append(pair.chance(hearts_card, dealer))
            dealer.apply_action(dealt[-1])
        for place in range(52):
            pair.state.apply_action(dealt[place % 4 * 13 + place // 4])
        while not pair.state.is_terminal():
            pair.decide(hearts_card)
        pair.finish()


@pytest.mark.parametrize("players", sweep([2, 3, 4, 5], quick=[2]))
@pytest.mark.parametrize("games", sizes(3, 20))
def test_goofspiel(games, players):
    def value(move):
        return int(move.args[0].split()[-1]) - 1

    for seed in range(games):
        parameters = {"players": players, "returns_type": "total_points"}
        pair = Pair("goofspiel", seed, players, parameters=parameters)
        game, state = pair.game, pair.state
        while not state.is_terminal():
            state.apply_action(pair.chance(value))
            assert game.seats == tuple(range(players))
            bids = {}
            for seat in pair.rng.sample(game.seats, players):
                moves = game.moves(seat=seat)
                assert list(map(value, moves)) == state.legal_actions(seat)
                move = pair.rng.choice(moves)
                game.play(move, seat=seat)
                bids[seat] = value(move)
            state.apply_actions([bids[seat] for seat in range(players)])
        for _ in range(players):  # OpenSpiel plays the last cards by itself
            (last,) = game.moves()
            game.play(last)
        assert list(game.result.scores) == state.returns()


@pytest.mark.parametrize("players", sweep([2, 3, 4], quick=[2]))
@pytest.mark.parametrize("games", sizes(40, 300))
def test_leduc_poker(games, players):
    ranks = RANKS[-players - 2 : -1]

    def card(outcome):
        (label,) = outcome.args
        return 2 * ranks.index(label[:-1]) + "♥♠".index(label[-1])

    for seed in range(games):
        pair = Pair("leduc_poker", seed, players, parameters={"players": players})
        while not pair.state.is_terminal():
            if pair.state.is_chance_node():
                pair.state.apply_action(pair.chance(card))
            else:
                pair.decide(lambda move: ["fold", "call", "raise"].index(move.action))
        # OpenSpiel halves the odd chip of a split pot, which two players never have.
        payoffs = pair.game.result.payoffs
        assert list(payoffs) == pytest.approx(pair.state.returns(), abs=0.5 * (players > 2))
        assert sum(payoffs) == 0


COLOURS = ["red", "yellow", "green", "white", "blue"]


def firework(outcome):
    colour, rank = outcome.args[0].split()
    return 5 * COLOURS.index(colour) + int(rank) - 1


class Hanabi(Pair):
    """Random players lose at once, so these mostly peek at OpenSpiel's state and play safe."""

    def hand(self):
        """Oldest first, as in OpenSpiel. Here #1 is the newest."""
        held = str(self.state).split("Cur player\n")[1].split("-----")[0]
        return re.findall(r"^(\w)(\d) \|\|", held, re.MULTILINE)

    def number(self, move):
        players = len(self.game.players)
        size = 5 if players <= 3 else 4
        if move.action in ("discard", "play"):
            return size * (move.action == "play") + len(self.hand()) - int(move.args[0][1:])
        friend, told = move.args
        first = 2 * size + 5 * ((friend - self.game.seat) % players - 1)
        if move.action == "hint_colour":
            return first + COLOURS.index(told)
        return first + 5 * (players - 1) + told - 1

    def sensible(self, moves):
        heights = dict(re.findall(r"(\w)(\d) ", str(self.state).splitlines()[2]))
        fitting = [int(rank) == int(heights[colour]) + 1 for colour, rank in self.hand()]
        plays = [it for it in moves if it.action == "play" and fitting[-int(it.args[0][1:])]]
        others = [it for it in moves if it.action != "play"]
        return moves if self.rng.random() < 0.15 else plays or others


@pytest.mark.parametrize("players", sweep([2, 3, 4, 5], quick=[2]))
@pytest.mark.parametrize("games", sizes(3, 12))
def test_hanabi(games, players):
    scores = set()
    for seed in range(games):
        pair = Hanabi("hanabi", seed, players, parameters={"players": players})
        while not pair.state.is_terminal():
            if pair.state.is_chance_node():
                pair.state.apply_action(pair.chance(firework))
            else:
                pair.decide(pair.number, pair.sensible)
        pair.finish()
        scores.add(pair.game.result.scores[0])
    assert max(scores) > 15


TAKE, DRAW, PASS, KNOCK, FIRST_MELD = range(52, 57)


def rummy_card(move):
    label = move.args[0]
    return 13 * "♠♣♦♥".index(label[-1]) + (RANKS.index(label[:-1]) + 1) % 13


class GinRummy(Pair):
    """Random players never knock, so these mostly throw away what OpenSpiel finds least useful."""

    utils = pyspiel.gin_rummy.GinRummyUtils(13, 4, 10)

    def offered(self, action):
        return {rummy_card(move): move for move in self.game.moves() if move.action == action}

    def play_turn(self):
        state, seat = self.state, self.game.seat
        hand, upcard = state.hands()[seat], state.upcard()
        improves = self.utils.min_deadwood([*hand, upcard]) < self.utils.min_deadwood(hand) - 4
        self.decide(
            lambda move: {"take": TAKE, "draw": DRAW, "refuse": PASS}[move.action],
            lambda moves: [it for it in moves if (it.action == "take") == improves] or moves,
        )
        if state.is_chance_node():
            state.apply_action(self.chance(rummy_card))
        if state.current_player() == seat:
            self.discard(state.hands()[seat], upcard)

    def discard(self, hand, upcard):
        state, discards, knocks = self.state, self.offered("discard"), self.offered("knock")
        legal = set(state.legal_actions())
        assert discards.keys() == legal - {KNOCK, upcard}
        after_knock = state.child(KNOCK).legal_actions() if KNOCK in legal else []
        assert knocks.keys() == set(after_knock) - {upcard}
        if knocks and self.rng.random() < 0.4:
            state.apply_action(KNOCK)
            card = self.rng.choice(sorted(knocks))
            self.game.play(knocks[card])
        else:
            card = min(discards, key=lambda it: self.utils.min_deadwood(list({*hand} - {it})))
            card = card if self.rng.random() < 0.7 else self.rng.choice(sorted(discards))
            self.game.play(discards[card])
        state.apply_action(card)

    def lay_melds(self):
        while True:
            assert self.game.seat == self.state.current_player()
            legal, hand = self.state.legal_actions(), self.state.hands()[self.game.seat]
            melds = {
                FIRST_MELD + self.utils.meld_to_int(it): it for it in self.utils.all_melds(hand)
            }
            texts = {n: " ".join(["meld", *map(self.label, meld)]) for n, meld in melds.items()}
            texts[PASS] = "finish"
            assert sorted(n for n, text in texts.items() if self.allows(text)) == legal
            # Every meld starts with one of these cards, so there is none beyond OpenSpiel's.
            assert self.melding_cards() == {card for n in legal for card in melds.get(n, ())}
            action = self.rng.choice(legal + legal[1:] * 8)
            self.game.play(texts[action])
            self.state.apply_action(action)
            if action == PASS:
                return

    def melding_cards(self):
        if "meld" not in map(str, self.game.moves()):
            return set()
        begun = self.game.copy()
        begun.play("meld")
        return set(map(rummy_card, begun.moves()))

    def lay_off(self):
        """OpenSpiel stops at two cards on a run, and puts a card on every meld that it fits."""
        for _ in range(2):
            moves = [move for move in self.game.moves() if move.action == "lay_off"]
            cards = list(map(rummy_card, moves))
            assert {*cards, PASS} == set(self.state.legal_actions())
            if plain := [move for move in moves if cards.count(rummy_card(move)) == 1]:
                move = self.rng.choice(plain)
                self.game.play(move)
                self.state.apply_action(rummy_card(move))
        self.state.apply_action(PASS)

    def label(self, card):
        return self.utils.card_string(card).replace("T", "10")

    def allows(self, text):
        try:
            self.game.parse(text)
        except croupier.IllegalMove:
            return False
        return True


@pytest.mark.parametrize("games", sizes(3, 40))
def test_gin_rummy(games):
    phases = pyspiel.gin_rummy.Phase
    for seed in range(games):
        pair = GinRummy("gin_rummy", seed)
        state = pair.state
        while state.is_chance_node():
            state.apply_action(pair.chance(rummy_card))
        while state.current_phase() in (phases.FIRST_UPCARD, phases.DRAW):
            pair.play_turn()
        if state.current_phase() == phases.WALL:
            state.apply_action(PASS)
            pair.finish()
            continue
        knocker = pair.game.seat
        pair.lay_melds()
        if not state.finished_layoffs():
            pair.lay_off()
        pair.lay_melds()
        if state.returns() == [0, 0]:  # equal deadwood, which is an undercut only here
            assert pair.game.result.payoffs[knocker] == -25
        else:
            pair.finish()

"""What the scenarios of Parchís cannot say: saves, positions, and a second opinion on the moves."""

import json
from collections import Counter
from random import Random

import pytest

import croupier

COLOURS = ["Yellow", "Blue", "Red", "Green"]
START = {"Yellow": 5, "Blue": 22, "Red": 39, "Green": 56}
LAST_SHARED = {"Yellow": 68, "Blue": 17, "Red": 34, "Green": 51}
SAFE = {f"ring[{n}]" for n in (5, 12, 17, 22, 29, 34, 39, 46, 51, 56, 63, 68)}


@pytest.fixture(scope="module")
def rules():
    return croupier.load("parchis")


def play(game, *moves):
    for move in moves:
        game.play(move)
    return game


def future(game):
    """All that happens in the next sixty moves, the dice included."""
    random = Random(0)
    for _ in range(60):
        game.play(random.choice(game.moves()))
    return game.view(None).to_dict(), [str(event) for event in game.events(None)]


def reopened(game, folder):
    game.save(folder / "game.json")
    return croupier.resume(folder / "game.json")


def pieces_on(game, square):
    return game.view(None).to_dict()["zones"][square]["cards"]


def test_a_game_saved_between_two_dice_resumes_exactly(rules, tmp_path):
    game = rules.new_game(2, seed=1, options={"dice": 2})
    first, second = game.view(None).to_dict()["variables"]["unused"]
    game.play("enter" if first == 5 else f"advance {first}")
    resumed = reopened(game, tmp_path)
    assert resumed.view(None).to_dict()["variables"]["unused"] == [second]
    assert future(resumed) == future(game)


def test_a_game_saved_between_the_dice_of_a_double_remembers_the_parted_bridge(rules, tmp_path):
    game = rules.new_game(2, options={"dice": 2, "pieces_out": 2}, chance="ask")
    resumed = reopened(play(game, "6", "6", "1", "1", "3", "3", "advance 3 ring 5"), tmp_path)
    with pytest.raises(croupier.IllegalMove, match="rebuild"):
        resumed.play("advance 3 ring 5")


@pytest.mark.parametrize("made", range(3, 7))
def test_a_game_saved_before_a_third_six_still_loses_the_piece(rules, tmp_path, made):
    moves = ["6", "1", "6", "advance 6", "6", "advance 6", "6"]
    game = play(rules.new_game(2, chance="ask"), *moves[:made])
    resumed = play(reopened(game, tmp_path), *moves[made:])
    view = resumed.view(None).to_dict()
    assert view["turn"] == 1
    assert view["players"][0]["zones"]["yard"]["count"] == 4
    assert view == play(game, *moves[made:]).view(None).to_dict()


def test_a_seeded_game_saved_on_a_second_six_still_rolls_the_third(rules, tmp_path):
    def on_six(game):
        return game.view(None).to_dict()["variables"]["unused"] == [6]

    def lost(game):
        return any("third in a row" in str(event) for event in game.events(None))

    games = (rules.new_game(2, seed=seed) for seed in range(5000))
    games = (play(game, "advance 6") for game in games if on_six(game) and not lost(game))
    game = next(g for g in games if on_six(g) and lost(play(g.copy(), "advance 6")))
    resumed = reopened(game, tmp_path)
    assert lost(play(resumed.copy(), "advance 6"))
    assert future(resumed) == future(game)


@pytest.mark.parametrize(("first", "last"), [("Blue", "Green"), ("Red", "Blue")])
def test_a_position_keeps_who_arrived_last(rules, first, last):
    position = rules.new_game(4, seed=1).position()
    position["ring"] = {"5": first, "4": last}
    position["current_player_index"] = COLOURS.index(last)
    game = play(rules.from_position(position, chance="ask"), "1", "advance 1")
    kept = json.loads(json.dumps(game.position())) | {"current_player_index": 0}
    game = play(rules.from_position(kept, chance="ask"), "5", "enter")
    assert pieces_on(game, "ring[5]") == ["Yellow", first]


def test_pairs_need_four_players(rules):
    with pytest.raises(croupier.UsageError, match="pairs need 4 players"):
        rules.new_game(3, options={"pairs": True})


class Piece:
    """`path` names every place from the start square to the goal. `step` is None in the yard."""

    def __init__(self, colour, seat):
        self.colour, self.seat, self.step, self.arrived = colour, seat, None, 0
        ring = [START[colour]]
        while ring[-1] != LAST_SHARED[colour]:
            ring.append(ring[-1] % 68 + 1)
        corridor = [f"player {seat}'s corridor[{n}]" for n in range(1, 8)]
        self.path = [*(f"ring[{n}]" for n in ring), *corridor, f"player {seat}'s goal"]

    @property
    def place(self):
        return f"player {self.seat}'s yard" if self.step is None else self.path[self.step]

    @property
    def on_board(self):
        return self.step not in (None, 71)


class Model:
    """P1 to P21 in plain Python. It plays a game at random, and holds `game` to each step."""

    def __init__(self, game, random):
        self.game, self.random, self.options = game, random, game.options
        self.seats = len(game.players)
        colours = ["Yellow", "Red"] if self.seats == 2 else COLOURS[: self.seats]
        self.pieces = [Piece(colour, seat) for seat, colour in enumerate(colours) for _ in range(4)]
        for number, piece in enumerate(self.pieces):
            piece.step = 0 if number % 4 < self.options["pieces_out"] else None
        self.clock, self.met = 0, Counter()

    def at(self, place):
        there = (piece for piece in self.pieces if piece.on_board and piece.place == place)
        return sorted(there, key=lambda piece: piece.arrived)

    def is_bridge(self, place):
        return [piece.colour for piece in self.at(place)] in ([each] * 2 for each in COLOURS)

    def home(self, seat):
        return all(piece.step == 71 for piece in self.pieces if piece.seat == seat)

    def team(self):
        return {self.seat, (self.seat + 2) % 4} if self.options["pairs"] else {self.seat}

    def mine(self):
        seats = self.team() - {self.seat} if self.home(self.seat) else {self.seat}
        return [piece for piece in self.pieces if piece.seat in seats]

    def waiting(self):
        return [piece for piece in self.mine() if piece.step is None]

    def movable(self, steps):
        for piece in self.mine():
            if piece.on_board and piece.step + steps <= 71:
                *passed, end = piece.path[piece.step + 1 : piece.step + steps + 1]
                if len(self.at(end)) < 2 and not any(map(self.is_bridge, passed)):
                    yield piece

    def roll(self):
        """Loaded towards fives, sixes and doubles, where most of the rules are."""
        dice = [self.random.choice([1, 2, 3, 4, 5, 5, 6, 6]) for _ in range(self.options["dice"])]
        dice = [dice[0]] * len(dice) if self.random.random() < 0.25 else dice
        play(self.game, *map(str, dice))
        return dice

    def decide(self, moves):
        assert self.game.seat == self.seat
        assert sorted(map(str, self.game.moves())) == sorted(moves)
        zones = self.game.view(None).to_dict()["zones"]
        for place in {piece.place for piece in self.pieces} & zones.keys():
            assert zones[place]["cards"] == [piece.colour for piece in self.at(place)][::-1]
        move = self.random.choice(sorted(moves))
        self.game.play(move)
        self.met[move.split()[0]] += 1
        return moves[move]

    def legal(self, dice):
        """The legal moves by their text, each with its piece, its steps and the dice it spends."""
        moves, waiting = {}, self.waiting()
        enters = waiting and sum(piece.step == 0 for piece in self.mine()) < 2
        for die in dice:
            if die == 5 and enters:
                moves["enter"] = waiting[0], None, [5]
                continue
            steps = 7 if die == 6 and not waiting else die
            pieces = [piece for piece in self.movable(steps) if not self.rejoins(piece, steps)]
            for piece in [piece for piece in pieces if piece in self.bridged] or pieces:
                moves[f"advance {die} {piece.colour} from {piece.place}"] = piece, steps, [die]
        if self.options["sum_enters"] and enters and sorted(dice) in ([1, 4], [2, 3]):
            moves = moves or {"decline": (None, None, dice[:])}
            moves["combine"] = waiting[0], None, dice[:]
        return moves

    def rejoins(self, piece, steps):
        return piece in self.parted and any(
            other in self.parted for other in self.at(piece.path[piece.step + steps])
        )

    def move(self, piece, steps):
        """Enters the piece if `steps` is None, and plays out what the move earns."""
        if piece in self.bridged:
            self.parted, self.bridged = self.at(piece.place), []
        step = 0 if steps is None else piece.step + steps
        there = self.at(piece.path[step])
        rivals = [other for other in there if other.colour != piece.colour]
        captures = len(there) == 2 if steps is None else rivals and piece.path[step] not in SAFE
        self.clock += 1
        piece.step, piece.arrived, self.last = step, self.clock, piece
        if captures:
            rivals[-1].step = None
        bonus = 20 if captures else self.options["goal_bonus"] * (step == 71)
        pieces = self.movable(bonus) if bonus else []
        if moves := {f"bonus {bonus} {it.colour} from {it.place}": it for it in pieces}:
            self.move(self.decide(moves), bonus)

    def won(self):
        return all(map(self.home, self.team()))

    def turn(self):
        self.last = None
        for attempt in 1, 2, 3:
            dice = self.roll()
            again = dice == [6] or dice == [dice[0]] * 2
            if again and attempt == 3:
                if self.last and self.last.place.startswith("ring"):
                    self.last.step = None
                return
            self.bridged = [it for it in self.pieces if again and self.is_bridge(it.place)]
            self.parted = []
            while moves := self.legal(dice):
                piece, steps, spent = self.decide(moves)
                for die in spent:
                    dice.remove(die)
                if piece:
                    self.move(piece, steps)
            if self.won() or not again:
                return

    def winners(self):
        leaders = list(range(self.seats))
        while len(leaders) > 1:
            sums = {seat: sum(self.roll()) for seat in leaders}
            leaders = [seat for seat in leaders if sums[seat] == max(sums.values())]
        self.seat = leaders[0]
        self.turn()
        while not self.won():
            self.seat = (self.seat + 1) % self.seats
            self.turn()
        return self.team()


@pytest.mark.parametrize(
    ("players", "options"),
    [
        (2, {}),
        (2, {"dice": 2, "pieces_out": 0, "sum_enters": True}),
        (3, {"dice": 2, "pieces_out": 2, "goal_bonus": 10}),
        (4, {"pairs": True, "goal_bonus": 10}),
        (4, {"pairs": True, "dice": 2, "sum_enters": True}),
    ],
)
def test_a_whole_game_agrees_with_a_model_of_the_rules(rules, players, options):
    game = rules.new_game(players, options=options, chance="ask")
    model = Model(game, Random(1))
    assert model.winners() == set(game.result.winners)
    assert model.met["enter"] and model.met["advance"] and model.met["bonus"]

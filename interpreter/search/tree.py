"""The tree of moves, with what each has led to, and what is proven of it."""

from __future__ import annotations

from math import log, sqrt

from ..machine.kernel import Dice, Kernel, Reals, Words, clear, reals, words

# The words of a node. A node is a move: its label is the move's id, and then the seat's bits.
LABEL, NEXT, FIRST, VISITS, OFFERED, PROOF, HEIGHT, IS_SURE = range(8)
SIZE = 8
SEAT_BITS, SEATS = 5, 31
NO_NODE = 0

_EXPLORATION = 0.7


class Tree(Kernel):
    """A node is the place of its words. It `IS_SURE` if no chance and no secret lies between the
    root and it. Only such a node can have a `PROOF`: the place of its payoffs among `outcomes`."""

    nodes: Words
    used: int
    # By a node's place over four: its mean payoff for its seat, and one over the root of its
    # visits.
    figures: Reals
    outcomes: Reals
    outcomes_used: int
    players: int
    # What no payoff can exceed, and the extremes that have been met.
    best_payoff: float
    lowest: float
    highest: float
    dice: Dice
    _offered: Words

    def __init__(self, room: int, players: int, best_payoff: float, most_moves: int) -> None:
        self.nodes, self.figures = words(SIZE * room), reals(2 * room)
        self.outcomes, self.players, self.best_payoff = (
            reals(room + players + 1),
            players,
            best_payoff,
        )
        self.dice, self._offered = Dice(), words(most_moves + 1)
        self.used = self.outcomes_used = 0
        self.lowest = self.highest = 0.0

    def reset(self) -> None:
        self.used, self.outcomes_used = SIZE, 1
        self.lowest, self.highest = 1e300, -1e300

    def has_room(self, count: int) -> bool:
        return self.used + SIZE * (count + 1) <= len(self.nodes)

    def new(self, label: int) -> int:
        node = self.used
        self.used = node + SIZE
        clear(self.nodes, node, SIZE)
        self.nodes[node + LABEL], self.figures[node >> 2] = label, 0.0
        return node

    def find(self, parent: int, label: int) -> int:
        node = self.nodes[parent + FIRST]
        while node != NO_NODE and self.nodes[node + LABEL] != label:
            node = self.nodes[node + NEXT]
        return node

    def child(self, parent: int, label: int, after: int) -> int:
        """If it is new, it goes in `after` that sibling, or else first."""
        node = self.find(parent, label)
        return self._insert(parent, label, after) if node == NO_NODE else node

    def _insert(self, parent: int, label: int, after: int) -> int:
        node, link = self.new(label), parent + FIRST if after == NO_NODE else after + NEXT
        self.nodes[node + NEXT], self.nodes[link] = self.nodes[link], node
        return node

    def select(self, parent: int, seat: int, offers: Words, count: int, stride: int) -> int:
        """Which offer to take: an untried one, or else by UCB1, counting for each move only the
        visits in which it was on offer. Its node is `chosen` of that."""
        nodes, figures, offered = self.nodes, self.figures, self._offered
        spread = self.highest - self.lowest
        reach, bonus, times = _EXPLORATION * (spread if spread > 0 else 1.0), 0.0, 0
        best, promise, untried = 0, -1e300, 0
        last, node = NO_NODE, nodes[parent + FIRST]
        is_new = node == NO_NODE
        for index in range(count):
            label = offers[index * stride] << SEAT_BITS | seat
            if is_new:
                node = self._insert(parent, label, last)
            elif node == NO_NODE or nodes[node + LABEL] != label:
                node = self.child(parent, label, last)
            offered[index] = node
            nodes[node + OFFERED] += 1
            if nodes[node + VISITS] == 0:
                untried += 1
            elif untried == 0:
                if nodes[node + OFFERED] != times:
                    times = nodes[node + OFFERED]
                    bonus = reach * sqrt(log(times))
                value = figures[node >> 2] + bonus * figures[(node >> 2) + 1]
                if value > promise:
                    best, promise = index, value
            last, node = node, nodes[node + NEXT]
        return self._untried(self.dice.below(untried)) if untried else best

    def chosen(self, index: int) -> int:
        return self._offered[index]

    def _untried(self, skipped: int) -> int:
        index = 0
        while skipped > 0 or self.nodes[self._offered[index] + VISITS] > 0:
            skipped -= self.nodes[self._offered[index] + VISITS] == 0
            index += 1
        return index

    def meet(self, payoffs: Reals) -> None:
        for seat in range(self.players):
            self.lowest = min(self.lowest, payoffs[seat])
            self.highest = max(self.highest, payoffs[seat])

    def visit(self, node: int, payoffs: Reals, counts: bool) -> None:
        """A visit that does not count leaves the mean as it is."""
        visits = self.nodes[node + VISITS] + 1
        self.nodes[node + VISITS] = visits
        if self.nodes[node + PROOF] == 0:
            if counts:
                gain = payoffs[self.nodes[node + LABEL] & SEATS] - self.figures[node >> 2]
                self.figures[node >> 2] += gain / visits
            self.figures[(node >> 2) + 1] = 1.0 / sqrt(visits)

    def prove_end(self, node: int, payoffs: Reals) -> None:
        proof = self.outcomes_used
        if proof + self.players <= len(self.outcomes):
            self.outcomes_used += self.players
            for seat in range(self.players):
                self.outcomes[proof + seat] = payoffs[seat]
            self._prove(node, proof, 0)

    def _prove(self, node: int, proof: int, height: int) -> None:
        self.nodes[node + PROOF], self.nodes[node + HEIGHT] = proof, height
        self.figures[node >> 2] = self.outcomes[proof + (self.nodes[node + LABEL] & SEATS)]
        self.figures[(node >> 2) + 1] = 0.0

    def settle(self, parent: int) -> bool:
        """Proves a node whose next seat has a move that surely wins, or only proven ones."""
        best, is_open, node = NO_NODE, False, self.nodes[parent + FIRST]
        while node != NO_NODE:
            if self.nodes[node + PROOF] == 0:
                is_open = True
            elif best == NO_NODE or self._is_better(node, best):
                best = node
            node = self.nodes[node + NEXT]
        if best == NO_NODE or (is_open and self.figures[best >> 2] < self.best_payoff):
            return False
        self._prove(parent, self.nodes[best + PROOF], self.nodes[best + HEIGHT] + 1)
        return True

    def _is_better(self, node: int, other: int) -> bool:
        """A win is best soon, and a loss late."""
        mine, theirs = self.figures[node >> 2], self.figures[other >> 2]
        later = self.nodes[node + HEIGHT] - self.nodes[other + HEIGHT]
        return mine > theirs or (mine == theirs and (later < 0 if mine > 0 else later > 0))

"""A second referee, written from the manual alone, for the games that `rules.py` makes.

Rules run as generators. Each yields a `Question`, and is sent the text of the answer.
"""

from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import combinations

KINDS = ["A", "A", "B", "B", "C"]
RANKS = {"A": 1, "B": 2, "C": 3}
ORDERED = {"deck", "pile"}


@dataclass(frozen=True)
class Card:
    number: int

    def __str__(self):
        return KINDS[self.number]


@dataclass(frozen=True)
class Seat:
    number: int

    def __str__(self):
        return f"player {self.number}"


@dataclass
class Question:
    """With no seat, it is put to chance. A `sealed` one is put while others may be asked too."""

    seat: int | None
    answers: set
    sealed: bool = False


class Stop(Exception):
    pass


class EndTurn(Exception):
    pass


@dataclass
class Table:
    players: int
    zones: dict = field(default_factory=dict)
    n: int = 0
    turn: int = 0
    pending: list = field(default_factory=list)

    def __post_init__(self):
        self.scores, self.secrets = [0] * self.players, [0] * self.players
        self.zones = {name: [] for name in ("deck", "pile", "pool", *range(self.players))}
        # The first kind lies on top, which is the end of the row.
        self.zones["deck"] = sorted(map(Card, range(len(KINDS))), key=str, reverse=True)

    def listed(self, zone):
        return self.zones[zone][:: -1 if zone in ORDERED else 1]

    def zone_of(self, card):
        return next(zone for zone, cards in self.zones.items() if card in cards)

    def move(self, card, zone):
        self.zones[self.zone_of(card)].remove(card)
        self.zones[zone].append(card)

    def sees(self, seat, card):
        return self.zone_of(card) in ("pile", "pool", seat.number)


@dataclass(frozen=True)
class Place:
    """Where a rule runs: on a table, for `me`, with some names."""

    table: Table
    me: Seat
    names: dict = field(default_factory=dict)

    def naming(self, name, value):
        return replace(self, names={**self.names, name: value})

    def acting(self, seat):
        return replace(self, me=seat)


def chance(verb, values):
    """Gives the place of the first value that reads as the outcome. One value is no question."""
    if len(values) == 1:
        return 0
    texts = [f"{verb} {value}" for value in values]
    return texts.index((yield Question(None, set(texts))))


def shuffle(table, zone):
    cards = table.zones[zone]
    for left in range(len(cards), 1, -1) if zone in ORDERED else ():
        slot = yield from chance("shuffle", cards[:left])
        cards[slot], cards[left - 1] = cards[left - 1], cards[slot]


def deal(table, amount, origin, to):
    for _ in range(min(amount, len(table.zones[origin]))):
        cards = table.zones[origin]
        slot = -1 if origin in ORDERED else (yield from chance("pick", cards))
        table.move(cards[slot], to)


def labelled(table, seat, values):
    """The values by the word for each: one for cards of a kind, and a place for one unseen."""
    found, unseen = {}, 0
    for value in values:
        blind = isinstance(value, Card) and not table.sees(seat, value)
        unseen += blind
        found.setdefault(f"#{unseen}" if blind else str(value), value)
    return found


def taken(table, label, candidates):
    """A card chosen unseen in a zone with no order is a random one."""
    value = candidates[label]
    if label.startswith("#") and table.zone_of(value) not in ORDERED:
        cards = list(candidates.values())
        value = cards[(yield from chance("pick", cards))]
    return value


@dataclass
class Several:
    """A series of answers. That one is `filtered` by a `where` keeps it from ending by itself."""

    name: str
    candidates: object
    fewest: int
    most: int
    filtered: bool
    demand: object = lambda place: True

    def meets(self, place, things):
        return self.demand(place.naming(self.name, sorted(things, key=str)))

    def possible(self, place, things, left):
        """Whether some of those that are left complete these things."""
        sizes = range(max(self.fewest - len(things), 0), self.most - len(things) + 1)
        more = (subset for size in sizes for subset in combinations(left, size))
        return any(self.meets(place, [*things, *subset]) for subset in more)

    def ask(self, place, seat):
        things, left = [], self.candidates(place)
        while len(things) < self.most and (left or self.filtered):
            answers = {
                f"{self.name} {label}": value
                for label, value in labelled(place.table, seat, left).items()
                if self.possible(place, [*things, value], without(left, [value]))
            }
            enough = len(things) >= self.fewest and self.meets(place, things)
            answer = yield Question(seat.number, {*answers, *["done"] * enough})
            if answer == "done":
                break
            things.append(answers[answer])
            left = without(left, things[-1:])
        return things


def without(items, others):
    left = list(items)
    for other in others:
        if other in left:
            left.remove(other)
    return left


def afterwards(place, cost, body):
    """Where a move would lead, up to its first question."""
    place = replace(place, table=deepcopy(place.table))
    for part in cost, body:
        if next(stoppable(part, place), None):
            break
    return place


def together(place, questions, *, backwards):
    """Each question has a `(name, candidates, times)`, a body, and what runs with no answer."""
    seats, answers = [*map(Seat, range(place.table.players))], {}
    for seat in seats[:: -1 if backwards else 1]:
        chosen = []
        for number, ((name, candidates, times), _, _) in enumerate(questions):
            answers[seat, number] = []
            for _ in range(times):
                left = [it for it in candidates(place.acting(seat)) if it not in chosen]
                if values := labelled(place.table, seat, left):
                    texts = {f"{name} {label}": value for label, value in values.items()}
                    value = texts[(yield Question(seat.number, set(texts), sealed=True))]
                    answers[seat, number].append(value)
                    chosen += [value] * isinstance(value, Card)
    for seat in seats:
        for number, ((name, _, _), body, otherwise) in enumerate(questions):
            for value in answers[seat, number]:
                yield from body(place.acting(seat).naming(name, value))
            if not answers[seat, number]:
                yield from otherwise(place.acting(seat))


def stoppable(body, place):
    try:  # noqa: SIM105
        yield from body(place)
    except Stop:
        pass


@dataclass
class Action:
    """`parameters` are pairs of a name and its candidates; `demands` of a test and its waiver."""

    name: str
    parameters: list
    demands: list
    cost: object
    body: object
    before: list = field(default_factory=list)
    after: list = field(default_factory=list)
    several: Several | None = None

    def moves(self, place):
        """By text, the labels of each legal move."""
        moves = [((), place)]
        for name, candidates in self.parameters:
            moves = [
                ((*labels, label), inner.naming(name, value))
                for labels, inner in moves
                for label, value in labelled(place.table, place.me, candidates(inner)).items()
            ]
        if several := self.several:
            moves = [it for it in moves if several.possible(it[1], [], several.candidates(it[1]))]
        for holds, waivable in sorted(self.demands, key=lambda demand: demand[1]):
            met = [move for move in moves if holds(move[1])]
            moves = met or (moves if waivable else [])
        return {" ".join([self.name, *labels]): labels for labels, _ in moves}

    def perform(self, place, labels):
        table = place.table
        for (name, candidates), label in zip(self.parameters, labels, strict=True):
            values = labelled(table, place.me, candidates(place))
            place = place.naming(name, (yield from taken(table, label, values)))
        if self.several:
            place = place.naming(self.several.name, (yield from self.several.ask(place, place.me)))
        yield from stoppable(self.cost, place)
        yield from happen(self, place)


def happen(event, place):
    table, bare, cancelled = place.table, Place(place.table, place.me), [False]
    for hook in event.before:
        table.pending.append(cancelled)
        yield from stoppable(hook, bare)
        table.pending.pop()
        if cancelled[0]:
            return
    yield from stoppable(event.body, place)
    for hook in event.after:
        yield from stoppable(hook, bare)


def ask(place, actions, *, may_pass=False):
    """Gives whether a move was made."""
    place = Place(place.table, place.me)
    moves = {text: (a, labels) for a in actions for text, labels in a.moves(place).items()}
    if not moves and not may_pass:
        return False
    text = yield Question(place.me.number, {*moves, *["pass"] * may_pass})
    if text != "pass":
        action, labels = moves[text]
        yield from action.perform(place, labels)
    return text != "pass"


def window(place, actions, until_one):
    table, cancelled = place.table, place.table.pending[-1]
    for step in range(1, table.players + 1):
        seat = Seat((place.me.number + step) % table.players)
        reacted = yield from ask(place.acting(seat), actions, may_pass=True)
        if cancelled[0] or (reacted and until_one):
            return


def game(table, turn, turns):
    yield from shuffle(table, "deck")
    for seat in range(table.players):
        yield from deal(table, 1, "deck", seat)
    for number in range(turns):
        table.turn, table.pending = number % table.players, []
        try:  # noqa: SIM105
            yield from stoppable(turn, Place(table, Seat(table.turn)))
        except EndTurn:
            pass

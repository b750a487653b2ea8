"""Small rulesets made of the language's constructs, nested at random.

Each piece is made twice over: as text for Croupier, and as a function for `model.py`.
"""

import operator
from dataclasses import dataclass, field, replace
from itertools import count
from textwrap import indent

from . import model
from .model import Question, Seat

HEADING = """game "Generated"
players {}
card A: 2 copies, rank 1
card B: 2 copies, rank 2
card C: 1 copy, rank 3
zone deck: ordered, seen by nobody
zone pile: ordered, seen by all
zone pool: seen by all
var n: 0..3 = 0
each player:
    zone hand: seen by me
    var secret: 0..3 = 0, seen by me
winner: highest me.score
"""
PHASE = """phase playing:
    move all cards to deck
    shuffle deck
    for p in players: move 1 card from deck to p.hand
    turns until turns_played == {}:
"""


@dataclass
class Generated:
    text: str
    players: int
    run: object


@dataclass(frozen=True)
class Scope:
    """The names in reach by type, and the actions and effects that may be used without a circle.

    With `in_sight`, a card is chosen only where the chooser sees it.
    """

    depth: int
    names: dict = field(default_factory=dict)
    actions: tuple = ()
    effects: tuple = ()
    reacting: bool = False
    in_sight: bool = False

    def deeper(self, **names):
        return replace(self, depth=self.depth - 1, names={**self.names, **names})

    def named(self, of):
        return [name for name, type_ in self.names.items() if type_ == of]


def instant(change):
    def run(place):
        change(place)
        yield from ()

    return run


def nested(head, text):
    return f"{head}:\n{indent(text, '    ')}"


NOTHING = "nothing", instant(lambda place: None)


class Maker:
    def __init__(self, random):
        self.pick, self.between = random.choice, random.randint
        self.names = count()

    def chance(self, one_in=2):
        return self.between(1, one_in) == one_in

    def name(self):
        return f"x{next(self.names)}"

    def local(self, scope, of):
        name = self.pick(scope.named(of))
        return name, lambda p: p.names[name]

    def player(self, scope):
        if scope.named("player") and self.chance():
            return self.local(scope, "player")
        return self.pick(
            [
                ("me", lambda p: p.me),
                ("next(me)", lambda p: Seat((p.me.number + 1) % p.table.players)),
                ("turn", lambda p: Seat(p.table.turn)),
            ]
        )

    def zone(self, scope):
        name = self.pick(["hand", "pool", "pile", "deck", "hand"])
        if name != "hand":
            return name, lambda p: name
        text, owner = self.player(scope)
        return f"{text}.hand", lambda p: owner(p).number

    def number(self, scope):
        if scope.named("number") and self.chance():
            return self.local(scope, "number")
        if scope.named("card") and self.chance():
            text, card = self.local(scope, "card")
            return f"{text}.rank", lambda p: model.RANKS[str(card(p))]
        value, (text, zone) = self.between(0, 3), self.zone(scope)
        return self.pick(
            [
                (str(value), lambda p: value),
                ("n", lambda p: p.table.n),
                ("me.secret", lambda p: p.table.secrets[p.me.number]),
                (f"count({text})", lambda p: len(p.table.zones[zone(p)])),
            ]
        )

    def condition(self, scope):
        match self.between(0, 5):
            case 0:
                kind, (text, zone) = self.pick("ABC"), self.zone(scope)
                return f"{kind} in {text}", lambda p: kind in map(str, p.table.zones[zone(p)])
            case 1:
                (a, first), (b, second) = self.condition(scope), self.comparison(scope)
                if self.chance():
                    return f"({a}) and {b}", lambda p: first(p) and second(p)
                return f"not ({a}) or {b}", lambda p: not first(p) or second(p)
        return self.comparison(scope)

    def comparison(self, scope):
        (a, left), (b, right) = self.number(scope), self.number(scope)
        sign, test = self.pick([("!=", operator.ne), ("<=", operator.le), ("<", operator.lt)])
        return f"{a} {sign} {b}", lambda p: test(left(p), right(p))

    def domain(self, scope, of):
        if of == "card":
            text, zone = self.zone(scope)
            return text, lambda p: p.table.listed(zone(p))
        if of == "player":
            return "others", lambda p: [
                seat for seat in map(Seat, range(p.table.players)) if seat != p.me
            ]
        low, (text, high) = self.between(0, 2), self.number(scope)
        return f"{low}..min({text}, 3)", lambda p: range(low, min(high(p), 3) + 1)

    def binder(self, scope, types=("card", "card", "number", "player")):
        """Its name, its text, its candidates, and the scope within it."""
        name, of = self.name(), self.pick(types)
        (text, domain), inner = self.domain(scope, of), scope.deeper(**{name: of})
        if self.chance():
            return name, f"{name} in {text}", lambda p: list(domain(p)), inner
        test, holds = self.condition(inner)

        def candidates(p):
            return [value for value in domain(p) if holds(p.naming(name, value))]

        return name, f"{name} in {text} where {test}", candidates, inner

    def block(self, scope):
        statements = [self.statement(scope) for _ in range(self.between(1, 3))]

        def run(place):
            for _, statement in statements:
                yield from statement(place)

        return "\n".join(text for text, _ in statements), run

    def statement(self, scope):
        makers = [self.assign, self.deal, self.score, self.shuffle]
        makers += [self.move, self.move, self.show] * bool(scope.named("card"))
        makers += [self.do] * bool(scope.effects) + [self.cancel] * scope.reacting
        if scope.depth > 0:
            makers += [self.chooses] * 4 + [self.if_, self.loop, self.as_, self.roll, self.leave]
            makers += [self.choose] * 2 * bool(scope.actions)
        return self.pick(makers)(scope)

    def assign(self, scope):
        text, value = self.number(scope)
        if self.chance():
            return f"n = {text} % 4", instant(lambda p: setattr(p.table, "n", value(p) % 4))
        change = instant(lambda p: operator.setitem(p.table.secrets, p.me.number, value(p) % 4))
        return f"me.secret = {text} % 4", change

    def score(self, scope):
        text, points = self.number(scope)

        def add(p):
            p.table.scores[p.me.number] += points(p)

        return f"score me: {text}", instant(add)

    def deal(self, scope):
        amount, (a, origin), (b, to) = self.between(1, 2), self.zone(scope), self.zone(scope)
        text = f"move up to {amount} cards from {a} to {b}"
        return text, lambda p: model.deal(p.table, amount, origin(p), to(p))

    def shuffle(self, scope):
        text, zone = self.zone(scope)
        return f"shuffle {text}", lambda p: model.shuffle(p.table, zone(p))

    def move(self, scope):
        (name, card), (text, zone) = self.local(scope, "card"), self.zone(scope)
        return f"move {name} to {text}", instant(lambda p: p.table.move(card(p), zone(p)))

    def show(self, scope):
        name, _ = self.local(scope, "card")
        texts = [f"reveal {name}", f"show {name} to me", f'say "rank {{{name}.rank}}"']
        return self.pick(texts), NOTHING[1]

    def cancel(self, scope):
        return "cancel", instant(lambda p: operator.setitem(p.table.pending[-1], 0, True))

    def do(self, scope):
        effect = self.pick(scope.effects)
        return f"do {effect.name}", lambda p: model.happen(effect, model.Place(p.table, p.me))

    def leave(self, scope):
        (test, holds), stops = self.condition(scope), self.chance()

        def run(p):
            if holds(p):
                raise model.Stop if stops else model.EndTurn

        return f"if {test}: {'stop' if stops else 'end turn'}", instant(run)

    def otherwise(self, scope):
        text, run = self.block(scope.deeper()) if self.chance() else NOTHING
        return "\n" + nested("else", text), run

    def if_(self, scope):
        (test, holds), (text, body) = self.condition(scope), self.block(scope.deeper())
        rest, otherwise = self.otherwise(scope)
        return nested(f"if {test}", text) + rest, lambda p: (body if holds(p) else otherwise)(p)

    def loop(self, scope):
        name, head, candidates, inner = self.binder(scope)
        text, body = self.block(inner)

        def run(p):
            for value in candidates(p):
                yield from body(p.naming(name, value))

        return nested(f"for {head}", text), run

    def as_(self, scope):
        (who, seat), (text, body) = self.player(scope), self.block(scope.deeper())
        return nested(f"as {who}", text), lambda p: body(p.acting(seat(p)))

    def roll(self, scope):
        name, head, candidates, inner = self.binder(scope, ["number"])
        verb, (text, body) = self.pick(["roll", "pick"]), self.block(inner)
        rest, otherwise = self.otherwise(scope)

        def run(p):
            if values := candidates(p):
                yield from body(p.naming(name, values[(yield from model.chance(verb, values))]))
            else:
                yield from otherwise(p)

        return nested(f"{verb} {head}", text) + rest, run

    def choose(self, scope):
        actions = [self.pick(scope.actions) for _ in range(2)]
        actions = list({action.name: action for action in actions}.values())
        rest, otherwise = self.otherwise(scope)

        def run(p):
            if not (yield from model.ask(p, actions)):
                yield from otherwise(p)

        return f"choose {', '.join(action.name for action in actions)}{rest}", run

    def chooses(self, scope):
        (who, chooser), (name, head, candidates, inner) = self.player(scope), self.binder(scope)
        times, up_to = self.pick([(1, False), (2, False), (1, True), (2, True)])
        secretly, (text, body) = self.chance(3), self.block(inner)
        rest, otherwise = self.otherwise(scope)

        def run(p):
            seat = chooser(p)
            for made in range(times):
                values = model.labelled(p.table, seat, candidates(p))
                if not values:
                    yield from () if made else otherwise(p)
                    return
                answers = {f"{name} {label}": label for label in values}
                answer = yield Question(seat.number, {*answers, *["done"] * up_to})
                if answer == "done":
                    return
                value = yield from model.taken(p.table, answers[answer], values)
                yield from body(p.naming(name, value))

        again = f", {'up to ' * up_to}{times} times" * (up_to or times > 1)
        return nested(f"{who} {'secretly ' * secretly}chooses {head}{again}", text) + rest, run

    def action(self, name, scope):
        heads, parameters, lines, demands, depth = [], [], [], [], scope.depth
        # A card comes last: one chosen unseen is not known until the move is made.
        for types in (["number", "player"], ["card", "number"])[self.between(0, 2) :]:
            parameter, head, candidates, scope = self.binder(scope, types)
            heads.append(head)
            parameters.append((parameter, candidates))
        for _ in range(self.between(0, 2)):
            (test, holds), waivable = self.condition(scope), self.chance()
            lines.append(f"{'prefer' if waivable else 'require'} {test}")
            demands.append((holds, waivable))
        scope = replace(scope, depth=depth)
        paid, cost = self.block(replace(scope, depth=0)) if self.chance(3) else NOTHING
        text, body = self.block(scope)
        lines += [nested("cost", paid), text]
        written = nested(f"action {name}({', '.join(heads)})", "\n".join(lines))
        return written, model.Action(name, parameters, demands, cost, body)

    def trigger(self, event):
        timing, scope = self.pick(["before", "after"]), Scope(1)
        text, body = self.block(replace(scope, reacting=timing == "before"))
        getattr(event, timing).append(body)
        return nested(f"{timing} {event.name}", text)

    def window(self, event):
        text, reaction = self.action("react", Scope(1, reacting=True))
        until_one = self.chance()
        event.before.append(lambda p: model.window(p, [reaction], until_one))
        lines = [f"before {event.name}", "ask players after me" + ", until one reacts" * until_one]
        return f"{text}\n" + nested("window w", "\n".join([*lines, "offer react"]))

    def ruleset(self, turns):
        players, (text, body) = self.between(2, 3), self.block(Scope(1))
        effect = model.Action("deed", [], [], None, body)
        parts, scope = [nested("effect deed", text)], Scope(2, effects=(effect,))
        for name in "one", "two":
            text, action = self.action(name, replace(scope, depth=1 + (not scope.actions)))
            parts.append(text)
            scope = replace(scope, actions=(*scope.actions, action))
        for make in self.trigger, self.window, self.trigger:
            if self.chance():
                parts.append(make(self.pick([effect, *scope.actions])))
        (first, choose), (second, more) = self.choose(scope), self.block(scope)

        def turn(place):
            yield from choose(place)
            yield from more(place)

        parts.append(PHASE.format(turns) + indent(f"{first}\n{second}", " " * 8))
        text = HEADING.format(players) + "\n".join(parts) + "\n"
        return Generated(text, players, lambda table: model.game(table, turn, turns))

"""The rulesets of `rules.py`, with lists, several things, `together` and whole moves as well."""

from dataclasses import replace

from hypothesis import strategies as st

from . import model
from .lists import Lists
from .rules import NOTHING, Maker, instant, nested

TYPES = "card", "card", "number", "player"
IN_SIGHT = {"me.hand": lambda p: p.me.number, "pile": lambda p: "pile", "pool": lambda p: "pool"}


class FullMaker(Maker, Lists):
    def number(self, scope):
        return self.of_list(scope) if self.chance(7) else super().number(scope)

    def condition(self, scope):
        return self.about_lists(scope) if self.chance(6) else super().condition(scope)

    def domain(self, scope, of):
        if of != "card" and scope.named(f"{of}s") and self.chance():
            return self.local(scope, f"{of}s")
        if of == "number" and self.chance(3):
            return self.numbers(scope)
        if of == "card" and scope.in_sight:
            text, zone = self.pick([*IN_SIGHT.items()])
            return text, lambda p: p.table.listed(zone(p))
        return super().domain(scope, of)

    def statement(self, scope):
        makers = [self.move_all] * bool(scope.named("cards"))
        makers += [self.chooses_several, self.together] * (scope.depth > 0)
        return (self.pick(makers) if makers and self.chance(5) else super().statement)(scope)

    def choose(self, scope):
        if len(scope.actions) < 2 or self.chance():
            return super().choose(scope)
        ranks = scope.actions[:: self.pick([1, -1])]
        rest, otherwise = self.otherwise(scope)

        def run(p):
            for action in ranks:
                if (yield from model.ask(p, [action])):
                    return
            yield from otherwise(p)

        return f"choose {', else '.join(action.name for action in ranks)}{rest}", run

    def action(self, name, scope):
        makers = [self.tried_action, self.several_action, *[super().action] * 3]
        return self.pick(makers)(name, scope)

    def move_all(self, scope):
        (name, cards), (text, zone) = self.local(scope, "cards"), self.zone(scope)

        def change(p):
            for card in cards(p):
                p.table.move(card, zone(p))

        return f"move {name} to {text}", instant(change)

    def several(self, scope):
        """Its text, its series, and the scope within it."""
        name, of = self.name(), self.pick(TYPES)
        text, domain = self.domain(replace(scope, in_sight=True), of)
        amount, fewest, most = self.pick([("2", 2, 2), ("1..3", 1, 3), ("up to 2", 0, 2)])
        test, holds = self.condition(scope.deeper(it=of)) if self.chance() else ("", lambda p: True)

        def candidates(p):
            return [value for value in domain(p) if holds(p.naming("it", value))]

        head = f"{amount} {name} in {text}" + f" where {test}" * bool(test)
        series = model.Several(name, candidates, fewest, most, bool(test))
        return head, series, scope.deeper(**{name: f"{of}s"})

    def chooses_several(self, scope):
        head, series, inner = self.several(scope)
        (text, body), (rest, otherwise) = self.block(inner), self.otherwise(scope)

        def run(p):
            if series.possible(p, [], series.candidates(p)):
                yield from body(p.naming(series.name, (yield from series.ask(p, p.me))))
            else:
                yield from otherwise(p)

        return nested(f"me chooses {head}", text) + rest, run

    def together(self, scope):
        lines, questions, backwards = [], [], self.chance()
        # Under a choice that is made together, another would be one of its questions too.
        flat = replace(scope, depth=1, in_sight=True)
        for _ in range(self.between(1, 2)):
            name, head, candidates, inner = self.binder(flat)
            (text, body), (rest, otherwise) = self.block(inner), self.otherwise(flat)
            times = self.between(1, 2)
            lines.append(nested(f"me chooses {head}" + ", 2 times" * (times > 1), text) + rest)
            questions.append(((name, candidates, times), body, otherwise))
        text = nested(f"together for {self.name()} in players", "\n".join(lines))
        return text, lambda p: model.together(p, questions, backwards=backwards)

    def certain(self, scope):
        """A statement in which chance has no part."""
        makers = [self.assign, *[self.move, self.move] * bool(scope.named("card"))]
        return self.pick(makers)(scope)

    def tried_action(self, name, scope):
        """One that is tried up to a roll, after which anything may happen."""
        parameter, head, candidates, scope = self.binder(replace(scope, in_sight=True))
        (paid, cost), (sure, certain) = self.certain(scope), self.certain(scope)
        (test, holds), waivable, (text, rest) = (
            self.condition(scope),
            self.chance(),
            self.block(scope),
        )

        def body(p):
            yield from certain(p)
            yield from model.chance("roll", [1, 2])
            yield from rest(p)

        demand = lambda p: holds(model.afterwards(p, cost, body)), waivable
        lines = [f"{'prefer' if waivable else 'require'} afterwards true and ({test})"]
        lines += [nested("cost", paid), sure, nested(f"roll {self.name()} in 1..2", text)]
        written = nested(f"action {name}({head})", "\n".join(lines))
        return written, model.Action(name, [(parameter, candidates)], [demand], cost, body)

    def several_action(self, name, scope):
        head, series, scope = self.several(scope)
        (test, series.demand), (text, body) = self.condition(scope), self.block(scope)
        written = nested(f"action {name}({head})", f"require {test}\n{text}")
        return written, model.Action(name, [], [], NOTHING[1], body, several=series)


def rulesets(turns=4):
    """The generator is seeded whole: hypothesis's own draws would favour empty games."""
    return st.randoms(use_true_random=True).map(lambda random: FullMaker(random).ruleset(turns))

"""Lists of numbers for the rulesets of `full_rules.py`, each as text and as a function."""

import operator
from itertools import combinations

from . import model


def _round(items, start):
    at = items.index(start)
    return items[at:] + items[:at]


class Lists:
    def numbers(self, scope, depth=2):
        if depth == 0 or self.chance(3):
            return self._plain_list(scope)
        (a, xs), (b, ys) = self.numbers(scope, depth - 1), self._plain_list(scope)
        k, x = self.between(0, 3), self.name()
        return self.pick(
            [
                (f"({a} + {b})", lambda p: xs(p) + ys(p)),
                (f"({a} - {b})", lambda p: model.without(xs(p), ys(p))),
                (f"sorted({a})", lambda p: sorted(xs(p))),
                (f"reversed({a})", lambda p: xs(p)[::-1]),
                (f"distinct({a})", lambda p: list(dict.fromkeys(xs(p)))),
                (f"first({a}, {k})", lambda p: xs(p)[:k]),
                (f"last({a}, {k})", lambda p: xs(p)[::-1][:k][::-1]),
                (f"({a} + [{k}] starting with {k})", lambda p: _round([*xs(p), k], k)),
                (f"[{x} for {x} in {a} where {x} != {k}]", lambda p: [v for v in xs(p) if v != k]),
                (f"(sorted {x} in {a} by {x} % 2)", lambda p: sorted(xs(p), key=lambda v: v % 2)),
                (
                    f"[max({x}) for {x} in subsets(first({a}, 3), 2)]",
                    lambda p: [max(two) for two in combinations(xs(p)[:3], 2)],
                ),
            ]
        )

    def _plain_list(self, scope):
        if scope.named("numbers") and self.chance():
            return self.local(scope, "numbers")
        (text, zone), x, k = self.zone(scope), self.name(), self.between(0, 3)

        def cards(p):
            return p.table.listed(zone(p))

        if scope.named("cards") and self.chance():
            text, cards = self.local(scope, "cards")
        ranks = f"[{x}.rank for {x} in {text}]", lambda p: [model.RANKS[str(c)] for c in cards(p)]
        return self.pick(
            [
                ranks,
                ranks,
                (f"[{k}, n, 1]", lambda p: [k, p.table.n, 1]),
                ("(1..n)", lambda p: list(range(1, p.table.n + 1))),
            ]
        )

    def of_list(self, scope):
        """A number that is worked out from a list."""
        (a, xs), k, x = self.numbers(scope), self.between(0, 3), self.name()
        return self.pick(
            [
                (f"sum({a})", lambda p: sum(xs(p))),
                (f"count({a}, {k})", lambda p: xs(p).count(k)),
                (f"max([0] + {a})", lambda p: max([0, *xs(p)])),
                (f"position({a} + [{k}], {k})", lambda p: [*xs(p), k].index(k)),
                (f"({a} + [1, 2])[1]", lambda p: [*xs(p), 1, 2][1]),
                (
                    f"(best {x} in {a} + [{k}] by [{x} % 2, -{x}])",
                    lambda p: max([*xs(p), k], key=lambda v: [v % 2, -v]),
                ),
            ]
        )

    def about_lists(self, scope):
        (a, xs), (b, ys), k = self.numbers(scope), self.numbers(scope), self.between(0, 3)
        if self.chance(3):
            return f"{k} in {a}", lambda p: k in xs(p)
        sign, test = self.pick([("!=", operator.ne), ("<=", operator.le), (">", operator.gt)])
        return f"{a} {sign} {b}", lambda p: test(xs(p), ys(p))

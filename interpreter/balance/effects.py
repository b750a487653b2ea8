"""Each card's effect on winning, from the trials that game/ledger.py counts.

The effect is the difference of two weighted means. Its variance comes of the spread between whole
games, as the decisions of one game share a result.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import hypot, sqrt
from statistics import NormalDist, median
from typing import Literal

from attrs import evolve, frozen

from ..base.values import Json
from ..game.ledger import Question, Trial
from ..game.mentions import DEAL, Role
from .estimates import Estimate, to_json

# The chance that a report calls any of a set of equal cards strong or weak.
_RISK = 0.01
# Fewer takings or refusals than this tell nothing.
_ENOUGH = 10
# For the ranking, cards are expected to differ by about so much.
_EXPECTED_SPREAD = 0.05
# A card stands out if it is so many deviations from the typical one, where there are enough cards
# to tell the deviation. That is 1.48 median distances, if they are normal.
_FAR, _CROWD, _DEVIATION = 2, 6, 1.48
# A role with less than this share of the weight of the commonest is a side issue.
_MINOR = 0.1

Verdict = Literal["strong", "weak", "ordinary", "unknown"]


@frozen
class Subjects:
    """The seats in the trials: whether they play at random, and their mean share of a win.

    `variance` is that of any seat's share.
    """

    are_random: bool
    wins: float
    variance: float


@frozen
class Effect:
    """Of one card in one role. `typical` is the median effect in that role."""

    card: str
    role: Role
    offered: int
    taken: int
    effect: Estimate | None
    error: float = 0.0
    typical: float = 0.0
    verdict: Verdict = "unknown"
    is_worthless: bool = False

    @property
    def name(self) -> str:
        return f"{self.role.name} {self.card}"

    @property
    def standing(self) -> float:
        """How far above the typical card, less what is most likely luck."""
        if self.effect is None:
            return -float("inf")
        return (self.effect.value - self.typical) / (1 + (self.error / _EXPECTED_SPREAD) ** 2)

    def to_dict(self) -> dict[str, Json]:
        return {
            "action": self.role.name,
            "offered": self.offered,
            "taken": self.taken,
            "effect": to_json(self.effect),
            "typical": self.typical if self.effect else None,
            "verdict": self.verdict,
            "never_worth_it": self.is_worthless,
        }


@frozen
class CardEffects:
    """A card is ranked by its `main` effect."""

    main: Effect
    others: Sequence[Effect]

    @property
    def worthless(self) -> Effect | None:
        """The first role in which it is chosen, if it is never worth it there."""
        chosen = [each for each in (self.main, *self.others) if each.role != DEAL]
        return chosen[0] if chosen and chosen[0].is_worthless else None

    def to_dict(self) -> dict[str, Json]:
        return {
            "card": self.main.card,
            **self.main.to_dict(),
            "never_worth_it": self.worthless is not None,
            "other_actions": [each.to_dict() for each in self.others],
        }


def ranked(trials: Mapping[Question, Trial], subjects: Subjects) -> list[CardEffects]:
    """The strongest first, and last those of which too little is known."""
    own: dict[Role, dict[str, Trial]] = defaultdict(dict)
    for (role, card, against_plain), trial in sorted(trials.items()):
        # A card that some seat never starts with is not dealt by chance.
        if not against_plain and (role != DEAL or all(trial.takings)):
            own[role][card] = trial
    reach = NormalDist().inv_cdf(1 - _RISK / 2 / max(sum(map(len, own.values())), 1))
    judge = _Judge(trials, subjects, reach)
    judged = {role: judge.effects(role, cards) for role, cards in own.items()}
    by_card: dict[str, list[Effect]] = defaultdict(list)
    for role in _by_importance(own, judged):
        for effect in judged[role]:
            by_card[effect.card].append(effect)
    found = []
    for effects in by_card.values():
        main, *others = sorted(effects, key=lambda it: it.effect is None and not it.is_worthless)
        found.append(CardEffects(main, others))
    return sorted(found, key=lambda it: (-it.main.standing, it.main.card))


def _by_importance(
    own: Mapping[Role, Mapping[str, Trial]], judged: Mapping[Role, Sequence[Effect]]
) -> list[Role]:
    """To get a card from the table says most about it. Next is the role in which cards differ most,
    though a choice within a move, such as a discard, gives way to the moves themselves."""
    weights = {role: sum(it.sums[0] for it in own[role].values()) for role in own if role != DEAL}
    major = {role for role in weights if weights[role] >= _MINOR * max(weights.values())}
    leading = {DEAL, *({role for role in major if role.kind == "move"} or major)}

    def importance(role: Role) -> tuple[bool, bool, float, float]:
        from_table = sum(2 * it.from_table - sum(it.takings) for it in own[role].values()) > 0
        known = [(it.effect.value - it.typical) / it.error for it in judged[role] if it.effect]
        # What is left of chi-square after three deviations of its own noise.
        signal = max(sum(z * z - 1 for z in known) - 3 * sqrt(2 * len(known)), 0)
        return role in major and from_table, role in leading, signal, weights.get(role, 0)

    return sorted(own, key=importance, reverse=True)


@frozen
class _Judge:
    """An interval is `reach` standard errors to each side, so that all hold at once."""

    trials: Mapping[Question, Trial]
    subjects: Subjects
    reach: float

    def effects(self, role: Role, cards: Mapping[str, Trial]) -> list[Effect]:
        found = [self._measured(role, card, trial) for card, trial in cards.items()]
        values = [each.effect.value for each in found if each.effect]
        if not values:
            return found
        typical = median(values)
        doubt = 2 * median(each.error for each in found if each.effect) / sqrt(len(values))
        usual = _DEVIATION * median(abs(value - typical) for value in values)
        far = _FAR * usual if len(values) >= _CROWD else 0
        return [self._judged(each, typical, doubt, far) for each in found]

    def _measured(self, role: Role, card: str, trial: Trial) -> Effect:
        took, took_wins, refused, refused_wins = trial.sums
        taken, is_random = sum(trial.takings), self.subjects.are_random or role == DEAL
        shunned = not is_random and not taken and refused >= _ENOUGH
        bare = Effect(card, role, trial.offers, taken, None, is_worthless=shunned)
        if min(taken, trial.offers - taken * is_random) < _ENOUGH or not self.subjects.variance:
            return bare
        centre, rest = (took_wins + refused_wins) / (took + refused), refused
        if not is_random:  # bots may never refuse it, and then average seats make up the number
            centre, rest = self.subjects.wins, max(took, refused)
        factors = -centre / took, 1 / took, centre / rest, -1 / rest
        value = sum(factor * total for factor, total in zip(factors, trial.sums, strict=True))
        # A few games may all have gone one way, so the variance is at least that of pure luck.
        error = sqrt(max(trial.squares(factors), self.subjects.variance / min(took, rest)))
        bounds = max(value - self.reach * error, -1), min(value + self.reach * error, 1)
        return evolve(bare, effect=Estimate(value, bounds), error=error)

    def _judged(self, it: Effect, typical: float, doubt: float, far: float) -> Effect:
        if it.effect is None:
            return it
        gap, verdict = it.effect.value - typical, it.verdict
        if abs(gap) <= max(self.reach * hypot(it.error, doubt), far):
            verdict = "ordinary"
        else:
            verdict = "strong" if gap > 0 else "weak"
        plain = self.trials.get(Question(it.role, it.card, against_plain=True))
        over_plain = _sign(self._measured(it.role, it.card, plain).effect) if plain else 0
        is_worthless = _sign(it.effect) < 0 and over_plain < (verdict == "weak") and it.role != DEAL
        return evolve(it, typical=typical, verdict=verdict, is_worthless=is_worthless)


def _sign(estimate: Estimate | None) -> int:
    """0 within noise."""
    return 0 if estimate is None or estimate.may_be(0) else 1 if estimate.value > 0 else -1

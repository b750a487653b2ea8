"""Where a run's steps have gone, so that running out of them is blamed on the right rule."""

from collections import Counter
from collections.abc import Callable, Sequence

from .breaks import BREAKS
from .instructions import OutOfSteps

# A loop that may be endless is taken to be so once it has gone round this often.
_SUSPICIOUS = 1000
_WORTH_NOTING = 20_000


class Expenses:
    """`chain` gives the sites of the active calls. It is dear, so it is asked at each doubling."""

    def __init__(self, chain: Callable[[], Sequence[int]]) -> None:
        self._chain = chain
        self._steps: Counter[int] = Counter()
        self._times: Counter[int] = Counter()
        self._rounds: dict[int, int] = {}
        self._noted: dict[int, tuple[int, Sequence[int]]] = {}

    def spend(self, site: int, times: int, cost: int, may_be_endless: int) -> None:
        if BREAKS.take is not None:
            BREAKS.take()
        if may_be_endless:
            self._rounds[site] = times and self._rounds.get(site, 0) + 1
        self._times[site] += times
        self._steps[site] = steps = self._steps[site] + times * cost
        due = steps > _WORTH_NOTING or self._rounds.get(site) == _SUSPICIOUS
        if due and steps > 2 * self._noted.get(site, (0,))[0]:
            self._noted[site] = steps, self._chain()

    def endless(self) -> list[int]:
        return [site for site, rounds in self._rounds.items() if rounds >= _SUSPICIOUS]

    def blame(self, current: int) -> OutOfSteps:
        endless = self.endless()
        site = max(endless or self._noted or [current], key=self._steps.__getitem__)
        calls = self._noted[site][1] if site in self._noted else self._chain()
        return OutOfSteps(site, calls, self._times[site], endless=bool(endless))

"""One thread's share of a batch of games.

Its games lie one after another in an array. A step reads one array and writes another, so a step
that fails has changed nothing.
"""

from __future__ import annotations

from ..base.limits import MOVE_LIMIT
from ..machine import context as c
from ..machine.instructions import GENERATOR, Mode, Op
from ..machine.kernel import Bytes, Floats, Kernel, Words, clear, copy, entry, mixed
from ..machine.runner import RESUME, Runner
from ..program.layout import NONE
from ..runtime.engine import Engine
from ..runtime.readings import payoff_of
from .observer import Observer
from .speller import ILLEGAL, UNFINISHED, Speller

# Why a step has come back.
DONE, REFUSED, MOVE_FAILED, START_FAILED, NO_DECISION, NEEDS_ROOM = range(6)
# A game is these words, then its offers, then its packed state.
LENGTH, SEED, MOVES, SEAT, SITE, LIKE, DEPTH, OFFERED, HEAD = range(9)
# So many games in a row may end before anybody has decided anything.
EMPTY_GAMES = 1000

_SEED_BITS = (1 << 63) - 1


class Shard(Kernel):
    """After a step that is not `DONE`, `row` is the game that it stopped at, `at` where that lies,
    `offer` the move that it took, and `seed` the seed of its latest start."""

    runner: Runner
    observer: Observer
    speller: Speller
    spells: bool
    actions: int
    size: int
    mode: int
    row: int
    at: int
    offer: int
    seed: int
    _first: int
    _end: int
    _begin: int
    _blank: Words
    _payoff: int
    _winners: int
    _to: int
    _games: Words
    _following: Words
    _observation: Floats
    _mask: Bytes
    _numbers: Words

    def __init__(self, engine: Engine, rows: range, actions: int, *, spells: bool) -> None:
        program, memory = engine.program, engine.layout.memory
        self.runner, self.observer = Runner(engine.executor), Observer(engine)
        self.speller, self.spells, self.actions = Speller(engine), spells, actions
        self.size = self.observer.size + actions * spells
        self.mode = Mode.WATCHED if program.has_secrets else Mode.PLAYOUT
        self._first, self._end, self._begin = rows.start, rows.stop, program.begin
        self._payoff = NONE if program.checked.payoff is None else memory.payoff.start
        self._winners, self._blank = memory.winners.start, engine.blank()
        self.row = self.at = self.offer = self.seed = self._to = 0
        self._games = self._following = self._numbers = self._blank
        self._observation = self._mask = self._blank  # type: ignore[assignment]

    @entry
    def reset(
        self, seed: int, following: Words, observation: Floats, mask: Bytes, numbers: Words
    ) -> int:
        """`numbers` has the seats of all rows, and then their seeds."""
        self._aim(following, observation, mask, numbers)
        for row in range(self._first, self._end):
            self.row, self.seed = row, mixed(seed, row)
            status = self._start()
            if status != DONE:
                return status
        return DONE

    @entry
    def step(
        self,
        actions: Words,
        games: Words,
        following: Words,
        observation: Floats,
        mask: Bytes,
        numbers: Words,
        rewards: Floats,
        ends: Bytes,
    ) -> int:
        """`ends` says of all rows whether they are terminated, and then whether truncated. It and
        `rewards` come as zeros."""
        self._aim(following, observation, mask, numbers)
        self._games, self.at, players = games, 0, self.observer.eye.shapes.players
        runner, state = self.runner, self.runner.state
        for row in range(self._first, self._end):
            at = self.at
            self.row, self.seed, self.offer = row, games[at + SEED], self._taken(actions[row])
            if self.offer == ILLEGAL:
                return REFUSED
            if self.offer == UNFINISHED:
                status = self._stay()
            elif not self._move():
                return MOVE_FAILED
            elif runner.context[c.OP] == Op.FINISH:
                for seat in range(players):
                    gain = payoff_of(state, self._payoff, state[self._winners], players, seat)
                    rewards[row * players + seat] = gain
                ends[row], status = 1, self._start()
            elif games[at + MOVES] + 1 >= MOVE_LIMIT:
                ends[len(actions) + row], status = 1, self._start()
            else:
                status = self._keep(games[at + MOVES] + 1)
            if status != DONE:
                return status
            self.at = at + games[at + LENGTH]
        return DONE

    def _aim(self, following: Words, observation: Floats, mask: Bytes, numbers: Words) -> None:
        self._following, self._observation, self._mask = following, observation, mask
        self._numbers, self._to, rows = numbers, 0, self._end - self._first
        clear(observation, self._first * self.size, rows * self.size)
        clear(mask, self._first * self.actions, rows * self.actions)

    def _taken(self, action: int) -> int:
        """Where the offer that the action takes stands among the game's."""
        games, at, stride = self._games, self.at, self.runner.stride
        if self.spells:
            self.speller.like, self.speller.depth = games[at + LIKE], games[at + DEPTH]
            move = self.speller.take(
                games, at + HEAD, games[at + OFFERED] // stride, stride, action
            )
            return move if move < 0 else move * stride
        # The search has no branch to mispredict.
        found, offer = ILLEGAL, games[at + OFFERED]
        while offer > 0:
            offer -= stride
            found = offer if games[at + HEAD + offer] == action else found
        return found

    def _move(self) -> bool:
        runner, games, offers = self.runner, self._games, self.at + HEAD
        for place in range(runner.stride - 1):
            runner.context[c.ANSWER + place] = games[offers + self.offer + 1 + place]
        runner.load(games, offers + games[self.at + OFFERED])
        runner.forget()
        return runner.run(RESUME, self.mode)

    def _start(self) -> int:
        runner = self.runner
        for _ in range(EMPTY_GAMES):
            runner.load(self._blank, 0)
            runner.forget()
            self.seed = runner.state[GENERATOR] = mixed(self.seed, self.row) & _SEED_BITS
            if not runner.run(self._begin, self.mode):
                return START_FAILED
            if runner.context[c.OP] != Op.FINISH:
                return self._keep(0)
        return NO_DECISION

    def _keep(self, moves: int) -> int:
        """Stores the game that the runner holds."""
        runner, out, to, refresh = (
            self.runner,
            self._following,
            self._to,
            self.speller.shapes.refresh,
        )
        offered = runner.context[c.OFFERED]
        length = HEAD + offered + runner.size()
        if to + length > len(out):
            return NEEDS_ROOM
        out[to + LENGTH], out[to + SEED], out[to + MOVES] = length, self.seed, moves
        out[to + SEAT], out[to + SITE] = runner.context[c.FIRST], runner.context[c.SITE]
        out[to + OFFERED], self.speller.depth = offered, 0
        copy(out, to + HEAD, runner.offers, 0, offered)
        if refresh != NONE and not runner.run(refresh, self.mode):
            return MOVE_FAILED if moves else START_FAILED
        runner.save(out, to + HEAD + offered)
        self._show()
        return DONE

    def _stay(self) -> int:
        """Stores the game as it was, but for the word that the speller has taken in."""
        games, at = self._games, self.at
        if self._to + games[at + LENGTH] > len(self._following):
            return NEEDS_ROOM
        copy(self._following, self._to, games, at, games[at + LENGTH])
        self.runner.load(games, at + HEAD + games[at + OFFERED])
        self._show()
        return DONE

    def _show(self) -> None:
        out, to, row, speller = self._following, self._to, self.row, self.speller
        seat, start, stride = out[to + SEAT], row * self.size, self.runner.stride
        self._numbers[row], self._numbers[(len(self._numbers) >> 1) + row] = seat, out[to + SEED]
        self.observer.write(self.runner.state, seat, seat, out[to + SITE], self._observation, start)
        if self.spells:
            count = out[to + OFFERED] // stride
            speller.narrow(out, to + HEAD, count, stride)
            out[to + LIKE], out[to + DEPTH] = speller.like, speller.depth
            speller.show(
                count, self._observation, start + self.observer.size, self._mask, row * self.actions
            )
        else:
            for offer in range(to + HEAD, to + HEAD + out[to + OFFERED], stride):
                self._mask[row * self.actions + out[offer]] = 1
        self._to = to + out[to + LENGTH]

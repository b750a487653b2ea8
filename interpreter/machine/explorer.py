"""Lists a decision's moves once more, knowing only some words of the state.

A branch on what is unknown goes both ways, so every move that could be listed is met. Where a
card's kind is read, each possible kind is tried. Paths that meet again are joined, forgetting all
in which they differ, so a hand costs its size and not a power of it.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from attrs import define, frozen

from .instructions import AGAIN, Code, Instruction, Mode, Op, Register, State

_STEP_LIMIT = 100_000
_CALL, _ENDS = Op.CALL, (Op.DECIDE, Op.FAULT)
_ARITHMETIC: Mapping[Op, Callable[[int, int], int]] = {
    Op.ADD: operator.add,
    Op.SUB: operator.sub,
    Op.MUL: operator.mul,
    Op.DIV: lambda a, b: a // b if b else 0,
    Op.MOD: lambda a, b: a % b if b else 0,
    Op.EQ: lambda a, b: int(a == b),
    Op.LT: lambda a, b: int(a < b),
    Op.AND: operator.and_,
    Op.OR: operator.or_,
    Op.XOR: operator.xor,
}


@frozen
class Unseen:
    """Some card, known only by the address that its number was read from."""

    address: int


# None is unknown.
Word: TypeAlias = int | Unseen | None
_Place: TypeAlias = tuple[int, ...]


@frozen
class Knowledge:
    """The known `words` by address, where the cards' kinds begin, and those an unseen may have."""

    words: Mapping[int, Word]
    kinds_start: int
    kinds: Sequence[int]


@define
class _Frame:
    function: int
    position: int
    registers: dict[int, Word]


@define
class _Path:
    """`supposed` is the unseen card that was last looked at, with the kind that it is given.

    `laps` counts jumps back, which keeps the rounds of a loop from being joined.
    """

    frames: list[_Frame]
    stored: dict[int, Word]
    supposed: tuple[Unseen, int] | None = None
    laps: int = 0

    @property
    def place(self) -> _Place:
        """In the order of execution: a caller stands after its call, but has not got there yet."""
        calls = [2 * caller.position - 1 for caller in self.frames[:-1]]
        return (self.laps, *calls, 2 * self.frames[-1].position)

    def jump(self, position: int) -> None:
        self.laps += position < self.frames[-1].position
        self.frames[-1].position = position

    def copy(self) -> _Path:
        frames = [_Frame(it.function, it.position, {**it.registers}) for it in self.frames]
        return _Path(frames, {**self.stored}, self.supposed, self.laps)

    def join(self, other: _Path) -> bool:
        """Forgets what the other does not agree with, and tells whether there was any."""
        pairs = [(a.registers, b.registers) for a, b in zip(self.frames, other.frames, strict=True)]
        lost = [
            (mine, key)
            for mine, theirs in [*pairs, (self.stored, other.stored)]
            for key, word in mine.items()
            if word is not None and theirs.get(key) != word
        ]
        lost += [(self.stored, key) for key in other.stored.keys() - self.stored.keys()]
        for words, key in lost:
            words[key] = None
        return bool(lost)


class _Possible(Exception):
    """Another move may be listed, or it cannot be told."""


def lists_only(code: Code, halted: State, knowledge: Knowledge, move_id: int) -> bool:
    """Whether no state that fits the knowledge lists another move. False if in doubt.

    Of `halted`, only the frame of the decision is read, whose registers must hold no secret.
    """
    point = code.points[halted[-1]]
    registers: dict[int, Word] = dict(zip(point.live, halted[-1 - len(point.live) :], strict=False))
    registers[code.functions[point.function].code[point.position].results[0].number] = AGAIN
    start = _Path([_Frame(point.function, point.position + 1, registers)], {})
    try:
        _Explorer(code, knowledge, move_id).explore(start)
    except _Possible:
        return False
    return True


class _Explorer:
    def __init__(self, code: Code, knowledge: Knowledge, move_id: int) -> None:
        self._code = code
        self._knowledge = knowledge
        self._move_id = move_id
        self._steps = 0
        # The paths under one supposition. The hindmost goes on, so that it catches the others up.
        self._paths: dict[_Place, _Path] = {}
        # The paths that are about to read an unseen card's kind, and which have yet to go on.
        self._joined: dict[tuple[Unseen, _Place], _Path] = {}
        self._waiting: dict[tuple[Unseen, _Place], None] = {}

    def explore(self, start: _Path) -> None:
        self._spread(start)
        while self._waiting:
            del self._waiting[key := next(iter(self._waiting))]
            for kind in self._knowledge.kinds:
                path = self._joined[key].copy()
                path.supposed = key[0], kind
                self._spread(path)

    def _spread(self, path: _Path) -> None:
        self._follow(path)
        while self._paths:
            self._follow(self._paths.pop(min(self._paths)))

    def _set_aside(self, path: _Path) -> None:
        if (there := self._paths.setdefault(path.place, path)) is not path:
            there.join(path)

    def _follow(self, path: _Path) -> None:
        while not self._paths or path.place < min(self._paths):
            self._steps += 1
            if self._steps > _STEP_LIMIT:
                raise _Possible
            frame = path.frames[-1]
            instruction, known = self._instruction(frame.function, frame.position), frame.registers
            args = [
                known.get(it.number) if isinstance(it, Register) else it for it in instruction.args
            ]
            if instruction.op in _ENDS or self._waits(path, instruction, args):
                return
            frame.position += 1
            if instruction.results and instruction.op is not _CALL:
                known[instruction.results[0].number] = self._value(path, instruction, args)
            else:
                self._act(path, instruction, args)
        self._set_aside(path)

    def _instruction(self, function: int, position: int) -> Instruction:
        return self._code.functions[function].code[position]

    def _waits(self, path: _Path, instruction: Instruction, args: Sequence[Word]) -> bool:
        """A path that reads the kind of a further unseen card waits for others to join it."""
        if instruction.x != self._knowledge.kinds_start or instruction.op is not Op.LOAD:
            return False
        card = args[0]
        if not isinstance(card, Unseen) or (path.supposed and path.supposed[0] == card):
            return False
        key = card, path.place[1:]
        if self._joined.setdefault(key, path) is path or self._joined[key].join(path):
            self._waiting[key] = None
        return True

    def _value(self, path: _Path, instruction: Instruction, args: Sequence[Word]) -> Word:
        op, x = instruction.op, instruction.x
        if calculate := _ARITHMETIC.get(op):
            a, b = args
            if isinstance(a, int) and isinstance(b, int):
                return calculate(a, b)
            return 0 if op in (Op.AND, Op.MUL) and 0 in args else None
        match op, *args:
            case Op.LOAD, int(index):
                return path.stored.get(x + index, self._knowledge.words.get(x + index))
            case Op.LOAD, Unseen() if x == self._knowledge.kinds_start and path.supposed:
                return path.supposed[1]
            case Op.SET, word:
                return word
            case Op.LOOKUP, int(index) if 0 <= index < instruction.y:
                return self._code.constants[x + index]
            case Op.MODE, *_:
                return int(bool(int(Mode.WATCHED) & x))
            case Op.LOAD | Op.LOOKUP, _:
                return None
        raise _Possible

    def _act(self, path: _Path, instruction: Instruction, args: Sequence[Word]) -> None:
        match instruction.op, *args:
            case Op.BRANCH, int(condition):
                if (condition != 0) == instruction.y:
                    path.jump(instruction.x)
            case Op.BRANCH, _:
                other = path.copy()
                other.jump(instruction.x)
                self._set_aside(other)
            case Op.JUMP, *_:
                path.jump(instruction.x)
            case Op.STORE, int(index), word:
                path.stored[instruction.x + index] = word
            case Op.CALL, *_:
                path.frames.append(_Frame(instruction.x, 0, dict(enumerate(args))))
            case Op.RETURN, *_ if len(path.frames) > 1:
                caller = path.frames[-2]
                for result in self._instruction(caller.function, caller.position - 1).results:
                    caller.registers[result.number] = args[0] if args else None
                path.frames.pop()
            case (Op.STEP | Op.EMIT, *_) | (Op.OFFER, self._move_id, *_):
                pass
            case _:
                raise _Possible

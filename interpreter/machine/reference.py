"""The reference executor: one plain loop over the instructions.

The loop is a single long function because a call for each instruction would triple its cost.
Constants are given registers of their own, so that every operand is read in the same way.
"""

from array import array
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from . import rng
from .expenses import Expenses
from .instructions import (
    BUDGET,
    EVENT_LIMIT,
    GENERATOR,
    HELD_TOP,
    LARGEST,
    OFFER_LIMIT,
    SMALLEST,
    SPARING_LIMIT,
    STACK_LIMIT,
    STACK_TOP,
    Code,
    Cue,
    Function,
    Halt,
    MachineFault,
    Mode,
    Op,
    Operand,
    Register,
    State,
)
from .workspace import workspace

# op, result, a, b, x, y
_Step = tuple[int, int, int, int, int, int]


class _Routine(NamedTuple):
    function: Function
    steps: list[_Step]
    args: list[tuple[int, ...]]
    registers: list[int]


# A caller, its registers and the position of its call.
_Frame = tuple[_Routine, list[int], int]


class Lengthy(Exception):
    """A run that was to be `brief` has turned out long."""


class PythonExecutor:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._routines: dict[int, _Routine] = {}

    def run(self, state: State, cue: Cue, mode: int, brief: bool = False) -> Halt:
        """Runs on a copy of `state`. A function that is started leaves the stack beneath it."""
        state = self._unpacked(state)
        if isinstance(cue, int):
            routine = self._routine(cue)
            return self._run(state, routine, routine.registers[:], 0, mode, state[STACK_TOP], brief)
        routine, registers, position = self._pop(state)
        for result, value in zip(routine.function.code[position].results, cue, strict=False):
            registers[result.number] = value
        return self._run(state, routine, registers, position + 1, mode, 0, brief)

    def _unpacked(self, packed: State) -> State:
        code, depth = self._code, packed[STACK_TOP]
        state, cut = workspace("state", code.size), len(packed) - depth
        state[:cut], state[code.stack : code.stack + depth] = packed[:cut], packed[cut:]
        return state

    def _packed(self, state: State) -> State:
        code = self._code
        stack = state[code.stack : code.stack + state[STACK_TOP]]
        return state[: code.scratch + state[HELD_TOP]] + stack

    def _routine(self, number: int) -> _Routine:
        if number not in self._routines:
            self._routines[number] = self._prepare(self._code.functions[number])
        return self._routines[number]

    def _prepare(self, function: Function) -> _Routine:
        registers = [0] * function.registers
        constants: dict[int, int] = {}

        def register(operand: Operand) -> int:
            if isinstance(operand, Register):
                return operand.number
            if operand not in constants:
                constants[operand] = len(registers)
                registers.append(operand)
            return constants[operand]

        args = [tuple(map(register, instruction.args)) for instruction in function.code]
        steps = []
        for position, instruction in enumerate(function.code):
            a, b = (*args[position], 0, 0)[:2]
            result = instruction.results[0].number if instruction.results else 0
            y = instruction.y
            if instruction.op is Op.CALL:
                y = len(self._code.points[function.points[position]].live) + 1
            steps.append((int(instruction.op), result, a, b, instruction.x, y))
        return _Routine(function, steps, args, registers)

    def _pop(self, state: State) -> _Frame:
        end = self._code.stack + state[STACK_TOP] - 1
        point = self._code.points[state[end]]
        routine = self._routine(point.function)
        registers = routine.registers[:]
        for address, register in enumerate(point.live, end - len(point.live)):
            registers[register] = state[address]
        state[STACK_TOP] -= len(point.live) + 1
        return routine, registers, point.position

    def _push(self, state: State, frames: Sequence[_Frame]) -> None:
        words = []
        for routine, registers, position in frames:
            point = routine.function.points[position]
            words += [registers[register] for register in self._code.points[point].live]
            words.append(point)
        start = self._code.stack + state[STACK_TOP]
        state[start : start + len(words)] = array("q", words)
        state[STACK_TOP] += len(words)

    def _calls(self, state: State, callers: Sequence[_Frame], floor: int) -> list[int]:
        """The sites of the active calls, the nearest first."""
        chain, top = list(reversed(callers)), state[STACK_TOP]
        while state[STACK_TOP] > floor:
            chain.append(self._pop(state))
        state[STACK_TOP] = top
        return [routine.function.code[position].site for routine, _, position in chain]

    def _run(
        self,
        state: State,
        routine: _Routine,
        r: list[int],
        position: int,
        mode: int,
        floor: int,
        brief: bool,
    ) -> Halt:
        (SET, ADD, SUB, MUL, DIV, MOD, EQ, LT, AND, OR, XOR, LOAD, STORE, LOOKUP, MODE, JUMP,
         BRANCH, STEP, CALL, RETURN, GOTO, PICK, OFFER, _, EMIT, FAULT, _,
        ) = _OPS  # fmt: skip
        constants = self._code.constants
        flags = int(mode)
        steps = routine.steps
        callers: list[_Frame] = []
        offers, events, stride = array("q"), array("q"), self._code.stride
        listed: set[int] = set()
        depth = state[STACK_TOP]
        budget, spared = BUDGET, Counter[int]()
        expenses = Expenses(lambda: self._calls(state, callers, floor))
        while True:
            op, result, a, b, x, y = steps[position]
            position += 1
            if op == BRANCH:
                if (r[a] != 0) == y:
                    position = x
            elif op == LOAD:
                if not 0 <= r[a] < y:
                    break
                r[result] = state[x + r[a]]
            elif op == ADD:
                r[result] = value = r[a] + r[b]
                if not SMALLEST <= value <= LARGEST:
                    break
            elif op == SET:
                r[result] = r[a]
            elif op == LT:
                r[result] = 1 if r[a] < r[b] else 0
            elif op == EQ:
                r[result] = 1 if r[a] == r[b] else 0
            elif op == JUMP:
                position = x
            elif op == LOOKUP:
                if not 0 <= r[a] < y:
                    break
                r[result] = constants[x + r[a]]
            elif op == STORE:
                if not 0 <= r[a] < y:
                    break
                state[x + r[a]] = r[b]
            elif op == STEP:
                budget -= r[a] * x
                # Nearly all runs are short, and need no accounts.
                if budget < _UNACCOUNTED:
                    if brief:
                        raise Lengthy
                    site = routine.function.code[position - 1].site
                    expenses.spend(site, r[a], x, y)
                    if budget < 0:
                        raise _after(budget, expenses.blame(site))
            elif op in (SUB, MUL):
                r[result] = value = r[a] - r[b] if op == SUB else r[a] * r[b]
                if not SMALLEST <= value <= LARGEST:
                    break
            elif op == AND:
                r[result] = r[a] & r[b]
            elif op == XOR:
                r[result] = r[a] ^ r[b]
            elif op == OR:
                r[result] = r[a] | r[b]
            elif op == MODE:
                r[result] = 1 if flags & x else 0
            elif op == CALL:
                callee = self._routine(x)
                depth += y
                if depth > STACK_LIMIT and not callee.function.primitive:
                    break
                callers.append((routine, r, position - 1))
                args = [r[arg] for arg in routine.args[position - 1]]
                r = args + callee.registers[len(args) :]
                routine, steps, position = callee, callee.steps, 0
            elif op == RETURN:
                value = r[a]
                if callers:
                    routine, r, position = callers.pop()
                elif state[STACK_TOP] > floor:
                    routine, r, position = self._pop(state)
                else:
                    return Halt(
                        op, -1, value, 0, self._packed(state), offers, events, BUDGET - budget
                    )
                steps = routine.steps
                _, result, _, _, _, y = steps[position]
                r[result] = value
                depth -= y
                position += 1
            elif op == OFFER:
                if not (x and r[a] in listed):
                    if len(offers) == OFFER_LIMIT * stride:
                        break
                    listed.add(r[a])
                    args = [r[arg] for arg in routine.args[position - 1]]
                    offers.extend(args + [0] * (stride - len(args)))
            elif op == EMIT:
                site = routine.function.code[position - 1].site
                spared[site] += x
                if spared[site] <= SPARING_LIMIT:
                    args = [r[arg] for arg in routine.args[position - 1]]
                    events.extend([site, len(args), *args])
                    if len(events) > EVENT_LIMIT:
                        if expenses.endless():
                            raise _after(budget, expenses.blame(site))
                        break
            elif op == DIV:
                r[result] = r[a] // r[b]
            elif op == MOD:
                r[result] = r[a] % r[b]
            elif op == GOTO:
                routine = self._routine(x)
                steps, r, position = routine.steps, routine.registers[:], 0
                callers.clear()
                state[STACK_TOP] = depth = 0
                if flags & Mode.PAUSING:
                    return Halt(op, -1, x, 0, self._packed(state), offers, events, BUDGET - budget)
            elif op == PICK and not flags & Mode.ASKING:
                state[GENERATOR], r[result] = rng.pick(state[GENERATOR], r[a])
            elif op == FAULT:
                break
            else:
                halt = routine.function.code[position - 1]
                if halt.op is not Op.FINISH:
                    self._push(state, [*callers, (routine, r, position - 1)])
                first, second = [*(r[arg] for arg in routine.args[position - 1]), 0, 0][:2]
                return Halt(
                    op,
                    halt.site,
                    first,
                    second,
                    self._packed(state),
                    offers,
                    events,
                    BUDGET - budget,
                )
        site = routine.function.code[position - 1].site
        args = [r[arg] for arg in routine.args[position - 1]]
        raise _after(budget, MachineFault(site, args, self._calls(state, callers, floor)))


def _after(budget: int, fault: MachineFault) -> MachineFault:
    fault.spent = BUDGET - budget
    return fault


_UNACCOUNTED = BUDGET - BUDGET // 100
_OPS = tuple(map(int, Op))

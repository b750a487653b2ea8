"""Joins functions into a program, and works out what each must keep while the game is halted."""

from collections.abc import Callable, Iterable, Sequence

from attrs import define, field

from .instructions import STACK_LIMIT, Code, Function, Instruction, Op, Point, Register

_HALTS = (Op.PICK, Op.DECIDE)
ENDS = (Op.JUMP, Op.RETURN, Op.GOTO, Op.FAULT, Op.FINISH)


@define(eq=False)
class Draft:
    """A function that can be called before its code is written."""

    number: int
    name: str
    parameters: int
    primitive: bool
    registers: int = 0
    code: list[Instruction] = field(factory=list)


def link(
    drafts: Sequence[Draft], constants: Sequence[int], scratch: int, stack: int, move_limit: int
) -> Code:
    halting = reaching(drafts, lambda instruction: instruction.op in _HALTS)
    functions: list[Function] = []
    points: list[Point] = []
    for draft in drafts:
        numbers = {}
        needed = _needed_after(draft.code)
        for position, instruction in enumerate(draft.code):
            if instruction.op in _HALTS or instruction.op is Op.CALL:
                live = needed[position] & ~_mask(instruction.results)
                numbers[position] = len(points)
                points.append(Point(draft.number, position, _members(live)))
        functions.append(
            Function(
                draft.name,
                draft.parameters,
                draft.registers,
                tuple(draft.code),
                numbers,
                draft.number in halting,
                draft.primitive,
            )
        )
    # Past the last checked call there may still be a caller, a primitive and its own callee.
    widest = max((len(point.live) + 1 for point in points), default=0)
    size = stack + STACK_LIMIT + 3 * widest
    offers = (each for draft in drafts for each in draft.code if each.op is Op.OFFER)
    stride = max((len(offer.args) for offer in offers), default=2)
    events = (each for draft in drafts for each in draft.code if each.op is Op.EMIT)
    sparing = max((event.site + 1 for event in events if event.x), default=0)
    parts = tuple(functions), tuple(points), tuple(constants)
    return Code(*parts, scratch, stack, size, stride, move_limit, sparing)


def reaching(
    functions: Sequence[Draft | Function], wanted: Callable[[Instruction], bool]
) -> set[int]:
    """The functions that hold a wanted instruction, or call one that does, however indirectly."""
    callers: list[set[int]] = [set() for _ in functions]
    found = set()
    for number, function in enumerate(functions):
        for instruction in function.code:
            if instruction.op is Op.CALL:
                callers[instruction.x].add(number)
            if wanted(instruction):
                found.add(number)
    waiting = list(found)
    while waiting:
        new = callers[waiting.pop()] - found
        found |= new
        waiting.extend(new)
    return found


def _needed_after(code: Sequence[Instruction]) -> list[int]:
    """For each instruction, the registers that may be read later, as a mask."""
    reads = [_mask(instruction.args) for instruction in code]
    keeps = [~_mask(instruction.results) for instruction in code]
    before = [0] * (len(code) + 1)
    after = [0] * len(code)
    changed = True
    while changed:
        changed = False
        for position in reversed(range(len(code))):
            instruction = code[position]
            live = 0 if instruction.op in ENDS else before[position + 1]
            if instruction.op in (Op.JUMP, Op.BRANCH):
                live |= before[instruction.x]
            after[position] = live
            live = live & keeps[position] | reads[position]
            if live != before[position]:
                before[position] = live
                changed = True
    return after


def _mask(operands: Iterable[Register | int]) -> int:
    mask = 0
    for operand in operands:
        if isinstance(operand, Register):
            mask |= 1 << operand.number
    return mask


def _members(mask: int) -> tuple[int, ...]:
    members = []
    while mask:
        lowest = mask & -mask
        members.append(lowest.bit_length() - 1)
        mask ^= lowest
    return tuple(members)

"""The instruction set, and what an executor is given and gives back.

A game's whole state is one flat array of 64-bit integers. While code runs, its registers live in
the executor. When it halts, each active call writes the registers that it still needs to the
stack at the end of the array, followed by the number of its `Point`. To resume is to pop one
frame and go on from its point, and again whenever the function that it belongs to returns.

Code runs in a workspace, which has room for long lists and a deep stack. A halted state is packed:
the fixed words, then the held values that are in use, then the stack.
"""

from __future__ import annotations

import enum
from array import array
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from attrs import frozen

State: TypeAlias = "array[int]"
# What a run starts with: a function, or the answer to the halt on top of the stack.
Cue: TypeAlias = "int | State"

SMALLEST = -(2**63)
LARGEST = 2**63 - 1

# The words of the state that the machine itself uses.
GENERATOR = 0
STACK_TOP = 1
HELD_TOP = 2
HEADER = 3

STACK_LIMIT = 1024
OFFER_LIMIT = 10_000
BUDGET = 5_000_000
# Words of events in one run, and how often one run records an event that is `sparing`.
EVENT_LIMIT = 300_000
SPARING_LIMIT = 20

# As the answer to a decision: list the moves once more.
AGAIN = -1


class Op(enum.IntEnum):
    """`a` and `b` are arguments, `r` the result, and `x` and `y` the fixed numbers."""

    SET = enum.auto()  # r = a
    ADD = enum.auto()  # r = a + b; like SUB and MUL, checked for overflow if it has a site
    SUB = enum.auto()
    MUL = enum.auto()
    DIV = enum.auto()  # r = a // b, where b is not 0 and the result fits
    MOD = enum.auto()
    EQ = enum.auto()
    LT = enum.auto()
    AND = enum.auto()
    OR = enum.auto()
    XOR = enum.auto()
    LOAD = enum.auto()  # r = state[x + a], where 0 <= a < y
    STORE = enum.auto()  # state[x + a] = b, likewise
    LOOKUP = enum.auto()  # r = constants[x + a], likewise
    MODE = enum.auto()  # r = whether the run has Mode x
    JUMP = enum.auto()  # to x
    BRANCH = enum.auto()  # to x if (a != 0) == y
    STEP = enum.auto()  # budget -= a * x; y: of a loop that may be endless, which a = 0 enters
    CALL = enum.auto()  # r = function x of the arguments
    RETURN = enum.auto()  # a
    GOTO = enum.auto()  # empty the stack and run function x
    PICK = enum.auto()  # r = a uniform pick below a; b tells the host what the outcomes are
    OFFER = enum.auto()  # list the move with id a; if x, only if it is not listed yet
    DECIDE = enum.auto()  # seat a takes a listed move; the results are what follows its id
    EMIT = enum.auto()  # an event of the arguments; sparing if x
    FAULT = enum.auto()
    FINISH = enum.auto()


class Mode(enum.IntFlag):
    """How to run. No mode changes the course of a game."""

    PLAYOUT = 0
    WATCHED = 1  # keep knowledge and events
    ASKING = 2  # halt at each pick, instead of using the generator
    EXPLAINING = 4  # emit the reason for each move that is not listed
    PAUSING = 8  # halt at each GOTO
    SEALED = 16  # finish once all the questions of a `together` are answered


class Build(enum.Enum):
    """A native form of a program. Those with a fixed mode leave out all code for the others."""

    STEPPING = None
    PLAYING = Mode.PLAYOUT  # it can also answer decisions itself: see `PILOT` in context.py
    KNOWING = Mode.WATCHED  # it keeps knowledge, but no events


@frozen
class Register:
    number: int


Operand = Register | int


@frozen
class Instruction:
    """`site` is a number that means something to the lowering only; -1 is none."""

    op: Op
    results: tuple[Register, ...] = ()
    args: tuple[Operand, ...] = ()
    x: int = 0
    y: int = 0
    site: int = -1


@frozen
class Point:
    """A call or a halt, with the registers that are needed after it."""

    function: int
    position: int
    live: tuple[int, ...]


@frozen
class Function:
    """Its parameters are its first registers. `points` are by position in the code.

    `halts` says that it, or something it calls, can halt. A `primitive` cannot recurse, so a call
    of it is not checked against the stack limit.
    """

    name: str
    parameters: int
    registers: int
    code: tuple[Instruction, ...]
    points: dict[int, int]
    halts: bool
    primitive: bool


@frozen
class Code:
    """A linked program. In the workspace, held values start at `scratch`, and the stack runs from
    `stack` to `size`. `stride` is how many words a listed move takes.
    """

    functions: tuple[Function, ...]
    points: tuple[Point, ...]
    constants: tuple[int, ...]
    scratch: int
    stack: int
    size: int
    stride: int
    move_limit: int  # of a playout
    sparing: int  # the sites of sparing events are below this


class Halt(NamedTuple):
    """Why a run stopped, and in what state: `op` is DECIDE, PICK, GOTO, FINISH or RETURN.

    `a` and `b` are its arguments, or for a GOTO the function. Each of the `offers` is a move's id
    and then its answer. Each of the `events` is its site, the number of its arguments, and those.
    """

    op: int
    site: int
    a: int
    b: int
    state: State
    offers: State
    events: State
    spent: int


class MachineFault(Exception):
    """A check failed at `site`. `calls` are the sites of the active calls, the nearest first."""

    def __init__(self, site: int, args: Sequence[int], calls: Sequence[int]) -> None:
        super().__init__(site, args, calls)
        self.site = site
        self.values = args
        self.calls = calls
        self.spent = 0


class OutOfSteps(MachineFault):
    """The budget is spent, most of all at `site`, which was passed so many `times`."""

    def __init__(self, site: int, calls: Sequence[int], times: int, *, endless: bool) -> None:
        super().__init__(site, (), calls)
        self.times = times
        self.endless = endless


def answer(*words: int) -> State:
    return array("q", words)


def blank_state(size: int) -> State:
    return array("q", bytes(8 * size))

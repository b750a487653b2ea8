"""The scratch array through which native code and its host talk, and how native functions end."""

import enum

from ..instructions import OFFER_LIMIT, Code

# The first six words tell of a halt, and are read in one slice.
OP, SITE, FIRST, SECOND, OFFERED, EMITTED = range(6)
MODE, C_STACK, POLICY, DECISIONS, FUEL, STUCK = range(6, 12)
ANSWER = 12

EVENT_ROOM = 1 << 16
# Steps after which a batch of playouts comes back, so that Ctrl-C is seen.
BATCH_FUEL = 200_000_000
C_STACK_ROOM = 1 << 18


class Status(enum.IntEnum):
    RETURNED = 0
    HALTED = 1  # each caller must now write its frame
    LEFT = 2  # by a GOTO; the value is the function
    FINISHED = 3
    TROUBLE = 4


def offers(code: Code) -> int:
    return ANSWER + code.stride


def events(code: Code) -> int:
    return offers(code) + (OFFER_LIMIT + 1) * code.stride


def size(code: Code) -> int:
    return events(code) + EVENT_ROOM

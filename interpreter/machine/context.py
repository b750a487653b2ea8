"""The scratch array through which native code and its host talk, and how native functions end."""

import enum

from .instructions import EVENT_LIMIT, OFFER_LIMIT, Code

# The first eight words tell of a halt, and are read in one slice.
OP, SITE, FIRST, SECOND, OFFERED, EMITTED, LENGTH, SPENT = range(8)
# While there is `FUEL`, and until it has made `PILOT` `DECISIONS`, the playing build answers them
# at random, with the generator `POLICY`.
MODE, C_STACK, POLICY, DECISIONS, FUEL, STUCK, PILOT = range(8, 15)
ANSWER = 15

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


def spared(code: Code) -> int:
    """By site, how often a sparing event has come up."""
    return events(code) + EVENT_LIMIT


def size(code: Code) -> int:
    return spared(code) + code.sparing

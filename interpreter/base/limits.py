"""The limits that several folders share. docs/writing/limits.md lists all."""

MOVE_LIMIT = 100_000
"""Moves after which a game between programs is taken to be endless."""

CARD_LIMIT = 1000

SMALLEST_NUMBER = -(2**63)
LARGEST_NUMBER = 2**63 - 1

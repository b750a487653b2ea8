"""Positions: the start of a turn, as JSON that a person can edit."""

from .reader import is_position, is_save, read
from .writer import write

__all__ = ["is_position", "is_save", "read", "write"]

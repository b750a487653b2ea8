"""Positions: the start of a turn, as JSON that a person can edit."""

from .reading import read
from .writing import write

__all__ = ["read", "write"]

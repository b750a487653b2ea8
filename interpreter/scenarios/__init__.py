"""Scenarios: the tests that a designer writes in the language.

It imports game/ and below, and sees the whole state.
"""

from .coverage import Coverage
from .runner import Outcome, run_scenarios
from .typos import check_words

__all__ = ["Coverage", "Outcome", "check_words", "run_scenarios"]

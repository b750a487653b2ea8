"""Scenarios: the tests that a designer writes in the language."""

from .coverage import Coverage
from .running import Outcome, run_scenarios
from .wording import check_words

__all__ = ["Coverage", "Outcome", "check_words", "run_scenarios"]

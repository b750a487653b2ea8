"""The errors of a game in play and of its stored data."""

from collections.abc import Sequence

from ...dsl.diagnostics import CroupierError, excerpt, printable
from ...dsl.source import Span
from .values import Message, Move

_CALLS_SHOWN = 8


class UsageError(CroupierError):
    """A wrong call: an unknown option, a wrong player count, a seat that does not exist."""


class RefusedSetup(UsageError):
    """The rules refuse this player count with these options, for a `reason` of their own."""

    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason


class DataError(CroupierError):
    """A file cannot be read or written, or holds no valid save, position or translation."""


class WordedError(CroupierError):
    """The whole line that a table has for another error, its `__cause__`, in its own language."""


class IllegalMove(CroupierError):
    """The move cannot be made now. `reason` says why."""

    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason


class MalformedMove(IllegalMove):
    """The text names no move of this game."""


class AmbiguousMove(IllegalMove):
    """The text fits several legal moves, which are the `candidates`."""

    def __init__(self, reason: Message, candidates: Sequence[Move] = ()) -> None:
        super().__init__(reason)
        self.candidates = tuple(candidates)


class RuleFault(CroupierError):
    """A rule failed in play. `calls` are the places that led there, the nearest first."""

    def __init__(self, message: str, span: Span, calls: Sequence[Span] = ()) -> None:
        super().__init__(message, span, calls)
        self.message = message
        self.span = span
        self.calls = tuple(calls)

    @property
    def file(self) -> str:
        """The name of the file of the rule that failed."""
        return self.span.source.name

    @property
    def line(self) -> int:
        """Its line, counting from 1."""
        return self.span.line

    def __str__(self) -> str:
        lines = [printable(f"{self.span}: fault: {self.message}"), excerpt(self.span)]
        for call in self.calls[:_CALLS_SHOWN]:
            lines.append(printable(f"  from {call}: {call.text.strip()[:80]}"))
        if len(self.calls) > _CALLS_SHOWN:
            lines.append(f"  and {len(self.calls) - _CALLS_SHOWN} more calls")
        return "\n".join(lines)


class EndlessGame(RuleFault):
    """A game between bots has gone on for longer than any that can end."""


class StepsFault(RuleFault):
    """The rules have used up their steps between two decisions."""

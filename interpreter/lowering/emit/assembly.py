"""What the functions of one program share: their numbers, sites and constants."""

from collections.abc import Sequence

from ....dsl.diagnostics import Diagnostic
from ....dsl.source import Span
from ...machine.linker import Draft
from ...program.sites import Site

WORK_LIMIT = 100_000


class Refused(Exception):
    """The ruleset cannot be lowered, for a reason that only the actual numbers show."""

    def __init__(self, span: Span, code: str, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic(span, code, message, hint)


class Assembly:
    def __init__(self, span: Span) -> None:
        self.drafts: list[Draft] = []
        self.sites: list[Site] = []
        self.constants: list[int] = []
        self.widest_pick = 0
        self._span = span
        self._site_numbers: dict[Site, int] = {}
        self._rows: dict[tuple[int, ...], int] = {}
        self.work = 0

    def draft(self, name: str, parameters: int, *, primitive: bool = False) -> Draft:
        self.drafts.append(Draft(len(self.drafts), name, parameters, primitive))
        return self.drafts[-1]

    def site(self, site: Site) -> int:
        number = self._site_numbers.setdefault(site, len(self.sites))
        if number == len(self.sites):
            self.sites.append(site)
        return number

    def constant_row(self, values: Sequence[int]) -> int:
        """Where `values` start among the constants."""
        start = self._rows.setdefault(tuple(values), len(self.constants))
        if start == len(self.constants):
            self.constants.extend(values)
        return start

    def charge(self, span: Span | None, amount: int = 1) -> None:
        """Count an instruction or an expression: definitions can multiply a short text."""
        self.work += amount
        if self.work > WORK_LIMIT:
            message = f"the rules come to more than {WORK_LIMIT:,} operations when written out"
            raise Refused(span or self._span, "too-big", message)

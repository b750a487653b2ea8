"""A lowered ruleset."""

from collections.abc import Mapping
from functools import cached_property

from attrs import frozen

from ...dsl.tree import nodes as t
from ...dsl.tree.checked import Checked
from ...dsl.types import Basic, Named, Type
from ..base.values import SeatRef, Value
from ..machine.instructions import Code
from .layout import NONE, Layout
from .sites import Form, Pick, Site


@frozen
class Question:
    """A probe that tells an expression's value, a list's too, in an event. `seat` is its `me`."""

    expression: t.Expr
    seat: int


@frozen
class GivenTurn:
    """A probe that plays on from a turn of a phase, by number, in which `givens` come first."""

    phase: int
    givens: t.Block


Probe = t.Expr | t.Assign | t.For | Question | GivenTurn


@frozen(eq=False, slots=False)
class Program:
    """The numbers here are of functions.

    By phase, `turns` start its next turn and `openings` its first line.
    `refresh` must run before a view is read, `notes` emits the notes, and `misfits` counts the
    cards that lie against a `never ... unless`. `probes` evaluate the parts of scenarios.
    """

    checked: Checked
    layout: Layout
    code: Code
    sites: tuple[Site, ...]
    forms: tuple[Form, ...]
    texts: tuple[str, ...]
    pending_fields: Mapping[str, tuple[int, Type]]
    widest_pick: int
    keeps_secrets: bool
    begin: int
    initialise: int
    turns: Mapping[str, int]
    openings: Mapping[str, int]
    refresh: int | None
    notes: int | None
    misfits: int
    probes: Mapping[Probe, int]

    @cached_property
    def has_secrets(self) -> bool:
        """Whether a seat can ever know less than all."""
        return (
            self.keeps_secrets
            or any(zone.viewers != self.layout.everyone for zone in self.layout.zones)
            or any(variable.viewers for variable in self.layout.variables.values())
            or any(isinstance(site, Pick) and site.verb == "pick" for site in self.sites)
        )


def plain_value(of: Type, raw: int) -> Value:
    """The value of a type that has nothing to do with cards."""
    if of is Basic.BOOLEAN:
        return bool(raw)
    if of is Basic.NUMBER:
        return raw
    if raw == NONE:
        return None
    return of.members[raw] if isinstance(of, Named) else SeatRef(raw)

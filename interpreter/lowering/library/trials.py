"""Trying a move and taking it back, for `afterwards`.

A move is tried in copies of its functions. They tell nothing, write down what they overwrite, and
stop where chance or a player would decide, or the turn would end.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from attrs import evolve

from ...machine.instructions import Instruction, Op, Register
from ...machine.linker import Draft, reaching
from ...program.layout import Region
from ...program.sites import CallSite
from ..emit.builder import Builder
from ..emit.scope import Binding, Scope
from ..emit.unit import Unit

_LENGTH, _STOPPED = 0, 1
_STOPS = (Op.PICK, Op.OFFER, Op.DECIDE, Op.GOTO, Op.FINISH)


@contextmanager
def after(s: Scope, function: Draft, args: list[Binding]) -> Iterator[None]:
    """The code within runs in the state that the function would leave."""
    unit, b = s.unit, s.b
    length = b.load(s.memory.trial, _LENGTH)
    s.call(_copy_of(unit, function), args, shown=True)
    b.call(_bookkeeping(unit)["go on"])
    yield
    b.call(_bookkeeping(unit)["take back"], length)


def _copy_of(unit: Unit, function: Draft) -> Draft:
    if function not in unit.trials:
        copy = unit.assembly.draft(function.name, function.parameters, primitive=function.primitive)
        unit.trials[function] = copy
    return unit.trials[function]


def _bookkeeping(unit: Unit) -> dict[str, Draft]:
    memory = unit.layout.memory
    whole = Region(0, memory.held.end)

    def note(b: Builder) -> None:
        length = b.load(memory.trial, _LENGTH)
        b.fault_if(length >= memory.journal.size, "this move changes too much to be tried out")
        b.store(memory.journal, length, b.parameters[0])
        b.store(memory.journal, length + 1, b.load(whole, b.parameters[0]))
        b.store(memory.trial, _LENGTH, length + 2)

    def take_back(b: Builder) -> None:
        at = b.variable(b.load(memory.trial, _LENGTH), 0, memory.journal.size)
        with b.loop() as end:
            end.leave_unless(at > b.parameters[0])
            at.set(at - 2)
            b.store(whole, b.load(memory.journal, at), b.load(memory.journal, at + 1))
        b.store(memory.trial, _LENGTH, at)

    return {
        "note": unit.primitive("note", 1, note),
        "go on": unit.primitive("go on", 0, lambda b: b.store(memory.trial, _STOPPED, False)),
        "take back": unit.primitive("take back", 1, take_back),
    }


def write_copies(unit: Unit) -> None:
    """Comes once all other functions are written."""
    if not unit.trials:
        return
    copier = _Copier(unit)
    while waiting := [pair for pair in unit.trials.items() if not pair[1].code]:
        for function, copy in waiting:
            copier.write(function, copy)


class _Copier:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._memory = unit.layout.memory
        own = _bookkeeping(unit)
        self._note = own["note"].number
        exempt = {*own.values(), *unit.trials.values()}
        drafts = [evolve(it, code=[]) if it in exempt else it for it in unit.assembly.drafts]
        self._stopping = reaching(drafts, lambda it: it.op in _STOPS)
        self._changing = self._stopping | reaching(
            drafts, lambda it: it.op is Op.EMIT or self._lasts(it)
        )

    def _lasts(self, it: Instruction) -> bool:
        return it.op is Op.STORE and it.x not in (self._memory.held.start, self._memory.tally.start)

    def write(self, function: Draft, copy: Draft) -> None:
        spare, end = Register(function.registers), len(function.code)
        copy.registers = function.registers + 1
        site = self._unit.assembly.site(CallSite(None, "this cannot be tried out"))
        flag = {"x": self._memory.trial.start, "y": self._memory.trial.size, "site": site}
        pieces = []
        for it in function.code:
            if it.op in _STOPS:
                piece = [Instruction(Op.JUMP, x=end)]
            elif it.op is Op.MODE:
                piece = [Instruction(Op.SET, it.results, (0,))]
            elif it.op is Op.CALL and it.x in self._changing:
                piece = [
                    evolve(it, x=_copy_of(self._unit, self._unit.assembly.drafts[it.x]).number)
                ]
                if it.x in self._stopping:
                    piece.append(Instruction(Op.LOAD, (spare,), (_STOPPED,), **flag))
                    piece.append(Instruction(Op.BRANCH, (), (spare,), x=end, y=True))
            elif self._lasts(it):
                address = Instruction(Op.ADD, (spare,), (it.args[0], it.x))
                piece = [
                    address,
                    Instruction(Op.CALL, (spare,), (spare,), x=self._note, site=site),
                    it,
                ]
            else:
                piece = [it] * (it.op is not Op.EMIT)
            pieces.append(piece)
        pieces.append(
            [Instruction(Op.STORE, (), (_STOPPED, 1), **flag), Instruction(Op.RETURN, (), (0,))]
        )
        starts = [0]
        for piece in pieces:
            starts.append(starts[-1] + len(piece))
        copy.code = [
            evolve(it, x=starts[it.x]) if it.op in (Op.JUMP, Op.BRANCH) else it
            for piece in pieces
            for it in piece
        ]

"""Where a replay starts. What a position hides counts as a first shuffle, and first secret
picks."""

from __future__ import annotations

from array import array

from ..machine import context as c
from ..machine.instructions import Mode
from ..machine.kernel import Kernel, Words, copy
from ..machine.runner import RESUME, Runner
from ..runtime.engine import Engine
from ..runtime.shapes import Shapes, row
from .checkpoints import Labels
from .deals import Beginning, Cell, secret_cells
from .genes import Genes
from .trail import NUMBER, UNSET

_FEW = 1 << 20
CELL = len(Cell._fields)


class Start(Kernel):
    runner: Runner
    shapes: Shapes
    labels: Labels
    state: Words
    function: int
    answer: Words
    # The unknown cards. With `in_place` they stay where they are, and take each other's kinds.
    cards: Words
    card_count: int
    in_place: bool
    # Each `Cell`, and whether it is to be dealt.
    cells: Words
    cell_count: int
    secret: Words
    # By zone and kind: 1 if a `never` keeps it out.
    bans: Words
    has_bans: bool
    misfits: int

    def __init__(
        self,
        engine: Engine,
        runner: Runner,
        labels: Labels,
        beginning: Beginning,
        *,
        in_place: bool,
    ) -> None:
        layout, cue = engine.layout, beginning.cue
        self.runner, self.shapes, self.labels = runner, engine.shapes, labels
        self.state, self.in_place = beginning.state, in_place
        self.function = cue if isinstance(cue, int) else RESUME
        self.answer = row([*(() if isinstance(cue, int) else cue), *[0] * runner.stride])
        self.cards, self.card_count = row(beginning.cards), len(beginning.cards)
        cells = secret_cells(layout)
        self.cells, self.cell_count = row(word for cell in cells for word in cell), len(cells)
        self.secret = row(cell.address in beginning.cells for cell in cells)
        self.has_bans = bool(beginning.cards) and any(z.banned or z.shunned for z in layout.zones)
        kinds = range(len(layout.kinds) * self.has_bans)
        self.bans = row(kind in zone.banned for zone in layout.zones for kind in kinds)
        self.misfits = engine.program.misfits
        copy(labels.kinds, 0, array("q", layout.memory.kind.read(beginning.state)), 0, layout.cards)

    def load(self) -> None:
        self.runner.load(self.state, 0)
        for card in range(self.shapes.cards):
            self.labels.give(card, card)
            self.labels.sight(card)

    def deal(self, genes: Genes) -> bool:
        """False if the deal is against a `never`."""
        runner, s, state = self.runner, self.shapes, self.runner.state
        if self.card_count:
            order = genes.shuffled(self.cards, 0, self.card_count)
            for place in range(self.card_count):
                self._put(self.cards[place], genes.made[order + place])
        for cell in range(self.cell_count):
            if self.secret[cell]:
                value, at = genes.old_value(NUMBER), CELL * cell
                if value <= UNSET + _FEW or not self.cells[at + 4] <= value <= self.cells[at + 5]:
                    value = self.cells[at + 2] + genes.dice.below(self.cells[at + 3])
                genes.note(NUMBER, value, self.cells[at + 3])
                state[self.cells[at]] = value
        for card in range(s.cards if self.has_bans else 0):
            if self.bans[state[s.where + card] * s.kinds + state[s.kind + card]]:
                return False
        if self.has_bans and not (
            runner.run(self.misfits, Mode.PLAYOUT) and not runner.context[c.FIRST]
        ):
            return False
        copy(runner.context, c.ANSWER, self.answer, 0, runner.stride)
        return True

    def _put(self, place: int, label: int) -> None:
        """The card with that label takes the place that another had, with its variables."""
        s, state, before = self.shapes, self.runner.state, self.state
        if self.in_place:
            state[s.kind + place] = self.labels.kinds[label]
            self.labels.give(place, label)
            return
        zone = before[s.where + place]
        slot = s.zone_starts[zone]
        while before[slot] != place:
            slot += 1
        state[slot], state[s.where + label], state[s.known + label] = (
            label,
            zone,
            before[s.known + place],
        )
        for mark in range(s.marks):
            state[s.mark_starts[mark] + label] = before[s.mark_starts[mark] + place]

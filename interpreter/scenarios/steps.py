"""Carries out the steps of a scenario."""

from collections.abc import Callable, Sequence

from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ...dsl.types import Basic
from ..base.errors import AmbiguousMove, IllegalMove
from ..base.text import words
from ..base.values import Card, Hidden, Move, SeatRef, to_text
from ..formats import notation
from ..game.game import Game
from ..game.inspection import moment_of, pick_for
from ..machine import rng
from ..runtime import readings
from . import givens
from .coverage import Coverage
from .givens import Unmet

IMPLIED_LIMIT = 10_000
_LINES_SHOWN = 12


class StepRunner:
    """Plays one game by a scenario, and makes the passes and picks that it leaves out."""

    def __init__(self, game: Game, coverage: Coverage) -> None:
        self.game = game
        self._coverage = coverage
        coverage.add(game)
        self._engine = moment_of(game).engine
        self._generator = rng.signed(game.seed)

    def take(self, step: d.Step) -> None:
        match step:
            case d.Play(seat=None):
                self._chance(step.move.text)
            case d.Play(seat=int(seat)):
                self._reach(seat, step.move)
                self._play(step.move.text, seat)
            case d.ExpectMove():
                self._reach(step.seat, step.move)
                self._expect_move(step)
            case d.ExpectMoves():
                self._reach_choice(step.seat, step.moves)
                self._expect_moves(step.seat, step.moves)
            case d.ExpectAsked():
                self._go_on(passing=lambda: False, picking=("shuffle", "pick", "roll"))
                self._require_seat(step.seat)
            case _:
                self._go_on(passing=lambda: True, picking=("shuffle", "pick"))
                self._expect(step)

    def _go_on(self, *, passing: Callable[[], bool], picking: Sequence[str]) -> None:
        for _ in range(IMPLIED_LIMIT):
            moment = moment_of(self.game)
            if moment.pick is not None and moment.pick.verb in picking:
                self._pick(None)
            elif moment.decision is not None and moment.decision.window and passing():
                self._play("pass")
            else:
                return
        raise Unmet(f"the game has not come to this after {IMPLIED_LIMIT:,} passes and picks")

    def _actions(self, move: d.Phrase) -> set[str]:
        typed = words(move.text)[: notation.WORD_LIMIT]
        return {reading.form.name for reading in notation.named_readings(self._engine, typed)}

    def _reach(self, seat: int, move: d.Phrase) -> None:
        actions = self._actions(move)

        def elsewhere() -> bool:
            decision = moment_of(self.game).decision
            assert decision is not None
            return seat not in self.game.seats or bool(
                actions and actions.isdisjoint(decision.actions)
            )

        self._go_on(passing=elsewhere, picking=("shuffle", "pick", "roll"))
        self._require_seat(seat)

    def _reach_choice(self, seat: int, moves: Sequence[d.Phrase]) -> None:
        """Passes for this seat only where it has no other move, so that none goes unnoticed."""
        listed = any("pass" in self._actions(move) for move in moves)

        def elsewhere() -> bool:
            return self.game.seat != seat or (not listed and len(self.game.moves()) == 1)

        self._go_on(passing=elsewhere, picking=("shuffle", "pick", "roll"))
        self._require_seat(seat)

    def _require_seat(self, seat: int) -> None:
        if seat not in self.game.seats:
            now = "the game is over" if self.game.over else f"player {self.game.seat} is"
            raise Unmet(f"player {seat} is not asked here: {now}")

    def _play(self, text: str, seat: int | None = None) -> None:
        self.game.play(self._parsed(text, seat), seat=seat)
        self._coverage.add(self.game)

    def _pick(self, fixed: Move | None) -> None:
        """A fixed outcome uses up the seed's, so that all later ones are those of a seeded game."""
        moment = moment_of(self.game)
        self._generator, seeded = rng.pick(self._generator, moment.halt.a)
        if fixed is None or fixed == moment.outcome(seeded):
            pick_for(self.game, seeded)
        else:
            self.game.play(fixed)
        self._coverage.add(self.game)

    def _parsed(self, text: str, seat: int | None = None) -> Move:
        try:
            return self.game.parse(text, seat=seat)
        except IllegalMove as refusal:
            raise Unmet(f"`{text}` is refused: {refusal}") from None

    def _chance(self, text: str) -> None:
        self._go_on(passing=lambda: True, picking=("shuffle",))
        if moment_of(self.game).pick is None:
            raise Unmet("nothing is rolled or picked here")
        self._pick(self._parsed(text))

    def _expect_move(self, step: d.ExpectMove) -> None:
        try:
            self.game.parse(step.move.text, seat=step.seat)
        except AmbiguousMove:
            pass
        except IllegalMove as refusal:
            if step.legal:
                raise Unmet(f"`{step.move.text}` is refused: {refusal}") from None
            if (step.reason or "").casefold() not in str(refusal).casefold():
                raise Unmet(f"it is refused for another reason: {refusal}") from None
            return
        if not step.legal:
            raise Unmet(f"`{step.move.text}` is legal")

    def _expect_moves(self, seat: int, moves: Sequence[d.Phrase]) -> None:
        expected = {self._parsed(move.text, seat) for move in moves}
        if others := [str(move) for move in self.game.moves(seat=seat) if move not in expected]:
            raise Unmet(f"these are legal too: {', '.join(others[:20])}")

    def _expect(self, step: d.Step) -> None:
        match step:
            case d.ExpectThat():
                for condition in givens.conjuncts(step.condition):
                    self._expect_true(condition)
            case d.ExpectCards():
                self._expect_cards(step.seat, step.contents)
            case d.ExpectHidden():
                cards, _ = self._cards(step.seat, step.zone)
                if not cards:
                    raise Unmet("that zone is empty, so there is nothing to hide")
                if known := [card for card in cards if isinstance(card, Card)]:
                    raise Unmet(f"player {step.seat} knows of {to_text(tuple(known))} there")
            case d.ExpectText():
                self._expect_text(step)
            case d.ExpectWinners():
                if not self.game.over:
                    raise Unmet("the game is not over")
                if set(winners := self.game.result.winners) != set(step.seats):
                    raise Unmet(
                        f"the winners are {to_text(tuple(map(SeatRef, winners))) or 'none'}"
                    )

    def _expect_true(self, condition: t.Expr) -> None:
        engine, state = self._engine, moment_of(self.game).state
        if givens.probed(engine, state, condition):
            return
        found = []
        for side in givens.compared(self.game.rules, condition):
            of, raw = engine.program.checked.types[side], givens.probed(engine, state, side)
            is_card = of is Basic.CARD and raw >= 0
            value = readings.card_of(engine, state, raw) if is_card else engine.value(of, raw)
            found.append(f"`{side.span.text}` is {to_text(value)}")
        raise Unmet("this is false" + ": " * bool(found) + " and ".join(found), condition.span)

    def _cards(self, seat: int | None, e: t.Expr) -> tuple[list[Card | Hidden], bool]:
        """A zone's cards as a seat knows them or as they are, and whether it has an order."""
        engine, state = self._engine, moment_of(self.game).state
        zone = givens.zone_of(engine, state, e)
        ref, ordered = engine.layout.zones[zone].ref, engine.layout.zones[zone].ordered
        if seat is not None and engine.layout.zones[zone].declaration is not None:
            view = self.game.view(seat)
            area = view if ref.owner is None else view.players[ref.owner]
            return next(list(it.cards) for it in area.zones.values() if it.zone == ref), ordered
        cards = engine.layout.contents(state, zone)[::-1]
        return [readings.card_of(engine, state, card) for card in cards], ordered

    def _expect_cards(self, seat: int | None, contents: d.Contents) -> None:
        cards, ordered = self._cards(seat, contents.zone)
        actual = [str(card) for card in cards]
        expected = [
            str(Hidden() if kind is None else self._engine.card(kind))
            for kind in givens.kinds_of(self._engine, contents)
        ]
        if actual != expected and (ordered or sorted(actual) != sorted(expected)):
            who = "it holds" if seat is None else f"player {seat} sees"
            raise Unmet(f"{who}: {', '.join(actual) or 'nothing'}")

    def _expect_text(self, step: d.ExpectText) -> None:
        view, who = self.game.view(step.seat), f"player {step.seat}"
        notes = [note for area in (view, *view.players) for note in area.notes]
        lines = [str(line) for line in (*self.game.events(step.seat), *notes)]
        found = [line for line in lines if step.text.casefold() in line.casefold()]
        if found and not step.present:
            raise Unmet(f'{who} can read "{step.text}"', notes=[f"{who} reads: {found[0]}"])
        if step.present and not found:
            latest = [f"{who} reads: {line}" for line in lines[-_LINES_SHOWN:]]
            raise Unmet(f'{who} cannot read "{step.text}"', notes=latest)

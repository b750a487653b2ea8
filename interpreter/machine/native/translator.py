"""Translates one machine function.

It becomes an LLVM function of the state, the context, the stack depth, the budget and its own
parameters, and returns a value, the budget and a `Status`. Registers are LLVM's own, and reach the
stack in the state only on the way out of a halt.
"""

from collections.abc import Sequence

from .. import context as c
from ..context import Status
from ..instructions import (
    BUDGET,
    EVENT_LIMIT,
    GENERATOR,
    OFFER_LIMIT,
    SMALLEST,
    SPARING_LIMIT,
    STACK_LIMIT,
    STACK_TOP,
    Build,
    Code,
    Function,
    Instruction,
    Mode,
    Op,
    Operand,
    Register,
)
from ..linker import ENDS
from .ir import Term, Writer

RESULT = "{i64, i64, i64}"

_PLAIN = {Op.ADD: "add", Op.SUB: "sub", Op.MUL: "mul", Op.AND: "and", Op.OR: "or", Op.XOR: "xor"}
_TESTS = {Op.EQ: "eq", Op.LT: "slt"}


def reachable(function: Function, build: Build) -> dict[int, Instruction]:
    """The instructions that can run, in order. Where the mode is fixed, branches on it are
    settled."""
    code, found, waiting = function.code, {}, [0]
    modes: dict[Operand, bool] = {
        each.results[0]: bool(each.x & build.value)
        for each in code
        if build.value is not None and each.op is Op.MODE
    }
    while waiting:
        position = waiting.pop()
        while position not in found:
            each = code[position]
            if each.op is Op.BRANCH and each.args[0] in modes:
                each = Instruction(
                    Op.JUMP, x=each.x if modes[each.args[0]] == each.y else position + 1
                )
            found[position] = each
            if each.op in (Op.JUMP, Op.BRANCH):
                waiting.append(each.x)
            position += each.op not in ENDS
    return dict(sorted(found.items()))


def call(w: Writer, number: int, args: Sequence[Term]) -> tuple[str, str, str]:
    """The arguments start with the depth, the budget and the point to resume at, or -1."""
    listed = ", ".join(f"i64 {arg}" for arg in args)
    result = w.let(f"call fastcc {RESULT} @f{number}(ptr %state, ptr %context, {listed})")
    value, budget, status = (w.let(f"extractvalue {RESULT} {result}, {n}") for n in range(3))
    return value, budget, status


class Translator:
    def __init__(self, w: Writer, code: Code, number: int, build: Build, halting: set[int]) -> None:
        self._w = w
        self._code = code
        self._number = number
        self._function = function = code.functions[number]
        self._build = build
        self._body = reachable(function, build)
        self._halting = halting
        self._points = {
            position: point
            for position, point in function.points.items()
            if position in self._body and self._may_halt(function.code[position])
        }
        self._labels = {position + 1 for position in self._points}
        self._labels |= {each.x for each in self._body.values() if each.op in (Op.JUMP, Op.BRANCH)}
        self._locals = self._find_locals()
        self._terms: dict[int, Term] = {}

    def _may_halt(self, instruction: Instruction) -> bool:
        if instruction.op is Op.CALL:
            return instruction.x in self._halting
        return instruction.op is Op.DECIDE or self._build is Build.STEPPING

    def _find_locals(self) -> set[int]:
        """The registers that cannot simply be named: those read beyond the run that set them."""
        found = set(range(self._function.parameters))
        recent: set[int] = set()
        for position, each in self._body.items():
            if position in self._labels:
                recent.clear()
            found |= {a.number for a in each.args if isinstance(a, Register)} - recent
            recent |= {result.number for result in each.results}
        for point in self._points.values():
            found.update(self._code.points[point].live)
        return found

    def write(self, *, recursive: bool) -> None:
        w, count = self._w, self._function.parameters
        names = ["depth", "allowed", "point", *(f"a{number}" for number in range(count))]
        listed = ", ".join(f"i64 %{name}" for name in names)
        w.line(
            f"define internal fastcc {RESULT} @f{self._number}"
            f"(ptr noalias %state, ptr noalias %context, {listed}) nounwind {{"
        )
        w.local("budget", "%allowed")
        for number in sorted(self._locals):
            w.local(f"r{number}", f"%a{number}" if number < count else 0)
        if recursive:
            self._require(w.test("ugt", w.stack_address(), w.load("%context", c.C_STACK)))
        w.switch("%point", {point: f"resume{point}" for point in self._points.values()}, "p0")
        self._write_body()
        for position, point in self._points.items():
            self._write_resumption(position, point)
        w.label("trouble")
        self._leave(0, Status.TROUBLE)
        w.line("}")

    def _write_body(self) -> None:
        falls_in = False
        for position, each in self._body.items():
            if position == 0 or position in self._labels:
                if falls_in:
                    self._w.jump(f"p{position}")
                self._w.label(f"p{position}")
                self._terms.clear()
            self._instruction(position, each, [self._read(arg) for arg in each.args])
            falls_in = each.op not in ENDS

    def _write_resumption(self, position: int, point: int) -> None:
        w = self._w
        w.label(f"resume{point}")
        for place, number in enumerate(self._code.points[point].live):
            w.set(f"r{number}", w.load("%state", self._code.stack, w.op("add", "%depth", place)))
        for place, result in enumerate(self._body[position].results):
            if result.number in self._locals:
                w.set(f"r{result.number}", w.load("%context", c.ANSWER, place))
        w.jump(f"p{position + 1}")

    def _read(self, operand: Operand) -> Term:
        if isinstance(operand, int):
            return operand
        if operand.number not in self._terms:
            self._terms[operand.number] = self._w.get(f"r{operand.number}")
        return self._terms[operand.number]

    def _give(self, result: Register, term: Term) -> None:
        self._terms[result.number] = term
        if result.number in self._locals:
            self._w.set(f"r{result.number}", term)

    def _require(self, truth: str) -> None:
        self._w.jump_if(self._w.let(f"xor i1 {truth}, true"), "trouble", rarely=True)

    def _leave(self, value: Term, status: Term) -> None:
        result = "poison"
        for place, term in enumerate((value, self._w.get("budget"), status)):
            result = self._w.let(f"insertvalue {RESULT} {result}, i64 {term}, {place}")
        self._w.line(f"ret {RESULT} {result}")

    def _instruction(self, position: int, each: Instruction, args: list[Term]) -> None:
        w = self._w
        match each.op:
            case Op.STORE:
                w.line(f"store i64 {args[1]}, ptr {self._place(each, args[0])}")
            case Op.JUMP:
                w.jump(f"p{each.x}")
            case Op.BRANCH if guarded := self._guarded_offer(position):
                self._offer_if(w.test("eq" if each.y else "ne", args[0], 0), guarded)
                w.jump(f"p{each.x}")
                w.label(w.name())
            case Op.BRANCH:
                w.jump_if(w.test("ne" if each.y else "eq", args[0], 0), f"p{each.x}")
            case Op.STEP:
                budget = w.op("sub", w.get("budget"), w.op("mul", args[0], each.x))
                w.set("budget", budget)
                self._require(w.test("sge", budget, 0))
            case Op.CALL:
                self._call(position, each, args)
            case Op.RETURN:
                self._leave(args[0], Status.RETURNED)
            case Op.GOTO:
                self._leave(each.x, Status.LEFT)
            case Op.FINISH:
                self._leave(0, Status.FINISHED)
            case Op.FAULT:
                w.jump("trouble")
            case Op.OFFER:
                self._offer(args, repeats=bool(each.x))
            case Op.DECIDE:
                self._decide(position, each, args)
            case Op.PICK:
                self._pick(position, each, args)
            case Op.EMIT:
                self._emit([each.site, len(args), *args], sparing=bool(each.x))
            case _:
                self._give(each.results[0], self._value(each, args))

    def _value(self, each: Instruction, args: list[Term]) -> Term:
        w = self._w
        if each.op in _TESTS:
            return w.let(f"zext i1 {w.test(_TESTS[each.op], *args)} to i64")
        if each.op in _PLAIN and each.site < 0:
            return w.op(_PLAIN[each.op], *args)
        match each.op:
            case Op.SET:
                return args[0]
            case Op.LOAD:
                return w.let(f"load i64, ptr {self._place(each, args[0])}")
            case Op.LOOKUP:
                self._check_index(args[0], each.y)
                return w.load("@constants", each.x, args[0])
            case Op.MODE if (fixed := self._build.value) is not None:
                return int(bool(each.x & fixed))
            case Op.MODE:
                return w.let(f"zext i1 {self._has_mode(each.x)} to i64")
            case Op.DIV | Op.MOD:
                return self._divide(each, *args)
        name = f"@llvm.s{_PLAIN[each.op]}.with.overflow.i64"
        both = w.let(f"call {{i64, i1}} {name}(i64 {args[0]}, i64 {args[1]})")
        w.jump_if(w.let(f"extractvalue {{i64, i1}} {both}, 1"), "trouble", rarely=True)
        return w.let(f"extractvalue {{i64, i1}} {both}, 0")

    def _has_mode(self, mode: int) -> str:
        return self._w.test("ne", self._w.op("and", self._w.load("%context", c.MODE), mode), 0)

    def _place(self, each: Instruction, index: Term) -> str:
        """LLVM is promised that two regions never meet, unless one is the whole state. All from
        the held values on count as one."""
        self._check_index(index, each.y)
        part = self._w.tag(("%state", min(each.x, self._code.scratch))) if each.x else ""
        return self._w.address("%state", each.x, index) + part

    def _check_index(self, index: Term, size: int) -> None:
        if not (isinstance(index, int) and 0 <= index < size):
            self._w.jump_if(self._w.test("uge", index, size), "trouble", rarely=True)

    def _divide(self, each: Instruction, a: Term, b: Term) -> Term:
        """The processor rounds towards zero, and traps on two cases that are left to Python."""
        w = self._w
        self._require(w.test("ne", b, 0))
        self._require(w.let(f"or i1 {w.test('ne', a, SMALLEST)}, {w.test('ne', b, -1)}"))
        rest = w.op("srem", a, b)
        apart = w.test("slt", w.op("xor", rest, b), 0)
        rounded_up = w.let(f"and i1 {apart}, {w.test('ne', rest, 0)}")
        if each.op is Op.MOD:
            return w.op("add", rest, w.select(rounded_up, b, 0))
        return w.op("sub", w.op("sdiv", a, b), w.select(rounded_up, 1, 0))

    def _frame_end(self, position: int) -> str:
        live = self._code.points[self._function.points[position]].live
        return self._w.op("add", "%depth", len(live) + 1)

    def _write_frame(self, position: int) -> None:
        w, point = self._w, self._points[position]
        words: list[Term] = [
            *(w.get(f"r{number}") for number in self._code.points[point].live),
            point,
        ]
        for place, word in enumerate(words):
            w.store(word, "%state", self._code.stack, w.op("add", "%depth", place))
        self._leave(0, Status.HALTED)

    def _call(self, position: int, each: Instruction, args: list[Term]) -> None:
        w, depth = self._w, self._frame_end(position)
        if not self._code.functions[each.x].primitive:
            self._require(w.test("sle", depth, STACK_LIMIT))
        value, budget, status = call(w, each.x, [depth, w.get("budget"), -1, *args])
        w.set("budget", budget)
        returned, halted, other = w.name(), w.name(), w.name()
        cases = {Status.RETURNED.value: returned}
        if position in self._points:
            cases[Status.HALTED.value] = halted
        w.switch(status, cases, other)
        if position in self._points:
            w.label(halted)
            self._write_frame(position)
        w.label(other)
        self._leave(value, status)
        w.label(returned)
        self._give(each.results[0], value)

    def _halt(self, position: int, each: Instruction, args: list[Term]) -> None:
        w = self._w
        words: list[Term] = [each.op.value, each.site, *args, 0]
        for field, word in zip((c.OP, c.SITE, c.FIRST, c.SECOND), words, strict=False):
            w.store(word, "%context", field)
        w.store(self._frame_end(position), "%state", STACK_TOP)
        self._write_frame(position)

    def _pick(self, position: int, each: Instruction, args: list[Term]) -> None:
        w = self._w
        if self._build is Build.STEPPING:
            seeded = w.name()
            w.jump_if(w.let(f"xor i1 {self._has_mode(Mode.ASKING.value)}, true"), seeded)
            self._halt(position, each, args)
            w.label(seeded)
        following, picked = w.pick(w.load("%state", GENERATOR), args[0])
        w.store(following, "%state", GENERATOR)
        self._give(each.results[0], picked)

    def _guarded_offer(self, branch: int) -> list[Instruction]:
        """What a branch skips, if that is only the offer of a move. Whether a move is legal is hard
        for a processor to guess, so it is quicker to write each one, and count only the legal."""
        skipped, position = list[Instruction](), branch + 1
        while position not in self._labels:
            each = self._body[position]
            is_plain = each.op is Op.SET or (each.op in _PLAIN and each.site < 0)
            if not is_plain and (each.op is not Op.OFFER or each.x):
                break
            skipped.append(each)
            position += 1
        rejoins = self._goal(position) == self._goal(self._body[branch].x)
        return skipped if rejoins and any(each.op is Op.OFFER for each in skipped) else []

    def _goal(self, position: int) -> int:
        """Where the next work is, past jumps and the settled tests of the mode."""
        for _ in self._body:
            each = self._body[position]
            if each.op is Op.MODE and self._body[position + 1].op is Op.JUMP:
                position += 1
            elif each.op is Op.JUMP:
                position = each.x
            else:
                break
        return position

    def _offer_if(self, truth: str, skipped: list[Instruction]) -> None:
        for each in skipped:
            args = [self._read(arg) for arg in each.args]
            if each.op is Op.OFFER:
                self._offer(args, repeats=False, truth=truth)
                continue
            (result,), value = each.results, self._value(each, args)
            if result.number in self._locals:
                value = self._w.select(truth, value, self._read(result))
            self._give(result, value)

    def _offer(self, args: list[Term], *, repeats: bool, truth: str = "true") -> None:
        w, stride, start = self._w, self._code.stride, c.offers(self._code)
        used, done = w.load("%context", c.OFFERED), w.name()
        if repeats:
            listed = w.let(f"call fastcc i1 @listed(ptr %context, i64 {used}, i64 {args[0]})")
            w.jump_if(listed, done)
        self._require(w.test("ult", used, OFFER_LIMIT * stride))
        padding = [0] * (stride - len(args))
        for place, word in enumerate([*args, *padding]):
            w.store(word, "%context", start, w.op("add", used, place))
        w.store(w.op("add", used, w.select(truth, stride, 0)), "%context", c.OFFERED)
        w.jump(done)
        w.label(done)

    def _decide(self, position: int, each: Instruction, args: list[Term]) -> None:
        w, stride = self._w, self._code.stride
        if self._build is not Build.PLAYING:
            self._halt(position, each, args)
            w.label(w.name())
            return
        decisions, piloted = w.load("%context", c.DECISIONS), w.name()
        fuel = w.op("sub", w.load("%context", c.FUEL), w.op("sub", BUDGET, w.get("budget")))
        may = w.test("slt", decisions, w.load("%context", c.PILOT)), w.test("sgt", fuel, 0)
        w.jump_if(w.let(f"and i1 {may[0]}, {may[1]}"), piloted)
        self._halt(position, each, args)
        w.label(piloted)
        w.store(w.op("add", decisions, 1), "%context", c.DECISIONS)
        w.store(fuel, "%context", c.FUEL)
        w.set("budget", BUDGET)
        count = w.op("udiv", w.load("%context", c.OFFERED), stride)
        policy = w.load("%context", c.POLICY)
        following, picked = w.pick(policy, count)
        w.store(w.select(w.test("ugt", count, 1), following, policy), "%context", c.POLICY)
        w.store(0, "%context", c.OFFERED)
        offer = w.op("mul", picked, stride)
        for place, result in enumerate(each.results[: stride - 1], 1):
            self._give(result, w.load("%context", c.offers(self._code), w.op("add", offer, place)))
        # Only an action that can never be listed has more parameters than a listed move has words.
        for result in each.results[stride - 1 :]:
            self._give(result, 0)

    def _emit(self, words: list[Term], *, sparing: bool) -> None:
        w = self._w
        if self._build is not Build.STEPPING:
            return
        done = w.name()
        if sparing:
            times = w.op("add", w.load("%context", c.spared(self._code), words[0]), 1)
            w.store(times, "%context", c.spared(self._code), words[0])
            w.jump_if(w.test("sgt", times, SPARING_LIMIT), done)
        used = w.load("%context", c.EMITTED)
        end = w.op("add", used, len(words))
        self._require(w.test("ule", end, EVENT_LIMIT))
        for place, word in enumerate(words):
            w.store(word, "%context", c.events(self._code), w.op("add", used, place))
        w.store(end, "%context", c.EMITTED)
        w.jump(done)
        w.label(done)

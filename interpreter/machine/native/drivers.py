"""The LLVM modules of a program, one for each `Build`."""

from .. import context as c
from ..context import Status
from ..instructions import BUDGET, GENERATOR, HELD_TOP, STACK_TOP, Build, Code, Mode, Op
from ..linker import reaching
from .ir import Writer
from .translator import Translator, call, reachable


def _write_functions(w: Writer, code: Code, entries: list[int], build: Build) -> set[int]:
    """Writes the entries and all that they call, and gives those that can halt."""
    callees: dict[int, set[int]] = {}
    waiting = list(entries)
    while waiting:
        number = waiting.pop()
        if number not in callees:
            body = reachable(code.functions[number], build).values()
            callees[number] = {each.x for each in body if each.op is Op.CALL}
            waiting += callees[number]
    halts = (Op.DECIDE, Op.PICK) if build is Build.STEPPING else (Op.DECIDE,)
    halting = reaching(code.functions, lambda each: each.op in halts) & callees.keys()
    for number in sorted(callees):
        # Every circle of calls has one that goes to a function with no higher number.
        circling = any(n <= number and not code.functions[n].primitive for n in callees[number])
        Translator(w, code, number, build, halting).write(
            recursive=circling and _reaches(callees, number)
        )
    words = ", ".join(f"i64 {int(word)}" for word in code.constants)
    w.line(f"@constants = internal constant [{len(code.constants)} x i64] [{words}]")
    _write_search(w, code)
    return halting


def _reaches(callees: dict[int, set[int]], number: int) -> bool:
    """Whether a function can come to call itself."""
    seen, waiting = set(), list(callees[number])
    while waiting and number not in seen:
        if (callee := waiting.pop()) not in seen:
            seen.add(callee)
            waiting += callees[callee]
    return number in seen


def _write_search(w: Writer, code: Code) -> None:
    w.line("define internal fastcc i1 @listed(ptr %context, i64 %used, i64 %id) nounwind {")
    w.local("at", "%used")
    # The budget does not count a search, so it burns fuel, or Ctrl-C could go unseen for minutes.
    w.store(w.op("sub", w.load("%context", c.FUEL), "%used"), "%context", c.FUEL)
    w.jump("next")
    w.label("next")
    at = w.op("sub", w.get("at"), code.stride)
    w.set("at", at)
    w.jump_if(w.test("slt", at, 0), "new")
    w.jump_if(w.test("ne", w.load("%context", c.offers(code), at), "%id"), "next")
    w.line("ret i1 true\nnew:\nret i1 false\n}")


def _enter(w: Writer) -> None:
    w.store(w.op("sub", w.stack_address(), c.C_STACK_ROOM), "%context", c.C_STACK)


def _write_calls(w: Writer, code: Code, numbers: list[int], depth: str, point: str | int) -> None:
    """Calls the function in the local `value`, and leaves its results in the locals."""
    w.switch(w.get("value"), {number: f"call{number}" for number in numbers}, "trouble")
    for number in numbers:
        w.label(f"call{number}")
        args = [depth, w.get("budget"), point, *[0] * code.functions[number].parameters]
        for local, term in zip(("value", "budget", "status"), call(w, number, args), strict=True):
            w.set(local, term)
        w.jump("called")
    w.label("called")


def _entries(code: Code) -> list[int]:
    return [n for n, each in enumerate(code.functions) if not (each.parameters or each.primitive)]


def module(code: Code, build: Build) -> str:
    """Its `advance` takes a function or -1, and gives whether it has left a halt to be read. It
    works in place, and adds to the offers and events that are there."""
    w, entries = Writer(), _entries(code)
    if build is Build.PLAYING:
        targets = {each.x for f in code.functions for each in f.code if each.op is Op.GOTO}
        leaving = (n for n in entries if any(it.op is Op.GOTO for it in code.functions[n].code))
        entries = sorted({*targets, *leaving})
    halting = _write_functions(w, code, entries, build)
    for name, words in (
        ("sizes", [len(point.live) + 1 for point in code.points]),
        ("owners", [point.function for point in code.points]),
    ):
        listed = ", ".join(f"i64 {word}" for word in words)
        w.line(f"@{name} = internal constant [{len(words)} x i64] [{listed}]")
    w.line(
        "define i64 @advance(ptr noalias %state, ptr noalias %context, i64 %function, i64 %mode)"
        " nounwind noinline {"
    )
    for local, term in ("value", "%function"), ("budget", BUDGET), ("status", 0), ("point", -1):
        w.local(local, term)
    _enter(w)
    w.store("%mode", "%context", c.MODE)
    w.clear(w.address("%context", c.spared(code)), code.sparing)
    resuming = w.test("slt", "%function", 0)
    floor = w.select(resuming, 0, w.load("%state", STACK_TOP))
    w.jump_if(resuming, "pop")
    w.jump("call")
    w.label("pop")
    top = w.load("%state", STACK_TOP)
    w.jump_if(w.test("sle", top, 0), "trouble")
    point = w.load("%state", code.stack, w.op("sub", top, 1))
    w.jump_if(w.test("uge", point, len(code.points)), "trouble")
    w.store(w.op("sub", top, w.load("@sizes", 0, point)), "%state", STACK_TOP)
    w.set("value", w.load("@owners", 0, point))
    w.set("point", point)
    w.jump("call")
    w.label("call")
    numbers = sorted({*entries, *halting})
    _write_calls(w, code, numbers, w.load("%state", STACK_TOP), w.get("point"))
    _write_endings(w, floor)
    for label, result in ("halted", 1), ("trouble", 0):
        w.label(label)
        w.store(w.op("sub", BUDGET, w.get("budget")), "%context", c.SPENT)
        w.line(f"ret i64 {result}")
    w.line("}")
    if build is Build.STEPPING:
        _write_packing(w, code)
    elif build is Build.PLAYING:
        _write_playouts(w, code)
    return w.text()


def _write_packing(w: Writer, code: Code) -> None:
    """`run` is `advance` from a packed state to a packed state."""

    def extent(state: str) -> tuple[str, str]:
        return w.op("add", w.load(state, HELD_TOP), code.scratch), w.load(state, STACK_TOP)

    w.line(
        "define i64 @run(ptr %state, ptr %context, ptr %packed, i64 %function, i64 %mode)"
        " nounwind {"
    )
    for field in c.OFFERED, c.EMITTED:
        w.store(0, "%context", field)
    (fixed, depth), stack = extent("%packed"), w.address("%state", code.stack)
    w.copy("%state", "%packed", fixed)
    w.copy(stack, w.address("%packed", 0, fixed), depth)
    halted = w.let("call i64 @advance(ptr %state, ptr %context, i64 %function, i64 %mode)")
    w.jump_if(w.test("eq", halted, 0), "end")
    fixed, depth = extent("%state")
    w.copy(w.address("%state", 0, fixed), stack, depth)
    w.store(w.op("add", fixed, depth), "%context", c.LENGTH)
    w.jump("end")
    w.line(f"end:\nret i64 {halted}\n}}")


def _write_endings(w: Writer, floor: str) -> None:
    def halt(op: Op, first: str | int) -> None:
        for field, word in (c.OP, op.value), (c.SITE, -1), (c.FIRST, first), (c.SECOND, 0):
            w.store(word, "%context", field)
        w.jump("halted")

    value = w.get("value")
    w.switch(w.get("status"), {each.value: each.name.lower() for each in Status}, "trouble")
    w.label("returned")
    w.store(value, "%context", c.ANSWER, 0)
    w.jump_if(w.test("sgt", w.load("%state", STACK_TOP), floor), "pop")
    halt(Op.RETURN, value)
    w.label("left")
    w.store(0, "%state", STACK_TOP)
    w.set("point", -1)
    w.jump_if(w.test("eq", w.op("and", "%mode", Mode.PAUSING.value), 0), "call")
    halt(Op.GOTO, value)
    w.label("finished")
    halt(Op.FINISH, 0)


def _write_playouts(w: Writer, code: Code) -> None:
    """`run` plays a batch as `Executor.playouts` says, and gives how many games it has finished."""
    w.line(
        "define i64 @run(ptr noalias %state, ptr noalias %context, ptr %start, i64 %function,"
        " i64 %seed, i64 %first, i64 %count, ptr %rows, i64 %kept, i64 %width) nounwind {"
    )
    w.local("done", 0)
    w.store(2 * c.BATCH_FUEL, "%context", c.FUEL)
    w.store(code.move_limit, "%context", c.PILOT)
    w.store(0, "%context", c.STUCK)
    w.jump("game")
    w.label("game")
    done = w.get("done")
    w.jump_if(w.test("sge", done, "%count"), "end")
    w.jump_if(w.test("sle", w.load("%context", c.FUEL), c.BATCH_FUEL), "end")
    w.copy("%state", "%start", code.scratch)
    index = w.op("mul", w.op("add", "%first", done), 2)
    w.store(w.output("%seed", index), "%state", GENERATOR)
    w.store(w.output("%seed", w.op("add", index, 1)), "%context", c.POLICY)
    for field in c.DECISIONS, c.OFFERED:
        w.store(0, "%context", field)
    halted = w.let("call i64 @advance(ptr %state, ptr %context, i64 %function, i64 0)")
    w.jump_if(w.test("eq", halted, 0), "trouble")
    w.jump_if(w.test("ne", w.load("%context", c.OP), Op.FINISH.value), "trouble")
    row = w.op("mul", done, w.op("add", "%width", 1))
    w.store(w.load("%context", c.DECISIONS), "%rows", 0, row)
    w.copy(w.address("%rows", 1, row), w.address("%state", 0, "%kept"), "%width")
    spent = w.load("%context", c.SPENT)
    w.store(w.op("sub", w.load("%context", c.FUEL), spent), "%context", c.FUEL)
    w.set("done", w.op("add", done, 1))
    w.jump("game")
    w.label("trouble")
    w.store(1, "%context", c.STUCK)
    w.jump("end")
    w.label("end")
    w.line(f"ret i64 {w.get('done')}\n}}")

"""Translates kernels to LLVM IR. `machine/kernel.py` says what they may contain.

Every function returns a number and whether it has failed, which is how an `IndexError` travels.
Only the engine's own source comes through here, never anything of a ruleset.
"""

from __future__ import annotations

import ast
import inspect
import math
import struct
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from types import FunctionType, ModuleType
from typing import NamedTuple

from .. import kernel, rng
from ..instructions import SMALLEST
from ..kernel import Bytes, Floats, Kernel, Reals, Words
from .ir import Term, Writer

# What an entry gives if it has failed.
FAILED = SMALLEST

_RESULT = "{i64, i1}"
_ELEMENTS: dict[object, str] = {Words: "i64", Reals: "double", Floats: "float", Bytes: "i8"}
_SIZES = {"i64": 8, "double": 8, "float": 4, "i8": 1}
_WHOLE: dict[type, str] = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.BitAnd: "and", ast.BitOr: "or",
    ast.BitXor: "xor", ast.LShift: "shl", ast.RShift: "ashr",
}  # fmt: skip
_REAL: dict[type, str] = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}
_TESTS: dict[type, tuple[str, str]] = {
    ast.Eq: ("eq", "oeq"), ast.NotEq: ("ne", "une"), ast.Lt: ("slt", "olt"),
    ast.LtE: ("sle", "ole"), ast.Gt: ("sgt", "ogt"), ast.GtE: ("sge", "oge"),
}  # fmt: skip


class Value(NamedTuple):
    """`of` is int, float, an array's type or a kernel's class. Only an array has a `length`."""

    of: object
    term: Term
    length: Term = 0


def _parts(of: object) -> list[str]:
    return {int: ["i64"], float: ["double"]}.get(of) or ["ptr", "i64"][: 1 + (of in _ELEMENTS)]  # type: ignore[call-overload]


def _type_named(name: object, module: str) -> object:
    """None for a type that only the host can use."""
    found = {"int": int, "bool": int, "float": float}.get(str(name))
    found = found or vars(sys.modules[module]).get(str(name))
    is_kernel = isinstance(found, type) and issubclass(found, Kernel)
    return found if is_kernel or found in (int, float, *_ELEMENTS) else None


@cache
def fields(of: type) -> dict[str, tuple[int, object]]:
    """Each field's first word in the compiled form of a kernel, and its type."""
    found, word = {}, 0
    for name, annotation in inspect.get_annotations(of).items():
        if type_ := _type_named(annotation, of.__module__):
            found[name] = word, type_
            word += len(_parts(type_))
    return found


@cache
def signature(function: FunctionType) -> list[object]:
    """The types of the parameters after any `self`, and last of the result."""
    annotations = inspect.get_annotations(function).values()
    return [_type_named(each, function.__module__) or int for each in annotations]


def entries(of: type) -> dict[str, FunctionType]:
    return {name: each for name, each in vars(of).items() if hasattr(each, "is_entry")}


@cache
def _definitions(module: str) -> dict[str, ast.FunctionDef]:
    tree = ast.parse(inspect.getsource(sys.modules[module]))
    owners: list[tuple[str, ast.Module | ast.ClassDef]] = [
        ("", tree),
        *((f"{it.name}.", it) for it in tree.body if isinstance(it, ast.ClassDef)),
    ]
    return {
        prefix + node.name: node
        for prefix, owner in owners
        for node in owner.body
        if isinstance(node, ast.FunctionDef)
    }


def translated(of: type) -> str:
    """A module with one function for each entry, under the entry's own name."""
    w, written = Writer(), set[FunctionType]()
    waiting: list[tuple[FunctionType, type | None]] = [(it, of) for it in entries(of).values()]
    for name, method in entries(of).items():
        types = [part for each in (of, *signature(method)[:-1]) for part in _parts(each)]
        listed = ", ".join(f"{part} %a{number}" for number, part in enumerate(types))
        w.line(f"define i64 @{name}({listed}) nounwind {{")
        result = w.let(f"call fastcc {_RESULT} {_symbol(method)}({listed})")
        value, failed = (w.let(f"extractvalue {_RESULT} {result}, {n}") for n in range(2))
        w.line(f"ret i64 {w.select(failed, FAILED, value)}\n}}")
    while waiting:
        function, owner = waiting.pop()
        if function not in written:
            written.add(function)
            _Function(w, function, waiting).write(owner)
    return w.text()


def _symbol(function: FunctionType) -> str:
    return f'@"{function.__module__.rpartition(".")[2]}.{function.__qualname__}"'


class _Function:
    def __init__(
        self, w: Writer, function: FunctionType, waiting: list[tuple[FunctionType, type | None]]
    ) -> None:
        self._w = w
        self._function = function
        self._waiting = waiting
        self._locals: dict[str, object] = {}
        self._allocas: list[str] = []
        self._loops: list[tuple[str, str]] = []

    def write(self, owner: type | None) -> None:
        w, node = self._w, _definitions(self._function.__module__)[self._function.__qualname__]
        types = [owner] * (owner is not None) + signature(self._function)[:-1]
        given = {arg.arg: of for arg, of in zip(node.args.args, types, strict=True)}
        listed = ", ".join(
            f"{part} %{name}.in{n}"
            for name, of in given.items()
            for n, part in enumerate(_parts(of))
        )
        w.line(f"define internal fastcc {_RESULT} {_symbol(self._function)}({listed}) nounwind {{")
        supply = w.later()
        for name, of in given.items():
            self._set_local(name, Value(of, f"%{name}.in0", f"%{name}.in1"))
        self._block(node.body)
        w.line(f"ret {_RESULT} zeroinitializer\nfailed:\nret {_RESULT} {{i64 0, i1 true}}\n}}")
        supply("\n".join(self._allocas))

    # Statements

    def _block(self, body: Sequence[ast.stmt]) -> None:
        for node in body:
            if isinstance(node, ast.If) and ast.unparse(node.test) == "NATIVE":
                return self._block(node.body)
            try:
                self._statement(node)
            except (KeyError, ValueError, TypeError, AssertionError) as error:
                place = f"{self._function.__module__}:{node.lineno}"
                raise SyntaxError(f"{place}: no kernel can do this: {error!r}") from error

    def _statement(self, node: ast.stmt) -> None:
        w = self._w
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                for target, value in zip(targets, [*map(self._value, values)], strict=True):
                    self._assign(target, value)
            case ast.Assign(targets, e):
                value = self._value(e)
                for target in targets:
                    self._assign(target, value)
            case ast.AugAssign(target, op, e):
                self._assign(target, self._binary(op, self._value(target), self._value(e)))
            case ast.If(test, body, orelse):
                otherwise, end = w.name(), w.name()
                self._unless(test, otherwise)
                self._block(body)
                self._go(end, otherwise)
                self._block(orelse)
                self._go(end, end)
            case ast.While(test, body, []):
                start, end = w.name(), w.name()
                self._go(start, start)
                self._unless(test, end)
                self._loop(body, start, end)
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), bounds), body, []):
                self._for(name, [self._value(each).term for each in bounds], body)
            case ast.Break() | ast.Continue():
                self._go(self._loops[-1][isinstance(node, ast.Break)], w.name())
            case ast.Return(result):
                self._return(Value(int, 0) if result is None else self._value(result))
            case ast.Raise():
                self._go("failed", w.name())
            case ast.Expr(ast.Constant()) | ast.Pass():
                pass
            case ast.Expr(e):
                self._value(e)
            case _:
                raise ValueError(ast.unparse(node))

    def _go(self, target: str, following: str) -> None:
        self._w.jump(target)
        self._w.label(following)

    def _unless(self, test: ast.expr, target: str) -> None:
        value = self._value(test)
        assert value.of is int
        self._w.jump_if(self._w.test("eq", value.term, 0), target)

    def _loop(self, body: Sequence[ast.stmt], start: str, end: str) -> None:
        self._loops.append((start, end))
        self._block(body)
        self._loops.pop()
        self._go(start, end)

    def _for(self, name: str, bounds: list[Term], body: Sequence[ast.stmt]) -> None:
        """A step that is no constant must be above 0."""
        w = self._w
        first, stop, step = [*[0] * (len(bounds) == 1), *bounds, 1][:3]
        counter, start, end = w.name(), w.name(), w.name()
        self._set_local(counter, Value(int, first))
        self._go(start, start)
        index = self._local(counter)
        falling = isinstance(step, int) and step < 0
        w.jump_if(w.test("sle" if falling else "sge", index.term, stop), end)
        self._set_local(name, index)
        self._set_local(counter, Value(int, w.op("add nsw", index.term, step)))
        self._loop(body, start, end)

    def _return(self, value: Value) -> None:
        w, term = self._w, value.term
        if signature(self._function)[-1] is float:
            term = w.let(f"bitcast double {self._real(value)} to i64")
        w.line(f"ret {_RESULT} {w.let(f'insertvalue {_RESULT} zeroinitializer, i64 {term}, 0')}")
        w.label(w.name())

    # Places

    def _set_local(self, name: str, value: Value) -> None:
        if name not in self._locals:
            self._locals[name] = value.of
            self._allocas += [f"%{name}.{n} = alloca {p}" for n, p in enumerate(_parts(value.of))]
        self._store(self._locals[name], self._slots(name), value)

    def _slots(self, name: str) -> list[str]:
        return [f"%{name}.0", f"%{name}.1"]

    def _local(self, name: str) -> Value:
        return self._load(self._locals[name], self._slots(name))

    def _load(self, of: object, places: Sequence[str]) -> Value:
        pairs = zip(_parts(of), places, strict=False)
        return Value(of, *(self._w.let(f"load {part}, ptr {place}") for part, place in pairs))

    def _store(self, of: object, places: Sequence[str], value: Value) -> None:
        terms = [self._real(value)] if of is float else [value.term, value.length]
        assert of in (float, value.of), f"{value.of} is not {of}"
        for part, place, term in zip(_parts(of), places, terms, strict=False):
            self._w.line(f"store {part} {term}, ptr {place}")

    def _place(self, node: ast.Attribute | ast.Subscript) -> tuple[object, list[str]]:
        """Each field, and each type of element, is memory that no other overlaps."""
        w, owner = self._w, self._value(node.value)
        if isinstance(node, ast.Attribute):
            assert isinstance(owner.of, type)
            word, of = fields(owner.of)[node.attr]
            tag = w.tag((owner.of, node.attr))
            return of, [w.address(str(owner.term), word + n) + tag for n in range(len(_parts(of)))]
        index, element = self._value(node.slice).term, _ELEMENTS[owner.of]
        w.jump_if(w.test("uge", index, owner.length), "failed", rarely=True)
        place = w.let(f"getelementptr {element}, ptr {owner.term}, i64 {index}") + w.tag(element)
        return {"i64": int, "double": float}.get(element, owner.of), [place]

    def _assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self._set_local(target.id, value)
        else:
            assert isinstance(target, ast.Attribute | ast.Subscript)
            of, places = self._place(target)
            if of is Floats and isinstance(target, ast.Subscript):
                narrow = self._w.let(f"fptrunc double {self._real(value)} to float")
                self._w.line(f"store float {narrow}, ptr {places[0]}")
            elif of is Bytes and isinstance(target, ast.Subscript):
                self._w.line(
                    f"store i8 {self._w.let(f'trunc i64 {value.term} to i8')}, ptr {places[0]}"
                )
            else:
                self._store(of, places, value)

    def _global(self, node: ast.expr) -> object:
        """What a name outside the function means, after a module's or an enum's dot too."""
        match node:
            case ast.Name(name) if name not in self._locals:
                return self._function.__globals__.get(name, name)
            case ast.Attribute(owner, name) if isinstance(
                outer := self._global(owner), ModuleType | type
            ):
                return getattr(outer, name)
        return None

    # Expressions

    def _value(self, node: ast.expr) -> Value:
        w = self._w
        match node, node.value if isinstance(node, ast.Constant) else self._global(node):
            case _, int(number):
                return Value(int, int(number))
            case _, float(number):
                return Value(float, f"0x{struct.pack('>d', number).hex()}")
            case ast.Name(name), _:
                return self._local(name)
            case ((ast.Attribute() | ast.Subscript()) as place, _):
                of, places = self._place(place)
                if of is Floats and isinstance(place, ast.Subscript):
                    narrow = w.let(f"load float, ptr {places[0]}")
                    return Value(float, w.let(f"fpext float {narrow} to double"))
                return self._load(of, places)
            case ast.BinOp(left, op, right), _:
                return self._binary(op, self._value(left), self._value(right))
            case ast.UnaryOp(ast.Not(), operand), _:
                return self._compared(ast.Eq(), self._value(operand), Value(int, 0))
            case ast.UnaryOp(ast.USub(), operand), _:
                value = self._value(operand)
                if isinstance(value.term, int):
                    return Value(int, -value.term)
                return self._binary(ast.Sub(), Value(int, 0), value)
            case ast.Compare(left, [ast.In()], [ast.Tuple(items)]), _:
                equal: list[ast.expr] = [ast.Compare(left, [ast.Eq()], [each]) for each in items]
                return self._value(ast.BoolOp(ast.Or(), equal))
            case ast.Compare(left, [test], [right]), _:
                return self._compared(test, self._value(left), self._value(right))
            case ast.Compare(left, tests, rights), _:
                pairs = zip([left, *rights], tests, rights, strict=False)
                return self._value(
                    ast.BoolOp(ast.And(), [ast.Compare(a, [t], [b]) for a, t, b in pairs])
                )
            case ast.BoolOp(logic, operands), _:
                result, end = w.name(), w.name()
                for each in operands:
                    self._set_local(result, value := self._value(each))
                    w.jump_if(
                        w.test("eq" if isinstance(logic, ast.And) else "ne", value.term, 0), end
                    )
                self._go(end, end)
                return self._local(result)
            case ast.IfExp(condition, then, otherwise), _:
                target = ast.Name(w.name())
                self._statement(
                    ast.If(condition, [_setting(target, then)], [_setting(target, otherwise)])
                )
                return self._local(target.id)
            case ast.Call(callee, args, []), _:
                return self._call(callee, args)
        raise ValueError(ast.unparse(node))

    def _real(self, value: Value) -> Term:
        return (
            value.term if value.of is float else self._w.let(f"sitofp i64 {value.term} to double")
        )

    def _binary(self, op: ast.operator, a: Value, b: Value) -> Value:
        w = self._w
        if float in (a.of, b.of) or isinstance(op, ast.Div):
            return Value(float, w.let(f"{_REAL[type(op)]} double {self._real(a)}, {self._real(b)}"))
        if isinstance(op, ast.FloorDiv | ast.Mod):
            # Python and the processor agree only where neither number is negative.
            wrong = w.let(f"or i1 {w.test('slt', a.term, 0)}, {w.test('sle', b.term, 0)}")
            w.jump_if(wrong, "failed", rarely=True)
            return Value(int, w.op("urem" if isinstance(op, ast.Mod) else "udiv", a.term, b.term))
        return Value(int, w.op(_WHOLE[type(op)], a.term, b.term))

    def _truth(self, test: ast.cmpop, a: Value, b: Value) -> str:
        whole, real = _TESTS[type(test)]
        if float in (a.of, b.of):
            return self._w.let(f"fcmp {real} double {self._real(a)}, {self._real(b)}")
        return self._w.test(whole, a.term, b.term)

    def _compared(self, test: ast.cmpop, a: Value, b: Value) -> Value:
        return Value(int, self._w.let(f"zext i1 {self._truth(test, a, b)} to i64"))

    def _call(self, callee: ast.expr, nodes: Sequence[ast.expr]) -> Value:
        w, function, owner = self._w, self._global(callee), None
        args: list[Value] = []
        if function is None:
            assert isinstance(callee, ast.Attribute)
            args.append(self._value(callee.value))
            assert isinstance(args[0].of, type)
            owner, function = args[0].of, getattr(args[0].of, callee.attr)
        args += map(self._value, nodes)
        if (value := self._intrinsic(function, args)) is not None:
            return value
        assert isinstance(function, FunctionType), function
        self._waiting.append((function, owner))
        *wanted, result = [owner] * (owner is not None) + signature(function)
        listed = ", ".join(self._arguments(wanted, args))
        both = w.let(f"call fastcc {_RESULT} {_symbol(function)}({listed})")
        w.jump_if(w.let(f"extractvalue {_RESULT} {both}, 1"), "failed", rarely=True)
        term = w.let(f"extractvalue {_RESULT} {both}, 0")
        return Value(result, w.let(f"bitcast i64 {term} to double") if result is float else term)

    def _arguments(self, wanted: Sequence[object], args: Sequence[Value]) -> Iterator[str]:
        for of, arg in zip(wanted, args, strict=True):
            assert of in (float, arg.of), f"{arg.of} is not {of}"
            terms = [self._real(arg)] if of is float else [arg.term, arg.length]
            yield from (f"{part} {term}" for part, term in zip(_parts(of), terms, strict=False))

    def _intrinsic(self, function: object, args: Sequence[Value]) -> Value | None:
        w, terms = self._w, [arg.term for arg in args]
        match function:
            case "len":
                return Value(int, args[0].length)
            case "float":
                return Value(float, self._real(args[0]))
            case "int" if args[0].of is float:
                return Value(int, w.let(f"fptosi double {terms[0]} to i64"))
            case "int":
                return args[0]
            case "abs":
                return self._intrinsic(
                    "max", [*args, self._binary(ast.Sub(), Value(int, 0), *args)]
                )
            case "min" | "max":
                a, b = args
                assert a.of is b.of
                truth, part = (
                    self._truth(ast.Lt() if function == "min" else ast.Gt(), b, a),
                    _parts(a.of)[0],
                )
                return Value(a.of, w.let(f"select i1 {truth}, {part} {b.term}, {part} {a.term}"))
            case math.log | math.sqrt if callable(function):
                name = f"@llvm.{function.__name__}.f64"
                return Value(float, w.let(f"call double {name}(double {self._real(args[0])})"))
            case kernel.following:
                return Value(int, w.op("add", terms[0], rng.signed(rng.GAMMA)))
            case kernel.below:
                return Value(int, w.pick(*terms)[1])
            case kernel.mixed:
                return Value(int, w.output(*terms))
            case kernel.copy:
                to, origin = (self._stretch(args[n], terms[n + 1], terms[4]) for n in (0, 2))
                w.copy(to, origin, terms[4])
            case kernel.clear:
                w.clear(
                    self._stretch(args[0], terms[1], terms[2]),
                    terms[2],
                    _SIZES[_ELEMENTS[args[0].of]],
                )
            case kernel.call:
                target = w.let(f"inttoptr i64 {terms[0]} to ptr")
                listed = f"ptr {terms[1]}, ptr {terms[2]}, i64 {terms[3]}, i64 {terms[4]}"
                return Value(int, w.let(f"call i64 {target}({listed})"))
            case _:
                return None
        return Value(int, 0)

    def _stretch(self, array: Value, start: Term, count: Term) -> str:
        w = self._w
        w.jump_if(w.test("ugt", start, array.length), "failed", rarely=True)
        w.jump_if(w.test("ugt", count, w.op("sub", array.length, start)), "failed", rarely=True)
        return w.let(f"getelementptr {_ELEMENTS[array.of]}, ptr {array.term}, i64 {start}")


def _setting(target: ast.expr, value: ast.expr) -> ast.stmt:
    return ast.Assign([target], value, lineno=value.lineno)

"""Writes LLVM IR as text. Only numbers go into it: no name or message of a ruleset does."""

from collections.abc import Callable
from functools import partial

from .. import rng

Term = int | str

_INTRINSICS = """
declare {i64, i1} @llvm.sadd.with.overflow.i64(i64, i64)
declare {i64, i1} @llvm.ssub.with.overflow.i64(i64, i64)
declare {i64, i1} @llvm.smul.with.overflow.i64(i64, i64)
declare double @llvm.log.f64(double)
declare double @llvm.sqrt.f64(double)
declare ptr @llvm.frameaddress.p0(i32)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
!0 = !{!"branch_weights", i32 1, i32 100000}
!1 = !{!"words"}
"""


class Writer:
    """Terms are 64-bit numbers, unless a method says that one is a truth value."""

    def __init__(self) -> None:
        self._lines = [_INTRINSICS]
        self._names = 0
        self._parts: dict[object, int] = {}
        self.line = self._lines.append

    def text(self) -> str:
        tags = (
            f'!{n} = !{{!"p{n}", !1, i64 0}}\n!{n + 1} = !{{!{n}, !{n}, i64 0}}'
            for n in self._parts.values()
        )
        return "\n".join([*self._lines, *tags])

    def name(self) -> str:
        self._names += 1
        return f"t{self._names}"

    def let(self, value: str) -> str:
        self._names += 1
        self.line(f"%t{self._names} = {value}")
        return f"%t{self._names}"

    def op(self, name: str, a: Term, b: Term) -> str:
        return self.let(f"{name} i64 {a}, {b}")

    def test(self, how: str, a: Term, b: Term) -> str:
        """A truth value."""
        return self.let(f"icmp {how} i64 {a}, {b}")

    def select(self, truth: str, a: Term, b: Term) -> str:
        return self.let(f"select i1 {truth}, i64 {a}, i64 {b}")

    def address(self, base: str, offset: int, index: Term = 0) -> str:
        if isinstance(index, int):
            return self.let(f"getelementptr i64, ptr {base}, i64 {offset + index}")
        return self.let(f"getelementptr i64, ptr {base}, i64 {self.op('add', index, offset)}")

    def load(self, base: str, offset: int, index: Term = 0) -> str:
        """The words from one `offset` on are a part that no other offset reaches into."""
        address = self.address(base, offset, index)
        return self.let(f"load i64, ptr {address}{self.tag((base, offset))}")

    def store(self, value: Term, base: str, offset: int, index: Term = 0) -> None:
        address = self.address(base, offset, index)
        self.line(f"store i64 {value}, ptr {address}{self.tag((base, offset))}")

    def tag(self, part: object) -> str:
        """Ends a load or a store, and promises that no other part shares its memory."""
        return f", !tbaa !{self._parts.setdefault(part, 2 + 2 * len(self._parts)) + 1}"

    def later(self) -> Callable[[str], None]:
        """Keeps a place for lines that are not known yet."""
        self.line("")
        return partial(self._lines.__setitem__, len(self._lines) - 1)

    def get(self, local: str) -> str:
        return self.let(f"load i64, ptr %{local}")

    def set(self, local: str, value: Term) -> None:
        self.line(f"store i64 {value}, ptr %{local}")

    def local(self, local: str, value: Term) -> None:
        self.line(f"%{local} = alloca i64")
        self.set(local, value)

    def label(self, label: str) -> None:
        self.line(f"{label}:")

    def jump(self, label: str) -> None:
        self.line(f"br label %{label}")

    def jump_if(self, truth: str, label: str, *, rarely: bool = False) -> None:
        following = self.name()
        self.line(f"br i1 {truth}, label %{label}, label %{following}{', !prof !0' * rarely}")
        self.label(following)

    def switch(self, value: Term, cases: dict[int, str], otherwise: str) -> None:
        listed = " ".join(f"i64 {number}, label %{label}" for number, label in cases.items())
        self.line(f"switch i64 {value}, label %{otherwise} [{listed}]")

    def copy(self, to: str, start: str, words: Term) -> None:
        size = self.op("mul", words, 8)
        self.line(f"call void @llvm.memmove.p0.p0.i64(ptr {to}, ptr {start}, i64 {size}, i1 0)")

    def clear(self, start: str, count: Term, bytes_each: int = 8) -> None:
        size = self.op("mul", count, bytes_each)
        self.line(f"call void @llvm.memset.p0.i64(ptr {start}, i8 0, i64 {size}, i1 0)")

    def stack_address(self) -> str:
        return self.let(f"ptrtoint ptr {self.let('call ptr @llvm.frameaddress.p0(i32 0)')} to i64")

    def output(self, seed: Term, index: Term) -> str:
        """As `generator.output`."""
        steps = self.op("mul", self.op("add", index, 1), rng.signed(rng.GAMMA))
        mixed = self.op("add", seed, steps)
        for shift, factor in rng.MIXERS:
            mixed = self.op("xor", mixed, self.op("lshr", mixed, shift))
            mixed = self.op("mul", mixed, rng.signed(factor))
        return self.op("xor", mixed, self.op("lshr", mixed, rng.LAST_SHIFT))

    def pick(self, seed: Term, count: Term) -> tuple[str, str]:
        """As `generator.pick`."""
        wide = [self.let(f"zext i64 {term} to i128") for term in (self.output(seed, 0), count)]
        product = self.let(f"mul i128 {wide[0]}, {wide[1]}")
        picked = self.let(f"trunc i128 {self.let(f'lshr i128 {product}, 64')} to i64")
        return self.op("add", seed, rng.signed(rng.GAMMA)), picked

"""Prints the expressions of one function as WebAssembly text. Every value is an i64."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import count
from typing import Protocol, assert_never

from houserule.dsl.text import limits
from houserule.interpreter.backends.wasm import support
from houserule.interpreter.backends.wasm.memory_map import CELL, LIST_HEAD, MemoryMap, words_of_list
from houserule.interpreter.ir import arithmetic
from houserule.interpreter.ir import nodes as n
from houserule.interpreter.ir.nodes import Const, Expr, Function, Prim, Var
from houserule.interpreter.ir.operations import (
    BOOL,
    INT,
    INTS,
    ROW,
    ROWS,
    TABLE,
    Fault,
    Op,
    Register,
)
from houserule.interpreter.state import UNKNOWN, Column

_COMPARISONS = {
    Op.EQ: "eq",
    Op.NE: "ne",
    Op.LT: "lt_s",
    Op.LE: "le_s",
    Op.GT: "gt_s",
    Op.GE: "ge_s",
}
_KERNELS = {
    Op.DIVIDE: "divide",
    Op.DIVIDE_UP: "divide_up",
    Op.SORTED: "sort",
    Op.WITHOUT: "without",
    Op.PREFIX: "prefix",
    Op.CONTAINS: "contains",
    Op.DISTINCT: "distinct",
    Op.ENTRY: "entry",
}
# A sum is checked to fit 64 bits less these, so that this many of them can be added unchecked.
_SPARE_BITS = 13
_MOST_TERMS = 2 ** (_SPARE_BITS - 1)
# Adding so little at each step cannot reach 64 bits in any fight.
_SMALL = 1_024
_LIST_ROOM = 46
_LARGEST_BRANCHLESS = 6
# A ladder gets a table for dice of fewer sides than this, and for up to so many steps either way.
_TABLED_SIDES, _TABLED_STEPS = 32, 3


class Program(Protocol):
    memory: MemoryMap
    # The columns that may hold an unknown value.
    guarded: set[Column]

    def name(self, function: Function) -> str: ...
    def kernel(self, name: str) -> str: ...
    def site(self, rules: tuple[object, ...]) -> int: ...
    def constant(self, words: Sequence[int]) -> int: ...


def number(value: int) -> str:
    return f"(i64.const {int(value)})"


def word_at(address: int) -> str:
    return f"(i64.load (i32.const {address}))"


def load(address: str, offset: int = 0) -> str:
    return f"(i64.load offset={offset} (i32.wrap_i64 {address}))"


def store(address: str, offset: int, value: str) -> str:
    return f"(i64.store offset={offset} (i32.wrap_i64 {address}) {value})"


def index_into(items: str, index: str) -> str:
    return f"(i64.add {items} (i64.shl {index} {number(3)}))"


def allocates(expr: Expr) -> bool:
    """Whether this one node leaves a new list in the arena."""
    is_made = isinstance(expr, n.Call) or (isinstance(expr, Prim) and expr.op is not Op.SELECT)
    is_state = isinstance(expr, Prim) and expr.op in (Op.LINEUP, Op.ORDER)
    return expr.type in (INTS, ROWS) and is_made and not is_state


class Expressions:
    def __init__(self, program: Program) -> None:
        self._program, self._memory = program, program.memory
        self.locals: dict[Var, str] = {}
        # The rules that the code in hand is inside.
        self.sites: tuple[object, ...] = ()
        self._labels = count()

    def local(self, var: Var | None = None) -> str:
        return self.locals.setdefault(var or Var(INT), f"$v{len(self.locals)}")

    def set(self, var: Var, value: str = "") -> str:
        return f"(local.set {self.local(var)} {value})"

    def label(self) -> str:
        return f"$l{next(self._labels)}"

    def kernel(self, name: str, *args: str) -> str:
        return f"(call {self._program.kernel(name)} {' '.join(args)})"

    def stop(self, why: int) -> str:
        return self.kernel("stop", number(why)) + "(unreachable)"

    def trap(self, fault: Fault) -> str:
        site = number(self._program.site(self.sites))
        return (
            self.kernel("trap", number(fault.value), site, "(local.get $sites)") + "(unreachable)"
        )

    def trap_if(self, test: str, fault: Fault) -> str:
        return f"(if {test} (then {self.trap(fault)}))"

    def call(self, function: Function, args: Sequence[Expr]) -> str:
        """The site is noted last, since working out the arguments may note others."""
        values, sites = "".join(map(self.value, args)), "(local.get $sites)"
        if function.has_effect or not function.is_formula:
            values += store(sites, 0, number(self._program.site(self.sites)))
        return f"(i64.add {sites} {number(CELL)}){values}(call {self._program.name(function)})"

    def _kept(self, value: str, use: Callable[[str], str]) -> str:
        """For a value that is needed more than once."""
        name = self.local()
        return f"(block (result i64) (local.set {name} {value}) {use(f'(local.get {name})')})"

    # ------------------------------------------------------------ Tests

    def jump_if(self, test: Expr, truth: bool, label: str) -> str:
        if isinstance(test, Prim):
            if test.op is Op.NOT:
                return self.jump_if(test.args[0], not truth, label)
            if test.op is (Op.OR if truth else Op.AND):
                return "".join(self.jump_if(arg, truth, label) for arg in test.args)
            if test.op in (Op.AND, Op.OR):
                past = self.label()
                early = "".join(self.jump_if(arg, not truth, past) for arg in test.args[:-1])
                return f"(block {past} {early}{self.jump_if(test.args[-1], truth, label)})"
        condition = self._condition(test)
        return f"(br_if {label} {condition if truth else f'(i32.eqz {condition})'})"

    def without_branches(self, test: Expr) -> str | None:
        """An i32 for which every part is worked out, if that is cheap and harmless."""
        parts = test.args if isinstance(test, Prim) and test.op is Op.AND else (test,)
        if not all(map(self._is_cheap, parts)):
            return None
        return reduce(lambda one, other: f"(i32.and {one}{other})", map(self._condition, parts))

    def _condition(self, test: Expr) -> str:
        """An i32."""
        if isinstance(test, Prim) and test.op in _COMPARISONS:
            return f"(i64.{_COMPARISONS[test.op]} {''.join(map(self.value, test.args))})"
        return f"(i32.wrap_i64 {self.value(test)})"

    # ------------------------------------------------------------ Values

    def value(self, expr: Expr) -> str:
        match expr:
            case Var():
                return f"(local.get {self.local(expr)})"
            case Prim():
                return self._primitive(expr)
            case Const():
                return self._constant(expr)
            case n.Load():
                return self._load(expr)
            case n.Call():
                return f"(block (result i64) {self.call(expr.function, expr.args)})"
            case n.Get():
                if expr.register is Register.CANCELLING:
                    return "(global.get $cancelling)"
                return word_at(self._memory.registers + CELL * expr.register)
            case n.Trace():
                raise AssertionError("Traces are dropped before native code is printed.")
            case _:
                assert_never(expr)

    def _constant(self, const: Const) -> str:
        if const.type is ROW:
            return number(self._memory.game * const.value)
        if const.type in (INT, BOOL):
            # Folding can sum constants past what a sum may be.
            is_huge = const.type is INT and abs(const.value) >= 2**62
            return self.stop(support.NO_ROOM) if is_huge else number(const.value)
        words = self._memory.words_of_table if const.type is TABLE else words_of_list
        return number(self._program.constant(words(const.value)))

    def _load(self, cell: n.Load) -> str:
        row, offset = self.value(cell.args[0]), self._memory.offsets[cell.column]
        if cell.type is TABLE:
            return f"(i64.add {row} {number(offset)})"
        if cell.column not in self._program.guarded:
            return load(row, offset)

        def checked(value: str) -> str:
            needed = self.kernel("needed", value, number(offset // CELL))
            return f"(if (i64.le_s {value} {number(UNKNOWN)}) (then {needed}(unreachable))) {value}"

        return self._kept(load(row, offset), checked)

    def _primitive(self, prim: Prim) -> str:
        memory, op = self._memory, prim.op
        if op in _COMPARISONS:
            return f"(i64.extend_i32_u {self._condition(prim)})"
        if op is Op.SELECT:
            return self._select(prim)
        if op in (Op.AND, Op.OR):
            done, fails = self.label(), self.label()
            holds = f"{self.jump_if(prim, False, fails)}(br {done} {number(1)})"
            return f"(block {done} (result i64) (block {fails} {holds}) {number(0)})"
        args = [*map(self.value, prim.args)]
        match op:
            case Op.ADD | Op.SUBTRACT:
                return self._sum(prim, args)
            case Op.MIN | Op.MAX:
                return f"(block (result i64) {args[0]}{''.join(map(self._extreme(op), args[1:]))})"
            case Op.BIT_OR | Op.BIT_AND:
                operator = f"(i64.{op.removeprefix('bit_')})"
                return f"(block (result i64) {args[0]}{''.join(a + operator for a in args[1:])})"
            case Op.NOT:
                return f"(i64.xor {args[0]} {number(1)})"
            case Op.AS_INT:
                return args[0]
            case Op.ABS:
                return self._kept(args[0], _magnitude)
            case Op.MULTIPLY | Op.LIMITED:
                return self._product(prim, *args)
            case Op.STEP:
                return self._step(prim.args[0], *args)
            case Op.PACK:
                return f"(i64.add (i64.mul {args[0]} {args[1]}) {args[2]})"
            case Op.CREATURE:
                return f"(i64.mul {args[0]} {number(memory.stride)})"
            case Op.SIDE:
                return (
                    f"(i64.add (i64.mul {args[0]} {number(memory.stride)}) {number(memory.sides)})"
                )
            case Op.LINEUP | Op.ORDER:
                return number(memory.lineup if op is Op.LINEUP else memory.order)
            case Op.POLICY:
                return load(index_into(number(memory.policy), args[0]))
            case Op.LENGTH:
                return load(args[0])
            case Op.ITEM:
                return load(index_into(*args), LIST_HEAD)
            case Op.COPY:
                return self._kept(
                    args[0], lambda items: self.kernel("with_room", items, load(items))
                )
            case Op.LIST:
                return self._list(args)
            case Op.WITH_ENTRY | Op.COUNTED_DOWN:
                raise AssertionError("A changed table is only ever stored where it came from.")
        return self.kernel(_KERNELS[op], *args)

    def _sum(self, prim: Prim, args: list[str]) -> str:
        def checked(value: str) -> str:
            half = 2 ** (63 - _SPARE_BITS)
            return f"(if {_is_outside(value, half)} (then {self.stop(support.NO_ROOM)})) {value}"

        operator, text = "(i64.add)" if prim.op is Op.ADD else "(i64.sub)", args[0]
        large = sum(not (isinstance(a, Const) and abs(a.value) <= _SMALL) for a in prim.args)
        for start in range(1, len(args), _MOST_TERMS - 1):
            terms = "".join(arg + operator for arg in args[start : start + _MOST_TERMS - 1])
            text = f"(block (result i64) {text}{terms})"
            text = self._kept(text, checked) if large > 1 else text
        return text

    def _extreme(self, op: Op) -> Callable[[str], str]:
        """Text that takes the value on the stack and another, and leaves the least or the most."""
        one, other = self.local(), self.local()
        both = f"(local.get {one})(local.get {other})"
        choice = f"(select {both} (i64.{'lt_s' if op is Op.MIN else 'gt_s'} {both}))"
        return lambda arg: f"{arg}(local.set {other})(local.set {one}){choice}"

    def _product(self, prim: Prim, left: str, right: str = number(1)) -> str:
        """As floats it cannot wrap, and is exact anywhere near the limit."""
        factor = prim.args[-1] if prim.op is Op.MULTIPLY else Const(INT, 1)
        names = self.local(), self.local()
        gets = [f"(local.get {name})" for name in names]
        size = f"(f64.abs (f64.mul {''.join(f'(f64.convert_i64_s {each})' for each in gets)}))"
        is_over = f"(f64.gt {size} (f64.const {limits.NUMBER}))"
        if isinstance(factor, Const) and factor.value:
            is_over = _is_outside(gets[0], limits.NUMBER // abs(factor.value))
        check = self.trap_if(is_over, Fault.NUMBER)
        sets = f"(local.set {names[0]} {left})(local.set {names[1]} {right})"
        return f"(block (result i64) {sets}{check}(i64.mul {''.join(gets)}))"

    def _step(self, ladder: Expr, *args: str) -> str:
        if not isinstance(ladder, Const):
            return self.kernel("step", *args)
        steps = range(-_TABLED_STEPS, _TABLED_STEPS + 1)
        rungs = [arithmetic.step(ladder.value, s, by) for by in steps for s in range(_TABLED_SIDES)]
        middle = self._program.constant(rungs) + CELL * _TABLED_SIDES * _TABLED_STEPS
        names = self.local(), self.local()
        sides, by = (f"(local.get {name})" for name in names)
        is_far = f"(i32.or (i64.ge_u {sides} {number(_TABLED_SIDES)}) {_is_outside(by, steps[-1])})"
        index = f"(i64.add (i64.mul {by} {number(_TABLED_SIDES)}) {sides})"
        climbed, found = self.kernel("step", args[0], sides, by), index_into(number(middle), index)
        sets = f"(local.set {names[0]} {args[1]})(local.set {names[1]} {args[2]})"
        choice = f"(if (result i64) {is_far} (then {climbed}) (else {load(found)}))"
        return f"(block (result i64) {sets}{choice})"

    def _list(self, args: list[str]) -> str:
        def filled(items: str) -> str:
            stores = (store(items, LIST_HEAD + CELL * at, arg) for at, arg in enumerate(args))
            return f"{''.join(stores)}{store(items, 0, number(len(args)))}{items}"

        return self._kept(self.kernel("new_list", number(max(len(args), _LIST_ROOM))), filled)

    def _is_cheap(self, expr: Expr) -> bool:
        if isinstance(expr, n.Load):
            return isinstance(expr.args[0], Var) and expr.column not in self._program.guarded
        if isinstance(expr, Prim):
            return expr.op in _COMPARISONS and all(map(self._is_cheap, expr.args))
        return isinstance(expr, Var | Const | n.Get)

    def _select(self, prim: Prim) -> str:
        pairs = list(zip(prim.args[:-1:2], prim.args[1::2], strict=True))
        default = self.value(prim.args[-1])
        # A branch on a die is mispredicted half the time, so cheap values are all worked out.
        if len(pairs) <= _LARGEST_BRANCHLESS and all(map(self._is_cheap, prim.args)):

            def choose(otherwise: str, pair: tuple[Expr, Expr]) -> str:
                return f"(select {self.value(pair[1])} {otherwise} {self._condition(pair[0])})"

            return reduce(choose, reversed(pairs), default)
        done, cases = self.label(), []
        for test, value in pairs:
            past = self.label()
            cases.append(
                f"(block {past} {self.jump_if(test, False, past)}(br {done} {self.value(value)}))"
            )
        return f"(block {done} (result i64) {''.join(cases)}{default})"


def _magnitude(value: str) -> str:
    return f"(select {value} (i64.sub {number(0)} {value}) (i64.ge_s {value} {number(0)}))"


def _is_outside(value: str, most: int) -> str:
    """Whether it is further from 0 than that."""
    return f"(i64.gt_u (i64.add {value} {number(most)}) {number(2 * most)})"

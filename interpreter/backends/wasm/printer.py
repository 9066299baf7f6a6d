"""Prints the functions of a specialised program as WebAssembly text.

Each first takes `$sites`: the address at which it notes the site of a call or a trap.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import assert_never

from houserule.dsl.text import limits
from houserule.interpreter.backends.wasm import dice, support
from houserule.interpreter.backends.wasm.expressions import (
    Expressions,
    allocates,
    index_into,
    load,
    number,
    store,
    word_at,
)
from houserule.interpreter.backends.wasm.memory_map import (
    CELL,
    LIST_HEAD,
    ROW_COUNT,
    STEP_LIMIT,
    MemoryMap,
)
from houserule.interpreter.backends.wasm.plain_die import plain_die
from houserule.interpreter.ir import fold
from houserule.interpreter.ir import nodes as n
from houserule.interpreter.ir.nodes import Block, Function, Prim, Var
from houserule.interpreter.ir.operations import (
    INTS,
    ROW,
    ROWS,
    TABLE,
    Fault,
    Instruction,
    Op,
    Register,
)
from houserule.interpreter.passes.known_tests import without_known_tests
from houserule.interpreter.state import Cell, Column, Sheet

_LISTS = (INTS, ROWS)
_NOTES = {ROW: "note_row", ROWS: "note_rows", INTS: "note_numbers"}


class Printer:
    def __init__(
        self,
        memory: MemoryMap,
        row_for: Callable[[Sheet], Sequence[Cell]],
        rolling: Collection[Function] | None = None,
        guarded: Collection[Column] = (),
        counts_steps: bool = True,
    ) -> None:
        """With `rolling`, the functions that may roll, it prints code for the solver."""
        self.memory, self.row_for = memory, row_for
        self.rolling, self.guarded, self.counts_steps = rolling, set(guarded), counts_steps
        self.kernels: set[str] = set()
        self.sites: dict[tuple[object, ...], int] = {}
        self.places = 0
        self._names: dict[Function, str] = {}
        self._constants: dict[tuple[int, ...], int] = {}

    def name(self, function: Function) -> str:
        return self._names.setdefault(function, f"$f{len(self._names)}")

    def kernel(self, name: str) -> str:
        self.kernels.add(name)
        return f"${name}"

    def site(self, rules: tuple[object, ...]) -> int:
        return self.sites.setdefault(rules, len(self.sites))

    def constant(self, words: Sequence[int]) -> int:
        if tuple(words) not in self._constants:
            self._constants[tuple(words)] = self.memory.constant(list(words))
        return self._constants[tuple(words)]

    def function(self, function: Function) -> str:
        return _Function(self, function).text()


class _Function:
    def __init__(self, program: Printer, function: Function) -> None:
        self._program, self._memory, self._function = program, program.memory, function
        self._exprs = Expressions(program)
        self._loops: list[str] = []
        everything = list(n.statements(function.body))
        enlisting = (
            s for s in everything if isinstance(s, n.Do) and s.instruction is Instruction.ENLIST
        )
        self._enlisted = {statement.args[0] for statement in enlisting}

    def text(self) -> str:
        function, exprs = self._function, self._exprs
        params = "".join(f"(param {exprs.local(param)} i64)" for param in function.params)
        results = f"(result{' i64' * len(function.results)})"
        body = self._block(without_known_tests(function.body))
        body = f"(block $return {results} {body}{'(unreachable)' * bool(function.results)})"
        if not set(function.results) & {*_LISTS} and self._allocates(function.body):
            body = self._releasing(body)
        locals = list(exprs.locals.values())[len(function.params) :]
        declared = "".join(f"(local {name} i64)" for name in locals)
        name = self._program.name(function)
        return f"(func {name} (param $sites i64){params}{results}{declared}\n{body})\n"

    # ------------------------------------------------------------ The arena

    def _allocates(self, block: Block) -> bool:
        for statement in n.statements(block):
            is_throw = isinstance(statement, n.Roll) and not _is_one_die(statement)
            is_new = isinstance(statement, n.Do) and statement.instruction is Instruction.NEW
            gets_list = any(var.type in _LISTS for var in getattr(statement, "results", ()))
            if is_throw or is_new or gets_list:
                return True
            if any(map(allocates, n.subexpressions(n.operands(statement)))):
                return True
        return False

    def _releasing(self, text: str) -> str:
        mark = self._exprs.local()
        release = f"(global.set $arena_top (local.get {mark}))"
        return f"(local.set {mark} (global.get $arena_top)){text}{release}"

    def _loop(self, body: Block, is_over: str = "", start: str = "", step: str = "") -> str:
        """What a pass makes is released, unless it may have been put in a list from outside."""
        exprs = self._exprs
        self._loops.append(done := exprs.label())
        text, again = self._block(body), exprs.label()
        self._loops.pop()
        if self._allocates(body) and not _changes_outer_list(body):
            text = self._releasing(text)
        if not is_over:
            return f"(block {done} (loop {again} {start}{text}(br {again})))"
        repeat = f"(br_if {again} (i32.eqz {is_over}))"
        return f"(block {done} (br_if {done} {is_over})(loop {again} {start}{text}{step}{repeat}))"

    # ------------------------------------------------------------ Statements

    def _block(self, block: Block) -> str:
        return "\n".join(map(self._statement, block))

    def _statement(self, statement: n.Statement) -> str:
        exprs, value = self._exprs, self._exprs.value
        match statement:
            case n.If():
                done, otherwise = exprs.label(), exprs.label()
                then = exprs.jump_if(statement.test, False, otherwise) + self._block(statement.then)
                if not statement.otherwise:
                    return f"(block {otherwise} {then})"
                rest = self._block(statement.otherwise)
                return f"(block {done} (block {otherwise} {then}(br {done})){rest})"
            case n.Let() | n.Assign():
                return self._exprs.set(statement.var, value(statement.value))
            case n.Eval():
                return f"(drop {value(statement.value)})"
            case n.Store():
                return self._store(statement)
            case n.Put():
                if statement.register is Register.CANCELLING:
                    return f"(global.set $cancelling {value(statement.value)})"
                return store(
                    number(self._memory.registers),
                    CELL * statement.register,
                    value(statement.value),
                )
            case n.Do():
                return self._instruction(statement)
            case n.Invoke():
                sets = "".join(map(self._exprs.set, reversed(statement.results)))
                may_roll = statement.function in (self._program.rolling or ())
                unwind = self._unwinding(statement.live) if may_roll else ""
                return exprs.call(statement.function, statement.args) + sets + unwind
            case n.Roll():
                return self._roll(statement)
            case n.Trap():
                return exprs.trap(statement.fault)
            case n.For():
                return self._for(statement)
            case n.Repeat():
                left = value(statement.left)
                step = self._exprs.set(statement.left, f"(i64.sub {left} {number(1)})")
                loop = self._loop(statement.body, f"(i64.le_s {left} {number(0)})", step=step)
                return self._exprs.set(statement.left, value(statement.count)) + loop
            case n.Loop():
                return self._loop(statement.body, start=self._poll())
            case n.Break():
                return f"(br {self._loops[-1]})"
            case n.Return():
                return f"(br $return {''.join(map(value, statement.values))})"
            case n.Site():
                outer, exprs.sites = exprs.sites, (*exprs.sites, statement.rule)
                text, exprs.sites = self._block(statement.body), outer
                return text
            case n.Choose():
                raise AssertionError("Choices are answered before native code is printed.")
            case _:
                assert_never(statement)

    def _for(self, loop: n.For) -> str:
        value, held = self._exprs.value, Var(ROWS)
        items, index = value(held), value(loop.index)
        first = self._exprs.set(held, value(loop.items)) + self._exprs.set(loop.index, number(0))
        item = self._exprs.set(loop.item, load(index_into(items, index), LIST_HEAD))
        step = self._exprs.set(loop.index, f"(i64.add {index} {number(1)})")
        is_over = f"(i64.ge_s {index} {load(items)})"
        match loop.body:
            case [n.If(test, [n.Do(Instruction.PUSH, (Var() as found, pushed))], [])] if (
                pushed is loop.item and (holds := self._exprs.without_branches(test))
            ):
                # Each item is written, and counted only if it passes, so nothing is mispredicted.
                count = value(length := Var(ROW))
                start = self._exprs.set(length, load(value(found)))
                start += self._reserve(found, f"(i64.add {count} {load(items)})")
                item += store(index_into(value(found), count), LIST_HEAD, value(pushed))
                item += self._exprs.set(length, f"(i64.add {count} (i64.extend_i32_u {holds}))")
                rest = self._loop([], is_over, item, step) + store(value(found), 0, count)
                return first + start + rest
        return first + self._loop(loop.body, is_over, item, step)

    def _step_limit(self) -> str:
        return word_at(self._memory.registers + CELL * STEP_LIMIT)

    def _poll(self) -> str:
        is_interrupted = f"(i64.lt_s {self._step_limit()} {number(0)})"
        return f"(if {is_interrupted} (then {self._exprs.stop(support.INTERRUPTED)}))"

    def _store(self, statement: n.Store) -> str:
        exprs, new = self._exprs, statement.value
        if new.type is not TABLE:
            return store(
                exprs.value(statement.row), self._memory.offsets[statement.column], exprs.value(new)
            )
        if isinstance(new, Prim) and new.op is not Op.SELECT:
            kernel = "set_entry" if new.op is Op.WITH_ENTRY else "count_down"
            return exprs.kernel(kernel, *map(exprs.value, new.args))
        table = exprs.value(fold.load(statement.row, statement.column, TABLE))
        return exprs.kernel("set_table", table, exprs.value(new))

    def _instruction(self, statement: n.Do) -> str:
        exprs, memory, args = self._exprs, self._memory, statement.args
        match instruction := statement.instruction:
            case Instruction.SPEND | Instruction.RESET_STEPS if not self._program.counts_steps:
                return ""
            case Instruction.SPEND:
                count = f"(global.set $steps (i64.add (global.get $steps) {exprs.value(args[0])}))"
                is_over = f"(i64.gt_s (global.get $steps) {self._step_limit()})"
                return count + exprs.trap_if(is_over, Fault.STEPS)
            case Instruction.RESET_STEPS:
                total = "(global.set $spent (i64.add (global.get $spent) (global.get $steps)))"
                return (
                    total * (self._program.rolling is not None) + f"(global.set $steps {number(0)})"
                )
            case Instruction.PUSH:
                assert isinstance(args[0], Var)
                return self._push(args[0], exprs.value(args[1]))
            case Instruction.NEW:
                assert isinstance(args[0], n.Const) and statement.result
                words = memory.words_of_row(self._program.row_for(args[0].value))
                size, is_listed = number(memory.stride), statement.result in self._enlisted
                row = exprs.kernel("next_row") if is_listed else exprs.kernel("temporary", size)
                blank = number(self._program.constant(words))
                fill = exprs.kernel("copy", exprs.value(statement.result), blank, size)
                return self._exprs.set(statement.result, row) + fill
            case Instruction.ENLIST:
                here, ever = word_at(memory.lineup), word_at(memory.registers + CELL * ROW_COUNT)
                return (
                    exprs.trap_if(f"(i64.ge_s {here} {number(limits.CREATURES)})", Fault.CREATURES)
                    + exprs.trap_if(f"(i64.gt_s {ever} {number(limits.ARRIVALS)})", Fault.ARRIVALS)
                    + exprs.kernel("enlist", exprs.value(args[0]))
                )
            case Instruction.DELIST:
                return exprs.kernel("delist", exprs.value(args[0]))
            case Instruction.SET_ORDER | Instruction.SET_LINEUP:
                to = memory.order if instruction is Instruction.SET_ORDER else memory.lineup
                return exprs.kernel("copy_list", number(to), exprs.value(args[0]))
            case Instruction.BEGIN_USE | Instruction.END_USE:
                return ""
            case _:
                assert_never(instruction)

    def _reserve(self, var: Var, room: str) -> str:
        items = self._exprs.value(var)
        grown = self._exprs.kernel("with_room", items, f"(i64.shl {room} {number(1)})")
        return f"(if (i64.gt_s {room} {load(items, CELL)}) (then {self._exprs.set(var, grown)}))"

    def _push(self, var: Var, item: str) -> str:
        exprs, held, count = self._exprs, Var(ROW), Var(ROW)
        items, length = exprs.value(var), exprs.value(count)
        return (
            self._exprs.set(held, item)
            + self._exprs.set(count, load(items))
            + self._reserve(var, f"(i64.add {length} {number(1)})")
            + store(index_into(items, length), LIST_HEAD, exprs.value(held))
            + store(items, 0, f"(i64.add {length} {number(1)})")
        )

    # ------------------------------------------------------------ Rolls

    def _roll(self, roll: n.Roll) -> str:
        exprs, count = self._exprs, Var(ROW)
        die, advantage, explodes = map(exprs.value, (roll.die, roll.advantage, roll.explodes))
        if roll.chosen:
            return exprs.set(roll.total, exprs.kernel("choose", die)) + self._unwinding(roll.live)
        too_many = f"(i64.gt_s {exprs.value(count)} {number(limits.DICE_IN_A_THROW)})"
        counted = exprs.set(count, exprs.value(roll.count)) + exprs.trap_if(too_many, Fault.DICE)
        args = die, exprs.value(count), advantage, explodes, number(bool(roll.faces))
        faces = exprs.set(roll.faces, "(global.get $kept_faces)") if roll.faces else ""
        if self._program.rolling is not None:
            cut = exprs.value(roll.cut) if roll.cut and not roll.faces else number(dice.NO_CUT)
            thrown = exprs.set(roll.total, exprs.kernel("branch", *args, cut))
            if roll.explodes is not fold.FALSE:
                # The host has no table for a d1 that explodes, and could not name the rule.
                is_endless = fold.and_(
                    roll.explodes, fold.eq(roll.die, fold.ONE), fold.gt(roll.count, fold.ZERO)
                )
                counted += exprs.trap_if(f"(i32.wrap_i64 {exprs.value(is_endless)})", Fault.DICE)
            return counted + thrown + self._unwinding(roll.live) + faces
        if _is_one_die(roll):
            plain = plain_die(exprs, self._memory.generator, die)
            leaning = f"(then {exprs.kernel('one_die', die, advantage)})"
            return exprs.set(
                roll.total,
                f"(if (result i64) (i64.ne {advantage} {number(0)}) {leaning} (else {plain}))",
            )
        ran_away = exprs.trap_if(f"(i64.lt_s {exprs.value(roll.total)} {number(0)})", Fault.DICE)
        return (
            counted + self._exprs.set(roll.total, exprs.kernel("throw", *args)) + ran_away + faces
        )

    def _unwinding(self, live: Sequence[Var]) -> str:
        """When the solver stops at a roll, each caller adds its place and its locals to the key."""
        exprs = self._exprs
        self._program.places += 1
        notes = [exprs.kernel("note", number(self._program.places))]
        notes += (exprs.kernel(_NOTES.get(var.type, "note"), exprs.value(var)) for var in live)
        leave = f"(br $return {number(0) * len(self._function.results)})"
        return f"(if (i32.wrap_i64 (global.get $is_meeting)) (then {''.join(notes)}{leave}))"


def _is_one_die(roll: n.Roll) -> bool:
    return not roll.faces and fold.equals(roll.count, 1) and roll.explodes is fold.FALSE


def _changes_outer_list(body: Block) -> bool:
    inside = list(n.statements(body))
    own = {var for statement in inside for var in n.declared(statement)}
    pushed = (
        s.args[0] for s in inside if isinstance(s, n.Do) and s.instruction is Instruction.PUSH
    )
    assigned = (s.var for s in inside if isinstance(s, n.Assign) and s.var.type in _LISTS)
    return not own.issuperset((*pushed, *assigned))

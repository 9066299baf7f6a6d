"""Prints functions of the IR as lines of Python."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from itertools import count
from typing import NamedTuple, assert_never

from houserule.dsl.text import limits
from houserule.interpreter.backends.python import rolls
from houserule.interpreter.ir import fold
from houserule.interpreter.ir import nodes as n
from houserule.interpreter.ir.nodes import Block, Expr, Function, Prim, Var
from houserule.interpreter.ir.operations import (
    BOOL,
    REF,
    ROW,
    TEST_POINTS,
    Decision,
    Instruction,
    Op,
    Register,
)
from houserule.interpreter.passes.layout import Layout
from houserule.interpreter.state import UNKNOWN, Column

# The rules that a line is inside, outermost first.
Sites = tuple[object, ...]

_INFIX = {
    Op.ADD: "+",
    Op.SUBTRACT: "-",
    Op.BIT_OR: "|",
    Op.BIT_AND: "&",
    Op.AND: "and",
    Op.OR: "or",
    Op.EQ: "==",
    Op.NE: "!=",
    Op.LT: "<",
    Op.LE: "<=",
    Op.GT: ">",
    Op.GE: ">=",
}
# Python's compiler recurses on each operator of a chain, so a longer one is written otherwise.
_LONGEST_CHAIN = 24


class Options(NamedTuple):
    rolls: rolls.Style
    # The functions that are told where they were called from, and what is still needed there.
    located: Collection[Function] = ()
    # The columns that may hold an unknown value. Reading one calls `needed`.
    guarded: Collection[Column] = ()
    counts_uses: bool = False


class Printer:
    """It remembers what it has named, so a program can be printed one entry at a time."""

    def __init__(self, layout: Layout, options: Options) -> None:
        self._places, self._options = layout.places, options
        self.functions: dict[Function, str] = {}
        self.references: dict[str, object] = {}
        self._numbers = count()
        self._locals: dict[Var, str] = {}
        self._lines: list[tuple[str, Sites]] = []
        self._sites: Sites = ()

    def name(self, functions: Sequence[Function]) -> None:
        self.functions |= {function: f"f{next(self._numbers)}" for function in functions}

    def print(self, functions: Sequence[Function]) -> list[tuple[str, Sites]]:
        """They, and whatever they call, have been named."""
        self._lines = []
        for function in functions:
            self._locals = {}
            params = [*map(self._name, function.params)]
            params += ["callers=0"] * (function in self._options.located)
            self._line(0, f"def {self.functions[function]}({', '.join(params)}):")
            self._line(1, "global steps, spent, cancelling")
            self._block(function.body, 1)
        return self._lines

    def _line(self, depth: int, text: str) -> None:
        self._lines.append((" " * depth + text, self._sites))

    def _name(self, var: Var) -> str:
        name = self._locals.get(var)
        if name is None:
            name = self._locals[var] = f"v{len(self._locals)}"
        return name

    def _reference(self, value: object) -> str:
        name = f"K{len(self.references)}"
        self.references[name] = value
        return name

    def _here(self, live: Iterable[Var]) -> str:
        return f"(callers, {', '.join((str(next(self._numbers)), *map(self._name, live)))})"

    # ------------------------------------------------------------ Statements

    def _block(self, block: Block, depth: int) -> None:
        start = len(self._lines)
        for statement in block:
            self._statement(statement, depth)
        if len(self._lines) == start:
            self._line(depth, "pass")

    def _statement(self, statement: n.Statement, depth: int) -> None:
        value, line = self._value, self._line
        match statement:
            case n.If():
                line(depth, f"if {self._test(statement.test)}:")
                self._block(statement.then, depth + 1)
                if statement.otherwise:
                    line(depth, "else:")
                    self._block(statement.otherwise, depth + 1)
            case n.Let() | n.Assign():
                line(depth, f"{self._name(statement.var)} = {value(statement.value)}")
            case n.Eval():
                line(depth, value(statement.value))
            case n.Store():
                cell = f"{value(statement.row)}[{self._places[statement.column]}]"
                line(depth, f"{cell} = {value(statement.value)}")
            case n.Invoke():
                args = [*map(value, statement.args)]
                if statement.function in self._options.located:
                    args.append(self._here(statement.live))
                call = f"{self.functions[statement.function]}({', '.join(args)})"
                line(depth, self._setting(statement.results, call))
            case n.Do():
                if text := self._instruction(statement):
                    line(depth, self._setting(n.declared(statement), text))
            case n.For():
                items, head = value(statement.items), len(self._lines)
                line(depth, "")
                self._block(statement.body, depth + 1)
                names = self._name(statement.item)
                if statement.index in self._locals:
                    names, items = f"{self._name(statement.index)}, {names}", f"enumerate({items})"
                self._lines[head] = f"{' ' * depth}for {names} in {items}:", self._sites
            case n.Site():
                outer, self._sites = self._sites, (*self._sites, statement.rule)
                for inner in statement.body:
                    self._statement(inner, depth)
                self._sites = outer
            case n.Return():
                line(depth, f"return {self._values(statement.values)}")
            case n.Break():
                line(depth, "break")
            case n.Put():
                line(depth, f"{_register(statement.register)} = {value(statement.value)}")
            case n.Roll():
                args, total = [*map(value, statement.args)], self._name(statement.total)
                faces = self._name(statement.faces) if statement.faces else None
                here = self._here(statement.live)
                for text in self._options.rolls(statement, args, total, faces, here):
                    line(depth, text)
            case n.Choose():
                line(depth, self._setting(n.declared(statement), self._choice(statement)))
            case n.Trap():
                line(depth, f"trap({statement.fault.name})")
            case n.Repeat():
                left = self._name(statement.left)
                line(depth, f"for {left} in range({value(statement.count)}, 0, -1):")
                self._block(statement.body, depth + 1)
            case n.Loop():
                line(depth, "while True:")
                self._block(statement.body, depth + 1)
            case _:
                assert_never(statement)

    def _setting(self, results: Sequence[Var], text: str) -> str:
        return f"{', '.join(map(self._name, results))} = {text}" if results else text

    def _instruction(self, statement: n.Do) -> str:
        args = [*map(self._value, statement.args)]
        match instruction := statement.instruction:
            case Instruction.PUSH:
                return f"{args[0]}.append({args[1]})"
            case Instruction.SPEND:
                return f"if (steps := steps + {args[0]}) > {limits.STEPS_IN_A_TURN}: trap(STEPS)"
            case Instruction.RESET_STEPS:
                is_solving = self._options.rolls is rolls.enumerated
                return "spent += steps; steps = 0" if is_solving else "steps = 0"
            case Instruction.NEW:
                return f"new_row({args[0]})"
            case Instruction.ENLIST:
                return f"enlist({args[0]})"
            case Instruction.DELIST:
                # Rows start with their numbers, so no two in the line-up are equal.
                return f"LINE.remove({args[0]})"
            case Instruction.SET_ORDER:
                return f"ORDER[:] = {args[0]}"
            case Instruction.SET_LINEUP:
                return f"LINE[:] = {args[0]}"
            case Instruction.BEGIN_USE | Instruction.END_USE:
                return f"USES.{instruction}({', '.join(args)})" * self._options.counts_uses
            case _:
                assert_never(instruction)

    def _choice(self, statement: n.Choose) -> str:
        policy, args = statement.policy, self._values(statement.args)
        if isinstance(policy, Function):
            attends = f"CHOOSER.attends('{statement.decision}', {self._value(statement.args[0])})"
            chooser = f"CHOOSER.{statement.decision} if {attends} else {self.functions[policy]}"
            return f"({chooser})({args})"
        about = self._reference(statement.about)
        if statement.decision is Decision.VALUE and policy:
            return f"CHOOSER.value({about}, {self._value(policy)}, {args})"
        return f"CHOOSER.{statement.decision}({about}, {args})"

    # ------------------------------------------------------------ Expressions

    def _values(self, exprs: Iterable[Expr]) -> str:
        return ", ".join(map(self._value, exprs))

    def _test(self, expr: Expr) -> str:
        """Where any true or false value will do."""
        if isinstance(expr, Prim):
            op, args = expr.op, expr.args
            if op is Op.AND or op is Op.OR:
                return f"({f' {op} '.join(map(self._test, args))})"
            if op in (Op.NE, Op.EQ) and args[0].type is not ROW and fold.equals(args[1], 0):
                is_length = isinstance(args[0], Prim) and args[0].op is Op.LENGTH
                tested = self._value(args[0].args[0] if is_length else args[0])
                return tested if op is Op.NE else f"(not {tested})"
        return self._value(expr)

    def _value(self, expr: Expr) -> str:
        match expr:
            case Var():
                return self._name(expr)
            case Prim():
                return self._primitive(expr)
            case n.Const():
                if expr.type is ROW:
                    return "GAME" if expr.value else "NOBODY"
                return self._reference(expr.value) if expr.type is REF else repr(expr.value)
            case n.Load():
                place = self._places[expr.column]
                cell = f"{self._value(expr.args[0])}[{place}]"
                if expr.column in self._options.guarded:
                    return f"(t if (t := {cell}) > {UNKNOWN} else needed(t, {place}))"
                return cell
            case n.Call():
                return f"{self.functions[expr.function]}({self._values(expr.args)})"
            case n.Get():
                return _register(expr.register)
            case n.Trace():
                handler = "TEST" if expr.point in TEST_POINTS else "STORY"
                return f"{handler}.{expr.point}({self._values(expr.args)})"
            case _:
                assert_never(expr)

    def _primitive(self, prim: Prim) -> str:
        op = prim.op
        if op is Op.NOT:
            return f"(not {self._test(prim.args[0])})"
        if op is Op.SELECT:
            return self._select(prim)
        args = [*map(self._value, prim.args)]
        if op in (Op.EQ, Op.NE) and prim.args[0].type is ROW:
            return f"({args[0]} {'is' if op is Op.EQ else 'is not'} {args[1]})"
        if op in _INFIX and (len(args) <= _LONGEST_CHAIN or prim.type is BOOL):
            return f"({f' {_INFIX[op]} '.join(args)})"
        match op:
            case Op.MIN | Op.MAX if len(args) == 2:
                (one, first), (other, second) = map(self._twice, prim.args, args)
                return f"({first} if {one} {'<' if op is Op.MIN else '>'} {other} else {second})"
            case Op.MULTIPLY:
                return f"limited({args[0]} * {args[1]})"
            case Op.DIVIDE if isinstance(prim.args[1], n.Const) and prim.args[1].value:
                return f"({args[0]} // {args[1]})"
            case Op.AS_INT:
                return args[0]
            case Op.CREATURE:
                return f"ROWS[{args[0]}]"
            case Op.SIDE:
                return f"SIDES[{args[0]}]"
            case Op.LINEUP:
                return "LINE"
            case Op.ORDER:
                return "ORDER"
            case Op.POLICY:
                return f"POLICY[{args[0]}]"
            case Op.LIST:
                return f"[{', '.join(args)}]"
            case Op.COPY:
                return f"{args[0]}[:]"
            case Op.ITEM:
                return f"{args[0]}[{args[1]}]"
            case Op.PREFIX:
                return f"{args[0]}[:{args[1]}]"
            case Op.CONTAINS:
                return f"({args[1]} in {args[0]})"
        return f"{op}({', '.join(args)})"

    def _twice(self, expr: Expr, text: str) -> tuple[str, str]:
        """For a value that one expression needs twice: its first reading, and any later one."""
        if isinstance(expr, (Var, n.Const)):
            return text, text
        name = self._name(Var(expr.type))
        return f"({name} := {text})", name

    def _select(self, prim: Prim) -> str:
        tests, values = map(self._test, prim.args[:-1:2]), map(self._value, prim.args[1::2])
        pairs, default = list(zip(tests, values, strict=True)), self._value(prim.args[-1])
        if len(pairs) <= _LONGEST_CHAIN:
            return f"({''.join(f'{value} if {test} else ' for test, value in pairs)}{default})"
        return f"({''.join(f'{test} and [{value}] or ' for test, value in pairs)}[{default}])[0]"


def _register(register: Register) -> str:
    return "cancelling" if register is Register.CANCELLING else f"CLOCK[{register.value}]"

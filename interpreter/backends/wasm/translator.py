"""Translates kernels, in the subset of Python of `backends/kernel.py`, to WebAssembly text."""

from __future__ import annotations

import ast
import inspect
from functools import cache
from itertools import count
from types import ModuleType
from typing import NamedTuple

INT, FLOAT, NONE = "int", "float", "None"
# For each array: the type of an item, the log of its size, and how it is loaded and stored.
_ARRAYS = {
    "Ints": (INT, 3, "i64.load", "i64.store"),
    "Floats": (FLOAT, 3, "f64.load", "f64.store"),
    "Words": (INT, 2, "i64.load32_u", "i64.store32"),
    "Bytes": (INT, 0, "i64.load8_u", "i64.store8"),
}
_CASTS = {f"{name.lower()}_at": name for name in _ARRAYS} | {"address_of": INT}
# The instruction for integers, and that for floats.
_OPERATORS: dict[type, tuple[str, str]] = {
    ast.Add: ("add", "add"),
    ast.Sub: ("sub", "sub"),
    ast.Mult: ("mul", "mul"),
    ast.Div: ("", "div"),
    ast.FloorDiv: ("div_u", ""),
    ast.Mod: ("rem_u", ""),
    ast.BitAnd: ("and", ""),
    ast.BitOr: ("or", ""),
    ast.BitXor: ("xor", ""),
    ast.LShift: ("shl", ""),
    ast.RShift: ("shr_s", ""),
    ast.Eq: ("eq", "eq"),
    ast.NotEq: ("ne", "ne"),
    ast.Lt: ("lt_s", "lt"),
    ast.LtE: ("le_s", "le"),
    ast.Gt: ("gt_s", "gt"),
    ast.GtE: ("ge_s", "ge"),
}


def wasm_type(type: str) -> str:
    return "f64" if type == FLOAT else "i64"


class Definition(NamedTuple):
    node: ast.FunctionDef
    module: ModuleType

    @property
    def params(self) -> list[tuple[str, str]]:
        return [(arg.arg, _type_named(arg.annotation)) for arg in self.node.args.args]

    @property
    def result(self) -> str:
        return _type_named(self.node.returns)

    @property
    def is_external(self) -> bool:
        return isinstance(self.node.body[-1], ast.Raise)

    @property
    def signature(self) -> str:
        params = "".join(f"(param ${name} {wasm_type(type)})" for name, type in self.params)
        return params + f"(result {wasm_type(self.result)})" * (self.result != NONE)


def _type_named(annotation: ast.expr | None) -> str:
    name = annotation.id if isinstance(annotation, ast.Name) else NONE
    return INT if name == "bool" else name


class Kernels:
    """Modules that share one space of names. A global that has no value is the linker's to give."""

    def __init__(self, modules: tuple[ModuleType, ...]) -> None:
        self.functions: dict[str, Definition] = {}
        self.variables: dict[str, str] = {}
        self.linked: dict[str, str] = {}
        self._translated: dict[str, tuple[str, set[str]]] = {}
        for module in modules:
            for node in _parsed(module).body:
                if isinstance(node, ast.FunctionDef):
                    assert node.name not in self.functions, node.name
                    self.functions[node.name] = Definition(node, module)
                elif isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
                    is_linked = node.target.id.isupper()
                    known = self.linked if is_linked else self.variables
                    assert node.target.id not in known, node.target.id
                    known[node.target.id] = _type_named(node.annotation)

    def translate(self, name: str) -> tuple[str, set[str]]:
        """The text of a function, and the names of those that it calls."""
        if name not in self._translated:
            translator = _Translator(self, self.functions[name])
            self._translated[name] = translator.function(), translator.calls
        return self._translated[name]


@cache
def _parsed(module: ModuleType) -> ast.Module:
    return ast.parse(inspect.getsource(module))


class _Translator:
    def __init__(self, kernels: Kernels, definition: Definition) -> None:
        self._kernels, self._definition = kernels, definition
        self._types = dict(definition.params)
        self._globals: set[str] = set()
        self._locals: list[str] = []
        self._loops: list[int] = []
        self._numbers = count()
        self.calls: set[str] = set()

    def function(self) -> str:
        definition = self._definition
        body = self._block(definition.node.body) + "(unreachable)" * (definition.result != NONE)
        head = f"${definition.node.name} {definition.signature}{''.join(self._locals)}"
        return f"(func {head}\n{body})\n"

    def _refuse(self, node: ast.AST) -> AssertionError:
        return AssertionError(f"A kernel cannot say this: {ast.unparse(node)}")

    def _local(self, name: str, type: str) -> str:
        self._types[name] = type
        self._locals.append(f"(local ${name} {wasm_type(type)})")
        return name

    # ------------------------------------------------------------ Statements

    def _block(self, body: list[ast.stmt]) -> str:
        return "\n".join(map(self._statement, body))

    def _statement(self, node: ast.stmt) -> str:
        match node:
            case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
                pushed = [self._value(value) for value in values]
                pairs = list(zip(names, pushed, strict=True))
                sets = (self._assign(name, "", type) for name, (_, type) in reversed(pairs))
                return "".join(text for text, _ in pushed) + "".join(sets)
            case ast.Assign(targets=[target]):
                return self._assign(target, *self._value(node.value))
            case ast.AugAssign():
                new = ast.BinOp(node.target, node.op, node.value)
                return self._assign(node.target, *self._value(new))
            case ast.If():
                then, otherwise = self._block(node.body), self._block(node.orelse)
                return f"(if {self._test(node.test)} (then {then}) (else {otherwise}))"
            case ast.While(orelse=[]):
                return self._loop(f"(i32.eqz {self._test(node.test)})", node.body, "")
            case ast.For(target=ast.Name() as target, iter=ast.Call(func=ast.Name(id="range"))):
                return self._for(target, node)
            case ast.Break() | ast.Continue():
                return f"(br ${type(node).__name__}{self._loops[-1]})"
            case ast.Return():
                return f"(return {self._value(node.value)[0] if node.value else ''})"
            case ast.Expr(value=ast.Call()):
                text, result = self._value(node.value)
                # Told that it never comes back, the compiler saves no registers for it.
                text += "(unreachable)" * text.startswith("(call $stop ")
                return text if result == NONE else f"(drop {text})"
            case ast.Global():
                self._globals.update(node.names)
                return ""
            case ast.Expr(value=ast.Constant()):
                return ""
        raise self._refuse(node)

    def _assign(self, target: ast.expr, value: str, type: str) -> str:
        if isinstance(target, ast.Subscript) and value:
            address, (item, _, _, store) = self._address(target)
            if item == type:
                return f"({store} {address} {value})"
        elif isinstance(target, ast.Attribute) and self._kernels.variables.get(target.attr) == type:
            return f"(global.set ${target.attr} {value})"
        elif isinstance(target, ast.Name):
            name, variables = target.id, self._kernels.variables
            if name in self._globals and variables[name] == type:
                return f"(global.set ${name} {value})"
            if name not in self._types and name not in self._globals:
                self._local(name, type)
            if self._types.get(name) == type:
                return f"(local.set ${name} {value})"
        raise self._refuse(target)

    def _loop(self, is_over: str, body: list[ast.stmt], step: str) -> str:
        self._loops.append(number := next(self._numbers))
        inner = f"(block $Continue{number} {self._block(body)})"
        self._loops.pop()
        again = f"(br_if $Break{number} {is_over}) {inner} {step} (br $again{number})"
        return f"(block $Break{number} (loop $again{number} {again}))"

    def _for(self, target: ast.Name, node: ast.For) -> str:
        assert isinstance(node.iter, ast.Call)
        first, last, *by = [ast.Constant(0)] * (len(node.iter.args) == 1) + node.iter.args
        # The direction is read off the step, so that must not be a variable.
        if node.orelse or any(ast.unparse(each).islower() for each in by):
            raise self._refuse(node)
        end, name = self._local(f".end{next(self._numbers)}", INT), target.id
        start = (
            f"(local.set ${end} {self._value(last)[0]}){self._assign(target, *self._value(first))}"
        )
        goes_down = any(isinstance(each, ast.UnaryOp) for each in by)
        is_over = f"(i64.{'le_s' if goes_down else 'ge_s'} (local.get ${name}) (local.get ${end}))"
        onward = ast.BinOp(target, ast.Add(), by[0] if by else ast.Constant(1))
        return start + self._loop(is_over, node.body, self._assign(target, *self._value(onward)))

    # ------------------------------------------------------------ Expressions

    def _test(self, node: ast.expr) -> str:
        """An i32."""
        match node:
            case ast.Compare(ops=[op], comparators=[right]):
                return self._binary(op, node.left, right)[0]
            case ast.UnaryOp(op=ast.Not()):
                return f"(i32.eqz {self._test(node.operand)})"
            case ast.BoolOp():
                *tests, text = map(self._test, node.values)
                is_and = isinstance(node.op, ast.And)
                for test in reversed(tests):
                    then, otherwise = (text, "(i32.const 0)") if is_and else ("(i32.const 1)", text)
                    text = f"(if (result i32) {test} (then {then}) (else {otherwise}))"
                return text
            case ast.Compare():
                raise self._refuse(node)
        text, type = self._value(node)
        return f"({wasm_type(type)}.ne {text} ({wasm_type(type)}.const 0))"

    def _binary(self, op: ast.AST, left: ast.expr, right: ast.expr) -> tuple[str, str]:
        (one, kind), (other, other_kind) = self._value(left), self._value(right)
        instruction = _OPERATORS.get(type(op), ("", ""))[kind == FLOAT]
        if kind != other_kind or kind not in (INT, FLOAT) or not instruction:
            raise self._refuse(ast.Tuple([left, right]))
        return f"({wasm_type(kind)}.{instruction} {one} {other})", kind

    def _address(self, node: ast.Subscript) -> tuple[str, tuple[str, int, str, str]]:
        (base, array), (index, type) = self._value(node.value), self._value(node.slice)
        if array not in _ARRAYS or type != INT or isinstance(node.slice, ast.UnaryOp):
            raise self._refuse(node)
        offset = f"(i64.shl {index} (i64.const {_ARRAYS[array][1]}))"
        return f"(i32.wrap_i64 (i64.add {base} {offset}))", _ARRAYS[array]

    def _value(self, node: ast.expr) -> tuple[str, str]:
        """Its text and its type."""
        match node:
            case ast.Constant():
                return _literal(node.value)
            case ast.Name(id=name) if name in self._types:
                return f"(local.get ${name})", self._types[name]
            case ast.Name(id=name):
                return self._named(name, self._definition.module)
            case ast.Attribute(value=ast.Name(id=owner)):
                return self._named(node.attr, getattr(self._definition.module, owner))
            case ast.Subscript():
                address, (item, _, load, _) = self._address(node)
                return f"({load} {address})", item
            case ast.BinOp():
                return self._binary(node.op, node.left, node.right)
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(n) | float(n))):
                return _literal(-n)
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(op=ast.Not()):
                return f"(i64.extend_i32_u {self._test(node)})", INT
            case ast.IfExp():
                (then, type), (otherwise, _) = self._value(node.body), self._value(node.orelse)
                if all(
                    isinstance(arm, ast.Name | ast.Constant) for arm in (node.body, node.orelse)
                ):
                    return f"(select {then} {otherwise} {self._test(node.test)})", type
                arms = f"(then {then}) (else {otherwise})"
                return f"(if (result {wasm_type(type)}) {self._test(node.test)} {arms})", type
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
                return self._call(name, [self._value(arg) for arg in node.args], node)
        raise self._refuse(node)

    def _named(self, name: str, home: object) -> tuple[str, str]:
        type = self._kernels.variables.get(name) or self._kernels.linked.get(name)
        return (f"(global.get ${name})", type) if type else _literal(getattr(home, name))

    def _call(self, name: str, args: list[tuple[str, str]], node: ast.Call) -> tuple[str, str]:
        texts = " ".join(text for text, _ in args)
        if name in _CASTS:
            return texts, _CASTS[name]
        if name in (INT, FLOAT):
            conversion = "i64.trunc_sat_f64_s" if name == INT else "f64.convert_i64_s"
            return f"({conversion} {texts})", name
        if name == "shift_right":
            return f"(i64.shr_u {texts})", INT
        callee = self._kernels.functions.get(name)
        if not callee or [type for _, type in args] != [type for _, type in callee.params]:
            raise self._refuse(node)
        self.calls.add(name)
        return f"(call ${name} {texts})", callee.result


def _literal(value: object) -> tuple[str, str]:
    if isinstance(value, float):
        return f"(f64.const {value.hex()})", FLOAT
    assert isinstance(value, int), value
    return f"(i64.const {int(value)})", INT

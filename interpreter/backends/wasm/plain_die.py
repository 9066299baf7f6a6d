"""Prints the throw of one plain die in line, since most rolls are that."""

from __future__ import annotations

from houserule.interpreter.backends.wasm import dice
from houserule.interpreter.backends.wasm.expressions import Expressions, load, number
from houserule.interpreter.backends.wasm.memory_map import CELL
from houserule.interpreter.ir.nodes import Var
from houserule.interpreter.ir.operations import ROW


def plain_die(exprs: Expressions, generator: int, die: str) -> str:
    """`int(random() * die) + 1`, in integers unless rounding the float could change it."""
    at = "(global.get $next_draw)"
    names = Var(ROW), Var(ROW), Var(ROW)
    sides, draw, product = map(exprs.value, names)
    is_used_up = f"(i64.eq {at} {number(generator + dice.SIZE)})"
    start = (
        exprs.set(names[0], die)
        + f"(if {is_used_up} (then {exprs.kernel('refill')}))"
        + exprs.set(names[1], load(at))
        + f"(global.set $next_draw (i64.add {at} {number(CELL)}))"
        + exprs.set(names[2], f"(i64.mul {draw} {sides})")
    )
    most = number(2 ** (63 - dice.BITS))
    whole = f"(i64.shr_u {product} {number(dice.BITS)})"
    rounded = f"(i64.shr_u (i64.add {product} {most}) {number(dice.BITS)})"
    is_sure = f"(i32.and (i64.lt_u {sides} {most}) (i64.eq {whole} {rounded}))"
    share = f"(f64.mul (f64.convert_i64_s {draw}) (f64.const {dice.UNIT.hex()}))"
    by_float = f"(i64.trunc_sat_f64_s (f64.mul {share} (f64.convert_i64_s {sides})))"
    face = f"(if (result i64) {is_sure} (then {whole}) (else {by_float}))"
    return f"(block (result i64) {start}(i64.add {face} {number(1)}))"

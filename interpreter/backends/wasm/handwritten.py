"""The few functions that the subset of Python for kernels cannot say, as WebAssembly text."""

FUNCTIONS = """
(func $halt (unreachable))

(func $copy (param $to i64) (param $source i64) (param $size i64)
  (local $at i32) (local $end i32) (local $shift i32)
  (local.set $at (i32.wrap_i64 (local.get $source)))
  (local.set $end (i32.add (local.get $at) (i32.wrap_i64 (local.get $size))))
  (local.set $shift (i32.sub (i32.wrap_i64 (local.get $to)) (local.get $at)))
  (if (i32.lt_u (local.get $at) (local.get $end)) (then
    (loop $again
      (v128.store (i32.add (local.get $at) (local.get $shift)) (v128.load (local.get $at)))
      (local.set $at (i32.add (local.get $at) (i32.const 16)))
      (br_if $again (i32.lt_u (local.get $at) (local.get $end)))))))

(func $move (param $to i64) (param $source i64) (param $size i64)
  (memory.copy
    (i32.wrap_i64 (local.get $to))
    (i32.wrap_i64 (local.get $source))
    (i32.wrap_i64 (local.get $size))))

(func $clear (param $address i64) (param $size i64)
  (memory.fill (i32.wrap_i64 (local.get $address)) (i32.const 0) (i32.wrap_i64 (local.get $size))))

(func $grow_memory (param $pages i64) (result i64)
  (i64.extend_i32_s (memory.grow (i32.wrap_i64 (local.get $pages)))))

;; The next 624 words of MT19937, four at a time. The state is followed by a second copy, so that
;; no index wraps round, and that by the draws: 53 bits from two words, as in `random.random`.
(func $twist (param $state i64)
  (local $at i32) (local $end i32) (local $y v128)
  (local.set $at (i32.wrap_i64 (local.get $state)))
  (local.set $end (i32.add (local.get $at) (i32.const 2496)))
  (loop $again
    (local.set $y (v128.bitselect
      (v128.load (local.get $at))
      (v128.load offset=4 (local.get $at))
      (i32x4.splat (i32.const 0x80000000))))
    (local.set $y (v128.xor
      (v128.xor (v128.load offset=1588 (local.get $at)) (i32x4.shr_u (local.get $y) (i32.const 1)))
      (v128.and
        (i32x4.shr_s (i32x4.shl (local.get $y) (i32.const 31)) (i32.const 31))
        (i32x4.splat (i32.const 0x9908b0df)))))
    (v128.store (local.get $at) (local.get $y))
    (v128.store offset=2496 (local.get $at) (local.get $y))
    (local.set $y (v128.xor (local.get $y) (i32x4.shr_u (local.get $y) (i32.const 11))))
    (local.set $y (v128.xor (local.get $y) (v128.and
      (i32x4.shl (local.get $y) (i32.const 7)) (i32x4.splat (i32.const 0x9d2c5680)))))
    (local.set $y (v128.xor (local.get $y) (v128.and
      (i32x4.shl (local.get $y) (i32.const 15)) (i32x4.splat (i32.const 0xefc60000)))))
    (local.set $y (v128.xor (local.get $y) (i32x4.shr_u (local.get $y) (i32.const 18))))
    (v128.store offset=4992 (local.get $at) (v128.or
      (i64x2.shl (v128.and (local.get $y) (i64x2.splat (i64.const 0xffffffe0))) (i32.const 21))
      (i64x2.shr_u (local.get $y) (i32.const 38))))
    (local.set $at (i32.add (local.get $at) (i32.const 16)))
    (br_if $again (i32.lt_u (local.get $at) (local.get $end)))))
"""

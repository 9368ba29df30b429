;; Sums kernels in single precision, four to an instruction.
;; After a change, run `npx tsx scripts/assemble-wasm.ts`.
(module
  ;; The first 4,096 bytes are working space, for the log densities of up to 1,024 kernels.
  (import "unit" "memory" (memory 1))

  ;; log(e^sofar + Σ weight · e^(base − Σ loss)), to within 1e-4 but for rounding and the error of $addDiscrete.
  ;; Along a continuous axis, a kernel's loss is ((x − centre) · precision)².
  ;; All that is i32 is in bytes. $weights, $bases and $centres point into columns, of which $length is read, a multiple
  ;; of 64. An axis's precisions lie $column after its centres, and the next axis's centres $axis after them.
  ;; The point has two numbers for each axis: x, and on a grid half the width of its cell. Its continuous axes begin
  ;; at $point, its choices at $choices and its grids at $grids.
  (func (export "addKernels")
    (param $sofar f32) (param $floor f32) (param $reach f32) (param $length i32) (param $weights i32) (param $bases i32)
    (param $centres i32) (param $column i32) (param $axis i32)
    (param $point i32) (param $choices i32) (param $grids i32) (param $pointEnd i32) (result f32)
    (local $k i32) (local $at i32) (local $centre i32) (local $precision i32)
    (local $x v128) (local $z v128) (local $a v128) (local $b v128) (local $c v128) (local $d v128)
    (local $peak v128) (local $weight v128) (local $whole v128) (local $r v128) (local $sum v128)
    (local $lowest v128) (local $log2e v128) (local $rounder v128)
    (local $term1 v128) (local $term2 v128) (local $term3 v128) (local $term4 v128)

    ;; Each kernel's log density, sixteen at a time, and the highest.
    (local.set $peak (f32x4.splat (local.get $sofar)))
    (loop $blocks
      (local.set $at (i32.add (local.get $bases) (local.get $k)))
      (local.set $a (v128.load offset=0 (local.get $at)))
      (local.set $b (v128.load offset=16 (local.get $at)))
      (local.set $c (v128.load offset=32 (local.get $at)))
      (local.set $d (v128.load offset=48 (local.get $at)))
      (local.set $centre (i32.add (local.get $centres) (local.get $k)))
      (local.set $at (local.get $point))
      (if (i32.lt_u (local.get $at) (local.get $choices)) (then (loop $axes
        (local.set $x (v128.load32_splat (local.get $at)))
        (local.set $precision (i32.add (local.get $centre) (local.get $column)))
        (local.set $z (f32x4.sub (local.get $x) (v128.load offset=0 (local.get $centre))))
        (local.set $z (f32x4.mul (local.get $z) (v128.load offset=0 (local.get $precision))))
        (local.set $a (f32x4.sub (local.get $a) (f32x4.mul (local.get $z) (local.get $z))))
        (local.set $z (f32x4.sub (local.get $x) (v128.load offset=16 (local.get $centre))))
        (local.set $z (f32x4.mul (local.get $z) (v128.load offset=16 (local.get $precision))))
        (local.set $b (f32x4.sub (local.get $b) (f32x4.mul (local.get $z) (local.get $z))))
        (local.set $z (f32x4.sub (local.get $x) (v128.load offset=32 (local.get $centre))))
        (local.set $z (f32x4.mul (local.get $z) (v128.load offset=32 (local.get $precision))))
        (local.set $c (f32x4.sub (local.get $c) (f32x4.mul (local.get $z) (local.get $z))))
        (local.set $z (f32x4.sub (local.get $x) (v128.load offset=48 (local.get $centre))))
        (local.set $z (f32x4.mul (local.get $z) (v128.load offset=48 (local.get $precision))))
        (local.set $d (f32x4.sub (local.get $d) (f32x4.mul (local.get $z) (local.get $z))))
        (local.set $centre (i32.add (local.get $centre) (local.get $axis)))
        (local.set $at (i32.add (local.get $at) (i32.const 8)))
        (br_if $axes (i32.lt_u (local.get $at) (local.get $choices))))))
      (v128.store offset=0 (local.get $k) (local.get $a))
      (v128.store offset=16 (local.get $k) (local.get $b))
      (v128.store offset=32 (local.get $k) (local.get $c))
      (v128.store offset=48 (local.get $k) (local.get $d))
      (local.set $peak (f32x4.pmax (local.get $peak)
        (f32x4.pmax (f32x4.pmax (local.get $a) (local.get $b)) (f32x4.pmax (local.get $c) (local.get $d)))))
      (local.set $k (i32.add (local.get $k) (i32.const 64)))
      (br_if $blocks (i32.lt_u (local.get $k) (local.get $length))))
    (local.set $peak (if (result v128) (i32.eq (local.get $choices) (local.get $pointEnd))
      (then (call $highest (local.get $peak)))
      (else (call $addDiscrete (f32x4.splat (local.get $sofar)) (f32x4.splat (local.get $floor))
        (f32x4.splat (local.get $reach)) (local.get $length)
        (i32.sub (local.get $centre) (i32.sub (local.get $length) (i32.const 64))) (local.get $column) (local.get $axis)
        (local.get $choices) (local.get $grids) (local.get $pointEnd)))))

    ;; The sum as a multiple of e^peak. What was summed before goes first, as a kernel of weight 1.
    (local.set $x (f32x4.splat (local.get $sofar)))
    (local.set $weight (v128.const f32x4 1 0 0 0))
    (local.set $k (i32.const 0))
    (local.set $lowest (global.get $lowest))
    (local.set $log2e (global.get $log2e))
    (local.set $rounder (global.get $rounder))
    (local.set $term1 (global.get $term1))
    (local.set $term2 (global.get $term2))
    (local.set $term3 (global.get $term3))
    (local.set $term4 (global.get $term4))
    (loop $terms
      ;; As a power of 2, from −80 up. Adding 1.5 · 2²³ + 127 leaves its whole part in the low bits, as an exponent.
      (local.set $x (f32x4.pmax (local.get $lowest)
        (f32x4.mul (f32x4.sub (local.get $x) (local.get $peak)) (local.get $log2e))))
      (local.set $whole (f32x4.add (local.get $x) (local.get $rounder)))
      (local.set $r (f32x4.sub (local.get $x) (f32x4.sub (local.get $whole) (local.get $rounder))))
      (local.set $z (f32x4.add (local.get $term3) (f32x4.mul (local.get $r) (local.get $term4))))
      (local.set $z (f32x4.add (local.get $term2) (f32x4.mul (local.get $r) (local.get $z))))
      (local.set $z (f32x4.add (local.get $term1) (f32x4.mul (local.get $r) (local.get $z))))
      (local.set $weight (f32x4.mul (local.get $weight) (i32x4.shl (local.get $whole) (i32.const 23))))
      (local.set $sum (f32x4.add (local.get $sum)
        (f32x4.add (local.get $weight) (f32x4.mul (f32x4.mul (local.get $weight) (local.get $r)) (local.get $z)))))
      (if (i32.lt_u (local.get $k) (local.get $length)) (then
        (local.set $x (v128.load (local.get $k)))
        (local.set $weight (v128.load (i32.add (local.get $weights) (local.get $k))))
        (local.set $k (i32.add (local.get $k) (i32.const 16)))
        (br $terms))))

    (f32x4.extract_lane 0 (f32x4.add (local.get $peak) (call $log (v128.const i32x4 0 0 0 0) (f32x4.splat (f32.add
      (f32.add (f32x4.extract_lane 0 (local.get $sum)) (f32x4.extract_lane 1 (local.get $sum)))
      (f32.add (f32x4.extract_lane 2 (local.get $sum)) (f32x4.extract_lane 3 (local.get $sum)))))))))

  ;; Takes the losses along choices and grids from the log densities in the working space, and gives the new peak.
  ;; A choice loses what is in place of its precision, unless it is the kernel's own. A cell loses as much as its nearest
  ;; point would, and then a little more, which is dear to work out. Kernels that fall below $floor, or $reach below
  ;; the peak, are left as they are from then on, and so count for too much.
  (func $addDiscrete
    (param $peak v128) (param $floor v128) (param $reach v128) (param $k i32) (param $centres i32) (param $column i32)
    (param $axis i32) (param $choices i32) (param $grids i32) (param $pointEnd i32) (result v128)
    (local $at i32) (local $centre i32) (local $firstGrid i32)
    (local $log v128) (local $bound v128) (local $z v128)
    ;; From the last kernel back, since the prior and the newest trials are the likeliest to raise the floor.
    (loop $kernels
      (local.set $k (i32.sub (local.get $k) (i32.const 16)))
      (local.set $log (v128.load (local.get $k)))
      (if (v128.any_true (f32x4.gt (local.get $log) (local.get $floor))) (then
        (local.set $centre (i32.add (local.get $centres) (local.get $k)))
        (local.set $at (local.get $choices))
        (if (i32.lt_u (local.get $at) (local.get $grids)) (then (loop $axes
          (local.set $log (f32x4.sub (local.get $log) (v128.and
            (f32x4.ne (v128.load32_splat (local.get $at)) (v128.load (local.get $centre)))
            (v128.load (i32.add (local.get $centre) (local.get $column))))))
          (local.set $centre (i32.add (local.get $centre) (local.get $axis)))
          (local.set $at (i32.add (local.get $at) (i32.const 8)))
          (br_if $axes (i32.lt_u (local.get $at) (local.get $grids))))))
        (local.set $firstGrid (local.get $centre))
        (local.set $bound (local.get $log))
        (if (i32.lt_u (local.get $at) (local.get $pointEnd)) (then (loop $axes
          (local.set $z (f32x4.abs (f32x4.sub (v128.load32_splat (local.get $at)) (v128.load (local.get $centre)))))
          (local.set $z (f32x4.mul (v128.load (i32.add (local.get $centre) (local.get $column)))
            (f32x4.pmax (f32x4.sub (local.get $z) (v128.load32_splat offset=4 (local.get $at))) (v128.const i32x4 0 0 0 0))))
          (local.set $bound (f32x4.sub (local.get $bound) (f32x4.mul (local.get $z) (local.get $z))))
          (local.set $centre (i32.add (local.get $centre) (local.get $axis)))
          (local.set $at (i32.add (local.get $at) (i32.const 8)))
          (br_if $axes (i32.lt_u (local.get $at) (local.get $pointEnd))))))
        (if (v128.any_true (f32x4.gt (local.get $bound) (local.get $floor))) (then
          (if (i32.lt_u (local.get $grids) (local.get $pointEnd)) (then
            (local.set $bound (call $addCells (local.get $log) (local.get $firstGrid) (local.get $column) (local.get $axis)
              (local.get $grids) (local.get $pointEnd)))))
          (if (v128.any_true (f32x4.gt (local.get $bound) (local.get $peak))) (then
            (local.set $peak (call $highest (local.get $bound)))
            (local.set $floor (f32x4.pmax (local.get $floor) (f32x4.sub (local.get $peak) (local.get $reach))))))))
        (v128.store (local.get $k) (local.get $bound))))
      (br_if $kernels (local.get $k)))
    (local.get $peak))

  ;; Adds to $log, for each grid, the log of the mean of e^−z² over the cell, to within 4e-4. With the cell from
  ;; z = near to z = far, that mean is (erfc near − erfc far) · √π / 2 / (far − near).
  (func $addCells
    (param $log v128) (param $centre i32) (param $column i32) (param $axis i32) (param $at i32) (param $pointEnd i32)
    (result v128)
    (local $precision v128) (local $middle v128) (local $half v128) (local $near v128) (local $within v128)
    (local $square v128) (local $inner v128) (local $tail v128) (local $product v128) (local $exponent v128)
    (local.set $product (global.get $one))
    (loop $axes
      (local.set $precision (v128.load (i32.add (local.get $centre) (local.get $column))))
      (local.set $middle (f32x4.mul (local.get $precision)
        (f32x4.abs (f32x4.sub (v128.load32_splat (local.get $at)) (v128.load (local.get $centre))))))
      ;; The difference would lose its digits in a narrower cell, and widening it so far moves the mean by under 7e-5.
      (local.set $half (f32x4.pmax (f32x4.mul (local.get $precision) (v128.load32_splat offset=4 (local.get $at)))
        (f32x4.div (global.get $narrowest) (f32x4.add (global.get $one) (local.get $middle)))))
      (local.set $near (f32x4.sub (local.get $middle) (local.get $half)))
      (local.set $square (f32x4.mul (local.get $near) (local.get $near)))
      ;; Where the centre lies outside the cell, e^−near² goes into the log, so that nothing underflows.
      ;; Where it lies within, near is negative, and erfc near = 2 − erfc |near|.
      (local.set $within (i32x4.shr_s (local.get $near) (i32.const 31)))
      (local.set $inner (v128.and (local.get $square) (local.get $within)))
      (local.set $log (f32x4.sub (local.get $log) (f32x4.sub (local.get $square) (local.get $inner))))
      (local.set $tail (call $tail (f32x4.abs (local.get $near)) (local.get $inner)))
      (local.set $tail (f32x4.sub
        (v128.bitselect (f32x4.sub (global.get $two) (local.get $tail)) (local.get $tail) (local.get $within))
        (call $tail (f32x4.add (local.get $middle) (local.get $half))
          (f32x4.add (local.get $inner) (f32x4.mul (global.get $four) (f32x4.mul (local.get $middle) (local.get $half)))))))
      ;; One log serves all the grids, and the product's exponent is kept apart, where it has room.
      (local.set $product (f32x4.mul (local.get $product)
        (f32x4.mul (local.get $tail) (f32x4.div (global.get $quarterRootPi) (local.get $half)))))
      (local.set $exponent (i32x4.add (local.get $exponent)
        (i32x4.shr_s (i32x4.sub (local.get $product) (global.get $one)) (i32.const 23))))
      (local.set $product (v128.or (v128.and (local.get $product) (global.get $mantissa)) (global.get $one)))
      (local.set $centre (i32.add (local.get $centre) (local.get $axis)))
      (local.set $at (i32.add (local.get $at) (i32.const 8)))
      (br_if $axes (i32.lt_u (local.get $at) (local.get $pointEnd))))
    (f32x4.add (local.get $log) (call $log (local.get $exponent) (local.get $product))))

  ;; erfc x · e^(x² − q) for x, q ≥ 0, as N(x) / D(x) / P(q)⁸. Each polynomial begins with 1, and the other coefficients
  ;; are a minimax fit of the difference that $addCells takes, which they give to 1.7e-4 of itself.
  (func $tail (param $x v128) (param $q v128) (result v128)
    (local.set $q (f32x4.pmin (local.get $q) (global.get $furthest)))
    (local.set $q (f32x4.add (global.get $one) (f32x4.mul (local.get $q) (f32x4.add (global.get $p1)
      (f32x4.mul (local.get $q) (f32x4.add (global.get $p2) (f32x4.mul (local.get $q) (global.get $p3))))))))
    (local.set $q (f32x4.mul (local.get $q) (local.get $q)))
    (local.set $q (f32x4.mul (local.get $q) (local.get $q)))
    (f32x4.div
      (f32x4.add (global.get $one) (f32x4.mul (local.get $x) (f32x4.add (global.get $n1)
        (f32x4.mul (local.get $x) (global.get $n2)))))
      (f32x4.mul (f32x4.mul (local.get $q) (local.get $q))
        (f32x4.add (global.get $one) (f32x4.mul (local.get $x) (f32x4.add (global.get $d1)
          (f32x4.mul (local.get $x) (f32x4.add (global.get $d2) (f32x4.mul (local.get $x) (global.get $d3))))))))))

  ;; The log of x · 2ⁿ. That of a mantissa m is 2 · atanh t, where t = (m − 1) / (m + 1).
  (func $log (param $n v128) (param $x v128) (result v128)
    (local $t v128) (local $tt v128)
    (local.set $n (i32x4.add (local.get $n) (i32x4.shr_s (i32x4.sub (local.get $x) (global.get $one)) (i32.const 23))))
    (local.set $x (v128.or (v128.and (local.get $x) (global.get $mantissa)) (global.get $one)))
    (local.set $t (f32x4.div (f32x4.sub (local.get $x) (global.get $one)) (f32x4.add (local.get $x) (global.get $one))))
    (local.set $tt (f32x4.mul (local.get $t) (local.get $t)))
    (f32x4.add (f32x4.mul (global.get $term1) (f32x4.convert_i32x4_s (local.get $n)))
      (f32x4.mul (local.get $t) (f32x4.add (global.get $two) (f32x4.mul (local.get $tt)
        (f32x4.add (global.get $twoThirds) (f32x4.mul (local.get $tt)
          (f32x4.add (global.get $twoFifths) (f32x4.mul (local.get $tt) (global.get $twoSevenths))))))))))

  (func $highest (param $x v128) (result v128)
    (local.set $x (f32x4.pmax (local.get $x)
      (i8x16.shuffle 8 9 10 11 12 13 14 15 0 1 2 3 4 5 6 7 (local.get $x) (local.get $x))))
    (f32x4.pmax (local.get $x) (i8x16.shuffle 4 5 6 7 0 1 2 3 12 13 14 15 8 9 10 11 (local.get $x) (local.get $x))))

  ;; Mutable, since V8 would build a constant afresh in every turn of the loop.
  (global $lowest (mut v128) (v128.const f32x4 -80 -80 -80 -80))
  (global $log2e (mut v128) (v128.const f32x4 1.44269504 1.44269504 1.44269504 1.44269504))
  (global $rounder (mut v128) (v128.const f32x4 12583039 12583039 12583039 12583039))
  (global $one (mut v128) (v128.const f32x4 1 1 1 1))
  (global $two (mut v128) (v128.const f32x4 2 2 2 2))
  (global $four (mut v128) (v128.const f32x4 4 4 4 4))
  (global $twoThirds (mut v128) (v128.const f32x4 0.66666667 0.66666667 0.66666667 0.66666667))
  (global $twoFifths (mut v128) (v128.const f32x4 0.4 0.4 0.4 0.4))
  (global $twoSevenths (mut v128) (v128.const f32x4 0.28571429 0.28571429 0.28571429 0.28571429))
  (global $quarterRootPi (mut v128) (v128.const f32x4 0.44311346 0.44311346 0.44311346 0.44311346))
  (global $narrowest (mut v128) (v128.const f32x4 0.01 0.01 0.01 0.01))
  (global $furthest (mut v128) (v128.const f32x4 16 16 16 16))
  (global $mantissa (mut v128) (v128.const i32x4 0x7fffff 0x7fffff 0x7fffff 0x7fffff))
  (global $n1 (mut v128) (v128.const f32x4 0.81510069 0.81510069 0.81510069 0.81510069))
  (global $n2 (mut v128) (v128.const f32x4 0.26078559 0.26078559 0.26078559 0.26078559))
  (global $d1 (mut v128) (v128.const f32x4 1.9437042 1.9437042 1.9437042 1.9437042))
  (global $d2 (mut v128) (v128.const f32x4 1.449609 1.449609 1.449609 1.449609))
  (global $d3 (mut v128) (v128.const f32x4 0.4621422 0.4621422 0.4621422 0.4621422))
  (global $p1 (mut v128) (v128.const f32x4 0.12500279 0.12500279 0.12500279 0.12500279))
  (global $p2 (mut v128) (v128.const f32x4 0.007776037 0.007776037 0.007776037 0.007776037))
  (global $p3 (mut v128) (v128.const f32x4 0.00036638981 0.00036638981 0.00036638981 0.00036638981))
  ;; The series of 2^r: (ln 2)ⁿ / n!.
  (global $term1 (mut v128) (v128.const f32x4 0.69314718 0.69314718 0.69314718 0.69314718))
  (global $term2 (mut v128) (v128.const f32x4 0.24022651 0.24022651 0.24022651 0.24022651))
  (global $term3 (mut v128) (v128.const f32x4 0.05550411 0.05550411 0.05550411 0.05550411))
  (global $term4 (mut v128) (v128.const f32x4 0.00961813 0.00961813 0.00961813 0.00961813)))

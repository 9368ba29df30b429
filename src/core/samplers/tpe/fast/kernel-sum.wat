;; Sums normal kernels in single precision, four to an instruction.
;; After a change, run `npx tsx scripts/assemble-wasm.ts`.
(module
  ;; The first 4,096 bytes are working space, for the log densities of up to 1,024 kernels.
  (import "unit" "memory" (memory 1))

  ;; log(e^sofar + Σ weight · e^(base − Σ ((x − centre) · precision)²)), to within 1e-4 but for rounding.
  ;; All else is in bytes. $weights, $bases and $centres point into columns, of which $length is read, a multiple of 64.
  ;; An axis's precisions lie $column after its centres, and the next axis's centres $axis after them.
  (func (export "addKernels")
    (param $sofar f32) (param $length i32) (param $weights i32) (param $bases i32) (param $centres i32)
    (param $column i32) (param $axis i32) (param $point i32) (param $pointEnd i32) (result f32)
    (local $k i32) (local $at i32) (local $centre i32) (local $precision i32)
    (local $x v128) (local $z v128) (local $a v128) (local $b v128) (local $c v128) (local $d v128)
    (local $peak v128) (local $weight v128) (local $whole v128) (local $r v128) (local $sum v128)
    (local $lowest v128) (local $log2e v128) (local $rounder v128)
    (local $term1 v128) (local $term2 v128) (local $term3 v128) (local $term4 v128)
    (local $bits i32) (local $t f32) (local $tt f32)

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
      (if (i32.lt_u (local.get $at) (local.get $pointEnd)) (then (loop $axes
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
        (local.set $at (i32.add (local.get $at) (i32.const 4)))
        (br_if $axes (i32.lt_u (local.get $at) (local.get $pointEnd))))))
      (v128.store offset=0 (local.get $k) (local.get $a))
      (v128.store offset=16 (local.get $k) (local.get $b))
      (v128.store offset=32 (local.get $k) (local.get $c))
      (v128.store offset=48 (local.get $k) (local.get $d))
      (local.set $peak (f32x4.pmax (local.get $peak)
        (f32x4.pmax (f32x4.pmax (local.get $a) (local.get $b)) (f32x4.pmax (local.get $c) (local.get $d)))))
      (local.set $k (i32.add (local.get $k) (i32.const 64)))
      (br_if $blocks (i32.lt_u (local.get $k) (local.get $length))))
    (local.set $peak (f32x4.splat (f32.max
      (f32.max (f32x4.extract_lane 0 (local.get $peak)) (f32x4.extract_lane 1 (local.get $peak)))
      (f32.max (f32x4.extract_lane 2 (local.get $peak)) (f32x4.extract_lane 3 (local.get $peak))))))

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

    ;; The log of m · 2ⁿ is n · ln 2 + 2 · atanh t, where t = (m − 1) / (m + 1).
    (local.set $bits (i32.reinterpret_f32 (f32.add
      (f32.add (f32x4.extract_lane 0 (local.get $sum)) (f32x4.extract_lane 1 (local.get $sum)))
      (f32.add (f32x4.extract_lane 2 (local.get $sum)) (f32x4.extract_lane 3 (local.get $sum))))))
    (local.set $t (f32.reinterpret_i32 (i32.or (i32.and (local.get $bits) (i32.const 0x7fffff)) (i32.const 0x3f800000))))
    (local.set $t (f32.div (f32.sub (local.get $t) (f32.const 1)) (f32.add (local.get $t) (f32.const 1))))
    (local.set $tt (f32.mul (local.get $t) (local.get $t)))
    (f32.add (f32x4.extract_lane 0 (local.get $peak)) (f32.add
      (f32.mul (f32.const 0.69314718)
        (f32.convert_i32_s (i32.sub (i32.shr_u (local.get $bits) (i32.const 23)) (i32.const 127))))
      (f32.mul (local.get $t) (f32.add (f32.const 2) (f32.mul (local.get $tt)
        (f32.add (f32.const 0.66666667) (f32.mul (local.get $tt)
          (f32.add (f32.const 0.4) (f32.mul (local.get $tt) (f32.const 0.28571429)))))))))))

  ;; Mutable, since V8 would build a constant afresh in every turn of the loop.
  (global $lowest (mut v128) (v128.const f32x4 -80 -80 -80 -80))
  (global $log2e (mut v128) (v128.const f32x4 1.44269504 1.44269504 1.44269504 1.44269504))
  (global $rounder (mut v128) (v128.const f32x4 12583039 12583039 12583039 12583039))
  ;; The series of 2^r: (ln 2)ⁿ / n!.
  (global $term1 (mut v128) (v128.const f32x4 0.69314718 0.69314718 0.69314718 0.69314718))
  (global $term2 (mut v128) (v128.const f32x4 0.24022651 0.24022651 0.24022651 0.24022651))
  (global $term3 (mut v128) (v128.const f32x4 0.05550411 0.05550411 0.05550411 0.05550411))
  (global $term4 (mut v128) (v128.const f32x4 0.00961813 0.00961813 0.00961813 0.00961813)))

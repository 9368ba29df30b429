import { exp } from './maths.ts';

const STEPS_PER_UNIT = 64;
const FURTHEST = 100;
/** Each entry is worked out when it is first needed, since a short run would spend longer on all than on its trials. */
const TABLE = new Float64Array(FURTHEST * STEPS_PER_UNIT + 1);

/**
 * e^−x for x ≥ 0 to 12 digits, and 0 from x = 100. Summing kernels is mostly this, and a table with a short
 * series is several times quicker than `exp`. It is plain arithmetic, so every engine gives the same bits.
 */
export function decay(x: number): number {
  if (!(x < FURTHEST)) return 0;
  const step = (x * STEPS_PER_UNIT + 0.5) | 0;
  const r = step * (1 / STEPS_PER_UNIT) - x;
  const square = r * r;
  TABLE[step] ||= exp(-step / STEPS_PER_UNIT);
  return TABLE[step] * (1 + r + square * (1 / 2 + r * (1 / 6) + square * (1 / 24)));
}

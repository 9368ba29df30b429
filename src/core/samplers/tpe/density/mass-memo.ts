import { logNormalMass } from './normal.ts';

/** As a share of σ. On a finer grid, distances seldom repeat. */
const FINEST_CELL = 0.01;
const MEMO_BITS = 15;
/** Recent [middle, width, log mass] triples. Trials on a grid repeat the same few distances and σ. */
const memo = new Float64Array(3 << MEMO_BITS);
const key = new Float64Array(1);
const keyWords = new Int32Array(key.buffer);

/** `logNormalMass`, for the cells of a grid. */
export function recalledLogMass(middle: number, width: number): number {
  if (width < FINEST_CELL) return logNormalMass(middle, width);
  // By its bits, since equal distances on a grid differ in the last one and would keep evicting each other.
  key[0] = middle + width * Math.PI;
  const slot = 3 * (Math.imul(keyWords[0] ^ keyWords[1], 2654435761) >>> (32 - MEMO_BITS));
  if (memo[slot] !== middle || memo[slot + 1] !== width) {
    memo[slot] = middle;
    memo[slot + 1] = width;
    memo[slot + 2] = logNormalMass(middle, width);
  }
  return memo[slot + 2];
}

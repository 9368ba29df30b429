import erfcx from '@stdlib/math-base-special-erfcx';
import { decay } from '../../decay.ts';
import { clamp, erf, exp, log } from '../../maths.ts';
import type { Random } from '../../random.ts';

export const LOG_SQRT_2PI = 0.9189385332046728;

/** The log of a standard normal's mass within `width` / 2 of `middle`, accurate far into the tails. */
export function logNormalMass(middle: number, width: number): number {
  const z = Math.abs(middle);
  if (width * (1 + z) < 0.01) {
    // The difference of two nearly equal areas would lose its digits, so expand about the middle.
    const curvature = (width * width * (z * z - 1)) / 24;
    return log(width * (1 + curvature)) - 0.5 * z * z - LOG_SQRT_2PI;
  }
  const near = (z - width / 2) * Math.SQRT1_2;
  const far = (z + width / 2) * Math.SQRT1_2;
  if (near < -6) return 0;
  if (near < 1) return log(0.5 * (erf(far) - erf(near)));
  return log(0.5 * (erfcx(near) - erfcx(far) * exp(-z * width))) - near * near;
}

// The ziggurat of Marsaglia and Tsang (2000) covers half the bell with layers of equal area.
const LAYERS = 128;
const TAIL_START = 3.442619855899;
const LAYER_AREA = 9.91256303526217e-3;

const bell = (z: number): number => exp(-0.5 * z * z);

/** Each layer's width, from the base up; the base is stretched to stand for the tail. */
const WIDTHS = new Float64Array(LAYERS + 1);
WIDTHS.set([LAYER_AREA / bell(TAIL_START), TAIL_START]);
for (let layer = 2; layer < LAYERS; layer++) {
  WIDTHS[layer] = Math.sqrt(-2 * log(LAYER_AREA / WIDTHS[layer - 1] + bell(WIDTHS[layer - 1])));
}
const HEIGHTS = WIDTHS.map(bell);

/** How far beyond `start` a standard normal lands, given that it does (Robert 1995). */
function drawExcess(start: number, random: Random): number {
  const rate = (start + Math.sqrt(start * start + 4)) / 2;
  for (;;) {
    const excess = -log(1 - random()) / rate;
    const miss = start + excess - rate;
    if (random() <= bell(miss)) return excess;
  }
}

/** A decision draws hundreds of these, and nearly all cost one uniform and one multiplication. */
function drawNormal(random: Random): number {
  for (;;) {
    const scaled = random() * LAYERS;
    const layer = scaled | 0;
    const z = (2 * (scaled - layer) - 1) * WIDTHS[layer];
    if (Math.abs(z) < WIDTHS[layer + 1]) return z;
    if (layer === 0) return Math.sign(z) * (TAIL_START + drawExcess(TAIL_START, random));
    if (HEIGHTS[layer] + random() * (HEIGHTS[layer + 1] - HEIGHTS[layer]) < decay(0.5 * z * z)) return z;
  }
}

/** A normal truncated to [0, 1]. With σ at most 1, about a third of the tries or more are accepted. */
export function drawTruncated(centre: number, sigma: number, random: Random): number {
  const nearest = clamp(centre, 0, 1);
  const outside = nearest === centre ? 0 : (nearest - centre) / sigma;
  for (;;) {
    const offset =
      outside === 0 ? drawNormal(random) : Math.sign(outside) * drawExcess(Math.abs(outside), random);
    const drawn = nearest + sigma * offset;
    if (drawn >= 0 && drawn <= 1) return drawn;
  }
}

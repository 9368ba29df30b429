// Math.exp, Math.log, `**` and their like differ in the last bit between engines. Whatever decides a trial
// uses these pure-JavaScript versions, so that a seed gives the same study everywhere.
export { default as erf } from '@stdlib/math-base-special-erf';
export { default as erfcinv } from '@stdlib/math-base-special-erfcinv';
export { default as exp } from '@stdlib/math-base-special-exp';
export { default as log } from '@stdlib/math-base-special-ln';

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** The `fraction` quantile of ascending values, interpolated as numpy does. */
export function quantile(ascending: ArrayLike<number>, fraction: number): number {
  const position = fraction * (ascending.length - 1);
  const lower = ascending[Math.floor(position)];
  const upper = ascending[Math.ceil(position)];
  const share = position - Math.floor(position);
  return lower === upper ? lower : lower * (1 - share) + upper * share;
}

export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum / values.length;
}

/** The root mean square of the distances from `centre`. */
export function deviation(values: readonly number[], centre: number = mean(values)): number {
  return Math.sqrt(mean(values.map((value) => (value - centre) * (value - centre))));
}

/** At most `most` of the items, evenly spread through the list. */
export function evenSample<T>(items: readonly T[], most: number): readonly T[] {
  if (items.length <= most) return items;
  return Array.from({ length: most }, (_, i) => items[Math.floor((i * items.length) / most)]);
}

/** The first index below `length` that fails the test, where those that pass all come first. */
export function firstFailing(length: number, passes: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Without the rounding error of a sum or a product. */
export const tidy = (value: number): number => Number(value.toPrecision(15));

/** The number in the interval with the fewest digits, and of those the nearest to its middle. */
export function roundestIn(a: number, b: number): number {
  const [low, high] = [tidy(Math.min(a, b)), tidy(Math.max(a, b))];
  if (low <= 0 && high >= 0) return 0;
  const top = Number(Math.max(-low, high).toExponential().split('e')[1]) + 1;
  for (let exponent = top; exponent > top - 15; exponent--) {
    for (const unit of [Number(`1e${exponent}`), Number(`5e${exponent - 1}`)]) {
      const candidate = tidy(Math.round((low / 2 + high / 2) / unit) * unit);
      if (candidate >= low && candidate <= high) return candidate;
    }
  }
  return low;
}

export const sum = (numbers: readonly number[]): number =>
  numbers.reduce((total, number) => total + number, 0);

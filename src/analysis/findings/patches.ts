import { own } from '../../core/records.ts';
import type { Parameter, Value } from '../../core/space/parameter.ts';
import type { Trial } from '../../core/study/trial.ts';
import { tally } from '../statistics.ts';
import { valuesOf } from './comparable-trials.ts';

interface BadCount {
  trials: number;
  bad: number;
}

type ValueCount = BadCount & { value: Value };

/** Neighbouring values of one parameter, or one choice, where bad trials gather. */
export interface Patch extends BadCount {
  name: string;
  parameter: Parameter;
  /** Every value that was tried, ascending if they are numbers, and the patch's first and last among them. */
  values: Value[];
  first: number;
  last: number;
  /** How far the evidence exceeds what searching this many places would find by chance. */
  score: number;
}

export interface Thresholds {
  /** A patch is the run of values with the greatest excess of bad trials over one of these rates. */
  rates: number[];
  /** Its least share of bad trials, the least by which that exceeds the share elsewhere, and its least score. */
  rate: number;
  excess: number;
  score: number;
}

const rateOf = ({ trials, bad }: BadCount): number => bad / trials;

function logLikelihood({ trials, bad }: BadCount): number {
  const part = (count: number): number => (count === 0 ? 0 : count * Math.log(count / trials));
  return part(bad) + part(trials - bad);
}

function total(counts: readonly BadCount[]): BadCount {
  return counts.reduce((a, b) => ({ trials: a.trials + b.trials, bad: a.bad + b.bad }), {
    trials: 0,
    bad: 0,
  });
}

function richestRun(counts: readonly BadCount[], rate: number): [first: number, last: number] {
  let best: [number, number] = [0, 0];
  let [most, sum, start] = [-Infinity, 0, 0];
  counts.forEach(({ trials, bad }, index) => {
    if (sum <= 0) [sum, start] = [0, index];
    sum += bad - rate * trials;
    if (sum > most) [most, best] = [sum, [start, index]];
  });
  return best;
}

/** Each number once, ascending, with its counts. The bad ones are among those tried. */
function numberCounts(tried: Float64Array, bad: Float64Array): ValueCount[] {
  const counts: ValueCount[] = [];
  let next = 0;
  bad.sort();
  for (const value of tried.sort()) {
    if (counts.at(-1)?.value !== value) counts.push({ value, trials: 0, bad: 0 });
    const count = counts[counts.length - 1];
    count.trials++;
    for (; bad[next] === value; next++) count.bad++;
  }
  return counts;
}

function choiceCounts(tried: Value[], bad: Value[]): ValueCount[] {
  const badCounts = tally(bad);
  return [...tally(tried)].map(([value, trials]) => ({ value, trials, bad: badCounts.get(value) ?? 0 }));
}

/** `badTrials` are those of the `trials` that were bad. */
export function patchesOf(
  name: string,
  parameter: Parameter,
  trials: readonly Trial[],
  badTrials: readonly Trial[],
  { rates, rate: leastRate, excess }: Thresholds,
): Patch[] {
  const ordered = parameter.type !== 'categorical';
  const [tried, bad] = [trials, badTrials].map((some) => valuesOf(some, name));
  const counts = ordered
    ? numberCounts(new Float64Array(tried.map(Number)), new Float64Array(bad.map(Number)))
    : choiceCounts(tried, bad);
  const values = counts.map(({ value }) => value);
  if (values.length < 2) return [];
  const all = total(counts);
  const runs = ordered ? rates.map((rate) => richestRun(counts, rate)) : counts.map((_, i) => [i, i]);
  return runs.flatMap(([first, last]) => {
    const inside = total(counts.slice(first, last + 1));
    const rest = { trials: all.trials - inside.trials, bad: all.bad - inside.bad };
    if (inside.bad < 3 || rateOf(inside) < leastRate || !(rateOf(inside) - rateOf(rest) >= excess)) return [];
    const evidence = logLikelihood(inside) + logLikelihood(rest) - logLikelihood(all);
    const inner = ordered && first > 0 && last < values.length - 1;
    const score = evidence - Math.log(inner ? 4 * values.length : Math.min(values.length, 4));
    return [{ name, parameter, values, first, last, ...inside, score }];
  });
}

export function covers({ name, values, first, last }: Patch, trial: Trial): boolean {
  const value = own(trial.params, name);
  if (first === last || typeof value !== 'number') return value === values[first];
  return value >= Number(values[first]) && value <= Number(values[last]);
}

/** The patch from the start of one to the end of the other, if no more than a stray good trial or two lie between. */
function joined(
  earlier: Patch,
  later: Patch,
  trials: readonly Trial[],
  isBad: (trial: Trial) => boolean,
): Patch | undefined {
  const { name, parameter, values } = earlier;
  if (later.name !== name || parameter.type === 'categorical') return undefined;
  // The later patch was found among fewer trials, so the earlier one has all of its values.
  const first = Math.min(earlier.first, values.indexOf(later.values[later.first]));
  const last = Math.max(earlier.last, values.indexOf(later.values[later.last]));
  const whole = { ...earlier, first, last };
  const inside = trials.filter((trial) => covers(whole, trial));
  const strays = inside.filter((trial) => !isBad(trial) && !covers(earlier, trial) && !covers(later, trial));
  if (last - first === values.length - 1 || strays.length > Math.max(1, inside.length / 20)) return undefined;
  return { ...whole, trials: inside.length, bad: inside.filter(isBad).length };
}

/** `patches` are in the order that they were found, each after setting aside the trials of those before. */
export function withNeighboursJoined(
  patches: readonly Patch[],
  trials: readonly Trial[],
  isBad: (trial: Trial) => boolean,
): Patch[] {
  const kept: Patch[] = [];
  for (const patch of patches) {
    const wholes = kept.map((earlier) => joined(earlier, patch, trials, isBad));
    const whole = wholes.find(Boolean);
    if (whole) kept[wholes.indexOf(whole)] = whole;
    else kept.push(patch);
  }
  return kept;
}

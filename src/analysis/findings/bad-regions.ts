import { formatCount, formatNumber, formatValue, listed } from '../../core/format.ts';
import { roundestIn } from '../../core/maths.ts';
import type { NumericParameter, Value } from '../../core/space/parameter.ts';
import { leastPenalty } from '../../core/study/penalty.ts';
import { bestTrial, hasResult, lossOf, signOf, type Trial, violationOf } from '../../core/study/trial.ts';
import { type ComparableTrials, numbersOf } from './comparable-trials.ts';
import type { Evidence, Finding, Fix } from './finding.ts';
import { covers, type Patch, patchesOf, type Thresholds, withNeighboursJoined } from './patches.ts';
import { intervalText, narrowed, rangeFix } from './proposals.ts';

interface BadOutcome {
  kind: 'failing-region' | 'infeasible-region' | 'pruned-region';
  verb: string;
  /** The trials that could have met with it. */
  exposed(trials: Trial[]): Trial[];
  isBad(trial: Trial): boolean;
  thresholds: Thresholds;
  mostRegions: number;
  /** The fewest trials on which a region is cut off. */
  leastToCut: number;
  /** The share of its values that a cut may spare, for the sake of a round bound. */
  fringe: number;
  caution?: string;
}

const OFTEN: Thresholds = { rates: [0.3, 0.55, 0.8], rate: 0.4, excess: 0.3, score: 4.2 };
/** A pruner stops most trials everywhere, which leaves less room for a region to stand out. */
const NEARLY_ALWAYS: Thresholds = { rates: [0.8, 0.9], rate: 0.9, excess: 0.15, score: 0 };

const RULED_OUT = { thresholds: OFTEN, mostRegions: 4, leastToCut: 0, fringe: 0 };

const isPruned = ({ state }: Trial): boolean => state === 'pruned';
const complete = (trials: Trial[]): Trial[] => trials.filter(({ state }) => state === 'complete');

const BAD_OUTCOMES: BadOutcome[] = [
  {
    kind: 'failing-region',
    verb: 'failed',
    exposed: (trials) => trials.filter(({ state }) => state !== 'running'),
    isBad: ({ state }) => state === 'failed',
    ...RULED_OUT,
  },
  {
    kind: 'infeasible-region',
    verb: 'broke a constraint',
    exposed: complete,
    isBad: (trial) => trial.state === 'complete' && violationOf(trial) > 0,
    ...RULED_OUT,
  },
  {
    kind: 'pruned-region',
    verb: 'were pruned',
    // A pruner lets its first trials through, wherever they lie.
    exposed: (trials) => trials.slice(Math.max(trials.findIndex(isPruned), 0)).filter(hasResult),
    isBad: isPruned,
    thresholds: NEARLY_ALWAYS,
    mostRegions: 2,
    leastToCut: 10,
    fringe: 0.25,
    caution: 'Values that learn slowly are pruned too, however well they would end.',
  },
];

function penalties({ trials, stage: { directions } }: ComparableTrials): BadOutcome[] {
  const least = leastPenalty(trials, directions[0]);
  const isBad = (trial: Trial): boolean => trial.state === 'complete' && lossOf(trial, directions) >= least;
  const orWorse = complete(trials).some((trial) => lossOf(trial, directions) > least) ? ' or worse' : '';
  const penalty = formatNumber(signOf(directions[0]) * least).replace('Infinity', 'inf');
  const verb = `gave ${penalty}${orWorse}`;
  return [{ kind: 'failing-region', verb, exposed: complete, isBad, ...RULED_OUT }];
}

/** A region is cut off only if it is nearly all bad. */
const CUT_RATE = 0.8;

interface Region {
  words: string;
  /** What the words cover, among the trials that were judged. */
  patch: Patch;
  /** The same for any value at all. */
  holds(value: Value): boolean;
  evidence: Omit<Evidence, 'trials'>;
  mend?: Fix;
}

function numericRegion(patch: Patch, parameter: NumericParameter, fringe: number): Region {
  const { name, values, first, last } = patch;
  const at = (index: number): number => Number(values[index]);
  // Strictly between the last good trial and the first bad one, or on the good one where the range is a grid.
  const cut = (good: number, bad: number): number =>
    roundestIn(good + (bad - good) * 0.01, good + (bad - good) * 0.49);
  if (first > 0 && last < values.length - 1) {
    const words =
      first === last ? `= ${formatNumber(at(first))}` : `from ${intervalText([at(first), at(last)])}`;
    const holds = (value: Value): boolean => Number(value) >= at(first) && Number(value) <= at(last);
    return { words: `${name} ${words}`, patch, holds, evidence: { region: [at(first), at(last)] } };
  }
  const side = first === 0 ? 'low' : 'high';
  const spared = Math.floor(fringe * (last - first));
  const edge = side === 'low' ? cut(at(last + 1), at(last - spared)) : cut(at(first - 1), at(first + spared));
  const kept = narrowed(parameter, side === 'low' ? [edge, parameter.high] : [parameter.low, edge]);
  const bound = formatNumber(kept[side], 6);
  const beyond =
    side === 'low'
      ? { last: values.findLastIndex((value) => Number(value) < kept.low) }
      : { first: values.findIndex((value) => Number(value) > kept.high) };
  return {
    words: `${name} ${side === 'low' ? 'below' : 'above'} ${bound}`,
    patch: spared > 0 ? { ...patch, ...beyond } : patch,
    holds: (value) => (side === 'low' ? Number(value) < kept.low : Number(value) > kept.high),
    evidence: { region: side === 'low' ? [parameter.low, edge] : [edge, parameter.high] },
    mend: rangeFix(`${side === 'low' ? 'Start' : 'End'} the range at ${bound}`, parameter, kept),
  };
}

function regionOf(patch: Patch, { stage }: ComparableTrials, { fringe }: BadOutcome): Region {
  const { name, parameter, values, first } = patch;
  if (parameter.type !== 'categorical') return numericRegion(patch, parameter, fringe);
  const choice = values[first];
  const range = { ...parameter, choices: parameter.choices.filter((other) => other !== choice) };
  const needed = stage.slots.some(
    ({ when }) => when && Object.hasOwn(when, name) && when[name].includes(choice),
  );
  return {
    words: `${name} = ${formatValue(choice)}`,
    patch,
    holds: (value) => value === choice,
    evidence: { choice },
    mend: needed ? undefined : { label: `Remove ${formatValue(choice)}`, range },
  };
}

/** The clearest patch first. Its trials are then set aside, so that no other parameter is blamed for them. */
function* patchesIn(
  { judged }: ComparableTrials,
  counted: Trial[],
  { isBad, thresholds, mostRegions }: BadOutcome,
): Generator<Patch> {
  let trials = counted;
  for (let found = 0; found < mostRegions && trials.some(isBad); found++) {
    const bad = trials.filter(isBad);
    const [patch] = judged
      .flatMap(([name, parameter]) => patchesOf(name, parameter, trials, bad, thresholds))
      .sort((a, b) => b.score - a.score);
    if (!patch || patch.score < thresholds.score + Math.log(judged.length)) return;
    yield patch;
    trials = trials.filter((trial) => !covers(patch, trial));
  }
}

export function badRegions(comparable: ComparableTrials): Finding[] {
  const { study, stage, front } = comparable;
  const best = front ?? bestTrial(comparable.trials, stage.directions) ?? [];
  return [...BAD_OUTCOMES, ...penalties(comparable)].flatMap((outcome) => {
    const { kind, verb, isBad, leastToCut, caution } = outcome;
    const trials = outcome.exposed(comparable.trials);
    const patches = withNeighboursJoined([...patchesIn(comparable, trials, outcome)], trials, isBad);
    // A later patch that borders on an earlier one is only its fringe.
    const distinct = patches.filter((patch, index) =>
      patches.slice(0, index).every(({ name }) => name !== patch.name || patch.bad === patch.trials),
    );
    const holdsBest = (patch: Patch): boolean => [best].flat().some((trial) => covers(patch, trial));
    // Around the best trial, a pruner stops those that merely fail to beat it.
    const regions = distinct
      .filter((patch) => kind !== 'pruned-region' || !holdsBest(patch))
      .map((patch) => regionOf(patch, comparable, outcome));
    const isIn = ({ patch: { name }, holds }: Region, { params }: Trial): boolean =>
      Object.hasOwn(params, name) && holds(params[name]);
    return regions.map((region): Finding => {
      const { words, patch, evidence, mend } = region;
      const judged = trials.filter((trial) => covers(patch, trial));
      const safe =
        judged.filter(isBad).length >= Math.max(CUT_RATE * judged.length, leastToCut) && !holdsBest(patch);
      // The sentence counts the whole study, as a reader who checks it will.
      const inside = study.trials.filter((trial) => isIn(region, trial));
      const bad = inside.filter(isBad);
      const share = (some: number, all: number): string => `${formatCount(some)} of ${formatCount(all)}`;
      const outside = study.trials.filter(
        (trial) => Object.hasOwn(trial.params, patch.name) && !isIn(region, trial),
      );
      // The trials of another bad region would make this one look ordinary.
      const rivals = regions.filter((other) => outside.some((trial) => isIn(other, trial)));
      const others = outside.filter((trial) => !rivals.some((other) => isIn(other, trial)));
      const aside = rivals.length > 0 ? `, not counting ${listed(rivals.map((other) => other.words))}` : '';
      const elsewhere = share(others.filter(isBad).length, others.length);
      const start = kind === 'pruned-region' ? study.trials.findIndex(isPruned) : 0;
      const early = inside.filter(({ number }) => number < start).length;
      const excuse =
        early > 0
          ? ` Of the ${formatCount(inside.length)}, ${formatCount(early)} ran before the pruner had stopped any trial.`
          : '';
      return {
        kind,
        parameter: patch.name,
        step: stage.index,
        message: `With ${words}, ${share(bad.length, inside.length)} trials ${verb}, against ${elsewhere} elsewhere${aside}.${excuse}`,
        evidence: { ...evidence, trials: numbersOf(bad) },
        mend: safe && mend ? { ...mend, ...(caution && { caution }) } : undefined,
      };
    });
  });
}

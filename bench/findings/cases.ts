import type { Finding, FindingKind } from '../../src/analysis/findings/finding.ts';
import { shareOf } from '../../src/analysis/statistics.ts';
import { type Random, seededRandom } from '../../src/core/random.ts';
import type { NumericParameter, Params } from '../../src/core/space/parameter.ts';
import { type Landscape, landscape, type Shape } from './landscapes.ts';
import { altered, goingOn, inBranch, widening, withPruner } from './variants.ts';

/** A kind of problem, and the claim about it that is counted. */
export interface Case {
  kind: FindingKind;
  truth: string;
  /** Whether the finding ought to appear. */
  expected: boolean;
  /** Cases with the same `problem` share their studies. */
  problem(shape: Shape, key: string): Landscape;
  /** Undefined where this problem has no parameter of the sort in question. */
  fires(ofKind: Finding[], problem: Landscape): boolean | undefined;
}

const UNIT: NumericParameter = { type: 'float', low: 0, high: 1 };
const DECADES: NumericParameter = { type: 'float', low: 1e-4, high: 1 };

const sound: Case['problem'] = (shape, key) => landscape(shape, key, { optimum: 'inside' });

const outside: Case['problem'] = (shape, key) => landscape(shape, key, { optimum: 'outside' });

const overWide: Case['problem'] = (shape, key) =>
  landscape(shape, key, {
    optimum: 'inside',
    range: UNIT,
    offset: (value, optimum) => 10 * (value - optimum),
  });

const byRatios: Case['problem'] = (shape, key) =>
  landscape(shape, key, {
    optimum: 'inside',
    range: DECADES,
    offset: (value, optimum) => 2 * (shareOf({ ...DECADES, log: true }, value) - 0.8 * optimum),
  });

const byDifferences: Case['problem'] = (shape, key) =>
  landscape(shape, key, { optimum: 'inside', range: DECADES });

const stepped =
  (step: number): Case['problem'] =>
  (shape, key) =>
    landscape(shape, key, {
      optimum: 'inside',
      range: { ...UNIT, step },
      offset: (value, optimum) => 2 * (value - optimum),
    });

function troubled(
  how: 'fails' | 'infeasible',
  isBad: (params: Params, random: Random) => boolean,
): Case['problem'] {
  return (shape, key) => {
    const problem = landscape(shape, key, { optimum: 'inside', range: UNIT });
    const luck = seededRandom(`${key}/luck`);
    return {
      ...problem,
      evaluate(params, random, report) {
        const [bad, result] = [isBad(params, luck), problem.evaluate(params, random, report)];
        if (result === 'pruned') return result;
        if (how === 'infeasible') return { ...result, constraints: [bad ? 1 : -1] };
        return bad ? { values: [Number.NaN] } : result;
      },
    };
  };
}

const topThird = ({ x0 }: Params): boolean => Number(x0) > 0.67;
const byChance = (_: Params, random: Random): boolean => random() < 0.2;

/** x0 would go on improving, but a constraint stops it at 0.6. */
const fenced: Case['problem'] = (shape, key) => {
  const problem = landscape(shape, key, { optimum: 'inside', range: UNIT, offset: (value) => value - 1.3 });
  return {
    ...problem,
    evaluate(params, random, report) {
      const result = problem.evaluate(params, random, report);
      return result === 'pruned' ? result : { ...result, constraints: [Number(params.x0) - 0.6] };
    },
  };
};

const speaksOf = (finding: Finding, name: string): boolean =>
  'parameters' in finding ? finding.parameters.includes(name) : finding.parameter === name;
const onX0: Case['fires'] = (found) => found.some((finding) => speaksOf(finding, 'x0'));
const onAny: Case['fires'] = (found) => found.length > 0;
const onItsSide: Case['fires'] = (found, { side }) =>
  found.some((finding) => 'side' in finding && finding.parameter === 'x0' && finding.side === side);
const onIrrelevant: Case['fires'] = (found, { irrelevant: [name] }) =>
  name === undefined ? undefined : found.some((finding) => speaksOf(finding, name));

const ifLaterGain =
  (holds: (gain: number) => boolean): Case['fires'] =>
  (found, { laterGain = Number.NaN }) =>
    holds(laterGain) ? found.length > 0 : undefined;

const noisy =
  (noise: number): Case['problem'] =>
  (shape, key) =>
    landscape(shape, key, { optimum: 'inside', noise });
const failingByChance = troubled('fails', byChance);
const [prunedOutside, prunedSound] = [outside, sound].map(withPruner);
const [branchOutside, branchSound] = [outside, sound].map(inBranch);
const soundGoingOn = goingOn(sound);
const soundUnit: Case['problem'] = (shape, key) => landscape(shape, key, { optimum: 'inside', range: UNIT });
const ruined = withPruner(altered(soundUnit, (loss, params) => (topThird(params) ? 10 * loss + 1 : loss)));

const row = (
  kind: FindingKind,
  expected: boolean,
  truth: string,
  problem: Case['problem'],
  fires: Case['fires'],
): Case => ({
  kind,
  expected,
  truth,
  problem,
  fires,
});

export const CASES: Case[] = [
  row('at-bound', true, 'the optimum is outside', outside, onItsSide),
  row('at-bound', false, 'all optima are well inside (any parameter)', sound, onAny),
  row('at-bound', false, 'a constraint stops short of the bound', fenced, onX0),
  row('wasted-range', true, 'the range is 10 times too wide', overWide, onX0),
  row('wasted-range', false, 'all ranges fit (any parameter)', sound, onAny),
  row('log-scale', true, 'the effect goes by ratios', byRatios, onX0),
  row('log-scale', false, 'the effect goes by differences', byDifferences, onX0),
  row('no-effect', true, 'the parameter is unused', sound, onIrrelevant),
  row('no-effect', false, 'the parameter is used', sound, onX0),
  row('coarse-step', true, 'the range has 5 values', stepped(0.25), onX0),
  row('coarse-step', false, 'the range has 21 values', stepped(0.05), onX0),
  row('failing-region', true, 'a third of the range fails', troubled('fails', topThird), onX0),
  row('failing-region', false, 'a fifth of trials fail anywhere (any parameter)', failingByChance, onAny),
  row(
    'infeasible-region',
    true,
    'a third of the range is infeasible',
    troubled('infeasible', topThird),
    onX0,
  ),
  row(
    'infeasible-region',
    false,
    'a fifth of trials are infeasible anywhere (any parameter)',
    troubled('infeasible', byChance),
    onAny,
  ),
  row('at-bound', true, 'the optimum is outside, with a pruner', prunedOutside, onItsSide),
  row('at-bound', false, 'all optima are inside, with a pruner (any parameter)', prunedSound, onAny),
  row('at-bound', true, 'the optimum is outside, in one of two branches', branchOutside, onItsSide),
  row('at-bound', false, 'all optima are inside, with two branches (any parameter)', branchSound, onAny),
  row('near-bound', false, 'all optima are well inside (any parameter)', sound, onAny),
  row('pruned-region', true, 'a third of the range is ruinous', ruined, onX0),
  row('pruned-region', false, 'the parameter is unused', prunedSound, onIrrelevant),
  row('untried-range', true, 'the sampler keeps to the old range', widening(soundUnit, false), onX0),
  row('untried-range', false, 'it draws from the whole new range', widening(soundUnit, true), onX0),
  row(
    'plateau',
    true,
    'as many trials again gain under 1% more',
    soundGoingOn,
    ifLaterGain((gain) => gain < 0.01),
  ),
  row(
    'plateau',
    false,
    'they gain over 10% more',
    soundGoingOn,
    ifLaterGain((gain) => gain > 0.1),
  ),
  row('noisy-best', true, 'noise is 30% of the spread', noisy(0.3), onAny),
  row('noisy-best', false, 'there is no noise', noisy(0), onAny),
  row(
    'failing',
    true,
    '70% of trials fail',
    troubled('fails', (_, random) => random() < 0.7),
    onAny,
  ),
  row('failing', false, 'a fifth fail', failingByChance, onAny),
  row(
    'constant',
    true,
    'the parameters are ignored',
    altered(sound, () => 1),
    onAny,
  ),
  row('constant', false, 'they are not', sound, onAny),
  row('not-judged', true, 'there are 8 trials', (shape, key) => ({ ...sound(shape, key), trials: 8 }), onX0),
  row('not-judged', false, 'there are 30 or more (any parameter)', sound, onAny),
];

// The targets for search quality and for the findings on bounds. They take too many studies for a test, so this
// fails if one is missed.
import { formatNumber } from '../src/core/format.ts';
import { mean } from '../src/core/maths.ts';
import { CASES } from './findings/cases.ts';
import { UNSEEN_SHAPES } from './findings/landscapes.ts';
import { outcomesOf, rateOf } from './findings/rates.ts';
import { boundRates, realVerdicts } from './findings/real-studies.ts';
import { FLAT_GROUND, stuckSeeds } from './quality/flat-ground.ts';
import { HELD_OUT } from './quality/held-out-problems.ts';
import {
  FAR_OFF_VALUES,
  HUNDRED_PARAMETERS,
  MANY_PARAMETERS,
  recordedGpSampler,
} from './quality/many-parameters.ts';
import { type Problem, SUITE } from './quality/problem.ts';
import {
  driftsFrom,
  type Entrant,
  FRONTIER,
  GP,
  geometricMean,
  overall,
  PEERS,
  REPLICAS,
  withSampler,
} from './quality/regret.ts';
import { fromFirstRanges } from './quality/widening.ts';
import { printHead, printRow } from './table.ts';

function hold(name: string, figure: number, side: 'at least' | 'at most', target: number): void {
  const isMet = side === 'at least' ? figure >= target : figure <= target;
  printRow(name, formatNumber(figure, 3), `${side} ${target}`, isMet ? 'met' : '**missed**');
  if (!isMet) process.exitCode = 1;
}

const ratio = async (problems: Problem[], ours: Entrant, theirs: Entrant, seeds: number): Promise<number> =>
  (await overall(problems, ours, seeds)) / (await overall(problems, theirs, seeds));

const RANDOM = withSampler('random');

printHead('What', 'Figure', 'Target', '');

for (const peer of Object.keys(REPLICAS)) {
  const drifts = await driftsFrom(peer, SUITE, 40);
  const name = `Standard errors between the recorded ${peer} and ours`;
  hold(`${name}, on any problem`, Math.max(...drifts.map(Math.abs)), 'at most', 3.5);
  hold(`${name}, over all`, Math.abs(mean(drifts)) * Math.sqrt(drifts.length), 'at most', 3);
}

const frontier: number[] = [];
for (const problem of SUITE) frontier.push(await overall([problem], FRONTIER, 60));
for (const peer of Object.keys(PEERS)) {
  const shares = SUITE.map(({ recorded }, at) => frontier[at] / geometricMean(recorded?.[peer] ?? []));
  const name = `Regret of \`frontier\` ÷ the recorded ${peer}'s`;
  hold(`${name}, on the suite`, geometricMean(shares), 'at most', 0.25);
  hold(`${name}, on any problem`, Math.max(...shares), 'at most', 1.5);
}

for (const [group, most] of Object.entries({ needless: 1.5, fixed: 1 })) {
  const problems = HELD_OUT.filter(({ name }) => name.startsWith(group));
  const share = await ratio(problems, FRONTIER, PEERS.reference, 12);
  hold(`Regret of \`frontier\` ÷ \`tpe\`'s, held out: ${group}`, share, 'at most', most);
}

for (const flat of FLAT_GROUND) {
  const [ours, random] = [await stuckSeeds(flat, FRONTIER, 40), await stuckSeeds(flat, RANDOM, 40)];
  hold(`Seeds that \`frontier\` leaves stuck, against random search: ${flat.name}`, ours, 'at most', random);
}

hold(
  "Regret with widening ÷ without, from the suite's first ranges",
  await ratio(SUITE, fromFirstRanges('frontier', true), fromFirstRanges('frontier', false), 12),
  'at most',
  0.01,
);
hold(
  "Regret of `gp` ÷ the recorded `GPSampler`'s, in 8 to 30 parameters",
  (await overall(MANY_PARAMETERS, GP, 1)) / geometricMean(Object.values(recordedGpSampler()).flat()),
  'at most',
  1,
);
hold(
  "Regret of `gp` ÷ `frontier`'s, among penalties and heavy tails",
  await ratio(FAR_OFF_VALUES, GP, FRONTIER, 2),
  'at most',
  1,
);
hold(
  "Regret of `gp` ÷ random search's, in 100 parameters",
  (await overall(HUNDRED_PARAMETERS, GP, 1)) / (await overall(HUNDRED_PARAMETERS, RANDOM, 5)),
  'at most',
  0.8,
);

const [outside, inside] = CASES.filter(({ kind }) => kind === 'at-bound');
hold('`at-bound`, optimum outside', rateOf(await outcomesOf(outside, UNSEEN_SHAPES, 50)), 'at least', 0.9);
hold('`at-bound`, optimum inside', rateOf(await outcomesOf(inside, UNSEEN_SHAPES, 50)), 'at most', 0.05);

const verdicts = realVerdicts();
const either = boundRates(verdicts, ['at-bound', 'near-bound']);
hold('Real tables: bounds worth widening that are found', either.found, 'at least', 0.7);
hold('Real tables: false alarms', either.falseAlarms, 'at most', 0.12);
hold('Real tables: false `at-bound`', boundRates(verdicts, ['at-bound']).falseAlarms, 'at most', 0.035);

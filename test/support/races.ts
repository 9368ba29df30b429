import { experimentOfRun, runOnce } from '../../src/analysis/race/run.ts';
import { judge } from '../../src/analysis/race/verdict.ts';
import { standardNormal } from '../../src/core/random.ts';

/** Every lane's runs, one after another. */
export async function runRace(race) {
  const runs = [];
  for (const lane of race.lanes.keys()) {
    runs.push([]);
    for (let seed = 0; seed < race.seeds; seed++) {
      runs[lane].push(await runOnce(experimentOfRun(race, lane, seed), race));
    }
  }
  return runs;
}

/** Ways to turn a normal draw into a run's best value. */
export const OUTCOMES = {
  'skewed values': (draw) => Math.exp(3 * draw),
  'many ties': (draw) => Math.round(draw),
  'nulls and infinities': (draw) => (draw > 1 ? null : draw > 0.5 ? Infinity : draw),
};

/** Independent results, with the first entrant better by `lead` standard deviations. */
export const syntheticFinals = (random, outcome, entrants, seeds, lead) =>
  Array.from({ length: entrants }, (_, entrant) =>
    Array.from({ length: seeds }, () => outcome(standardNormal(random) - (entrant === 0 ? lead : 0))),
  );

/** The share of races in which some pair is called clearly different. */
export function alarmRate(races, finalsOf) {
  const alarms = Array.from({ length: races }, (_, race) =>
    judge(finalsOf(race), 'minimize').duels.some(({ winner }) => winner !== undefined),
  );
  return alarms.filter(Boolean).length / races;
}

import { messageOf } from '../core/errors.ts';
import { formatValue } from '../core/format.ts';
import { isCheap } from '../experiment/cost.ts';
import { trialsLeft } from '../experiment/edits.ts';
import { type Condition, holds, kindOfFact, splitFact } from './facts/facts.ts';
import { handoutOf, worksheetOf } from './handout.ts';
import { canSolve, type Lesson, type Stage } from './lesson.ts';

const NOT_NUMBERS = 'phase layer parameter sampler liar guess winner likeliest revealed'.split(' ');

/** The least and the most that a fact can be in this stage, whatever the learner does. */
function reachOf(name: string, { variants, seeds, experiment }: Stage): [least: number, most: number] {
  if (name === 'seeds') return [seeds, seeds];
  if (name === 'wins' || name === 'beaten') return [0, seeds];
  if (name === 'tried') return [0, variants.length];
  if (name === 'clicks') return [0, trialsLeft(experiment)];
  return name === 'gamma' ? [0, 1] : [-Infinity, Infinity];
}

/** Why no run could meet all the conditions on one fact, if so. */
function conflictIn(fact: string, stage: Stage): string | undefined {
  const { name } = splitFact(fact);
  const conditions = stage.check.filter((condition) => condition.fact === fact);
  const values = [...new Set(conditions.flatMap(({ is }) => is ?? []))];
  if (values.length > 1) return `"${fact}" cannot be both ${values[0]} and ${values[1]}`;
  const exact = values.filter((value) => typeof value === 'number');
  const [from, to] = [
    Math.max(...exact, ...conditions.flatMap(({ atLeast }) => atLeast ?? [])),
    Math.min(...exact, ...conditions.flatMap(({ atMost }) => atMost ?? [])),
  ];
  if (NOT_NUMBERS.includes(name) && (from > -Infinity || to < Infinity)) return `"${fact}" is not a number`;
  if (from > to) return `"${fact}" cannot be at least ${from} and at most ${to}`;
  const [least, most] = reachOf(name, stage);
  if (from > most) return `"${fact}" is at most ${most} here`;
  return to < least ? `"${fact}" is at least ${least} here` : undefined;
}

/** These take every seed to work out, which is too long a wait for opening a file. */
const needsSeeds = ({ fact }: Condition): boolean =>
  kindOfFact(fact) === 'race' || fact.startsWith('beaten:');

async function warningOf(stage: Stage): Promise<string | undefined> {
  const { check, experiment, variants } = stage;
  const conflict = check.map(({ fact }) => conflictIn(fact, stage)).find(Boolean);
  if (conflict) return `its check can never hold, as ${conflict}`;
  const plans = [experiment, ...variants.map((variant) => variant.experiment)];
  const isQuick = plans.every((plan) => isCheap(plan, trialsLeft(plan)));
  if (isQuick && (await worksheetOf(stage)).done)
    return 'its check holds before the learner has done anything';
  if (!canSolve(stage)) return 'it has no "solution", so nothing shows that its check can hold';
  if (!isQuick) return undefined;
  const { facts } = await handoutOf({ ...stage, seeds: 1 });
  const unmet = check.find((condition) => !needsSeeds(condition) && !holds(condition, facts));
  if (!unmet) return undefined;
  const value = facts.get(unmet.fact);
  const found = value === undefined ? 'has no value' : `is ${formatValue(value)}`;
  return `its check does not hold after Show me, when "${unmet.fact}" ${found}; change the check or the "solution"`;
}

/** What would keep a learner from finishing a part, in a sentence for each. The lesson opens all the same. */
export async function warningsOf({ stages }: Lesson): Promise<string[]> {
  const warnings: string[] = [];
  for (const [index, stage] of stages.entries()) {
    const warning = await warningOf(stage).catch(messageOf);
    if (warning) warnings.push(`Part ${index + 1}: ${warning}.`);
  }
  return warnings;
}

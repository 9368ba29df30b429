import { formatCount, formatValue, rangeText } from '../../../core/format.ts';
import { SAMPLERS } from '../../../core/samplers/registry.ts';
import { latestDeclarations } from '../../../core/steps/holding.ts';
import { isSame } from '../../../experiment/compare.ts';
import { formulaOf } from '../../../objectives/formula/definition.ts';
import type { Entry } from '../../../workspace/persist/database.ts';

/** What a user may have changed in one copy and not in another, the likeliest first. */
function settingsOf({ plan }: Pick<Entry, 'plan'>): string[] {
  const { steps, seed, directions, defaults, constraints, budget } = plan;
  const { sampler, trials, name, pruner } = steps[steps.length - 1];
  const ranges = [...latestDeclarations(steps, steps.length)].map(
    ([key, range]) =>
      `${key} in ${rangeText(range)}${range.type !== 'categorical' && range.log ? ' (log)' : ''}`,
  );
  return [
    ...ranges,
    SAMPLERS[sampler.kind].name,
    `seed ${seed}`,
    directions.join(', '),
    ...(formulaOf(plan)?.formula.split('\n') ?? []),
    ...constraints.map((constraint) => `${constraint} ≤ 0`),
    ...Object.entries(defaults).map(([key, value]) => `${key} = ${formatValue(value)}`),
    ...(name ? [`step “${name}”`] : []),
    ...(trials === undefined ? [] : [`${formatCount(trials)} trials planned`]),
    ...(budget?.trials === undefined ? [] : [`a budget of ${formatCount(budget.trials)}`]),
    pruner ? `${pruner.kind} pruner` : 'no pruner',
  ];
}

const samplerSettings = ({ plan: { steps } }: Pick<Entry, 'plan'>): string[] =>
  Object.entries(steps[steps.length - 1].sampler).map(([key, value]) => `${key} ${JSON.stringify(value)}`);

type Listed = Pick<Entry, 'plan' | 'trialCount' | 'best'>;

/** What an entry has that some other of `alike` lacks. Empty where the rows' counts and results already differ. */
export function differencesOf(entry: Listed, alike: readonly Listed[]): string[] {
  const others = alike.filter((other) => other !== entry);
  if (others.length === 0) return [];
  for (const describe of [settingsOf, samplerSettings]) {
    const theirs = others.map((other) => new Set(describe(other)));
    const own = describe(entry).filter((setting) => theirs.some((settings) => !settings.has(setting)));
    if (own.length > 0) return own;
  }
  // The list has the newest first.
  const level = alike.filter(
    ({ trialCount, best }) => trialCount === entry.trialCount && isSame(best, entry.best),
  );
  if (level.length < 2) return [];
  return [level[0] === entry ? 'the newest of its name' : `older copy ${level.indexOf(entry)}`];
}

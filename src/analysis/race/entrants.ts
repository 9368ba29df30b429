import { formatParams } from '../../core/format.ts';
import { PRUNER_KINDS, PRUNERS, type PrunerKind } from '../../core/pruners/registry.ts';
import { SAMPLER_DEFAULTS, type SamplerKind, traitsOf } from '../../core/samplers/options.ts';
import { definitionOf } from '../../core/samplers/registry.ts';
import { parseWith } from '../../core/schema/refusal.ts';
import { stepSchema } from '../../core/schema/step.ts';
import { latticeOf } from '../../core/space/lattice.ts';
import type { Parameter } from '../../core/space/parameter.ts';
import { type Step, unrunSteps } from '../../core/study/study.ts';
import { isSame } from '../../experiment/compare.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import type { Entrant, RaceSetup } from '../../experiment/race-setup.ts';
import { objectiveTraits } from '../../objectives/registry.ts';
import { epochsPerTrial } from './budgets.ts';

const HISTORY_WORDS = { all: 'remembering', step: 'forgetting' };

function changedSettings(options: object, usual: object): string {
  const defaults = new Map(Object.entries(usual));
  const isChanged = ([key, value]: [string, unknown]): boolean =>
    value !== undefined && value !== defaults.get(key);
  return formatParams(Object.fromEntries(Object.entries(options).filter(isChanged)));
}

export const ENTRANT_PRUNERS = ['none', ...PRUNER_KINDS] as const;

export const entrantPruner = (kind: PrunerKind | 'none'): NonNullable<Entrant['pruner']> =>
  kind === 'none' ? { kind } : PRUNERS[kind].defaults;

function prunerManner(pruner: NonNullable<Entrant['pruner']>): string {
  const changed = changedSettings(pruner, entrantPruner(pruner.kind));
  return changed && pruner.kind === 'halving'
    ? `from ${pruner.minResource}, × ${pruner.reductionFactor}`
    : changed;
}

/** A name that says what the entrant does: `tpe (forgetting, gamma = 0.25)`. */
export function nameFor({ sampler, pruner, history, widen }: Omit<Entrant, 'name'>): string {
  const manner = [
    history && HISTORY_WORDS[history],
    widen !== undefined && (widen ? 'widening' : 'fixed bounds'),
    sampler &&
      (definitionOf(sampler).manner?.(sampler) ?? changedSettings(sampler, SAMPLER_DEFAULTS[sampler.kind])),
    pruner && prunerManner(pruner),
  ]
    .filter(Boolean)
    .join(', ');
  const pruning = pruner?.kind === 'none' ? 'no pruner' : pruner?.kind;
  const kind = [sampler?.kind, pruning].filter(Boolean).join(' + ') || 'as planned';
  return manner ? `${kind} (${manner.slice(0, 95 - Math.max(15, kind.length))})` : kind;
}

export function entrantOf(kind: SamplerKind): Entrant {
  return { name: kind, sampler: SAMPLER_DEFAULTS[kind] };
}

export function withPruner(entrant: Entrant, pruner: Entrant['pruner']): Entrant {
  const changed = { ...entrant, pruner };
  return { ...changed, name: nameFor(changed) };
}

/** The plan as it stands, under its sampler's name if every step has the same. */
export function plannedEntrant([{ sampler }, ...rest]: readonly Step[]): Entrant {
  const shared = rest.every((step) => JSON.stringify(step.sampler) === JSON.stringify(sampler));
  const entrant = shared ? { sampler } : {};
  return { name: nameFor(entrant), ...entrant };
}

/** The plan against the rivals that its steps call for. */
export function defaultSetup(experiment: Experiment): RaceSetup {
  const steps = unrunSteps(experiment.steps);
  const planned = plannedEntrant(steps);
  const seeds = objectiveTraits(experiment).quick ? 50 : 10;
  const { pruner } = steps[0];
  if (pruner && epochsPerTrial(experiment) && steps.every((step) => isSame(step.pruner, pruner))) {
    const rivals = ENTRANT_PRUNERS.filter((kind) => kind !== pruner.kind).map(entrantPruner);
    return {
      entrants: [pruner, ...rivals].map((one) => withPruner(planned, one)),
      seeds: Math.min(seeds, 20),
    };
  }
  const forgetting = { ...planned, history: 'step' } as const;
  const revisits = steps.some(
    (step, index) =>
      index > 0 &&
      step.history === 'all' &&
      Object.keys(step.space).some((name) => Object.hasOwn(steps[index - 1].space, name)),
  );
  const discrete = steps.every(({ space }) => Object.values(space).every(latticeOf));
  const kinds: SamplerKind[] = ['tpe', 'frontier'];
  if (revisits) kinds.push('optuna');
  else if (discrete) kinds.push('hill-climb');
  const rivals = [...kinds, 'random' as const]
    .filter((kind) => kind !== planned.sampler?.kind)
    .map(entrantOf);
  const twins =
    revisits && (!planned.sampler || traitsOf(planned.sampler).usesHistory)
      ? [{ ...forgetting, name: nameFor(forgetting) }]
      : [];
  const fixed = { ...planned, widen: false };
  const unwidened = steps.some(({ widen }) => widen) ? [{ ...fixed, name: nameFor(fixed) }] : [];
  return { entrants: [planned, ...unwidened, ...twins, ...rivals], seeds };
}

function withoutAround(parameter: Parameter): Parameter {
  return parameter.type === 'categorical' ? parameter : { ...parameter, around: undefined };
}

/** A range that has every value of both, where there is one; otherwise the later. */
function covering(earlier: Parameter | undefined, later: Parameter): Parameter {
  if (!earlier) return later;
  if (earlier.type === 'categorical' && later.type === 'categorical') {
    return { ...later, choices: [...new Set([...earlier.choices, ...later.choices])] };
  }
  if (earlier.type === 'categorical' || later.type === 'categorical') return later;
  const low = Math.min(earlier.low, later.low);
  const step = earlier.step === later.step ? later.step : undefined;
  return {
    type: earlier.type === later.type ? later.type : 'float',
    low,
    high: Math.max(earlier.high, later.high),
    log: (earlier.log || later.log) && low > 0 && step === undefined,
    step,
    when: later.when,
  };
}

/** One TPE step of `trials` trials over every parameter that any step tunes, across all of its ranges. */
export function jointPlan(experiment: Experiment, trials: number): Experiment {
  const space = new Map<string, Parameter>();
  for (const [name, parameter] of experiment.steps.flatMap((step) => Object.entries(step.space))) {
    space.set(name, covering(space.get(name), withoutAround(parameter)));
  }
  const step = parseWith(stepSchema, { name: 'all at once', trials, space: Object.fromEntries(space) });
  return { ...experiment, steps: [step], trials: [] };
}

import { formatParams } from '../../core/format.ts';
import {
  SAMPLER_DEFAULTS,
  type SamplerKind,
  type SamplerOptions,
  traitsOf,
} from '../../core/samplers/options.ts';
import { definitionOf } from '../../core/samplers/registry.ts';
import { parseWith } from '../../core/schema/refusal.ts';
import { stepSchema } from '../../core/schema/step.ts';
import { latticeOf } from '../../core/space/lattice.ts';
import type { Parameter } from '../../core/space/parameter.ts';
import { type Step, unrunSteps } from '../../core/study/study.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import type { Entrant, RaceSetup } from '../../experiment/race-setup.ts';
import { objectiveTraits } from '../../objectives/registry.ts';

const HISTORY_WORDS = { all: 'remembering', step: 'forgetting' };

function changedSettings(sampler: SamplerOptions): string {
  const manner = definitionOf(sampler).manner?.(sampler);
  if (manner !== undefined) return manner;
  const defaults = new Map(Object.entries(SAMPLER_DEFAULTS[sampler.kind]));
  return formatParams(
    Object.fromEntries(Object.entries(sampler).filter(([key, value]) => value !== defaults.get(key))),
  );
}

/** A name that says what the entrant does: `tpe (forgetting, gamma = 0.25)`. */
export function nameFor({ sampler, history, widen }: Omit<Entrant, 'name'>): string {
  const manner = [
    history && HISTORY_WORDS[history],
    widen !== undefined && (widen ? 'widening' : 'fixed bounds'),
    sampler && changedSettings(sampler),
  ]
    .filter(Boolean)
    .join(', ');
  const kind = sampler?.kind ?? 'as planned';
  return manner ? `${kind} (${manner.slice(0, 80)})` : kind;
}

export function entrantOf(kind: SamplerKind): Entrant {
  return { name: kind, sampler: SAMPLER_DEFAULTS[kind] };
}

/** The plan as it stands, under its sampler's name if every step has the same. */
function plannedEntrant([{ sampler }, ...rest]: readonly Step[]): Entrant {
  const shared = rest.every((step) => JSON.stringify(step.sampler) === JSON.stringify(sampler));
  const entrant = shared ? { sampler } : {};
  return { name: nameFor(entrant), ...entrant };
}

/** The plan against the rivals that its steps call for. */
export function defaultSetup({ steps: asRun, objective }: Experiment): RaceSetup {
  const steps = unrunSteps(asRun);
  const planned = plannedEntrant(steps);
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
  const isQuick = objectiveTraits({ objective }).quick;
  return { entrants: [planned, ...unwidened, ...twins, ...rivals], seeds: isQuick ? 50 : 10 };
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

import { counted } from '../../core/format.ts';
import { LIMITS } from '../../core/limits.ts';
import { SAMPLER_DEFAULTS, type SamplerOptions } from '../../core/samplers/options.ts';
import { isOptuna, type OptunaOptions } from '../../core/samplers/optuna/definition.ts';
import { trialsOfStep } from '../../core/study/study.ts';
import type { Trial } from '../../core/study/trial.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import type { StoredStudy } from './stored-study.ts';
import type { Stretch } from './stretches.ts';
import { listedTrials } from './wording.ts';

/** Left by TPE only when it is multivariate with the constant liar on. */
const JOINT_LIAR_MARK = 'tpe:relative_params:0';

const OTHER_SAMPLERS: [mark: RegExp, name: string][] = [
  [/^grid_id$/, 'GridSampler'],
  [/^(nsga\d|NSGAIII?Sampler):/, 'an NSGA sampler'],
  [/cma(wm)?:/, 'CmaEsSampler'],
  [/^gp:/, 'GPSampler'],
];

/** Whether a study that is younger than its database has the marks that Optuna 5 leaves unasked. */
function isNewerByMarks({ version = 5, mayBeNewer, systemKeys }: StoredStudy): boolean {
  const isMark = (key: string): boolean => key === JOINT_LIAR_MARK || key.startsWith('constraints:');
  return version < 5 && mayBeNewer === true && [...systemKeys].some(isMark);
}

/** Rustuna's TPE has the defaults of Optuna 5, whatever version its database claims. */
const isModern = (study: StoredStudy): boolean =>
  study.rustuna || (study.version ?? 5) >= 5 || isNewerByMarks(study);

function sourceOf(study: StoredStudy): string {
  if (study.rustuna) return 'Optuna 5, which Rustuna follows';
  if (study.version === undefined) return 'Optuna 5';
  if (isNewerByMarks(study))
    return "Optuna 5, judging by the trials' system attributes (an earlier version made the database)";
  return `Optuna ${isModern(study) ? '5' : '4 and earlier'}, judging by the file`;
}

/** Optuna does not record its sampler, so this is TPESampler's defaults in the Optuna that wrote the study. */
export function assumedSampler(study: StoredStudy): OptunaOptions {
  const { directions, systemKeys } = study;
  const single = directions.length === 1;
  const defaults: Partial<OptunaOptions> = isModern(study)
    ? { multivariate: single, ...(!single && { maxBelow: LIMITS.trials }) }
    : { multivariate: false, constantLiar: false, bandwidth: 'scott' };
  const marked = systemKeys.has(JOINT_LIAR_MARK) && { multivariate: true, constantLiar: true };
  return { ...SAMPLER_DEFAULTS.optuna, ...defaults, ...marked };
}

/** Where the assumed settings come from, and any sign that they are wrong. */
export function* samplerNotes(study: StoredStudy, stretches: readonly Stretch[]): Generator<string> {
  const recorded = new Set(stretches.flatMap(({ sampler }) => (sampler ? [sampler.kind] : [])));
  if (recorded.size > 0) {
    const others = stretches.filter(({ sampler }) => !sampler).flatMap(({ trials }) => trials);
    const ran = `The study records its sampler (${[...recorded].join(', ')}), with the settings, the seed and the space`;
    yield others.length === 0
      ? `${ran}, so nothing is assumed.`
      : `${ran}, except for ${listedTrials(others)}.`;
    if (others.length === 0) return;
  }
  const { systemKeys, setup } = study;
  const marked = systemKeys.has(JOINT_LIAR_MARK)
    ? ' Its trials show a joint model with the constant liar.'
    : '';
  yield setup?.sampler?.note ??
    `${recorded.size > 0 ? 'For those it' : 'The file'} records neither the sampler nor its candidates. The densities are rebuilt with TPESampler's defaults in ${sourceOf(study)}, and the candidates are drawn again.${marked}`;
  for (const [mark, name] of OTHER_SAMPLERS) {
    if (name !== setup?.sampler?.name && [...systemKeys].some((key) => mark.test(key))) {
      yield `Some trials came from ${name}. For those, the densities show only what TPE would have made of the history.`;
    }
  }
}

export function describeSampler(sampler: OptunaOptions): string {
  const { multivariate, bandwidth, startupTrials, candidates, gamma, maxBelow, constantLiar } = sampler;
  return [
    multivariate ? `TPE with a joint model (${bandwidth} bandwidth)` : 'TPE with a model for each parameter',
    counted(startupTrials, 'start-up trial'),
    counted(candidates, 'candidate'),
    `the best ${Number((gamma * 100).toPrecision(6))}% as good trials${maxBelow < LIMITS.trials ? ` (at most ${maxBelow})` : ''}`,
    `constant liar ${constantLiar ? 'on' : 'off'}`,
  ].join(', ');
}

type Steps = Pick<Experiment, 'steps' | 'trials'>;

/** Whether a step was imported with no record of its sampler. */
function isAssumed({ steps, trials }: Steps, index: number): boolean {
  const own = trialsOfStep(trials, index);
  const { ended, optunaSampler } = steps[index];
  return (
    ended === 'imported' &&
    optunaSampler === undefined &&
    !(own.some(({ sampled }) => sampled) && own.every(isOurs))
  );
}

/** A worker that died at once has left no sign of any sampler. */
const isOurs = ({ sampled, params }: Trial): boolean =>
  sampled !== undefined || Object.keys(params).length === 0;

/** The settings that an imported study's densities are rebuilt with; undefined where nothing is assumed. */
export function importedSampler(experiment: Steps): OptunaOptions | undefined {
  const sampler = experiment.steps.find((_, index) => isAssumed(experiment, index))?.sampler;
  return sampler && isOptuna(sampler) ? sampler : undefined;
}

export function withImportedSampler(experiment: Experiment, sampler: SamplerOptions): Experiment {
  const steps = experiment.steps.map((step, index) =>
    isAssumed(experiment, index) ? { ...step, sampler } : step,
  );
  return { ...experiment, steps };
}

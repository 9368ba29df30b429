// A study object knows its sampler and pruner, which no storage records.

import * as z from 'zod/mini';
import { listed } from '../../core/format.ts';
import { LIMITS } from '../../core/limits.ts';
import { isOptuna, type OptunaOptions } from '../../core/samplers/optuna/definition.ts';
import { goodCount } from '../../core/samplers/tpe/settings.ts';
import { samplerSchema, stepSchema } from '../../core/schema/step.ts';
import { assumedSampler, describeSampler } from './assumed-sampler.ts';
import type { KnownSetup, StoredStudy } from './stored-study.ts';

const settings = z.record(z.string(), z.unknown());

export const setupSchema = z.strictObject({
  /** Optuna's major version. */
  version: z.int(),
  sampler: z.nullish(
    z.strictObject({
      name: z.string(),
      /** Only a TPESampler has these, under our names. */
      settings: z.optional(settings),
      /** What its `gamma` function gives for some numbers of trials, in ascending order. */
      goodCounts: z.nullish(z.array(z.tuple([z.number(), z.number()]))),
      /** The keywords that were given, and that our TPE lacks. */
      unusual: z._default(z.array(z.string()), []),
    }),
  ),
  pruner: z.strictObject({ name: z.string(), settings }),
});

type Setup = z.output<typeof setupSchema>;
type Split = Pick<OptunaOptions, 'gamma' | 'maxBelow'>;

/** The share and the cap that give these counts, or else those that are right for a study of this size. */
function splitOf(counts: [number, number][], size: number): { split: Split; isExact: boolean } {
  const most = counts[counts.length - 1][1];
  const gamma = Math.min(1, ...counts.flatMap(([trials, good]) => (good < most ? [good / trials] : [])));
  const maxBelow = most < goodCount({ gamma, maxBelow: Infinity }, LIMITS.trials) ? most : LIMITS.trials;
  if (counts.every(([trials, good]) => goodCount({ gamma, maxBelow }, trials) === Math.min(good, trials)))
    return { split: { gamma, maxBelow }, isExact: true };
  const [trials, good] = counts.findLast(([trials]) => trials <= size) ?? counts[0];
  const share = Math.min(1, Math.max(good, 1) / trials);
  return { split: { gamma: share, maxBelow: Math.max(most, 1) }, isExact: false };
}

function samplerOf(study: StoredStudy, sent: NonNullable<Setup['sampler']>): KnownSetup['sampler'] {
  const { name, settings, goodCounts, unusual } = sent;
  if (name === 'RandomSampler')
    return { name, options: { kind: 'random' }, note: "The study's sampler is RandomSampler." };
  const usual = assumedSampler(study);
  const { split, isExact = true } = goodCounts?.length ? splitOf(goodCounts, study.trials.length) : {};
  const options = settings && samplerSchema.safeParse({ ...usual, ...settings, ...split }).data;
  if (!options || !isOptuna(options)) {
    const note = `The study's sampler is ${name}, which is not rebuilt here. The densities show only what TPE would have made of the history.`;
    return { name, options: usual, note };
  }
  const lacking = isExact ? unusual : [...unusual, 'gamma'];
  const caveat = lacking.length > 0 ? ` The densities do not follow its own ${listed(lacking)}.` : '';
  const note = `Read from the study's ${name}: ${describeSampler(options)}. Optuna keeps no candidates, so those are drawn again.${caveat}`;
  return { name: 'TPESampler', options, note };
}

/** A setting that is still "auto" is not sent, and the trials' rungs then tell it. */
function ourPruner({ name, settings }: Setup['pruner'], studyName: string): object | undefined {
  const {
    min_resource: minResource,
    max_resource: maxResource,
    reduction_factor: reductionFactor,
  } = settings;
  const { n_startup_trials: startupTrials, n_warmup_steps: warmupSteps, n_min_trials: minTrials } = settings;
  if (name === 'MedianPruner' && settings.interval_steps === 1)
    return { kind: 'median', startupTrials, warmupSteps, minTrials };
  if (settings.bootstrap_count !== 0 || minResource === undefined) return undefined;
  if (name === 'HyperbandPruner')
    return { kind: 'hyperband', minResource, maxResource, reductionFactor, studyName };
  if (name !== 'SuccessiveHalvingPruner') return undefined;
  const first = Number(minResource) * Number(reductionFactor) ** Number(settings.min_early_stopping_rate);
  return { kind: 'halving', minResource: first, reductionFactor };
}

function prunerOf(study: StoredStudy, sent: Setup['pruner']): KnownSetup['pruner'] {
  const { name, settings } = sent;
  const given = ourPruner(sent, study.name);
  const written = Object.entries(settings).map(([key, value]) => `${key}=${value}`);
  return {
    options: stepSchema.shape.pruner.safeParse(given).data,
    note: `The study's pruner is ${name}(${written.join(', ')}).`,
  };
}

export function withSetup(stored: StoredStudy, { version, sampler, pruner }: Setup): StoredStudy {
  const study = { ...stored, version };
  // A stepwise tuner's samplers and pruners are those of its steps.
  if (study.plan) return study;
  // Every study object has a pruner, whether or not its objective reports.
  const isPruning = study.trials.some(({ reports }) => reports.size > 0);
  const setup = {
    ...(sampler && { sampler: samplerOf(study, sampler) }),
    ...(isPruning && { pruner: prunerOf(study, pruner) }),
  };
  return { ...study, setup };
}

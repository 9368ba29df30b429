// What a sampler reads when it serves a define-by-run objective, which may ask for more or less than was proposed.
// The live study and its later explanation both come through here, and so agree.

import { seededRandom } from '../random.ts';
import { own } from '../records.ts';
import { traitsOf } from '../samplers/options.ts';
import type { Params } from '../space/parameter.ts';
import { drawUniform } from '../space/scale.ts';
import type { Trial } from '../study/trial.ts';
import { assemble, type Stage } from './stage.ts';

/** What the sampler proposed for a trial, whatever the objective then asked for. */
export function proposalOf({ params, sampled }: Trial): Params {
  const kept = Object.entries(params).filter(([name]) => !sampled?.added?.includes(name));
  return { ...Object.fromEntries(kept), ...sampled?.proposed };
}

/**
 * The trial with a value for every active parameter, so that it stays in the joint model: the proposed one where the
 * objective never asked, or else a uniform draw, which favours no region. Its `ranges` are those that it really
 * had for the parameters with dependent bounds.
 */
export function asSampled(stage: Stage, trial: Trial, isRunning: boolean): Trial {
  const { number, step, params, sampled } = trial;
  // A walk on a lattice would propose the same point for ever, if the objective's changes hid that it has been there.
  // A dependent bound is another matter: the walk learns of it, and keeps within it.
  const dependent = Object.keys(params).filter((name) => own(stage.space, name)?.after);
  const metBound = dependent.some((name) => Object.hasOwn(sampled?.proposed ?? {}, name));
  const asProposed = traitsOf(stage.step.sampler).needsLattice && !metBound ? sampled?.proposed : undefined;
  const given = isRunning ? proposalOf(trial) : { ...sampled?.proposed, ...params, ...asProposed };
  const filled =
    Object.keys(given).length === 0
      ? given
      : assemble(stage, (name, parameter) => {
          const value = own(given, name);
          return value === undefined ? drawUniform(parameter, seededRandom(`${number}/${name}`)) : value;
        });
  if (isRunning) return { number, step, state: 'running', params: { ...filled, ...given } };
  const ranges = dependent.flatMap((name) => {
    const range = own(trial.ranges ?? {}, name) ?? own(stage.earlierSpace(step), name);
    return range ? [[name, range]] : [];
  });
  return { ...trial, params: { ...filled, ...given }, ranges: Object.fromEntries(ranges) };
}

/** For a sampler that would wait: the running trials may never end, so for now it goes on as if they had failed. */
export function givenUpOn(seen: readonly Trial[]): Trial[] {
  return seen.map((trial) => (trial.state === 'running' ? { ...trial, state: 'failed' } : trial));
}

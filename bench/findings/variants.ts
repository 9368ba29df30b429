// What real studies have and a plain run of a formula lacks.

import { quantile } from '../../src/core/maths.ts';
import { standardNormal } from '../../src/core/random.ts';
import { mapValues } from '../../src/core/records.ts';
import type { Params, Space } from '../../src/core/space/parameter.ts';
import type { Study } from '../../src/core/study/study.ts';
import { bestTrial, signOf } from '../../src/core/study/trial.ts';
import type { Landscape, Shape } from './landscapes.ts';
import { studyOf } from './problem.ts';

type Maker = (shape: Shape, key: string) => Landscape;

const varied =
  (make: Maker, vary: (problem: Landscape) => Partial<Landscape>): Maker =>
  (shape, key) => {
    const problem = make(shape, key);
    return { ...problem, ...vary(problem) };
  };

export const altered = (make: Maker, alter: (loss: number, params: Params) => number): Maker =>
  varied(make, ({ evaluate, direction }) => ({
    evaluate(params, random, report) {
      const [result, sign] = [evaluate(params, random, report), signOf(direction)];
      return result === 'pruned' ? result : { values: [sign * alter(sign * result.values[0], params)] };
    },
  }));

/** Five reports that start far from the result, on a scale of their own, and only roughly in its order. */
export const withPruner = (make: Maker): Maker =>
  varied(make, ({ evaluate, direction }) => ({
    pruner: { kind: 'median', startupTrials: 5, warmupSteps: 0, minTrials: 5 },
    evaluate(params, random, report) {
      const result = evaluate(params, random, report);
      if (result === 'pruned') return result;
      const [value] = result.values;
      for (let step = 0; step < 5; step++) {
        const early = signOf(direction) + value * (1 + 0.1 * standardNormal(random));
        if (report(step, value + early / 2 ** step)) return 'pruned';
      }
      return result;
    },
  }));

/** The whole problem is one choice of model. The other has one parameter, and results that are a little worse. */
export const inBranch = (make: Maker): Maker =>
  varied(make, ({ space, evaluate, direction }) => ({
    space: {
      model: { type: 'categorical', choices: ['a', 'b'] },
      ...mapValues(space, (parameter) => ({ ...parameter, when: { model: ['a'] } })),
      other: { type: 'float', low: 0, high: 1, when: { model: ['b'] } },
    },
    evaluate: (params, random, report) =>
      params.model === 'a'
        ? evaluate(params, random, report)
        : { values: [signOf(direction) * (1 + (Number(params.other) - 0.5) ** 2)] },
  }));

/** Half way, x0's range is doubled, and the later trials are drawn from it or still from the old one. */
export const widening = (make: Maker, isEntered: boolean): Maker =>
  varied(make, (problem) => ({
    async study() {
      const space: Space = { ...problem.space, x0: { type: 'float', low: 0, high: 2 } };
      const study = await (isEntered
        ? studyOf({ ...problem, sampler: 'random' }, space)
        : studyOf(problem, problem.space));
      return { ...study, steps: study.steps.with(1, { ...study.steps[1], space }) };
    },
  }));

/** Runs twice the trials, and gives the first half to be judged. */
export const goingOn = (make: Maker): Maker =>
  varied(make, (problem) => ({
    async study(this: Landscape): Promise<Study> {
      const whole = await studyOf({ ...problem, trials: 2 * problem.trials });
      const trials = whole.trials.slice(0, problem.trials);
      const [now, later] = [trials, whole.trials].map((some) =>
        problem.exact(bestTrial(some, whole.directions)?.params ?? {}),
      );
      const early = Float64Array.from(trials.slice(0, 10), ({ params }) => problem.exact(params)).sort();
      this.laterGain = (now - later) / (quantile(early, 0.5) - now);
      return { ...whole, trials };
    },
  }));

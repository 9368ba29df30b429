import { InputError, messageOf } from '../core/errors.ts';
import { toJson } from '../core/format.ts';
import { readJson } from '../core/space/value.ts';
import { withFloats } from '../core/study/floats.ts';
import type { Step } from '../core/study/study.ts';
import { bestTrial, type Trial } from '../core/study/trial.ts';
import type { Experiment } from './experiment.ts';
import { parseExperiment } from './schema.ts';

export function parseJson(text: string): unknown {
  try {
    return readJson(text);
  } catch (error) {
    // Python's json module writes these words bare.
    const fix = /[:,[]\s*(NaN|-?Infinity)\s*[,\]}]/.test(text)
      ? 'write "NaN", "Infinity" and "-Infinity" in quotes'
      : /(?<!\\)\\[^"\\/bfnrtu]/.test(text)
        ? 'write each backslash twice'
        : 'look for a missing quote, comma or bracket, or a comma after the last item';
    throw new InputError(`this is not valid JSON (${messageOf(error)}); ${fix}`);
  }
}

export function experimentFromJson(text: string): Experiment {
  return parseExperiment(parseJson(text));
}

/** The trial as a file has it, with its floats marked as such. */
export function writtenTrial(trial: Trial, steps: readonly Step[]): Trial {
  return { ...trial, params: withFloats(trial.params, steps, trial.step) };
}

/** The experiment file. It has one trial to a line, to stay readable and compact. */
export function experimentToJson({ trials, ...plan }: Experiment): string {
  const best = bestTrial(trials, plan.directions)?.number ?? null;
  const defaults = withFloats(plan.defaults, plan.steps, 0);
  const line = (trial: Trial): string => `\n    ${toJson(writtenTrial(trial, plan.steps))}`;
  const head = toJson({ ...plan, defaults, best }, 2).slice(0, -2);
  return `${head},\n  "trials": [${trials.map(line).join(',')}\n  ]\n}\n`;
}

import pLimit from 'p-limit';
import * as z from 'zod/mini';
import { InputError, messageOf } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { count } from '../../core/schema/fields.ts';
import { parseWith } from '../../core/schema/refusal.ts';
import type { Params } from '../../core/space/parameter.ts';
import { isFloat } from '../../core/space/value.ts';
import { USUAL_MAX_FAILURES } from '../../core/steps/failures.ts';
import type { Evaluation, Objective, TrialContext } from '../../core/steps/objective.ts';
import { hasTrialsToRun } from '../../core/steps/schedule.ts';
import { withFloats } from '../../core/study/floats.ts';
import { bestTrial } from '../../core/study/trial.ts';
import type { Experiment, Fingerprint } from '../../experiment/experiment.ts';
import { fingerprintSchema, parseExperiment } from '../../experiment/schema.ts';
import { withConstraints } from '../../objectives/constraints.ts';
import { readResult, reportSchema } from '../exec/answer.ts';
import { readExperiment } from '../input.ts';
import { withIdentity } from '../run/identity.ts';
import { startingPoint, withoutLastFailures } from '../run/resume.ts';
import { runAndSave } from '../run/saved-run.ts';
import { SaveError, StudyFile } from '../run/study-file.ts';
import { tell } from '../terminal.ts';
import type { Channel } from './channel.ts';

const tuneSchema = z.strictObject({
  plan: z.unknown(),
  objective: z.string(),
  fingerprint: z.optional(fingerprintSchema),
  out: z.nullish(z.string()),
  overwrite: z.optional(z.boolean()),
  more: z.nullish(count(1, LIMITS.trials)),
  newObjective: z.optional(z.boolean()),
  maxFailures: z.nullish(count(1, Number.MAX_SAFE_INTEGER)),
});

const changedSchema = z.strictObject({ changed: z.array(z.string()) });

/** `floats` serves a program whose JSON reader cannot tell 1.0 from 1. */
const sentParams = (params: Params): { params: Params; floats: string[] } => ({
  params,
  floats: Object.keys(params).filter((name) => isFloat(params[name])),
});

/** The other program's function. It has one trial at a time, however many workers a step has. */
function callersObjective(channel: Channel, fingerprint?: Fingerprint): Objective {
  const inTurn = pLimit(1);
  async function evaluate(params: Params, { number, report }: TrialContext): Promise<Evaluation> {
    channel.send({ trial: number, ...sentParams(params) });
    for (;;) {
      const message = await channel.receive();
      if (!message) {
        // The trial has not failed. The run stops and saves, as it does on Ctrl-C.
        process.emit('SIGINT', 'SIGINT');
        return new Promise(() => {});
      }
      if ('changed' in message) {
        // The run's copy of the study shares the fingerprint, so the next save has this.
        for (const part of parseWith(changedSchema, message).changed)
          if (fingerprint) fingerprint.parts[part] = null;
        continue;
      }
      if ('failed' in message) throw new Error(String(message.failed));
      if ('pruned' in message) return 'pruned';
      if (!('report' in message)) return readResult(message.result);
      try {
        channel.send({ prune: report(...parseWith(reportSchema, message).report) });
      } catch (error) {
        channel.send({ error: messageOf(error) });
      }
    }
  }
  return { needs: [], isOutside: true, evaluate: (params, context) => inTurn(evaluate, params, context) };
}

async function planOf(input: unknown): Promise<Experiment> {
  const { objective, ...plan } =
    typeof input === 'string' ? await readExperiment(input, {}) : parseExperiment(input);
  if (objective && plan.trials.length > 0) {
    throw new InputError(
      "these trials come from the file's own objective, and a study has only one; tune the plan without its trials",
    );
  }
  if (objective) tell("The function takes the place of the file's objective.");
  return plan;
}

/** What `parzen run --exec` does, on a function of the other program. */
export async function tune(
  channel: Channel,
  request: unknown,
): Promise<{ code: number; params?: Params; floats: string[] }> {
  const asked = parseWith(tuneSchema, request);
  const { plan: input, objective: name, fingerprint, out } = asked;
  const source = typeof input === 'string' ? input : '';
  const plan = await planOf(input);
  let file = typeof out === 'string' ? await StudyFile.at(out) : undefined;
  try {
    const saved = await startingPoint(plan, source, file, asked);
    const start = withoutLastFailures(
      withIdentity(saved, { name, fingerprint }, 'objective', asked.newObjective),
    );
    const objective = withConstraints(callersObjective(channel, start.fingerprint), start);
    if (hasTrialsToRun(start)) file ??= await StudyFile.beside(source);
    const maxFailures = asked.maxFailures ?? USUAL_MAX_FAILURES;
    const { code, study } = await runAndSave({ start, objective, file, maxFailures, isFunction: true });
    const best = bestTrial(study.trials, study.directions);
    return { code, floats: [], ...(best && sentParams(withFloats(best.params, study.steps, best.step))) };
  } catch (error) {
    if (!(error instanceof SaveError)) throw error;
    throw new InputError(`${error.message}. No trial was run, and no file was changed.`);
  } finally {
    file?.close();
  }
}

import { randomInt } from 'node:crypto';
import { InputError } from '../../core/errors.ts';
import { toJson } from '../../core/format.ts';
import { type Random, seededRandom, trialRandom } from '../../core/random.ts';
import { own } from '../../core/records.ts';
import { canSearch, type SamplerOptions, withSamplerParams } from '../../core/samplers/options.ts';
import { createSampler } from '../../core/samplers/registry.ts';
import type { Sampler } from '../../core/samplers/sampler.ts';
import { byName } from '../../core/schema/fields.ts';
import { parseWith } from '../../core/schema/refusal.ts';
import { parameterSchema } from '../../core/schema/step.ts';
import { contains, type Parameter, type Params, type Space, type Value } from '../../core/space/parameter.ts';
import { standingOf } from '../../core/steps/history.ts';
import { planProblems } from '../../core/steps/plan-problems.ts';
import { asSampled, givenUpOn } from '../../core/steps/sampled.ts';
import { type Stage, stageOf } from '../../core/steps/stage.ts';
import { leadingTrial } from '../../core/study/best.ts';
import type { Study } from '../../core/study/study.ts';
import type { Direction, Trial } from '../../core/study/trial.ts';
import { isSame } from '../../experiment/compare.ts';
import { constraintLists, constraintsByName } from '../../formats/optuna/constraints.ts';
import { importedStep, type Started, trialOf } from '../../formats/optuna/import-study.ts';
import {
  queuedParams,
  recordedSeed,
  recordedStretches,
  type SamplerRecord,
  samplerRecordOf,
} from '../../formats/optuna/sampler-record.ts';
import { emptyTrial, SAMPLER_RECORD } from '../../formats/optuna/stored-study.ts';
import type { Stretch } from '../../formats/optuna/stretches.ts';
import { quoted } from '../../formats/optuna/wording.ts';
import { bearsOut, learntSpace } from './learnt-space.ts';

export interface Proposal {
  params: Params;
  /** To be kept with the trial, and sent back with it. */
  record: string;
  /** The space, if every point of it has been tried. The proposal then repeats the best. */
  exhausted?: Space;
}

/** A sampler at work in one step, with what it has read. */
interface Session {
  stage: Stage;
  sampler: Sampler;
  seen: Trial[];
  /** A trial for each way in which the constraints have been named. */
  constrained: Map<string, Started>;
}

const constraintNames = (trial: Started): string => JSON.stringify([...constraintsByName(trial).keys()]);

/** The sampler's suggestion, which never waits; or the best point again, once none is left. */
function decide(
  { stage, sampler, seen }: Omit<Session, 'constrained'>,
  random: () => Random,
): [Params, boolean] {
  let suggestion = sampler.suggest(seen, random());
  if (suggestion === 'wait') suggestion = createSampler(stage).suggest(givenUpOn(seen), random());
  if (typeof suggestion !== 'string') return [suggestion, false];
  const usable = seen.filter((trial) => standingOf(stage, trial).status === 'usable');
  const standing = standingOf(stage, leadingTrial(usable, stage.directions) ?? usable[0]);
  return [standing.status === 'usable' ? standing.params : {}, true];
}

/**
 * Suggests for a study that another program runs and stores. It holds nothing that the trials and their records do not,
 * so any number of these may serve one study, and an import can make each decision again.
 */
export class OutsideStudy {
  private readonly trials: Started[] = [];
  /** The numbers of the trials that the space and the session have yet to take in. */
  private readonly unread = new Set<number>();
  private session?: Session;
  private isLearnt = false;
  private readonly drawnSeed = randomInt(2 ** 31);

  constructor(
    private readonly options: SamplerOptions,
    private readonly directions: Direction[],
    private readonly seed: number | undefined,
  ) {}

  update(changed: readonly Started[]): void {
    for (const trial of changed) {
      if (trial.number > this.trials.length)
        throw new InputError(
          `trial ${trial.number} came before trial ${this.trials.length}; send them in order`,
        );
      this.trials[trial.number] = trial;
      this.unread.add(trial.number);
    }
  }

  propose(number: number): Proposal {
    const trial = this.trialAt(number);
    const known = samplerRecordOf(trial);
    if (known) return { params: known.params, record: String(trial.attributes.get(SAMPLER_RECORD)) };

    const earlier = this.trials.slice(0, number);
    const changed = [...this.unread].filter((other) => other < number).sort((a, b) => a - b);
    const latest = this.latestSpace(earlier);
    const space = this.spaceFor(earlier, changed, latest?.space);
    const pending = earlier.filter(({ state }) => state === 'running').map((other) => other.number);
    const record: SamplerRecord = {
      number,
      sampler: this.optionsFor(space),
      seed: this.seedFor(earlier),
      space: latest && isSame(latest.space, space) ? latest.number : space,
      ...(pending.length > 0 && { pending }),
      params: {},
    };
    let isExhausted = false;
    if (Object.keys(space).length > 0) {
      this.session = this.caughtUp(number, changed, space) ?? this.newSession(earlier, record);
      [record.params, isExhausted] = decide(this.session, () => trialRandom(record.seed, number, 'sampler'));
    } else {
      this.session = undefined;
    }
    for (const other of changed) this.unread.delete(other);
    // Other workers go by the record while the trial runs, so it has what is settled already.
    const settled = { ...queuedParams(trial, space), ...Object.fromEntries(trial.params) };
    record.params = { ...record.params, ...settled };
    return {
      params: record.params,
      record: toJson(record),
      ...(isExhausted && Object.keys(settled).length === 0 && { exhausted: space }),
    };
  }

  /** For a parameter or a range that the proposal did not foresee: the same sampler, on that parameter alone. */
  valueFor(number: number, name: string, range: Parameter): Value {
    this.trialAt(number);
    const earlier = this.trials.slice(0, number);
    const space = { [name]: range };
    const sampler = withSamplerParams(this.options, (params) =>
      Object.hasOwn(params, name) ? { [name]: params[name] } : {},
    );
    const seed = this.seedFor(earlier);
    const having = earlier.filter((trial) => contains(range, trial.params.get(name)));
    const study = this.studyOf(seed, [{ space, sampler, trials: having }]);
    for (const { message } of planProblems(study)) throw new InputError(`${quoted(name)}: ${message}`);
    const stage = stageOf(study, 0);
    const random = (): Random => seededRandom(`${seed}/${number}/${name}`);
    return decide({ stage, sampler: createSampler(stage), seen: study.trials }, random)[0][name];
  }

  private trialAt(number: number): Started {
    const trial = this.trials.at(number);
    if (!trial) throw new InputError(`trial ${number} has not been sent; add it to "trials", as running`);
    return trial;
  }

  private seedFor(earlier: readonly Started[]): number {
    return this.seed ?? recordedSeed(earlier) ?? this.drawnSeed;
  }

  /** The space of the latest trial that has a record, and the number of the trial that spells it out. */
  private latestSpace(earlier: readonly Started[]): { number: number; space: Space } | undefined {
    const last = earlier.findLast(samplerRecordOf);
    const pointer = last && samplerRecordOf(last)?.space;
    const source = typeof pointer === 'number' ? earlier.at(pointer) : last;
    const space = source && samplerRecordOf(source)?.space;
    return source && typeof space === 'object' ? { number: source.number, space } : undefined;
  }

  /** Learning reads every trial, so it is done at the start and then only after a surprise. */
  private spaceFor(earlier: readonly Started[], changed: number[], latest: Space | undefined): Space {
    // A range that the sampler cannot search is refused when it is asked for, so that mending the code is enough.
    const isUsable = (range: Parameter): boolean => canSearch(this.options, range);
    const holds = (space: Space): boolean =>
      Object.values(space).every(isUsable) && changed.every((number) => bearsOut(earlier[number], space));
    if (this.isLearnt && latest && holds(latest)) return latest;
    this.isLearnt = true;
    return parseWith(byName(parameterSchema), learntSpace(earlier, isUsable), 'space');
  }

  private optionsFor(space: Space): SamplerOptions {
    const fits = ([name, value]: [string, Value]): boolean => {
      const range = own(space, name);
      return range !== undefined && contains(range, value);
    };
    return withSamplerParams(this.options, (params) =>
      Object.fromEntries(Object.entries(params).filter(fits)),
    );
  }

  private studyOf(seed: number, stretches: Stretch[]): Study {
    const { directions, options } = this;
    const stored = stretches.flatMap(({ trials }) => trials);
    const constraints = constraintLists(stored, new Set());
    let number = 0;
    const trials = stretches.flatMap(({ space, trials }, step) =>
      trials.map((trial) => {
        const setting = { number, step, constraints: constraints[number++] };
        return trialOf(trial as Started, setting, space, [], directions.length);
      }),
    );
    const steps = stretches.map((stretch) => importedStep(stretch, options));
    return { seed, directions, defaults: {}, steps, trials };
  }

  /** Lays the study out as an import will, once the trial with this record is in it. */
  private newSession(earlier: readonly Started[], record: SamplerRecord): Session {
    const next = emptyTrial(record.number, 'running');
    next.attributes.set(SAMPLER_RECORD, toJson(record));
    const stretches = recordedStretches([...earlier, next], new Set());
    const study = this.studyOf(recordedSeed(earlier) ?? record.seed, stretches);
    const stage = stageOf(study, stretches.length - 1);
    return {
      stage,
      sampler: createSampler(stage),
      seen: study.trials.slice(0, -1).map((trial) => asSampled(stage, trial, trial.state === 'running')),
      constrained: new Map(earlier.map((trial) => [constraintNames(trial), trial])),
    };
  }

  /** The session with the changed trials, unless they break its step or change what its sampler has read. */
  private caughtUp(next: number, changed: number[], space: Space): Session | undefined {
    const { session } = this;
    if (!session || next < session.seen.length || !isSame(session.stage.space, space)) return undefined;
    const { stage, seen, constrained } = session;
    for (const number of changed) {
      const stored = this.trials[number];
      const before = seen.at(number);
      const isInStep =
        before !== undefined ||
        (isSame(samplerRecordOf(stored)?.sampler, stage.step.sampler) &&
          isSame(this.latestSpace(this.trials.slice(0, number + 1))?.space, stage.space));
      const names = constraintNames(stored);
      if (!isInStep || (names !== '[]' && !constrained.has(names))) return undefined;
      const step = before?.step ?? stage.index;
      const constraints = constraintLists([...constrained.values(), stored], new Set()).at(-1);
      const trial = trialOf(stored, { number, step, constraints }, space, [], this.directions.length);
      seen[number] = asSampled(stage, trial, trial.state === 'running');
      if (before && (before.state !== 'running' || !isSame(before.params, seen[number].params)))
        return undefined;
    }
    return session;
  }
}

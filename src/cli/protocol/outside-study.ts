import { randomInt } from 'node:crypto';
import { InputError } from '../../core/errors.ts';
import { toJson } from '../../core/format.ts';
import { randomIndex, seededRandom } from '../../core/random.ts';
import { mapValues, own } from '../../core/records.ts';
import {
  canSearch,
  SAMPLER_DEFAULTS,
  type SamplerOptions,
  withSamplerParams,
} from '../../core/samplers/options.ts';
import { byName } from '../../core/schema/fields.ts';
import { parseWith } from '../../core/schema/refusal.ts';
import { parameterSchema } from '../../core/schema/step.ts';
import { contains, type Parameter, type Params, type Space, type Value } from '../../core/space/parameter.ts';
import { standingOf } from '../../core/steps/history.ts';
import { narrowedStage, pinned } from '../../core/steps/narrowing.ts';
import { planProblems } from '../../core/steps/plan-problems.ts';
import { asSampled, givenUpOn } from '../../core/steps/sampled.ts';
import { Search } from '../../core/steps/search.ts';
import { assemble, type Stage, stageOf } from '../../core/steps/stage.ts';
import type { Study } from '../../core/study/study.ts';
import { type Direction, leadingTrial, type Trial } from '../../core/study/trial.ts';
import { isSame } from '../../experiment/compare.ts';
import { constraintLists, constraintsByName } from '../../formats/optuna/constraints.ts';
import { importedStep, type Started, trialOf } from '../../formats/optuna/import-study.ts';
import {
  givenParams,
  queuedParams,
  recordedSeed,
  recordedStretches,
  type SamplerRecord,
  samplerRecordOf,
} from '../../formats/optuna/sampler-record.ts';
import { emptyTrial, SAMPLER_RECORD } from '../../formats/optuna/stored-study.ts';
import type { Stretch } from '../../formats/optuna/stretches.ts';
import { quoted } from '../../formats/optuna/wording.ts';
import { bearsOut, learntSpace, overlaps, RELEARN_GROWTH, reaching, withinSpace } from './learnt-space.ts';

export interface Proposal {
  params: Params;
  /** To be kept with the trial, and sent back with it. */
  record: string;
  /** If every point has been tried, the proposal repeats the best. These are the ranges that it expects. */
  exhausted?: Space;
}

export interface Revision {
  value: Value;
  /** A new proposal, if the parameters that have yet to be asked for were decided again too. */
  params?: Params;
}

/** The search of one step, kept between proposals for its caches. */
interface Session {
  search: Search;
  stage: Stage;
  /** How many trials its sampler has read. */
  read: number;
  /** A trial for each way in which the constraints have been named. */
  constrained: Map<string, Started>;
}

/** A later decision within a trial must not repeat the draws of its proposal. */
const seedOf = (seed: number, number: number, name: string): number =>
  randomIndex(seededRandom(`${seed}/${number}/${name}`), 2 ** 31);

const constraintNames = (trial: Started): string => JSON.stringify([...constraintsByName(trial).keys()]);

/** The other program decides how many trials there are, and when each ends. */
function searchOf(study: Study, stage: Stage, trials: Trial[]): Search {
  const steps = study.steps.with(stage.index, { ...stage.step, trials: undefined });
  return new Search({ ...study, steps, trials }, { from: stage, overlaps: true });
}

/** The search's next point, for which it never waits; or the best point again, once none is left. */
function decide(search: Search, stage: Stage, ranges: Space, seed: number): Omit<Proposal, 'record'> {
  const { study } = search;
  let trial = search.ask(ranges, seed);
  if (trial === 'wait') trial = searchOf(study, stage, givenUpOn(study.trials)).ask(ranges, seed);
  if (typeof trial !== 'string') return { params: trial.params };

  const narrowed = narrowedStage(stage, study.trials, ranges);
  const allowed = study.trials.flatMap((one) => {
    const standing = standingOf(stage, one);
    if (standing.status !== 'usable') return [];
    const params = assemble(narrowed, (name) => own(standing.params, name) ?? null);
    return isSame(params, standing.params) ? [{ ...one, params }] : [];
  });
  const best = leadingTrial(allowed, stage.directions) ?? allowed.at(0);
  return { params: best?.params ?? {}, exhausted: { ...stage.space, ...best?.ranges } };
}

/**
 * Suggests for a study that another program runs and stores. It holds nothing that the trials and their records do not,
 * so any number of these may serve one study, and an import can make each decision again.
 */
export class OutsideStudy {
  private readonly trials: Started[] = [];
  /** The numbers of the trials that the space and the session have yet to take in. */
  private readonly unread = new Set<number>();
  private readonly running = new Set<number>();
  private session?: Session;
  /** How many trials there were when the space was last learnt. */
  private learntAt?: number;
  private readonly drawnSeed = randomInt(2 ** 31);

  constructor(
    private readonly options: SamplerOptions,
    readonly directions: Direction[],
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
      if (trial.state === 'running') this.running.add(trial.number);
      else this.running.delete(trial.number);
    }
  }

  /**
   * `fixed` has the values that the other program will use whatever is proposed, and `moved` the ranges that it will
   * ask for whatever earlier trials did. With those, a proposal that the trial already has is made again.
   */
  propose(number: number, fixed?: unknown, moved?: Space): Proposal {
    const trial = this.trialAt(number);
    const known = samplerRecordOf(trial);
    if (known && moved) this.learntAt = undefined;
    else if (known) return { params: known.params, record: String(trial.attributes.get(SAMPLER_RECORD)) };

    const earlier = this.trials.slice(0, number);
    const [changed, pending] = [this.unread, this.running].map((numbers) =>
      [...numbers].filter((other) => other < number).sort((a, b) => a - b),
    );
    const latest = this.latestSpace(earlier);
    const learnt = mapValues(this.spaceFor(earlier, changed, latest?.space), (range, name): Parameter => {
      const next = moved && own(moved, name);
      return next && canSearch(this.options, next)
        ? { ...next, ...(range.when && { when: range.when }) }
        : range;
    });
    const space = reaching(learnt, givenParams(fixed, learnt));
    const settled = { ...queuedParams(trial, space), ...Object.fromEntries(trial.params) };
    const given = withinSpace({ ...givenParams(fixed, space), ...settled }, space);
    // Where the user has chosen every value, the record is free to show what the sampler would have done.
    const isConfined = Object.keys(space).some((name) => !Object.hasOwn(given, name));
    const record: SamplerRecord = {
      number,
      sampler: this.optionsFor(space),
      seed: this.seedFor(earlier),
      space: latest && isSame(latest.space, space) ? latest.number : space,
      ...(pending.length > 0 && { pending }),
      ...(isConfined && Object.keys(given).length > 0 && { fixed: given }),
      params: {},
    };
    this.session =
      Object.keys(space).length === 0
        ? undefined
        : (this.caughtUp(number, changed, space) ?? this.newSession(earlier, record));
    const { session } = this;
    const { params, exhausted } = session
      ? decide(session.search, session.stage, pinned(record.fixed ?? {}), record.seed)
      : { params: {} };
    if (session) session.read = number;
    for (const other of changed) this.unread.delete(other);
    // Other workers go by the record while the trial runs, so it has what is settled already.
    record.params = { ...params, ...(!isConfined && given), ...settled };
    return {
      params: record.params,
      record: toJson(record),
      ...(exhausted && Object.keys(settled).length === 0 && { exhausted }),
    };
  }

  /**
   * For a range that the proposal did not foresee, or a trial that has left it. The sampler decides again, with the
   * values that the trial has by now. A parameter that its model lacks is decided on its own.
   */
  valueFor(number: number, name: string, range: Parameter): Revision {
    const trial = this.trialAt(number);
    const earlier = this.trials.slice(0, number);
    const record = samplerRecordOf(trial);
    const space = record && this.latestSpace([...earlier, trial])?.space;
    if (space && overlaps(own(space, name), range) && canSearch(this.options, range)) {
      const params = this.revised(trial, record, space, { [name]: range });
      if (contains(range, own(params, name))) return { value: params[name], params };
    }
    const sampler = withSamplerParams(this.options, (params) =>
      Object.hasOwn(params, name) ? { [name]: params[name] } : {},
    );
    const having = earlier.filter((other) => contains(range, other.params.get(name)));
    const study = this.studyOf(this.seedFor(earlier), [
      { space: { [name]: range }, sampler, trials: having },
    ]);
    for (const { message } of planProblems(study)) throw new InputError(`${quoted(name)}: ${message}`);
    const stage = stageOf(study, 0);
    const seed = seedOf(study.seed, number, name);
    return { value: decide(searchOf(study, stage, study.trials), stage, {}, seed).params[name] };
  }

  private revised(trial: Started, record: SamplerRecord, space: Space, asked: Space): Params {
    const { number } = trial;
    const isCurrent = this.session?.read === number && isSame(this.session.stage.space, space);
    const { search, stage } =
      (isCurrent && this.session) || this.newSession(this.trials.slice(0, number), record);
    const trials = search.study.trials.slice(0, number);
    // Other workers may have left their proposals too, and it is their real points that must not be repeated.
    for (const other of this.trials) {
      if (other === trial || (other.number < number && trials[other.number].state !== 'running')) continue;
      const params = { ...samplerRecordOf(other)?.params, ...Object.fromEntries(other.params) };
      trials.push({ number: trials.length, step: stage.index, state: 'running', params });
    }
    const sofar = Object.fromEntries(trial.params);
    const ranges = { ...pinned({ ...record.fixed, ...withinSpace(sofar, space) }), ...asked };
    const seed = seedOf(record.seed, number, Object.keys(asked)[0]);
    return { ...decide(searchOf(search.study, stage, trials), stage, ranges, seed).params, ...sofar };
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
    // A range that the sampler cannot search is refused when it is asked for, so that fixing the code is enough.
    const isUsable = (range: Parameter): boolean => canSearch(this.options, range);
    const holds = (space: Space): boolean =>
      Object.values(space).every(isUsable) && changed.every((number) => bearsOut(earlier[number], space));
    const isFresh = (space: Space): boolean =>
      this.learntAt !== undefined &&
      (earlier.length < this.learntAt * RELEARN_GROWTH || !Object.values(space).some(({ moving }) => moving));
    if (latest && isFresh(latest) && holds(latest)) return latest;
    this.learntAt = earlier.length;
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
    const { directions } = this;
    const stored = stretches.flatMap(({ trials }) => trials);
    const constraints = constraintLists(stored, new Set());
    let number = 0;
    const trials = stretches.flatMap(({ space, trials }, step) =>
      trials.map((trial) => {
        const setting = { number, step, constraints: constraints[number++] };
        return trialOf(trial as Started, setting, space, [], directions.length);
      }),
    );
    // A stretch with no record is another sampler's, and CMA-ES must not take its trials for its own.
    const steps = stretches.map((stretch) => importedStep(stretch, SAMPLER_DEFAULTS.optuna));
    return { seed, directions, defaults: {}, steps, trials };
  }

  /** Lays the study out as an import will, once the trial with this record is in it. */
  private newSession(earlier: readonly Started[], record: SamplerRecord): Session {
    const next = emptyTrial(record.number, 'running');
    next.attributes.set(SAMPLER_RECORD, toJson(record));
    const stretches = recordedStretches([...earlier, next], new Set());
    const study = this.studyOf(recordedSeed(earlier) ?? record.seed, stretches);
    const stage = stageOf(study, stretches.length - 1);
    const seen = study.trials.slice(0, -1).map((trial) => asSampled(stage, trial, trial.state === 'running'));
    return {
      search: searchOf(study, stage, seen),
      stage,
      read: 0,
      constrained: new Map(earlier.map((trial) => [constraintNames(trial), trial])),
    };
  }

  /** The session with the changed trials, unless they break its step or change what its sampler has read. */
  private caughtUp(next: number, changed: number[], space: Space): Session | undefined {
    const { session } = this;
    if (!session?.search.stage || !isSame(session.stage.space, space)) return undefined;
    const { search, stage, read, constrained } = session;
    const { trials: seen, steps } = search.study;
    if (next < seen.length) return undefined;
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
      const trial = trialOf(
        stored,
        { number, step, constraints },
        steps[step].space,
        [],
        this.directions.length,
      );
      search.tell(asSampled(stage, trial, trial.state === 'running'));
      const wasRead = before && number < read;
      if (wasRead && (before.state !== 'running' || !isSame(before.params, seen[number].params)))
        return undefined;
    }
    return session;
  }
}

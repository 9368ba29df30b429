import { InputError } from '../../core/errors.ts';
import { counted, listed, toJson } from '../../core/format.ts';
import { LIMITS } from '../../core/limits.ts';
import { own } from '../../core/records.ts';
import { type Space, sameRange } from '../../core/space/parameter.ts';
import type { Step } from '../../core/study/study.ts';
import type { Trial, TrialState } from '../../core/study/trial.ts';
import { isSame } from '../../experiment/compare.ts';
import { parseDelta } from '../../experiment/delta.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { withoutStoragePasswords } from '../passwords.ts';
import { assumedSampler, samplerNotes } from './assumed-sampler.ts';
import { constraintLists } from './constraints.ts';
import { withCopiesApart } from './copied-trials.ts';
import { inMovedRanges, withMoves } from './flexible-record.ts';
import { declaredLayout, extendedLayout, inferLayout, type Layout } from './layout.ts';
import { heldByTuner, tunerDefaults } from './lightgbm-tuner.ts';
import { pendingLists } from './pending.ts';
import { recordsOf, withCuts } from './records.ts';
import { prunerFromRungs, rungValues, sortedReports } from './rungs.ts';
import { labelled } from './rustuna.ts';
import { recordedSeed, sampledOf, samplerRecordOf } from './sampler-record.ts';
import { asPlanned, plannedLayout } from './stepwise-record.ts';
import { type StoredStudy, type StoredTrial, TUNER_PARAMS, TUNER_STEP } from './stored-study.ts';
import type { Stretch } from './stretches.ts';
import { listedTrials, quoted } from './wording.ts';

export interface Imported {
  experiment: Experiment;
  /** Everything that was assumed, changed or left out, a sentence or two each. */
  notes: string[];
  /** Those of them that matter only where the sampler's choices are explained. */
  aboutSampler: string[];
}

export type Started = StoredTrial & { state: TrialState };

const NO_VALUE = 'the file has no value for this trial, or its value is NaN';

function hasValues({ values }: StoredTrial, objectives: number): boolean {
  if (values?.length !== objectives) return false;
  for (const value of values) if (value === undefined || Number.isNaN(value)) return false;
  return true;
}

/** The trials that an experiment can hold: not the waiting ones, and none complete without a value. */
function startedTrials(study: StoredStudy, notes: Set<string>): Started[] {
  const { trials, directions } = study;
  const waiting = trials.filter(({ state }) => state === 'waiting');
  if (waiting.length > 0) {
    const queued = waiting.map(
      ({ number, attributes }) => `${number} ${toJson(attributes.get('fixed_params') ?? {})}`,
    );
    notes.add(
      `Left out: ${counted(waiting.length, 'waiting trial')}, queued but never started (${listed(queued, 3)}).`,
    );
  }
  const valueless = new Set(
    trials.filter((trial) => trial.state === 'complete' && !hasValues(trial, directions.length)),
  );
  if (valueless.size > 0) {
    notes.add(`Complete but without a value, and so marked as failed: ${listedTrials([...valueless])}.`);
  }
  return trials
    .filter((trial): trial is Started => trial.state !== 'waiting')
    .map((trial) =>
      valueless.has(trial)
        ? { ...trial, state: 'failed', attributes: new Map([...trial.attributes, ['fail_reason', NO_VALUE]]) }
        : labelled(trial, study),
    );
}

function* studyNotes({ systemKeys, setup }: StoredStudy, trials: readonly Started[]): Generator<string> {
  if (setup?.pruner) yield setup.pruner.note;
  const moved = trials.findIndex(({ number }, index) => number !== index);
  if (moved >= 0) {
    yield `The trials were renumbered to close gaps, starting with the file's trial ${trials[moved].number}, which is trial ${moved} here.`;
  }
  if (systemKeys.has(TUNER_PARAMS)) {
    yield "This is a LightGBMTuner study: each trial also has the values that its step held, and each step's sampler sees only that step's trials.";
  }
}

export function importedStep({ space, trials, sampler, step }: Stretch, assumed: Step['sampler']): Step {
  const name = trials
    .map(({ attributes }) => attributes.get(TUNER_STEP))
    .find((name) => typeof name === 'string');
  const history = name === undefined ? 'all' : 'step';
  return {
    ...(name && { name }),
    ...step,
    space,
    sampler: sampler ?? assumed,
    trials: trials.length,
    workers: 1,
    history,
    hold: 'best',
    ended: 'imported',
  };
}

/** A stretch that records its sampler knows better than the study object, which may have got another since. */
function knownSampler(
  { sampler: recorded }: Stretch,
  { setup: { sampler } = {} }: StoredStudy,
): Partial<Step> {
  return sampler && !recorded ? { sampler: sampler.options, optunaSampler: sampler.name } : {};
}

/** The same goes for rungs. A study has one pruner, unless a tuner gave each step its own. */
function knownPruners(
  study: StoredStudy,
  stretches: readonly Stretch[],
  notes: Set<string>,
): Step['pruner'][] {
  const settled = (trials: readonly StoredTrial[], stated: Step['pruner']): Step['pruner'] => {
    const known = stated?.kind === 'hyperband' ? { ...stated, studyName: study.name } : stated;
    const read = prunerFromRungs(study, trials, known);
    if (read) notes.add(read.note);
    return read ? read.options : known;
  };
  if (study.plan) return stretches.map(({ trials, step }) => settled(trials, step?.pruner));
  const pruner = settled(study.trials, study.setup?.pruner?.options);
  return stretches.map(() => pruner);
}

export class NoTrialsYet extends InputError {}

function requireOpenable({ name }: StoredStudy, trials: number): void {
  const study = `the study ${quoted(name)}`;
  if (trials === 0) throw new NoTrialsYet(`${study} has no trials yet; run some, then open it again`);
  if (trials > LIMITS.trials) {
    throw new InputError(
      `${study} has ${counted(trials, 'trial')}, and the limit is 100,000; export part of it as a CSV`,
    );
  }
}

/** What a trial gets from the trials around it. */
type TrialContext = Pick<Trial, 'number' | 'step' | 'constraints' | 'pending'> & { seed?: number };

export function trialOf(
  stored: Started,
  context: TrialContext,
  space: Space,
  names: string[],
  objectives: number,
): Trial {
  const { number, step, constraints, pending, seed } = context;
  const error = stored.attributes.get('fail_reason');
  const rungs = stored.reports.size > 0 ? rungValues(stored).length : 0;
  const isRecorded = samplerRecordOf(stored) !== undefined;
  const moving = [...stored.ranges].filter(([name, range]) => {
    const declared = own(space, name);
    if (declared?.moving) return true;
    // Our sampler's step has the range that it expected, and it learns dependent bounds from the real ones.
    return isRecorded && range.type !== 'categorical' && !(declared && sameRange(declared, range));
  });
  return {
    number,
    step,
    state: stored.state,
    params: Object.fromEntries([...stored.params, ...heldByTuner(stored, names)]),
    ...(stored.state !== 'failed' && hasValues(stored, objectives) && { values: stored.values }),
    ...(constraints && { constraints }),
    ...(stored.reports.size > 0 && { intermediate: sortedReports(stored) }),
    ...(rungs > 0 && { rungs }),
    ...(typeof error === 'string' && { error: withoutStoragePasswords(error) }),
    ...(pending && { pending }),
    ...(moving.length > 0 && { ranges: Object.fromEntries(moving) }),
    ...sampledOf(stored, space, seed),
    ...recordsOf(stored),
  };
}

const sameList = (a: number[] = [], b: number[] = []): boolean =>
  a.length === b.length && a.every((item, index) => Object.is(item, b[index]));

/** Imports a study again and again as it grows. The trials that have not changed stay the objects that they were. */
export class StudyImporter {
  private started: readonly Started[] = [];
  private trials: Trial[] = [];
  private layout?: Layout;

  import(study: StoredStudy): Imported {
    const { name: title, directions, names } = study;
    const notes = new Set(study.notes);
    const started = inMovedRanges(startedTrials(study, notes)).map((trial) => asPlanned(trial, study));
    requireOpenable(study, started.length);
    // A journal's running trials change in place.
    const touched = new Set(
      started.filter(
        (stored, number) => stored !== this.started[number] || this.trials[number].state === 'running',
      ),
    );
    const whole =
      plannedLayout(study, started) ??
      (study.space && declaredLayout(study.space, started)) ??
      (this.layout && extendedLayout(this.layout, started, touched)) ??
      inferLayout(title, started);
    const layout = withCopiesApart(whole, study);
    for (const note of layout.notes) notes.add(note);

    const changed = this.changedTrials(started, touched, layout, directions.length, notes);
    const sampler = assumedSampler(study);
    const stretches = withMoves(layout.stretches, study.moves);
    const pruners = knownPruners(study, stretches, notes);
    const steps = stretches.map((stretch, index) => ({
      ...importedStep({ ...stretch, space: withCuts(stretch.space, study) }, sampler),
      ...knownSampler(stretch, study),
      ...(pruners[index] && { pruner: pruners[index] }),
    }));
    const defaults = study.plan?.defaults ?? tunerDefaults(started, layout.names);
    const plan = {
      version: 1,
      title,
      seed: recordedSeed(started) ?? study.plan?.seed,
      directions,
      ...(names && { names }),
      defaults,
      steps,
    };
    const experiment = parseDelta(this.trials, { plan, count: started.length, changed });
    [this.started, this.trials, this.layout] = [started, experiment.trials, layout];
    const aboutSampler = [...samplerNotes(study, layout.stretches)];
    return { experiment, notes: [...notes, ...studyNotes(study, started), ...aboutSampler], aboutSampler };
  }

  private changedTrials(
    started: readonly Started[],
    touched: ReadonlySet<Started>,
    { stretches, names }: Layout,
    objectives: number,
    notes: Set<string>,
  ): Trial[] {
    const constraints = constraintLists(started, notes);
    const pending = pendingLists(started, notes);
    const seed = recordedSeed(started);
    const changed: Trial[] = [];
    let number = 0;
    for (const [step, { space, trials }] of stretches.entries()) {
      const sameStep =
        this.layout?.names.length === names.length && isSame(this.layout.stretches.at(step)?.space, space);
      for (const end = number + trials.length; number < end; number++) {
        const before = this.trials.at(number);
        const stays =
          sameStep &&
          before?.step === step &&
          !touched.has(started[number]) &&
          sameList(before.constraints, constraints[number]) &&
          sameList(before.pending, pending[number]);
        if (stays) continue;
        const overlapped = pending[number].length > 0 ? pending[number] : undefined;
        const context = { number, step, constraints: constraints[number], pending: overlapped, seed };
        const trial = trialOf(started[number], context, space, names, objectives);
        if (!before || !isSame(before, trial)) changed.push(trial);
      }
    }
    return changed;
  }
}

export function importStudy(study: StoredStudy): Imported {
  return new StudyImporter().import(study);
}

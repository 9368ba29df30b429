import { useEffect, useMemo } from 'react';
import { createStore, type StoreApi, useStore } from 'zustand';
import { type Race, runCost } from '../../../analysis/race/race.ts';
import type { Run } from '../../../analysis/race/run.ts';
import type { Runs } from '../../../analysis/race/summary.ts';
import { InputError, messageOf } from '../../../core/errors.ts';
import { UNASKED_SECONDS } from '../../../core/limits.ts';
import { recent } from '../../../core/recent.ts';
import { perObject } from '../../../core/records.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { MAX_ENTRANTS } from '../../../experiment/race-setup.ts';
import { objectiveTraits } from '../../../objectives/registry.ts';
import { inPageWords } from '../../../workspace/page-words.ts';
import { storedRuns, storeRuns } from '../../../workspace/persist/race-runs.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { useWorkspace } from '../../state/hooks.ts';
import { type Job, runJobs } from './pool.ts';

const SHOW_EVERY_MS = 400;
const SAVE_EVERY_MS = 3000;

interface RaceState {
  status: 'recalling' | 'waiting' | 'running' | 'stopped' | 'done';
  /** Only the seeds up to the first that some entrant has not finished, so that quick runs get no head start. */
  runs: Runs;
  /** From 0 to 1. */
  progress: number;
  error?: string;
}

// Runs are kept by plan, so more seeds, another entrant or a new name repeat no work.
const racesOf = perObject((_: Workspace) => ({
  runs: recent<Map<number, Run>>(2 * MAX_ENTRANTS),
  sessions: recent<RaceSession>(4),
}));

/** The same for two plans exactly when their runs are, whatever they and their steps are called. */
function planKey(experiment: Experiment, { checkpoints, epochs }: Race): string {
  const steps = experiment.steps.map(({ name: _name, ...step }) => step);
  return JSON.stringify([{ ...experiment, title: undefined, seed: 0, steps }, checkpoints, epochs]);
}

/** A race and how far it has got. It outlives its view, so that a visit to Explore loses nothing. */
export class RaceSession {
  readonly store: StoreApi<RaceState>;
  private readonly budget: number;
  private readonly plans: string[];
  private readonly recalled: Promise<unknown>;
  private inView = false;
  private readonly kept: Map<number, Run>[];
  private readonly underWay = new Map<Job, number>();
  private abort?: AbortController;
  private asked = false;

  static of(workspace: Workspace, race: Race): RaceSession {
    return racesOf(workspace).sessions(JSON.stringify(race), () => new RaceSession(workspace, race));
  }

  private constructor(
    private readonly workspace: Workspace,
    readonly race: Race,
  ) {
    this.budget = race.checkpoints[race.checkpoints.length - 1];
    this.plans = race.lanes.map(({ experiment }) => planKey(experiment, race));
    this.kept = this.plans.map((plan) => racesOf(workspace).runs(plan, () => new Map()));
    this.store = createStore(() => this.stateAs('recalling'));
    this.recalled = Promise.all(
      this.plans.map(async (plan, lane) => {
        for (const [seed, run] of (await storedRuns(workspace, plan)) ?? []) this.kept[lane].set(seed, run);
      }),
    ).then(() => this.show('waiting'));
  }

  /** The race has come into view. It runs if it is cheap, or was asked for and not stopped. */
  async enter(asked: boolean): Promise<void> {
    this.inView = true;
    await this.recalled;
    if (!this.inView || this.store.getState().status !== 'waiting') return;
    if (asked || this.asked || (this.secondsLeft() ?? Infinity) <= UNASKED_SECONDS) void this.start();
  }

  /** About how much computing is left; unknown where models are trained. */
  secondsLeft(): number | undefined {
    const { lanes } = this.race;
    if (!objectiveTraits(lanes[0].experiment).quick) return undefined;
    const each = lanes.map((lane) => runCost(lane).seconds);
    return this.jobsLeft().reduce((sum, { lane }) => sum + each[lane], 0);
  }

  leave(): void {
    this.inView = false;
    if (this.abort) this.end('waiting');
  }

  async start(): Promise<void> {
    const jobs = this.jobsLeft();
    const abort = new AbortController();
    this.abort = abort;
    this.asked = true;
    this.show('running');
    const timer = setInterval(() => abort.signal.aborted || this.show('running'), SHOW_EVERY_MS);
    const saver = setInterval(() => this.save(), SAVE_EVERY_MS);
    const onTrials = (job: Job, trials: number): void => void this.underWay.set(job, trials);
    const onRun = (job: Job, run: Run): void => {
      this.underWay.delete(job);
      this.kept[job.lane].set(job.seed, run);
    };
    const error = await runJobs(this.workspace, this.race, jobs, { onTrials, onRun }, abort.signal).catch(
      messageOf,
    );
    clearInterval(timer);
    clearInterval(saver);
    if (!abort.signal.aborted) this.end('stopped', error ?? undefined);
  }

  stop(): void {
    this.end('stopped');
  }

  private end(status: RaceState['status'], error?: string): void {
    this.abort?.abort();
    this.abort = undefined;
    this.underWay.clear();
    this.show(status, error);
    this.save();
  }

  private save(): void {
    for (const [lane, plan] of this.plans.entries()) void storeRuns(this.workspace, plan, this.kept[lane]);
  }

  private jobsLeft(): Job[] {
    return Array.from({ length: this.race.seeds }, (_, seed) =>
      this.kept.flatMap((runs, lane) => (runs.has(seed) ? [] : [{ lane, seed }])),
    ).flat();
  }

  private show(status: RaceState['status'], error?: string): void {
    const state = this.stateAs(status);
    // The same seeds keep the same list, so that nothing is redrawn for progress alone.
    this.store.setState(({ runs }) => ({
      ...state,
      error,
      runs: runs[0].length === state.runs[0].length ? runs : state.runs,
    }));
  }

  private stateAs(status: RaceState['status']): RaceState {
    const { seeds, lanes } = this.race;
    const left = this.jobsLeft();
    const finished = Array.from({ length: left.at(0)?.seed ?? seeds }, (_, seed) => seed);
    const begun = [...this.underWay.values()].reduce((sum, trials) => sum + trials / this.budget, 0);
    return {
      status: left.length === 0 ? 'done' : status,
      runs: this.kept.map((runs) => finished.flatMap((seed) => runs.get(seed) ?? [])),
      progress: 1 - (left.length - begun) / (seeds * lanes.length),
    };
  }
}

export interface Racing extends RaceState {
  session: RaceSession;
}

/** Runs the race while it is in view: at once if it is cheap or `asked` for, and otherwise on `session.start()`. */
export function useRace(race: Race, asked = false): Racing {
  const workspace = useWorkspace();
  const session = useMemo(() => RaceSession.of(workspace, race), [race]);
  useEffect(() => {
    void session.enter(asked);
    return () => session.leave();
  }, [session, asked]);
  return { ...useStore(session.store), session };
}

/** The race, or why it cannot be run. */
export function tryRace(make: () => Race): Race | string {
  try {
    return make();
  } catch (error) {
    if (error instanceof InputError) return inPageWords(error);
    throw error;
  }
}

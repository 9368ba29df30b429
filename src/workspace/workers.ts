import type { Remote } from 'comlink';
import pLimit from 'p-limit';
import { turnGiver } from '../core/steps/turns.ts';
import { furthestReport, type Trial } from '../core/study/trial.ts';
import { type Delta, deltasTo } from '../experiment/delta.ts';
import type { Experiment } from '../experiment/experiment.ts';
import type { AnalysisApi } from '../worker/analysis.worker.ts';
import type { ByHandApi } from '../worker/by-hand.worker.ts';
import type { ImportApi } from '../worker/import.worker.ts';
import type { LessonsApi } from '../worker/lessons.worker.ts';
import type { LinkApi } from '../worker/link.worker.ts';
import type { ReportApi } from '../worker/report.worker.ts';
import type { TrainingDataApi } from '../worker/training-data.worker.ts';
import type { WorkbenchApi } from '../worker/workbench.worker.ts';
import { Killed, type Question, WorkerBridge } from './bridge.ts';

interface Mirroring {
  sync(delta: Delta): void;
}

/** A worker that keeps a copy of the experiment (see worker/mirror.ts), and is sent only what has changed. */
export class ExperimentWorker<Api extends Mirroring> extends WorkerBridge<Api> {
  private sent?: Experiment;
  private readonly inTurn = pLimit(1);
  private kills = 0;

  /** `lighten` leaves out of a trial what this worker never reads. */
  constructor(
    spawn: () => Worker,
    private readonly lighten = (trial: Trial): Trial => trial,
  ) {
    super(spawn);
  }

  /** For a job whose experiment the worker keeps as its copy. Questions wait, since they would replace that copy. */
  making<T extends { experiment: Experiment }>(job: () => Promise<T>): Promise<T> {
    const { kills } = this;
    return this.inTurn(async () => {
      this.requireAlive(kills);
      const made = await job();
      this.sent = made.experiment;
      return made;
    });
  }

  private requireAlive(killsBefore: number): void {
    if (killsBefore !== this.kills) throw new Killed('The computation was stopped.');
  }

  /** Questions are answered one at a time, each about its own experiment. */
  about<T>(experiment: Experiment, ask: Question<Api, T>): Promise<T> {
    const { kills } = this;
    return this.inTurn(async () => {
      const giveTurn = turnGiver();
      let syncing: Promise<unknown> | undefined;
      for (const delta of experiment === this.sent ? [] : deltasTo(experiment, this.sent?.trials)) {
        // Waiting for each batch to arrive would let a slow drawing in between every two.
        if (syncing) await Promise.race([syncing, giveTurn()]);
        if (kills !== this.kills) break;
        const changed = delta.changed.map(this.lighten);
        const sent = this.call(async (api: Remote<Mirroring>) => api.sync({ ...delta, changed }));
        syncing = Promise.all([syncing, sent]);
      }
      this.requireAlive(kills);
      this.sent = experiment;
      // The question follows the last delta at once, so the worker computes while the page draws.
      const [answer] = await Promise.all([this.call(ask), syncing]);
      return answer;
    });
  }

  override kill(reason?: Error): void {
    this.sent = undefined;
    this.kills++;
    super.kill(reason);
  }
}

/** A sampler reads no other report, and a study may have millions. */
function withFurthestReport(trial: Trial): Trial {
  const furthest = furthestReport(trial);
  return furthest ? { ...trial, intermediate: [furthest] } : trial;
}

const workbench = (): Worker =>
  new Worker(new URL('../worker/workbench.worker.ts', import.meta.url), { type: 'module' });

/** None starts before it is asked something. The bundler finds a worker only by its whole address, written out. */
export const createWorkers = () => ({
  // Three of one kind, so that neither a run nor a slow map holds up the plot under the pointer.
  run: new ExperimentWorker<WorkbenchApi>(workbench),
  decision: new ExperimentWorker<WorkbenchApi>(workbench, withFurthestReport),
  map: new ExperimentWorker<WorkbenchApi>(workbench, withFurthestReport),
  link: new ExperimentWorker<LinkApi>(
    () => new Worker(new URL('../worker/link.worker.ts', import.meta.url), { type: 'module' }),
  ),
  analysis: new ExperimentWorker<AnalysisApi>(
    () => new Worker(new URL('../worker/analysis.worker.ts', import.meta.url), { type: 'module' }),
  ),
  report: new ExperimentWorker<ReportApi>(
    () => new Worker(new URL('../worker/report.worker.ts', import.meta.url), { type: 'module' }),
  ),
  byHand: new ExperimentWorker<ByHandApi>(
    () => new Worker(new URL('../worker/by-hand.worker.ts', import.meta.url), { type: 'module' }),
  ),
  lessons: new ExperimentWorker<LessonsApi>(
    () => new Worker(new URL('../worker/lessons.worker.ts', import.meta.url), { type: 'module' }),
  ),
  file: new WorkerBridge<ImportApi>(
    () => new Worker(new URL('../worker/import.worker.ts', import.meta.url), { type: 'module' }),
  ),
  trainingData: new WorkerBridge<TrainingDataApi>(
    () => new Worker(new URL('../worker/training-data.worker.ts', import.meta.url), { type: 'module' }),
  ),
});

export type Workers = ReturnType<typeof createWorkers>;

import type { Remote } from 'comlink';
import { inviteCollection } from '../../../core/cost/garbage.ts';
import { inBatches, isLarge } from '../../../core/cost/size.ts';
import type { Trial } from '../../../core/study/trial.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import type { ExperimentDelta } from '../../../worker/mirror.ts';
import { Killed, type Question, WorkerBridge } from './bridge.ts';

interface Mirroring {
  sync(delta: ExperimentDelta): void;
}

/** A worker that keeps a copy of the experiment (see worker/mirror.ts), and is sent only what has changed. */
export class ExperimentWorker<Api extends Mirroring> extends WorkerBridge<Api> {
  private sent?: Experiment;
  private queue: Promise<unknown> = Promise.resolve();
  private kills = 0;
  private isAboutLarge = false;

  /** `lighten` leaves out of a trial what this worker never reads. */
  constructor(
    spawn: () => Worker,
    private readonly lighten?: (trial: Trial) => Trial,
  ) {
    super(spawn);
  }

  /** The worker made this experiment, and has kept it as its copy. */
  hasAlready(experiment: Experiment): void {
    this.sent = experiment;
  }

  /** Questions are answered one at a time, each about its own experiment. */
  about<T>(experiment: Experiment, ask: Question<Api, T>): Promise<T> {
    const { kills } = this;
    this.isAboutLarge = isLarge(experiment.trials);
    inviteCollection(experiment.trials);
    const answer = this.queue.then(async () => {
      if (kills !== this.kills) throw new Killed('The computation was stopped.');
      await this.send(experiment);
      return this.call(ask);
    });
    this.queue = answer.catch(() => undefined);
    return answer;
  }

  /** Once it has answered, ends a worker that has a large copy. Only that gives the memory back at once. */
  release(): void {
    this.queue = this.queue.then(() => this.freeLargeCopy());
  }

  /** Nobody waits for its answers any more, so a large copy is freed at once. */
  leave(): void {
    if (this.isAboutLarge) this.kill();
  }

  override kill(reason?: Error): void {
    this.sent = undefined;
    this.kills++;
    super.kill(reason);
  }

  private freeLargeCopy(): void {
    if (this.busy || !this.sent || !isLarge(this.sent.trials)) return;
    this.sent = undefined;
    super.kill();
  }

  private async send(experiment: Experiment): Promise<void> {
    if (experiment === this.sent) return;
    const { trials, ...plan } = experiment;
    const had = this.sent?.trials ?? [];
    let keep = 0;
    while (keep < trials.length && trials[keep] === had[keep]) keep++;
    if (keep < had.length / 2) this.freeLargeCopy();
    if (!this.sent) keep = 0;
    // Copying trials to a worker blocks the page, so a large study goes over in batches.
    for (const batch of inBatches(trials.slice(keep))) {
      const added = this.lighten ? batch.map(this.lighten) : batch;
      const delta = { plan, keep, added };
      const sending = this.call(async (api: Remote<Mirroring>) => api.sync(delta));
      keep += added.length;
      // The question follows the last at once, so the worker computes while the page draws. If this fails, so does that.
      if (keep < trials.length) await sending;
      else sending.catch(() => undefined);
    }
    this.sent = experiment;
  }
}

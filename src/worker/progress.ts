import { turnGiver } from '../core/steps/turns.ts';
import type { Trial } from '../core/study/trial.ts';
import { type Delta, deltasTo } from '../experiment/delta.ts';
import type { Experiment } from '../experiment/experiment.ts';

/**
 * The page's end of a slow job; see `WorkerBridge.call`. It resolves once the page has taken the news in. News
 * that arrives after the job's answer is dropped, so a job waits for any that must not be missed.
 */
export type Listener<News> = (news: News) => unknown;

const REPORT_EVERY_MS = 100;

/** A job may call this as often as it likes: `news` is gathered and sent ten times a second at most. */
export function teller<News>(listener: Listener<News>): (news: () => News) => void {
  let toldAt = performance.now();
  return (news) => {
    if (performance.now() - toldAt < REPORT_EVERY_MS) return;
    listener(news());
    toldAt = performance.now();
  };
}

/** Keeps the page up to date with an experiment that a worker is making. */
export class Feed {
  private sending?: Promise<void>;
  private readonly giveTurn = turnGiver();
  private readonly tell = teller((experiment: Experiment) => this.send(experiment));

  constructor(
    private readonly listener: Listener<Delta>,
    private known: readonly Trial[] = [],
  ) {}

  /** For work in progress. It lets the page's messages in. A page that is slow to draw gets fewer and larger deltas. */
  async offer(experiment: Experiment): Promise<void> {
    await this.giveTurn();
    if (!this.sending) this.tell(() => experiment);
  }

  /** Resolves once the page has all of it. */
  async send(experiment: Experiment): Promise<void> {
    if (this.sending) await this.sending;
    const deltas = deltasTo(experiment, this.known);
    // A run goes on writing to its list of trials.
    this.known = [...experiment.trials];
    this.sending = (async () => {
      for (const delta of deltas) await this.listener(delta);
    })();
    await this.sending;
    this.sending = undefined;
  }
}

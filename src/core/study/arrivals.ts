import type { Trial } from './trial.ts';

/** Follows a list of trials that only grows, and in which running trials finish. */
export class Arrivals {
  private read = 0;
  private running: number[] = [];

  /** The trials that have finished since the last call, in order of number. */
  finishedIn(trials: readonly Trial[]): Trial[] {
    const waiting = this.running;
    while (this.read < trials.length) waiting.push(this.read++);
    const finished: Trial[] = [];
    this.running = [];
    for (const number of waiting) {
      if (trials[number].state === 'running') this.running.push(number);
      else finished.push(trials[number]);
    }
    return finished;
  }
}

import { closeSync, fdatasyncSync, fstatSync, openSync, type Stats, statSync, writeSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { type Change, changeText } from '../../core/schema/latest.ts';
import { type Step, unrun } from '../../core/study/study.ts';
import type { Trial } from '../../core/study/trial.ts';
import type { Experiment, Fingerprint } from '../../experiment/experiment.ts';
import { writtenTrial } from '../../experiment/file.ts';

/** What has been written outlives any process. Only a power cut needs the disk itself, which is slow to answer. */
const FLUSH_MILLISECONDS = 100;

const CLOSING = '"\n}\n';

/** An experiment file that ends in `latest`, with room for this many bytes of changes. */
export const withRoom = (json: string, bytes: number): string =>
  `${json.slice(0, json.lastIndexOf('\n}'))},\n  "latest": "${' '.repeat(bytes)}${CLOSING}`;

/** The room in a file that has just been saved. It takes what a run changes, at a cost that depends on nothing else. */
export class Room {
  /** How many bytes it has been given, whether or not they fitted. */
  wanted = 0;
  private readonly file: Stats;
  private readonly fingerprint?: Fingerprint;
  /** These are as the file has them. A run replaces what it changes, so identity tells the rest. */
  private readonly steps: Step[];
  private readonly trials: Trial[];
  /** The trials before this one have finished, and so will not change. */
  private settled = 0;
  private flushedAt = performance.now();

  constructor(
    private readonly path: string,
    private readonly bytes: number,
    saved: Experiment,
  ) {
    this.file = statSync(path);
    this.fingerprint = structuredClone(saved.fingerprint);
    this.steps = [...saved.steps];
    this.trials = [...saved.trials];
  }

  /** Brings the file up to date with the run. If it cannot, the study has to be saved whole. */
  takes(live: Experiment): boolean {
    const change = this.changeTo(live);
    if (!change) return false;
    const text = changeText(change);
    const position = this.file.size - CLOSING.length - this.bytes + this.wanted;
    this.wanted += text.length;
    try {
      return this.wanted <= this.bytes && this.write(text, position);
    } catch {
      // Saving it whole will either work, or say what is wrong.
      return false;
    }
  }

  /** Undefined if the plan has changed too, as when a bound moves. */
  private changeTo({ steps, trials, fingerprint }: Experiment): Change | undefined {
    if (steps.length !== this.steps.length || !isDeepStrictEqual(fingerprint, this.fingerprint))
      return undefined;
    const change: Change = { trials: [], steps: [] };
    for (const [index, step] of steps.entries()) {
      if (step === this.steps[index]) continue;
      if (!isDeepStrictEqual(unrun(step), unrun(this.steps[index]))) return undefined;
      change.steps.push([index, { elapsed: step.elapsed, ended: step.ended }]);
      this.steps[index] = step;
    }
    while (this.settled < this.trials.length && this.trials[this.settled].state !== 'running') this.settled++;
    for (const trial of trials.slice(this.settled)) {
      if (trial !== this.trials[trial.number]) change.trials.push(writtenTrial(trial, steps));
      this.trials[trial.number] = trial;
    }
    return change;
  }

  /** It goes by the path each time, since the user may have moved, replaced or edited the file. */
  private write(text: string, position: number): boolean {
    const descriptor = openSync(this.path, 'r+');
    try {
      const { ino, size } = fstatSync(descriptor);
      if (ino !== this.file.ino || size !== this.file.size) return false;
      if (writeSync(descriptor, text, position) < text.length) return false;
      if (performance.now() - this.flushedAt >= FLUSH_MILLISECONDS) {
        fdatasyncSync(descriptor);
        this.flushedAt = performance.now();
      }
      return true;
    } finally {
      closeSync(descriptor);
    }
  }
}

import { randomUUID } from 'node:crypto';
import { InputError } from '../../core/errors.ts';
import { counted } from '../../core/format.ts';
import type { Trial } from '../../core/study/trial.ts';
import { isSame } from '../../experiment/compare.ts';
import type { Delta } from '../../experiment/delta.ts';
import { type Imported, StudyImporter } from '../../formats/optuna/import-study.ts';
import type { StoredStudy } from '../../formats/optuna/stored-study.ts';
import { type InputOptions, withAssumptions } from '../input.ts';

type Published = Pick<Imported, 'experiment' | 'notes'>;

const withoutRunning = (study: StoredStudy): StoredStudy => ({
  ...study,
  trials: study.trials.filter(({ state }) => state !== 'running'),
});

const finished = (trials: readonly Trial[]): number =>
  trials.reduce((count, { state }) => count + Number(state !== 'running'), 0);

/** Whether `trials` could have grown into `later`. */
function isEarlierState(trials: readonly Trial[], later: readonly Trial[]): boolean {
  const outcome = ({ state, params, values }: Trial): unknown => [state, params, values];
  return trials.every((trial, number) => {
    const then = later.at(number);
    return (
      then &&
      trial.started === then.started &&
      (trial.state === 'running' || isSame(outcome(trial), outcome(then)))
    );
  });
}

/** One study as it was last read, and when each of its trials last changed. No history is kept besides that. */
export class FollowedStudy {
  latest?: Published;
  private readonly importer = new StudyImporter();
  /** A page may still hold a revision of an earlier process. */
  private readonly id = randomUUID();
  private count = 0;
  private changedAt: number[] = [];
  private stored?: StoredStudy;
  private refusal?: unknown;

  constructor(private readonly flags: InputOptions) {}

  get revision(): string {
    return `${this.id}.${this.count}`;
  }

  /** Throws if the study cannot be shown as it is now. The trials from before then stay. */
  take(stored: StoredStudy): void {
    if (stored !== this.stored) {
      [this.stored, this.refusal] = [stored, undefined];
      try {
        this.publish(this.importer.import(this.flags.dropRunning ? withoutRunning(stored) : stored));
      } catch (error) {
        this.refusal = error;
      }
    }
    if (this.refusal) throw this.refusal;
  }

  private publish({ experiment, notes }: Published): void {
    const [{ trials }, known] = [experiment, this.latest?.experiment.trials ?? []];
    // So it looks, too, while a newer copy is being written over the file.
    if (finished(trials) < finished(known) && isEarlierState(trials, known)) {
      throw new InputError(
        `the study has been replaced by an older copy of itself, with ${counted(finished(trials), 'finished trial')}`,
      );
    }
    const { assume } = this.flags;
    const latest = { experiment: assume ? withAssumptions(experiment, assume) : experiment, notes };
    const next = this.count + 1;
    this.changedAt = trials.map((trial, number) =>
      trial === known[number] || isSame(trial, known[number]) ? this.changedAt[number] : next,
    );
    const bare = (one?: Published): unknown =>
      one && [{ ...one.experiment, trials: one.experiment.trials.length }, one.notes];
    if (this.changedAt.includes(next) || !isSame(bare(latest), bare(this.latest))) this.count = next;
    this.latest = latest;
  }

  deltaSince(revision: string | undefined): Delta | undefined {
    if (!this.latest || revision === this.revision) return undefined;
    const [id, count] = revision?.split('.') ?? [];
    const since = (id === this.id && Number(count)) || 0;
    const { trials, ...plan } = this.latest.experiment;
    const changed = trials.filter(({ number }) => this.changedAt[number] > since);
    return { plan: { ...plan, notes: this.latest.notes }, count: trials.length, changed };
  }
}

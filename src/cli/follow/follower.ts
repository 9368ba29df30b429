import pLimit from 'p-limit';
import { lru } from 'tiny-lru';
import { InputError } from '../../core/errors.ts';
import {
  Replaced,
  type Source,
  type Storage,
  type StoredStudy,
  type StudyEntry,
  type StudySummary,
} from '../../formats/optuna/stored-study.ts';
import { studyList } from '../../formats/optuna/study-list.ts';
import { quoted } from '../../formats/optuna/wording.ts';
import type { InputOptions } from '../input.ts';
import { FollowedStudy } from './followed-study.ts';

/** Several tabs may each follow a study of their own. */
const STUDIES_KEPT = 8;
const LONGEST_REST_MS = 3000;

export class NoSuchStudy extends InputError {}

export interface ReadResult {
  study: FollowedStudy;
  /** What kept it from being brought up to date. */
  error?: unknown;
}

interface Watch {
  study: FollowedStudy;
  /** Its entry in the storage that is open. */
  reading?: { storage: Storage; entry: StudyEntry };
  /** A look that has not begun yet, which all who ask meanwhile can share. */
  next?: Promise<ReadResult>;
}

/** Reads a source whenever it is asked to, one question at a time, and opens it anew after any failure. */
export class Follower {
  replacements = 0;
  private storage?: Storage;
  private failure?: { error: unknown; until: number };
  private readonly inTurn = pLimit(1);
  private readonly watches = lru<Watch>(STUDIES_KEPT);

  constructor(
    readonly source: Source,
    private readonly flags: InputOptions,
  ) {}

  studies(): Promise<StudyEntry[]> {
    return this.inTurn(() => this.withStorage((storage) => storage.studies()));
  }

  /** With each study's best value, which costs more. */
  list(): Promise<StudySummary[]> {
    return this.inTurn(() => this.withStorage(async (storage) => studyList(await storage.studies())));
  }

  /** The study as it was last read. */
  known(name: string): FollowedStudy {
    return this.watchOf(name).study;
  }

  /** The study as it stands now, if it can be read. Never rejects. */
  look(name: string): Promise<ReadResult> {
    const watch = this.watchOf(name);
    const { study } = watch;
    watch.next ??= this.inTurn(async () => {
      watch.next = undefined;
      const stored = await this.withStorage((storage) => this.read(storage, name, watch));
      if (!stored) throw new NoSuchStudy(`there is no study ${quoted(name)} in ${this.source.label}`);
      study.take(stored);
      return { study };
    }).catch((error: unknown) => ({ study, error }));
    return watch.next;
  }

  close(): void {
    this.storage?.close();
    this.storage = undefined;
  }

  private watchOf(name: string): Watch {
    const watch = this.watches.get(name) ?? { study: new FollowedStudy(this.flags) };
    this.watches.set(name, watch);
    return watch;
  }

  private async read(storage: Storage, name: string, watch: Watch): Promise<StoredStudy | undefined> {
    if (watch.reading?.storage !== storage) {
      const entry = (await storage.studies()).find((study) => study.name === name);
      watch.reading = entry && { storage, entry };
    }
    return watch.reading?.entry.read();
  }

  private async withStorage<T>(use: (storage: Storage) => Promise<T>): Promise<T> {
    const start = performance.now();
    if (this.failure && start < this.failure.until) throw this.failure.error;
    const wasOpen = this.storage !== undefined;
    try {
      this.storage ??= await this.source.open();
      return await use(this.storage);
    } catch (error) {
      this.close();
      if (wasOpen) {
        // The file may be a new one, or the server may have dropped a connection that stood idle.
        if (error instanceof Replaced) this.replacements++;
        return this.withStorage(use);
      }
      // A large file that is damaged near its end is not to be read through without a pause.
      const now = performance.now();
      this.failure = { error, until: now + Math.min(now - start, LONGEST_REST_MS) };
      throw error;
    }
  }
}

import { existsSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join, parse, resolve } from 'node:path';
import { InputError, messageOf } from '../../core/errors.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { experimentToJson } from '../../experiment/file.ts';
import { isFile } from '../read-file.ts';
import { isStorageFile } from '../storages/source.ts';
import { claim, type Owner } from './claim.ts';
import { Room, withRoom } from './room.ts';
import { createWhole, replaceWhole } from './whole-file.ts';

/** A file of this size costs little more to write than one trial does. It is also the least room that a file is given. */
const SMALL_BYTES = 50_000;
/** A study is written whole once for each second per megabyte of it, so that this takes a small, fixed share of a run. */
const BYTES_PER_MILLISECOND = 1000;

/** A save failed. The file is as the last good save left it. */
export class SaveError extends Error {}

/** Node's messages go on with the call and a path, which may be that of a file of our own. */
const causeOf = (error: unknown): string => messageOf(error).split(',')[0];

/** Those of `stem.json`, `stem-2.json` and so on that do not exist. */
function* freePaths(stem: string): Generator<string, never> {
  for (let count = 1; ; count++) {
    const path = `${stem}${count > 1 ? `-${count}` : ''}.json`;
    if (!existsSync(path)) yield path;
  }
}

/**
 * The file that a run saves to. It has one owner at a time, and can always be read: it is either replaced whole, or
 * written to in its `Room`.
 */
export class StudyFile {
  private readonly failure = new AbortController();
  /** Aborted, with the `SaveError`, when a save on the way fails. */
  readonly failed = this.failure.signal;
  /** The size of the study when it was last written whole. */
  private bytes = 0;
  private updatedAt = performance.now();
  private room?: Room;
  private timer?: NodeJS.Timeout;

  private constructor(
    /** As the user would write it. */
    readonly path: string,
    private readonly target: string,
    private readonly releaseClaim: () => void,
  ) {}

  private static async claimed(path: string): Promise<StudyFile | Owner> {
    const target = existsSync(path) ? realpathSync.native(path) : resolve(path);
    const result = await claim(target);
    return 'owner' in result ? result.owner : new StudyFile(path, target, result.release);
  }

  /** Owns the file that the user named, until `close`. */
  static async at(path: string): Promise<StudyFile> {
    // Replacing /dev/null or a pipe would do harm.
    if (existsSync(resolve(path)) ? !isFile(path) : /[\\/]$/.test(path))
      throw new InputError(`--out: "${path}" is not an ordinary file; give a file name such as study.json`);
    if (isStorageFile(path))
      throw new InputError(
        `--out: "${path}" is Optuna's storage, which is only read; give a file name such as study.json`,
      );
    const file = await StudyFile.claimed(path).catch((error: unknown) => {
      const message = `--out: cannot write ${path} (${causeOf(error)})`;
      if (/^(ENOSPC|EDQUOT)/.test(causeOf(error))) throw new SaveError(message);
      throw new InputError(`${message}; choose a file in a folder you can write to`);
    });
    if (file instanceof StudyFile) return file;
    throw new InputError(
      `--out: another run is writing ${path} (process ${file.pid} on ${file.host}); wait for it, or give --out another name. If there is no such run, delete ${file.path}`,
    );
  }

  /** Owns a new file: beside `source` if that is a file in a folder that can be written, or else in the current one. */
  static async beside(source: string): Promise<StudyFile> {
    const isPlaced = isFile(source) && !/^\/(dev|proc)\/(?!shm\/)/.test(resolve(source));
    const name = isPlaced ? `${parse(source).name.replace(/\.study(-\d+)?$/, '')}.study` : 'study';
    let cause = '';
    for (const folder of isPlaced ? [dirname(source), '.'] : ['.']) {
      try {
        for (const path of freePaths(join(folder, name))) {
          const file = await StudyFile.claimed(path);
          if (!(file instanceof StudyFile)) continue;
          if (!existsSync(path)) return file;
          file.close();
        }
      } catch (error) {
        cause = causeOf(error);
      }
    }
    throw new SaveError(`cannot make a file for the trials (${cause}); name one with --out`);
  }

  isAt(path: string): boolean {
    return isFile(path) && realpathSync.native(path) === this.target;
  }

  /** Writes the study whole, with room for this many bytes of changes. Throws a `SaveError` if it cannot. */
  save(experiment: Experiment, roomBytes = 0): void {
    clearTimeout(this.timer);
    this.room = undefined;
    try {
      const json = experimentToJson(experiment);
      replaceWhole(this.target, roomBytes > 0 ? withRoom(json, roomBytes) : json);
      this.bytes = json.length;
      if (roomBytes > 0) this.room = new Room(this.target, roomBytes, experiment);
    } catch (error) {
      throw new SaveError(`cannot save to ${this.path} (${causeOf(error)})`);
    }
  }

  /** Saves what has changed in `live`, the run's own copy, and says whether it could. */
  update(live: Experiment): boolean {
    // Other programs read only `trials`, so a trial goes straight there whenever that is cheap beside its own time.
    const isCheap =
      performance.now() - this.updatedAt >= this.pause || (!live.objective && this.bytes < SMALL_BYTES);
    const isSaved = isCheap ? this.rewrite(live, false) : this.room?.takes(live) || this.rewrite(live, true);
    this.updatedAt = performance.now();
    return isSaved;
  }

  /** For when `save` fails: writes a new file in the first place that takes it, and gives its path. */
  rescue(experiment: Experiment): string | undefined {
    const text = experimentToJson(experiment);
    for (const folder of [dirname(this.target), '.', homedir(), tmpdir()]) {
      try {
        const [path] = freePaths(resolve(folder, `${parse(this.path).name}.rescued`));
        createWhole(path, text, 0o600);
        return path;
      } catch {
        // The next place may be on another disk.
      }
    }
    return undefined;
  }

  close(): void {
    clearTimeout(this.timer);
    this.releaseClaim();
  }

  /** The milliseconds between two whole saves of a busy run. */
  private get pause(): number {
    return Math.max(this.bytes, SMALL_BYTES) / BYTES_PER_MILLISECOND;
  }

  private rewrite(live: Experiment, isBusy: boolean): boolean {
    // The room doubles as it fills, so that all the saves together cost a few times the last one.
    const roomBytes = Math.max(SMALL_BYTES, Math.min(2 * (this.room?.wanted ?? 0), this.bytes));
    try {
      this.save(live, isBusy ? roomBytes : 0);
    } catch (error) {
      this.failure.abort(error);
      return false;
    }
    if (isBusy) this.timer = setTimeout(() => this.rewrite(live, Boolean(this.room?.wanted)), this.pause);
    return true;
  }
}

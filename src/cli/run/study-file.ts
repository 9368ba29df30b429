import { existsSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join, parse, resolve } from 'node:path';
import { InputError, messageOf } from '../../core/errors.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { experimentToJson } from '../../experiment/file.ts';
import { isFile } from '../read-file.ts';
import { isStorageFile } from '../storages/source.ts';
import { claim, type Owner } from './claim.ts';
import { createWhole, replaceWhole } from './whole-file.ts';

/** Up to this many trials a save is quick enough to follow each run of a command. */
const SMALL_STUDY = 2000;
/** Otherwise a save waits this many times as long as the last one took, so saving costs a fixed share. */
const WAIT_FACTOR = 10;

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

/** The file that a run saves to. It has one owner at a time, and is replaced whole so that it can always be read. */
export class StudyFile {
  private readonly failure = new AbortController();
  /** Aborted, with the `SaveError`, when a save on the way fails. */
  readonly failed = this.failure.signal;
  private nextSaveAt = 0;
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

  /** Throws a `SaveError` if it cannot. */
  save(experiment: Experiment): void {
    this.cancelSave();
    const began = performance.now();
    try {
      replaceWhole(this.target, experimentToJson(experiment));
    } catch (error) {
      throw new SaveError(`cannot save to ${this.path} (${causeOf(error)})`);
    }
    this.nextSaveAt = performance.now() + WAIT_FACTOR * (performance.now() - began);
  }

  /** Saves now or soon, and says whether it has. `live` is the run's own copy, so a later save has later trials too. */
  update(live: Experiment): boolean {
    const wait = this.nextSaveAt - performance.now();
    if (wait <= 0 || (!live.objective && live.trials.length <= SMALL_STUDY)) return this.saveOrFail(live);
    this.timer ??= setTimeout(() => this.saveOrFail(live), wait);
    return false;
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
    this.cancelSave();
    this.releaseClaim();
  }

  private cancelSave(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private saveOrFail(live: Experiment): boolean {
    try {
      this.save(live);
      return true;
    } catch (error) {
      this.failure.abort(error);
      return false;
    }
  }
}

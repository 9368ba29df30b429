import { InputError, messageOf } from '../../core/errors.ts';
import { counted } from '../../core/format.ts';
import type { Bytes } from '../bytes.ts';
import { withParentsRead } from '../optuna/copied-trials.ts';
import { parsePythonJson, withLongIntegersQuoted } from '../optuna/python-json.ts';
import { type OnProgress, Replaced, type StoredStudy, type StudyEntry } from '../optuna/stored-study.ts';
import { asRecord, JournalReplay } from './replay.ts';

/** Each reading of a file costs a browser about a millisecond. */
const CHUNK_BYTES = 1 << 20;
const NEWLINE = 10;

export function isJournal(start: string): boolean {
  return /^\s*\{[^\n]*"op_code"\s*:\s*\d/.test(start);
}

/** Whole lines from `start` on, or else the rest of the file. A large file is never in memory twice. */
function chunkAt(file: Bytes, start: number): Uint8Array {
  for (let length = CHUNK_BYTES; ; length *= 2) {
    const bytes = file.read(start, length);
    const end = bytes.lastIndexOf(NEWLINE) + 1;
    if (end > 0) return bytes.subarray(0, end);
    if (bytes.length < length) return bytes;
  }
}

function damaged(line: number, cause: unknown): InputError {
  return cause instanceof InputError
    ? cause
    : new InputError(
        `line ${line} of this journal is damaged (${messageOf(cause)}); fix it, or remove it and every line after it`,
      );
}

/** Replays a journal, and later whatever has been added to it. */
export class JournalReader {
  /** How much of the file has been taken in. */
  offset = 0;
  private readonly replay = new JournalReplay();
  private lines = 0;
  /** A writer that was killed leaves half a line. That is harmless only at the very end. */
  private broken?: { line: number; cause: unknown };
  /** The last line has no end yet. A writer may be in the middle of it. */
  private unfinished = false;

  catchUp(file: Bytes, onProgress?: OnProgress): void {
    const decoder = new TextDecoder();
    this.unfinished = false;
    const { size } = file;
    while (this.offset < size) {
      const chunk = chunkAt(file, this.offset);
      const lines = decoder.decode(chunk).split('\n');
      const rest = lines.pop() ?? '';
      for (const line of lines) {
        const cause = this.take(line);
        this.lines++;
        if (cause) this.broken = { line: this.lines, cause };
      }
      const cause = this.take(rest);
      if (this.replay.studies.length === 0 && cause) throw damaged(this.lines + 1, cause);
      this.unfinished = cause !== undefined;
      if (cause || chunk.length === 0) break;
      this.offset += chunk.length;
      onProgress?.(this.offset / size);
    }
    if (this.broken && this.replay.studies.length === 0) throw damaged(this.broken.line, this.broken.cause);
  }

  /** `refresh` is called before each reading. */
  entries(refresh?: () => void): StudyEntry[] {
    const entries = this.replay.studies.map((study) => {
      let last: { state: string; study: StoredStudy } | undefined;
      const read = async (): Promise<StoredStudy> => {
        refresh?.();
        if (!this.replay.studies.includes(study)) throw new Replaced();
        const state = `${this.offset} ${this.unfinished}`;
        if (last?.state !== state) last = { state, study: { ...study, notes: this.notesOf(study) } };
        return last.study;
      };
      return { name: study.name, trials: study.trials.length, copiedFrom: study.copiedFrom, read };
    });
    return withParentsRead(entries);
  }

  private notesOf({ notes }: StoredStudy): Set<string> {
    const line = this.unfinished ? this.lines + 1 : this.broken?.line;
    if (line === undefined) return notes;
    return new Set(notes).add(
      `Line ${line}, the last, is cut short; the ${counted(line - 1, 'line')} before it were read.`,
    );
  }

  /** Returns the error if the line is not whole JSON. */
  private take(line: string): SyntaxError | undefined {
    if (line.trim() === '') return undefined;
    if (this.broken) throw damaged(this.broken.line, this.broken.cause);
    try {
      this.replay.apply(
        asRecord(parsePythonJson(line.includes('"user_attr') ? withLongIntegersQuoted(line) : line)),
      );
      return undefined;
    } catch (cause) {
      if (cause instanceof SyntaxError) return cause;
      throw damaged(this.lines + 1, cause);
    }
  }
}

export function readJournal(file: Bytes, onProgress?: OnProgress): StudyEntry[] {
  const reader = new JournalReader();
  reader.catchUp(file, onProgress);
  return reader.entries();
}

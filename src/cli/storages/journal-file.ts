import { JournalReader } from '../../formats/journal/read-studies.ts';
import { Replaced, type Storage } from '../../formats/optuna/stored-study.ts';
import { type LiveFile, withSameFile } from './live-file.ts';

/** A journal only grows, so it is another one if the last bytes that were read have changed. */
const TAIL_BYTES = 4096;

export function openJournalFile(path: string, identity: string): Storage {
  const reader = new JournalReader();
  let tail: Uint8Array = new Uint8Array();
  const lastRead = (file: LiveFile): Uint8Array => {
    const length = Math.min(TAIL_BYTES, reader.offset);
    return file.read(reader.offset - length, length);
  };
  const catchUp = (): void =>
    withSameFile(path, identity, (file) => {
      if (Buffer.compare(lastRead(file), tail) !== 0) throw new Replaced();
      reader.catchUp(file);
      tail = lastRead(file);
    });
  return {
    async studies() {
      catchUp();
      return reader.entries(catchUp);
    },
    close() {},
  };
}

import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../core/errors.ts';

/** A file, on disk or in memory. A read past its end comes back short. */
export interface Bytes {
  size: number;
  read(position: number, length: number): Uint8Array;
}

export function inMemory(bytes: Uint8Array): Bytes {
  return { size: bytes.length, read: (position, length) => bytes.subarray(position, position + length) };
}

export const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export const SAVE_AS_CSV = '. Save a spreadsheet as "CSV UTF-8"';

/** UTF-8, or UTF-16 with its byte-order mark. `advice` follows the words that refuse a file which is not text. */
export function textOf(bytes: Uint8Array, advice: string): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(`this file is not UTF-8 text${advice}`);
  }
}

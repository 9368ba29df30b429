// The layout is from https://www.sqlite.org/fileformat.html, "The Write-Ahead Log".
import { InputError } from '../../core/errors.ts';
import { type Bytes, viewOf } from '../bytes.ts';
import type { Overlay } from './pages.ts';

export const WAL_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
const MAGIC_LITTLE_ENDIAN = 0x377f0682;

type Checksum = [first: number, second: number];

export function isWal(bytes: Uint8Array): boolean {
  return bytes[0] === 0x37 && bytes[1] === 0x7f && bytes[2] === 0x06 && bytes[3] >> 1 === 0x41;
}

function summed([first, second]: Checksum, bytes: Uint8Array, littleEndian: boolean): Checksum {
  const view = viewOf(bytes);
  for (let at = 0; at < bytes.length; at += 8) {
    first = (first + view.getUint32(at, littleEndian) + second) >>> 0;
    second = (second + view.getUint32(at + 4, littleEndian) + first) >>> 0;
  }
  return [first, second];
}

/** Where a `-wal` file has each page's last commit. It goes on from where it stopped, until the log starts anew. */
export class WalIndex {
  private header = '';
  private end = 0;
  private checksum: Checksum = [0, 0];
  private count = 0;
  private readonly starts = new Map<number, number>();

  overlay(wal: Bytes, pageBytes: number): Overlay | undefined {
    const header = wal.read(0, WAL_HEADER_BYTES);
    if (header.length < WAL_HEADER_BYTES) return undefined;
    if (!isWal(header) || viewOf(header).getUint32(8) !== pageBytes) {
      throw new InputError('the -wal file beside the database is damaged; copy both files again');
    }
    const littleEndian = viewOf(header).getUint32(0) === MAGIC_LITTLE_ENDIAN;
    if (header.join() !== this.header) {
      this.header = header.join();
      this.end = WAL_HEADER_BYTES;
      this.checksum = summed([0, 0], header.subarray(0, -8), littleEndian);
      this.starts.clear();
    }
    this.advance(wal, FRAME_HEADER_BYTES + pageBytes, littleEndian);
    if (this.starts.size === 0) return undefined;
    const page = (number: number): Uint8Array | undefined => {
      const start = this.starts.get(number);
      return start === undefined ? undefined : wal.read(start, pageBytes);
    };
    return { count: this.count, page };
  }

  /** Stale or torn frames fail the running checksum. */
  private advance(wal: Bytes, frameBytes: number, littleEndian: boolean): void {
    const uncommitted = new Map<number, number>();
    let { checksum } = this;
    for (let [at, size] = [this.end, wal.size]; at + frameBytes <= size; at += frameBytes) {
      const frame = wal.read(at, frameBytes);
      if (frame.length < frameBytes) return;
      const view = viewOf(frame);
      checksum = summed(checksum, frame.subarray(0, 8), littleEndian);
      checksum = summed(checksum, frame.subarray(FRAME_HEADER_BYTES), littleEndian);
      if (checksum[0] !== view.getUint32(16) || checksum[1] !== view.getUint32(20)) return;
      uncommitted.set(view.getUint32(0), at + FRAME_HEADER_BYTES);
      if (view.getUint32(4) === 0) continue;
      for (const [number, start] of uncommitted) this.starts.set(number, start);
      uncommitted.clear();
      [this.end, this.checksum, this.count] = [at + frameBytes, checksum, view.getUint32(4)];
    }
  }
}

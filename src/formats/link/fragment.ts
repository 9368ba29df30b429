import { concatBytes } from '@noble/hashes/utils.js';
import { base64urlnopad } from '@scure/base';
import { deflateSync, Inflate, strFromU8, strToU8 } from 'fflate';
import { InputError } from '../../core/errors.ts';
import { toJson } from '../../core/format.ts';
import { LIMITS } from '../../core/limits.ts';
import { readJson } from '../../core/space/value.ts';
import { linkParts } from './in-messages.ts';

const DAMAGED =
  'this link is cut short or damaged, as chat and mail programs do to long links; copy all of it again, or ask for the experiment file';

const TOO_LARGE = 'the limit for a link is 16 MB, inflated; share the experiment file instead';

/** Deflate expands at most 1,032 times, so one slice cannot overshoot the limit by much. */
const SLICE_BYTES = 16_384;

/** `#v1.` and then the payload as base64url of deflated JSON. */
export function toFragment(payload: unknown): string {
  const json = strToU8(toJson(payload));
  if (json.length > LIMITS.linkBytes) throw new InputError(TOO_LARGE);
  const text = base64urlnopad.encode(deflateSync(json, { level: 9 }));
  // Chat programs take a last - or _ for punctuation. A zero byte after the deflated data is never read.
  return `#v1.${text}${/[-_]/.test(text.slice(-1)) ? 'AA' : ''}`;
}

export function inflate(bytes: Uint8Array, mostBytes: number, refusal: string): Uint8Array {
  const pieces: Uint8Array[] = [];
  let size = 0;
  const stream = new Inflate((piece) => {
    size += piece.length;
    if (size > mostBytes) throw new InputError(refusal);
    pieces.push(piece);
  });
  for (let start = 0; start < bytes.length; start += SLICE_BYTES) {
    stream.push(bytes.subarray(start, start + SLICE_BYTES), start + SLICE_BYTES >= bytes.length);
  }
  return concatBytes(...pieces);
}

/** The payload of a link, not yet checked. */
export function fromFragment(link: string): unknown {
  const { version, data } = linkParts(link);
  if (version > 1) {
    throw new InputError(`this link comes from a newer Parzen Playground (v${version}); update to open it`);
  }
  if (data.length > LIMITS.linkBytes) throw new InputError(TOO_LARGE);
  try {
    // Words that followed the link may have joined it; the deflated data knows where it ends.
    const whole = data.padEnd(Math.ceil(data.length / 4) * 4, 'A');
    return readJson(strFromU8(inflate(base64urlnopad.decode(whole), LIMITS.linkBytes, TOO_LARGE)));
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(DAMAGED);
  }
}

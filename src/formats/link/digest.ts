import { sha256 } from '@noble/hashes/sha2.js';
import { base64urlnopad } from '@scure/base';
import { toJson } from '../../core/format.ts';
import { sortedNames } from '../../core/records.ts';
import { plainValue } from '../../core/space/value.ts';
import type { Trial } from '../../core/study/trial.ts';

const DIGEST_BYTES = 6;
const CHUNK_BYTES = 65_536;

/** Part of the v1 format. It leaves out why a trial failed, so that a later release may word that better, and counts 1.0 as 1. */
function canonical(trial: Trial): string {
  const { number, step, state, params, values, constraints, intermediate, pending } = trial;
  const named = sortedNames(params).map((name) => [name, plainValue(params[name])]);
  return toJson([number, step, state, named, values, constraints, intermediate, pending]);
}

export function sameTrial(a: Trial, b: Trial): boolean {
  const records = ({ error, attrs, started, seconds }: Trial): string =>
    toJson([error, attrs, started, seconds]);
  return a === b || (records(a) === records(b) && canonical(a) === canonical(b));
}

/** Tells a replay that went differently from one that did not. It is no signature. */
export function digestOf(trials: readonly Trial[]): string {
  const hash = sha256.create();
  // A buffer for each trial would come to more memory than the study.
  const [encoder, chunk] = [new TextEncoder(), new Uint8Array(CHUNK_BYTES)];
  for (const trial of trials) {
    for (let text = canonical(trial); text.length > 0; ) {
      const { read, written } = encoder.encodeInto(text, chunk);
      hash.update(chunk.subarray(0, written));
      text = text.slice(read);
    }
  }
  return base64urlnopad.encode(hash.digest().subarray(0, DIGEST_BYTES));
}

import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { utf8ToBytes } from '@noble/hashes/utils.js';
import { base64urlnopad } from '@scure/base';

/** Holds a proof for each token that the browser has, with spaces between. */
export const PROOF_HEADER = 'parzen-proof';

/**
 * A tab goes on asking while the command is stopped, and any program may have the port by then. So the page never
 * sends the token, only this, which is good for the one process that set the challenge.
 */
export function proofOf(token: string, challenge: string): string {
  return base64urlnopad.encode(hmac(sha256, utf8ToBytes(token), utf8ToBytes(challenge)));
}

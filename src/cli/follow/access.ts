import { createHmac, randomBytes, randomUUID, timingSafeEqual } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import type { IncomingHttpHeaders } from 'node:http';
import { dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { messageOf } from '../../core/errors.ts';
import { PROOF_HEADER, proofOf } from '../../formats/token-proof.ts';
import { tell } from '../terminal.ts';

const SECRET_BYTES = 32;
const TOKEN_CHARACTERS = 48;

/** Windows has no such modes, and keeps a user's profile private by itself. */
function isSoundSecret(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.size !== SECRET_BYTES) return false;
  return process.platform === 'win32' || (stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0);
}

/** Kept in a file that only this user can read, so that a restart gives the same token. */
function userSecret(): Buffer {
  const path = join(envPaths('parzen', { suffix: '' }).data, 'token-secret');
  const fresh = randomBytes(SECRET_BYTES);
  try {
    if (isSoundSecret(path)) return readFileSync(path);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    rmSync(path, { force: true });
    writeFileSync(path, fresh, { mode: 0o600, flag: 'wx' });
  } catch (error) {
    tell(`The token cannot be kept (${messageOf(error)}), so a restart will print a new address.`);
  }
  return fresh;
}

function isSameSecret(given: string, expected: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Who may read what is served. */
export interface Access {
  token: string;
  challenge: string;
  allows(query: URLSearchParams, headers: IncomingHttpHeaders): boolean;
}

/** Each file, study and port has a token of its own, so an address that was passed on opens nothing else later. */
export function accessTo(file: string, study: string | undefined, port: number): Access {
  // A SQLite URL may hold a relative path.
  const isServerUrl = !existsSync(file) && !/^\s*sqlite/i.test(file);
  const served = JSON.stringify([isServerUrl ? file : resolve(file), study, port]);
  const token = createHmac('sha256', userSecret()).update(served).digest('hex').slice(0, TOKEN_CHARACTERS);
  const challenge = randomUUID();
  const proof = proofOf(token, challenge);
  return {
    token,
    challenge,
    allows: (query, headers) =>
      isSameSecret(query.get('token') ?? '', token) ||
      String(headers[PROOF_HEADER])
        .split(' ')
        .some((given) => isSameSecret(given, proof)),
  };
}

import { readFileSync } from 'node:fs';
import { InputError } from '../../core/errors.ts';
import type { Sql } from '../rdb/read-studies.ts';

export interface Connection extends Sql {
  close(): void;
}

export const QUERY_MS = 30_000;

/** Each batch of trials is one round trip. */
export const BATCH = 2000;

const CONNECT_SECONDS = 10;

export function connectTimeoutMs(seconds: string | undefined): number {
  if (seconds && !/^-?\d{1,6}$/.test(seconds))
    throw new InputError('connect_timeout must be a whole number of seconds');
  return 1000 * (Number(seconds) > 0 ? Number(seconds) : CONNECT_SECONDS);
}

/** A certificate, key or revocation list. Node would take an empty list of authorities to mean all the public ones. */
export function readPem(path: string, option: string): string {
  let text: string;
  try {
    text = readFileSync(path, 'utf8');
  } catch {
    throw new InputError(`the file for ${option} cannot be read; check its path`);
  }
  if (text.includes('-----BEGIN ')) return text;
  throw new InputError(`the file for ${option} is not in PEM format; check its path, or convert it`);
}

/** OpenSSL takes the system's authorities from this variable where it is set. Undefined stands for Node's own list. */
export function systemAuthorities(): string | undefined {
  const path = process.env.SSL_CERT_FILE;
  return path ? readPem(path, 'SSL_CERT_FILE') : undefined;
}

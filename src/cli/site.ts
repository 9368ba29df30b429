import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError } from '../core/errors.ts';
import { BLANK_FILE } from '../formats/standalone.ts';

export const SITE = fileURLToPath(new URL(/* @vite-ignore */ '../site', import.meta.url));

/** The path of one of the site's files. */
export function requireSite(file: string): string {
  const path = join(SITE, file);
  if (!existsSync(path)) throw new InputError('the site has not been built; run "npm run build"');
  return path;
}

export const blankFile = (): string => readFileSync(requireSite(BLANK_FILE), 'utf8');

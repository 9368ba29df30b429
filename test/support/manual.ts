import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const pagesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name));

/** A page's code blocks, but for those marked `fragment`, which need the reader's own code or data, or never end. */
export const blocksOf = (page) =>
  [...readFileSync(page, 'utf8').matchAll(/^ *```(\w*) ?(\S*)\n(.*?)^ *```/gms)]
    .map(([, language, file, code]) => ({ language, file, code }))
    .filter(({ file }) => file !== 'fragment');

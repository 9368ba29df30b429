import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deflateRawSync, inflateRawSync } from 'node:zlib';

/** What the built command prints for an experiment. */
export function parzenOn(experiment, command: string, ...flags: string[]) {
  const folder = mkdtempSync(join(tmpdir(), 'parzen-'));
  try {
    const file = join(folder, 'experiment.json');
    writeFileSync(file, JSON.stringify(experiment));
    const args = ['dist/cli/parzen.js', command, file, ...flags];
    return execFileSync(process.execPath, args, { encoding: 'utf8', stdio: 'pipe', maxBuffer: 1e9 });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const runInNode = (plan) => JSON.parse(parzenOn(plan, 'run', '--json'));

export const linkFromNode = (experiment) => new URL(parzenOn(experiment, 'convert', '--to', 'link')).hash;

// These two go through zlib, so that they do not share a fault with the page.
export const linkOf = (payload) => `#v1.${deflateRawSync(JSON.stringify(payload)).toString('base64url')}`;

export const payloadOf = (link: string) =>
  JSON.parse(inflateRawSync(Buffer.from(link.split('#v1.')[1], 'base64url')).toString());

/** The view and the experiment that a single HTML file holds, as text. */
export const textInFile = (html: string) =>
  inflateRawSync(Buffer.from(/id="parzen-study">([^<]*)/.exec(html)[1], 'base64')).toString();

export const studyInFile = (html: string) => JSON.parse(textInFile(html).replace(/.*\n/, ''));

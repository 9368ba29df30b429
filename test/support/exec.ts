import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { IS_WINDOWS, scratchFile } from './cli.ts';
import { invoke } from './invoke.ts';
import { float } from './studies.ts';

export const read = (path) => JSON.parse(readFileSync(path, 'utf8'));

export const plan = (steps, more = {}) => scratchFile('plan.json', { version: 1, steps, ...more });

/** A plan of one step over `x`, and a file name beside it. */
export function planOf(trials, step = {}, more = {}) {
  const file = plan([{ trials, space: { x: float(0, 1) }, ...step }], more);
  return { file, folder: dirname(file), out: join(dirname(file), 'out.json') };
}

export const trialsOf = async (file, command, ...flags) =>
  JSON.parse((await invoke('run', file, '--exec', command, '--json', ...flags)).stdout).trials;

export const statesOf = (trials) => trials.map(({ state }) => state[0]).join('');

/** A command that runs `body` in Node, with the trial's `input`, `params` and `number` to hand. */
export function script(body) {
  const head = `const fs = require('fs'), input = fs.readFileSync(0, 'utf8'), params = JSON.parse(input), number = +process.env.PARZEN_TRIAL;`;
  return `"${process.execPath}" "${scratchFile('trial.cjs', `${head}\n${body}`)}"`;
}

/** Gives `x` back as the value. `sed` starts much faster than Node. */
export const ECHO_X = IS_WINDOWS
  ? `node -p "JSON.parse(fs.readFileSync(0)).x"`
  : `sed 's/.*"x":\\([^,}]*\\).*/\\1/'`;

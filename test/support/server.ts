import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';

/** Starts a command that serves the playground, until the test ends. `said()` is its standard error so far. */
export async function serving(command: string, ...args: string[]) {
  const child = spawn(command, args);
  onTestFinished(() => void child.kill());
  let said = '';
  child.stderr.on('data', (text) => {
    said += text;
  });
  const ended = once(child, 'close').then(() => Promise.reject(new Error(`The server ended: ${said}`)));
  const [line] = await Promise.race([once(child.stdout, 'data'), ended]);
  const stop = () => child.kill() && ended.catch(() => undefined);
  return { url: new URL(String(line).trim()), said: () => said, stop };
}

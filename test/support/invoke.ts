import { vi } from 'vitest';
import { runProgram } from '../../src/cli/program.ts';

/**
 * Does what `parzen(...args)` does, but in this process, which saves its start-up. It borrows the arguments, streams
 * and exit code of the process, so await each call before the next. Signals and the site need the built command.
 */
export async function invoke(...args: string[]) {
  const said = { stdout: '', stderr: '' };
  const streams = Object.keys(said).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => {
      said[name] += text;
      return true;
    }),
  );
  const { argv } = process;
  process.argv = [process.execPath, 'parzen', ...args];
  try {
    await runProgram();
    return { status: process.exitCode ?? 0, ...said };
  } finally {
    for (const stream of streams) stream.mockRestore();
    Object.assign(process, { argv, exitCode: undefined });
    process.removeAllListeners('SIGHUP');
  }
}

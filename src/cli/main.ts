import { withoutPasswords } from './passwords.ts';
import { runProgram } from './program.ts';
import { FAILED, tell } from './terminal.ts';

// A reader such as `head` may close its pipe early. That is no fault, and no run may end for want of a listener.
process.stderr.on('error', () => {});
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  tell(`parzen: cannot write to standard output (${error.message})`);
  process.exitCode ||= FAILED;
});

// Other users of the machine can list a process's arguments.
if (process.argv.some((word) => withoutPasswords(word) !== word)) process.title = 'parzen';

await runProgram();

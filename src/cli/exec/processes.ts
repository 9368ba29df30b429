import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import treeKill from 'tree-kill';

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
  timedOut: boolean;
  /** Its end only. */
  stderr: string;
}

export interface Job {
  input: string;
  env: NodeJS.ProcessEnv;
  /** Gets each line of standard output as it comes. */
  onLine(line: string): void;
  /** Either of these ends the command early. The timeout is in seconds. */
  signal: AbortSignal;
  timeout?: number;
}

const KEPT_BYTES = 1 << 20;
/** How long a command that is told to end may take over it. */
const GRACE_SECONDS = 2;
const HAS_GROUPS = process.platform !== 'win32';

// A killed program cannot tidy up, so a shell does it. Each line it reads lists the process groups at work,
// and its input ends when this program does, however that happens.
const WATCHDOG = `
while read -r line; do groups=$line; done
[ -n "$groups" ] || exit 0
kill -s TERM -- $groups
sleep ${GRACE_SECONDS}
kill -s KILL -- $groups`;

function tailOf(stream: Readable): () => string {
  const chunks: Buffer[] = [];
  let size = 0;
  stream.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    while (size - chunks[0].length >= KEPT_BYTES) size -= chunks.shift()?.length ?? 0;
  });
  return () => Buffer.concat(chunks).toString();
}

/** Unlike `readline`, this keeps no more than the end of a line that never ends. Returns a way to give the last. */
function readLines(stream: Readable, onLine: (line: string) => void): () => void {
  let rest = '';
  stream.setEncoding('utf8').on('data', (chunk: string) => {
    const [first, ...others] = chunk.split(/[\r\n]/);
    const lines = [rest + first, ...others];
    rest = lines.pop()?.slice(-KEPT_BYTES) ?? '';
    for (const line of lines) onLine(line);
  });
  return () => onLine(rest);
}

const ignore = (): void => {};

/** Signals the command and all that it has started. */
function signalTree({ pid, exitCode, signalCode }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  if (!HAS_GROUPS) {
    // Windows finds a tree by its root, whose number is soon another program's once it has exited.
    if (exitCode === null && signalCode === null) treeKill(pid, signal, ignore);
    return;
  }
  try {
    // Unlike a walk of the tree, a group also reaches processes whose parent has gone.
    process.kill(-pid, signal);
  } catch {
    // The group is empty already.
  }
}

/** Runs shell commands, so that whatever they start ends with them. */
export class Processes {
  private readonly running = new Map<ChildProcess, Promise<unknown>>();
  private readonly watchdog = HAS_GROUPS
    ? spawn(WATCHDOG, { shell: true, detached: true, stdio: ['pipe', 'ignore', 'ignore'] })
    : undefined;

  constructor() {
    this.watchdog?.stdin.on('error', ignore);
    this.watchdog?.unref();
  }

  async run(command: string, { input, env, onLine, signal, timeout }: Job): Promise<Exit> {
    const child = spawn(command, { shell: true, detached: HAS_GROUPS, windowsHide: true, env });
    const closed = once(child, 'close').catch(ignore);
    const exited = once(child, 'exit');
    if (child.pid === undefined) await exited;
    this.running.set(child, closed);
    this.tellWatchdog();
    // A command need not read its input.
    child.stdin.on('error', ignore).end(input);
    const [giveLastLine, stderr] = [readLines(child.stdout, onLine), tailOf(child.stderr)];
    const timers: NodeJS.Timeout[] = [];
    let timedOut = false;
    const end = (): void => {
      signalTree(child, 'SIGTERM');
      timers.push(setTimeout(signalTree, GRACE_SECONDS * 1000, child, 'SIGKILL'));
    };
    const timeOut = (): void => {
      timedOut = true;
      end();
    };
    signal.addEventListener('abort', end);
    if (timeout !== undefined) timers.push(setTimeout(timeOut, timeout * 1000));
    await exited;
    signal.removeEventListener('abort', end);
    timers.forEach(clearTimeout);
    // Something that the command left in the background may hold its output open for ever.
    await Promise.race([
      closed,
      sleep(GRACE_SECONDS * 1000, undefined, { ref: false }).then(() => sleep(50)),
    ]);
    this.release(child);
    giveLastLine();
    return { code: child.exitCode, signal: child.signalCode, timedOut, stderr: stderr() };
  }

  /** Ends the commands still at work, and waits until they have gone. */
  async close(): Promise<void> {
    this.watchdog?.stdin.end();
    if (!HAS_GROUPS) for (const child of this.running.keys()) signalTree(child, 'SIGTERM');
    await Promise.all(this.running.values());
  }

  private release(child: ChildProcess): void {
    signalTree(child, 'SIGKILL');
    for (const stream of child.stdio) stream?.destroy();
    this.running.delete(child);
    this.tellWatchdog();
  }

  private tellWatchdog(): void {
    this.watchdog?.stdin.write(`${[...this.running.keys()].map(({ pid }) => `-${pid}`).join(' ')}\n`);
  }
}

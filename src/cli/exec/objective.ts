import { setTimeout as sleep } from 'node:timers/promises';
import { formatNumber } from '../../core/format.ts';
import { plainJson, withoutTags } from '../../core/space/value.ts';
import type { Evaluation, Objective, TrialContext } from '../../core/steps/objective.ts';
import { type Answer, plainLine, readAnswer, readReport } from './answer.ts';
import type { Exit, Processes } from './processes.ts';
import { blamesMissingProgram } from './shell-words.ts';

const REASON_LENGTH = 600;
const FIRST_SIGNAL_CODE = 129;
const KEPT_LINES = 10;
/** A shell's codes for a program that it cannot start or cannot find, and that of a batch file. */
const CANNOT_START = [126, 127, 9009];

export interface CommandOptions {
  /** Seconds after which a trial is ended, and fails. */
  timeout?: number;
  onAnswer(answer: Answer, number: number): void;
}

export interface CommandObjective extends Objective {
  /** True once the shell could not start the command, since the next trial would fare no better. */
  cannotStart(): boolean;
}

function failure(what: string, output: string): Error {
  const said = output.trim();
  const lastWords = said.length > REASON_LENGTH ? `…${said.slice(-REASON_LENGTH)}` : said;
  return new Error(`the command ${what}${lastWords && `: ${lastWords.replaceAll('\r\n', '\n')}`}`);
}

/** Follows one trial's standard output. */
class OutputReader {
  /** The latest lines that are neither blank nor reports. */
  readonly lines: string[] = [];
  /** Aborted, with `'pruned'` or an error, once the trial's outcome is settled before its result. */
  readonly settled = new AbortController();

  constructor(private readonly report: TrialContext['report']) {}

  read(text: string): void {
    // What follows the pruner's decision depends on how soon the command ends, so it must not count.
    if (this.settled.signal.aborted) return;
    const line = plainLine(text);
    try {
      const reported = readReport(line);
      if (reported && this.report(...reported)) this.settled.abort('pruned');
      if (!reported && line && this.lines.push(line) > KEPT_LINES) this.lines.shift();
    } catch (error) {
      this.settled.abort(error);
    }
  }
}

/** Starts `command` once per trial. Parameters reach it only as JSON on its standard input. */
export function commandObjective(
  command: string,
  processes: Processes,
  options: CommandOptions,
): CommandObjective {
  let cannotStart = false;
  async function crash({ code, signal, stderr }: Exit, output: string): Promise<Error> {
    if (code !== null && (CANNOT_START.includes(code) || blamesMissingProgram(command, stderr)))
      cannotStart = true;
    // A job scheduler signals every process at once. If this run is being stopped too, the trial has not failed.
    if (code === null || code >= FIRST_SIGNAL_CODE) await sleep(200);
    return failure(signal ? `was killed by ${signal}` : `exited with code ${code}`, output);
  }

  return {
    needs: [],
    isOutside: true,
    cannotStart: () => cannotStart,
    async evaluate(params, { number, report }): Promise<Evaluation> {
      const reader = new OutputReader(report);
      const exit = await processes.run(command, {
        input: `${withoutTags(JSON.stringify(params), plainJson)}\n`,
        // Python would otherwise keep its reports to itself until it ends.
        env: { PYTHONUNBUFFERED: '1', ...process.env, PARZEN_TRIAL: String(number) },
        onLine: (line) => reader.read(line),
        signal: reader.settled.signal,
        timeout: options.timeout,
      });
      const { lines, settled } = reader;
      if (settled.signal.reason === 'pruned') return 'pruned';
      settled.signal.throwIfAborted();
      const output = exit.stderr.trim() || lines.join('\n');
      if (exit.timedOut) throw failure(`timed out after ${formatNumber(options.timeout ?? 0)} s`, output);
      if (exit.code !== 0) throw await crash(exit, output);
      if (lines.length === 0)
        throw failure('printed nothing as its result; print the value as its last line', output);
      const answer = readAnswer(lines);
      options.onAnswer(answer, number);
      return answer.evaluation;
    },
  };
}

import { createInterface } from 'node:readline';
import { InputError } from '../../core/errors.ts';
import { toJson } from '../../core/format.ts';
import { isPlainObject } from '../../core/schema/fields.ts';
import { parseLoosely } from '../exec/answer.ts';

/** Raised whenever a program written for the last one would misread this one. */
export const PROTOCOL = 1;

/** One JSON object a line, on standard input and output. */
export class Channel {
  private readonly lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();

  send(message: object): void {
    process.stdout.write(`${toJson(message)}\n`);
  }

  /** Undefined once the other program has gone. */
  async receive(): Promise<Record<string, unknown> | undefined> {
    const { value: line, done } = await this.lines.next();
    if (done) return undefined;
    const message = parseLoosely(line);
    if (!isPlainObject(message))
      throw new InputError('each line must be one JSON object, such as {"op": "hello"}');
    return message;
  }
}

import { InvalidArgumentError } from 'commander';
import { InputError, messageOf } from '../core/errors.ts';
import { replaceWhole } from './run/whole-file.ts';
import { tell } from './terminal.ts';

export function writeReport(path: string, html: string): void {
  try {
    replaceWhole(path, html);
  } catch (error) {
    throw new InputError(
      `cannot write ${path} (${messageOf(error)}); give --report a file in a folder that you can write to`,
    );
  }
  tell(`Wrote the report to ${path}.`);
}

/** The name also keeps a slip from overwriting the study. */
export function reportPath(path: string): string {
  if (!/\.html?$/i.test(path)) throw new InvalidArgumentError('Give a name that ends in .html.');
  return path;
}

// Keeps the results of two objectives out of one study. Only digests are saved, since a command may hold a password.

import { createHash } from 'node:crypto';
import { InputError } from '../../core/errors.ts';
import { counted, listed } from '../../core/format.ts';
import { own } from '../../core/records.ts';
import { hasResult } from '../../core/study/trial.ts';
import type { Experiment, Fingerprint } from '../../experiment/experiment.ts';
import { tell } from '../terminal.ts';

export const digestOf = (text: string): string =>
  createHash('sha256').update(text).digest('hex').slice(0, 16);

/** What is known of the command or function that is about to give results. */
export interface Identity {
  /** The command's text, or the function's name. */
  name: string;
  /** The same, in a form that survives moving the checkout. */
  movableName?: string;
  fingerprint?: Fingerprint;
  /** What the user calls a part of the fingerprint. */
  labelOf?(part: string): string;
}

/**
 * The study with `identity` recorded. If something else gave its results it is refused, unless the user insists.
 * A part that only one side has, or that the objective itself changes, proves nothing.
 */
export function withIdentity(
  study: Experiment,
  { name, movableName = name, fingerprint, labelOf = String }: Identity,
  noun: 'command' | 'objective',
  insists = false,
): Experiment {
  const [commandDigest, movable] = [name.trim(), movableName].map(digestOf);
  const isSameName = study.commandDigest === commandDigest || study.fingerprint?.name === movable;
  const saved =
    isSameName && study.fingerprint?.method === fingerprint?.method ? study.fingerprint?.parts : undefined;
  const parts = Object.entries(fingerprint?.parts ?? {});
  const changed = parts.filter(([part, digest]) => digest && (own(saved ?? {}, part) ?? digest) !== digest);

  const count = study.trials.filter(hasResult).length;
  if (count > 0 && !insists) {
    const results = counted(count, 'result');
    const remedy = `add --new-${noun} if it measures the same, or start a new study with another --out`;
    if (study.commandDigest === undefined) {
      tell(
        `This study does not record what gave its ${results}, as no link or import does. Make sure that this run measures the same.`,
      );
    } else if (!isSameName) {
      throw new InputError(
        `a different ${noun} gave this study's ${results}, and the values may not compare; ${remedy}`,
      );
    } else if (changed.length > 0) {
      const what = listed(
        changed.map(([part]) => labelOf(part)),
        5,
      );
      throw new InputError(
        `${what} changed after the ${noun} gave this study's ${results}, and the values may not compare; ${remedy}`,
      );
    } else if (!saved && parts.length > 0) {
      tell(
        `This study cannot tell whether the code has changed since its ${results}. Make sure that this run measures the same.`,
      );
    }
  }
  // A file that is missing just now may come back changed, and an output stays one.
  const kept = Object.entries(saved ?? {}).filter(([, digest]) => digest === null || (count > 0 && !insists));
  return {
    ...study,
    commandDigest,
    fingerprint: fingerprint && {
      ...fingerprint,
      name: movable,
      parts: Object.fromEntries([...parts, ...kept]),
    },
  };
}

// Keeps the results of two objectives out of one study. Only digests are saved, since a command may hold a password.

import { InputError } from '../../core/errors.ts';
import { counted, listed } from '../../core/format.ts';
import { own } from '../../core/records.ts';
import { hasResult } from '../../core/study/trial.ts';
import type { Experiment, Fingerprint } from '../../experiment/experiment.ts';
import { hexDigest } from '../../formats/digest.ts';
import { tell } from '../terminal.ts';

export const digestOf = (text: string): string => hexDigest(text, 16);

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
 * The study with `identity` recorded. If something else gave its results, or may have, it is refused, unless the user insists.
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
    const refuse = (cause: string): never => {
      throw new InputError(`${cause}, and the values may not compare; ${remedy}`);
    };
    if (study.commandDigest === undefined)
      refuse(`this study does not record what gave its ${results}, as no link or import does`);
    if (!isSameName) refuse(`a different ${noun} gave this study's ${results}`);
    if (changed.length > 0) {
      const labels = changed.map(([part]) => labelOf(part));
      refuse(`${listed(labels, 5)} changed after the ${noun} gave this study's ${results}`);
    }
    if (!saved && parts.length > 0) {
      if (study.fingerprint)
        refuse(`the code cannot be checked, as another Python gave this study's ${results}`);
      // Earlier releases recorded only the name, and their runs must resume.
      tell(`This study has no record of the code that gave its ${results}. The code is checked from now on.`);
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

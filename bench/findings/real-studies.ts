// Studies on tables of real trained networks (see ../quality/real-tables.ts for their credit), with the true gain
// behind each bound: the share by which the loss falls at the best of the next three levels.

import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { findingsOf } from '../../src/analysis/findings/findings.ts';
import { mapValues } from '../../src/core/records.ts';
import { numericLattice } from '../../src/core/space/lattice.ts';
import type { Side, Space } from '../../src/core/space/parameter.ts';
import { defineExperiment } from '../../src/experiment/schema.ts';

interface Recorded {
  task: string;
  space: Space;
  /** The parameters in the order of `space`, and then the value. */
  rows: (number | string)[][];
  bounds: { parameter: string; side: Side; gain: number }[];
}

/** The thresholds were chosen on these tables, and on no other. */
export const TUNING_TABLES = ['phoneme', 'kc1', 'naval_propulsion'];

export interface Verdict {
  task: string;
  gain: number;
  kind?: string;
}

/** Each level of a range as a choice, as many people declare a batch size. */
export const asChoices = (space: Space): Space =>
  mapValues(space, (parameter) => {
    const lattice = parameter.type === 'categorical' ? undefined : numericLattice(parameter);
    if (!lattice) return parameter;
    return { type: 'categorical', choices: Array.from({ length: lattice.size }, (_, at) => lattice.at(at)) };
  });

export function realVerdicts({ declared = (space: Space): Space => space, oneIn = 1 } = {}): Verdict[] {
  const file = readFileSync(new URL('real-studies.json.gz', import.meta.url));
  const studies: Recorded[] = JSON.parse(gunzipSync(file).toString());
  const chosen = studies.filter((_, index) => index % oneIn === 0);
  return chosen.flatMap(({ task, space, rows, bounds }) => {
    const trials = rows.map((row, number) => ({
      number,
      step: 0,
      state: 'complete' as const,
      params: Object.fromEntries(Object.keys(space).map((name, column) => [name, row[column]])),
      values: [Number(row.at(-1))],
    }));
    const found = findingsOf(
      defineExperiment({ version: 1, steps: [{ space: declared(space), trials: rows.length }], trials }),
    );
    return bounds.map(({ parameter, side, gain }) => ({
      task,
      gain,
      kind: found.find((each) => 'side' in each && each.parameter === parameter && each.side === side)?.kind,
    }));
  });
}

/** The shares of the bounds worth widening, and of those with nothing behind them, that got one of `kinds`. */
export function boundRates(
  verdicts: readonly Verdict[],
  kinds: string[],
): { found: number; falseAlarms: number } {
  const shareOf = (some: Verdict[]): number =>
    some.filter(({ kind }) => kind && kinds.includes(kind)).length / some.length;
  return {
    found: shareOf(verdicts.filter(({ gain }) => gain > 0.05)),
    falseAlarms: shareOf(verdicts.filter(({ gain }) => gain <= 0)),
  };
}

import { samplerRecordOf } from './sampler-record.ts';
import type { StoredTrial } from './stored-study.ts';

/** Asking for thousands of trials before telling any would otherwise list billions. */
const MOST_IN_ALL = 5_000_000;

/**
 * For each trial, the earlier ones that had not finished when it began. Trials that never finished are not
 * listed: their state already shows them as running to every later trial.
 */
function pendingByTimes(trials: readonly StoredTrial[], notes: Set<string>): number[][] {
  let open: { index: number; start: number; end: number }[] = [];
  let listed = 0;
  return trials.map(({ start, end, state }, index) => {
    if (start === undefined) {
      notes.add(
        'The file has no readable start times, so each trial is taken to have finished before the next began.',
      );
      return [];
    }
    if (listed > MOST_IN_ALL) {
      notes.add('Too many trials overlap to keep track of; later ones are taken to have run one at a time.');
      return [];
    }
    open = open.filter((earlier) => earlier.end > start);
    // One that began only after this one ended is the mark of a clock set back, not of a second worker.
    const pending = open
      .filter((earlier) => earlier.start <= (end ?? Infinity))
      .map((earlier) => earlier.index);
    listed += open.length;
    if (end !== undefined && state !== 'running') open.push({ index, start, end });
    return pending;
  });
}

/** For each trial, the earlier ones that its sampler saw running: as it recorded, or else going by the times. */
export function pendingLists(trials: readonly StoredTrial[], notes: Set<string>): number[][] {
  const records = trials.map((trial) => trial.planned ?? samplerRecordOf(trial));
  const byTimes = records.includes(undefined) ? pendingByTimes(trials, notes) : [];
  if (!records.some(Boolean)) return byTimes;
  const places = new Map(trials.map(({ number }, index) => [number, index]));
  return records.map((record, index) =>
    record
      ? (record.pending ?? []).map((number) => places.get(number) ?? index).filter((place) => place < index)
      : byTimes[index],
  );
}

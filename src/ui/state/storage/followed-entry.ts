import type { Experiment } from '../../../experiment/experiment.ts';
import { grewInto } from '../../../experiment/follow.ts';
import { type Entry, listEntries, readEntry } from './database.ts';

export interface FollowedEntry {
  entry: Entry;
  /** It has results that the study in hand has yet to receive, as from another tab. */
  isAhead: boolean;
}

/** The entry that holds this followed study at another time, with nothing of the user's but perhaps a title. */
export async function followedEntry(
  name: string,
  experiment: Experiment,
): Promise<FollowedEntry | undefined> {
  for (const { id } of (await listEntries()).filter(({ followed }) => followed === name)) {
    const stored = await readEntry(id);
    if (stored?.entry.followed !== name) continue;
    const { entry, pages } = stored;
    const kept: Experiment = { ...entry.plan, trials: [] };
    for await (const page of pages) kept.trials.push(...page);
    if (grewInto(kept, experiment)) return { entry, isAhead: false };
    if (grewInto(experiment, kept)) return { entry, isAhead: true };
  }
  return undefined;
}

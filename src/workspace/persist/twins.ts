import { withoutTrials } from '../../core/study/study.ts';
import { isSame } from '../../experiment/compare.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { grewInto } from '../../experiment/follow.ts';
import type { Doc } from '../doc.ts';
import { type Entry, listEntries, load } from './database.ts';
import type { Binding } from './saving.ts';

const untitled = (plan: Entry['plan']): Experiment =>
  withoutTrials({ ...plan, title: undefined, trials: [] });

/**
 * Spares Saved a second entry for what a link, a file or a followed study has brought. An entry with just the same is
 * shared, under whatever title. So is a later state of the study called `followed`, and an earlier one is taken over.
 */
export async function existingEntry(
  { experiment, revision }: Doc,
  followed: string | undefined,
): Promise<Binding | undefined> {
  const isFollowed = (entry: Entry): boolean => followed !== undefined && entry.followed === followed;
  const isAlike = ({ plan, trialCount, version }: Entry): boolean =>
    !version && trialCount === experiment.trials.length && isSame(untitled(plan), untitled(experiment));
  for (const { id } of (await listEntries()).filter((entry) => isAlike(entry) || isFollowed(entry))) {
    const kept = await load(id).catch(() => undefined);
    if (!kept) continue;
    const { stamp } = kept.entry;
    const shared = { entry: id, last: { stamp, experiment, revision }, isShared: true };
    if (isAlike(kept.entry) && isSame(kept.experiment.trials, experiment.trials)) return shared;
    if (!isFollowed(kept.entry)) continue;
    if (grewInto(kept.experiment, experiment))
      return { entry: id, last: { stamp, experiment: { ...experiment, trials: [] }, revision: -1 } };
    if (grewInto(experiment, kept.experiment)) return shared;
  }
  return undefined;
}

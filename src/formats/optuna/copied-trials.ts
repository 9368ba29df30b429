// Tells the trials that the carry-over code copied into a study from those that ran there.

import { counted } from '../../core/format.ts';
import { perObject } from '../../core/records.ts';
import { AFTER_FIX, BEFORE_FIX, COPY } from '../../experiment/carried-over.ts';
import type { Layout } from './layout.ts';
import { ORIGIN, type StoredStudy, type StoredTrial, type StudyEntry } from './stored-study.ts';
import type { Stretch } from './stretches.ts';

/** The first release did not mark its copies. They kept their start times, so those of the parent tell them. */
export function withParentsRead(entries: StudyEntry[]): StudyEntry[] {
  return entries.map((entry) => {
    const parent = entries.find(({ name }) => name === entry.copiedFrom);
    if (!parent || COPY.exec(entry.name)?.[1] !== 'mended') return entry;
    let parentStarts: Set<number> | undefined;
    // A study that has not changed stays the same object.
    const marked = perObject((study: StoredStudy): StoredStudy => ({ ...study, parentStarts }));
    const read = async (): Promise<StoredStudy> => {
      parentStarts ??= new Set((await parent.read()).trials.flatMap(({ start }) => start ?? []));
      return marked(await entry.read());
    };
    return { ...entry, read };
  });
}

/** The layout with a step that ends after the copied trials. It may have that step already. */
export function withCopiesApart(layout: Layout, { parentStarts }: StoredStudy): Layout {
  const isCopied = ({ attributes, start }: StoredTrial): boolean =>
    String(attributes.get(ORIGIN)).startsWith('trial ') ||
    (start !== undefined && !!parentStarts?.has(start));
  if (!layout.stretches[0].trials.slice(0, 1).some(isCopied)) return layout;
  const [before, after]: Stretch[][] = [[], []];
  for (const stretch of layout.stretches) {
    const { trials } = stretch;
    const own = after.length > 0 ? 0 : trials.findIndex((trial) => !isCopied(trial));
    if (own !== 0) before.push({ ...stretch, trials: own < 0 ? trials : trials.slice(0, own) });
    if (own >= 0) after.push({ ...stretch, trials: trials.slice(own) });
  }
  const named = (stretch: Stretch, name: string): Stretch => ({
    ...stretch,
    step: { ...stretch.step, name },
  });
  const count = before.reduce((sum, { trials }) => sum + trials.length, 0);
  return {
    ...layout,
    stretches: [
      ...before.map((stretch) => named(stretch, BEFORE_FIX)),
      ...after.map((stretch, index) => (index > 0 ? stretch : named(stretch, AFTER_FIX))),
    ],
    notes: new Set(layout.notes).add(
      `It begins with ${counted(count, 'trial')} carried over from before a fix. The copy records the new ranges for them too; the old ones are in its parent.`,
    ),
  };
}

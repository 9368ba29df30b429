import { InputError } from '../../core/errors.ts';
import { counted } from '../../core/format.ts';
import { LIMITS } from '../../core/limits.ts';
import { own } from '../../core/records.ts';
import { isActive, type Space, sameRange } from '../../core/space/parameter.ts';
import { recordedStretches, samplerRecordOf } from './sampler-record.ts';
import type { StoredTrial } from './stored-study.ts';
import { covering, type Stretch } from './stretches.ts';
import { quoted } from './wording.ts';

/** What has been inferred about a study's parameters and steps. */
export interface Layout {
  names: string[];
  stretches: Stretch[];
  notes: Set<string>;
  /** How many trials it was inferred from. */
  evidence: number;
}

/** Inference reads every trial. Past this size, it is repeated only for a surprise or for this much growth. */
const ALWAYS_INFERRED = 1000;
const GROWTH = 1.01;

export function inferLayout(study: string, trials: readonly StoredTrial[]): Layout {
  const names = new Set<string>();
  for (const trial of trials) for (const name of trial.ranges.keys()) names.add(name);
  if (names.size > LIMITS.parameters) {
    throw new InputError(
      `the study ${quoted(study)} has ${counted(names.size, 'parameter')}, and the limit is 200; export some of them as a CSV`,
    );
  }
  const notes = new Set<string>();
  return { names: [...names], stretches: recordedStretches(trials, notes), notes, evidence: trials.length };
}

export function declaredLayout(space: Space, trials: StoredTrial[]): Layout {
  return {
    names: Object.keys(space),
    stretches: [{ space, trials }],
    notes: new Set(),
    evidence: trials.length,
  };
}

function fits(
  trial: StoredTrial,
  { space, trials }: Stretch,
  isChanged: (trial: StoredTrial) => boolean,
): boolean {
  for (const [name, range] of trial.ranges) {
    const declared = own(space, name);
    if (!declared || !sameRange(declared, declared.moving ? covering(declared, range) : range)) return false;
  }
  if (trial.state !== 'complete') return true;
  const params = Object.fromEntries(trial.params);
  return Object.entries(space).every(([name, { when }]) => {
    if (when) return trial.ranges.has(name) === isActive(when, params);
    const lacksIt = (other: StoredTrial): boolean => other.state === 'complete' && !other.ranges.has(name);
    return trial.ranges.has(name) || trials.some((other) => lacksIt(other) && !isChanged(other));
  });
}

/** The layout with the new trials in its last step, if they and the other `changed` ones bear it out. */
export function extendedLayout(
  layout: Layout,
  trials: readonly StoredTrial[],
  changed: ReadonlySet<StoredTrial>,
): Layout | undefined {
  if (trials.length <= ALWAYS_INFERRED || trials.length > layout.evidence * GROWTH) return undefined;
  if (changed.size > trials.length / 2) return undefined;
  // Records leave nothing to infer, and reading them is quick.
  if (trials.some(samplerRecordOf)) return undefined;
  const stretches: Stretch[] = [];
  let start = 0;
  for (const { space, trials: before } of layout.stretches) {
    const end = start + before.length;
    // A waiting trial that has begun moves the trials along.
    if (trials.at(end - 1)?.number !== before.at(-1)?.number) return undefined;
    const isLast = stretches.length === layout.stretches.length - 1;
    stretches.push({ space, trials: trials.slice(start, isLast ? undefined : end) });
    start = end;
  }
  const isChanged = (trial: StoredTrial): boolean => changed.has(trial);
  const holds = stretches.every((stretch) =>
    stretch.trials.every((trial) => !isChanged(trial) || fits(trial, stretch, isChanged)),
  );
  return holds ? { ...layout, stretches } : undefined;
}

import { counted } from '../../core/format.ts';
import type { PrunerOptions } from '../../core/pruners/registry.ts';
import type { SamplerOptions } from '../../core/samplers/options.ts';
import {
  isGuessed,
  type Parameter,
  type Params,
  type Side,
  type Space,
  type Value,
} from '../../core/space/parameter.ts';
import type { Study } from '../../core/study/study.ts';

export type Interval = [low: number, high: number];

/** What to point at when showing why a finding holds. */
export interface Evidence {
  /** The trials that the message speaks of, by number. */
  trials: number[];
  /** The part of a numeric range that it speaks of. */
  region?: Interval;
  /** The choice that it speaks of. */
  choice?: Value;
  /** The index of the objective that it speaks of; the first if absent. */
  objective?: number;
  /** The step of the reports by which most pruned trials were stopped. */
  rung?: number;
}

/** What to do from the next trial on, as plain data. */
export type Fix = {
  label: string;
  /** What applying it gives up. */
  caution?: string;
} & (
  | {
      /** A new declaration of the finding's parameter. */
      range: Parameter;
      /** Whole trials to run first, which lie within the new range. */
      tests?: Params[];
    }
  /** Whole trials to run first, with no range changed. */
  | { tests: Params[] }
  /** Values to stop tuning at. Earlier trials stay in the history, whatever values they had. */
  | { hold: Params }
  /** Ranges for other parameters than the finding's. */
  | { declare: Space }
  | { sampler: SamplerOptions; trials?: number }
  /** Its tests repeat pruned trials, and so run to their end. */
  | { pruner: PrunerOptions; tests?: Params[] }
  | { leaveOut: 'running' }
);

export type SuspectRule =
  | 'linear-scale'
  | 'two-names'
  | 'ignored'
  | 'likely-ignored'
  | 'conditional'
  | 'too-many-leaves'
  | 'refused'
  | 'small-grid';

type Topic =
  /** The fix holds only while the range of `partner` stays as it is. */
  | { kind: 'suspect-range'; rule: SuspectRule; parameter: string | null; partner?: string }
  | { kind: 'at-bound' | 'near-bound'; parameter: string; side: Side }
  | {
      kind:
        | 'wasted-range'
        | 'log-scale'
        | 'coarse-step'
        | 'failing-region'
        | 'infeasible-region'
        | 'pruned-region'
        | 'untried-range'
        | 'out-of-range';
      parameter: string;
    }
  /** One entry for all of `parameters`. `parameter` is null unless there is just one. */
  | { kind: 'no-effect' | 'not-judged'; parameter: string | null; parameters: string[] }
  | {
      kind:
        | 'failing'
        | 'constant'
        | 'overtuned'
        | 'plateau'
        | 'noisy-best'
        | 'repeats'
        | 'stuck-running'
        | 'pruner-misleads'
        | 'pruning-would-save';
      parameter: null;
    };

export type Finding = Topic & {
  message: string;
  /** The step whose declaration was judged. */
  step: number;
  evidence: Evidence;
  mend?: Fix;
  /** It rests on a range that was guessed from a table's values. */
  guessed?: boolean;
};

export type FindingKind = Finding['kind'];

export type BoundFinding = Extract<Finding, { side: Side }>;

export type SuspectFinding = Extract<Finding, { rule: SuspectRule }>;

export const isAboutPruning = ({ kind, evidence }: Finding): boolean =>
  kind === 'pruner-misleads' || kind === 'pruning-would-save' || evidence.rung !== undefined;

export function jointTopic(parameters: string[]): { parameter: string | null; parameters: string[] } {
  return { parameter: parameters.length === 1 ? parameters[0] : null, parameters };
}

/** In the order that they are listed, which goes by what acting on them is worth. */
export const FINDING_TITLES: Record<FindingKind, string> = {
  // These put the result itself in doubt.
  failing: 'Most trials fail',
  constant: 'Every result is the same',
  overtuned: 'Tuned to the validation data',
  // These can give a better result.
  'pruner-misleads': 'The pruner may be at fault',
  'at-bound': 'Best values at a bound',
  'log-scale': 'Needs a log scale',
  'untried-range': 'Widened but not tried',
  'near-bound': 'A bound may be in the way',
  'coarse-step': 'Step too coarse',
  // These can save trials.
  'suspect-range': 'Likely mistake',
  'failing-region': 'Trials fail in a region',
  'infeasible-region': 'Constraints fail in a region',
  'pruned-region': 'Trials are pruned in a region',
  'wasted-range': 'Range too wide',
  'pruning-would-save': 'Pruning would save work',
  repeats: 'Suggestions repeat',
  // These help to read the study.
  'noisy-best': 'The best may be luck',
  plateau: 'No longer improving',
  'stuck-running': 'Trials stuck as running',
  'out-of-range': 'Trials outside the ranges',
  'no-effect': 'No visible effect',
  'not-judged': 'Too little data',
};

/** A mistake that was found before any trial has nothing to plot. */
export const hasEvidence = ({ kind, evidence }: Finding): boolean =>
  kind !== 'suspect-range' || evidence.trials.length > 0;

const ORDER = Object.keys(FINDING_TITLES);

/** Whether its fix can give a better result, and does not merely save trials. */
export function canImprove(finding: Finding): boolean {
  const place = placeOf(finding, false);
  return (
    finding.mend !== undefined && place > ORDER.indexOf('overtuned') && place < ORDER.indexOf('suspect-range')
  );
}

/** Its kind's place in the list, unless it is worth more or less than its kind. */
export function placeOf(finding: Finding, gainsAreNoise: boolean): number {
  if (finding.kind === 'noisy-best' && gainsAreNoise) return ORDER.indexOf('overtuned');
  // A pruner that never fires costs only work.
  if (finding.kind === 'pruner-misleads' && finding.evidence.rung === undefined)
    return ORDER.indexOf('pruning-would-save');
  if ('rule' in finding && finding.rule === 'linear-scale') return ORDER.indexOf('log-scale');
  // It has a fix only where the best trial is among those left out.
  if (finding.kind === 'out-of-range' && finding.mend) return ORDER.indexOf('at-bound');
  // A bound that cannot move only helps to read the study.
  return ORDER.indexOf('side' in finding && !finding.mend ? 'out-of-range' : finding.kind);
}

const ENOUGH_TRIALS = 30;

/** What to say when there are no findings, which is not the same as a clean bill of health. */
export function nothingFound({ trials, steps }: Study): string {
  if (trials.length === 0) return 'The ranges show no known mistake. There are no trials to judge yet.';
  const complete = trials.filter((trial) => trial.state === 'complete').length;
  const caveat =
    complete < ENOUGH_TRIALS ? `, but most findings need about ${ENOUGH_TRIALS} complete ones` : '';
  const guessed = steps.some(({ space }) => Object.values(space).some(isGuessed));
  const guess = guessed
    ? ' The ranges were guessed from the values seen, so a problem with the real ones may not show.'
    : '';
  return `Nothing stands out in ${counted(trials.length, 'trial')}${caveat}.${guess}`;
}

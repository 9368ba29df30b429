import { lexicographic } from '../../core/sorted.ts';
import type { NumericParameter, Params } from '../../core/space/parameter.ts';
import { leadingTrial } from '../../core/study/trial.ts';
import { asRun, changesAhead } from '../../experiment/changes-ahead.ts';
import { stepAt } from '../../experiment/edits.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { type Gains, gainsOf, type JudgedStudy } from '../gains.ts';
import { withFixes } from './apply.ts';
import { badRegions } from './bad-regions.ts';
import { endChoice, oppositeEnds, pressedBounds } from './bounds.ts';
import { notJudged, withCaveats } from './caveats.ts';
import { coarseStep } from './coarse-step.ts';
import { type ComparableTrials, comparableAt, comparableByStep } from './comparable-trials.ts';
import { costOf } from './effects/effect-model.ts';
import { type BoundFinding, type Finding, type FindingKind, placeOf } from './finding.ts';
import { constant, failing } from './health.ts';
import { logScale } from './log-scale.ts';
import { noEffect } from './no-effect.ts';
import { nothingPruned } from './nothing-pruned.ts';
import { overtuned, progress } from './progress.ts';
import { prunerDoubts } from './pruner-misleads.ts';
import { withSuspects } from './suspects/suspect-range.ts';
import { hasFixedRange, type TunedParameter, tunedParameters } from './tuned-parameters.ts';
import { hasUntriedEnd, untriedRange } from './untried-range.ts';
import { wastedRange } from './wasted-range.ts';
import { outOfRange, repeats, stuckRunning } from './wasted-trials.ts';

/** Their fixes lead to new ground, where other parameters may begin to matter. */
const OPENING: FindingKind[] = ['at-bound', 'near-bound', 'log-scale'];

/** These can rest on pruned trials, whose place among the results is only inferred. */
const NARROWING: FindingKind[] = ['pruned-region', 'wasted-range'];

/** These go after a further gain in the objective. */
const CHASING: FindingKind[] = [...OPENING, 'untried-range', 'coarse-step', 'wasted-range'];

/** No gain is worth going after where the last was noise, or the score is at the end of its scale. */
function isFutile({ kind, evidence: { objective = 0 } }: Finding, { doubt, perfect }: Gains): boolean {
  return CHASING.includes(kind) && (doubt !== undefined || perfect.includes(objective));
}

/** That a range was never tried stays a fact, though there is no call to test it. */
function withoutFutile(findings: readonly Finding[], gains: Gains): Finding[] {
  return findings.flatMap((finding) => {
    if (!isFutile(finding, gains)) return [finding];
    return finding.kind === 'untried-range' ? [{ ...finding, mend: undefined }] : [];
  });
}

/** Advice that would contradict other advice about the same range, or its bad `regions`, is left out. */
function rangeFindings(tuned: TunedParameter<NumericParameter>, regions: readonly Finding[]): Finding[] {
  const { name, parameter } = tuned;
  if (oppositeEnds(tuned)) return [];
  const ownRegions = regions.filter((region) => region.parameter === name);
  const bounds = pressedBounds(tuned).filter(
    ({ side }) => !ownRegions.some(({ evidence }) => evidence.region?.includes(parameter[side])),
  );
  if (hasUntriedEnd(tuned)) return bounds;
  const log = logScale(
    tuned,
    bounds.some(({ side }) => side === 'low'),
  );
  // On a linear scale every small value looks pressed against the low bound.
  if (log) return [...bounds.filter(({ side }) => side === 'high'), log];
  if (bounds.some(({ kind, mend }) => mend && kind === 'at-bound')) return bounds;
  const coarse = coarseStep(tuned);
  if (coarse.length > 0) return coarse;
  const isCut = ownRegions.some(({ mend }) => mend);
  return isCut || bounds.some(({ mend }) => mend) ? bounds : [...bounds, ...wastedRange(tuned)];
}

function stepFindings(comparable: ComparableTrials, parameters: readonly TunedParameter[]): Finding[] {
  const regions = badRegions(comparable);
  const fixed = parameters.filter(hasFixedRange);
  const ranges = fixed.flatMap((tuned) => rangeFindings(tuned, regions));
  // A pruner stops the worse end of any slope. That is no news beside a pressed bound, or in a range just fixed.
  const sloping = new Set([
    ...ranges.filter(({ kind }) => kind === 'at-bound').map(({ parameter }) => parameter),
    ...fixed.filter(hasUntriedEnd).map(({ name }) => name),
    ...comparable.outOfRange.keys(),
  ]);
  return [
    ...regions.filter(({ kind, parameter }) => kind !== 'pruned-region' || !sloping.has(parameter)),
    ...ranges,
    ...parameters.flatMap(endChoice),
    ...parameters.flatMap(untriedRange),
  ];
}

/** Going back to a best trial that lies beyond a bound says more than a guess at how far to move it, or to narrow it. */
function isOverruled(finding: Finding, shutOut: readonly Finding[], { stage }: ComparableTrials): boolean {
  const { parameter: name, kind } = finding;
  const mend = shutOut.find(({ parameter }) => parameter === name)?.mend;
  if (name === null || !mend || !('range' in mend)) return false;
  if (!('side' in finding)) return NARROWING.includes(kind);
  const { side } = finding;
  const [before, after] = [stage.space[name], mend.range];
  return before.type !== 'categorical' && after.type !== 'categorical' && before[side] !== after[side];
}

/** Later steps have tuned other parameters since, so a test of an earlier step's sets out from their best trial. */
function withTestsFromLatest(finding: Finding, { stage, trials }: ComparableTrials): Finding {
  const { mend, parameter: name, step } = finding;
  if (step === stage.index || name === null || !mend || !('tests' in mend) || !mend.tests) return finding;
  const best = leadingTrial(trials, stage.directions)?.params;
  if (!best || !Object.hasOwn(best, name)) return finding;
  const tests = mend.tests.map((test): Params => ({ ...best, ...Object.fromEntries([[name, test[name]]]) }));
  return { ...finding, mend: { ...mend, tests } };
}

/** What the trials say is wrong with the study and its ranges as they stand at `step`. Needs no objective. */
export function findingsOf(
  study: JudgedStudy,
  step: number = stepAt(study, study.trials.length),
  isFollowed = false,
  gains: Gains = gainsOf(study),
): Finding[] {
  const byStep = comparableByStep(study, step);
  const latest = byStep[byStep.length - 1];
  const doubts = prunerDoubts(latest);
  const trustsPruner = doubts.length === 0;
  // Until it is fixed, a pruner that misleads also crowds the complete trials towards the wrong bounds.
  const isSkewed = doubts.some(({ kind, mend }) => mend && kind === 'pruner-misleads');
  const tunedByStep = byStep.map(tunedParameters);
  const parameters = tunedByStep.flat();
  const shown = withoutFutile(
    byStep.flatMap((comparable, index) => stepFindings(comparable, tunedByStep[index])),
    gains,
  ).filter(
    (finding) => trustsPruner || !(NARROWING.includes(finding.kind) || (isSkewed && 'side' in finding)),
  );
  const ranges = withSuspects(study, step, shown, parameters, gains);
  const blamed = new Set(ranges.map(({ parameter }) => parameter));
  const isUntried =
    ranges.some(({ kind }) => kind === 'untried-range') ||
    parameters.filter(hasFixedRange).some((tuned) => tuned.models.length > 0 && hasUntriedEnd(tuned));
  const isOpen = isUntried || ranges.some(({ kind, mend }) => mend && OPENING.includes(kind));
  const idle = noEffect(
    parameters.filter(({ name }) => trustsPruner && !blamed.has(name)),
    isOpen,
  );
  const judged = new Set([
    ...shown.filter(({ kind }) => !kind.endsWith('-region')).map(({ parameter }) => parameter),
    ...idle.flatMap((finding) => ('parameters' in finding ? finding.parameters : [])),
  ]);
  // In a range that is far too wide, the early gains dwarf any that are left.
  const canStall = trustsPruner && !isUntried && !ranges.some(({ kind }) => kind === 'wasted-range');
  const health = [...failing(latest), ...constant(latest)];
  const shutOut = outOfRange(latest);
  // Where no model could be fitted to a sick study, the cause has been named.
  const unjudged = parameters.filter(
    ({ name, models }) => !judged.has(name) && (health.length === 0 || models.length > 0),
  );
  const costs = new Map<string | null, number>(
    parameters.map(({ name, models }) => {
      const effects = models.flatMap(({ effects }) => effects.get(name) ?? []);
      return [name, Math.max(0, ...effects.map(costOf))];
    }),
  );
  const orderOf = (finding: Finding): number[] => [
    placeOf(finding, gains.doubt === 'noise'),
    Number(!finding.mend),
    -(costs.get(finding.parameter) ?? 0),
  ];
  return [
    ...health,
    ...ranges
      .filter((finding) => !isOverruled(finding, shutOut, latest))
      .map((finding) => withTestsFromLatest(finding, latest)),
    ...doubts,
    ...nothingPruned(latest),
    ...idle,
    ...(study.trials.length > 0 ? notJudged(unjudged, step) : []),
    ...overtuned(latest, gains),
    ...progress(latest, gains).filter(({ kind }) => kind !== 'plateau' || canStall),
    ...repeats(latest),
    ...shutOut,
    ...stuckRunning(study, step, isFollowed),
  ]
    .map((finding) => withCaveats(study, finding))
    .sort((a, b) => lexicographic(orderOf(a), orderOf(b)));
}

/** Only the bounds of `step`'s own ranges that the best trials press against. */
export function boundFindings(
  study: JudgedStudy,
  step: number = stepAt(study, study.trials.length),
): BoundFinding[] {
  const comparable = comparableAt(study, step);
  const bounds = stepFindings(comparable, tunedParameters(comparable)).filter(
    (finding): finding is BoundFinding => finding.kind === 'at-bound',
  );
  if (bounds.length === 0) return bounds;
  const gains = gainsOf(study);
  return bounds.filter((finding) => !isFutile(finding, gains)).map((finding) => withCaveats(study, finding));
}

/** All that is worked out about a study, for its verdict and its list of findings. */
export interface Review {
  study: Experiment;
  gains: Gains;
  findings: Finding[];
}

export function reviewOf(study: Experiment, isFollowed?: boolean): Review {
  const gains = gainsOf(study);
  return { study, gains, findings: findingsOf(study, undefined, isFollowed, gains) };
}

export interface Advice extends Review {
  /** With the fixes that the user has applied since the last trial, or else with all the findings' fixes. */
  mended: Experiment;
}

interface AdviceOptions {
  isFollowed?: boolean;
  /** Picks the findings whose fixes to take, in place of all or of those already applied. */
  choose?(findings: Finding[]): Finding[];
}

export function adviceOn(experiment: Experiment, { isFollowed, choose }: AdviceOptions = {}): Advice {
  const hasFixes = changesAhead(experiment).mends.length > 0;
  // A fix silences its finding, which a reader still needs to see.
  const study = hasFixes ? asRun(experiment) : experiment;
  const { gains, findings } = reviewOf(study, isFollowed);
  const mended = hasFixes && !choose ? experiment : withFixes(study, choose?.(findings) ?? findings);
  return { study, gains, findings, mended };
}

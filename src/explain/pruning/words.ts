import { counted, formatCount, formatNumber, listed, sentences, trialName } from '../../core/format.ts';
import type { Check } from '../../core/pruners/definition.ts';
import { PRUNERS } from '../../core/pruners/registry.ts';
import type { Study } from '../../core/study/study.ts';
import { prunedOriginal } from '../../core/study/trial.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { xgboostOf } from '../../objectives/xgboost/definition.ts';
import { countOf, curveOf, endOf, type PruningScene, pruningScene } from './scene.ts';

type Subject = Study & Pick<Experiment, 'objective'>;

export const epochWord = (study: Subject): string => (xgboostOf(study) ? 'round' : 'epoch');

const epoch = (study: Subject, step: number | undefined): string =>
  step === undefined ? 'its start' : `${epochWord(study)} ${formatNumber(step, 7)}`;

const ordinal = (rank: number): string =>
  formatCount(rank) + ((Math.floor(rank / 10) % 10 !== 1 && ['', 'st', 'nd', 'rd'][rank % 10]) || 'th');

const going = (kept: number): string =>
  kept === 1 ? 'the best goes on' : `the best ${formatCount(kept)} go on`;

/** With enough digits to tell the two apart. */
function pair({ value, cut = value }: Check): [value: string, cut: string] {
  const digits = [3, 4, 6, 9, 17].find((some) => formatNumber(value, some) !== formatNumber(cut, some)) ?? 3;
  return [formatNumber(value, digits), formatNumber(cut, digits)];
}

const orBetter = ({ directions }: Study): string => (directions[0] === 'maximize' ? 'or more' : 'or less');

export function prunerTitle({ pruner, ladder }: PruningScene): string {
  if (!pruner) return 'Learning curves';
  const { bracket } = ladder ?? {};
  return PRUNERS[pruner.kind].name + (bracket ? `, bracket ${bracket.index + 1} of ${bracket.count}` : '');
}

export function pruningHeadline(study: Subject, scene: PruningScene): string {
  const { isReplay, curves, saved } = scene;
  const own = curveOf(scene, scene.number);
  const [stopped, all] = [formatCount(countOf(scene, 'stopped')), counted(curves.length, 'trial')];
  const saving =
    saved && saved >= 0.005 ? `, saving ${Math.round(100 * saved)}% of the ${epochWord(study)}s` : '';
  if (own) {
    const end = epoch(study, endOf(study, own));
    const fates = {
      finished: isReplay ? 'would run to the end' : 'ran to the end',
      stopped: `${isReplay ? 'would be' : 'was'} stopped at ${end}`,
      unknown: `would go on past ${end}`,
      failed: `failed at ${end}`,
      running: 'is still running',
    };
    return `${trialName(study.trials[own.number], 'Trial')} ${fates[own.fate]}`;
  }
  if (!isReplay)
    return stopped === '0'
      ? `None of the ${all} was stopped early`
      : `${stopped} of ${all} stopped early${saving}`;
  const best = curveOf(scene, scene.best);
  if (best?.fate === 'stopped')
    return `The best trial would be stopped at ${epoch(study, endOf(study, best))}`;
  // What the unknown ones would cost cannot be counted.
  if (best && countOf(scene, 'unknown') === 0) return `The best trial would survive${saving}`;
  return best
    ? `The best trial would survive, and ${stopped} of ${all} would stop`
    : `${stopped} of ${all} would stop`;
}

function whyStopped(study: Subject, check: Check): string {
  const { rung, peers, step } = check;
  const [value, cut] = pair(check);
  if (!rung)
    return `Its best report by ${epoch(study, step)}, ${value}, is worse than ${cut}, the median there of ${counted(peers, 'complete trial')}.`;
  if (Number.isNaN(check.value))
    return `It reported NaN, which cannot pass the rung at ${epoch(study, rung.step)}.`;
  return `At the rung at ${epoch(study, rung.step)}, its ${value} ranks ${ordinal(rung.rank)} of ${formatCount(peers + 1)}, and only ${going(rung.kept)}: it needed ${cut} ${orBetter(study)}.`;
}

function whyUnjudged(study: Subject, { pruner, ladder }: PruningScene): string {
  if (pruner?.kind === 'median') {
    const needed = counted(Math.max(pruner.startupTrials, pruner.minTrials), 'complete trial');
    return `The pruner waits for ${needed} to compare with${pruner.warmupSteps > 0 ? `, and for ${epoch(study, pruner.warmupSteps)}` : ''}.`;
  }
  return ladder
    ? `The first rung is at ${epoch(study, ladder.first)}.`
    : 'Hyperband sets its brackets by the length of the first complete trial.';
}

function whyPassed(study: Subject, checks: Check[]): string {
  const last = checks[checks.length - 1];
  const { rung, peers, step } = last;
  const [value, cut] = pair(last);
  if (!rung)
    return `Its best report never fell behind the median of the complete trials: by ${epoch(study, step)} it had ${value}, against ${cut}.`;
  const steps = checks.map((check) => formatNumber(check.rung?.step ?? check.step, 7));
  const plural = steps.length > 1 ? 's' : '';
  const standing =
    peers === 0
      ? 'it was the first to arrive, and so had nothing to beat'
      : `its ${value} ranks ${ordinal(rung.rank)} of ${formatCount(peers + 1)}, and ${going(rung.kept)}`;
  return `It passes the rung${plural} at ${epochWord(study)}${plural} ${listed(steps)}. ${plural ? 'At the last' : 'There'}, ${standing}.`;
}

/** Why the trial on show stopped or went on, or what the next one has to beat. */
export function pruningSentence(study: Subject, scene: PruningScene): string {
  const { checks, cuts = [], isReplay } = scene;
  if (!checks) {
    return countOf(scene, 'stopped') > 0
      ? 'The study does not record which pruner stopped these trials.'
      : 'This step has no pruner.';
  }
  const own = curveOf(scene, scene.number);
  if (!own) {
    const next = cuts.find(({ cut }) => cut !== undefined);
    if (!next?.cut && next?.cut !== 0)
      return `The next trial has nothing to beat. ${whyUnjudged(study, scene)}`;
    const rule = next.rung
      ? `of the ${formatCount(next.peers + 1)} at that rung, only ${going(next.rung.kept)}`
      : `that is the median of ${counted(next.peers, 'complete trial')}`;
    return `The next trial needs ${formatNumber(next.cut, 3)} ${orBetter(study)} by ${epoch(study, next.rung?.step ?? next.step)}: ${rule}.`;
  }
  const original = !isReplay && prunedOriginal(study.trials, study.trials[own.number]);
  if (original && own.fate !== 'stopped')
    return `It repeats trial ${original.number}, which was pruned, to show how that would have ended. So it is not judged.`;
  const last = checks.at(-1);
  const why = !last
    ? `It is not judged${own.fate === 'finished' ? '' : ' by then'}. ${whyUnjudged(study, scene)}`
    : last.stops
      ? whyStopped(study, last)
      : whyPassed(study, checks);
  if (own.fate === 'unknown')
    return `${why} Its record ends at ${epoch(study, endOf(study, own))}, so how it would go on is not known.`;
  const agrees = own.fate === 'stopped' ? last?.stops && last.step === endOf(study, own) : !last?.stops;
  if (agrees || isReplay) return why;
  if (
    own.fate !== 'stopped' &&
    !study.trials[own.number].rungs &&
    last?.rung &&
    study.trials.some(({ rungs }) => rungs)
  )
    return 'Optuna had not yet settled its rungs, so this trial was never judged.';
  return `${why} The record differs, as it can when workers overlap or the objective decides for itself.`;
}

/** What a replay can tell, and what it cannot. */
export function replayNote(scene: PruningScene): string {
  const unknown = countOf(scene, 'unknown');
  return sentences(
    `On these curves, ${formatCount(countOf(scene, 'stopped'))} would stop and ${formatCount(countOf(scene, 'finished'))} would finish.`,
    unknown > 0 &&
      `${counted(unknown, 'trial')} would go on past the last report: nobody knows how well, or which others would then lose their place.`,
    unknown === 0 && 'A sampler that learns would also have chosen other trials.',
  );
}

/** What `parzen explain` adds for a trial that has run under a pruner. */
export function pruningOutput(study: Subject, number: number): { text: string; json: object } | undefined {
  const scene = number < study.trials.length ? pruningScene(study, { cursor: number }) : undefined;
  if (!scene?.pruner) return undefined;
  const reason = pruningSentence(study, scene);
  return {
    text: `${prunerTitle(scene)}: ${pruningHeadline(study, scene).replace('Trial', 'trial')}. ${reason}`,
    json: { pruner: scene.pruner, bracket: scene.ladder?.bracket?.index, checks: scene.checks, reason },
  };
}

// "Did tuning help?", as Study, `check` and the report answer it.

import { counted, formatCount, formatNumber, listed, shellWord, trialName } from '../core/format.ts';
import { dominates } from '../core/samplers/tpe/pareto.ts';
import { isSameList } from '../core/sorted.ts';
import { isGuessed } from '../core/space/parameter.ts';
import { withFloats } from '../core/study/floats.ts';
import { isImported, parameterNames } from '../core/study/study.ts';
import { hasResult, isFeasible, isWaiting, signOf, type Trial } from '../core/study/trial.ts';
import { type Experiment, isFromScikitLearn, objectiveName } from '../experiment/experiment.ts';
import { pythonLiteral } from '../objectives/formula/python-text.ts';
import { heldOutOf, heldOutSentence } from '../objectives/xgboost/own/held-out.ts';
import { attributeColumns } from './attributes.ts';
import {
  type Baseline,
  type BaselineChoice,
  baselineOf,
  likelyBaseline,
  markedBaseline,
} from './baseline.ts';
import { comparableAt } from './findings/comparable-trials.ts';
import { canImprove, FINDING_TITLES, type FindingKind } from './findings/finding.ts';
import type { Review } from './findings/findings.ts';
import { hasUntriedPoint } from './findings/wasted-trials.ts';
import { bestResult, valueText, whyNoResult } from './headline.ts';
import {
  EARLY,
  type HoldoutCheck,
  holdoutReader,
  isSorted,
  likelyHoldouts,
  startingMedian,
  startingWords,
  tryHoldout,
} from './holdout.ts';
import { LEAST_FITTED, lossIn, resultsOf } from './noise.ts';
import { paretoFront } from './pareto-front.ts';
import { extent } from './statistics.ts';

export const QUESTION = 'Did tuning help?';

/** What cannot be known without a held-out score, and the way to one. */
export interface HoldoutAdvice {
  text: string;
  /** Attributes to offer, if any looks like a held-out score. */
  likely: string[];
  /** Otherwise, the line that records one. */
  code?: string;
}

export interface Verdict {
  /** Without one, there is only the reason to tell. */
  hasResult: boolean;
  /** The answer in a few words. */
  answer: string;
  /** What was gained, how sure that is, and whether to go on. */
  sentences: string[];
  /** The winner's parameters as a Python dict, with every digit. With several objectives, each has its winner. */
  winners: { label: string; params: string }[];
  holdout?: HoldoutAdvice;
}

interface Facts extends Review {
  results: Trial[];
  best: Trial;
  /** The user's own, and not merely the first trial. */
  baseline?: Baseline;
}

/** A search is still improving if its best came in this last share of the trials. */
const LATELY = 1 / 3;

const has = ({ findings }: Review, kind: FindingKind): boolean => findings.some((each) => each.kind === kind);

/** How far the best is ahead of a value. */
const leadOver = ({ study, best }: Facts, value: number): number =>
  signOf(study.directions[0]) * value - lossIn(study)(best);

const earlyMedian = ({ study, results }: Facts): number =>
  startingMedian(
    study,
    results.map(({ values = [] }) => values[0]),
  );

/** A held-out gain of less than this share of the objective's is none to speak of. */
const SLIGHT = 0.1;

const overtunedAnswer = ({ kept }: HoldoutCheck): string =>
  `${kept > SLIGHT ? 'Little: most of' : 'No:'} the gain did not hold up on held-out data.`;

const TOO_EARLY = 'It is too early to tell.';

/** A pruned trial has no result, but it is part of the search. */
const searched = ({ study }: Review): number => study.trials.filter(hasResult).length;

const hasUntried = ({ study }: Review): boolean =>
  hasUntriedPoint(comparableAt(study, study.steps.length - 1));

/** For a study in which no trial has done better than the first result, or `what` that stands for. */
function unbeatenAnswer(review: Review, first: Trial, what = 'the first result'): string {
  if (review.study.trials.slice(0, first.number).some(({ state }) => state === 'pruned'))
    return 'The results cannot tell: pruning had already picked the first of them.';
  return searched(review) < EARLY && hasUntried(review) ? TOO_EARLY : `No: nothing beat ${what}.`;
}

function answerOf(facts: Facts): string {
  const { gains, results, best, baseline } = facts;
  if (has(facts, 'constant')) return 'No: every result is the same.';
  if (gains.holdout?.followed === false) return overtunedAnswer(gains.holdout);
  if (best.number === 0 && baseline?.trial === 0) return unbeatenAnswer(facts, best, 'the baseline');
  const lead = baseline && leadOver(facts, baseline.value);
  if (lead !== undefined && !(lead > 0)) return 'No: nothing beat the baseline.';
  if (gains.doubt === 'noise')
    return lead !== undefined && lead > 2 * gains.luck
      ? 'It beat the baseline, but which trial leads is luck.'
      : 'Tuning gained nothing that stands out from noise.';
  if (!baseline && best === results[0] && !isSorted(facts.study)) return unbeatenAnswer(facts, best);
  if (lead !== undefined && lead < gains.luck) return 'Not clearly: the lead over the baseline may be luck.';
  if (gains.holdout?.followed) return 'Yes, and it held up on held-out data.';
  const review = heldOutOf(best);
  if (review)
    return review.beyondNoise && review.tuned < review.untuned
      ? 'Yes, on held-out rows too.'
      : 'Not clearly.';
  if (gains.noise?.source === 'formula') return 'Yes.';
  if (gains.luck > leadOver(facts, earlyMedian(facts)) / 2)
    return 'Probably, though much of the lead may be luck.';
  if (gains.noise || results.length >= LEAST_FITTED) return 'Yes, by the score that it was tuned on.';
  return searched(facts) >= LEAST_FITTED
    ? 'Probably, though the results are few.'
    : 'Perhaps: the score improved, but the results are few.';
}

function gainSentence(facts: Facts): string {
  const { results, best, baseline } = facts;
  const [[value], [first]] = [best.values ?? [], results[0].values ?? []];
  const rivals: [number, (text: string) => string][] = [];
  const stated = baseline?.trial === undefined ? baseline?.label : `the baseline (${baseline.label})`;
  const isBaseline = baseline?.trial === best.number;
  if (baseline && !isBaseline) rivals.push([baseline.value, (text) => `${text} for ${stated}`]);
  if (!baseline && results[0] !== best) rivals.push([first, (text) => `${text} for the first result`]);
  if (results.length > EARLY)
    rivals.push([earlyMedian(facts), (text) => `a median of ${text} in ${startingWords(facts.study)}`]);
  const peers = [value, ...rivals.map(([other]) => other)];
  const against = rivals.map(([other, words]) => words(valueText(other, peers))).join(' and ');
  return `${trialName(best, 'Trial')}${isBaseline ? ', the baseline,' : ''} scored ${valueText(value, peers)}${against && `, against ${against}`}.`;
}

function holdoutSentence({ study, gains: { holdout } }: Review): string | undefined {
  if (!holdout) return undefined;
  const { name, objective, direction, early, late, among, leaders, followed } = holdout;
  const winner = study.trials[leaders[0]];
  const sense =
    direction === study.directions[objective]
      ? ''
      : ` (${direction === 'minimize' ? 'lower' : 'higher'} is better)`;
  const moved = `from ${formatNumber(early[1])} in ${among.early} to ${formatNumber(late[1])} in ${among.late}`;
  return `On held-out data, ${name}${sense} ${followed ? 'followed,' : followed === false ? 'did not follow: it went' : 'went'} ${moved}, and ${trialName(winner)} has ${formatNumber(Number(holdoutReader(study)(winner)))}.`;
}

function certaintySentence({ gains: { noise, luck, doubt }, results, best }: Facts): string {
  const review = heldOutOf(best);
  if (review) return heldOutSentence(review);
  if (noise?.source === 'formula') return 'The formula has no noise, so none of that is luck.';
  if (!noise)
    return results.length < LEAST_FITTED
      ? `It takes about ${LEAST_FITTED} results, or repeats with new seeds, to tell how much is luck.`
      : 'These trials give no measure of the noise; repeats with new seeds would.';
  const scatter = `${noise.source === 'repeats' ? 'Repeats vary' : 'Results seem to scatter'} by about ${formatNumber(noise.size, 2)}`;
  return doubt === 'noise'
    ? `${scatter}, so luck alone would put the best of ${formatCount(results.length)} about ${formatNumber(luck, 2)} ahead.`
    : `${scatter}, so as much as ${formatNumber(luck, 2)} of the lead may be luck.`;
}

/** Whether to go on. `latest` is the last trial that improved on the others. */
function nextSentence(review: Review, results: readonly Trial[], latest: Trial): string {
  const { study, gains, findings } = review;
  const isSingle = study.directions.length === 1;
  const lastEnded = study.trials.findLast(({ state }) => state !== 'running');
  if (has(review, 'failing') && lastEnded?.state === 'failed')
    return 'Fix the failures before you run more trials.';
  if (has(review, 'constant')) return 'Fix the objective before you run more trials.';
  if (gains.doubt)
    return 'No bound is worth chasing, and more trials would only fit the noise: first score each trial on more data, folds or seeds.';
  if (gains.perfect.length === study.directions.length && isSingle)
    return 'That looks like a perfect score, so there is nothing more to gain by it.';
  if (study.trials.some(isWaiting))
    return 'Run the trials that are waiting before you decide whether to go on.';
  const fixes = findings.filter(canImprove);
  const names = new Set(fixes.flatMap(({ parameter }) => parameter ?? []));
  if (names.size > 0)
    return fixes.every(({ kind }) => kind === 'near-bound')
      ? `Before you stop, test beyond the ${names.size > 1 ? 'ranges' : 'range'} of ${listed(names, 3)}.`
      : `Go on, but first fix the ${names.size > 1 ? 'ranges' : 'range'} of ${listed(names, 3)}.`;
  if (fixes.length > 0) return `Before you go on, see “${FINDING_TITLES[fixes[0].kind]}” below.`;
  if (!hasUntried(review))
    return 'Every point in these ranges has been tried, so only other ranges can gain more.';
  if (has(review, 'plateau')) return 'You can stop: the search has levelled off in these ranges.';
  if (searched(review) < LEAST_FITTED) return 'More trials may well gain more.';
  if (isSorted(study))
    return 'The trials are sorted by result, which hides whether the search was still improving.';
  const since = study.trials.length - 1 - latest.number;
  const what = isSingle ? 'the best' : 'the front';
  if (since >= LATELY * study.trials.length)
    return `More trials may gain little: ${what} has not improved in the last ${counted(since, 'trial')}.`;
  const earlier = results.filter(({ number }) => number < (1 - LATELY) * study.trials.length);
  const gain = extent(earlier.map(lossIn(study)))[0] - lossIn(study)(latest);
  return gains.noise && gain > 0 && gain < gains.noise.size
    ? 'More trials may gain little: what the last third of them gained is within the noise.'
    : `It is worth going on: ${what} improved as late as ${trialName(latest)} of ${formatCount(study.trials.length)}.`;
}

function frontVerdict(review: Review, results: Trial[]): Pick<Verdict, 'answer' | 'sentences'> {
  const { study, gains } = review;
  const objectives = [...study.directions.keys()];
  const front = paretoFront({ ...study, trials: results }).map((number) => study.trials[number]);
  const lossesOf = (trial: Trial): number[] => objectives.map((objective) => lossIn(study, objective)(trial));
  const choice = likelyBaseline({ study, columns: [], ranked: [] });
  const first = results.find(({ number }) => number === choice.trial) ?? results[0];
  const ahead = front.filter((trial) => dominates(lossesOf(trial), lossesOf(first)));
  const spans = objectives.map((objective) => {
    const ends = new Set(
      extent(front.map(({ values = [] }) => values[objective])).map((end) => formatNumber(end)),
    );
    return `${objectiveName(study, objective)} ${ends.size > 1 ? 'from ' : 'at '}${[...ends].join(' to ')}`;
  });
  const baseline = `${first === results[0] ? 'the first result' : 'the baseline'}, ${trialName(first)}`;
  const gain =
    ahead.length > 0
      ? `${front.length > 1 ? `${formatCount(ahead.length)} of them` : 'it'} ${ahead.length > 1 ? 'beat' : 'beats'} ${baseline}, and ${ahead.length > 1 ? 'are' : 'is'} no worse in any objective`
      : `${baseline}, is itself on it`;
  const answer =
    gains.holdout?.followed === false
      ? overtunedAnswer(gains.holdout)
      : ahead.length > 0
        ? 'Yes, by the scores that it was tuned on.'
        : front.some((trial) => !isSameList(lossesOf(trial), lossesOf(first)))
          ? 'It found other trade-offs, but none that is better all round.'
          : unbeatenAnswer(review, first);
  const latest = front.reduce((a, b) => (a.number > b.number ? a : b));
  return {
    answer,
    sentences: [
      `The Pareto front has ${counted(front.length, 'trial')}, with ${listed(spans)}; ${gain}.`,
      holdoutSentence(review) ??
        'Noise is not judged with several objectives, so small differences may be luck.',
      nextSentence(review, results, latest),
    ],
  };
}

function holdoutAdvice({ study, gains }: Review): HoldoutAdvice | undefined {
  // A formula has no data to hold out, and the built-in training holds its own rows out.
  if (gains.holdout || (study.objective && study.holdout === undefined)) return undefined;
  const unknown =
    'Whether a gain holds on new data cannot be known from the score that the search was steered by.';
  const obstacle = tryHoldout(study);
  if (typeof obstacle === 'string') return { text: `${unknown} ${obstacle}`, likely: [] };
  const likely = likelyHoldouts(study);
  if (likely.length > 0) return { text: unknown, likely };
  if (isFromScikitLearn(study))
    return {
      text: `${unknown} Score the winner once on rows that it never saw:`,
      likely,
      code: 'search.score(X_test, y_test)',
    };
  const record = `${unknown} To check it, record each trial's score on data that the search never sees`;
  // Only a table has guessed ranges, and Optuna's own call their result "value", which is no name.
  if (study.names && study.steps.some(({ space }) => Object.values(space).some(isGuessed)))
    return { text: `${record}, in a column such as test_score.`, likely };
  return {
    text: `${record}:`,
    likely,
    code:
      study.commandDigest && !isImported(study)
        ? 'print(json.dumps({"value": score, "attrs": {"test_score": test_score}}))'
        : 'trial.set_user_attr("test_score", test_score)',
  };
}

/** Whether the reader names an attribute to the command or in Python. */
export type Naming = 'flag' | 'keyword';

/** The advice for a reader who has no button to press. */
export function holdoutText({ text, likely }: HoldoutAdvice, naming: Naming): string {
  if (likely.length === 0) return text;
  const way = naming === 'flag' ? `--holdout ${shellWord(likely[0])}` : `holdout=${pythonLiteral(likely[0])}`;
  const looks = likely.length > 1 ? 'look like held-out scores' : 'looks like a held-out score';
  return `${text} ${listed(likely, 3)} ${looks}: check again with ${way}.`;
}

function winnersOf(study: Experiment): Verdict['winners'] {
  const bests = study.directions.flatMap((_, objective) => bestResult(study, objective) ?? []);
  return bests.map(({ trial }, objective) => {
    const params = withFloats(trial.params, study.steps, trial.step);
    const entries = parameterNames(study)
      .filter((name) => Object.hasOwn(params, name))
      .map((name) => `${pythonLiteral(name)}: ${pythonLiteral(params[name])}`);
    const aim = bests.length > 1 ? `, best by ${objectiveName(study, objective)}` : '';
    return { label: `Parameters of ${trialName(trial)}${aim}`, params: `{${entries.join(', ')}}` };
  });
}

/** Against the baseline that the user has `stated`, or else the one that the study marks. */
export function verdictOf(review: Review, stated?: BaselineChoice): Verdict {
  const { study } = review;
  const results = resultsOf(study);
  if (results.length === 0) {
    const complete = study.trials.filter(({ state }) => state === 'complete');
    const lack = complete.some(isFeasible) ? 'has a finite result' : 'meets the constraints';
    const why = complete.length > 0 ? `No trial ${lack}.` : whyNoResult(study.trials);
    return { hasResult: false, answer: 'There is no result to judge yet.', sentences: [why], winners: [] };
  }
  const isConstant = study.directions.length === 1 && has(review, 'constant');
  const rest = isConstant
    ? { hasResult: true, winners: [] }
    : { hasResult: true, winners: winnersOf(study), holdout: holdoutAdvice(review) };
  if (study.directions.length > 1) return { ...frontVerdict(review, results), ...rest };

  const loss = lossIn(study);
  const best = results.reduce((a, b) => (loss(b) < loss(a) ? b : a));
  const set = { study, columns: attributeColumns(study.trials), ranked: [best] };
  // Unless the user queued it, the first trial is just one draw.
  const queued = results[0].number === 0 && results[0].own ? likelyBaseline(set) : undefined;
  const choice = stated ?? markedBaseline(set) ?? queued;
  const facts = { ...review, results, best, baseline: choice && baselineOf(set, choice) };
  const next = nextSentence(review, results, best);
  const sentences = isConstant
    ? [`Every trial that finished scored ${formatNumber(best.values?.[0] ?? Number.NaN)}.`, next]
    : [gainSentence(facts), holdoutSentence(review) ?? certaintySentence(facts), next];
  return { answer: answerOf(facts), sentences, ...rest };
}

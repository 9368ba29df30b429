import type { Direction } from '../../core/study/trial.ts';
import type { StoredTrial } from '../optuna/stored-study.ts';

// What a column's name says. Patterns see its words in lower case, with one space between.

const anyOf = (words: string): RegExp => new RegExp(`(?<=^| )(?:${words})(?= |$)`, 'u');

/** Never below 0, so that negative values show that someone turned the sign. */
const ERRORS =
  'r?mse|mae|rmsle|msle|[sw]?mape|mase|nrmse|medae|rmspe|errors?|err|log ?loss|cross ?entropy|brier|perplexity|ppl|wer|cer|eer|fid|ece|crps|regret|latency|davies bouldin';
const SHARES =
  'acc[15]?|accuracy|top[15]|bacc|auc|auroc|aucpr|auprc|rocauc|prauc|f[12]|f ?(score|measure)|f1score|fbeta|precision|recall|sensitivity|specificity|m?iou|dice|jaccard|m?ap\\d*|(ndcg|mrr|recall|hits?)\\d+|ndcg|mrr|bleu[1-4]?|chrf|rouge[12l]?|meteor|psnr|ssim|(hit|win|success) rate|throughput';

const LOWER = anyOf(`${ERRORS}|loss|losses|nll|aic|bic|deviance`);
const HIGHER = anyOf(
  `${SHARES}|r ?2|r ?squared|rsq|r²|mcc|kappa|qwk|rewards?|sharpe|sortino|calmar|profit|silhouette|likelihood|explained variance|pearson|spearman|c index`,
);
const NEVER_NEGATIVE = anyOf(`${ERRORS}|${SHARES}`);
const NEGATED = anyOf('neg|negative|negated|minus');
/** A measure of a measure, such as a gap in accuracy, may go either way. */
const DERIVED = anyOf(
  'diff|difference|gap|delta|drop|change|reduction|improvement|gain|inv|inverse|(?<!sharpe |sortino |calmar )ratio',
);
const MEASURE = anyOf(
  'scores?|metric|fitness|cost|returns?|results?|performance|correlation|corr|coherence|drawdown|pnl|yield|inertia|entropy|gini|fpr|fnr|tpr',
);
const OBJECTIVE = /^(best |trial |final )?(values?|objective( value)?|target)( \d+)?$/;
const SETTING = anyOf(
  'weights?|threshold|thresh|scale|scaling|coef|coeff|coefficient|factor|size|lambda|alpha|beta|gamma|type|fn|function|base|split|tol|tolerance|margin|penalty|smoothing|clip|stop|window|limit|steps|decay',
);
const KNOWN_SETTING = anyOf(
  'lr|eta|learning|dropout|batch|depth|layers?|units|hidden|neurons|epochs|estimators|leaves|momentum|optimi[sz]er|activation|kernel|solver|model|algorithm|method|arch|architecture|subsample|colsample|reg|l[12]|dim|heads|filters|neighbou?rs|criterion',
);
const SPREAD = anyOf('std|sd|stdev|stddev|se|sem|stderr|ci|var|rank|(fold|split) ?\\d+');
const TRAINING = anyOf('train|training|tr');
const HELD_OUT = anyOf('val|valid|validation|test|eval|cv|dev|oof');
const LABEL = anyOf(
  'id|uuid|hash|path|dir|logdir|file|filename|url|uri|notes?|comments?|remarks?|description|user|host|hostname|checkpoint|tags?|commit|message|wandb',
);
const IDENTIFIER = /(^| )(p?id|hash|commit|seed|random state)$|^seed /;
const RECORD =
  /(^|(run|trial|exp|experiment|config|job|save|arm) )name$|^generation (method|node)$|^(is )?best\b|^(n|num|total|trainable) param(eter)?s$|^param(eter)?s? (count|[km])$|^(global )?(step|epoch)$|^(stopped|stop|final|last) (epoch|iteration)$|^epochs? (run|ran|trained|completed)$/;
const COUNTER =
  /^(trial|run|exp|experiment|iter|iteration|config|configuration|combination|combo|eval|row|test|)( ?(number|num|no|nr|id|index|idx))?$/;
const TIME = anyOf('time|duration|runtime|elapsed|seconds|secs?|minutes|hours|walltime');
const MOMENT = anyOf('date|datetime|timestamp|created|start|started|end|ended|finished|completed|updated');

export function wordsOf(name: string): string {
  return name
    .replace(/(\p{Ll}{2})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .replace(/\b(val|test|train)(loss|acc|accuracy|auc)\b/g, '$1 $2')
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]+/gu, ' $& ')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

const says =
  (pattern: RegExp) =>
  (name: string): boolean =>
    pattern.test(wordsOf(name));

export const namesObjective = says(OBJECTIVE);
export const namesSpread = says(SPREAD);
export const namesCounter = says(COUNTER);
export const namesMoment = says(MOMENT);
export const namesEnd = says(anyOf('end|ended|finish|finished|complete|completed|stop'));
export const namesHeldOut = says(HELD_OUT);
export const namesTraining = (name: string): boolean => says(TRAINING)(name) && !namesHeldOut(name);
export const namesSetting = (name: string): boolean => says(SETTING)(name) || says(KNOWN_SETTING)(name);

/** A setting that people try at 1, 2, 3 and so on, which looks just like an index. */
export const namesCount = (name: string): boolean =>
  namesSetting(name) ||
  says(/^[cdkpqx]$|^(n|num|max|min) (?!trial|run|exp)/)(name) ||
  says(anyOf('degree|clusters|components|factors|trees|threads|workers|lags?'))(name);

/** Of a trial, but neither a setting nor a result: an ID, or the epoch that it reached. */
export const namesRecord = (name: string): boolean =>
  name.startsWith('_') || says(IDENTIFIER)(name) || says(RECORD)(name);

/** The same, if the column holds text. "drop_path" holds numbers, and is a setting. */
export const namesLabel = says(LABEL);

export const namesDuration = (name: string): boolean =>
  says(TIME)(name) && !says(SETTING)(name) && !says(anyOf('max|budget|lag|horizon|step'))(name);

/** "loss" is a result, and "loss_weight" and "min_split_loss" are not. */
export function namesMetric(name: string): boolean {
  const words = wordsOf(name);
  const measures = [LOWER, HIGHER, MEASURE, OBJECTIVE].some((pattern) => pattern.test(words));
  return (
    measures && (HELD_OUT.test(words) || !SETTING.test(words)) && !/^(test|val\w*) (size|split)$/.test(words)
  );
}

/** The direction that the name settles, unless the values belie it. "score" and "value" settle nothing. */
export function directionByName(name: string, values: readonly number[]): Direction | undefined {
  const words = wordsOf(name);
  const [lower, higher, negated] = [LOWER, HIGHER, NEGATED].map((pattern) => pattern.test(words));
  if (lower === higher || DERIVED.test(words) || /^\s*1?\s*-/.test(name)) return undefined;
  const wrongSign = (value: number): boolean => (negated ? value > 0 : value < 0);
  if (NEVER_NEGATIVE.test(words) && values.some(wrongSign)) return undefined;
  return lower === negated ? 'maximize' : 'minimize';
}

const WORDS: [RegExp, StoredTrial['state']][] = [
  [/^(completed?|finished|done|ok|success(ful)?|succeeded|terminated)$/i, 'complete'],
  [
    /^(fail(ed|ure)?|error(ed)?|crash(ed)?|killed|cancell?ed|aborted|abandoned|preempted|timeout|oom|diverged)$/i,
    'failed',
  ],
  [/^(pruned|stopped|early[_ ]stopped)$/i, 'pruned'],
  [/^running$/i, 'running'],
  [/^(waiting|scheduled|pending|queued)$/i, 'waiting'],
];

/** The state that Optuna, a tracker or a person means by a word. */
export function stateNamed(cell: string): StoredTrial['state'] | undefined {
  const word = cell.replace(/^trialstate\./i, '');
  return WORDS.find(([words]) => words.test(word))?.[1];
}

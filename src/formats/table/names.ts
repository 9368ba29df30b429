import { anyOf, HIGHER, LOWER, wordsOf } from '../../core/metric-names.ts';
import type { StoredTrial } from '../optuna/stored-study.ts';

// What a column's name says of its part in a table.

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

import { anyOf, HIGHER, LOWER, wordsOf } from '../../core/metric-names.ts';
import type { StoredTrial } from '../optuna/stored-study.ts';

// What a column's name says of its part in a table.

const MEASURE = anyOf(
  'scores?|metric|fitness|cost|returns?|results?|performance|correlation|corr|coherence|drawdown|pnl|yield|inertia|entropy|gini|fpr|fnr|tpr',
);
const OBJECTIVE = /^(best |trial |final )?(values?|objective( value)?|target)( \d+)?$/;
const SETTING = anyOf(
  'weights?|threshold|thresh|scale|scaling|coef|coeff|coefficient|factor|size|lambda|alpha|beta|gamma|type|fn|function|base|split|tol|tolerance|margin|penalty|smoothing|clip|stop|window|limit|steps|decay|complexity|discount',
);
/** How the name of a hyperparameter ends. "xgb_max_depth" is one, and "model_size_mb" is not. */
const PARAMETER = [
  'lr|lr0|lrf|eta0?|learn(ing)? ?rate( init)?|step size|momentum|nesterov|decay( rate)?|wd|warm ?up( steps| ratio| epochs)?|patience',
  '(optimi[sz]er|activation|scheduler|kernel|solver|criterion|booster|boosting|pooling)( name| type| fn| func| function)?',
  'alpha|beta|gamma|lambda|epsilon|eps|tau|nu|tol|tolerance|temperature|top [kp]|threshold|label smoothing|discount( factor)?',
  'drop ?out( rate| prob| p| ratio)?|drop path( rate)?|batch( ?size| ?norm)?|bs|(clip|grad) (range|clip)|max grad norm',
  '(loss|class|pos|child|l[12]|kl) weights?|coef0?|l[12] ratio|loss (name|type|fn|func|function)|reg|regulari[sz]ation|penalty|mixture',
  'depth|width|layers?|units|neurons|(hidden|n|num) nodes|bits|hidden|heads?|filters|channels|blocks|dims?|dimension|stride|d (model|ff)|lora r(ank)?',
  '(hidden|layer|embed|embedding|emb|latent|kernel|filter|pool|window|patch|image|img|buffer|population|pop|leaf|chunk) sizes?',
  'epochs|iterations|(max|n|num) (iter|steps|rounds?|boost round)|nrounds|(max|seq|sequence) len(gth)?|look ?back',
  'estimators|n?trees?|mtry|leaves|sub ?sample|colsample \\w+|(feature|bagging) fraction|bagging freq|bootstrap|leaf reg',
  'min (n|child samples|samples (split|leaf)|data in leaf|split (gain|loss)|gain to split)|max (features|bins?|samples|leaf nodes)',
  '(n|num|k) (neighbou?rs|components|factors|topics)|(mutation|crossover) (rate|prob|probability)',
].join('|');
/** These say so only as the whole name. */
const WHOLE_PARAMETER =
  '[cdkxyz]|l[12]|loss|margin|degree|weights|(model|algorithm|algo|method|arch|architecture|backbone|classifier)( name| type| id)?';
const KNOWN = new RegExp(`^(?:(?:.* )?(?:${PARAMETER})|${WHOLE_PARAMETER})(?: ?\\d+| l\\d+| init)?$`);
/** "best_epochs" and "mean_depth" were found, and not set. */
const FOUND = anyOf(
  'best|final|last|optimal|mean|avg|average|actual|effective|total|dead|active|used|learned|per',
);
const CHOICE =
  /^(true|false|none|adamw?|sgd|rmsprop|adagrad|(leaky.?)?relu|[gs]?elu|tanh|sigmoid|gini|entropy|rbf|linear|poly|l[12]|sqrt|log2|cosine|euclidean|manhattan|uniform|distance|balanced|[[(][\d, ]+[\])])$/i;
const SPREAD = anyOf('std|sd|stdev|stddev|se|sem|stderr|ci|var|rank|(fold|split) ?\\d+');
const TRAINING = anyOf('train|training|tr');
const HELD_OUT = anyOf('val|valid|validation|test|eval|cv|dev|oof');
const LABEL = anyOf(
  'id|uuid|hash|path|dir|logdir|file|filename|url|uri|notes?|comments?|remarks?|description|user|host|hostname|checkpoint|tags?|commit|message|wandb',
);
const IDENTIFIER = /(^| )(p?id|hash|commit|seed|random state)$|^seed /;
const RECORD =
  /(^|(run|trial|exp|experiment|config|job|save|arm) )name$|^generation (method|node)$|^(is )?best\b|^(n|num|total|trainable) param(eter)?s$|^param(eter)?s? (count|[km])$|^(stopped|stop|final|last) (epoch|iteration)$|^epochs? (run|ran|trained|completed)$/;
const COUNTER =
  /^(trial|run|exp|experiment|iter|iteration|config|configuration|combination|combo|candidate|eval|row|test|)( ?(number|num|no|nr|id|index|idx))?$/;
const TIME = anyOf('time|duration|runtime|elapsed|seconds|secs?|minutes|hours|walltime');
const MOMENT = anyOf('date|datetime|timestamp|created|start|started|end|ended|finished|completed|updated');

const says =
  (pattern: RegExp) =>
  (name: string): boolean =>
    pattern.test(wordsOf(name));

/** What pandas calls its index, in the file that it writes and after reading that back. */
export const isIndex = (header: string): boolean => /^(|index|unnamed: \d+(\.\d+)?)$/i.test(header);

export const namesObjective = says(OBJECTIVE);
export const namesSpread = says(SPREAD);
export const namesCounter = says(COUNTER);
export const namesMoment = says(MOMENT);
export const namesEnd = says(anyOf('end|ended|finish|finished|complete|completed|stop'));
export const namesSpeed = says(/ per (s|sec|second)$/);
export const namesHeldOut = says(HELD_OUT);
export const namesTraining = (name: string): boolean => says(TRAINING)(name) && !namesHeldOut(name);
export const namesSetting = says(SETTING);
export const namesRun = says(/^((run|trial|exp|experiment|config|job) )?name$/);
export const namesFold = says(/^((cv|k|outer) ?)?(fold|split|resample)( (id|idx|index|no|num|number))?$/);
export const namesFile = says(/(path|file|filename|checkpoint)$/);
/** Results on different data do not compare, so these are hardly ever tuned. */
export const namesData = says(
  /(^| )(data ?set|task|benchmark|corpus|instance|subject|ticker|symbol)( name| id)?$/,
);
/** How far a trial has got; what a scheduler gave it; and how long it is to run, which may be tuned. */
export const namesStep = says(
  /^((global|train|training|trainer global) )?(epoch|step|iter|iteration|round)$/,
);
export const namesBudget = says(/^(n )?(budget|resources?|fidelity|rung)$/);
export const namesLength = says(
  /^((n|num|max) )?(train(ing)? )?(epochs|iterations|iters|steps|rounds)$|^max epoch$|^(max|n) iter$/,
);
/** Early stopping may have decided these, too. */
export const namesGrowth = says(/^((n|num) )?(estimators|n?trees|nrounds|boost rounds?)$|^(n )?leaves$/);
export const takesNone = says(/(^| )(max (depth|features|samples|leaf nodes)|class weights?)$/);
export const isKnownChoice = (cell: string): boolean => CHOICE.test(cell);

export const namesParameter = (name: string): boolean =>
  says(KNOWN)(name) && !says(FOUND)(name) && (!namesHeldOut(name) || /batch/i.test(name));

/** Of a trial, but neither a setting nor a result: an ID, or the epoch at which it stopped. */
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
  return measures && (HELD_OUT.test(words) || !SETTING.test(words));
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

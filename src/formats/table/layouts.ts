/** What a column means for a trial. */
export type Role =
  | 'value'
  | 'param'
  | 'attr'
  | 'number'
  | 'name'
  | 'budget'
  | 'fold'
  | 'state'
  | 'start'
  | 'end'
  | 'seconds'
  | 'constraint'
  | 'report'
  | 'range'
  | 'system'
  | 'ignore';

/** The roles that only one column can have. */
export const SINGLE_ROLES: readonly Role[] = [
  'number',
  'name',
  'budget',
  'fold',
  'state',
  'start',
  'end',
  'seconds',
];

/** A `metric` could be the result. It is kept as an attribute unless it is chosen. */
export type Meaning = Role | 'metric';

/** The pattern's group, if it has one, is the name without the tool's prefix. */
type Rule = [header: RegExp, meaning: Meaning];

export interface Layout {
  /** R's tools put the parameters, with no prefix, before the results. */
  kind: 'optuna' | 'scikit-learn' | 'tracker' | 'r' | 'hyperopt' | 'plain';
  /** Follows "Read as". */
  title: string;
  /** Each must match a header. */
  marks: RegExp[];
  /** Tried before `PREFIXES`. A column that no rule matches is told by its name and its cells. */
  rules: Rule[];
  /** Its results have any name, and stand between the state and the parameters. */
  bareResults?: boolean;
  /** The tool, if its best trial is the best at any budget. */
  comparesBudgets?: string;
}

/** These say the same in any table. */
export const PREFIXES: Rule[] = [
  [/^(?:params?|hparams?|hyperparam(?:eter)?s?)[_ ./:](?!(?:count|millions|total)$|\()(.+)$/is, 'param'],
  [/^(?:config|hp|parameters)[./:](.+)$/is, 'param'],
  [/^(?:metrics?|summary)[./:](.+)$/is, 'metric'],
  [/^user[_ ]attrs[_ ](.+)$/is, 'attr'],
  [/^system[_ ]attrs[_ ](.+)$/is, 'system'],
  [/^intermediate[_ ]values[_ ](\d+)$/i, 'report'],
  [/^distributions[_ ](.+)$/is, 'range'],
];

/** The first that fits is taken. */
const LAYOUTS: Layout[] = [
  {
    kind: 'scikit-learn',
    title: "scikit-learn's cv_results_",
    marks: [/^mean[_ ]test[_ ]./i, /^(params?[_ ].|(rank|std)[_ ]test[_ ].)/i],
    rules: [
      [/^params?[_ ](.+)$/is, 'param'],
      [/^mean[_ ]test[_ ]/i, 'metric'],
      [/^mean[_ ]fit[_ ]time$/i, 'seconds'],
      [/^(?:iter|n[_ ]resources)$/i, 'budget'],
      [/^(?:mean|std|rank|split\d+)[_ ]/i, 'attr'],
    ],
  },
  {
    kind: 'optuna',
    title: "optuna-dashboard's download",
    marks: [/^number$/i, /^state$/i, /^param ./i],
    rules: [
      [/^param (.+)$/is, 'param'],
      [/^user ?attribute (.+)$/is, 'attr'],
      [/^number$/i, 'number'],
      [/^state$/i, 'state'],
      [/^(?!unnamed: )./i, 'value'],
    ],
    bareResults: true,
  },
  {
    kind: 'optuna',
    title: "Optuna's trials_dataframe()",
    marks: [/^(params[_ ].+|datetime[_ ]start)$/is, /^(values?([_ ].+)?|number|datetime[_ ]complete)$/is],
    rules: [
      [/^params[_ ](.+)$/is, 'param'],
      [/^number$/i, 'number'],
      [/^state$/i, 'state'],
      [/^datetime[_ ]start$/i, 'start'],
      [/^datetime[_ ]complete$/i, 'end'],
      [/^duration$/i, 'seconds'],
      [/^values?(?:[_ ](.+))?$/is, 'value'],
      [/^constraints[_ ](.+)$/is, 'constraint'],
      [/^trial[_ ]id$/i, 'ignore'],
    ],
  },
  {
    kind: 'tracker',
    title: "MLflow's search_runs()",
    marks: [/^(run[_ ]id|tags\..+)$/i, /^(params|metrics)\../i],
    rules: [
      [/^start[_ ]time$/i, 'start'],
      [/^end[_ ]time$/i, 'end'],
      [/^tags\.mlflow\.(runName)$/i, 'name'],
      // Paths and logs of the machine, which would only weigh down a link.
      [/^(?:artifact[_ ]uri$|tags\.mlflow\.)/i, 'ignore'],
      [/^tags\.(.+)$/is, 'attr'],
    ],
  },
  {
    kind: 'tracker',
    title: "the download from MLflow's page",
    marks: [/^run id$/i, /^source (type|name)$/i],
    rules: [
      [/^start time$/i, 'start'],
      [/^duration$/i, 'seconds'],
      [/^(?:run )?name$/i, 'name'],
      [/^source (?:type|name)$/i, 'ignore'],
    ],
  },
  {
    kind: 'tracker',
    title: "Ray Tune's results",
    marks: [/^(time.total.s|training.iteration|total time \(s\))$/i, /^(config[./].+|trial.id|loc)$/i],
    rules: [
      [/^time[_ ]total[_ ]s$/i, 'seconds'],
      // Both tell when the last result came.
      [/^timestamp$/i, 'end'],
      [/^(?:date|done|pid|hostname|node.ip|loc|logdir|should.checkpoint|checkpoint.dir.name)$/i, 'ignore'],
      [/^(?:time.this.iter.s|.+.since.restore|warmup.time|experiment.(?:id|tag))$/i, 'ignore'],
      [/^(?:timesteps|episodes).total$/i, 'attr'],
      [/^(?:training.iteration|iter)$/i, 'budget'],
      [/^trial.id$/i, 'name'],
    ],
    comparesBudgets: 'Ray Tune',
  },
  {
    kind: 'tracker',
    title: "Weights & Biases' export",
    marks: [/^name$/i, /^(created|sweep|_runtime|_wandb|metrics\._runtime)$/i],
    rules: [
      [/^created$/i, 'start'],
      [/^(?:metrics\.)?(_?runtime)$/i, 'seconds'],
      [/^(?:metrics\.)?_wandb/i, 'ignore'],
      [/^(?:metrics\.)?(_.+|sweep|group|job type|updated|end time|gpu (?:count|type))$/i, 'attr'],
    ],
  },
  {
    kind: 'plain',
    title: "a table of Keras Tuner's trials",
    marks: [/tuner\/epochs$/i],
    rules: [
      [/(tuner\/epochs)$/i, 'budget'],
      [/(tuner\/.+)$/i, 'attr'],
    ],
    comparesBudgets: 'Keras Tuner',
  },
  {
    kind: 'r',
    title: "tidymodels' collect_metrics()",
    marks: [/^\.estimator$/i, /^metrics\../],
    rules: [
      [/^\.config$/i, 'name'],
      [/^id$/i, 'fold'],
      [/^(?:n|id2|rank|\.iter|\.estimator)$/i, 'attr'],
      // Their names would pass for those of metrics.
      [/^(?:cost|loss_reduction)$/i, 'param'],
    ],
  },
  {
    kind: 'r',
    title: 'the results of caret, H2O or mlr',
    marks: [/^((RMSE|Accuracy|ROC|logLoss)SD|model_ids|dob)$/],
    rules: [
      [/^model_ids$/, 'name'],
      [/SD$|^dob$/, 'attr'],
      [/^cost$/, 'param'],
    ],
  },
  {
    kind: 'hyperopt',
    title: "hyperopt's trials",
    marks: [/^tid$/i, /^(result[._]|metrics\.)?loss$/i],
    rules: [
      [/^tid$/i, 'number'],
      [/^(?:misc[._])?vals[._](.+)$/is, 'param'],
      [/^(?:result[._]|metrics\.)?(loss)$/i, 'value'],
      [/^(?:result[._]|metrics\.)status$/i, 'state'],
      [/^book.time$/i, 'start'],
      [/^refresh.time$/i, 'end'],
      [/^(?:misc[._].+|state|spec|exp.key|owner|version)$/i, 'ignore'],
    ],
  },
];

const PLAIN: Layout = { kind: 'plain', title: 'a plain table', marks: [], rules: [] };

export function layoutOf(header: readonly string[]): Layout {
  return LAYOUTS.find(({ marks }) => marks.every((mark) => header.some((cell) => mark.test(cell)))) ?? PLAIN;
}

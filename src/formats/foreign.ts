// What is not read here is named for what it is, with the way in.

import { listedNames } from './optuna/wording.ts';

const OPEN_TABLE = 'and open that';

const PICKLE =
  "this is a Python pickle, which is never unpickled here, since that can run any code. If you trust it, in Python: pp.show(joblib.load(…)) for an Optuna study, or pp.show(pandas.DataFrame(…)) for a search's cv_results_ or hyperopt's trials";
const RAY = `Ray Tune's own record; save its table with tune.ExperimentAnalysis(FOLDER).dataframe().to_csv("trials.csv"), ${OPEN_TABLE}`;

/** By the first bytes, each as one character. */
const BY_START: [RegExp, string][] = [
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the second byte is the protocol's number
  [/^\x80[\x02-\x05]/, PICKLE],
  [/^PAR1/, 'this is a Parquet file; in Python, use pp.show(pandas.read_parquet(…)), or save it as CSV'],
  [/^ARROW1/, 'this is a Feather file; in Python, use pp.show(pandas.read_feather(…)), or save it as CSV'],
  [/^\xd0\xcf/, 'this is an old or encrypted Office file; save it as xlsx or CSV, with no password'],
  [/^\x89HDF/, "this is an HDF5 file, such as a model's weights; open the search's results instead"],
  [/^RD[XA]\d/, `this is R data; in R, save write.csv(collect_metrics(…), "trials.csv"), ${OPEN_TABLE}`],
];

const BY_NAME: [RegExp, string][] = [
  [/\.(pkl|pickle|joblib)(\.\w+)?$/i, PICKLE],
  [
    /\.(rds|rdata|rda)$/i,
    `this is R data; in R, save write.csv(collect_metrics(…), "trials.csv"), ${OPEN_TABLE}`,
  ],
  [/\.(gz|bz2|xz|zst|tar|tgz|7z)$/i, 'this is an archive; unpack it, and open what it holds'],
  [/tfevents/, `this is a TensorBoard log; download the CSV of TensorBoard's HParams tab, ${OPEN_TABLE}`],
];

/** For a file that is not text. */
export function foreignBinary(name: string, bytes: Uint8Array): string | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 8));
  return (BY_START.find(([mark]) => mark.test(start)) ?? BY_NAME.find(([mark]) => mark.test(name)))?.[1];
}

const BY_KEYS: [RegExp, string][] = [
  [
    /"__type":\s*"(AxClient|Client|\w*Experiment)"|"_type":\s*"(Ax)?Client"/,
    `this is a saved Ax experiment; load it in Ax, save client.summarize() or get_trials_data_frame() as CSV, ${OPEN_TABLE}`,
  ],
  [
    /"config_origins"\s*:|^\s*\{\s*"(stats|data)"\s*:[\s\S]*"configs"\s*:/,
    `this is SMAC's run history; save a row for each trial, with its configuration and its cost, as CSV, ${OPEN_TABLE}`,
  ],
  [
    /"ongoing_trials"\s*:|"trial_id"\s*:[^,]*,\s*"hyperparameters"\s*:/,
    'this is one file of a Keras Tuner project; open the folder that holds oracle.json, or drop it on the page',
  ],
  [/"(trial_data|runner_data|time_this_iter_s)"\s*:/, `this is ${RAY}`],
  [/"nbformat"\s*:/, 'this is a notebook; call pp.show(study) in it'],
  [
    /^\s*(\[\s*\{|\{\s*"(?![\s\S]*\b(version|steps|space|objective)"\s*:))/,
    'this is JSON, but not an experiment file; if it lists trials, use pp.show(pandas.read_json(…)) in Python, or save them as CSV',
  ],
];

/** For JSON that is no experiment. */
export const foreignJson = (text: string): string | undefined =>
  BY_KEYS.find(([mark]) => mark.test(text))?.[1];

const BY_PATHS: [RegExp, string][] = [
  [
    /(^|\/)oracle\.json$/,
    'this Keras Tuner project has no trial_*/trial.json; let a trial finish, or copy those folders too',
  ],
  [/(^|\/)(experiment_state.*\.json|tuner\.pkl|progress\.csv)$/, `this folder is ${RAY}`],
  [
    /(^|\/)meta\.yaml$/,
    `this folder is MLflow's store; save mlflow.search_runs(search_all_experiments=True).to_csv("runs.csv"), ${OPEN_TABLE}`,
  ],
  [
    /\.wandb$/,
    `this folder holds runs of Weights & Biases; export the table of runs from its page as CSV, ${OPEN_TABLE}`,
  ],
];

export function foreignFolder(paths: readonly string[]): string {
  const known = BY_PATHS.find(([mark]) => paths.some((path) => mark.test(path)));
  const likely = paths.filter((path) => /\.(csv|tsv|xlsx|db|sqlite3?|log)$/i.test(path));
  const examples = likely.length > 0 ? `, such as ${listedNames(likely, 3)}` : '';
  return known?.[1] ?? `this is a folder, and not a Keras Tuner project; open a file in it${examples}`;
}

// Known mistakes in a search space. The page's first plot needs library-limits.ts, and must not load this.
// A test asks the real libraries about every row.

import type { LibraryLimit } from './library-limits.ts';
import type { NumericParameter, Params, Value } from './parameter.ts';

/** A setting that does nothing under some values of another. Lists of names have spaces between. */
export interface Dependence {
  settings: string;
  /** The other setting, under each of its names. */
  on: string;
  ignoredWith: Value[];
  /** What the other has to be, in words, and a value that is so. */
  needs: [words: string, example: Value];
  /** The default is among `ignoredWith`. Such a setting is worth a condition wherever a choice ignores it. */
  isOffByDefault?: true;
  /** A range of the other that turns the setting on. These two are often tuned apart by mistake. */
  turnedOnBy?: NumericParameter;
}

/** Choices of one setting that are refused together with some values of others. */
export interface Clash {
  setting: string;
  choices: Value[];
  /** By the other settings' names. `set` is any number above 0. */
  with: Record<string, Value[] | 'set'>;
  /** A choice that is accepted with all of them. */
  instead: Value;
}

export interface Library {
  name: string;
  /** How code names its models. */
  inCode: RegExp;
  /** What users call it in a parameter's prefix, or as a choice of model. */
  tags: RegExp;
  /** Names, or `name=choice`, that only the libraries which list them have. */
  marks: string;
  /** Names of one setting. Where several are given, the first counts. */
  aliases: string[];
  /** Unlike the limits for widening, these are exact. A row with a type is for that kind of number only. */
  accepts: [interval: LibraryLimit['accepts'], names: string, type?: NumericParameter['type']][];
  /** These take no float. */
  whole: string;
  /** Choices that older versions took, and tutorials still show. */
  removed: Record<string, string[]>;
  dependences: Dependence[];
  clashes: Clash[];
  /** Its limit on a tree's leaves, which 2 ** max_depth overrides. */
  leaves: string;
}

const LIGHTGBM: Library = {
  name: 'LightGBM',
  inCode: /\b(lgbm?|lightgbm)\.|\bLGBM/,
  tags: /^(lgbm?|lightgbm|lgbm(classifier|regressor))$/,
  marks:
    'num_leaves feature_fraction bagging_fraction bagging_freq subsample_freq lambda_l1 lambda_l2 min_child_samples min_split_gain min_gain_to_split min_sum_hessian_in_leaf boosting_type=gbdt boosting=gbdt rate_drop colsample_bytree min_child_weight reg_alpha subsample',
  aliases: [
    'learning_rate eta',
    'num_leaves max_leaves',
    'min_data_in_leaf min_child_samples',
    'min_sum_hessian_in_leaf min_child_weight',
    'bagging_fraction subsample',
    'bagging_freq subsample_freq',
    'feature_fraction colsample_bytree',
    'feature_fraction_bynode colsample_bynode',
    'lambda_l1 reg_alpha',
    'lambda_l2 reg_lambda',
    'lambda_l2 lambda',
    'min_gain_to_split min_split_gain',
    'num_iterations n_estimators',
  ],
  accepts: [
    ['[2, 131072]', 'num_leaves'],
    ['[2, inf)', 'max_bin'],
    ['[1, inf)', 'n_estimators num_iterations'],
    ['(0, 1]', 'bagging_fraction subsample feature_fraction colsample_bytree feature_fraction_bynode'],
    ['[0, 1]', 'drop_rate skip_drop'],
    ['(0, inf)', 'learning_rate scale_pos_weight'],
    ['[0, inf)', 'lambda_l1 lambda_l2 reg_alpha reg_lambda min_gain_to_split min_split_gain'],
    ['[0, inf)', 'min_data_in_leaf min_child_samples'],
  ],
  whole: 'num_leaves max_depth min_data_in_leaf min_child_samples bagging_freq max_bin n_estimators',
  removed: {},
  dependences: [
    {
      settings: 'bagging_fraction subsample',
      on: 'bagging_freq subsample_freq',
      ignoredWith: [0],
      needs: ['above 0', 1],
      isOffByDefault: true,
      turnedOnBy: { type: 'int', low: 1, high: 7 },
    },
    {
      settings: 'bagging_freq subsample_freq',
      on: 'bagging_fraction subsample',
      ignoredWith: [1],
      needs: ['below 1', 0.5],
      isOffByDefault: true,
      turnedOnBy: { type: 'float', low: 0.5, high: 1 },
    },
    {
      settings: 'drop_rate skip_drop max_drop',
      on: 'boosting_type boosting',
      ignoredWith: ['gbdt', 'goss'],
      needs: ['dart', 'dart'],
      isOffByDefault: true,
    },
  ],
  clashes: [
    {
      setting: 'boosting_type boosting',
      choices: ['goss'],
      with: { 'bagging_freq subsample_freq': 'set', 'bagging_fraction subsample': 'set' },
      instead: 'gbdt',
    },
  ],
  leaves: 'num_leaves',
};

const XGBOOST: Library = {
  name: 'XGBoost',
  inCode: /\b(xgb|xgboost)\.|\bXGB[A-Z]/,
  tags: /^(xgb|xgboost|xgb(classifier|regressor))$/,
  marks:
    'colsample_bylevel min_split_loss rate_drop grow_policy tree_method booster=gbtree booster=gblinear colsample_bytree min_child_weight reg_alpha subsample',
  aliases: ['learning_rate eta', 'min_split_loss gamma', 'reg_alpha alpha', 'reg_lambda lambda'],
  accepts: [
    ['[0, 1]', 'subsample colsample_bytree colsample_bylevel colsample_bynode rate_drop skip_drop'],
    ['[0, inf)', 'learning_rate eta gamma min_split_loss alpha reg_alpha lambda reg_lambda'],
    ['[0, inf)', 'max_depth max_leaves min_child_weight'],
    ['[2, inf)', 'max_bin'],
  ],
  whole: 'max_depth max_leaves max_bin n_estimators',
  removed: {},
  dependences: [
    {
      settings: 'rate_drop skip_drop sample_type normalize_type',
      on: 'booster',
      ignoredWith: ['gbtree', 'gblinear'],
      needs: ['dart', 'dart'],
      isOffByDefault: true,
    },
    {
      settings: 'max_depth max_leaves min_child_weight gamma subsample colsample_bytree',
      on: 'booster',
      ignoredWith: ['gblinear'],
      needs: ['gbtree or dart', 'gbtree'],
    },
  ],
  clashes: [],
  leaves: 'max_leaves',
};

const SCIKIT_LEARN: Library = {
  name: 'scikit-learn',
  inCode:
    /\b((RandomForest|ExtraTrees|DecisionTree|(Hist)?GradientBoosting|KNeighbors|MLP|SGD)(Classifier|Regressor)|(Nu|Linear)?SV[CR]|LogisticRegression|ElasticNet|Ridge|Lasso)\b/,
  tags: /^(rf|svm|svc|svr|knn|ridge|lasso|elasticnet|(randomforest|extratrees|decisiontree)(classifier|regressor)?|logisticregression)$/,
  marks:
    'min_samples_split min_samples_leaf ccp_alpha min_impurity_decrease l1_ratio hidden_layer_sizes learning_rate_init kernel=rbf kernel=poly solver=lbfgs solver=liblinear solver=saga penalty=elasticnet max_features=sqrt subsample',
  aliases: [],
  accepts: [
    ['[2, inf)', 'min_samples_split max_leaf_nodes', 'int'],
    ['[1, inf)', 'min_samples_leaf max_depth n_estimators max_features n_neighbors', 'int'],
    ['(0, 1]', 'min_samples_split max_features subsample nu', 'float'],
    ['(0, 1)', 'min_samples_leaf', 'float'],
    ['[0, 1]', 'l1_ratio'],
    ['[0, 0.5]', 'min_weight_fraction_leaf'],
    ['(0, inf)', 'C learning_rate_init'],
    ['[0, inf)', 'ccp_alpha min_impurity_decrease'],
  ],
  whole: 'max_depth n_estimators max_leaf_nodes n_neighbors',
  removed: {
    max_features: ['auto'],
    penalty: ['none'],
    criterion: ['mse', 'mae'],
    loss: ['deviance', 'log'],
  },
  dependences: [
    {
      settings: 'degree',
      on: 'kernel',
      ignoredWith: ['rbf', 'linear', 'sigmoid'],
      needs: ['poly', 'poly'],
      isOffByDefault: true,
    },
    {
      settings: 'coef0',
      on: 'kernel',
      ignoredWith: ['rbf', 'linear'],
      needs: ['poly or sigmoid', 'poly'],
      isOffByDefault: true,
    },
    { settings: 'gamma', on: 'kernel', ignoredWith: ['linear'], needs: ['other than linear', 'rbf'] },
    {
      settings: 'l1_ratio',
      on: 'penalty',
      ignoredWith: ['l1', 'l2', null],
      needs: ['elasticnet', 'elasticnet'],
      isOffByDefault: true,
    },
    {
      settings: 'momentum',
      on: 'solver',
      ignoredWith: ['adam', 'lbfgs'],
      needs: ['sgd', 'sgd'],
      isOffByDefault: true,
    },
    { settings: 'learning_rate_init', on: 'solver', ignoredWith: ['lbfgs'], needs: ['adam or sgd', 'adam'] },
  ],
  clashes: [
    {
      setting: 'solver',
      choices: ['lbfgs', 'newton-cg', 'newton-cholesky', 'sag'],
      with: { penalty: ['l1', 'elasticnet'] },
      instead: 'saga',
    },
    { setting: 'solver', choices: ['liblinear'], with: { penalty: ['elasticnet', null] }, instead: 'saga' },
    { setting: 'bootstrap', choices: [false], with: { max_samples: 'set' }, instead: true },
  ],
  leaves: 'max_leaf_nodes',
};

export const LIBRARIES = [LIGHTGBM, XGBOOST, SCIKIT_LEARN];

/** These share names with the three and treat them otherwise, so a sign of them silences every library's rules. */
export const OTHER_LIBRARIES: Pick<Library, 'inCode' | 'tags' | 'marks'> = {
  inCode: /\bCatBoost|\b(catboost|torch|keras|nn|tf|cuml)\./,
  tags: /^(cat|cb|catboost|catboost(classifier|regressor))$/,
  marks: 'l2_leaf_reg bagging_temperature random_strength border_count bootstrap_type rsm',
};

/** Settings whose effect goes by their order of magnitude, and the least high / low that calls for a log scale. */
export const MAGNITUDES: [ratio: number, names: string][] = [
  [100, 'learning_rate learning_rate_init lr eta eta0 weight_decay wd'],
  [1e3, 'reg_alpha reg_lambda lambda_l1 lambda_l2 l1_reg l2_reg l2_leaf_reg l2_regularization'],
  [1e3, 'C ccp_alpha var_smoothing regularization regularisation reg_param'],
];

/** A penalty in the three libraries, but elsewhere perhaps a share, so it takes a wider range to say so. */
export const GREEK_MAGNITUDES = { names: 'alpha gamma lambda', inLibrary: 1e3, elsewhere: 1e4 };

/** What pasted code does with one suggestion. */
export interface Use {
  /** The keyword or dict key that it is given to. */
  passedAs?: string;
  /** The code compares it or computes with it, so the library may get another value. */
  isHandled: boolean;
  /** The plain values that are passed with it. */
  constants: Params;
  /** The line that opens its function. */
  scope?: number;
  /** The code of each block round it, from the innermost to the whole paste. */
  blocks: string[];
}

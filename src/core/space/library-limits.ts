// How far a bound may be widened, by a parameter's name. The exact limits of each library are in library-rules.ts.

import type { Limits, NumericParameter } from './parameter.ts';

export interface LibraryLimit {
  /** With spaces between. A name may have any prefix, as in `model__subsample`, and a layer's number after it. */
  names: string;
  type: NumericParameter['type'];
  /** As in `(0, 1]`, where a round bracket excludes the end. `?` is an end that differs between uses of the name. */
  accepts: `${'[' | '('}${number | '?'}, ${number | 'inf' | '?'}${']' | ')'}`;
  /** More is accepted but seldom meant, so the user's own `limits` replace this. */
  customary?: true;
}

const row = (
  type: LibraryLimit['type'],
  accepts: LibraryLimit['accepts'],
  names: string,
  customary?: true,
): LibraryLimit => ({ type, accepts, names, customary });

/** Where scikit-learn, LightGBM and XGBoost differ, the strictest counts. A test asks all three about every name. */
export const TESTED_LIMITS: LibraryLimit[] = [
  row('int', '[2, 131072]', 'num_leaves max_leaves'),
  row('int', '[2, 255]', 'max_bins'),
  row('int', '[2, inf)', 'min_samples_split max_leaf_nodes max_bin n_bins min_cluster_size'),
  row('int', '[1, inf)', 'n_estimators max_depth max_iter min_samples_leaf n_iter_no_change'),
  row('int', '[1, inf)', 'min_child_samples min_data_in_leaf min_child_weight bagging_freq subsample_freq'),
  row('int', '[1, inf)', 'leaf_size degree batch_size num_parallel_tree max_cat_threshold'),
  row('float', '(0, 1]', 'subsample bagging_fraction feature_fraction feature_fraction_bynode'),
  row('float', '(0, 1]', 'colsample_bytree colsample_bylevel colsample_bynode'),
  row('float', '(0, 1]', 'max_features max_samples min_samples_split nu'),
  row('float', '[0, 1]', 'drop_rate rate_drop skip_drop l1_ratio shrinkage reg_param max_df min_df'),
  // These leave room for each other's default.
  row('float', '(0, 0.9]', 'top_rate'),
  row('float', '(0, 0.8]', 'other_rate'),
  row('float', '(0, 1)', 'validation_fraction min_samples_leaf quantile test_size train_size'),
  row('float', '[0, 1)', 'momentum beta_1 beta_2'),
  row('float', '[0, 0.5]', 'min_weight_fraction_leaf'),
  row('float', '(0, 0.5]', 'contamination'),
  row('float', '(1, 2)', 'tweedie_variance_power'),
  row('float', '(0, inf)', 'c tol scale_pos_weight'),
  row('float', '[0, inf)', 'reg_alpha reg_lambda lambda_l1 lambda_l2 l2_regularization ccp_alpha'),
  row('float', '[0, inf)', 'min_child_weight min_sum_hessian_in_leaf min_split_gain min_gain_to_split'),
  row('float', '[0, inf)', 'min_split_loss min_impurity_decrease max_delta_step path_smooth var_smoothing'),
  row('float', '(0, ?)', 'alpha gamma lambda'),
  row('int', '[1, ?)', 'n_neighbors n_components max_features'),
  row('float', '(0, 1]', 'learning_rate learning_rate_init eta', true),
];

/** Shares, decays and counts, whose limits follow from what they are. */
const DEFINED_LIMITS: LibraryLimit[] = [
  row('float', '[0, 1]', 'gae_lambda label_smoothing'),
  row('float', '(0, 1]', 'rsm top_p'),
  row('float', '(0, 1)', 'val_size valid_size validation_size validation_split pct_start'),
  row('float', '[0, 1)', 'beta1 beta2'),
  row('float', '[0, inf)', 'weight_decay l2_leaf_reg bagging_temperature random_strength'),
  row('float', '[0, 100]', 'percentile percent percentage'),
  row('int', '[0, 100]', 'percentile percent percentage pct'),
  row('float', '(0, 1]', 'lr', true),
  row('int', '[1, inf)', 'epochs layers units num_boost_round'),
  row('int', '[1, ?)', 'depth'),
  row('int', '[1, 15]', 'max_ctr_complexity'),
  row('int', '[1, 65535]', 'border_count one_hot_max_size'),
];

/** A limit that holds in one library only, or that depends on another parameter. */
export interface Caveat {
  /** What is legal either way. Without it, any higher value is in doubt. */
  legal?: Limits;
  rule: string;
}

const CAVEATS: [RegExp, Caveat][] = [
  [/_depth$/, { legal: [null, 16], rule: 'CatBoost takes no depth above 16' }],
  [/_(num|max)_leaves$/, { legal: [null, 65536], rule: 'CatBoost takes at most 65,536 leaves' }],
  [/_max_bin$/, { legal: [null, 65535], rule: 'CatBoost takes at most 65,535 bins' }],
  [/_learning_rate$/, { legal: [2e-7, null], rule: 'CatBoost takes a smaller learning rate for 0' }],
  [/_(top|other)_rate$/, { rule: 'LightGBM needs top_rate + other_rate to be at most 1' }],
];

/** For a name in neither table: words that mark a share wherever they stand. */
const SHARES: [RegExp, LibraryLimit['accepts']][] = [
  [/dropout|momentum|discount|beta_?[12]/, '[0, 1)'],
  [/subsample|colsample/, '[0, 1]'],
  [/fraction|_(ratio|frac|prob|probability)(_|$)/, '[0, 1)'],
];

/** Infinite where there is no limit. An `open` limit is itself refused. */
export interface End {
  at: number;
  open: boolean;
}

export interface Accepted {
  low?: End;
  high?: End;
  customary?: true;
}

export function endsOf(accepts: LibraryLimit['accepts']): Accepted {
  const [low, high] = accepts.split(', ').map((text): End | undefined => {
    const at = Number(text.replace(/[[\]()]/, '').replace('inf', 'Infinity'));
    return Number.isNaN(at) ? undefined : { at, open: /[()]/.test(text) };
  });
  return { low, high };
}

/** The longest name comes first, so that `reg_alpha` is not taken for `alpha`. */
const BY_NAME = [...TESTED_LIMITS, ...DEFINED_LIMITS]
  .flatMap((limit) => limit.names.split(' ').map((name) => ({ ...limit, ending: `_${name}` })))
  .sort((a, b) => b.ending.length - a.ending.length);

/** In lower case, with an underscore before each word. */
export const wordsOf = (name: string): string =>
  `_${name.replace(/([a-z])([A-Z])/g, '$1_$2').replace(/[^a-z\d]/gi, '_')}`.toLowerCase();

export function caveatFor(name: string): Caveat | undefined {
  return CAVEATS.find(([pattern]) => pattern.test(wordsOf(name)))?.[1];
}

export function acceptedFor(name: string, type: NumericParameter['type']): Accepted {
  const words = wordsOf(name);
  const spellings = [words, words.replace(/_?l?\d{1,3}$/, '')];
  const limit = BY_NAME.find(
    (entry) => entry.type === type && spellings.some((spelling) => spelling.endsWith(entry.ending)),
  );
  if (limit) return { ...endsOf(limit.accepts), customary: limit.customary };
  const share = type === 'float' && SHARES.find(([pattern]) => pattern.test(words));
  return share ? endsOf(share[1]) : {};
}

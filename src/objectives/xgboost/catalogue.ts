import { own } from '../../core/records.ts';
import type { NumericParameter, Value } from '../../core/space/parameter.ts';
import type { Task } from './datasets.ts';

/** The values that a parameter may take. */
type Rule = Pick<NumericParameter, 'type' | 'low' | 'high'>;

interface ModelParameter extends Rule {
  /** The value when the experiment gives none. */
  otherwise: number;
  /** A first range to search. */
  usual: Pick<NumericParameter, 'low' | 'high' | 'log'>;
}

const WHOLE: Rule = { type: 'int', low: 0, high: 1e6 };
const AMOUNT: Rule = { type: 'float', low: 0, high: 1e9 };
const FRACTION: ModelParameter = {
  type: 'float',
  low: 0.01,
  high: 1,
  otherwise: 1,
  usual: { low: 0.5, high: 1 },
};

/** XGBoost ignores a name it does not know, so these are the only ones let through. */
export const MODEL_PARAMETERS: Record<string, ModelParameter> = {
  learning_rate: { type: 'float', low: 0, high: 1, otherwise: 0.3, usual: { low: 0.03, high: 1, log: true } },
  max_depth: { ...WHOLE, otherwise: 6, usual: { low: 3, high: 12 } },
  max_leaves: { ...WHOLE, otherwise: 0, usual: { low: 2, high: 256, log: true } },
  max_bin: { type: 'int', low: 2, high: 1024, otherwise: 64, usual: { low: 8, high: 256, log: true } },
  min_child_weight: { ...AMOUNT, otherwise: 1, usual: { low: 0.1, high: 100, log: true } },
  gamma: { ...AMOUNT, otherwise: 0, usual: { low: 0, high: 5 } },
  subsample: FRACTION,
  colsample_bytree: FRACTION,
  reg_alpha: { ...AMOUNT, otherwise: 0, usual: { low: 0, high: 10 } },
  reg_lambda: { ...AMOUNT, otherwise: 1, usual: { low: 0, high: 10 } },
  max_delta_step: { ...AMOUNT, otherwise: 0, usual: { low: 0, high: 10 } },
  scale_pos_weight: {
    type: 'float',
    low: 1e-6,
    high: 1e6,
    otherwise: 1,
    usual: { low: 0.25, high: 4, log: true },
  },
};

const XGBOOST_ALIASES: Record<string, string> = {
  eta: 'learning_rate',
  min_split_loss: 'gamma',
  alpha: 'reg_alpha',
  lambda: 'reg_lambda',
};

export const LIGHTGBM_NAMES: Record<string, { counterpart: string; note?: string }> = {
  feature_fraction: { counterpart: 'colsample_bytree' },
  num_leaves: {
    counterpart: 'max_leaves',
    note: 'As in LightGBM, depth is unlimited unless you set max_depth.',
  },
  bagging_fraction: { counterpart: 'subsample' },
  lambda_l1: { counterpart: 'reg_alpha' },
  lambda_l2: { counterpart: 'reg_lambda' },
  min_child_samples: {
    counterpart: 'min_child_weight',
    note: 'It counts rows. In classification, a leaf needs the weight of that many average rows, which falls as the model learns.',
  },
};

/** XGBoost's main name for a parameter that may go by another. */
export function modelName(name: string): string {
  return own(LIGHTGBM_NAMES, name)?.counterpart ?? own(XGBOOST_ALIASES, name) ?? name;
}

/** Undefined for a name that neither library has. */
export function ruleOf(name: string): Rule | undefined {
  return own(MODEL_PARAMETERS, modelName(name));
}

interface Unhonoured {
  reason: string;
  /** The values at which it asks for nothing but what this XGBoost does anyway. */
  harmless: Value[];
}

const UNHONOURED: Record<string, Unhonoured> = {
  colsample_bylevel: { reason: 'this XGBoost ignores it when it grows trees leaf by leaf', harmless: [1] },
  bagging_freq: { reason: 'XGBoost draws new rows for every tree', harmless: [0, 1] },
};

/** Set for a real parameter of XGBoost or LightGBM that would not do here what it does there. */
export function unhonoured(name: string, task: Task): Unhonoured | undefined {
  return name === 'scale_pos_weight' && task !== 'binary'
    ? { reason: 'it weighs one of two classes against the other', harmless: [1] }
    : own(UNHONOURED, name);
}

export function offeredFor(task: Task): string[] {
  return Object.keys(MODEL_PARAMETERS).filter((name) => !unhonoured(name, task));
}

import type { Direction } from './study/trial.ts';

// What the name of a column or an attribute says. Patterns see its words in lower case, with one space between.

export const anyOf = (words: string): RegExp => new RegExp(`(?<=^| )(?:${words})(?= |$)`, 'u');

/** Never below 0, so that negative values show that someone turned the sign. */
const ERRORS =
  'r?mse|mae|rmsle|msle|[sw]?mape|mase|nrmse|medae|rmspe|errors?|err|log ?loss|cross ?entropy|brier|perplexity|ppl|wer|cer|eer|fid|ece|crps|regret|latency|davies bouldin';
const SHARES =
  'acc[15]?|accuracy|top[15]|bacc|auc|auroc|aucpr|auprc|rocauc|prauc|f[12]|f ?(score|measure)|f1score|fbeta|precision|recall|sensitivity|specificity|m?iou|dice|jaccard|m?ap\\d*|(ndcg|mrr|recall|hits?)\\d+|ndcg|mrr|bleu[1-4]?|chrf|rouge[12l]?|meteor|psnr|ssim|(hit|win|success) rate|throughput';

export const LOWER = anyOf(`${ERRORS}|loss|losses|nll|aic|bic|deviance`);
export const HIGHER = anyOf(
  `${SHARES}|r ?2|r ?squared|rsq|r²|mcc|kappa|qwk|rewards?|sharpe|sortino|calmar|profit|silhouette|likelihood|explained variance|pearson|spearman|c index`,
);
const NEVER_NEGATIVE = anyOf(`${ERRORS}|${SHARES}`);
const NEGATED = anyOf('neg|negative|negated|minus');
/** A measure of a measure, such as a gap in accuracy, may go either way. */
const DERIVED = anyOf(
  'diff|difference|gap|delta|drop|change|reduction|improvement|gain|inv|inverse|(?<!sharpe |sortino |calmar )ratio',
);

export function wordsOf(name: string): string {
  return name
    .replace(/(\p{Ll}{2})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .replace(/\b(val|test|train)(loss|acc|accuracy|auc)\b/g, '$1 $2')
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]+/gu, ' $& ')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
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

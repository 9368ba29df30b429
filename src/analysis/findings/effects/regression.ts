import { mean } from '../../../core/maths.ts';
import { dot, gram, inverse, type Matrix, times } from '../../../core/matrix.ts';

/** Columns whose weights share one prior variance. Groups of one family learn from each other. */
export interface Group {
  family: string;
  columns: Float64Array[];
}

export interface Fit {
  /** One for each column, in the groups' order. */
  weights: Float64Array;
  covariance: Matrix;
  /** For each row, its target less what the other rows predict for it. */
  errors: Float64Array;
}

const ROUNDS = 8;
const LEAST_VARIANCE = 1e-16;
/** Without noise the ridge would vanish in the rounding of the diagonal, and leave the system singular. */
const LEAST_RIDGE = 1e-12;

function centred(column: Float64Array): Float64Array {
  const centre = mean(column);
  return column.map((value) => value - centre);
}

/**
 * Bayesian ridge regression, for targets of mean 0 and variance 1. The noise and each group's prior variance
 * are learnt by MacKay's updates, so a group that explains nothing shrinks away.
 */
export function regressionOn(groups: readonly Group[]): (targets: Float64Array) => Fit {
  const columns = groups.flatMap((group) => group.columns.map(centred));
  const groupOf = groups.flatMap((group, index) => group.columns.map(() => index));
  const products = gram(columns);
  const squares = products.map((row, i) => row[i]);
  const rows = Array.from(columns[0], (_, row) => new Float64Array(columns.map((column) => column[row])));

  return (targets) => {
    const moments = new Float64Array(columns.map((column) => dot(column, targets)));
    let variances: number[] = groups.map(({ family }) => (family === 'trend' ? 0.5 : 0.05));
    let noise = 0.1;
    for (let round = 1; ; round++) {
      const ridge = (i: number): number => Math.max(noise / variances[groupOf[i]], LEAST_RIDGE * squares[i]);
      for (const [i, row] of products.entries()) row[i] = squares[i] + ridge(i);
      const solver = inverse(products);
      const weights = times(solver, moments);
      const residuals = targets.map((target, row) => target - dot(rows[row], weights));
      if (round === ROUNDS) return finish(rows, solver, weights, residuals, noise);
      const freedoms = solver.map((row, i) => Math.max(0, 1 - ridge(i) * row[i]));
      variances = priorVariances(groups, groupOf, weights, freedoms);
      const spare = rows.length - 1 - mean(freedoms) * freedoms.length;
      noise = Math.max(dot(residuals, residuals) / Math.max(spare, 1), LEAST_VARIANCE);
    }
  };
}

/** Each group's own estimate, with its family's counted as half an observation. */
function priorVariances(
  groups: readonly Group[],
  groupOf: readonly number[],
  weights: Float64Array,
  freedoms: readonly number[],
): number[] {
  const totals = (belongs: (group: number) => boolean): [squares: number, freedom: number] => {
    let [squares, freedom] = [0, 0];
    groupOf.forEach((group, i) => {
      if (!belongs(group)) return;
      squares += weights[i] ** 2;
      freedom += freedoms[i];
    });
    return [squares, freedom];
  };
  return groups.map(({ family }, index) => {
    const [squares, freedom] = totals((group) => group === index);
    const [allSquares, allFreedom] = totals((group) => groups[group].family === family);
    return Math.max((squares + (0.5 * allSquares) / (allFreedom + 1e-9)) / (freedom + 0.5), LEAST_VARIANCE);
  });
}

/**
 * Poor trials scatter far more than good ones, which a single noise level hides. So the covariance is the mean
 * of the model's own and the sandwich estimate, which gives each row the error that it really had.
 */
function finish(
  rows: Matrix,
  solver: Matrix,
  weights: Float64Array,
  residuals: Float64Array,
  noise: number,
): Fit {
  const influences = solver.map(() => new Float64Array(rows.length));
  const errors = residuals.map((residual, index) => {
    const pull = weights.map((_, i) => dot(solver[i], rows[index]));
    const kept = Math.max(1 - 1 / rows.length - dot(pull, rows[index]), 1e-3);
    for (let i = 0; i < pull.length; i++) influences[i][index] = (pull[i] * residual) / kept;
    return residual / kept;
  });
  const covariance = gram(influences).map((row, i) =>
    row.map((value, j) => (value + noise * solver[i][j]) / 2),
  );
  return { weights, covariance, errors };
}

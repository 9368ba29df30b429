import { mean } from '../../../core/maths.ts';
import { dot, gram, inverse, inverseFactor, type Matrix } from '../../../core/matrix.ts';

/** Columns whose weights share one prior variance. Groups of one family learn from each other. */
export interface Group {
  family: string;
  columns: Float64Array[];
}

export interface Fit {
  /** One for each column, in the groups' order. */
  weights: Float64Array;
  /** Among the weights from `start` to before `end`. */
  covariance(start: number, end: number): Matrix;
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

/** A round needs only the diagonal of the inverse, which spares a third of the work. */
function solve(products: Matrix, moments: Float64Array): { weights: Float64Array; diagonal: number[] } {
  const factor = inverseFactor(products);
  const half = new Float64Array(moments.length);
  factor.forEach((row, i) => {
    for (let j = i; j < row.length; j++) half[j] += row[j] * moments[i];
  });
  return {
    weights: moments.map((_, i) => dot(factor[i], half, half.length, i)),
    diagonal: factor.map((row, i) => dot(row, row, row.length, i)),
  };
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
      const { weights, diagonal } = solve(products, moments);
      const residuals = targets.map((target, row) => target - dot(rows[row], weights));
      if (round === ROUNDS) return finish(rows, inverse(products), weights, residuals, noise);
      const freedoms = diagonal.map((value, i) => Math.max(0, 1 - ridge(i) * value));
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
  const errors = residuals.map((residual, index) => {
    const row = rows[index];
    // The solver is symmetric, so its lower triangle is enough.
    let leverage = 0;
    for (let i = 0; i < row.length; i++)
      leverage += row[i] * (2 * dot(solver[i], row, i) + solver[i][i] * row[i]);
    return residual / Math.max(1 - 1 / rows.length - leverage, 1e-3);
  });
  const covariance = (start: number, end: number): Matrix => {
    const influences = solver
      .slice(start, end)
      .map((pull) => errors.map((error, index) => dot(pull, rows[index]) * error));
    return gram(influences).map((row, i) =>
      row.map((value, j) => (value + noise * solver[start + i][start + j]) / 2),
    );
  };
  return { weights, covariance, errors };
}

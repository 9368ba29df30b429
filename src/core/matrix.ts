import { scratch } from './columns.ts';

export type Matrix = Float64Array[];

/** Zeros, unless `cells` are given. The rows share one buffer, because making a buffer costs more than filling a row. */
export function squareMatrix(size: number, cells: Float64Array = new Float64Array(size * size)): Matrix {
  const rows: Matrix = [];
  for (let row = 0; row < size; row++) rows.push(cells.subarray(row * size, (row + 1) * size));
  return rows;
}

export function dot(a: Float64Array, b: Float64Array, end: number = a.length, start = 0): number {
  // Two sums, so that one addition need not wait for the last.
  let even = 0;
  let odd = 0;
  let i = start;
  for (; i + 3 < end; i += 4) {
    even += a[i] * b[i] + a[i + 2] * b[i + 2];
    odd += a[i + 1] * b[i + 1] + a[i + 3] * b[i + 3];
  }
  for (; i < end; i++) even += a[i] * b[i];
  return even + odd;
}

export function times(matrix: Matrix, vector: Float64Array): Float64Array {
  const product = new Float64Array(matrix.length);
  for (let row = 0; row < matrix.length; row++) product[row] = dot(matrix[row], vector);
  return product;
}

/** Writes the weighted sum of the vectors. It takes two at a time, since reading and writing the sum is most of the work. */
export function combine(
  vectors: readonly Float64Array[],
  weights: readonly number[],
  sum: Float64Array,
): void {
  sum.fill(0);
  for (let at = 0; at < vectors.length; at += 2) {
    const a = vectors[at];
    const b = vectors.at(at + 1) ?? a;
    const ofA = weights[at];
    const ofB = weights.at(at + 1) ?? 0;
    for (let i = 0; i < sum.length; i++) sum[i] += ofA * a[i] + ofB * b[i];
  }
}

/** The lower triangle L with L·Lᵀ = `matrix`, which must be symmetric and positive. Only its lower triangle is read. */
export function cholesky(matrix: Matrix, lower: Matrix = squareMatrix(matrix.length)): Matrix {
  lower.forEach((row, i) => {
    const given = matrix[i];
    for (let j = 0; j < i; j++) row[j] = (given[j] - dot(row, lower[j], j)) / lower[j][j];
    // Rounding can take an almost singular matrix just below zero.
    row[i] = Math.sqrt(Math.max(given[i] - dot(row, row, i), given[i] * 1e-14, Number.MIN_VALUE));
  });
  return lower;
}

// Fits invert again and again, and an engine is slow to collect buffers.
const spareCells = scratch(Float64Array);

/**
 * The upper triangle U with U·Uᵀ = the inverse of a symmetric positive matrix, from that one's lower triangle.
 * What lies below its diagonal is not to be read, and the next call writes over it all.
 */
export function inverseFactor(matrix: Matrix): Matrix {
  const size = matrix.length;
  const spare = spareCells(2 * size * size);
  const lower = cholesky(matrix, squareMatrix(size, spare));
  const solved = squareMatrix(size, spare.subarray(size * size));
  solved.forEach((x, column) => {
    x[column] = 1 / lower[column][column];
    for (let i = column + 1; i < x.length; i++) x[i] = -dot(lower[i], x, i, column) / lower[i][i];
  });
  return solved;
}

/** The inverse of a symmetric positive matrix, from its lower triangle. */
export const inverse = (matrix: Matrix): Matrix => gram(inverseFactor(matrix), (i) => i);

/** The dot product of every pair of vectors. */
export function gram(
  vectors: readonly Float64Array[],
  firstNonZero: (vector: number) => number = () => 0,
): Matrix {
  const products = squareMatrix(vectors.length);
  vectors.forEach((vector, i) => {
    const start = firstNonZero(i);
    for (let j = 0; j <= i; j++) {
      products[i][j] = dot(vector, vectors[j], vector.length, start);
      products[j][i] = products[i][j];
    }
  });
  return products;
}

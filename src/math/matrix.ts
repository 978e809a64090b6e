// Square matrices of any size, row by row.

/** Of a symmetric matrix. Undefined unless that is positive definite. */
export function invertDefinite(matrix: ArrayLike<number>): Float64Array | undefined {
  const size = Math.sqrt(matrix.length);
  const inverse = Float64Array.from(matrix);
  for (let k = 0; k < size; k++) {
    const pivot = inverse[k * size + k];
    if (!(pivot > 0)) return undefined;
    inverse[k * size + k] = 1;
    for (let j = 0; j < size; j++) inverse[k * size + j] /= pivot;
    for (let i = 0; i < size; i++) {
      if (i === k) continue;
      const factor = inverse[i * size + k];
      inverse[i * size + k] = 0;
      for (let j = 0; j < size; j++) inverse[i * size + j] -= factor * inverse[k * size + j];
    }
  }
  return inverse;
}

/** For six numbers, such as a twist or a wrench. `out` must not be `vector`. */
export function multiplySix(matrix: Float64Array, vector: Float64Array, out: Float64Array): void {
  for (let row = 0, at = 0; row < 6; row++, at += 6) {
    out[row] =
      matrix[at] * vector[0] +
      matrix[at + 1] * vector[1] +
      matrix[at + 2] * vector[2] +
      matrix[at + 3] * vector[3] +
      matrix[at + 4] * vector[4] +
      matrix[at + 5] * vector[5];
  }
}

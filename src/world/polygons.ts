import earcut from 'earcut';
import type { Mesh } from '../model/shapes.js';

/** A closed line, as x, y for each corner. */
export type Outline = readonly (readonly number[])[];

/** Twice the area, and negative if the outline runs clockwise. */
function outlineArea(outline: Outline): number {
  return outline.reduce((sum, [x, y], i) => {
    const [nextX, nextY] = outline[(i + 1) % outline.length];
    return sum + (x - nextX) * (y + nextY);
  }, 0);
}

function turnAt(outline: Outline, i: number): number {
  const [a, b, c] = [0, 1, 2].map((step) => outline[(i + step) % outline.length]);
  return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0]);
}

/** Counter-clockwise triangles, whose corners are numbered through all the outlines. */
function fill(outer: Outline, holes: readonly Outline[] = []): number[] {
  let count = outer.length;
  const starts = holes.map(({ length }) => (count += length) - length);
  return earcut([outer, ...holes].flat(2), starts, 2);
}

/** Whether the diagonal from the first corner lies inside, as it does in nearly every quad. */
function splitsAtFirst(v: ArrayLike<number>, [a, b, c, d]: readonly number[]): boolean {
  let [bb, bd, cc, cd] = [0, 0, 0, 0];
  for (let axis = 0; axis < 3; axis++) {
    const diagonal = v[3 * c + axis] - v[3 * a + axis];
    const toB = v[3 * b + axis] - v[3 * a + axis];
    const toD = v[3 * d + axis] - v[3 * a + axis];
    bb += toB * diagonal;
    bd += toB * toD;
    cc += diagonal * diagonal;
    cd += diagonal * toD;
  }
  return bb * cd >= bd * cc;
}

/** Appends the triangles of a flat face, which may be concave, and keeps the way it faces. */
export function addFace(
  triangles: number[],
  vertices: ArrayLike<number>,
  face: readonly number[],
): void {
  if (face.length > 4) {
    const views = [0, 1, 2].map((axis) =>
      face.map((corner) => [vertices[3 * corner + axis], vertices[3 * corner + ((axis + 1) % 3)]]),
    );
    const areas = views.map(outlineArea);
    const widest = areas.map(Math.abs).indexOf(Math.max(...areas.map(Math.abs)));
    if (widest >= 0 && face.some((_, i) => turnAt(views[widest], i) * areas[widest] < 0)) {
      const corners = fill(views[widest]);
      for (const corner of areas[widest] < 0 ? corners.reverse() : corners)
        triangles.push(face[corner]);
      return;
    }
  }
  const hub = face.length === 4 && !splitsAtFirst(vertices, face) ? 1 : 0;
  for (let i = hub + 2; i < hub + face.length; i++) {
    triangles.push(face[hub], face[i - 1], face[i % face.length]);
  }
}

/** Appends the triangles of a strip, or of a fan round the first corner. */
export function addRun(triangles: number[], kind: 'strip' | 'fan', run: ArrayLike<number>): void {
  for (let i = 2; i < run.length; i++) {
    if (kind === 'fan') triangles.push(run[0], run[i - 1], run[i]);
    else triangles.push(run[i - 2 + (i % 2)], run[i - 1 - (i % 2)], run[i]);
  }
}

function surrounds(outline: Outline, [x, y]: readonly number[]): boolean {
  const crossed = outline.filter(([x1, y1], i) => {
    const [x2, y2] = outline[(i + 1) % outline.length];
    return y1 > y !== y2 > y && x < x1 + ((y - y1) / (y2 - y1)) * (x2 - x1);
  });
  return crossed.length % 2 === 1;
}

/** Outlines raised from z = 0 into a closed solid. One inside another is a hole in it. */
export function prismMesh(outlines: readonly Outline[], height: number): Mesh {
  const shapes = outlines.map((outline) => {
    const around = outlines.filter((other) => other !== outline && surrounds(other, outline[0]));
    const isHole = around.length % 2 === 1;
    return {
      outline,
      around,
      isHole,
      turned: outlineArea(outline) < 0 === isHole ? outline : outline.toReversed(),
    };
  });
  const vertices: number[] = [];
  const triangles: number[] = [];
  for (const outer of shapes.filter(({ isHole }) => !isHole)) {
    const holes = shapes
      .filter(
        ({ around }) => around.length === outer.around.length + 1 && around.includes(outer.outline),
      )
      .map(({ turned }) => turned);
    // Each corner has its foot, and then its head.
    const first = vertices.length / 3;
    const cap = fill(outer.turned, holes).map((corner) => first + 2 * corner);
    for (const foot of cap) triangles.push(foot + 1);
    for (const foot of cap.reverse()) triangles.push(foot);
    for (const outline of [outer.turned, ...holes]) {
      const start = vertices.length / 3;
      outline.forEach(([x, y], i) => {
        const [foot, next] = [start + 2 * i, start + 2 * ((i + 1) % outline.length)];
        vertices.push(x, y, 0, x, y, height);
        triangles.push(foot, next, next + 1, foot, next + 1, foot + 1);
      });
    }
  }
  return { vertices: Float64Array.from(vertices), triangles: Uint32Array.from(triangles) };
}

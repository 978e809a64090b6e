import { join } from 'node:path';
import { Triangle, Vector3 } from 'three';
import { expect } from 'vitest';
import { loadWorld } from '../../src/formats/world/load-world.js';
import { scratchFolder } from './files.js';

export function facesOf({ vertices, triangles }) {
  const corner = (i) => new Vector3().fromArray(vertices, 3 * triangles[i]);
  return Array.from(
    { length: triangles.length / 3 },
    (_, i) => new Triangle(corner(3 * i), corner(3 * i + 1), corner(3 * i + 2)),
  );
}

export const areaOf = (mesh) => facesOf(mesh).reduce((sum, face) => sum + face.getArea(), 0);

/** Negative if the faces look inwards. */
export const volumeOf = (mesh) =>
  facesOf(mesh).reduce((sum, { a, b, c }) => sum + a.dot(b.cross(c)) / 6, 0);

/** @param box The least x, y and z, and then the greatest. */
export function expectBox(meshes, box, digits = 5) {
  const points = [meshes]
    .flat()
    .flatMap(facesOf)
    .flatMap(({ a, b, c }) => [a, b, c]);
  const corners = ['min', 'max'].flatMap((end) =>
    points.reduce((found, point) => found[end](point), points[0].clone()).toArray(),
  );
  expect(corners).toEqual(box.map((value) => expect.closeTo(value, digits)));
}

/** Loads the first of some files as a world. */
export function worldOf(files, options = {}) {
  return loadWorld(join(scratchFolder(files), Object.keys(files)[0]), options);
}

/** A box between two corners, as OBJ text that can follow other objects. */
export function objBox(name, low, high) {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map(
    (bits) => `v ${[0, 1, 2].map((axis) => ((bits >> axis) & 1 ? high : low)[axis]).join(' ')}`,
  );
  const faces = ['0231', '4576', '0154', '2673', '0462', '1375'].map(
    (face) => `f ${[...face].map((corner) => Number(corner) - 8).join(' ')}`,
  );
  return [`o ${name}`, ...corners, ...faces, ''].join('\n');
}

export const badInput = (pattern) => ({
  name: 'InputError',
  message: expect.stringMatching(pattern),
});

import { boxMesh } from '../src/world/primitives.js';
import type { Mesh } from '../src/model/shapes.js';

export type Point = readonly [x: number, y: number, z: number];

/** In a corner's number, bits 0 to 2 stand for the box's three edges. */
const BOX_TRIANGLES = boxMesh(1, 1, 1).triangles;

/** Gathers closed solids into one mesh. */
export class MeshBuilder {
  readonly #vertices: number[] = [];
  readonly #triangles: number[] = [];

  /** An upright box that stands on the point `foot`. */
  box([x, y, z]: Point, [length, width, height]: Point, yaw = 0): this {
    const [cos, sin] = [Math.cos(yaw) / 2, Math.sin(yaw) / 2];
    const along: Point = [length * cos, length * sin, 0];
    const across: Point = [-width * sin, width * cos, 0];
    return this.#prism([x, y, z], [x, y, z + height], along, across);
  }

  /** A square bar that is not upright. */
  bar(from: Point, to: Point, thickness: number): this {
    const [x, y, z] = to.map((end, axis) => end - from[axis]);
    const run = Math.hypot(x, y);
    const [left, top] = [thickness / 2 / run, thickness / 2 / run / Math.hypot(run, z)];
    const up: Point = [-x * z * top, -y * z * top, run * run * top];
    return this.#prism(from, to, [-y * left, x * left, 0], up);
  }

  /** A solid turned about the upright through `foot`. `outline` lists radius and height, upward. */
  lathe([x, y, z]: Point, outline: readonly (readonly number[])[], sides: number): this {
    const first = this.#vertices.length / 3;
    for (const [radius, height] of outline) {
      for (let side = 0; side < sides; side++) {
        const angle = (2 * Math.PI * side) / sides;
        this.#vertices.push(x + radius * Math.cos(angle), y + radius * Math.sin(angle), z + height);
      }
    }
    const top = first + (outline.length - 1) * sides;
    const hub = top + sides;
    this.#vertices.push(x, y, z + outline[0][1], x, y, z + outline[outline.length - 1][1]);
    for (let side = 0; side < sides; side++) {
      const next = (side + 1) % sides;
      this.#triangles.push(hub, first + next, first + side, hub + 1, top + side, top + next);
      for (let ring = first; ring < top; ring += sides) {
        this.#quad([ring + side, ring + next, ring + sides + next, ring + sides + side]);
      }
    }
    return this;
  }

  mesh(): Mesh {
    return {
      vertices: Float64Array.from(this.#vertices),
      triangles: Uint32Array.from(this.#triangles),
    };
  }

  #prism(from: Point, to: Point, a: Point, b: Point): this {
    const first = this.#vertices.length / 3;
    for (let corner = 0; corner < 8; corner++) {
      const end = corner & 4 ? to : from;
      for (let i = 0; i < 3; i++) {
        this.#vertices.push(end[i] + (corner & 1 ? a[i] : -a[i]) + (corner & 2 ? b[i] : -b[i]));
      }
    }
    for (const corner of BOX_TRIANGLES) this.#triangles.push(first + corner);
    return this;
  }

  #quad([a, b, c, d]: number[]): void {
    this.#triangles.push(a, b, c, a, c, d);
  }
}

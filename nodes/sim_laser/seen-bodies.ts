import { POSE_STRIDE } from '../../src/raycast/caster.js';
import {
  FIRST_MOVING_ID,
  type MovingSet,
  PLACEMENT_STRIDE,
} from '../../src/raycast/moving-objects.js';
import { type RayPattern, rayOrigins } from '../../src/raycast/pattern.js';
import { BODY_STRIDE, Surroundings } from '../../src/world/bodies.js';
import type { Mesh } from '../../src/world/world.js';

/** A world's shapes, in a row. */
interface Catalogue {
  readonly meshes: readonly Mesh[];
  /** How far each mesh reaches from its origin. */
  readonly radii: Float64Array;
  readonly indexById: ReadonlyMap<number, number>;
}

const catalogues = new WeakMap<Surroundings['shapes'], Catalogue>();

/** A cast has read its placements when it returns, so all sensors can take turns with these. */
let placements = new Float64Array();

function farthestPoint(points: ArrayLike<number>): number {
  let farthest = 0;
  for (let i = 0; i < points.length; i += 3) {
    farthest = Math.max(farthest, Math.hypot(points[i], points[i + 1], points[i + 2]));
  }
  return farthest;
}

function catalogue(shapes: Surroundings['shapes']): Catalogue {
  const meshes = [...shapes.values()].map(({ mesh }) => mesh);
  const made = {
    meshes,
    radii: Float64Array.from(meshes, ({ vertices }) => farthestPoint(vertices)),
    indexById: new Map([...shapes.keys()].map((id, index) => [id, index])),
  };
  catalogues.set(shapes, made);
  return made;
}

/** Copies no list of bodies that the next would replace before anything is cast. */
export class GlimpsedSurroundings extends Surroundings {
  readonly #isWanted: () => boolean;

  constructor(isWanted: () => boolean) {
    super();
    this.#isWanted = isWanted;
  }

  override setStates(states: Float64Array): void {
    // An empty list is not sent again on every tick.
    if (states.length === 0 || this.#isWanted()) super.setStates(states);
  }
}

/** The bodies within one sensor's range, as its caster takes them. */
export class SeenBodies implements MovingSet {
  meshes: readonly Mesh[] = [];
  count = 0;
  readonly #surroundings: Surroundings;
  readonly #reach: number;

  constructor(surroundings: Surroundings, pattern: RayPattern) {
    this.#surroundings = surroundings;
    this.#reach = pattern.rangeMax + farthestPoint(rayOrigins(pattern));
  }

  get placements(): Float64Array {
    return placements;
  }

  /** Call it just before each cast, with the sensor's pose, or with both ends of its sweep. */
  gather(poses: Float64Array): void {
    const { states, count, shapes } = this.#surroundings;
    this.count = 0;
    if (count === 0) return;
    if (placements.length < count * PLACEMENT_STRIDE)
      placements = new Float64Array(2 * count * PLACEMENT_STRIDE);
    const out = placements;
    const { meshes, radii, indexById } = catalogues.get(shapes) ?? catalogue(shapes);
    const end = poses.length - POSE_STRIDE;
    const reach =
      this.#reach + Math.abs(poses[end] - poses[0]) + Math.abs(poses[end + 1] - poses[1]);
    let to = 0;
    for (let at = 0; at < count * BODY_STRIDE; at += BODY_STRIDE) {
      const index = indexById.get(states[at + 1] | 0);
      if (index === undefined) continue;
      const dx = states[at + 2] - poses[0];
      const dy = states[at + 3] - poses[1];
      const limit = reach + radii[index];
      const near = dx * dx + dy * dy <= limit * limit;
      if (!near || !Number.isFinite(states[at + 4] + states[at + 5])) continue;
      out[to] = FIRST_MOVING_ID + states[at];
      out[to + 1] = index;
      out[to + 2] = states[at + 2];
      out[to + 3] = states[at + 3];
      out[to + 4] = states[at + 4];
      out[to + 7] = Math.sin(states[at + 5] / 2);
      out[to + 8] = Math.cos(states[at + 5] / 2);
      to += PLACEMENT_STRIDE;
    }
    this.meshes = meshes;
    this.count = to / PLACEMENT_STRIDE;
  }
}

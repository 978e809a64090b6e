import type { VehicleModel } from '../../../model/vehicle.js';
import { BODY_STRIDE, type Surroundings } from '../../../world/bodies.js';
import { NearbyTriangles, sharedTriangles, type TriangleSet } from '../../../world/triangle-set.js';
import { fillWithSpheres, findFixedSolids } from '../../../world/vehicle-space.js';
import type { WorldModel } from '../../../world/world.js';
import type { ScenarioRobot } from '../../run/run-context.js';

const UNMOVED = [0, 0, 0, 0];

/** Measures in space, from the spheres that a vehicle collides with. All bodies are taken as level. */
export class VehicleClearanceGauge {
  isToBody = false;

  readonly #spheres: ReturnType<typeof fillWithSpheres>;
  readonly #near = new NearbyTriangles();
  readonly #centre = new Float64Array(3);
  readonly #point = new Float64Array(3);

  constructor(
    readonly vehicle: VehicleModel,
    readonly truth: ScenarioRobot['truth'],
    readonly world: WorldModel,
    readonly surroundings: Surroundings,
  ) {
    this.#spheres = fillWithSpheres(vehicle);
  }

  /** Metres, from 0 to `limit`. */
  measure(limit: number): number {
    const { floor, triangles } = findFixedSolids(this.world);
    const { states, count, shapes } = this.surroundings;
    const overFloor = this.truth.z + this.vehicle.bottom - floor;
    const toFixed = this.#measureTo(triangles, UNMOVED, Math.min(limit, overFloor));
    let least = toFixed;
    for (let at = 0; at < count * BODY_STRIDE; at += BODY_STRIDE) {
      const mesh = shapes.get(states[at + 1])?.mesh;
      if (mesh) least = this.#measureTo(sharedTriangles(mesh), states.subarray(at + 2), least);
    }
    this.isToBody = least < toFixed;
    return Math.max(least, 0);
  }

  /** @param place Of the triangles: x, y, z and yaw. */
  #measureTo(triangles: TriangleSet, place: ArrayLike<number>, limit: number): number {
    const { truth } = this;
    const { centres, radius, reach } = this.#spheres;
    const [near, centre, point] = [this.#near, this.#centre, this.#point];
    const [east, north] = [truth.x - place[0], truth.y - place[1]];
    near.centre[0] = east * Math.cos(place[3]) + north * Math.sin(place[3]);
    near.centre[1] = north * Math.cos(place[3]) - east * Math.sin(place[3]);
    near.centre[2] = truth.z - place[2];
    near.range = reach + limit;
    triangles.collect(near);
    const [cos, sin] = [Math.cos(truth.yaw - place[3]), Math.sin(truth.yaw - place[3])];
    let least = limit;
    for (let at = 0; at < centres.length; at += 3) {
      centre[0] = near.centre[0] + cos * centres[at] - sin * centres[at + 1];
      centre[1] = near.centre[1] + sin * centres[at] + cos * centres[at + 1];
      centre[2] = near.centre[2] + centres[at + 2];
      for (let i = 0; i < near.count; i++) {
        triangles.findNearest(near.items[i], centre, point);
        let square = 0;
        for (let axis = 0; axis < 3; axis++) square += (point[axis] - centre[axis]) ** 2;
        least = Math.min(least, Math.sqrt(square) - radius);
      }
    }
    return least;
  }
}

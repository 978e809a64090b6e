// The part of a scene that one sensor sees, and the surfaces that its rays' ids stand for.
import type { RangeSensorSpec } from '../model/range-sensor.js';
import { NO_HIT } from '../raycast/caster.js';
import { FIRST_MOVING_ID, type MovingSet, PLACEMENT_STRIDE } from '../raycast/moving-objects.js';
import type { SurfaceMaterial } from '../model/appearance.js';
import type { Mesh } from '../model/shapes.js';
import { FIRST_OBJECT_ID, type Scene, WALLS_ID } from '../world/scene.js';

const narrowed = new WeakMap<Scene, Map<string, Scene>>();

/** Sensors that see the same things get the same Scene, and so share what is built on it. */
export function visibleScene(
  scene: Scene,
  { sees, visibilityMask = ~0 }: Pick<RangeSensorSpec, 'sees' | 'visibilityMask'>,
): Scene {
  const { objects: visuals = [], collisions } = scene;
  const objects =
    sees === 'collisions' && collisions
      ? collisions
      : visuals.filter(({ visibilityFlags = ~0 }) => visibilityFlags & visibilityMask);
  if (objects !== collisions && objects.length === visuals.length) return scene;
  const key = objects === collisions ? 'collisions' : `${visibilityMask}`;
  const known = narrowed.get(scene) ?? new Map<string, Scene>();
  const seen = known.get(key) ?? { ...scene, objects };
  narrowed.set(scene, known.set(key, seen));
  return seen;
}

/** Whether any fixed surface has a lidar intensity of its own. */
export function hasIntensities({ objects = [] }: Scene): boolean {
  return objects.some(({ paint }) => paint?.materials.some((one) => one.intensity !== undefined));
}

const PLAIN: SurfaceMaterial = {};

/** Finds what a ray hit. */
export class SceneView {
  /** Of the last `find`. A wall has none. */
  mesh: Mesh | undefined;
  /** Where that mesh's pose begins in `moving.placements`, or -1 for a fixed one. */
  poseAt = -1;

  constructor(
    readonly scene: Scene,
    readonly moving?: MovingSet,
  ) {}

  find(objectId: number, faceId: number): SurfaceMaterial {
    const { moving } = this;
    this.poseAt = -1;
    this.mesh =
      objectId === WALLS_ID || objectId >= FIRST_MOVING_ID
        ? undefined
        : this.scene.objects?.[objectId - FIRST_OBJECT_ID];
    if (moving && objectId >= FIRST_MOVING_ID && objectId !== NO_HIT) {
      for (let at = 0; at < moving.count * PLACEMENT_STRIDE; at += PLACEMENT_STRIDE) {
        if (moving.placements[at] !== objectId) continue;
        this.mesh = moving.meshes[moving.placements[at + 1]];
        this.poseAt = at + 2;
        break;
      }
    }
    const paint = this.mesh?.paint;
    return paint?.materials[paint.faces?.[faceId] ?? 0] ?? PLAIN;
  }
}

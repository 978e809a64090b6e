import type { Mesh } from '../../model/shapes.js';
import { FIRST_OBJECT_ID, type Scene, WALLS_ID } from '../../world/scene.js';
import { POSE_STRIDE } from '../caster.js';
import { type MovingSet, PLACEMENT_STRIDE } from '../moving-objects.js';
import { type Body, FIXED } from './frame.js';
import { buildShape, type Shape, wallMesh } from './shape.js';

/** Remembers what `build` made of each key, for as long as the key lives. */
export function cached<Key extends object, Value>(build: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, build(key));
    return values.get(key) as Value;
  };
}

const shapeOfWalls = cached((scene: Scene) => buildShape([wallMesh(scene)]));
const shapeOfObjects = cached((scene: Scene) => buildShape(scene.objects ?? []));
const shapeOfMesh = cached((mesh: Mesh) => buildShape([mesh]));
/** The placements of the walls and of the fixed objects. */
const IN_PLACE = Float64Array.from(
  [WALLS_ID, FIRST_OBJECT_ID].flatMap((id) => [id, 0, 0, 0, 0, 0, 0, 0, 1]),
);

/** All that a caster sees. Once the number of bodies is steady, it allocates nothing. */
export class Bodies {
  readonly #scene: Scene;
  readonly #moving: MovingSet | undefined;
  readonly #list: Body[] = [];
  #count = 0;

  constructor(scene: Scene, moving?: MovingSet) {
    this.#scene = scene;
    this.#moving = moving;
  }

  /**
   * The next call reuses the list.
   * @param withWalls Level fans have a quicker way to see walls, and do not need them as triangles.
   */
  now(withWalls: boolean): readonly Body[] {
    this.#count = 0;
    if (withWalls) this.#add(shapeOfWalls(this.#scene), IN_PLACE, 0, FIXED);
    this.#add(shapeOfObjects(this.#scene), IN_PLACE, PLACEMENT_STRIDE, FIXED);
    if (this.#moving) this.#addMoving(this.#moving);
    this.#list.length = this.#count;
    return this.#list;
  }

  #addMoving({ meshes, placements, groups, count }: MovingSet): void {
    for (let i = 0, at = 0; i < count; i++, at += PLACEMENT_STRIDE) {
      this.#add(shapeOfMesh(meshes[placements[at + 1]]), placements, at, groups?.[i] ?? 0);
    }
  }

  #add(shape: Shape | undefined, placements: Float64Array, at: number, group: number): void {
    if (!shape) return;
    const body = (this.#list[this.#count++] ??= {
      shape,
      pose: new Float64Array(POSE_STRIDE),
      id: 0,
      group,
    });
    body.shape = shape;
    body.group = group;
    body.id = placements[at];
    for (let i = 0; i < POSE_STRIDE; i++) body.pose[i] = placements[at + 2 + i];
  }
}

// Bodies are what can move, come and go: robots, obstacles and doors.
import { PlanarMove } from '../math/planar-move.js';
import type { Pose2D, Pose3D, Quaternion, Twist2D } from '../math/pose.js';
import { copyPose, POSE_STRIDE } from '../math/pose7.js';
import { poseFromTransform, transformFromPose7 } from '../math/transform.js';
import type { Mesh } from '../model/shapes.js';

/** Metres, in the body's own frame. */
export interface BodyShape {
  /** What rays hit. */
  readonly mesh: Mesh;
  /** What robots bump into, from above: x1, y1, x2, y2 for each segment. Empty for a disc. */
  readonly outline: Float64Array;
  /** Of that disc, or of the least one about the origin that holds the outline. */
  readonly radius: number;
  /** The least and the greatest z. */
  readonly bottom: number;
  readonly top: number;
  /** Whether it is a robot's, which may be closing the same gap as another. */
  readonly drives: boolean;
}

/** A link of a body that has joints. */
export interface BodyLink {
  readonly name: string;
  readonly shape: BodyShape;
  /** In the body's frame, as 7 numbers. Its physics updates them in place. */
  readonly pose: Float64Array;
}

/** The shapes of links have the ids from here on, above those of any body. */
const FIRST_LINK_SHAPE = 1_000_000;

/** An upright body's pose. */
export interface BodyPose extends Pose2D {
  z: number;
}

/** Numbers in a twist: m/s along the body's own x, y and z, then rad/s about them. */
export const TWIST_STRIDE = 6;

/** Numbers for each body in a list of states: its id, its shape's id, x, y, z and yaw. */
export const BODY_STRIDE = 6;

/** The bodies around a robot, from above. One whose shape is not known yet is passed over. */
export class Surroundings {
  shapes: ReadonlyMap<number, BodyShape> = new Map();
  /** The first `count` bodies are in use. */
  states = new Float64Array();
  count = 0;
  /** Metres from the robot's origin within which they are looked for. */
  reach = 0;

  /** Copies the states. */
  setStates(states: Float64Array): void {
    if (states.length > this.states.length) this.states = new Float64Array(2 * states.length);
    this.states.set(states);
    this.count = Math.floor(states.length / BODY_STRIDE);
  }
}

/** One row of a `BodyTable`. It holds no numbers of its own. */
export class Body implements BodyPose, Twist2D {
  /** Its row, while it is in the table. Rays that hit it report this too. */
  id = -1;
  /** If it has any, rays and the 3D view see these in place of its shape. `setLinks` changes them. */
  links: readonly BodyLink[] = [];
  /** Where its pose and its twist begin. With these the getters are short enough that V8 always inlines them, and so boxes no number. */
  poseAt = 0;
  twistAt = 0;

  /** @param group Bodies of different groups neither see nor touch each other. */
  constructor(
    readonly table: BodyTable,
    public shape: BodyShape,
    readonly group = 0,
  ) {}

  get x(): number {
    return this.table.poses[this.poseAt];
  }

  get y(): number {
    return this.table.poses[this.poseAt + 1];
  }

  get z(): number {
    return this.table.poses[this.poseAt + 2];
  }

  get yaw(): number {
    return this.table.yaws[this.id];
  }

  get vx(): number {
    return this.table.twists[this.twistAt];
  }

  get vy(): number {
    return this.table.twists[this.twistAt + 1];
  }

  get vz(): number {
    return this.table.twists[this.twistAt + 2];
  }

  get wx(): number {
    return this.table.twists[this.twistAt + 3];
  }

  get wy(): number {
    return this.table.twists[this.twistAt + 4];
  }

  get wz(): number {
    return this.table.twists[this.twistAt + 5];
  }

  get isUpright(): boolean {
    const { poses } = this.table;
    return poses[this.poseAt + 3] === 0 && poses[this.poseAt + 4] === 0;
  }

  /** It allocates, so the step reads the table. */
  get pose(): Pose3D {
    const { x, y, z, yaw } = this;
    if (this.isUpright) return { x, y, z, roll: 0, pitch: 0, yaw };
    return poseFromTransform(transformFromPose7(this.table.poses.subarray(this.poseAt)));
  }

  /** Writes its roll and pitch: the rotation that is left once its yaw is taken out. */
  readTilt(out: Quaternion): void {
    if (this.isUpright) {
      out.x = out.y = out.z = 0;
      out.w = 1;
      return;
    }
    const { poses, yaws } = this.table;
    const at = this.poseAt;
    const sin = Math.sin(yaws[this.id] / 2);
    const cos = Math.cos(yaws[this.id] / 2);
    out.x = cos * poses[at + 3] + sin * poses[at + 4];
    out.y = cos * poses[at + 4] - sin * poses[at + 3];
    out.z = cos * poses[at + 5] - sin * poses[at + 6];
    out.w = cos * poses[at + 6] + sin * poses[at + 5];
  }

  /** Takes a pose of 7 numbers. */
  setPose7(from: Float64Array, at = 0): void {
    copyPose(from, at, this.table.poses, this.poseAt);
    const x = from[at + 3];
    const y = from[at + 4];
    const z = from[at + 5];
    const w = from[at + 6];
    this.table.yaws[this.id] = Math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z));
  }

  /** Takes a twist of 6 numbers, along its own axes. */
  setTwist6(from: Float64Array, at = 0): void {
    const { twists } = this.table;
    for (let i = 0; i < TWIST_STRIDE; i++) twists[this.twistAt + i] = from[at + i];
  }

  /** Stands it upright there. */
  setPose({ x, y, z, yaw }: Readonly<BodyPose>): void {
    this.takePose(Object.assign(new PlanarMove(), { x, y, z, yaw }));
  }

  setTwist({ vx, vy, wz }: Readonly<Twist2D>): void {
    this.takeTwist(Object.assign(new PlanarMove(), { vx, vy, wz }));
  }

  /** This and the next are for the step. They take one class, since V8 boxes numbers that it reads from many. */
  takePose(pose: PlanarMove): void {
    const { poses, yaws } = this.table;
    const at = this.poseAt;
    poses[at] = pose.x;
    poses[at + 1] = pose.y;
    poses[at + 2] = pose.z;
    poses[at + 3] = poses[at + 4] = 0;
    poses[at + 5] = Math.sin(pose.yaw / 2);
    poses[at + 6] = Math.cos(pose.yaw / 2);
    yaws[this.id] = pose.yaw;
  }

  takeTwist(twist: PlanarMove): void {
    const { twists } = this.table;
    const at = this.twistAt;
    twists[at] = twist.vx;
    twists[at + 1] = twist.vy;
    twists[at + 2] = twists[at + 3] = twists[at + 4] = 0;
    twists[at + 5] = twist.wz;
  }

  /** Its pose, its twist and its yaw. */
  save(): Float64Array {
    const { poses, twists } = this.table;
    return Float64Array.of(
      ...poses.subarray(this.poseAt, this.poseAt + POSE_STRIDE),
      ...twists.subarray(this.twistAt, this.twistAt + TWIST_STRIDE),
      this.yaw,
    );
  }

  restore(saved: Float64Array): void {
    const { poses, twists, yaws } = this.table;
    poses.set(saved.subarray(0, POSE_STRIDE), this.poseAt);
    twists.set(saved.subarray(POSE_STRIDE, -1), this.twistAt);
    yaws[this.id] = saved[saved.length - 1];
  }
}

function grown(numbers: Float64Array, length: number): Float64Array<ArrayBuffer> {
  const more = new Float64Array(length);
  more.set(numbers);
  return more;
}

/** Where every body is and how it moves, by its id. Adding a body may replace the arrays. */
export class BodyTable {
  /** In the world. A robot's is that of the floor beneath its `base_link`. */
  poses = new Float64Array();
  twists = new Float64Array();
  /** Each pose's heading, in radians. A quaternion would give it back rounded. */
  yaws = new Float64Array();
  /** Changes when a body comes, goes or takes another shape. */
  version = 0;

  readonly #rows: (Body | undefined)[] = [];
  #listed:
    { bodies: Body[]; shapes: Map<number, BodyShape>; ids: Map<BodyShape, number> } | undefined;

  /** By rising id. */
  get bodies(): readonly Body[] {
    return (this.#listed ?? this.#list()).bodies;
  }

  /** Those in use. A shape has the id of its first body, so the ids do not depend on the past. */
  get shapes(): ReadonlyMap<number, BodyShape> {
    return (this.#listed ?? this.#list()).shapes;
  }

  shapeId({ shape }: Body | BodyLink): number {
    return (this.#listed ?? this.#list()).ids.get(shape) ?? -1;
  }

  has(body: Body): boolean {
    return this.#rows[body.id] === body;
  }

  /** The lowest id from `first` on that no body has. */
  freeId(first = 0): number {
    let id = first;
    while (this.#rows[id]) id++;
    return id;
  }

  /** At rest. */
  add(body: Body, pose: Readonly<BodyPose>, id = this.freeId()): Body {
    if (id >= this.yaws.length) {
      this.poses = grown(this.poses, 2 * (id + 1) * POSE_STRIDE);
      this.twists = grown(this.twists, 2 * (id + 1) * TWIST_STRIDE);
      this.yaws = grown(this.yaws, 2 * (id + 1));
    }
    Object.assign(body, { id, poseAt: POSE_STRIDE * id, twistAt: TWIST_STRIDE * id });
    this.#rows[id] = body;
    body.setPose(pose);
    this.twists.fill(0, TWIST_STRIDE * id, TWIST_STRIDE * (id + 1));
    this.#change();
    return body;
  }

  remove(body: Body): void {
    if (!this.has(body)) return;
    this.#rows[body.id] = undefined;
    this.#change();
  }

  reshape(body: Body, shape: BodyShape): void {
    if (body.shape === shape) return;
    body.shape = shape;
    this.#change();
  }

  setLinks(body: Body, links: readonly BodyLink[]): void {
    body.links = links;
    this.#change();
  }

  #change(): void {
    this.version++;
    this.#listed = undefined;
  }

  #list(): { bodies: Body[]; shapes: Map<number, BodyShape>; ids: Map<BodyShape, number> } {
    const bodies = this.#rows.filter((body) => body !== undefined);
    const ids = new Map<BodyShape, number>();
    for (const { id, shape } of bodies) if (!ids.has(shape)) ids.set(shape, id);
    for (const { shape } of bodies.flatMap(({ links }) => links))
      if (!ids.has(shape)) ids.set(shape, FIRST_LINK_SHAPE + ids.size);
    const shapes = new Map([...ids].map(([shape, id]) => [id, shape]));
    return (this.#listed = { bodies, shapes, ids });
  }
}

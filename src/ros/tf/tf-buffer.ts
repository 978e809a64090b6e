// A transform tree over time, by tf2's rules but for two. Beyond either end of a link's history it
// gives the pose at that end, and a stamp that steps back means that somebody set the clock.
import { quat, vec3 } from 'gl-matrix';
import { copyPose, interpolatePoses, multiplyPoses, POSE_STRIDE } from '../../math/pose7.js';
import type { Quaternion } from '../../math/pose.js';
import type { TransformStamped, Vector3 } from '../../runtime/messages.js';
import { stampSeconds } from '../../runtime/stamps.js';

export const KEPT_SECONDS = 10;
const MAX_SAMPLES = 4096;
const MAX_FRAMES = 50_000;
/** A longer chain is a loop. */
const MAX_LINKS = 100;
/** How far from 1 a quaternion's squared length may be. */
const UNIT_TOLERANCE = 0.01;
/** A sample is a pose and then its stamp. */
const STRIDE = POSE_STRIDE + 1;
const NO_MOTION = Float64Array.of(0, 0, 0, 0, 0, 0, 1);

export function frameName(id: string): string {
  return id.startsWith('/') ? id.slice(1) : id;
}

/** Recent poses, by their stamps in seconds. */
export class PoseTrack {
  /** The stamp of the last to be added. */
  newest = -Infinity;
  readonly #keptSeconds: number;
  #samples = new Float64Array(2 * STRIDE);
  /** Offsets into `#samples`: of the oldest, and past the newest. */
  #start = 0;
  #end = 0;

  constructor(keptSeconds = KEPT_SECONDS) {
    this.#keptSeconds = keptSeconds;
  }

  /** Returns false for a pose that is not finite, or whose quaternion is no rotation. */
  add(stamp: number, { x, y, z }: Readonly<Vector3>, turn: Readonly<Quaternion>): boolean {
    const square = turn.x ** 2 + turn.y ** 2 + turn.z ** 2 + turn.w ** 2;
    if (!Number.isFinite(stamp + x + y + z) || !(Math.abs(square - 1) < UNIT_TOLERANCE))
      return false;
    const at = this.#makeRoom(stamp);
    const samples = this.#samples;
    const scale = 1 / Math.sqrt(square);
    samples[at] = x;
    samples[at + 1] = y;
    samples[at + 2] = z;
    samples[at + 3] = scale * turn.x;
    samples[at + 4] = scale * turn.y;
    samples[at + 5] = scale * turn.z;
    samples[at + 6] = scale * turn.w;
    samples[at + POSE_STRIDE] = this.newest = stamp;
    return true;
  }

  /** Only once it has a pose. */
  at(stamp: number, out: Float64Array): Float64Array {
    const samples = this.#samples;
    let from = this.#end - STRIDE;
    while (from > this.#start && samples[from + POSE_STRIDE] > stamp) from -= STRIDE;
    const to = from + STRIDE;
    const before = samples[from + POSE_STRIDE];
    if (to === this.#end || stamp <= before) copyPose(samples, from, out, 0);
    else {
      const share = (stamp - before) / (samples[to + POSE_STRIDE] - before);
      interpolatePoses(samples, from, to, share, out, 0);
    }
    return out;
  }

  /** Returns the offset for a sample with this stamp. */
  #makeRoom(stamp: number): number {
    if (stamp === this.newest) return this.#end - STRIDE;
    if (stamp < this.newest) this.#start = this.#end = 0;
    const old = this.#samples;
    const since = stamp - this.#keptSeconds;
    if (this.#end - this.#start >= MAX_SAMPLES * STRIDE) this.#start += STRIDE;
    while (this.#start < this.#end && old[this.#start + POSE_STRIDE] < since) this.#start += STRIDE;
    if (this.#end === old.length) {
      if (2 * this.#start >= old.length) old.copyWithin(0, this.#start);
      else (this.#samples = new Float64Array(2 * old.length)).set(old.subarray(this.#start));
      this.#end -= this.#start;
      this.#start = 0;
    }
    return (this.#end += STRIDE) - STRIDE;
  }
}

/** Where one frame is in another. Both its times are Infinity if only static links join them. */
export class Lookup {
  readonly pose = new Float64Array(POSE_STRIDE);
  /** The stamp that it holds for, in seconds: the newest of the first link that moves. */
  stamp = 0;
  /** The newest stamp that all its links have reached: tf2's latest common time. */
  complete = 0;
}

interface Link {
  readonly parent: string;
  readonly isStatic: boolean;
  readonly track: PoseTrack;
}

export class TfBuffer {
  /** By child. */
  readonly #links = new Map<string, Link>();
  readonly #keptSeconds: number;
  readonly #link = new Float64Array(POSE_STRIDE);
  readonly #product = new Float64Array(POSE_STRIDE);
  readonly #source = new Float64Array(POSE_STRIDE);
  readonly #target = new Float64Array(POSE_STRIDE);

  /** @param keptSeconds With 0, it keeps only the latest of each link. */
  constructor(keptSeconds = KEPT_SECONDS) {
    this.#keptSeconds = keptSeconds;
  }

  /** It passes over what tf2 refuses: a bad pose, an unnamed frame, or one that is its own parent. */
  add({ header, child_frame_id, transform }: TransformStamped, isStatic: boolean): void {
    const parent = frameName(header.frame_id);
    const child = frameName(child_frame_id);
    const known = this.#links.get(child);
    if (!parent || !child || parent === child) return;
    if (!known && this.#links.size >= MAX_FRAMES) return;
    const isSame = known?.parent === parent && known.isStatic === isStatic;
    const track = isSame ? known.track : new PoseTrack(this.#keptSeconds);
    const stamp = isStatic ? 0 : stampSeconds(header.stamp);
    if (track.add(stamp, transform.translation, transform.rotation) && !isSame)
      this.#links.set(child, { parent, isStatic, track });
  }

  parent(frame: string): string | undefined {
    return this.#links.get(frameName(frame))?.parent;
  }

  /** The top of a frame's tree. */
  root(frame: string): string {
    let at = frameName(frame);
    for (let count = 0; count < MAX_LINKS; count++) at = this.parent(at) ?? at;
    return at;
  }

  /** Where `source` is in `target`. Undefined if no chain joins them. */
  lookup(target: string, source: string, out = new Lookup()): Lookup | undefined {
    const to = frameName(target);
    const from = frameName(source);
    const top = this.#commonAncestor(to, from);
    if (top === undefined) return undefined;
    out.stamp = out.complete = Infinity;
    if (top === to) {
      this.#climb(from, top, out, out.pose);
      return out;
    }
    this.#climb(from, top, out, this.#source);
    this.#climb(to, top, out, this.#target);
    const [shift, turn] = [this.#target.subarray(0, 3), this.#target.subarray(3)];
    vec3.transformQuat(shift, vec3.negate(shift, shift), quat.conjugate(turn, turn));
    multiplyPoses(this.#target, 0, this.#source, out.pose, 0);
    return out;
  }

  #commonAncestor(a: string, b: string): string | undefined {
    let top: string | undefined = a;
    for (let i = 0; top !== undefined && i < MAX_LINKS; i++, top = this.parent(top)) {
      let at: string | undefined = b;
      for (let j = 0; at !== undefined && j < MAX_LINKS; j++, at = this.parent(at))
        if (at === top) return top;
    }
    return undefined;
  }

  /** Writes where a frame is in one above it, and notes the times of the links between. */
  #climb(frame: string, top: string, times: Lookup, out: Float64Array): void {
    out.set(NO_MOTION);
    for (let at = frame; at !== top;) {
      const { parent, isStatic, track } = this.#links.get(at) as Link;
      if (!isStatic) {
        if (times.stamp === Infinity) times.stamp = track.newest;
        times.complete = Math.min(times.complete, track.newest);
      }
      multiplyPoses(track.at(times.stamp, this.#link), 0, out, this.#product, 0);
      out.set(this.#product);
      at = parent;
    }
  }
}

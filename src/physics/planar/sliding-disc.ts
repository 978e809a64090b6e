import { ContactPlanes, type Step } from '../../world/contact-planes.js';
import { NearbyWalls, NearestPoint, Segment } from '../../world/wall-grid.js';
import type { Scene } from '../../world/scene.js';
import { Contact } from '../contact.js';
import {
  type Collider,
  type ColliderMemory,
  LOOKAHEAD,
  MAX_STRIDES,
  type MovingPoint,
  RELEASE_GAP,
  STRIDE_RADII,
} from './collider.js';
import type { Fence } from './fences.js';
import type { NearbyBodies } from './nearby-bodies.js';

/**
 * A disc that slides along walls without friction.
 *
 * The distance to a segment is convex, so a step that stays behind the segment's tangent plane is
 * clear of it all the way, however long the step. A disc that starts too near a wall is not
 * pushed out, but can get no nearer.
 */
export class SlidingDisc implements Collider {
  readonly contact = new Contact();

  #walls: NearbyWalls;
  readonly #bodies: NearbyBodies | undefined;
  readonly #radius: number;
  readonly #planes = new ContactPlanes();
  readonly #stride: Step = { dx: 0, dy: 0 };
  readonly #nearest = new NearestPoint();
  /** While the centre is less than `#freeRange` from here, the disc touches nothing. */
  #freeX = 0;
  #freeY = 0;
  #freeRange = 0;
  /** Whether this move presses a wall, and the one that it presses hardest. */
  #pressing = false;
  readonly #pressedWall = new Segment();
  /** Set if that wall is a fence. */
  #pressedFence: Fence | undefined;
  /** How far the whole move would have gone towards that wall. */
  #pressedDepth = 0;

  constructor(scene: Scene, radius: number, bodies?: NearbyBodies) {
    this.#walls = new NearbyWalls(scene, bodies);
    this.#bodies = bodies;
    this.#radius = radius;
  }

  setScene(scene: Scene): void {
    this.#walls = new NearbyWalls(scene, this.#bodies);
    this.release();
  }

  release(): void {
    this.contact.touching = false;
    this.#freeRange = 0;
  }

  save(): ColliderMemory {
    return [{ ...this.contact }, this.#freeX, this.#freeY, this.#freeRange, this.#pressedDepth];
  }

  restore([contact, ...freeSpace]: ColliderMemory): void {
    Object.assign(this.contact, contact);
    [this.#freeX, this.#freeY, this.#freeRange, this.#pressedDepth] = freeSpace;
  }

  move(centre: MovingPoint, dt: number): void {
    if (!this.#bodies?.any && this.#staysFree(centre)) {
      centre.x += centre.dx;
      centre.y += centre.dy;
      this.contact.touching = false;
    } else {
      this.#slide(centre, dt);
    }
  }

  #staysFree({ x, y, dx, dy }: MovingPoint): boolean {
    const fromX = x - this.#freeX;
    const fromY = y - this.#freeY;
    const start = fromX * fromX + fromY * fromY;
    const end = (fromX + dx) * (fromX + dx) + (fromY + dy) * (fromY + dy);
    return Math.max(start, end) < this.#freeRange * this.#freeRange;
  }

  #slide(centre: MovingPoint, dt: number): void {
    const { x, y, dx, dy } = centre;
    const stride = this.#stride;
    const needed = Math.ceil(Math.sqrt(dx * dx + dy * dy) / (this.#radius * STRIDE_RADII));
    const strides = Math.max(1, Math.min(needed, MAX_STRIDES));
    this.#pressing = false;
    if (this.#bodies?.touching) this.contact.touching = true;
    for (let i = 0; i < strides; i++) {
      stride.dx = dx / strides;
      stride.dy = dy / strides;
      this.#findPlanes(centre);
      this.#addFences(centre);
      const blocked = this.#planes.constrain(stride);
      if (blocked || this.contact.touching) this.#findPressedWall(centre);
      centre.x += stride.dx;
      centre.y += stride.dy;
    }
    this.#describeContact(centre);
    this.contact.speed = this.#pressedDepth / dt;
    if (!this.contact.touching) return;
    centre.dx = centre.x - x;
    centre.dy = centre.y - y;
  }

  /** Lists the walls that the next stride could reach, and measures the free space on the way. */
  #findPlanes(centre: MovingPoint): void {
    const walls = this.#walls;
    const { x, y } = centre;
    const reach = Math.abs(this.#stride.dx) + Math.abs(this.#stride.dy) + RELEASE_GAP;
    let leastGap = this.contact.touching ? reach : reach + LOOKAHEAD;
    walls.range = this.#radius + leastGap;
    walls.collect(centre);
    this.#planes.count = 0;
    for (let wall = 0; wall < walls.count; wall++) {
      this.#nearest.find(walls.items[wall], centre);
      const awayX = x - this.#nearest.x;
      const awayY = y - this.#nearest.y;
      const distance = Math.sqrt(awayX * awayX + awayY * awayY);
      const gap = Math.max(distance - this.#radius, 0);
      leastGap = Math.min(leastGap, gap);
      if (gap > reach || distance === 0) continue;
      const plane = this.#planes.add();
      plane.wall = wall;
      plane.nx = awayX / distance;
      plane.ny = awayY / distance;
      plane.gap = gap;
    }
    this.#freeX = x;
    this.#freeY = y;
    this.#freeRange = Math.max(leastGap - RELEASE_GAP, 0);
  }

  #addFences({ x, y }: MovingPoint): void {
    const fences = this.#bodies?.fences;
    for (let i = 0; fences && i < fences.count; i++) {
      const { nx, ny, limit } = fences.items[i];
      const plane = this.#planes.add();
      plane.wall = this.#walls.count + i;
      plane.nx = nx;
      plane.ny = ny;
      plane.gap = Math.max(nx * x + ny * y - limit, 0);
    }
  }

  #findPressedWall({ dx, dy }: MovingPoint): void {
    const { items, count } = this.#planes;
    const stride = this.#stride;
    let deepest = -Infinity;
    for (let i = 0; i < count; i++) {
      const { wall, nx, ny, gap } = items[i];
      const depth = -(nx * dx + ny * dy);
      if (depth <= deepest || gap + nx * stride.dx + ny * stride.dy > RELEASE_GAP) continue;
      deepest = depth;
      this.#pressing = true;
      const fence = wall - this.#walls.count;
      this.#pressedFence = fence < 0 ? undefined : this.#bodies?.fences.items[fence];
      if (fence < 0) this.#pressedWall.copy(this.#walls.items[wall]);
      this.#pressedDepth = Math.max(depth, 0);
    }
  }

  #describeContact(centre: MovingPoint): void {
    const contact = this.contact;
    contact.touching = this.#pressing;
    if (!contact.touching) return;
    const fence = this.#pressedFence;
    if (fence) {
      contact.normalX = fence.nx;
      contact.normalY = fence.ny;
      contact.x = centre.x - fence.nx * this.#radius;
      contact.y = centre.y - fence.ny * this.#radius;
      return;
    }
    this.#nearest.find(this.#pressedWall, centre);
    contact.x = this.#nearest.x;
    contact.y = this.#nearest.y;
    const awayX = centre.x - contact.x;
    const awayY = centre.y - contact.y;
    const distance = Math.sqrt(awayX * awayX + awayY * awayY);
    contact.normalX = awayX / distance;
    contact.normalY = awayY / distance;
  }
}

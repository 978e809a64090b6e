import type { Pose2D } from '../math/pose.js';
import type { Dock } from '../world/population.js';
import { GridWindow, WallGrid } from '../world/wall-cells.js';
import type { Scene } from '../world/scene.js';

/** Metres from a dock's pose. Nav2 calls a robot docked at 0.05, by an estimate. */
const CONTACT_DISTANCE = 0.08;
const CONTACT_COSINE = Math.cos(Math.PI / 6);
/** Wider, so that a robot which stops on the edge does not switch its charger on and off. */
const RELEASE_DISTANCE = 0.1;
const RELEASE_COSINE = Math.cos(Math.PI / 5);

/** Metres ahead of a docked `base_link`: what Nav2's stock parameters subtract. */
export const MARKER_AHEAD = 0.18;
/** Metres from `base_link` to the marker. */
const DETECTOR_RANGE = 3;
/** Of half the field of view. */
const DETECTOR_COSINE = Math.cos(Math.PI / 3);

/** Metres that the robot may move before all docks are looked through again. */
const SHORTLIST_SLACK = 1;
const SHORTLIST_RANGE = DETECTOR_RANGE + MARKER_AHEAD + SHORTLIST_SLACK;

/** Unknown until written. V8 would box the doubles of a literal, whose shape others share. */
class Place implements Pose2D {
  x = NaN;
  y = NaN;
  yaw = NaN;
}

/** Which of a world's docks a robot touches, and which it sees. */
export class DockFinder {
  /** The robot's true pose. Write it before asking. */
  readonly pose: Pose2D = new Place();
  /** The dock that it touched when last asked. */
  held: Dock | undefined;

  readonly #docks: readonly Dock[];
  /** Its first `#count` are the numbers of the docks near `#anchor`. */
  readonly #shortlist: Uint32Array;
  #count = 0;
  readonly #anchor = new Place();
  readonly #window = new GridWindow();

  constructor(docks: readonly Dock[]) {
    this.#docks = docks;
    this.#shortlist = new Uint32Array(docks.length);
  }

  /** The dock whose contacts the robot is on. */
  touched(): Dock | undefined {
    this.#refreshShortlist();
    const { x, y, yaw } = this.pose;
    for (let i = 0; i < this.#count; i++) {
      const dock = this.#docks[this.#shortlist[i]];
      const held = dock === this.held;
      const reach = held ? RELEASE_DISTANCE : CONTACT_DISTANCE;
      if ((dock.pose.x - x) ** 2 + (dock.pose.y - y) ** 2 > reach ** 2) continue;
      if (Math.cos(dock.pose.yaw - yaw) >= (held ? RELEASE_COSINE : CONTACT_COSINE))
        return (this.held = dock);
    }
    return (this.held = undefined);
  }

  /** Of the docks whose marker faces the robot, in view and in range, the nearest that no wall hides. */
  seen(obstacles: Scene | undefined): Dock | undefined {
    this.#refreshShortlist();
    const { x, y, yaw } = this.pose;
    let nearest: Dock | undefined;
    let least = DETECTOR_RANGE;
    for (let i = 0; i < this.#count; i++) {
      const dock = this.#docks[this.#shortlist[i]];
      const cos = Math.cos(dock.pose.yaw);
      const sin = Math.sin(dock.pose.yaw);
      const toX = dock.pose.x + MARKER_AHEAD * cos - x;
      const toY = dock.pose.y + MARKER_AHEAD * sin - y;
      const distance = Math.sqrt(toX * toX + toY * toY);
      const inView = toX * Math.cos(yaw) + toY * Math.sin(yaw) >= distance * DETECTOR_COSINE;
      if (distance > least || !inView || toX * cos + toY * sin <= 0) continue;
      if (obstacles && this.#isHidden(dock, obstacles)) continue;
      nearest = dock;
      least = distance;
    }
    return nearest;
  }

  #refreshShortlist(): void {
    const { x, y } = this.pose;
    const anchor = this.#anchor;
    if ((x - anchor.x) ** 2 + (y - anchor.y) ** 2 <= SHORTLIST_SLACK ** 2) return;
    anchor.x = x;
    anchor.y = y;
    this.#count = 0;
    for (let i = 0; i < this.#docks.length; i++) {
      const { pose } = this.#docks[i];
      if ((pose.x - x) ** 2 + (pose.y - y) ** 2 <= SHORTLIST_RANGE ** 2)
        this.#shortlist[this.#count++] = i;
    }
  }

  /** The line runs to the dock's pose, as a small robot's marker may lie within the wall behind it. */
  #isHidden({ pose: to }: Dock, scene: Scene): boolean {
    const { x, y } = this.pose;
    const alongX = to.x - x;
    const alongY = to.y - y;
    const window = this.#window;
    window.x = x + alongX / 2;
    window.y = y + alongY / 2;
    window.range = Math.max(Math.abs(alongX), Math.abs(alongY)) / 2;
    const grid = WallGrid.of(scene);
    grid.cover(window);
    const { walls } = scene;
    for (let row = window.firstRow; row <= window.lastRow; row++) {
      const end = grid.starts[row * grid.columns + window.lastColumn + 1];
      for (let entry = grid.starts[row * grid.columns + window.firstColumn]; entry < end; entry++) {
        const wall = grid.entries[entry];
        const startX = walls[wall] - x;
        const startY = walls[wall + 1] - y;
        const wallX = walls[wall + 2] - walls[wall];
        const wallY = walls[wall + 3] - walls[wall + 1];
        const cross = alongX * wallY - alongY * wallX;
        const onLine = (startX * wallY - startY * wallX) / cross;
        const onWall = (startX * alongY - startY * alongX) / cross;
        if (onLine >= 0 && onLine <= 1 && onWall >= 0 && onWall <= 1) return true;
      }
    }
    return false;
  }
}

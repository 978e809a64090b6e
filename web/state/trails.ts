import type { RobotView } from '../../src/cockpit/protocol.js';
import { type Account, ACCOUNTS } from './slots.js';

/** Metres between the points that are kept. */
const SPACING = 0.04;
/** A longer step is no drive: the robot was carried, or its localiser changed its mind. */
const JUMP = 1;
export const MAX_TRAIL_POINTS = 1500;

export interface TrailPoint {
  readonly x: number;
  readonly y: number;
  /** No line leads here from the point before. */
  readonly jumped: boolean;
}

/** Where one robot has been, by each account. */
export class Trails {
  readonly points: Record<Account, TrailPoint[]> = { truth: [], localised: [], odometry: [] };

  extend(poses: Pick<RobotView, Account>): void {
    for (const account of ACCOUNTS) {
      const pose = poses[account];
      if (!pose) continue;
      const trail = this.points[account];
      const last = trail.at(-1);
      const step = last ? Math.hypot(pose.x - last.x, pose.y - last.y) : Infinity;
      if (step >= SPACING) trail.push({ x: pose.x, y: pose.y, jumped: step > JUMP });
      if (trail.length > MAX_TRAIL_POINTS) trail.shift();
    }
  }
}

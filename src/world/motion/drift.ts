import type { Twist2D } from '../../math/pose.js';
import type { Gait, Motion } from './itinerary.js';
import { Planner } from './planner.js';

/** A constant twist, for ever. */
export function driftMotion({ vx, vy, wz }: Readonly<Twist2D>, gait: Gait): Motion {
  return {
    gait,
    start: { x: 0, y: 0, yaw: 0 },
    plan(from) {
      const [cos, sin] = [Math.cos(from.yaw), Math.sin(from.yaw)];
      const rates = { vx: cos * vx - sin * vy, vy: sin * vx + cos * vy, curve: wz, spin: wz };
      return new Planner(from, gait).keepUp(rates);
    },
  };
}

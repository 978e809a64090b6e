import { defineController, requireTurnOnSpot, span, speed } from './kind.js';
import { Nearby } from './nearby.js';

/** Metres that it keeps from what is ahead. */
const GAP = 0.1;

export const braitenberg = defineController(
  'braitenberg',
  'Wanders: what the lidar sees on one side turns it to the other.',
  {
    speed: speed.default(0.3).describe('In the open, in m/s.'),
    turn_rate: speed.default(1.5).describe('The most, in rad/s.'),
    range: span.default(0.6).describe('It shies from what is this many metres from its edge.'),
  },
  (settings, robot) => {
    requireTurnOnSpot(robot);
    const { range, turn_rate: turnRate } = settings;
    const { radius } = robot.robot;
    const nearby = new Nearby(robot, radius + GAP + range, 'Give the robot one.');
    const command = { vx: 0, wz: 0 };
    /** Kept while the way is barred. In a corner, the two sides would otherwise cancel. */
    let escape = 0;
    return {
      observe: ['scan'],
      update({ scan }) {
        if (!scan) return command;
        nearby.take(scan);
        let left = 0;
        let right = 0;
        for (let i = 0; i < nearby.count; i++) {
          const x = nearby.x[i];
          const y = nearby.y[i];
          const nearness = x > 0 ? 1 - (Math.sqrt(x * x + y * y) - radius) / range : 0;
          if (y > 0) left = Math.max(left, nearness);
          else right = Math.max(right, nearness);
        }
        const open = nearby.freeRun(0, radius + GAP, range) / range;
        if (open < 0.25) escape ||= left > right ? -1 : 1;
        else if (open > 0.75) escape = 0;
        command.vx = escape ? 0 : settings.speed * open;
        command.wz = turnRate * (escape || right - left);
        return command;
      },
    };
  },
);

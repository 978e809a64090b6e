import type { z } from 'zod';
import { planarPose, size } from '../../formats/world/world-fields.js';
import { faultBlock } from './fields.js';
import { defineFault } from './kind.js';

const schema = faultBlock('kidnap', 'The robot is carried off, and its odometry notices nothing.', {
  pose: planarPose
    .optional()
    .describe('Where to, in the world. Unset, a free place that the seed picks.'),
  distance: size.default(2).describe('Metres that such a place lies away, at the least.'),
});
export type Kidnap = z.output<typeof schema>;

export const kidnap = defineFault(schema, {
  describe: (fault) =>
    `the robot is carried ${fault.pose ? `to (${fault.pose.join(', ')})` : `at least ${fault.distance} m away`}`,
  // Imported late, so that a program which only sends faults does not load sim_world.
  world: async (active, scene) => (await import('./carry-off.js')).carryOff(scene, active),
  // It is over at once, but no reader of the list may miss it.
  listedFor: 1,
});

import type { z } from 'zod';
import { between, faultBlock, name } from './fields.js';
import { defineFault } from './kind.js';

const schema = faultBlock('obstacle', "An obstacle is dropped in the robot's path.", {
  distance: between(0, 100)
    .default(1)
    .describe("Metres from the robot's centre straight ahead to the obstacle's."),
  shape: name.default('box:0.5,0.5,0.5').describe('Anything that can be spawned, but for a robot.'),
});
export type Obstacle = z.output<typeof schema>;

export const obstacle = defineFault(schema, {
  describe: (fault) => `${fault.shape} is dropped ${fault.distance} m ahead`,
  world: async ({ fault }, scene) =>
    (await import('./drop-obstacle.js')).dropObstacle(scene, fault),
});

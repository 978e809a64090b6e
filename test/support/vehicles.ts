// Vehicles in their physics, with no nodes around them.
import { OWN_MEMORY } from '../../src/core/memory.js';
import { TICK } from '../../src/core/time.js';
import { Command } from '../../src/drive/command.js';
import { loadRobot } from '../../src/formats/robot/load-robot.js';
import { aerialPhysics } from '../../src/physics/vehicle/aerial.js';
import { marinePhysics } from '../../src/physics/vehicle/marine.js';
import { Body } from '../../src/world/bodies.js';
import { robotShape } from '../../src/world/body-shapes.js';
import { Broadphase } from '../../src/world/broadphase.js';
import { CALM } from '../../src/world/conditions.js';

export const OPEN_SEA = {
  name: 'sea',
  walls: new Float64Array(),
  wallHeight: 2,
  sea: { depth: 1000 },
};

export function openSea(conditions = {}, world = OPEN_SEA) {
  const environment = { world, conditions: { ...CALM, ...conditions }, seed: { value: 0 }, age: 0 };
  const broadphase = new Broadphase();
  const marine = marinePhysics(broadphase, environment);
  const aerial = aerialPhysics(broadphase, environment);

  /** @param changes To its model. */
  const add = (file, pose = {}, changes = {}) => {
    const filed = loadRobot(file);
    const model = { ...filed, vehicle: { ...filed.vehicle, ...changes } };
    const { table } = broadphase;
    const body = table.add(new Body(table, robotShape(model)), {
      x: 0,
      y: 0,
      z: 0,
      yaw: 0,
      ...pose,
    });
    const command = new Command(Infinity, OWN_MEMORY);
    const physics = model.vehicle.domain === 'air' ? aerial : marine;
    const driven = physics.addDriven({ body, model, command, clock: environment, period: TICK });
    return {
      body,
      vehicle: driven.vehicle,
      contact: driven.contact,
      drive: (velocity) => command.set({ vx: 0, vy: 0, wz: 0, ...velocity }, environment.age),
      actuate: (...commands) => driven.actuate(commands),
    };
  };

  /** @param each Is called after each tick, with the seconds so far. */
  const run = (seconds, each) => {
    for (let tick = 1; tick <= Math.round(seconds * 50); tick++) {
      environment.age += TICK;
      marine.advance({ time: environment.age });
      aerial.advance({ time: environment.age });
      each?.(tick / 50);
    }
  };
  return { add, run, environment };
}

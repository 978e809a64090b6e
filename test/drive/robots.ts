import { parseRobot } from '../../src/formats/robot/load-robot.js';
import { parseYaml } from '../../src/formats/yaml/yaml-file.js';
import { Drive } from '../../src/drive/drive.js';
import { PlanarPhysics } from '../../src/physics/planar/planar.js';
import { SimState, StateBlock } from '../../src/sim/state.js';
import { Body } from '../../src/world/bodies.js';
import { robotShape } from '../../src/world/body-shapes.js';
import { Broadphase } from '../../src/world/broadphase.js';

export const TICK = 0.02;
export const OPEN_FLOOR = { walls: new Float64Array(), wallHeight: 1 };

/** The default robot, but for some keys of `kinematics` and of `simulation`. */
export function robotWith(kinematics = {}, simulation = {}) {
  const text = JSON.stringify({ kinematics, base_controller: { simulation } });
  return parseRobot(parseYaml(text, 'robot.yaml'));
}

/** A drive on the planar physics, with no clock and no watchdog. `others` are [shape, pose] pairs. */
export function makeBase(model, settings = {}) {
  const {
    scene = OPEN_FLOOR,
    start = { x: 0, y: 0, yaw: 0 },
    others = [],
    dt = TICK,
    ...rest
  } = settings;
  const state = new SimState({ now: 0, time: 0, lag: 0 });
  const block = new StateBlock(state, 0);
  const options = { seed: 1, source: 'base', noise: false, ...rest, memory: block };
  const table = state.bodies;
  const truth = table.add(new Body(table, robotShape(model)), { ...start, z: 0 });
  for (const [shape, pose] of others) table.add(new Body(table, shape), pose);
  const wheels = new Drive(model, options);
  const physics = new PlanarPhysics(new Broadphase(table));
  const motion = physics.addDriven({
    ...options,
    body: truth,
    model,
    drive: wheels,
    period: dt * 1e9,
    obstacles: scene,
  });
  block.seal();

  let twist = { vx: 0, vy: 0, wz: 0 };
  const roll = () => {
    wheels.turn(dt);
    physics.advance({ time: 0 });
  };
  return {
    ...{
      truth,
      block,
      motion,
      contact: motion.contact,
      load: wheels.motors,
      odometry: wheels.odometry,
    },
    ...{
      wheelAngles: wheels.wheelAngles,
      wheelSpeeds: wheels.wheelSpeeds,
      steering: wheels.steering,
    },
    command: (vx, vy, wz) => void (twist = { vx, vy, wz }),
    brake: () => void (twist = undefined),
    step() {
      if (twist) wheels.control(twist);
      else wheels.brake();
      roll();
      wheels.measure(dt);
    },
    /** A tick that the board misses. */
    hold() {
      roll();
      wheels.skipMeasuring(dt);
    },
  };
}

/** The odometry's variances, by name. */
export function variances({ odometry }) {
  const names = ['x', 'y', 'yaw', 'vx', 'vy', 'wz', 'xy', 'xYaw', 'yYaw'];
  return Object.fromEntries(names.map((name, i) => [name, odometry.variance[i]]));
}

/** The pose and twist of a body, or of odometry. */
export const motionNow = ({ x, y, yaw, vx, vy, wz }) => ({ x, y, yaw, vx, vy, wz });

/** Holds a twist, and returns what `sample` gives after each tick. */
export function drive(base, [vx, vy, wz], seconds, sample = () => base.truth.vx) {
  base.command(vx, vy, wz);
  return Array.from({ length: Math.round(seconds / TICK) }, () => {
    base.step();
    return sample();
  });
}

export const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
export const meanSquare = (values) => mean(values.map((value) => value * value));

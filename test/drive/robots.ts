import { parseRobot } from '../../src/formats/robot/load-robot.js';
import { parseYaml } from '../../src/formats/yaml/yaml-file.js';
import { MobileBase } from '../../src/drive/mobile-base.js';

export const TICK = 0.02;
export const OPEN_FLOOR = { walls: new Float64Array(), wallHeight: 1 };

/** The default robot, but for some keys of `kinematics` and of `simulation`. */
export function robotWith(kinematics = {}, simulation = {}) {
  const text = JSON.stringify({ kinematics, base_controller: { simulation } });
  return parseRobot(parseYaml(text, 'robot.yaml'));
}

export function makeBase(robot, { scene = OPEN_FLOOR, ...options } = {}) {
  const start = { x: 0, y: 0, yaw: 0 };
  return new MobileBase(robot, scene, { start, seed: 1, source: 'base', noise: false, ...options });
}

/** Holds a twist, and returns what `sample` gives after each tick. */
export function drive(base, [vx, vy, wz], seconds, sample = () => base.truth.vx) {
  base.command(vx, vy, wz);
  return Array.from({ length: Math.round(seconds / TICK) }, () => {
    base.step(TICK);
    return sample();
  });
}

export const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
export const meanSquare = (values) => mean(values.map((value) => value * value));

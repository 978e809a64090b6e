import { findRos } from '../../src/ros/dds/environment.js';
import { startProgram } from './cli.js';

export const ros = findRos();

/** Guard ROS 2 tests with `skipIf(!hasRos)`. In CI they run regardless, and so fail without it. */
export const hasRos = ros !== undefined || process.env.CI === 'true';

/** Starts a Python program that can import rclpy. */
export function startPython(script, args = [], env = {}, within = []) {
  return startProgram('python3', ['-u', '-B', script, ...args], {
    env: { ...ros.variables, ...env },
    within,
  });
}

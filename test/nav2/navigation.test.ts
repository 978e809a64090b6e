// Runs only with RAYROVER_NAV2=1, on the ROS 2 that is sourced, which must have Nav2.
import { expect, test } from 'vitest';
import { packagePath } from '../../src/core/paths.js';
import { findPrefix } from '../../src/ros/dds/environment.js';
import { startRayrover } from '../support/cli.js';
import { ros, startPython } from '../support/ros.js';

const RADIUS = 0.2;
const GOAL = [3, 0];
const TIMEOUT = 300_000;

/** The wall runs along x = 2, from y = -1.5 to 1.5. */
const toWall = ([x, y]) => Math.hypot(x - 2, Math.max(0, Math.abs(y) - 1.5));
const inNamespace = (name) =>
  [`__ns:=/${name}`, '/tf:=tf', '/tf_static:=tf_static'].flatMap((rule) => ['-r', rule]);

const RUNS = [
  { name: 'AMCL', args: [] },
  {
    name: 'AMCL, in a namespace, on simulated time, from another start',
    args: ['config_file:=mecanum', 'namespace:=r1', 'speed:=2', 'x:=-1', 'y:=1', 'yaw:=2'],
    driver: inNamespace('r1'),
  },
  {
    name: 'the loopback profile',
    args: ['profile:=loopback'],
    driver: ['-p', 'ground_truth:=false'],
  },
  { name: 'the EKF', args: ['sim_base:=true', 'rosbridge:=false'], needs: 'robot_localization' },
  { name: 'SLAM Toolbox', args: ['slam:=true'], needs: 'slam_toolbox' },
].filter(({ needs }) => !needs || findPrefix(ros?.prefixes ?? [], needs));

test.for(RUNS)(
  'Nav2 reaches the goal behind the wall with $name',
  { timeout: TIMEOUT },
  async ({ name, args, driver = [] }) => {
    const launch = startRayrover(['launch', 'navigation', 'ros:=true', ...args]);
    const script = packagePath('test/nav2/drive-to-goal.py');
    const drive = startPython(script, [...GOAL.map(String), '--ros-args', ...driver]);
    const { stdout, stderr } = await Promise.race([drive.ended, launch.ended]);
    const log = launch.stdout + launch.stderr;
    expect(stdout, stderr).toMatch(/^result /m);
    const { succeeded, seconds, path, localisationError } = JSON.parse(
      /^result (.*)/m.exec(stdout)[1],
    );

    const [x, y] = path.at(-1);
    const goalError = Math.hypot(x - GOAL[0], y - GOAL[1]);
    const gap = Math.min(...path.map(toWall)) - RADIUS;
    const figures = Object.entries({ seconds, goalError, localisationError, gap });
    console.log(
      `${name}: ${figures.map(([key, value]) => `${key} ${value.toFixed(3)}`).join(', ')}`,
    );
    expect(succeeded, log).toBe(true);
    expect(goalError).toBeLessThan(0.3);
    expect(localisationError).toBeLessThan(0.25);
    expect(gap).toBeGreaterThan(0.01);
    const crossings = path.filter(([east], i) => i > 0 && east >= 2 !== path[i - 1][0] >= 2);
    expect(Math.min(...crossings.map(([, north]) => Math.abs(north)))).toBeGreaterThan(
      1.5 + RADIUS,
    );
    expect((await launch.stop()).status).toBe(0);
  },
);

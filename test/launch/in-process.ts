// Runs the real bringup description in this process, on the bus and on simulated time.
import { join } from 'node:path';
import { pino } from 'pino';
import { expect } from 'vitest';
import bringup from '../../launch/bringup.launch.js';
import { planLaunch } from '../../src/launcher/plan.js';
import { runLaunch } from '../../src/launcher/supervisor.js';
import { TemporaryFiles } from '../../src/launcher/temporary-files.js';
import { loadNode } from '../../src/runtime/load-node.js';
import { defineNode } from '../../src/runtime/node.js';
import { BEST_EFFORT, LATCHED } from '../../src/runtime/transport.js';
import { scratchFolder } from '../support/files.js';

export const TYPES = {
  odom: 'nav_msgs/msg/Odometry',
  'odom/unfiltered': 'nav_msgs/msg/Odometry',
  ground_truth: 'nav_msgs/msg/Odometry',
  scan: 'sensor_msgs/msg/LaserScan',
  scan_raw: 'sensor_msgs/msg/LaserScan',
  sonar: 'sensor_msgs/msg/Range',
  'imu/data': 'sensor_msgs/msg/Imu',
  'imu/mag': 'sensor_msgs/msg/MagneticField',
  pressure: 'sensor_msgs/msg/FluidPressure',
  temperature: 'sensor_msgs/msg/Temperature',
  battery: 'sensor_msgs/msg/BatteryState',
  safety_stop: 'std_msgs/msg/Bool',
  '/tf': 'tf2_msgs/msg/TFMessage',
  '/clock': 'rosgraph_msgs/msg/Clock',
};

export const secondsAt = ({ header: { stamp } }) => stamp.sec + stamp.nanosec / 1e9;

/** Writes YAML, as JSON, to a scratch file. */
export function yamlFile(value) {
  return join(scratchFolder({ 'file.yaml': JSON.stringify(value) }), 'file.yaml');
}

export function paramsFor(node, parameters) {
  return yamlFile({ [node]: { ros__parameters: parameters } });
}

/**
 * Resolves to each topic's messages, which gain the time of their arrival as `heardAt`.
 * @param command Gives the twist to send at a time, or nothing. It is asked at 20 Hz.
 * @param attach Is given a node of the test's own, before time starts.
 */
export async function launchRobot(
  args,
  { command, attach, namespace, stop = new AbortController().signal } = {},
) {
  const logged = [];
  const log = pino({}, { write: (line) => logged.push(JSON.parse(line).msg) });
  const given = Object.entries({ speed: 'max', cockpit: false, ...args }).map(([name, one]) => [
    name,
    `${one}`,
  ]);
  const settings = { composed: true, log, logFormat: 'json', files: new TemporaryFiles() };
  const steps = await planLaunch({ description: bringup }, new Map(given), settings);

  const seen = Object.fromEntries(Object.keys(TYPES).map((topic) => [topic, []]));
  const fixed = [];
  const start = (context) => {
    const now = () => context.clock.now / 1e9;
    for (const [topic, type] of Object.entries(TYPES)) {
      const keep = (message) => seen[topic].push({ ...structuredClone(message), heardAt: now() });
      context.subscribe(topic, type, keep, BEST_EFFORT);
    }
    const keepFixed = ({ transforms }) => fixed.push(...transforms);
    context.subscribe('/tf_static', TYPES['/tf'], keepFixed, LATCHED);
    const publisher = context.publisher('cmd_vel', 'geometry_msgs/msg/Twist');
    context.clock.every(0.05, 'control', () => {
      const sent = command?.(now());
      if (sent) publisher.publish(sent);
    });
    attach?.(context);
  };
  const probe = defineNode({ name: 'probe', description: '', parameters: {}, load() {}, start });
  const onComposed = async (host) =>
    void (await host.start(await loadNode(probe, { namespace }, log)));
  expect(await runLaunch(steps, { ...settings, stop, onComposed }), logged.join('\n')).toBe(0);

  const edges = (parent, child) =>
    [...seen['/tf'].flatMap(({ transforms }) => transforms), ...fixed].filter(
      ({ header, child_frame_id }) => header.frame_id === parent && child_frame_id === child,
    );
  const heard = Object.keys(seen).filter((topic) => seen[topic].length > 0 && topic[0] !== '/');
  return { seen, heard, edges, logged: logged.join('\n') };
}

// The five nodes together on the in-process bus, on simulated time.
import { createHash } from 'node:crypto';
import { expect } from 'vitest';
import { blankHeader } from '../../src/runtime/blank-messages.js';
import { LATCHED } from '../../src/runtime/transport.js';
import { openHost, record } from '../support/nodes.js';

export const TOPICS = {
  odom: 'nav_msgs/msg/Odometry',
  ground_truth: 'nav_msgs/msg/Odometry',
  scan: 'sensor_msgs/msg/LaserScan',
  'imu/data': 'sensor_msgs/msg/Imu',
  joint_states: 'sensor_msgs/msg/JointState',
  battery: 'sensor_msgs/msg/BatteryState',
  contact: 'rayrover_msgs/msg/Contact',
  tf: 'tf2_msgs/msg/TFMessage',
  diagnostics: 'diagnostic_msgs/msg/DiagnosticArray',
};

export const twist = (x, z = 0, y = 0) => ({ linear: { x, y, z: 0 }, angular: { x: 0, y: 0, z } });
export const digestOf = (value) => createHash('sha256').update(JSON.stringify(value)).digest('hex');

/** @param command Gives the twist to send at a time, or nothing. It is asked at 20 Hz. */
export async function simulate(duration, command, { world = {}, laser = {}, ...rest } = {}) {
  const { topics = TOPICS, stamped = false, omit, seed = 0, noise = true } = rest;
  const { host, start, probe, logged } = await openHost();
  const shared = { use_sim_time: true, config_file: rest.robot ?? '' };
  const nodes = {
    sim_base: { ...shared, seed, noise, use_sim_world: true },
    sim_laser: { ...shared, seed, noise, use_sim_world: true, ...laser },
    battery: { ...shared, seed, noise },
    bringup: { ...shared, sensors: laser.sensors ?? [] },
  };
  const startWorld = () => start('sim_world', { ...shared, speed: 'max', duration, ...world });
  // Nodes that start before sim_world each simulate their own part, as in another process.
  const first = rest.apart ? undefined : await startWorld();
  for (const [name, parameters] of Object.entries(nodes)) {
    if (name !== omit) await start(name, parameters);
  }

  const simWorld = first ?? (await startWorld());
  const driver = await probe();
  const seen = Object.fromEntries(
    Object.entries(topics).map(([name, type]) => [name, record(driver, name, type)]),
  );
  const fixed = record(driver, '/tf_static', TOPICS.tf, LATCHED);
  const publisher = driver.publisher(
    'cmd_vel',
    `geometry_msgs/msg/Twist${stamped ? 'Stamped' : ''}`,
  );
  driver.clock.every(0.05, 'control', () => {
    const sent = command(driver.clock.now / 1e9);
    if (sent) publisher.publish(stamped ? { header: blankHeader(''), twist: sent } : sent);
  });
  host.run();
  expect(await simWorld.exited).toEqual({});
  await host.close();
  return { seen, fixed: fixed[0]?.transforms, logged };
}

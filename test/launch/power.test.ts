import { Quaternion, Vector3, Euler } from 'three';
import { describe, expect, it } from 'vitest';
import { PlacementSender } from '../../src/ros/topics/world-messages.js';
import { twist } from '../nodes/simulate.js';
import { rayrover, startRayrover } from '../support/cli.js';
import { eventually, openHost, record } from '../support/nodes.js';
import { startPeer } from '../support/peer.js';
import { hasRos } from '../support/ros.js';
import { launchRobot, secondsAt, TYPES, yamlFile } from './in-process.js';

const POSE = 'geometry_msgs/msg/PoseStamped';
const [CHARGING, DISCHARGING, NOT_CHARGING, FULL] = [1, 2, 3, 4];
const [GOOD, DEAD] = [1, 3];

const robotWith = (battery, simulation = {}) =>
  yamlFile({ base_controller: { pins: { battery }, simulation } });
const worldWith = (pose, walls = []) =>
  yamlFile({
    rayrover_world: 1,
    start: [0, 0, 0],
    walls: [[-4, -4, 4, -4], [4, -4, 4, 4], [4, 4, -4, 4], [-4, 4, -4, -4], ...walls],
    docks: [{ name: 'home', pose, current: 2 }],
  });
const changesOf = (messages) =>
  messages.filter((one, i) => one.power_supply_status !== messages[i - 1]?.power_supply_status);
const statusesOf = (messages) => changesOf(messages).map((one) => one.power_supply_status);

const rotationOf = ({ x, y, z, w }) => new Quaternion(x, y, z, w);
const headingOf = (rotation) => {
  const { x, y } = new Vector3(1, 0, 0).applyQuaternion(rotation);
  return Math.atan2(y, x);
};

/** What Nav2's SimpleChargingDock makes of detections, with the parameters of its stock file. */
class StockDock {
  #filtered;

  /** @param base The pose of the detection's frame in `odom`, at its stamp. */
  detect(pose, base) {
    const turn = rotationOf(base.orientation);
    const position = new Vector3().copy(pose.position).applyQuaternion(turn).add(base.position);
    const rotation = turn.multiply(rotationOf(pose.orientation));
    this.#filtered ??= { position, rotation };
    this.#filtered.position.lerp(position, 0.1);
    this.#filtered.rotation.slerp(rotation, 0.1);
  }

  get pose() {
    if (!this.#filtered) return undefined;
    const { position, rotation } = this.#filtered;
    const external = new Quaternion().setFromEuler(new Euler(-1.57, -1.57, 0, 'ZYX'));
    const yaw = headingOf(rotation.clone().multiply(external));
    return { x: position.x - 0.18 * Math.cos(yaw), y: position.y - 0.18 * Math.sin(yaw), yaw };
  }
}

/** Steers by detections and odometry alone, until it believes itself within 5 cm of the dock. */
async function driveToDock(args) {
  const dock = new StockDock();
  const detections = [];
  let odom;
  let dockedAt;
  const attach = (context) => {
    context.subscribe('odom', TYPES.odom, (message) => (odom = structuredClone(message)));
    context.subscribe('detected_dock_pose', POSE, (message) => {
      expect(message.header).toEqual({ stamp: odom.header.stamp, frame_id: 'base_link' });
      detections.push(structuredClone(message));
      dock.detect(message.pose, odom.pose.pose);
    });
  };
  const command = (now) => {
    if (now > 28) return twist(-0.15);
    if (!dock.pose || dockedAt) return twist(0);
    const { position, orientation } = odom.pose.pose;
    const { x, y, yaw } = dock.pose;
    if (Math.hypot(x - position.x, y - position.y) < 0.05) dockedAt = now;
    const aside = (position.y - y) * Math.cos(yaw) - (position.x - x) * Math.sin(yaw);
    return twist(0.15, 2 * (yaw - Math.atan(4 * aside) - headingOf(rotationOf(orientation))));
  };
  const run = await launchRobot({ duration: 31, ...args }, { attach, command });
  return { ...run, dock, detections, dockedAt };
}

describe('the pack', () => {
  it('loses the charge that its motors, devices and sensors draw', async () => {
    let motors = 0;
    const attach = (context) =>
      context.subscribe('motor_load', 'rayrover_msgs/msg/MotorLoad', ({ current }) => {
        motors += current * 0.02;
      });
    const config_file = robotWith(
      { chemistry: 'lifepo4', initial_charge: 0.9 },
      { payload_amps: 1 },
    );
    const args = { config_file, sensors: 'rplidar_a1', initial_charge: 0.5, duration: 10 };
    const { seen } = await launchRobot(args, { attach, command: () => twist(0.2, 1) });
    const last = seen.battery.at(-1);
    expect(motors).toBeGreaterThan(2);
    expect((2.5 - last.charge) * 3600).toBeCloseTo(motors + 10 * (0.219 + 0.17 + 1), 6);
    expect(last).toMatchObject({ power_supply_technology: 4, voltage: expect.closeTo(12.95, 0) });
  });

  it('stops the motors on the tick that it runs out', async () => {
    const config_file = robotWith({ capacity_ah: 0.0005, on_empty: 'stop' });
    const { seen, logged } = await launchRobot(
      { config_file, duration: 5 },
      { command: () => twist(0.3) },
    );
    const [, death] = changesOf(seen.battery);
    expect(death.heardAt % 1).not.toBe(0);
    for (const state of [death, seen.battery.at(-1)]) {
      expect(state).toMatchObject({ charge: 0, current: 0, power_supply_health: DEAD });
    }
    const speedAt = (time) => seen.ground_truth.find(({ heardAt }) => heardAt >= time).twist.twist;
    expect(speedAt(death.heardAt).linear.x).toBeGreaterThan(0.25);
    expect(speedAt(death.heardAt + 0.1).linear.x).toBeLessThan(0.22);
    expect(speedAt(4.9).linear.x).toBe(0);
    expect(logged).toMatch(/motors are off/);
  });

  it('lies still while its robot is deleted, and is refilled by a reset', async () => {
    const { host, start, probe } = await openHost();
    await start('battery', { use_sim_time: true, initial_charge: 0.5 });
    const world = await probe();
    const seen = record(world, 'battery', TYPES.battery);
    const placement = new PlacementSender(world);
    placement.send({});
    const orders = { 2: { present: false }, 4: { present: true }, 6: { reset: true } };
    world.clock.every(1, 'end', () => placement.send(orders[world.clock.now / 1e9] ?? {}));
    world.clock.drive(Infinity);
    const paused = world.clock.pauseAt(7e9);
    host.run();
    await paused;
    expect(seen.map(secondsAt)).toEqual([1, 2, 5, 6, 7]);
    const secondsDrained = seen.map(({ charge }) => +(((2.5 - charge) * 3600) / 0.3).toFixed(6));
    expect(secondsDrained).toEqual([1, 2, 3, 4, 1]);
  });

  it('refuses a charge given in per cent', async () => {
    const { status, stderr } = await rayrover(['launch', 'ros:=false', 'initial_charge:=80']);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/initial_charge.*1/)]);
  });
});

describe('a dock', () => {
  it("is reached by Nav2's stock maths, and charges a nearly full pack until it leaves", async () => {
    const { seen, dock, detections, dockedAt } = await driveToDock({
      world: worldWith([1.5, 0.6, 0.5]),
    });
    const near = (value) => expect.closeTo(value, 1.4);
    expect(dock.pose).toEqual({ x: near(1.5), y: near(0.6), yaw: near(0.5) });
    const truthAt = (time) => seen.ground_truth.find(({ heardAt }) => heardAt >= time).pose.pose;
    const { x, y } = truthAt(27).position;
    expect(Math.hypot(x - 1.5, y - 0.6)).toBeLessThan(0.05);
    expect(detections).toHaveLength(310);

    expect(statusesOf(seen.battery)).toEqual([DISCHARGING, CHARGING, FULL, DISCHARGING]);
    const [, arrival, full] = changesOf(seen.battery);
    expect(arrival.percentage).toBeGreaterThan(0.99);
    expect(arrival.current).toBe(2);
    expect(arrival.heardAt).toBeLessThanOrEqual(dockedAt);
    expect(full).toMatchObject({ percentage: 1, current: 0 });
  });

  it('is detected with seeded noise, or exactly, and not through a wall', async () => {
    const detect = async (args, walls = []) => {
      let heard;
      const attach = (context) => (heard = record(context, 'detected_dock_pose', POSE));
      await launchRobot({ world: worldWith([2, 0, 0], walls), duration: 0.3, ...args }, { attach });
      return heard.map(({ pose }) => pose.position.x);
    };
    expect(await detect({ noise: false })).toEqual([2.18, 2.18, 2.18]);
    const noisy = await detect({ seed: 1 });
    expect(new Set(noisy).size).toBe(3);
    expect(await detect({ seed: 1 })).toEqual(noisy);
    expect(await detect({ seed: 2 })).not.toEqual(noisy);
    expect(await detect({}, [[1, -1, 1, 1]])).toEqual([]);
  });

  it('revives a dead robot that is put on it', async () => {
    const attach = (context) => {
      const type = 'geometry_msgs/msg/PoseWithCovarianceStamped';
      const publisher = context.publisher('initialpose', type);
      const pose = { position: { x: 0, y: 2, z: 0 }, orientation: { x: 0, y: 0, z: 0, w: 1 } };
      const stop = context.clock.every(2, 'control', () => {
        publisher.publish({ header: { frame_id: 'map' }, pose: { pose } });
        stop();
      });
    };
    const args = {
      config_file: robotWith({ on_empty: 'stop', initial_charge: 0 }),
      world: worldWith([0, 2, 0]),
      teleport_on_initialpose: true,
      duration: 8,
    };
    const command = (now) => twist(now < 1.5 || now > 5 ? -0.2 : 0);
    const { seen } = await launchRobot(args, { attach, command });
    expect(statusesOf(seen.battery)).toEqual([NOT_CHARGING, CHARGING, DISCHARGING]);
    expect(seen.battery.at(-1).power_supply_health).toBe(GOOD);
    const xAt = (time) =>
      seen.ground_truth.find(({ heardAt }) => heardAt >= time).pose.pose.position.x;
    expect(Math.abs(xAt(1.9))).toBeLessThan(0.001);
    expect(Math.abs(xAt(4.9))).toBeLessThan(0.02);
    expect(xAt(7.9)).toBeLessThan(-0.4);
  });
});

describe.skipIf(!hasRos)('on ROS 2', () => {
  it("a namespaced robot on a dock serves Nav2's reliable readers, from a process of its own", async () => {
    const args = ['ros:=true', 'namespace:=r1', 'use_composition:=false', 'initial_charge:=0.3'];
    startRayrover(['launch', ...args, `world:=${worldWith([0, 0, 0])}`]);
    const peer = startPeer(['-r', '__ns:=/r1']);
    const reliable = { reliable: true };
    const state = await peer.listen('battery_state', TYPES.battery, reliable);
    const status = await peer.listen('battery_status', TYPES.battery, reliable);
    const detections = await peer.listen('detected_dock_pose', POSE, reliable);
    await eventually(() => {
      expect(state.at(-1)).toMatchObject({ current: 2, percentage: expect.closeTo(0.3, 1) });
      expect(status.at(-1).power_supply_status).toBe(CHARGING);
      expect(detections.at(-1).pose.position.x).toBeCloseTo(0.18, 1);
    });
  });
});

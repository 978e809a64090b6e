import { expect, it } from 'vitest';
import { startRayrover } from '../support/cli.js';
import { hasHosts, ON_THE_CABLE, twoHosts } from '../support/hosts.js';
import { eventually } from '../support/nodes.js';
import { secondsOf, startPeer } from '../support/peer.js';
import { hasRos } from '../support/ros.js';
import { TYPES, yamlFile } from './in-process.js';

const cellX = (messages) => messages.at(-1).pose.pose.position.x;

it.skipIf(!hasRos || !hasHosts)(
  'a robot on another host shares the world, dies, and returns',
  { timeout: 180_000 },
  async () => {
    const [near, far] = (await twoHosts()).map(({ within }) => ({ within, env: ON_THE_CABLE }));
    const robots = [
      { name: 'robot1', start: [0, 0, Math.PI] },
      { name: 'robot2', start: [-2, 0, 0] },
    ];
    const world = yamlFile({ rayrover_world: 1, map: 'wall', robots });
    const launch = (only, host) =>
      startRayrover(
        ['launch', 'ros:=true', 'use_sim_time:=true', `world:=${world}`, `only:=${only}`],
        host,
      );
    const main = launch('world,robot1', near);
    const remote = launch('robot2', far);
    await Promise.all([main, remote].map((host) => host.printed(/Ready/, 60_000)));
    const peer = startPeer([], near);
    const [scans, farScans] = await Promise.all(
      [1, 2].map((n) => peer.listen(`robot${n}/scan`, TYPES.scan)),
    );
    const truth = await peer.listen('robot2/ground_truth', TYPES.odom, { reliable: false });
    const expectGap = (heard, metres) => expect(heard.at(-1).ranges[228]).toBeCloseTo(metres, 1);
    await eventually(() => [scans, farScans].forEach((heard) => expectGap(heard, 1.8)));

    await peer.ask('send', {
      topic: 'robot2/cmd_vel',
      type: 'geometry_msgs/msg/Twist',
      message: { linear: { x: 0.4 } },
    });
    await eventually(() => expect(cellX(truth)).toBeCloseTo(-0.4, 2));
    await peer.ask('hush', { topic: 'robot2/cmd_vel' });
    await eventually(() => expectGap(scans, 0.2));

    await remote.stop('SIGKILL');
    await main.printed(/robot2 has fallen silent/);
    const diedAt = secondsOf(scans.at(-1));
    await eventually(() => expect(secondsOf(scans.at(-1))).toBeGreaterThan(diedAt + 1));
    expectGap(scans, 0.2);

    launch('robot2', far);
    await main.printed(/robot2 is back/, 60_000);
    await eventually(() => {
      expect(secondsOf(truth.at(-1))).toBeGreaterThan(diedAt);
      expect(secondsOf(farScans.at(-1))).toBeGreaterThan(diedAt);
      expectGap(farScans, 0.2);
    });
    expect(cellX(truth)).toBeCloseTo(-0.4, 2);
  },
);

import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import {
  blankHeader,
  blankPose,
  fixedTransform,
  readPlanarPose,
  setPlanarPose,
} from '../../src/runtime/blank-messages.js';
import { LATCHED } from '../../src/runtime/transport.js';
import { twist } from '../nodes/simulate.js';
import { launchRobot, paramsFor, secondsAt, yamlFile } from './in-process.js';

const loopback = (args, options) =>
  launchRobot({ profile: 'loopback', noise: false, duration: 2, ...args }, options);
const poseOfEdge = ({ transform }) =>
  readPlanarPose({ position: transform.translation, orientation: transform.rotation });
const near = (x, y, yaw) => ({
  x: expect.closeTo(x, 4),
  y: expect.closeTo(y, 4),
  yaw: expect.closeTo(yaw, 4),
});

it('teleports on initialpose by moving map to odom alone', async () => {
  const attach = (context) => {
    const publisher = context.publisher(
      'initialpose',
      'geometry_msgs/msg/PoseWithCovarianceStamped',
    );
    const pose = setPlanarPose(blankPose(), { x: -3, y: 1, yaw: Math.PI / 2 });
    const stop = context.clock.every(4, 'world', () => {
      publisher.publish({
        header: blankHeader('anything'),
        pose: { pose, covariance: new Float64Array(36) },
      });
      stop();
    });
  };
  const command = (t) => t < 1 && twist(0.3);
  const { seen, edges } = await loopback({ x: 0.5, y: -1, duration: 5 }, { attach, command });
  const [corrections, odometry] = [edges('map', 'odom'), edges('odom', 'base_footprint')].map(
    (all) => all.map(poseOfEdge),
  );
  const { x: driven } = odometry.at(-1);
  // A command lasts a second, as in Nav2's.
  expect(driven).toBeCloseTo(0.3 * 1.95, 1);
  expect(odometry.at(-1)).toEqual(odometry.at(-150));
  expect(corrections.at(-150)).toEqual(near(0.5, -1, 0));
  expect(corrections.at(-1)).toEqual(near(-3, 1 - driven, Math.PI / 2));
  expect(seen.scan.at(-1).ranges[120]).toBeCloseTo(2, 2);
  expect(edges('base_footprint', 'base_link')).toHaveLength(1);
  expect(edges('base_link', 'base_scan')).toHaveLength(1);
});

it("takes nav2_loopback_sim's parameters", async () => {
  const params_file = paramsFor('loopback_simulator', {
    update_duration: 0.02,
    odom_publish_dur: 0.1,
    scan_publish_dur: 0.2,
    base_frame_id: 'base_link',
    odom_frame_id: 'wheels',
    scan_frame_id: 'laser',
    publish_map_odom_tf: false,
    scan_range_max: 4,
    scan_angle_min: 0,
    scan_angle_max: 3.2,
    scan_angle_increment: Math.PI / 2,
    scan_use_inf: false,
  });
  const { seen, edges } = await loopback({ params_file, y: -2, x: 0 });
  expect([edges('wheels', 'base_link').length, seen.odom.length, seen.scan.length]).toEqual([
    100, 20, 10,
  ]);
  expect(edges('map', 'wheels')).toEqual([]);
  expect(edges('base_link', 'base_footprint')).toHaveLength(1);
  expect(seen.scan[0].header.frame_id).toBe('laser');
  expect([...seen.scan[0].ranges]).toEqual([expect.closeTo(3.9), expect.closeTo(3.9)]);
  expect(secondsAt(seen.scan[0])).toBeLessThan(0.3);
});

it('stays perfectly localised while it slides along a wall', async () => {
  const { seen, edges } = await loopback({ yaw: 0.3, duration: 8 }, { command: () => twist(0.4) });
  const [a, b] = [edges('map', 'odom'), edges('odom', 'base_footprint')].map((all) =>
    poseOfEdge(all.at(-1)),
  );
  expect(readPlanarPose(seen.ground_truth.at(-1).pose.pose)).toEqual(
    near(1.8, a.y + Math.sin(a.yaw) * b.x + Math.cos(a.yaw) * b.y, a.yaw + b.yaw),
  );
  expect(b.x).toBeGreaterThan(3);
});

it('has one tree under a topic_prefix', async () => {
  const config_file = yamlFile({ base_controller: { topic_prefix: 'r1' } });
  const { seen, edges } = await loopback({ config_file }, { namespace: 'r1' });
  const chain = [
    'map',
    'r1/odom',
    'r1/base_footprint',
    'r1/base_link',
    seen.scan[0].header.frame_id,
  ];
  chain.slice(1).forEach((child, i) => expect(edges(chain[i], child), child).not.toEqual([]));
});

it('moves its lidar to a frame that comes late', async () => {
  const attach = (context) => {
    const place = { x: 0, y: 0, z: 0.1, roll: 0, pitch: 0, yaw: Math.PI };
    const transforms = [fixedTransform(blankHeader('base_footprint'), 'base_scan', place)];
    const publisher = context.publisher('/tf_static', 'tf2_msgs/msg/TFMessage', LATCHED);
    context.clock.every(0.5, 'end', () => {
      publisher.publish({ transforms });
      // The node looks for it on wall time.
      return sleep(500);
    });
  };
  const { seen } = await loopback({ description: false, duration: 1 }, { attach });
  expect([0, -1].map((i) => seen.scan.at(i).ranges[120])).toEqual([
    expect.closeTo(2, 1),
    expect.closeTo(5, 1),
  ]);
});

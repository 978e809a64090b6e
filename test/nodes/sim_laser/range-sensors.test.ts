// Several sensors on one robot, judged as a user would: each point, carried through the published
// transforms, must lie on the room.
import { join } from 'node:path';
import { Quaternion, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { loadRobot } from '../../../src/formats/robot/load-robot.js';
import { blankTwist } from '../../../src/runtime/blank-messages.js';
import { hasSamples, samplePath, scratchFolder } from '../../support/files.js';
import { eventually, openHost, record } from '../../support/nodes.js';
import { secondsOf } from '../../support/peer.js';
import { digestOf, simulate, TOPICS, twist } from '../simulate.js';

const SCAN = TOPICS.scan;
const CLOUD = 'sensor_msgs/msg/PointCloud2';
const TRUTH = { ground_truth: TOPICS.ground_truth, tf: TOPICS.tf };
const SMALL_CAMERA = `
rayrover_sensor: 1
rate: 30
range: { min: 0.1, max: 20 }
pattern: { type: pinhole, width: 16, height: 12, horizontal_fov: 80 deg }`;

function robotWith(sensors, files = {}) {
  const text = JSON.stringify({ range_sensors: sensors }, null, 1);
  return join(scratchFolder({ 'robot.yaml': text, ...files }), 'robot.yaml');
}

/** From the nearest surface of the `wall` world. */
function offRoom({ x, y, z }) {
  const obstacle = Math.abs(y) <= 1.501 ? x - 2 : Infinity;
  return Math.min(...[Math.abs(x) - 5, Math.abs(y) - 3, z, obstacle].map(Math.abs));
}

/** Interpolates stamped poses, as tf2 does. */
function poseAt(samples, seconds) {
  const after = Math.max(
    1,
    samples.findIndex(({ time }) => time >= seconds - 1e-9),
  );
  const [a, b] = [samples[after - 1], samples[after]];
  const share = (seconds - a.time) / (b.time - a.time);
  const [from, to] = [a, b].map(({ rotation: { x, y, z, w } }) => new Quaternion(x, y, z, w));
  const translation = new Vector3().copy(a.translation).lerp(b.translation, share);
  return { translation, rotation: from.slerp(to, share) };
}

function toWorld({ seen, fixed }, frame, seconds, point) {
  let link = fixed.find(({ child_frame_id }) => child_frame_id === frame);
  let pose = link?.transform;
  if (frame === 'base_link') {
    const truth = seen.ground_truth.map((message) => {
      const { position, orientation } = message.pose.pose;
      return { time: secondsOf(message), translation: position, rotation: orientation };
    });
    pose = poseAt(truth, seconds);
  } else if (!link) {
    const moving = seen.tf
      .flatMap(({ transforms }) => transforms)
      .filter((one) => one.child_frame_id === frame);
    [link] = moving;
    pose = poseAt(
      moving.map((one) => ({ time: secondsOf(one), ...one.transform })),
      seconds,
    );
  }
  const { x, y, z, w } = pose.rotation;
  const moved = point
    .clone()
    .applyQuaternion(new Quaternion(x, y, z, w))
    .add(pose.translation);
  return link ? toWorld({ seen, fixed }, link.header.frame_id, seconds, moved) : moved;
}

/** How far the worst beam of some scans ends from the room. */
function worstOfScans(run, scans, { deskew = true } = {}) {
  const errors = scans.flatMap((scan) =>
    [...scan.ranges.entries()]
      .filter(([beam, range]) => beam % 16 === 0 && Number.isFinite(range))
      .map(([beam, range]) => {
        const angle = scan.angle_min + beam * scan.angle_increment;
        const point = new Vector3(range * Math.cos(angle), range * Math.sin(angle), 0);
        const seconds = secondsOf(scan) + (deskew ? beam * scan.time_increment : 0);
        return offRoom(toWorld(run, scan.header.frame_id, seconds, point));
      }),
  );
  expect(errors.length).toBeGreaterThan(50);
  return Math.max(...errors);
}

const turning = () => twist(0.2, 1.5);

it('gives each sensor its own rate, frame and topic', async () => {
  const robot = robotWith([
    'ld19',
    { sensor: 'ld19', name: 'rear', rate: 7, pose: { x: -0.1, z: 0.3, roll: '180 deg', yaw: 3 } },
    { sensor: 'ld19', rate: 75, pose: { z: 0.5, pitch: 0.4 } },
    'sonar',
  ]);
  const topics = {
    ...TRUTH,
    scan: SCAN,
    'rear/scan': SCAN,
    'ld19_2/scan': SCAN,
    sonar: 'sensor_msgs/msg/Range',
  };
  const run = await simulate(2.02, turning, { robot, topics, noise: false });
  for (const [topic, rate, frame] of [
    ['scan', 10, 'laser'],
    ['rear/scan', 7, 'rear_link'],
    ['ld19_2/scan', 75, 'ld19_2_link'],
  ]) {
    const scans = run.seen[topic];
    expect(scans[0].header.frame_id).toBe(frame);
    expect(secondsOf(scans.at(-1))).toBeCloseTo(Math.floor(2.02 * rate) / rate, 6);
    expect((secondsOf(scans.at(-1)) - secondsOf(scans[0])) * rate).toBeCloseTo(scans.length - 1, 4);
    expect(worstOfScans(run, scans.slice(-6))).toBeLessThan(0.001);
  }
  expect(run.seen.sonar[0].header.frame_id).toBe('sonar_link');
  expect(run.seen.sonar[0].range).toBeCloseTo(2 - 0.075, 1);
});

it.each([
  ['spin', { axis: 'x', speed: 2, offset: [0, 0, 0.05] }],
  ['nod', { axis: [0, 2, 0], min: -0.2, max: 0.9, period: 2 }],
])('publishes the transform of a mount that can %s', async (kind, motion) => {
  const robot = robotWith([{ sensor: 'ld19', pose: { z: 0.6, yaw: 0.3 }, [kind]: motion }]);
  const run = await simulate(1, turning, { robot, topics: { ...TRUTH, scan: SCAN }, noise: false });
  expect(worstOfScans(run, run.seen.scan)).toBeLessThan(0.001);

  // At 0.5 s the spin has rolled it by 1 rad, and the nod is at its top.
  const [origin, ahead, left] = [
    [0, 0, 0],
    [1, 0, 0],
    [0, 1, 0],
  ].map((point) => toWorld(run, 'ld19_link', 0.5, new Vector3(...point)));
  expect(left.z - origin.z).toBeCloseTo(kind === 'spin' ? Math.sin(1) : 0, 9);
  expect(ahead.z - origin.z).toBeCloseTo(kind === 'spin' ? 0 : -Math.sin(0.9), 9);
  expect(origin.z).toBeCloseTo(0.65 + (kind === 'spin' ? 0.05 * Math.cos(1) : 0), 9);
});

it('skews a scan so that its beam times undo it', async () => {
  const robot = robotWith([{ sensor: 'ld19', skew: true }]);
  const run = await simulate(3, turning, { robot, topics: { ...TRUTH, scan: SCAN }, noise: false });
  const scans = run.seen.scan.slice(-4);
  expect(secondsOf(scans.at(-1))).toBeCloseTo(2.9, 9);
  expect(worstOfScans(run, scans)).toBeLessThan(0.003);
  expect(worstOfScans(run, scans, { deskew: false })).toBeGreaterThan(0.1);
});

it('skews the scans of a nodding mount as its transforms say', async () => {
  const nod = { axis: 'y', min: -0.5, max: 0.5, period: 1 };
  const robot = robotWith([{ sensor: 'ld19', skew: true, pose: { z: 0.6 }, nod }]);
  const run = await simulate(1, blankTwist, {
    robot,
    topics: { ...TRUTH, scan: SCAN },
    noise: false,
  });
  expect(worstOfScans(run, run.seen.scan)).toBeLessThan(0.001);
});

it('lets a sensor with a pose take the frame "laser", if it comes first', async () => {
  const robot = robotWith([{ sensor: 'ld19', frame: 'laser', pose: { x: 0.1, z: 0.4 } }, 'ld19']);
  const topics = { ...TRUTH, scan: SCAN, 'ld19_2/scan': SCAN };
  const run = await simulate(0.5, turning, { robot, topics, noise: false });
  expect(run.fixed.filter(({ child_frame_id }) => child_frame_id === 'laser')).toHaveLength(1);
  expect(run.seen.scan[0].header.frame_id).toBe('laser');
  expect(worstOfScans(run, [...run.seen.scan, ...run.seen['ld19_2/scan']])).toBeLessThan(0.001);
});

it("publishes depth in the optical frame that its camera's intrinsics describe", async () => {
  const robot = robotWith([{ sensor: 'camera.yaml', pose: { z: 0.4, pitch: 0.3 } }], {
    'camera.yaml': SMALL_CAMERA,
  });
  const topics = {
    ...TRUTH,
    'depth/image_raw': 'sensor_msgs/msg/Image',
    'depth/camera_info': 'sensor_msgs/msg/CameraInfo',
  };
  const run = await simulate(1, turning, { robot, topics });
  const image = run.seen['depth/image_raw'].at(-2);
  const { k, header } = run.seen['depth/camera_info'].at(-2);
  expect(header).toEqual(image.header);
  const errors = Array.from(new Float32Array(image.data.buffer), (depth, pixel) => {
    const [u, v] = [pixel % image.width, Math.floor(pixel / image.width)];
    const point = new Vector3((u - k[2]) / k[0], (v - k[5]) / k[4], 1).multiplyScalar(depth);
    return Number.isFinite(depth)
      ? [offRoom(toWorld(run, header.frame_id, secondsOf(image), point))]
      : [];
  }).flat();
  expect(errors.length).toBeGreaterThan(150);
  expect(Math.max(...errors)).toBeLessThan(0.001);
});

it.each(['auto', 'js'])('gives the same clouds on any number of %s threads', async (backend) => {
  const digest = async (threads) => {
    const laser = { sensors: ['vlp16', 'ld19'], backend, threads };
    const { seen } = await simulate(0.4, turning, { laser, topics: { points: CLOUD, scan: SCAN } });
    expect(seen.points.length).toBeGreaterThan(2);
    return digestOf([
      seen.scan,
      seen.points.map(({ data }) => Buffer.from(data).toString('base64')),
    ]);
  };
  expect(await digest('2')).toBe(await digest('0'));
});

it('drops the scans of a sensor that cannot keep up, while the base ticks on', async () => {
  const config_file = robotWith([{ sensor: 'vlp16', rate: 1000, skew: false }]);
  const { host, start, probe, logged } = await openHost();
  await start('sim_base', { config_file });
  await start('sim_laser', { config_file, backend: 'js', threads: '1' });
  const listener = await probe();
  const odometry = record(listener, 'odom', TOPICS.odom);
  const stamps = [];
  listener.subscribe('points', CLOUD, (cloud) => stamps.push(secondsOf(cloud)));
  host.run();
  await eventually(() =>
    expect(logged.join()).toMatch(/vlp16 cannot keep up, and dropped \d+ scans/),
  );
  const span = stamps.at(-1) - stamps[0];
  expect(stamps.length).toBeLessThan(1000 * span);
  // Scans stay fresh, and odometry is not held to their pace.
  expect(span).toBeGreaterThan(2);
  expect(odometry.length).toBeGreaterThan(100);
});

describe('a robot file', () => {
  it.each([
    [[{ sensor: 'vlp61' }], /robot\.yaml:3: .*\n.*Did you mean "vlp16"/],
    [[{ sensor: 'ld19', psoe: {} }], /robot\.yaml:5: .*\n.*Did you mean "pose"/],
    [[{ sensor: 'ld19', frame: 'imu_link' }], /"imu_link" already has a place/],
    [[{ sensor: 'ld19', spin: { axis: [0, 0, 0], speed: 1 } }], /x, y, z, or a direction/],
    [[{ sensor: 'ld19', skew: true, spin: { axis: 'x', speed: 40 } }], /half a turn/],
    [[{ sensor: 'vlp16', outputs: [{ type: 'laser_scan' }] }], /one level row/],
  ])('is refused for %j', async (sensors, message) => {
    const { start } = await openHost();
    await expect(start('sim_laser', { config_file: robotWith(sensors) })).rejects.toThrow(message);
  });

  it('keeps the camera_info of two cameras apart', () => {
    const camera = (name) => ({
      sensor: 'tof_8x8',
      name,
      outputs: [{ type: 'depth_image', topic: `/${name}` }],
    });
    const { sensors } = loadRobot(robotWith([camera('left'), camera('right')]));
    expect(sensors.map(({ spec }) => spec.outputs[0].topic)).toEqual(['/left', 'right/right']);
  });

  it('is as tall as its sensors reach, and doubts those that are off the robot', () => {
    const spin = { axis: 'x', speed: 1, offset: [0, 0.3, 0] };
    const poses = [{ z: 0.4 }, { x: 5 }, { z: -1 }];
    const { height, sensors } = loadRobot(
      robotWith(poses.map((pose) => ({ sensor: 'ld19', pose, spin }))),
    );
    expect(height).toBeCloseTo(0.05 + 0.4 + 0.3 + 0.03, 9);
    expect(sensors.map(({ spec }) => spec.warnings.join())).toEqual([
      '',
      expect.stringMatching(/robot\.yaml:\d+: ld19_2 is outside the robot's radius/),
      expect.stringContaining('beneath the floor'),
    ]);
  });

  it('may have no range sensor', async () => {
    const { seen } = await simulate(1, blankTwist, { robot: robotWith([]) });
    expect(seen.scan).toEqual([]);
    expect(seen.diagnostics[0].status[0].message).toBe('ready');
  });
});

describe('in a world of meshes', () => {
  const beam = (z) => `<sdf version="1.9"><world name="w"><model name="beam">
    <pose>1.5 0 ${z} 0 0 0</pose><link name="l"><collision name="c">
    <geometry><box><size>1 4 0.2</size></box></geometry></collision></link></model></world></sdf>`;

  it.each([
    [0.1, 0.8],
    [0.5, expect.toSatisfy((x) => x > 2)],
  ])('meets a beam at the height %d, or passes beneath it', async (z, reached) => {
    const world = join(scratchFolder({ 'beam.sdf': beam(z) }), 'beam.sdf');
    const { seen } = await simulate(6, () => twist(0.4), {
      world: { world, x: 0, y: 0 },
      noise: false,
    });
    expect(Number(seen.ground_truth.at(-1).pose.pose.position.x.toFixed(2))).toEqual(reached);
  });

  it.skipIf(!hasSamples)("stops at the box in Gazebo's shapes, which its lidar sees", async () => {
    const world = { world: samplePath('worlds/shapes.sdf'), physics: 'planar', x: -2, y: 0 };
    const { seen } = await simulate(6, () => twist(0.4), { world, noise: false });
    expect(seen.scan[0].ranges[228]).toBeCloseTo(1.5, 1);
    expect(seen.ground_truth.at(-1).pose.pose.position.x).toBeCloseTo(-0.7, 2);
  });
});

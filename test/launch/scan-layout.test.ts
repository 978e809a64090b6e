// One robot, one scan layout: simulated, emulated, and from a real lidar's bytes.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { joined, spin } from '../hardware/ld19/wire.js';
import { rayrover } from '../support/cli.js';
import { hasSamples, samplePath } from '../support/files.js';
import { launchRobot, TYPES, yamlFile } from './in-process.js';

const EMULATED = { emulate_lidar: true, lidar_comm_mode: 'topic' };
const BOARD = { mode: 'real', micro_ros: false, ekf: false, speed: 1, lidar_comm_mode: 'topic' };
const MASKED = { mask: { sectors: [[40, 50]] } };

/** The last scan of a launch. `bytes` are sent to the driver as a board would. */
async function lastScan(args, { topic = 'scan', bytes } = {}) {
  let [scan, raw] = [undefined, false];
  const attach = (context) => {
    context.subscribe(topic, TYPES.scan, (message) => (scan = structuredClone(message)));
    context.subscribe(`${topic}_raw`, TYPES.scan, () => (raw = true));
    if (!bytes) return;
    const board = context.publisher('raw_scan', 'std_msgs/msg/UInt8MultiArray');
    context.clock.every(0.1, 'sensors', () => board.publish({ data: bytes }));
  };
  const duration = bytes ? 0.15 : 0.5;
  await launchRobot({ noise: false, duration, ...args }, { attach });
  return { ...scan, raw };
}

const layout = ({ header, ranges, intensities, scan_time, ...fields }) => ({
  ...fields,
  frame: header.frame_id,
  beams: [ranges.length, intensities.length],
  // A real lidar's is measured.
  scan_time: scan_time.toFixed(2),
  masked: [...ranges.keys()].filter((beam) => Number.isNaN(ranges[beam])),
});

describe.each([
  ['nav2', -Math.PI],
  ['linorobot2', 0],
])('in the %s profile', (profile, angle_min) => {
  it.each([
    ['an LD19', { base_controller: { lidar: { model: 'ld19' } } }, 'scan', 456],
    ['an STL-27L', { base_controller: { lidar: { model: 'stl27l' } } }, 'scan', 2160],
    [
      'a masked lidar with its own frame and topic',
      {
        base_controller: { lidar: { model: 'ld19', ...MASKED } },
        range_sensors: [
          { sensor: 'ld19', frame: 'top', outputs: [{ type: 'laser_scan', topic: 'top_scan' }] },
        ],
      },
      'top_scan',
      456,
    ],
  ])('%s has one layout, simulated, emulated and real', async (_, robot, topic, beams) => {
    const args = { profile, config_file: yamlFile(robot) };
    const twin = { ...args, sim_base: true, ekf: false, x: -1, y: 2 };
    const simulated = await lastScan(twin, { topic });
    const emulated = await lastScan({ ...twin, ...EMULATED }, { topic });
    const bytes = hasSamples
      ? readFileSync(samplePath('ld19/ld06_clean_2s.bin')).subarray(0, 6000)
      : joined(spin(0.35));
    const real = await lastScan({ ...args, ...BOARD }, { topic, bytes });

    expect(layout(simulated)).toMatchObject({ angle_min, beams: [beams, beams] });
    expect(layout(emulated)).toEqual(layout(simulated));
    expect(layout(real)).toEqual(layout(simulated));
    expect(emulated.intensities).toEqual(simulated.intensities);
    // Ahead past the wall, to the left, behind, and to the right.
    const sides = angle_min === 0 ? [6, 1, 4, 5] : [4, 5, 6, 1];
    for (const { ranges } of [simulated, emulated]) {
      expect(sides.map((_, i) => ranges[(i * beams) / 4])).toEqual(
        sides.map((range) => expect.closeTo(range, 2)),
      );
    }
  });
});

it("starts a simulated scan ahead where the robot has its vendor's driver", async () => {
  const { angle_min, ranges } = await lastScan({ lidar_driver: false });
  expect([angle_min, ranges[0]]).toEqual([0, 2]);
});

it('counts emulated scans in the status line', async () => {
  const { stderr } = await rayrover([
    ...['launch', 'ros:=false', 'cockpit:=false', 'duration:=3', 'use_sim_time:=true'],
    ...['emulate_lidar:=true', 'lidar_comm_mode:=topic'],
  ]);
  expect(stderr).toMatch(/\b[1-9]\d* scans/);
});

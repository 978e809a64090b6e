import { beforeAll, expect, test } from 'vitest';
import { paramsFor, secondsAt } from '../../launch/in-process.js';
import { bytes, driving, during, outside, runWith } from './faulty.js';

let sound;
beforeAll(async () => void (sound = (await runWith([], {}, driving)).seen));

/** The scans of the fault's second. All else must be as without it. */
async function scansWith(...faults) {
  const { seen } = await runWith(
    faults.map((one) => ({ ...one, duration: 1 })),
    {},
    driving,
  );
  expect(bytes(outside(seen.scan))).toBe(bytes(outside(sound.scan)));
  expect(bytes({ ...seen, scan: 0 })).toBe(bytes({ ...sound, scan: 0 }));
  return during(seen.scan);
}

test('a dropout loses every scan, or some', async () => {
  expect(await scansWith({ type: 'lidar_dropout' })).toEqual([]);
  const { length } = await scansWith({ type: 'lidar_dropout', probability: 0.5 });
  expect(length).toBeGreaterThan(0);
  expect(length).toBeLessThan(10);
});

test('a sector, here the one behind, has no returns', async () => {
  const [scan] = await scansWith({ type: 'lidar_dropout', sector: [2.5, -2.5] });
  const expected = during(sound.scan)[0].ranges.map((range, beam) =>
    Math.cos(scan.angle_min + beam * scan.angle_increment) < Math.cos(2.5) ? Infinity : range,
  );
  expect(scan.ranges).toEqual(expected);
});

test('a freeze repeats one scan with fresh stamps, and overlaps with late stamps', async () => {
  const scans = await scansWith({ type: 'lidar_late_stamps', lag: 0.35 }, { type: 'lidar_freeze' });
  const usual = during(sound.scan);
  expect(scans).toHaveLength(10);
  scans.forEach((scan, i) => {
    expect(bytes(scan.ranges)).toBe(bytes(usual[0].ranges));
    expect(secondsAt(scan)).toBeCloseTo(secondsAt(usual[i]) - 0.35, 9);
  });
});

test('dust shortens its share of the beams', async () => {
  const scans = await scansWith({ type: 'lidar_dust', probability: 0.2, range: 0.5 });
  const usual = during(sound.scan);
  const specks = scans.flatMap(({ ranges }, i) =>
    [...ranges].filter((range, beam) => range !== usual[i].ranges[beam]),
  );
  expect(specks.length / scans.length / scans[0].ranges.length).toBeCloseTo(0.2, 1);
  expect(Math.max(...specks)).toBeLessThanOrEqual(0.5);
  expect(Math.min(...specks)).toBeGreaterThanOrEqual(scans[0].range_min - 1e-6);
});

test('with a varying beam count, each range still lies at its angle', async () => {
  const scans = await scansWith({ type: 'lidar_beam_count', spread: 8 });
  expect(new Set(scans.map(({ ranges }) => ranges.length)).size).toBeGreaterThan(3);
  scans.forEach(({ ranges, angle_min, angle_max, angle_increment }, i) => {
    const usual = during(sound.scan)[i];
    expect(Math.abs(ranges.length - usual.ranges.length)).toBeLessThanOrEqual(8);
    expect(angle_min + (ranges.length - 1) * angle_increment).toBeCloseTo(angle_max, 9);
    expect(usual.ranges[Math.round((101 * angle_increment) / usual.angle_increment)]).toBe(
      ranges[101],
    );
  });
});

test('a named sensor alone is affected', async () => {
  const { seen } = await runWith([{ type: 'lidar_dropout', sensor: 'sonar' }], {}, driving);
  expect(during(seen.sonar)).toEqual([]);
  expect(bytes(seen.scan)).toBe(bytes(sound.scan));
});

test.each([
  { type: 'lidar_dropout', probability: 0.5 },
  { type: 'lidar_dust' },
  { type: 'lidar_beam_count' },
  { type: 'message_loss', topic: 'scan', probability: 0.5 },
  { type: 'message_delay', topic: 'scan', jitter: 0.1 },
  { type: 'kidnap' },
])('$type repeats with its seed, and differs with another', async (fault) => {
  const run = async (seed) => bytes((await runWith([fault], { seed, noise: false })).seen.scan);
  const first = await run(1);
  expect((await run(1)) === first).toBe(true);
  expect((await run(2)) === first).toBe(false);
});

test("the emulated LD19's frames stop, freeze and go blind", async () => {
  const framesWith = async (fault) => {
    const frames = [];
    const attach = (context) =>
      context.subscribe('raw_scan', 'std_msgs/msg/UInt8MultiArray', ({ data }) => {
        for (let i = 0; i < data.length; i += 47) {
          const frame = Buffer.from(data.slice(i, i + 47));
          const distances = Array.from({ length: 12 }, (_, k) => frame.readUInt16LE(6 + 3 * k));
          frames.push({
            heardAt: context.clock.now / 1e9,
            degrees: frame.readUInt16LE(4) / 100,
            distances,
          });
        }
      });
    const params_file = paramsFor('sim_laser', { emulate: 'topic' });
    await runWith([{ ...fault, duration: 1 }], { params_file }, { ...driving, attach });
    return frames;
  };
  const lost = await framesWith({ type: 'lidar_dropout' });
  expect(during(lost)).toEqual([]);
  expect(lost.at(-1).heardAt).toBeGreaterThan(2.9);

  const ahead = during(await framesWith({ type: 'lidar_freeze' })).filter(
    ({ degrees }) => degrees === 0,
  );
  expect(ahead).toHaveLength(10);
  expect(new Set(ahead.map(({ distances }) => `${distances}`)).size).toBe(1);

  // The device counts clockwise, so its left is at 270 degrees.
  const blind = during(await framesWith({ type: 'lidar_dropout', sector: [1, 2] }));
  const dark = blind.filter(({ distances }) => distances.every((one) => one === 0));
  expect(dark.length).toBeGreaterThan(30);
  expect(dark.every(({ degrees }) => degrees > 240 && degrees < 300)).toBe(true);
});

import { finished } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import AisDecoder from 'ais-stream-decoder';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { startSimulation } from '../../src/index.js';
import { encodePosition } from '../../src/sensors/ais.js';

const KNOT = 1852 / 3600;

async function decode(sentences) {
  const decoder = new (AisDecoder.default ?? AisDecoder)();
  const messages = [];
  decoder.on('data', (text) => messages.push(JSON.parse(text)));
  await setImmediate();
  for (const sentence of sentences) decoder.write(sentence);
  await finished(decoder.end());
  return messages;
}

async function start(args) {
  const sim = await startSimulation({ world: 'harbour', noise: false, ...args });
  onTestFinished(() => sim.close());
  const collect = async (topic) => {
    const heard = [];
    await sim.subscribe(topic, (message) => heard.push(message));
    return heard;
  };
  return { sim, collect };
}

it('writes the sentence that another encoder does', () => {
  const report = { latitude: 1.2421, longitude: 103.7198, speed: 5.8 * KNOT, turnRate: 0 };
  expect(encodePosition(563000001, { ...report, course: 90, heading: 90, second: 60 })).toEqual([
    '!AIVDM,1,1,,A,18Hrjh@00r7Jjb@0eO;3Q2mp0000,0*7C',
  ]);
});

it('writes positions that an independent decoder reads back', async () => {
  const within = (min, max) => fc.double({ min, max, noNaN: true });
  const reports = fc.record({
    ...{ latitude: within(-90, 90), longitude: within(-180, 180), speed: within(0, 40) },
    ...{ course: within(-360, -0.1), heading: within(0, 359), turnRate: within(-700, 700) },
  });
  const readsBack = async (report) => {
    const [read] = await decode(encodePosition(211234560, { ...report, second: 7 }));
    expect(read).toMatchObject({ type: 1, mmsi: 211234560, utcSecond: 7 });
    expect(read.lat).toBeCloseTo(report.latitude, 5);
    expect(read.lon).toBeCloseTo(report.longitude, 5);
    expect(read.speedOverGround).toBeCloseTo(report.speed / KNOT, 0.9);
    expect(read.courseOverGround).toBeCloseTo(report.course + 360, 0.9);
    expect(read.heading).toBe(Math.round(report.heading) + 0);
  };
  await fc.assert(fc.asyncProperty(reports, readsBack), { seed: 1, numRuns: 50 });
});

it("reports an Otter's name, size and motion", async () => {
  const { sim, collect } = await start({ config_file: 'otter', x: 1000, y: 2000, yaw: -0.5 });
  const heard = await collect('ais/nmea');
  await sim.runFor(2);
  await sim.drive('robot', { vx: 2 });
  await sim.runFor(6);
  const sentences = heard.map(({ data }) => data);
  const [first, vessel, ...later] = await decode(sentences);
  expect(Math.max(...sentences.map(({ length }) => length))).toBeLessThanOrEqual(80);
  // PROJ's figures for that place.
  expect([first.lat, first.lon]).toEqual([
    expect.closeTo(1.260187, 5),
    expect.closeTo(103.728785, 5),
  ]);
  expect(vessel).toMatchObject({
    type: 5,
    mmsi: first.mmsi,
    name: 'ROBOT',
    dimBow: 1,
    draught: 0.2,
  });
  expect(later).toHaveLength(3);
  expect(later[2]).toMatchObject({ speedOverGround: 3.9, courseOverGround: 118.6, heading: 119 });
});

it('gives a diver its depth, and a fix only at the surface', async () => {
  const { sim, collect } = await start({ config_file: 'bluerov2', z: -2 });
  for (const topic of ['water/depth', 'water/pressure', 'gps/fix']) await collect(topic);
  await sim.runFor(1);
  expect(sim.latest('water/depth').data).toBeCloseTo(2, 2);
  expect(sim.latest('water/pressure').fluid_pressure).toBeCloseTo(101325 + 2 * 1026 * 9.81, -2);
  expect(sim.latest('gps/fix')).toMatchObject({ status: { status: -1 }, latitude: NaN });
  await sim.drive('robot', { vz: 0.5 });
  await sim.runFor(6);
  expect(sim.latest('gps/fix')).toMatchObject({
    status: { status: 0 },
    latitude: expect.closeTo(1.2421, 5),
  });
});

it('shows the quay astern on the radar, and open water ahead', async () => {
  const { sim, collect } = await start({ config_file: 'otter' });
  for (const topic of ['radar/image', 'radar/detections']) await collect(topic);
  await sim.runFor(1.1);
  const { data, width } = sim.latest('radar/image');
  const at = (x, y) => data[Math.round(450 - 4.5 * x) * width + Math.round(450 - 4.5 * y)];
  expect([at(-40, 0), at(-25, 36), at(-25, -36)]).toEqual([255, 255, 255]);
  expect([at(-30, 0), at(40, 0), at(25, 36)]).toEqual([0, 0, 0]);
  expect(sim.latest('radar/detections').width).toBeGreaterThan(200);
});

it('switches each sensor off and on again, alone', async () => {
  const TOPICS = {
    radar: 'radar/image',
    gnss: 'gps/fix',
    ais: 'ais/nmea',
    imu: 'imu/data',
    magnetometer: 'imu/mag',
  };
  const { sim } = await start({ config_file: 'otter' });
  const speaking = new Set();
  for (const [sensor, topic] of Object.entries(TOPICS)) {
    await sim.subscribe(topic, () => speaking.add(sensor));
    await sim.fault('robot', { type: 'sensor_off', sensor });
  }
  const on = [];
  for (const sensor of Object.keys(TOPICS)) {
    await sim.fault('robot', { type: 'clear', sensor });
    on.push(sensor);
    await sim.runFor(2.1);
    expect([...speaking].sort()).toEqual(on.toSorted());
  }
  await expect(sim.fault('robot', { type: 'sensor_off', sensor: 'gnsss' })).rejects.toThrow(
    '"gnss"',
  );
});

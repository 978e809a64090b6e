import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { McapRecordBuilder } from '@mcap/core';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Failure, InputError } from '../../../src/core/errors.js';
import { packagePath } from '../../../src/core/paths.js';
import { replayRecording } from '../../../src/scenario/replay/replay-recording.js';
import { scratchFolder } from '../../support/files.js';
import { record, recordsOf } from '../../support/recordings.js';
import { run } from '../support.js';

async function drive(sim, steps = 25) {
  await sim.drive('robot', { vx: 0.3, wz: 0.2 });
  await sim.step(steps);
}
const replayWith = (file, changes) => replayRecording(file, new Map(Object.entries(changes)));
const worldWithWallAt = (x) => `{ rayrover_world: 1, walls: [[${x}, -9, ${x}, 9]] }`;

async function refusalOf(promise) {
  const error = await promise.then(JSON.stringify, (thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return error.message;
}

/** A well-formed copy of a recording, but for what `edit` does to its records. */
function forge(file, edit) {
  const out = new McapRecordBuilder();
  const records = recordsOf(file);
  out.writeMagic();
  for (const one of records.slice(
    0,
    records.findIndex(({ type }) => type === 'DataEnd'),
  )) {
    if (!['Header', 'Metadata', 'Schema', 'Channel', 'Message'].includes(one.type)) continue;
    const edited = edit(one);
    if (edited !== null) out[`write${one.type}`](edited ?? one);
  }
  out.writeDataEnd({ dataSectionCrc: 0 });
  out.writeFooter({ summaryStart: 0n, summaryOffsetStart: 0n, summaryCrc: 0 });
  out.writeMagic();
  return join(scratchFolder({ 'forged.mcap': out.buffer }), 'forged.mcap');
}

const editMetadata = (key, change) => (one) =>
  void (one.type === 'Metadata' && one.metadata.set(key, change(one.metadata.get(key))));

/** Edits the text of each journal entry, which follows CDR's 4 bytes and its own length. */
const editJournal = (change) => (one) => {
  const text = one.type === 'Message' && Buffer.from(one.data.subarray(8, -1)).toString();
  if (!text || !text.startsWith('{"time"')) return undefined;
  const entry = JSON.parse(text);
  const changed = JSON.stringify({ ...entry, ...change(entry) });
  const data = Buffer.from(`\0\x01\0\0....${changed}\0`);
  data.writeUInt32LE(data.length - 8, 4);
  return { ...one, data };
};

describe('a replay', () => {
  const SCENARIO = {
    duration: 2,
    seed: 3,
    robots: [{ controller: { type: 'waypoints', points: [[1, 1]] } }],
    timeline: [
      { at: 0.3, fault: { type: 'lidar_dropout', probability: 0.5 } },
      { at: 0.5, spawn: { uri: 'person', name: 'ann', pose: [-1, 1] } },
      { at: 1, fault: { type: 'kidnap' } },
    ],
    expect: [{ no_contact: true }],
  };

  it("gives a scenario's digest, which no speed, thread count or recorder changes", async () => {
    const file = join(scratchFolder(), 'run.mcap');
    const { digest, error } = await run(SCENARIO, { record: file });
    expect(error).toBeUndefined();
    for (const launch of [{ threads: 0 }, { threads: 2, speed: 20 }])
      expect((await run({ ...SCENARIO, launch })).digest).toBe(digest);
    expect((await run({ ...SCENARIO, seed: 4 })).digest).not.toBe(digest);
    for (const threads of ['0', '2']) {
      const result = await replayWith(file, { threads });
      expect(result).toMatchObject({ identical: true, truncated: false, digest, notes: [] });
    }
  });

  it('repeats any commands, faults and run-control requests', async () => {
    const fault = (request) => (sim) => sim.fault('robot', request);
    const acts = {
      drive: (sim) => drive(sim, 3),
      play: async (sim) => [await sim.play(), await sim.pause()],
      crate: (sim) => sim.spawn({ uri: 'box:0.3,0.3,1', pose: { x: -1, y: 1 } }),
      mate: (sim) => sim.spawn({ uri: '4wd', name: 'mate' }),
      driveMate: (sim) => sim.drive('mate', { vx: 0.3 }),
      deleteMate: (sim) => sim.delete('mate'),
      move: (sim) => sim.setEntityState('robot', { pose: { x: -2, y: 0 } }),
      rewind: (sim) => sim.reset({ time: true }),
      stop: (sim) => sim.stop(),
      load: (sim) => sim.loadWorld('storeroom'),
      kidnap: fault({ type: 'kidnap' }),
      obstacle: fault({ type: 'obstacle', distance: 1, duration: 0.1 }),
      delay: fault({ type: 'message_delay', topic: 'cmd_vel', delay: 0.05 }),
    };
    const names = Object.keys(acts);
    const orders = fc.shuffledSubarray(names, { minLength: names.length });
    const repeats = async (order) => {
      const file = await record(async (sim) => {
        for (const [i, name] of order.entries()) {
          // One that is refused must be refused again.
          await acts[name](sim).catch((error) => expect(error).toBeInstanceOf(Failure));
          if (i % 3 === 0) await sim.step(6);
        }
      });
      const result = await replayRecording(file);
      expect(result).toMatchObject({ difference: null, truncated: false });
      expect(result.inputs).toBeGreaterThan(8);
    };
    await fc.assert(fc.asyncProperty(orders, repeats), { seed: 7, numRuns: 3, endOnFailure: true });
  });

  it('lets a fault take effect before the next input, and sets parameters again', async () => {
    const parameters = [{ name: 'publish_tf', value: { type: 1, bool_value: false } }];
    const file = await record(async (sim) => {
      await drive(sim, 5);
      await sim.fault('robot', { type: 'obstacle', distance: 1 });
      await sim.fault('robot', { type: 'kidnap' });
      await sim.setEntityState('robot', { pose: { x: -2, y: 0, yaw: 0 } });
      const { results } = await sim.call(
        'sim_base/set_parameters',
        'rcl_interfaces/srv/SetParameters',
        { parameters },
      );
      expect(results).toMatchObject([{ successful: true }]);
      await sim.step(10);
    });
    expect((await replayRecording(file)).difference).toBeNull();
  });

  it('finds another seed in the first noisy message', async () => {
    const { difference, digest } = await replayWith(await record(drive), { seed: '1' });
    expect(digest).toBeNull();
    expect(difference.time).toBeLessThanOrEqual(0.02);
    expect(difference.recorded).not.toBe(difference.replayed);
  });

  it('finds a changed world in the first scan, and names its file', async () => {
    const folder = scratchFolder({ 'room.yaml': worldWithWallAt(2) });
    const world = join(folder, 'room.yaml');
    const options = { world, x: 0, y: 0, noise: false, record_topics: 'odom,sonar' };
    const file = await record((sim) => sim.step(10), options);
    writeFileSync(world, worldWithWallAt(2.25));
    const { difference, notes } = await replayRecording(file);
    expect(difference).toMatchObject({ topic: '/sonar', field: 'range' });
    expect(difference.time).toBeLessThanOrEqual(0.1);
    expect(difference.replayed - difference.recorded).toBeCloseTo(0.25, 2);
    expect(notes).toEqual([`${world} has changed since the recording.`]);

    writeFileSync(world, worldWithWallAt(2));
    renameSync(world, join(folder, 'moved.yaml'));
    expect(await refusalOf(replayRecording(file))).toContain(`${world} is missing.`);
    expect((await replayWith(file, { world: join(folder, 'moved.yaml') })).identical).toBe(true);
  });

  it('names a changed sensor file that the robot file lists', async () => {
    const ranger = (rate) =>
      `{ rayrover_sensor: 1, rate: ${rate}, range: { min: 0.1, max: 4 }, pattern: { type: cone, fov: 0.5 } }`;
    const folder = scratchFolder({ 'robot.yaml': 'range_sensors: [s.yaml]', 's.yaml': ranger(10) });
    const file = await record((sim) => sim.step(2), { config_file: join(folder, 'robot.yaml') });
    writeFileSync(join(folder, 's.yaml'), ranger(20));
    const { notes } = await replayRecording(file);
    expect(notes).toEqual([`${join(folder, 's.yaml')} has changed since the recording.`]);
  });

  it('finds its files in the current folder, if their own is gone', async () => {
    const root = scratchFolder({ 'ci/room.yaml': worldWithWallAt(2) });
    const here = process.cwd();
    onTestFinished(() => process.chdir(here));
    process.chdir(join(root, 'ci'));
    const file = await record(drive, { world: 'room.yaml', x: 0, y: 0, record_topics: '*' });
    process.chdir(root);
    expect((await replayRecording(file)).identical).toBe(true);
    renameSync('ci', 'laptop');
    process.chdir('laptop');
    expect(await replayRecording(file)).toMatchObject({ difference: null, notes: [] });
  });

  it('finds built-in files and its own, when it was made in a clone that is gone', async () => {
    const rock = 'v 0 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n';
    const folder = scratchFolder({ 'room.yaml': worldWithWallAt(2), 'rock.obj': rock });
    const here = process.cwd();
    onTestFinished(() => process.chdir(here));
    process.chdir(folder);
    const robot = 'config/robots/4wd.yaml';
    const script = async (sim) => {
      await sim.spawn({ uri: 'rock.obj', pose: { x: 1 } });
      await sim.spawn({ uri: `file://${packagePath(robot)}`, name: 'other', pose: { y: 2 } });
      await drive(sim, 10);
    };
    const file = await record(script, {
      world: 'room.yaml',
      config_file: packagePath(robot),
      x: 0,
      y: 0,
    });

    const clone = join(folder, 'my clone');
    const inClone = (text) => text.replaceAll(folder, clone).replaceAll(packagePath(), clone);
    const editRun = editMetadata('run', (run) =>
      inClone(run).replace(/"config_file":".*?"/, `"config_file":"${robot}"`),
    );
    const editPaths = editJournal((entry) => JSON.parse(inClone(JSON.stringify(entry))));
    const old = forge(file, (one) => editRun(one) ?? editPaths(one));
    expect(await replayRecording(old)).toMatchObject({ difference: null, notes: [] });
  });

  it('finds a command that was changed, and a message that is lacking', async () => {
    const file = await record(drive);
    const twist = { linear: { x: -0.3, y: 0, z: 0 }, angular: { x: 0, y: 0, z: 0 } };
    const backwards = ({ name, time }) => name === '/cmd_vel' && time >= 2e8 && { value: twist };
    const { difference } = await replayRecording(forge(file, editJournal(backwards)));
    expect(difference.time).toBeGreaterThanOrEqual(0.2);
    expect(difference.time).toBeLessThan(0.3);

    const { id } = recordsOf(file).find(({ topic }) => topic === '/odom');
    const gap = (one) => (one.channelId === id && one.logTime === 100_000_000n ? null : undefined);
    expect((await replayRecording(forge(file, gap))).difference).toMatchObject({
      ...{ time: 0.1, topic: '/odom' },
      ...{ recorded: 'no message', replayed: 'a message' },
    });
  });
});

describe('a replay refuses', () => {
  it('a file that is cut off or has a byte changed, wherever', async () => {
    const file = await record((sim) => drive(sim, 100));
    const whole = readFileSync(file);
    const refusalOfBytes = (bytes) => (
      writeFileSync(file, bytes),
      refusalOf(replayRecording(file))
    );
    expect(await refusalOfBytes('')).toContain('is empty');
    expect(await refusalOfBytes('time,x\n')).toContain('no MCAP file');
    for (const size of [6, 20, 100, 3000, whole.length - 1])
      expect(await refusalOfBytes(whole.subarray(0, size))).toContain('cut off');
    expect(await refusalOfBytes(whole.subarray(0, 300_000))).toMatch(
      /after [\d.]+ s.* [1-9]\d* messages are identical/,
    );
    whole[100_000] ^= 1;
    expect(await refusalOfBytes(whole)).toMatch(/damaged.*CRC/);
  });

  it("another program's file, another version, and what no run recorded", async () => {
    const file = await record(drive);
    const inRun = (change) =>
      editMetadata('run', (text) => JSON.stringify({ ...JSON.parse(text), ...change }));
    const cases = [
      [(one) => (one.type === 'Metadata' ? null : one), 'no recording as rayrover writes'],
      [editMetadata('version', () => '2'), 'has version 2, and this rayrover reads up to 1'],
      [editMetadata('version', () => 'one'), 'damaged'],
      [editMetadata('run', () => '{}'), 'damaged'],
      [inRun({ arguments: { seed: 'many' } }), 'cannot be started again'],
      [(one) => (one.type === 'Message' ? null : one), 'no message'],
      [editJournal(() => ({ time: -1 })), 'journal is malformed'],
      [editJournal(() => ({ time: 9e15 })), 'damaged'],
      [editJournal(() => ({ value: null })), 'cannot take'],
      [editJournal(() => ({ kind: 'mark', name: 'digest', value: 5 })), 'cannot take'],
      [(one) => (one.sequence > 0 ? { ...one, data: new Uint8Array(5) } : one), 'cannot take'],
    ];
    for (const [edit, words] of cases)
      expect(await refusalOf(replayRecording(forge(file, edit)))).toContain(words);
    expect(await refusalOf(replayWith(file, { speed: '1' }))).toContain('decides "speed"');
  });

  it('a run on wall time', async () => {
    const file = await record(() => undefined, { use_sim_time: false, speed: 1 });
    expect(await refusalOf(replayRecording(file))).toContain('it ran on wall time');
  });
});

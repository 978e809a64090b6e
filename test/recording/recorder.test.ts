import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { csvCell } from '../../src/recording/csv-sink.js';
import { topicMatcher } from '../../src/recording/topic-choice.js';
import { startSimulation } from '../../src/api/index.js';
import { scratchFolder } from '../support/files.js';
import { readBag, record, recordsOf } from '../support/recordings.js';

async function drive(sim) {
  await sim.drive('robot', { vx: 0.25 });
  await sim.step(50);
}

describe('an MCAP recording', () => {
  it("holds what a subscriber heard, in rosbag2's profile", async () => {
    const heard = { '/scan': [], '/odom': [], '/joint_states': [], '/battery': [] };
    const file = await record(async (sim) => {
      for (const [topic, list] of Object.entries(heard))
        await sim.subscribe(topic, (message) => list.push(message));
      await drive(sim);
    });
    const { reader, topics } = await readBag(file);
    const count = Object.values(topics).flat().length;
    // What the paused launch showed came before the subscriber.
    for (const topic of Object.keys(heard)) expect(topics[topic].shift().logTime).toBe(0n);
    expect(topics['/scan'].map(({ ranges }) => ranges)).toEqual(
      heard['/scan'].map(({ ranges }) => ranges),
    );
    expect(topics['/odom'].map(({ pose }) => pose.pose)).toEqual(
      heard['/odom'].map(({ pose }) => pose.pose),
    );
    for (const [topic, list] of Object.entries(heard))
      expect(topics[topic]).toHaveLength(list.length);
    expect(topics['/odom'].map(({ logTime }) => logTime)).toEqual(
      Array.from({ length: 50 }, (_, i) => BigInt(i + 1) * 20_000_000n),
    );
    expect(topics['/cmd_vel'][0].linear.x).toBe(0.25);
    expect(topics['/robot_description'][0].data).toContain('<robot');

    expect(reader.header.profile).toBe('ros2');
    expect(reader.statistics.messageCount).toBe(BigInt(count));
    const fixed = [...reader.channelsById.values()].find(({ topic }) => topic === '/tf_static');
    expect(fixed.messageEncoding).toBe('cdr');
    expect(reader.schemasById.get(fixed.schemaId)).toMatchObject({
      name: 'tf2_msgs/msg/TFMessage',
      encoding: 'ros2msg',
    });
    expect(parseYaml(fixed.metadata.get('offered_qos_profiles'))).toMatchObject([
      { durability: 1 },
    ]);
    expect(recordsOf(file)[1].metadata.get('version')).toBe('1');
    expect(readdirSync(dirname(file))).toEqual(['run.mcap']);
  });

  it('holds only the topics asked for', async () => {
    const file = await record((sim) => sim.step(5), {
      robots: 2,
      record_topics: 'odom, /robot2/imu/*',
    });
    expect(Object.keys((await readBag(file)).topics).sort()).toEqual([
      ...[
        '/rayrover/journal',
        '/robot1/odom',
        '/robot2/imu/data',
        '/robot2/imu/mag',
        '/robot2/odom',
      ],
    ]);
  });

  it('counts a lidar as usual under the name that a params file gives it', async () => {
    const folder = scratchFolder({ 'params.yaml': '/**: { ros__parameters: { topic: front } }' });
    const file = await record((sim) => sim.step(10), { params_file: join(folder, 'params.yaml') });
    expect((await readBag(file)).topics['/front']).toHaveLength(3);
  });

  it('matches names as a regular expression would', () => {
    const text = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 7 });
    const agrees = (pattern, topic) =>
      topicMatcher([`/${pattern}`], '/')(`/${topic}`) ===
      new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(topic);
    fc.assert(fc.property(text('ab*'), text('ab'), agrees), { seed: 1, numRuns: 2000 });
  });
});

describe('a CSV recording', () => {
  it('has a row for each tick, and a column for each signal', async () => {
    const record_signals = 'x,cmd_vx,scan.ranges[228],scan.ranges[999],odom.child_frame_id';
    const file = await record(drive, { record_signals, noise: false }, 'run.csv');
    const [heading, ...rows] = readFileSync(file, 'utf8').trimEnd().split('\n');
    expect(heading).toBe(`time,${record_signals}`);
    expect(rows).toHaveLength(50);
    const [time, x, command, ahead, beyond, frame] = rows.at(-1).split(',');
    expect([time, command, beyond, frame]).toEqual(['1.000', '0.25', '', 'base_link']);
    expect(Number(x)).toBeGreaterThan(0.15);
    // The wall stands at x = 2.
    expect(Number(x) + Number(ahead)).toBeCloseTo(2, 1);
  });

  it.each([
    ['=1+1', `"'=1+1"`],
    [' @SUM(A1)', `"' @SUM(A1)"`],
    ['-2', `"'-2"`],
    ['a,"b"\nc', '"a,""b""\nc"'],
    [-2, '-2'],
    [true, '1'],
  ])('writes %j as %j', (value, cell) => expect(csvCell(value)).toBe(cell));
});

describe('the recorder', () => {
  it.each([
    ['old.mcap', {}, 'overwrites nothing'],
    ['none/run.mcap', {}, 'folder does not exist'],
    ['run.bag', {}, 'neither .mcap nor .csv'],
    ['run.mcap', { record_topics: 'a;b' }, 'is no topic'],
    ['run.mcap', { record_signals: 'x' }, 'is for a CSV file'],
    ['run.csv', { record_signals: 'yawn' }, '"yaw"'],
    ['run.mcap', { world: 'nowhere' }, 'nowhere'],
  ])('refuses %s with %j, and changes no file', async (name, options, words) => {
    const folder = scratchFolder({ 'old.mcap': 'precious' });
    const starting = startSimulation({ record: join(folder, name), ...options });
    await expect(starting).rejects.toMatchObject({
      exitStatus: 2,
      message: expect.stringContaining(words),
    });
    expect(readdirSync(folder)).toEqual(['old.mcap']);
    expect(readFileSync(join(folder, 'old.mcap'), 'utf8')).toBe('precious');
  });
});

// Each folder here holds files as one release wrote or documented them. They are never edited:
// every later release must open them. A new version of a format adds a folder.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { readSpawnList } from '../../src/cli/sim/spawn-list.js';
import { loadRobot } from '../../src/formats/robot/load-robot.js';
import { packagePath } from '../../src/core/paths.js';
import {
  InputError,
  loadRangeSensor,
  loadWorld,
  rayCount,
  startSimulation,
} from '../../src/index.js';
import { BagReader } from '../../src/recording/bag-reader.js';
import { replayRecording } from '../../src/scenario/replay/replay-recording.js';
import { mergeResults } from '../../src/scenario/reports/results-file.js';
import { loadScenario } from '../../src/scenario/run/load-scenario.js';
import { runScenario } from '../../src/scenario/run/run-scenario.js';
import { scratchFolder } from '../support/files.js';

const stored = (name = '') => packagePath('test/formats/v1', name);

describe('version 1 still opens:', () => {
  it('a robot file', () => {
    const { name, warnings, geometry, sensors } = loadRobot(stored('robot.yaml'));
    expect({ name, warnings }).toEqual({ name: 'keeper', warnings: [] });
    expect(geometry.laser).toMatchObject({ x: 0.05, z: 0.12, frame: 'laser' });
    expect(sensors.map(({ spec }) => rayCount(spec.pattern))).toEqual([456, 108]);
  });

  it('a sensor file', () => {
    expect(loadRangeSensor(stored('sensor.yaml'))).toMatchObject({
      ...{ rate: 5, skew: true, pattern: { rangeMin: 0.3, rangeMax: 20, columns: 36 } },
      outputs: [{ topic: 'rings', layout: 'velodyne' }],
    });
  });

  it('a world file, and a spawn list', async () => {
    await using simulation = await startSimulation({ world: stored('world.yaml') });
    await readSpawnList(stored('spawn-list.yaml'), undefined)(simulation);
    await simulation.subscribe('scan');
    await simulation.runFor(0.2);
    const entities = await simulation.entities();
    expect(entities.map(({ name }) => name).sort()).toEqual([
      'gate',
      'parcel',
      'robot',
      'scout',
      'visitor',
    ]);
    expect((await simulation.getEntityState('scout')).pose.x).toBeCloseTo(1.5);
    // The room is 6 m wide, and this beam looks to the right.
    expect(simulation.latest('scan').ranges[114]).toBeCloseTo(3, 1);
  });

  it('a saved scene that names a built-in robot of a removed install', async () => {
    const gone = '/gone/install/share/rayrover/config/robots/4wd.yaml';
    const scene = (file) => {
      const text = `{ rayrover_world: 1, robots: [{ name: a, config_file: ${file} }] }`;
      return loadWorld(join(scratchFolder({ 'scene.yaml': text }), 'scene.yaml'));
    };
    expect(JSON.stringify((await scene(gone)).population.robots)).toContain(loadRobot('4wd').file);
    expect(loadRobot(gone).file).toBe(loadRobot('4wd').file);
    // A robot of the user's own is never swapped for ours.
    await expect(scene('/gone/mine/config/robots/4wd.yaml')).rejects.toThrow('nor a file');
  });

  it('a scenario', async () => {
    const { error, verdicts, events } = await runScenario(loadScenario(stored('scenario.yaml')));
    expect(error).toBeUndefined();
    expect(verdicts.map(({ passed }) => passed)).toEqual(Array(7).fill(true));
    expect(events.map(({ time }) => time)).toEqual(expect.arrayContaining([0.5, 1, 1.5, 2]));
  });

  it("a program's side of the controller protocol", async () => {
    const { passed, error } = await runScenario(loadScenario(stored('controlled.yaml')));
    expect({ passed, error }).toEqual({ passed: true, error: undefined });
  });

  it('a results file', () => {
    expect(mergeResults([stored('results.json')]).results).toMatchObject([
      { name: 'to the bench', seed: 3, passed: true },
      { name: 'to the bench', seed: 4, passed: true },
    ]);
  });

  it('a recording', async () => {
    const bag = new BagReader(stored('recording.mcap'));
    const items = [];
    for (let item; (item = bag.next());) items.push(item);
    bag.close();
    expect(bag.damage).toBeUndefined();
    const kinds = items.map(({ kind }) => kind);
    expect(kinds).toEqual(expect.arrayContaining(['message', 'request', 'output', 'end']));

    const here = process.cwd();
    onTestFinished(() => process.chdir(here));
    process.chdir(stored());
    // Only the release that made it promises the very same bytes, so a difference is allowed.
    const { identical, difference, notes } = await replayRecording('recording.mcap');
    expect(identical || ['/tf', '/odom', '/ground_truth'].includes(difference.topic)).toBe(true);
    expect(notes.filter((note) => /missing|changed/.test(note))).toEqual([]);
  });
});

it.each([
  ['robot.yaml', loadRobot],
  ['sensor.yaml', loadRangeSensor],
  ['world.yaml', loadWorld],
  ['scenario.yaml', loadScenario],
  ['results.json', (file) => mergeResults([file])],
])('a later %s is refused for its version, whatever else it holds', async (name, open) => {
  const text = readFileSync(stored(name), 'utf8').replace(
    /((format_version|rayrover_\w+)"?: ?)1/,
    '$12',
  );
  const later = name.endsWith('.yaml') ? `from_the_future: true\n${text}` : text;
  const file = join(scratchFolder({ [name]: later }), name);
  const error = await (async () => open(file))().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error).toMatchObject({
    problem: expect.stringMatching(/\b2\b/),
    fix: expect.stringContaining('upgrade rayrover'),
  });
});

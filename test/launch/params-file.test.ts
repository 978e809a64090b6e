// What a params file gives a node is checked as the argument of that name would be.
import { pino } from 'pino';
import { expect, it } from 'vitest';
import bringup from '../../launch/bringup.launch.js';
import { planLaunch } from '../../src/launcher/plan.js';
import { TemporaryFiles } from '../../src/launcher/temporary-files.js';
import { startSimulation } from '../../src/api/start-simulation.js';
import { scenarioFile } from '../scenario/support.js';
import { rayrover } from '../support/cli.js';
import { scratchFolder } from '../support/files.js';
import { paramsFor } from './in-process.js';

async function plan(args, node, values, composed = true) {
  const given = new Map(Object.entries({ ...args, params_file: paramsFor(node, values) }));
  const settings = { composed, log: pino({ level: 'silent' }), files: new TemporaryFiles() };
  const steps = await planLaunch({ description: bringup }, given, settings);
  return Object.fromEntries(steps.map(({ fullName, node }) => [fullName, node.parameters]));
}

const clocks = (nodes) => new Set(Object.values(nodes).map((one) => one.use_sim_time));

it.each([
  ['/**', { use_sim_time: false }, { use_sim_time: 'true' }, false],
  ['sim_laser', { use_sim_time: true }, {}, true],
  ['/robot2/sim_base', { use_sim_time: true }, { robots: '2' }, true],
  ['sim_world', { speed: 5 }, {}, true],
  ['sim_base', { governor: true }, {}, true],
  ['amcl', { use_sim_time: true }, {}, false],
])('all nodes keep one time when %s has %j', async (node, values, args, simulated) => {
  const record = `${scratchFolder({})}/run.mcap`;
  const nodes = await plan({ ...args, record }, node, values);
  expect(clocks(nodes)).toEqual(new Set([simulated]));
});

it('refuses simulated time for a real robot', async () => {
  const real = { mode: 'real', micro_ros: 'false', lidar: 'false' };
  await expect(plan(real, '/**', { use_sim_time: true })).rejects.toThrow(/drives a board/);
});

it('refuses full speed for nodes that are apart', async () => {
  await expect(plan({}, 'sim_world', { speed: 'max' }, false)).rejects.toThrow(/leave the nodes/);
});

it('starts the robots that the file gives the world', async () => {
  expect(await plan({}, 'sim_world', { robots: 2 })).toHaveProperty(['/robot2/sim_base']);
});

it('gives every node the robot that the file gives the base', async () => {
  const nodes = await plan({}, 'sim_base', { config_file: 'mecanum' });
  expect(nodes['/sim_world'].config_file).toBe('mecanum');
});

it.each([
  ['/**', { seed: 7 }, /seed:=0, but \/sim_world is given 7/],
  ['sim_laser_node', { seed: 7 }, /seed:=0, but \/sim_laser is given 7/],
  ['sim_world', { paused: false }, /paused:=true, but/],
])("refuses to take a scenario's run from it: %s %j", async (node, values, message) => {
  const launch = { params_file: paramsFor(node, values) };
  const file = scenarioFile({ duration: 1, launch, expect: [{ no_contact: true }] });
  const { status, stderr } = await rayrover(['test', file, '--seeds', '4']);
  expect(stderr).toMatch(message);
  expect(status).toBe(2);
});

it('refuses a seed that is not the one asked for, but takes one where none was', async () => {
  const params_file = paramsFor('/**', { seed: 7 });
  await expect(startSimulation({ params_file, seed: 1 })).rejects.toThrow(/is given 7/);
  await (await startSimulation({ params_file })).close();
  const words = ['launch', '--print', 'ros:=false', `params_file:=${params_file}`, 'seed:=1'];
  expect(await rayrover(words)).toMatchObject({ status: 2 });
});

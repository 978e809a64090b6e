import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { pino } from 'pino';
import { expect, it, onTestFinished, vi } from 'vitest';
import bringup from '../../launch/bringup.launch.js';
import { planLaunch } from '../../src/launcher/plan.js';
import { TemporaryFiles } from '../../src/launcher/temporary-files.js';
import { launchSimulation } from '../../src/api/start-simulation.js';
import { startProgram, startRayrover } from '../support/cli.js';
import { scratchFolder } from '../support/files.js';
import { hasHosts, twoHosts } from '../support/hosts.js';
import { openHost } from '../support/nodes.js';
import { launchRobot } from './in-process.js';

const loaded = vi.hoisted(() => []);
vi.mock('ws', (original) => {
  loaded.push('ws');
  return original();
});

it('costs no timer, subscription or import until somebody connects', async () => {
  const { start, probe, logged } = await openHost();
  const { graph } = await probe();
  const timers = [vi.spyOn(globalThis, 'setInterval'), vi.spyOn(globalThis, 'setTimeout')];
  await start('cockpit', { port: 0 });
  for (const timer of timers) expect(timer).not.toHaveBeenCalled();
  vi.restoreAllMocks();
  expect(graph.topics().flatMap((topic) => graph.subscribers(topic))).toEqual([]);
  expect(loaded).toEqual([]);
  expect((await fetch(logged[0].match(/http:\S+/)[0])).status).toBe(200);
  expect(loaded).toEqual(['ws']);
});

it.each([
  [{}, ['/cockpit']],
  [{ cockpit: false }, []],
  [{ mode: 'real', micro_ros: false }, ['/cockpit']],
  [{ robots: 3, namespace: 'site' }, ['/site/cockpit']],
  [{ robots: 2, only: 'world' }, ['/cockpit']],
  [{ robots: 2, only: 'robot1' }, []],
  [{ robots: 2, only: 'robot1', cockpit: true }, ['/cockpit']],
])('a launch with %j starts %j', async (args, names) => {
  const given = new Map(Object.entries(args).map(([name, value]) => [name, String(value)]));
  const settings = { composed: true, log: pino({ level: 'silent' }), files: new TemporaryFiles() };
  const steps = await planLaunch({ description: bringup }, given, settings);
  expect(steps.filter(({ name }) => name === 'cockpit').map((one) => one.fullName)).toEqual(names);
});

it('is in a simulation that a program steers only if it asks', async () => {
  for (const cockpit of [undefined, true]) {
    const args = { cockpit, cockpit_port: 0 };
    const { simulation, host } = await launchSimulation({ description: bringup }, args, {});
    const names = host.nodes.map(({ fullName }) => fullName);
    await simulation.close();
    expect(names.includes('/cockpit')).toBe(cockpit === true);
  }
});

it('leaves the robot running if it cannot listen, and its token out of a recording', async () => {
  // No port comes after this one. Whoever has it, the cockpit does not.
  const holder = createServer().listen(65535, '127.0.0.1');
  onTestFinished(() => void holder.close());
  await once(holder, 'listening').catch(() => undefined);
  const record = join(scratchFolder(), 'run.mcap');
  const args = { cockpit: true, cockpit_port: 65535, cockpit_token: 'correct-horse-battery' };
  const { seen, logged } = await launchRobot({ ...args, record, duration: 1 });
  expect(logged).toMatch(/There is no cockpit, since it cannot listen .*EADDRINUSE/);
  expect(seen.scan).toHaveLength(10);
  expect(readFileSync(record, 'latin1')).toContain('cockpit_port');
  expect(readFileSync(record, 'latin1')).not.toContain(args.cockpit_token);
});

it.skipIf(!hasHosts)('lets another host in with the printed link, and not without', async () => {
  const [robot, laptop] = await twoHosts();
  const launch = startRayrover(['launch', 'ros:=false', 'cockpit_address:=0.0.0.0'], robot);
  const [link] = await launch.printed(/http:\/\/10\.77\.0\.1:8765\/\?token=[\da-f]{32}/);
  const client = `
    import { WebSocket } from 'ws';
    const link = process.argv[1];
    for (const url of [link, link.split('?')[0]]) {
      const socket = new WebSocket(url, 'rayrover.cockpit.v1', { origin: new URL(url).origin });
      const answer = await new Promise((resolve) => {
        socket.on('message', () => resolve('served')).on('error', ({ message }) => resolve(message));
      });
      console.log(answer);
      socket.terminate();
    }`;
  const words = ['--input-type=module', '-e', client, link];
  const { stdout, stderr } = await startProgram(process.execPath, words, laptop).ended;
  expect(stdout, stderr).toBe('served\nUnexpected server response: 403\n');
  expect((await launch.stop()).status).toBe(0);
});

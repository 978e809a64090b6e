import { spawnSync } from 'node:child_process';
import { closeSync, cpSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import koffi from 'koffi';
import { expect, it, onTestFinished, vi } from 'vitest';
import { onlyThese } from '../../../src/core/process/descriptors.js';
import { confinedProfile } from '../../../src/hardware/agent/external-agent.js';
import { chooseAgent } from '../../../src/hardware/agent/find-agent.js';
import { standInAgent } from '../../support/agent.js';

const SERIAL = { transport: 'serial', devices: ['/a'], baudrate: 921_600, udpAddress: '0.0.0.0' };

it('takes an installed agent only for a link that it can serve', () => {
  const { folder } = standInAgent();
  const choose = (choice, link, path = folder) =>
    chooseAgent(choice, { ...SERIAL, ...link }, { path, prefixes: '' })?.command;
  expect(choose('auto', { baudrate: 4_000_000 })).toEqual([join(folder, 'MicroXRCEAgent')]);
  expect([
    choose('auto', {}, ''),
    choose('builtin', {}),
    choose('auto', { baudrate: 250_000 }),
    choose('auto', { transport: 'udp4', udpAddress: '127.0.0.1' }),
  ]).toEqual([undefined, undefined, undefined, undefined]);
});

it('passes over a snap when ROS 2 is confined', () => {
  const { folder, executable } = standInAgent();
  const search = { path: join(folder, 'snap/bin'), prefixes: '' };
  cpSync(executable, join(search.path, 'micro-ros-agent'));
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('ROS_AUTOMATIC_DISCOVERY_RANGE', 'SUBNET').stubEnv('ROS_LOCALHOST_ONLY', '0');
  expect(chooseAgent('auto', SERIAL, search)?.source).toMatch(/snap/);
  vi.stubEnv('ROS_LOCALHOST_ONLY', '1');
  expect(chooseAgent('auto', SERIAL, search)).toBeUndefined();
  expect(() => chooseAgent('external', SERIAL, search)).toThrow(/confined/);
});

it.each([
  [{}, undefined],
  [{ ROS_AUTOMATIC_DISCOVERY_RANGE: 'SUBNET' }, undefined],
  [{ ROS_LOCALHOST_ONLY: '1', ROS_STATIC_PEERS: 'pi' }, ['127.0.0.1', '127.0.0.1']],
  [{ ROS_AUTOMATIC_DISCOVERY_RANGE: 'LOCALHOST' }, ['127.0.0.1', '127.0.0.1']],
  [{ ROS_AUTOMATIC_DISCOVERY_RANGE: 'OFF' }, ['127.0.0.1', '127.0.0.1']],
  [
    { ROS_AUTOMATIC_DISCOVERY_RANGE: 'LOCALHOST', ROS_STATIC_PEERS: 'pi.local;<x>' },
    ['127.0.0.1', 'pi.local'],
  ],
])('lets an installed agent reach no further than %j', (variables, addresses) => {
  expect(confinedProfile(variables)?.match(/(?<=<address>)[^<]*/g)).toEqual(addresses);
});

it('keeps a socket that C code has opened from a child', () => {
  const socket = koffi.load('libc.so.6').func('int socket(int, int, int)')(2, 2, 0);
  onTestFinished(() => closeSync(socket));
  const look = (stdio) =>
    spawnSync('readlink', [`/proc/self/fd/${socket}`], { stdio })
      .stdout.toString()
      .trim();
  expect(look('pipe')).toBe(readlinkSync(`/proc/self/fd/${socket}`));
  expect(onlyThese(['ignore', 'pipe', 'pipe'], look)).toBe('/dev/null');
});

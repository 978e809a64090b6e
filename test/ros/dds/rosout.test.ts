import { describe, expect, it } from 'vitest';
import { startRayrover } from '../../support/cli.js';
import { eventually, openHost } from '../../support/nodes.js';
import { startPeer } from '../../support/peer.js';
import { hasRos, ros } from '../../support/ros.js';

const listen = () => startPeer().listen('/rosout', 'rcl_interfaces/msg/Log', { latched: true });

describe.skipIf(!hasRos)('/rosout', () => {
  it("gives a late subscriber each node's lines, at its level and under its logger's name", async () => {
    const { probe, logged } = await openHost(ros);
    const mute = await probe('mute', { rosout: false });
    const base = await probe('base', { namespace: 'r1' });
    const chatty = await probe('chatty', { logLevel: 'debug' });
    mute.log.error('zero');
    base.log.debug('hidden');
    base.log.info('one %d', 1);
    base.log.warn('two');
    base.log.error('three');
    chatty.log.debug('four');
    const ended = await probe('ended');
    await ended.running.stop();
    ended.log.info('too late');
    const heard = await listen();
    await eventually(() =>
      expect(heard.map(({ level, name, msg }) => `${level} ${name} ${msg}`).sort()).toEqual([
        '10 chatty four',
        '20 r1.base one 1',
        '30 r1.base two',
        '40 r1.base three',
      ]),
    );
    expect(Math.abs(heard[0].stamp.sec - Date.now() / 1000)).toBeLessThan(60);
    expect(logged).toEqual(['zero', 'one 1', 'two', 'three', 'four', 'too late']);
  });

  it('goes on when the console is silenced', async () => {
    const heard = await listen();
    startRayrover(['run', '--ros', 'true', 'sim_world', '--ros-args', '--disable-stdout-logs']);
    await eventually(() => expect(heard.map(({ msg }) => msg).join()).toMatch(/Loaded/));
  });

  it("never carries the cockpit's token", async () => {
    const { start, logged } = await openHost(ros);
    const token = 'a-secret-of-this-test';
    await start('cockpit', { port: 0, token });
    await start('cockpit', { port: 0 }, { name: 'open' });
    const heard = await listen();
    await eventually(() => expect(heard.map(({ name }) => name)).toContain('open'));
    expect(logged.join()).toContain(token);
    expect(JSON.stringify(heard)).not.toContain(token);
  });
});

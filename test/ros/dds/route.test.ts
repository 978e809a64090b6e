import { describe, expect, it, vi } from 'vitest';
import { DdsNode } from '../../../src/ros/dds/dds-node.js';
import { LATCHED, RELIABLE } from '../../../src/runtime/transport.js';
import { eventually, openHost, record } from '../../support/nodes.js';
import { startPeer } from '../../support/peer.js';
import { hasRos, ros } from '../../support/ros.js';

const TEXT = 'std_msgs/msg/String';
const texts = (messages) => messages.map(({ data }) => data);

describe.skipIf(!hasRos)('a subscription between composed nodes', () => {
  async function composed() {
    const here = await openHost(ros);
    const [talker, listener] = [await here.probe('talker'), await here.probe('listener')];
    const publisher = talker.publisher('chat', TEXT);
    const received = record(listener, 'chat', TEXT);
    const far = await outsider();
    await eventually(() => expect(far.graph.subscribers('/chat')).toHaveLength(1));
    return { talker, listener, publisher, received, far };
  }
  const outsider = async () => (await openHost(ros)).probe('outsider');

  it('is in the graph that rclpy sees, until it is closed', async () => {
    const { talker, listener } = await composed();
    talker.publisher('note', TEXT, LATCHED);
    const note = listener.subscribe('note', TEXT, () => {}, { ...LATCHED, reach: 'nearest' });
    const peer = startPeer();
    await eventually(async () => expect(await peer.ask('nodes')).toContain('/listener'));
    const listed = () => peer.ask('subscriptions', { node: 'listener' });
    await eventually(async () => expect(await listed()).toEqual(['/chat', '/note']));
    expect(talker.graph.subscribers('/note')).toMatchObject([{ local: true }]);
    note.close();
    await eventually(async () => expect(await listed()).toEqual(['/chat']));
  });

  it('has nothing sent on DDS for its sake', async () => {
    const opened = vi.spyOn(DdsNode.prototype, 'publisher');
    const { publisher, received } = await composed();
    const sent = vi.spyOn(
      opened.mock.results[opened.mock.calls.findIndex(([topic]) => topic === '/chat')].value,
      'publish',
    );
    opened.mockRestore();
    publisher.publish({ data: 'one' });
    expect(texts(received)).toEqual(['one']);
    expect(sent).not.toHaveBeenCalled();
  });

  it('gets each message once while outsiders come to listen and to talk', async () => {
    const { publisher, received, far } = await composed();
    const overheard = record(far, 'chat', TEXT);
    const sent = [];
    const send = () => publisher.publish({ data: sent[sent.push(`own ${sent.length}`) - 1] });
    await eventually(() => (send(), expect(overheard.length).toBeGreaterThan(80)));
    const farPublisher = far.publisher('chat', TEXT);
    await eventually(() => {
      send();
      farPublisher.publish({ data: 'far' });
      expect(texts(received)).toContain('far');
    });
    await eventually(() => expect(texts(received).filter((text) => text !== 'far')).toEqual(sent));
  });

  it('hears an outsider that sends one message as soon as it is matched', async () => {
    const { received, far } = await composed();
    const once = far.publisher('chat', TEXT);
    await eventually(() => expect(once.wanted).toBe(true));
    once.publish({ data: 'once' });
    await eventually(() => expect(texts(received)).toEqual(['once']));
  });

  it('makes way for another type on its topic', async () => {
    const here = await openHost(ros);
    const node = await here.probe('listener');
    node.subscribe('flag', TEXT, () => {}, { ...RELIABLE, reach: 'process' });
    const far = await outsider();
    await eventually(() => expect(far.graph.subscribers('/flag')).toHaveLength(1));
    const flags = record(node, 'flag', 'std_msgs/msg/Bool');
    const publisher = far.publisher('flag', 'std_msgs/msg/Bool');
    await eventually(() => (publisher.publish({ data: true }), expect(flags).not.toEqual([])));
  });
});

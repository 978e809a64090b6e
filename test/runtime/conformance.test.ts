// One suite for every way in which two nodes can be connected.
import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { parameter } from '../../src/runtime/parameters.js';
import { BEST_EFFORT, LATCHED, TRANSFORMS } from '../../src/runtime/transport.js';
import { eventually, openHost, record } from '../support/nodes.js';
import { hasRos, ros } from '../support/ros.js';

const TEXT = 'std_msgs/msg/String';
const SET_BOOL = 'std_srvs/srv/SetBool';
const STEPS = 'simulation_interfaces/action/SimulateSteps';
const STATUSES = 'action_msgs/msg/GoalStatusArray';

const oneHost = (environment) => async () => Array(2).fill(await openHost(environment));
const SETUPS = [
  ['the in-process bus', true, oneHost(undefined)],
  ['ROS 2, composed', hasRos, oneHost(ros)],
  // Each host is a DDS participant of its own, as it would be in a process of its own.
  ['ROS 2, over DDS', hasRos, async () => [await openHost(ros), await openHost(ros)]],
];

/** Sends until the first message arrives, since a volatile one is lost until discovery is done. */
async function connect(publisher, received) {
  await eventually(() => {
    publisher.publish({ data: 'hello' });
    expect(received).not.toEqual([]);
  });
  publisher.publish({ data: 'connected' });
  await eventually(() => expect(received.at(-1).data).toBe('connected'));
  received.length = 0;
}

for (const [name, available, open] of SETUPS) {
  describe.skipIf(!available)(name, () => {
    async function pair(first = {}, second = {}) {
      const [here, there] = await open();
      return [await here.probe('a', first), await there.probe('b', second), here, there];
    }

    it('delivers each message once and in order, from an object that is reused', async () => {
      const [a, b] = await pair();
      const received = record(b, 'chat', TEXT);
      const publisher = a.publisher('chat', TEXT);
      await connect(publisher, received);
      const texts = ['one', '', 'Zürich 🤖', 'x'.repeat(5000), 'last'];
      const message = { data: '' };
      for (const data of texts) publisher.publish(Object.assign(message, { data }));
      await eventually(() => expect(received.map(({ data }) => data)).toEqual(texts));
    });

    it('tells a publisher whether anybody listens', async () => {
      const [a, b] = await pair();
      const publisher = a.publisher('chat', TEXT);
      expect(publisher.wanted).toBe(false);
      const subscription = b.subscribe('chat', TEXT, () => {});
      await eventually(() => expect(publisher.wanted).toBe(true));
      subscription.close();
      await eventually(() => expect(publisher.wanted).toBe(false));
    });

    it('gives a latched message to a late subscriber, if that asks for it', async () => {
      const [a, b] = await pair();
      const publisher = a.publisher('note', TEXT, LATCHED);
      publisher.publish({ data: 'old' });
      publisher.publish({ data: 'new' });
      const volatile = record(b, 'note', TEXT);
      const latched = record(b, 'note', TEXT, LATCHED);
      await eventually(() => expect(latched).toEqual([{ data: 'new' }]));
      expect(volatile).toEqual([]);
    });

    it('hides a best-effort publisher from a reliable subscriber', async () => {
      const [a, b] = await pair();
      const reliable = record(b, 'chat', TEXT);
      const tolerant = record(b, 'chat', TEXT, BEST_EFFORT);
      await connect(a.publisher('chat', TEXT, BEST_EFFORT), tolerant);
      expect(reliable).toEqual([]);
    });

    it('applies namespaces and remaps, and shows the result in the graph', async () => {
      const [a, b] = await pair(
        { namespace: 'r1', remaps: [['out', '~/link']] },
        { remaps: [['/in', '/r1/a/link']] },
      );
      await connect(a.publisher('out', TEXT), record(b, 'in', TEXT));
      await eventually(() => {
        expect(b.graph.publishers('/r1/a/link')).toMatchObject([{ node: '/r1/a', type: TEXT }]);
        expect(a.graph.subscribers('/r1/a/link')).toMatchObject([{ node: '/b', type: TEXT }]);
        expect(b.graph.typesPublishedBy('/r1/a')).toContain(TEXT);
      });
      expect(a.graph.publishers('/r1/a/link')[0].local).toBe(true);
    });

    it('lists topics, nodes and services, and the QoS of each endpoint', async () => {
      const [a, b] = await pair();
      a.publisher('note', TEXT, LATCHED);
      a.subscribe('chat', TEXT, () => {}, BEST_EFFORT);
      await eventually(() => {
        expect(b.graph.topics()).toEqual(expect.arrayContaining(['/note', '/chat']));
        expect(b.graph.nodes().sort()).toEqual(['/a', '/b']);
        expect(b.graph.services()).toContain('/a/get_parameters');
        expect(b.graph.publishers('/note')[0].qos).toMatchObject({ reliable: true, latched: true });
        expect(b.graph.subscribers('/chat')[0].qos).toMatchObject({
          reliable: false,
          latched: false,
        });
      });
    });

    it('tells apart two publishers of the same transform', async () => {
      const [a, b] = await pair();
      const message = { transforms: [{ header: { frame_id: 'odom' }, child_frame_id: 'base' }] };
      for (const node of [a, b]) node.publisher('/tf_static', TRANSFORMS, LATCHED).publish(message);
      const heard = new Map();
      const tracer = b.graph.traceTransforms(
        '/tf_static',
        ({ transforms }, { id }) => heard.set(id, transforms[0].child_frame_id),
        { ...LATCHED, depth: 10 },
      );
      await eventually(() => expect([...heard.values()]).toEqual(['base', 'base']));
      tracer.close();
    });

    it('answers a service', async () => {
      const [a, b] = await pair();
      a.service('toggle', SET_BOOL, ({ data }) => ({ success: !data, message: `got ${data}` }));
      expect(await b.call('toggle', SET_BOOL, { data: true })).toEqual({
        success: false,
        message: 'got true',
      });
    });

    it('remaps a service and a topic of one name apart', async () => {
      const remaps = [
        ['rosservice://toggle', 'switch'],
        ['rostopic://toggle', 'state'],
      ];
      const [a, b] = await pair({ remaps }, { remaps });
      a.service('toggle', SET_BOOL, () => ({ success: true, message: '' }));
      a.publisher('toggle', TEXT);
      expect(await b.call('toggle', SET_BOOL, { data: true })).toMatchObject({ success: true });
      expect(a.graph.services()).toContain('/switch');
      expect(a.graph.publishers('/state')).toHaveLength(1);
    });

    it('answers a burst of calls later, and each with its own answer', async () => {
      const [a, b] = await pair();
      const waiting = [];
      a.service('toggle', SET_BOOL, async ({ data }) => {
        await new Promise((resolve) => waiting.push(resolve));
        return { success: data, message: 'Zürich 🤖' };
      });
      const asked = Array.from({ length: 30 }, (_, i) => i % 3 === 0);
      const answers = Promise.all(asked.map((data) => b.call('toggle', SET_BOOL, { data })));
      await eventually(() => expect(waiting).toHaveLength(asked.length));
      for (const resolve of waiting.reverse()) resolve();
      expect(await answers).toEqual(asked.map((success) => ({ success, message: 'Zürich 🤖' })));
    });

    it('runs goals side by side, with feedback, cancelling and status', async () => {
      const [a, b] = await pair();
      const statuses = record(b, 'count/_action/status', STATUSES, LATCHED);
      const finish = new AbortController();
      a.action('count', STEPS, {
        accepts: ({ steps }) => steps > 0n,
        async execute({ steps }, { signal, feedback }) {
          const ticker = setInterval(() => feedback({ remaining_steps: steps }), 10);
          await Promise.race([once(signal, 'abort'), once(finish.signal, 'abort')]);
          clearInterval(ticker);
          const status = signal.aborted ? 'canceled' : steps === 3n ? 'aborted' : 'succeeded';
          return { status, result: { result: { result: Number(steps), error_message: status } } };
        },
      });
      expect(await b.sendGoal('count', STEPS, { steps: 0n })).toEqual({ status: 'rejected' });

      const cancel = new AbortController();
      const heard = [new Set(), new Set(), new Set()];
      const outcomes = heard.map((seen, i) => {
        const onFeedback = ({ remaining_steps }) => seen.add(remaining_steps);
        const signal = i === 1 ? cancel.signal : undefined;
        return b.sendGoal('count', STEPS, { steps: BigInt(i + 1) }, { onFeedback, signal });
      });
      await eventually(() => expect(heard.map((seen) => [...seen])).toEqual([[1n], [2n], [3n]]));
      cancel.abort();
      await outcomes[1];
      finish.abort();
      expect(await Promise.all(outcomes)).toEqual(
        ['succeeded', 'canceled', 'aborted'].map((status, i) => ({
          status,
          result: { result: { result: i + 1, error_message: status } },
        })),
      );
      await eventually(() => {
        expect(
          statuses
            .at(-1)
            .status_list.map(({ status }) => status)
            .sort(),
        ).toEqual([4, 5, 6]);
      });
    });

    it('aborts the goal of a server that ends', async () => {
      const [a, b] = await pair();
      let run;
      a.action('count', STEPS, { execute: (_, given) => new Promise(() => (run = given)) });
      const outcome = b.sendGoal('count', STEPS, { steps: 1n }).catch(({ problem }) => problem);
      await eventually(() => expect(run).toBeDefined());
      await a.running.stop();
      expect(run.signal.aborted).toBe(true);
      // Over DDS, the server may leave before it has been asked for the result.
      expect(JSON.stringify(await outcome)).toMatch(/"aborted"|no answer|No node answers/);
    });

    it('lists, reads and sets parameters, and refuses what it must', async () => {
      const schema = {
        gain: parameter('double', 1, 'A gain.', { min: 0, live: true }),
        'wheel.ticks': parameter('integer_array', [], 'Ticks.'),
      };
      const [a, b] = await pair({ schema, parameters: { 'wheel.ticks': [1, 2] } });
      const call = (service, type, request) =>
        b.call(`/a/${service}`, `rcl_interfaces/srv/${type}`, request);

      const { result } = await call('list_parameters', 'ListParameters', {
        prefixes: [],
        depth: 0n,
      });
      expect(result).toEqual({
        names: ['gain', 'wheel.ticks', 'use_sim_time'],
        prefixes: ['wheel'],
      });
      const { values } = await call('get_parameters', 'GetParameters', {
        names: ['gain', 'wheel.ticks', 'absent'],
      });
      expect(values).toMatchObject([{ type: 3, double_value: 1 }, { type: 7 }, { type: 0 }]);
      expect([...values[1].integer_array_value].map(Number)).toEqual([1, 2]);

      const set = (name, value) => ({ name, value });
      const { results } = await call('set_parameters', 'SetParameters', {
        parameters: [
          set('gain', { type: 2, integer_value: 3n }),
          set('gain', { type: 3, double_value: -1 }),
          set('wheel.ticks', { type: 7, integer_array_value: [3n] }),
          set('gian', { type: 3, double_value: 2 }),
        ],
      });
      expect(results.map(({ successful }) => successful)).toEqual([true, false, false, false]);
      expect(results[1].reason).toMatch(/at least 0/);
      expect(results[2].reason).toMatch(/read-only/);
      expect(results[3].reason).toMatch(/Did you mean "gain"/);

      await call('set_parameters_atomically', 'SetParametersAtomically', {
        parameters: [set('gain', { type: 3, double_value: 9 }), set('gain', { type: 0 })],
      });
      expect(a.parameters.gain).toBe(3);
    });

    it('refuses a short type name, and ends a node whose callback rejects', async () => {
      const [a] = await pair();
      expect(() => a.publisher('chat', 'std_msgs/String')).toThrow(/"std_msgs\/msg\/String"/);
      const error = new Error('later');
      a.subscribe('chat', TEXT, () => Promise.reject(error));
      a.publisher('chat', TEXT).publish({ data: '' });
      expect(await a.running.exited).toEqual({ error });
    });

    it('ends only the node that throws, and removes it from the graph', async () => {
      const [a, b] = await pair();
      const error = new Error('broken');
      b.subscribe('chat', TEXT, () => {
        throw error;
      });
      let exit;
      void b.running.exited.then((result) => (exit = result));
      const publisher = a.publisher('chat', TEXT);
      await eventually(() => {
        publisher.publish({ data: 'boom' });
        expect(exit).toEqual({ error });
      });
      await eventually(() => expect(a.graph.subscribers('/chat')).toEqual([]));
      await connect(publisher, record(a, 'chat', TEXT));
    });

    it('runs timers on the simulated time of whichever node drives it', async () => {
      const simulated = { parameters: { use_sim_time: true } };
      const [, b, here, there] = await pair(simulated, simulated);
      await here.start('sim_world', { use_sim_time: true, speed: '5' });
      const stamps = [];
      b.clock.every(0.1, 'sensors', () => {
        const stamp = {};
        b.clock.stamp(stamp);
        stamps.push(stamp.sec * 1000 + stamp.nanosec / 1e6);
      });
      here.host.run();
      there.host.run();
      await eventually(() => expect(stamps.length).toBeGreaterThan(12));
      expect(stamps[0] % 100).toBe(0);
      expect(stamps[0]).toBeLessThan(1e6);
      expect(stamps).toEqual(stamps.map((_, i) => stamps[0] + 100 * i));
    });
  });
}

it.skipIf(!hasRos)(
  'a composed subscriber hears an outside publisher too, and each once',
  async () => {
    const [here, there] = [await openHost(ros), await openHost(ros)];
    const inside = (await here.probe('inside')).publisher('chat', TEXT);
    const received = record(await here.probe('listener'), 'chat', TEXT);
    const outside = (await there.probe('outside')).publisher('chat', TEXT);
    await connect(outside, received);
    await connect(inside, received);
    for (const data of ['one', 'two']) inside.publish({ data });
    await eventually(() => expect(received).toEqual([{ data: 'one' }, { data: 'two' }]));
  },
);

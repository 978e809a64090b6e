// No robot obeys a command that waited in a queue while its process stood still.
import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, it, vi } from 'vitest';
// The cockpit loads these on demand, which on a busy machine outlasts a handshake.
import '../../src/cockpit/foxglove/index.js';
import '../../src/cockpit/page/index.js';
import { VelocityInput } from '../../src/ros/topics/velocity-input.js';
import { teleop } from '../../src/cli/teleop/node.js';
import { TWIST } from '../../src/ros/topics/twist-types.js';
import { blankTwist } from '../../src/runtime/blank-messages.js';
import { parameter } from '../../src/runtime/parameters.js';
import { Command } from '../../src/drive/command.js';
import { SimState, StateBlock } from '../../src/sim/state.js';
import { StallWatch } from '../../src/runtime/stall-watch.js';
import { connectFoxglove } from '../cockpit/foxglove-client.js';
import { simulationWithPage } from '../cockpit/page-client.js';
import { eventually, openHost, record } from '../support/nodes.js';
import { hasRos, ros } from '../support/ros.js';

const TIMEOUT = { cmd_vel_timeout: parameter('double', 0.2, '') };
const ahead = (x) => ({ ...blankTwist(), linear: { x, y: 0, z: 0 } });
const speedsOf = (commands) => commands.map(({ linear }) => linear.x);

/** All that a process sees of SIGSTOP and SIGCONT: a leap of its steady clock. */
function stall(milliseconds = 5000) {
  const now = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => now() + milliseconds);
}
afterEach(() => void vi.restoreAllMocks().useRealTimers());

it.each([
  [700, false],
  [1100, true],
])('after standing still for %i ms, stalled is %s, and then false', (milliseconds, expected) => {
  vi.useFakeTimers();
  const watch = new StallWatch();
  watch.start();
  vi.advanceTimersByTime(10_000);
  vi.setSystemTime(Date.now() + 3_600_000);
  expect(watch.stalled).toBe(false);
  stall(milliseconds);
  expect(watch.stalled).toBe(expected);
  vi.advanceTimersByTime(260);
  expect(watch.stalled).toBe(false);
});

/** Returns it, and a function that gives the speed that its base would drive at. */
function openInput(context) {
  const block = new StateBlock(new SimState(context.clock), 0);
  const command = new Command(0.2, block);
  return [
    new VelocityInput(
      context,
      { command, block, motion: {} },
      { topic: 'cmd_vel', stamped: false },
    ),
    () => command.at(block.age).vx,
  ];
}

async function baseInput({ probe, host }) {
  const [input, speed] = openInput(await probe('base', { schema: TIMEOUT }));
  const obeyed = [];
  input.onCommand = () => obeyed.push(speed());
  host.run();
  return obeyed;
}

it.skipIf(!hasRos)('a base drops what DDS queued, and obeys what comes later', async () => {
  const obeyed = await baseInput(await openHost(ros));
  const publisher = (await (await openHost(ros)).probe()).publisher('cmd_vel', TWIST);
  const sendUntilObeyed = (speed) =>
    eventually(() => {
      publisher.publish(ahead(speed));
      expect(obeyed).toContain(speed);
    });
  await sendUntilObeyed(0.1);
  publisher.publish(ahead(0.2));
  stall();
  await sleep(100);
  await sendUntilObeyed(0.3);
  expect(obeyed).not.toContain(0.2);
});

it('a base obeys its own process at once, so a stall changes no repeatable run', async () => {
  const opened = await openHost();
  const obeyed = await baseInput(opened);
  const publisher = (await opened.probe()).publisher('cmd_vel', TWIST);
  stall();
  publisher.publish(ahead(0.2));
  expect(obeyed).toEqual([0.2]);
});

it('a base keeps its command through a pause, but not while /clock is silent', async () => {
  vi.useFakeTimers();
  const { host, probe } = await openHost();
  const context = await probe('base', { schema: TIMEOUT, parameters: { use_sim_time: true } });
  const [, speed] = openInput(context);
  const clock = context.publisher('/clock', 'rosgraph_msgs/msg/Clock');
  host.run();
  context.publisher('cmd_vel', TWIST).publish(ahead(0.2));
  for (let repeats = 0; repeats < 50; repeats++) {
    clock.publish({ clock: { sec: 7, nanosec: 0 } });
    vi.advanceTimersByTime(100);
  }
  expect(speed()).toBe(0.2);
  vi.advanceTimersByTime(2000);
  expect(speed()).toBe(0);
  // While its timers are still the fake ones.
  await host.close();
});

it('teleop stops, ignores the keys that queued, and drives at the next', async () => {
  const { host, start, probe } = await openHost();
  const context = await probe();
  const commands = record(context, 'cmd_vel', TWIST);
  const keys = new PassThrough();
  await start(teleop({ keys, show: () => undefined }));
  host.run();
  keys.write('ww');
  await eventually(() => expect(speedsOf(commands)).toContain(0.2));
  commands.length = 0;
  stall();
  keys.write('w');
  await eventually(() => expect(context.clock.stalled).toBe(false));
  keys.write('w');
  await eventually(() => expect(speedsOf(commands)).toContain(0.1));
  expect(new Set(speedsOf(commands))).toEqual(new Set([0, 0.1]));
});

it('the cockpit passes on nothing that a page or Foxglove queued, and then drives again', async () => {
  const { page, simulation, link } = await simulationWithPage({ paused: false });
  const sent = [];
  await simulation.subscribe('cmd_vel', ({ linear }) => sent.push(linear.x), { type: TWIST });
  const publish = (await connectFoxglove(link)).advertise('cmd_vel', TWIST);
  const drive = (vx) => page.send({ type: 'drive', robot: 'robot', vx, vy: 0, wz: 0 });
  const driveUntilSent = (speed) =>
    eventually(() => {
      drive(speed);
      expect(sent).toContain(speed);
    });
  await page.slot('robot robot');
  await driveUntilSent(0.1);
  sent.length = 0;
  drive(0.2);
  publish(ahead(0.25));
  stall();
  await driveUntilSent(0.3);
  expect(new Set(sent)).toEqual(new Set([0, 0.3]));
});

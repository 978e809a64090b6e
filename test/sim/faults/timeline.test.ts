import { expect, test } from 'vitest';
import { FAULT_TYPES } from '../../../src/sim/faults/fault.js';
import { driving, passes, play } from '../../scenario/expectations/support.js';
import { run } from '../../scenario/support.js';

const SCENARIO = { duration: 3, robots: driving({ vx: 0.2 }) };
const NEEDS = {
  motor_stall: { wheel: 'left' },
  sensor_off: { sensor: 'imu' },
  message_delay: { topic: 'cmd_vel' },
  message_loss: { topic: 'cmd_vel' },
};
const timelineOf = (fault, rest) => [{ at: 1, fault, ...rest }];

/** These need the Sim MCU, whose own tests have them. */
const OF_THE_BOARD = ['board_reset', 'link_cut', 'link_garble'];

test.each(FAULT_TYPES.filter((type) => !OF_THE_BOARD.includes(type)))(
  '%s is listed from its time until its duration is over',
  async (type) => {
    const changes = [];
    const attach = (scenarioRun) =>
      scenarioRun.context.subscribe('active_faults', 'std_msgs/msg/String', ({ data }) => {
        const types = JSON.parse(data).faults.map(({ fault }) => fault.type);
        changes.push(`${scenarioRun.time.toFixed(2)} ${types}`);
      });
    const timeline = timelineOf({ type, ...NEEDS[type], duration: 0.5 });
    await play({ ...SCENARIO, duration: 1.6, timeline }, { attach });
    expect([...new Set(changes)]).toEqual([`1.00 ${type}`, '1.50 ']);
  },
);

test('faults of no strength leave the digest as it is, and others change it repeatably', async () => {
  const digestWith = async (...faults) =>
    (await play({ ...SCENARIO, timeline: faults.flatMap((one) => timelineOf(one)) })).digest;
  const sound = await digestWith();
  const harmless = await digestWith(
    { type: 'wheel_slip', slip: 0 },
    { type: 'battery_sag', sag: 0 },
    { type: 'lidar_dust', probability: 0 },
    { type: 'message_loss', topic: 'cmd_vel', probability: 0 },
  );
  expect(harmless).toBe(sound);
  const harmful = [
    { type: 'kidnap' },
    { type: 'message_loss', topic: 'cmd_vel', probability: 0.9 },
  ];
  const digest = await digestWith(...harmful);
  expect(digest).not.toBe(sound);
  expect(await digestWith(...harmful)).toBe(digest);
});

test('a fault strikes the robot that it names', async () => {
  const { verdicts } = await play({
    duration: 2,
    robots: [
      { name: 'a', start: [0, 0, 0] },
      { name: 'b', start: [0, 1, 0] },
    ],
    timeline: timelineOf({ type: 'lidar_dropout' }, { robot: 'b' }),
    expect: [{ topic_rate: { topic: 'scan', longest_gap: 0.5 } }],
  });
  expect(passes(verdicts)).toEqual([true, false]);
});

test.each([
  [{ type: 'message_loss', topic: 'scn' }, 'Did you mean "scan"?'],
  [{ type: 'kidnap', pose: [500, 0, 0] }, 'outside the room'],
  [{ type: 'obstacle', shape: 'bx' }, 'was not found'],
])('%j cannot happen, so its scenario fails', async (fault, reason) => {
  const timeline = timelineOf(fault);
  const { passed, error } = await run({ ...SCENARIO, timeline, expect: [{ no_contact: true }] });
  expect(passed).toBe(false);
  expect(error).toMatch(/scenario\.yaml:\d+/);
  expect(error).toContain(reason);
});

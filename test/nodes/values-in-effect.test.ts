import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratchFolder } from '../support/files.js';
import { openHost } from '../support/nodes.js';

const FIELDS = {
  1: 'bool',
  2: 'integer',
  3: 'double',
  4: 'string',
  8: 'double_array',
  9: 'string_array',
};

/** Starts a node alone, and asks it what `ros2 param dump` asks. */
async function dump(node, parameters = {}) {
  const { start, probe, host } = await openHost();
  const asker = await probe();
  await start(node, parameters);
  const call = (service, type, request) =>
    asker.call(`/${node}/${service}`, `rcl_interfaces/srv/${type}`, request);
  const { names } = (await call('list_parameters', 'ListParameters', { prefixes: [], depth: 0n }))
    .result;
  const { values } = await call('get_parameters', 'GetParameters', { names });
  const plain = values
    .map((one) => one[`${FIELDS[one.type]}_value`])
    .map((value) => (typeof value === 'bigint' ? Number(value) : value));
  return { values: Object.fromEntries(names.map((name, i) => [name, plain[i]])), host };
}

const robotFile = () => join(scratchFolder({ 'robot.yaml': ROBOT }), 'robot.yaml');
const ROBOT = `kinematics: { base_type: 2wd, wheel_diameter: 0.1, lr_wheels_distance: 0.27, max_rpm: 140 }
base_controller:
  simulation: { map_width: 9, transport_delay_ms: 40 }
geometry:
  laser: { x: 0.05, y: 0, yaw: 0 }
`;

it("a node gives its robot file's values", async () => {
  const config_file = robotFile();
  const { values } = await dump('sim_base', { config_file, map_height: 7, publish_battery: true });
  expect(values).toMatchObject({
    ...{
      config_file,
      params: config_file,
      world: 'wall',
      map_width: 9,
      map_height: 7,
      wall_height: 2,
    },
    ...{ transport_delay_ms: 40, control_stall_ms: 0, topic: 'scan', frame_id: 'laser' },
    ...{ initial_charge: 1, offset_x: 0.05 },
  });
  expect([values.x, values.y, values.yaw].every(Number.isFinite)).toBe(true);
});

it.each([
  ['sim_world', { config_file: expect.stringMatching(/2wd/), sensors: ['ld19', 'sonar_2d'] }],
  ['sim_laser', { world: 'wall', emulator_baud: 230400 }],
  ['battery', { initial_charge: 1 }],
  ['bringup', { root_frame: expect.stringMatching(/^base_/) }],
  ['odom_relay', { config_file: expect.stringMatching(/2wd/) }],
  ['loopback_simulator', { odom_publish_dur: 0.01 }],
  ['ld19', { bins: 456, port_baudrate: 230400, range_max: 12 }, { comm_mode: 'topic' }],
])('%s gives what it chose, and takes its own dump back', async (node, expected, given = {}) => {
  const { values } = await dump(node, given);
  expect(values).toMatchObject(expected);
  expect((await dump(node, values)).values).toEqual(values);
});

it('a dump makes the same sensors, world and start as the parameters that it came from', async () => {
  const given = await dump('sim_laser', { config_file: robotFile() });
  const again = await dump('sim_laser', given.values);
  const [first, second] = [given, again].map(({ host }) => host.nodes.at(-1).loaded);
  expect(second.sensors).toEqual(first.sensors);
  expect(second.own).toEqual(first.own);
});

it('the cockpit gives the port that it got', async () => {
  expect((await dump('cockpit', { port: 0 })).values.port).toBeGreaterThan(1023);
});

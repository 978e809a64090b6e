import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { builtInRobots } from '../../src/formats/robot/find-file.js';
import { loadRobot } from '../../src/formats/robot/load-robot.js';
import { hasSamples, samplePath, scratchFolder } from '../support/files.js';

const load = (text) => loadRobot(join(scratchFolder({ 'my_config.yaml': text }), 'my_config.yaml'));
const modelOf = (robot) => ({ ...robot, file: undefined, yaml: undefined });
const simulation = (keys) => `base_controller:\n  simulation:\n    ${keys.join('\n    ')}\n`;

describe('built-in robots', () => {
  it.each(builtInRobots())('%s loads by name', (name) => {
    const robot = loadRobot(name);
    expect(robot).toMatchObject({ name, warnings: [] });
    if (!robot.vehicle && !robot.gait) expect(robot.kinematics.baseType).toBe(name);
  });

  it('include the default, which is what a bare file gives', () => {
    const robot = loadRobot('');
    const bare = load('robot: { name: 2wd }');
    expect(modelOf(bare)).toEqual(modelOf(robot));
    expect(bare.radius).toBe(0.2);
  });

  it('are suggested for a mistyped name', () => {
    expect(() => loadRobot('mechanum')).toThrow('Did you mean "mecanum"?');
    expect(() => loadRobot('absent.yaml')).toThrow('does not exist');
  });
});

describe('a robot file', () => {
  it('gets its geometry from its wheels', () => {
    const { name, geometry, links } = load(
      'kinematics: { base_type: Skid_Steer, wheel_diameter: 0.2, fr_wheels_distance: 0.3 }\n' +
        'geometry: { wheel: { z: -0.02 }, imu: { yaw: 1 } }',
    );
    expect(name).toBe('my');
    expect(geometry).toMatchObject({
      baseHeight: expect.closeTo(0.12, 9),
      laser: { frame: 'laser', x: 0, z: 0.13 },
      sonar: { frame: 'sonar_link', x: 0.3 },
      imu: { frame: 'imu_link', yaw: 1 },
    });
    expect(links[0].collisions).toEqual([{ type: 'box', size: [0.6, 0.2, 0.06] }]);
    expect(links.filter((link) => link.name.includes('caster'))).toEqual([]);
    expect(geometry.wheels.map(({ joint, x, y }) => [joint, x, y])).toEqual([
      ['front_left_wheel_joint', 0.15, 0.1355],
      ['front_right_wheel_joint', 0.15, -0.1355],
      ['rear_left_wheel_joint', -0.15, 0.1355],
      ['rear_right_wheel_joint', -0.15, -0.1355],
    ]);
  });

  it('may have empty blocks, unknown keys, quoted numbers and YAML 1.1 booleans', () => {
    const robot = load(
      'geometry:\nekf: [1]\nkinematics: { max_rpm: "90", stamped_cmd_vel: no, pid: { pwm_deadzone: off } }\n' +
        simulation(['wall_obstacle: Off', 'world_map: ""']) +
        '  stamped_cmd_vel: yes\n  pins: { battery: 26 }',
    );
    expect(robot).toMatchObject({
      motor: { noLoadRpm: 90 },
      pid: { deadZone: 0 },
      stampedCmdVel: true,
      world: { source: 'wall', room: { obstacle: null } },
      battery: { fullVoltage: 12.6 },
    });
  });

  it.each([
    'local_costmap: { robot_radius: 0.4 }, global_costmap: { robot_radius: 0.1 }',
    'global_costmap: { ros__parameters: { robot_radius: 0.4 } }',
    'local_costmap: { local_costmap: { robot_radius: 0.4 } }',
  ])('takes its radius from the costmaps in { %s }', (costmaps) => {
    expect(load(`kinematics: {}\nnav2: { ${costmaps} }`).radius).toBeCloseTo(0.45, 9);
  });

  it('names a map beside itself, a start and more walls', () => {
    const keys = ['world_map: maps/a.yaml', 'world_start: [1, 2, 3]', 'walls: [[1, 2, 3, 4]]'];
    const { world, file } = load(simulation(keys));
    expect(world).toMatchObject({
      source: join(file, '../maps/a.yaml'),
      namedAt: { file, line: 3 },
      start: { x: 1, y: 2, yaw: 3 },
      extraWalls: [1, 2, 3, 4],
    });
    expect(load(simulation(['world: rooms', ...keys])).world.source).toBe('rooms');
  });

  it.each([
    ['kinematics:\n  base_type: mecanum', /:1: .*fr_wheels_distance/],
    ['base_controller:\n  pins:\n    battery: { max_v: 8.4 }', /:3: .*9.9 to 12.6 V/],
    ['geometry:\n  laser: { x: 0.5 }', /:2: The laser is outside/],
  ])('gets a warning for %j', (text, warning) => {
    expect(load(text).warnings).toEqual([expect.stringMatching(warning)]);
  });

  it.each([
    ['kinematics:\n  max_rpm: 9\n  wheel_diameter: -0.1', 3, /wheel_diameter.*-0.1.*Fix: .*0.001/s],
    ['kinematics:\n  wheel_diameter: 65', 2, /metres/],
    ['kinematics:\n  wheel_diameter: 0,1', 2, /must be a number/],
    ['kinematics:\n  max_rpm: .nan', 2, /max_rpm/],
    ['kinematics:\n  base_type: hovercraft', 2, /2wd, 4wd, mecanum/],
    ['kinematics:\n  stamped_cmd_vel: maybe', 2, /auto, true or false/],
    ['kinematics:\n  pid:\n    pwm_deadzone: 1023', 3, /less than 1023/],
    ['kinematics: {}\nformat_version: 2', 2, /must be 1/],
    ['geometry:\n  laser:\n    frame: base_link', 3, /already in use/],
    ['geometry:\n  sonar:\n    frame: laser', 3, /already in use/],
    [simulation(['walls:', '- [0, 0, 1, 1]', '- [0, 0, 1]']), 5, /x1, y1, x2, y2/],
    ['image: a.pgm\nresolution: 0.05', 1, /looks like a map/],
    ['kinematic: { max_rpm: 9 }', 1, /Did you mean "kinematics"/],
    ['- 1', 1, /no robot file/],
    ['robot: 2wd', 1, /no robot file/],
    ['', 1, /is empty/],
  ])('is refused for %j', (text, line, message) => {
    const expected = { location: { file: expect.stringContaining('my_config.yaml'), line } };
    expect(() => load(text)).toThrow(InputError);
    expect(() => load(text)).toThrow(expect.objectContaining(expected));
    expect(() => load(text)).toThrow(message);
  });

  it('reads the same as Windows saves it', () => {
    const robot = loadRobot('4wd');
    const text = `\ufeff${readFileSync(robot.file, 'utf8').replaceAll('\n', '\r\n')}`;
    expect(modelOf(load(Buffer.from(text, 'utf16le')))).toEqual(modelOf(robot));
  });
});

it.skipIf(!hasSamples).each([
  ['xrp', { radius: 0.31, kinematics: { mass: 0.8 }, motor: { stallCurrent: 0.75 } }],
  ['pico2_mecanum', { kinematics: { baseType: 'mecanum', wheelbase: 0.18 }, pid: { ki: 0.8 } }],
  ['makerspet_mini', { motor: { noLoadRpm: 148.5 }, battery: { emptyVoltage: 7.2 } }],
  [
    'rover_pico2',
    {
      radius: 0.27,
      geometry: { laser: { x: 0.12, z: 0.0988 } },
      warnings: Array(3).fill(expect.stringMatching(/is an old|are an old/)),
    },
  ],
])("loads linorobot2's %s", (name, expected) => {
  const robot = loadRobot(samplePath('robots', `${name}_config.yaml`));
  expect(robot).toMatchObject({ name, warnings: [], ...expected });
});

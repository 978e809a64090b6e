import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.js';
import { packagePath } from '../../../src/core/paths.js';
import { loadRobot } from '../../../src/formats/robot/load-robot.js';
import { loadRangeSensors } from '../../../src/formats/sensor/load-range-sensor.js';
import { describeRobot } from '../../../src/formats/urdf/describe-robot.js';
import { readUrdf } from '../../../src/formats/urdf/read-urdf.js';
import { scratchFolder } from '../../support/files.js';
import {
  expectPose,
  joint,
  jointsIn,
  lookUp,
  matrixOf,
  urdfOf,
  wheel,
} from '../../support/urdf.js';

const sample = (name) => packagePath('test/formats/gazebo/cases', name);
const saved = (name, text, others = {}) => join(scratchFolder({ [name]: text, ...others }), name);
const tags = (values) =>
  Object.entries(values)
    .flatMap(([tag, value]) => [value].flat().map((one) => `<${tag}>${one}</${tag}>`))
    .join('');
const plugin = (file, values = {}) =>
  `<gazebo><plugin name="p" filename="${file}">${tags(values)}</plugin></gazebo>`;
const load = (parts, others = {}) =>
  loadRobot('', saved('r.urdf', urdfOf('base_link', ...parts), others));

const PAIR = [wheel('l', '0 0.2 0'), wheel('r', '0 -0.2 0')];
const FOUR = [...PAIR, wheel('fl', '0.5 0.2 0'), wheel('fr', '0.5 -0.2 0')];
const steered = (name, xyz, axis = '0 0 1') => [
  joint(
    'base_link',
    `${name}_hub`,
    xyz,
    '0 0 0',
    'revolute',
    `<axis xyz="${axis}"/><limit lower="-0.4" upper="0.4" velocity="2"/>`,
  ),
  joint(`${name}_hub`, name, '0 0 0', '0 0 0', 'continuous', '<axis xyz="0 1 0"/>'),
];
const CAR = [...PAIR, ...steered('fl', '0.5 0.2 0'), ...steered('fr', '0.5 -0.2 0', '0 0 -1')];
const TRIKE = [...PAIR, ...steered('f', '0.5 0 0')];
const SIDES = { left_joint: 'l_joint', right_joint: 'r_joint' };

function controlled(parts, type, parameters, ros = '') {
  const manager = { ros__parameters: { update_rate: 20, base: { type } } };
  const file = { '/**/controller_manager': manager, '/**/base': { ros__parameters: parameters } };
  const named = plugin('libgazebo_ros2_control.so', { parameters: 'c.yaml', ros });
  return load([...parts, named], { 'c.yaml': JSON.stringify(file, null, 1) });
}

describe('links and joints', () => {
  test('of a URDF have their shapes, inertia, friction, limits and dynamics', () => {
    const link = `<link name="a">
      <inertial><origin xyz="0 0 1"/><mass value="2"/><inertia ixx="1" iyy="2" izz="3" ixy="0.1"/></inertial>
      <visual><geometry><mesh filename="a.stl" scale="2 2 2"/></geometry><material name="red"/></visual>
      <collision><geometry><box size="1 2 3"/></geometry></collision></link>
      <material name="red"><color rgba="1 0 0 1"/></material>
      <gazebo reference="a"><mu1 value="0.2"/><mu2>0.3</mu2></gazebo>`;
    const more = '<limit lower="-1" upper="2" effort="5" velocity="0"/><dynamics damping="0.7"/>';
    const text = `<robot>${link}${joint('a', 'b', '0 0 0', '0 0 0', 'revolute', more)}</robot>`;
    const { links, joints } = readUrdf(saved('r.urdf', text, { 'a.stl': '' }));
    expect(links[0]).toMatchObject({
      inertia: { mass: 2, origin: { z: 1 }, moments: [1, 2, 3], products: [0.1, 0, 0] },
      visuals: [
        {
          shape: { file: expect.stringMatching(/a.stl$/), scale: [2, 2, 2] },
          material: { rgba: [1, 0, 0, 1] },
        },
      ],
      collisions: [{ size: [1, 2, 3], friction: { along: 0.2, across: 0.3 } }],
    });
    expect(joints[0]).toMatchObject({
      limits: { lower: -1, upper: 2, effort: 5, velocity: Infinity },
      dynamics: { damping: 0.7 },
    });
  });

  test("of an SDF model keep its shapes in place, wherever its joints' frames are", () => {
    const file = saved('r.sdf', '');
    const pose = fc.array(
      fc.integer({ min: -140, max: 140 }).map((n) => n / 100),
      { minLength: 6, maxLength: 6 },
    );
    const check = (root, nested, link, hinge, shape) => {
      const at = (numbers) => `<pose>${numbers.join(' ')}</pose>`;
      writeFileSync(
        file,
        `<sdf version="1.9"><model name="m"><link name="base_link">${at(root)}</link>
        <model name="arm">${at(nested)}<link name="a">${at(link)}
          <collision name="c">${at(shape)}<geometry><sphere/></geometry></collision></link></model>
        <joint name="j" type="revolute">${at(hinge)}<parent>base_link</parent><child>arm::a</child></joint>
        </model></sdf>`,
      );
      const robot = loadRobot('', file);
      const { x, y, z, roll, pitch, yaw } = robot.links[1].collisions[0].origin;
      const published = lookUp(jointsIn(describeRobot(robot).urdf), 'base_link', 'arm::a');
      const wanted = [nested, link, shape].reduce(
        (all, one) => all.multiply(matrixOf(one)),
        matrixOf(root).invert(),
      );
      expectPose(published.multiply(matrixOf([x, y, z, roll, pitch, yaw])), wanted);
    };
    fc.assert(fc.property(pose, pose, pose, pose, pose, check), { seed: 1, numRuns: 20 });
  });

  test('may be placed relative to their own model', () => {
    const sensor = `<sensor name="s" type="ray"><pose relative_to="m">1 0 0 0 0 0</pose>
      <ray><scan><horizontal><samples>1</samples></horizontal></scan><range><max>1</max></range></ray></sensor>`;
    const text = `<sdf><model name="m"><link name="a"><pose>0 0 2 0 0 0</pose>${sensor}</link></model></sdf>`;
    expect(loadRangeSensors(saved('r.sdf', text))[0].mount).toMatchObject({ x: 1, z: -2 });
  });

  test('stand on their wheels, wherever base_footprint is', () => {
    expect(loadRobot('', sample('axle-footprint.urdf')).geometry.baseHeight).toBeCloseTo(0.1, 9);
  });
});

describe('a drive', () => {
  test.each([
    [
      'libgazebo_ros_diff_drive.so',
      FOUR,
      {
        left_joint: ['fl_joint', 'l_joint'],
        right_joint: ['fr_joint', 'r_joint'],
        wheel_separation: 0.5,
        wheel_diameter: 0.3,
        max_wheel_acceleration: 2,
        ros: '<namespace>/n</namespace><remapping>odom:=o</remapping>',
      },
      {
        kinematics: { baseType: '4wd', track: 0.5, wheelDiameter: 0.3, wheelbase: 0.5 },
        limits: { linear: { acceleration: 2 }, angular: { acceleration: 8 } },
        names: { commandTopic: 'n/cmd_vel', odometryTopic: 'n/o', odometryTf: false },
        commandTimeout: Infinity,
      },
    ],
    [
      'libgazebo_ros_diff_drive.so',
      PAIR,
      { leftJoint: 'l_joint', rightJoint: 'r_joint', commandTopic: 'go' },
      {
        kinematics: { baseType: '2wd', track: 0.4 },
        names: { commandTopic: 'go', odometryTf: true },
      },
    ],
    [
      'libignition-gazebo6-diff-drive-system.so',
      PAIR,
      { ...SIDES, wheel_radius: 0.2, max_velocity: 2, max_angular_velocity: 1 },
      { kinematics: { wheelDiameter: 0.4 }, limits: { linear: { max: 2 }, angular: { max: 1 } } },
    ],
    [
      'libgazebo_ros_planar_move.so',
      [],
      {},
      { kinematics: { baseType: 'omni' }, names: { odometryTf: true } },
    ],
    [
      'libgazebo_ros_ackermann_drive.so',
      CAR,
      {
        rear_left_joint: 'l_joint',
        rear_right_joint: 'r_joint',
        left_steering_joint: 'fl_hub_joint',
        right_steering_joint: 'fr_hub_joint',
      },
      {
        kinematics: { wheelbase: 0.5, track: 0.4, steering: { maxAngle: 0.6, byAngle: true } },
        geometry: { wheels: [{ passive: true }, { steering: { reversed: true } }, {}, {}] },
      },
    ],
  ])('is read from %s', (file, parts, values, wanted) => {
    expect(load([...parts, plugin(file, values)])).toMatchObject({
      ...wanted,
      motor: undefined,
      sensors: [],
    });
  });

  test.each([
    [
      'diff_drive_controller/D',
      PAIR,
      {
        left_wheel_names: ['l_joint'],
        right_wheel_names: ['r_joint'],
        wheel_separation_multiplier: 1.5,
        use_stamped_vel: false,
        linear: { x: { max_velocity: 1, has_acceleration_limits: false, max_acceleration: 3 } },
      },
      {
        kinematics: { angularScale: 1.5 },
        limits: { linear: { min: -1, max: 1, acceleration: Infinity } },
        names: { commandTopic: 'base/cmd_vel_unstamped', odometryRate: 20 },
        stampedCmdVel: false,
        commandTimeout: 0.5,
      },
    ],
    [
      'ackermann_steering_controller/A',
      CAR,
      {
        traction_joints_names: ['r_joint', 'l_joint'],
        steering_joints_names: ['fr_hub_joint', 'fl_hub_joint'],
        traction_wheels_radius: 0.3,
      },
      {
        kinematics: { wheelDiameter: 0.6, steering: { maxAngle: 0.4, maxRate: 2, byAngle: false } },
        names: { commandTopic: 'base/reference', odometryTopic: 'base/odometry' },
      },
    ],
    [
      'tricycle_controller/T',
      TRIKE,
      { traction_joint_name: 'f_joint', steering_joint_name: 'f_hub_joint', cmd_vel_timeout: 250 },
      {
        geometry: { wheels: [{ joint: 'f_joint' }, { passive: true }, { passive: true }] },
        names: { odometryTf: false },
        commandTimeout: 0.25,
      },
    ],
    [
      'omni_wheel_drive_controller/O',
      [wheel('a', '0.2 0 0', '1 0 0'), wheel('b', '0 0.2 0'), wheel('c', '0 -0.2 0', '0 -1 0')],
      { wheel_names: ['a_joint', 'b_joint', 'c_joint'] },
      {
        geometry: {
          wheels: [{ heading: -Math.PI / 2 }, { joint: 'b_joint' }, { joint: 'c_joint' }],
        },
      },
    ],
  ])('is read from a %s', (type, parts, parameters, wanted) => {
    expect(controlled(parts, type, parameters)).toMatchObject(wanted);
  });

  test.each(['base/cmd_vel', '/base/cmd_vel', '~/cmd_vel'])('takes the remapping of %s', (from) => {
    const sides = { left_wheel_names: ['l_joint'], right_wheel_names: ['r_joint'] };
    const robot = controlled(
      PAIR,
      'diff_drive_controller/D',
      sides,
      `<remapping>${from}:=/go</remapping>`,
    );
    expect(robot.names.commandTopic).toBe('go');
  });

  test.each([
    ['2wd', PAIR],
    ['4wd', FOUR],
    ['ackermann', CAR],
    ['tricycle', TRIKE],
  ])('of a bare URDF is a %s, with the motors and sensors of the robot file', (baseType, parts) => {
    const { kinematics, motor, sensors, ownUrdf } = load(parts);
    expect(kinematics).toMatchObject({ baseType, track: 0.4 });
    expect(motor.noLoadRpm).toBe(140);
    expect(sensors).toHaveLength(2);
    expect(ownUrdf.summary).toMatch(/gets the robot file's motors and sensors/);
  });

  test('has single values overridden by a robot file', () => {
    const file = saved('r.yaml', 'kinematics: { wheel_radius: 0.2, max_linear_acceleration: 3 }');
    expect(loadRobot(file, sample('skid.urdf'))).toMatchObject({
      kinematics: { baseType: '4wd', wheelDiameter: 0.4, track: 0.55 },
      limits: { linear: { max: 1.5, acceleration: 3 } },
      motor: undefined,
      sensors: [{ frame: 'lidar_link' }],
    });
  });

  test("of a real robot is its board's, whatever its URDF has for Gazebo", () => {
    const file = saved('r.yaml', 'base_controller: { simulation: { mode: real } }');
    expect(loadRobot(file, sample('controlled.urdf')).names.commandTopic).toBe('cmd_vel');
  });

  test('names the plugins and tags that have no effect', () => {
    const parts = [
      plugin('gz-sim-diff-drive-system', { ...SIDES, max_jerk: 1 }),
      plugin('libfan.so'),
    ];
    expect(load([...PAIR, ...parts]).ownUrdf.ignored).toEqual([
      expect.stringMatching(/r.urdf:5: .*without <max_jerk>/),
      expect.stringMatching(/r.urdf:6: .*"libfan.so" is not run/),
    ]);
  });

  test.each([
    [plugin('gz-sim-tracked-vehicle-system'), /:5: <plugin> .*does not have.\n.*mecanum/],
    [plugin('gz-sim-diff-drive-system', { left_joint: 'l_joint' }), /:5: .*lacks <right_joint>/],
    [plugin('gz-sim-diff-drive-system', { ...SIDES, left_joint: 'l_jont' }), /:5: .*\n.*"l_joint"/],
    [
      plugin('gz-sim-diff-drive-system', { ...SIDES, wheel_radius: 0 }),
      /:5: <wheel_radius> must be more/,
    ],
    [plugin('gz_ros2_control-system', { parameters: 'no.yaml' }), /:5: <parameters> .*not found/],
  ])('is refused with its line, for fault %#', (part, message) => {
    expect(() => load([...PAIR, part])).toThrow(InputError);
    expect(() => load([...PAIR, part])).toThrow(message);
  });

  test('is refused for a controller that we lack, or a value of the wrong kind', () => {
    expect(() => controlled(PAIR, 'swerve_drive_controller/S', { a: 1 })).toThrow(
      /c.yaml:6: .*\n.*diff_drive_controller/,
    );
    expect(() => controlled(PAIR, 'diff_drive_controller/D', { left_wheel_names: 1 })).toThrow(
      /c.yaml:12: "left_wheel_names" must be/,
    );
  });
});

describe('sensors', () => {
  test.each([
    ['camera-remap.urdf', 'cloud', 9],
    ['ray-args.urdf', 'front', 181],
    ['lidar.urdf.xacro', 'scan', 91],
  ])('of %s are its only ones', (file, topic, columns) => {
    const { sensors, has } = loadRobot('', sample(file));
    expect(sensors).toMatchObject([{ spec: { pattern: { columns } } }]);
    expect(sensors[0].spec.outputs.map((output) => output.topic)).toContain(topic);
    expect(has.imu).toBe(false);
  });

  test("and the drive are renamed by a bridge, under any model's name", () => {
    const entry = (gz, ros, type) => ({
      gz_topic_name: gz,
      ros_topic_name: ros,
      ros_type_name: `x/msg/${type}`,
    });
    const entries = [
      entry('/cmd_vel', 'go', 'TwistStamped'),
      entry('/model/other/odometry', '/odom', 'Odometry'),
    ];
    const robot = loadRobot('', sample('car.urdf'), saved('b.yaml', JSON.stringify(entries)));
    expect(robot).toMatchObject({
      names: { commandTopic: 'go', odometryTopic: 'odom', odometryTf: false },
      stampedCmdVel: true,
    });
  });
});

import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DOMParser } from '@xmldom/xmldom';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { loadRobot } from '../../src/formats/robot/load-robot.js';
import { describeRobot } from '../../src/formats/urdf/describe-robot.js';
import { readUrdf } from '../../src/formats/urdf/read-urdf.js';
import { expandXacro } from '../../src/formats/urdf/xacro.js';
import { InputError } from '../../src/core/errors.js';
import { hasSamples, samplePath, scratchFolder } from '../support/files.js';
import {
  expectPose,
  FOOTPRINT_ROOTED,
  joint,
  jointsIn,
  lookUp,
  matrixOf,
  urdfOf,
  wheel,
} from '../support/urdf.js';

const saved = (name, content) => join(scratchFolder({ [name]: content }), name);
const robotWith = (blocks) => loadRobot(saved('r.yaml', JSON.stringify({ robot: {}, ...blocks })));
const adopt = (urdf, robot = loadRobot('2wd')) => loadRobot(robot.file, saved('r.urdf', urdf));
const poseMatrix = ({ x, y, z, roll, pitch, yaw }) => matrixOf([x, y, z, roll, pitch, yaw]);
const treeOf = ({ joints }) => joints.map((one) => ({ ...one, matrix: poseMatrix(one.origin) }));
const parse = (urdf) => new DOMParser().parseFromString(urdf, 'text/xml');

describe('a generated URDF', () => {
  /** linorobot2's rules for a robot file whose `geometry` is empty. */
  function expectUsualPlaces(robot) {
    const { base_type, wheel_diameter: d, lr_wheels_distance: lr } = robot.yaml.value.kinematics;
    const fr = robot.yaml.value.kinematics.fr_wheels_distance ?? 0;
    const nose = (fr + 1.5 * d) / 2;
    const places = {
      base_footprint: [0, 0, -d / 2],
      imu_link: [0, 0, 0],
      laser: [0, 0, 0.65 * d],
      sonar_link: [nose, 0, 0],
      ...(base_type === '2wd'
        ? {
            left_wheel_link: [0, lr / 2, 0],
            right_wheel_link: [0, -lr / 2, 0],
            front_caster_wheel_link: [nose - d / 4, 0, -d / 4],
            rear_caster_wheel_link: [d / 4 - nose, 0, -d / 4],
          }
        : {
            front_left_wheel_link: [fr / 2, lr / 2, 0],
            front_right_wheel_link: [fr / 2, -lr / 2, 0],
            rear_left_wheel_link: [-fr / 2, lr / 2, 0],
            rear_right_wheel_link: [-fr / 2, -lr / 2, 0],
          }),
    };
    const joints = jointsIn(describeRobot(robot).urdf);
    expect(joints.map(({ child }) => child).sort()).toEqual(Object.keys(places).sort());
    for (const { name, type, parent, child, axis, matrix } of joints) {
      expect(parent).toBe('base_link');
      expectPose(matrix, places[child]);
      if (!/(left|right)_wheel/.test(child)) expect(type).toBe('fixed');
      else
        expect([name, type, axis]).toEqual([child.replace('link', 'joint'), 'continuous', '0 1 0']);
    }
  }

  test.each(['2wd', '4wd', 'mecanum'])("has linorobot2's frames for %s", (name) => {
    expectUsualPlaces(loadRobot(name));
  });

  test.skipIf(!hasSamples)('stands real robots on the floor, with their lasers in place', () => {
    expectUsualPlaces(loadRobot(samplePath('robots', 'xrp_config.yaml')));
    for (const name of ['makerspet_mini', 'pico2_mecanum', 'rover_pico2']) {
      const robot = loadRobot(samplePath('robots', `${name}_config.yaml`));
      const { kinematics, geometry } = robot.yaml.value;
      const joints = jointsIn(describeRobot(robot, robot.sensors, 'base_footprint').urdf);
      const wheels = joints.filter(({ type }) => type === 'continuous');
      expect(wheels).toHaveLength(kinematics.base_type === '2wd' ? 2 : 4);
      for (const { child } of wheels) {
        const [, y, z] = lookUp(joints, 'base_footprint', child).elements.slice(12);
        expect(2 * z).toBeCloseTo(kinematics.wheel_diameter, 9);
        expect(2 * Math.abs(y)).toBeCloseTo(kinematics.lr_wheels_distance, 9);
      }
      const laser = lookUp(joints, 'base_link', geometry?.laser?.frame ?? 'laser');
      expect(laser.elements[12]).toBeCloseTo(geometry?.laser?.x ?? 0, 9);
    }
  });

  test('gives the body and the wheels the inertia of a box and of cylinders', () => {
    const body = { length: 0.4, width: 0.3, height: 0.2, mass: 12 };
    const robot = robotWith({
      kinematics: { wheel_diameter: 0.2 },
      geometry: { body, wheel: { width: 0.06, mass: 2 } },
    });
    const inertias = [...parse(describeRobot(robot).urdf).getElementsByTagName('link')]
      .filter((link) => /^(base|left_wheel)_link$/.test(link.getAttribute('name')))
      .map((link) => link.getElementsByTagName('inertia')[0])
      .map((inertia) => ['ixx', 'iyy', 'izz'].map((name) => Number(inertia.getAttribute(name))));
    expect(inertias).toEqual([
      [0.13, 0.2, 0.25],
      [0.0056, 0.01, 0.0056],
    ]);
  });

  test("keeps users' text as text", () => {
    const robot = robotWith({ geometry: { mesh: { base: 'package://a/b.stl' } } });
    const [hull, ...others] = robot.links;
    const text = fc.string({ unit: fc.constantFrom(...'<>&"\'\n\t]-;aé🤖'), minLength: 1 });
    const check = (given) => {
      const visuals = [{ ...hull.visuals[0], shape: { type: 'mesh', uri: given } }];
      const links = [{ ...hull, visuals }, ...others];
      const document = parse(describeRobot({ ...robot, name: given, links }).urdf);
      expect(document.documentElement.getAttribute('name')).toBe(given);
      const meshes = [...document.getElementsByTagName('mesh')];
      expect(meshes.map((mesh) => mesh.getAttribute('filename'))).toEqual([given]);
    };
    fc.assert(fc.property(text, check), { seed: 1, numRuns: 30 });
  });

  test("has each range sensor's frame, but fixes none that moves", () => {
    const pose = { x: 0.1, z: 0.2, pitch: 0.3 };
    const outputs = [{ type: 'depth_image', topic: 'depth' }];
    const camera = saved(
      'eye.sdf',
      '<sensor name="eye" type="depth_camera"><camera><image><width>4</width><height>4</height></image></camera></sensor>',
    );
    const robot = robotWith({
      range_sensors: [
        { sensor: camera, frame: 'eye', pose, outputs },
        { sensor: 'ld19', frame: 'spinner', spin: { axis: 'x', speed: 1 } },
        { sensor: 'ld19', frame: 'theirs', publish_tf: false },
      ],
    });
    const joints = jointsIn(describeRobot(robot).urdf);
    const optical = matrixOf([0, 0, 0, -Math.PI / 2, 0, -Math.PI / 2]);
    expectPose(
      lookUp(joints, 'base_link', 'eye_optical_frame'),
      matrixOf([0.1, 0, 0.2, 0, 0.3]).multiply(optical),
    );
    expect(joints.find(({ child }) => child === 'spinner').type).toBe('floating');
    expect(joints.map(({ child }) => child)).not.toContain('theirs');
  });

  test('refuses a root that it lacks or that turns', () => {
    const robot = loadRobot('2wd');
    expect(() => describeRobot(robot, [], 'base_footprnt')).toThrow(/mean "base_footprint"/);
    expect(() => describeRobot(robot, [], 'left_wheel_link')).toThrow(/moves with the joint/);
  });
});

describe("a user's URDF", () => {
  test('gives the root, the mounts and the wheels', () => {
    const { geometry, sensors, warnings, ownUrdf } = adopt(FOOTPRINT_ROOTED);
    expect(geometry).toMatchObject({ rootFrame: 'base_footprint', baseHeight: 0.02 });
    expect(geometry.wheels.map((one) => one.joint)).toEqual([
      'wheel_left_joint',
      'wheel_right_joint',
    ]);
    expect(sensors[0].frame).toBe('base_scan');
    expectPose(poseMatrix(sensors[0].mount.pose), [-0.1, 0.05, 0.15, 0, 0, Math.PI / 2]);
    expect(ownUrdf.summary).toMatch(/the laser is at "base_scan"/);
    expect(warnings).toEqual([]);
  });

  test('may hang base_footprint from base_link, and have four wheels of any name', () => {
    const corners = { d: '-0.09 -0.1355', a: '0.09 0.1355', c: '-0.09 0.1355', b: '0.09 -0.1355' };
    const wheels = Object.entries(corners).map(([name, xy]) => wheel(name, `${xy} 0`));
    const urdf = urdfOf('base_link', joint('base_link', 'base_footprint', '0 0 -0.07'), ...wheels);
    const { geometry } = adopt(urdf, loadRobot('4wd'));
    expect(geometry).toMatchObject({ rootFrame: 'base_link', baseHeight: 0.07 });
    expect(geometry.wheels.map(({ link }) => link)).toEqual(['a', 'b', 'c', 'd']);
  });

  test.each([
    ['base_link', [wheel('l', '0 0.1 -0.03'), wheel('r', '0 -0.1 -0.03')], 'base_footprint', -0.08],
    ['base_footprint', [], 'base_link', 0.05],
    ['chassis', [], 'base_footprint', -0.05],
  ])('gets the frames that it lacks, beneath %s', (root, parts, frame, z) => {
    const robot = adopt(urdfOf(root, ...parts));
    const description = describeRobot(robot);
    expectPose(lookUp(treeOf(description), root, frame), [0, 0, z]);
    expectPose(lookUp(treeOf(description), 'base_link', 'laser'), [0, 0, 0.065]);
    expect(description.added).toEqual(expect.arrayContaining([frame, 'laser', 'imu_link']));
    expect(robot.sensors[0].spec.warnings).toEqual([expect.stringMatching(/No link was found/)]);
  });

  test("has its lidar found by the robot file's frame, a usual name, or a Gazebo sensor", () => {
    const rays = (link) => `<gazebo reference="${link}"><sensor type="gpu_lidar"/></gazebo>`;
    const frameAmong = (links, robot = undefined) => {
      const parts = links.map((link) => joint('base_link', link) + rays(link));
      return adopt(urdfOf('base_link', ...parts), robot).sensors[0].frame;
    };
    expect(frameAmong(['front_sonar', 'eye'])).toBe('eye');
    expect(frameAmong(['eye', 'rplidar_link'])).toBe('rplidar_link');
    expect(frameAmong(['laser', 'eye'], robotWith({ geometry: { laser: { frame: 'eye' } } }))).toBe(
      'eye',
    );
  });

  test('has every sensor cast from where TF shows it', () => {
    const base = robotWith({
      range_sensors: [
        'ld19',
        { sensor: 'ld19', frame: 'tail' },
        { sensor: 'ld19', frame: 'mast', pose: { z: 3 } },
        { sensor: 'ld19', frame: 'extra', pose: { x: 0.1, yaw: 1 } },
      ],
    });
    const file = saved('r.urdf', '');
    const pose = fc.array(fc.integer({ min: -150, max: 150 }), { minLength: 6, maxLength: 6 });
    const check = (poses, root) => {
      const [toBase, toMast, toLaser, toTail] = poses.map((one) =>
        [one.slice(0, 3), one.slice(3)].map((three) => three.map((n) => n / 100).join(' ')),
      );
      const urdf = urdfOf(
        'base_footprint',
        joint('base_footprint', 'base_link', ...toBase),
        joint('base_link', 'mast', ...toMast),
        joint('mast', 'laser', ...toLaser),
        joint('base_footprint', 'tail', ...toTail),
      );
      writeFileSync(file, urdf);
      const robot = loadRobot(base.file, file);
      const tree = treeOf(describeRobot(robot, robot.sensors, root));
      const fromFloor = lookUp(tree, root, 'base_footprint').invert();
      for (const { frame, mount } of robot.sensors) {
        const cast = matrixOf([0, 0, robot.geometry.baseHeight]).multiply(poseMatrix(mount.pose));
        expectPose(cast, lookUp(tree, root, frame).premultiply(fromFloor));
        if (frame !== 'extra') expectPose(cast, lookUp(jointsIn(urdf), 'base_footprint', frame));
      }
      expectPose(lookUp(tree, 'base_link', 'extra'), [0.1, 0, 0, 0, 0, 1]);
      expect(robot.sensors[2].spec.warnings.join()).toMatch(/sits at the link "mast"/);
    };
    const poses = fc.array(pose, { minLength: 4, maxLength: 4 });
    fc.assert(fc.property(poses, fc.constantFrom('base_footprint', 'base_link'), check), {
      seed: 1,
      numRuns: 30,
    });
  });

  test('leaves the robot the height that its file gives through a merge', () => {
    const urdf = saved('r.urdf', urdfOf('base_link', joint('base_link', 'laser', '0 0 1')));
    const merged =
      'low: &low { robot_height: 0.25 }\nbase_controller: { simulation: { <<: *low } }';
    expect(loadRobot(saved('r.yaml', merged), urdf).height).toBe(0.25);
    expect(loadRobot('2wd', urdf).height).toBeCloseTo(0.05 + 1 + 0.03, 9);
  });

  test('keeps its own wheels, unless the robot file gives others', () => {
    const urdf = urdfOf('base_link', wheel('l', '0.1 0.08 0'), wheel('r', '0.1 -0.08 0', '0 -1 0'));
    expect(adopt(urdf)).toMatchObject({
      kinematics: { track: 0.16 },
      geometry: { wheels: [{ x: 0.1 }, { reversed: true }] },
      warnings: [],
    });
    const filed = adopt(urdf, robotWith({ kinematics: { lr_wheels_distance: 0.2 } }));
    expect(filed.kinematics.track).toBe(0.2);
    expect(filed.warnings.join()).toMatch(/"lr_wheels_distance: 0.2", though .* has 0.16 m/);
    expect(adopt(urdf, loadRobot('4wd')).warnings.join()).toMatch(/4 wheels were not found/);
  });

  const rejoin = (parent, child) =>
    joint(parent, child)
      .replace(/<link.*?>/, '')
      .replace('_joint', '');
  test.each([
    [['<link name="stray"/>'], /:3: .*"stray" is a second root/],
    [[joint('a', 'b'), joint('b', 'a')], /:3: .*loop/],
    [[joint('base_link', 'a'), rejoin('base_link', 'a')], /:4: .*second parent/],
    [[joint('base_lnk', 'a')], /:3: .*not defined.*\n.*Did you mean "base_link"/],
    [[joint('', 'a')], /:3: .*names no parent/],
    [['<link name="base_link"/>'], /:3: .*already defined on line 2/],
    [['<link/>'], /:3: .*has no name/],
    [[joint('base_link', 'a', '0,1 0 0')], /:3: .*three numbers for xyz/],
    [[joint('base_link', 'a', '0 0 0', '0 0 ${pi}')], /:3: .*\n.*xacro/],
    [[joint('base_link', '${side}')], /:3: .*\n.*xacro/],
    [[joint('base_link', 'a', '0 0 0', '0 0 0', 'continous')], /:3: .*\n.*"continuous"/],
    [[wheel('a', '0 0 0', '0 0 0')], /:3: .*no direction/],
    [[rejoin('world', 'base_link'), '<link name="world"/>'], /:4: .*no part of a mobile robot/],
    [['<link name="a">'], /not valid XML/],
    [Array.from({ length: 1000 }, (_, i) => `<link name="l${i}"/>`), /limit is 1000/],
  ])('is refused with the line of fault %#', (parts, message) => {
    const read = () => adopt(urdfOf('base_link', ...parts));
    expect(read).toThrow(InputError);
    expect(read).toThrow(message);
  });

  test('is refused if it is something else, or has a prefix', () => {
    expect(() => adopt('<html/>')).toThrow(/begins no robot/);
    expect(() => adopt('<robot/>')).toThrow(/has no <link>/);
    expect(() => adopt(urdfOf('one/base_link'))).toThrow(/frame_prefix/);
    expect(() => readUrdf('nowhere.urdf')).toThrow(/does not exist/);
  });
});

describe('xacro', () => {
  /** Makes a Node script the only program on the PATH. */
  function installXacro(script) {
    const folder = scratchFolder(script && { xacro: `#!${process.execPath}\n${script}` });
    if (script) chmodSync(join(folder, 'xacro'), 0o755);
    vi.stubEnv('PATH', folder);
    vi.stubEnv('RAYROVER_HOME', folder);
    onTestFinished(() => void vi.unstubAllEnvs());
  }
  const MACROS = urdfOf('base_link', '<!-- <xacro:old/> -->', '<xacro:wheel/>');

  test('gets the file and its arguments as they are', () => {
    installXacro(
      'console.log(`<robot><link name="a"/><!--${process.argv.slice(2).join("|")}--></robot>`)',
    );
    const file = saved('my robot.urdf', MACROS);
    expect(readUrdf(file).text).toContain(`<!--${file}-->`);
    expect(readUrdf(`${file} lidar:=true at:=1 2 $HOME;`).text).toContain(
      `${file}|lidar:=true|at:=1 2 $HOME;`,
    );
  });

  test('is needed only by a file with macros, and says how to install it', () => {
    installXacro(undefined);
    expect(() => readUrdf(saved('r.urdf', MACROS))).toThrow(/r.urdf:4: .*xacro.*\n.*apt install/);
    expect(readUrdf(saved('r.urdf', urdfOf('a', '<!-- <xacro:old/> -->'))).root).toBe('a');
  });

  test('has its errors shown, and its time limited', () => {
    const file = saved('r.xacro', MACROS);
    installXacro('console.error("unknown macro name: wheel"); process.exit(2)');
    expect(() => readUrdf(file)).toThrow(/xacro failed:\n +unknown macro name: wheel/);
    installXacro('setInterval(() => {}, 1000)');
    expect(() => expandXacro({ file }, [], 0.1)).toThrow(/did not finish in 0.1 s/);
  });
});

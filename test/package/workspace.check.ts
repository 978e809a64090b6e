import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { NODES } from '../../nodes/index.js';
import { homePath, packagePath } from '../../src/core/paths.js';
import { builtInNames, loadLaunch } from '../../src/launcher/load-launch.js';
import { findRos, findPrefix } from '../../src/ros/dds/environment.js';
import { startProgram } from '../support/cli.js';
import { scratchFolder } from '../support/files.js';
import { startPeer } from '../support/peer.js';
import { ros } from '../support/ros.js';
import { commandOfLaunch } from './launch-command.js';

const workspace = fs.mkdtempSync(join(tmpdir(), 'rayrover-workspace-'));
const clone = join(workspace, 'src/rayrover');
const prefix = join(workspace, 'install');
const copy = join(prefix, 'lib/node_modules/rayrover');
/** Every process that a test starts inherits this, and can be found by it. */
const env = { ...ros.variables, ROS_LOG_DIR: join(workspace, 'log'), RAYROVER_TEST: workspace };
const seen = {};
/** Whether to compile again what `npm test` has compiled from the same sources. */
const cold = process.env.COLCON_COLD === '1' || !ros.private;

/** Python's caches aside, which ROS 2 itself writes. */
function filesIn(folder) {
  const listing = ['-not', '-type', 'd', '-not', '-name', '*.pyc', '-printf', '%p %T@\n'];
  return execFileSync('find', [folder, ...listing], { encoding: 'utf8', maxBuffer: 1e8 });
}

function build() {
  const args = ['build', '--merge-install', '--symlink-install'];
  // Unoptimised and in few units, it all takes less time to compile.
  if (!cold)
    args.push(
      '--cmake-args',
      `-DCMAKE_PROJECT_INCLUDE=${packagePath('config/ros/unity-build.cmake')}`,
    );
  const variables = { ...process.env, ...env, CXXFLAGS: '-O0 -w' };
  const options = { cwd: workspace, env: variables, encoding: 'utf8' };
  const { status, stdout, stderr } = spawnSync(process.env.COLCON ?? 'colcon', args, options);
  expect(status, stdout + stderr).toBe(0);
  return fs.readFileSync(join(workspace, 'log/latest_build/rayrover/stdout.log'), 'utf8');
}

function start(...command) {
  const sourced = ['-c', 'source "$0" && exec "$@"', join(prefix, 'setup.bash'), ...command];
  return startProgram('bash', sourced, { env });
}

function leftOver() {
  const search = ['-c', 'grep -lsFxz "RAYROVER_TEST=$0" /proc/[0-9]*/environ', workspace];
  return spawnSync('sh', search, { encoding: 'utf8' }).stdout;
}

/** Drives the robot in /r1 at the wall, and stops `programs` once its lidar sees the wall nearer. */
async function expectRobot(...programs) {
  const peer = startPeer(['-r', '__ns:=/r1']);
  const scans = await peer.listen('scan', 'sensor_msgs/msg/LaserScan', { reliable: false });
  const odometry = await peer.listen('odom', 'nav_msgs/msg/Odometry');
  const output = () => programs.map(({ stdout, stderr }) => stdout + stderr).join('');
  const until = (check) => vi.waitFor(check, { timeout: 40_000 });
  await until(() => expect(scans.length && odometry.length, output()).toBeGreaterThan(0));
  const ahead = ({ ranges, angle_min, angle_increment }) =>
    ranges[Math.round(-angle_min / angle_increment)];
  const message = { linear: { x: 0.3 } };
  await peer.ask('send', { topic: 'cmd_vel', type: 'geometry_msgs/msg/Twist', message });
  await until(() => {
    expect(odometry.at(-1).pose.pose.position.x).toBeGreaterThan(0.2);
    expect(ahead(scans[0]) - ahead(scans.at(-1))).toBeGreaterThan(0.15);
  });
  for (const program of programs) expect((await program.stop()).status, output()).toBe(0);
  await until(() => expect(leftOver()).toBe(''));
  return output();
}

/** Set-up finds these up to date, as it would after an earlier build, and has only planar to compile. */
function lendBuilds() {
  const home = join(copy, 'colcon-built');
  for (const [name, value] of Object.entries({ ...ros.variables, RAYROVER_HOME: home }))
    vi.stubEnv(name, value);
  const { bindingFolder } = findRos();
  vi.unstubAllEnvs();
  const options = { recursive: true, verbatimSymlinks: true };
  fs.cpSync(homePath('addons/embree'), join(home, 'addons/embree'), options);
  fs.cpSync(ros.bindingFolder, bindingFolder, options);
}

beforeAll(() => {
  const list = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  for (const file of execFileSync('git', list, { encoding: 'utf8' }).split('\0')) {
    if (fs.existsSync(file)) fs.cpSync(file, join(clone, file));
  }
  if (!cold) lendBuilds();

  seen.cloneBefore = filesIn(clone);
  seen.firstBuild = build();
  seen.secondBuild = build();
  seen.cloneAfter = filesIn(clone);
  seen.installed = filesIn(prefix);
  // --symlink-install links to package.xml and the hook. Nothing else may be needed.
  for (const name of fs
    .readdirSync(clone)
    .filter((one) => !['package.xml', 'ament'].includes(one))) {
    fs.rmSync(join(clone, name), { recursive: true });
  }
});
afterAll(() => fs.rmSync(workspace, { recursive: true, force: true }));

test('compiles once, and writes nothing in the clone', () => {
  expect(seen.firstBuild).toMatch(/planar raycaster: done/);
  expect(/binding for ROS 2 \w+: done/.test(seen.firstBuild)).toBe(cold);
  expect(seen.secondBuild).not.toMatch(/: done|added \d+ packages/);
  expect(seen.cloneAfter).toBe(seen.cloneBefore);
});

test('has an executable for each node, and a Python file for each launch', () => {
  const namesIn = (folder) => fs.readdirSync(join(prefix, folder)).sort();
  expect(namesIn('lib/rayrover')).toEqual([...Object.keys(NODES), 'rayrover'].sort());
  expect(namesIn('share/rayrover/launch')).toEqual(
    builtInNames()
      .map((name) => `${name}.launch.py`)
      .sort(),
  );
});

test.each(['planar', 'embree', 'js'])(
  'puts rayrover on PATH, with the %s backend',
  async (name) => {
    const scan = start('rayrover', 'scan', 'wall', '--pose=0,0,0', '--backend', name, '--json');
    const { stdout, stderr } = await scan.ended;
    expect(stderr).toBe('');
    expect(JSON.parse(stdout).backend).toBe(name);
  },
);

test("gives rayrover_msgs to the user's nodes", async () => {
  const program =
    'from rayrover_msgs.msg import Contact; from rclpy.serialization import serialize_message; ' +
    'import inspect; serialize_message(Contact()); print(inspect.getfile(Contact))';
  const { stdout, stderr } = await start('python3', '-B', '-c', program).ended;
  expect(stdout, stderr).toContain(prefix);
});

test('runs nodes on the command line that launch_ros gives them', async () => {
  const params = '/**:\n  ros__parameters:\n    sensors: !!python/tuple\n    - ld19\n';
  const file = join(scratchFolder({ launch_params_x: params }), 'launch_params_x');
  const node = (name, ...words) =>
    start(join(prefix, 'lib/rayrover', name), '--ros-args', '-r', '__ns:=/r1', ...words);
  await expectRobot(node('sim_base', '-r', '__node:=b'), node('sim_laser', '--params-file', file));
});

test('runs the command of bringup.launch.py', async () => {
  const file = join(prefix, 'share/rayrover/launch/bringup.launch.py');
  const given = { ros_namespace: '/r1', use_sim_time: 'True', use_composition: 'False' };
  await expectRobot(start(...commandOfLaunch(file, given, prefix)));
});

test('has the page of the cockpit', () => {
  const page = (root) => fs.readFileSync(join(root, 'dist/web/index.html'), 'utf8');
  expect(page(copy)).toBe(page(packagePath()));
  expect(fs.existsSync(join(copy, 'dist/web/main.js'))).toBe(true);
});

test('asks for a new build on another ROS 2, and starts none itself', async () => {
  const node = join(prefix, 'lib/rayrover/sim_base');
  const { status, stderr } = await start('env', 'ROS_DISTRO=other', node).ended;
  expect(stderr).toMatch(/not built for this ROS 2 other[^]*colcon build/);
  expect(status).toBe(1);
});

if (findPrefix(ros.prefixes, 'ros2launch')) {
  const launch = (...words) => start('ros2', 'launch', ...words);

  test.each(
    fs.readdirSync(packagePath('test/package/launch')).filter((f) => f.includes('.launch.')),
  )('ros2 launch %s', async (file) => {
    const output = await expectRobot(launch(packagePath('test/package/launch', file)));
    expect(output).not.toMatch(/\[ERROR\]|params_file is ''/);
  });

  test.each(builtInNames())('ros2 launch lists the arguments of %s', async (name) => {
    const { stdout } = await launch('rayrover', `${name}.launch.py`, '--show-args').ended;
    const declared = (await loadLaunch(name)).description.arguments;
    for (const [argument, { description }] of Object.entries(declared)) {
      expect(stdout).toContain(`'${argument}':\n        ${description}`);
    }
  });

  test.each([
    ['duration:=0.5', 0, /finished cleanly/],
    ['world:=romos', 1, /Did you mean "rooms"/],
  ])('ros2 launch ends with rayrover, given %s', async (argument, status, message) => {
    const ended = await launch('rayrover', 'bringup.launch.py', argument).ended;
    expect(ended).toMatchObject({ status, stdout: expect.stringMatching(message) });
  });
}

test('has changed nothing in the install space by running', () => {
  expect(filesIn(prefix)).toBe(seen.installed);
});

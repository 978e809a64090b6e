import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { checkPortThieves } from '../../../src/doctor/hardware-checks.js';
import { asText } from '../../../src/doctor/report.js';
import { rayrover, startProgram } from '../../support/cli.js';
import { scratchFolder } from '../../support/files.js';
import { hasRos, ros } from '../../support/ros.js';

/** An empty home, with no ROS 2 sourced and no serial device. */
function bare(home = scratchFolder()) {
  const unset = { ROS_DISTRO: '', AMENT_PREFIX_PATH: '', ROS_VERSION: '' };
  return { ...unset, RAYROVER_HOME: home, RAYROVER_SYSFS_ROOT: home };
}

async function doctor(args, env) {
  const { status, stdout, stderr } = await rayrover(['doctor', '--json', ...args], { env });
  expect(stderr).toBe('');
  const report = JSON.parse(stdout);
  const said = (list) =>
    list.map(({ check, message, fix }) => `${check}: ${message} ${fix}`).join('\n');
  return { status, ok: report.ok, problems: said(report.findings), advice: said(report.advice) };
}

function realRobot(controller) {
  const file = { base_controller: { simulation: { mode: 'real' }, ...controller } };
  return join(scratchFolder({ 'robot.yaml': JSON.stringify(file) }), 'robot.yaml');
}

it('only advises somebody who has nothing optional, and builds nothing', async () => {
  const home = join(scratchFolder(), 'home');
  const { status, problems, advice } = await doctor([], { ...bare(home), PATH: home });
  expect([status, problems]).toEqual([0, '']);
  expect(advice).toMatch(/^ros: No ROS 2/m);
  expect(advice).toMatch(/^compiler: .*sudo apt install g\+\+ make python3 cmake/m);
  expect(advice).toMatch(/^planar: .*not built.*rayrover setup/m);
  expect(advice).toMatch(/^embree: .*not built/m);
  expect(() => mkdirSync(home)).not.toThrow();
});

it('finds a half-sourced ROS 2, a broken addon, and what a real robot lacks', async () => {
  const home = scratchFolder({ 'addons/planar/planar.node': 'not a library' });
  const port = join(home, 'ttyUSB7');
  const lidar = { model: 'ld19', serial_port: port };
  const robot = realRobot({ serial_port: port, domain_id: 7, lidar });
  const { status, ok, problems } = await doctor([robot, 'agent_executable:=/no/agent'], {
    ...bare(home),
    ROS_DISTRO: 'jazzy',
    PATH: home,
  });
  expect([status, ok]).toEqual([1, false]);
  expect(problems).toMatch(/^sourcing: .*half sourced/m);
  expect(problems).toMatch(/^planar: .*does not load.*Delete .*addons\/planar/m);
  expect(problems).toMatch(/^agent: .*\/no\/agent.*no such program/m);
  expect(problems).toMatch(/^port: The board's port: .*ttyUSB7 does not exist/m);
  expect(problems).toMatch(/^port: The board and the lidar are both given/m);
  expect(problems).toMatch(/^domain: .*export ROS_DOMAIN_ID=7/m);
});

it('names the program that holds a port', async () => {
  const hold =
    'import os, time; a, b = os.openpty(); print(os.ttyname(b)); os.close(b); time.sleep(60)';
  const [port] = await startProgram('python3', ['-u', '-c', hold]).printed(/\/dev\/pts\/\d+/);
  const read =
    'import os, sys, time; os.open(sys.argv[1], os.O_NOCTTY); print("open"); time.sleep(60)';
  const holder = startProgram('python3', ['-u', '-c', read, port]);
  await holder.printed(/open/);
  const { problems } = await doctor([realRobot({ serial_port: port })], bare());
  expect(problems).toContain(`${port} is in use by`);
  expect(problems).toContain(`(pid ${holder.child.pid})`);
});

it.skipIf(!hasRos)('finds bad ROS settings, and a binding that is missing or crashes', async () => {
  const home = scratchFolder();
  const sourced = { ...ros.variables, RAYROVER_HOME: home };
  sourced.AMENT_PREFIX_PATH = ros.prefixes.filter((one) => one !== ros.interfacesPrefix).join(':');
  const [domain, rmw, unbuilt] = await Promise.all([
    doctor([], { ...sourced, ROS_DOMAIN_ID: '233' }),
    doctor([], { ...sourced, RMW_IMPLEMENTATION: 'rmw_absent' }),
    doctor([], sourced),
  ]);
  expect(domain.problems).toMatch(/^domain: ROS_DOMAIN_ID is "233"/m);
  expect(rmw.problems).toMatch(/^rmw: .*"rmw_absent".*Installed: rmw_/m);
  expect(unbuilt.problems).toMatch(/^binding: .*not built/m);
  expect(unbuilt.problems).toMatch(/^messages: .*lacks rayrover_msgs/m);

  const crash = join(home, 'crash.cjs');
  writeFileSync(crash, "process.dlopen = () => process.kill(process.pid, 'SIGKILL');");
  const crashed = await doctor([], { NODE_OPTIONS: `--require ${crash}` });
  expect(crashed.status).toBe(1);
  expect(crashed.problems).toMatch(/^binding: .*ends the process \(SIGKILL\)/m);
});

it('finds brltty and ModemManager, until rules keep them away', () => {
  const files = {
    'usr/lib/udev/rules.d/85-brltty.rules': 'ENV{PRODUCT}=="1a86/7523/*", GOTO="brltty_usb_run"',
    'proc/412/comm': 'ModemManager\n',
  };
  expect(checkPortThieves(true, scratchFolder(files))).toMatchObject([
    { check: 'brltty', level: 'problem' },
    { check: 'modem_manager', level: 'advice' },
  ]);
  const cured = scratchFolder({
    ...files,
    'etc/udev/rules.d/85-brltty.rules': '',
    'etc/udev/rules.d/99-robot.rules': 'ENV{ID_MM_DEVICE_IGNORE}="1"',
  });
  expect(checkPortThieves(true, cured)).toMatchObject([{ level: 'ok' }]);
});

it.each([
  [['--seconds', 'soon'], /--seconds must be a number/],
  [['--namespace', 'a b'], /not a valid ROS namespace/],
  [['3wd'], /neither a built-in robot nor a file/],
])('refuses %j', async (args, message) => {
  const { status, stdout, stderr } = await rayrover(['doctor', ...args]);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(message);
});

it("keeps other programs' control characters from the terminal", () => {
  const text = asText({
    Graph: [{ check: 'x', level: 'problem', message: 'a\x1b[2Jb', fix: 'c' }],
  });
  expect(text).toBe('Graph\n  PROBLEM  a\uFFFD[2Jb\n           Fix: c\n\n1 problem.\n');
});

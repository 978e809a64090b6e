// Runs the commands that a newcomer is shown, as they stand in the README and in the first page.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { packagePath } from '../../src/core/paths.js';
import { findPrefix } from '../../src/ros/dds/environment.js';
import { standInAgent } from '../support/agent.js';
import { rayrover, startProgram } from '../support/cli.js';
import { scratchFolder } from '../support/files.js';
import { pgmOf, writeMap } from '../support/maps.js';
import { ros } from '../support/ros.js';

const FIRST_ROBOT = 'docs/first-robot.md';
const SLOW_MS = 240_000;

function blocksOf(page) {
  const found = readFileSync(packagePath(page), 'utf8').matchAll(/^```(\w*)\n(.*?)^```/gms);
  return [...found].map(([, language, text]) => ({ language, text }));
}

/** Every line of every block that is not YAML, less its comment. */
function commandsOf(page) {
  return blocksOf(page)
    .flatMap(({ language, text }) => (language === 'yaml' ? [] : text.split('\n')))
    .map((line) => line.replace(/\s*#.*/, ''))
    .filter(Boolean);
}

// A case says what is added to its command, what that must print, and its exit status.
const launches = (prints, ...words) => ({ more: () => ['duration:=0.2', ...words], prints });
/** The bus starts sooner, and these are not about ROS 2. */
const launchesOnBus = (prints) => launches(prints, 'ros:=false');

const NEEDS_NAV2 = findPrefix(ros?.prefixes ?? [], 'nav2_amcl')
  ? launches(/amcl/)
  : { status: 2, prints: ros ? /sudo apt install ros-\w+-navigation2/ : /ROS 2/ };

/** It must start the drivers, and wait for devices that are not there. */
const NEEDS_HARDWARE = {
  more() {
    const ports = scratchFolder();
    return [
      ...[`serial_port:=${ports}/board`, `lidar_port:=${ports}/lidar`, 'duration:=1'],
      `agent_executable:=${standInAgent().executable}`,
    ];
  },
  prints: /^(?=.*\[agent_supervisor][^\n]*\/board)(?=.*\[ld19][^\n]*\/lidar)/s,
};

const README_CASES = {
  'npm start -- world:=my_map.yaml': launchesOnBus(/Loaded \S+map\.yaml/),
  'npm start -- world:=storeroom sensors:=vlp16': launchesOnBus(/vlp16: .* to \/points/),
  'npm start -- config_file:=mecanum': launchesOnBus(/ld19: 456 beams/),
  'npm start -- world:=warehouse': launchesOnBus(/to \/scout\/scan/),
  'npm start -- navigation': NEEDS_NAV2,
  'npm start -- config_file:=my_robot.yaml mode:=real': NEEDS_HARDWARE,
  'npm start -- --show-args': { prints: /config_file/ },
  'npx rayrover test config/scenarios': {
    more: () => ['--jobs', '1'],
    prints: /\b[1-9]\d* passed, 0 failed/,
  },
};
const BESIDE_A_ROBOT = ['npm start', 'npx rayrover teleop', 'npx rayrover doctor'];
const RUN_BY_CI = ['npm test', 'npx rayrover setup --ros'];

const AS_IN_THE_README = undefined;
const FIRST_ROBOT_CASES = {
  'npx rayrover launch': AS_IN_THE_README,
  'npx rayrover world my_map.yaml': { prints: /Start +x:=0 y:=0/ },
  'npx rayrover launch world:=my_map.yaml': AS_IN_THE_README,
  'npx rayrover init my_robot.yaml': { prints: /Wrote my_robot\.yaml/ },
  'npx rayrover check my_robot.yaml': { prints: /^ok +my_robot\.yaml/ },
  'npx rayrover drivetrain my_robot.yaml': { prints: /VERDICT: within budget/ },
  'npx rayrover launch config_file:=my_robot.yaml world:=my_map.yaml': launchesOnBus(/456 beams/),
  'npx rayrover test my_test.yaml --seeds 3 --html report.html': {
    more: () => ['--jobs', '1'],
    prints: /3 passed, 0 failed/,
  },
  'npx rayrover launch navigation config_file:=my_robot.yaml world:=my_map.yaml': AS_IN_THE_README,
  'npx rayrover launch config_file:=my_robot.yaml mode:=real': NEEDS_HARDWARE,
};

/** Through npm itself, in the clone. */
function startInClone([program, ...words]) {
  const env = { npm_config_offline: 'true', npm_config_update_notifier: 'false' };
  return startProgram(program, words, { cwd: packagePath(), env });
}

async function expectCase(command, { more = () => [], prints, status = 0 }, run) {
  const ended = await run([...command.split(/ +/), ...more()]);
  const output = ended.stdout + ended.stderr;
  expect(ended.status, `${command}\n${output}`).toBe(status);
  expect(output, command).toMatch(prints);
}

it('knows every command of the README, and CI runs those that are not run here', () => {
  const known = [...Object.keys(README_CASES), ...BESIDE_A_ROBOT, ...RUN_BY_CI];
  expect(commandsOf('README.md').sort()).toEqual(known.sort());
  expect(readFileSync(packagePath('.ci/run'), 'utf8')).toMatch(/\bnpm test\b/);
  const { scripts } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
  expect(scripts.test).toContain('rayrover.js setup --ros');
});

it(
  'npm start prints a link to the cockpit, teleop drives its robot, and doctor finds it well',
  async () => {
    const [start, teleop, doctor] = BESIDE_A_ROBOT.map((command) => command.split(' '));
    const robot = startInClone(start);
    const [link] = await robot.printed(/http:\/\/127\.0\.0\.1:\d+\//, 60_000);
    expect(await (await fetch(link)).text()).toMatch(/<title>.*rayrover/i);
    await robot.printed(/Ready/);

    const keyboard = startInClone(teleop);
    await keyboard.printed(/Each press/);
    keyboard.child.stdin.write('w');
    await keyboard.printed(/\bx +\+?0\.[1-9]/);
    keyboard.child.stdin.write('q');
    expect((await keyboard.ended).status).toBe(0);

    expect(await startInClone(doctor).ended).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Nothing is wrong'),
    });
    expect((await robot.stop()).status).toBe(0);
  },
  SLOW_MS,
);

it.each(Object.entries(README_CASES))(
  '%s',
  (command, expected) => {
    const floor = pgmOf([
      [0, 0, 0, 0],
      [0, 254, 254, 0],
      [0, 254, 254, 0],
      [0, 0, 0, 0],
    ]);
    const robot = join(
      scratchFolder({ 'robot.yaml': 'kinematics: { max_rpm: 200 }' }),
      'robot.yaml',
    );
    const withFiles = (word) =>
      word.replace('my_map.yaml', () => writeMap(floor)).replace('my_robot.yaml', robot);
    return expectCase(command, expected, (words) => startInClone(words.map(withFiles)).ended);
  },
  SLOW_MS,
);

it(
  'a reader can follow the first page from top to bottom, in an empty folder',
  async () => {
    expect(commandsOf(FIRST_ROBOT)).toEqual(Object.keys(FIRST_ROBOT_CASES));
    const cwd = scratchFolder();
    const run = (words) => rayrover(words.slice(2), { cwd });
    const [makeMap] = /npx rayrover [^`]*--export[^`]*/.exec(
      readFileSync(packagePath(FIRST_ROBOT), 'utf8'),
    );
    await expectCase(makeMap, { prints: /Wrote/ }, run);
    const scenario = blocksOf(FIRST_ROBOT).find(({ language }) => language === 'yaml');
    writeFileSync(join(cwd, 'my_test.yaml'), scenario.text);
    for (const [command, expected] of Object.entries(FIRST_ROBOT_CASES))
      if (expected) await expectCase(command, expected, run);
    expect(existsSync(join(cwd, 'report.html'))).toBe(true);
  },
  SLOW_MS,
);

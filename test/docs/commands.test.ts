// Runs the README and every page of docs/guide/ as a reader would: top to bottom, each in an empty
// project that has rayrover installed. The files and commands come from the Markdown itself.
//
// - A block whose first line is a comment with only a file's name is saved as that file:
//   `# rover.yaml`, `// cast.mjs` or `<!-- rover.urdf -->`.
// - In a `sh` block, each line is a command.
// - In a `console` block, a command follows `$ `, and the lines beneath it must be among the lines
//   that it prints, in that order. `…` stands for any text, or alone for lines that are left out.
//   A launch's lines may come in any order, since its nodes start together.
// - A command must exit with 0, unless it ends in a comment such as `# exits with 2`.
// - A launch that does not end by itself runs on until the next launch, so the commands between
//   are those of a second terminal.
// - Launches use the in-process bus, which starts sooner. A block that opens with ```console ros
//   uses ROS 2.
// - A block that opens with ```sh skip=REASON is not run. SKIP_REASONS has the reasons.
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { packagePath } from '../../src/core/paths.js';
import { findPrefix } from '../../src/ros/dds/environment.js';
import { standInAgent } from '../support/agent.js';
import { rayrover, startProgram, startRayrover } from '../support/cli.js';
import { scratchFolder } from '../support/files.js';
import { ros } from '../support/ros.js';

const SKIP_REASONS = ['nav2', 'hardware', 'download', 'training'];
const PAGES = readdirSync(packagePath('docs/guide'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/guide/${name}`);
const SLOW_MS = 240_000;

function readBlocks(page) {
  const found = readFileSync(packagePath(page), 'utf8').matchAll(/^```([^\n]*)\n(.*?)^```/gms);
  return [...found].map(([, info, text]) => {
    const [language, ...flags] = info.split(' ');
    const file = /^(?:#|\/\/|<!--) ([\w.-]+\.\w+)(?: -->)?\n/.exec(text)?.[1];
    return { language, flags, text, file, skip: /skip=(\S*)/.exec(info)?.[1] };
  });
}

function parseCommands({ language, text }) {
  const joined = text.replaceAll('\\\n', '');
  const entries = { sh: joined.split('\n'), console: joined.split(/^\$ /m) }[language] ?? [];
  return entries.filter(Boolean).map((entry) => {
    const [line, ...shown] = entry.split('\n');
    const status = Number(/# exits with (\d+)$/.exec(line)?.[1] ?? 0);
    return { command: line.replace(/\s+# .*/, ''), status, shown };
  });
}

/** The first of the lines `shown` that `output` lacks at its place, if there is one. */
function findMissingLine(shown, output, { inOrder = false } = {}) {
  // The cockpit takes a later port while another test has its usual one.
  const lines = output.replaceAll(/(?<=127\.0\.0\.1:)8[78]\d\d/g, '8765').split('\n');
  let next = 0;
  return shown
    .filter((line) => !/^\s*…?$/.test(line))
    .find((line) => {
      const pattern = line.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&').replaceAll('…', '.*');
      if (!inOrder) next = 0;
      next = 1 + lines.findIndex((text, i) => i >= next && text.match(`^${pattern}\\s*$`));
      return next === 0;
    });
}

function makeProject() {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(packagePath(), join(folder, 'node_modules/rayrover'));
  return folder;
}

/** Waits until a launch has ended, or is ready and has printed what is shown. */
async function waitForLaunch(running, shown) {
  const hasEnded = () => running.child.stdout.closed;
  await vi.waitUntil(() => hasEnded() || /\] Ready/.test(running.stdout), 60_000);
  // The caller reports a line that never comes.
  await vi
    .waitUntil(() => hasEnded() || !findMissingLine(shown, running.stdout), 20_000)
    .catch(() => {});
}

async function follow(blocks) {
  const cwd = makeProject();
  let launch;
  const stopLaunch = async () => launch && expect((await launch.stop()).status).toBe(0);

  for (const block of blocks) {
    if (block.skip !== undefined) expect(SKIP_REASONS).toContain(block.skip);
    const onRos = block.flags.includes('ros');
    if (block.skip || (onRos && !ros)) continue;
    if (block.file) writeFileSync(join(cwd, block.file), block.text);

    for (const { command, status, shown } of parseCommands(block)) {
      const launches = /^(npm start|npx rayrover launch)\b/.test(command);
      if (launches) await stopLaunch();
      // Going round npm saves a third of a second for each command.
      const line = command
        .replace(/^npm start( --)?/, 'npx rayrover launch')
        .replace(/^npx rayrover/, 'node node_modules/rayrover/bin/rayrover.js');
      const script = `exec ${line} ${launches && !onRos ? 'ros:=false' : ''} 2>&1`;
      const running = startProgram('sh', ['-c', script], { cwd, env: { FORCE_COLOR: '0' } });
      if (launches) {
        launch = status === 0 ? running : undefined;
        await waitForLaunch(running, shown);
      }
      if (!launches || status !== 0 || /\bduration:=/.test(command)) {
        const ended = await running.ended;
        expect.soft(ended.status, `${command}\n${ended.stdout}`).toBe(status);
      }
      const missing = findMissingLine(shown, running.stdout, { inOrder: !launches });
      expect.soft(missing, `${command}\n${running.stdout}`).toBeUndefined();
    }
  }
  await stopLaunch();
}

it.each(PAGES)('%s does what it shows', (page) => follow(readBlocks(page)), SLOW_MS);

it(
  "the README's npm start prints a link, teleop drives its robot, and doctor finds it well",
  async () => {
    const [first, ...others] = readBlocks('README.md');
    expect(parseCommands(first).map(({ command }) => command)).toEqual(['npm start', 'npm test']);
    expect(readFileSync(packagePath('.ci/run'), 'utf8')).toMatch(/\bnpm test\b/);

    const env = { npm_config_offline: 'true', npm_config_update_notifier: 'false' };
    const robot = startProgram('npm', ['start'], { cwd: packagePath(), env });
    const [link] = await robot.printed(/http:\/\/127\.0\.0\.1:\d+\//, 60_000);
    expect(await (await fetch(link)).text()).toMatch(/<title>.*rayrover/i);
    await robot.printed(/Ready/);

    const keyboard = startRayrover(['teleop']);
    await keyboard.printed(/Each press/);
    keyboard.child.stdin.write('w');
    await keyboard.printed(/\bx +\+?0\.[1-9]/);
    keyboard.child.stdin.write('q');
    expect((await keyboard.ended).status).toBe(0);

    expect(
      await startProgram('npx', ['rayrover', 'doctor'], { cwd: packagePath(), env }).ended,
    ).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Nothing is wrong'),
    });
    expect((await robot.stop()).status).toBe(0);
    await follow(others);
  },
  SLOW_MS,
);

// What can be checked of the commands that are skipped.

it.skipIf(findPrefix(ros?.prefixes ?? [], 'nav2_amcl'))(
  'launch navigation names the package to install',
  async () => {
    expect(await rayrover(['launch', 'navigation'])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(ros ? /sudo apt install ros-\w+-navigation2/ : /ROS 2/),
    });
  },
  SLOW_MS,
);

it(
  "the guide's real robot starts its drivers, and waits for devices that are not there",
  async () => {
    const { text } = readBlocks('docs/guide/real-robot.md').find(({ file }) => file);
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'my_robot.yaml'), text.replaceAll('/dev/', `${cwd}/`));
    const words = ['config_file:=my_robot.yaml', 'mode:=real', 'duration:=1'];
    const agent = `agent_executable:=${standInAgent().executable}`;
    const { status, stderr } = await rayrover(['launch', ...words, agent], { cwd });
    expect(status, stderr).toBe(0);
    expect(stderr).toMatch(/\[agent_supervisor].*rayrover_board/);
    expect(stderr).toMatch(/\[ld19].*rayrover_lidar/);
  },
  SLOW_MS,
);

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, expect, it, onTestFinished } from 'vitest';
import { packagePath } from '../../../src/core/paths.js';
import { readScenarioFile } from '../../../src/scenario/run/load-scenario.js';
import { planCases } from '../../../src/scenario/sweep/plan.js';
import { runSweep } from '../../../src/scenario/sweep/run-sweep.js';
import { scratchFolder } from '../../support/files.js';
import { scenarioFile } from '../support.js';
import { driveWith } from './support.js';

const PYTHON = packagePath('examples/controllers/stop_short.py');
const HELLO = '{"rayrover_controller": 1}';

const runModule = (source, settings = {}, scenario = {}) =>
  driveWith(
    { type: 'module', file: 'drive.ts', ...settings },
    { files: { 'drive.ts': source }, ...scenario },
  );
const runShell = (script, settings = {}) =>
  driveWith({ type: 'program', command: ['sh', '-c', script], ...settings });

/** A zombie has ended, though nobody may be there to reap it. */
const isRunning = (pid) =>
  existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));

async function serve(onConnection) {
  const server = createServer(onConnection).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return { server, port: server.address().port };
}

it('runs the examples alike as a module, on stdio and over TCP', async () => {
  const server = spawn('python3', [PYTHON, '0']);
  onTestFinished(() => void server.kill());
  const [line] = await once(createInterface({ input: server.stderr }), 'line');
  const tcp = { type: 'tcp', port: /\d+/.exec(line)[0] };
  const digests = new Set();
  for (const controller of [
    { type: 'module', file: packagePath('examples/controllers/stop-short.ts') },
    { type: 'program', command: ['python3', PYTHON] },
    tcp,
    tcp,
  ]) {
    const { error, end, digest } = await driveWith({ ...controller, params: { gap: 0.8 } });
    expect(error).toBeUndefined();
    // The wall is at x = 2.
    expect(end.x).toBeCloseTo(1.2, 1);
    digests.add(digest);
  }
  expect(digests.size).toBe(1);
});

describe('a module', () => {
  it('gets its setup and every reading, and is closed', async () => {
    const out = join(scratchFolder(), 'seen.json');
    const source = `import { writeFileSync } from 'node:fs';
      let setup, last;
      export default {
        init(given) { setup = given; },
        update(seen) { last = seen; return { vx: 0.2, wz: 0.1, done: seen.time >= 3 }; },
        close() {
          const blind = last.scan.ranges.filter((range) => range === Infinity).length;
          writeFileSync(setup.params.out, JSON.stringify({ setup, last, blind }));
        },
      };`;
    const files = {
      'drive.ts': source,
      'open.yaml':
        'rayrover_world: 1\nwalls: [[2, -1, 2, 1], [-30, -30, -30, 30]]\nstart: [0, 0, 0]',
    };
    await runModule(source, { params: { out }, rate: 10 }, { seed: 7, world: 'open.yaml', files });
    const { setup, last, blind } = JSON.parse(readFileSync(out, 'utf8'));
    expect(setup).toMatchObject({ seed: 7, rate: 10, robot: { base_type: '2wd', radius: 0.2 } });
    expect(last).toMatchObject({ step: 29, time: 3, contact: false, battery: { charging: false } });
    expect(last.ground_truth.x).toBeCloseTo(0.56, 1);
    expect(last.odom.x).toBeCloseTo(last.ground_truth.x, 1);
    expect(last.imu.wz).toBeCloseTo(0.1, 1);
    expect(last.sonar).toBeGreaterThan(1);
    expect(last.sonar).toBeLessThan(1.6);
    expect(blind).toBeGreaterThan(300);
  });

  it('has state of its own for each robot, and time waits for it', async () => {
    const source = (pause) => `let count = 0;
      export async function update() {
        if (${pause}) await new Promise((resolve) => setTimeout(resolve, Math.random() * 5));
        return { vx: 0.3, done: ++count > 40 };
      }`;
    const controller = { type: 'module', file: 'drive.ts' };
    const robots = [0, 1].map((y) => ({ name: `r${y}`, start: [0, y, 0], controller }));
    const [quick, slow] = [
      await runModule(source(false), {}, { robots }),
      await runModule(source(true), {}, { robots }),
    ];
    expect(quick.path.x.at(-1)).toBeCloseTo(0.6, 1);
    expect(slow.digest).toBe(quick.digest);
  });

  it.each([
    [
      'throws',
      'export function update() {\n  throw new RangeError("lost");\n}',
      /drive\.ts:2: RangeError: lost/,
    ],
    [
      'throws in init',
      'export const update = () => ({});\nexport const init = () => null.x;',
      /drive\.ts:2: TypeError/,
    ],
    [
      'throws from a timer',
      'export const update = () => new Promise(() =>\n  setTimeout(() => { throw new Error("late"); }));',
      /drive\.ts:2: Error: late/,
    ],
    [
      'exits',
      'export function update() {\n  console.log("bye");\n  process.exit(0);\n}',
      /drive\.ts:3: .*process\.exit\(0\)[^]*\| bye/,
    ],
    [
      'throws in close',
      'export const update = () => ({ done: true });\nexport const close = () => null.x;',
      /drive\.ts:2: TypeError/,
    ],
    ['returns NaN', 'export const update = () => ({ vx: 0 / 0 });', /"vx" must be a finite number/],
    ['returns nothing', 'export function update() {}', /It answered null\. It must be an object/],
  ])('fails its scenario if it %s', async (_, source, message) => {
    expect(await runModule(source)).toMatchObject({
      passed: false,
      error: expect.stringMatching(message),
    });
  });

  it('keeps its process for the next case only if that could not tell', async () => {
    const source = `import { appendFileSync } from 'node:fs';
      let count = 0;
      const deeds = {
        2: () => (globalThis.left = 1),
        3: () => (Math.random = () => 7),
        4: () => setInterval(() => {}, 1000).unref(),
        5: () => null.x,
      };
      export function init({ seed }) {
        const isFresh = count++ === 0 && !globalThis.left && Math.random() < 1;
        appendFileSync('pids', isFresh ? process.pid + ' ' : 'stale ');
        console.log('seed', seed);
        deeds[seed]?.();
      }
      export const update = () => ({ done: true });`;
    const robots = [{ controller: { type: 'module', file: 'drive.ts' } }];
    const file = scenarioFile({ robots, expect: [{ no_contact: true }] }, { 'drive.ts': source });
    const plan = planCases([readScenarioFile(file)], { seeds: 7 });
    const { results } = (await runSweep(plan, { jobs: 1 })).run;
    expect(results.flatMap(({ passed, seed }) => (passed ? [] : seed))).toEqual([5]);
    const pids = readFileSync(join(file, '../pids'), 'utf8').trim().split(' ');
    expect(pids).not.toContain('stale');
    expect(pids.map((pid) => pids.indexOf(pid))).toEqual([0, 0, 0, 3, 4, 5, 6]);
    expect(pids.filter(isRunning)).toEqual([]);
  });

  it('fails its scenario if close never ends', async () => {
    const source = 'export const update = () => ({});\nexport function close() { for (;;); }';
    const { error } = await runModule(source, { timeout: 1 }, { duration: 0.1 });
    expect(error).toMatch(/"close" had not ended after 1 s/);
  });

  it('is ended if it loops for ever', async () => {
    const source =
      'export const init = () => console.log(process.pid);\nexport function update() { for (;;); }';
    const { error } = await runModule(source, { timeout: 0.3 });
    expect(error).toMatch(/drive\.ts: It gave no answer within 0.3 s/);
    expect(isRunning(/\| (\d+)/.exec(error)[1])).toBe(false);
  });

  it.each([
    ['\nexport const update = (;', /drive\.ts:2: Unexpected ";"/],
    ['export const step = () => ({});', /no function "update"/],
  ])('is bad input if it is %j', async (source, message) => {
    await expect(runModule(source)).rejects.toMatchObject({
      exitStatus: 2,
      message: expect.stringMatching(message),
    });
  });
});

describe('a program', () => {
  const greeted = (script) => `read l; echo '${HELLO}'; read l; ${script}`;

  it.each([
    ['echo broken >&2; exit 3', /exited with status 3[^]*\| broken/],
    [`read l; echo '{"rayrover_controller": 2}'; read l`, /must be 1, the protocol's version/],
    [greeted('echo starting; read l'), /"starting", which is not JSON/],
    [greeted(`echo '{"vq": 1}'; read l`), /"vq" is not a key here/],
    [greeted(`echo '{"step": 4}'; read l`), /step 4 when step 0/],
    [greeted(`printf '{}\\n{}\\n'; cat >/dev/null`), /out of turn/],
    [greeted(`echo '{"error": "no map"}'`), /no map/],
    [greeted('cat /dev/zero'), /more than 65536 characters/],
  ])('fails its scenario: %s', async (script, message) => {
    expect(await runShell(script)).toMatchObject({
      passed: false,
      error: expect.stringMatching(message),
    });
  });

  it('may end its lines with CRLF, and exit once it is done', async () => {
    expect(await runShell(greeted(`printf '{"done": true}\\r\\n'`))).toMatchObject({
      passed: true,
    });
  });

  it('leaves no process when it hangs and ignores signals', async () => {
    const script = `trap '' TERM; sleep 600 & echo $$ $! >&2; ${greeted('wait')}`;
    const { error } = await runShell(script, { timeout: 0.2 });
    expect(/\| (\d+) (\d+)/.exec(error).slice(1).map(isRunning)).toEqual([false, false]);
  });
});

describe('a server', () => {
  it('gets null for no return, and only what it observes; hanging up fails', async () => {
    const heard = [];
    const { port } = await serve((socket) =>
      createInterface({ input: socket }).on('line', (line) => {
        const count = heard.push(JSON.parse(line));
        if (count > 9) socket.end();
        else
          socket.write(count === 1 ? '{"rayrover_controller": 1, "observe": ["scan"]}\n' : '{}\n');
      }),
    );
    const timeline = [{ fault: { type: 'lidar_dropout', sector: [-0.5, 0.5] } }];
    const { error } = await driveWith({ type: 'tcp', port }, { timeline });
    expect(error).toMatch(/closed the connection/);
    expect(Object.keys(heard.at(-1))).toEqual(['step', 'time', 'scan']);
    expect(heard.at(-1).scan.ranges[228]).toBeNull();
    expect(heard.at(-1).scan.ranges[0]).toBeCloseTo(5, 1);
  });

  it('fails its scenario if it never listens', async () => {
    const { server, port } = await serve();
    await once(server.close(), 'close');
    const { error } = await driveWith({ type: 'tcp', port, start_timeout: 0.2 });
    expect(error).toMatch(`Nothing listened on 127.0.0.1:${port}`);
  });
});

import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openPtySink } from '../../../src/hardware/links/pty.js';
import { Bench } from '../../../src/hardware/sim-mcu/bench.js';
import { SimFirmware } from '../../../src/hardware/sim-mcu/firmware.js';
import { rayrover, startRayrover } from '../../support/cli.js';
import { scratchFolder } from '../../support/files.js';
import { eventually } from '../../support/nodes.js';

/** A board in this process, so that it outlives the command. */
async function plugBoard() {
  const bench = new Bench({
    wheels: 2,
    noLoadRpm: 140,
    breakawayDuty: 0.1,
    countsPerRev: 100,
    hasImu: true,
  });
  const board = { bench, heard: '' };
  const pty = await openPtySink({
    link: join(scratchFolder(), 'board'),
    onData(bytes) {
      board.heard += Buffer.from(bytes).toString();
      board.firmware.receive(bytes);
    },
  });
  const client = {
    transport: 'serial',
    publications: [],
    subscriptions: [],
    send: (bytes) => pty.write(bytes),
  };
  board.firmware = new SimFirmware({ client, bench, bootSeconds: Infinity });
  const timer = setInterval(() => board.firmware.step(0.02), 10);
  onTestFinished(() => (clearInterval(timer), pty.close()));
  return Object.assign(board, { port: ['--port', pty.path] });
}

function answering(args, answers) {
  const running = startRayrover(['board', ...args]);
  running.child.stdin.end(answers);
  return running.ended;
}

it.each([
  ['', 2],
  ['no\n', 1],
])('sends a board nothing when the confirmation is %j', async (answer, status) => {
  const board = await plugBoard();
  expect(await answering(['motor', '1', '50', ...board.port], answer)).toMatchObject({ status });
  expect(board.heard).toBe('');
});

it.each([
  ['SIGINT', 'booting'],
  ['SIGKILL', 'in the test tool'],
])('leaves the motors off after %s', async (signal, state) => {
  const board = await plugBoard();
  const running = startRayrover(['board', 'motor', 'all', '-50', '120', '--yes', ...board.port]);
  await running.printed(/MOTOR ALL REV/);
  expect(board.bench.duty[0]).toBe(-0.5);
  await running.stop(signal);
  await eventually(() => expect([board.bench.duty[0], board.firmware.state]).toEqual([0, state]));
});

it('says so when a motor browns the board out', async () => {
  const board = await plugBoard();
  const running = startRayrover(['board', 'motor', '1', '90', '120', '--yes', ...board.port]);
  await running.printed(/MOTOR 1 FWD/);
  board.firmware.reset();
  expect(await running.ended).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/restarted during/),
  });
});

it("names a reversed motor and encoder from what is seen, and the robot file's values", async () => {
  const board = await plugBoard();
  board.bench.reversed.add('motor1').add('encoder2');
  const robot = join(
    scratchFolder({ 'r.yaml': 'base_controller: {pins: {encoder2: {invert: true}}}' }),
    'r.yaml',
  );
  const { status, stdout } = await answering(
    ['check', '--json', '--robot', robot, ...board.port],
    'yes\nwhat\nb\nf\n',
  );
  const wheels = JSON.parse(stdout).steps.filter(({ name, passed }) => /\d/.test(name) && !passed);
  expect([status, wheels.map(({ fix }) => /\w+\.invert to \w+/.exec(fix)[0])]).toEqual([
    1,
    ['motor1.invert to true', 'encoder2.invert to false'],
  ]);
});

it("measures the Sim MCU's hard iron, whatever bias it has", async () => {
  const file =
    'base_controller: {sensors: {mag_bias: [1, 1, 1]}, simulation: {mag_hard_iron: [20, -7, 3]}}';
  const robot = join(scratchFolder({ 'r.yaml': file }), 'r.yaml');
  const { stdout } = await rayrover([
    'board',
    'mag',
    '--sim',
    '--robot',
    robot,
    '--seconds',
    '6',
    '--json',
  ]);
  expect(JSON.parse(stdout).mag_bias).toEqual(
    [20e-6, -7e-6, 3e-6].map((tesla) => expect.closeTo(tesla, 7)),
  );
});

it.each([
  ['motor 1 0 --sim', /percent is/],
  ['sensors', /No board is named/],
  ['enc --port /no/board', /does not exist/],
  ['check --sim --reversed motor3', /no part "motor3"/],
])('refuses %s', async (line, message) => {
  expect(await rayrover(['board', ...line.split(' ')])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
});

import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { findRobotFile } from '../../../src/compat/linorobot2/find-robot.js';
import { chooseRun } from '../../../src/compat/linorobot2/run-mode.js';
import { refusal, robotOf } from '../../formats/robot/files.js';
import { scratchFolder } from '../../support/files.js';

const ROBOTS = {
  plain: 'robot: {}',
  simMcu: 'base_controller: { name: sim, mcu: host, transport: udp4 }',
  bare: 'base_controller:\n  name: esp32\n  serial_port: /dev/board',
  bareWifi: 'base_controller: { name: esp32, transport: wifi, lidar: { comm_mode: udp } }',
  real: `base_controller:
  mcu: esp32
  serial_port: /dev/board
  pins: { motor1: { pwm: 2 } }
  lidar: { model: ld19, serial_port: /dev/lidar }`,
  mixed: `base_controller:
  serial_port: /dev/board
  pins: { motor1: { pwm: 2 } }
  sensors:
    imu: MPU6050
    use_sim_imu: true`,
  s3: 'base_controller: { mcu: esp32s3, lidar: { comm_mode: topic } }',
  s3Bridge: 'base_controller:\n  mcu: esp32s3\n  console: uart0\n  lidar: { comm_mode: topic }',
};
const robots = Object.fromEntries(
  Object.entries(ROBOTS).map(([name, text]) => [name, robotOf(text)]),
);
const PLUGGED = { exists: () => true };
const run = (name, request = {}) => chooseRun(robots[name], { exists: () => false, ...request });

it.each([
  ['plain', PLUGGED, 'simulation'],
  ['plain', { require_board: true }, 'simulation'],
  ['plain', { ...PLUGGED, serial_port: '/dev/x' }, 'board'],
  ['plain', { ...PLUGGED, robot: 'bare_pico2' }, 'board'],
  ['plain', { mode: 'real' }, 'board'],
  ['simMcu', { require_board: true }, 'simulation'],
  ['simMcu', { ...PLUGGED, controller: 'pico2', transport: 'serial' }, 'board'],
  ['bare', PLUGGED, 'board'],
  ['bare', { ...PLUGGED, mode: 'sim' }, 'simulation'],
  ['bare', { ...PLUGGED, mode: 'sim', require_board: true }, 'board'],
  ['bare', { ...PLUGGED, controller: 'sim' }, 'simulation'],
  ['bareWifi', {}, 'simulation'],
  ['bareWifi', { require_board: 'yes' }, 'board'],
  ['real', PLUGGED, 'board'],
  ['real', { mode: 'real' }, 'board'],
  ['real', { transport: 'udp4' }, 'board'],
  ['real', { ...PLUGGED, lidar_comm_mode: 'topic', baudrate: 1500000 }, 'board'],
  ['real', { ...PLUGGED, lidar_comm_mode: 'topic', controller: 'pico2' }, 'board'],
  ['real', { sim_base: true, mode: 'sim', controller: 'sim' }, 'simulation'],
  ['mixed', { sim_base: true }, 'simulation'],
  ['mixed', { mode: 'real' }, 'board'],
  ['s3', PLUGGED, 'board'],
  ['s3Bridge', { ...PLUGGED, host_laser: true }, 'board'],
])('the %s robot with %j goes to the %s', (name, request, path) => {
  expect(run(name, request).path).toBe(path);
});

it.each([
  ['real', { mode: 'sim' }, /:4: \[SIM REFUSED].*motor1.pwm.*Fix: .*sim_base:=true/s],
  ['real', { controller: 'host' }, /:4: \[SIM REFUSED]/],
  ['plain', { mode: 'real', sim_base: true }, /^\[SIM REFUSED].*Leave out one/s],
  ['real', {}, /:3: \[NO BOARD].*\/dev\/board.*sim_base:=true.*mode:=real/s],
  [
    'bare',
    { require_board: true, serial_port: '/dev/x' },
    /^\[NO BOARD].*\/dev\/x.*require_board/s,
  ],
  ['mixed', PLUGGED, /:6: \[MIXED SIMULATION REFUSED].*\(wheels\).*\(imu\).*use_sim_imu to false/s],
  ['real', { lidar_comm_mode: 'topic' }, /^\[RAW_SCAN OVER UART REFUSED].*921600.*1500000/s],
  ['bareWifi', { lidar_comm_mode: 'topic', require_board: true }, /Wi-Fi.*"udp"/s],
  ['s3Bridge', PLUGGED, /:4: \[RAW_SCAN OVER UART REFUSED]/],
  ['real', { ...PLUGGED, host_laser: true }, /:4: \[HOST LASER REFUSED]/],
  ['bare', { mode: 'real', host_laser: true }, /^\[HOST LASER REFUSED]/],
  ['plain', { mode: 'fake' }, /"mode" must be one of auto, sim, real, but is "fake"/],
  ['plain', { udp_port: '70000' }, /"udp_port" must be a whole number from 1 to 65535/],
])('the %s robot with %j is refused', (name, request, message) => {
  expect(() => run(name, request)).toThrow(refusal(message));
});

it('says when it falls back, and when there will be no scan', () => {
  expect(run('bare')).toMatchObject({
    path: 'simulation',
    notices: [expect.stringContaining('No board is at /dev/board')],
  });
  const exists = (port) => port === '/dev/board';
  expect(run('bare', { exists })).toMatchObject({
    hardware: { devices: { wheels: 'simulated', lidar: 'absent' } },
    notices: [expect.stringMatching(/^\[bringup] NO \/scan:.*ttyUSB1/)],
  });
  expect(run('bare', { exists, host_laser: true })).toMatchObject({ hostLaser: true, notices: [] });
  expect(run('bare', { exists, world: 'rooms' }).hostLaser).toBe(true);
  expect(() => run('real', { exists, lidar_port: '/dev/board' })).toThrow('share /dev/board');
});

it('applies the overrides that are set', () => {
  const request = {
    mode: 'real',
    transport: 'WiFi',
    udp_port: '9000',
    serial_port: '',
    baudrate: 0,
    lidar_comm_mode: 'udp_server',
    lidar_udp_port: 9001,
    lidar_baud: 115200,
    lidar_raw_topic: 'bytes',
  };
  expect(run('real', request).hardware).toMatchObject({
    board: { transport: 'udp4', udpPort: 9000, serialPort: '/dev/board', baudrate: 921600 },
    lidar: { commMode: 'udp', udpPort: 9001, baudrate: 115200, rawScanTopic: 'bytes' },
  });
});

it('never mixes, never simulates in mode real, and looks for no port with sim_base', () => {
  const requests = fc.record({
    mode: fc.constantFrom('auto', 'sim', 'real'),
    sim_base: fc.boolean(),
    host_laser: fc.boolean(),
    require_board: fc.boolean(),
  });
  fc.assert(
    fc.property(
      fc.constantFrom(...Object.keys(robots)),
      requests,
      fc.boolean(),
      (name, request, plugged) => {
        const exists = vi.fn(() => plugged);
        let sources;
        try {
          sources = new Set(Object.values(run(name, { ...request, exists }).hardware.devices));
        } catch (error) {
          expect(error).toHaveProperty('problem', expect.stringMatching(/^\[[A-Z_ ]+]/));
          return;
        }
        expect(sources.has('real') && sources.has('simulated')).toBe(false);
        if (request.mode === 'real') expect(sources).not.toContain('simulated');
        if (request.sim_base) expect(exists).not.toHaveBeenCalled();
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

describe('the robot file', () => {
  function configFolder() {
    const folder = scratchFolder({
      'a_config.yaml': '[broken',
      'rover_config.yaml': 'base_controller: { name: gendrv }',
      'xrp_config.yaml': ROBOTS.plain,
    });
    vi.stubEnv('COCKPIT_CONFIG_DIR', folder);
    onTestFinished(() => void vi.unstubAllEnvs());
    return folder;
  }

  it.each([
    [{}, ''],
    [{ config_file: 'my.yaml', robot: 'rover' }, 'my.yaml'],
    [{ robot: 'bare_sim' }, ''],
    [{ robot: 'mecanum' }, 'mecanum'],
    [{ controller: 'pico2' }, ''],
  ])('for %j is %j', (request, expected) => {
    configFolder();
    expect(findRobotFile(request)).toBe(expected);
  });

  it.each([
    [{ robot: 'rover', controller: 'xrp' }, 'rover'],
    [{ robot: '', controller: 'xrp' }, 'xrp'],
    [{ controller: 'gendrv' }, 'rover'],
  ])('for %j is that of %s', (request, name) => {
    const folder = configFolder();
    expect(findRobotFile(request)).toBe(join(folder, `${name}_config.yaml`));
  });

  it('must exist', () => {
    configFolder();
    expect(() => findRobotFile({ robot: 'rovr' })).toThrow(
      refusal(/rovr_config.yaml does not exist.*Did you mean "rover"/s),
    );
    expect(() => findRobotFile({ controller: 'esp23' })).toThrow(refusal(/"esp32"/));
  });
});

it('does not drive a real robot for a launch that names a world, unless it says mode:=real', () => {
  const request = { ...PLUGGED, world: 'rooms' };
  expect(() => run('real', request)).toThrow(/SIM REFUSED.*sim_base:=true.*mode:=real/s);
  expect(run('real', { ...request, sim_base: true }).path).toBe('simulation');
  expect(run('real', { ...request, mode: 'real' }).path).toBe('board');
});

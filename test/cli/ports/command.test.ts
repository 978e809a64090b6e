import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PING, talk, TURN } from '../../hardware/ports/talkers.js';
import { rayrover } from '../../support/cli.js';
import { fakeUsb, holdPort, testPty } from '../../support/usb.js';

const ports = (...args) => rayrover(['ports', ...args]);
const rulesIn = (text) => text.split('\n').filter((line) => /^[^#]/.test(line));

async function builtIn(usb, name, type) {
  mkdirSync(join(usb.sysfs, 'class/tty', name, 'device'), { recursive: true });
  writeFileSync(join(usb.sysfs, 'class/tty', name, 'type'), `${type}\n`);
  return talk(await testPty({ link: join(usb.dev, name) }), TURN);
}

test('lists devices with their lasting names, and listens to none', async () => {
  const usb = fakeUsb();
  const lidar = talk(await usb.plug('ttyUSB10', { serial: '0001' }), TURN);
  await usb.plug('ttyUSB2', { socket: '1-2', id: 'abcd:0001', product: 'Odd\x1b[2J' });
  await builtIn(usb, 'ttyS1', 0);
  const { status, stdout, stderr } = await ports();
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(
    /ttyUSB2 +abcd:0001 +Odd\?\[2J .*ttyUSB10 +10c4:ea60 +CP210x +0001 +1-1 +free/s,
  );
  expect(stdout).toContain(`  ${lidar.byId}\n  ${lidar.byPath}`);
  expect(stdout).not.toContain('ttyS1');
});

test('identifies what is free, and leaves alone what is in use or built in', async () => {
  const usb = fakeUsb();
  talk(await usb.plug('ttyACM0', { socket: '1-1', id: '2e8a:000a' }), PING);
  await builtIn(usb, 'ttyAMA0', 32);
  await builtIn(usb, 'ttyS0', 4);
  mkdirSync(join(usb.sysfs, 'class/tty/console'));
  writeFileSync(join(usb.sysfs, 'class/tty/console/active'), 'tty0 ttyS0\n');
  talk(await usb.plug('ttyUSB0', { socket: '1-2' }), TURN);
  talk(await usb.plug('ttyUSB1', { socket: '1-3' }), Buffer.alloc(20, 'aa55', 'hex'));
  await usb.plug('ttyUSB2', { socket: '1-4' });
  const used = talk(await usb.plug('ttyUSB3', { socket: '1-5' }), TURN);
  const holder = await holdPort(used.path);
  const { status, stdout, stderr } = await ports('--identify', '--json', '--listen=0.7');
  expect([status, stderr]).toEqual([0, expect.stringContaining('may reset an ESP32')]);
  expect(JSON.parse(stdout)).toMatchObject([
    { status: 'board', baud_rate: 921600, chip: 'RP2040' },
    { status: 'free', vendor_id: null },
    { status: 'console' },
    { status: 'lidar', baud_rate: 230400 },
    { status: 'unrecognised', problem: expect.stringContaining('AA 55 AA 55') },
    { status: 'silent', baud_rate: null },
    { status: 'busy', holders: [{ pid: holder.child.pid }] },
  ]);
});

test('listens once to a pseudo-terminal that is named twice', async () => {
  fakeUsb();
  const { path } = talk(await testPty(), TURN);
  const { stdout } = await ports('--identify', path, path);
  expect(stdout).toMatch(/^PORT.*\n.*LD19-family lidar at 230400 baud\n$/);
});

test('prints rules by serial number, or else by socket', async () => {
  const usb = fakeUsb();
  talk(await usb.plug('ttyUSB0', { serial: '0001', socket: '1-1.2' }), TURN);
  talk(await usb.plug('ttyUSB1', { serial: 'a8 F3', socket: '1-2' }), PING);
  const { stdout } = await ports('--udev');
  const common = 'SUBSYSTEM=="tty", ATTRS{idVendor}=="10c4", ATTRS{idProduct}=="ea60"';
  const rest = 'GROUP="dialout", MODE="0660", ENV{ID_MM_DEVICE_IGNORE}="1"';
  expect(rulesIn(stdout)).toEqual([
    `${common}, KERNELS=="1-1.2", SYMLINK+="rayrover_lidar", ${rest}`,
    `${common}, ATTRS{serial}=="a8 F3", SYMLINK+="rayrover_board", ${rest}`,
  ]);
  expect(stdout).toContain('udevadm control --reload');
});

test('takes the roles as given, and keeps an odd serial number out of the rules', async () => {
  const usb = fakeUsb();
  const lidar = await usb.plug('ttyUSB0', { serial: 'odd"*\nx' });
  const teensy = { socket: '1-2', id: '16c0:048b', serial: '998877' };
  await usb.plug('ttyACM0', teensy);
  const board = await usb.plug('ttyACM1', { ...teensy, port: 2 });
  const { stdout, stderr } = await ports('--lidar', lidar.path, '--board', board.byId);
  expect(stderr).toBe('');
  expect(stdout).not.toContain('odd');
  expect(rulesIn(stdout)).toEqual([
    expect.stringContaining('KERNELS=="1-1", SYMLINK+="rayrover_lidar"'),
    expect.stringContaining(
      '=="998877", ENV{ID_USB_INTERFACE_NUM}=="02", SYMLINK+="rayrover_board"',
    ),
  ]);
});

test('explains having nothing to show, and bad input', async () => {
  const usb = fakeUsb();
  const { path } = await testPty();
  const cases = [
    [[], 0, /No USB serial device.*brltty/s],
    [['--json'], 0, /^\[\]\n$/],
    [['--udev'], 1, /no rules to print/],
    [[join(usb.dev, 'ttyUSB0')], 2, /does not exist/],
    [['--lidar', path], 2, /not a USB device/],
    [['--listen=0'], 2, /Expected seconds/],
  ];
  for (const [args, expected, message] of cases) {
    const { status, stdout, stderr } = await ports(...args);
    expect([status, stdout + stderr]).toEqual([expected, expect.stringMatching(message)]);
  }
});

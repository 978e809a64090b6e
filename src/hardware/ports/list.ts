import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { findHolders, namesIn, orNothing, readText, type Holder } from './holders.js';

export interface DeviceRoots {
  /** Default: RAYROVER_SYSFS_ROOT, else /sys. */
  readonly sysfs?: string;
  /** Default: RAYROVER_DEV_ROOT, else /dev. */
  readonly dev?: string;
}

export interface UsbIdentity {
  /** Four lower-case hex digits each. */
  readonly vendorId: string;
  readonly productId: string;
  readonly serialNumber?: string;
  readonly manufacturer?: string;
  readonly product?: string;
  /** The kernel's name for where it is plugged in, such as 1-1.2. */
  readonly socket: string;
  /** Two hex digits, which tell apart the ports of one device. */
  readonly interfaceNumber?: string;
}

export interface DeviceNode {
  readonly path: string;
  readonly byId?: string;
  readonly byPath?: string;
  /** Absent for a built-in port. */
  readonly usb?: UsbIdentity;
  /** A guess from the USB ids, which say nothing of what is wired to the chip. */
  readonly chip?: string;
  /** Whether the kernel's console is on it. */
  readonly console: boolean;
}

export interface SerialDevice extends DeviceNode {
  readonly holders: readonly Holder[];
}

/** By VID:PID, or by VID alone. */
const CHIPS: Readonly<Record<string, string | undefined>> = {
  '10c4:ea60': 'CP210x',
  '1a86:7523': 'CH340',
  '1a86:55d3': 'CH343',
  '1a86:55d4': 'CH9102',
  '2e8a:000a': 'RP2040',
  '2e8a:0009': 'RP2350',
  '2e8a': 'RP2040 or RP2350',
  '303a': 'ESP32 native USB',
  '16c0:0483': 'Teensy',
  '16c0:048b': 'Teensy',
  '16c0:048c': 'Teensy',
  '0403': 'FTDI',
};

function readUsbIdentity(device: string): UsbIdentity | undefined {
  let interfaceNumber: string | undefined;
  for (let folder = device; folder !== dirname(folder); folder = dirname(folder)) {
    const read = (name: string): string | undefined => readText(join(folder, name)) || undefined;
    interfaceNumber ??= read('bInterfaceNumber');
    const [vendorId, productId] = [read('idVendor'), read('idProduct')];
    if (!vendorId || !productId) continue;
    return {
      vendorId,
      productId,
      serialNumber: read('serial'),
      manufacturer: read('manufacturer'),
      product: read('product'),
      socket: basename(folder),
      interfaceNumber,
    };
  }
  return undefined;
}

export function resolveLink(path: string): string | undefined {
  return orNothing(() => realpathSync.native(path));
}

/** The one among `candidates` that is the same file as `path`. */
export function findDevice<T extends DeviceNode>(
  candidates: readonly T[],
  path: string,
): T | undefined {
  const real = resolveLink(path);
  return real ? candidates.find((device) => resolveLink(device.path) === real) : undefined;
}

/** The serial devices, without the search of every process that finding their holders takes. */
export function listDeviceNodes(roots: DeviceRoots = {}): DeviceNode[] {
  const ttys = resolve(roots.sysfs ?? (process.env.RAYROVER_SYSFS_ROOT || '/sys'), 'class/tty');
  const dev = resolve(roots.dev ?? (process.env.RAYROVER_DEV_ROOT || '/dev'));
  const consoles = readText(join(ttys, 'console/active'))?.split(' ') ?? [];
  const aliasIn = (folder: string, path: string): string | undefined =>
    namesIn(join(dev, folder))
      .map((name) => join(dev, folder, name))
      .find((alias) => resolveLink(alias) === resolveLink(path));

  return namesIn(ttys)
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .flatMap((name) => {
      const path = join(dev, name);
      const link = join(ttys, name, 'device');
      const device = existsSync(link) && existsSync(path) && resolveLink(link);
      // The 8250 driver registers ports that are not there, and gives them type 0.
      if (!device || readText(join(ttys, name, 'type')) === '0') return [];
      const usb = readUsbIdentity(device);
      return {
        path,
        byId: aliasIn('serial/by-id', path),
        byPath: aliasIn('serial/by-path', path),
        usb,
        chip: usb && (CHIPS[`${usb.vendorId}:${usb.productId}`] ?? CHIPS[usb.vendorId]),
        console: consoles.includes(name),
      };
    });
}

/** Reads /sys, /dev and /proc, and opens no port. */
export function listSerialDevices(roots: DeviceRoots = {}): SerialDevice[] {
  return listDeviceNodes(roots).map((node) => ({ ...node, holders: findHolders(node.path) }));
}

/** Whether two ports would look alike if they were in the same socket. */
export function looksAlike(a: UsbIdentity, b: UsbIdentity): boolean {
  return (
    a.vendorId === b.vendorId &&
    a.productId === b.productId &&
    a.serialNumber === b.serialNumber &&
    a.interfaceNumber === b.interfaceNumber
  );
}

/** False for a factory default, such as the CP2102's 0001, and for one that a neighbour shares. */
export function hasUniqueSerial(usb: UsbIdentity, devices: readonly DeviceNode[]): boolean {
  return (
    !/^(0*\d?|0?123456\w*)$/.test(usb.serialNumber ?? '') &&
    !devices.some(
      ({ usb: other }) => other && other.socket !== usb.socket && looksAlike(usb, other),
    )
  );
}

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { findHolders } from './holders.js';
import {
  findDevice,
  hasUniqueSerial,
  listDeviceNodes,
  looksAlike,
  type DeviceNode,
  type DeviceRoots,
  type UsbIdentity,
} from './list.js';

/** Finds a USB device again when it comes back as ttyUSB1 instead of ttyUSB0. */
export class DeviceFollower {
  readonly #path: string;
  readonly #roots: DeviceRoots;
  #seen?: { readonly usb: UsbIdentity; readonly bySerial: boolean };
  /** The other name that was given last time. Whoever holds it since is taken to be the caller. */
  #followed?: string;

  constructor(path: string, roots: DeviceRoots = {}) {
    this.#path = path;
    this.#roots = roots;
  }

  /**
   * The path while it exists, else the present name of the device that was last seen there. When
   * two devices have swapped kernel names, it is the device that counts.
   */
  locate(): string | undefined {
    const exists = existsSync(this.#path);
    if (!exists && !this.#seen) return undefined;
    const devices = listDeviceNodes(this.#roots);
    const atPath = findDevice(devices, this.#path);
    // A symlink says which device is meant, while a kernel name goes to whichever comes first.
    const mayHaveMoved = !exists || atPath?.path === resolve(this.#path);
    const same = mayHaveMoved ? this.#recognise(devices) : undefined;
    const moved = same === atPath ? undefined : same?.path;
    if (moved && (moved === this.#followed || findHolders(moved).length === 0)) {
      return (this.#followed = moved);
    }
    this.#followed = undefined;
    if (!exists || moved) return undefined;
    const usb = atPath?.usb;
    // A serial number that was once seen twice stays in doubt when its twin is unplugged.
    if (!usb || !this.#seen || !this.#isSeen(usb)) {
      this.#seen = usb && { usb, bySerial: hasUniqueSerial(usb, devices) };
    } else {
      this.#seen = { usb, bySerial: this.#seen.bySerial && hasUniqueSerial(usb, devices) };
    }
    return this.#path;
  }

  #isSeen(usb: UsbIdentity): boolean {
    const seen = this.#seen;
    return !!seen && looksAlike(usb, seen.usb) && (seen.bySerial || usb.socket === seen.usb.socket);
  }

  #recognise(devices: readonly DeviceNode[]): DeviceNode | undefined {
    const matches = devices.filter(({ usb }) => usb && this.#isSeen(usb));
    return matches.length === 1
      ? matches[0]
      : matches.find(({ usb }) => usb?.socket === this.#seen?.usb.socket);
  }
}

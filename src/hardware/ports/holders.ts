import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';

/** A process that has a port open. */
export interface Holder {
  readonly pid: number;
  readonly name: string;
}

/** Files under /proc, /sys and /dev come and go while they are read, and many are private. */
export function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export function readText(file: string): string | undefined {
  return orNothing(() => readFileSync(file, 'utf8').trim());
}

export function namesIn(folder: string): string[] {
  return orNothing(() => readdirSync(folder)) ?? [];
}

export const majorNumber = (rdev: number): number => (rdev >>> 8) & 0xfff;

/** N, if the device number is that of /dev/pts/N. */
function ptyIndex(rdev: number): number | undefined {
  return majorNumber(rdev) === 136 ? (rdev & 0xff) | ((rdev >>> 12) & 0xfff00) : undefined;
}

/**
 * The processes that have the device open, this one included, under whichever name. Only root sees
 * those of other users.
 */
export function findHolders(path: string): Holder[] {
  const device = orNothing(() => statSync(path));
  if (!device?.isCharacterDevice()) return [];
  const index = ptyIndex(device.rdev);

  const isDevice = (file: string): boolean => {
    const open = orNothing(() => statSync(file));
    // Each container numbers its pseudo-terminals from 0.
    return open?.rdev === device.rdev && (index === undefined || open.dev === device.dev);
  };

  const holds = (pid: string): boolean => {
    const devices = namesIn(`/proc/${pid}/fd`).filter((fd) => {
      const target = orNothing(() => readlinkSync(`/proc/${pid}/fd/${fd}`));
      return target?.startsWith('/dev/') && !target.endsWith(' (deleted)');
    });
    if (!devices.some((fd) => isDevice(`/proc/${pid}/fd/${fd}`))) return false;
    if (index === undefined || Number(pid) === process.pid) return true;
    // socat and its like keep both ends of their pseudo-terminal open, and read only their own.
    const master = new RegExp(`^tty-index:\\s*${index}$`, 'm');
    return !devices.some((fd) => master.test(readText(`/proc/${pid}/fdinfo/${fd}`) ?? ''));
  };

  return namesIn('/proc')
    .filter((name) => /^\d+$/.test(name) && holds(name))
    .map((pid) => ({ pid: Number(pid), name: printable(readText(`/proc/${pid}/comm`) ?? '?') }));
}

export function describeHolders(holders: readonly Holder[]): string {
  return holders.map(({ pid, name }) => `${name} (pid ${pid})`).join(', ');
}

/** Devices and processes name themselves, and their control characters must not reach a terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, '?');
}

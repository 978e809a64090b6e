// Fast DDS opens its sockets and lock files without close-on-exec. A child that inherited them would
// keep our ports bound and our shared memory locked. Node cannot close them, but it can cover them.
import type { IOType } from 'node:child_process';
import { closeSync, existsSync, openSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';

const FD_INFO = '/proc/self/fdinfo';
const O_CLOEXEC = 0o2000000;

type Stdio = (IOType | 'ipc' | number)[];

/** Pipes and files pass, since a user's `<(command)` is one. */
function isInherited(descriptor: number): boolean {
  try {
    if (!/^(socket:|\/dev\/shm\/)/.test(readlinkSync(`/proc/self/fd/${descriptor}`))) return false;
    const flags = /^flags:\s*(\d+)/m.exec(readFileSync(`${FD_INFO}/${descriptor}`, 'latin1'));
    return flags !== null && (parseInt(flags[1], 8) & O_CLOEXEC) === 0;
  } catch {
    // It has been closed since it was listed.
    return false;
  }
}

/** Calls `spawn` with `stdio`, and with /dev/null in place of the sockets that a child would inherit. */
export function onlyThese<Result>(stdio: Stdio, spawn: (stdio: Stdio) => Result): Result {
  const open = existsSync(FD_INFO) ? readdirSync(FD_INFO).map(Number) : [];
  const strays = open.filter((descriptor) => descriptor >= stdio.length && isInherited(descriptor));
  const nothing = openSync('/dev/null', 'r');
  const length = Math.max(stdio.length - 1, ...strays) + 1;
  try {
    return spawn(
      Array.from({ length }, (_, i) => stdio[i] ?? (strays.includes(i) ? nothing : 'ignore')),
    );
  } finally {
    closeSync(nothing);
  }
}

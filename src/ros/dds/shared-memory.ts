// Fast DDS removes its files in /dev/shm only on an orderly exit. Each kill would leave 0.6 MB.
import { existsSync, readdirSync, readlinkSync } from 'node:fs';
import { runIfKilled } from '../../core/process/after-exit.js';

const OPEN_FILES = '/proc/self/fd';
/** A process holds one of these for its own segment, and one for each port that it reads. */
const LOCK_FILE = /^\/dev\/shm\/fast(rtps|dds)_\w+_[es]l$/;

// Others write into a port, and get a moment to end too. One that they keep is left to Fast DDS,
// which gives it to the next reader.
const SCRIPT = `
for try in 1 2 3 4 5; do
  kept=
  for lock; do
    file=\${lock%_?l}
    case $file in *_port*) grep -qs -- "$file$" /proc/[0-9]*/maps && kept="$kept $lock" && continue ;; esac
    rm -f -- "$file" "$lock" "/dev/shm/sem.\${file##*/}_mutex"
  done
  [ -n "$kept" ] || exit
  set -- $kept
  sleep 0.3
done
`;

function readTarget(descriptor: string): string {
  try {
    return readlinkSync(`${OPEN_FILES}/${descriptor}`);
  } catch {
    // It has been closed since it was listed.
    return '';
  }
}

/** Sees that the files of the DDS participants made so far go, even if this process is killed. */
export function guardSharedMemory(): () => Promise<void> {
  const open = existsSync(OPEN_FILES) ? readdirSync(OPEN_FILES).map(readTarget) : [];
  const locks = open.filter((file) => LOCK_FILE.test(file));
  return locks.length > 0 ? runIfKilled(SCRIPT, locks) : () => Promise.resolve();
}

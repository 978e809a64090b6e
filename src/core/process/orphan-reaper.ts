import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';

// It reads lists of process groups until the pipe closes, which the kernel sees to however we die.
// Where there is a /proc, the mark also finds descendants that have left their group.
const SCRIPT = `
trap '' INT TERM HUP
while read -r line; do groups=$line; done
rm -rf -- "$folder"
signal() {
  found=1
  for target in $groups; do kill -s "$1" -- "$target" && found=0; done
  marked=$(grep -lsF -- "$mark" /proc/[0-9]*/environ | cut -d/ -f3)
  for target in $marked; do kill -s "$1" -- "$target" && found=0; done
  return $found
}
signal TERM || exit 0
for tenth in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20; do
  sleep 0.1
  signal 0 || exit 0
done
signal KILL
`;

/** A small shell process that ends all that we started, and removes our files, once we are gone. */
export class OrphanReaper {
  readonly #id = randomBytes(8).toString('hex');
  readonly #folder = join(tmpdir(), `rayrover-launch-${this.#id}`);
  readonly #groups = new Set<number>();
  #files = 0;

  /** For each child's environment. Its name is unique, so a launch in a launch keeps both. */
  readonly mark = { [`RAYROVER_LAUNCH_${this.#id}`]: '1' };

  readonly #shell = spawn(
    '/bin/sh',
    ['-c', `mark=$1 folder=$2${SCRIPT}`, 'rayrover-reaper', this.#id, this.#folder],
    { detached: true, stdio: ['pipe', 'ignore', 'ignore'] },
  );
  readonly #ended = new Promise((resolve) => this.#shell.on('exit', resolve).on('error', resolve));

  constructor() {
    // If somebody has killed the reaper, an orderly stop still works.
    this.#shell.stdin.on('error', () => undefined);
  }

  /** Guards a process group until the returned function is called. */
  watch(group: number): () => void {
    const tell = (): void => void this.#shell.stdin.write(`${[...this.#groups].join(' ')}\n`);
    this.#groups.add(-group);
    tell();
    return () => {
      this.#groups.delete(-group);
      tell();
    };
  }

  /** Writes a file that lasts as long as the launch, and returns its path. */
  keepFile(content: string | Uint8Array, name = 'params.yaml'): string {
    if (this.#files === 0) mkdirSync(this.#folder, { mode: 0o700 });
    const file = join(this.#folder, `${++this.#files}-${basename(name)}`);
    writeFileSync(file, content);
    return file;
  }

  async close(): Promise<void> {
    this.#shell.stdin.end();
    await this.#ended;
  }
}

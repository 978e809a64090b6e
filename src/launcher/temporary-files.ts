import { OrphanReaper } from '../core/process/orphan-reaper.js';

/** Files that go on `remove`, or with this process, even if it is killed. */
export class TemporaryFiles {
  #reaper: OrphanReaper | undefined;

  /** Returns the file's path, which ends in `name`. */
  write(name: string, content: string | Uint8Array): string {
    return (this.#reaper ??= new OrphanReaper()).keepFile(content, name);
  }

  async remove(): Promise<void> {
    await this.#reaper?.close();
  }
}

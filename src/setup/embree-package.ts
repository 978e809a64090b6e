import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { runTool } from './tools.js';

export const EMBREE_FIX =
  'Install Embree 3 or 4 (on Debian or Ubuntu: "sudo apt install libembree-dev").';

/** Downloads libembree-dev, and what it needs that the system lacks, into `downloads`. */
async function download(downloads: string, ownLists: boolean): Promise<void> {
  const settings = ['Debug::NoLocking=1', 'Acquire::Retries=0', 'Acquire::http::Timeout=10'];
  if (ownLists) settings.push(`Dir::State::Lists=${downloads}/lists`, `Dir::Cache=${downloads}`);
  const apt = (...args: string[]): Promise<string> =>
    runTool('apt-get', [...settings.flatMap((setting) => ['-o', setting]), ...args], {
      cwd: downloads,
      env: { LC_ALL: 'C' },
      fix: EMBREE_FIX,
    });
  if (ownLists) {
    mkdirSync(join(downloads, 'lists/partial'), { recursive: true });
    await apt('update');
  }
  const plan = await apt('--simulate', '--no-install-recommends', 'install', 'libembree-dev');
  // An upgrade reads "Inst name [old version] (...)", and is left to the system.
  const missing = [...plan.matchAll(/^Inst (\S+) \(/gm)].map((match) => match[1]);
  await apt('download', ...new Set(['libembree-dev', ...missing]));
}

/** Unpacks the distribution's Embree into `root`, without root's rights. Returns its prefix. */
export async function unpackEmbree(root: string): Promise<string> {
  const downloads = join(root, 'downloads');
  mkdirSync(downloads, { recursive: true });
  try {
    // The system's package lists may be stale, or absent, as in most container images.
    await download(downloads, false).catch(() => download(downloads, true));
    for (const file of readdirSync(downloads).filter((name) => name.endsWith('.deb'))) {
      await runTool('dpkg-deb', ['--extract', join(downloads, file), root], { fix: EMBREE_FIX });
    }
  } finally {
    rmSync(downloads, { recursive: true, force: true });
  }
  return join(root, 'usr');
}

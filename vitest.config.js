import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { env } from 'node:process';
import { URL } from 'node:url';
import { defineConfig } from 'vitest/config';

const files = readdirSync(new URL('test', import.meta.url), { recursive: true })
  .filter((file) => file.endsWith('.test.ts'))
  .filter((file) => env.RAYROVER_NAV2 === '1' || !file.startsWith('nav2/'))
  .map((file) => `test/${file}`);
// These replace modules.
const apart = files.filter((file) =>
  /\bvi\.(mock|doMock|resetModules)\(/.test(readFileSync(new URL(file, import.meta.url), 'utf8')),
);

function project(name, include, isolate) {
  const test = {
    name,
    include,
    isolate,
    setupFiles: ['test/support/isolate.ts'],
    // rclnodejs aborts when it spins in a worker thread.
    pool: 'forks',
    unstubEnvs: true,
    restoreMocks: true,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  };
  return { test };
}

export default defineConfig({
  test: {
    globalSetup: ['test/support/global-setup.ts'],
    // More than there are cores, since many tests mostly wait, for DDS or for a device.
    maxWorkers: Math.min(availableParallelism() + 2, 8),
    projects: [
      // Loading the source takes longer than most files' tests, so they share it.
      project(
        'shared',
        files.filter((file) => !apart.includes(file)),
        false,
      ),
      project('apart', apart, true),
    ],
  },
});

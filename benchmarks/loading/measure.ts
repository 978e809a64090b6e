// Prints what loading each kind of file costs. An argument picks the rows whose name holds it.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../../src/core/paths.js';
import * as large from './large-files.js';

interface Job {
  readonly name: string;
  readonly usual: number;
  readonly write: (size: number) => large.Files;
  readonly command?: readonly string[];
}

const JOBS: readonly Job[] = [
  { name: 'Map cells, PGM', usual: 4e6, write: (size) => large.makeMap(size, 'pgm') },
  { name: 'Map cells, PNG', usual: 8e5, write: (size) => large.makeMap(size, 'png') },
  ...Object.entries(large.MESH_WRITERS).map(([format, write]) => ({
    name: `Triangles, ${format}`,
    usual: 1e5,
    write: (size: number) => write(large.makeTerrain(size)),
  })),
  { name: 'SDF models', usual: 1000, write: large.makeSdfWorld },
  { name: 'Moving obstacles', usual: 500, write: large.makeCrowdedWorld },
  { name: 'Timeline events', usual: 1000, write: large.makeTimeline },
  {
    name: 'Rays in a scan',
    usual: 262_144,
    write: large.makeLidar,
    command: ['scan', 'storeroom', '--pose', '0,0,0,1', '--output', 'cloud.ply', '--sensor'],
  },
];

const REPORT_USAGE = `data:text/javascript,import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

function measureCost({ write, command = ['check'] }: Job, size: number): string {
  const cwd = mkdtempSync(join(tmpdir(), 'rayrover-bench-'));
  try {
    const files = Object.entries(write(size));
    for (const [name, content] of files) writeFileSync(join(cwd, name), content);
    const main = packagePath('dist', 'src', 'cli', 'main.js');
    const { status, stderr, output } = spawnSync(
      process.execPath,
      ['--import', REPORT_USAGE, main, ...command, files[0][0]],
      { cwd, stdio: ['ignore', 'ignore', 'pipe', 'pipe'], encoding: 'utf8' },
    );
    if (status !== 0) throw new Error(stderr);
    const usage = JSON.parse(output[3] ?? '') as NodeJS.ResourceUsage;
    const seconds = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
    return `${seconds.toFixed(1)} s, ${Math.round(usage.maxRSS / 1024)} MiB`;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

for (const job of JOBS.filter(({ name }) => name.includes(process.argv[2] ?? ''))) {
  const costs = [1, 10].map((factor) => measureCost(job, factor * job.usual));
  console.log(`| ${job.name} | ${job.usual.toLocaleString('en')} | ${costs.join(' | ')} |`);
}

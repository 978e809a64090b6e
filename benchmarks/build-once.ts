// Builds one contender's structures for one scene, and prints what that cost. It runs as a
// process of its own, because memory that earlier builds have freed would hide what this one takes.
import { setTimeout as sleep } from 'node:timers/promises';
import { createCaster } from '../src/raycast/create-caster.js';
import { type League, LEAGUES } from './leagues.js';
import { buildScene, type ScenePlan, triangleCount } from './scenes.js';
import { LIDARS } from './warehouse.js';

export interface BuildOrder {
  readonly plan: ScenePlan;
  readonly backend: League['backend'];
  /** That backend, or one of its baselines. */
  readonly contender: string;
}

export interface BuildCost {
  readonly triangles: number;
  readonly seconds: number;
  /** How much more of the process is resident afterwards. */
  readonly bytes: number;
}

async function settledMemory(): Promise<number> {
  for (let pass = 0; pass < 2; pass++) {
    globalThis.gc?.();
    // Dead buffers are freed by another thread.
    await sleep(20);
  }
  return process.memoryUsage.rss();
}

const { plan, backend, contender } = JSON.parse(process.argv[2]) as BuildOrder;
const scene = buildScene(plan);
const [league] = LEAGUES.filter((one) => one.backend === backend);
const buildBaseline = contender === backend ? undefined : await league.load(contender);
const before = await settledMemory();
const started = performance.now();
const built = await (buildBaseline
  ? buildBaseline(scene, LIDARS[0])
  : createCaster(scene, LIDARS[0], { backend, threads: 0, cacheTree: false }));
const seconds = (performance.now() - started) / 1000;
const bytes = Math.max(0, (await settledMemory()) - before);
console.log(
  JSON.stringify({ triangles: triangleCount(scene), seconds, bytes } satisfies BuildCost),
);
await built.dispose?.();

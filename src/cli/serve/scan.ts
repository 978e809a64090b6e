// Sends Python's scan() its ranges, a frame for each pose.
import { z } from 'zod';
import { loadRangeSensor } from '../../formats/sensor/load-range-sensor.js';
import { loadWorld } from '../../formats/world/load-world.js';
import { BACKENDS, POSE_STRIDE } from '../../raycast/caster.js';
import { isLevel } from '../../raycast/checks.js';
import { createCaster } from '../../raycast/create-caster.js';
import { createNoiseChain } from '../../sensors/range-sensor.js';
import { visibleScene } from '../../sensors/scene-view.js';
import { ensureAddons } from '../../setup/addons.js';
import { ensureWebGpu } from '../../setup/webgpu.js';
import { scansPerBatch, survey, withActors } from '../scan/survey.js';
import { type Link, parseOptions } from './frames.js';

const schema = z.object({
  world: z.string(),
  sensor: z.string(),
  poses: z.instanceof(Float64Array),
  noise: z.boolean(),
  seed: z.int(),
  backend: z.enum(BACKENDS),
});

export async function serve(link: Link, given: unknown): Promise<void> {
  const { world, sensor, poses, backend, ...options } = parseOptions(schema, given);
  const spec = loadRangeSensor(sensor);
  const scene = withActors(await loadWorld(world));
  const starts = Array.from({ length: poses.length / POSE_STRIDE }, (_, i) => i * POSE_STRIDE);
  if (backend !== 'js') await ensureAddons();
  if (backend === 'gpu') await ensureWebGpu();
  const caster = await createCaster(visibleScene(scene, spec), spec.pattern, {
    backend,
    level: starts.every((at) => isLevel(poses, at)),
    batch: scansPerBatch(spec, starts.length),
  });
  try {
    const { rows, columns } = spec.pattern;
    const warnings = [...spec.warnings, ...scene.warnings, caster.notice].filter(Boolean);
    link.send({ rows, columns, warnings });
    for await (const { ranges } of survey(spec, caster, createNoiseChain(spec, options), poses))
      link.send({}, ranges);
  } finally {
    await caster.dispose();
  }
}

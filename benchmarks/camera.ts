// A colour camera in the storeroom: rays, shading and the image's bytes, on one thread.
import { loadRangeSensor } from '../src/formats/sensor/load-range-sensor.js';
import { loadWorld } from '../src/formats/world/load-world.js';
import { Texture } from '../src/model/appearance.js';
import { BACKEND_TABLE } from '../src/raycast/backends.js';
import { createCaster } from '../src/raycast/create-caster.js';
import { rayCount } from '../src/raycast/pattern.js';
import { RangeReadings } from '../src/sensors/range-sensor.js';
import { blankReadings, copyReadings } from '../src/sensors/readings.js';
import { SceneView } from '../src/sensors/scene-view.js';
import { repaint } from '../src/world/paint.js';
import type { Scene } from '../src/world/scene.js';
import { raceAsync } from './race.js';
import { formatTable, type Section } from './section.js';

const VIEWS = 12;
const TEXELS = 512;

/** Every object textured, under four lamps: the most that a pixel can cost. */
function decorate(scene: Scene): Scene {
  const data = new Uint8Array(4 * TEXELS ** 2).map((_, i) => (i * 2654435761) >>> 24);
  const texture = new Texture(() => ({ width: TEXELS, height: TEXELS, data }));
  const lights = [-6, -1, 4, 9].map((x) => ({ colour: [0.3, 0.3, 0.3], position: [x, 0, 3.5] }));
  const objects = scene.objects?.map((object) => repaint(object, { texture }));
  return { ...scene, objects, lighting: { lights } };
}

export const camera: Section = async (options) => {
  const spec = loadRangeSensor('camera');
  const { pattern, rate } = spec;
  const storeroom = await loadWorld('storeroom');
  const poses = Array.from({ length: VIEWS }, (_, view) => {
    const half = (Math.PI * view) / VIEWS;
    return Float64Array.of(0, 0, 0.4, 0, 0, Math.sin(half), Math.cos(half));
  });
  const hits = blankReadings(rayCount(pattern), { normals: false, objectIds: true, faceIds: true });
  const scan = new RangeReadings(spec, {});

  const results = [];
  for (const [looks, scene] of Object.entries({
    plain: storeroom,
    textured: decorate(storeroom),
  })) {
    for (const backend of ['embree', 'js'] as const) {
      if (BACKEND_TABLE[backend].lack()) continue;
      options.progress(`camera, ${looks}, on ${backend}`);
      const caster = await createCaster(scene, pattern, { backend, threads: 0 });
      const view = new SceneView(scene);
      let checksum = 0;
      const frame = async (lap: number): Promise<void> => {
        await caster.cast(poses[lap], hits.ranges, hits);
        scan.look(view, hits, poses[lap], 0, lap);
        copyReadings(hits, scan);
        scan.measure(lap);
        checksum += scan.camera?.colours()[lap] ?? 0;
      };
      const [seconds] = await raceAsync([frame], VIEWS, options.quick ? 4 : 20);
      await caster.dispose();
      const perFrame = seconds / VIEWS;
      results.push({
        looks,
        backend,
        seconds_per_frame: perFrame,
        times_real_time: 1 / perFrame / rate,
        checksum,
      });
    }
  }
  const rows = results.map((result) => [
    result.looks,
    result.backend,
    (1000 * result.seconds_per_frame).toFixed(1),
    result.times_real_time.toFixed(1),
  ]);
  const table = formatTable(
    [['Storeroom', 'Backend', 'ms a frame', 'Times real time'], ...rows],
    2,
  );
  return {
    text: `A colour camera of ${pattern.columns} x ${pattern.rows} at ${rate} Hz, on one thread.\n\n${table}`,
    ratios: { camera_vs_real_time: Math.min(...results.map((one) => one.times_real_time)) },
    json: { camera: results },
  };
};

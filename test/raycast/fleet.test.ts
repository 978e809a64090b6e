// Many robots' scans in one cast.
import { describe, expect, it, onTestFinished } from 'vitest';
import { NoiseStream } from '../../src/math/noise.js';
import { NO_HIT } from '../../src/raycast/caster.js';
import { createCaster } from '../../src/raycast/create-caster.js';
import { FIRST_MOVING_ID } from '../../src/raycast/moving-objects.js';
import { fanPattern } from '../../src/raycast/pattern.js';
import { boxMesh, cylinderMesh } from '../../src/world/primitives.js';
import { lacks } from './backends.js';
import { posesOf, sceneOf, TURN } from './geometry.js';
import { facesOf, wrongRays } from './reference-3d.js';

const BEAMS = 90;
const FAN = fanPattern({
  angleMin: 0.01,
  angleIncrement: TURN / BEAMS,
  count: BEAMS,
  rangeMin: 0,
  rangeMax: 6,
});
const SCENE = sceneOf([[-20, 1, 20, -1]]);
const MESHES = [boxMesh(0.5, 0.3, 1), cylinderMesh(0.05, 1)];

/** Robots strewn over a square, each with a sensor inside its own body. */
function fleet(count, groupCount, side) {
  const noise = new NoiseStream(count, 'fleet');
  const places = Array.from({ length: count }, (_, i) => ({
    x: noise.symmetric(side / 2),
    y: noise.symmetric(side / 2),
    yaw: noise.symmetric(3),
    tilt: i % 7 === 0 ? 0.8 : 0,
  }));
  const ids = Uint32Array.from(places, (_, i) => FIRST_MOVING_ID + i);
  const groups = Uint32Array.from(places, (_, i) => 1000 * (i % groupCount));
  const bodies = places.map((place, i) => ({
    mesh: MESHES[Number(i % 5 === 0)],
    pose: posesOf([{ ...place, roll: place.tilt }]),
  }));
  const placements = Float64Array.from(
    bodies.flatMap(({ mesh, pose }, i) => [ids[i], MESHES.indexOf(mesh), ...pose]),
  );
  return { places, ids, groups, bodies, moving: { meshes: MESHES, placements, groups, count } };
}

async function open(options) {
  const caster = await createCaster(SCENE, FAN, { level: true, ...options });
  onTestFinished(() => caster.dispose());
  return caster;
}

async function castAll(caster, poses, scans, batch) {
  const rays = scans * BEAMS;
  const ranges = new Float32Array(rays);
  const extras = {
    normals: new Float32Array(3 * rays),
    objectIds: new Uint32Array(rays),
    faceIds: new Uint32Array(rays),
  };
  await caster.cast(poses, ranges, { ...extras, ...batch, scans });
  return { ranges, ...extras };
}

const bytes = (scans) =>
  Buffer.concat(Object.values(scans).map(({ buffer }) => Buffer.from(buffer)));

for (const backend of ['planar', 'embree', 'js', 'gpu']) {
  describe.skipIf(lacks(backend))(`a fleet on ${backend}`, () => {
    it.each([
      [1, 1, false],
      [33, 1, false],
      [100, 3, false],
      [100, 3, true],
      [1100, 1, false],
    ])(
      'of %i in %i groups sees its own group but not itself (sweep: %s)',
      async (count, groupCount, sweep) => {
        const { places, ids, groups, bodies, moving } = fleet(count, groupCount, Math.sqrt(count));
        const caster = await open({ backend, moving, threads: 0 });
        const ways = places
          .slice(0, count > 1000 ? 3 : 12)
          .map((place) =>
            sweep ? [place, { ...place, x: place.x + 2, yaw: place.yaw + 1 }] : [place],
          );
        const batch = { ignore: ids, groups, sweep };
        const all = await castAll(caster, posesOf(ways.flat()), ways.length, batch);
        for (const [scan, way] of ways.entries()) {
          const group = bodies
            .map((body, i) => [ids[i], body])
            .filter((_, i) => groups[i] === groups[scan]);
          const faces = facesOf(SCENE, { objects: new Map(group) }, ids[scan]);
          const own = Object.entries(all).map(([name, array]) => {
            const length = array.length / ways.length;
            return [name, array.subarray(scan * length, (scan + 1) * length)];
          });
          expect(wrongRays(faces, FAN, posesOf(way), Object.fromEntries(own), { sweep })).toEqual(
            [],
          );
        }
        expect(all.objectIds.some((id) => id >= FIRST_MOVING_ID && id !== NO_HIT)).toBe(count > 1);
      },
    );

    it('gives the same bytes on any number of threads', async () => {
      const { places, ids, groups, moving } = fleet(300, 2, 20);
      const castWith = async (options) => {
        const caster = await open({ backend, moving, ...options });
        return bytes(await castAll(caster, posesOf(places), 300, { ignore: ids, groups }));
      };
      const expected = await castWith({ threads: 0 });
      for (const options of [{ threads: 3 }, { blocking: true }]) {
        expect((await castWith(options)).equals(expected)).toBe(true);
      }
    });

    it('casts only as many scans as it is told to, and refuses short lists', async () => {
      const { places, ids, moving } = fleet(4, 1, 3);
      const caster = await open({ backend, moving });
      const poses = posesOf(places).fill(NaN, 14);
      const ranges = new Float32Array(3 * BEAMS).fill(-1);
      await caster.cast(poses, ranges, { scans: 2, ignore: ids });
      expect(ranges.indexOf(-1)).toBe(2 * BEAMS);
      const cast = (batch) => () => caster.cast(poses, ranges, { scans: 2, ...batch });
      expect(cast({ scans: 5 })).toThrow(/5 scans cannot be cast from 4 poses/);
      expect(cast({ ignore: ids.subarray(3) })).toThrow(/room for 2 ids/);
      expect(cast({ groups: [0, 0] })).toThrow(/Uint32Array/);
    });
  });
}

it.skipIf(lacks('planar'))(
  'returns no promise from a blocking planar cast of any size',
  async () => {
    const { places, ids, moving } = fleet(3000, 1, 99);
    const [poses, ranges] = [posesOf(places), new Float32Array(3000 * BEAMS)];
    const caster = await open({ backend: 'planar', moving, blocking: true });
    expect(caster.cast(poses, ranges, { ignore: ids })).toBeUndefined();
    expect(ranges.every((range) => range > 0)).toBe(true);
  },
);

import fc from 'fast-check';
import { BoxGeometry, IcosahedronGeometry, PlaneGeometry, TorusGeometry } from 'three';
import { afterEach, describe, expect, it } from 'vitest';
import { LIDARS, warehouse, courses } from '../../benchmarks/warehouse.js';
import { NoiseStream } from '../../src/math/noise.js';
import { NO_HIT } from '../../src/raycast/caster.js';
import { createCaster } from '../../src/raycast/create-caster.js';
import { MovingObjects } from '../../src/raycast/moving-objects.js';
import {
  fanPattern,
  pinholePattern,
  rayCount,
  sphericalPattern,
  tablePattern,
} from '../../src/raycast/pattern.js';
import { lacks } from './backends.js';
import { posesOf, ring, sceneOf, TURN } from './geometry.js';
import { facesOf, wrongRays } from './reference-3d.js';

const LIMITS = { rangeMin: 0.1, rangeMax: 30 };
const noise = new NoiseStream(1, 'conformance');
const numbers = (length, peak) => Array.from({ length }, () => noise.symmetric(peak));

function meshOf(geometry, [x, y, z] = [0, 0, 0]) {
  const { array, count } = geometry.getAttribute('position');
  return {
    name: geometry.type,
    vertices: Float64Array.from(array, (value, i) => value + [x, y, z][i % 3]),
    triangles: Uint32Array.from(geometry.index?.array ?? Array(count).keys()),
  };
}

function meshScene(...objects) {
  return { ...sceneOf([]), objects };
}

/** A room without a roof, with a floor and furniture, around the point (x, y). */
function roomAt(x, y) {
  const corners = [-6, -4, 7, -5, 6, 5, -5, 4].map((value, i) => value + (i % 2 ? y : x));
  return {
    ...sceneOf(ring([0, 2, 4, 6].map((at) => corners.slice(at, at + 2)))),
    objects: [
      meshOf(new PlaneGeometry(16, 12), [x, y, 0]),
      meshOf(new BoxGeometry(1, 2, 1.4).rotateZ(0.4), [x + 3, y + 1, 0.7]),
      meshOf(new IcosahedronGeometry(0.9, 1), [x - 2, y + 2, 0.8]),
      meshOf(new TorusGeometry(1, 0.3, 5, 9).rotateX(1.1), [x, y - 2.5, 1]),
    ],
  };
}

function lidar(elevations, count, angleMin = -Math.PI, angleIncrement = TURN / count) {
  return sphericalPattern({ ...LIMITS, elevations, count, angleMin, angleIncrement });
}

const ROOM = roomAt(0, 0);
const CRATE = meshOf(new BoxGeometry(0.8, 0.6, 1));
const FAN = fanPattern({ ...LIMITS, angleMin: -3, angleIncrement: TURN / 360, count: 360 });
const LIDAR = lidar([-0.5, -0.3, -0.1, 0, 0.1, 0.25], 90);
const CAMERA = { ...LIMITS, width: 32, height: 21, fx: 20, fy: 24, cx: 14.5, cy: 11 };
const PATTERNS = {
  'a fan': FAN,
  'a lidar': LIDAR,
  'a clockwise lidar with shuffled rows': lidar([0.2, -0.4, 0, 0.2, -0.1], 101, 2, -0.047),
  'a lidar from pole to pole': lidar([-TURN / 4, -1.5, -0.8, 0, 0.8, 1.5, TURN / 4], 50),
  'a lidar that looks past the poles': lidar([-3, -2, 0.1, 2.9], 40),
  'a lidar that turns twice': lidar([-0.2, 0.1], 150, 0.3, 0.09),
  'a lidar with wide steps': lidar([-0.2, 0.1], 7, 0, 2.5),
  'one column': lidar(numbers(150, 1.5), 1),
  'a short reach': { ...LIDAR, rangeMax: 3 },
  'an endless reach': { ...LIDAR, rangeMax: Infinity },
  'a camera': pinholePattern(CAMERA),
  'a wide camera, off centre': pinholePattern({ ...CAMERA, fx: 3, fy: 2, cx: -4 }),
  'one origin': tablePattern({ ...LIMITS, directions: numbers(903, 1), origins: [0.2, -0.1, 0.3] }),
  'many origins': tablePattern({
    ...LIMITS,
    directions: numbers(900, 1),
    origins: numbers(900, 0.6),
    rows: 4,
  }),
};
const LEVEL_POSES = [
  { x: 0.3, y: 0.2, z: 0.5, yaw: 0.7 },
  { x: -1, y: 0.4, z: 1.1, roll: Math.PI, yaw: -2 },
  { x: 9, y: 1, z: 0.5 },
  { z: 2.5 },
];
const POSES = [
  ...LEVEL_POSES,
  { x: 1, y: -1, z: 1.3, roll: 0.4, pitch: -0.3, yaw: 2.5 },
  { x: 2.7, y: 1.1, z: 4, pitch: TURN / 4 },
];

function outputsFor(rays) {
  return {
    ranges: new Float32Array(rays).fill(-1),
    normals: new Float32Array(3 * rays),
    objectIds: new Uint32Array(rays).fill(77),
    faceIds: new Uint32Array(rays).fill(77),
  };
}

function sameBytes(a, b) {
  return Object.keys(a).every((key) =>
    Buffer.from(a[key].buffer).equals(Buffer.from(b[key].buffer)),
  );
}

for (const backend of ['js', 'embree', 'planar', 'gpu']) {
  // `planar` casts only level fans, so it has no such tests.
  const in3d = backend === 'planar' ? undefined : it;

  describe.skipIf(lacks(backend))(`the ${backend} backend among meshes`, () => {
    const casters = [];
    afterEach(() => Promise.all(casters.splice(0).map((caster) => caster.dispose())));

    /** Returns a function that casts poses, and gives all outputs. */
    async function open(scene, pattern, options = {}) {
      const level = backend === 'planar';
      const caster = await createCaster(scene, pattern, { backend, threads: 0, level, ...options });
      casters.push(caster);
      return async (poses, sweep = false) => {
        const scans = outputsFor((poses.length / (sweep ? 14 : 7)) * rayCount(pattern));
        const { ranges, ...extras } = scans;
        await caster.cast(poses, ranges, { ...extras, sweep });
        return scans;
      };
    }

    async function expectExact(scene, pattern, poses, options = {}) {
      const { sweep, every, ...rest } = options;
      const scans = await (await open(scene, pattern, rest))(poses, sweep);
      const faces = facesOf(scene, rest.moving, rest.ignore);
      expect(wrongRays(faces, pattern, poses, scans, { sweep, every })).toEqual([]);
      return scans;
    }

    /** The patterns that the backend fits: each with its options and its poses. */
    const KINDS = [
      ['a level fan', FAN, { level: true }, LEVEL_POSES],
      ...(backend === 'planar' ? [] : [['a lidar', LIDAR, {}, POSES]]),
    ];

    in3d?.('measures a floor from above', async () => {
      const cast = await open(meshScene(ROOM.objects[0]), lidar([-Math.PI / 6, 0.1], 4));
      const { ranges, normals, objectIds } = await cast(posesOf([{ z: 1.5 }]));
      for (let ray = 0; ray < 4; ray++) {
        expect(ranges[ray]).toBeCloseTo(3, 4);
        expect(normals[3 * ray + 2]).toBeCloseTo(1, 5);
        expect([objectIds[ray], objectIds[4 + ray], ranges[4 + ray]]).toEqual([
          1,
          NO_HIT,
          Infinity,
        ]);
      }
    });

    in3d?.each(Object.keys(PATTERNS))('is exact for %s', async (name) => {
      const { ranges } = await expectExact(ROOM, PATTERNS[name], posesOf(POSES));
      expect(ranges.some(Number.isFinite)).toBe(true);
    });

    in3d?.('is exact for a camera of many tiles', async () => {
      const camera = { ...LIMITS, width: 320, height: 240, fx: 200, fy: 200, cx: 160, cy: 120 };
      await expectExact(ROOM, pinholePattern(camera), posesOf([POSES[0], POSES[4]]), { every: 61 });
    });

    in3d?.('is exact in a warehouse', async () => {
      const scene = warehouse({ name: 'small', rows: 1, bays: 1, fine: false });
      const poses = Float64Array.from(courses(scene, 2).random.flatMap((pose) => [...pose]));
      for (const pattern of LIDARS) {
        await expectExact(scene, pattern, poses, { every: 1 + rayCount(pattern) / 100 });
      }
    });

    in3d?.('is exact among random triangles, from any pose', async () => {
      const names = fc.constantFrom(...Object.keys(PATTERNS));
      const property = fc.asyncProperty(fc.nat(), names, async (seed, name) => {
        noise.seek(seed);
        const vertices = Float32Array.from(
          Array.from({ length: 60 }, (_, i) => {
            const centre = numbers(3, 4);
            return numbers(9, i < 6 ? 8 : 0.8).map((value, at) => value + centre[at % 3]);
          }).flat(),
        );
        const soup = { name: 'soup', vertices, triangles: Uint32Array.from(Array(180).keys()) };
        const pose = Float64Array.from([...numbers(3, 3), ...numbers(4, 2)]);
        await expectExact(meshScene(soup), PATTERNS[name], pose);
      });
      await fc.assert(property, { seed: 1, numRuns: 40 });
    });

    in3d?.each(['a fan', 'a lidar', 'a camera', 'many origins'])('sweeps %s', async (name) => {
      const poses = posesOf([
        ...[POSES[0], { x: 0.8, y: -0.1, z: 0.5, yaw: 1.2 }],
        ...[POSES[4], { x: 0.5, y: -1, z: 1, roll: -0.3, pitch: 0.5, yaw: 1.5 }],
        // Across the seam of the yaw, where the quaternion changes its sign.
        ...[{ yaw: 3 }, { yaw: -3 }],
        ...[POSES[1], POSES[1]],
      ]);
      await expectExact(ROOM, PATTERNS[name], poses, { sweep: true });
    });

    in3d?.('lets no ray out through the edges and corners of a closed mesh', async () => {
      const ball = meshOf(new IcosahedronGeometry(7, 5));
      const corner = (at) => [...ball.vertices.subarray(3 * at, 3 * at + 3)];
      const targets = [...ball.triangles].flatMap((at) => {
        const next = corner(at % 3 === 2 ? at - 2 : at + 1);
        return [...corner(at), ...corner(at).map((value, i) => (value + next[i]) / 2)];
      });
      for (const [x, y, z] of [[0, 0, 0], numbers(3, 3), numbers(3, 3)]) {
        const directions = targets.map((value, i) => value - [x, y, z][i % 3]);
        const cast = await open(meshScene(ball), tablePattern({ ...LIMITS, directions }));
        const { ranges } = await cast(posesOf([{ x, y, z }]));
        const exact = (ray) => Math.hypot(...directions.slice(3 * ray, 3 * ray + 3));
        expect(ranges.filter((range, ray) => !(Math.abs(range - exact(ray)) < 1e-3))).toHaveLength(
          0,
        );
      }
    });

    it('lets no ray of a grid out through the seams that it lines up with', async () => {
      const cube = meshScene(meshOf(new BoxGeometry(8, 8, 8, 16, 16, 16)));
      const eighths = [-2, -1, 0, 1, 2].map((eighth) => (eighth * TURN) / 8);
      const patterns = [
        lidar([0], 720),
        lidar(eighths, 720),
        pinholePattern({ ...LIMITS, width: 33, height: 33, fx: 8, fy: 8, cx: 16, cy: 16 }),
      ];
      const poses = posesOf([{ z: 0 }, { z: 0, yaw: TURN / 4 }, { x: 2, y: -2, z: 0.5 }]);
      for (const pattern of patterns.slice(0, backend === 'planar' ? 1 : 3)) {
        const { ranges } = await (await open(cube, pattern))(poses);
        expect(ranges.filter((range) => !(range > 1.999 && range < 10))).toHaveLength(0);
      }
    });

    describe.each(KINDS)('with %s', (_, pattern, options, places) => {
      const poses = posesOf(places);

      it('is exact far from the origin', async () => {
        const [x, y] = [512_345.678, 5_412_345.678];
        const far = places.map((pose) => ({ ...pose, x: x + (pose.x ?? 0), y: y + (pose.y ?? 0) }));
        const moving = new MovingObjects();
        moving.add(CRATE, posesOf([{ x: x + 1.5, y: y - 0.5, z: 0.6, yaw: 1 }]));
        await expectExact(roomAt(x, y), pattern, posesOf(far), { ...options, moving });
      });

      it('passes over empty meshes and triangles without area, and keeps the ids', async () => {
        const empty = { name: 'empty', vertices: new Float32Array(), triangles: new Uint32Array() };
        const line = {
          name: 'line',
          vertices: Float64Array.of(1, -1, 0, 1, 0, 0.5, 1, 1, 1),
          triangles: Uint32Array.of(0, 1, 2, 0, 0, 0, 1, 1, 2),
        };
        const box = ROOM.objects[1];
        const flawed = { ...box, triangles: Uint32Array.of(0, 0, 1, ...box.triangles, 2, 2, 2) };
        const moving = new MovingObjects();
        for (const mesh of [empty, line]) moving.add(mesh, posesOf([{}]));
        const all = { ...options, moving };
        const seen = await expectExact(meshScene(empty, line, flawed, empty), pattern, poses, all);
        expect(new Set(seen.objectIds)).toEqual(new Set([3, NO_HIT]));
        for (const scene of [sceneOf([]), meshScene(empty), meshScene(line)]) {
          const { ranges } = await expectExact(scene, pattern, poses, all);
          expect(new Set(ranges)).toEqual(new Set([Infinity]));
        }
      });

      it('copes with thousands of copies of one triangle', async () => {
        const triangles = Uint32Array.from({ length: 9000 }, (_, i) => i % 3);
        const vertices = Float64Array.of(2, -3, -1, 2, 3, -1, 2, 0, 4);
        const scene = meshScene({ name: 'stack', vertices, triangles });
        await expectExact(scene, pattern, poses.slice(0, 7), { ...options, every: 7 });
      });

      it.each([0, 2])('sees objects come, move and go, on %i threads', async (threads) => {
        const moving = new MovingObjects();
        const self = moving.add(CRATE, poses.slice(0, 7));
        const cast = await open(ROOM, pattern, { ...options, threads, moving, ignore: self });
        const seen = async () => {
          const scans = await cast(poses);
          expect(wrongRays(facesOf(ROOM, moving, self), pattern, poses, scans)).toEqual([]);
          return [...new Set(scans.objectIds)].filter((id) => id >= self && id !== NO_HIT).sort();
        };
        expect(await seen()).toEqual([]);
        const crate = moving.add(CRATE, posesOf([{ x: 1.5, y: -0.5, z: 0.55 }]));
        const ball = moving.add(ROOM.objects[2], posesOf([{ x: -1, y: -3, z: 0, yaw: 0.1 }]));
        expect(await seen()).toEqual([crate, ball]);
        moving.move(crate, posesOf([{ x: 0.5, y: 2, z: 0.8, roll: 0.5, pitch: 0.2, yaw: 1 }]));
        expect(await seen()).toEqual([crate, ball]);
        moving.remove(crate);
        expect(await seen()).toEqual([ball]);

        const other = await open(ROOM, pattern, { ...options, threads, moving });
        expect(new Set((await other(poses.slice(0, 7))).objectIds)).toEqual(new Set([self]));
      });

      it('sees poses and objects as they stood at the call', async () => {
        const moving = new MovingObjects();
        const crate = moving.add(CRATE, posesOf([{ x: 1.5, y: -0.5, z: 0.55 }]));
        const cast = await open(ROOM, pattern, { ...options, threads: 2, moving });
        const [before, given] = [facesOf(ROOM, moving), poses.slice()];
        const first = cast(given);
        given.fill(1);
        moving.move(crate, posesOf([{ x: -1, y: -1, z: 0.55 }]));
        const [after, second] = [facesOf(ROOM, moving), cast(poses)];
        moving.remove(crate);
        expect(wrongRays(before, pattern, poses, await first)).toEqual([]);
        expect(wrongRays(after, pattern, poses, await second)).toEqual([]);
      });
    });

    it('gives the same bytes on any number of threads, after any scans, with or without extras', async () => {
      const scene = warehouse({ name: 'small', rows: 1, bays: 2, fine: false });
      const { driven, random } = courses(scene, 4);
      const places = [...driven, ...random];
      const poses = Float64Array.from(places.flatMap((pose) => [...pose]));
      const moving = new MovingObjects();
      moving.add(CRATE, posesOf([{ x: driven[0][0] + 1, y: driven[0][1], z: 0.5 }]));
      for (const pattern of backend === 'planar' ? [FAN] : [FAN, LIDARS[0]]) {
        const options = { level: pattern === FAN, moving };
        const inline = await open(scene, pattern, options);
        const expected = await inline(poses);
        const rays = rayCount(pattern);
        const bare = new Float32Array(rays);
        for (const scan of [7, 2, 2, 3, 0]) {
          const { ranges, faceIds, normals } = await inline(places[scan]);
          await casters.at(-1).cast(places[scan], bare);
          const [from, to] = [scan * rays, (scan + 1) * rays];
          const part = {
            ranges: expected.ranges.slice(from, to),
            bare: expected.ranges.slice(from, to),
            faceIds: expected.faceIds.slice(from, to),
            normals: expected.normals.slice(3 * from, 3 * to),
          };
          expect(sameBytes(part, { ranges, bare, faceIds, normals })).toBe(true);
        }
        for (const threads of [1, 3, 'auto']) {
          const cast = await open(scene, pattern, { ...options, threads });
          expect(sameBytes(await cast(poses), expected)).toBe(true);
          expect(sameBytes(await cast(places[5]), await inline(places[5]))).toBe(true);
          if (options.level) continue;
          const pair = poses.slice(0, 14);
          expect(sameBytes(await cast(pair, true), await inline(pair, true))).toBe(true);
        }
      }
    });
  });
}

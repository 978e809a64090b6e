// Scenes like scanned meshes, whose triangles are smaller than the gaps between a lidar's rays.
import { NoiseStream } from '../src/math/noise.js';
import type { BenchScene, Courses } from './bench-scene.js';
import type { Point } from './mesh-builder.js';

const TURN = 2 * Math.PI;
/** Metres between scans, at 1 m/s and 10 Hz. */
const STRIDE = 0.1;
const SCANS_PER_DRIVE = 10;

/** A sheet of `rows` by `columns` cells, each of two triangles. */
function sheet(
  name: string,
  [rows, columns]: readonly [number, number],
  point: (row: number, column: number) => Point,
  courses: BenchScene['courses'],
): BenchScene {
  const vertices = new Float32Array(3 * (rows + 1) * (columns + 1));
  const triangles = new Uint32Array(6 * rows * columns);
  for (let row = 0, vertex = 0, at = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++, vertex++) {
      vertices.set(point(row, column), 3 * vertex);
      if (row === rows || column === columns) continue;
      const above = vertex + columns + 1;
      triangles.set([vertex, vertex + 1, above + 1, vertex, above + 1, above], 6 * at++);
    }
  }
  const objects = [{ name, vertices, triangles }];
  return { name, walls: new Float64Array(), wallHeight: 1, objects, courses };
}

/** Drives and scattered poses. `place` turns two distances in metres, within `reach`, into a point. */
function wander(reach: readonly [number, number], place: (u: number, v: number) => Point) {
  return (scans: number): Courses => {
    const noise = new NoiseStream(1, 'dense poses');
    const course = (scansPerDrive: number): Float64Array[] => {
      let [u, v, yaw] = [0, 0, 0];
      return Array.from({ length: scans }, (_, scan) => {
        if (scan % scansPerDrive === 0)
          [u, v, yaw] = [...reach, Math.PI].map((most) => noise.symmetric(most));
        yaw += noise.symmetric(0.1);
        u += STRIDE * Math.cos(yaw);
        v += STRIDE * Math.sin(yaw);
        return Float64Array.of(...place(u, v), 0, 0, Math.sin(yaw / 2), Math.cos(yaw / 2));
      });
    };
    return { driven: course(SCANS_PER_DRIVE), random: course(1) };
  };
}

/** The inside of a sphere of 10 m radius. At `fineness` 1 it has a million triangles. */
export function sphere(fineness = 1): BenchScene {
  const [rows, columns] = [500 * fineness, 1000 * fineness];
  const point = (row: number, column: number): Point => {
    const [tilt, azimuth] = [(Math.PI * row) / rows, (TURN * (column % columns)) / columns];
    const radius = row % rows === 0 ? 0 : 10 * Math.sin(tilt);
    return [radius * Math.cos(azimuth), radius * Math.sin(azimuth), 10 * Math.cos(tilt)];
  };
  const courses = wander([5, 5], (x, y) => [x, y, 2 * Math.sin(x + y)]);
  return sheet('sphere 1M', [rows, columns], point, courses);
}

/** A rough, winding tunnel, 200 m long, 5 m wide and closed at both ends: 2 million triangles. */
export function tunnel(fineness = 1): BenchScene {
  const [rows, columns] = [4000 * fineness, 250 * fineness];
  const noise = new NoiseStream(1, 'tunnel');
  const grain = Float32Array.from({ length: (rows + 1) * columns }, () => noise.symmetric(0.02));
  const middle = (x: number, y: number, z = 0): Point => [
    x,
    y + 8 * Math.sin(x / 15),
    z + 1.5 * Math.sin(x / 23),
  ];
  const point = (row: number, column: number): Point => {
    const [x, angle] = [200 * (row / rows - 0.5), (TURN * (column % columns)) / columns];
    const rock = 0.25 * Math.sin(1.3 * x + 3 * angle) + 0.1 * Math.sin(4.1 * x - 7 * angle);
    const radius = row % rows === 0 ? 0 : 2.5 + rock + grain[row * columns + (column % columns)];
    return middle(x, radius * Math.cos(angle), radius * Math.sin(angle));
  };
  return sheet('tunnel 2M', [rows, columns], point, wander([90, 0.5], middle));
}

/** A rough valley floor of 250 by 200 m, in cells of 10 cm: 10 million triangles. */
export function terrain(fineness = 1): BenchScene {
  const [rows, columns] = [2000 * fineness, 2500 * fineness];
  const noise = new NoiseStream(1, 'terrain');
  const height = (x: number, y: number): number =>
    (x * x + y * y) / 600 +
    2 * Math.sin(x / 13) * Math.cos(y / 17) +
    0.3 * Math.sin(x / 2.1 + y / 3.3);
  const point = (row: number, column: number): Point => {
    const [x, y] = [250 * (column / columns - 0.5), 200 * (row / rows - 0.5)];
    return [x, y, height(x, y) + noise.symmetric(0.02)];
  };
  const courses = wander([50, 40], (x, y) => [x, y, height(x, y) + 1.8]);
  return sheet('terrain 10M', [rows, columns], point, courses);
}

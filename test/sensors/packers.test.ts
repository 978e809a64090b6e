import fc from 'fast-check';
import { Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { plainSensor } from '../../src/formats/sensor/sensor-overrides.js';
import { FIRST_MOVING_ID } from '../../src/raycast/moving-objects.js';
import { pinholePattern, sphericalPattern, tablePattern } from '../../src/raycast/pattern.js';
import { DepthPacker, OPTICAL_ROTATION } from '../../src/sensors/depth-image.js';
import { RangePacker } from '../../src/sensors/nearest-range.js';
import { CloudPacker } from '../../src/sensors/point-cloud.js';
import { PointListPacker } from '../../src/sensors/point-list.js';

const LIMITS = { rangeMin: 0.1, rangeMax: 20 };
/** Row 0 looks 30 degrees up and row 1 is level. The columns look ahead, left, back and right. */
const LIDAR = sphericalPattern({
  ...LIMITS,
  count: 4,
  angleMin: 0,
  angleIncrement: Math.PI / 2,
  elevations: [Math.PI / 6, 0],
});
const RANGES = [2, Infinity, 4, 6, 1, 3, -Infinity, 5];
const scanOf = (pattern, ranges, { skew = false, ...extras } = {}) => ({
  spec: { ...plainSensor('test', pattern), skew },
  ranges: Float32Array.from(ranges),
  ...extras,
});
const near = (...values) => values.map((value) => expect.closeTo(value, 5));

/** Reads a cloud by its own field list, as a subscriber does. */
function decode({ data, fields, width, height, point_step, row_step }) {
  expect([row_step, data.length]).toEqual([width * point_step, height * row_step]);
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  const getters = { 2: 'getUint8', 4: 'getUint16', 6: 'getUint32', 7: 'getFloat32' };
  const column = ({ offset, datatype }) =>
    Array.from({ length: width * height }, (_, i) =>
      view[getters[datatype]](i * point_step + offset, true),
    );
  return Object.fromEntries(fields.map((field) => [field.name, column(field)]));
}
const pack = (scan, layout) => decode(new CloudPacker(scan, layout).pack());

test.each([
  ['velodyne', { intensity: 7, ring: 4, time: 7 }],
  ['ouster', { intensity: 7, t: 6, reflectivity: 4, ring: 2, noise: 4, ambient: 4, range: 6 }],
])(
  '%s has the fields that LIO-SAM and FAST-LIO read, dense and in firing order',
  (layout, types) => {
    const cloud = new CloudPacker(scanOf(LIDAR, RANGES), layout).pack();
    expect(cloud).toMatchObject({ height: 1, width: 6, is_dense: true, is_bigendian: false });
    expect(Object.fromEntries(cloud.fields.map((f) => [f.name, f.datatype]))).toEqual({
      x: 7,
      y: 7,
      z: 7,
      ...types,
    });
    expect(decode(cloud)).toMatchObject({
      x: near(Math.sqrt(3), 1, 0, -2 * Math.sqrt(3), 0, 0),
      y: near(0, 0, 3, 0, -3 * Math.sqrt(3), -5),
      z: near(1, 0, 0, 2, 3, 0),
      intensity: Array(6).fill(100),
    });
  },
);

test('rings and times follow each maker, and tell whether there is skew', () => {
  const skewed = scanOf(LIDAR, RANGES, { skew: true });
  expect(pack(skewed, 'velodyne')).toMatchObject({
    ring: [1, 0, 0, 1, 1, 0],
    time: near(0, 0, 0.025, 0.05, 0.075, 0.075),
  });
  expect(pack(skewed, 'ouster')).toMatchObject({
    ring: [0, 1, 1, 0, 0, 1],
    t: [0, 0, 25e6, 50e6, 75e6, 75e6],
    range: [2000, 1000, 3000, 4000, 6000, 5000],
    reflectivity: Array(6).fill(100),
  });
  expect(pack(scanOf(LIDAR, RANGES), 'ouster').t).toEqual(Array(6).fill(0));
  expect(pack(scanOf(LIDAR, RANGES), 'velodyne').time).toEqual(Array(6).fill(Math.fround(1e-9)));
});

test('organized keeps the grid, with NaN for no reading', () => {
  const cloud = new CloudPacker(scanOf(LIDAR, RANGES), 'organized').pack();
  expect(cloud).toMatchObject({ height: 2, width: 4, point_step: 16, is_dense: false });
  expect(decode(cloud)).toMatchObject({
    z: [...near(1), NaN, ...near(2, 3, 0, 0), NaN, 0],
    ring: [0, 0, 0, 0, 1, 1, 1, 1],
  });
});

test.each(['velodyne', 'ouster', 'organized'])(
  '%s keeps extras with their rays from scan to scan',
  (layout) => {
    const rays = [0, 1, 2, 3, 4, 5];
    const origins = rays.flatMap((ray) => [0, ray, 0]);
    const pattern = tablePattern({
      ...LIMITS,
      rows: 2,
      origins,
      directions: rays.flatMap(() => [2, 0, 0]),
    });
    const scan = scanOf(pattern, rays, {
      normals: Float32Array.from(origins),
      objectIds: Uint32Array.from(rays, (ray) => FIRST_MOVING_ID + ray),
      faceIds: Uint32Array.from(rays),
    });
    const packer = new CloudPacker(scan, layout);
    const ranges = fc.array(fc.constantFrom(1, 7, Infinity, -Infinity), {
      minLength: 6,
      maxLength: 6,
    });
    const property = fc.property(ranges, (ranges) => {
      scan.ranges.set(ranges);
      const { x, y, ny, obj_id, face_id } = decode(packer.pack());
      const points = face_id.map((ray, i) => [ray, x[i], y[i], ny[i], obj_id[i] - FIRST_MOVING_ID]);
      expect(points.filter(([, x]) => !isNaN(x)).sort()).toEqual(
        rays.filter((ray) => isFinite(ranges[ray])).map((ray) => [ray, ranges[ray], ray, ray, ray]),
      );
    });
    fc.assert(property, { seed: 1 });
  },
);

test('a PointCloud lists valid points, with ids that floats can hold', () => {
  const objectIds = Uint32Array.of(7, 0, 0xffffffff, FIRST_MOVING_ID, FIRST_MOVING_ID + 1, 0, 0, 0);
  const scan = scanOf(LIDAR, RANGES, { objectIds });
  const packer = new PointListPacker(scan);
  expect(packer.pack().points.map(({ z }) => z)).toEqual(near(1, 2, 3, 0, 0, 0));
  expect(packer.pack().channels).toEqual([
    { name: 'ring', values: Float32Array.of(0, 0, 0, 1, 1, 1) },
    { name: 'obj_id', values: Float32Array.of(7, -1, -2, -3, 0, 0) },
  ]);
  scan.ranges.fill(Infinity, 1);
  const { points, channels } = packer.pack();
  expect([points.length, channels[0].values.length]).toEqual([1, 1]);
});

test.each([
  [[3, 2], 'infrared', 2],
  [[3, 2], 'ultrasound', 3],
  [[Infinity, Infinity], 'ultrasound', 20],
  [[-Infinity, 2], 'infrared', 0.1],
])('a Range of a wall and a floor at %j m, by %s, is %f m', (ranges, radiation, range) => {
  const pattern = tablePattern({
    ...LIMITS,
    directions: [1, 0, 0, Math.cos(0.2), 0, -Math.sin(0.2)],
  });
  const scan = scanOf(pattern, ranges, { normals: Float32Array.of(-1, 0, 0, 0, 0, 1) });
  expect(new RangePacker(scan, radiation).pack()).toEqual({
    radiation_type: radiation === 'infrared' ? 1 : 0,
    field_of_view: expect.closeTo(0.4, 9),
    min_range: 0.1,
    max_range: 20,
    range,
  });
});

test('a depth image, projected by its CameraInfo, gives the points of the cloud', () => {
  const pattern = pinholePattern({
    ...LIMITS,
    width: 3,
    height: 2,
    fx: 2,
    fy: 3,
    cx: 0.7,
    cy: 0.4,
  });
  const scan = scanOf(pattern, [1, 2, 3, 4, Infinity, -Infinity]);
  const packer = new DepthPacker(scan);
  const { data, ...image } = packer.pack();
  expect(image).toEqual({ width: 3, height: 2, step: 12, encoding: '32FC1', is_bigendian: 0 });
  const depths = [...new Float32Array(data.buffer)];
  expect(depths.slice(4)).toEqual([Infinity, -Infinity]);
  const [fx, , cx, , fy, cy] = packer.cameraInfo.k;
  const { x, y, z } = pack(scan, 'organized');
  depths.slice(0, 4).forEach((depth, i) => {
    const optical = new Vector3(((i % 3) - cx) / fx, (Math.floor(i / 3) - cy) / fy, 1);
    optical.multiplyScalar(depth).applyQuaternion(new Quaternion().copy(OPTICAL_ROTATION));
    expect(optical.toArray()).toEqual(near(x[i], y[i], z[i]));
  });
});

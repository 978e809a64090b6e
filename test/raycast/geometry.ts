import { setRollPitchYaw } from '../../src/math/pose.js';

export const TURN = 2 * Math.PI;

export function sceneOf(walls, wallHeight = 2) {
  return { walls: Float64Array.from(walls.flat()), wallHeight };
}

/** The walls around a polygon. */
export function ring(points) {
  return points.map((point, i) => [...point, ...points[(i + 1) % points.length]]);
}

export function posesOf(poses) {
  return Float64Array.from(
    poses.flatMap(({ x = 0, y = 0, z = 0.2, roll = 0, pitch = 0, yaw = 0 }) => {
      const q = { x: 0, y: 0, z: 0, w: 1 };
      setRollPitchYaw(q, roll, pitch, yaw);
      return [x, y, z, q.x, q.y, q.z, q.w];
    }),
  );
}

/**
 * One ray against every wall, in double precision and from Euler angles, so it shares nothing with
 * the backends. `shift` moves the ray to its left.
 */
export function exactRange({ walls, wallHeight }, pose, angle, rangeMax, shift = 0) {
  const { x = 0, y = 0, z = 0.2, roll = 0, pitch = 0, yaw = 0 } = pose;
  const [left, up] = [Math.sin(angle) * Math.cos(roll), Math.sin(angle) * Math.sin(roll)];
  const ahead = Math.cos(angle) * Math.cos(pitch) + up * Math.sin(pitch);
  const dx = ahead * Math.cos(yaw) - left * Math.sin(yaw);
  const dy = ahead * Math.sin(yaw) + left * Math.cos(yaw);
  const dz = up * Math.cos(pitch) - Math.cos(angle) * Math.sin(pitch);
  let nearest = Infinity;
  for (let i = 0; i < walls.length; i += 4) {
    const ax = walls[i] - x + shift * dy;
    const ay = walls[i + 1] - y - shift * dx;
    const ex = walls[i + 2] - walls[i];
    const ey = walls[i + 3] - walls[i + 1];
    const range = (ax * ey - ay * ex) / (dx * ey - dy * ex);
    if (!(range >= 0 && range < nearest && range <= rangeMax)) continue;
    const along = (ax * dy - ay * dx) / (dx * ey - dy * ex);
    const height = z + range * dz;
    if (along >= 0 && along <= 1 && height >= 0 && height <= wallHeight) nearest = range;
  }
  return nearest;
}

/**
 * The beams that are over 1 mm from exact geometry. A beam that brushes an edge has no one right
 * answer in floats, so it may give what the same beam gives up to 0.02 mm to either side.
 */
export function wrongBeams(scene, pattern, poses, ranges) {
  const wrong = [];
  for (const [scan, pose] of poses.entries()) {
    for (let beam = 0; beam < pattern.columns; beam++) {
      const angle = pattern.angleMin + beam * pattern.angleIncrement;
      const range = ranges[scan * pattern.columns + beam];
      const exact = exactRange(scene, pose, angle, pattern.rangeMax);
      if (range === exact || Math.abs(range - exact) <= 1e-3) continue;
      const beside = [-2e-5, 2e-5].map((by) =>
        exactRange(scene, pose, angle, pattern.rangeMax, by),
      );
      if (
        range >= Math.min(exact, ...beside) - 1e-3 &&
        range <= Math.max(exact, ...beside) + 1e-3
      ) {
        continue;
      }
      wrong.push({ pose, beam, range, exact });
    }
  }
  return wrong.slice(0, 5);
}

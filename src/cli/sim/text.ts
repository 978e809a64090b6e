import type { Pose2D } from '../../math/pose.js';
import type { EntityReport } from '../../ros/run-control/control.js';
import { fixed } from '../../ros/topics/readout.js';

export function table(rows: readonly (readonly string[])[], ifEmpty: string): string {
  if (rows.length === 0) return ifEmpty;
  const widths = rows[0].map((_, i) => Math.max(...rows.map((row) => row[i].length)));
  const line = (row: readonly string[]): string =>
    row.map((cell, i) => cell.padEnd(widths[i])).join('  ');
  return rows.map((row) => line(row).trimEnd()).join('\n');
}

export function poseCells({ x, y, yaw }: Readonly<Pose2D>): string[] {
  return [`x ${fixed(x)}`, `y ${fixed(y)}`, `yaw ${fixed(yaw)}`];
}

export function describeEntity(entity: EntityReport): string {
  const { name, category, description, tags, pose, twist, bounds } = entity;
  const size = [bounds.maxX - bounds.minX, bounds.maxY - bounds.minY, bounds.maxZ - bounds.minZ];
  const offFloor = (['z', 'roll', 'pitch'] as const)
    .filter((part) => Math.abs(pose[part]) >= 0.005)
    .map((part) => `${part} ${fixed(pose[part])}`);
  const rows = [
    ['name', name],
    ['category', category],
    ['description', description],
    ['tags', tags.join(', ')],
    ['pose', [...poseCells(pose), ...offFloor].join('  ')],
    ['twist', `vx ${fixed(twist.vx)}  vy ${fixed(twist.vy)}  wz ${fixed(twist.wz)}`],
    ['size', `${size.map((metres) => metres.toFixed(2)).join(' x ')} m`],
  ];
  return table(
    rows.filter(([, value]) => value !== ''),
    '',
  );
}

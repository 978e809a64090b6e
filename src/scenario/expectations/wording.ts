// Figures as a verdict gives them.
import type { Pose2D } from '../../math/pose.js';

/** To the thousandth, and never -0. */
export function rounded(value: number): number {
  return Math.round(value * 1000) / 1000 + 0;
}

export const inMetres = (value: number): string => `${rounded(value)} m`;
export const inSeconds = (value: number): string => `${rounded(value)} s`;
export const inPercent = (share: number): string => `${Math.round(share * 1000) / 10}%`;

export function pointText({ x, y }: Readonly<Record<'x' | 'y', number>>): string {
  return `(${rounded(x)}, ${rounded(y)})`;
}

export function roundPose({ x, y, yaw }: Readonly<Pose2D>): Pose2D {
  return { x: rounded(x), y: rounded(y), yaw: rounded(yaw) };
}

/** Joins the clauses that apply. */
export function clauses(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(', and ');
}

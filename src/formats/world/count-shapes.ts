// Counts a world's round shapes in its text, since parsing 40,000 of them takes seconds and
// hundreds of megabytes. Each count is a lower bound: PartList holds the limit exactly.
import { decodeText, MEBIBYTE, readStart } from '../../core/read-file.js';
import { ROUND_TRIANGLES } from '../../world/primitives.js';
import { MAX_TRIANGLES, refuseOver } from '../mesh/parts.js';
import { MAX_OBSTACLES } from './population-schema.js';

/** Holds all of a world file, and far more round shapes than an SDF file may have. */
const COUNTED_BYTES = 4 * MEBIBYTE;

/** The triangles of each shape whose name `pattern` captures. */
function listTriangles(text: string, pattern: RegExp): number[] {
  return Array.from(
    text.matchAll(pattern),
    ([, name]) => ROUND_TRIANGLES.get(name.toLowerCase()) ?? 0,
  );
}

const sum = (counts: readonly number[]): number => counts.reduce((a, b) => a + b, 0);

function countInWorldFile(whole: string): number {
  const text = whole.replace(/(^|\s)#.*/g, '');
  if (!/\brayrover_world["']? *:/.test(text)) return 0;
  const triangles = listTriangles(text, /\btype["']?: *["']?(\w+)/g).sort((a, b) => b - a);
  // Obstacles that look alike share one mesh, so the largest shapes may cost nothing.
  return sum(triangles.slice(/\bobstacles["']? *:/.test(text) ? MAX_OBSTACLES : 0));
}

function countInSdf(whole: string): number {
  const text = whole.replace(/<!--[^]*?(?:-->|$)/g, '');
  if (/rmagine|<deletions/.test(text)) return 0;
  // Visuals and collisions have a limit each.
  return sum(listTriangles(text, /<geometry>\s*<(\w+)/g)) / 2;
}

/** Passes over a file that is neither SDF nor a world file. */
export function refuseTooManyShapes(file: string): void {
  const text = decodeText(readStart(file, COUNTED_BYTES));
  const count = /<sdf\b/.test(text) ? countInSdf(text) : countInWorldFile(text);
  refuseOver(count, MAX_TRIANGLES, 'triangles', { file });
}

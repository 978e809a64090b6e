import { isFan } from '../../raycast/pattern.js';
import { RangePacker } from '../../sensors/nearest-range.js';
import type { Scan } from '../../sensors/range-sensor.js';

/** The shortest decimal that names the same single-precision number. */
function shorten(range: number): number {
  const candidates = [6, 7, 8].map((digits) => Number(range.toPrecision(digits)));
  return candidates.find((short) => Math.fround(short) === range) ?? Number(range.toPrecision(9));
}

/** What the sensor's Range message would say, if it has one. */
function rangeReading(scan: Scan): number | undefined {
  const output = scan.spec.outputs.find(({ type }) => type === 'range');
  return output && shorten(Math.fround(new RangePacker(scan, output.radiation).pack().range));
}

export function scanAsJson(scan: Scan): object {
  const { spec, ranges } = scan;
  const { pattern } = spec;
  return {
    rows: pattern.rows,
    columns: pattern.columns,
    ...(isFan(pattern) && { angle_min: pattern.angleMin, angle_increment: pattern.angleIncrement }),
    range_min: pattern.rangeMin,
    range_max: pattern.rangeMax,
    range: rangeReading(scan),
    ranges: Array.from(ranges, (range) => (Number.isFinite(range) ? shorten(range) : null)),
    too_close: [...ranges.keys()].filter((ray) => ranges[ray] === -Infinity),
  };
}

export function describeScan(scan: Scan): string {
  const returns = scan.ranges.filter(Number.isFinite).length;
  const range = rangeReading(scan);
  const reading = range === undefined ? '' : `, reading ${range.toFixed(3)} m`;
  return `${returns} returns from ${scan.ranges.length} beams${reading}`;
}

/** A line for each ray, under a heading. */
export function scanAsTable({ spec: { pattern }, ranges }: Scan): string {
  const describeRay = (ray: number): string =>
    isFan(pattern)
      ? (((pattern.angleMin + ray * pattern.angleIncrement) * 180) / Math.PI).toFixed(2).padStart(9)
      : `${Math.floor(ray / pattern.columns)}`.padStart(5) + `${ray % pattern.columns}`.padStart(7);
  const lines = Array.from(ranges, (range, ray) => {
    const metres = Number.isFinite(range) ? range.toFixed(3) : range > 0 ? 'inf' : '-inf';
    return `${describeRay(ray)} ${metres.padStart(8)}`;
  });
  return `# ${isFan(pattern) ? 'degrees' : 'row column'}   metres\n${lines.join('\n')}`;
}

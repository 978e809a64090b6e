// A scenario from above: its walls, and where the robots were and took themselves to be.
import { COLOURS } from '../../core/line-chart.js';
import { escapeMarkup } from '../../core/markup.js';
import { boundsOfWalls, widen } from '../../world/bounds.js';
import type { Verdict } from '../run/run-context.js';
import type { RobotTrace, Trace } from '../run/result.js';

export const RED = '#cf222e';
export const GREEN = '#1a7f37';
const MAX_LABELS = 12;
/** Of the picture's longer side. */
const [MARGIN, MARK, LETTER] = [0.04, 0.008, 0.022];

type Column = readonly (number | null)[];

/** A gap in either column lifts the pen. SVG's y runs down. */
function svgPath(xs: Column, ys: Column): string {
  const known = (i: number): boolean => typeof xs[i] === 'number' && typeof ys[i] === 'number';
  return xs
    .map((x, i) => (known(i) ? `${known(i - 1) ? 'L' : 'M'}${x} ${-Number(ys[i])}` : ''))
    .join('');
}

function stroke(path: string, colour: string, width: number, more = ''): string {
  return `<path d="${path}" stroke="${colour}" stroke-width="${width}" ${more}/>`;
}

function circle(x: number, y: number, radius: number, style: string, title: string): string {
  return `<circle cx="${x}" cy="${-y}" r="${radius}" ${style}><title>${escapeMarkup(title)}</title></circle>`;
}

function drawRobot(
  { name, radius, x, y, yaw, believedX, believedY, contacts }: RobotTrace,
  size: number,
  labelled: boolean,
): string[] {
  if (x.length === 0) return [];
  const [endX, endY, heading] = [x, y, yaw].map((column) => column[column.length - 1]);
  const nose = svgPath(
    [endX, endX + radius * Math.cos(heading)],
    [endY, endY + radius * Math.sin(heading)],
  );
  const label = `<text x="${endX}" y="${-endY - radius - MARK * size}" font-size="${LETTER * size}">${escapeMarkup(name)}</text>`;
  return [
    stroke(svgPath(x, y), COLOURS.blue, 2),
    stroke(svgPath(believedX, believedY), COLOURS.orange, 1.5, 'stroke-dasharray="5 4"'),
    circle(x[0], y[0], MARK * size, `fill="${COLOURS.blue}"`, `${name} started here`),
    circle(
      endX,
      endY,
      radius,
      `stroke="${COLOURS.blue}" fill="${COLOURS.blue}" fill-opacity="0.15"`,
      `${name} ended here`,
    ),
    stroke(nose, COLOURS.blue, 2),
    ...contacts.map((hit) =>
      circle(hit.x, hit.y, MARK * size, `fill="${RED}"`, `${name} touched this at ${hit.time} s`),
    ),
    labelled ? label : '',
  ];
}

export function drawMap({ walls, robots, bodies }: Trace, verdicts: readonly Verdict[]): string {
  const driven = robots.flatMap(({ x, y }) => x.flatMap((east, i) => [east, y[i], east, y[i]]));
  const tight = boundsOfWalls(Float64Array.from([...walls, ...driven]));
  const size = Math.max(tight.maxX - tight.minX, tight.maxY - tight.minY, 2);
  const { minX, minY, maxX, maxY } = widen(tight, MARGIN * size + (robots[0]?.radius ?? 0));
  let outline = '';
  for (let i = 0; i < walls.length; i += 4)
    outline += svgPath([walls[i], walls[i + 2]], [walls[i + 1], walls[i + 3]]);
  return [
    `<svg class="map" role="img" viewBox="${minX} ${-maxY} ${maxX - minX} ${maxY - minY}" fill="none">`,
    `<title>The paths, over ${(maxX - minX).toFixed(1)} by ${(maxY - minY).toFixed(1)} metres</title>`,
    stroke(outline, '#1f2328', 1.5),
    ...bodies.flatMap(({ name, radius, x, y }) => [
      stroke(svgPath(x, y), COLOURS.grey, 1, 'stroke-dasharray="2 3"'),
      circle(
        x.at(-1) ?? 0,
        y.at(-1) ?? 0,
        radius,
        `fill="${COLOURS.grey}" fill-opacity="0.3"`,
        name,
      ),
    ]),
    ...robots.flatMap((robot) =>
      drawRobot(robot, size, robots.length > 1 && robots.length <= MAX_LABELS),
    ),
    ...verdicts.map(({ place, passed, expected }) =>
      place
        ? circle(
            place.x,
            place.y,
            2 * MARK * size,
            `stroke="${passed ? GREEN : RED}" stroke-width="2"`,
            expected,
          )
        : '',
    ),
    '</svg>',
  ].join('');
}

import type { Pose2D } from '../math/pose.js';
import { FloorPlan } from './floor-plan.js';
import { cellAt, UNKNOWN } from './grid.js';
import type { WorldModel } from './world.js';

const MAX_COLUMNS = 76;
const MAX_LINES = 28;
/** A character is about twice as high as it is wide, so it shows two cells. */
const BLOCKS = ' ▄▀█';
const ARROWS = '>^<v';

/** A plan of the world in text, +x to the right and +y up. An arrow marks the robot. */
export function drawWorld({ walls, bounds, grid }: WorldModel, robot: Readonly<Pose2D>): string {
  const minX = Math.min(bounds.minX, robot.x);
  const minY = Math.min(bounds.minY, robot.y);
  const maxX = Math.max(bounds.maxX, robot.x);
  const maxY = Math.max(bounds.maxY, robot.y);
  const step = Math.max((maxX - minX) / (MAX_COLUMNS - 2), (maxY - minY) / (2 * MAX_LINES - 2));
  const plan = new FloorPlan(walls, { minX, minY, maxX, maxY }, step);
  const robotCell = plan.cellAt(robot.x, robot.y);

  const pickCharacter = (upper: number): string => {
    const lower = upper - plan.columns;
    if (robotCell === upper || robotCell === lower) {
      return ARROWS[Math.round(robot.yaw / (Math.PI / 2)) & 3];
    }
    const block = 2 * plan.walled[upper] + plan.walled[lower];
    const x = plan.cellX(upper);
    const y = plan.cellY(upper);
    const isUnknown =
      grid && x > minX && x < maxX && y > minY && y < maxY && cellAt(grid, x, y) === UNKNOWN;
    return block === 0 && isUnknown ? '·' : BLOCKS[block];
  };
  const lines: string[] = [];
  for (let row = plan.rows - 2; row > 0; row -= 2) {
    const cells = Array.from({ length: plan.columns - 2 }, (_, i) => row * plan.columns + 1 + i);
    lines.push(cells.map(pickCharacter).join('').trimEnd());
  }
  return lines.join('\n');
}

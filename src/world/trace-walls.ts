import { InputError, type SourceLocation } from '../core/errors.js';
import { cellCorner, isSolid, type OccupancyGrid, UNKNOWN } from './grid.js';

/** @limit Maps: Walls in a map's outline. */
const MAX_WALLS = 2_000_000;

const NO_RUN = -1;

/**
 * The boundary between solid and other cells, as x1, y1, x2, y2 in the world frame. Each wall is as
 * long as it can be. Ends are computed from whole cell numbers, so walls that share a corner hold
 * the same bits for it and nothing slips between them.
 *
 * @param source The map's file, to name if it has too many walls.
 */
export function traceWalls(grid: OccupancyGrid, source?: SourceLocation): Float64Array {
  const { width, height, cells } = grid;
  const walls: number[] = [];
  const addWall = (column1: number, row1: number, column2: number, row2: number): void => {
    if (walls.length === 4 * MAX_WALLS) {
      throw new InputError(
        `The map's outline has more than ${MAX_WALLS} walls, which is the limit.`,
        'Remove speckle or dithering from the image, or crop it.',
        source,
      );
    }
    walls.push(...cellCorner(grid, column1, row1), ...cellCorner(grid, column2, row2));
  };

  const offMap = Number(isSolid(grid, UNKNOWN));
  const solidBelow = new Uint8Array(width + 1).fill(offMap);
  /** For each vertical grid line, the row at which its unfinished wall began. */
  const startRows = new Int32Array(width + 1).fill(NO_RUN);
  // One row and one column past the map close the walls that reach its edge.
  for (let row = 0; row <= height; row++) {
    let startColumn = NO_RUN;
    let solidLeft = offMap;
    for (let column = 0; column <= width; column++) {
      const onMap = row < height && column < width;
      const solid = onMap ? (isSolid(grid, cells[row * width + column]) ? 1 : 0) : offMap;
      if (solid !== solidBelow[column]) {
        if (startColumn === NO_RUN) startColumn = column;
      } else if (startColumn !== NO_RUN) {
        addWall(startColumn, row, column, row);
        startColumn = NO_RUN;
      }
      if (solid !== solidLeft) {
        if (startRows[column] === NO_RUN) startRows[column] = row;
      } else if (startRows[column] !== NO_RUN) {
        addWall(column, startRows[column], column, row);
        startRows[column] = NO_RUN;
      }
      solidBelow[column] = solidLeft = solid;
    }
  }
  return new Float64Array(walls);
}

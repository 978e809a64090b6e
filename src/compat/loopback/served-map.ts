import { Failure, errorMessage } from '../../core/errors.js';
import { readPlanarPose } from '../../runtime/blank-messages.js';
import type { OccupancyGridMessage } from '../../runtime/messages.js';
import { OCCUPIED } from '../../world/grid.js';
import { traceWalls } from '../../world/trace-walls.js';
import { type Scene, WALL_HEIGHT } from '../../world/scene.js';
import type { LoopbackContext } from './parameters.js';

const RETRY_SECONDS = 0.5;
/** The least cell value that stops a ray in nav2_loopback_sim. */
const LEAST_SOLID = 60;

function traceServedMap({ info, data }: OccupancyGridMessage, context: LoopbackContext): Scene {
  const { width, height, resolution } = info;
  const { map_service: file, unknown_is_solid: unknownIsSolid, wall_height } = context.parameters;
  if (data.length !== width * height || !(resolution > 0)) {
    throw new Failure(
      `The map has ${data.length} cells of ${resolution} m, but says it is ${width} x ${height}.`,
      'Check the node that serves it.',
    );
  }
  const cells = Int8Array.from(data, (cell) => (cell >= LEAST_SOLID ? OCCUPIED : cell));
  // Nav2 ignores the origin's yaw, so the world must as well.
  const origin = { ...readPlanarPose(info.origin), yaw: 0 };
  const walls = traceWalls({ width, height, resolution, origin, cells, unknownIsSolid }, { file });
  return { walls, wallHeight: wall_height || WALL_HEIGHT };
}

/** Asks map_server until it has a map, which it has not before it is active. */
export function awaitServedMap(context: LoopbackContext, use: (scene: Scene) => void): void {
  const service = context.parameters.map_service;
  let busy = false;
  const ask = async (): Promise<void> => {
    if (busy) return;
    busy = true;
    const answer = await context.call(service, 'nav_msgs/srv/GetMap', {}).catch(() => undefined);
    if (!answer || answer.map.data.length === 0) return void (busy = false);
    try {
      use(traceServedMap(answer.map, context));
      const { width, height } = answer.map.info;
      context.log.info(`The world is now the map of ${service}, of ${width} x ${height} cells.`);
    } catch (error) {
      context.log.error(`Cannot use the map of ${service}. ${errorMessage(error)}`);
    }
  };
  void ask();
  context.poll(RETRY_SECONDS, () => void ask());
}

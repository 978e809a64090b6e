import { z } from 'zod';
import { between, flag, numeric } from '../../core/schema.js';
import { MAP_MODES } from '../../world/occupancy.js';

/** Metres. Wide enough for UTM coordinates. */
const MAX_ORIGIN = 1e7;

const poseNumber = between(-MAX_ORIGIN, MAX_ORIGIN);
const POSE = 'a list of [x, y, yaw]';
const threshold = numeric(z.number());

/** The YAML file of a map_server map. Like map_server, it ignores other keys. */
export const mapFileSchema = z
  .object({
    image: z
      .string({ error: "the path of the map's image" })
      .min(1)
      .describe("The image's path: absolute, or from this file's folder."),
    resolution: between(1e-4, 1000).describe('Metres per cell.'),
    origin: z
      .array(poseNumber, POSE)
      .length(3, POSE)
      .describe("The pose of the image's lower left corner: metres, and radians."),
    occupied_thresh: threshold.describe('A cell this likely to be occupied, or more, is.'),
    free_thresh: threshold.describe('A cell this likely to be occupied, or less, is free.'),
    negate: z
      .union([flag, numeric(z.int())], { error: '0 or 1' })
      .transform(Boolean)
      .describe('Whether white is occupied and black is free.'),
    mode: z
      .preprocess(
        (mode) => (typeof mode === 'string' ? mode.toLowerCase() : mode),
        z.enum(MAP_MODES),
      )
      .default('trinary')
      .describe(
        'Greys between the thresholds are unknown with trinary, and 0 to 100 with scale. With raw, a grey of up to 100 is the occupancy itself.',
      ),
  })
  .meta({ title: 'map_server map' });

import { z } from 'zod';
import { anglesFrom, coordinate, inRadians } from '../core/schema.js';
import type { Pose2D } from '../math/pose.js';

/** The name of one of the world's poses, or a pose. With no yaw given, `yaw` is 0 and `hasYaw` false. */
export type Place = string | Readonly<Pose2D & { hasYaw: boolean }>;

const PLACE = "[x, y], [x, y, yaw] or the name of one of the world's poses";

export const placeSchema: z.ZodType<Place> = z
  .union([z.string().min(1, PLACE), z.array(coordinate).min(2, PLACE).max(3, PLACE)], PLACE)
  .refine(
    (place) => typeof place === 'string' || anglesFrom(2)(place),
    `a pose with its yaw ${inRadians}`,
  )
  .transform((place) =>
    typeof place === 'string'
      ? place
      : { x: place[0], y: place[1], yaw: place.at(2) ?? 0, hasYaw: place.length > 2 },
  );

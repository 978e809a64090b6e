// The keys of a world file that say how it looks, and where on Earth it is.
import { z } from 'zod';
import { between, block, coordinate, namedList, path, size, whole } from '../../core/schema.js';
import type { Lighting } from '../../model/appearance.js';

const colour = namedList(between(0, 1), 'red, green, blue');
const vector = namedList(coordinate, 'x, y, z');

export const materialSchema = block({
  color: colour.optional().describe('From 0 to 1. It multiplies the texture.'),
  texture: path
    .optional()
    .describe("A PNG or JPEG image, from this file's folder. It covers each side of a box."),
  emissive: colour.optional().describe('What it adds, whatever the light.'),
  intensity: between(0, 1e6).optional().describe('What a lidar reports for a return from it.'),
  label: whole(0, 255).optional().describe('Its value in a segmentation image.'),
}).describe("How it looks to cameras and lidars. By default, as its mesh's file says, or grey.");

export const appearanceKeys = {
  lighting: block({
    ambient: colour.optional().describe('The light that all surfaces get.'),
    background: colour.optional().describe('What a camera sees where there is nothing.'),
    lights: z
      .array(
        block({
          color: colour.default([1, 1, 1]),
          position: vector.optional().describe('Without it, the light is a sun.'),
          direction: vector
            .optional()
            .describe('The way that a sun or a spot shines. By default, down.'),
          range: size.optional().describe('Metres, beyond which it gives no light.'),
          attenuation: namedList(between(0, 1000), 'a, b, c')
            .optional()
            .describe('At a distance d it is 1 / (a + b d + c d²) as bright.'),
          cone: between(0, 6.3, 'radians').optional().describe('Makes it a spot, this wide.'),
        }),
      )
      .optional()
      .describe('They cast no shadows. By default, one sun.'),
  })
    .nullish()
    .describe('For cameras. By default, that of an SDF world among the objects.'),
  origin: block({
    latitude: between(-90, 90, 'degrees'),
    longitude: between(-180, 180, 'degrees'),
    elevation: coordinate.default(0).describe('Metres above the WGS 84 ellipsoid.'),
    heading: between(-6.3, 6.3, 'radians')
      .default(0)
      .describe("Counter-clockwise from east to the world's +x."),
  })
    .nullish()
    .describe(
      "Where on Earth the world's origin is, for GNSS. By default, an SDF world's, or else 0, 0.",
    ),
};

export function readLightingKeys({
  lights,
  ...rest
}: NonNullable<z.output<typeof appearanceKeys.lighting>>): Lighting {
  return { ...rest, lights: lights?.map(({ color, ...light }) => ({ ...light, colour: color })) };
}

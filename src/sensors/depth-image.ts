import { type PinholePattern, type RayPattern } from '../model/ray-pattern.js';
import { rayDirections } from '../raycast/pattern.js';
import type { Scan } from './range-sensor.js';

/** sensor_msgs/Image without its header. */
export interface PackedImage {
  height: number;
  width: number;
  encoding: string;
  is_bigendian: number;
  step: number;
  data: Uint8Array;
}

/** sensor_msgs/CameraInfo without its header. */
export interface CameraIntrinsics {
  height: number;
  width: number;
  distortion_model: string;
  d: Float64Array;
  k: Float64Array;
  r: Float64Array;
  p: Float64Array;
  binning_x: number;
  binning_y: number;
  roi: { x_offset: number; y_offset: number; height: number; width: number; do_rectify: boolean };
}

/** Turns the sensor's frame into its images' optical frame: z ahead, x to the right, y down. */
export const OPTICAL_ROTATION = { x: -0.5, y: 0.5, z: -0.5, w: 0.5 } as const;

function requirePinhole(pattern: RayPattern): PinholePattern {
  if (pattern.model === 'pinhole') return pattern;
  throw new TypeError('Only a pinhole pattern makes an image.');
}

export function cameraIntrinsics(pattern: RayPattern): CameraIntrinsics {
  const { rows: height, columns: width, fx, fy, cx, cy } = requirePinhole(pattern);
  return {
    height,
    width,
    distortion_model: 'plumb_bob',
    d: new Float64Array(5),
    k: Float64Array.of(fx, 0, cx, 0, fy, cy, 0, 0, 1),
    r: Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1),
    p: Float64Array.of(fx, 0, cx, 0, 0, fy, cy, 0, 0, 0, 1, 0),
    binning_x: 0,
    binning_y: 0,
    roi: { x_offset: 0, y_offset: 0, height: 0, width: 0, do_rectify: false },
  };
}

/** Returns the function that packs a camera's latest colours or labels, in bytes that it reuses. */
export function imagePacker(
  { spec, camera }: Scan,
  encoding: 'rgb8' | 'mono16',
): () => PackedImage {
  if (!camera) throw new TypeError('This sensor has no image among its outputs.');
  const { rows: height, columns: width } = spec.pattern;
  const isColour = encoding === 'rgb8';
  const step = (isColour ? 3 : 2) * width;
  const image: PackedImage = {
    height,
    width,
    encoding,
    is_bigendian: 0,
    step,
    data: new Uint8Array(),
  };
  return () => {
    const { buffer } = isColour ? camera.colours() : camera.labels();
    if (image.data.buffer !== buffer) image.data = new Uint8Array(buffer);
    return image;
  };
}

/** Packs a camera's latest scan as metres along the optical axis (REP 118), keeping ±Inf. */
export class DepthPacker {
  readonly cameraInfo: CameraIntrinsics;
  readonly #ranges: Float32Array;
  /** The cosine of each ray's angle to the axis. */
  readonly #ahead: Float32Array;
  readonly #depths: Float32Array;
  readonly #image: PackedImage;

  constructor({ spec, ranges }: Scan) {
    const { rows: height, columns: width } = requirePinhole(spec.pattern);
    const directions = rayDirections(spec.pattern);
    this.#ranges = ranges;
    this.#ahead = ranges.map((_, ray) => directions[3 * ray]);
    this.#depths = new Float32Array(ranges.length);
    const data = new Uint8Array(this.#depths.buffer);
    this.#image = { height, width, encoding: '32FC1', is_bigendian: 0, step: 4 * width, data };
    this.cameraInfo = cameraIntrinsics(spec.pattern);
  }

  /** The result and its bytes are overwritten by the next call. */
  pack(): PackedImage {
    const ranges = this.#ranges;
    const ahead = this.#ahead;
    const depths = this.#depths;
    for (let ray = 0; ray < ranges.length; ray++) depths[ray] = ranges[ray] * ahead[ray];
    return this.#image;
  }
}

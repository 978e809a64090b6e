import type { Pose2D } from '../../src/cockpit/protocol.js';
import { type Camera, toScreen } from './camera.js';
import type { Palette } from './palette.js';

export interface Stroke {
  /** In pixels, as is `dash`. */
  readonly width?: number;
  readonly alpha?: number;
  readonly dash?: readonly number[];
}

export const ORIGIN: Pose2D = { x: 0, y: 0, yaw: 0 };

/** Adds a line through x, y pairs. */
export function trace(path: CanvasPath, points: ArrayLike<number>): void {
  if (points.length > 0) path.moveTo(points[0], points[1]);
  for (let i = 2; i < points.length; i += 2) path.lineTo(points[i], points[i + 1]);
}

/** Draws in metres at any pose, with lines whose width is in pixels. */
export class Pen {
  readonly context: CanvasRenderingContext2D;
  readonly camera: Camera;
  readonly palette: Palette;
  readonly #density = devicePixelRatio;
  /** Pixels to one unit of the frame that is in use. */
  #unit = 1;

  /** Gives the canvas the camera's size. */
  constructor(canvas: HTMLCanvasElement, camera: Camera, palette: Palette) {
    const width = Math.round(camera.width * this.#density);
    const height = Math.round(camera.height * this.#density);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    this.context = canvas.getContext('2d', { alpha: false }) as CanvasRenderingContext2D;
    this.context.lineJoin = this.context.lineCap = 'round';
    this.camera = camera;
    this.palette = palette;
  }

  /** Starts a path in the frame at `pose`. With a `unit` of 1, its lengths are pixels. */
  at(pose: Pose2D, unit = this.camera.scale): CanvasRenderingContext2D {
    const { x, y } = toScreen(this.camera, pose);
    const density = this.#density;
    const cos = Math.cos(pose.yaw) * unit * density;
    const sin = Math.sin(pose.yaw) * unit * density;
    this.context.setTransform(cos, -sin, -sin, -cos, x * density, y * density);
    return this.#begin(unit);
  }

  /** Starts a path in the canvas's own CSS pixels. */
  onScreen(): CanvasRenderingContext2D {
    this.context.setTransform(this.#density, 0, 0, this.#density, 0, 0);
    return this.#begin(1);
  }

  fill(colour: string, alpha = 1): void {
    this.context.fillStyle = colour;
    this.context.globalAlpha = alpha;
    this.context.fill();
  }

  stroke(colour: string, { width = 1.5, alpha = 1, dash = [] }: Stroke = {}): void {
    const { context } = this;
    context.strokeStyle = colour;
    context.globalAlpha = alpha;
    context.lineWidth = width / this.#unit;
    context.setLineDash(dash.map((length) => length / this.#unit));
    context.stroke();
  }

  #begin(unit: number): CanvasRenderingContext2D {
    this.#unit = unit;
    this.context.globalAlpha = 1;
    this.context.beginPath();
    return this.context;
  }
}

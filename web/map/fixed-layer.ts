// What seldom changes, drawn once onto a sheet that is larger than the view.
import type { Slots } from '../../src/cockpit/protocol.js';
import { type Camera, toScreen } from './camera.js';
import { drawGridMap, type GridPicture, pictureGrid } from './draw-grid-map.js';
import { drawFloor, drawWalls, type Floorplan } from './draw-scene.js';
import type { Palette } from './palette.js';
import { Pen } from './pen.js';

/** Pixels that the view can move before the sheet is drawn again. */
const MARGIN = 192;
/** A sheet that takes longer is stretched during a zoom, and drawn again once that has settled. */
const QUICK_MS = 10;
const SETTLE_MS = 150;

interface Sheet {
  readonly camera: Camera;
  readonly palette: Palette;
  readonly plan: Floorplan | undefined;
  readonly map: Slots['map'] | undefined;
  readonly tookMs: number;
}

export class FixedLayer {
  readonly #canvas = document.createElement('canvas');
  readonly #repaint: () => void;
  #sheet: Sheet | undefined;
  #grid: GridPicture | undefined;
  #lastScale = 0;
  #zoomedAt = 0;

  constructor(repaint: () => void) {
    this.#repaint = repaint;
  }

  draw(pen: Pen, plan: Floorplan | undefined, map: Slots['map'] | undefined): void {
    const { camera, palette } = pen;
    if (camera.scale !== this.#lastScale) this.#zoomedAt = performance.now();
    this.#lastScale = camera.scale;

    let sheet = this.#sheet;
    if (!sheet || sheet.plan !== plan || sheet.map !== map || sheet.palette !== palette) {
      sheet = this.#redraw(pen, plan, map);
    } else if (!covers(sheet.camera, camera)) {
      const zooming = performance.now() - this.#zoomedAt < SETTLE_MS;
      if (zooming && sheet.tookMs > QUICK_MS) this.#repaint();
      else sheet = this.#redraw(pen, plan, map);
    }

    const stretch = camera.scale / sheet.camera.scale;
    if (!covers(sheet.camera, camera)) {
      pen.onScreen().rect(0, 0, camera.width, camera.height);
      pen.fill(palette.backdrop);
    }
    const context = pen.onScreen();
    const centre = toScreen(camera, sheet.camera);
    const [width, height] = [this.#canvas.width * stretch, this.#canvas.height * stretch];
    // On whole pixels, since anything else blurs.
    const left = Math.round(centre.x * devicePixelRatio - width / 2);
    const top = Math.round(centre.y * devicePixelRatio - height / 2);
    context.resetTransform();
    context.drawImage(this.#canvas, left, top, width, height);
  }

  #redraw(view: Pen, plan: Floorplan | undefined, map: Slots['map'] | undefined): Sheet {
    const { palette } = view;
    if (!map) this.#grid = undefined;
    else if (this.#grid?.map !== map || this.#grid.palette !== palette) {
      this.#grid = pictureGrid(map, palette);
    }
    const start = performance.now();
    const { width, height } = view.camera;
    const camera = { ...view.camera, width: width + 2 * MARGIN, height: height + 2 * MARGIN };
    const pen = new Pen(this.#canvas, camera, palette);
    drawFloor(pen, plan);
    if (plan) drawWalls(pen, plan);
    if (this.#grid) drawGridMap(pen, this.#grid);
    return (this.#sheet = { camera, palette, plan, map, tookMs: performance.now() - start });
  }
}

function covers(sheet: Camera, view: Camera): boolean {
  return (
    sheet.scale === view.scale &&
    sheet.width === view.width + 2 * MARGIN &&
    sheet.height === view.height + 2 * MARGIN &&
    Math.max(Math.abs(sheet.x - view.x), Math.abs(sheet.y - view.y)) * view.scale < MARGIN - 1
  );
}

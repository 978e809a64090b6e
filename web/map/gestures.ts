// What pointers do on the map: pan, pinch, pick, drag, turn and place.
import type { Pose2D } from '../../src/cockpit/protocol.js';
import type { Cockpit } from '../state/cockpit.js';
import type { PlacedBody } from '../state/slots.js';
import { type Camera, distance, type Point, toScreen, toWorld } from './camera.js';
import { turnHandle, missBy } from './footprint.js';

/** Pixels that a press may wander and still be a click. */
const SLOP = 5;
/** Pixels by which a press may miss. */
const REACH = { mouse: 5, touch: 14 };

/** A pose that is being chosen: a body's next, or else the tool's. */
export interface Draft {
  readonly pose: Pose2D;
  readonly body?: PlacedBody;
}

export interface Viewport {
  readonly camera: Camera;
  pan(right: number, down: number): void;
  zoom(factor: number, about?: Point): void;
}

interface Press {
  readonly start: Point;
  moved: boolean;
  /** In pixels. */
  drag(to: Point, from: Point): void;
  finish(moved: boolean): void;
}

function bearing(from: Point, to: Point): number {
  return Math.atan2(to.y - from.y, to.x - from.x);
}

function eventPixel({ offsetX, offsetY }: MouseEvent): Point {
  return { x: offsetX, y: offsetY };
}

export class Gestures {
  draft: Draft | undefined;
  readonly #cockpit: Cockpit;
  readonly #viewport: Viewport;
  readonly #pointers = new Map<number, Point>();
  #press: Press | undefined;

  constructor(canvas: HTMLCanvasElement, cockpit: Cockpit, viewport: Viewport) {
    this.#cockpit = cockpit;
    this.#viewport = viewport;
    canvas.addEventListener('pointerdown', (event) => {
      if (event.button > 1) return;
      canvas.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, eventPixel(event));
      this.cancel();
      if (this.#pointers.size > 1) return;
      this.#press = { start: eventPixel(event), moved: false, ...this.#begin(event) };
    });
    canvas.addEventListener('pointermove', (event) => {
      if (this.#pointers.has(event.pointerId)) this.#move(event);
      else canvas.style.cursor = this.#cursorFor(event);
    });
    canvas.addEventListener('pointerup', (event) => {
      this.#pointers.delete(event.pointerId);
      this.#press?.finish(this.#press.moved);
      this.cancel();
    });
    canvas.addEventListener('pointercancel', (event) => {
      this.#pointers.delete(event.pointerId);
      this.cancel();
    });
    const onWheel = (event: WheelEvent): void => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      // A pinch on a touchpad comes as small turns of the wheel, with Ctrl.
      const exponent = -pixels * (event.ctrlKey ? 0.01 : 0.002);
      viewport.zoom(Math.exp(Math.max(-0.5, Math.min(exponent, 0.5))), eventPixel(event));
    };
    canvas.addEventListener('wheel', onWheel, { passive: false });
  }

  get isPressed(): boolean {
    return this.#press !== undefined;
  }

  cancel(): void {
    this.#press = undefined;
    this.#propose(undefined);
  }

  #propose(draft: Draft | undefined): void {
    this.draft = draft;
    this.#cockpit.repaint();
  }

  #move(event: PointerEvent): void {
    const to = eventPixel(event);
    const from = this.#pointers.get(event.pointerId) ?? to;
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    const press = this.#press;
    if (press && !press.moved && distance(press.start, to) < SLOP) return;
    this.#pointers.set(event.pointerId, to);
    if (other) {
      this.#viewport.zoom(Math.max(distance(to, other), 1) / Math.max(distance(from, other), 1), {
        x: (from.x + other.x) / 2,
        y: (from.y + other.y) / 2,
      });
      if (!this.#cockpit.view.follow) this.#viewport.pan((to.x - from.x) / 2, (to.y - from.y) / 2);
    } else if (press) {
      press.moved = true;
      press.drag(to, from);
    }
  }

  #begin(event: PointerEvent): Pick<Press, 'drag' | 'finish'> {
    const cockpit = this.#cockpit;
    const inWorld = (pixel: Point): Point => toWorld(this.#viewport.camera, pixel);
    const start = inWorld(eventPixel(event));
    const pan: Press['drag'] = (to, from) => this.#viewport.pan(to.x - from.x, to.y - from.y);
    if (event.button === 1) return { drag: pan, finish: () => undefined };

    if (cockpit.view.tool !== 'select') {
      const robot = cockpit.view.tool === 'goal' && cockpit.bodyNamed(cockpit.view.robot);
      this.#propose({ pose: { ...start, yaw: robot ? bearing(robot.pose, start) : 0 } });
      return {
        drag: (to) => this.#propose({ pose: { ...start, yaw: bearing(start, inWorld(to)) } }),
        finish: () => this.draft && void cockpit.place(this.draft.pose),
      };
    }

    const turned = this.#handleAt(event);
    const body = turned ?? this.#bodyAt(event);
    if (!body || !cockpit.canEdit) {
      return { drag: pan, finish: (moved) => moved || cockpit.pick(body?.name) };
    }
    const { x, y, yaw } = body.pose;
    return {
      drag: (to) => {
        const end = inWorld(to);
        const pose =
          turned || event.shiftKey
            ? { x, y, yaw: bearing(body.pose, end) }
            : { x: x + end.x - start.x, y: y + end.y - start.y, yaw };
        this.#propose({ body, pose });
      },
      finish: () => {
        cockpit.pick(body.name);
        if (this.draft) void cockpit.ask({ type: 'move', name: body.name, pose: this.draft.pose });
      },
    };
  }

  #cursorFor(event: PointerEvent): string {
    if (this.#cockpit.view.tool !== 'select') return 'crosshair';
    if (this.#handleAt(event)) return 'alias';
    if (!this.#bodyAt(event)) return 'grab';
    return this.#cockpit.canEdit ? 'move' : 'pointer';
  }

  #pointerReach({ pointerType }: PointerEvent): number {
    return pointerType === 'touch' ? REACH.touch : REACH.mouse;
  }

  /** The selected body, if the pointer is on its handle. */
  #handleAt(event: PointerEvent): PlacedBody | undefined {
    const body = this.#cockpit.bodyNamed(this.#cockpit.view.selected);
    if (!body || !this.#cockpit.canEdit) return undefined;
    const miss = distance(turnHandle(this.#viewport.camera, body), eventPixel(event));
    return miss <= 6 + this.#pointerReach(event) ? body : undefined;
  }

  /** The smallest that is under the pointer, so that a large one hides none. */
  #bodyAt(event: PointerEvent): PlacedBody | undefined {
    const { camera } = this.#viewport;
    const offCentre = (body: PlacedBody): number =>
      distance(toScreen(camera, body.pose), eventPixel(event));
    return this.#cockpit.bodies
      .filter((body) => missBy(camera, body, eventPixel(event)) <= this.#pointerReach(event))
      .sort((a, b) => a.form.radius - b.form.radius || offCentre(a) - offCentre(b))[0];
  }
}

// Robots, obstacles and docks, and the marks that are laid on them.
import type { Pose2D } from '../../src/cockpit/protocol.js';
import type { PlacedBody } from '../state/slots.js';
import { drawnRadius, screenFootprint, HANDLE_GAP } from './footprint.js';
import { type Pen, trace } from './pen.js';

const TURN = 2 * Math.PI;

function traceBody(pen: Pen, body: PlacedBody): void {
  const footprint = screenFootprint(pen.camera, body);
  if (!footprint) return pen.at(body.pose, 1).arc(0, 0, drawnRadius(pen.camera, body), 0, TURN);
  const path = pen.at(body.pose);
  for (const { points } of footprint.chains) trace(path, points);
}

function drawHeading(pen: Pen, body: PlacedBody, colour: string): void {
  const size = Math.min(0.62 * drawnRadius(pen.camera, body), 22);
  trace(pen.at(body.pose, size), [1, 0, -0.7, 0.75, -0.3, 0, -0.7, -0.75]);
  pen.fill(colour);
}

export function drawObstacle(pen: Pen, body: PlacedBody): void {
  const colour = body.category === 'human' ? pen.palette.human : pen.palette.obstacle;
  traceBody(pen, body);
  pen.fill(colour, 0.3);
  pen.stroke(colour);
  if (body.category === 'human') drawHeading(pen, body, colour);
}

export function drawRobot(pen: Pen, body: PlacedBody, picked: boolean, touching: boolean): void {
  const { palette } = pen;
  if (picked || touching) {
    pen.at(body.pose, 1).arc(0, 0, drawnRadius(pen.camera, body) + 7, 0, TURN);
    pen.fill(touching ? palette.error : palette.truth, touching ? 0.35 : 0.16);
  }
  traceBody(pen, body);
  pen.stroke(palette.floor, { width: 3 });
  pen.fill(picked ? palette.truth : palette.robot);
  drawHeading(pen, body, palette.floor);
}

/** Where a body is believed to be, or is about to be put. */
export function drawGhost(pen: Pen, body: PlacedBody, colour: string): void {
  traceBody(pen, body);
  pen.fill(colour, 0.14);
  pen.stroke(colour);
  drawHeading(pen, body, colour);
}

export function drawHandle(pen: Pen, body: PlacedBody): void {
  const radius = drawnRadius(pen.camera, body);
  const { truth, surface } = pen.palette;
  pen.at(body.pose, 1).arc(0, 0, radius + HANDLE_GAP, 0, TURN);
  pen.stroke(truth, { width: 1, alpha: 0.7, dash: [3, 4] });
  pen.at(body.pose, 1).arc(radius + HANDLE_GAP, 0, 5.5, 0, TURN);
  pen.fill(surface);
  pen.stroke(truth, { width: 2 });
}

export function drawDock(pen: Pen, pose: Pose2D): void {
  const size = Math.max(0.25 * pen.camera.scale, 8);
  pen.at(pose, size).roundRect(-1, -1, 2, 2, 0.35);
  pen.fill(pen.palette.dock, 0.14);
  pen.stroke(pen.palette.dock, { width: 1 });
  trace(pen.at(pose, size), [1, -0.7, 1, 0.7]);
  pen.stroke(pen.palette.dock, { width: 3 });
  const bolt = [0.15, 0.65, -0.4, -0.1, -0.05, -0.1, -0.15, -0.65, 0.4, 0.1, 0.05, 0.1];
  trace(pen.at({ ...pose, yaw: 0 }, size), bolt);
  pen.fill(pen.palette.dock);
}

/** A place and a heading: a goal, or where something is about to be added. */
export function drawTarget(pen: Pen, pose: Pose2D, colour: string): void {
  pen.at(pose, 1).arc(0, 0, 8, 0, TURN);
  pen.fill(colour, 0.2);
  trace(pen.context, [8, 0, 28, 0]);
  trace(pen.context, [22, 5, 28, 0, 22, -5]);
  pen.stroke(colour, { width: 2 });
}

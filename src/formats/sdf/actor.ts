// <actor>: a body that follows a script.
import type { SourceLocation } from '../../core/errors.js';
import { compose, IDENTITY, poseFromTransform, type Transform } from '../../math/transform.js';
import { USUAL_GAIT } from '../../world/motion/itinerary.js';
import { trajectoryMotion } from '../../world/motion/trajectory.js';
import { MAX_WAYPOINTS } from '../../world/motion/waypoints.js';
import { findPreset, presetMesh } from '../../world/obstacle-presets.js';
import type { Obstacle } from '../../world/population.js';
import type { Mesh } from '../../model/shapes.js';
import { posed } from '../../world/tilt.js';
import { refuseOver } from '../mesh/parts.js';
import { trianglesShape } from '../world/write-world-file.js';
import type { XmlElement } from '../xml/xml-file.js';
import { readPose } from './pose.js';

/** Metres. A skin's origin is at its hips or its feet, so one that is lower stands on the floor. */
const [HIGHEST_ON_FLOOR, HIP_HEIGHT] = [1.5, 1];

export interface Actor {
  readonly name: string;
  /** Of its links. Our person stands in for a skin, whose skeleton we do not animate. */
  readonly mesh?: Mesh;
  /** At least one, in the frame of its file. */
  readonly waypoints: readonly { readonly time: number; readonly pose: Transform }[];
  readonly loops: boolean;
  readonly namedAt: SourceLocation;
}

function readSeconds(element?: XmlElement): number {
  const [seconds] = element?.numbers(1) ?? [0];
  if (element && seconds < 0) throw element.refuse('must not be negative', 'Correct it.');
  return seconds;
}

/**
 * A script's trajectories follow one another, and each counts its time from 0.
 * @param origin What its waypoints are relative to.
 * @param own Where an actor with no waypoints stands.
 */
export function readScript(
  actor: XmlElement,
  origin: Transform,
  own: Transform,
): Pick<Actor, 'waypoints' | 'loops'> {
  const script = actor.child('script');
  const rank = (trajectory: XmlElement): number => Number(trajectory.attribute('id')) || 0;
  const waypoints: Actor['waypoints'][number][] = [];
  for (const trajectory of script?.children('trajectory').sort((a, b) => rank(a) - rank(b)) ?? []) {
    const listed = trajectory.children('waypoint');
    refuseOver(waypoints.length + listed.length, MAX_WAYPOINTS, 'waypoints', trajectory.location);
    const begins = waypoints.at(-1)?.time ?? readSeconds(script?.child('delay_start'));
    const timed = listed.map((waypoint) => ({
      time: begins + readSeconds(waypoint.child('time')),
      pose: compose(origin, readPose(waypoint.child('pose'))),
    }));
    waypoints.push(...timed.sort((a, b) => a.time - b.time));
  }
  if (waypoints.length === 0) waypoints.push({ time: 0, pose: own });
  const starts = script?.child('auto_start')?.flag() ?? true;
  return {
    waypoints: starts ? waypoints : waypoints.slice(0, 1),
    loops: script?.child('loop')?.flag() ?? true,
  };
}

export function freeName(wanted: string, taken: Set<string>): string {
  const stem = wanted
    .replace(/[\W_]+/g, '_')
    .replace(/^(?=\d|$)/, 'actor_')
    .slice(0, 90);
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem.replace(/_$/, '')}_${number}`;
  taken.add(name);
  return name;
}

/**
 * It keeps the height and the tilt of its first waypoint.
 * @param taken The names in use, to which its own is added.
 * @param floor The height of the world's.
 * @param frame Where its file is placed.
 */
export function actorObstacle(
  actor: Actor,
  taken: Set<string>,
  floor = 0,
  frame = IDENTITY,
): Obstacle {
  const { mesh, loops, namedAt } = actor;
  const points = actor.waypoints.map(({ time, pose }) => ({
    time,
    ...poseFromTransform(compose(frame, pose)),
  }));
  const [start] = points;
  const feet = start.z - floor < HIGHEST_ON_FLOOR ? floor : start.z - HIP_HEIGHT;
  const gait = (mesh ? undefined : findPreset('person').gait) ?? USUAL_GAIT;
  const moves = points.length > 1;
  const motion = {
    type: 'trajectory',
    points: points.map(({ time, x, y, yaw }) => [time, x, y, yaw]),
    repeat: loops ? 'loop' : 'once',
  };
  const shape = mesh ? trianglesShape(mesh) : { type: 'person' };
  const tags = ['actor'];
  return {
    name: freeName(actor.name, taken),
    category: mesh ? 'dynamic_object' : 'human',
    tags,
    ...(mesh
      ? posed(mesh, start)
      : posed(presetMesh('person'), { ...start, z: feet, roll: 0, pitch: 0 })),
    gait,
    motion: moves ? trajectoryMotion(points, loops, gait) : undefined,
    written: shape && { entry: { ...shape, tags, ...(moves && { motion }) }, takesAt: true },
    listed: true,
    namedAt,
  };
}

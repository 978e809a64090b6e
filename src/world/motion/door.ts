import type { Pose2D } from '../../math/pose.js';

/** A leaf that lies along its own +x, from its origin. Metres, radians and seconds. */
export interface DoorPlan {
  readonly shut: Readonly<Pose2D>;
  readonly width: number;
  /** To open, it turns this far about its origin, and moves this far along its own x. */
  readonly swing: number;
  readonly slide: number;
  /** From shut to open. */
  readonly duration: number;
  readonly startsOpen: boolean;
  /** How far open it begins, from 0 to 1, if it is on its way. */
  readonly ajar?: number;
  /** How long it stays open, and shut, by itself. */
  readonly timer?: { readonly open: number; readonly shut: number };
  /** It opens for a robot this near the middle of the doorway, and until `hold` after it has gone. */
  readonly sensor?: { readonly range: number; readonly hold: number };
}

/** @param share 0 for shut, to 1 for open. */
export function placeDoor({ shut, swing, slide }: DoorPlan, share: number, out: Pose2D): Pose2D {
  out.x = shut.x + share * slide * Math.cos(shut.yaw);
  out.y = shut.y + share * slide * Math.sin(shut.yaw);
  out.yaw = shut.yaw + share * swing;
  return out;
}

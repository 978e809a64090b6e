// How things were described, kept so that a running world can be written down again.
import type { Transform } from '../math/transform.js';

/** An item of a world file's list. Its paths are absolute. */
export type Entry = Readonly<Record<string, unknown>>;

/** What a fixed world was made of, besides its room and the walls that were added. */
export interface WorldEntries {
  /** The map's YAML file. */
  readonly map?: string;
  /** How many of the world's walls, from the first, are the map's or go round the room. */
  readonly givenWalls: number;
  readonly floor: boolean;
  readonly objects?: readonly Entry[];
  readonly docks?: readonly Entry[];
}

export interface PropEntry {
  readonly entry: Entry;
  /** Where the frame that the entry's `pose` places lies in the prop's own, if elsewhere. */
  readonly offset?: Transform;
  /** Whether `at` places the prop's own frame. */
  readonly takesAt: boolean;
}

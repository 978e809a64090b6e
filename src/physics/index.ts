import { PlanarPhysics } from './planar/planar.js';
import { RemotePhysics } from './remote.js';

/** In the order in which they advance. A new one is a file or folder of its own, and a line here. */
export const PHYSICS = {
  remote: RemotePhysics,
  planar: PlanarPhysics,
};

export type Engines = {
  readonly [Name in keyof typeof PHYSICS]: InstanceType<(typeof PHYSICS)[Name]>;
};

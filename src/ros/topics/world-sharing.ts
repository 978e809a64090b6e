// Whether a node of a robot takes its world from another, or offers its own.
import type { NodeContext } from '../../runtime/node.js';
import type { ParameterSchema } from '../../runtime/parameters.js';
import { PlacementSender, worldSender } from './world-messages.js';
import {
  type OwnPlacement,
  START_PARAMETERS,
  WORLD_PARAMETERS,
} from '../parameters/world-source.js';

const PATIENCE_SECONDS = 5;

type Context = NodeContext<Record<string, unknown>>;

/** Those of the schema's parameters that are not at their defaults. */
export function givenParameters({ parameters }: Context, schema: ParameterSchema): string[] {
  return Object.keys(schema).filter(
    (name) => String(parameters[name]) !== String(schema[name].default),
  );
}

/** For a node that waits for sim_world: warns of parameters that it ignores, and of a long wait. */
export function expectSimWorld(context: Context, topic: string, hasCome: () => boolean): void {
  const given = givenParameters(context, { ...WORLD_PARAMETERS, ...START_PARAMETERS });
  if (given.length > 0) {
    context.log.warn(
      `The world comes from sim_world, so set ${given.join(', ')} on that node, not here.`,
    );
  }
  let warned = false;
  context.poll(PATIENCE_SECONDS, () => {
    if (warned || hasCome()) return;
    warned = true;
    context.log.warn(
      `Waiting for a world on ${context.resolve(topic)}. Start sim_world, or set use_sim_world:=false.`,
    );
  });
}

/** With no sim_world, a sim_base and a sim_laser agree on the world of the one that was given any. */
export function offerWorld(context: NodeContext, { scene, obstacles, start }: OwnPlacement): void {
  worldSender(context)(scene);
  new PlacementSender(context).send({
    obstacles: obstacles.walls,
    floor: obstacles.floor,
    pose: start,
  });
}

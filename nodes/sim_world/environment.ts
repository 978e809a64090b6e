import { errorMessage } from '../../src/core/errors.js';
import { parseConditions } from '../../src/formats/world/conditions-schema.js';
import { LATCHED } from '../../src/runtime/transport.js';
import type { SimEnvironment } from '../../src/sim/environment.js';
import { mapConditions } from '../../src/world/conditions.js';
import type { WorldContext } from './parameters.js';

/** Starts the waves, current and wind from the parameters, tells of them, and takes changes. */
export function serveEnvironment(context: WorldContext, environment: SimEnvironment): void {
  const { parameters, log } = context;
  const given = Object.entries(mapConditions((_, name) => parameters[name]));
  environment.launched = Object.fromEntries(given.filter(([, value]) => !Number.isNaN(value)));
  environment.seed.value = parameters.seed;

  const publisher = context.publisher('environment', 'std_msgs/msg/String', LATCHED);
  environment.on('change', () => {
    const { conditions, world, seed } = environment;
    const state = { ...conditions, seed: seed.value, sea_depth: world.sea?.depth ?? null };
    publisher.publish({ data: JSON.stringify(state) });
    context.reportParameters(conditions);
  });
  context.subscribe('set_environment', 'std_msgs/msg/String', ({ data }) => {
    try {
      environment.set(parseConditions(data));
    } catch (error) {
      log.warn(`The environment stays as it is. ${errorMessage(error)}`);
    }
  });
}

import { parse } from 'node:path';
import { worldNames } from '../../../formats/world/find-world.js';
import type { NodeContext } from '../../../runtime/node.js';
import type { WorldResource } from '../../../runtime/simulation-interfaces.js';
import { SimError } from '../../../sim/entity.js';
import { RunControl } from '../run-control.js';
import { boundsMessage, poseMessage, readResource, resourceMessage } from './conversions.js';
import { tagsTest } from './filters.js';
import { offer } from './offer.js';
import { passedOver } from './results.js';

function worldMessage(uri: string, description = ''): WorldResource {
  return { name: parse(uri).name, world_resource: resourceMessage({ uri }), description, tags: [] };
}

export function serveWorlds(context: NodeContext, control: RunControl): void {
  const none = { world: worldMessage('') };
  const current = (): typeof none => ({ world: worldMessage(control.currentWorld()) });

  offer(context, 'GetCurrentWorld', none, current);
  offer(context, 'LoadWorld', none, async (request) => {
    await control.loadWorld({
      ...readResource(request.world_resource ?? request),
      allowMissing: request.ignore_missing_or_unsupported_assets,
      failOnUnsupported: request.fail_on_unsupported_element,
    });
    return current();
  });
  offer(context, 'UnloadWorld', {}, () => control.unloadWorld());
  offer(context, 'GetAvailableWorlds', { worlds: [] }, ({ additional_sources: more, filter }) => {
    if (filter.tags.length > 0) {
      throw new SimError('unsupported', 'Worlds have no tags.', 'Leave the filter empty.');
    }
    return {
      result: passedOver(more),
      worlds: worldNames().map((uri) => worldMessage(uri, 'A built-in world.')),
    };
  });

  offer(context, 'GetNamedPoses', { poses: [] }, (request) => {
    const hasTags = tagsTest(request.tags);
    const found = control.namedPoses().filter(({ tags }) => hasTags(tags));
    return {
      poses: found.map((one) => ({ ...one, tags: [...one.tags], pose: poseMessage(one.pose) })),
    };
  });
  // Empty bounds are the standard's way to say that a pose has none.
  offer(context, 'GetNamedPoseBounds', { bounds: boundsMessage() }, ({ name }) => {
    if (control.namedPoses().some((pose) => pose.name === name)) return;
    throw new SimError('not_found', `There is no pose "${name}".`, 'List the named poses first.');
  });
}

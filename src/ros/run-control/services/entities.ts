import { builtInRobots } from '../../../formats/robot/find-file.js';
import { SPAWNABLE_PROPS } from '../../../formats/world/load-obstacle.js';
import { blankHeader, blankPose, blankTime, blankTwist } from '../../../runtime/blank-messages.js';
import type { NodeContext } from '../../../runtime/node.js';
import {
  type EntityFilters,
  type EntityStateMessage,
  RESULT,
  type SetEntityStateRequest,
  SOME_SPAWNS_FAILED,
  type SpawnMessage,
  type SpawnResult,
} from '../../../runtime/simulation-interfaces.js';
import { type EntityState, SimError } from '../../../sim/entity.js';
import type { EntityReport, Resource } from '../control.js';
import { RunControl } from '../run-control.js';
import {
  boundsMessage,
  entityFrame,
  infoMessage,
  readEntityInfo,
  readPose,
  readSpawnRequest,
  readTwist,
  resourceMessage,
  stateMessage,
} from './conversions.js';
import { entityTest } from './filters.js';
import { offer, withResult } from './offer.js';
import { passedOver, success } from './results.js';
import { loadNodeRobot } from '../../parameters/robot-source.js';

/** @param frameYaw The heading of the frame that the request is in. */
function readStateChange(
  entity: EntityReport,
  request: SetEntityStateRequest,
  frameYaw = 0,
): Partial<EntityState> {
  const { state, set_pose: setsPose = true, set_twist: setsTwist = true } = request;
  const pose = setsPose ? readPose(state.pose) : undefined;
  const twist = setsTwist
    ? readTwist(state.twist, pose ?? { ...entity.pose, yaw: entity.pose.yaw - frameYaw })
    : undefined;
  const motions = [
    setsTwist && state.twist,
    request.set_acceleration !== false && state.acceleration,
  ];
  const moves = motions
    .flatMap((motion) => (motion ? [motion.linear, motion.angular] : []))
    .some(({ x, y, z }) => x !== 0 || y !== 0 || z !== 0);
  if (moves && entity.category === 'static_object') {
    throw new SimError(
      'failed',
      `${entity.name} is a static object, and takes no twist or acceleration.`,
      'Give it another category first, with set_entity_info.',
    );
  }
  return { pose, twist };
}

export function serveEntities(context: NodeContext, control: RunControl): void {
  const matching = async (filters: EntityFilters): Promise<EntityReport[]> => {
    const passes = await entityTest(filters);
    return control.entities().filter(passes);
  };
  const stateNow = (entity: EntityState): EntityStateMessage => {
    const stamp = blankTime();
    context.clock.stamp(stamp);
    return stateMessage(entity, stamp);
  };
  const noState = {
    header: blankHeader(''),
    pose: blankPose(),
    twist: blankTwist(),
    acceleration: blankTwist(),
  };
  const noInfo = infoMessage({ category: 'object', description: '', tags: [] });

  offer(context, 'GetEntities', { entities: [] }, async ({ filters }) => ({
    entities: (await matching(filters)).map(({ name }) => name),
  }));
  offer(context, 'GetEntitiesStates', { entities: [], states: [] }, async ({ filters }) => {
    const found = await matching(filters);
    return { entities: found.map(({ name }) => name), states: found.map(stateNow) };
  });
  offer(context, 'GetEntityState', { state: noState }, ({ entity }) => ({
    state: stateNow(control.entity(entity)),
  }));
  offer(context, 'SetEntityState', {}, (request) => {
    const frame = entityFrame(request.state.header);
    const parent = frame ? control.entities().find(({ name }) => name === frame) : undefined;
    const change = readStateChange(control.entity(request.entity), request, parent?.pose.yaw);
    return control.setEntityState(request.entity, change, frame);
  });
  offer(context, 'GetEntityInfo', { info: noInfo }, ({ entity }) => ({
    info: infoMessage(control.entity(entity)),
  }));
  offer(context, 'SetEntityInfo', {}, ({ entity, info }) =>
    control.setEntityInfo(entity, readEntityInfo(info)),
  );
  offer(context, 'GetEntityBounds', { bounds: boundsMessage() }, ({ entity }) => ({
    bounds: boundsMessage(control.entity(entity).bounds),
  }));
}

function listSpawnables(control: RunControl): Resource[] {
  const suits = (uri: string): boolean => control.suits(loadNodeRobot({ config_file: uri }));
  return [
    ...builtInRobots()
      .filter(suits)
      .map((uri) => ({ uri, description: `A ${uri} robot.` })),
    ...Object.entries(SPAWNABLE_PROPS).map(([uri, description]) => ({ uri, description })),
  ];
}

export function serveSpawning(context: NodeContext, control: RunControl): void {
  const spawn = (message: SpawnMessage): Promise<SpawnResult> =>
    withResult(context, 'SpawnEntity', { entity_name: '' }, async () => ({
      entity_name: await control.spawn(readSpawnRequest(message)),
    }));

  offer(context, 'SpawnEntity', { entity_name: '' }, spawn);
  offer(context, 'SpawnEntities', { results: [] }, async ({ spawn_requests: requests }) => {
    const results = await Promise.all(requests.map(spawn));
    const failed = results.filter(({ result }) => result.result !== RESULT.ok).length;
    const problem = `${failed} of ${results.length} could not be spawned. See the results.`;
    const result = failed > 0 ? { result: SOME_SPAWNS_FAILED, error_message: problem } : success();
    return { result, results };
  });
  offer(context, 'DeleteEntity', {}, ({ entity }) => control.delete(entity));
  offer(context, 'GetSpawnables', { spawnables: [] }, ({ sources }) => ({
    result: passedOver(sources),
    spawnables: listSpawnables(control).map(({ uri, description }) => ({
      uri,
      entity_resource: resourceMessage({ uri }),
      description,
      spawn_bounds: boundsMessage(),
    })),
  }));
}

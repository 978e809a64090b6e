import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/core/paths.js';
import * as rayrover from '../../src/index.js';

// Users' code depends on these. Add a name with care, and never take one away.
const VALUES = `
  arg BEST_EFFORT boxMesh BRINGUP_ARGUMENTS capsuleMesh CloudPacker coneMesh connectSimulation
  createCaster cylinderMesh defineLaunch defineNode double ellipsoidMesh ensureAddons executable
  Failure fanPattern FIRST_OBJECT_ID group include InputError LATCHED loadMesh loadRangeSensor
  loadWorld MovingObjects NO_HIT node parameter pinholePattern planeMesh POSE_STRIDE RangeSensor
  rayCount rayDirections rayOrigins renderImage RELIABLE shutdown SimError SpawnError sphereMesh
  sphericalPattern startSimulation tablePattern WALLS_ID`;
const TYPES = `
  Action ActionHandlers Actions ActionTypes Argument ArgumentValues Backend Caster CasterOptions
  CastExtras Clock Command Conditions ConnectOptions Controller ControllerSetup EntityFilter EntityInfo
  EntityReport EntityState ExecutableSettings Exit Fault FaultRequest Features GoalOptions
  GroupSettings Header IncludeSettings LaserScan LaunchContext LaunchDescription Mesh MessageOn
  MessageType MessageTypes NodeContext NodeDefinition NodeSettings Observation Odometry Outcome
  PackedCloud ParameterSources ParameterValues Place PointCloud2 Pose Publisher Qos
  RangeSensorOptions RangeSensorSpec RayPattern Refusal Remaps RenderOptions RenderedImage ResetScope Respawn RunState Scene
  SceneObject ServiceType ServiceTypes ShutdownSettings Simulation SimulationOptions Snapshot Spawn
  Subscription Time TopicOptions Twist Vector3 World WorldOptions`;

const listed = (names) => names.trim().split(/\s+/).sort();

/** Types leave no trace at run time, so they are read from the index files, which only re-export. */
function namesIn(file) {
  const text = readFileSync(file, 'utf8');
  return [
    ...text.matchAll(/^export (?:type )?(?:\*|\{(.*?)\}) from '(.*?)\.js';|^export/gms),
  ].flatMap(([, names, from]) =>
    names
      ? [...names.matchAll(/(\w+)\s*(?:,|$)/g)].map(([, name]) => name)
      : namesIn(join(dirname(file), `${from}.ts`)),
  );
}

test('exports these values', () => {
  expect(Object.keys(rayrover).sort()).toEqual(listed(VALUES));
});

test('exports these types besides', () => {
  const types = namesIn(packagePath('src/index.ts')).filter((name) => !(name in rayrover));
  expect(types.sort()).toEqual(listed(TYPES));
});

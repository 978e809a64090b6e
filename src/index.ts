/// <reference types="node" preserve="true" />
// The public API. A name here is a promise to keep it, and test/package/exports.test.ts lists them.

export { Failure, InputError } from './core/errors.js';

// Starting, steering and observing a simulation.
export * from './api/index.js';
export type {
  Command,
  Controller,
  ControllerSetup,
  Observation,
} from './scenario/controllers/controller.js';

// Launch descriptions and nodes.
export * from './launcher/index.js';
export { BRINGUP_ARGUMENTS } from '../launch/parts/bringup-arguments.js';
export type { ActionHandlers, ActionTypes, GoalOptions, Outcome } from './runtime/actions.js';
export type { Clock } from './runtime/clock.js';
export type {
  Header,
  LaserScan,
  MessageType,
  MessageTypes,
  Odometry,
  PointCloud2,
  Pose,
  ServiceType,
  ServiceTypes,
  Time,
  Twist,
  Vector3,
} from './runtime/messages.js';
export { defineNode, type NodeContext, type NodeDefinition } from './runtime/node.js';
export { parameter } from './runtime/parameters.js';
export {
  BEST_EFFORT,
  LATCHED,
  type Publisher,
  type Qos,
  RELIABLE,
  type Subscription,
} from './runtime/transport.js';

// Worlds, casters and sensors, which need no ROS.
export { ensureAddons } from './setup/addons.js';
export { loadMesh } from './formats/mesh/load-mesh.js';
export { loadRangeSensor } from './formats/sensor/load-range-sensor.js';
export type { WorldOptions } from './formats/world/find-world.js';
export { loadWorld } from './formats/world/load-world.js';
export type { RangeSensorSpec } from './model/range-sensor.js';
export {
  type Backend,
  type Caster,
  type CastExtras,
  NO_HIT,
  POSE_STRIDE,
} from './raycast/caster.js';
export { type CasterOptions, createCaster } from './raycast/create-caster.js';
export { MovingObjects } from './raycast/moving-objects.js';
export {
  fanPattern,
  pinholePattern,
  rayCount,
  rayDirections,
  rayOrigins,
  sphericalPattern,
  tablePattern,
} from './raycast/pattern.js';
export { type RayPattern } from './model/ray-pattern.js';
export { CloudPacker, type PackedCloud } from './sensors/point-cloud.js';
export { RangeSensor, type RangeSensorOptions } from './sensors/range-sensor.js';
export {
  boxMesh,
  capsuleMesh,
  coneMesh,
  cylinderMesh,
  ellipsoidMesh,
  planeMesh,
  sphereMesh,
} from './world/primitives.js';
export type { Mesh } from './model/shapes.js';
export { FIRST_OBJECT_ID, type Scene, type SceneObject, WALLS_ID } from './world/scene.js';
export type { Conditions } from './world/conditions.js';
export type { World } from './world/world.js';
export { type RenderedImage, renderImage, type RenderOptions } from './sensors/render-image.js';

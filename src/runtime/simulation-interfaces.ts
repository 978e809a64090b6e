// The simulation_interfaces standard. Where 1.x and 2.x differ, a message holds the fields of both:
// whoever sends fills them all, and the wire carries those of the installed version.
import type { Header, Pose, ResultMessage, Service, Twist, Vector3 } from './messages.js';

export const RESULT = {
  unsupported: 0,
  ok: 1,
  not_found: 2,
  incorrect_state: 3,
  failed: 4,
} as const;

/** Codes above 100 mean something else in each service. */
export const SPAWN_RESULT = {
  name_taken: 101,
  name_invalid: 102,
  unsupported_format: 103,
  no_resource: 104,
  namespace_invalid: 105,
  parse_error: 106,
  missing_assets: 107,
  unsupported_assets: 108,
  invalid_pose: 109,
} as const;
export const SOME_SPAWNS_FAILED = 150;
export const SET_STATE_RESULT = { already_in_state: 101, wrong_transition: 103 } as const;
export const SET_ENTITY_STATE_RESULT = { invalid_pose: 101 } as const;
export const LOAD_WORLD_RESULT = {
  unsupported_format: 101,
  no_resource: 102,
  parse_error: 103,
  missing_assets: 104,
  unsupported_assets: 105,
  unsupported_elements: 106,
} as const;
/** Of GetCurrentWorld and UnloadWorld. */
export const NO_WORLD_RESULT = { incorrect_state: 101 } as const;

export const STATE = {
  stopped: 0,
  playing: 1,
  paused: 2,
  quitting: 3,
  no_world: 4,
  loading: 5,
} as const;
export const RESET_SCOPE = { default: 0, time: 1, state: 2, spawned: 4, all: 255 } as const;
export const CATEGORY = {
  object: 0,
  robot: 1,
  human: 2,
  dynamic_object: 4,
  static_object: 5,
} as const;
export const BOUNDS = { empty: 0, box: 1, convex_hull: 2, sphere: 3 } as const;
export const TAGS_MODE = { any: 0, all: 1 } as const;
export const FEATURE = {
  spawning: 0,
  deleting: 1,
  named_poses: 2,
  pose_bounds: 3,
  entity_tags: 4,
  entity_bounds: 5,
  entity_bounds_box: 6,
  entity_bounds_convex: 7,
  entity_categories: 8,
  spawning_resource_string: 9,
  entity_state_getting: 10,
  entity_state_setting: 11,
  entity_info_getting: 12,
  entity_info_setting: 13,
  spawnables: 14,
  simulation_reset: 20,
  simulation_reset_time: 21,
  simulation_reset_state: 22,
  simulation_reset_spawned: 23,
  simulation_state_getting: 24,
  simulation_state_setting: 25,
  simulation_state_pause: 26,
  step_simulation_single: 31,
  step_simulation_multiple: 32,
  step_simulation_action: 33,
  world_loading: 40,
  world_resource_string: 41,
  world_tags: 42,
  world_unloading: 43,
  world_info_getting: 44,
  available_worlds: 45,
  spawning_entities: 50,
} as const;

export interface ResourceMessage {
  uri: string;
  resource_string: string;
}
export interface BoundsMessage {
  type: number;
  points: Vector3[];
}
export interface TagsFilter {
  tags: string[];
  filter_mode: number;
}
export interface EntityFilters {
  filter: string;
  categories: { category: number }[];
  tags: TagsFilter;
  bounds: BoundsMessage;
}
export interface EntityInfoMessage {
  category: { category: number };
  description: string;
  tags: string[];
}
export interface EntityStateMessage {
  header: Header;
  pose: Pose;
  /** In the header's frame. */
  twist: Twist;
  acceleration: Twist;
}
export interface NamedPoseMessage {
  name: string;
  description: string;
  tags: string[];
  pose: Pose;
}
/** `uri` and `resource_string` are SpawnEntity's in 1.x. 2.x, and every batch, has the Resource. */
export interface SpawnMessage extends Partial<ResourceMessage> {
  name: string;
  allow_renaming: boolean;
  entity_resource?: ResourceMessage;
  entity_namespace: string;
  initial_pose: { header: Header; pose: Pose };
}
export interface SpawnResult {
  result: ResultMessage;
  entity_name: string;
}
export interface Spawnable {
  uri?: string;
  entity_resource?: ResourceMessage;
  description: string;
  spawn_bounds: BoundsMessage;
}
export interface WorldResource {
  name: string;
  world_resource: ResourceMessage;
  description: string;
  tags: string[];
}
export interface LoadWorldRequest extends Partial<ResourceMessage> {
  world_resource?: ResourceMessage;
  fail_on_unsupported_element: boolean;
  ignore_missing_or_unsupported_assets: boolean;
}
export interface SetEntityStateRequest {
  entity: string;
  state: EntityStateMessage;
  /** From 2.1 on. Before that, every part is set. */
  set_pose?: boolean;
  set_twist?: boolean;
  set_acceleration?: boolean;
}

type Nothing = Record<string, never>;
type OfEntity = { entity: string };
type Filtered = { filters: EntityFilters };
type Answered<Request, Rest = unknown> = Service<Request, { result: ResultMessage } & Rest>;

/** By the last part of their type's name. */
export interface SimulationServices {
  DeleteEntity: Answered<OfEntity>;
  GetAvailableWorlds: Answered<
    {
      additional_sources: string[];
      filter: TagsFilter;
      offline_only: boolean;
      continue_on_error: boolean;
    },
    { worlds: WorldResource[] }
  >;
  GetCurrentWorld: Answered<Nothing, { world: WorldResource }>;
  GetEntities: Answered<Filtered, { entities: string[] }>;
  GetEntitiesStates: Answered<Filtered, { entities: string[]; states: EntityStateMessage[] }>;
  GetEntityBounds: Answered<OfEntity, { bounds: BoundsMessage }>;
  GetEntityInfo: Answered<OfEntity, { info: EntityInfoMessage }>;
  GetEntityState: Answered<OfEntity, { state: EntityStateMessage }>;
  GetNamedPoseBounds: Answered<{ name: string }, { bounds: BoundsMessage }>;
  GetNamedPoses: Answered<{ tags: TagsFilter }, { poses: NamedPoseMessage[] }>;
  GetSimulationState: Answered<Nothing, { state: { state: number } }>;
  GetSimulatorFeatures: Service<
    Nothing,
    { features: { features: number[]; spawn_formats: string[]; custom_info: string } }
  >;
  GetSpawnables: Answered<{ sources: string[] }, { spawnables: Spawnable[] }>;
  LoadWorld: Answered<LoadWorldRequest, { world: WorldResource }>;
  ResetSimulation: Answered<{ scope: number }>;
  SetEntityInfo: Answered<OfEntity & { info: EntityInfoMessage }>;
  SetEntityState: Answered<SetEntityStateRequest>;
  SetSimulationState: Answered<{ state: { state: number } }>;
  SpawnEntities: Answered<{ spawn_requests: SpawnMessage[] }, { results: SpawnResult[] }>;
  SpawnEntity: Service<SpawnMessage, SpawnResult>;
  StepSimulation: Answered<{ steps: bigint }>;
  UnloadWorld: Answered<Nothing>;
}

export type SimulationService = keyof SimulationServices;
export type SimulationServiceTypes = {
  [Name in SimulationService as `simulation_interfaces/srv/${Name}`]: SimulationServices[Name];
};

/** The usual name of a service, such as `spawn_entity` for SpawnEntity. */
export function standardServiceName(service: SimulationService): string {
  return service.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();
}

/** The name that one of the tables above has for a number. */
export function nameOfCode<Name extends string>(
  table: Readonly<Record<Name, number>>,
  code: number,
): Name | undefined {
  return (Object.keys(table) as Name[]).find((name) => table[name] === code);
}

declare module './messages.js' {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- It adds to the table.
  interface ServiceTypes extends SimulationServiceTypes {}
}

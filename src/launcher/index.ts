export type {
  Action,
  Actions,
  ExecutableSettings,
  Exit,
  GroupSettings,
  IncludeSettings,
  LaunchContext,
  LaunchDescription,
  NodeSettings,
  ParameterSources,
  ParameterValues,
  Remaps,
  Respawn,
  ShutdownSettings,
} from './actions.js';
export { arg, type Argument, type ArgumentValues } from './arguments.js';
export { defineLaunch, double, executable, group, include, node, shutdown } from './description.js';

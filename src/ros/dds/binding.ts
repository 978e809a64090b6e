// The one module that loads rclnodejs.
import { existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import { join } from 'node:path';
import type * as Rclnodejs from 'rclnodejs';
import { Failure, errorMessage } from '../../core/errors.js';
import { classFolder, WHEEL_SHIM, type RosEnvironment } from './environment.js';

/** An rcl object, as rclnodejs's addon wraps it. */
export interface Handle {
  release(): void;
}

export interface NativeExecutor {
  start(context: Handle, timeoutMs: number): void;
  stop(): void;
  syncHandles(): void;
}

/** A message in one of rclnodejs's generated classes. */
export interface Taken {
  toPlainObject(typedArrays: boolean): unknown;
  /** Its C structure. */
  serialize(): Buffer;
}
type MessageClass = new (fields: unknown) => Taken;

export interface ActionClass {
  readonly impl: { FeedbackMessage: MessageClass } & Record<
    'SendGoalService' | 'GetResultService' | 'CancelGoal',
    Record<'Request' | 'Response', MessageClass>
  >;
}

type ActionWord = 'Goal' | 'Result' | 'Cancel';
type ActionSenders = Record<
  `actionSend${ActionWord}Request`,
  (client: Handle, message: Buffer) => number
> &
  Record<
    `actionSend${ActionWord}Response`,
    (server: Handle, request: Handle, message: Buffer) => void
  >;

/** The parts of rclnodejs's addon that we call ourselves. Its version is pinned for their sake. */
export interface Addon extends ActionSenders {
  readonly ShadowNode: new () => NativeExecutor;
  createGuardCondition(context: Handle): Handle;
  triggerGuardCondition(guard: Handle): void;
  publishRawMessage(publisher: Handle, bytes: Buffer): void;
  actionPublishFeedback(server: Handle, message: Buffer): void;
  /** Undefined if nothing was waiting. */
  rclTakeRaw(subscription: Handle): Buffer | undefined;
  /** Fills `message`, a C structure. Undefined if nothing was waiting. */
  rclTakeWithInfo(subscription: Handle, message: Buffer): { publisher_gid: Buffer } | undefined;
  /** Turns such a structure into CDR bytes. */
  serialize(packageName: string, subFolder: string, name: string, message: Buffer): Buffer;
}

export interface Binding {
  readonly rcl: typeof Rclnodejs;
  readonly addon: Addon;
  /** A service's or an action's class. It is loaded when it is first used, as most never are. */
  findClass(type: string): unknown;
}

/** All that rclnodejs needs of a class to open an endpoint. */
export function nameOnly(type: string): object {
  const [pkgName, subFolder, interfaceName] = type.split('/');
  return Object.assign(() => undefined, { type: () => ({ pkgName, subFolder, interfaceName }) });
}

function lazyClass(rcl: typeof Rclnodejs, ros: RosEnvironment, type: string): unknown {
  const load = (): Record<string, unknown> => rcl.require(type as never) as never;
  const file = join(classFolder(ros, type.split('/')[0]), `${type.replaceAll('/', '__')}.js`);
  // rclnodejs then generates it, or throws, and that must not wait for the first request.
  if (!existsSync(file)) return load();
  let loaded: Record<string, unknown> | undefined;
  const standIn = nameOnly(type);
  for (const part of ['Request', 'Response', 'impl']) {
    Object.defineProperty(standIn, part, { get: () => (loaded ??= load())[part] });
  }
  return standIn;
}

/** From glibc's dlfcn.h: keep the library in memory when it is closed. Node has no name for it. */
const RTLD_NODELETE = 0x1000;

function loadLibrary(file: string, flags = 0): void {
  try {
    process.dlopen({ exports: {} }, file, constants.dlopen.RTLD_LAZY | RTLD_NODELETE | flags);
  } catch (error) {
    // Node objects that the library is no addon, but only after it has been loaded.
    if (!errorMessage(error).includes('did not self-register')) throw error;
  }
}

/**
 * ROS finds a message's libraries by bare name, on a search path that is fixed when a process
 * starts. A library already in memory is found by name too, which spares us a second process.
 */
function preloadInterfaces({ interfacesPrefix }: RosEnvironment): void {
  const folder = join(interfacesPrefix, 'lib');
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    if (/__rosidl_typesupport_\w+\.so$/.test(name)) loadLibrary(join(folder, name));
  }
}

/** rclnodejs requires rxjs's 220 files, for a kind of subscription that we never make. */
function deferRxjs(rclnodejs: string): void {
  const require = createRequire(join(rclnodejs, 'package.json'));
  const file = require.resolve('rxjs');
  const load = (): unknown => {
    Reflect.deleteProperty(require.cache, file);
    return require(file);
  };
  let loaded: unknown;
  const exports = new Proxy(
    {},
    { get: (_, key) => Reflect.get((loaded ??= load()) as object, key) as unknown },
  );
  require.cache[file] ??= { loaded: true, exports } as NodeJS.Module;
}

export function loadBinding(ros: RosEnvironment): Binding {
  process.env.ROS_DISTRO = ros.variables.ROS_DISTRO;
  process.env.AMENT_PREFIX_PATH = ros.variables.AMENT_PREFIX_PATH;
  try {
    const require = createRequire(import.meta.url);
    if (ros.wheels) loadLibrary(join(ros.bindingFolder, WHEEL_SHIM), constants.dlopen.RTLD_GLOBAL);
    // The addon comes first: if it fails to load, rclnodejs would delete it and hide the reason.
    const addon = require(
      join(ros.bindingFolder, 'rclnodejs/build/Release/rclnodejs.node'),
    ) as Addon;
    deferRxjs(join(ros.bindingFolder, 'rclnodejs'));
    const rcl = require(join(ros.bindingFolder, 'rclnodejs')) as typeof Rclnodejs;
    rcl.removeSignalHandlers();
    preloadInterfaces(ros);
    return { rcl, addon, findClass: (type) => lazyClass(rcl, ros, type) };
  } catch (error) {
    throw new Failure(
      `The binding for ROS 2 ${ros.distro} does not load: ${errorMessage(error).split('\n')[0]}`,
      `Delete ${ros.bindingFolder} and run "rayrover setup", or run without ROS: ros:=false.`,
    );
  }
}

// ros2_control's controllers, from the params files that its Gazebo plugin names.
import { describeLocation, InputError, type SourceLocation } from '../../core/errors.js';
import type { ControllerSpec } from '../../model/robot.js';
import {
  type ParameterOverride,
  type ParameterValue,
  readParamsFile,
} from '../params/params-file.js';
import { findResource } from '../sdf/resources.js';
import { topicNamer } from '../sensor-xml/outputs.js';
import { Tracked } from '../sensor-xml/tracked.js';
import type { XmlElement } from '../xml/xml-file.js';
import { relativeName } from './drive.js';

const MANAGER = 'controller_manager';

/** One controller, which remembers the parameters that were asked for. */
export class Controller {
  readonly #parameters: ReadonlyMap<string, ParameterOverride>;
  readonly #asked = new Set(['type', 'use_sim_time']);
  readonly #nameTopic: (topic: string) => string | undefined;
  readonly name: string;
  readonly type: string;
  readonly location: SourceLocation;
  /** Hz. It can publish no faster. */
  readonly updateRate: number;

  constructor(
    name: string,
    type: ParameterOverride,
    parameters: readonly ParameterOverride[],
    { plugin, updateRate }: { plugin: XmlElement; updateRate: number },
  ) {
    this.name = name;
    this.type = String(type.value);
    this.location = type.location ?? plugin.location;
    this.#parameters = new Map(parameters.map((one) => [one.name, one]));
    this.#nameTopic = topicNamer(new Tracked(plugin), name);
    this.updateRate = this.size('update_rate') ?? updateRate;
  }

  get spec(): ControllerSpec {
    const values = [...this.#parameters].map(([name, { value }]) => [name, value] as const);
    return { name: this.name, type: this.type, parameters: Object.fromEntries(values) };
  }

  /** The full name of `~/name`, after the plugin's remappings. */
  topic(name: string): string {
    return relativeName(this.#nameTopic(`~/${name}`) ?? name);
  }

  /** The first of these that is given. */
  #find<Value extends ParameterValue>(
    names: string[],
    expected: string,
    fits: (value: ParameterValue) => value is Value,
  ): Value | undefined {
    for (const name of names) this.#asked.add(name);
    const given = names.map((name) => this.#parameters.get(name)).find(Boolean);
    if (!given) return undefined;
    if (fits(given.value)) return given.value;
    throw new InputError(
      `"${given.name}" must be ${expected}, but is ${JSON.stringify(given.value)}.`,
      'Correct it.',
      given.location,
    );
  }

  /** ros2_control writes "unset" as NaN. */
  number(...names: string[]): number | undefined {
    const value = this.#find(names, 'a number', (one) => typeof one === 'number');
    return Number.isNaN(value) ? undefined : value;
  }

  /** It writes an unset size as 0. */
  size(...names: string[]): number | undefined {
    const isSize = (one: ParameterValue): one is number => typeof one === 'number' && !(one < 0);
    return this.#find(names, 'a number of 0 or more', isSize) || undefined;
  }

  flag(...names: string[]): boolean | undefined {
    return this.#find(names, 'true or false', (one) => typeof one === 'boolean');
  }

  text(...names: string[]): string | undefined {
    return this.#find(names, 'text', (one) => typeof one === 'string') || undefined;
  }

  diagonal(name: string): number[] | undefined {
    const isSix = (one: ParameterValue): one is number[] =>
      Array.isArray(one) && one.length === 6 && typeof one[0] === 'number';
    return this.#find([name], 'a list of six numbers', isSix);
  }

  /** A joint's name, or a list of them. One of the parameters must be given. */
  joints(...names: string[]): string[] {
    const isNames = (one: ParameterValue): one is string | string[] =>
      [one].flat().every((item) => typeof item === 'string');
    const joints = [this.#find(names, "joints' names", isNames) ?? []].flat();
    if (joints.length > 0) return joints;
    throw new InputError(
      `The controller "${this.name}" lacks "${names.join('" or "')}".`,
      `Set it under "${this.name}: ros__parameters:".`,
      this.location,
    );
  }

  /** A sentence on the parameters that nobody asked for, if there are any. */
  describeUnread(): string[] {
    const unread = [...this.#parameters.keys()].filter((name) => !this.#asked.has(name));
    if (unread.length === 0) return [];
    return [
      `${describeLocation(this.location)}: "${this.name}" runs without ${unread.join(', ')}.`,
    ];
  }
}

/** @param plugin ros2_control's, which names the files. */
export function readControllers(plugin: XmlElement): Controller[] {
  const blocks = plugin.children('parameters').flatMap((element) => {
    const file = findResource(element.text, element.file);
    if (file) return readParamsFile(file, { namedAt: element.location });
    throw element.refuse(
      `names "${element.text}", which was not found`,
      "Give the controllers' file in full, from this file's folder, or with $(find PACKAGE).",
    );
  });
  // Whatever namespace a key has, it was written for this robot.
  const ownName = (key: string): string => key.slice(key.lastIndexOf('/') + 1);
  const parametersFor = (name: string): ParameterOverride[] =>
    blocks
      .filter(({ node }) => [name, '*', '**'].includes(ownName(node)))
      .flatMap(({ parameters }) => parameters);

  const manager = parametersFor(plugin.child('controller_manager_name')?.text ?? MANAGER);
  const updateRate = Number(manager.findLast(({ name }) => name === 'update_rate')?.value) || 100;
  const types = new Map([
    ...blocks.flatMap(({ node, parameters }) =>
      parameters
        .filter(({ name }) => name === 'type')
        .map((type) => [ownName(node), type] as const),
    ),
    ...manager
      .filter(({ name }) => /^\w+\.type$/.test(name))
      .map((type) => [type.name.split('.')[0], type] as const),
  ]);
  return [...types].map(
    ([name, type]) => new Controller(name, type, parametersFor(name), { plugin, updateRate }),
  );
}

import { parse } from 'node:path';
import { describeLocation, InputError } from '../../core/errors.js';
import type { BodySensorSpec } from '../../model/body-sensor.js';
import type { RangeSensorSpec } from '../../model/range-sensor.js';
import type { XmlElement } from '../xml/xml-file.js';
import { readBodySensor } from './body-sensors.js';
import { chooseFrames, placeSensor } from './mount.js';
import {
  describeSensor,
  describeUnread,
  isRangeSensor,
  readSensorBlock,
  TYPES_READ,
} from './sensor-block.js';

const MAX_DEPTH = 64;

/** An element, with what holds it, from the file's root inward. */
interface Found {
  readonly element: XmlElement;
  readonly parents: XmlElement[];
}

export interface NamedSensor {
  readonly name: string;
  /**
   * Put off until asked for, so that one faulty sensor does not hide the others.
   * @param isFirst Whether it also carries the warnings about its file as a whole.
   */
  read(isFirst: boolean): RangeSensorSpec;
}

/** Plugins and ros2_control have <sensor> tags of their own, which mean something else. */
function findSensorsAndIncludes(element: XmlElement, parents: XmlElement[] = []): Found[] {
  if (/^(sensor|(xacro:)?include)$/.test(element.name)) return [{ element, parents }];
  if (/^(plugin|ros2_control|state)$/.test(element.name)) return [];
  if (parents.length >= MAX_DEPTH) {
    throw element.refuse(`is nested over ${MAX_DEPTH} deep`, 'Flatten the file.');
  }
  const within = [...parents, element];
  return element.children().flatMap((child) => findSensorsAndIncludes(child, within));
}

function passedOver({ element }: Found): string {
  const what =
    element.name === 'sensor'
      ? describeUnread(element)
      : `Sensors behind this <${element.name}> are not read.`;
  return `${describeLocation(element.location)}: ${what}`;
}

/** The range sensors of an SDF or URDF file, or of a fragment of one. There is at least one. */
export function findXmlSensors(root: XmlElement): NamedSensor[] {
  const found = findSensorsAndIncludes(root);
  const sensors = found.filter(({ element }) => isRangeSensor(element));
  const others = found.filter(({ element }) => !isRangeSensor(element));
  if (sensors.length === 0) {
    const names = others
      .filter(({ element }) => element.name === 'sensor')
      .map(({ element }) => `the ${describeSensor(element)}`)
      .join(', ');
    throw new InputError(
      `This file holds no range sensor that rayrover reads${names && `, only ${names}`}.`,
      `Add a <sensor> of the type ${TYPES_READ}. Run a xacro file through xacro first.`,
      (others[0]?.element ?? root).location,
    );
  }
  const names = nameSensors(sensors);
  return sensors.map((sensor, i) => ({
    name: names[i],
    read(isFirst) {
      const spec = readRangeSensor(sensor, names[i]);
      return { ...spec, warnings: [...spec.warnings, ...(isFirst ? others.map(passedOver) : [])] };
    },
  }));
}

function ownName(element: XmlElement): string {
  return element.attribute('name') || parse(element.file).name;
}

/** Namesakes on different links are told apart by the link. */
export function nameSensors(sensors: readonly Found[]): string[] {
  return sensors.map(({ element, parents }, i) => {
    const name = ownName(element);
    const shared = sensors.some((other, k) => k !== i && ownName(other.element) === name);
    const holder = parents.at(-1)?.attribute('reference') ?? parents.at(-1)?.attribute('name');
    return shared ? `${holder ?? i + 1}_${name}` : name;
  });
}

function readRangeSensor({ element, parents }: Found, name: string): RangeSensorSpec {
  const { spec, frames } = readSensorBlock(element, name);
  const placement = placeSensor(element, parents);
  return {
    ...spec,
    ...chooseFrames(frames, spec.pattern.model === 'pinhole', placement),
    mount: placement.mount,
    warnings: [...spec.warnings, ...placement.warnings],
  };
}

/**
 * Reads one <sensor> with its plugins.
 * @param parents What holds it, from the file's root inward.
 */
export function readSensor(
  element: XmlElement,
  parents: XmlElement[],
  name = ownName(element),
): { range?: RangeSensorSpec; body?: BodySensorSpec; ignored?: string } {
  if (isRangeSensor(element)) return { range: readRangeSensor({ element, parents }, name) };
  const body = readBodySensor(element, parents, name);
  if (body) return { body };
  return {
    ignored: `${describeLocation(element.location)}: The ${describeSensor(element)} is not simulated.`,
  };
}

/** Every <sensor> of a URDF or SDF robot. There may be none. */
export function readRobotSensors(root: XmlElement): {
  range: RangeSensorSpec[];
  body: BodySensorSpec[];
  ignored: string[];
} {
  const found = findSensorsAndIncludes(root).filter(({ element }) => element.name === 'sensor');
  const names = nameSensors(found);
  const read = found.map(({ element, parents }, i) => readSensor(element, parents, names[i]));
  return {
    range: read.flatMap(({ range }) => range ?? []),
    body: read.flatMap(({ body }) => body ?? []),
    ignored: read.flatMap(({ ignored }) => ignored ?? []),
  };
}

import { parse } from 'node:path';
import { describeLocation, InputError } from '../../core/errors.js';
import type { RangeSensorSpec } from '../../model/range-sensor.js';
import type { XmlElement } from '../xml/xml-file.js';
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
  const ownName = ({ element }: Found): string =>
    element.attribute('name') || parse(root.file).name;
  return sensors.map((sensor, i) => {
    const { element, parents } = sensor;
    // Namesakes on different links are told apart by the link.
    const shared = sensors.some((other) => other !== sensor && ownName(other) === ownName(sensor));
    const holder = parents.at(-1)?.attribute('reference') ?? parents.at(-1)?.attribute('name');
    const name = shared ? `${holder ?? i + 1}_${ownName(sensor)}` : ownName(sensor);
    return {
      name,
      read(isFirst) {
        const { spec, frames } = readSensorBlock(element, name);
        const placement = placeSensor(element, parents);
        const general = isFirst ? others.map(passedOver) : [];
        return {
          ...spec,
          ...chooseFrames(frames, spec.pattern.model === 'pinhole', placement),
          mount: placement.mount,
          warnings: [...spec.warnings, ...placement.warnings, ...general],
        };
      },
    };
  });
}

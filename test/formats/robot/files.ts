import { expect } from 'vitest';
import { stringify } from 'yaml';
import { parseRobot } from '../../../src/formats/robot/load-robot.js';
import { parseYaml } from '../../../src/formats/yaml/yaml-file.js';

export const FILE = '/robots/my.yaml';

/** The robot of some YAML text, or of plain data. */
export function robotOf(content) {
  return parseRobot(parseYaml(typeof content === 'string' ? content : stringify(content), FILE));
}

export const withController = (base_controller, rest = {}) => robotOf({ base_controller, ...rest });

/** Matches an InputError by its whole message. */
export const refusal = (message) =>
  expect.objectContaining({ exitStatus: 2, message: expect.stringMatching(message) });

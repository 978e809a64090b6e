import { existsSync, readdirSync } from 'node:fs';
import { parse } from 'node:path';
import { InputError, type SourceLocation } from '../../core/errors.js';
import { packagePath, resolveUserPath } from '../../core/paths.js';
import { readUserText } from '../../core/read-file.js';
import { nearestName, suggestName } from '../../core/suggest.js';
import { validate } from '../../core/validate.js';
import type { RangeSensorSpec } from '../../model/range-sensor.js';
import { findXmlSensors, type NamedSensor } from '../sensor-xml/read-sensors.js';
import { readExpandedXml, splitXacroArguments } from '../urdf/xacro.js';
import { MAX_XML_BYTES } from '../xml/xml-file.js';
import { readYamlFile } from '../yaml/yaml-file.js';
import { plainSensor, withOverrides } from './sensor-overrides.js';
import { located, readPattern } from './sensor-pattern.js';
import { sensorFileSchema } from './sensor-schema.js';

const PRESET_FOLDER = packagePath('config', 'sensors');

export function sensorPresets(): string[] {
  const files = readdirSync(PRESET_FOLDER).filter((file) => file.endsWith('.yaml'));
  return files.map((file) => parse(file).name);
}

function findSensorFile(presetOrFile: string, namedAt?: SourceLocation): string {
  const presets = sensorPresets();
  if (presets.includes(presetOrFile)) return `${PRESET_FOLDER}/${presetOrFile}.yaml`;
  const file = resolveUserPath(presetOrFile);
  if (/[./]/.test(presetOrFile) || (presetOrFile !== '' && existsSync(file))) return file;
  const nearest = nearestName(presetOrFile, presets);
  throw new InputError(
    `There is no sensor preset called "${presetOrFile}".`,
    nearest
      ? `Did you mean "${nearest}"?`
      : `Use ${presets.join(', ')}, or the path of a sensor file.`,
    namedAt,
  );
}

function readSensorYaml(file: string, namedAt?: SourceLocation): RangeSensorSpec {
  const yaml = readYamlFile(file, 'sensor file', namedAt);
  const { range, pattern: given, ...settings } = validate(yaml, sensorFileSchema);
  const limits = { rangeMin: range.min, rangeMax: range.max };
  const pattern = located(yaml.locate(['pattern']), () => readPattern(given, limits));
  return withOverrides(plainSensor(parse(file).name, pattern), settings, yaml.locate(['outputs']));
}

/** Splits FILE#name, unless a file has that very name. */
function splitName(source: string): [presetOrFile: string, name?: string] {
  const [, file, name] = /^(.+)#([^#/]+)$/.exec(source) ?? [];
  return file && !existsSync(resolveUserPath(source)) ? [file, name] : [source];
}

function findSensors(source: string, namedAt?: SourceLocation): NamedSensor[] {
  const [presetOrFile, wanted] = splitName(source);
  const [path, ...settings] = splitXacroArguments(presetOrFile);
  const file = findSensorFile(path, namedAt);
  const text = readUserText(file, { kind: 'sensor file', maxBytes: MAX_XML_BYTES, namedAt });
  const found = /^\s*</.test(text)
    ? findXmlSensors(readExpandedXml([file, ...settings].join(' '), 'sensor file', namedAt).element)
    : [{ name: parse(file).name, read: () => readSensorYaml(file, namedAt) }];
  const chosen = found.filter(({ name }) => wanted === undefined || name === wanted);
  if (chosen.length > 0) return chosen;
  throw new InputError(
    `${presetOrFile} has no range sensor called "${wanted}".`,
    suggestName(
      wanted ?? '',
      found.map(({ name }) => name),
    ),
    namedAt,
  );
}

/** Reads a preset by its name, or every range sensor in a YAML, SDF or URDF file. */
export function loadRangeSensors(
  presetOrFile: string,
  namedAt?: SourceLocation,
): RangeSensorSpec[] {
  return findSensors(presetOrFile, namedAt).map((sensor, i) => sensor.read(i === 0));
}

/** Reads exactly one sensor. FILE#name picks it from among several. */
export function loadRangeSensor(presetOrFile: string, namedAt?: SourceLocation): RangeSensorSpec {
  const found = findSensors(presetOrFile, namedAt);
  if (found.length === 1) return found[0].read(true);
  throw new InputError(
    `${presetOrFile} holds ${found.length} range sensors: ${found.map(({ name }) => name).join(', ')}.`,
    `Pick one, as in "${splitName(presetOrFile)[0]}#${found[0].name}".`,
    namedAt,
  );
}

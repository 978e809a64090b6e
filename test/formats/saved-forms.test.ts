// Every kind of YAML file, in every form that people save it in.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { loadMap, mendedMapYaml } from '../../src/formats/map/load-map.js';
import { overridesFor, readParamsFile } from '../../src/formats/params/params-file.js';
import { loadRobot } from '../../src/formats/robot/load-robot.js';
import { loadRangeSensors } from '../../src/formats/sensor/load-range-sensor.js';
import { loadWorld } from '../../src/formats/world/load-world.js';
import { parameter, resolveParameters } from '../../src/runtime/parameters.js';
import { loadScenario } from '../../src/scenario/run/load-scenario.js';
import { scratchFolder } from '../support/files.js';
import { pgmOf, writeMap } from '../support/maps.js';
import { badInput } from '../support/meshes.js';

const IMAGE = pgmOf([[0, 128, 254]]);

function readParams(file) {
  const schema = {
    gap: parameter('double', 1, ''),
    rate: parameter('double', 1, ''),
    stamped: parameter('bool', false, ''),
    drive: parameter('string', 'skid', '', { choices: ['skid', 'mecanum'] }),
  };
  const { values, unknown } = resolveParameters(
    schema,
    overridesFor(readParamsFile(file), '/base'),
  );
  return { ...values, warnings: unknown.map(({ name }) => `"${name}"`) };
}

/** `words` are the values that a file chooses from a list. */
const KINDS = {
  robot: {
    read: loadRobot,
    words: /mecanum|true/g,
    text: `kinematics:
  base_type: mecanum
  wheel_diameter: 0.125
  fr_wheels_distance: 0.25
  max_rpm: 200.0
base_controller:
  safety_stop:
    enabled: true`,
  },
  map: {
    read: loadWorld,
    words: /scale|true/g,
    text: `image: étage.pgm
mode: scale
resolution: 0.001
origin:
  - 1.0
  - 2.0
  - 0.0
negate: true
occupied_thresh: 0.65
free_thresh: 0.196`,
  },
  world: {
    read: loadWorld,
    words: /box|cart|slide|true/g,
    text: `rayrover_world: 1
room: [8.0, 6.0]
floor: true
objects:
  - { type: box, size: [1.0, 0.001, 2.0] }
obstacles:
  - { name: trolley, type: cart, at: [2.0, 2.0, 0.0] }
doors:
  - { name: d, type: slide, from: [-2.0, 0.0], to: [-2.0, 1.5] }`,
  },
  sensor: {
    read: loadRangeSensors,
    words: /spherical|gaussian|point_cloud2|ouster|true/g,
    text: `rayrover_sensor: 1
rate: 10.0
skew: true
range: { min: 0.5, max: 30.0 }
pattern:
  type: spherical
  horizontal: { samples: 90 }
noise: [{ type: gaussian, stddev: 0.001 }]
outputs: [{ type: point_cloud2, layout: ouster }]`,
  },
  scenario: {
    read: loadScenario,
    words: /waypoints|wait|true/g,
    text: `rayrover_scenario: 1
description: Café
duration: 20.0
robots:
  - controller: { type: waypoints, points: [[1.0, 0.0]], avoid: wait }
timeline:
  - { at: 3.0, spawn: { name: crate, uri: 'box:1,1,1', pose: [4.0, 0.0] } }
expect:
  - no_contact: true
  - clearance: { at_least: 0.001 }`,
  },
  params: {
    read: readParams,
    words: /mecanum|true/g,
    text: `base:
  ros__parameters:
    gap: 0.001
    rate: 20.0
    stamped: true
    drive: mecanum`,
    // As ROS 2 does.
    refuses: {
      'quoted numbers': /"gap" must be a number, but is "0.001"/,
      'words in capitals': /Did you mean "mecanum"/,
    },
  },
};

const NUMBER = /(?<=[ [])-?\d+(\.\d+)?/g;
const utf16 = (text) => Buffer.from(text, 'utf16le');

/** Each with the message that it gets, unless it reads as the clean file does. */
const FORMS = {
  'a byte-order mark': [(text) => `\ufeff${text}`],
  CRLF: [(text) => text.replaceAll('\n', '\r\n')],
  CR: [(text) => text.replaceAll('\n', '\r')],
  'UTF-16': [(text) => utf16(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
  'big-endian UTF-16 with no mark': [(text) => utf16(text).swap16(), /save as UTF-8/],
  'a Windows-1252 comment': [
    (text) => Buffer.concat([Buffer.from(`${text} # 9`), Buffer.of(0xb0)]),
  ],
  'a Windows-1252 value': [
    (text) => Buffer.from(`x: é\n${text}`, 'latin1'),
    /:1: .*save as UTF-8/s,
  ],
  'document markers': [(text) => `---\n${text}\n---\n`],
  'tabs after colons and at line ends': [(text) => text.replace(/: /g, ':\t').replace(/$/gm, '\t')],
  'no-break spaces': [(text) => text.replace(/: /g, ':\u00a0'), /:\d+: .*no-break spaces/s],
  'words in capitals': [(text, words) => text.replace(words, (word) => word.toUpperCase())],
  'yes for true': [(text) => text.replaceAll('true', 'yes')],
  'quoted numbers': [(text) => text.replace(NUMBER, '"$&"')],
  '1e-3': [(text) => text.replace(NUMBER, (number) => Number(number).toExponential())],
  '0 for 0.0': [(text) => text.replace(/\.0\b/g, '')],
  'tabs as indentation': [(text) => text.replace(/^ +/gm, '\t'), /:\d+: .*spaces, not tabs/s],
  'a code fence': [(text) => `\`\`\`yaml\n${text}\n\`\`\``, /:1: .*Remove the ``` lines/s],
  'a Windows path in double quotes': [(text) => `${text}\nx: "C:\\Users"`, /'single quotes'/],
};

/** Gives a reader of contents, which are all saved under one name. */
function readerOf(read) {
  const folder = 'Mes cartes (été) 地図';
  const file = join(scratchFolder({ [`${folder}/étage.pgm`]: IMAGE }), folder, 'à.YAML');
  const isPlace = (key) => ['yaml', 'location', 'namedAt'].includes(key);
  return async (content) => {
    writeFileSync(file, content);
    return JSON.stringify(await read(file), (key, value) => (isPlace(key) ? undefined : value));
  };
}

describe.each(Object.entries(KINDS))('a %s file', (_, { read, text, words, refuses = {} }) => {
  test.each(Object.entries(FORMS))('with %s', async (form, [save, message = refuses[form]]) => {
    const resultOf = readerOf(read);
    const clean = await resultOf(text);
    const result = await resultOf(save(text, words)).catch((error) => error);
    if (message) expect(result).toMatchObject(badInput(message));
    else expect(result).toBe(clean);
  });

  test('names any key that is in another case', async () => {
    const resultOf = readerOf(read);
    for (const { 0: key, index } of text.matchAll(/(?<!')\b\w+(?=:)/g)) {
      // A node's name may have capitals.
      if (key === 'base') continue;
      const typed = key[0].toUpperCase() + key.slice(1);
      const changed = text.slice(0, index) + typed + text.slice(index + key.length);
      const said = await resultOf(changed).catch(({ message }) => message);
      expect.soft(said).toMatch(new RegExp(`"(${typed}|${key})\\\\?"[ .?"]`));
    }
  });

  test('refuses a decimal comma, except in a [list], where it parts two numbers', async () => {
    const resultOf = readerOf(read);
    for (const { index } of text.matchAll(/(?<=[:-] \d+)\./g)) {
      const changed = `${text.slice(0, index)},${text.slice(index + 1)}`;
      const result = await resultOf(changed).catch((error) => error);
      expect.soft(result, changed).toMatchObject(badInput(/:\d+: /));
    }
  });
});

describe("a map's image", () => {
  test.each([
    '/home/someone else/maps/map.pgm',
    '~/no such folder/map.pgm',
    '~someone/map.pgm',
    'C:\\Users\\me\\map.pgm',
    '\\\\server\\maps\\map.pgm',
    'package://maps/map.pgm',
    '.\\map.pgm',
    'Map.PGM',
  ])('named as %s is the one beside it, with a notice', async (image) => {
    const file = writeMap(IMAGE, { image: `'${image}'` });
    const { grid, warnings } = await loadMap(file);
    expect([...grid.cells]).toEqual([100, -1, 0]);
    expect(warnings).toEqual([
      expect.stringMatching(/:1: .* not on this machine.*"image: map.pgm"/),
    ]);
    expect(parse(mendedMapYaml(file))).toMatchObject({
      image: join(file, '../map.pgm'),
      negate: 0,
    });
  });

  test('is taken as it is named, if it is there', async () => {
    const image = join(scratchFolder({ 'map.pgm': pgmOf([[0]]) }), 'map.pgm');
    const file = writeMap(IMAGE, { image });
    expect(await loadMap(file)).toMatchObject({ grid: { width: 1 }, warnings: [] });
    expect(mendedMapYaml(file)).toBeUndefined();
  });

  test.each(['/gone/other.pgm', 'floor2/map.pgm'])('named as %s is missing', async (image) => {
    await expect(loadMap(writeMap(IMAGE, { image }))).rejects.toThrow(`${image} does not exist`);
  });
});

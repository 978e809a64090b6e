import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { packagePath } from '../../src/core/paths.js';
import { loadRangeSensor, rayCount } from '../../src/index.js';
import { USUAL_GAIT } from '../../src/world/motion/itinerary.js';
import { findPreset, PRESET_NAMES } from '../../src/world/obstacle-presets.js';
import { code, type Page, prose, table } from './markdown.js';

/** A row for each file of a folder in config/, with its `description` or else its first comment. */
function rows(folder: string, figures: (name: string) => string[] = () => []): string[][] {
  const files = readdirSync(packagePath('config', folder)).filter((file) => file.endsWith('.yaml'));
  return files.sort().map((file) => {
    const name = file.replace('.yaml', '');
    const text = readFileSync(packagePath('config', folder, file), 'utf8');
    const { description = /^# (?!yaml-)(.*)/m.exec(text)?.[1] } = parse(text) as {
      description?: string;
    };
    return [
      `[${code(name)}](../../config/${folder}/${file})`,
      prose(description),
      ...figures(name),
    ];
  });
}

function sensorFigures(name: string): string[] {
  const { pattern, rate, amps, outputs } = loadRangeSensor(name);
  const topics = outputs.map(({ topic }) => code(topic)).join(', ');
  return [
    rayCount(pattern),
    `${pattern.rangeMin} to ${pattern.rangeMax}`,
    rate,
    amps ?? '',
    topics,
  ].map(String);
}

function obstacleRows(): string[][] {
  return PRESET_NAMES.map((name) => {
    const { description, gait = USUAL_GAIT } = findPreset(name);
    return [code(name), description, `${gait.speed}`, `${gait.turnRate}`];
  });
}

export function builtInsPage(): Page {
  return [
    '# Built-in robots, sensors, obstacles and worlds',
    'These names stand wherever a file could, as in `config_file:=4wd sensors:=vlp16 world:=warehouse`. You can copy a linked file to start your own.',
    '## Robots',
    table(['Name', 'Description'], rows('robots')),
    '## Sensors',
    "The figures are nominal, and each sensor's noise and current are estimates.",
    table(
      ['Name', 'Description', 'Rays', 'Range, m', 'Hz', 'Amperes', 'Topics'],
      rows('sensors', sensorFigures),
    ),
    '## Obstacles',
    table(['Type', 'Description', 'Speed, m/s', 'Turn rate, rad/s'], obstacleRows()),
    '## Worlds',
    table(['Name', 'Description'], rows('worlds')),
    'Two more worlds have no file. `wall` is a 10 x 6 m room, centred on the origin, with a wall from (2, -1.5) to (2, 1.5). `rooms` is the same room with four partitions.',
  ];
}

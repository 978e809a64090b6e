// <population>: copies of a model, placed as Gazebo Classic places them.
import { NoiseStream } from '../../math/noise.js';
import { position, transformDirection } from '../../math/transform.js';
import { MAX_PARTS, refuseOver } from '../mesh/parts.js';
import { XmlElement } from '../xml/xml-file.js';
import { readPose } from './pose.js';

const BOX_LAYOUTS = ['random', 'uniform', 'linear-x', 'linear-y', 'linear-z'];
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

interface Layout {
  readonly count: number;
  /** Of the region, by which it is moved back to be centred on the <pose>. */
  readonly size: readonly number[];
  readonly place: (i: number) => number[];
}

function requireChild(parent: XmlElement, name: string): XmlElement {
  const child = parent.child(name);
  if (!child) throw parent.refuse(`lacks <${name}>`, 'Add it.');
  return child;
}

function readCount(parent: XmlElement, name: string): number {
  const element = requireChild(parent, name);
  const [count] = element.numbers(1);
  if (Number.isInteger(count) && count >= 0) return count;
  throw element.refuse(`must be a whole number, but is ${count}`, 'Correct it.');
}

function readLayout(population: XmlElement): Layout {
  const distribution = requireChild(population, 'distribution');
  const type = distribution.child('type')?.text ?? 'random';
  if (type === 'grid') {
    const [rows, cols] = ['rows', 'cols'].map((name) => readCount(distribution, name));
    const [x, y] = requireChild(distribution, 'step').numbers(3);
    return {
      count: rows * cols,
      size: [x * (cols - 1), y * (rows - 1), 0],
      place: (i) => [x * (i % cols), y * Math.floor(i / cols), 0],
    };
  }
  const count = readCount(population, 'model_count');
  // Gazebo draws anew at each start. Here a world is the same each time.
  const noise = new NoiseStream(0, population.attribute('name') ?? '');
  const draw = (): number => noise.uniform();
  const size = population.child('box', 'size')?.numbers(3);
  if (size && BOX_LAYOUTS.includes(type)) {
    const cols = Math.min(count, Math.ceil(Math.sqrt((count * size[0]) / size[1])) || 1);
    const shares = (i: number): number[] => {
      if (type === 'random') return [draw(), draw(), draw()];
      if (type !== 'uniform') return [...'xyz'].map((k) => (type.endsWith(k) ? i / count : 0.5));
      return [
        ((i % cols) + 0.5) / cols,
        (Math.floor(i / cols) + 0.5) / Math.ceil(count / cols),
        0.5,
      ];
    };
    return { count, size, place: (i) => shares(i).map((share, k) => share * size[k]) };
  }
  const cylinder = population.child('cylinder');
  if (!cylinder || !['random', 'uniform'].includes(type)) {
    throw population.refuse(
      `has no region for the distribution "${type}"`,
      `Use grid, a <box> with ${BOX_LAYOUTS.join(', ')}, or a <cylinder> with random or uniform.`,
    );
  }
  const [radius, length] = ['radius', 'length'].map((k) => requireChild(cylinder, k).numbers(1)[0]);
  const place = (i: number): number[] => {
    const [area, angle, height] =
      type === 'random'
        ? [draw(), 2 * Math.PI * draw(), draw()]
        : [(i + 0.5) / count, i * GOLDEN_ANGLE, 0.5];
    const out = radius * Math.sqrt(area);
    return [out * Math.cos(angle), out * Math.sin(angle), height * length];
  };
  return { count, size: [0, 0, 0], place };
}

/** The model, and for each copy the <include> that would name and place it. */
export function readPopulation(population: XmlElement): {
  model: XmlElement;
  copies: XmlElement[];
} {
  const model = requireChild(population, 'model');
  const { count, size, place } = readLayout(population);
  refuseOver(count, MAX_PARTS, 'models', population.location);
  const pose = readPose(population.child('pose'));
  const make = (name: string, ...content: (XmlElement | string)[]): XmlElement =>
    new XmlElement(name, population.location, new Map(), content);
  const copies = Array.from({ length: count }, (_, i) => {
    const offset = transformDirection(place(i), pose);
    const at = position(pose).map((middle, k) => middle - size[k] / 2 + offset[k]);
    const name = `${model.attribute('name') ?? 'model'}_clone_${i}`;
    return make('include', make('name', name), make('pose', `${at.join(' ')} 0 0 0`));
  });
  return { model, copies };
}

// How an SDF world looks: its materials, its lights and its place on Earth.
import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { decodeText, readUserFile } from '../../core/read-file.js';
import { compose, IDENTITY, type Transform } from '../../math/transform.js';
import {
  type Colour,
  type Light,
  type Lighting,
  placeLight,
  type SurfaceMaterial,
  Texture,
} from '../../model/appearance.js';
import type { GeographicOrigin } from '../../world/scene.js';
import { lazyTexture, MAX_TEXTURE_BYTES } from '../image/texture.js';
import { parseColour } from '../mesh/words.js';
import type { XmlElement } from '../xml/xml-file.js';
import { readPose } from './pose.js';
import { findResource } from './resources.js';

/** By a word in the name of one of Gazebo Classic's stock materials, such as Gazebo/DarkGrey. */
const STOCK_COLOURS: [RegExp, Colour][] = [
  [/black/i, [0.05, 0.05, 0.05]],
  [/white/i, [1, 1, 1]],
  [/darkgr[ae]y/i, [0.18, 0.18, 0.18]],
  [/gr[ae]y|road|ceiling/i, [0.7, 0.7, 0.7]],
  [/brick/i, [0.6, 0.3, 0.22]],
  [/wood|trunk/i, [0.62, 0.45, 0.28]],
  [/grass/i, [0.25, 0.5, 0.2]],
  [/red/i, [1, 0, 0]],
  [/green/i, [0, 1, 0]],
  [/blue|indigo/i, [0, 0, 1]],
  [/yellow|gold/i, [1, 1, 0]],
  [/orange/i, [1, 0.5, 0.05]],
  [/purple/i, [1, 0, 1]],
  [/turquoise/i, [0, 1, 1]],
];

/** That of Gazebo's model "sun", which a world with no light of its own gets too. */
const SUN: Light = { colour: [0.8, 0.8, 0.8], direction: [-0.5, 0.1, -0.9] };

function readColour(element?: XmlElement): Colour | undefined {
  return parseColour(element?.text);
}

/** The <label> that gz-sim's label system gives a model, an include or a visual. */
export function readLabel(element?: XmlElement): number | undefined {
  const plugin = element
    ?.children('plugin')
    .find((one) => /label/i.test(one.attribute('filename') ?? ''));
  return plugin?.child('label')?.numbers(1)[0];
}

/** Reads the materials of one world, and each script and texture once. */
export class MaterialReader {
  readonly #scripts = new Map<string, string>();
  readonly #textures = new Map<string, Texture>();

  /** What a <visual> or a <collision> says of its surface. */
  read(owner: XmlElement): SurfaceMaterial {
    const material = owner.child('material');
    const scripted = this.#readScript(material?.child('script'));
    const map = material?.child('pbr')?.children().at(0)?.child('albedo_map');
    const texture = map?.text ? this.#texture([map.text], map) : scripted.texture;
    // Gazebo saves the defaults, which are black, beside a script that has the real colour.
    const given = [readColour(material?.child('diffuse')), readColour(material?.child('ambient'))];
    const [lit, any] = [given.find((one) => one?.some(Boolean)), given.find(Boolean)];
    const emissive = readColour(material?.child('emissive'));
    return {
      colour: texture
        ? given[0]?.some(Boolean)
          ? given[0]
          : undefined
        : (lit ?? scripted.colour ?? any),
      texture,
      emissive: emissive?.some(Boolean) ? emissive : undefined,
      intensity: owner.child('laser_retro')?.numbers(1)[0] || undefined,
    };
  }

  #texture(uris: readonly string[], at: XmlElement): Texture {
    const find = (): string | undefined =>
      uris.map((uri) => findResource(uri, at.file)).find(Boolean);
    const key = [dirname(at.file), ...uris].join('\n');
    const texture = this.#textures.get(key) ?? lazyTexture(uris[0], find, at.location);
    this.#textures.set(key, texture);
    return texture;
  }

  /** The text of an OGRE script, or of all in a folder. */
  #scriptText(uri: string, at: XmlElement): string {
    const key = `${dirname(at.file)}\n${uri}`;
    let text = this.#scripts.get(key);
    if (text === undefined) {
      const path = findResource(uri, at.file) ?? '';
      const isFolder = path !== '' && statSync(path).isDirectory();
      const options = {
        kind: 'material script',
        maxBytes: MAX_TEXTURE_BYTES,
        namedAt: at.location,
      };
      text = (isFolder ? readdirSync(path).map((name) => join(path, name)) : [path])
        .filter((file) => file.endsWith('.material'))
        .map((file) => decodeText(readUserFile(file, options)))
        .join('\n');
      this.#scripts.set(key, text);
    }
    return text;
  }

  #readScript(script?: XmlElement): SurfaceMaterial {
    const name = script?.child('name')?.text;
    if (!script || !name) return {};
    const uris = script.children('uri').map(({ text }) => text);
    const block = uris
      .flatMap((uri) => this.#scriptText(uri, script).split(/^[ \t]*material[ \t]+/m))
      .find((one) => one.split(/[\s{:]/, 1)[0] === name);
    const read = (key: string): string | undefined =>
      new RegExp(`(?:^|\\{)[ \\t]*${key}[ \\t]+(.*)`, 'm').exec(block ?? '')?.[1];
    const image = read('texture')?.split(/\s/, 1)[0];
    if (image) {
      const folders = uris.map((uri) => uri.replace(/\/[^/]*\.material$/, '')).reverse();
      const places = folders.flatMap((folder) => [
        `${folder}/${image}`,
        `${folder}/../textures/${image}`,
      ]);
      return { texture: this.#texture(places, script) };
    }
    const stock = STOCK_COLOURS.find(([word]) => name.startsWith('Gazebo/') && word.test(name));
    return { colour: parseColour(read('diffuse') ?? read('ambient')) ?? stock?.[1] };
  }
}

/** @param frame Where the <light>'s pose is measured from, in the world. */
export function readLight(light: XmlElement, frame: Transform): Light {
  const number = (usual: number, ...path: string[]): number =>
    light.child(...path)?.numbers(1)[0] ?? usual;
  const type = light.attribute('type');
  const isOn = light.child('light_on')?.flag() ?? true;
  const strength = isOn ? number(1, 'intensity') : 0;
  const colour = (readColour(light.child('diffuse')) ?? [1, 1, 1]).map((part) => part * strength);
  const direction = light.child('direction')?.numbers(3) ?? [0, 0, -1];
  const lamp = {
    position: [0, 0, 0],
    range: number(10, 'attenuation', 'range'),
    attenuation: [
      number(1, 'attenuation', 'constant'),
      number(light.child('attenuation') ? 1 : 0, 'attenuation', 'linear'),
      number(0, 'attenuation', 'quadratic'),
    ],
    cone: type === 'spot' ? number(0, 'spot', 'outer_angle') : undefined,
  };
  return placeLight(
    { colour, direction, ...(type !== 'directional' && lamp) },
    compose(frame, readPose(light.child('pose'))),
  );
}

/** @param lights Those of its models. Undefined if the file says nothing of light. */
export function readLighting(world: XmlElement, lights: readonly Light[]): Lighting | undefined {
  const all = [...world.children('light').map((light) => readLight(light, IDENTITY)), ...lights];
  const scene = world.child('scene');
  if (all.length === 0 && !scene) return undefined;
  const hasSun = world
    .children('include')
    .some((one) => /\/sun\b/i.test(one.child('uri')?.text ?? ''));
  return {
    lights: hasSun || all.length === 0 ? [SUN, ...all] : all,
    ambient: readColour(scene?.child('ambient')) ?? [0.4, 0.4, 0.4],
    background: readColour(scene?.child('background')) ?? [0.7, 0.7, 0.7],
  };
}

export function readGeographicOrigin(world: XmlElement): GeographicOrigin | undefined {
  const given = world.child('spherical_coordinates');
  if (!given) return undefined;
  const read = (name: string): number => given.child(name)?.numbers(1)[0] ?? 0;
  const latitude = read('latitude_deg');
  if (Math.abs(latitude) > 90)
    throw given.refuse(`has the latitude ${latitude}`, 'Give degrees from -90 to 90.');
  return {
    latitude,
    longitude: read('longitude_deg'),
    elevation: read('elevation'),
    heading: (read('heading_deg') * Math.PI) / 180,
  };
}

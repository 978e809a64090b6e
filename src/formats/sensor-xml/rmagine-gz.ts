// rmagine's form for Gazebo Harmonic and later: <sensor type="custom" gz:type="rmagine_embree">.
// Its settings stand directly in the <sensor>, and the defaults here are rmagine's.
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { between, block, whole } from '../../core/schema.js';
import { suggestName } from '../../core/suggest.js';
import { validate } from '../../core/validate.js';
import { isFan, MAX_RAYS, pinholePattern, tablePattern } from '../../raycast/pattern.js';
import { type RangeLimits, type RayPattern } from '../../model/ray-pattern.js';
import type { OutputRequest } from '../../sensors/range-outputs.js';
import { findResource } from '../sdf/resources.js';
import { focalLength, located } from '../sensor/sensor-pattern.js';
import { MAX_RANGE } from '../sensor/sensor-schema.js';
import { readYamlFile } from '../yaml/yaml-file.js';
import { checkedTopic } from './outputs.js';
import {
  ANGLE,
  type Axis,
  bounded,
  checkedAxis,
  FIELD_OF_VIEW,
  gridPattern,
  METRES,
  RAYS,
} from './pattern.js';
import type { Tracked, Warn } from './tracked.js';

function spherical(sensor: Tracked, limits: RangeLimits): RayPattern {
  const readAxis = (name: string, usual: Axis): Axis => {
    const axis = sensor.one('scan')?.one(name);
    if (!axis) return usual;
    return checkedAxis(axis, {
      samples: bounded(axis, 'samples', RAYS, usual.samples),
      first: bounded(axis, 'min_angle', ANGLE, usual.first),
      step: bounded(axis, 'increment', ANGLE, usual.step),
    });
  };
  return gridPattern(
    readAxis('horizontal', { samples: 400, first: -1.0472, step: 0.01 }),
    readAxis('vertical', { samples: 1, first: 0, step: 1 }),
    limits,
  );
}

function pinhole(sensor: Tracked, limits: RangeLimits): RayPattern {
  const width = bounded(sensor, 'pinhole_width', RAYS, 100);
  const height = bounded(sensor, 'pinhole_height', RAYS, 100);
  const across = bounded(sensor, 'pinhole_hfov', FIELD_OF_VIEW, 1.0472);
  // rmagine scales the angle and not its tangent, so its pixels are not quite square.
  const down = bounded(sensor, 'pinhole_vfov', FIELD_OF_VIEW, (across * height) / width);
  const [fx, fy] = [focalLength(width, across), focalLength(height, down)];
  return pinholePattern({ ...limits, width, height, fx, fy, cx: width / 2, cy: height / 2 });
}

const count = whole(1, MAX_RAYS).default(1);
const vector = z.array(between(-MAX_RANGE, MAX_RANGE)).length(3, 'three numbers: [x, y, z]');
const vectors = z.array(vector);

function listed(sensor: Tracked, limits: RangeLimits, ownOrigins: boolean): RayPattern {
  const { element } = sensor.need('rays_file');
  const file = findResource(element.text, element.file);
  if (!file) {
    throw element.refuse(
      `names "${element.text}", which was not found`,
      "Give its path, in full or from this file's folder.",
    );
  }
  const yaml = readYamlFile(file, 'rays file', element.location);
  const lists = ownOrigins
    ? block({ origs: vectors, dirs: vectors })
    : block({ orig: vector.optional(), dirs: vectors });
  const { width, height, rays } = validate(
    yaml,
    block({ width: count, height: count, rays: lists }),
  );
  const origins = 'origs' in rays ? rays.origs.flat() : rays.orig;
  for (const [key, list] of Object.entries(rays)) {
    if (key === 'orig' || list.length === width * height) continue;
    throw new InputError(
      `"${key}" lists ${list.length} rays, but width x height is ${width} x ${height}.`,
      'Give one for each ray, row by row.',
      yaml.locate(['rays', key]),
    );
  }
  return located(yaml.locate(['rays', 'dirs']), () =>
    tablePattern({ ...limits, directions: rays.dirs.flat(), origins, rows: height }),
  );
}

const MODELS = new Map<string, (sensor: Tracked, limits: RangeLimits) => RayPattern>([
  ['spherical', spherical],
  ['pinhole', pinhole],
  ['o1dn', (sensor, limits) => listed(sensor, limits, false)],
  ['ondn', (sensor, limits) => listed(sensor, limits, true)],
]);

export function rmagineGzPattern(sensor: Tracked): RayPattern {
  const name = sensor.text('model_type')?.toLowerCase() ?? 'spherical';
  const model = MODELS.get(name);
  if (!model) {
    const { element } = sensor.need('model_type');
    throw element.refuse(`names the unknown model "${name}"`, suggestName(name, MODELS.keys()));
  }
  return model(sensor, {
    rangeMin: bounded(sensor, 'range_min', METRES, 0.2),
    rangeMax: bounded(sensor, 'range_max', METRES, 100),
  });
}

export function rmagineGzOutputs(
  sensor: Tracked,
  pattern: RayPattern,
  warn: Warn,
): OutputRequest[] {
  const requestOutput = (kind: string, topic: string, at: Tracked): OutputRequest[] => {
    if (kind === 'points')
      return [{ type: 'point_cloud2', topic: checkedTopic(topic, at), layout: 'organized' }];
    if (kind !== 'scan') return [];
    return isFan(pattern) ? [{ type: 'laser_scan', topic: checkedTopic(topic, at) }] : [];
  };
  const usual = ['scan', 'points'].flatMap((kind) =>
    requestOutput(kind, sensor.text(`topic_${kind}`) ?? kind, sensor),
  );
  const further = sensor.all('output').flatMap((output) => {
    const [kind, topic] = ['type', 'topic'].map((name) => output.need(name).element.text);
    const made = requestOutput(kind, topic, output);
    if (made.length === 0) {
      warn(output, `"${topic}" is left out: its <type> must be points, or scan for one level row.`);
    }
    return made;
  });
  return [...usual, ...further];
}

// What a page may offer to spawn, and the forms for faults, made from the faults' own schemas.
import { z } from 'zod';
import { builtInRobots } from '../../formats/robot/find-file.js';
import type { Resource } from '../../ros/run-control/control.js';
import { KINDS } from '../../sim/faults/fault.js';
import type { FaultField, Slots } from '../protocol.js';

function faultField(name: string, schema: z.ZodType): FaultField {
  const json = z.toJSONSchema(schema, { unrepresentable: 'any' });
  const choices = json.enum?.map(String);
  const isNumber = json.type === 'number' || json.type === 'integer';
  const { success, data: usual } = schema.safeParse(undefined);
  return {
    name,
    description: json.description ?? '',
    kind: choices ? 'choice' : isNumber ? 'number' : 'text',
    choices,
    required: !success,
    usual: typeof usual === 'string' ? usual : JSON.stringify(usual),
  };
}

function spawnableLabel(uri: string): string {
  return builtInRobots().includes(uri) ? `${uri} robot` : uri.split(':')[0].replaceAll('_', ' ');
}

export function buildMenus(spawnables: readonly Resource[]): Slots['menus'] {
  const rank = ({ uri }: Resource): number =>
    builtInRobots().includes(uri) ? 2 : Number(!uri.includes(':'));
  return {
    spawnables: spawnables
      .toSorted((a, b) => rank(a) - rank(b))
      .map(({ uri }) => ({ uri, label: spawnableLabel(uri) })),
    faults: KINDS.map(({ schema }) => ({
      type: schema.shape.type.value,
      description: schema.description ?? '',
      fields: Object.entries<z.ZodType>(schema.shape)
        .filter(([name]) => name !== 'type')
        .map(([name, field]) => faultField(name, field)),
    })),
  };
}

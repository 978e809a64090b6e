// Other packages' parameters, as flat maps that can be laid over one another and written out.
import { type TypedValue, yamlText } from '../../core/parameter-text.js';

export interface Setting extends TypedValue {
  readonly comment?: string;
  /** A launch substitution, which is written without YAML's quotes since launch reads it first. */
  readonly substitution?: boolean;
}

/** One node's parameters, by dotted name. */
export type Settings = Map<string, Setting>;
/** By the node's name within the robot's namespace: `amcl`, `local_costmap/local_costmap`. */
export type NodeSettings = Map<string, Settings>;

export const MARKER = 'ros__parameters';

/** Sets values. One that replaces another keeps its comment. */
export function assign(
  settings: Settings,
  values: Record<string, TypedValue['value']>,
  double = false,
): void {
  for (const [name, value] of Object.entries(values)) {
    settings.set(name, { value, double, comment: settings.get(name)?.comment });
  }
}

/** Removes a parameter, and all that are nested under its name. */
export function removeUnder(settings: Settings, prefix: string): void {
  for (const name of settings.keys()) {
    if (name === prefix || name.startsWith(`${prefix}.`)) settings.delete(name);
  }
}

export function rename(settings: Settings, from: string, to: string): void {
  const setting = settings.get(from);
  settings.delete(from);
  if (setting) settings.set(to, setting);
}

/** Changes the text of each parameter whose name matches. */
export function mapTexts(settings: Settings, names: RegExp, map: (text: string) => string): void {
  for (const [name, setting] of settings) {
    if (!names.test(name)) continue;
    const { value } = setting;
    const mapped = [value].flat().map((item) => (typeof item === 'string' ? map(item) : item));
    settings.set(name, { ...setting, value: Array.isArray(value) ? mapped : mapped[0] });
  }
}

/** A node stops at `50` where it wants `50.0`, so a value takes the type of the one it replaces. */
function typedLike(given: Setting, ours: Setting | undefined): Setting {
  if (!ours) return given;
  const [model] = [ours.value].flat();
  const items = [given.value].flat().map((item) => {
    if (typeof item !== 'string') return item;
    if (typeof model === 'boolean' && /^(true|false)$/i.test(item)) return /^t/i.test(item);
    return typeof model === 'number' && item.trim() && !Number.isNaN(+item) ? +item : item;
  });
  return {
    value: Array.isArray(given.value) || Array.isArray(ours.value) ? items : items[0],
    double: typeof model === 'number' ? ours.double : given.double,
    comment: ours.comment,
  };
}

/** Lays `given` over `ours`. Our settings for a plugin mean nothing to one of another kind. */
export function overlay(ours: Settings, given: Settings): void {
  const pluginKind = (setting?: Setting): string => String(setting?.value).replace('/', '::');
  const typed = [...given].map(([name, one]) => [name, typedLike(one, ours.get(name))] as const);
  for (const [name, setting] of typed) {
    if (name.endsWith('.plugin') && pluginKind(setting) !== pluginKind(ours.get(name))) {
      removeUnder(ours, name.slice(0, -'.plugin'.length));
    }
  }
  for (const [name, setting] of typed) ours.set(name, setting);
}

function keyText(key: string): string {
  return /^[A-Za-z_][\w./]*$/.test(key) && !/^(y|n|yes|no|on|off|true|false|null)$/i.test(key)
    ? key
    : JSON.stringify(key);
}

function formatLines(settings: Settings, indent: string): string[] {
  const entries = new Map<string, Setting | Settings>();
  for (const [name, setting] of settings) {
    const [, head, rest] = /^([^.]+)\.(.+)$/.exec(name) ?? [];
    if (!head || settings.has(head)) entries.set(name, setting);
    else entries.set(head, ((entries.get(head) ?? new Map()) as Settings).set(rest, setting));
  }
  return [...entries].flatMap(([key, entry]) =>
    entry instanceof Map
      ? [`${indent}${keyText(key)}:`, ...formatLines(entry, `${indent}  `)]
      : `${indent}${keyText(key)}: ${entry.substitution ? String(entry.value) : yamlText(entry)}${entry.comment ? ` #${entry.comment}` : ''}`,
  );
}

/** A ROS 2 params file for nodes in `namespace`, which has no outer slashes and may be empty. */
export function paramsText(title: string, nodes: NodeSettings, namespace = ''): string {
  const blocks = [...nodes]
    .filter(([, settings]) => settings.size > 0)
    .map(([node, settings]) => {
      const keys = [...(namespace ? [`/${namespace}/${node}`] : node.split('/')), MARKER];
      return [
        ...keys.map((key, depth) => `${'  '.repeat(depth)}${keyText(key)}:`),
        ...formatLines(settings, '  '.repeat(keys.length)),
      ].join('\n');
    });
  return `# ${title.replace(/[\p{Cc}\u2028\u2029]/gu, ' ')}\n\n${blocks.join('\n\n')}\n`;
}

// Lists what the nodes of real launches open, and send. topics.yaml names the launches.
import { readFileSync } from 'node:fs';
import { pino } from 'pino';
import { parse } from 'yaml';
import { packagePath } from '../../src/core/paths.js';
import { loadLaunch } from '../../src/launcher/load-launch.js';
import { planLaunch } from '../../src/launcher/plan.js';
import { runLaunch } from '../../src/launcher/supervisor.js';
import { TemporaryFiles } from '../../src/launcher/temporary-files.js';
import { Bus } from '../../src/runtime/bus.js';
import { NodeInstance } from '../../src/runtime/node-instance.js';
import { BEST_EFFORT, type NodeLink, type Qos } from '../../src/runtime/transport.js';
import { code, type Page, table } from './markdown.js';

const SECONDS = 3;

interface Tour {
  /** An argument that is a block becomes a YAML file. */
  launches: { title: string; summary: string; arguments: Record<string, unknown> }[];
  /** Topics whose rates are counted in wall time. */
  unsteady: string[];
  notes: Record<string, string>;
}

interface Endpoint {
  readonly kind: 'publisher' | 'subscribe' | 'service' | 'actionServer';
  readonly node: string;
  /** As the manual writes it: with a slash only where no namespace would move it. */
  readonly name: string;
  readonly type: string;
  qos?: Qos;
  frame?: string;
  sent: number;
}

/** Notes all that a node opens, and reads each of its topics, since unread ones are not sent. */
function watched(link: NodeLink, node: string, endpoints: Endpoint[]): NodeLink {
  const note = (kind: Endpoint['kind'], fullName: string, type: string): Endpoint => {
    const name = /^\/(clock|diagnostics|tf|map_server)/.test(fullName)
      ? fullName
      : fullName.slice(1);
    const endpoint = { kind, node: node.slice(1), name, type, sent: 0 };
    if (!type.startsWith('rcl_interfaces/') && !fullName.includes('/_')) endpoints.push(endpoint);
    return endpoint;
  };
  return {
    ...link,
    subscribe: (...args) => (note('subscribe', args[0], args[1]), link.subscribe(...args)),
    service: (...args) => (note('service', args[0], args[1]), link.service(...args)),
    actionServer: (...args) => (note('actionServer', args[0], args[1]), link.actionServer(...args)),
    publisher(topic, type, qos) {
      const endpoint = Object.assign(note('publisher', topic, type), { qos });
      const publisher = link.publisher(topic, type, qos);
      const publish = publisher.publish.bind(publisher);
      link.subscribe(topic, type, () => undefined, BEST_EFFORT);
      publisher.publish = (message) => {
        endpoint.sent++;
        endpoint.frame = (message as { header?: { frame_id: string } }).header?.frame_id;
        publish(message);
      };
      return publisher;
    },
  };
}

async function watchLaunch(args: Record<string, unknown>): Promise<Endpoint[]> {
  const endpoints: Endpoint[] = [];
  const logged: string[] = [];
  const files = new TemporaryFiles();
  const log = pino({}, { write: (line) => logged.push(line) });
  const settings = { ros: undefined, composed: true, log, logFormat: 'json', files } as const;
  const usual = { speed: 'max', duration: SECONDS, cockpit: false, backend: 'js', threads: 0 };
  const given = Object.entries({ ...usual, ...args }).map(([name, value]): [string, string] => [
    name,
    typeof value === 'object' ? files.write(`${name}.yaml`, JSON.stringify(value)) : `${value}`,
  ]);
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is put back, and called with `this`
  const { connect } = Bus.prototype;
  Bus.prototype.connect = function (this: Bus, node) {
    return watched(connect.call(this, node), node, endpoints);
  };
  try {
    const steps = await planLaunch(await loadLaunch('bringup'), new Map(given), settings);
    const status = await runLaunch(steps, { ...settings, stop: new AbortController().signal });
    if (status !== 0) throw new Error(`A launch of topics.yaml failed:\n${logged.join('')}`);
  } finally {
    Bus.prototype.connect = connect;
    await files.remove();
  }
  return endpoints;
}

const listed = (items: readonly string[]): string => [...new Set(items)].filter(Boolean).join(', ');

function rate({ qos, sent }: Endpoint): string {
  if (qos?.latched || sent < SECONDS - 1) return '';
  // The first and the last message may fall on either side of the run's ends.
  const hertz = sent / SECONDS;
  return `${hertz < 3 ? Math.round(hertz) : 5 * Math.round(hertz / 5)}`;
}

/** The cells of one topic, or the fewer cells of a service. */
function cells(ends: readonly Endpoint[], isTimed: boolean): string[] {
  const [{ name }] = ends;
  const nodes = (...kinds: Endpoint['kind'][]): string =>
    listed(ends.filter(({ kind }) => kinds.includes(kind)).map(({ node }) => code(node)));
  const type = listed(ends.map((end) => code(end.type.replace(/\/(msg|srv)\//, '/'))));
  const servers = nodes('service', 'actionServer');
  if (servers) return [code(name), type, servers];
  const writers = ends.filter(({ kind }) => kind === 'publisher');
  return [
    code(name),
    type,
    nodes('publisher') || `outside, to ${nodes('subscribe')}`,
    isTimed ? listed(writers.map(rate)) : '',
    listed(
      writers.map(({ qos }) => (qos?.latched ? 'latched' : qos?.reliable ? '' : 'best effort')),
    ),
    isTimed && name !== '/diagnostics' ? listed(writers.map(({ frame }) => code(frame))) : '',
  ];
}

export async function topicsPage(): Promise<Page> {
  const tour = parse(readFileSync(packagePath('tools/docs/topics.yaml'), 'utf8')) as Tour;
  // Housekeeping runs on wall time, and would make the page depend on the machine's speed.
  NodeInstance.prototype.poll = () => undefined;
  const page = [
    '# Topics and services',
    "These are the topics and services of running launches. Names are in the robot's namespace, and `sim_world`'s own in the simulation's. A publisher is reliable unless **QoS** says otherwise. A topic that nobody reads is not computed, and a topic with no rate is sent when there is something to say.",
    "A topic that comes from outside is yours to publish, or a real board's. Each section lists only what is new or different from the sections before it.",
  ];
  const shown = new Set<string>();
  const notes = new Map(Object.entries(tour.notes));
  for (const launch of tour.launches) {
    const endpoints = await watchLaunch(launch.arguments);
    const [topics, services]: string[][][] = [[], []];
    for (const name of [...new Set(endpoints.map((endpoint) => endpoint.name))].sort()) {
      const isTimed = launch.arguments.mode !== 'real' && !tour.unsteady.includes(name);
      const row = cells(
        endpoints.filter((endpoint) => endpoint.name === name),
        isTimed,
      );
      if (shown.has(row.join())) continue;
      shown.add(row.join());
      (row.length > 3 ? topics : services).push([...row, notes.get(name) ?? '']);
      notes.delete(name);
    }
    page.push(`## ${launch.title}`, launch.summary);
    page.push(table(['Topic', 'Type', 'From', 'Hz', 'QoS', 'Frame', 'Notes'], topics));
    page.push(table(['Service or action', 'Type', 'Of', 'Notes'], services));
  }
  if (notes.size > 0)
    throw new Error(
      `topics.yaml has notes on topics that are gone: ${[...notes.keys()].join(', ')}`,
    );
  return page;
}

import { isDeepStrictEqual } from 'node:util';
import type { Graph } from '../../runtime/transport.js';
import type { Schema } from './schemas.js';

const SURVEY_MS = 500;
/** The longest that a survey runs at a time. A fleet's takes many such turns. */
const TURN_MS = 1;

/** What a topic's publishers have in common. */
export interface Offer {
  readonly reliable: boolean;
  readonly latched: boolean;
  /** Whether they run in this process. */
  readonly local: boolean;
  readonly publishers: number;
}

export interface Channel {
  readonly id: number;
  readonly topic: string;
  readonly schema: Schema;
  /** Replaced when it changes. */
  offer: Offer;
}

/** The topics that have a publisher. A topic that changes its type becomes a new channel. */
export class Channels {
  readonly byId = new Map<number, Channel>();
  /** Rises whenever one comes, goes or changes. */
  version = 0;
  readonly #byTopic = new Map<string, Channel>();
  readonly #graph: Graph;
  readonly #findSchema: (type: string) => Schema | undefined;
  #unsurveyed: string[] = [];
  #nextSurvey = 0;
  #lastId = 0;

  constructor(graph: Graph, findSchema: (type: string) => Schema | undefined) {
    this.#graph = graph;
    this.#findSchema = findSchema;
  }

  /** Looks at a few more topics, if that is due. */
  survey(): void {
    const now = performance.now();
    if (this.#unsurveyed.length === 0) {
      if (now < this.#nextSurvey) return;
      this.#nextSurvey = now + SURVEY_MS;
      const topics = new Set([...this.#byTopic.keys(), ...this.#graph.topics()]);
      // As in ROS's own tools, a name with a part that starts with an underscore is hidden.
      this.#unsurveyed = [...topics].filter((topic) => !topic.includes('/_')).reverse();
    }
    do {
      const topic = this.#unsurveyed.pop();
      if (topic === undefined) return;
      this.#look(topic);
    } while (performance.now() - now < TURN_MS);
  }

  #look(topic: string): void {
    const all = this.#graph.publishers(topic);
    const known = this.#byTopic.get(topic);
    const isKept = all.some(({ type }) => type === known?.schema.type);
    if (known && !isKept) {
      this.#byTopic.delete(topic);
      this.byId.delete(known.id);
      this.version++;
    }
    const schema = isKept ? known?.schema : all[0] && this.#findSchema(all[0].type);
    if (!schema) return;
    const alike = all.filter(({ type }) => type === schema.type);
    const offer = {
      reliable: alike.every(({ qos }) => qos.reliable),
      latched: alike.every(({ qos }) => qos.latched),
      local: alike.every(({ local }) => local),
      publishers: alike.length,
    };
    if (known && isKept) {
      if (isDeepStrictEqual(known.offer, offer)) return;
      known.offer = offer;
    } else {
      const channel = { id: ++this.#lastId, topic, schema, offer };
      this.#byTopic.set(topic, channel);
      this.byId.set(channel.id, channel);
    }
    this.version++;
  }
}

import { isDeepStrictEqual } from 'node:util';
import { encodeMessage, type SlotKind, slotKey, type Slots } from '../protocol.js';

/** One value of a slot. It is made and encoded once, and only if some page is sent it. */
export class Slot {
  #bytes: Uint8Array | undefined;

  constructor(
    readonly kind: SlotKind,
    /** The robot that it is about, if it is about one. */
    readonly robot: string | undefined,
    readonly key: string,
    readonly make: () => Slots[SlotKind],
  ) {}

  get bytes(): Uint8Array {
    return (this.#bytes ??= encodeMessage({ type: 'slot', key: this.key, value: this.make() }));
  }
}

/** The latest of all that pages are shown. Nothing queues: a slow page misses what is replaced. */
export class SlotTable {
  readonly latest = new Map<string, Slot>();

  /** @param names The robot's, and then the sensor's topic. */
  post<Kind extends SlotKind>(kind: Kind, make: () => Slots[Kind], ...names: string[]): void {
    const key = slotKey(kind, ...names);
    this.latest.set(key, new Slot(kind, names.at(0), key, make));
  }

  /** For a small value that is made afresh for each frame, and is mostly the same. */
  postIfChanged<Kind extends SlotKind>(kind: Kind, value: Slots[Kind], ...names: string[]): void {
    const posted = this.latest.get(slotKey(kind, ...names))?.make();
    if (!isDeepStrictEqual(posted, value)) this.post(kind, () => value, ...names);
  }

  remove(kind: SlotKind, ...names: string[]): void {
    this.latest.delete(slotKey(kind, ...names));
  }

  removeRobot(robot: string): void {
    for (const slot of this.latest.values()) if (slot.robot === robot) this.latest.delete(slot.key);
  }
}

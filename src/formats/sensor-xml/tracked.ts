import type { XmlElement } from '../xml/xml-file.js';

export type Warn = (about: Tracked, text: string) => void;

/** An element that remembers which children were asked for, so that the rest can be reported. */
export class Tracked {
  readonly #children: Tracked[];
  #asked = false;

  constructor(readonly element: XmlElement) {
    this.#children = element.children().map((child) => new Tracked(child));
  }

  /** The children with any of these names. */
  all(...names: string[]): Tracked[] {
    const found = this.#children.filter(({ element }) => names.includes(element.name));
    for (const child of found) child.#asked = true;
    return found;
  }

  /** The first child with any of these names. */
  one(...names: string[]): Tracked | undefined {
    const found = this.#children.find(({ element }) => names.includes(element.name));
    if (found) found.#asked = true;
    return found;
  }

  need(...names: string[]): Tracked {
    const found = this.one(...names);
    if (found) return found;
    throw this.element.refuse(`lacks <${names.join('> or <')}>`, 'Add it.');
  }

  text(...names: string[]): string | undefined {
    return this.one(...names)?.element.text || undefined;
  }

  /** A child's number. Without a fallback, the child must exist. */
  number(name: string, fallback?: number): number {
    if (fallback !== undefined && !this.one(name)) return fallback;
    return this.need(name).element.numbers(1)[0];
  }

  /** For an element that a warning of its own has dealt with. */
  dismiss(): void {
    this.#children.length = 0;
  }

  /** The paths of what nobody asked for. */
  unread(): string[] {
    return this.#children.flatMap((child) => {
      const tag = `<${child.element.name}>`;
      return child.#asked ? child.unread().map((inner) => tag + inner) : [tag];
    });
  }
}

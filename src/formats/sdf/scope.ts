import { suggestName } from '../../core/suggest.js';
import { compose, IDENTITY, invertRigid, type Transform } from '../../math/transform.js';
import { MAX_DEPTH } from '../mesh/parts.js';
import type { XmlElement } from '../xml/xml-file.js';
import { readPose } from './pose.js';

const FRAME_KINDS = ['link', 'frame', 'joint'];

/** A <world> or a <model>, with the frames that are named in it. */
export class Scope {
  readonly models: Scope[] = [];
  readonly actors: Scope[] = [];
  readonly name: string;
  #frames?: Map<string, XmlElement | Scope>;
  /** Null while a pose is being worked out. */
  readonly #poses = new Map<XmlElement | Scope, Transform | null>();
  #depth = 0;

  /** @param include What brought the model in. It may rename and move it. */
  constructor(
    readonly element: XmlElement,
    readonly include?: XmlElement,
  ) {
    this.name = include?.child('name')?.text || (element.attribute('name') ?? element.name);
  }

  /** A merged model lends its links and frames to its parent. */
  get isMerged(): boolean {
    return /^(true|1)$/i.test(this.include?.attribute('merge') ?? '');
  }

  /** Where one of this scope's models, links, joints or frames is, in the scope's own frame. */
  findPose(thing: XmlElement | Scope): Transform {
    const known = this.#poses.get(thing);
    if (known) return known;
    if (known === null || this.#depth > MAX_DEPTH) {
      throw (thing instanceof Scope ? (thing.include ?? thing.element) : thing).refuse(
        `is placed relative to itself, or through more than ${MAX_DEPTH} frames`,
        'Check its relative_to and attached_to, and those of the frames that they name.',
      );
    }
    this.#poses.set(thing, null);
    this.#depth++;
    const pose = thing instanceof Scope ? this.#placeModel(thing) : this.#placeFrame(thing);
    this.#depth--;
    this.#poses.set(thing, pose);
    return pose;
  }

  /** Where an element's <pose> puts it. Unless that names a frame, it is relative to `base`. */
  place(element: XmlElement, base: () => Transform): Transform {
    const pose = element.child('pose');
    const name = pose?.attribute('relative_to');
    // Before SDF 1.7 the attribute was "frame", and Gazebo let it name anything.
    const frame =
      pose && name ? this.#frame(name, pose) : this.find(pose?.attribute('frame') ?? '');
    return compose(frame ?? base(), readPose(pose));
  }

  #placeFrame(element: XmlElement): Transform {
    const base =
      element.name === 'joint' ? element.child('child')?.text : element.attribute('attached_to');
    return this.place(element, () => (base ? this.#frame(base, element) : IDENTITY));
  }

  #placeModel(model: Scope): Transform {
    const { include, element } = model;
    const placer = include?.child('pose') ? include : element;
    const handle = include?.child('placement_frame')?.text || element.attribute('placement_frame');
    const pose = this.place(placer, () => IDENTITY);
    return handle ? compose(pose, invertRigid(model.#frame(handle, placer))) : pose;
  }

  #named(): Map<string, XmlElement | Scope> {
    return (this.#frames ??= new Map<string, XmlElement | Scope>([
      ...this.models.map((model) => [model.name, model] as const),
      // Old files may give a joint its link's name, and then the link is meant.
      ...FRAME_KINDS.toReversed()
        .flatMap((kind) => this.element.children(kind))
        .map((frame) => [frame.attribute('name') ?? '', frame] as const),
    ]));
  }

  /** Where a named model, link, joint or frame is, in the scope's own frame. */
  find(name: string): Transform | undefined {
    if (name === '') return undefined;
    if (name === (this.element.name === 'model' ? '__model__' : 'world')) return IDENTITY;
    const own = this.#named().get(name);
    if (own) return this.findPose(own);
    for (const model of this.models) {
      const isWithin = name.startsWith(`${model.name}::`);
      if (!isWithin && !model.isMerged) continue;
      const inner = model.find(isWithin ? name.slice(model.name.length + 2) : name);
      if (inner) return compose(this.findPose(model), inner);
    }
    // Gazebo lets a model's parts call it by its name.
    if (this.element.name !== 'model') return undefined;
    if (name === this.name) return IDENTITY;
    return name.startsWith(`${this.name}::`)
      ? this.find(name.slice(this.name.length + 2))
      : undefined;
  }

  #frame(name: string, namedBy: XmlElement): Transform {
    const frame = this.find(name);
    if (frame) return frame;
    const own = this.element.name === 'model' ? '__model__' : 'world';
    throw namedBy.refuse(
      `names the frame "${name}", which is not in "${this.name}"`,
      suggestName(name, [own, ...this.#named().keys()]),
    );
  }
}

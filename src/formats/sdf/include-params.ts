// <experimental:params>: what an <include> adds to, changes in and removes from its model.
import type { PartList } from '../mesh/parts.js';
import { XmlElement } from '../xml/xml-file.js';

const PARAMS = 'experimental:params';
const ACTIONS = ['add', 'modify', 'remove', 'replace'];
const DIRECTIONS = ['element_id', 'action'];

type Edit = (target: XmlElement) => XmlElement[];

function listAttributes(element: XmlElement): [string, string][] {
  return element.attributeNames
    .filter((name) => !DIRECTIONS.includes(name))
    .map((name) => [name, element.attribute(name) ?? '']);
}

function withContent(element: XmlElement, content: readonly (XmlElement | string)[]): XmlElement {
  return new XmlElement(element.name, element.location, new Map(listAttributes(element)), content);
}

function editChild(parent: XmlElement, child: XmlElement, edit: Edit): XmlElement {
  return withContent(
    parent,
    parent.children().flatMap((one) => (one === child ? edit(one) : one)),
  );
}

function findCounterpart(parent: XmlElement, change: XmlElement): XmlElement | undefined {
  const name = change.attribute('name');
  return parent.children(change.name).find((one) => !name || one.attribute('name') === name);
}

class ModelEditor {
  constructor(readonly parts: PartList) {}

  /** Undefined where the path of names leads nowhere. */
  at(parent: XmlElement, id: string, change: XmlElement): XmlElement | undefined {
    const isAdded = change.attribute('action') === 'add';
    if (id === '' && isAdded) return withContent(parent, [...parent.children(), change]);
    for (const child of parent.children()) {
      const name = child.name === 'include' ? child.child('name')?.text : child.attribute('name');
      if (name === id && !isAdded && child.name === change.name)
        return editChild(parent, child, (target) => this.#apply(target, change));
      if (!name || !`${id}::`.startsWith(`${name}::`)) continue;
      const rest = id.slice(name.length + 2);
      const edited =
        child.name === 'include'
          ? this.#handDown(child, rest, change)
          : this.at(child, rest, change);
      if (edited) return editChild(parent, child, () => [edited]);
    }
    return undefined;
  }

  /** A nested <include> applies the change when its own model is read. */
  #handDown(include: XmlElement, id: string, change: XmlElement): XmlElement {
    const attributes = new Map([...listAttributes(change), ['element_id', id]]);
    const action = change.attribute('action');
    if (action) attributes.set('action', action);
    const handed = new XmlElement(change.name, change.location, attributes, change.children());
    const params = new XmlElement(PARAMS, change.location, new Map(), [handed]);
    return withContent(include, [...include.children(), params]);
  }

  #apply(target: XmlElement, change: XmlElement, usual?: string): XmlElement[] {
    const action = change.attribute('action') ?? usual;
    if (action !== undefined && !ACTIONS.includes(action))
      throw change.refuse(`has the action "${action}"`, `Use one of ${ACTIONS.join(', ')}.`);
    const inner = change.children();
    if (action === 'replace') return [change];
    if (action === 'remove' && inner.length === 0) return [];
    let edited = target;
    if (action === 'modify') {
      const attributes = new Map([...listAttributes(target), ...listAttributes(change)]);
      const own = target.children();
      const content = own.length + inner.length > 0 ? own : [change.text || target.text];
      const { location } = own.length + inner.length > 0 ? target : change;
      edited = new XmlElement(target.name, location, attributes, content);
    }
    for (const one of inner) {
      const ownAction = one.attribute('action') ?? action;
      const counterpart = findCounterpart(edited, one);
      // A value that the model leaves at its default can be modified too.
      if (ownAction === 'add' || (ownAction === 'modify' && !counterpart))
        edited = withContent(edited, [...edited.children(), one]);
      else if (!ownAction) this.passOver(one, 'has no action');
      else if (!counterpart) this.passOver(one, `is not in that <${target.name}>`);
      else edited = editChild(edited, counterpart, (child) => this.#apply(child, one, action));
    }
    return [edited];
  }

  passOver(change: XmlElement, reason: string): void {
    this.parts.passOver(
      `This <${change.name}> of <${PARAMS}> ${reason}, and is passed over.`,
      change.location,
    );
  }
}

/** The model as its <include> changes it. The file's own elements stay as they were. */
export function applyParams(model: XmlElement, include: XmlElement, parts: PartList): XmlElement {
  const editor = new ModelEditor(parts);
  let edited = model;
  for (const change of include.children(PARAMS).flatMap((params) => params.children())) {
    const id = change.attribute('element_id');
    const next = id === undefined ? undefined : editor.at(edited, id, change);
    if (!next)
      editor.passOver(change, `has an element_id, "${id ?? ''}", that is not in the model`);
    edited = next ?? edited;
  }
  return edited;
}

// XML as Gazebo reads it: tags must balance, but "--" in a comment, a bare "&", any tag name and
// undeclared prefixes are all allowed, and real worlds have them.
import { createRequire } from 'node:module';
import type * as Htmlparser2 from 'htmlparser2';
import { InputError, type SourceLocation } from '../../core/errors.js';
import { MEBIBYTE, readUserText, requireUtf8 } from '../../core/read-file.js';
import { refuseOver } from '../mesh/parts.js';

/** @limit YAML and XML: The size of an SDF or URDF file. */
export const MAX_XML_BYTES = 32 * MEBIBYTE;
/** @limit YAML and XML: XML elements. */
const MAX_ELEMENTS = 1_000_000;
/** @limit YAML and XML: Levels of XML elements. */
const MAX_DEPTH = 500;

/** An element of a user's XML file, which knows its place for the sake of messages. */
export class XmlElement {
  constructor(
    readonly name: string,
    readonly location: SourceLocation,
    private readonly attributes: ReadonlyMap<string, string>,
    private readonly content: readonly (XmlElement | string)[],
  ) {}

  get file(): string {
    return this.location.file;
  }

  /** With that of its descendants. */
  get text(): string {
    return requireUtf8(this.#wholeText(), this.location).trim();
  }

  #wholeText(): string {
    return this.content.map((one) => (typeof one === 'string' ? one : one.#wholeText())).join('');
  }

  attribute(name: string): string | undefined {
    const value = this.attributes.get(name);
    return value && requireUtf8(value, this.location);
  }

  get attributeNames(): string[] {
    return [...this.attributes.keys()];
  }

  /** The child elements: all, or those of one name. */
  children(name?: string): XmlElement[] {
    return this.content.filter(
      (one): one is XmlElement => typeof one !== 'string' && (name ?? one.name) === one.name,
    );
  }

  /** The first element down a path of names. */
  child(...path: string[]): XmlElement | undefined {
    return path.length === 0 ? this : this.children(path[0])[0]?.child(...path.slice(1));
  }

  /** The text as finite numbers, of which there must be one of the given counts. */
  numbers(...counts: number[]): number[] {
    const numbers = this.text.split(/\s+/).filter(Boolean).map(Number);
    if (counts.includes(numbers.length) && numbers.every(Number.isFinite)) return numbers;
    const wanted = counts.join() === '1' ? 'a number' : `${counts.join(' or ')} numbers`;
    throw this.refuse(
      `must hold ${wanted}, but holds "${this.text.slice(0, 60)}"`,
      /\$[({]/.test(this.text)
        ? 'Run the file through xacro first.'
        : 'Write numbers with a decimal point, and spaces between them.',
    );
  }

  /** The text as true, false, 1 or 0. */
  flag(): boolean {
    if (/^(true|false|1|0)$/i.test(this.text)) return /^[t1]/i.test(this.text);
    throw this.refuse(
      `must hold true or false, but holds "${this.text.slice(0, 60)}"`,
      'Correct it.',
    );
  }

  /** @param problem Completes the sentence "<name> ...". */
  refuse(problem: string, fix: string): InputError {
    return new InputError(`<${this.name}> ${problem}.`, fix, this.location);
  }
}

interface OpenElement {
  readonly element: XmlElement;
  readonly attributes: Map<string, string>;
  readonly content: (XmlElement | string)[];
}

/** Uses htmlparser2's tokenizer, since its parser would mend a file that was cut short. */
export function parseXml(text: string, file: string): XmlElement {
  // Loaded only now, since most robots start without any XML.
  const { Tokenizer, QuoteType } = createRequire(import.meta.url)(
    'htmlparser2',
  ) as typeof Htmlparser2;
  const open: OpenElement[] = [];
  let root: XmlElement | undefined;
  let [count, line, lineEnd] = [0, 1, text.indexOf('\n')];
  let [attribute, value] = ['', ''];

  /** Offsets must come in rising order. */
  const locate = (offset: number): SourceLocation => {
    for (; lineEnd >= 0 && lineEnd < offset; line++) lineEnd = text.indexOf('\n', lineEnd + 1);
    return { file, line };
  };
  const invalid = (reason: string, offset: number): InputError =>
    new InputError(
      `This is not valid XML: ${reason}.`,
      'Check the tags and quotes here, and that every element is closed.',
      locate(offset),
    );
  const describe = ({ element }: OpenElement): string =>
    `<${element.name.slice(0, 60)}> of line ${element.location.line}`;
  const addText = (piece: string): void => void open.at(-1)?.content.push(piece);
  const passOver = (): void => undefined;

  const callbacks: Htmlparser2.TokenizerCallbacks = {
    onopentagname(start, end) {
      const at = locate(start);
      refuseOver(++count, MAX_ELEMENTS, 'XML elements', at);
      refuseOver(open.length + 1, MAX_DEPTH, 'levels of XML elements', at);
      if (root && open.length === 0) throw invalid('a second outermost element begins', start);
      const attributes: OpenElement['attributes'] = new Map();
      const content: OpenElement['content'] = [];
      const element = new XmlElement(text.slice(start, end), at, attributes, content);
      root ??= element;
      open.at(-1)?.content.push(element);
      open.push({ element, attributes, content });
    },
    onattribname: (start, end) => ([attribute, value] = [text.slice(start, end), '']),
    onattribdata: (start, end) => (value += text.slice(start, end)),
    onattribentity: (code) => (value += String.fromCodePoint(code)),
    onattribend(quote, end) {
      const { attributes } = open[open.length - 1];
      const named = `the attribute "${attribute.slice(0, 60)}"`;
      if (quote === QuoteType.NoValue) throw invalid(`${named} has no value`, end);
      if (attributes.has(attribute)) throw invalid(`${named} is there twice`, end);
      attributes.set(attribute, value);
    },
    onselfclosingtag: () => open.pop(),
    onclosetag(start, end) {
      const [name, last] = [text.slice(start, end), open.pop()];
      if (name === last?.element.name) return;
      const expected = last ? `does not close ${describe(last)}` : 'closes nothing';
      throw invalid(`</${name.slice(0, 60)}> ${expected}`, start);
    },
    ontext: (start, end) => addText(text.slice(start, end)),
    ontextentity: (code) => addText(String.fromCodePoint(code)),
    oncdata: (start, end, markLength) => addText(text.slice(start, end - markLength)),
    onopentagend: passOver,
    oncomment: passOver,
    ondeclaration: passOver,
    onprocessinginstruction: passOver,
    onend: passOver,
  };
  const tokenizer = new Tokenizer({ xmlMode: true }, callbacks);
  tokenizer.write(text);
  tokenizer.end();

  const unclosed = open.pop();
  if (unclosed) throw invalid(`the file ends inside ${describe(unclosed)}`, text.length - 1);
  if (!root) throw invalid('it holds no element', 0);
  return root;
}

/** @param kind What the file should be, for messages: "SDF file". */
export function readXmlFile(file: string, kind: string, namedAt?: SourceLocation): XmlElement {
  return parseXml(readUserText(file, { kind, maxBytes: MAX_XML_BYTES, namedAt }), file);
}

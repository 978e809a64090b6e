// From text to YAML documents, within bounds on time and memory. The library's own
// `parseDocument` has none for depth or size, and takes quadratic time over a block's keys.
import {
  Composer,
  CST,
  type Document,
  type DocumentOptions,
  isScalar,
  Lexer,
  LineCounter,
  type ParseOptions,
  Parser,
  type SchemaOptions,
  visit,
  type YAMLError,
} from 'yaml';
import { InputError, type SourceLocation } from '../../core/errors.js';
import { MEBIBYTE, requireUtf8 } from '../../core/read-file.js';

/** @limit YAML and XML: The size of a YAML file. */
export const MAX_YAML_BYTES = 4 * MEBIBYTE;
/** @limit YAML and XML: Levels of YAML lists and blocks. */
export const MAX_YAML_DEPTH = 100;
/**
 * Of keys, values, lists and blocks. Each takes nearly a kilobyte while it is parsed.
 * @limit YAML and XML: YAML keys and values, as if each alias were written out.
 */
export const MAX_YAML_VALUES = 1_000_000;

/** Where a plain space was meant. Text pasted from a web page has these. */
const NO_BREAK_GAP = /(?<=^-?|[: ])\u00a0|\u00a0(?=$|#)/m;

const FIXES: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'Indent with spaces, not tabs.',
  BAD_DQ_ESCAPE: "Put text with backslashes, such as a Windows path, in 'single quotes'.",
};

export interface ParsedYaml {
  /** Without those that hold only comments. */
  readonly documents: Document.Parsed[];
  readonly error?: YAMLError;
  readonly lineAt: (offset: number) => number;
}

export function overYamlLimit(limit: number, things: string, at?: SourceLocation): InputError {
  return new InputError(
    `There are more than ${limit.toLocaleString('en')} ${things} here, which is the limit.`,
    'Check that this is the right file, or make it simpler.',
    at,
  );
}

function* readTokens(text: string, lines: LineCounter, file?: string): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  const refuse = (limit: number, things: string): InputError =>
    overYamlLimit(limit, things, file ? { file, line: lines.lineStarts.length } : undefined);
  lines.addNewLine(0);
  let [scalars, commas] = [0, 0];
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (lexeme === CST.SCALAR) scalars++;
    else if (lexeme === ',') commas++;
    // There are at least so many values. Refusing now spares the memory for the rest.
    if (Math.max(scalars, commas) > MAX_YAML_VALUES) throw refuse(MAX_YAML_VALUES, 'values');
    // The stack also holds the document, and the value that is being read.
    if (parser.stack.length > MAX_YAML_DEPTH + 2) throw refuse(MAX_YAML_DEPTH, 'levels of nesting');
  }
  yield* parser.end();
}

function isBlank({ contents, errors }: Document): boolean {
  const isEmptyValue = isScalar(contents) && contents.type === 'PLAIN' && contents.source === '';
  return errors.length === 0 && (contents === null || isEmptyValue);
}

/** The library makes an Error of every fault, and a wrong file can have a million. */
function withoutStacks<Result>(work: () => Result): Result {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 0;
  try {
    return work();
  } finally {
    Error.stackTraceLimit = limit;
  }
}

/** Refuses the characters that would silently make a key or a value another one. */
function checkCharacters(
  document: Document,
  text: string,
  locate: (offset: number) => SourceLocation | undefined,
): void {
  visit(document, {
    Scalar(_, { range, type }) {
      if (!range) return;
      const written = text.slice(range[0], range[1]);
      // A block scalar's first line holds only its header and a comment.
      const start = type?.startsWith('BLOCK') ? written.indexOf('\n') + 1 : 0;
      const at = locate(range[0] + start);
      requireUtf8(written.slice(start), at);
      const gap = type === 'PLAIN' ? written.search(NO_BREAK_GAP) : -1;
      if (gap < 0) return;
      throw new InputError(
        'This line has no-break spaces, which YAML does not take for spaces.',
        'Replace them with plain ones.',
        locate(range[0] + gap),
      );
    },
  });
}

/** Keys may repeat, since the library's search for those that do takes quadratic time. */
export function parseDocuments(
  text: string,
  options: ParseOptions & DocumentOptions & SchemaOptions,
  file?: string,
): ParsedYaml {
  const lines = new LineCounter();
  const composer = new Composer({ ...options, uniqueKeys: false, logLevel: 'silent' });
  const documents = withoutStacks(() => [
    ...composer.compose(readTokens(text, lines, file), true, text.length),
  ]);
  const lineAt = (offset: number): number => lines.linePos(offset).line || 1;
  for (const document of /[\u00a0\ufffd]/.test(text) ? documents : []) {
    checkCharacters(document, text, (offset) =>
      file ? { file, line: lineAt(offset) } : undefined,
    );
  }
  return {
    documents: documents.filter((document) => !isBlank(document)),
    error: documents.find(({ errors }) => errors.length > 0)?.errors[0],
    lineAt,
  };
}

/** What to do about a syntax error in `text`. */
export function fixForSyntax({ code, pos }: YAMLError, text: string): string {
  const lineEnd = text.indexOf('\n', pos[1]);
  const near = text.slice(text.lastIndexOf('\n', pos[0]) + 1, lineEnd < 0 ? undefined : lineEnd);
  if (/^```/m.test(near)) return 'Remove the ``` lines, which were copied with the text.';
  if (near.includes('\u00a0')) return 'Replace the no-break spaces here with plain ones.';
  return (
    FIXES[code] ??
    'Check the indentation, colons, quotes and brackets on this line and the one before.'
  );
}

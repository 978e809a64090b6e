// Lists what src/index.ts exports. Files are parsed but not type-checked, which takes far longer.
import { createRequire } from 'node:module';
import { posix } from 'node:path';
import type * as TypeScript from 'typescript';
import { code, type Page, prose } from './markdown.js';
import { SOURCES } from './sources.js';

// An import would first scan all 9 MB of the compiler for its exports.
const ts = createRequire(import.meta.url)('typescript') as typeof TypeScript;
const ENTRY = 'src/index.ts';
/** Characters. A constant with a longer value is shown without it. */
const LONGEST_VALUE = 1200;
/** Characters. A shorter type is shown with whatever mentions it, from any file. */
const SHORT = 300;

type Declaration = TypeScript.Statement;

const parsed = new Map<string, TypeScript.SourceFile>();
function statements(file: string): readonly TypeScript.Statement[] {
  const source =
    parsed.get(file) ??
    ts.createSourceFile(file, SOURCES.get(file) ?? '', ts.ScriptTarget.Latest, true);
  parsed.set(file, source);
  return source.statements;
}

function declaredName(statement: Declaration): string | undefined {
  const named = ts.isVariableStatement(statement)
    ? statement.declarationList.declarations[0]
    : statement;
  return ts.getNameOfDeclaration(named as TypeScript.Declaration)?.getText();
}

const importedFile = (statement: Declaration, specifier: TypeScript.Expression): string =>
  posix.join(
    statement.getSourceFile().fileName,
    '..',
    specifier.getText().slice(1, -1).replace(/js$/, 'ts'),
  );

/** The declarations that a name stands for in a file, followed through imports and re-exports. */
function resolve(file: string, name: string): Declaration[] {
  return statements(file).flatMap((statement) => {
    if (!ts.isImportDeclaration(statement) && !ts.isExportDeclaration(statement))
      return declaredName(statement) === name ? [statement] : [];
    const list = ts.isImportDeclaration(statement)
      ? statement.importClause?.namedBindings
      : statement.exportClause;
    const items: readonly TypeScript.ImportOrExportSpecifier[] =
      list && 'elements' in list ? list.elements : [];
    const item = items.find((one) => one.name.text === name);
    if (!statement.moduleSpecifier || (list && !item)) return [];
    return resolve(
      importedFile(statement, statement.moduleSpecifier),
      item?.propertyName?.text ?? name,
    );
  });
}

function exported(statement: Declaration): Declaration[] {
  if (!ts.isExportDeclaration(statement))
    return statement.getText().startsWith('export ') ? [statement] : [];
  const { moduleSpecifier, exportClause } = statement;
  if (exportClause && ts.isNamedExports(exportClause))
    return exportClause.elements.flatMap(({ name }) =>
      resolve(statement.getSourceFile().fileName, name.text),
    );
  return moduleSpecifier
    ? statements(importedFile(statement, moduleSpecifier)).flatMap(exported)
    : [];
}

const docComment = (node: TypeScript.Node): string =>
  ts.getJSDocCommentsAndTags(node).filter(ts.isJSDoc).at(-1)?.getText() ?? '';

const isPrivate = (member: TypeScript.Node): boolean =>
  /^(\w+ )*(#|private |protected )/.test(member.getText()) ||
  docComment(member).includes('@internal');

/** A declaration's text, without the code that implements it. */
function signature(node: TypeScript.Node): string {
  const upTo = (end: number): string =>
    node
      .getText()
      .slice(0, end - node.getStart())
      .trimEnd();
  if (ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node)) {
    const members = [...node.members]
      .filter((member) => !isPrivate(member))
      .flatMap((member) => [docComment(member), signature(member)].filter(Boolean));
    return [upTo(node.members.pos), ...members].join('\n  ').concat('\n}');
  }
  if (ts.isFunctionLike(node) && 'body' in node && node.body) return `${upTo(node.body.pos)};`;
  const holder = ts.isVariableStatement(node) ? node.declarationList.declarations[0] : node;
  const value = (holder as Partial<TypeScript.VariableDeclaration>).initializer;
  return value && value.getWidth() > LONGEST_VALUE ? `${upTo(value.pos)} …;` : node.getText();
}

/** The types that a declaration extends or mentions, less the long ones of other files. */
function helpers(declaration: Declaration): Declaration[] {
  const source = declaration.getSourceFile();
  const text = signature(declaration).replaceAll(/\/\*.*?\*\//gs, '');
  const bases: string[] = /^[^{=(]* extends ([^{=(]*){/.exec(text)?.[1].match(/\w+/g) ?? [];
  return [...new Set(text.match(/\b[A-Z][a-z]\w*/g))].flatMap((name) =>
    resolve(source.fileName, name).filter((one) => {
      const isType = ts.isInterfaceDeclaration(one) || ts.isTypeAliasDeclaration(one);
      const isNear = one.getSourceFile() === source || one.getWidth() < SHORT;
      return bases.includes(name) || (isType && isNear);
    }),
  );
}

function entry(declaration: Declaration, listed: Set<Declaration>): Page {
  const shown = new Set([declaration]);
  for (const one of shown)
    for (const helper of helpers(one)) if (!listed.has(helper)) shown.add(helper);
  shown.forEach((one) => listed.add(one));
  const texts = [...shown].map((one) =>
    `${one === declaration ? '' : docComment(one)}\n${signature(one).replace(/^export /, '')}`.trim(),
  );
  const comment = docComment(declaration)
    .replaceAll(/^\/\*\*| *\*\/$|^ *\* ?/gm, '')
    .replaceAll(/@param (\w+)/g, '\n`$1`:');
  return [
    `### ${code(declaredName(declaration))}`,
    prose(comment.trim()),
    `\`\`\`ts\n${texts.join('\n\n')}\n\`\`\``,
  ];
}

export function apiPage(): Page {
  // In the entry file, a comment after an empty line is the heading of the exports beneath it.
  const groups: [string, Declaration[]][] = [['Errors', []]];
  for (const statement of statements(ENTRY)) {
    const heading = /^\n\n\/\/ (.*?)\.?$/m.exec(statement.getFullText());
    if (heading?.index === 0) groups.push([heading[1], []]);
    groups[groups.length - 1][1].push(...exported(statement));
  }
  const listed = new Set(groups.flatMap(([, declarations]) => declarations));
  return [
    '# The library',
    "These are the functions, classes and types that `'rayrover'` exports. A type that is shown beneath another's heading has no public name of its own.",
    ...groups.flatMap(([heading, declarations]) => [
      `## ${heading}`,
      declarations.map((one) => code(declaredName(one))).join(', '),
      ...declarations.flatMap((declaration) => entry(declaration, listed)),
    ]),
  ];
}

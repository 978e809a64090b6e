import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, extname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as esbuild from 'esbuild';
import { InputError } from '../core/errors.js';
import { packagePath } from '../core/paths.js';
import { MEBIBYTE, notUtf8, readUserText } from '../core/read-file.js';
import { userSources } from './user-code.js';

const META = '__rayroverImportMeta';
const OUR_URL = pathToFileURL(packagePath('dist/src/index.js')).href;

/** `rayrover` is this running instance. Naming its exports lets esbuild place a misspelt one. */
const ourPackage: esbuild.Plugin = {
  name: 'rayrover',
  setup(build) {
    build.onResolve({ filter: /^rayrover$/ }, ({ path }) => ({ path, namespace: 'package' }));
    build.onResolve({ filter: /^file:/ }, ({ path }) => ({ path, external: true }));
    build.onLoad({ filter: /./, namespace: 'package' }, async () => {
      const names = Object.keys((await import(OUR_URL)) as object);
      return { contents: `export { ${names.join(', ')} } from ${JSON.stringify(OUR_URL)};` };
    });
  },
};

/** Node loads installed packages and CommonJS itself, but the bundle must say where from. */
const installedPackages: esbuild.Plugin = {
  name: 'installed packages',
  setup(build) {
    build.onResolve({ filter: /^[^./]|\.cjs$/ }, async ({ path, kind, resolveDir, pluginData }) => {
      if (pluginData) return undefined;
      const found = await build.resolve(path, { kind, resolveDir, pluginData: true });
      return /\.c?js$|\.mjs$/.test(found.path) && !found.external
        ? { path: pathToFileURL(found.path).href, external: true }
        : undefined;
    });
  },
};

/** Comments may hold bytes that are not UTF-8, so only those that outlast compiling are refused. */
async function checkUtf8(text: string, file: string, loader: esbuild.Loader): Promise<void> {
  if (!text.includes('\ufffd')) return;
  const marked = text.split('\n').map((line, i) => line.replaceAll('\ufffd', `NOT_UTF8_${i + 1}_`));
  const options = { loader, minifyWhitespace: true, legalComments: 'none' } as const;
  // The build itself reports a syntax error.
  const { code } = await esbuild.transform(marked.join('\n'), options).catch(() => ({ code: '' }));
  const line = /NOT_UTF8_(\d+)_/.exec(code)?.[1];
  if (line) throw notUtf8({ file, line: Number(line) });
}

/** Gives each source an `import.meta` of its own, on its first line so that no line moves. */
const ownSources: esbuild.Plugin = {
  name: 'own sources',
  setup(build) {
    build.onLoad({ filter: /\.m?[jt]s$/, namespace: 'file' }, async ({ path }) => {
      userSources.add(path);
      const text = readUserText(path, { kind: 'launch file', maxBytes: 4 * MEBIBYTE });
      const loader = extname(path).endsWith('ts') ? 'ts' : 'js';
      await checkUtf8(text, path, loader);
      const meta = { url: pathToFileURL(path).href, filename: path, dirname: dirname(path) };
      return {
        contents: `const ${META} = ${JSON.stringify(meta)};${text.replace(/^#!/, '//')}`,
        loader,
      };
    });
  },
};

export interface Bundle {
  readonly code: string;
  /** Whether it may load code besides its own and Node's. Node evaluates that only once. */
  readonly loadsOthers: boolean;
}

export async function bundle(file: string): Promise<Bundle> {
  try {
    const { outputFiles, metafile } = await esbuild.build({
      entryPoints: [file],
      plugins: [ourPackage, installedPackages, ownSources],
      define: { 'import.meta': META, __dirname: `${META}.dirname`, __filename: `${META}.filename` },
      bundle: true,
      platform: 'node',
      conditions: [],
      format: 'esm',
      target: 'node20',
      logLevel: 'silent',
      // The bundle removes itself first, in case the user's code exits or never returns.
      banner: { js: "process.getBuiltinModule('fs').rmSync(import.meta.filename);" },
      // An output in the root makes the source map's paths absolute.
      write: false,
      metafile: true,
      outfile: '/launch.js',
      sourcemap: 'inline',
      sourceRoot: 'file:///',
      sourcesContent: false,
    });
    const code = outputFiles[0].text;
    const imported = Object.values(metafile.outputs).flatMap(({ imports }) => imports);
    const loadsOthers =
      imported.some(({ path }) => !isBuiltin(path)) || /\b(import\(|createRequire\b)/.test(code);
    return { code, loadsOthers };
  } catch (error) {
    const first = (error as Partial<esbuild.BuildFailure>).errors?.[0];
    if (!first) throw error;
    const { text, location } = first;
    if (first.detail instanceof InputError) throw first.detail;
    throw new InputError(
      `${text.replace('package:rayrover', 'rayrover')}.`,
      location?.suggestion && text.startsWith('No matching export')
        ? `Did you mean "${location.suggestion}"?`
        : 'Correct this line.',
      location ? { file: resolve(location.file), line: location.line } : { file },
    );
  } finally {
    await esbuild.stop();
  }
}

/** Evaluates it afresh at each call. */
export async function importBundle({ code }: Bundle): Promise<{ default?: unknown }> {
  // Stacks then name the user's files and lines. Node maps only those of a module read from a file.
  process.setSourceMapsEnabled(true);
  const compiled = join(tmpdir(), `rayrover-${randomUUID()}.mjs`);
  try {
    writeFileSync(compiled, code, { flag: 'wx', mode: 0o600 });
    return (await import(pathToFileURL(compiled).href)) as { default?: unknown };
  } finally {
    rmSync(compiled, { force: true });
  }
}

/** Imports a user's TypeScript or JavaScript module from anywhere on disk. */
export async function importUserModule(file: string): Promise<{ default?: unknown }> {
  return importBundle(await bundle(file));
}

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { packagePath } from '../../src/core/paths.js';

const MANUAL = readdirSync(packagePath('docs'), { recursive: true })
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

const proseOf = (page) => readFileSync(packagePath(page), 'utf8').replaceAll(/^```.*?^```/gms, '');

/** As GitHub makes them. A repeated heading's gets a number. */
function anchorsOf(page) {
  const slugs = [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, i) => {
    const earlier = slugs.slice(0, i).filter((other) => other === slug).length;
    return earlier > 0 ? `${slug}-${earlier}` : slug;
  });
}

function linksOf(page) {
  return [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(
    ([, path, anchor]) => ({ page, file: path ? join(dirname(page), path) : page, anchor }),
  );
}

it('every relative link leads to a file, and to a heading in it', () => {
  const links = ['README.md', ...MANUAL].flatMap(linksOf);
  const broken = links.filter(
    ({ file, anchor }) =>
      !existsSync(packagePath(file)) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(links.length).toBeGreaterThan(100);
  expect(broken.map(({ page, file, anchor = '' }) => `${page}: ${file}#${anchor}`)).toEqual([]);
});

it('another page links to every page', () => {
  const linked = ['README.md', ...MANUAL]
    .flatMap(linksOf)
    .flatMap(({ page, file }) => (page === file ? [] : [file]));
  expect(MANUAL.filter((page) => !linked.includes(page))).toEqual([]);
});

it('every page that a message or a comment names exists', () => {
  const named = ['config', 'launch', 'nodes', 'src']
    .flatMap((folder) =>
      readdirSync(packagePath(folder), { recursive: true }).map((file) =>
        packagePath(folder, file),
      ),
    )
    .filter((file) => /\.(ts|yaml)$/.test(file))
    .flatMap((file) => readFileSync(file, 'utf8').match(/\bdocs\/[\w/-]+\.md/g) ?? []);
  expect(named.length).toBeGreaterThan(0);
  expect(named.filter((page) => !MANUAL.includes(page))).toEqual([]);
});

import { readdirSync, readFileSync } from 'node:fs';
import { packagePath } from '../../src/core/paths.js';

/** Every source file of the product: its path in the package, and its text. */
export const SOURCES: ReadonlyMap<string, string> = new Map(
  ['launch', 'nodes', 'src']
    .flatMap((folder) =>
      readdirSync(packagePath(folder), { recursive: true, encoding: 'utf8' }).map(
        (file) => `${folder}/${file}`,
      ),
    )
    .filter((file) => file.endsWith('.ts'))
    .sort()
    .map((file) => [file, readFileSync(packagePath(file), 'utf8')]),
);

// A real robot's messages are read under `launch`, so what they tell a user to type must work there.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import bringup from '../../launch/bringup.launch.js';
import { NODES } from '../../nodes/index.js';
import { packagePath } from '../../src/core/paths.js';

const sources = (folder) =>
  readdirSync(packagePath(folder), { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => readFileSync(join(packagePath(folder), file), 'utf8'))
    .join('\n');

it.each([
  ['agent_supervisor', ['nodes/agent_supervisor', 'src/hardware/agent', 'src/hardware/xrce']],
  ['ld19', ['nodes/ld19', 'src/ros/ld19', 'src/hardware/ld19', 'src/hardware/links']],
])(
  "each setting in %s's advice works in a launch, and on the node alone",
  async (name, folders) => {
    const { parameters } = await NODES[name]();
    const lines = folders
      .flatMap(sources)
      .flatMap((text) => text.split('\n'))
      .filter((line) => /\w:=/.test(line));
    expect(lines.length).toBeGreaterThan(1);
    for (const line of lines) {
      const inLaunch = line.match(/(?<!-p \w*)\b\w+(?=:=)/g) ?? [];
      const alone = line.match(/(?<=-p )\w+(?=:=)/g) ?? inLaunch;
      expect(Object.keys(bringup.arguments), line).toEqual(
        expect.arrayContaining(inLaunch.length > 0 ? inLaunch : alone),
      );
      expect(Object.keys(parameters), line).toEqual(expect.arrayContaining(alone));
    }
  },
);

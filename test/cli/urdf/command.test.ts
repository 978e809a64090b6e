import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rayrover } from '../../support/cli.js';
import { scratchFolder } from '../../support/files.js';
import { expectPose, FOOTPRINT_ROOTED, jointsIn, lookUp } from '../../support/urdf.js';

test('prints a URDF, or writes it', async () => {
  const cwd = scratchFolder();
  const args = ['urdf', 'mecanum', '--root-frame', 'base_footprint'];
  const { stdout } = await rayrover(args);
  const joints = jointsIn(stdout);
  expectPose(lookUp(joints, 'base_footprint', 'rear_left_wheel_link'), [-0.09, 0.1355, 0.05]);
  expect(await rayrover([...args, '-o', 'r.urdf'], { cwd })).toMatchObject({
    status: 0,
    stdout: '',
  });
  expect(readFileSync(join(cwd, 'r.urdf'), 'utf8')).toBe(stdout);
});

test("prints the robot file's own URDF, and never writes over it", async () => {
  const cwd = scratchFolder({
    'my/r.yaml': 'geometry: { urdf: r.urdf }\n',
    'my/r.urdf': FOOTPRINT_ROOTED,
  });
  expect((await rayrover(['urdf', 'my/r.yaml'], { cwd })).stdout).toBe(FOOTPRINT_ROOTED);
  expect(await rayrover(['urdf', 'my/r.yaml', '-o', 'my/r.urdf'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/an input too/),
  });
});

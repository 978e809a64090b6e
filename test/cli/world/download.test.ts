// Against a mock of Fuel and of Classic's database, on loopback.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { Header } from 'tar';
import { expect, onTestFinished, test, vi } from 'vitest';
import { downloadMissing } from '../../../src/cli/world/download.js';
import { loadWorld } from '../../../src/formats/world/load-world.js';
import { scratchFolder } from '../../support/files.js';

const CONFIG = { 'model.config': '<model><sdf version="1.9">model.sdf</sdf></model>' };
const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
const include = (uri) => `<include><uri>${uri}</uri></include>`;
const modelFiles = (name, more = '') => ({
  ...CONFIG,
  'meshes/m.obj': TRIANGLE,
  'model.sdf': `<sdf><model name="${name}">${more}<link name="l"><visual name="v"><geometry>
    <mesh><uri>model://${name}/meshes/m.obj</uri></mesh></geometry></visual></link></model></sdf>`,
});

const zip = (files) =>
  Buffer.from(
    zipSync(
      Object.fromEntries(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)])),
    ),
  );

/** Each file is a text, or the fields of a header. */
function tar(files) {
  const blocks = Object.entries(files).flatMap(([path, file]) => {
    const text = typeof file === 'string' ? file : '';
    const header = new Header({
      path: `barrel/${path}`,
      type: 'File',
      size: text.length,
      ...(!text && file),
    });
    header.encode();
    return [header.block, Buffer.from(text.padEnd(Math.ceil(text.length / 512) * 512, '\0'))];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

const [FUEL, CLASSIC] = ['/1.0/Some%20One/models/Hall/tip/Hall.zip', '/barrel/model.tar.gz'];

async function setUp(routes, wanted) {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    const answer = routes[url];
    if (typeof answer === 'function') answer(response);
    else response.writeHead(answer ? 200 : 404, { 'X-Ign-Resource-Version': 3 }).end(answer);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  const home = scratchFolder();
  vi.stubEnv('HOME', home);
  vi.stubEnv('GZ_FUEL_CACHE_PATH', join(home, 'fuel'));
  vi.stubEnv('GAZEBO_MODEL_DATABASE_URI', `http://${host}/`);
  const log = vi.spyOn(console, 'error').mockImplementation(() => undefined);
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
    vi.unstubAllEnvs();
    log.mockRestore();
  });
  const uri = wanted === FUEL ? `http://${host}/1.0/Some One/models/Hall` : 'model://barrel';
  const world = join(
    scratchFolder({ 'w.sdf': `<sdf><world>${include(uri)}</world></sdf>` }),
    'w.sdf',
  );
  const listFiles = () =>
    readdirSync(home, { recursive: true, withFileTypes: true })
      .filter((entry) => !entry.isDirectory() || entry.name.startsWith('.download'))
      .map(({ name }) => name);
  return { asked, host, home, world, listFiles };
}

test('only a download asks the server, once for each model and each that it includes', async () => {
  const link = { type: 'SymbolicLink', linkpath: '..' };
  const { asked, host, home, world, listFiles } = await setUp(
    {
      [FUEL]: zip(modelFiles('hall', include('model://barrel'))),
      [CLASSIC]: tar({ ...modelFiles('barrel'), link }),
    },
    FUEL,
  );
  await expect(loadWorld(world)).rejects.toThrow(/--download/);
  expect(asked).toEqual([]);
  await downloadMissing(world, {});
  await downloadMissing(world, {});
  expect(asked).toEqual([FUEL, CLASSIC]);
  expect((await loadWorld(world)).objects.map(({ name }) => name)).toEqual([
    'hall::l::v',
    'hall::barrel::l::v',
  ]);
  expect(listFiles()).toHaveLength(6);
  expect(
    readFileSync(join(home, 'fuel', host, 'some one/models/hall/3/model.sdf'), 'utf8'),
  ).toContain('/models/Hall/3/files/meshes/m.obj');
});

function declaringHugeFile(bytes) {
  bytes.writeUInt32LE(2 ** 30, bytes.lastIndexOf('PK\x01\x02') + 24);
  return bytes;
}

function hangUp(response) {
  response.writeHead(200, { 'Content-Length': 1000 }).write('PK', () => response.destroy());
}

test.each([
  ['a path that leads up', FUEL, zip({ ...CONFIG, '../../x': 'x' }), /leads out/],
  ['a path that leads up', CLASSIC, tar({ ...CONFIG, '../../x': 'x' }), /leads out/],
  [
    'a huge file',
    FUEL,
    declaringHugeFile(zip({ big: randomBytes(2 ** 21) })),
    /unpacks to over 512 MiB/,
  ],
  ['a huge file', CLASSIC, tar({ ...CONFIG, big: { size: 2 ** 30 } }), /unpacks to over 512 MiB/],
  [
    'a huge answer',
    FUEL,
    (r) => r.writeHead(200, { 'Content-Length': 2 ** 30 }).write('P'),
    /over 512/,
  ],
  ['a broken connection', FUEL, hangUp, /could not be downloaded/],
  ['a cut archive', CLASSIC, tar(modelFiles('barrel')).subarray(0, -30), /could not be downloaded/],
  ['a file that is a folder too', FUEL, zip({ ...CONFIG, a: 'x', 'a/b': 'x' }), /could not be/],
  ['a web page', FUEL, Buffer.from('<html>Log in</html>'), /invalid zip/],
  ['no model', FUEL, zip({ readme: 'x' }), /no model.config/],
  ['nothing', CLASSIC, undefined, /answered 404/],
])('%s at %s is refused, and leaves no file', async (_, url, answer, message) => {
  const { world, listFiles } = await setUp({ [url]: answer }, url);
  await expect(downloadMissing(world, {})).rejects.toThrow(message);
  expect(listFiles()).toEqual([]);
});

import * as fs from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { Failure } from '../core/errors.js';
import { findPrefix, WHEEL_SHIM, type RosEnvironment } from '../ros/dds/environment.js';
import { buildOnce } from './build-folder.js';
import { copyPackage, obtainRclnodejs, RCLNODEJS_VERSION } from './rclnodejs-copy.js';
import { findToolchain } from './toolchain.js';
import { runNodeGyp, runTool, showStep } from './tools.js';

const FIX =
  'Install a C++ compiler, make and Python 3 (Debian, Ubuntu: sudo apt install build-essential ' +
  'python3), then run "rayrover setup".';

/** An old-style run path also serves every library loaded beneath the one that has it. */
const OLD_RUN_PATH = '-Wl,--disable-new-dtags';

function runPathVariables(ros: RosEnvironment): NodeJS.ProcessEnv {
  return { LD_RUN_PATH: ros.libraryPath.join(delimiter) };
}

function isOfficial({ distro, prefixes }: RosEnvironment): boolean {
  return findPrefix(prefixes, 'rcl') === `/opt/ros/${distro}`;
}

function requireCompiler({ distro }: RosEnvironment): void {
  const { compiler, make, python } = findToolchain();
  if (compiler && make && python) return;
  throw new Failure(`The binding for ROS 2 ${distro} needs a compiler, make and Python.`, FIX);
}

/** rclnodejs ships binaries for the official Ubuntu packages of each distribution. */
function findPrebuilt(sources: string, ros: RosEnvironment): string | undefined {
  if (!isOfficial(ros) || !fs.existsSync('/etc/os-release')) return;
  const codename = /^UBUNTU_CODENAME=(\w+)/m.exec(fs.readFileSync('/etc/os-release', 'utf8'))?.[1];
  const name = `${ros.distro}-${codename}-${process.arch}-node-rclnodejs.node`;
  const file = join(sources, 'prebuilds', `linux-${process.arch}`, name);
  return fs.existsSync(file) ? file : undefined;
}

/**
 * rclnodejs looks for ROS in the one prefix above the `ros2` command. The wheels have no such
 * command and a source build has many prefixes, so it gets an empty one and the compiler the truth.
 */
async function compile(copy: string, ros: RosEnvironment): Promise<void> {
  requireCompiler(ros);
  // Relative, because its build breaks on a space in the path.
  const emptyBin = 'empty-prefix/bin';
  fs.mkdirSync(join(copy, emptyBin), { recursive: true });
  fs.writeFileSync(join(copy, emptyBin, 'ros2'), '', { mode: 0o755 });
  const includes = ros.prefixes
    .map((prefix) => join(prefix, 'include'))
    .filter((folder) => fs.existsSync(folder))
    .flatMap((folder) => [
      folder,
      ...fs
        .readdirSync(folder)
        .filter((name) => fs.existsSync(join(folder, name, name)))
        .map((name) => join(folder, name)),
    ]);
  // So does its own way of naming node-addon-api's folder.
  const gyp = join(copy, 'binding.gyp');
  fs.writeFileSync(gyp, fs.readFileSync(gyp, 'utf8').replace(/^.*node-addon-api.*\n/m, ''));
  const addonApi = dirname(createRequire(`${copy}/`).resolve('node-addon-api'));
  const env = {
    ...ros.variables,
    PATH: [emptyBin, dirname(process.execPath), process.env.PATH].join(delimiter),
    CPLUS_INCLUDE_PATH: [addonApi, ...includes].join(delimiter),
    LIBRARY_PATH: ros.libraryPath.join(delimiter),
    ...(ros.wheels && { ...runPathVariables(ros), LDFLAGS: OLD_RUN_PATH }),
  };
  await runNodeGyp({ cwd: copy, env, fix: FIX });
}

/**
 * A library that lets Node use the wheels with no LD_LIBRARY_PATH. It depends on every message
 * library, so that they are in memory when ROS asks for them by bare name. And it has Python's
 * symbol names, which those libraries want for their Python converters, though Node calls none.
 */
async function compileWheelShim(ros: RosEnvironment): Promise<void> {
  const folder = join(findPrefix(ros.prefixes, 'rcl') ?? '', 'lib');
  const libraries = (ending: string): string[] =>
    fs.readdirSync(folder).filter((name) => name.endsWith(ending));
  const options = { cwd: folder, env: runPathVariables(ros), fix: FIX };
  const needed = await runTool('nm', ['-D', '-u', ...libraries('_generator_py.so')], options);
  const names = [...new Set(needed.match(/\b_?Py\w+/g))];
  const source = join(ros.bindingFolder, 'python-names.c');
  fs.writeFileSync(source, names.map((name) => `char ${name};\n`).join(''));
  const linked = [
    '-Wl,--no-as-needed',
    ...libraries('__rosidl_typesupport_c.so'),
    ...libraries('__rosidl_typesupport_fastrtps_c.so'),
    ...libraries('__rosidl_typesupport_introspection_c.so'),
  ];
  const shim = join(ros.bindingFolder, WHEEL_SHIM);
  await runTool('cc', ['-shared', '-fPIC', OLD_RUN_PATH, source, ...linked, '-o', shim], options);
}

/** Builds a copy of rclnodejs for this ROS 2. Each ROS 2 has its own, so switching back is free. */
export async function ensureBinding(ros: RosEnvironment): Promise<void> {
  const folder = ros.bindingFolder;
  const rclManifest = join(findPrefix(ros.prefixes, 'rcl') ?? '', 'share/rcl/package.xml');
  const rclVersion = /<version>(.*)</.exec(fs.readFileSync(rclManifest, 'utf8'))?.[1];
  await buildOnce(folder, `rclnodejs ${RCLNODEJS_VERSION}, rcl ${rclVersion}`, () => {
    // Before the download, which every start would otherwise repeat in vain.
    if (!isOfficial(ros)) requireCompiler(ros);
    return showStep(`Building the binding for ROS 2 ${ros.distro}`, async () => {
      const [downloads, copy] = [join(folder, 'downloads'), join(folder, 'rclnodejs')];
      const sources = await obtainRclnodejs(downloads);
      copyPackage(sources, copy, ['prebuilds', 'build', 'generated']);
      const prebuilt = findPrebuilt(sources, ros);
      if (prebuilt) fs.cpSync(prebuilt, join(copy, 'build/Release/rclnodejs.node'));
      else await compile(copy, ros);
      fs.rmSync(downloads, { recursive: true, force: true });
      if (ros.wheels) await compileWheelShim(ros);

      // Its own script for this reports a failure and still exits with 0.
      const generate = "require('./rosidl_gen/index.cjs').generateAll(true)";
      await runTool(process.execPath, ['--input-type=commonjs', '--eval', generate], {
        cwd: copy,
        env: ros.variables,
        fix: 'Check that this ROS 2 is complete and sourced, and that python3 runs.',
      });
    });
  });
}

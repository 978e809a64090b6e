import { existsSync } from 'node:fs';
import { chooseRun, type Run } from '../../compat/linorobot2/run-mode.js';
import { describeLocation, InputError } from '../../core/errors.js';
import { DEVICES } from '../../model/hardware.js';
import { type RobotModel } from '../../model/robot.js';
import { BASE_FRAME } from '../../model/links.js';

function describeRun({ path, hardware: { board }, notices }: Run): string {
  const link = board.transport === 'udp4' ? `UDP port ${board.udpPort}` : board.serialPort;
  const action = path === 'simulation' ? 'simulates it' : `uses its board, on ${link}`;
  return [`A plain launch ${action}.`, ...notices].join(' ');
}

function describePlainLaunch(robot: RobotModel): { run?: Run; text: string } {
  try {
    const run = chooseRun(robot);
    return { run, text: describeRun(run) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { text: `A plain launch stops: ${error.problem} ${error.fix}` };
  }
}

/** Those of its file and its sensors' files, and the meshes that it names in vain. */
export function robotWarnings({ warnings, sensors, links, yaml, ownUrdf }: RobotModel): string[] {
  const ofMeshes = links.flatMap(({ name, visuals = [] }) =>
    visuals.flatMap(({ shape }) => {
      const uri = shape.type === 'mesh' ? shape.uri : '';
      if (!uri.startsWith('file:///') || existsSync(new URL(uri))) return [];
      const at =
        ownUrdf ?? yaml.locate(['geometry', 'mesh', name === BASE_FRAME ? 'base' : 'wheel']);
      return `${describeLocation(at)}: The mesh ${uri} does not exist, so RViz cannot show it.`;
    }),
  );
  return [...warnings, ...sensors.flatMap(({ spec }) => spec.warnings), ...new Set(ofMeshes)];
}

/** Lines on whether the robot is real, what devices it has, and what launching it would do. */
export function summariseRobot(robot: RobotModel): string[] {
  const { why } = robot.hardware;
  const { run, text } = describePlainLaunch(robot);
  const { devices } = (run ?? robot).hardware;
  const lists = (['real', 'simulated', 'absent'] as const).flatMap((source) => {
    const names = DEVICES.filter((device) => devices[device] === source);
    return names.length > 0 ? [`${names.join(', ')} (${source})`] : [];
  });
  return [
    why
      ? `It is a real robot: ${why.reason} (${describeLocation(why.location)}).`
      : 'It is a bare module: no pin is wired.',
    `Devices: ${lists.join('; ')}.`,
    text,
  ];
}

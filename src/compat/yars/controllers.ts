// The controllers that come with YARS.
import type { XmlElement } from '../../formats/xml/xml-file.js';
import {
  listParameters,
  readNumber,
  readParameter,
  readText,
} from '../../formats/yars/attributes.js';
import { listenOnPipes, listenOnPort, startPython } from './clients.js';
import type { StartController } from './controller.js';
import type { Robot } from './robot.js';

/** Each motor's value: that of "period 2" for the second, or else that of "period". */
function readEach(element: XmlElement, robot: Robot, name: string, fallback: number): number[] {
  const common = readParameter(element, name, fallback);
  return robot.motors.map((_, i) => readParameter(element, `${name} ${i + 1}`, common));
}

function braitenberg(gain: number, isCrossed: boolean): StartController {
  return (element, robot) => {
    const count = robot.sensorValues.length;
    const takesAny = gain < 0 && isCrossed;
    if (robot.motors.length < 2 || (takesAny ? count < 6 : count !== 8 && count !== 10))
      throw element.refuse(
        `needs two motors and ${takesAny ? 'at least 6' : '8 or 10'} sensor values, but has ${robot.motors.length} and ${count}`,
        'Give the robot those, or choose another module.',
      );
    return {
      update: (sensors) =>
        [3, 0].map((at, side) => {
          const near = (sensors[at] + sensors[at + 1] + sensors[at + 2]) / 3;
          const light = count === 10 ? sensors[isCrossed ? 7 - side : 6 + side] : 0;
          return Math.tanh(-near) + gain * Math.tanh(light);
        }),
    };
  };
}

const CONTROLLERS: Readonly<Record<string, StartController>> = {
  Braitenberg2a: braitenberg(0.5, false),
  Braitenberg2b: braitenberg(0.5, true),
  Braitenberg3a: braitenberg(-0.5, false),
  Braitenberg3b: braitenberg(-0.5, true),
  Sine(element, robot) {
    const base = readEach(element, robot, 'base line', 0);
    const amplitude = readEach(element, robot, 'amplitude', 1);
    const period = readEach(element, robot, 'period', 100);
    const phase = readEach(element, robot, 'phase shift', 0);
    const driven = base.slice(0, readParameter(element, 'nr of outputs', base.length));
    return {
      update: (_, n) =>
        driven.map((at, i) => at + amplitude[i] * Math.sin(n / period[i] + phase[i])),
    };
  },
  SquareWave(element, robot) {
    const [min, max] = [readEach(element, robot, 'min', -1), readEach(element, robot, 'max', 1)];
    const period = readEach(element, robot, 'period', 100);
    const phase = readEach(element, robot, 'phase shift', 0);
    return {
      update: (_, n) =>
        period.map((length, i) =>
          Math.floor((n + 1 + (phase[i] % length)) / length) % 2 ? max[i] : min[i],
        ),
    };
  },
  ConstantValue(element, robot) {
    const values = [...listParameters(element).values()].map((one) => readNumber(one, 'value'));
    if (values.length === 0) throw element.refuse('has no <parameter>', 'Give it a value.');
    return { update: () => robot.motors.map((_, i) => values[i % values.length]) };
  },
  NIL: () => ({ update: () => [] }),
  Hexapod(element, robot) {
    if (robot.motors.length < 12) throw element.refuse('needs 12 motors', 'Give each leg two.');
    const period = readParameter(element, 'period', 10);
    const amplitude = readParameter(element, 'amplitude', 1);
    return {
      update: (_, n) =>
        [0, 1, 1, 0, 0, 1].flatMap((tripod) => {
          const phase = Math.PI * (tripod + n / period);
          return [amplitude * Math.sin(phase), amplitude * Math.cos(phase)];
        }),
    };
  },
  TCPIP: listenOnPort,
  NamedPipe: listenOnPipes,
  Python: (element, robot, signal) => startPython(element, robot, signal),
};

export function findController(element: XmlElement): StartController {
  const module = readText(element, 'module');
  if (Object.hasOwn(CONTROLLERS, module)) return CONTROLLERS[module];
  const kind = ['Julia', 'MATLAB', 'Go'].includes(module)
    ? 'a bridge to a language other than Python'
    : 'a compiled plug-in';
  throw element.refuse(
    `names "${module}", ${kind}, which is not supported`,
    `Give --controller FILE, or use one of ${Object.keys(CONTROLLERS).join(', ')}.`,
  );
}

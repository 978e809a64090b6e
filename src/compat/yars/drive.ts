// YARS's motor laws. Each seeks a speed under a limit on force.
import type { Motor } from '../../formats/yars/actuators.js';
import { DEGREE, needChild, type Range, readRange } from '../../formats/yars/attributes.js';
import type { Assembly } from '../../physics/rigid/assembly.js';
import type { Axis, MuscleMotor } from '../../physics/rigid/motors.js';
import { Channel, clamp } from './channel.js';

/** A motor slows within this of its target: radians, and metres. */
const SLOWING = { turning: 3 * DEGREE, sliding: 0.5 };

function listDomains({ law, force, speed, deflection = [0, 0] }: Motor): Range[] {
  const domains: Record<string, Range[]> = {
    passive: [],
    velocity: [[-speed, speed]],
    angular: [deflection],
    positional: [deflection],
    force: [[-force, force]],
    scaled: [[-1, 1]],
    muscle: [[0, force]],
    'force and velocity': [
      [0, force],
      [-speed, speed],
    ],
    'force and angle': [[0, force], deflection],
  };
  return domains[law];
}

export class Drive {
  readonly channels: readonly Channel[];
  readonly axis: Axis;
  readonly muscle: MuscleMotor | undefined;
  /** A positive speed lowers a hinge's angle. */
  readonly sign: number;
  /** The motor's settings in the latest step. */
  force = 0;
  speed = 0;

  constructor(
    readonly motor: Motor,
    assembly: Assembly,
    seed: number,
    source: string,
  ) {
    const { element, name, turns } = motor;
    this.axis = assembly.findAxis(name);
    this.muscle = assembly.muscles.find((one) => one.name === name);
    this.sign = turns ? -1 : 1;
    this.channels = listDomains(motor).map((domain, i) => {
      const mapping = readRange(needChild(element, 'mapping'));
      return new Channel({ domain, mapping }, element.child('noise'), seed, `${source}/${i}`);
    });
  }

  /** As YARS reports it: an angle is within half a turn of 0. */
  get deflection(): number {
    const { position } = this.axis;
    return this.motor.turns ? Math.atan2(Math.sin(position), Math.cos(position)) : position;
  }

  actuate(): void {
    const { law, force, speed, turns } = this.motor;
    const { channels, muscle } = this;
    if (channels.length === 0) return;
    const wanted = channels[channels.length - 1].internal;
    this.force = channels.length > 1 ? channels[0].internal : force;
    if (muscle) {
      muscle.activation = wanted / force;
      [this.force, this.speed] = [wanted * muscle.lengthFactor * muscle.speedFactor, speed];
      return;
    }
    if (law === 'force') {
      this.speed = speed * Math.tanh((2 * wanted) / force);
      this.force = Math.max(Math.abs(wanted), 0.1 * force);
    } else if (law === 'scaled') {
      [this.force, this.speed] = [force * Math.abs(wanted), speed * wanted];
    } else if (law.endsWith('velocity')) {
      this.speed = wanted;
    } else {
      const error = (wanted - this.axis.position) / (turns ? SLOWING.turning : SLOWING.sliding);
      this.speed = this.sign * speed * clamp(error, [-1, 1]);
    }
    this.axis.command('velocity', this.sign * this.speed, 0, this.force);
  }
}

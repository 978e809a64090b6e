// MuJoCo's WebAssembly build: loading it, and one compiled model with its data.
import loadModule, { type MainModule, type MjData, type MjModel } from '@mujoco/mujoco';
import { errorMessage, InputError } from '../../core/errors.js';
import { type Arrays, DATA_ARRAYS, MODEL_ARRAYS } from './arrays.js';

export type Mujoco = MainModule;

let loading: Promise<Mujoco> | undefined;

export function loadMujoco(): Promise<Mujoco> {
  // It would print its warnings, which `Compiled.findTrouble` reads.
  const silence = (): void => undefined;
  return (loading ??= loadModule({ print: silence, printErr: silence }));
}

/** Seconds. A time before this shows that MuJoCo has reset itself. */
const START_TIME = 1;

export class Compiled {
  readonly model: MjModel;
  readonly data: MjData;

  readonly #mujoco: Mujoco;
  readonly #warnings: MjData['warning'];
  #arrays: Arrays;
  #timestep = 0;

  constructor(mujoco: Mujoco, xml: string) {
    this.#mujoco = mujoco;
    try {
      this.model = mujoco.MjModel.from_xml_string(xml);
    } catch (error) {
      const [reason] = errorMessage(error)
        .replace(/^.*Error: /, '')
        .split('\n');
      throw new InputError(
        `The rigid physics cannot build these bodies: ${reason}.`,
        'Check the masses, inertias and sizes of their links.',
      );
    }
    this.data = new mujoco.MjData(this.model);
    this.#arrays = this.#view();
    this.#warnings = this.data.warning;
    this.data.time = START_TIME;
  }

  /** Whenever the heap grows, the views of every model are emptied. */
  get arrays(): Arrays {
    if (this.#arrays.xpos.length === 0) this.#arrays = this.#view();
    return this.#arrays;
  }

  setTimestep(seconds: number): void {
    if (seconds !== this.#timestep) this.model.opt.timestep = this.#timestep = seconds;
  }

  /** False if its arena had no room for the work. */
  step(): boolean {
    try {
      this.#mujoco.mj_step(this.model, this.data);
      return true;
    } catch (error) {
      if (/stack overflow|arena|out of memory/i.test(errorMessage(error))) return false;
      throw error;
    }
  }

  /** After a step, the poses of its bodies are one step old until this is called. */
  updatePoses(): void {
    this.#mujoco.mj_kinematics(this.model, this.data);
  }

  /** MuJoCo carries on in silence: without the contacts that do not fit, or from its first state. */
  findTrouble(): 'full' | 'unstable' | undefined {
    const kinds = this.#mujoco.mjtWarning;
    if (this.data.time < START_TIME) return 'unstable';
    const isFull =
      this.#hasWarned(kinds.mjWARN_CONTACTFULL) || this.#hasWarned(kinds.mjWARN_CNSTRFULL);
    return isFull ? 'full' : undefined;
  }

  close(): void {
    this.data.delete();
    this.model.delete();
  }

  #hasWarned({ value }: { readonly value: number }): boolean {
    const copy = this.#warnings.get(value);
    const count = copy?.number;
    copy?.delete();
    return count !== 0;
  }

  #view(): Arrays {
    return Object.fromEntries([
      ...MODEL_ARRAYS.map((name) => [name, this.model[name] as Float64Array]),
      ...DATA_ARRAYS.map((name) => [name, this.data[name] as Float64Array]),
    ]) as Arrays;
  }
}

import { FULL_TURN, type Ld19Frame, POINTS_PER_FRAME, sweep } from './frame.js';

const TURN = 2 * Math.PI;
/** A frame is 12 steps, so a wider gap between two points is a lost frame and not jitter. */
const MAX_GAP_STEPS = 6;
/** A turn that lacks a greater share of its beams is dropped. */
const MAX_MISSING = 1 / 8;

/** Beam `i` points `i / beams` of a turn counter-clockwise from beam 0. */
export interface ScanLayout {
  readonly beams: number;
  /** Metres. */
  readonly rangeMin: number;
  readonly rangeMax: number;
  /** Where the sensor's front points, in radians counter-clockwise from beam 0. */
  readonly yaw: number;
  /** The sensor sweeps counter-clockwise in the scan, as it does when upside down. */
  readonly mirrored: boolean;
}

export interface Turn {
  /** Metres: +Inf for no return, -Inf for too near, NaN where frames were lost. */
  readonly ranges: Float32Array;
  /** 0 where the range is not finite. */
  readonly intensities: Float32Array;
  /** Seconds for the whole turn. */
  readonly duration: number;
  /** Seconds from the first ray to the end of the frame that completed the turn. */
  readonly age: number;
}

/** Of two readings in one beam, the nearer return wins, so that no thin obstacle is lost. */
function outranks(range: number, other: number): boolean {
  if (Number.isFinite(range)) return range < other || !Number.isFinite(other);
  return range === -Infinity && other === Infinity;
}

/**
 * Resamples frames into turns of a constant beam count.
 *
 * It counts in slots: the beams in the order in which they are swept, each centred on a whole
 * number. A turn is cut at the ends of the array, so that time runs one way through it.
 */
export class ScanAssembler {
  /** Turns that began, but were interrupted or lost too many frames. */
  incomplete = 0;

  readonly #layout: ScanLayout;
  readonly #onTurn: (turn: Turn) => void;
  readonly #turn;
  readonly #slotsPerUnit: number;
  /** The position of the sensor's front. */
  readonly #front: number;
  /** The previous point. Its position is NaN after a reset. */
  readonly #last = { position: NaN, range: NaN, intensity: 0 };
  /** The slot written last, and the position at which the current frame starts and ends. */
  #slot = 0;
  #frameStart = 0;
  #frameEnd = 0;
  #fromFirstSlot = false;
  #missing = 0;
  #speedSum = 0;
  #frames = 0;

  /** The turn is only lent. */
  constructor(layout: ScanLayout, onTurn: (turn: Turn) => void) {
    const { beams, yaw, mirrored } = layout;
    this.#layout = layout;
    this.#onTurn = onTurn;
    this.#turn = {
      ranges: new Float32Array(beams),
      intensities: new Float32Array(beams),
      duration: 0,
      age: 0,
    };
    this.#slotsPerUnit = beams / FULL_TURN;
    this.#front = mirrored ? (yaw / TURN) * beams : -(yaw / TURN) * beams - 1;
  }

  /** Takes a frame that carries on from the one before. Otherwise call `reset` first. */
  add(frame: Ld19Frame): void {
    const { beams, rangeMin, rangeMax } = this.#layout;
    const span = sweep(frame.startAngle, frame.endAngle) * this.#slotsPerUnit;
    const step = span / (POINTS_PER_FRAME - 1);
    const start = this.#front + frame.startAngle * this.#slotsPerUnit;
    const isFirst = Number.isNaN(this.#last.position);
    const near = isFirst ? (beams - 1) / 2 : this.#frameStart;
    this.#frameStart = start + beams * Math.round((near - start) / beams);
    this.#frameEnd = this.#frameStart + span;
    if (isFirst) this.#slot = Math.round(this.#frameStart) - 1;
    this.#speedSum += frame.speed;
    this.#frames++;

    for (let point = 0; point < POINTS_PER_FRAME; point++) {
      let range = frame.distances[point] / 1000;
      let intensity = 0;
      if (range === 0 || range > rangeMax) range = Infinity;
      else if (range < rangeMin) range = -Infinity;
      else intensity = frame.intensities[point];
      this.#place(point * step, step, range, intensity);
    }
  }

  /** Forgets the turn in progress. */
  reset(): void {
    if (this.#fromFirstSlot) this.incomplete++;
    this.#fromFirstSlot = false;
    this.#last.position = NaN;
  }

  /** @param offset Slots from the start of the frame, which moves when a turn ends. */
  #place(offset: number, step: number, range: number, intensity: number): void {
    const last = this.#last;
    const gap = this.#frameStart + offset - last.position;
    const slots = Math.round(this.#frameStart + offset) - this.#slot;
    // Beams that no point falls in take the point that is nearest in angle.
    for (let empty = 1; empty < slots; empty++) {
      this.#advance();
      if (gap > MAX_GAP_STEPS * step) {
        this.#write(NaN, 0);
        this.#missing++;
      } else if (this.#slot - last.position < gap / 2) this.#write(last.range, last.intensity);
      else this.#write(range, intensity);
    }
    if (slots > 0) this.#advance();
    if (slots > 0 || (slots === 0 && outranks(range, this.#turn.ranges[this.#beam]))) {
      this.#write(range, intensity);
    }
    last.position = this.#frameStart + offset;
    last.range = range;
    last.intensity = intensity;
  }

  get #beam(): number {
    return this.#layout.mirrored ? this.#slot : this.#layout.beams - 1 - this.#slot;
  }

  #write(range: number, intensity: number): void {
    this.#turn.ranges[this.#beam] = range;
    this.#turn.intensities[this.#beam] = intensity;
  }

  #advance(): void {
    const { beams } = this.#layout;
    if (++this.#slot < beams) return;
    if (this.#fromFirstSlot) this.#finishTurn();
    this.#slot = 0;
    this.#frameStart -= beams;
    this.#frameEnd -= beams;
    this.#last.position -= beams;
    this.#fromFirstSlot = true;
    this.#missing = this.#speedSum = this.#frames = 0;
  }

  #finishTurn(): void {
    const { beams } = this.#layout;
    if (this.#missing > MAX_MISSING * beams) {
      this.incomplete++;
      return;
    }
    const turn = this.#turn;
    turn.duration = (360 * this.#frames) / this.#speedSum;
    turn.age = (turn.duration * this.#frameEnd) / beams;
    this.#onTurn(turn);
  }
}

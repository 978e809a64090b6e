// The firmware's side of the test tool. Times are in seconds.
import {
  ALL_WHEELS,
  readValues,
  type TestName,
  TOOL_TESTS,
  type ToolTest,
} from '../board/commands.js';
import { PROMPT, READING_TAG } from '../board/tool.js';
import type { Bench } from './bench.js';

const MAX_LINE = 95;
/** Without input from a host that sends keep-alives, the motors stop. */
const KEEP_ALIVE_TIMEOUT = { usual: 3, acc: 2 };
const MOTORS_SECONDS = 8;

/** Yields the seconds to wait before it goes on. */
type Job = Generator<number, void>;

const rounded = (_: string, value: unknown): unknown =>
  typeof value === 'number' ? Number(value.toFixed(2)) : value;
const columns = (values: readonly number[]): string =>
  values.map((value) => value.toFixed(1).padStart(8)).join('');

export class ToolShell {
  readonly #bench: Bench;
  readonly #write: (text: string) => void;
  readonly #restart: () => void;
  #typed = '';
  #afterReturn = false;
  #keepsAlive = false;
  #heardAt = 0;
  #running: { line: string; job: Job; due: number; timeout: number } | undefined;

  constructor(bench: Bench, write: (text: string) => void, restart: () => void) {
    this.#bench = bench;
    this.#write = write;
    this.#restart = restart;
    write(`[tool] ready\r\n${PROMPT}`);
  }

  receive(bytes: Uint8Array, now: number): void {
    this.#heardAt = now;
    for (const character of Buffer.from(bytes).toString('latin1')) {
      if (character === '\0') this.#keepsAlive = true;
      else if (character === '\r' || (character === '\n' && !this.#afterReturn)) {
        const line = this.#typed.trim();
        this.#typed = '';
        this.#print('');
        this.#obey(line, now);
        if (!this.#running) this.#write(PROMPT);
      } else if (/[ -~]/.test(character) && this.#typed.length < MAX_LINE) {
        this.#typed += character;
        this.#write(character);
      }
      if (character !== '\0') this.#afterReturn = character === '\r';
    }
  }

  tick(now: number): void {
    const running = this.#running;
    if (!running) return;
    if (now - this.#heardAt > running.timeout) {
      this.#end(`stopped: ${running.line} (the console went quiet -- motors off)`);
    } else if (now >= running.due) {
      const { done, value } = running.job.next();
      if (done) this.#end(`done: ${running.line}`);
      else running.due = now + value;
    }
    if (!this.#running) this.#write(PROMPT);
  }

  #print(line: string): void {
    this.#write(`${line}\r\n`);
  }

  #report(prose: string | false, reading: object): void {
    if (prose) this.#print(prose);
    this.#print(READING_TAG + JSON.stringify(reading, rounded));
  }

  #end(line: string): void {
    this.#running = undefined;
    this.#bench.duty.fill(0);
    this.#print(line);
  }

  #obey(line: string, now: number): void {
    const [command, ...words] = line.toLowerCase().split(/\s+/);
    const { wheels } = this.#bench.robot;
    const fail = (why: string): void => this.#print(`fail: ${line} -- ${why}`);
    if (['', 's', 'stop'].includes(command)) {
      this.#print(`ok: ${line} (${this.#running ? 'stopping' : 'idle, motors off'})`);
      if (this.#running) this.#end(`stopped: ${this.#running.line} (you typed stop)`);
    } else if (command === 'status' || command === 'help') {
      const tests = `[tool] commands: ${Object.keys(TOOL_TESTS).join(' ')} status stop base`;
      this.#print(command === 'help' ? tests : `[tool] wheels: ${wheels}, simulated`);
      this.#print(`ok: ${line} (done)`);
    } else if (this.#running) fail(`busy: ${this.#running.line} is running`);
    else if (['base', 'exit', 'reboot'].includes(command)) {
      this.#print(`ok: ${line} (restarting into base)`);
      this.#restart();
    } else if (!Object.hasOwn(TOOL_TESTS, command)) fail('unknown command');
    else {
      const name = command as TestName;
      const { moves, values: wanted }: ToolTest = TOOL_TESTS[name];
      const values = readValues(name, words);
      if (typeof values === 'string') return fail(values);
      if (wanted[0]?.name === 'wheel' && values[0] > wheels && values[0] !== ALL_WHEELS) {
        return fail(`this robot has ${wheels} wheels`);
      }
      const timeout =
        moves && this.#keepsAlive ? KEEP_ALIVE_TIMEOUT[name === 'acc' ? 'acc' : 'usual'] : Infinity;
      this.#running = { line, job: this.#jobs[name](...values), due: now, timeout };
      this.#print(`ok: ${line} (running)`);
    }
  }

  readonly #jobs: Record<TestName, (...values: number[]) => Job> = {
    sensors: (hz) => this.#showSensors(hz),
    i2c: () => this.#scanBus(),
    motor: (wheel, percent, seconds) => this.#spin(wheel, percent, seconds),
    motors: (percent) => this.#spinEach(percent),
    enc: () => this.#showCounts(),
    ramp: (wheel, most) => this.#ramp(wheel, most),
    acc: (milliseconds, percent) => this.#stepResponse(milliseconds / 1000, percent),
    adc: () => this.#calibrateAdc(),
  };

  #drive(wheel: number, percent: number): void {
    const { duty } = this.#bench;
    duty.forEach((_, i) => (duty[i] = wheel === ALL_WHEELS || wheel === i + 1 ? percent / 100 : 0));
  }

  *#showSensors(hz: number): Job {
    for (let count = 0; ; count++) {
      const { sensors } = this.#bench;
      const { acc, gyr, mag_ut, bat } = sensors;
      const parts = {
        'ACC [m/s^2]': acc,
        'GYR [rad/s]': gyr,
        'MAG [uT]': mag_ut,
        'BAT [V]': bat && [bat],
      };
      const prose = Object.entries(parts).map(
        ([name, values]) => `${name}${values ? columns(values) : ' none'}`,
      );
      this.#report(count % hz === 0 && prose.join(' | '), { cmd: 'sensors', ...sensors });
      yield 1 / hz;
    }
  }

  *#scanBus(): Job {
    yield 0.1;
    const { hasImu, hardIron } = this.#bench.robot;
    if (hardIron) this.#print('0x0C  simulated magnetometer');
    this.#print(hasImu ? '0x68  simulated IMU' : 'No IMU answers.');
  }

  *#spin(wheel: number, percent: number, seconds: number): Job {
    this.#drive(wheel, percent);
    for (let second = 0; second < seconds; second++) {
      yield 1;
      const [rpm, dir] = [this.#bench.measuredRpm, percent < 0 ? 'REV' : 'FWD'];
      const reading = {
        cmd: 'motor',
        wheel,
        dir,
        pct: percent,
        rpm,
        bat: this.#bench.robot.volts ?? null,
      };
      this.#report(
        `MOTOR ${wheel === ALL_WHEELS ? 'ALL' : wheel} ${dir}  RPM${columns(rpm)}`,
        reading,
      );
    }
  }

  *#spinEach(percent: number): Job {
    for (const signed of [percent, -percent]) {
      for (let wheel = 1; wheel <= this.#bench.robot.wheels; wheel++)
        yield* this.#spin(wheel, signed, MOTORS_SECONDS);
    }
  }

  *#showCounts(): Job {
    for (;;) {
      const count = this.#bench.counts;
      this.#report(`ENC  ${count.map((value, i) => `m${i + 1} ${value}`).join('  ')}`, {
        cmd: 'enc',
        count,
      });
      yield 1;
    }
  }

  *#ramp(wheel: number, most: number): Job {
    for (const [dir, sign] of [
      ['FWD', 1],
      ['REV', -1],
    ] as const) {
      let percent = 0;
      const turns = (): boolean => Math.abs(this.#bench.measuredRpm[wheel - 1]) > 0.5;
      while (!turns() && percent < most) {
        this.#drive(wheel, sign * ++percent);
        yield 0.1;
      }
      this.#print(
        `RAMP ${wheel} ${dir}: ${turns() ? 'starts at' : 'still stands at'} ${percent} %`,
      );
      this.#drive(wheel, 0);
      yield 1;
    }
  }

  *#stepResponse(seconds: number, percent: number): Job {
    for (const power of [percent, 0, -percent, 0]) {
      this.#drive(ALL_WHEELS, power);
      for (let time = 0; time < seconds; time += 0.02) {
        yield 0.02;
        this.#print(`ACC ${String(power).padStart(4)} %  RPM${columns(this.#bench.measuredRpm)}`);
      }
    }
  }

  *#calibrateAdc(): Job {
    yield 0.1;
    this.#print('The simulated ADC is linear, so it needs no table.');
  }
}

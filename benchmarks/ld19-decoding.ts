// The lidar driver, from bytes to timed scans, against the rate at which an LD19 sends them.
import { Ld19Driver } from '../src/hardware/ld19/driver.js';
import {
  encodeFrame,
  FRAME_BYTES,
  FULL_TURN,
  Ld19Frame,
  POINTS_PER_FRAME,
  TIMESTAMP_WRAP,
} from '../src/hardware/ld19/frame.js';
import { LD19 } from '../src/hardware/ld19/models.js';
import { race } from './race.js';
import { formatTable, type Section } from './section.js';

const FRAMES_PER_SECOND = LD19.samplesPerSecond / POINTS_PER_FRAME;
const WIRE_BYTES_PER_SECOND = FRAMES_PER_SECOND * FRAME_BYTES;
/** Degrees a second, as real units turn: not a whole number of points a turn. */
const SPEED = 3595;
const SECONDS = 20;
/** A USB serial adapter's packet, a Wi-Fi board's datagram, and a full read of a port. */
const CHUNK_BYTES = [32, 512, 4096];

/** What a lidar sends in a square room. */
function roomCapture(): Uint8Array {
  const frames = SECONDS * FRAMES_PER_SECOND;
  const bytes = new Uint8Array(frames * FRAME_BYTES);
  const frame = Object.assign(new Ld19Frame(), { speed: SPEED });
  const sampleAngle = (sample: number): number =>
    Math.round((100 * SPEED * sample) / LD19.samplesPerSecond) % FULL_TURN;
  for (let index = 0; index < frames; index++) {
    const first = index * POINTS_PER_FRAME;
    frame.startAngle = sampleAngle(first);
    frame.endAngle = sampleAngle(first + POINTS_PER_FRAME - 1);
    frame.timestamp = Math.floor((1000 * index) / FRAMES_PER_SECOND) % TIMESTAMP_WRAP;
    frame.intensities.fill(200);
    for (let point = 0; point < POINTS_PER_FRAME; point++) {
      const angle = (2 * Math.PI * sampleAngle(first + point)) / FULL_TURN;
      frame.distances[point] =
        3000 / Math.max(Math.abs(Math.cos(angle)), Math.abs(Math.sin(angle)));
    }
    encodeFrame(frame, bytes, index * FRAME_BYTES);
  }
  return bytes;
}

export const ld19Decoding: Section = (options) => {
  options.progress('Decoding LD19 frames');
  const capture = roomCapture();
  const runs = CHUNK_BYTES.map((size) => {
    const chunks = Array.from({ length: Math.ceil(capture.length / size) }, (_, i) =>
      capture.subarray(i * size, (i + 1) * size),
    );
    const run = {
      size,
      scans: 0,
      decode: (): void => {
        const driver = new Ld19Driver(
          { ...LD19, yaw: 0, mirrored: false },
          { scan: () => undefined },
        );
        chunks.forEach((chunk, i) => driver.push(chunk, ((i + 1) * size) / WIRE_BYTES_PER_SECOND));
        run.scans = driver.scans;
      },
    };
    return run;
  });
  const seconds = race(
    runs.map(({ decode }) => decode),
    1,
    options.quick ? 10 : 50,
  );
  const results = runs.map(({ size, scans }, i) => ({
    chunk_bytes: size,
    scans,
    bytes_per_second: capture.length / seconds[i],
    times_wire: SECONDS / seconds[i],
  }));
  const rows = results.map((result) => [
    String(result.chunk_bytes),
    (result.bytes_per_second / 1e6).toFixed(1),
    result.times_wire.toFixed(0),
  ]);
  const table = formatTable([['Bytes a chunk', 'MB/s', 'Times the wire'], ...rows], 0);
  return Promise.resolve({
    text: `LD19 bytes to scans, on one thread. The wire carries 17.6 kB/s.\n\n${table}`,
    ratios: { ld19_decoding_vs_wire: Math.min(...results.map((result) => result.times_wire)) },
    json: { ld19_decoding: results },
  });
};

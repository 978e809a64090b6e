import { InputError, errorMessage, type SourceLocation } from '../../core/errors.js';
import { MEBIBYTE, readStart, readUserFile } from '../../core/read-file.js';
import type { GreyImage } from '../../world/occupancy.js';

/** @limit Maps: The size of an image file. */
const MAX_BYTES = 256 * MEBIBYTE;
const SIGNATURE_LENGTH = 10;

interface Format {
  readonly name: string;
  /** Tests the file's first bytes, read as Latin-1. */
  readonly starts: (head: string) => boolean;
  /** A decoder throws an Error whose message says what is wrong with the bytes. */
  readonly load: () => Promise<{ decode: (bytes: Buffer) => GreyImage }>;
}

const FORMATS: readonly Format[] = [
  { name: 'PGM', starts: (head) => /^P[1-6][\s#]/.test(head), load: () => import('./netpbm.js') },
  { name: 'PNG', starts: (head) => head.startsWith('\x89PNG'), load: () => import('./png.js') },
  { name: 'BMP', starts: (head) => /^BM.{3}[^ -~]/s.test(head), load: () => import('./bmp.js') },
  { name: 'JPEG', starts: (head) => head.startsWith('\xff\xd8'), load: () => import('./jpeg.js') },
];

function detectFormat(bytes: Buffer): Format | undefined {
  const head = bytes.toString('latin1', 0, SIGNATURE_LENGTH);
  return FORMATS.find(({ starts }) => starts(head));
}

/** Whether a file starts as an image does. One that cannot be read is left to its reader. */
export function isImageFile(file: string): boolean {
  return detectFormat(readStart(file, SIGNATURE_LENGTH)) !== undefined;
}

/** Reads a map's image. Its content tells the format, whatever its name. */
export async function readImage(file: string, namedAt: SourceLocation): Promise<GreyImage> {
  const refuse = (problem: string, fix: string): InputError =>
    new InputError(`The map image ${file} ${problem}.`, fix, namedAt);
  const bytes = readUserFile(file, { kind: 'map image', maxBytes: MAX_BYTES, namedAt });
  const copyAgain = 'Copy it again, or save the map again.';
  if (bytes.length === 0) throw refuse('is empty', copyAgain);
  if (bytes.toString('latin1', 0, 64).includes('git-lfs')) {
    throw refuse('is only a Git LFS pointer', 'Run "git lfs pull" in its repository.');
  }
  const format = detectFormat(bytes);
  if (!format) {
    throw refuse('is not a PGM, PNG, BMP or JPEG image', 'Save it in one of these formats.');
  }
  const { decode } = await format.load();
  try {
    return decode(bytes);
  } catch (error) {
    if (error instanceof InputError) throw refuse(error.problem, error.fix);
    throw refuse(`is a damaged or unsupported ${format.name}: ${errorMessage(error)}`, copyAgain);
  }
}

// A list of sensor poses, as spreadsheets, scripts and SLAM tools save one.
import { CsvError, parse } from 'csv-parse/sync';
import { describeLocation, InputError, type SourceLocation } from '../../core/errors.js';
import { type Pose3D, setRollPitchYaw } from '../../math/pose.js';
import { MEBIBYTE, readUserText, requireUtf8 } from '../../core/read-file.js';
import { POSE_STRIDE } from '../../raycast/caster.js';
import { located } from '../sensor/sensor-pattern.js';
import { MAX_ANGLE } from '../../core/schema.js';

/** @limit Other files: The size of a table of poses. */
const MAX_BYTES = 64 * MEBIBYTE;
/** @limit Other files: Poses in a table. */
const MAX_POSES = 1_000_000;
/** Of titles and comments above the first pose. */
const MAX_LEADING_LINES = 1000;
/** @limit Other files: Rows of that table, with its comments and empty rows. */
const MAX_ROWS = 2 * MAX_POSES;
const MAX_COLUMNS = 1000;
/** Metres. Wide enough for UTM coordinates. */
export const MAX_COORDINATE = 1e8;

const QUATERNION = ['qx', 'qy', 'qz', 'qw'] as const;
const ANGLES = ['roll', 'pitch', 'yaw'] as const;
type Key = keyof Pose3D | (typeof QUATERNION)[number];
type Values = Partial<Record<Key, number>>;
/** Undefined for a column that is no part of a pose. */
type Column = { readonly key: Key; readonly scale: number } | undefined;

const UNITS: Partial<Record<string, number>> = { mm: 1e-3, cm: 1e-2, deg: Math.PI / 180 };
const HEADING =
  /^(?:.*(?:position|translation)|.*(orientation|rotation)|pos|[tp])?(q?[xyzw]|roll|pitch|yaw|theta|heading)(mm|cm|m|met(?:re|er)s|deg|rad)?(?:rees|ians)?$/;
const UNIT_CELL = /^[[(]?(mm|cm|m|met(re|er)s|deg(rees)?|[°\ufffd]|rad(ians)?|-)[\])]?$/i;
/** A spreadsheet's #N/A or #DIV/0! is a faulty value, and no comment. */
const COMMENT = /(?:^|\s)#(?!N\/A|[A-Z/0]+[!?])|^%/;
/** A column that is too narrow for its number, as a spreadsheet shows it. */
const HASHES = /^#{3,}$/;
/** Semicolons and tabs come first, since the numbers between them may have decimal commas. */
const DELIMITERS = [';', '\t', '|', ',', ' '];
const TOTAL = /^((grand |sub)?totals?|sum):?$/i;
const NUMBER = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;

/** What the columns of a file without a header mean. The last is TUM's format, led by a time. */
const BY_COUNT: Partial<Record<number, string>> = {
  3: 'x y yaw',
  4: 'x y yaw z',
  6: 'x y z roll pitch yaw',
  7: 'x y z qx qy qz qw',
  8: 'time x y z qx qy qz qw',
};

function parseHeading(heading: string): Column {
  const bare = heading
    .toLowerCase()
    .replace('°', 'deg')
    .replace(/[^a-z\d]/g, '');
  const [, turning, name, unit] = HEADING.exec(bare) ?? [];
  if (!name) return undefined;
  const key = /theta|heading/.test(name) ? 'yaw' : turning && name.length === 1 ? `q${name}` : name;
  return key === 'w' ? undefined : { key: key as Key, scale: UNITS[unit] ?? 1 };
}

/** Calls `onRow` with each row's cells and its last line. Throws a CsvError at an open quote. */
function parseRows(
  text: string,
  delimiter: string,
  onRow: (cells: string[], line: number) => void,
): void {
  // Any run of blanks is one delimiter, except before a unit, as in "x (m)".
  const isBlank = delimiter === ' ';
  parse(isBlank ? text.replace(/[^\S\n]+([[(])?/g, (_, unit?: string) => unit ?? ' ') : text, {
    delimiter,
    record_delimiter: '\n',
    ltrim: true,
    relax_quotes: true,
    relax_column_count: true,
    skip_empty_lines: true,
    ignore_last_delimiters: MAX_COLUMNS,
    on_record(cells: string[], { lines }) {
      onRow(isBlank ? cells.filter(Boolean) : cells.map((cell) => cell.trim()), lines);
      return null;
    },
  });
}

/** A line's cells, or none if its quotes do not fit the delimiter. */
function splitLine(line: string, delimiter: string): string[] {
  let found: string[] = [];
  try {
    parseRows(line, delimiter, (cells) => (found = cells));
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
  }
  return found;
}

/** Without a comment at the row's end. Before the last column, a "#" in a label is text. */
function withoutComment(cells: string[], columns: Column[] = []): string[] {
  const at = cells.findIndex(
    (cell, i) =>
      (columns[i] || i >= columns.length - 1) && COMMENT.test(cell) && !HASHES.test(cell),
  );
  return at < 0 ? cells : [...cells.slice(0, at), cells[at].split(COMMENT)[0].trim()];
}

function numberIn(cell = ''): number {
  const plain = cell.replace('−', '-').replace(',', '.');
  return NUMBER.test(plain) ? Number(plain) : NaN;
}

function countNumbers(cells: string[]): number {
  return cells.filter((cell) => !Number.isNaN(numberIn(cell))).length;
}

/** The columns that a line names, if it is a header. Its problems have no location. */
function headerIn(cells: string[]): Column[] | undefined {
  const columns = cells.map(parseHeading);
  const keys = columns.flatMap((column) => column?.key ?? []);
  if (!keys.includes('x') || !keys.includes('y')) return undefined;
  // A degree sign that was lost would leave radians.
  cells.forEach((cell, i) => columns[i] && requireUtf8(cell));
  const twice = keys.find((key, i) => keys.indexOf(key) !== i);
  if (twice) throw new InputError(`Two columns give "${twice}".`, 'Remove or rename one.');
  const parts = QUATERNION.filter((key) => keys.includes(key)).length;
  if (parts % 4 === 0) return columns;
  throw new InputError('The quaternion lacks a column.', 'Give all of qx, qy, qz and qw.');
}

function unnamedColumns(cells: string[]): Column[] {
  const names = BY_COUNT[cells.filter(Boolean).length]?.split(' ');
  if (names) return cells.map((cell) => (cell ? parseHeading(names.shift() ?? '') : undefined));
  throw new InputError(
    `It is not clear what ${cells.filter(Boolean).length} numbers in a row mean.`,
    'Add a header line, such as "x,y,z,roll,pitch,yaw".',
  );
}

function readCells(cells: string[], columns: Column[]): Values {
  if (cells.slice(columns.length).some(Boolean)) {
    throw new InputError(
      `This row has ${cells.length} values, but the table has ${columns.length} columns.`,
      'Give every row the same columns. With decimal commas, part the values by semicolons.',
    );
  }
  if (!columns[0] && TOTAL.test(cells[0])) {
    throw new InputError(
      `The row "${cells[0]}" looks like a sum, not a pose.`,
      'Remove or rename it.',
    );
  }
  const values: Values = {};
  columns.forEach((column, i) => {
    if (!column) return;
    const value = (values[column.key] = numberIn(cells[i]) * column.scale);
    if (Math.abs(value) <= MAX_COORDINATE) return;
    const found = cells[i] ? `"${requireUtf8(cells[i]).slice(0, 60)}"` : 'empty';
    throw new InputError(
      `"${column.key}" must be a number within ${MAX_COORDINATE}, but is ${found}.`,
      'Give metres and radians, or remove the row.',
    );
  });
  return values;
}

/** x, y, z, qx, qy, qz, qw. */
export function poseNumbers({ x, y, z, roll, pitch, yaw }: Pose3D): number[] {
  const turn = { x: 0, y: 0, z: 0, w: 1 };
  setRollPitchYaw(turn, roll, pitch, yaw);
  return [x, y, z, turn.x, turn.y, turn.z, turn.w];
}

function readPose(values: Values, usual: Pose3D): number[] {
  const pose = poseNumbers({ ...usual, ...values });
  if (values.qw === undefined) return pose;
  const turn = QUATERNION.map((key) => values[key] ?? 0);
  const length = Math.hypot(...turn);
  if (Math.abs(length - 1) < 0.05) return [...pose.slice(0, 3), ...turn.map((q) => q / length)];
  throw new InputError(
    `The quaternion has the length ${length.toPrecision(3)}, not 1.`,
    'Check the order of the columns, or name them in a header line.',
  );
}

export interface PoseList {
  /** x, y, z, qx, qy, qz, qw for each. */
  readonly poses: Float64Array;
  readonly warnings: string[];
}

function openQuote(at?: SourceLocation): InputError {
  return new InputError(
    'A quote is not closed on the line that opens it.',
    'Close it, or remove it.',
    at,
  );
}

/** What the lines so far have said of the table's columns. */
class Layout {
  columns?: Column[];
  headings: string[] = [];
  delimiter?: string;
  /** The lines of comments that look like poses. */
  readonly commentedOut: number[] = [];
  /** Whether rows begin with a name, which may be "#1". */
  #hasLabels = false;

  /** Takes in a header, or the row of units below one. Says whether the cells were either. */
  readHeader(cells: string[]): boolean {
    const isUnits = this.columns?.every((column, i) => !column || UNIT_CELL.test(cells[i] ?? ''));
    const headings = isUnits
      ? this.headings.map((heading, i) => `${heading} ${cells[i] ?? ''}`.trim())
      : cells;
    const columns = headerIn(headings);
    if (!columns) return false;
    [this.columns, this.headings] = [columns, headings];
    this.#hasLabels = !columns[0] && !/time|stamp|^t$/i.test(headings[0]);
    return true;
  }

  isComment(cells: string[], line: number): boolean {
    const [first = ''] = cells;
    if (first.search(COMMENT) !== 0) return false;
    if (HASHES.test(first) && countNumbers(cells) >= 2) return false;
    const hasNumber = this.columns?.some((column, i) => column && countNumbers([cells[i]]) > 0);
    if (this.#hasLabels && /^#\S/.test(first) && hasNumber) return false;
    if (countNumbers(cells) >= Math.max(2, cells.length - 1)) this.commentedOut.push(line);
    return true;
  }

  /** The header's, unless only another finds a pose: a script may write the two differently. */
  #chooseDelimiter(line: string): string {
    const count = (delimiter: string): number =>
      countNumbers(withoutComment(splitLine(line, delimiter), this.columns));
    const best = DELIMITERS.reduce((most, one) => (count(one) > count(most) ? one : most));
    return this.delimiter && (count(this.delimiter) > 1 || count(best) < 2) ? this.delimiter : best;
  }

  /** Reads the titles, comments and header above the first pose, and returns how many lines. */
  readLeadingLines(lines: string[], file: string): number {
    /** It is a title if a header follows, and otherwise may be a bad header. */
    let title: InputError | undefined;
    const isLeading = (whole: string, line: number): boolean => {
      // TUM's tools and rostopic write their headers as comments, with x and y side by side.
      const bare = whole.replace(/^\s*[#%][\s#%]*([\w ]+:)?/, '');
      for (const delimiter of DELIMITERS) {
        const cells = splitLine(bare.replace(/\s#\s.*/, ''), delimiter);
        const keys = cells.map((cell) => parseHeading(cell)?.key);
        if (bare !== whole && (this.columns || keys[keys.indexOf('x') + 1] !== 'y')) continue;
        if (!this.readHeader(cells)) continue;
        [this.delimiter, title] = [delimiter, undefined];
        return true;
      }
      const delimiter = this.#chooseDelimiter(whole);
      const cells = splitLine(whole, delimiter);
      if (/^[\s,;|]*$/.test(whole) || this.isComment(cells.length > 0 ? cells : [whole], line))
        return true;
      const filled = withoutComment(cells).filter(Boolean);
      if (!this.columns && (filled.length === 0 || countNumbers(filled) < filled.length)) {
        title ??= new InputError(
          `"${whole.slice(0, 60)}" is neither a pose nor a header that names x and y.`,
          'Start with a header such as "x,y,yaw", or put # before this line.',
          { file, line },
        );
      }
      if (!title) this.delimiter = delimiter;
      return title !== undefined;
    };
    const count = lines.findIndex(
      (whole, i) => !located({ file, line: i + 1 }, () => isLeading(whole, i + 1)),
    );
    if (title) throw title;
    return count < 0 ? lines.length : count;
  }
}

/** @param usual Stands in for the columns that the file lacks. */
export function loadPoses(file: string, usual: Pose3D): PoseList {
  const text = readUserText(file, { kind: 'pose file', maxBytes: MAX_BYTES });
  const numbers: number[] = [];
  const warnings: string[] = [];
  let wideAngleAt: number | undefined;
  const layout = new Layout();
  const lines = text.split('\n', MAX_LEADING_LINES);
  const leading = lines.slice(0, layout.readLeadingLines(lines, file));
  let [line, rows] = [leading.length, 0];

  const readRow = (row: string[]): void => {
    if (++rows > MAX_ROWS)
      throw new InputError(`There are over ${MAX_ROWS} rows.`, 'Split the file.');
    const cells = layout.isComment(row, line) ? [] : withoutComment(row, layout.columns);
    // A quote in a comment must not swallow the rows below it.
    if (row.slice(cells.length).some((cell) => cell.includes('\n'))) throw openQuote();
    if (!cells.some(Boolean) || (countNumbers(cells) < 2 && layout.readHeader(cells))) return;
    const values = readCells(cells, (layout.columns ??= unnamedColumns(cells)));
    if (ANGLES.some((key) => Math.abs(values[key] ?? 0) > MAX_ANGLE)) wideAngleAt ??= line;
    if (numbers.push(...readPose(values, usual)) <= MAX_POSES * POSE_STRIDE) return;
    throw new InputError(`There are over ${MAX_POSES} poses.`, 'Split the file.');
  };

  const start = leading.reduce((sum, whole) => sum + whole.length + 1, 0);
  try {
    parseRows(text.slice(start), layout.delimiter ?? ',', (row, rowLine) => {
      line = leading.length + rowLine;
      located({ file, line }, () => readRow(row));
    });
  } catch (error) {
    throw error instanceof CsvError ? openQuote({ file, line: line + 1 }) : error;
  }
  const { columns, headings, commentedOut } = layout;
  if (numbers.length === 0) {
    throw new InputError('The file holds no poses.', 'Give a line "x,y,yaw" for each.', { file });
  }
  if (!columns?.some((column) => column?.key === 'yaw' || column?.key === 'qw')) {
    warnings.push(`${file}: There is no yaw and no quaternion, so every pose faces +x.`);
  }
  const unusedHeadings = headings.filter((heading, i) => heading && !columns?.[i]);
  if (unusedHeadings.length > 0) {
    warnings.push(`${file}: These columns are passed over: ${unusedHeadings.join(', ')}.`);
  }
  if (commentedOut.length > 0) {
    const at = describeLocation({ file, line: commentedOut[0] });
    warnings.push(`${at}: This row is a comment, and no pose. Such rows: ${commentedOut.length}.`);
  }
  if (wideAngleAt) {
    warnings.push(
      `${describeLocation({ file, line: wideAngleAt })}: An angle exceeds a full turn. ` +
        'For degrees, name the column like "yaw_deg".',
    );
  }
  return { poses: Float64Array.from(numbers), warnings };
}

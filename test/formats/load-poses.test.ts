import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadPoses } from '../../src/formats/poses/load-poses.js';
import { scratchFolder } from '../support/files.js';

const USUAL = { x: 0, y: 0, z: 0.2, roll: 0, pitch: 0, yaw: 0 };
const load = (content) =>
  loadPoses(join(scratchFolder({ 'poses.csv': content }), 'poses.csv'), USUAL);
const [QUARTER, HALF] = [Math.PI / 2, Math.SQRT1_2];

test.each([
  `1.5,-2,${QUARTER}`,
  `  1.5   -2 ${QUARTER} 0.2  # the door\n\n`,
  `1.5, -2, 0.2, 0, 0, ${QUARTER},\r\n,,,,,,\r\n`,
  `1.5 -2 0.2 0 0 ${HALF} ${HALF}`,
  `# timestamp tx ty tz qx qy qz qw\n1305031102.17 1.5 -2 0.2 0 0 ${HALF} ${HALF}`,
  `1305031102.17 1.5 -2 0.2 0 0 ${HALF} ${HALF}`,
  '\ufeffsep=;\nSurvey of hall 2\n\nName;Y (m);X (m);Yaw (°)\n"a;b";−2;1,5;90',
  '"x","y","theta_deg"\n"1,5","-2","90"',
  'x [mm]\ty [cm]\tHeading [degrees]\n1500\t-200\t90',
  'x,y,yaw\nm,cm,deg\n1.5,-200,90',
  `# x and y are in metres\n1.5 -2 ${QUARTER}`,
  `# columns: x y z yaw\n1.5 -2 0.2 ${QUARTER}`,
  'x (m) y (m) yaw (deg)\n1.5 -2 90',
  `%time,pose.position.x,pose.position.y,${['w', 'x', 'y', 'z'].map((q) => `pose.orientation.${q}`)}\n17e17,1.5,-2,${HALF},0,0,${HALF}`,
  'x,y,yaw_deg,note\n1.5,-2,90,left; then right',
  'note,x,y,yaw_deg\n"two\nlines, ""quoted""",1.5,-2,90',
  'x,name,y,yaw_deg\n1.5,Dock #2,-2,90 # by the door, left',
  '#,x,y,yaw_deg\n#1,1.5,-2,90',
  'name x y yaw_deg\n#1 1.5 -2 90\n#the end',
  `# x y yaw\n1.5,-2,${QUARTER}\n# a 5" wheel, "new" tyres`,
  Buffer.from('# relevé\nx;y;yaw_deg;room\n1,5;-2;90;Küche', 'latin1'),
  Buffer.from('\ufeffx\ty\tyaw_deg\r\n1.5\t-2\t90\r\n', 'utf16le'),
])('reads the same pose from %j', (content) => {
  const expected = [1.5, -2, 0.2, 0, 0, HALF, HALF].map((value) => expect.closeTo(value, 9));
  expect([...load(content).poses]).toEqual(expected);
});

test('"#1" is a label, and a pose that is commented out is named', () => {
  const { poses, warnings } = load('label,x,y,yaw\n#1,5,0,0\n# 3,9,9,0\n#2,6,0,0\nDock,7,1,0\n');
  expect(poses.filter((_, i) => i % 7 === 0)).toEqual(Float64Array.of(5, 6, 7));
  expect(warnings).toContainEqual(expect.stringMatching(/csv:3: This row is a comment/));
  expect(load('x,y,yaw\n#1,0,0\n2,0,0').warnings).toEqual([expect.stringContaining('csv:2: ')]);
});

test('warns of unused and missing columns, and of angles that look like degrees', () => {
  expect(load('x,y\n1,2').warnings).toEqual([expect.stringContaining('no yaw')]);
  expect(load('x,y,yaw,hieght\n0,0,0,1\n0,0,90,1').warnings).toEqual([
    expect.stringContaining('hieght'),
    expect.stringMatching(/csv:3: .*yaw_deg/),
  ]);
});

test.each([
  ['', /no poses/],
  ['x,y,yaw\n', /no poses/],
  ['1,2,3,4,5', /csv:1: .*5 numbers/],
  ['1,2,3\n1,2', /csv:2: "yaw" .*empty/],
  ['x,y,yaw\n1,5,2,5,0', /csv:2: .*5 values[^]*decimal commas/],
  ['1,2,3\n1,NaN,3', /csv:2: "y" .*"NaN"/],
  ['1,2,3\n#DIV/0!,2,3', /csv:2: "x" .*DIV/],
  ['x,y,yaw\n1,2,3\n\nTotal', /csv:4: "x" .*"Total"/],
  ['x,y,yaw\n1,2,3\n####,2,3', /csv:3: "x" .*####/],
  ['name,x,y\n#1,2,two', /csv:2: "y" .*"two"/],
  ['x,y,note\n1,2,a\n3,4,"b\n5,6,c', /csv:3: A quote/],
  ['x,y\n1,2\n# a,"b\n3,4\n# c"\n', /csv:5: A quote/],
  [Buffer.from('x,y,yaw (°)\n1,2,3', 'latin1'), /csv:1: [^]*save as UTF-8/],
  [Buffer.from('x,y,yaw\nm,m,°\n1,2,3', 'latin1'), /csv:2: [^]*save as UTF-8/],
  ['name,x,y\nDock,1,2\nTotal,1,2', /csv:3: .*"Total" looks like a sum/],
  ['1,2,0x3\n1,2,3', /csv:1: .*neither/],
  ['east,north,up\n1,2,3', /csv:1: .*names x and y/],
  ['x,y,yaw,theta\n1,2,3,4', /csv:1: Two columns/],
  ['x,y,qz,qw\n1,2,0,1', /csv:1: .*lacks a column/],
  ['1,2,3,0,0,0,0', /csv:1: .*length 0/],
])('refuses %j', (content, message) => {
  expect(() => load(content)).toThrow(message);
});

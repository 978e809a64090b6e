import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseXml } from '../../src/formats/xml/xml-file.js';
import { areaOf, worldOf } from '../support/meshes.js';

const BOX = '<box><size>0.2 4 1</size></box>';
const sdf = ({ before = '', inside = '', shape = BOX, name = 'wall' }) =>
  `${before}<?xml version="1.0"?>\n<sdf version="1.9"><world name="w">${inside}
<model name="${name}"><link name="l"><visual name="v"><geometry>${shape}</geometry></visual></link>
</model></world></sdf>`;
const plugin = (content) => ({ inside: `<plugin filename="p" name="p">${content}</plugin>` });

test.each([
  ['dashes in comments', { before: '\n<!-- run --headless -->', inside: '<!----- a ----->' }],
  ['"::" in a tag', plugin('<gz::system_priority>5</gz::system_priority>')],
  ['an undeclared prefix', plugin('<my:gain my:unit="x">5</my:gain>')],
  ['a bare "&"', plugin('<url to="a&b">?a=1&b=2&</url>')],
  ['tags in character data', plugin('<![CDATA[</world> & <a>]]>')],
  ['a document type', { before: '<!DOCTYPE sdf [ <!ENTITY a "b"> ]>' }],
  ['a comment within numbers', { shape: BOX.replace('4', '<!-- wide -->4') }],
])('a world with %s loads, as in Gazebo', async (_, parts) => {
  const { objects } = await worldOf({ 'a.sdf': sdf(parts) });
  expect(objects.map(areaOf)).toEqual([expect.closeTo(10)]);
});

test("a plane's third size is passed over", async () => {
  const { objects } = await worldOf({
    'a.sdf': sdf({ shape: '<plane><size>4 3 0</size></plane>' }),
  });
  expect(objects.map(areaOf)).toEqual([12]);
});

test('entities are decoded once, and elements know their lines', () => {
  const root = parseXml(
    '<!--\n-->\n<a b="&lt;&#233;&x">\n\n<c\n/>&amp;lt;<![CDATA[&lt;]]></a>',
    'f',
  );
  expect([root.attribute('b'), root.text]).toEqual(['<é&x', '&lt;&lt;']);
  expect([root.location.line, root.child('c').location.line]).toEqual([3, 5]);
});

test.each([
  ['<a>\n<b>\n</a>', /f:3: .*<\/a> does not close <b> of line 2/],
  ['<a>\n1</b></a>', /f:2: .*<\/b> does not close <a>/],
  ['<a/>\n</a>', /f:2: .*closes nothing/],
  ['<a/>\n<b/>', /f:2: .*second outermost/],
  ['<a>\n<b 1 2</b></a>', /f:2: .*"1" has no value/],
  ['<a b="1"\nb="2"/>', /f:2: .*"b" is there twice/],
  ['<a>\n<!-- </a>\n', /f:2: .*ends inside <a> of line 1/],
  ['a: 1', /f:1: .*no element/],
])('refuses %j', (text, message) => {
  expect(() => parseXml(text, 'f')).toThrow(message);
});

test('a file that is cut short anywhere is refused', () => {
  const text = sdf(plugin('<!-- a --><![CDATA[b]]>&amp;<c d="e"/>'));
  for (let length = 0; length < text.length; length++) {
    expect(() => parseXml(text.slice(0, length), 'f'), `${length}`).toThrow(/not valid XML/);
  }
});

test('any escaped text comes back as it was', () => {
  const property = fc.property(fc.string(), (text) => {
    const escaped = text.replace(/[<&"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
    const root = parseXml(`<a b="${escaped}">${escaped}</a>`, 'f');
    expect([root.attribute('b'), root.text]).toEqual([text, text.trim()]);
  });
  fc.assert(property, { seed: 12 });
});

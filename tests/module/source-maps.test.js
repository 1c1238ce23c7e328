'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { SourceMap, findSourceMap, setSourceMapsSupport } = require('node:module');
const { test } = require('node:test');
const { project } = require('./project');

const ORIGINAL = '// one\r\n// two\r\n  throw new Error("x" as string);\r\n';
const GENERATED = 'throw new Error("x");\n//# sourceMappingURL=';
/** Columns 0 and 6 of the first line come from columns 2 and 8 of the third. */
const MAP = { version: 3, sources: ['src/a.ts'], names: [], mappings: 'AAEE,MAAM' };

const inline = (map) => `data:application/json;base64,${btoa(JSON.stringify(map))}`;

for (const [name, files] of Object.entries({
  'a.cjs': { 'a.cjs': `${GENERATED}a.map`, 'a.map': MAP, 'src/a.ts': ORIGINAL },
  'a.mjs': { 'a.mjs': GENERATED + inline({ ...MAP, sourcesContent: [ORIGINAL] }) },
})) {
  test(`an uncaught error in ${name} shows the original line and place`, (t) => {
    const app = project(t, files);
    const { stderr } = app.run(['--enable-source-maps', name]);
    assert.ok(
      stderr.includes(`${app.at('src/a.ts')}:3\n  throw new Error("x" as string);\n`),
      stderr,
    );
    assert.ok(stderr.includes(`(${app.at('src/a.ts')}:3:9)`), stderr);
    assert.doesNotMatch(app.run([name]).stderr, /a\.ts/);
  });
}

test('a missing or broken map leaves the error as it is', (t) => {
  const app = project(t, { 'a.js': `${GENERATED}none`, 'b.js': `${GENERATED}b.map`, 'b.map': '{' });
  for (const name of ['a.js', 'b.js']) {
    assert.ok(app.run(['--enable-source-maps', name]).stderr.includes(`${app.at(name)}:1:7`));
  }
});

test('maps are kept while support is on, for packages only on request', (t) => {
  const text = `//# sourceMappingURL=${inline(MAP)}`;
  const names = ['before.js', 'after.js', 'node_modules/p.js'];
  const app = project(t, Object.fromEntries(names.map((name) => [name, text])));
  app.require('./before');
  setSourceMapsSupport(true);
  t.after(() => setSourceMapsSupport(false));
  app.require('./after');
  app.require('p');
  assert.equal(process.sourceMapsEnabled, true);
  assert.deepEqual(
    names.map((name) => findSourceMap(app.at(name))?.payload.sources),
    [undefined, [app.url('src/a.ts')], undefined],
  );
});

test('a coverage file carries the maps of its scripts', (t) => {
  const app = project(t, {
    'a.js': '1;\r\n//# sourceMappingURL=a.map',
    'a.map': MAP,
    'b.js': '//# sourceMappingURL=absent.map',
  });
  app.run(['-r', './b.js', 'a.js'], { env: { NODE_V8_COVERAGE: 'out' } });
  const [name] = fs.readdirSync(app.at('out'));
  const maps = app.require(`./out/${name}`)['source-map-cache'];
  const { data, ...rest } = maps[app.url('a.js')];
  assert.deepEqual(data.sources, [app.url('src/a.ts')]);
  assert.deepEqual(rest, { lineLengths: [3, 26], url: null });
  const unread = maps[app.url('b.js')];
  assert.deepEqual([unread.data, unread.url], [null, 'absent.map']);
});

test('a place belongs to the last segment that starts at or before it', () => {
  const map = new SourceMap({ sources: ['a', 'b'], names: ['f'], mappings: 'EAAA;;AAgBAA,ICDC' });
  assert.deepEqual(map.findEntry(0, 1), {});
  assert.deepEqual(map.findOrigin(3, 2), {
    name: 'f',
    fileName: 'a',
    lineNumber: 17,
    columnNumber: 2,
  });
  assert.deepEqual(map.findEntry(2, 9), {
    generatedLine: 2,
    generatedColumn: 4,
    originalSource: 'b',
    originalLine: 15,
    originalColumn: 1,
    name: undefined,
  });
});

test('an index map shifts each section by its offset', () => {
  const section = (line, source) => ({
    offset: { line, column: 0 },
    map: { ...MAP, sources: [source] },
  });
  const map = new SourceMap({ sections: [section(0, 'a'), section(10, 'b')] });
  assert.equal(map.findEntry(9, 0).originalSource, 'a');
  assert.deepEqual(
    [map.findEntry(10, 7).originalSource, map.findEntry(10, 7).originalColumn],
    ['b', 8],
  );
});

test('a long map of short segments is decoded whole', () => {
  const map = new SourceMap({ sources: ['a'], mappings: `${'C,'.repeat(5000)}CACA` });
  assert.equal(map.findEntry(0, 5001).originalLine, 1);
});

'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { printed } = require('../module/project');
const { differsFromNode } = require('../support/node');
const { application, recipe } = require('./application');

const UNCHECKED = differsFromNode('it does not check');

function assertRefused({ status, stdout, stderr }, message, code = 1) {
  assert.match(stderr, message);
  assert.deepEqual([status, stdout], [code, '']);
}

function flipByte(file, position) {
  const bytes = fs.readFileSync(file);
  const at = position(bytes);
  assert.ok(at > 0);
  bytes[at] ^= 1;
  fs.writeFileSync(file, bytes);
}

test('a faulty configuration is named, and leaves the old output', (t) => {
  const faults = [
    [{ main: '' }, /"main" field of sea\.json is not a non-empty string/],
    [{ main: 'none.js' }, /Cannot read main script none\.js/],
    [{ output: undefined }, /"output" field/],
    [{ output: '.' }, /Couldn't write output executable/],
    [{ useCodeCache: 1 }, /"useCodeCache" field of sea\.json is not a Boolean/],
    [
      { useCodeCache: true, main: 'sea.json' },
      /sea\.json:1\n[^]*SyntaxError: Unexpected token ':'/,
    ],
    [{ assets: { a: 1 } }, /is not a map of strings/],
    [{ assets: { a: 'none' } }, /Cannot read asset none: no such file or directory/],
    [{ execArgv: '--a' }, /is not an array of strings/],
    [{ execArgvExtension: 'all' }, /must be one of "none", "env", or "cli"/],
    [{ mainFormat: 'module', useSnapshot: true }, /not supported when "useSnapshot" is true/],
    [{ useSnapshot: true }, /main\.js does not invoke v8\.startupSnapshot\.setDeserializeMain/],
    [{ executable: 'main.js' }, /Executable must be a supported format/],
  ];
  for (const [fields, message] of faults) {
    const app = recipe(t, ';', fields, { app: 'old' });
    assertRefused(app.build(), message);
    assert.deepEqual(fs.readdirSync(app.root), ['app', 'main.js', 'sea.json']);
    assert.equal(fs.readFileSync(app.at('app'), 'utf8'), 'old');
  }
});

test('what could not start, or would destroy a source, is not built', UNCHECKED, (t) => {
  const build = (fields) => recipe(t, ';', fields).build();
  assertRefused(build({ execArgv: ['--none'] }), /bad option: --none/, 9);
  assertRefused(build({ execArgv: ['word'] }), /bad option: word/, 9);
  assertRefused(build({ execArgv: ['--cluster'] }), /cannot be used in a single executable/, 9);
  assertRefused(build({ executable: '/bin/sh' }), /is not a copy of this build of gyre/);
  assertRefused(build({ output: './main.js' }), /would replace its input main\.js/);
  assertRefused(build({ useVfs: true }), /not built in gyre/);
});

test(
  'files may have a byte order mark and CRLF',
  differsFromNode('a hashbang must come first'),
  (t) => {
    const app = recipe(t, '\ufeff#!/usr/bin/env node\r\nconsole.log(1);\r\n', {}, { app: 'old' });
    app.write('sea.json', `\ufeff${fs.readFileSync(app.at('sea.json'))}\r\n`);
    assert.equal(app.build().status, 0);
    assert.deepEqual(app.start(), printed('1\n'));
  },
);

test('an executable takes one application', (t) => {
  const app = application(t, ';');
  app.write('sea.json', { main: 'main.js', output: 'second', executable: 'app' });
  assertRefused(app.build(), /already exists/);
});

test('a damaged application is refused', UNCHECKED, (t) => {
  const app = application(t, "console.log('needle')", { useCodeCache: true });
  const whole = fs.readFileSync(app.at('app'));
  const places = {
    '"exec_argv"': /application is damaged\.\n$/,
    "log('needle')": /application is damaged\.\n$/,
    gyrepart: /application is damaged\.\n$/,
  };
  for (const [text, message] of Object.entries(places)) {
    flipByte(app.at('app'), (bytes) => bytes.lastIndexOf(text) + 2);
    assertRefused(app.start(), message);
    fs.writeFileSync(app.at('app'), whole);
  }
  flipByte(app.at('app'), (bytes) => bytes.lastIndexOf('gyre-sea') + 8);
  assertRefused(app.start(), /application was made by another build of gyre/);
});

test('a damaged asset throws, and a file that is cut short is refused', UNCHECKED, (t) => {
  const script = "console.log(1); require('node:sea').getAsset('a')";
  const app = application(t, script, { assets: { a: 'a' } }, { a: 'needle'.repeat(10_000) });
  flipByte(app.at('app'), (bytes) => bytes.lastIndexOf('needle'));
  const { stdout, stderr } = app.start();
  assert.equal(stdout, '1\n');
  assert.match(stderr, /The embedded asset a is damaged/);
  fs.truncateSync(app.at('app'), fs.statSync(app.at('app')).size - 30_000);
  assertRefused(app.start(), /application is damaged/);
});

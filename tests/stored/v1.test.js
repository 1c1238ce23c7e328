'use strict';

// The fixtures are files that the first release wrote. Never write them again: add a version.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { DatabaseSync } = require('node:sqlite');
const { test } = require('node:test');
const v8 = require('node:v8');
const { project } = require('../module/project');

const TEXT = 'naïve 文字';
const stored = (name) => fs.readFileSync(path.join(__dirname, 'fixtures/v1', name));

test('a serialized value opens whole', () => {
  const expected = {
    text: TEXT,
    big: 2n ** 70n,
    when: new Date(0),
    map: new Map([[1, new Set(['a'])]]),
    bytes: Buffer.from([1, 2, 255]),
    floats: Float64Array.of(0.5, -0),
    pattern: /a+/gu,
  };
  expected.self = expected;
  assert.deepEqual(v8.deserialize(stored('value.bin')), expected);
});

test('a localStorage file opens whole, and takes more', (t) => {
  const app = project(t, { 'storage.db': stored('local-storage.db') });
  const run = (code) => app.run(['--localstorage-file=storage.db', '-p', code]).stdout;
  const items = () => JSON.parse(run('JSON.stringify(localStorage)'));
  assert.deepEqual(items(), { name: TEXT, empty: '' });
  run('localStorage.added = 1');
  assert.deepEqual(items(), { name: TEXT, empty: '', added: '1' });
});

test('a SQLite file opens whole', (t) => {
  const app = project(t, { 'rows.db': stored('rows.db') });
  using db = new DatabaseSync(app.at('rows.db'), { readBigInts: true, returnArrays: true });
  assert.deepEqual(db.prepare('SELECT * FROM t').all(), [[2n ** 60n, TEXT, Uint8Array.of(0, 255)]]);
  assert.deepEqual(db.prepare('PRAGMA integrity_check').all(), [['ok']]);
});

'use strict';

// Packages that bring their own copy of streams, or look inside ours.

const assert = require('node:assert');
const { PassThrough, Readable } = require('node:stream');
const { text } = require('node:stream/consumers');
const { pipeline } = require('node:stream/promises');
const { test } = require('node:test');
const duplexify = require('duplexify');
const split = require('split2');
const through = require('through2');

const lines = Array.from({ length: 20_000 }, (_, n) => `{"n":${n}}\n`);

test('rows pass through split2 and through2', async () => {
  const double = through.obj(({ n }, _encoding, done) => done(null, `${n * 2},`));
  const output = await pipeline(Readable.from(lines), split(JSON.parse), double, text);
  assert.ok(output === lines.map((_, n) => `${n * 2},`).join(''));
});

test('an error in through2 destroys the source', async () => {
  const source = Readable.from(lines);
  const broken = through((_chunk, _encoding, done) => done(new Error('bad row')));
  await assert.rejects(pipeline(source, broken, new PassThrough()), /bad row/);
  assert.strictEqual(source.destroyed, true);
});

test('duplexify reads chunk by chunk from our buffer', async () => {
  const inner = new PassThrough();
  const output = await pipeline(Readable.from(lines), duplexify(inner, inner), text);
  assert.ok(output === lines.join(''));
});

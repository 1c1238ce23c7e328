'use strict';

const assert = require('node:assert');
const { once } = require('node:events');
const { Duplex, Transform, Writable } = require('node:stream');
const { test } = require('node:test');

const turn = () => new Promise(setImmediate);

test('the hooks and events of a whole life come in order', async () => {
  const log = [];
  const hook =
    (name) =>
    (...args) => {
      log.push(name);
      setImmediate(args.at(-1));
    };
  const hooks = ['construct', 'write', 'final', 'destroy'].map((name) => [name, hook(name)]);
  const stream = new Writable(Object.fromEntries(hooks));
  for (const name of ['prefinish', 'finish', 'close']) stream.on(name, () => log.push(name));
  stream.write('x', () => log.push('written'));
  stream.end(() => log.push('ended'));
  await once(stream, 'close');
  const expected = 'construct write written final prefinish ended finish destroy close';
  assert.strictEqual(log.join(' '), expected);
});

test('a callback never runs inside write', async () => {
  const stream = new Writable({ write: (_chunk, _encoding, done) => done() });
  let count = 0;
  const callback = () => count++;
  for (let index = 0; index < 3; index++) stream.write('x', callback);
  assert.strictEqual(count, 0);
  await turn();
  assert.strictEqual(count, 3);
});

test('corked writes go to writev together', () => {
  const batches = [];
  const writev = (entries) => batches.push(entries.map(({ chunk }) => `${chunk}`));
  const stream = new Writable({ writev });
  stream.cork();
  stream.write('a');
  stream.write(new Uint8Array([98]));
  stream.uncork();
  assert.deepStrictEqual(batches, [['a', 'b']]);
});

test('drain follows a write that returned false', async () => {
  const stream = new Writable({ highWaterMark: 2, write: (_c, _e, done) => setImmediate(done) });
  assert.deepStrictEqual([stream.write('a'), stream.write('b')], [true, false]);
  await once(stream, 'drain');
  assert.deepStrictEqual([stream.writableLength, stream.writableNeedDrain], [0, false]);
});

test('a failed write fails all that wait behind it', async () => {
  const stream = new Writable({ write: (_c, _e, done) => setImmediate(done, new Error('full')) });
  const messages = [];
  const note = (error) => messages.push(error.message);
  stream.write('a', note);
  stream.write('b', note);
  stream.end(note).on('error', note);
  await new Promise((resolve) => stream.on('close', resolve));
  assert.deepStrictEqual(messages, ['full', 'full', 'full', 'full']);
});

test('bad chunks are refused', async () => {
  const stream = new Writable({ write() {} });
  assert.throws(() => stream.write(null), { code: 'ERR_STREAM_NULL_VALUES' });
  assert.throws(() => stream.write(1), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => stream.write('a', 'utf9'), { code: 'ERR_UNKNOWN_ENCODING' });
  stream.end().write('a');
  assert.strictEqual((await once(stream, 'error'))[0].code, 'ERR_STREAM_WRITE_AFTER_END');
});

test('a duplex is a Writable, and without allowHalfOpen it ends with its input', async () => {
  const stream = new Duplex({ allowHalfOpen: false, read: () => stream.push(null) });
  assert.ok(stream instanceof Writable);
  await once(stream.resume(), 'close');
  assert.strictEqual(stream.writableFinished, true);
});

test('a transform waits for its consumer, and flushes at the end', async () => {
  let transformed = 0;
  const stream = new Transform({
    objectMode: true,
    highWaterMark: 2,
    transform: (_value, _encoding, done) => done(null, ++transformed),
    flush: (done) => done(null, 'last'),
  });
  for (let index = 0; index < 4; index++) stream.write(index);
  await turn();
  assert.strictEqual(transformed, 2);
  assert.deepStrictEqual(await stream.end().toArray(), [1, 2, 3, 4, 'last']);
});

test("a first end after a quiet destroy waits for a 'finish' that never comes", async () => {
  const codes = [];
  const stream = new Writable().destroy();
  stream.end(() => codes.push('first'));
  stream.end((error) => codes.push(error.code));
  await turn();
  assert.deepStrictEqual(codes, ['ERR_STREAM_DESTROYED']);
});

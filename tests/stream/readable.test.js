'use strict';

const assert = require('node:assert');
const { once } = require('node:events');
const { Readable, Writable } = require('node:stream');
const { test } = require('node:test');

const idle = (options) => new Readable({ read() {}, ...options });
const turn = () => new Promise(setImmediate);

test('read takes exact sizes across chunks, and the rest at the end', () => {
  const stream = idle();
  for (const chunk of ['ab', 'cde', 'fghi']) stream.push(chunk);
  assert.strictEqual(`${stream.read(1)}|${stream.read(5)}|${stream.read(9)}`, 'a|bcdef|null');
  stream.push(null);
  assert.strictEqual(`${stream.read(9)}`, 'ghi');
});

test('a character that is split between chunks is decoded whole', async () => {
  const stream = idle();
  const bytes = Buffer.from('a€b');
  stream.push(bytes.subarray(0, 2));
  stream.setEncoding('utf8');
  stream.push(bytes.subarray(2));
  stream.push(null);
  assert.strictEqual((await stream.toArray()).join(''), 'a€b');
});

test('bytes that are put back into a stream of text are not lost', () => {
  const stream = idle({ encoding: 'utf8' });
  stream.push('abc');
  stream.unshift(Buffer.from('€'));
  assert.strictEqual(stream.read(4) + stream.read(), '€abc');
});

test('unshift and push keep their order in a long queue', () => {
  const stream = idle({ objectMode: true });
  for (let index = 0; index < 500; index++) {
    stream.push(index);
    stream.unshift(-index - 1);
  }
  const all = Array.from({ length: 1000 }, () => stream.read());
  assert.deepStrictEqual(
    all,
    all.map((_, index) => index - 500),
  );
});

test('it reads ahead only as far as the high-water mark', async () => {
  let produced = 0;
  const read = () => stream.push(produced++);
  const stream = new Readable({ objectMode: true, highWaterMark: 5, read });
  stream.read(0);
  await turn();
  assert.deepStrictEqual([produced, stream.readableLength], [5, 5]);
});

test('a readable listener holds the flow back until it is removed', async () => {
  const stream = idle();
  const chunks = [];
  const hold = () => {};
  stream.on('readable', hold).on('data', (chunk) => chunks.push(`${chunk}`));
  stream.push('x');
  await turn();
  assert.deepStrictEqual(chunks, []);
  stream.off('readable', hold);
  await turn();
  assert.deepStrictEqual(chunks, ['x']);
});

test('a stream that ended before anybody listened still ends', async () => {
  const stream = idle();
  stream.push(null);
  await turn();
  stream.on('readable', () => stream.read());
  await once(stream, 'close');
  assert.strictEqual(stream.readableEnded, true);
});

test('the state can be read and written as packages do', () => {
  const stream = idle();
  for (const chunk of ['a', 'bb', 'ccc']) stream.push(chunk);
  stream.read(1);
  const state = stream._readableState;
  assert.strictEqual(`${state.buffer[state.bufferIndex]}`, 'bb');
  state.ended = state.endEmitted = true;
  assert.deepStrictEqual([stream.readable, stream.readableEnded], [false, true]);
  assert.strictEqual(typeof JSON.stringify(stream), 'string');
});

test('a patched emit sees the data', async () => {
  const stream = Readable.from(['a']);
  const names = [];
  stream.emit = (name, ...args) => {
    names.push(name);
    return Readable.prototype.emit.call(stream, name, ...args);
  };
  await once(
    stream.on('data', () => {}),
    'end',
  );
  assert.ok(names.includes('data'));
});

test('the slowest target of a pipe sets the pace, until it is unpiped', async () => {
  const source = Readable.from([1, 2, 3, 4]);
  const seen = [];
  const stuck = new Writable({ objectMode: true, highWaterMark: 1, write() {} });
  const quick = new Writable({ objectMode: true, write: (n, _, done) => done(void seen.push(n)) });
  source.pipe(stuck);
  source.pipe(quick);
  await turn();
  assert.deepStrictEqual(seen, [1]);
  source.unpipe(stuck);
  await once(quick, 'finish');
  assert.deepStrictEqual(seen, [1, 2, 3, 4]);
  assert.deepStrictEqual(stuck.eventNames(), []);
});

test('an iterator answers overlapping calls in order, and nothing after return', async () => {
  const stream = idle({ objectMode: true });
  const iterator = stream[Symbol.asyncIterator]();
  const early = [iterator.next(), iterator.next()];
  for (const value of [1, 2, Promise.resolve(3), 4, 5, 6]) stream.push(value);
  const steps = await Promise.all([...early, iterator.next()]);
  steps.push(await iterator.next());
  steps.push(...(await Promise.all([iterator.next(), iterator.return(), iterator.next()])));
  const values = steps.map((step) => step.value);
  assert.deepStrictEqual(values, [1, 2, 3, 4, 5, undefined, undefined]);
});

test('leaving a loop closes the stream and the generator behind it', async () => {
  let closed = false;
  function* endless() {
    try {
      for (;;) yield 1;
    } finally {
      closed = true;
    }
  }
  const stream = Readable.from(endless());
  for await (const value of stream) if (value === 1) break;
  await turn();
  assert.deepStrictEqual([stream.destroyed, closed], [true, true]);
});

test('packages may empty the buffer and the list of pipes by hand', () => {
  const stream = idle({ objectMode: true });
  const state = stream._readableState;
  stream.push(1);
  state.buffer.length = state.length = 0;
  stream.push(2);
  assert.deepStrictEqual([stream.read(), stream.read()], [2, null]);
  stream.pipe(new Writable());
  state.pipes = [];
  assert.strictEqual(state.pipesCount, 0);
});

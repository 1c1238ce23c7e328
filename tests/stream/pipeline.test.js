'use strict';

const assert = require('node:assert');
const { AsyncLocalStorage } = require('node:async_hooks');
const stream = require('node:stream');
const consumers = require('node:stream/consumers');
const { finished, pipeline } = require('node:stream/promises');
const { test } = require('node:test');

const { Duplex, PassThrough, Readable, Transform, Writable, compose, duplexPair } = stream;

async function* shout(source) {
  for await (const chunk of source) yield `${chunk}`.toUpperCase();
}

function seeded(seed) {
  return (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
}

test('every byte arrives in order, whatever the sizes, marks and delays', async () => {
  for (let seed = 1; seed <= 150; seed++) {
    const random = seeded(seed * 7919);
    const sometime = (run) =>
      [run, () => process.nextTick(run), () => setImmediate(run)][random(3)]();
    const mark = () => ({ highWaterMark: [0, 1, 7, 64][random(4)] });
    const data = Buffer.from(Array.from({ length: random(300) }, () => random(256)));
    const received = [];
    let sent = 0;
    const next = () => (sent < data.length ? data.subarray(sent, (sent += 1 + random(20))) : null);
    const source = new Readable({ ...mark(), read: () => sometime(() => source.push(next())) });
    const transform = (chunk, _, done) => sometime(() => done(null, chunk));
    const stages = Array.from({ length: random(3) }, () => new Transform({ ...mark(), transform }));
    const write = (chunk, _, done) => {
      received.push(chunk);
      sometime(done);
    };
    await pipeline(source, ...stages, new Writable({ ...mark(), write }));
    assert.deepStrictEqual(Buffer.concat(received), data, `seed ${seed}`);
  }
});

test('the first real error wins, and every stream is destroyed', async () => {
  const transform = (_chunk, _encoding, done) => done(new Error('bad row'));
  const stages = [Readable.from(['a', 'b']), new Transform({ transform }), new PassThrough()];
  await assert.rejects(pipeline(stages), /bad row/);
  assert.ok(stages.every((stage) => stage.destroyed));
});

test('functions can be stages, and the last gives the result', async () => {
  assert.strictEqual(await pipeline(['a', 'b'], shout, consumers.text), 'AB');
});

test('an old stream that fails before it is read fails the pipeline, and only that', async () => {
  const old = new stream.Stream();
  const running = pipeline(old, () => new Promise(setImmediate));
  old.emit('error', new Error('early'));
  await assert.rejects(running, /early/);
});

test('a signal stops a pipeline and reaches its functions', async () => {
  const controller = new AbortController();
  let inner;
  const stage = (source, { signal }) => {
    inner = signal;
    return shout(source);
  };
  const running = pipeline(new PassThrough(), stage, new PassThrough(), controller);
  controller.abort();
  await assert.rejects(running, { name: 'AbortError' });
  assert.strictEqual(inner.aborted, true);
});

test('with end: false the target stays open', async () => {
  const target = new PassThrough();
  await pipeline(Readable.from(['a']), target, { end: false });
  assert.strictEqual(await consumers.text(target.end('b')), 'ab');
});

test('finished tells a premature close, also after the fact', async () => {
  const cut = new PassThrough();
  const watching = finished(cut);
  cut.destroy();
  await assert.rejects(watching, { code: 'ERR_STREAM_PREMATURE_CLOSE' });
  await assert.rejects(finished(cut), { code: 'ERR_STREAM_PREMATURE_CLOSE' });
});

test('finished calls back in the context of its caller', async () => {
  const storage = new AsyncLocalStorage();
  const source = new PassThrough();
  const store = new Promise((resolve) => {
    storage.run('mine', () => stream.finished(source, () => resolve(storage.getStore())));
  });
  source.end().resume();
  assert.strictEqual(await store, 'mine');
});

test('compose makes one duplex, which fails with its parts', async () => {
  const both = compose(new PassThrough(), shout);
  assert.strictEqual(await consumers.text(both.end('abc')), 'ABC');

  const part = new PassThrough();
  const broken = compose(part, new PassThrough());
  part.destroy(new Error('inside'));
  await assert.rejects(finished(broken), /inside/);
});

test('destroying a composed stream destroys its parts', async () => {
  const parts = [new PassThrough(), new PassThrough()];
  await assert.rejects(finished(compose(...parts).destroy(new Error('outside'))), /outside/);
  assert.ok(parts.every((part) => part.destroyed));
});

test('Duplex.from takes a function that consumes', async () => {
  let text;
  const sink = Duplex.from(async (source) => {
    text = await consumers.text(source);
  });
  await pipeline(['a', 'b'], sink);
  assert.strictEqual(text, 'ab');
});

test('each side of a pair reads what the other writes', async () => {
  const [left, right] = duplexPair();
  left.end('ping');
  right.end('pong');
  const texts = await Promise.all([left, right].map(consumers.text));
  assert.deepStrictEqual(texts, ['pong', 'ping']);
});

test('map keeps the order and the limit of concurrent calls', async () => {
  let [running, most] = [0, 0];
  const slowly = async (value) => {
    most = Math.max(most, ++running);
    for (let turn = value; turn < 6; turn++) await new Promise(setImmediate);
    running--;
    return value * 2;
  };
  const doubled = await Readable.from([1, 2, 3, 4, 5]).map(slowly, { concurrency: 3 }).toArray();
  assert.deepStrictEqual([doubled, most], [[2, 4, 6, 8, 10], 3]);
});

test('operators chain', async () => {
  const numbers = () => Readable.from([1, 2, 3, 4, 5, 6]);
  const chain = numbers()
    .drop(1)
    .filter((n) => n % 2 === 0)
    .flatMap((n) => [n, n])
    .take(3);
  assert.strictEqual(await chain.reduce((sum, n) => sum + n), 8);
  assert.strictEqual(await numbers().find(async (n) => n > 4), 5);
  assert.strictEqual(await numbers().every((n) => n < 6), false);
  assert.strictEqual(await numbers().some((n) => n === 6), true);
});

test('consumers join bytes and text', async () => {
  const euro = Buffer.from('"€"');
  const parts = () => Readable.from([euro.subarray(0, 2), euro.subarray(2)]);
  assert.strictEqual(await consumers.json(parts()), '€');
  assert.deepStrictEqual(await consumers.buffer(parts()), euro);
  assert.strictEqual((await consumers.blob(parts())).size, euro.length);
});

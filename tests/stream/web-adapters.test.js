'use strict';

const assert = require('node:assert/strict');
const stream = require('node:stream');
const { text } = require('node:stream/consumers');
const { finished, pipeline } = require('node:stream/promises');
const { test } = require('node:test');
const { setImmediate: turn } = require('node:timers/promises');

const { Duplex, PassThrough, Readable, Writable } = stream;

const shouting = () =>
  new TransformStream({ transform: (chunk, c) => c.enqueue(`${chunk}`.toUpperCase()) });

test('Readable.toWeb reads no further than its queue holds, and cancel destroys', async () => {
  let reads = 0;
  const source = new Readable({
    highWaterMark: 10,
    read: () => source.push(`${reads++}`.padEnd(10)),
  });
  const web = Readable.toWeb(source);
  await turn();
  assert.ok(reads > 0 && reads < 5);
  await web.cancel(new Error('enough'));
  assert.equal(source.errored.message, 'enough');
});

test('Readable.toWeb serves reads into views, to the end', async () => {
  const web = Readable.toWeb(Readable.from([Uint8Array.of(97, 98, 99)]), { type: 'bytes' });
  const step = await web.getReader({ mode: 'byob' }).read(new Uint8Array(8), { min: 8 });
  assert.deepEqual(step, { value: Uint8Array.of(97, 98, 99), done: true });
});

test('a Node stream that is cut short fails its web stream', async () => {
  const duplex = new PassThrough();
  const { readable, writable } = Duplex.toWeb(duplex);
  duplex.destroy();
  await assert.rejects(readable.getReader().read(), { name: 'AbortError' });
  await assert.rejects(writable.getWriter().closed, { name: 'AbortError' });
});

test('Writable.toWeb waits for a slow stream, and finishes it', async () => {
  let seen = '';
  const write = (chunk, _, done) => setImmediate(() => done(void (seen += chunk)));
  const target = new Writable({ highWaterMark: 1, write });
  await ReadableStream.from(['a', 'b', 'c']).pipeTo(Writable.toWeb(target));
  assert.deepEqual([seen, target.writableFinished], ['abc', true]);
});

test('fromWeb carries data and errors', async () => {
  assert.equal(await text(Duplex.fromWeb(shouting()).end('quiet')), 'QUIET');
  const failing = () => Promise.reject(new Error('broken'));
  await assert.rejects(text(Readable.fromWeb(new ReadableStream({ pull: failing }))), /broken/);
  const target = Writable.fromWeb(new WritableStream({ write: failing }));
  await assert.rejects(finished(target.end('x')), /broken/);
});

test('pipeline mixes web streams, Node streams and functions', async () => {
  let seen = '';
  await pipeline(
    ReadableStream.from(['a', 'b']),
    new PassThrough(),
    shouting(),
    async function* (chunks) {
      for await (const chunk of chunks) yield `${chunk}`;
    },
    new WritableStream({ write: (chunk) => void (seen += chunk) }),
  );
  assert.equal(seen, 'AB');
});

test('a failed pipeline cancels its web source', async () => {
  const cancelled = Promise.withResolvers();
  const source = new ReadableStream({ pull: (c) => c.enqueue('x'), cancel: cancelled.resolve });
  const target = new Writable({ write: (_chunk, _encoding, done) => done(new Error('full')) });
  await assert.rejects(pipeline(source, target), /full/);
  await cancelled.promise;
});

test('compose and Duplex.from take web streams', async () => {
  assert.equal(await text(stream.compose(new PassThrough(), shouting()).end('a')), 'A');
  assert.equal(await text(Duplex.from(shouting()).end('b')), 'B');
});

test('finished and addAbortSignal work on a web stream without locking it', async () => {
  const controller = new AbortController();
  const web = stream.addAbortSignal(controller.signal, new ReadableStream());
  const ending = finished(web);
  assert.equal(web.locked, false);
  controller.abort();
  await assert.rejects(ending, { name: 'AbortError' });
});

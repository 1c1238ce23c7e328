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

/** A stream that has all its chunks from the start. */
function readyMade(chunks) {
  const start = (controller) => chunks.forEach((chunk) => controller.enqueue(chunk));
  return new ReadableStream({ start, pull: (controller) => controller.close() });
}

test('Readable.fromWeb gives every chunk in order, whatever transforms they come through', async () => {
  const words = Array.from({ length: 50 }, (_, at) => (at % 7 ? `é${at}` : ''));
  const codecs = [() => new TextEncoderStream(), () => new TextDecoderStream()];
  const plain = () => new TransformStream();
  for (const stages of [[plain], [plain, plain], [codecs[0]], codecs, [...codecs, plain]]) {
    for (const isInterrupted of [false, true]) {
      const web = stages.reduce((input, stage) => input.pipeThrough(stage()), readyMade(words));
      const readable = Readable.fromWeb(web, { highWaterMark: 16 });
      let seen = '';
      readable.on('data', (chunk) => {
        seen += chunk;
        if (!isInterrupted) return;
        if (seen.length % 3 === 0) setImmediate(() => readable.resume(), readable.pause());
        else readable.read(0);
      });
      await finished(readable);
      assert.equal(seen, words.join(''));
    }
  }
});

test('a paused Readable holds back the web stream behind a transform', async () => {
  let made = 0;
  const web = new ReadableStream({ pull: (controller) => controller.enqueue(made++) });
  const options = { objectMode: true, highWaterMark: 2 };
  const readable = Readable.fromWeb(web.pipeThrough(new TransformStream()), options);
  readable.once('data', () => readable.pause());
  await turn();
  assert.equal(made, 5);
  readable.destroy();
});

test('Readable.fromWeb gives the text before a malformed chunk, and then the error', async () => {
  const bytes = [[97], [98], [255], [99]].map((it) => Uint8Array.from(it));
  const web = readyMade(bytes).pipeThrough(new TextDecoderStream('utf-8', { fatal: true }));
  let seen = '';
  const readable = Readable.fromWeb(web).on('data', (chunk) => (seen += chunk));
  await assert.rejects(finished(readable), { code: 'ERR_ENCODING_INVALID_ENCODED_DATA' });
  assert.equal(seen, 'ab');
});

'use strict';

// Whose AsyncLocalStorage store a stream's callbacks see, when several callers drive it.

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { Readable, Writable, pipeline } = require('node:stream');
const { test } = require('node:test');
const { setImmediate } = require('node:timers/promises');

const storage = new AsyncLocalStorage();

/** `play(steps)` runs each step with its name as the store, and gives what the callbacks saw. */
function stage() {
  const seen = [];
  const note = (name) => () => void seen.push(`${name}:${storage.getStore()}`);
  const ends = {};
  const source = { start: (it) => (ends.input = it), pull: note('pull'), cancel: note('cancel') };
  const sink = {
    start: (it) => (ends.output = it),
    write: note('write'),
    close: note('close'),
    abort: note('abort'),
  };
  async function play(steps) {
    for (const [store, step] of Object.entries(steps)) {
      await setImmediate();
      storage.run(store, step)?.catch?.(() => {});
    }
    await setImmediate();
    return seen.join(' ');
  }
  const readable = new ReadableStream(source, { highWaterMark: 0 });
  const writable = new WritableStream(sink);
  return { ...ends, readable, writable, note, play };
}

test('a pipe works in its own context, but for the write of a chunk that it waited for', async () => {
  const { readable, writable, input, play } = stage();
  const seen = await play({
    pipe: () => readable.pipeTo(writable),
    giver: () => input.enqueue(1),
    closer: () => input.close(),
  });
  assert.equal(seen, 'pull:pipe write:giver pull:pipe close:pipe');
});

test('a pipe passes a failure on in its own context', async () => {
  for (const [end, expected] of [
    ['input', 'pull:pipe abort:pipe'],
    ['output', 'pull:pipe cancel:pipe'],
  ]) {
    const { readable, writable, play, ...ends } = stage();
    const steps = { pipe: () => readable.pipeTo(writable), failer: () => ends[end].error(1) };
    assert.equal(await play(steps), expected);
  }
});

test('a signal stops a pipe in the context of the abort', async () => {
  const { readable, writable, play } = stage();
  const controller = new AbortController();
  const seen = await play({
    pipe: () => readable.pipeTo(writable, controller),
    aborter: () => controller.abort(),
  });
  assert.equal(seen, 'pull:pipe abort:aborter cancel:aborter');
});

test('a transform that waits for a reader runs in the context of the writer', async () => {
  const { note, play } = stage();
  const { readable, writable } = new TransformStream({ transform: note('transform') });
  const seen = await play({
    writer: () => writable.getWriter().write(1),
    reader: () => readable.getReader().read(),
  });
  assert.equal(seen, 'transform:writer');
});

test('writes behind a full Node stream do not take the context of its drain', async () => {
  const { note, play } = stage();
  const callbacks = [];
  const write = (_chunk, _encoding, done) => note('write')(callbacks.push(done));
  const writer = Writable.toWeb(new Writable({ highWaterMark: 1, write })).getWriter();
  const seen = await play({
    writer: () => Promise.all([writer.write('a'), writer.write('b')]),
    drainer: () => callbacks[0](),
  });
  assert.equal(seen, 'write:writer write:writer');
});

test('a Node stream over a web stream fails in the context that made it', async () => {
  const { writable, output, note, play } = stage();
  const seen = await play({
    maker: () => void Writable.fromWeb(writable).on('error', note('error')),
    failer: () => output.error(new Error('failed')),
  });
  assert.equal(seen, 'error:maker');
});

test('a pipeline drives its web stages in its own context', async () => {
  const { readable, writable, input, note, play } = stage();
  const other = stage();
  const feeder = new Readable({ read() {} });
  const seen = await play({
    pipeline() {
      pipeline(readable, new TransformStream(), writable, note('done'));
      pipeline(feeder, other.writable, () => {});
    },
    giver() {
      input.enqueue('a');
      feeder.push('a');
    },
    closer() {
      input.close();
      feeder.push(null);
    },
  });
  assert.deepEqual(new Set(seen.match(/:\w+/g)), new Set([':pipeline']));
  assert.match(seen, /write.*close.*done/);
  assert.equal(await other.play({}), 'write:pipeline close:pipeline');
});

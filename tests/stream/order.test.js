'use strict';

// In which tick the events come, where that is easy to get wrong.

const assert = require('node:assert/strict');
const { Readable, Writable, finished } = require('node:stream');
const { test } = require('node:test');
const { setImmediate } = require('node:timers/promises');

const write = (_chunk, _encoding, done) => done();

/** What `act` notes, between the numbers of the ticks. */
async function orderOf(act) {
  const seen = [];
  const count = (tick) => tick < 4 && process.nextTick(() => count(seen.push(tick) && tick + 1));
  process.nextTick(() => {
    count(1);
    act((name) => () => void seen.push(name));
  });
  await setImmediate();
  return seen.join(' ');
}

test("an object's write puts 'finish' off by a tick", async () => {
  const end = (objectMode) => (note) =>
    new Writable({ objectMode, write }).on('finish', note('finish')).end('a');
  assert.equal(await orderOf(end(false)), '1 finish 2 3');
  assert.equal(await orderOf(end(true)), '1 2 finish 3');
});

test("writes that waited for construction finish in the tick of 'construct's answer", async () => {
  const construct = (done) => done();
  const act = (note) => new Writable({ construct, write }).on('finish', note('finish')).end('a');
  assert.equal(await orderOf(act), '1 2 finish 3');
});

test("finished answers for a destroyed stream after its 'close'", async () => {
  const order = await orderOf((note) => {
    const stream = new Writable().on('close', note('close')).destroy(new Error('failed'));
    finished(stream, note('finished'));
  });
  assert.equal(order, '1 close finished 2 3');
});

test('finished judges a closed stream as it finds it', async () => {
  const stream = new Writable({ write }).destroy();
  const verdict = new Promise((resolve) => finished(stream, resolve));
  stream.end();
  assert.equal((await verdict).code, 'ERR_STREAM_PREMATURE_CLOSE');
});

test("a source whose only chunk fills the target ends after the 'drain'", async () => {
  const chunks = ['a', null];
  const source = new Readable({ read: () => source.push(chunks.shift()) });
  let done;
  source.pipe(new Writable({ highWaterMark: 1, write: (...args) => (done = args[2]) }));
  await setImmediate();
  assert.equal(source.readableEnded, false);
  done();
  await setImmediate();
  assert.equal(source.readableEnded, true);
});

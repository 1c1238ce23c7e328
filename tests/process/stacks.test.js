'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const framesOf = ({ stack }) => stack.match(/(?<=^ +at )(async )?[^ ]+/gm);

test("a tick's stack has nothing of the callback before it", async () => {
  const error = await new Promise((resolve) => {
    require('node:fs').stat('.', () =>
      process.nextTick(function tick() {
        resolve(new Error());
      }),
    );
  });
  assert.deepEqual(framesOf(error), ['tick', 'process.processTicksAndRejections']);
});

test('after an await, the callers that wait follow the function', async () => {
  async function inner() {
    await require('node:fs/promises').stat('.');
    return new Error();
  }
  async function outer() {
    return await inner();
  }
  const frames = framesOf(await outer()).filter((it) => !it.includes('processTicks'));
  assert.deepEqual(frames.slice(0, 2), ['inner', 'async outer']);
});

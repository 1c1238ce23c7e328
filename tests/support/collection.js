'use strict';

const { setTimeout } = require('node:timers/promises');

require('node:v8').setFlagsFromString('--expose-gc');
const gc = require('node:vm').runInNewContext('gc');

/** Collects garbage until `isDone()`, for 5 s at most, and says whether it came to that. */
async function collectUntil(isDone) {
  for (let round = 0; round < 250; round++) {
    await setTimeout(20);
    gc();
    if (isDone()) return true;
  }
  return false;
}

/** Collects often enough for finalizers to have run. */
function collect() {
  let rounds = 0;
  return collectUntil(() => ++rounds === 5);
}

module.exports = { collect, collectUntil };

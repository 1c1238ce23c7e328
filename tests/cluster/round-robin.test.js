'use strict';

const assert = require('node:assert');
const cluster = require('node:cluster');
const { once } = require('node:events');
const { test } = require('node:test');
const { ask, start, testPolicy } = require('./fixtures/common');
const { differsFromNode } = require('../support/node');

testPolicy(cluster.SCHED_RR);

test('every worker gets connections', async (t) => {
  const { ids, where } = await start(t, {}, {}, {});
  const answers = new Set();
  for (let index = 0; index < 6; index++) answers.add(await ask(where));
  assert.deepStrictEqual(answers, new Set(ids));
});

test('a worker at its limit passes connections on', async (t) => {
  const { ids, where } = await start(t, { ROLE: 'full' }, {});
  for (let index = 0; index < 4; index++) assert.strictEqual(await ask(where), ids[1]);
});

test(
  'a connection on its way to a worker that dies goes to another',
  differsFromNode('Node leaves it hanging'),
  async (t) => {
    const { workers, ids, where } = await start(t, {}, {});
    workers[0].send('hang');
    await once(workers[0].process.stdout, 'data');
    const answers = [ask(where), ask(where)];
    await Promise.race(answers);
    workers[0].kill('SIGKILL');
    assert.deepStrictEqual(await Promise.all(answers), [ids[1], ids[1]]);
  },
);

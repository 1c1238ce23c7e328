'use strict';

// `--cluster` with a program that looks for a primary.

const assert = require('node:assert');
const { describe, test } = require('node:test');
const { program, serve } = require('./fixtures/supervised');
const { differsFromNode } = require('../support/node');

const SUITE = { concurrency: 2, timeout: 100_000, ...differsFromNode('Node has no --cluster') };

/** The notices of a cluster of two, which is stopped once both have served. */
async function noticesOf(t, more, files) {
  const { ask, child, closed, lines } = await serve(t, 2, program({}, more), [], files);
  const seen = new Set();
  while (seen.size < 2) seen.add((await ask()).pid);
  child.kill('SIGTERM');
  assert.strictEqual(await closed, 0);
  return lines.filter((line) => !line.startsWith('listening'));
}

describe('cluster.isPrimary', SUITE, () => {
  for (const name of ['isPrimary', 'isMaster']) {
    test(`reading ${name} is reported once, with its place`, async (t) => {
      const check = `if (require('node:cluster').${name} !== false) process.exit(3);\n`;
      const notices = await noticesOf(t, check + check);
      assert.strictEqual(notices.length, 1);
      assert.match(notices[0], /main\.js:2 asks whether it is the primary.*migrations/);
    });
  }

  test('importing the module is not reading it', async (t) => {
    const files = { 'user.mjs': "import cluster from 'node:cluster'; cluster.worker.id;" };
    assert.deepStrictEqual(await noticesOf(t, "require('./user.mjs');", files), []);
  });

  test('an ES module that reads it is reported', async (t) => {
    const files = { 'user.mjs': "import cluster from 'node:cluster';\ncluster.isPrimary;" };
    assert.match((await noticesOf(t, "require('./user.mjs');", files))[0], /user\.mjs:2 asks/);
  });

  test('it can still be assigned', async (t) => {
    const more = `const cluster = require('node:cluster');
      cluster.isMaster = true;
      require('node:assert').strictEqual(cluster.isMaster, true);`;
    assert.deepStrictEqual(await noticesOf(t, more), []);
  });
});

'use strict';

// An overlay, as a container has for its root. Each test mounts one in a namespace of its own.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { test } = require('node:test');
const { differsFromNode } = require('../support/node');
const { scratch } = require('./scratch');

const INLINE = differsFromNode('Node sends every request to the pool');

/**
 * Runs a function as a program in `merged`, and returns what it prints. `disk` is a layer on the
 * top one's file system, and `memory` one on another.
 */
function run(t, options, program) {
  const layout = { 'disk/near': 'near', 'memory/': '', 'top/': '', 'work/': '', 'merged/': '' };
  const script = `mkfifo fifo0 fifo1 && mount -t tmpfs none memory && echo far > memory/far &&
    mount -t overlay none -o userxattr,upperdir=top,workdir=work,${options} merged &&
    chmod 700 work/work && cd merged && exec "$@"`;
  const words = ['--map-root-user', '--mount', 'sh', '-c', script, '-', process.execPath];
  const env = { ...process.env, UV_THREADPOOL_SIZE: '2' };
  const settings = { cwd: scratch(t, layout)(), env, encoding: 'utf8' };
  return execFileSync('unshare', [...words, '-e', `(${program})()`], settings).trim();
}

/** Prints the requests that end while the pool is stuck. */
async function withoutPool() {
  const fs = require('node:fs');
  const { setImmediate } = require('node:timers/promises');
  const names = ['near', 'far'].filter((name) => fs.existsSync(name));
  for (const name of names) await fs.promises.readFile(name);
  // After a run of misses, some requests do not ask the caches.
  for (let i = 0; i < 4; i++) await fs.promises.stat('near');
  const fifos = ['../fifo0', '../fifo1'];
  for (const fifo of fifos) fs.open(fifo, fs.constants.O_SYNC, () => {});
  const ended = [];
  const calls = names.flatMap((name) => ['stat', 'open'].map((call) => [call, name]));
  for (const [call, name] of [...calls, ['readFile', 'near']]) {
    fs[call](name, () => ended.push(`${call} ${name}`));
    for (let turn = 0; turn < 5; turn++) await setImmediate();
  }
  console.log(ended.join());
  process.exit();
}

test('look-ups on local layers skip the pool, and reads do not', INLINE, (t) => {
  assert.equal(run(t, 'lowerdir=disk', withoutPool), 'stat near,open near');
});

test('a layer on another file system is left to the pool', INLINE, (t) => {
  assert.equal(run(t, 'lowerdir=disk:memory,xino=on', withoutPool), 'stat near,open near');
  assert.equal(run(t, 'lowerdir=disk:memory,xino=off', withoutPool), '');
});

test('each change is seen by the next request', (t) => {
  const printed = run(t, 'lowerdir=disk', async () => {
    const fs = require('node:fs');
    const seen = [];
    for (const change of [() => {}, fs.appendFileSync, fs.writeFileSync, fs.unlinkSync]) {
      change('near', 'er');
      seen.push(await fs.promises.readFile('near', 'utf8').catch(({ code }) => code));
      seen.push(
        await fs.promises.stat('near').then(
          ({ size }) => size,
          ({ code }) => code,
        ),
      );
    }
    console.log(seen.join());
  });
  assert.equal(printed, 'near,4,nearer,6,er,2,ENOENT,ENOENT');
});

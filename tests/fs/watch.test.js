'use strict';

const assert = require('node:assert/strict');
const { on, once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { scratch } = require('./scratch');
const { differsFromNode } = require('../support/node');

/** Starts a watcher. The result waits for an event, and returns those that came before it. */
function observe(t, path, options) {
  const watcher = fs.watch(path, options);
  t.after(() => watcher.close());
  const events = on(watcher, 'change');
  return async (wanted) => {
    const earlier = [];
    for (let event; (event = (await events.next()).value.join(' ')) !== wanted;)
      earlier.push(event);
    return earlier;
  };
}

test('a folder reports new, changed and removed entries', async (t) => {
  const at = scratch(t);
  const until = observe(t, at(), { ignore: '*.log' });
  fs.writeFileSync(at('noise.log'), 'x');
  fs.writeFileSync(at('é'), 'x');
  assert.deepEqual(await until('change é'), ['rename é']);
  fs.unlinkSync(at('é'));
  assert.deepEqual(await until('rename é'), []);
});

test('two watchers of one folder end independently', async (t) => {
  const at = scratch(t);
  const until = observe(t, at());
  await once(fs.watch(at(), { signal: AbortSignal.abort() }), 'close');
  fs.mkdirSync(at('new'));
  assert.deepEqual(await until('rename new'), []);
});

const STAYS = differsFromNode("Node's watcher stays with the old file");

test('a file is still watched after it is saved by renaming another over it', STAYS, async (t) => {
  const at = scratch(t, { file: '0' });
  const until = observe(t, at('file'));
  for (let save = 1; save <= 3; save++) {
    fs.writeFileSync(at('temp'), `${save}`);
    fs.renameSync(at('temp'), at('file'));
    assert.deepEqual(await until('rename file'), ['change file']);
  }
  fs.appendFileSync(at('file'), '!');
  assert.deepEqual(await until('change file'), []);
});

test('a file is still watched after it is moved away and written anew', STAYS, async (t) => {
  const at = scratch(t, { file: 'old' });
  const until = observe(t, at('file'));
  fs.renameSync(at('file'), at('file~'));
  await until('rename file');
  fs.writeFileSync(at('file'), '');
  await until('rename file');
  fs.appendFileSync(at('file'), '!');
  assert.deepEqual(await until('change file'), []);
});

test('a tree reports what new folders hold, and follows a renamed folder', async (t) => {
  const at = scratch(t, { 'old/deep/file': '' });
  const until = observe(t, at(), { recursive: true });
  fs.mkdirSync(at('a/b'), { recursive: true });
  fs.writeFileSync(at('a/b/c'), '');
  assert.deepEqual(await until('rename a/b/c'), ['rename a', 'rename a/b']);
  fs.renameSync(at('old'), at('a/new'));
  await until('rename a/new/deep/file');
  fs.appendFileSync(at('a/new/deep/file'), '!');
  assert.deepEqual(await until('change a/new/deep/file'), []);
});

test('a missing path throws at once', (t) => {
  const path = scratch(t)('none');
  assert.throws(() => fs.watch(path), { code: 'ENOENT', syscall: 'watch', filename: path });
});

test('the iterator yields events until its signal', async (t) => {
  const at = scratch(t);
  const controller = new AbortController();
  const events = fs.promises.watch(at(), { signal: controller.signal });
  const first = events.next();
  fs.mkdirSync(at('new'));
  assert.deepEqual({ ...(await first).value }, { eventType: 'rename', filename: 'new' });
  const second = events.next();
  controller.abort();
  await assert.rejects(second, { name: 'AbortError' });
});

test('polling sees a file come and go', async (t) => {
  const at = scratch(t, { ready: 'abc' });
  const changes = on(
    fs.watchFile(at('file'), { interval: 5 }, () => {}),
    'change',
  );
  t.after(() => fs.unwatchFile(at('file')));
  const nextSizes = async () => (await changes.next()).value.map((stats) => stats.size);
  assert.deepEqual(await nextSizes(), [0, 0]);
  fs.renameSync(at('ready'), at('file'));
  assert.deepEqual(await nextSizes(), [3, 0]);
  fs.unlinkSync(at('file'));
  assert.deepEqual(await nextSizes(), [0, 3]);
});

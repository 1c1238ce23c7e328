'use strict';

// When requests start, in which order, and how large ones share the pool.

const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const { differsFromNode } = require('../support/node');
const { forms, scratch } = require('./scratch');

const asynchronous = forms.filter(([form]) => form !== 'sync');

/** Runs a function as a program in a new folder with FIFOs, and returns what it prints. */
function run(t, threads, program, ...values) {
  const cwd = scratch(t, { small: 'small' })();
  execFileSync('mkfifo', ['fifo0', 'fifo1', 'fifo2', 'fifo3'], { cwd });
  const env = { ...process.env, UV_THREADPOOL_SIZE: threads };
  const source = `(${program})(...${JSON.stringify(values)})`;
  return execFileSync(process.execPath, ['-e', source], { cwd, env, encoding: 'utf8' }).trim();
}

for (const [form, call] of asynchronous) {
  test(`${form} requests start while the loop is blocked, each behind a stuck one`, async (t) => {
    const at = scratch(t);
    execFileSync('mkfifo', ['a', 'b', 'c'], { cwd: at() });
    for (let round = 0; round < 5; round++) {
      const requests = [
        call('writeFile', at('log'), ''),
        call('open', at('a')).then((file) => file.close?.() ?? fs.closeSync(file)),
        call('readFile', at('b'), 'utf8'),
        call('readFile', at('c'), { encoding: 'utf8', signal: t.signal }),
      ];
      const script = 'echo c > c; echo b > b; : > a';
      assert.equal(spawnSync('sh', ['-c', script], { cwd: at() }).status, 0);
      assert.deepEqual((await Promise.all(requests)).slice(2), ['b\n', 'c\n']);
    }
  });

  test(`a ${form} read of many pieces gives the whole file`, async (t) => {
    const bytes = Buffer.alloc(5_000_001, 'pieces!');
    const file = scratch(t)('file');
    await call('writeFile', file, bytes);
    assert.ok(bytes.equals(await call('readFile', file)));
  });
}

test('a pool of one thread answers in order, whatever the caches hold', (t) => {
  const program = async () => {
    const { promises } = fs;
    const fd = fs.openSync('small');
    await promises.stat('small');
    const order = [];
    fs.readdir('.', () => order.push('list'));
    fs.stat('small', () => order.push('stat'));
    fs.read(fd, () => order.push('read'));
    fs.writeFile('large', Buffer.alloc(2e7), () => order.push('write'));
    const { size } = await promises.stat('large');
    console.log(...order, size);
  };
  assert.equal(run(t, 1, program), 'list stat read write 20000000');
});

test('a close does not pass a queued request on its descriptor', (t) => {
  const program = async () => {
    await fs.promises.stat('small');
    // One thread stays stuck, and the other is held until the requests are queued.
    for (const fifo of ['fifo0', 'fifo1']) fs.open(fifo, () => {});
    const [first, second] = [fs.openSync('small'), fs.openSync('small')];
    fs.fstat(first, (error) => console.log(error));
    fs.close(first);
    fs.fchmod(second, 0o600, (error) => console.log(error));
    fs.close(second, () => fs.openSync('fifo1', 'w'));
    fs.openSync('fifo0', 'w');
  };
  assert.equal(run(t, 2, program), 'null\nnull');
});

test('a read does not pass a queued write to its file', (t) => {
  const program = () => {
    // One thread stays stuck, and the other is held until the requests are queued.
    for (const fifo of ['fifo0', 'fifo1']) fs.open(fifo, () => {});
    fs.write(fs.openSync('small', 'r+'), 'SMALL', () => {});
    fs.read(fs.openSync('small'), Buffer.alloc(5), (_error, _count, bytes) => {
      console.log(`${bytes}`);
      fs.openSync('fifo1', 'w');
    });
    fs.openSync('fifo0', 'w');
  };
  assert.equal(run(t, 2, program), 'SMALL');
});

test('a small request passes a large read', (t) => {
  const program = async () => {
    fs.writeFileSync('large', Buffer.alloc(2e6));
    fs.open('fifo0', () => {});
    fs.readFile('large', () => console.log('large'));
    fs.appendFile('small', 'more', () => console.log('small'));
    fs.openSync('fifo0', 'w');
  };
  assert.equal(run(t, 1, program), 'small\nlarge');
});

test(
  'large writes that cannot go on hold up no small request',
  differsFromNode('in Node they fill the pool'),
  (t) => {
    const program = async () => {
      const large = Buffer.alloc(5e6);
      fs.writeFileSync('large', large);
      const writes = [
        fs.promises.writeFile('fifo0', large),
        fs.promises.copyFile('large', 'fifo1'),
      ];
      await fs.promises.appendFile('small', '!');
      for (const fifo of ['fifo0', 'fifo1']) console.log((await fs.promises.readFile(fifo)).length);
      await Promise.all(writes);
    };
    assert.equal(run(t, 2, program), '5000000\n5000000');
  },
);

test('a listing of more folders than one turn takes keeps its order', async (t) => {
  const folders = Array.from({ length: 600 }, (_, index) => `${1000 + index}`);
  const files = folders.map((folder) => `${folder}/file`);
  const root = scratch(t, Object.fromEntries(files.map((file) => [file, ''])))();
  assert.deepEqual(fs.readdirSync(root, { recursive: true }), [...folders, ...files]);
  const listed = await fs.promises.readdir(root, { recursive: true });
  assert.deepEqual(listed.sort(), [...folders, ...files].sort());
});

test(
  'the read of a whole file does not pass a write to it on another thread',
  differsFromNode('there the write is only likely to be first'),
  async (t) => {
    const file = scratch(t)('file');
    const bytes = Buffer.alloc(3e6);
    for (let round = 0; round < 50; round++) {
      const handle = await fs.promises.open(file, 'w');
      const [, read] = await Promise.all([handle.write(bytes), fs.promises.readFile(file)]);
      await handle.close();
      assert.equal(read.length, bytes.length);
    }
  },
);

test('the read of a FIFO does not wait for a write that waits for it', (t) => {
  const program = () => {
    // Linux opens both ends at once.
    const fd = fs.openSync('fifo0', 'r+');
    fs.write(fd, Buffer.alloc(1e6), () => fs.closeSync(fd));
    fs.readFile('fifo0', (_error, bytes) => console.log(bytes.length));
  };
  assert.equal(run(t, 4, program), '1000000');
});

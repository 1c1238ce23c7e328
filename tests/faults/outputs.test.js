'use strict';

// Writing to a pipe that nobody reads any more, and to a disk that is full.

const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const { test } = require('node:test');
const { spawnInSandbox } = require('./sandbox');
const { outcome, sourceOf, start } = require('./support');

test('printing goes on quietly after `head` has left', () => {
  const source = `for (let n = 0; n < 1e5; n++) console.log(n);
    setImmediate(() => console.error('end'))`;
  const words = ['-c', '"$0" -e "$1" | head -1', process.execPath, source];
  const { stdout, stderr } = spawnSync('sh', words, { encoding: 'utf8' });
  assert.deepEqual([stdout, stderr], ['0\n', 'end\n']);
});

test('a reader that leaves while exit waits for it ends the wait', async (t) => {
  const flags = process.versions.gyre ? ['--flush-timeout=1e9'] : [];
  const child = start(t, `console.log('x'.repeat(5e6)); process.exit(3)`, { flags });
  await once(child.stdout, 'readable');
  child.stdout.destroy();
  assert.deepEqual(await outcome(child), { code: 3, stdout: '', stderr: '' });
});

test('an EPIPE that nobody handles is an uncaught error, not a signal', async (t) => {
  const child = start(t, `process.stdin.resume().on('end', () => process.stdout.write('x'))`);
  await once(child.stdout.destroy(), 'close');
  child.stdin.end();
  const { code, stderr } = await outcome(child);
  assert.deepEqual([code, /EPIPE/.test(stderr)], [1, true]);
});

test("a child that closes its input gives the parent's write EPIPE", async (t) => {
  const child = spawn('sh', ['-c', 'exec 0<&-; echo closed; exec sleep 60']);
  t.after(() => child.kill());
  await once(child.stdout, 'data');
  child.stdin.write('x');
  assert.equal((await once(child.stdin, 'error'))[0].code, 'EPIPE');
});

async function fillDisk() {
  const { fs, stream, zlib } = globalThis;
  const large = Buffer.alloc(20e6, 1);
  const fsp = fs.promises;
  const writes = [
    () => fs.writeFileSync('a', large),
    () => fs.appendFileSync('a', large.latin1Slice()),
    () => fsp.writeFile('a', large),
    () => fsp.writeFile('a', [large]),
    () => stream.promises.finished(fs.createWriteStream('a').end(large)),
    () =>
      stream.promises.pipeline([large], zlib.createGzip({ level: 0 }), fs.createWriteStream('a')),
    () => fsp.copyFile(process.execPath, 'a'),
    () => fs.cpSync(process.execPath, 'a'),
    async () => {
      await using file = await fsp.open('a', 'w');
      await file.writeFile(large);
    },
  ];
  const descriptors = [];
  for (const write of writes) {
    console.log(await Promise.try(write).then(String, (error) => error.code));
    fs.rmSync('a', { force: true });
    descriptors.push(fs.readdirSync('/proc/self/fd').length);
  }
  fs.writeFileSync('a', 'room again');
  // The loop opens two of its own when it first needs them.
  console.log(fs.readFileSync('a', 'utf8'), descriptors.at(-1) - descriptors[0] <= 2);
}

test('on a full disk each way to write fails with ENOSPC', async () => {
  assert.deepEqual(await outcome(spawnInSandbox(['-e', sourceOf(fillDisk)])), {
    code: 0,
    stdout: `${'ENOSPC\n'.repeat(9)}room again true\n`,
    stderr: '',
  });
});

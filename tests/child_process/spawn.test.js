'use strict';

const assert = require('node:assert');
const { exec, execFile, execFileSync, execSync, spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { promisify } = require('node:util');

const run = promisify(execFile);

test('data flows both ways, and the events come in order', async () => {
  const child = spawn('cat');
  const events = [];
  for (const name of ['spawn', 'exit', 'close']) child.on(name, () => events.push(name));
  const input = 'é'.repeat(500_000);
  child.stdin.end(input);
  const [output, status] = await Promise.all([text(child.stdout), once(child, 'close')]);
  assert.ok(output === input);
  assert.deepStrictEqual([events, status].flat(), ['spawn', 'exit', 'close', 0, null]);
});

test('arguments meet no shell unless one is asked for', async () => {
  assert.strictEqual((await run('echo', ['$HOME; `id` *'])).stdout, '$HOME; `id` *\n');
  assert.strictEqual((await promisify(exec)('echo $((1 + 2))')).stdout, '3\n');
  assert.throws(() => spawn('echo', ['a\0b']), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('a program that cannot be run is reported', async () => {
  const child = spawn('no-such-program', ['x']);
  const [error] = await once(child, 'error');
  assert.deepStrictEqual([error.code, error.spawnargs, child.pid], ['ENOENT', ['x'], undefined]);
  assert.strictEqual(spawnSync('no-such-program').error.code, 'ENOENT');
});

test("a script is found on the child's PATH, and needs no #! line", (t) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'spawn é '));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  fs.writeFileSync(path.join(folder, 'greet'), 'echo "$1 from $PWD"', { mode: 0o755 });
  const output = execFileSync('greet', ['hi'], { env: { PATH: folder }, cwd: folder });
  assert.strictEqual(`${output}`, `hi from ${fs.realpathSync(folder)}\n`);
});

test('the child gets process.env as it is now', (t) => {
  const original = process.env;
  t.after(() => (process.env = original));
  process.env.SPAWN_TEST = 'set';
  assert.strictEqual(`${execSync('echo $SPAWN_TEST')}`, 'set\n');
  process.env = { SPAWN_TEST: 'replaced' };
  assert.strictEqual(`${execSync('echo $SPAWN_TEST')}`, 'replaced\n');
});

test('slots past the standard three carry data both ways', async () => {
  const child = spawn('sh', ['-c', 'cat <&4 >&4'], { stdio: [null, null, null, null, 'pipe'] });
  assert.strictEqual(child.stdio[3], null);
  child.stdio[4].end('round');
  assert.strictEqual(await text(child.stdio[4]), 'round');
});

test("one child's output can be another's input", async () => {
  const first = spawn('echo', ['abc']);
  const second = spawn('tr', ['a-c', 'A-C'], { stdio: [first.stdout, 'pipe', 'inherit'] });
  assert.strictEqual(await text(second.stdout), 'ABC\n');
  first.stdout.destroy();
});

test('a detached child leads its own session', () => {
  const { stdout, pid } = spawnSync('cat', ['/proc/self/stat'], { detached: true });
  assert.strictEqual(Number(`${stdout}`.split(' ')[5]), pid);
});

test('uid and gid apply to the child alone, and only root may set them', () => {
  const identify = () => `${execSync('id -u; id -G', { uid: 4321, gid: 8765 })}`;
  if (process.getuid() === 0) {
    assert.strictEqual(identify(), '4321\n8765\n');
    assert.strictEqual(process.getuid(), 0);
  } else {
    assert.throws(identify, { code: 'EPERM' });
  }
});

test('a timeout, a signal and too much output each stop the child', async () => {
  const timed = run('sleep', ['60'], { timeout: 1, killSignal: 'SIGKILL' });
  await assert.rejects(timed, { killed: true, signal: 'SIGKILL' });
  await assert.rejects(run('sleep', ['60'], { signal: AbortSignal.abort() }), {
    code: 'ABORT_ERR',
  });
  const flood = { code: 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER', stdout: 'y\ny\n' };
  await assert.rejects(run('yes', { maxBuffer: 4 }), flood);
  assert.strictEqual(spawnSync('sleep', ['60'], { timeout: 1 }).error.code, 'ETIMEDOUT');
  assert.strictEqual(spawnSync('yes', { maxBuffer: 4 }).error.code, 'ENOBUFS');
});

test('a failure carries the status and the output', () => {
  const options = { stdio: 'pipe', encoding: 'utf8', input: 'oops' };
  const expected = { status: 3, stderr: 'oops', message: 'Command failed: cat >&2; exit 3\noops' };
  assert.throws(() => execSync('cat >&2; exit 3', options), expected);
});

test('children leave no descriptor and no zombie', async () => {
  const round = async () => {
    spawnSync('true');
    spawnSync('no-such-program');
    await run('true');
    await assert.rejects(run('no-such-program'));
    await new Promise((resolve) => setTimeout(resolve, 5));
  };
  const open = () => fs.readdirSync('/proc/self/fd').length;
  await round();
  const before = open();
  for (let index = 0; index < 10; index++) await round();
  assert.ok(open() <= before);
  const children = fs.readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8');
  assert.strictEqual(children, '');
});

'use strict';

const assert = require('node:assert');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { readAll, temporaryFolder } = require('../net/helpers');
const { differsFromNode } = require('../support/node');

const LINES = 40_000;
const PRINT = `for (let n = 0; n < ${LINES}; n++) console.log('line é', n);`;
const PRINTED = Array.from({ length: LINES }, (_, n) => `line é ${n}\n`).join('');
// Node drops what a pipe has not taken by the time it exits.

/** Runs `script` as "$0" -e "$1" within a shell command. */
function shell(command, script, options) {
  const settings = { encoding: 'utf8', maxBuffer: 1 << 26, ...options };
  return spawnSync('sh', ['-c', command, process.execPath, script], settings);
}

/** What a script prints, read only once it has said on stderr that it is done printing. */
async function readLate(script) {
  const child = spawn(process.execPath, ['-e', script]);
  await once(child.stderr, 'data');
  const [output, [code]] = await Promise.all([readAll(child.stdout), once(child, 'close')]);
  return { code, complete: `${output}` === PRINTED };
}

test('a reader that is not reading does not block the program', async () => {
  assert.deepStrictEqual(await readLate(`${PRINT} console.error('done')`), {
    code: 0,
    complete: true,
  });
});

for (const [ending, code] of [
  ['process.exit(3)', 3],
  ['throw new Error("stop")', 1],
  ['process.kill(process.pid, "SIGCONT"); process.kill(process.pid, "SIGCONT")', 0],
]) {
  test(
    `output is neither lost nor repeated after ${ending}`,
    differsFromNode('Node drops output at exit'),
    async () => {
      assert.deepStrictEqual(await readLate(`${PRINT} console.error('done'); ${ending}`), {
        code,
        complete: true,
      });
    },
  );
}

test('a real pipe gets everything at exit', differsFromNode('Node drops output at exit'), () => {
  assert.ok(shell('"$0" -e "$1" | (sleep 0.1; cat)', `${PRINT} process.exit()`).stdout === PRINTED);
});

test('a shared pipe is left blocking for the next program', () => {
  const command = '("$0" -e "$1"; grep flags /proc/self/fdinfo/1) | cat';
  const [, flags] = shell(command, 'process.stdout.write("x")').stdout.split(/\s+/);
  assert.strictEqual(Number.parseInt(flags, 8) & fs.constants.O_NONBLOCK, 0);
});

test('the console and the stream keep their order in a file', (t) => {
  const cwd = temporaryFolder(t);
  const script = `console.log('a'); console.error('b'); process.stdout.write('630a', 'hex');
    console.log('d'); process.stdout.write(Buffer.from('e')); process.exit()`;
  shell('"$0" -e "$1" > out 2>&1', script, { cwd });
  assert.strictEqual(fs.readFileSync(path.join(cwd, 'out'), 'utf8'), 'a\nb\nc\nd\ne');
});

test('a full disk is an error of the stream', () => {
  const script = `process.stdout.on('error', (error) => console.error(error.code)).write('x')`;
  assert.strictEqual(shell('"$0" -e "$1" > /dev/full', script).stderr, 'ENOSPC\n');
});

test('a reader that has left gives EPIPE', async () => {
  const script = `process.stdout.on('error', (error) => console.error(error.code));
    process.stdin.resume().on('end', () => process.stdout.write('x'))`;
  const child = spawn(process.execPath, ['-e', script]);
  await once(child.stdout.destroy(), 'close');
  child.stdin.end();
  assert.strictEqual(`${await readAll(child.stderr)}`, 'EPIPE\n');
});

test('standard output outlives destroy', () => {
  const script = `process.stdout.destroy(); setImmediate(() => process.stdout.write('still here'))`;
  assert.strictEqual(shell('"$0" -e "$1"', script).stdout, 'still here');
});

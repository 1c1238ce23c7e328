'use strict';

const assert = require('node:assert');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { test } = require('node:test');
const { stripVTControlCharacters } = require('node:util');
const { differsFromNode } = require('../support/node');

const [CTRL_C, CTRL_D, UP] = ['\x03', '\x04', '\x1b[A'];

/** Starts the runtime on a new terminal. Each step types its keys and waits for its pattern. */
async function converse(t, history, steps) {
  const variables = { SHELL: '/bin/sh', TERM: 'xterm', RUNTIME: process.execPath };
  const env = { ...process.env, ...variables, NODE_REPL_HISTORY: history };
  const line = 'stty cols 100 rows 30; exec "$RUNTIME"';
  const child = spawn('script', ['--quiet', '--return', '--command', line, '/dev/null'], { env });
  t.after(() => child.kill('SIGKILL'));
  const closed = once(child, 'close');
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
  for (const [keys, pattern] of [['', /Welcome[^]*> $/], ...steps]) {
    screen = '';
    child.stdin.write(keys);
    while (!pattern.test(stripVTControlCharacters(screen))) {
      const signal = AbortSignal.timeout(20_000);
      await once(child.stdout, 'data', { signal }).catch(() => assert.match(screen, pattern));
    }
  }
  child.stdin.write(CTRL_D);
  assert.deepStrictEqual(await closed, [0, null]);
}

test('lines are edited, completed and evaluated', (t) =>
  converse(t, '', [
    ['const answer = [6,\r', /\| $/],
    ['7]\r', /undefined\s+> $/],
    ['answer.leng\t', /length/],
    [' * 21\r', /42\s+> $/],
    ['await Promise.resolve(_ + 1)\r', /43\s+> $/],
    ['void setTimeout(() => missing)\r', /Uncaught ReferenceError: missing is not defined[^]*> $/],
  ]));

test('Ctrl+C drops a line, a loop and a wait', (t) =>
  converse(t, '', [
    [`junk${CTRL_C}`, /junk[^]*> $/],
    [CTRL_C, /To exit, press Ctrl\+C again[^]*> $/],
    ['fs.writeSync(1, String(5 * 5)); for (;;);\r', /25/],
    [CTRL_C, /interrupted by `SIGINT`[^]*> $/],
    // Printed from a timer: until the input has run up to its wait, Ctrl+C is still a signal.
    ['await new Promise(() => setTimeout(console.log, 1, 6 * 6))\r', /36/],
    [CTRL_C, /interrupted by `SIGINT`[^]*> $/],
  ]));

test(
  'Ctrl+C inside a write leaves the output working',
  differsFromNode('Node prints nothing more'),
  (t) =>
    converse(t, '', [
      ['const { stdout } = process; const write = stdout._write\r', /undefined\s+> $/],
      [
        'const spin = () => { stdout._write = write; fs.writeSync(1, `${7 * 7}`); for (;;); }\r',
        /undefined\s+> $/,
      ],
      ["stdout._write = spin; console.log('cut')\r", /49/],
      [CTRL_C, /interrupted by `SIGINT`[^]*> $/],
      ['console.log(8 * 8)\r', /64\s+undefined\s+> $/],
    ]),
);

test('history outlives the session, in a private file', async (t) => {
  const folder = fs.mkdtempSync(join(tmpdir(), 'repl-'));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  const file = join(folder, 'history');
  await converse(t, file, [['111 * 3\r', /333\s+> $/]]);
  assert.strictEqual(fs.statSync(file).mode & 0o777, 0o600);
  await converse(t, file, [[`${UP}\r`, /333\s+> $/]]);
});

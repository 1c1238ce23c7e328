'use strict';

const assert = require('node:assert');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { test } = require('node:test');
const tty = require('node:tty');
const { differsFromNode } = require('../support/node');

/**
 * Runs a shell command on a new terminal, where `run` starts `program`. Once the program has
 * printed "ready", `keys` are typed.
 */
async function onTerminal(command, program, keys) {
  const env = { ...process.env, SHELL: '/bin/sh', RUNTIME: process.execPath, PROGRAM: program };
  const line = `run() { "$RUNTIME" -e "$PROGRAM"; }; ${command}`;
  const child = spawn('script', ['--quiet', '--command', line, '/dev/null'], { env });
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    const wasReady = screen.includes('ready');
    screen += text;
    if (!wasReady && screen.includes('ready')) child.stdin.write(keys);
  });
  await once(child, 'close');
  return screen.trim().split('\r\n');
}

test('a pipe is no terminal', () => {
  assert.deepStrictEqual([-1, 1.5, '0', 2 ** 31, 999].filter(tty.isatty), []);
  assert.throws(() => new tty.WriteStream(999), { code: 'ERR_TTY_INIT_FAILED' });
  assert.throws(() => new tty.ReadStream(-1), { code: 'ERR_INVALID_FD' });
});

test('the size is known, and a change is an event', async () => {
  const program = `const show = () => console.log(process.stdout.getWindowSize().join('x'));
    show();
    process.stdout.on('resize', () => { show(); process.stdin.pause(); });
    process.stdin.resume();
    require('child_process').execFileSync('stty', ['cols', '50'], { stdio: 'inherit' });`;
  assert.deepStrictEqual(await onTerminal('stty cols 91 rows 17; run', program), [
    '91x17',
    '50x17',
  ]);
});

test('raw mode delivers keys at once and unechoed', async () => {
  const program = `process.stdin.setRawMode(true).once('data', (keys) => {
      console.log(keys.toString('hex'));
      process.stdin.pause();
    });
    console.log('ready');`;
  assert.deepStrictEqual(await onTerminal('run', program, '\x03'), ['ready', '03']);
});

for (const ending of [
  '',
  'process.exit(1)',
  'throw 1',
  'process.kill(process.pid, "SIGTERM"); for (;;);',
  'const f = () => {}; process.on("SIGTERM", f).off("SIGTERM", f).kill(process.pid); for (;;);',
]) {
  const options = ending.includes('.off(')
    ? differsFromNode('Node forgets it once a signal has had a listener')
    : {};
  test(`the terminal is restored after: ${ending || 'the last line'}`, options, async () => {
    const state = 'echo $(stty -g; grep flags /proc/self/fdinfo/0)';
    const program = `process.stdin.setRawMode(true).resume().unref(); ${ending}`;
    const screen = await onTerminal(`${state}; run; ${state}`, program);
    assert.match(screen[0], /flags/);
    assert.strictEqual(screen.at(-1), screen[0]);
  });
}

test('colour depth follows the environment', () => {
  const { getColorDepth, hasColors } = tty.WriteStream.prototype;
  for (const [env, depth] of [
    [{}, 1],
    [{ TERM: 'screen' }, 4],
    [{ TERM: 'xterm-256color' }, 8],
    [{ TERM: 'xterm', COLORTERM: 'truecolor' }, 24],
    [{ TERM: 'xterm', NO_COLOR: '1' }, 1],
    [{ TERM: 'dumb', FORCE_COLOR: '2' }, 8],
    [{ TERM: 'xterm', CI: '1' }, 1],
  ]) {
    assert.strictEqual(getColorDepth(env), depth, JSON.stringify(env));
    assert.deepStrictEqual(
      [hasColors(2 ** depth, env), hasColors(2 ** depth + 1, env)],
      [true, false],
    );
  }
});

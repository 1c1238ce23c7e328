'use strict';

const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');
const { run } = require('./run');

test('--max-old-space-size-percentage scales the heap', () => {
  const limit = (percent) => {
    const option = `--max-old-space-size-percentage=${percent}`;
    return run([option, '-p', 'v8.getHeapStatistics().heap_size_limit']);
  };
  assert.ok(Number(limit(80).stdout) > Number(limit(10).stdout));
  assert.match(limit(101).stderr, /must be greater than 0 and up to 100. Got: 101/);
});

test('--completion-bash completes options', () => {
  const script = `${run(['--completion-bash']).stdout}
    COMP_WORDS=(node --allow-fs-w) COMP_CWORD=1
    [[ $(complete -p node) =~ -F\\ ([a-z_]+) ]] && "\${BASH_REMATCH[1]}" "\${COMP_WORDS[@]}"
    echo "\${COMPREPLY[@]}"`;
  assert.strictEqual(`${spawnSync('bash', ['-c', script]).stdout}`, '--allow-fs-write\n');
});

test('--trace-env tells of names, and never of values', () => {
  const code = "process.env.KEY = 'hid' + 'den'; process.env.KEY; delete process.env.KEY";
  const { stderr } = run(['--trace-env', '-e', code]);
  assert.match(stderr, /set "KEY"\n.*get "KEY"\n.*delete "KEY"\n/);
  assert.doesNotMatch(stderr, /hidden/);
  assert.match(run(['--trace-env-js-stack', '-e', code]).stderr, /set "KEY"\n[^]*\[eval\]:1:/);
});

test('--trace-sigint shows where the program was, unless it listens', () => {
  const kill = "process.kill(process.pid, 'SIGINT');";
  const busy = run(['--trace-sigint', '-e', `(function spin() { ${kill} for (;;); })()`]);
  assert.match(busy.stderr, /KEYBOARD_INTERRUPT[^]*at spin/);
  assert.strictEqual(busy.signal, 'SIGINT');
  const waits = `setInterval(() => {}, 1000); ${kill}`;
  assert.strictEqual(run(['--trace-sigint', '-e', waits]).signal, 'SIGINT');
  const listens = `process.on('SIGINT', () => process.exit(3)); ${waits}`;
  assert.strictEqual(run(['--trace-sigint', '-e', listens]).status, 3);
});

test('--trace-exit names the thread of a worker', () => {
  const code = "new worker_threads.Worker('process.exit(2)', { eval: true })";
  assert.match(run(['--trace-exit', '-e', code]).stderr, /thread:1\) WARNING: Exited .* code 2/);
});

test('an empty name of a script means standard input', () => {
  assert.strictEqual(run([''], { input: 'console.log(5)' }).stdout, '5\n');
});

test('the allowed flags cannot be added to', () => {
  const flags = process.allowedNodeEnvironmentFlags;
  const before = [[...flags], flags.size];
  Set.prototype.add.call(flags, '--other');
  assert.deepStrictEqual([[...flags], flags.size], before);
});

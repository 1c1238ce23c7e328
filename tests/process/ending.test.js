'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');
const { run, runFunction } = require('./run');
const { differsFromNode } = require('../support/node');

test('an uncaught error prints its source line, a caret and the stack', () => {
  const { status, stderr } = run([
    '-e',
    '1;\n  throw Object.assign(new Error("boom"), { detail: 7 })',
  ]);
  assert.match(
    stderr,
    /^\[eval\]:2\n {2}throw Object.*\n {2}\^\n\nError: boom\n {4}at \[eval\]:2:/,
  );
  assert.match(stderr, /detail: 7/);
  assert.equal(status, 1);
});

test(
  'the source of a huge line is cut around the caret',
  differsFromNode('Node does not cut it'),
  () => {
    const { stderr } = run([], { input: `${';'.repeat(1e6)}null.x${';'.repeat(1e6)}` });
    assert.match(stderr, /null\.x/);
    assert.ok(stderr.length < 5000);
  },
);

test('exit codes follow the cause', () => {
  const cases = {
    'process.exitCode = "3"': 3,
    'process.exit(4); process.exit(5)': 4,
    'process.on("exit", () => { process.exitCode = 6 }); throw 1': 6,
    'process.on("uncaughtException", () => { throw 2 }); throw 1': 7,
    'Promise.reject(1)': 1,
    'process.exitCode = 1.5': 1,
  };
  for (const [code, status] of Object.entries(cases))
    assert.equal(run(['-e', code]).status, status, code);
});

test('a handled exception loses none of the work that was queued', () => {
  const { stdout } = runFunction(() => {
    const seen = [];
    const fail = (name) => () => {
      throw name;
    };
    process.on('uncaughtException', (name) => seen.push(name));
    process.on('exit', () => console.log(seen.sort().join()));
    for (const queue of [process.nextTick, queueMicrotask, setImmediate, setTimeout]) {
      queue(fail(`${queue.name} 1`));
      queue(fail(`${queue.name} 2`));
    }
  });
  const names = ['nextTick', 'queueMicrotask', 'setImmediate', 'setTimeout'];
  assert.equal(stdout, `${names.flatMap((name) => [`${name} 1`, `${name} 2`])}\n`);
});

test('ticks that keep throwing do not starve the loop', () => {
  const { status } = runFunction(() => {
    const again = () => process.nextTick(() => null.x);
    process.on('uncaughtException', again);
    again();
    setTimeout(() => process.exit(8), 1);
  });
  assert.equal(status, 8);
});

test('a stack overflow in a callback is an ordinary exception', () => {
  const { stdout } = runFunction(() => {
    require('node:async_hooks')
      .createHook({ init() {} })
      .enable();
    process.on('uncaughtException', (error) => console.log(error.name));
    setImmediate(function recurse() {
      return [Promise.resolve(), recurse()];
    });
  });
  assert.equal(stdout, 'RangeError\n');
});

test('a rejection is reported only if the ticks and microtasks leave it unhandled', () => {
  const { stdout } = runFunction(() => {
    process.on('unhandledRejection', (reason) => console.log('unhandled', reason));
    process.on('rejectionHandled', () => console.log('handled late'));
    const [soon, late] = [Promise.reject('soon'), Promise.reject('late')];
    queueMicrotask(() => process.nextTick(() => soon.catch(() => {})));
    setImmediate(() => late.catch(() => {}));
  });
  assert.equal(stdout, 'unhandled late\nhandled late\n');
});

test('--unhandled-rejections chooses between warning and failing', () => {
  const modes = {
    none: [0, false],
    warn: [0, true],
    'warn-with-error-code': [1, true],
    strict: [1, false],
  };
  for (const [mode, expected] of Object.entries(modes)) {
    const { status, stderr } = run([`--unhandled-rejections=${mode}`, '-e', 'Promise.reject(1)']);
    assert.deepEqual([status, stderr.includes('UnhandledPromiseRejectionWarning')], expected, mode);
  }
});

test('warnings are printed, traced or silenced', () => {
  const code = 'process.emitWarning("old", "DeprecationWarning", "X1")';
  assert.match(run(['-e', code]).stderr, /^\(node:\d+\) \[X1\] DeprecationWarning: old\n\(Use/);
  assert.match(run(['--trace-deprecation', '-e', code]).stderr, /at \[eval\]/);
  assert.equal(run(['--throw-deprecation', '-e', code]).status, 1);
  for (const flag of ['--no-deprecation', '--no-warnings', '--disable-warning=X1']) {
    assert.equal(run([flag, '-e', code]).stderr, '');
  }
});

test('a signal is an event while it has a listener, and fatal again after', () => {
  const { stdout, signal } = runFunction(() => {
    setTimeout(() => {}, 10_000);
    process.once('SIGUSR2', (name) => {
      console.log(name);
      process.kill(process.pid, name);
    });
    process.kill(process.pid, 'SIGUSR2');
  });
  assert.deepEqual([stdout, signal], ['SIGUSR2\n', 'SIGUSR2']);
});

test('running out of heap says so, and aborts', () => {
  const hog = 'for (const all = []; ; ) all.push({});';
  const script = 'ulimit -c 0; exec "$0" --max-old-space-size=16 -e "$1"';
  const { signal, stderr } = spawnSync('sh', ['-c', script, process.execPath, hog]);
  assert.match(`${stderr}`, /FATAL ERROR: .*JavaScript heap out of memory/);
  assert.equal(signal, 'SIGABRT');
});

'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { after, test } = require('node:test');
const { run } = require('./run');
const { differsFromNode } = require('../support/node');

const folder = fs.mkdtempSync(join(tmpdir(), 'línea de órdenes '));
after(() => fs.rmSync(folder, { recursive: true }));

function file(name, text) {
  fs.writeFileSync(join(folder, name), text);
  return join(folder, name);
}

test('reports the version of Node', () => {
  assert.match(run(['--version']).stdout, /^v26\.\d+\.\d+\n$/);
  assert.equal(run(['-v']).stdout, `${process.version}\n`);
});

test('reports its own version in the help', differsFromNode('the help is its own'), () => {
  assert.ok(run(['--help']).stdout.startsWith(`gyre ${process.versions.gyre},`));
});

test('separates its options from the script and its arguments', () => {
  const script = file(
    'argv.js',
    'console.log(JSON.stringify([process.execArgv, process.argv.slice(1)]))',
  );
  const { stdout } = run(['--no-warnings', '-C', 'x', '--', script, '--help', '-e']);
  assert.deepEqual(JSON.parse(stdout), [
    ['--no-warnings', '-C', 'x'],
    [script, '--help', '-e'],
  ]);
});

test('runs code from -e, -p and standard input', () => {
  assert.equal(run(['-e', 'console.log(1)']).stdout, '1\n');
  assert.equal(run(['-p', '1 + 1']).stdout, '2\n');
  assert.equal(run(['-pe', '\\-3']).stdout, '-3\n');
  assert.equal(run([], { input: 'console.log(4)' }).stdout, '4\n');
});

test('refuses a wrong command line with exit code 9', () => {
  const cases = [
    [['--nonsense'], /bad option: --nonsense/],
    [['-e'], /-e requires an argument/],
    [['--unhandled-rejections=maybe'], /invalid value for --unhandled-rejections/],
    [['-c', '-e', '1'], /either --check or --eval/],
    [['--env-file=absent'], /absent: not found/],
  ];
  for (const [args, message] of cases) {
    const { status, stderr } = run(args);
    assert.match(stderr, message);
    assert.equal(status, 9);
  }
});

test('refuses an option that is not built', differsFromNode('Node has it'), () => {
  const { status, stderr } = run(['--trace-tls']);
  assert.match(stderr, /--trace-tls is not built/);
  assert.equal(status, 9);
});

test('names a script that is missing', () => {
  const { status, stderr } = run([join(folder, 'absent.js')]);
  assert.match(stderr, /Cannot find module '.*absent\.js'/);
  assert.equal(status, 1);
});

test('passes other options to V8', () => {
  assert.equal(run(['--expose-gc', '-p', 'typeof gc']).stdout, 'function\n');
  assert.equal(run(['--stack_trace_limit=3', '-p', 'Error.stackTraceLimit']).stdout, '3\n');
});

test('reads NODE_OPTIONS, with quotes, and lets the command line win', () => {
  const env = { NODE_OPTIONS: `--title=low  -r "${file('pre load.js', 'globalThis.seen = 1')}"` };
  assert.equal(run(['--title=high', '-p', 'process.title + seen'], { env }).stdout, 'high1\n');
  assert.match(
    run(['-p', '1'], { env: { NODE_OPTIONS: '-e 1' } }).stderr,
    /-e is not allowed in NODE_OPTIONS/,
  );
  assert.match(run(['-p', '1'], { env: { NODE_OPTIONS: '"' } }).stderr, /unterminated string/);
});

test('takes variables from files: later over earlier, and the environment over both', () => {
  const first = file('first.env', 'ONE=1\r\nTWO=1\r\nTHREE=1\r\nNODE_OPTIONS=--title=filed\r\n');
  const second = file('second.env', 'TWO="é 2"');
  const code = '[process.env.ONE, process.env.TWO, process.env.THREE, process.title].join()';
  const { stdout } = run([`--env-file=${first}`, '--env-file-if-exists', second, '-p', code], {
    env: { THREE: '3' },
  });
  assert.equal(stdout, '1,é 2,3,filed\n');
});

test('skips the BOM of an env file', differsFromNode('Node keeps it in the name'), () => {
  const marked = file('marked.env', '\ufeffONE=1');
  assert.equal(run([`--env-file=${marked}`, '-p', 'process.env.ONE']).stdout, '1\n');
});

test('hardens the built-in objects on request', () => {
  const inContext = 'vm.runInNewContext("({}).__proto__", { Object: null })';
  assert.equal(run(['--disable-proto=delete', '-p', inContext]).stdout, 'undefined\n');
  const polyfill = file('polyfill.js', 'Array.prototype.added = 1');
  assert.equal(run(['--frozen-intrinsics', '-r', polyfill, '-p', '[].added']).stdout, '1\n');
  assert.equal(run(['--disable-proto=delete', '-p', '({}).__proto__']).stdout, 'undefined\n');
  assert.match(run(['--disable-proto=throw', '-p', '({}).__proto__']).stderr, /ERR_PROTO_ACCESS/);
  const code =
    'const o = {}; o.toString = 1; [Object.isFrozen(Array.prototype), o.toString].join()';
  assert.equal(run(['--frozen-intrinsics', '-p', code]).stdout, 'true,1\n');
});

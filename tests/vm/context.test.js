'use strict';

const assert = require('node:assert');
const { test } = require('node:test');
const vm = require('node:vm');

test('the globals of a context live on its sandbox', () => {
  const sandbox = vm.createContext({ given: 1, doomed: true });
  const code = 'var v = given; function f() {} loose = 2; this[0] = 3; let hidden; delete doomed';
  vm.runInContext(code, sandbox);
  assert.deepStrictEqual(Object.keys(sandbox).sort(), ['0', 'f', 'given', 'loose', 'v']);
  sandbox.v = 5;
  assert.strictEqual(vm.runInContext('v + this[0]', sandbox), 8);
  assert.strictEqual(vm.isContext(sandbox), true);
  assert.strictEqual(vm.isContext({}), false);
});

test('a context has built-ins of its own, and is its own sandbox', () => {
  const sandbox = {};
  sandbox.window = sandbox;
  assert.notStrictEqual(vm.runInNewContext('Array', sandbox), Array);
  assert.strictEqual(vm.runInContext('window === globalThis', sandbox), true);
});

test('descriptors pass both ways, and strict code is refused', () => {
  const sandbox = vm.createContext(Object.defineProperty({}, 'fixed', { value: 1 }));
  vm.runInContext('fixed = 2; Object.defineProperty(this, "now", { get: () => 3 })', sandbox);
  assert.deepStrictEqual([sandbox.fixed, sandbox.now], [1, 3]);
  assert.throws(() => vm.runInContext('"use strict"; fixed = 2', sandbox), { name: 'TypeError' });
  assert.throws(() => vm.runInContext('"use strict"; absent = 2', sandbox), {
    name: 'ReferenceError',
  });
  assert.strictEqual('absent' in sandbox, false);
});

test('what a setter of the sandbox throws reaches the script', () => {
  const fail = () => {
    throw new Error('from outside');
  };
  const sandbox = vm.createContext(Object.defineProperty({}, 'trap', { set: fail }));
  assert.throws(() => vm.runInContext('trap = 1', sandbox), /from outside/);
});

test('an ordinary global can be frozen', () => {
  const global = vm.createContext(vm.constants.DONT_CONTEXTIFY);
  assert.strictEqual(vm.runInContext('Object.freeze(globalThis)', global), global);
});

test('a context can forbid code generation and keep its own microtasks', () => {
  const strict = vm.createContext({}, { codeGeneration: { strings: false, wasm: false } });
  assert.throws(() => vm.runInContext('eval("1")', strict), { name: 'EvalError' });
  const compile = 'new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0))';
  assert.throws(() => vm.runInContext(compile, strict), { name: 'CompileError' });

  const sandbox = {};
  vm.runInNewContext('Promise.resolve().then(() => done = true)', sandbox, {
    microtaskMode: 'afterEvaluate',
  });
  assert.strictEqual(sandbox.done, true);
});

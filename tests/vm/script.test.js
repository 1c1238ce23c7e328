'use strict';

const assert = require('node:assert');
const { test } = require('node:test');
const vm = require('node:vm');
const { differsFromNode } = require('../support/node');

test('a script runs in this context or in others', () => {
  const script = new vm.Script('typeof process + (globalThis.count ?? "")');
  assert.strictEqual(script.runInThisContext(), 'object');
  assert.strictEqual(script.runInNewContext({ count: 2 }), 'undefined2');
  assert.throws(() => script.runInContext({}), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('errors show the file, the line and a caret', () => {
  const options = { filename: 'né.js', lineOffset: 9 };
  const stackOf = (code, more) => {
    try {
      vm.runInThisContext(code, { ...options, ...more });
    } catch (error) {
      return error.stack;
    }
    return assert.fail('nothing was thrown');
  };
  assert.match(stackOf('let a b'), /^né\.js:10\nlet a b\n {6}\^\n\nSyntaxError/);
  assert.match(
    stackOf('throw new Error("x")'),
    /^né\.js:10\nthrow new Error\("x"\)\n\^\n\nError: x/,
  );
  assert.match(
    stackOf('throw new Error("x")', { displayErrors: false }),
    /^Error: x\n.*né\.js:10:7/,
  );
});

test('a timeout stops a script, and the innermost one that expires reports', () => {
  const spin = (timeout) => vm.runInThisContext('for (;;);', { timeout });
  const code = 'ERR_SCRIPT_EXECUTION_TIMEOUT';
  assert.throws(() => vm.runInNewContext('spin(5)', { spin }, { timeout: 60_000 }), {
    code,
    message: /5ms/,
  });
  assert.throws(() => vm.runInNewContext('spin(60000)', { spin }, { timeout: 7 }), {
    code,
    message: /7ms/,
  });
  assert.strictEqual(vm.runInThisContext('1 + 1', { timeout: 60_000 }), 2);
});

test('cached data is used for the same text only', () => {
  const cachedData = new vm.Script('6 * 7').createCachedData();
  assert.strictEqual(
    new vm.Script('6 * 7', { cachedData, filename: 'b' }).cachedDataRejected,
    false,
  );
  const other = new vm.Script('60 * 7', { cachedData });
  assert.deepStrictEqual([other.cachedDataRejected, other.runInThisContext()], [true, 420]);
});

test('compileFunction takes parameters, a context and extensions', () => {
  const options = { parsingContext: vm.createContext({ b: 2 }), contextExtensions: [{ c: 3 }] };
  assert.strictEqual(vm.compileFunction('return a + b + c', ['a'], options)(1), 6);
  assert.throws(() => vm.compileFunction('}); (function () {'), SyntaxError);
});

test('a parameter must be an identifier', differsFromNode('Node aborts'), () => {
  assert.throws(() => vm.compileFunction('', ['a b']), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('import() needs a loader', async () => {
  await assert.rejects(vm.runInThisContext('import("node:os")'), {
    code: 'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING',
  });
  const importModuleDynamically = vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;
  const namespace = await vm.runInThisContext('import("node:vm")', { importModuleDynamically });
  assert.strictEqual(namespace.default, vm);
});

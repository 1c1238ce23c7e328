'use strict';

// Code that `vm` compiles goes through the bytecode cache, if a file holds its text.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { project } = require('../module/project');
const { differsFromNode } = require('../support/node');

const needsCache = differsFromNode('Node does not cache what vm compiles');
const PRELUDE = `const fs = require('fs'), vm = require('vm'), filename = __dirname + '/unit.js';
  const text = fs.readFileSync(filename, 'utf8');`;

/** Each run gives what was printed, and what the log says of `unit.js`. */
function program(t, unit, main) {
  const app = project(t, { 'unit.js': unit, 'main.js': PRELUDE + main });
  const env = { NODE_COMPILE_CACHE: app.at('cache'), NODE_DEBUG_NATIVE: 'COMPILE_CACHE' };
  function run(...flags) {
    const { status, stdout, stderr } = app.run([...flags, 'main.js'], { env });
    assert.equal(status, 0, stderr);
    const events = stderr.matchAll(/unit\.js (?:was (accepted|taken)|to .*(success))/g);
    return [stdout.trim(), ...Array.from(events, (event) => event[1] ?? 'saved')];
  }
  return { ...app, run };
}

test('a function is read once for all contexts, and follows its text', needsCache, (t) => {
  const { run, write } = program(
    t,
    'return a + id;',
    `const call = (id, names) =>
      vm.compileFunction(text, names, { filename, parsingContext: vm.createContext({ id }) })(1, 2);
    console.log(call(10, ['a', 'b']), call(20, ['a', 'b']), call(30, ['b', 'a']));`,
  );
  assert.deepEqual(run(), ['11 21 32', 'saved', 'saved']);
  assert.deepEqual(run(), ['11 21 32', 'accepted', 'accepted']);
  write('unit.js', 'return a * id;');
  assert.deepEqual(run(), ['10 20 60', 'saved', 'saved']);
});

test('a script may be in a wrapper, and has the place that it is given', needsCache, (t) => {
  for (const [start, end] of [
    ['(function (exports, require) { ', '\\n});'],
    ['({"Object.<anonymous>":function(module){', '\\n}})'],
  ]) {
    const { run } = program(
      t,
      'return /unit.js:\\d+/.exec(new Error().stack)[0]; // ☃',
      `const lineOffset = +fs.existsSync('cache/gyre/bytecode');
      const made = vm.runInNewContext('${start}' + text + '${end}', {}, { filename, lineOffset });
      console.log((Object.values(made)[0] ?? made)());`,
    );
    assert.deepEqual(run(), ['unit.js:1', 'saved']);
    assert.deepEqual(run(), ['unit.js:2', 'accepted']);
  }
});

test('text that is in no file is not saved', needsCache, (t) => {
  const { run, at } = program(
    t,
    'globalThis.word = "plain";',
    `const secret = JSON.stringify(['MARK', 'secret'].join('_'));
    vm.runInThisContext('(function (a = ' + secret + ') {' + text + '})()', filename);
    vm.compileFunction(text + 'globalThis.x = ' + secret, [], { filename })();
    for (let n = 0; n < 50; n++) vm.runInThisContext(secret, __dirname + '/' + n + '/unit.js');`,
  );
  assert.deepEqual(run(), ['']);
  const packs = fs.globSync(at('cache/gyre/bytecode/*.pack'));
  assert.equal(packs.length, 1);
  assert.doesNotMatch(fs.readFileSync(packs[0], 'latin1'), /MARK_secret/);
});

test('cached data of its own, and extensions, keep a function out', needsCache, (t) => {
  const { run } = program(
    t,
    'return typeof x;',
    `const extended = vm.compileFunction(text, [], { filename, contextExtensions: [{ x: 1 }] });
    const given = vm.compileFunction(text, [], { filename, cachedData: Buffer.alloc(99) });
    console.log(extended(), given.cachedDataRejected);`,
  );
  assert.deepEqual([run(), run()], [['number true'], ['number true']]);
});

test('each function keeps its own import(), and their bytecode is shared', needsCache, (t) => {
  const { run } = program(
    t,
    'return import("x");',
    `const all = [1, 2].map((id) =>
      vm.compileFunction(text, [], { filename, importModuleDynamically() { throw id; } }));
    Promise.all(all.map((it) => it().catch((id) => id))).then((ids) => console.log(...ids));`,
  );
  assert.deepEqual(run('--experimental-vm-modules'), ['1 2', 'taken', 'saved']);
  assert.deepEqual(run('--experimental-vm-modules').slice(0, 2), ['1 2', 'accepted']);
});

test('a module is cached', needsCache, (t) => {
  const { run } = program(
    t,
    'export default import.meta.id',
    `globalThis.unit = new vm.SourceTextModule(text, {
      identifier: filename, initializeImportMeta: (meta) => (meta.id = 7) });
    unit.link(() => {}).then(() => unit.evaluate()).then(() => console.log(unit.namespace.default));`,
  );
  assert.deepEqual(run('--experimental-vm-modules'), ['7', 'saved']);
  assert.deepEqual(run('--experimental-vm-modules'), ['7', 'accepted']);
});

test('code that waits to be saved does not keep its context alive', (t) => {
  const { run } = program(
    t,
    'return () => 1;',
    `const sandbox = (() => {
      const parsingContext = vm.createContext({});
      const importModuleDynamically = () => parsingContext;
      vm.compileFunction(text, [], { filename, parsingContext, importModuleDynamically })();
      return new WeakRef(parsingContext);
    })();
    setImmediate(() => {
      gc({ type: 'major', execution: 'sync', flavor: 'last-resort' });
      console.log(sandbox.deref());
    });`,
  );
  assert.equal(run('--expose-gc')[0], 'undefined');
  assert.equal(run('--expose-gc', '--experimental-vm-modules')[0], 'undefined');
});

test('a function does not take the import() of a cached module with its text', needsCache, (t) => {
  const { run } = program(
    t,
    'return import("node:os");',
    `require(filename);
    const names = ['exports', 'require', 'module', '__filename', '__dirname'];
    vm.compileFunction(text, names, { filename })().catch((error) => console.log(error.code));`,
  );
  const code = 'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING';
  assert.deepEqual([run()[0], run()[0]], [code, code]);
});

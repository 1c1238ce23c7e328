'use strict';

// What the bytecode cache saves, and when.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { differsFromNode } = require('../support/node');
const { printed, project } = require('./project');

const needsCache = differsFromNode('Node has no cache by default');
const PADDING = `// ${'-'.repeat(20_000)}\n`;
const FOLDER = 'cache/gyre/bytecode';

/** The words that begin with `MARK_` in the cache's files. */
function marksIn(folder) {
  const texts = fs
    .readdirSync(folder)
    .map((name) => fs.readFileSync(`${folder}/${name}`, 'latin1'));
  return [...new Set(texts.join().match(/MARK_[a-z]+_/g))].sort();
}

test('text is saved only if its file holds it', needsCache, (t) => {
  const app = project(t, {
    'plain.cjs': 'exports.a = "MARK_plain_";',
    'latin.mjs': 'export default "MARK_latin_" + Math.random(); // é',
    'wide.mjs': '\ufeffexport default "MARK_wide_" + Math.random(); // ☃',
    'typed.cts': 'exports.a = "MARK_typed_" as string;',
    ...Object.fromEntries(
      ['a.js', 'b.js', 'c.mjs', 'd.cts', 'e.cjs', 'query.mjs', 'query.mts'].map((name) => [
        name,
        '',
      ]),
    ),
    'main.js': `${PADDING}
      const fs = require('fs'), Module = require('module');
      const secret = (name) => ['MARK', name, ''].join('_');
      const code = (name) => 'globalThis.x = "' + secret(name) + '";' + ' '.repeat(40_000);
      require('./plain.cjs'); require('./latin.mjs'); require('./wide.mjs'); require('./typed.cts');

      new Module('')._compile(code('compile'), require.resolve('./a.js'));
      eval(code('eval'));
      fs.writeFileSync('brief.js', code('deleted')); require('./brief.js'); fs.rmSync('brief.js');
      const shared = fs.mkdtempSync('/dev/shm/gyre-');
      fs.writeFileSync(shared + '/a.js', code('memory')); require(shared + '/a.js');
      const { readFileSync } = fs;
      fs.readFileSync = () => code('patched'); require('./b.js'); fs.readFileSync = readFileSync;

      (async () => {
        await import('data:text/javascript,' + code('data'));
        for (const name of ['./query.mjs?', './query.mts#']) await import(name + secret('query'));
        Module.registerHooks({
          load: (url, context, next) => ({ ...next(url, context), source: code('hook') }),
        });
        for (const name of ['./c.mjs', './d.cts', './e.cjs']) await import(name);
        Module.flushCompileCache();
        fs.rmSync(shared, { recursive: true });
      })();`,
  });
  assert.deepEqual(app.run(['main.js']), printed(''));
  assert.deepEqual(marksIn(app.at(FOLDER)), [
    'MARK_latin_',
    'MARK_plain_',
    'MARK_typed_',
    'MARK_wide_',
  ]);
});

test('the bytecode of TypeScript is saved along with its stripped text', needsCache, (t) => {
  // Only the bytecode has the word in one piece.
  const app = project(t, { 'a.ts': `${PADDING}globalThis.x = "MARK\\x5ftyped_" as string;` });
  assert.deepEqual(app.run(['a.ts']), printed(''));
  assert.deepEqual(marksIn(app.at(FOLDER)), ['MARK_typed_']);
});

test('what a former version saved is deleted', needsCache, (t) => {
  const app = project(t, {
    'main.js': PADDING,
    [`${FOLDER}/ledger`]: '',
    [`${FOLDER}/0123456789abcdef.pack`]: 'gyrepk02 MARK_former_',
    [`${FOLDER}/0123456789abcdef.unfinished`]: 'gyrepk02 MARK_former_',
  });
  assert.deepEqual(app.run(['main.js']), printed(''));
  assert.deepEqual(marksIn(app.at(FOLDER)), []);
  assert.equal(fs.globSync('*.pack', { cwd: app.at(FOLDER) }).length, 1);
});

test('the program cannot move the cache by a variable', needsCache, (t) => {
  const app = project(t, {
    'large.js': PADDING,
    'main.js': 'process.env.NODE_COMPILE_CACHE = "late"; require("./large.js");',
  });
  assert.deepEqual(app.run(['main.js']), printed(''));
  assert.deepEqual([fs.existsSync(app.at('late')), fs.existsSync(app.at(FOLDER))], [false, true]);
});

test('a running program saves over many turns, and a long module at its end', needsCache, (t) => {
  const count = 300;
  const functions = Array.from({ length: 200 }, (_, n) => `(function f${n}() { return ${n} })();`);
  const app = project(t, {
    ...Object.fromEntries(
      Array.from({ length: count }, (_, n) => [`${n}/a.js`, functions.join('')]),
    ),
    'long/a.js': PADDING.repeat(20),
    'main.js': `${PADDING}
      for (let n = 0; n < ${count}; n++) require('./' + n + '/a.js');
      require('./long/a.js');
      const fs = require('fs');
      const saved = () =>
        fs.existsSync('${FOLDER}') ? fs.readdirSync('${FOLDER}').filter((it) => it.endsWith('.pack')).length : 0;
      let hasSlept = false;
      const timer = setInterval(() => {
        if (saved() > 0 && !hasSlept) {
          // The writer goes on meanwhile, with what it has been given.
          hasSlept = true;
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);
          console.log(saved() < ${count});
        }
        if (saved() > ${count}) { console.log(saved()); clearInterval(timer); }
      }, 1);`,
  });
  assert.deepEqual(app.run(['main.js']), printed(`true\n${count + 1}\n`));
  assert.equal(fs.globSync('*.pack', { cwd: app.at(FOLDER) }).length, count + 2);
});

'use strict';

const assert = require('node:assert');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { printed, project } = require('./project');
const { differsFromNode } = require('../support/node');

const needsCache = differsFromNode('Node has no cache by default');
const PADDING = `// ${'-'.repeat(20_000)}\n`;

function cachedProgram(t) {
  const app = project(t, {
    'main.js': `${PADDING}import('./lazy.mjs').then(({ word }) => console.log(word()));`,
    'lazy.mjs': 'export const word = () => "één";',
  });
  const folder = app.at('cache/gyre/bytecode');
  const packs = () => fs.globSync('*.pack', { cwd: folder }).map((name) => path.join(folder, name));
  return { ...app, folder, packs };
}

test(
  'a second run uses what the first saved, and an edit of the same length is seen',
  needsCache,
  (t) => {
    const { run, write, packs } = cachedProgram(t);
    const inodes = () => packs().map((pack) => fs.statSync(pack).ino);
    assert.deepStrictEqual(run(['main.js']), printed('één\n'));
    const saved = inodes();
    assert.strictEqual(saved.length, 1);
    assert.deepStrictEqual(run(['main.js']), printed('één\n'));
    assert.deepStrictEqual(inodes(), saved);

    write('lazy.mjs', 'export const word = () => "two";');
    assert.deepStrictEqual(run(['main.js']), printed('two\n'));
    assert.notDeepStrictEqual(inodes(), saved);
  },
);

test('the names that a large CommonJS file exports follow its text', (t) => {
  const { run, write } = project(t, {
    'main.mjs': 'import * as all from "./large.cjs"; console.log(Object.keys(all)[0])',
  });
  for (const name of ['a', 'a', 'b']) {
    write('large.cjs', `${PADDING.repeat(2)}exports.${name} = 1`);
    assert.deepStrictEqual(run(['main.mjs']), printed(`${name}\n`));
  }
});

test('a run that does much more saves its bytecode anew', needsCache, (t) => {
  const { run, write, packs } = cachedProgram(t);
  write(
    'main.js',
    `${PADDING}function work() { while (process.threadCpuUsage().user < 900_000); }
    if (process.argv[2]) work();`,
  );
  const sizeAfter = (...args) => run(['main.js', ...args]) && fs.statSync(packs()[0]).size;
  const brief = sizeAfter();
  assert.ok(sizeAfter('work') > brief);
});

test('bytecode that V8 has flushed by the end is still good', (t) => {
  const { run, write } = cachedProgram(t);
  write(
    'main.mjs',
    `${PADDING}import './main.js'; process.on('exit', () => { gc(); gc(); gc(); });`,
  );
  const args = ['--expose-gc', '--stress-flush-code', 'main.mjs'];
  assert.deepStrictEqual([run(args), run(args)], [printed('één\n'), printed('één\n')]);
});

test('bytecode is saved however the program ends', needsCache, (t) => {
  for (const ending of ['process.exit(3)', 'throw new Error()']) {
    const { run, write, packs } = cachedProgram(t);
    write('main.js', PADDING + ending);
    assert.notStrictEqual(run(['main.js']).status, 0);
    assert.strictEqual(packs().length, 1);
  }
});

test('a damaged or unusable cache changes nothing', needsCache, (t) => {
  const { run, at, packs } = cachedProgram(t);
  run(['main.js']);
  const [pack] = packs();
  fs.writeFileSync(pack, fs.readFileSync(pack).fill(0xff, 150));
  assert.deepStrictEqual(run(['main.js']), printed('één\n'));
  assert.deepStrictEqual(
    run(['main.js'], { env: { XDG_CACHE_HOME: at('main.js') } }),
    printed('één\n'),
  );
  assert.deepStrictEqual(run(['--no-opt', '--no-lazy', 'main.js']), printed('één\n'));
});

test('a write that finds no room is dropped quietly', needsCache, (t) => {
  const { at, folder } = cachedProgram(t);
  const command = ['-c', 'ulimit -f 0; exec "$@"', '-', process.execPath, at('main.js')];
  const env = { XDG_CACHE_HOME: at('cache') };
  assert.strictEqual(execFileSync('/bin/sh', command, { env, encoding: 'utf8' }), 'één\n');
  assert.deepStrictEqual(fs.readdirSync(folder), ['ledger-3']);
});

test('a small script, or one told not to, leaves no cache', (t) => {
  const { run, at } = cachedProgram(t);
  assert.deepStrictEqual(run(['lazy.mjs']), printed(''));
  assert.deepStrictEqual(
    run(['main.js'], { env: { NODE_DISABLE_COMPILE_CACHE: '1' } }),
    printed('één\n'),
  );
  assert.strictEqual(fs.existsSync(at('cache')), false);
});

test('another program adds the functions that it calls, once', needsCache, (t) => {
  const work = 'while (process.threadCpuUsage().user < 1_000_000);';
  const app = project(t, {
    'shared/index.js': `${PADDING}exports.a = () => 'MARK_a_'; exports.b = () => 'MARK_b_';`,
    'a.js': `require('./shared').a(); ${work}`,
    // Programs are told apart by a few bits, so two names may count as one.
    ...Object.fromEntries(
      Array.from({ length: 8 }, (_, n) => [
        `b${n}.js`,
        `require('./shared').b(); ${work.replace('1_000_000', '210_000')}`,
      ]),
    ),
  });
  const pack = () => fs.globSync(app.at('cache/gyre/bytecode/*.pack'))[0];
  const marks = () => new Set(fs.readFileSync(pack(), 'latin1').match(/MARK_._/g));
  app.run(['a.js']);
  assert.deepStrictEqual(marks(), new Set(['MARK_a_']));
  let last;
  for (let n = 0; n < 8 && marks().size === 1; n++) app.run([(last = `b${n}.js`)]);
  assert.deepStrictEqual(marks(), new Set(['MARK_a_', 'MARK_b_']));
  const { ino } = fs.statSync(pack());
  app.run([last]);
  assert.strictEqual(fs.statSync(pack()).ino, ino);
});

test('the library keeps its bytecode under flags that do not shape it', needsCache, (t) => {
  const flags = ['--profile-deserialization', '--expose-gc', '--initial-old-space-size=100'];
  const { status, stdout } = project(t).run([...flags, '-e', 'require("node:http")']);
  assert.strictEqual(status, 0);
  assert.doesNotMatch(stdout, /failed check/);
});

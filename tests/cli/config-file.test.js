'use strict';

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { test } = require('node:test');
const { printed, project } = require('../module/project');

const LIMIT = ['-p', 'http.maxHeaderSize'];
const limiting = (size) => ({ nodeOptions: { 'max-http-header-size': size } });

test('the file is node.config.json, unless another is named', (t) => {
  const app = project(t, { 'node.config.json': limiting(10), 'b.json': limiting(20) });
  assert.deepEqual(app.run(LIMIT), printed('16384\n'));
  assert.deepEqual(app.run(['--config-file', ...LIMIT]), printed('10\n'));
  assert.deepEqual(app.run(['--config-file=b.json', ...LIMIT]), printed('20\n'));
});

test('an env file, NODE_OPTIONS and the command line override it', (t) => {
  const option = '--max-http-header-size=30';
  const app = project(t, { 'node.config.json': limiting(10), '.env': `NODE_OPTIONS=${option}` });
  for (const [words, env] of [[[option]], [['--env-file=.env']], [[], { NODE_OPTIONS: option }]]) {
    assert.deepEqual(app.run(['--config-file', ...words, ...LIMIT], { env }), printed('30\n'));
  }
});

test('lists, negations and the entry for our version apply, in workers too', (t) => {
  const nodeOptions = { require: ['./a.js'], warnings: false };
  const app = project(t, {
    'node.config.json': {
      configs: [
        { nodeVersion: 1, config: limiting(10) },
        { nodeVersion: Number.parseInt(process.versions.node, 10), config: { nodeOptions } },
      ],
    },
    'a.js': 'console.log("a"); process.emitWarning("w")',
    'main.js': 'new (require("worker_threads").Worker)("", { eval: true })',
  });
  assert.deepEqual(app.run(['--config-file', 'main.js']), printed('a\na\n'));
});

test('a namespace turns its mode on', (t) => {
  const app = project(t, {
    'permission.json': { permission: { 'allow-fs-read': '*' } },
    'test.json': { test: { 'test-reporter': 'dot' }, ...limiting(10) },
    'a.test.js': `require('node:test')('a', (t) => t.assert.equal(require('http').maxHeaderSize, 10))`,
  });
  const code = '["fs.read", "fs.write"].map((it) => process.permission.has(it))';
  assert.equal(app.run(['--config-file=permission.json', '-p', code]).stdout, '[ true, false ]\n');
  const env = { NODE_TEST_CONTEXT: undefined };
  assert.deepEqual(app.run(['--config-file=test.json'], { env }), printed('.\n'));
});

test('a faulty file is refused', (t) => {
  const app = project(t);
  for (const [content, message] of [
    ['{', /Can't parse/],
    [[], /not an object/],
    [{ other: {} }, /Unknown namespace other/],
    [{ nodeVersion: 1 }, /does not match/],
    [{ nodeOptions: { eval: '1' } }, /Unknown or not allowed option eval/],
    [{ watch: { title: 'a' } }, /option title for namespace watch/],
    [limiting(-1), /Invalid value for --max-http-header-size/],
    [{ nodeOptions: { 'test-only': true }, test: { 'test-only': true } }, /already defined/],
  ]) {
    app.write('node.config.json', content);
    const { status, stderr } = app.run(['--config-file', '-e', '0']);
    assert.match(stderr, message);
    assert.equal(status, 9);
  }
  assert.match(app.run(['--config-file=none']).stderr, /none: not found/);
});

test('a program that the file has watched gets its options and its env file', async (t) => {
  const app = project(t, {
    'node.config.json': { watch: {}, ...limiting(10) },
    '.env': 'A=1',
    'main.js': 'console.log(process.env.A + " " + require("http").maxHeaderSize)',
  });
  const words = ['--config-file', '--env-file=.env', 'main.js'];
  const child = spawn(process.execPath, words, { cwd: app.root });
  t.after(() => child.kill());
  assert.match(`${await once(child.stdout, 'data')}`, /^1 10\n/);
});

'use strict';

// The variables that stand for options are read once.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { printed, project } = require('../module/project');

const inWorker = (code, options) =>
  `new worker_threads.Worker(${JSON.stringify(code)}, { eval: true, ...${options} })`;

test('a worker rereads NODE_OPTIONS only if it is given options or variables', (t) => {
  const { run } = project(t);
  const ask = (options, change, env) =>
    run(['-e', `${change}; ${inWorker('console.log(process.noDeprecation)', options)}`], { env });
  const set = 'process.env.NODE_OPTIONS = "--no-deprecation"';
  assert.deepEqual(ask('{}', set), printed('undefined\n'));
  assert.deepEqual(ask('{ execArgv: [] }', set), printed('true\n'));
  assert.deepEqual(ask('{ env: process.env }', set), printed('true\n'));
  const env = { NODE_OPTIONS: '--no-deprecation' };
  assert.deepEqual(ask('{}', 'delete process.env.NODE_OPTIONS', env), printed('true\n'));
});

test('options of the whole process reach every worker, which cannot have others', (t) => {
  const { run } = project(t);
  const worker = inWorker('console.log(require("tls").DEFAULT_CIPHERS)', '{ execArgv: [] }');
  assert.deepEqual(run(['--tls-cipher-list=AES256', '-e', worker]), printed('AES256\n'));
  for (const option of ['--openssl-legacy-provider', '--use-openssl-ca', '--zero-fill-buffers']) {
    const { stderr } = run(['-e', inWorker('', JSON.stringify({ execArgv: [option] }))]);
    assert.match(stderr, /ERR_WORKER_INVALID_EXEC_ARGV/);
  }
});

test('NODE_PENDING_DEPRECATION gives the pending warnings', (t) => {
  const { run } = project(t);
  const warnings = (env) => run(['-e', 'process.env.A = null'], { env }).stderr;
  assert.match(warnings({ NODE_PENDING_DEPRECATION: '1' }), /DEP0104/);
  assert.equal(warnings({}), '');
});

test('the program cannot redirect its warnings by a variable', (t) => {
  const { run, at } = project(t);
  const program = 'process.env.NODE_REDIRECT_WARNINGS = "late"; process.emitWarning("careful")';
  assert.match(run(['-e', program]).stderr, /careful/);
  assert.deepEqual(run(['-e', program], { env: { NODE_REDIRECT_WARNINGS: 'early' } }), printed(''));
  assert.match(fs.readFileSync(at('early'), 'utf8'), /careful/);
});

'use strict';

const assert = require('node:assert/strict');
const path = require('node:path');
const { project } = require('./project');
const { differsFromNode } = require('../support/node');

const CACHE = 'gyre-bytecode.pack';
const PADDING = `// ${'-'.repeat(20_000)}\n`;
const LOGGING = { NODE_DEBUG_NATIVE: 'COMPILE_CACHE' };
const needsPrecompile = differsFromNode('Node has no --precompile');

/** The entries that a run's log says it took from the precompiled cache, and those it did not. */
function readLog(log) {
  const entries = (pattern) =>
    Array.from(log.matchAll(pattern), ([, kind, file, why]) =>
      [`${kind} ${path.basename(file)}`, why].filter(Boolean).join(': '),
    );
  return {
    used: entries(/\] precompiled (\w+) (.*) is used/g),
    refused: entries(/\] precompiled (\w+) (.*) is not used because (.*)/g),
  };
}

/** A project that has been precompiled with these arguments. */
function precompiled(t, files, args = ['main.js']) {
  const app = project(t, files);
  const { status, stdout: summary, stderr } = app.run(['--precompile', ...args]);
  assert.deepEqual([status, stderr], [0, '']);
  function trace(words, variables) {
    const outcome = app.run(words, { env: { ...LOGGING, ...variables } });
    assert.equal(outcome.status, 0, outcome.stderr);
    return { ...outcome, ...readLog(outcome.stderr) };
  }
  return { ...app, summary, trace };
}

module.exports = { CACHE, LOGGING, PADDING, needsPrecompile, precompiled, readLog };

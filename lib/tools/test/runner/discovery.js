'use strict';

// Finds the test files.

const { globSync, statSync } = require('../../../node/fs');
const { basename, resolve } = require('../../../node/path');
const process = require('../../../core/process');

/** Those of source files, as a pattern. */
const extensions = () => (process.features.typescript ? '{js,cjs,mjs,ts,cts,mts}' : '{js,cjs,mjs}');

function defaultPatterns() {
  return [`**/{test,test/**/*,test-*,*[._-]test}.${extensions()}`];
}

/** @type {(cwd: string, path: string) => object | undefined} */
function lookAt(cwd, path) {
  return statSync(resolve(cwd, path), { throwIfNoEntry: false });
}

/** @type {(patterns: string[], cwd: string) => string[]} */
function expand(patterns, cwd) {
  const exclude = (/** @type {string} */ path) => basename(path) === 'node_modules';
  // A file's own name, such as `[id].test.js`, need not be a pattern for it.
  const found = patterns.flatMap((pattern) =>
    lookAt(cwd, pattern) ? [pattern] : globSync(pattern, { cwd, exclude }),
  );
  return [...new Set(found)].sort();
}

/**
 * @param {import('./options').RunOptions} options
 * @returns {string[]}
 */
function findFiles({ files, globPatterns, cwd, shard }) {
  const all = files ?? expand(globPatterns?.length ? globPatterns : defaultPatterns(), cwd);
  return shard ? all.filter((_, index) => index % shard.total === shard.index - 1) : all;
}

/**
 * The plain names among `patterns` that name nothing.
 * @type {(patterns: string[], cwd: string) => string[]}
 */
function missingFiles(patterns, cwd) {
  return patterns.filter((pattern) => !/[*?[{(]/.test(pattern) && !lookAt(cwd, pattern));
}

module.exports = { defaultPatterns, extensions, findFiles, missingFiles };

'use strict';

// Places in the program, as printable text. None of the program's code runs to make it.

const { nearestCallers, printable } = require('native:tracing');
const { callSites } = require('native:util');
const { features } = require('../../node/module/host');

const LONGEST_NAME = 100;
const LONGEST_FILE = 300;
const DEEPEST_STACK = 32;
/** Room for the frames that are left out. */
const HIDDEN_FRAMES = 64;
/** The starts of the names of the files that load and start a program. */
const LOADER = ['bootstrap/', 'entry', 'module/', 'modules', 'process/execution', 'start'].map(
  (name) => `node:internal/${name}`,
);
const WORKER_START = 'node:internal/worker';

/** @param {string} file */
const isLoader = (file) => file === WORKER_START || LOADER.some((start) => file.startsWith(start));

/**
 * @param {string | undefined} name
 * @param {string} file
 * @param {number} line
 * @param {number} column
 */
function describeFrame(name, file, line, column) {
  const map = features.sourceMaps && require('../../node/module/source-maps').findSourceMap(file);
  const entry = map ? map.findEntry(line - 1, column - 1) : {};
  if (typeof entry.originalSource === 'string') {
    [file, line, column] = [
      entry.originalSource,
      /** @type {number} */ (entry.originalLine) + 1,
      /** @type {number} */ (entry.originalColumn) + 1,
    ];
  }
  const place = `${printable(file || '<anonymous>', LONGEST_FILE)}:${line}:${column}`;
  return name ? `${printable(name, LONGEST_NAME)} (${place})` : place;
}

/** The present stack, with its lines as in an error's. The loader shows only if nothing else would. */
function describeStack() {
  const frames = callSites(DEEPEST_STACK + HIDDEN_FRAMES).filter(
    ([, , file]) => !file.startsWith('node:internal/tracing/'),
  );
  const telling = frames.filter(([, , file]) => !isLoader(file));
  return (telling.length > 0 ? telling : frames)
    .slice(0, DEEPEST_STACK)
    .map(([name, , file, line, column]) => `    at ${describeFrame(name, file, line, column)}`)
    .join('\n');
}

/** The program's nearest line on the stack, below that of a package if one is nearer still. */
function describeCallers() {
  return nearestCallers()
    .map(([name, file, line, column]) => describeFrame(name, file, line, column))
    .join('\n');
}

module.exports = { describeCallers, describeStack };

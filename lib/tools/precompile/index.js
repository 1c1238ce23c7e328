'use strict';

// `--precompile`. `graph.js` finds the program's modules and has the loader compile them, and the
// bytecode cache collects what comes of that. No code of the program's runs.

const binding = require('native:module');
const { INVALID_ARGUMENT } = require('../../core/exit-codes');
const process = require('../../core/process');
const { option } = require('../../core/options');
const { startSearchPaths } = require('../../node/module/commonjs/resolve');
const { asOneLoad, startHost } = require('../../node/module/host');
const { relative, resolve } = require('../../node/path');
const { Graph, findFile, scriptsIn } = require('./graph');

const NAMES_SHOWN = 5;

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** @param {string} name A path or a specifier. */
function shown(name) {
  const text = name.startsWith('/') ? relative('.', name) : name;
  return text.replace(/\p{Cc}/gu, '?');
}

/**
 * One line for each reason.
 * @param {Map<string, string>} passedOver
 */
function describePassedOver(passedOver) {
  return Array.from(
    Map.groupBy(passedOver.keys(), (name) => passedOver.get(name)),
    ([reason, names]) => {
      const list = names.slice(0, NAMES_SHOWN).map(shown).join(', ');
      const rest = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
      return `Passed over (${reason}): ${list}${rest}\n`;
    },
  );
}

/**
 * @param {string} path
 * @param {boolean} isMain
 */
function namedFile(path, isMain) {
  const file = findFile(resolve(path), isMain);
  if (file === undefined) throw new Error(`cannot find ${path}`);
  return file;
}

/**
 * Returns the summary.
 * @param {string[]} paths The main file, then further files and folders.
 */
function writeCache([first, ...others]) {
  const main = namedFile(first, true);
  const further = others.flatMap((path) => scriptsIn(resolve(path)) ?? [namedFile(path, false)]);
  const cache = binding.beginPrecompiling(main);
  const graph = new Graph();
  const inWorkingFolder = resolve('[preload]');
  for (const way of /** @type {const} */ (['require', 'import'])) {
    for (const name of option(`--${way}`) ?? [])
      graph.add(graph.follow(way, name, inWorkingFolder));
  }
  for (const file of [main, ...further]) graph.add(file);
  graph.compileAll();
  const { compiled, passedOver } = graph;
  if (!compiled.has(main)) {
    throw new Error(`cannot precompile ${first}: ${passedOver.get(main) ?? 'it is not a script'}`);
  }

  const [size, refused] = binding.finishPrecompiling();
  for (const [file, reason] of refused) {
    compiled.delete(file);
    passedOver.set(file, reason);
  }
  const contents = `${counted(compiled.size, 'module')}, ${(size / 2 ** 20).toFixed(1)} MB`;
  return [`Wrote ${shown(cache)}: ${contents}\n`, ...describePassedOver(passedOver)].join('');
}

/**
 * @param {string} problem
 * @param {number} exitCode
 */
function fail(problem, exitCode) {
  process.stderr.write(`${process.argv0}: --precompile: ${problem}\n`);
  process.exitCode = exitCode;
}

function precompile() {
  const paths = process.argv.slice(1);
  if (paths.length === 0) return fail("it needs the program's main file", INVALID_ARGUMENT);
  startHost();
  startSearchPaths();
  try {
    process.stdout.write(asOneLoad(() => writeCache(paths)));
  } catch (error) {
    fail(/** @type {Error} */ (error).message, 1);
  }
}

module.exports = { precompile };

'use strict';

const { given } = require('native:options');
const { nowAndOnRestore } = require('./snapshot');

/** @type {Record<string, unknown>} */
let values;

/** The first thing that a thread does. */
function readOptions() {
  values = { __proto__: null };
  const pairs = given();
  for (let i = 0; i < pairs.length; i++) values[pairs[i][0]] = pairs[i][1];
}

/**
 * A command-line option by its full name: undefined if it was not given, and else `true`, a
 * string or, for one that may be repeated, an array.
 * @template {keyof CommandLineOptions} Name
 * @param {Name} name
 */
function option(name) {
  return /** @type {CommandLineOptions[Name] | undefined} */ (values[name]);
}

/**
 * For an option that gives a setting its first value. In a process that starts from a snapshot, it
 * overrides what the builder left there.
 * @template {keyof CommandLineOptions} Name
 * @param {Name} name
 * @param {(value: NonNullable<CommandLineOptions[Name]>) => void} apply Called only if it is given.
 */
function applyOption(name, apply) {
  nowAndOnRestore(() => {
    const value = option(name);
    if (value !== undefined) apply(value);
  });
}

/**
 * From now on the library acts as if the option had been given this value.
 * @template {keyof CommandLineOptions} Name
 * @param {Name} name
 * @param {CommandLineOptions[Name] | undefined} value
 */
function overrideOption(name, value) {
  values[name] = value;
}

/**
 * `execArgv` without the options that match, and without their values.
 * @param {string[]} execArgv
 * @param {RegExp} unwanted Tested on an option's name.
 */
function withoutOptions(execArgv, unwanted) {
  let isKept = true;
  return execArgv.filter((word) => {
    // A value that starts with a dash is attached or escaped.
    if (word.startsWith('-')) isKept = !unwanted.test(word.split('=')[0].replaceAll('_', '-'));
    return isKept;
  });
}

module.exports = { applyOption, option, overrideOption, readOptions, withoutOptions };

'use strict';

const { notBuilt } = require('../errors');

/**
 * Functions that exist, so that packages load, and that throw when they are called.
 * @param {string} owner
 * @param {string} names Separated by white space.
 */
function unbuilt(owner, names) {
  /** @type {Record<string, Function>} */
  const functions = {};
  for (const name of names.split(/\s+/)) {
    functions[name] = function () {
      throw notBuilt(`${owner}.${name}`);
    };
  }
  return functions;
}

module.exports = { unbuilt };

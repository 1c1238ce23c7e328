'use strict';

// Stand-ins for the members that gyre does not have yet. Programs often import these without using
// them, so they exist, and throw when they are called.

const { notBuilt } = require('./errors');
const { words } = require('./words');

/**
 * A function or class that throws when it is used.
 * @param {string} name
 * @param {string} owner
 */
function unbuilt(name, owner) {
  function standIn() {
    throw notBuilt(`${owner}.${name}`);
  }
  return Object.defineProperty(standIn, 'name', { value: name });
}

/**
 * @param {string} names Separated by white space.
 * @param {string} owner
 */
function unbuiltMembers(names, owner) {
  return Object.fromEntries(words(names).map((name) => [name, unbuilt(name, owner)]));
}

module.exports = { unbuiltMembers };

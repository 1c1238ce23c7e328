'use strict';

// The resolve step: from a specifier to a URL.

const binding = require('native:module');

/** @typedef {import('./unit').Location} Location */

/**
 * By the folder of the importer, then by specifier. The language requires an import that has
 * worked to go on working, even when its file is gone.
 * @type {Map<string, Map<string, Location>>}
 */
const answers = new Map();

/** The imports of a module are located in a row, so the last importer's answers stay at hand. */
let lastParentURL = '';
/** @type {Map<string, Location>} */
let lastAnswers;

/** @param {string} parentURL */
function answersFor(parentURL) {
  if (parentURL !== lastParentURL) {
    const folder = parentURL.slice(0, parentURL.lastIndexOf('/') + 1);
    lastParentURL = parentURL;
    lastAnswers = answers.get(folder);
    if (lastAnswers === undefined) answers.set(folder, (lastAnswers = new Map()));
  }
  return lastAnswers;
}

/**
 * @param {string} specifier
 * @param {string} parentURL
 * @param {boolean} isMain
 * @returns {Location}
 */
function search(specifier, parentURL, isMain) {
  try {
    const found = binding.resolveImport(specifier, parentURL, isMain);
    return { url: found[0], file: found[1] };
  } catch (error) {
    throw require('./hints').explainResolveError(error, specifier, parentURL);
  }
}

/**
 * @param {string} specifier
 * @param {string} parentURL
 */
function locate(specifier, parentURL) {
  const known = answersFor(parentURL);
  let location = known.get(specifier);
  if (location === undefined)
    known.set(specifier, (location = search(specifier, parentURL, false)));
  return location;
}

/**
 * @param {string} specifier
 * @param {string} parentURL
 */
function locateMain(specifier, parentURL) {
  return search(specifier, parentURL, true);
}

module.exports = { locate, locateMain };

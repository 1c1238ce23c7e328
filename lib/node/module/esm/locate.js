'use strict';

// The resolve step: from a specifier to a URL.

const binding = require('native:module');
const { patchesForImport } = require('../patches');

/**
 * @typedef {import('./unit').Location} Location
 * @typedef {Map<string, Map<string, Location>>} Answers By a URL, then by specifier.
 */

/**
 * By importer. The language requires an import that has worked to go on working, even when its
 * file is gone.
 * @type {Answers}
 */
const settled = new Map();

/**
 * @param {Answers} answers
 * @param {string} url
 */
function answersAt(answers, url) {
  let known = answers.get(url);
  if (known === undefined) answers.set(url, (known = new Map()));
  return known;
}

/**
 * @param {string} specifier
 * @param {string} parentURL
 * @param {boolean} isMain
 * @returns {Location}
 */
function search(specifier, parentURL, isMain) {
  try {
    const found = binding.resolveImport(specifier, parentURL, isMain, patchesForImport());
    return { url: found[0], file: found[1] };
  } catch (error) {
    throw require('./hints').explainResolveError(
      /** @type {Error} */ (error),
      specifier,
      parentURL,
    );
  }
}

/**
 * A function that locates the imports of one module.
 * @param {string} parentURL
 * @param {Answers} [byFolder] Lets the modules of one folder share answers while a graph loads.
 */
function locatorFor(parentURL, byFolder) {
  const own = answersAt(settled, parentURL);
  const shared = byFolder && answersAt(byFolder, parentURL.slice(0, parentURL.lastIndexOf('/')));
  return (/** @type {string} */ specifier) => {
    let location = own.get(specifier) ?? shared?.get(specifier);
    if (location === undefined) {
      location = search(specifier, parentURL, false);
      shared?.set(specifier, location);
    }
    own.set(specifier, location);
    return location;
  };
}

/**
 * @param {string} specifier
 * @param {string} parentURL
 */
function locate(specifier, parentURL) {
  return locatorFor(parentURL)(specifier);
}

/**
 * @param {string} specifier
 * @param {string} parentURL
 */
function locateMain(specifier, parentURL) {
  return search(specifier, parentURL, true);
}

module.exports = { locate, locateMain, locatorFor, search };

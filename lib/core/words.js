'use strict';

/**
 * Splits a list of names at spaces and line breaks. A regular expression would overwrite the
 * program's `RegExp.$1` and its kin, whenever a file of the library happened to load.
 * @param {string} list
 */
function words(list) {
  return list
    .replaceAll('\n', ' ')
    .split(' ')
    .filter((word) => word !== '');
}

module.exports = { words };

'use strict';

/**
 * A module's `constants`, which cannot be changed, though more can be added.
 * @template {object} Listed
 * @param {Listed} listed
 * @param {object} unlisted These are not enumerable.
 * @returns {Readonly<Listed>}
 */
function fixedConstants(listed, unlisted) {
  const constants = {};
  for (const source of [listed, unlisted]) {
    for (const [name, value] of Object.entries(source)) {
      Object.defineProperty(constants, name, { value, enumerable: source === listed });
    }
  }
  return /** @type {Listed} */ (constants);
}

module.exports = { fixedConstants };

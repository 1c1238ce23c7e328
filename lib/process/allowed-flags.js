'use strict';

const { allowedInEnvironment } = require('native:options');

const flags = allowedInEnvironment();
const bareNames = new Set(flags.map((flag) => flag.replace(/^--?/, '')));

/** A set that cannot be changed, and that knows each flag by all its spellings. */
class EnvironmentFlags extends Set {
  constructor() {
    super();
    for (const flag of flags) super.add(flag);
  }

  /** @param {unknown} flag */
  has(flag) {
    if (typeof flag !== 'string') return false;
    const name = flag.replaceAll('_', '-');
    return name.startsWith('-') ? flags.includes(name.replace(/=.*/s, '')) : bareNames.has(name);
  }

  add() {
    return this;
  }

  delete() {
    return false;
  }

  clear() {}
}

module.exports = { allowedNodeEnvironmentFlags: Object.freeze(new EnvironmentFlags()) };

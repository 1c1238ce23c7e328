'use strict';

// The places where the rest of the library calls the inspector. Each is null until it is needed,
// so this is all of the inspector that other programs load.

const hooks = {
  /** @type {(() => void) | null} Called last thing before the main script or module runs. */
  beforeEntry: null,
  /** @type {(() => void) | null} Called before the process signals itself to end. */
  beforeSelfKill: null,
  /** @type {((global: object, name?: string, origin?: string) => void) | null} */
  onContext: null,
};

module.exports = { hooks };

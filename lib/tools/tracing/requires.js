'use strict';

const { channel } = require('../../node/diagnostics_channel');

/**
 * @param {(id: string, parent: string | undefined) => () => void} onStart Is told of each call of
 *   `require`, and returns what is to be told of its end.
 */
function aroundRequires(onStart) {
  const [start, end] = ['start', 'end'].map((it) => channel(`tracing:module.require:${it}`));
  /** @type {WeakMap<object, () => void>} */
  const endings = new WeakMap();
  start.subscribe((/** @type {{ id: string, parentFilename?: string }} */ call) =>
    endings.set(call, onStart(call.id, call.parentFilename)),
  );
  end.subscribe((/** @type {object} */ call) => endings.get(call)?.());
}

module.exports = { aroundRequires };

'use strict';

/**
 * The loader's tracing channels. `node:diagnostics_channel` opens them when it is loaded, since
 * nobody can subscribe before that.
 * @type {Record<'require' | 'import', import('../../node/diagnostics_channel/tracing').TracingChannel | undefined>}
 */
const channels = { require: undefined, import: undefined };

/** Watch mode and the debug log hear of each file before it loads. */
const observer = {
  /** @type {((filename: string) => void) | undefined} */
  onFile: undefined,

  /** @param {(filename: string) => void} listener */
  add(listener) {
    const earlier = observer.onFile;
    observer.onFile = (filename) => {
      earlier?.(filename);
      listener(filename);
    };
  },
};

module.exports = { channels, observer };

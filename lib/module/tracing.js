'use strict';

/**
 * The loader's tracing channels. `node:diagnostics_channel` opens them when it is loaded, since
 * nobody can subscribe before that.
 * @type {{ require: any, import: any }}
 */
const channels = { require: undefined, import: undefined };

module.exports = { channels };

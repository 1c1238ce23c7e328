'use strict';

// Where each module that programs can load is in the library.

/** The public modules that are in `tools/`. The rest are in `node/`, under their own names. */
const TOOLS = ['repl', 'test', 'test/reporters', 'trace_events'];

/**
 * @param {string} id Without `node:`.
 * @returns {unknown}
 */
function load(id) {
  if (id.startsWith('_http_')) return require(`../node/http/legacy/${id.slice('_http_'.length)}`);
  if (id.startsWith('_tls_')) return require('../node/tls/legacy').legacyModule(id);
  if (id === 'stream/web') return require('../web/streams');
  return require(`../${TOOLS.includes(id) ? 'tools' : 'node'}/${id}`);
}

module.exports = { load };

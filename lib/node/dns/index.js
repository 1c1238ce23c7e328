'use strict';

// `node:dns`. `lookup` asks the system on the thread pool. A `Resolver` asks name servers on the
// loop, as `crates/native/dns` describes.

const { ERR_MISSING_ARGS } = require('../../core/errors');
const { checkFunction } = require('../../core/errors/check');
const { withLength } = require('../../core/members');
const { codes } = require('./errors');
const system = require('./lookup');
const { ResolverBase, defineQueries, setServers, sharedFunctions } = require('./resolver');

/** @import { Done } from './operation' */

const kResultNames = Symbol.for('gyre.promisify.resultNames');

/** @type {(hostname: string | undefined, options: unknown, callback?: unknown) => object} */
function lookup(hostname, options, callback) {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  if (typeof options === 'object') checkFunction(callback, 'callback');
  const read = system.readLookupOptions(hostname, options);
  checkFunction(callback, 'callback');
  const start = system.lookupOperation(hostname, read);
  start((error, found) => {
    if (error) callback(error);
    else if (read.all) callback(null, found);
    else callback(null, found[0].address, found[0].family);
  });
  return {};
}
Object.defineProperty(lookup, kResultNames, { value: ['address', 'family'] });

/** @type {(address: string, port: unknown, callback: unknown) => object} */
function lookupService(address, port, callback) {
  if (arguments.length !== 3) throw ERR_MISSING_ARGS('address', 'port', 'callback');
  const start = system.lookupServiceOperation(address, port);
  checkFunction(callback, 'callback');
  start((error, names) =>
    error ? callback(error) : callback(null, names.hostname, names.service),
  );
  return {};
}
Object.defineProperty(lookupService, kResultNames, { value: ['hostname', 'service'] });

class Resolver extends ResolverBase {}

defineQueries(Resolver, (prepare, rest) => {
  const [options, callback] = rest.length > 1 ? rest : [undefined, rest[0]];
  const start = prepare(options);
  checkFunction(callback, 'callback');
  start(/** @type {Done<unknown>} */ (callback));
  return {};
});
withLength(Reflect.get(Resolver.prototype, 'resolve'), 3);

module.exports = {
  lookup,
  lookupService,
  Resolver,
  getDefaultResultOrder: system.getDefaultResultOrder,
  setDefaultResultOrder: system.setDefaultResultOrder,
  setServers,
  ...system.HINTS,
  ...codes,
  ...sharedFunctions(Resolver),
  get promises() {
    return require('./promises');
  },
};

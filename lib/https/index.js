'use strict';

// HTTP over TLS. Many packages make an agent as they load, so the client side is here already and
// fails only when it asks `tls` for a connection.

const { requireBuiltin } = require('../boot/builtins');
const { unbuiltMembers } = require('../boot/unbuilt');
const { Agent: HttpAgent } = require('../http/agent/agent');
const { mergeOptions, optionsOfUrl } = require('../http/client/options');
const { ClientRequest } = require('../http/client/request');
const { inherit } = require('../stream/legacy');

/** Requests share a socket only if they agree on all of these. */
const TLS_OPTIONS = `ca cert clientCertEngine ciphers key pfx rejectUnauthorized servername
  minVersion maxVersion secureProtocol crl honorCipherOrder ecdhCurve dhparam secureOptions
  sessionIdContext sigalgs privateKeyIdentifier privateKeyEngine`.split(/\s+/);

/**
 * @constructor
 * @this {any}
 * @param {any} [options]
 */
function Agent(options) {
  if (!(this instanceof Agent)) return new Agent(options);
  HttpAgent.call(this, { defaultPort: 443, protocol: 'https:', ...options });
}
inherit(Agent, HttpAgent);

/** @param {...any} args */
Agent.prototype.createConnection = function createConnection(...args) {
  return requireBuiltin('tls').connect(...args);
};

/** @param {any} [options] */
Agent.prototype.getName = function getName(options = {}) {
  const values = TLS_OPTIONS.map((name) => {
    const value = options[name];
    if (name === 'servername' && value === options.host) return '';
    // Certificates and keys may come as lists of objects, whose string forms are all alike.
    return value instanceof Object && !ArrayBuffer.isView(value) ? JSON.stringify(value) : value;
  });
  return [/** @type {any} */ (HttpAgent.prototype).getName.call(this, options), ...values].join(
    ':',
  );
};

/**
 * @param {...any} args A URL, options and a listener, each optional.
 * @returns {any}
 */
function request(...args) {
  const fromUrl = optionsOfUrl(args[0]);
  if (fromUrl !== undefined) args.shift();
  const options = mergeOptions(fromUrl, typeof args[0] === 'function' ? null : args.shift());
  options._defaultAgent = module.exports.globalAgent;
  return new ClientRequest(options, args[0]);
}

/** @param {...any} args */
function get(...args) {
  return request(...args).end();
}

module.exports = {
  Agent,
  globalAgent: new Agent({ keepAlive: true, scheduling: 'lifo', timeout: 5000 }),
  ...unbuiltMembers('Server createServer', 'https'),
  get,
  request,
};

'use strict';

// Answers the commands of the domains that are neither V8's nor written in Rust.

const { option } = require('../../core/options');
const seams = require('../../core/seams');
const { native } = require('./thread');

/**
 * @typedef {object} Domain
 * @property {Record<string, (session: number, params: never) => object | void>} COMMANDS By method.
 *   What one throws is its error, with the `protocolCode` that it has.
 * @property {(session: number) => void} forget
 */

const { parse, stringify } = JSON;

const METHOD_NOT_FOUND = -32601;
const INVALID_PARAMS = -32602;

/** @type {Set<Domain>} */
const used = new Set();

/** @type {(method: string) => Domain | undefined} */
function domainOf(method) {
  if (/^IO\.|^Network\.loadNetworkResource$/.test(method)) {
    return option('--experimental-inspector-network-resource') && require('./resources');
  }
  if (method.startsWith('Network.')) return require('./network/domain');
  if (method.startsWith('NodeTracing.')) return seams.tracingDomain();
  return option('--experimental-storage-inspection') && require('./storage');
}

/** @type {(session: number, method: string, params: unknown) => object} */
function perform(session, method, params) {
  const domain = domainOf(method);
  if (domain === undefined || !Object.hasOwn(domain.COMMANDS, method)) {
    return { error: { code: METHOD_NOT_FOUND, message: `'${method}' wasn't found` } };
  }
  used.add(domain);
  try {
    return { result: domain.COMMANDS[method](session, /** @type {never} */ (params ?? {})) ?? {} };
  } catch (error) {
    const { message, protocolCode } = /** @type {Error & { protocolCode?: number }} */ (error);
    return { error: { code: protocolCode ?? INVALID_PARAMS, message } };
  }
}

/** @type {(session: number, request: string) => void} */
function answer(session, request) {
  const { id, method, params } = parse(request);
  native.send(session, stringify({ id, ...perform(session, method, params) }));
}

/** @param {number} session It has disconnected. */
function forget(session) {
  for (const domain of used) domain.forget(session);
}

module.exports = { answer, forget };

'use strict';

// The table of algorithms, and how an argument names one.

const { isObject, toDomString } = require('../../core/webidl/convert');
const { missingMember } = require('../../core/webidl/converters');
const { runLater } = require('../../node/crypto/job');
const { notSupported, operationError } = require('./exceptions');

/** @import { Job } from '../../node/crypto/job' */
/** @import { Algorithm, Chosen, Params } from './types' */

/** @type {Map<string, Algorithm>} By name, and by name in lower case. */
const algorithms = new Map();

const noParams = () => ({});

/** @param {Algorithm} algorithm */
function register(algorithm) {
  if (algorithm.accepts.generateKey) algorithm.accepts.exportKey = noParams;
  if (algorithm.kind) algorithm.accepts.getPublicKey = noParams;
  algorithms.set(algorithm.name, algorithm).set(algorithm.name.toLowerCase(), algorithm);
}

/**
 * The files that register algorithms load when one is first asked for.
 * @param {string} name
 */
function find(name) {
  const known = algorithms.get(name);
  if (known !== undefined) return known;
  const lowerCase = name.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  require('./hashes');
  if (!algorithms.has(lowerCase)) require('./ciphers');
  if (!algorithms.has(lowerCase)) require('./public-key');
  return algorithms.get(lowerCase);
}

/** @type {(params: Params) => Chosen} */
const algorithmOf = ({ name }) => /** @type {Chosen} */ (find(name));

/** @type {(identifier: unknown, ...operations: string[]) => Params} For the first that it has. */
function normalize(identifier, ...operations) {
  const what = 'Failed to normalize algorithm: passed algorithm';
  const members = isObject(identifier) ? identifier : undefined;
  const given = members ? members.name : toDomString(identifier, what);
  if (given === undefined) throw missingMember(what, 'Algorithm', 'name');
  const name = toDomString(given, what);
  const algorithm = find(name);
  const operation = operations.find((it) => algorithm?.accepts[it] !== undefined);
  if (algorithm === undefined || operation === undefined)
    throw notSupported('Unrecognized algorithm name');
  const params = algorithm.accepts[operation](members, what);
  params.name = algorithm.name;
  return /** @type {Params & typeof params} */ (params);
}

/**
 * @template T
 * @param {Job<T>} job
 * @returns {Promise<T>}
 */
function perform(job) {
  return new Promise((resolve, reject) => {
    runLater(job, (/** @type {unknown} */ error, /** @type {T} */ value) => {
      if (error)
        reject(operationError('The operation failed for an operation-specific reason', error));
      else resolve(value);
    });
  });
}

module.exports = { algorithmOf, noParams, normalize, perform, register };

'use strict';

// The class of the global dispatcher. Programs that lack the `undici` package take it from there.

const { Dispatcher, callOrPromise } = require('./base');

/** @import { FetchProxies } from '../../../../node/http/agent/proxy-settings' */
/** @import * as undici from '../types' */

/**
 * @typedef {object} State
 * @property {undici.AgentOptions} options
 * @property {FetchProxies | undefined} proxies
 * @property {import('../pool').Pool | import('./delegates').Delegates | null} pool
 * @property {boolean} isClosed
 * @property {boolean} isDestroyed
 */

/** Not a private field, which `compose` and programs' own proxies would hide. */
const kState = Symbol('state');

const errors = () => require('../errors');

/** @param {undici.AgentOptions} options */
function faultIn({ factory, connect, maxOrigins = Infinity }) {
  if (factory !== undefined && typeof factory !== 'function') return 'factory must be a function.';
  if (connect != null && typeof connect !== 'function' && typeof connect !== 'object') {
    return 'connect must be a function or an object';
  }
  const isLimit = typeof maxOrigins === 'number' && maxOrigins > 0;
  return isLimit ? undefined : 'maxOrigins must be a number greater than 0';
}

/** @param {Agent} agent */
function poolOf(agent) {
  const state = agent[kState];
  return (state.pool ??= state.options.factory
    ? new (require('./delegates').Delegates)(agent, state.options)
    : new (require('../pool').Pool)(agent, state.options, state.proxies));
}

class Agent extends Dispatcher {
  /** @param {undici.AgentOptions} [options] */
  constructor(options = {}) {
    super();
    const fault = faultIn(options);
    if (fault !== undefined) throw errors().invalidArgument(fault);
    const { connect } = options;
    /** @type {State} */
    this[kState] = {
      options: { ...options, connect: typeof connect === 'object' ? { ...connect } : connect },
      proxies: undefined,
      pool: null,
      isClosed: false,
      isDestroyed: false,
    };
  }

  get closed() {
    return this[kState].isClosed;
  }

  get destroyed() {
    return this[kState].isDestroyed;
  }

  get stats() {
    return poolOf(this).stats;
  }

  get webSocketOptions() {
    const { maxFragments, maxPayloadSize } = this[kState].options.webSocket ?? {};
    return {
      maxFragments: maxFragments ?? 128 * 1024,
      maxPayloadSize: maxPayloadSize ?? 128 * 1024 * 1024,
    };
  }

  get eventSourceOptions() {
    const { MAX_STRING_LENGTH } = require('../../../../node/buffer').constants;
    return { maxEventSize: this[kState].options.eventSource?.maxEventSize ?? MAX_STRING_LENGTH };
  }

  /** @type {undici.Dispatch} */
  dispatch(options, handler) {
    if (typeof handler !== 'object' || handler === null) {
      throw errors().invalidArgument('handler must be an object');
    }
    try {
      if (typeof options !== 'object' || options === null) {
        throw errors().invalidArgument('opts must be an object.');
      }
      if (this.destroyed) throw errors().destroyed();
      if (this.closed) throw errors().closed();
      const origin = /** @type {unknown} */ (options.origin);
      if (!origin || (typeof origin !== 'string' && typeof origin !== 'object')) {
        throw errors().invalidArgument('opts.origin must be a non-empty string or URL.');
      }
      return poolOf(this).dispatch(options, handler);
    } catch (error) {
      if (typeof handler.onResponseError !== 'function') throw error;
      handler.onResponseError(null, error);
      return false;
    }
  }

  /** @param {undici.Callback} [callback] */
  close(callback) {
    const state = this[kState];
    return callOrPromise(callback, (done) => {
      const error = state.isDestroyed ? errors().destroyed() : null;
      state.isClosed ||= error === null;
      poolOf(this).close(() => {
        state.isDestroyed = true;
        done(error, null);
      });
    });
  }

  /**
   * @param {unknown} [error] Or the callback.
   * @param {undici.Callback} [callback]
   * @returns {Promise<unknown> | void}
   */
  destroy(error, callback) {
    if (typeof error === 'function') {
      return this.destroy(null, /** @type {undici.Callback} */ (error));
    }
    return callOrPromise(callback, (done) => {
      this[kState].isDestroyed = true;
      poolOf(this).destroy(error ?? errors().destroyed(), () => done(null, null));
    });
  }
}

/**
 * @param {Agent} agent One that has not been used yet.
 * @param {FetchProxies} proxies
 */
function followProxies(agent, proxies) {
  agent[kState].proxies = proxies;
}

module.exports = { Agent, followProxies, poolOf };

'use strict';

// What every dispatcher builds on its `dispatch` method, as the `undici` package documents it.

const EventEmitter = require('../../../../core/events');

/** @import * as undici from '../types' */

const calls = () => require('./calls');

class Dispatcher extends EventEmitter {
  /** @type {undici.Dispatch} */
  dispatch(_options, _handler) {
    throw new Error('not implemented');
  }

  /**
   * The new dispatcher shares all but `dispatch` with this one. The last interceptor is called first.
   * @param {(undici.Interceptor | undici.Interceptor[] | null | undefined)[]} interceptors
   * @returns {this}
   */
  compose(...interceptors) {
    let dispatch = this.dispatch.bind(this);
    for (const intercept of interceptors.flat()) {
      if (intercept == null) continue;
      if (typeof intercept !== 'function') {
        throw new TypeError(`invalid interceptor, expected function received ${typeof intercept}`);
      }
      dispatch = intercept(dispatch);
      if (typeof dispatch !== 'function' || dispatch.length !== 2) {
        throw new TypeError('invalid interceptor');
      }
    }
    return new Proxy(this, {
      get: (target, key) => (key === 'dispatch' ? dispatch : Reflect.get(target, key)),
    });
  }

  /**
   * @param {undici.CallOptions} options
   * @param {undici.Callback} [callback]
   */
  request(options, callback) {
    return calls().request(this, options, callback);
  }

  /**
   * @param {undici.CallOptions} options
   * @param {(response: object) => unknown} factory
   * @param {undici.Callback} [callback]
   */
  stream(options, factory, callback) {
    return calls().stream(this, options, factory, callback);
  }

  /**
   * @param {undici.CallOptions} options
   * @param {(response: object) => unknown} handler
   */
  pipeline(options, handler) {
    return require('./pipeline').pipeline(this, options, handler);
  }

  /**
   * @param {undici.CallOptions} options
   * @param {undici.Callback} [callback]
   */
  upgrade(options, callback) {
    return calls().upgrade(this, options, callback);
  }

  /**
   * @param {undici.CallOptions} options
   * @param {undici.Callback} [callback]
   */
  connect(options, callback) {
    return calls().connect(this, options, callback);
  }
}

/**
 * Runs `work` with the callback, or for a promise if there is none.
 * @param {undici.Callback | undefined} callback
 * @param {(done: undici.Callback) => void} work
 * @returns {Promise<unknown> | void}
 */
function callOrPromise(callback, work) {
  if (typeof callback === 'function') return work(callback);
  if (callback !== undefined) throw require('../errors').invalidArgument('invalid callback');
  return new Promise((resolve, reject) =>
    work((error, result) => (error ? reject(error) : resolve(result))),
  );
}

module.exports = { Dispatcher, callOrPromise };

'use strict';

// A dispatcher as the `undici` package's versions before 8 expect it. Their handlers take no
// controller, and know nothing of HTTP/2.

const { Dispatcher } = require('./base');

/** @import * as undici from '../types' */

/**
 * @param {undici.Handler | undici.LegacyHandler} given
 * @returns {undici.Handler} It has the older methods too, for interceptors of either kind.
 */
function withController(given) {
  if (typeof given !== 'object' || given === null || given.onRequestStart) return given;
  const { buffersOf } = require('../fields');
  const handler = /** @type {undici.LegacyHandler} */ (given);
  /** @type {undici.Handler & Omit<undici.LegacyHandler, 'onRequestStart'>} */
  const both = {
    onRequestStart: (it, context) => handler.onConnect?.((why) => it.abort(why), context),
    onRequestUpgrade: (it, status, headers, socket) =>
      handler.onUpgrade?.(status, buffersOf(it.rawHeaders ?? headers), socket),
    onResponseStart(it, status, headers, text) {
      const raw = buffersOf(it.rawHeaders ?? headers);
      if (handler.onHeaders?.(status, raw, () => it.resume(), text) === false) it.pause();
    },
    onResponseData: (it, chunk) => handler.onData?.(chunk) === false && it.pause(),
    onResponseEnd: (it, trailers) => handler.onComplete?.(buffersOf(it.rawTrailers ?? trailers)),
    onResponseError: (_, error) => handler.onError(error),
    onResponseStarted: () => handler.onResponseStarted?.(),
    onRequestSent: () => handler.onRequestSent?.(),
    onBodySent: handler.onBodySent?.bind(handler),
    onConnect: handler.onConnect?.bind(handler),
    onUpgrade: handler.onUpgrade?.bind(handler),
    onHeaders: handler.onHeaders?.bind(handler),
    onData: handler.onData?.bind(handler),
    onComplete: handler.onComplete?.bind(handler),
    onError: (error) => handler.onError(error),
  };
  return both;
}

const kInner = Symbol('inner');

class LegacyDispatcher extends Dispatcher {
  /** @param {undici.Dispatcher} inner */
  constructor(inner) {
    super();
    this[kInner] = inner;
  }

  /** @type {undici.Dispatch} */
  dispatch(options, handler) {
    return this[kInner].dispatch({ ...options, allowH2: false }, withController(handler));
  }

  /**
   * @param {Parameters<Dispatcher['compose']>} interceptors
   * @returns {this}
   */
  compose(...interceptors) {
    /** @type {undici.Interceptor} */
    const adapt = (dispatch) => (options, handler) => dispatch(options, withController(handler));
    return super.compose(...interceptors, adapt);
  }

  get webSocketOptions() {
    return this[kInner].webSocketOptions;
  }

  get eventSourceOptions() {
    return this[kInner].eventSourceOptions;
  }

  /** @param {unknown[]} args */
  close(...args) {
    return Reflect.apply(/** @type {Function} */ (this[kInner].close), this[kInner], args);
  }

  /** @param {unknown[]} args */
  destroy(...args) {
    return Reflect.apply(/** @type {Function} */ (this[kInner].destroy), this[kInner], args);
  }
}

module.exports = { LegacyDispatcher };

'use strict';

// In place of the pool of an agent that has a `factory`: the dispatchers that it made, by origin.

const { dispatch } = require('../dispatcher');
const errors = require('../errors');

/** @import { Handler, Order } from '../index' */
/** @import * as undici from '../types' */

const EVENTS = ['connect', 'disconnect', 'connectionError', 'drain'];

class Delegates {
  /** @type {Map<string, undici.Delegate>} */
  #byOrigin = new Map();
  #agent;
  #options;

  /**
   * @param {import('./agent').Agent} agent
   * @param {undici.AgentOptions} options
   */
  constructor(agent, options) {
    this.#agent = agent;
    this.#options = options;
  }

  /**
   * @param {Order} order
   * @param {Handler} handler
   */
  start(order, handler) {
    return dispatch(this.#agent, order, handler);
  }

  /**
   * @param {undici.DispatchOptions} options
   * @param {undici.Handler} handler
   */
  dispatch(options, handler) {
    const delegate = this.#byOrigin.get(`${options.origin}`) ?? this.#make(options.origin);
    return delegate.dispatch(options, handler);
  }

  /** @param {undici.DispatchOptions['origin']} origin */
  #make(origin) {
    const { factory, ...options } = this.#options;
    if (this.#byOrigin.size >= (options.maxOrigins ?? Infinity)) throw errors.maxOriginsReached();
    const delegate = /** @type {NonNullable<typeof factory>} */ (factory)(origin, options);
    const key = `${origin}`;
    const agent = this.#agent;
    let connections = 0;
    for (const event of EVENTS) {
      /** @type {(url: unknown, targets: unknown[], ...rest: unknown[]) => void} */
      const forward = (url, targets, ...rest) => {
        if (event === 'connect') connections++;
        if (event === 'disconnect') connections--;
        if (connections === 0 && event !== 'drain') this.#release(key, delegate);
        agent.emit(event, url, [agent, ...targets], ...rest);
      };
      delegate.on(event, forward);
    }
    this.#byOrigin.set(key, delegate);
    return delegate;
  }

  /**
   * @param {string} key
   * @param {undici.Delegate} delegate It has no connection.
   */
  #release(key, delegate) {
    if (this.#byOrigin.get(key) !== delegate || delegate.stats?.size) return;
    this.#byOrigin.delete(key);
    Promise.allSettled([delegate.close()]);
  }

  /** @param {() => void} done */
  close(done) {
    this.#endEach((delegate) => delegate.close(), done);
  }

  /**
   * @param {unknown} error
   * @param {() => void} done
   */
  destroy(error, done) {
    this.#endEach((delegate) => delegate.destroy(error), done);
  }

  /**
   * @param {(delegate: undici.Delegate) => unknown} end
   * @param {() => void} done
   */
  #endEach(end, done) {
    Promise.allSettled([...this.#byOrigin.values()].map(end)).then(() => {
      this.#byOrigin.clear();
      done();
    });
  }

  get stats() {
    const entries = [...this.#byOrigin].map(([origin, { stats }]) => [origin, stats]);
    return Object.fromEntries(entries.filter(([, stats]) => stats));
  }
}

module.exports = { Delegates };

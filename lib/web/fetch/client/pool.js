'use strict';

// The routes of one agent. A route lasts as long as it has a connection or a request.

const { ownTick } = require('../../../core/ticks');
const { processVariable } = require('../../../node/http/agent/proxy-settings');
const { Exchange } = require('./exchange');
const { Route } = require('./route');
const { settingsFrom } = require('./settings');

/** @import { FetchProxies } from '../../../node/http/agent/proxy-settings' */
/** @import { Agent } from './dispatchers/agent' */
/** @import { Handler, Order } from './index' */
/** @import * as undici from './types' */

const errors = () => require('./errors');

/**
 * @param {Order['url']} url
 * @param {FetchProxies} proxies
 * @param {string} exemptions
 */
function proxyOf(url, proxies, exemptions) {
  // Unlike `https.request`, `fetch` falls back on `HTTP_PROXY`.
  const address = (url.protocol === 'https:' && proxies.https) || proxies.http;
  const exempts = require('../../../node/http/agent/no-proxy').fetchExemptions(exemptions);
  return require('../../../node/http/agent/proxy').proxyAt(address, exempts);
}

class Pool {
  /** @type {Map<string, Route>} */
  #routes = new Map();
  /** @type {import('./settings').Settings | undefined} */
  #settings;
  #options;
  #proxies;
  /** @type {(() => void)[]} Who waits for the last connection to close. */
  #closers = [];
  /** No request is taken any more. */
  isClosed = false;
  /** @type {{ error: unknown } | null} Set by `destroy`. */
  failure = null;

  /**
   * @param {Agent} agent
   * @param {undici.AgentOptions} options
   * @param {FetchProxies} [proxies]
   */
  constructor(agent, options, proxies) {
    this.agent = agent;
    this.#options = options;
    this.#proxies = proxies;
  }

  /** As in Node, a bad option fails each request, and not the agent's constructor. */
  get settings() {
    return (this.#settings ??= settingsFrom(this.#options));
  }

  /**
   * @param {Order} order
   * @param {Handler} handler
   */
  start(order, handler) {
    if (this.isClosed) throw this.agent.destroyed ? errors().destroyed() : errors().closed();
    const route = this.#routeFor(order);
    const exchange = new Exchange(order, handler, route);
    route.carry(exchange);
    return exchange;
  }

  /**
   * @param {undici.DispatchOptions} options
   * @param {undici.Handler} handler
   * @returns {boolean} Whether there is room for more requests.
   */
  dispatch(options, handler) {
    return require('./dispatchers/controller').serve(this, options, handler);
  }

  /** @param {Exchange} exchange Its route may have ended meanwhile. */
  retry(exchange) {
    const { key } = exchange.route;
    if (!this.#routes.has(key)) this.#routes.set(key, exchange.route);
    exchange.route = /** @type {Route} */ (this.#routes.get(key));
    exchange.route.enqueue(exchange);
  }

  /** @param {Order} order */
  #routeFor({ url, method, upgrade, particulars }) {
    const proxies = this.#proxies;
    const exemptions = (proxies && (proxies.exemptions ?? processVariable('no_proxy'))) ?? '';
    const servername = particulars?.servername;
    const isHttp1Only =
      (upgrade !== '' || method === 'CONNECT' || particulars?.allowH2 === false) &&
      (url.protocol === 'https:' || this.settings.http2.useH2c);
    const isUsual = exemptions === '' && servername === undefined && !isHttp1Only;
    const key = isUsual ? url.origin : `${url.origin} ${servername} ${isHttp1Only} ${exemptions}`;
    let route = this.#routes.get(key);
    if (route === undefined) {
      this.#checkRoomFor(url.origin);
      const proxy = proxies && proxyOf(url, proxies, exemptions);
      route = new Route(this, key, url, { proxy, servername, isHttp1Only });
      this.#routes.set(key, route);
      // The request may turn out to be invalid, and leave the route unused.
      route.review();
    }
    return route;
  }

  /** @param {string} origin */
  #checkRoomFor(origin) {
    const { maxOrigins } = this.settings;
    if (this.#routes.size < maxOrigins) return;
    const origins = new Set([...this.#routes.values()].map((route) => route.origin));
    if (origins.add(origin).size > maxOrigins) throw errors().maxOriginsReached();
  }

  /** @param {Route} route */
  forget(route) {
    if (this.#routes.get(route.key) === route) this.#routes.delete(route.key);
    this.#tellClosers();
  }

  #tellClosers() {
    if (this.#routes.size === 0) for (const closer of this.#closers.splice(0)) ownTick(closer);
  }

  /** @param {() => void} done Called when the requests in hand are over. */
  close(done) {
    this.isClosed = true;
    this.#closers.push(done);
    for (const route of this.#routes.values()) route.review();
    this.#tellClosers();
  }

  /**
   * @param {unknown} error
   * @param {() => void} done
   */
  destroy(error, done) {
    this.failure ??= { error };
    this.close(done);
  }

  get stats() {
    return require('./stats').statsOf(this.#routes.values());
  }
}

module.exports = { Pool };

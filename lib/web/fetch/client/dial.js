'use strict';

// An attempt to connect along a route, on behalf of one exchange.

const { within } = require('../../../core/callback-scope/within');
const { ownTick } = require('../../../core/ticks');
const { unrefTimeout } = require('../../../core/timers/internal');
const { LONGEST } = require('../../../core/timers/timeout');
const channels = require('./channels');

/** @import { Socket } from '../../../node/net/types' */
/** @import { Exchange } from './exchange' */
/** @import { Route } from './route' */

class Dial {
  /** @type {{ destroy?: () => unknown } | void} The socket, or the request for a tunnel. */
  #attempt = undefined;
  /** @type {import('../../../core/timers/timeout').Timeout | undefined} */
  #timer;
  #isStarting = true;

  /**
   * @param {Route} route
   * @param {Exchange} exchange
   */
  constructor(route, exchange) {
    this.route = route;
    /** @type {Exchange | null} Null once the attempt is over. */
    this.exchange = exchange;
    exchange.carrier = this;
  }

  start() {
    const { route } = this;
    const { connectTimeout } = route.settings;
    if (connectTimeout > 0) {
      this.#timer = unrefTimeout(() => this.#timeOut(), Math.min(connectTimeout, LONGEST));
    }
    this.#publish(channels.beforeConnect, undefined, {});
    try {
      if (this.exchange !== null) this.#connect();
    } catch (error) {
      this.#finish(error);
    }
    this.#isStarting = false;
  }

  #connect() {
    const { route } = this;
    const { proxy, target } = route;
    const { connector } = route.settings;
    const finish = this.#finish.bind(this);
    if (proxy === undefined) {
      this.#attempt = connector({ ...target }, finish);
    } else if (route.isSecure) {
      const peer = { host: target.hostname, port: route.port };
      const { openTunnel } = require('../../../node/https/tunnel');
      this.#attempt = openTunnel(proxy, peer, (error, tunnel) => {
        const httpSocket = /** @type {Socket} */ (tunnel);
        if (error) return finish(error);
        this.#publishTunnel(httpSocket, proxy.href);
        this.#attempt = httpSocket;
        try {
          this.#attempt = connector({ ...target, httpSocket }, finish);
        } catch (thrown) {
          finish(thrown);
        }
      });
    } else {
      const protocol = proxy.isSecure ? 'https:' : 'http:';
      const address = { protocol, hostname: proxy.host, port: `${proxy.port}` };
      this.#attempt = connector({ ...target, ...address, allowH2: false }, finish);
    }
  }

  /**
   * @param {unknown} error
   * @param {Socket | null} [socket]
   * @returns {void}
   */
  #finish(error, socket) {
    const { exchange, route } = this;
    if (this.#isStarting) return ownTick(() => this.#finish(error, socket));
    if (exchange === null) return void socket?.on('error', () => {}).destroy();
    if (error || !socket) return this.fail(error);
    const { alpnProtocol } = /** @type {{ alpnProtocol?: string }} */ (socket);
    const isHttp2 = alpnProtocol === 'h2' || route.isCleartextHttp2;
    /** @type {ReturnType<Route['adopt']>} */
    let carrier;
    try {
      carrier = route.adopt(this, socket, isHttp2);
    } catch (thrown) {
      // A setting has turned out to be out of range.
      this.#attempt = socket;
      return this.fail(thrown);
    }
    this.#end();
    exchange.carrier = carrier;
    within(exchange.context, () => {
      this.#publish(channels.connected, isHttp2 ? 'h2' : 'h1', { socket });
      // A subscriber may have aborted it.
      if (exchange.carrier === carrier) carrier.carry(exchange);
    });
  }

  #timeOut() {
    const { target, port, settings } = this.route;
    const attempt = `attempted address: ${target.hostname}:${port}`;
    const message = `Connect Timeout Error (${attempt}, timeout: ${settings.connectTimeout}ms)`;
    this.fail(require('./errors').connectTimeout(message));
  }

  /** @param {unknown} error */
  fail(error) {
    const { exchange, route } = this;
    if (exchange === null) return;
    // Those who wait for this attempt would otherwise fail one after another.
    route.expectsHttp2 = false;
    this.drop();
    this.#publish(channels.connectError, undefined, { error });
    route.tell('connectionError', () => error);
    exchange.onError(error);
  }

  drop() {
    this.#end();
    this.#attempt?.destroy?.();
    this.route.forget(this);
  }

  #end() {
    this.exchange = null;
    this.#timer?.close();
  }

  /**
   * @param {import('../../../node/diagnostics_channel/channel').Channel} channel
   * @param {string | undefined} version
   * @param {object} details
   */
  #publish(channel, version, details) {
    if (!channel.hasSubscribers) return;
    const { host, hostname, protocol, port, servername, localAddress } = this.route.target;
    const connectParams = { host, hostname, protocol, port, version, servername, localAddress };
    channel.publish({ connectParams, connector: this.route.settings.connector, ...details });
  }

  /**
   * @param {Socket} socket
   * @param {string} proxyHref
   */
  #publishTunnel(socket, proxyHref) {
    if (!channels.proxyConnected.hasSubscribers) return;
    const { origin, port } = new (require('../../../node/url/url').URL)(proxyHref);
    const { host, port: givenPort } = this.route.target;
    const path = givenPort === '' ? `${host}:${this.route.port}` : host;
    const connectParams = { origin, port, path, headers: { host } };
    channels.proxyConnected.publish({ socket, connectParams });
  }
}

module.exports = { Dial };

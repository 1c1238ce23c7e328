'use strict';

// TLS to an origin, inside a tunnel that a proxy opens on `CONNECT`.

const { URL } = require('../../url/url');
const { aborted } = require('./errors');
const { Exchange } = require('./exchange');
const { Route, credentialsFor } = require('./route');

/**
 * @param {Route} route
 * @param {import('./route').Dialed} done
 * @returns {() => void} Gives up.
 */
function dialThrough(route, done) {
  const { proxy, authority } = route;
  const host = proxy.host.includes(':') ? `[${proxy.host}]` : proxy.host;
  const url = new URL(`${proxy.isSecure ? 'https' : 'http'}://${host}:${proxy.port}`);
  const toProxy = new Route(url);
  toProxy.fixedFields = `host: ${authority}\r\n${credentialsFor(proxy)}`;

  let stop = () => exchange.abort();
  const exchange = new Exchange(
    { url, method: 'CONNECT', fields: [], body: null, upgrade: '' },
    {
      onHead: (status) => done(aborted(`Proxy response (${status}) !== 200 when HTTP Tunneling`)),
      onError: done,
      onUpgrade(_, socket) {
        stop = route.connect(route, socket, done);
      },
    },
  );
  exchange.message.path = authority;
  toProxy.carry(exchange);
  return () => stop();
}

module.exports = { dialThrough };

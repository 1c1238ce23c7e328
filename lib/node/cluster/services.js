'use strict';

// The sockets that the primary holds for its workers. A worker is known here by its line.

const { ERRNO } = require('../../core/errors/system');
const { Queue } = require('../../core/queue');
const { clearTimeout, setImmediate, setTimeout } = require('../../core/timers/internal');

/**
 * @import { Timeout } from '../../core/timers/timeout'
 * @import { ListenerHandle } from '../net/listener-handle'
 * @import { StreamHandle } from '../net/stream-handle'
 * @import { AddressInfo, Server } from '../net/types'
 * @import { Line } from './base'
 * @typedef {import('./types').Received<'queryServer'>} Query
 */

/** How long a worker is passed over that is at its `maxConnections`, or out of descriptors. */
const REST_MILLIS = 10;
const DEFAULT_BACKLOG = 511;

/** @type {Map<number, Service>} */
const services = new Map();
let lastId = 0;
/** @type {WeakSet<Line>} Workers that are dealt no connection for now. */
const withheld = new WeakSet();
/** Milliseconds that a socket stays open for the successor of a worker that was its last user. */
let holdMillis = 0;
let isAccepting = true;

/** One socket, which workers use through their own copies of it. */
class Service {
  id = ++lastId;
  /** @type {Set<Line>} */
  users = new Set();
  /** @type {ListenerHandle | { fd: number, close(): void } | null} */
  handle = null;
  /** @type {unknown} What the first worker's server shares with the others, such as ticket keys. */
  data;
  /** @type {Timeout | undefined} */
  #expiry;

  /** @param {string} key */
  constructor(key) {
    this.key = key;
    services.set(this.id, this);
  }

  /**
   * @param {Line} line
   * @param {Query} query
   */
  join(line, query) {
    const isUdp = query.protocol === 'udp';
    const bound =
      this.handle ??
      (isUdp
        ? require('../dgram/internal').bindDescriptor(
            /** @type {import('../dgram/internal').BindRequest} */ (query.endpoint),
          )
        : require('../net/listen').bindEndpoint(query.endpoint)[0]);
    if (typeof bound === 'number') {
      this.close();
      return line.reply(query, { errno: bound });
    }
    this.handle = bound;
    this.users.add(line);
    const { BareDescriptor } = require('../child_process/handles');
    const answer = { id: this.id, data: this.data };
    line.reply(query, answer, isUdp ? new BareDescriptor(bound.fd) : bound, () => {
      this.leave(line, 0);
      line.reply(query, { errno: ERRNO.EMFILE });
    });
  }

  /**
   * @param {Line} line
   * @param {number} hold Milliseconds to wait for another user.
   */
  leave(line, hold) {
    if (!this.users.delete(line) || this.users.size > 0) return;
    clearTimeout(this.#expiry);
    if (hold === 0) this.close();
    else this.#expiry = setTimeout(() => this.users.size === 0 && this.close(), hold);
  }

  close() {
    services.delete(this.id);
    this.handle?.close();
  }
}

/** A socket on which the primary accepts, and deals the connections to the workers in turn. */
class Dealer extends Service {
  /** @type {[Line, Query][]} Those who wait for the socket to listen. */
  #applicants = [];
  /** @type {Set<Line>} Workers with no connection on its way to them, the longest idle first. */
  #idle = new Set();
  /** @type {Queue<StreamHandle>} */
  #connections = new Queue();
  /** Set by the first `join`, which follows the constructor at once. */
  #server = /** @type {Server} */ (/** @type {unknown} */ (undefined));
  /** @type {AddressInfo | undefined} */
  #sockname;
  #backlog = DEFAULT_BACKLOG;
  #acceptedCount = 0;
  /** @type {(() => void) | undefined} */
  #onDealt;

  /**
   * @param {Line} line
   * @param {Query} query
   */
  join(line, query) {
    this.users.add(line);
    if (this.handle) return this.#admit(line, query);
    this.#applicants.push([line, query]);
    this.#server ??= this.#listen(query);
  }

  /** @param {Query} query */
  #listen({ endpoint, backlog }) {
    const { address: host, mode = 0, ...rest } = endpoint;
    const access = { readableAll: (mode & 0o444) !== 0, writableAll: (mode & 0o222) !== 0 };
    const server = require('../net').createServer();
    if (backlog !== undefined && backlog > 0) this.#backlog = backlog;
    server.on('error', (/** @type {{ errno: number }} */ { errno }) => {
      this.close();
      for (const [line, query] of this.#applicants) line.reply(query, { errno });
    });
    return server.listen({ ...rest, ...access, host, backlog }, () => {
      const handle = (this.handle = /** @type {ListenerHandle} */ (server._handle));
      if (handle.isTcp) this.#sockname = /** @type {AddressInfo} */ (server.address());
      // After a failed accept, the listener rests and tries again by itself.
      handle.onconnection = (errno, connection) => {
        if (errno) return;
        this.#acceptedCount++;
        this.#connections.push(/** @type {StreamHandle} */ (connection));
        this.#deal();
      };
      for (const [line, query] of this.#applicants.splice(0)) this.#admit(line, query);
    });
  }

  /**
   * @param {Line} line
   * @param {Query} query
   */
  #admit(line, query) {
    line.reply(query, { id: this.id, sockname: this.#sockname, data: this.data });
    this.offer(line);
  }

  /** @param {Line} line */
  offer(line) {
    if (this.users.has(line) && !withheld.has(line)) this.#idle.add(line);
    this.#deal();
  }

  #deal() {
    for (const line of this.#idle) {
      if (this.#connections.size === 0) break;
      this.#idle.delete(line);
      this.#hand(this.#connections.shift(), line);
    }
    if (this.#connections.size === 0) this.#onDealt?.();
  }

  /**
   * A worker replies before it reads, so a connection that got no reply is still whole.
   * @param {StreamHandle} connection
   * @param {Line} line
   */
  #hand(connection, line) {
    line.send({ act: 'newconn', id: this.id }, connection, ({ accepted, lost }) => {
      if (accepted || !services.has(this.id)) connection.close();
      else this.#connections.unshift(connection);
      if (accepted) return this.offer(line);
      if (!lost) setTimeout(() => this.offer(line), REST_MILLIS).unref();
      this.#deal();
    });
  }

  /**
   * @param {Line} line
   * @param {number} hold
   */
  leave(line, hold) {
    this.#idle.delete(line);
    super.leave(line, hold);
  }

  /** Closing resets the connections that wait in the kernel's queue, so they are taken first. */
  async stopAccepting() {
    const nextTurn = () => new Promise((wake) => setImmediate(wake));
    await nextTurn();
    const enough = this.#acceptedCount + this.#backlog;
    for (let before = -1; before < this.#acceptedCount && this.#acceptedCount <= enough;) {
      before = this.#acceptedCount;
      await nextTurn();
    }
    this.#server.close();
  }

  /** Waits until each connection is on its way to a worker. */
  allDealt() {
    return new Promise((resolve) => {
      this.#onDealt = () => resolve(true);
      this.#deal();
    });
  }

  close() {
    services.delete(this.id);
    this.#server.close();
    while (this.#connections.size > 0) this.#connections.shift().close();
    this.#onDealt?.();
  }
}

/**
 * A socket's path may be only about a hundred bytes long.
 * @param {string} path
 */
function shortest(path) {
  const relative = `./${require('../path').relative('.', path)}`;
  return relative.length < path.length ? relative : path;
}

/**
 * Workers that ask for the same endpoint share a socket, even on port 0. One that asks a second
 * time means a second socket.
 * @param {Line} line
 * @param {Query} query
 * @param {boolean} roundRobin
 */
function serve(line, query, roundRobin) {
  const { type, address, port, path, fd } = query.endpoint;
  const key = JSON.stringify([query.protocol, type, address, port, path, fd]);
  if (path?.startsWith('/')) query.endpoint.path = shortest(path);
  const known = services.values().find((each) => each.key === key && !each.users.has(line));
  if (known === undefined && !isAccepting) return;
  const Kind = roundRobin && query.protocol === 'tcp' ? Dealer : Service;
  const service = known ?? new Kind(key);
  service.data ??= query.data;
  service.join(line, query);
}

/**
 * @param {Line} line
 * @param {number} [id] Without it, the worker leaves every service.
 */
function withdraw(line, id) {
  if (id !== undefined) services.get(id)?.leave(line, 0);
  else for (const service of services.values()) service.leave(line, holdMillis);
}

const listDealers = () => [...services.values()].filter((each) => each instanceof Dealer);

/** @param {number} millis */
function holdSocketsFor(millis) {
  holdMillis = millis;
}

/**
 * @param {Line} line Of a worker that has not listened yet, if it is to be withheld.
 * @param {boolean} isWithheld
 */
function setWithheld(line, isWithheld) {
  if (isWithheld) withheld.add(line);
  else if (withheld.delete(line)) for (const dealer of listDealers()) dealer.offer(line);
}

/** @param {Line} line */
function countSockets(line) {
  return [...services.values()].filter((service) => service.users.has(line)).length;
}

/** Closes the listening sockets. The connections that they have taken are still dealt. */
function stopAccepting() {
  isAccepting = false;
  const dealers = listDealers();
  const closed = Promise.all(dealers.map((dealer) => dealer.stopAccepting()));
  const dealt = closed.then(() => Promise.all(dealers.map((dealer) => dealer.allDealt())));
  return { closed, dealt };
}

module.exports = { countSockets, holdSocketsFor, serve, setWithheld, stopAccepting, withdraw };

'use strict';

// `server.listen`: from its many argument forms to a listening handle.

const { channel } = require('../diagnostics_channel/channel');
const { ERR_INVALID_ARG_VALUE } = require('../../core/errors');
const { checkAbortSignal, checkPort } = require('../../core/errors/check');
const { ERRNO, listenError } = require('../../core/errors/system');
const { nextTick } = require('../../core/ticks');
const { isPath, normalizeArguments } = require('./arguments');
const { ERR_SERVER_ALREADY_LISTEN } = require('./errors');
const { causedBy } = require('./handle');
const { isIP } = require('../../core/ip');
const { ListenerHandle } = require('./listener-handle');
const { kAdopt } = require('./symbols');

/** @import { Endpoint } from './listener-handle' */
/** @import { AbortSignal } from '../../core/events/abort' */
/** @import { BoundSocket } from './bound-socket' */
/** @import { Listener, ListenOptions, LookupAddress, OnConnection, Server } from './types' */

/**
 * Gets a handle from elsewhere, as a cluster worker does from its primary. `done` takes it, or an
 * errno.
 * @typedef {(server: Server, endpoint: Endpoint, backlog: number | undefined, done: (handle: Listener | number) => void) => void} Source
 */

const READABLE_BY_ALL = 0o444;
const WRITABLE_BY_ALL = 0o222;

const started = channel('tracing:net.server.listen:asyncStart');
const ended = channel('tracing:net.server.listen:asyncEnd');
const failed = channel('tracing:net.server.listen:error');

/** @type {Source | undefined} */
let sharedSource;

/** @param {Source} source Serves every later `listen` that is not exclusive. */
function shareListenersThrough(source) {
  sharedSource = source;
}

/**
 * What the arguments of `_listen2` have no room for.
 * @type {WeakMap<Server, { opening: Opening, endpoint: Endpoint, handle?: Listener }>}
 */
const underWay = new WeakMap();

/** One call of `listen`. */
class Opening {
  /**
   * @param {Server} server
   * @param {OnConnection} onConnection
   * @param {number | undefined} backlog
   * @param {boolean} exclusive
   */
  constructor(server, onConnection, backlog, exclusive) {
    this.server = server;
    this.id = ++server._listeningId;
    this.onConnection = onConnection;
    this.backlog = backlog;
    this.exclusive = exclusive;
  }

  /** False after the server was closed or told to listen again. */
  get isWanted() {
    return this.server._listeningId === this.id;
  }

  /**
   * @param {string} host
   * @param {Endpoint} endpoint
   */
  resolve(host, endpoint) {
    /** @type {(error: Error | null, found: Pick<LookupAddress, 'address'>[]) => void} */
    const onAnswer = (error, found) => {
      if (!this.isWanted) return;
      if (error) return void this.server.emit('error', error);
      // A link-local address cannot be bound without naming its interface.
      const { address } = found.find((each) => !/^fe[89ab].:/i.test(each.address)) ?? found[0];
      this.acquire({ ...endpoint, address });
    };
    if (typeof host === 'string' && isIP(host)) nextTick(onAnswer, null, [{ address: host }]);
    else require('../dns').lookup(host, { all: true }, onAnswer);
  }

  /** @param {Endpoint} endpoint */
  acquire(endpoint) {
    if (sharedSource !== undefined && !this.exclusive) {
      sharedSource(this.server, endpoint, this.backlog, (handle) => {
        if (this.isWanted) this.open(endpoint, handle);
        else if (typeof handle !== 'number') handle.close();
      });
    } else {
      this.open(endpoint);
    }
  }

  /**
   * Goes on through `server._listen2`, which monitors and sandboxes wrap.
   * @param {Endpoint} endpoint
   * @param {Listener | number} [handle] If it has been bound elsewhere: the handle, or an errno.
   */
  open(endpoint, handle) {
    if (typeof handle === 'number') return this.fail(handle, endpoint);
    const { address = null, path, port, fd } = endpoint;
    const family = port === undefined ? -1 : isIP(address) || 4;
    underWay.set(this.server, { opening: this, endpoint, handle });
    return this.server._listen2(path ?? address, port ?? -1, family, this.backlog, fd);
  }

  /**
   * @param {Listener | number} handle Or an errno.
   * @param {Endpoint} endpoint
   */
  start(handle, endpoint) {
    const { server } = this;
    if (typeof handle === 'number') return this.fail(handle, endpoint);
    handle.owner = server;
    handle.onconnection = this.onConnection;
    const errno = handle.listen(this.backlog, server.noDelay);
    if (errno) {
      handle.close();
      return this.fail(errno, endpoint);
    }
    server._handle = handle;
    server._connectionKey = connectionKey(endpoint);
    if (server._unref) handle.unref();
    if (ended.hasSubscribers) ended.publish({ server });
    return causedBy(handle, () => nextTick(() => server._handle && server.emit('listening')));
  }

  /**
   * @param {number} errno
   * @param {Endpoint} endpoint
   */
  fail(errno, { address, path, port }) {
    const { server } = this;
    const place = path ?? address ?? null;
    const error = listenError(errno, 'listen', place, path === undefined ? port : -1);
    if (failed.hasSubscribers) failed.publish({ server, error });
    nextTick(() => server.emit('error', error));
  }
}

/**
 * `server._listen2`: binds, unless there is a handle already, and listens.
 * @param {Server} server
 * @param {Parameters<Server['_listen2']>} args A pipe has its path as the address, and port -1.
 * @param {OnConnection} onConnection
 */
function bindAndListen(server, [address, port, , backlog, fd], onConnection) {
  const begun = underWay.get(server);
  underWay.delete(server);
  const opening = begun?.opening ?? new Opening(server, onConnection, backlog, true);
  if (begun?.handle !== undefined) return opening.start(begun.handle, begun.endpoint);
  const name = address ?? undefined;
  const place = port === -1 ? { path: name } : { address: name, port };
  return opening.start(
    ...bindEndpoint(fd === undefined ? { ...begun?.endpoint, ...place } : { fd }),
  );
}

/**
 * A port without an address is bound on IPv6, which covers IPv4 too, if the system has it.
 * @param {Endpoint} endpoint
 * @returns {[ListenerHandle | number, Endpoint]} The outcome, and the endpoint that it is for.
 */
function bindEndpoint(endpoint) {
  if (endpoint.port === undefined || endpoint.address !== undefined) {
    return [ListenerHandle.bind(endpoint), endpoint];
  }
  const overIPv6 = bindEndpoint({ ...endpoint, address: '::' });
  if (typeof overIPv6[0] !== 'number' || overIPv6[0] === ERRNO.EADDRINUSE) return overIPv6;
  return bindEndpoint({ ...endpoint, address: '0.0.0.0' });
}

/** @param {Endpoint} endpoint */
function connectionKey({ address, path, port }) {
  if (path !== undefined) return `-1:${path}:-1`;
  return address === undefined ? 'null:null:-1' : `${isIP(address)}:${address}:${port}`;
}

/**
 * @param {Server} server
 * @param {AbortSignal} signal
 */
function closeOnAbort(server, signal) {
  checkAbortSignal(signal, 'options.signal');
  const close = () => server.close();
  if (signal.aborted) return nextTick(close);
  const listening = require('../../core/events/abort-listener').addAbortListener(signal, close);
  return server.once('close', () => listening[Symbol.dispose]());
}

/**
 * @param {ListenOptions & { path: string }} options
 * @returns {Endpoint}
 */
function pathEndpoint({ path, readableAll, writableAll }) {
  const mode =
    (readableAll === true ? READABLE_BY_ALL : 0) | (writableAll === true ? WRITABLE_BY_ALL : 0);
  if (path.startsWith('\0') && (readableAll || writableAll)) {
    // The spelling is Node's.
    const reason =
      'can not set readableAll or writableAllt to true when path is abstract unix socket';
    throw ERR_INVALID_ARG_VALUE('options', { path, readableAll, writableAll }, reason);
  }
  return { path, mode };
}

/**
 * @param {object & Partial<Pick<BoundSocket, typeof kAdopt>>} value
 * @returns {value is BoundSocket}
 */
function isBoundSocket(value) {
  return value[kAdopt] !== undefined;
}

/**
 * The port that the arguments ask for, unchecked. Leaving it out asks for any.
 * @param {unknown[]} args
 * @param {ListenOptions} options
 */
function requestedPort(args, options) {
  const any = args.length === 0 || typeof args[0] === 'function';
  return any || (options.port == null && 'port' in options) ? 0 : options.port;
}

/**
 * @param {Server} server
 * @param {unknown[]} args
 * @param {OnConnection} onConnection
 */
function listen(server, args, onConnection) {
  const [given, callback] = normalizeArguments(args);
  if (server._handle) throw ERR_SERVER_ALREADY_LISTEN();
  if (started.hasSubscribers) started.publish({ server, options: given });
  if (callback) server.once('listening', callback);

  const options = given._handle || given.handle || given;
  const positional = args
    .slice(1, 3)
    .map(Number)
    .find((number) => number > 0);
  const backlog = Number(options.backlog) || positional;
  const exclusive = Boolean(options.exclusive || options.reusePort === true);
  const opening = new Opening(server, onConnection, backlog, exclusive);
  if (given.signal !== undefined) closeOnAbort(server, given.signal);

  const port = requestedPort(args, options);
  if (isBoundSocket(options)) {
    if (options.isPipe) server._pipeName = /** @type {string} */ (options.address());
    opening.open({}, options[kAdopt]());
  } else if (options instanceof ListenerHandle) {
    opening.open({}, options);
  } else if (typeof options.fd === 'number' && options.fd >= 0) {
    opening.acquire({ fd: options.fd });
  } else if (typeof port === 'number' || typeof port === 'string') {
    const endpoint = {
      port: checkPort(port, 'options.port'),
      ipv6Only: options.ipv6Only === true,
      reusePort: options.reusePort === true,
    };
    if (options.host) opening.resolve(options.host, endpoint);
    else opening.acquire(endpoint);
  } else if (options.path && isPath(options.path)) {
    const endpoint = pathEndpoint(/** @type {{ path: string }} */ (options));
    server._pipeName = endpoint.path;
    opening.acquire(endpoint);
  } else {
    const named = 'port' in options || 'path' in options;
    const reason = named ? undefined : 'must have the property "port" or "path"';
    throw ERR_INVALID_ARG_VALUE('options', options, reason);
  }
}

module.exports = { bindAndListen, bindEndpoint, listen, shareListenersThrough };

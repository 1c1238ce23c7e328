'use strict';

// A worker's side: its servers get their sockets, or their connections, from the primary.

const { kConnections } = require('../http/symbols');
const { isIP } = require('../../core/ip');
const process = require('../../core/process');
const { standIns } = require('../../core/resources');
const { Line, cluster } = require('./base');
const seams = require('../../core/seams');

/**
 * @import { Control, Endpoint, Sendable } from '../child_process/types'
 * @import { Socket as UdpSocket } from '../dgram/types'
 * @import { ListenerHandle } from '../net/listener-handle'
 * @import { StreamHandle } from '../net/stream-handle'
 * @import { AddressInfo, Listener, OnConnection } from '../net/types'
 * @import { Address, Query, Received, Reply, SharedServer, Where } from './types'
 */

const { Worker } = cluster;

const LONGEST_DELAY = 2 ** 31 - 1;

/** @type {Map<number, SharedServer | UdpSocket>} The server or UDP socket that uses each service. */
const users = new Map();
/** @type {Set<SharedServer>} The servers among them, and those that are closed but still have connections. */
const servers = new Set();
/** @type {Line} */
let line;
/** @type {(() => void) | undefined} Under `--cluster`. */
let onListening;

/** @param {number} id */
function leave(id) {
  if (users.delete(id)) line.send({ act: 'close', id });
}

/**
 * Asks for a socket. The wait keeps the loop alive, as the socket will.
 * @template {Sendable | undefined} Handle
 * @param {Query} query
 * @param {(reply: Reply & { id: number }, handle: Handle) => void} onReply
 */
function ask(query, onReply) {
  const { channel } = process;
  channel?.refCounted();
  line.send(query, undefined, (reply, handle) => {
    /** @type {Control} */ (channel).unrefCounted();
    onReply(/** @type {Reply & { id: number }} */ (reply), /** @type {Handle} */ (handle));
  });
}

/** Stands for a listening socket that the primary accepts on. */
class RemoteListener {
  #id;
  #sockname;
  /** Keeps the loop alive, as a socket would. */
  #anchor = require('../../core/timers/internal').setInterval(() => {}, LONGEST_DELAY);
  /** @type {OnConnection | null} */
  onconnection = null;

  /**
   * @param {number} id
   * @param {AddressInfo | undefined} sockname
   */
  constructor(id, sockname) {
    this.#id = id;
    this.#sockname = sockname;
    this.isTcp = sockname !== undefined;
    standIns.set(this.#anchor, this);
  }

  listen() {
    return 0;
  }

  /** @param {object} out */
  getsockname(out) {
    Object.assign(out, this.#sockname);
    return 0;
  }

  ref() {
    this.#anchor.ref();
  }

  unref() {
    this.#anchor.unref();
  }

  hasRef() {
    return this.#anchor.hasRef();
  }

  close() {
    require('../../core/timers/internal').clearInterval(this.#anchor);
    leave(this.#id);
  }
}

/**
 * @param {SharedServer} server
 * @param {Address} endpoint
 * @param {number | undefined} backlog
 * @param {(handle: Listener | number) => void} done
 */
function acquireListener(server, endpoint, backlog, done) {
  const { path, address = null, fd } = endpoint;
  // The primary may have another working directory.
  const shared = path?.[0] && path[0] !== '\0' ? { path: require('../path').resolve(path) } : {};
  /** @type {Query} */
  const query = {
    act: 'queryServer',
    protocol: 'tcp',
    endpoint: { ...endpoint, ...shared },
    backlog,
    data: server._getServerData?.(),
  };
  ask(query, ({ errno, id, sockname, data }, /** @type {ListenerHandle | undefined} */ socket) => {
    if (errno) return done(errno);
    users.set(id, server);
    if (data) server._setServerData?.(data);
    if (socket) {
      const { close } = socket;
      socket.close = (callback) => {
        leave(id);
        close.call(socket, callback);
      };
    }
    done(socket ?? /** @type {Listener & RemoteListener} */ (new RemoteListener(id, sockname)));
    if (!server._handle) return;
    servers.add(server.once('close', () => server.listening || servers.delete(server)));
    const where = { addressType: addressTypeOf(endpoint), address: path ?? address, fd };
    server.prependOnceListener('listening', () =>
      announce(where, /** @type {AddressInfo | null} */ (server.address())?.port ?? -1),
    );
  });
}

/**
 * @param {UdpSocket} socket
 * @param {Address} endpoint
 * @param {(sharedOrErrno: import('../dgram/internal').Shared | number) => void} done
 */
function acquireUdp(socket, endpoint, done) {
  /** @type {Query} */
  const query = { act: 'queryServer', protocol: 'udp', endpoint };
  let closed = false;
  socket.once('close', () => (closed = true));
  ask(query, ({ errno, id }, /** @type {{ fd: number }} */ descriptor) => {
    if (errno) return done(errno);
    users.set(id, socket);
    if (closed) leave(id);
    const where = { addressType: endpoint.type, address: endpoint.address, fd: endpoint.fd };
    socket.once('close', () => leave(id));
    socket.prependOnceListener('listening', () =>
      announce(where, /** @type {number} */ (socket.address().port)),
    );
    const { fd } = descriptor;
    done({ fd, close: () => require('../fs').closeSync(fd) });
  });
}

/**
 * @param {Where} where
 * @param {number} port
 */
function announce(where, port) {
  cluster.worker.state = 'listening';
  line.send({ act: 'listening', ...where, port });
  onListening?.();
}

/**
 * @param {Received<'newconn'>} message
 * @param {StreamHandle} connection
 */
function onConnection(message, connection) {
  const server = /** @type {SharedServer | undefined} */ (users.get(message.id));
  const isFull = server?.maxConnections != null && server._connections >= server.maxConnections;
  const accepted = !!server?._handle && (!isFull || !!server.dropMaxConnection);
  line.reply(message, { accepted });
  if (accepted)
    /** @type {Listener & { onconnection: OnConnection }} */ (server._handle).onconnection(
      0,
      connection,
    );
  else connection.close();
}

/**
 * Closes every shared socket, and calls back when their connections have ended.
 * @param {() => void} callback
 */
function closeAll(callback) {
  cluster.worker.exitedAfterDisconnect = true;
  let open = 1;
  const countDown = () => --open === 0 && callback();
  for (const user of [...users.values()]) {
    open++;
    try {
      const server = /** @type {import('../http/types').Server} */ (user);
      if (server[kConnections]?.size > 0) require('./drain').closeAfterNewcomers(server, countDown);
      else user.close(countDown);
    } catch {
      // A UDP socket that the program has closed in this same tick.
      open--;
    }
  }
  countDown();
}

function hangUp() {
  if (process.connected) /** @type {Endpoint} */ (process).disconnect();
}

/** Tells the primary that this is no accident, before hanging up. */
function resign() {
  line.send({ act: 'exitedAfterDisconnect' }, undefined, hangUp);
}

Worker.prototype.disconnect = function () {
  if (this.state !== 'disconnecting' && this.state !== 'destroying') {
    this.state = 'disconnecting';
    closeAll(resign);
  }
  return this;
};

Worker.prototype.destroy = function () {
  if (this.state === 'destroying') return;
  this.exitedAfterDisconnect = true;
  if (!this.isConnected()) process.exit(0);
  this.state = 'destroying';
  process.once('disconnect', () => process.exit(0));
  resign();
};

/** @param {Address} endpoint Of a TCP or Unix server. */
function addressTypeOf({ path, address, fd }) {
  if (path !== undefined) return -1;
  return fd === undefined ? isIP(address) || 4 : null;
}

/**
 * `cluster._getServer`, which process managers wrap to see or change where workers listen.
 * @type {typeof cluster._getServer}
 */
function getServer(owner, { addressType, backlog, ...endpoint }, callback) {
  const answer = (/** @type {object | number} */ handle) =>
    typeof handle === 'number' ? callback(handle) : callback(0, handle);
  if (typeof addressType === 'string') {
    acquireUdp(/** @type {UdpSocket} */ (owner), endpoint, answer);
  } else {
    acquireListener(/** @type {SharedServer} */ (owner), endpoint, backlog, answer);
  }
}

/** @param {number} id */
function joinCluster(id) {
  const worker = new Worker({ id, process, state: 'online' });
  Object.assign(cluster, { isWorker: true, isMaster: false, isPrimary: false, worker });
  line = new Line(/** @type {Endpoint} */ (process), {
    newconn: onConnection,
    disconnect: () => closeAll(hangUp),
  });
  cluster._getServer = getServer;
  require('../net/listen').shareListenersThrough((server, endpoint, backlog, done) => {
    const options = { ...endpoint, addressType: addressTypeOf(endpoint), backlog };
    cluster._getServer(server, options, (errno, handle) =>
      done(errno || /** @type {Listener} */ (handle)),
    );
  });
  require('../dgram/internal').shareSocketsThrough((socket, endpoint, done) => {
    const options = { ...endpoint, addressType: endpoint.type };
    cluster._getServer(socket, options, (errno, handle) =>
      done(errno || /** @type {import('../dgram/internal').Shared} */ (handle)),
    );
  });
  if (process.env.GYRE_CLUSTER_TIMEOUT === undefined) {
    process.once('disconnect', () => {
      worker.emit('disconnect');
      // The primary has died, and a worker does not outlive it.
      if (!worker.exitedAfterDisconnect) process.exit(0);
    });
  } else {
    onListening = seams.supervised().obeySupervisor(() => [...servers]);
  }
  line.send({ act: 'online' });
}

module.exports = { joinCluster };

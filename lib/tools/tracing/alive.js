'use strict';

// `--trace-alive`: what keeps the process alive, and the line that made each.

const { printable } = require('native:tracing');
const { AsyncHook } = require('../../node/async_hooks/hooks');
const { executionAsyncResource } = require('../../core/callback-scope');
const { standIns, trackedResources } = require('../../core/resources');
const { describeCallers } = require('./places');

const LONGEST_DESCRIPTION = 200;
const MOST_GROUPS = 50;
const MOST_EXAMPLES = 3;
const STANDARD_STREAMS = ['standard input', 'standard output', 'standard error'];

/** @type {WeakMap<object, { type: string, place?: string }>} */
const origins = new WeakMap();
/** @type {Map<number, object>} Timeouts and immediates, by async id. */
const timers = new Map();

/**
 * @typedef {object} Resource What is read of async resources. Each type has only its own members.
 * @property {boolean} [_destroyed]
 * @property {() => boolean} [hasRef]
 * @property {unknown} _repeat
 * @property {number} _idleTimeout
 * @property {boolean} reading
 * @property {boolean} isTcp
 * @property {number} fd
 * @property {number} pid
 * @property {number} id
 * @property {{ _pipeName?: string }} [owner]
 * @property {(found: object) => unknown} getsockname
 * @property {(found: object) => unknown} getpeername
 */
/** @typedef {[kind: string, detail?: string]} Description */

/**
 * @param {Resource} handle
 * @param {'getsockname' | 'getpeername'} side
 */
function addressOf(handle, side) {
  /** @type {{ address?: string, port?: number }} */
  const found = {};
  handle[side](found);
  const { address, port } = found;
  return address && (address.includes(':') ? `[${address}]:${port}` : `${address}:${port}`);
}

/**
 * A stream that does not read holds nothing. Its unfinished writes are requests of their own.
 * @param {string} kind
 * @returns {(handle: Resource) => Description | undefined}
 */
const stream = (kind) => (handle) =>
  handle.reading
    ? [kind, STANDARD_STREAMS[handle.fd] ?? addressOf(handle, 'getpeername')]
    : undefined;

/** @type {Record<string, (resource: Resource) => Description | undefined>} By async type. */
const DESCRIBERS = {
  __proto__: /** @type {never} */ (null),
  Timeout(timer) {
    // In a cluster, the primary holds the socket.
    const listener = /** @type {Resource | undefined} */ (standIns.get(timer));
    if (listener) return DESCRIBERS[listener.isTcp ? 'TCPSERVERWRAP' : 'PIPESERVERWRAP'](listener);
    return [timer._repeat ? 'interval' : 'timeout', `${timer._idleTimeout} ms`];
  },
  Immediate: () => ['immediate'],
  TCPSERVERWRAP: (handle) => ['TCP server', addressOf(handle, 'getsockname')],
  PIPESERVERWRAP: (handle) => ['Unix socket server', handle.owner?._pipeName],
  TCPWRAP: stream('TCP connection'),
  TLSWRAP: stream('TLS connection'),
  PIPEWRAP: stream('pipe'),
  TTYWRAP: stream('terminal'),
  JSSTREAM: () => undefined,
  UDPWRAP: (handle) => (handle.fd < 0 ? undefined : ['UDP socket', `descriptor ${handle.fd}`]),
  PROCESSWRAP: (handle) => ['child process', `pid ${handle.pid}`],
  WORKER: (handle) => ['worker', `thread ${handle.id}`],
  MESSAGEPORT: () => ['message port'],
  FSEVENTWRAP: () => ['file watcher'],
  FSREQCALLBACK: () => ['file operation'],
  FSREQPROMISE: () => ['file operation'],
  GETADDRINFOREQWRAP: () => ['name look-up'],
  QUERYWRAP: () => ['DNS query'],
  TCPCONNECTWRAP: () => ['connection attempt'],
  PIPECONNECTWRAP: () => ['connection attempt'],
  WRITEWRAP: () => ['write that waits for its reader'],
};

/** @typedef {{ kind: string, place: string, count: number, details: Set<string> }} Group */

/** Those of one kind from one line are a group, and the largest comes first. */
function groupHolders() {
  /** @type {Map<string, Group>} */
  const groups = new Map();
  for (const resource of /** @type {Resource[]} */ ([...trackedResources(), ...timers.values()])) {
    if (resource._destroyed || (resource.hasRef !== undefined && !resource.hasRef())) continue;
    const { type = resource.constructor.name, place = '' } = origins.get(resource) ?? {};
    const [kind, detail] = (type in DESCRIBERS ? DESCRIBERS[type](resource) : [type]) ?? [];
    if (kind === undefined) continue;
    const key = `${kind}\n${place}`;
    const group = groups.get(key) ?? { kind, place, count: 0, details: new Set() };
    groups.set(key, group);
    group.count++;
    if (detail && group.details.size <= MOST_EXAMPLES) group.details.add(detail);
  }
  return [...groups.values()].sort((a, b) => b.count - a.count);
}

/** @param {Group} group */
function describeGroup({ kind, place, count, details }) {
  const examples = [...details].map((detail, index) => (index < MOST_EXAMPLES ? detail : '…'));
  const name = `${count > 1 ? `${count} × ` : ''}${kind}`;
  const head = examples.length > 0 ? `${name}: ${examples.join(', ')}` : name;
  const lines = place ? place.split('\n').map((line) => `at ${line}`) : ['made by the runtime'];
  return [`  ${printable(head, LONGEST_DESCRIPTION)}`, ...lines].join('\n      ');
}

/** @param {Group[]} groups */
function describeGroups(groups) {
  if (groups.length === 0) return 'no handle, request or timer keeps the process alive';
  const lines = groups.slice(0, MOST_GROUPS).map(describeGroup);
  if (groups.length > MOST_GROUPS) lines.push(`  and ${groups.length - MOST_GROUPS} more`);
  return ['the process is kept alive by', ...lines].join('\n');
}

/** @param {Group} group */
function summariseGroup({ kind, place, count, details }) {
  return {
    kind: printable(kind, LONGEST_DESCRIPTION),
    count,
    examples: [...details].slice(0, MOST_EXAMPLES).map((it) => printable(it, LONGEST_DESCRIPTION)),
    stack: place ? place.split('\n') : [],
  };
}

/** As text and as JSON. */
function listHolders() {
  const groups = groupHolders();
  return [describeGroups(groups), JSON.stringify(groups.slice(0, MOST_GROUPS).map(summariseGroup))];
}

/** Starts noting where resources are made. Returns the function that lists those that hold. */
function followHolders() {
  new AsyncHook({
    /** @type {(id: number, type: string, trigger: number, resource: object) => void} */
    init(id, type, _trigger, resource) {
      // What the library makes in a callback of its own is due to the line that began it all.
      const place = describeCallers() || origins.get(executionAsyncResource())?.place;
      origins.set(resource, { type, place });
      if (type === 'Timeout' || type === 'Immediate') timers.set(id, resource);
    },
    destroy: (/** @type {number} */ id) => timers.delete(id),
    trackPromises: false,
  }).enable();
  return listHolders;
}

module.exports = { followHolders };

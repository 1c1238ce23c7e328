'use strict';

// The handles and requests that are open, for `process.getActiveResourcesInfo` and its kin.

/** A tracked resource's place in the lists, or -1. */
const kTracked = Symbol('kTracked');

/** @typedef {{ [kTracked]: number, hasRef?(): boolean | undefined, owner?: unknown }} Tracked */

/** @type {Tracked[]} */
const resources = [];
/** @type {string[]} */
const types = [];

/**
 * A resource with a `hasRef` method is a handle; any other is a request.
 * @param {object} object
 * @param {string} type
 */
function track(object, type) {
  const resource = /** @type {Tracked} */ (object);
  if (resource[kTracked] >= 0) return;
  resource[kTracked] = resources.length;
  resources.push(resource);
  types.push(type);
}

/** @param {object} object */
function untrack(object) {
  const resource = /** @type {Tracked} */ (object);
  const place = resource[kTracked];
  if (!(place >= 0)) return;
  const last = /** @type {Tracked} */ (resources.pop());
  const lastType = /** @type {string} */ (types.pop());
  if (last !== resource) {
    resources[place] = last;
    types[place] = lastType;
    last[kTracked] = place;
  }
  resource[kTracked] = -1;
}

/**
 * The requests that Node lists, by async type. Monitors label their series with these names. Jobs
 * of crypto, zlib and the resolver are not among them.
 * @type {Record<string, [resourceName: string, className: string] | undefined>}
 */
const LISTED_REQUESTS = {
  FSREQCALLBACK: ['FSReqCallback', 'FSReqCallback'],
  FSREQPROMISE: ['FSReqPromise', 'FSReqPromise'],
  GETADDRINFOREQWRAP: ['GetAddrInfoReqWrap', 'GetAddrInfoReqWrap'],
  GETNAMEINFOREQWRAP: ['GetNameInfoReqWrap', 'GetNameInfoReqWrap'],
  PIPECONNECTWRAP: ['ConnectWrap', 'PipeConnectWrap'],
  SHUTDOWNWRAP: ['SimpleShutdownWrap', 'ShutdownWrap'],
  TCPCONNECTWRAP: ['ConnectWrap', 'TCPConnectWrap'],
  UDPSENDWRAP: ['SendWrap', 'SendWrap'],
  WRITEWRAP: ['SimpleWriteWrap', 'WriteWrap'],
};

/** @type {(resource: Tracked, place: number) => boolean | undefined} */
const isListedHandle = (resource, place) => resource.hasRef?.() && types[place] !== 'Worker';

/** They keep the loop alive too, though Node does not list them. */
const activeWorkers = () =>
  types.filter((type, place) => type === 'Worker' && resources[place].hasRef?.());

/** @type {WeakMap<object, object>} Timers that only keep the loop alive, and the handle that each does it for. */
const standIns = new WeakMap();

const trackedResources = () => resources;

/** Requests share one class, which keeps their code fast, so each is named only when it is shown. */
function activeRequests() {
  return resources.flatMap((request, place) => {
    const name = LISTED_REQUESTS[types[place]]?.[1];
    if (name === undefined) return [];
    const value = { [name]() {} }[name];
    return Object.defineProperty(request, 'constructor', { value, configurable: true });
  });
}

function activeHandles() {
  return resources.filter(isListedHandle).map((handle) => handle.owner ?? handle);
}

/** The names of the requests and of the handles that keep the loop alive. */
function activeTypes() {
  return [
    ...types.flatMap((type) => LISTED_REQUESTS[type]?.[0] ?? []),
    ...types.filter((_, place) => isListedHandle(resources[place], place)),
  ];
}

module.exports = {
  activeHandles,
  activeRequests,
  activeTypes,
  activeWorkers,
  kTracked,
  standIns,
  track,
  trackedResources,
  untrack,
};

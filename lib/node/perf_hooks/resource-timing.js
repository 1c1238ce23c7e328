'use strict';

// Entries for fetched resources, after the W3C Resource Timing specification.

const { checkOneOf } = require('../../core/errors/check');
const { countOf } = require('../../core/events/target-listeners');
const { observed } = require('../../core/probes/performance');
const { exposeClass } = require('../../core/webidl');
const { kInternal } = require('../../core/webidl/interface');
const { PerformanceEntry } = require('./entry');
const { announce, buffers } = require('./timeline');

// The specification counts this much for the header fields, whatever their real size.
const HEADER_SIZE = 300;
const BUFFER_FULL = 'resourcetimingbufferfull';

/**
 * The Fetch standard's "fetch timing info", its "connection timing info" and "response body info".
 * @typedef {Record<Moment | 'encodedBodySize' | 'decodedBodySize', number> & TimingDetails} TimingInfo
 * @typedef {`${Phase}StartTime` | 'startTime' | 'endTime' | 'redirectEndTime'} Moment
 * @typedef {'redirect' | 'postRedirect' | 'finalServiceWorker' | 'finalNetworkRequest'
 *   | 'finalNetworkResponse' | 'firstInterimNetworkResponse'} Phase
 * @typedef {{ renderBlocking?: boolean, finalConnectionTimingInfo?: Record<string, unknown> }} TimingDetails
 * @typedef {{ contentType?: string, contentEncoding?: string } | undefined} BodyInfo
 */

/**
 * @typedef {object} Fetch
 * @property {TimingInfo} timing
 * @property {BodyInfo} body
 * @property {string} initiatorType
 * @property {string} cacheMode
 * @property {number} responseStatus
 * @property {string} deliveryType
 */

/** @type {Record<string, (fetch: Fetch) => unknown>} */
const ATTRIBUTES = {
  initiatorType: (fetch) => fetch.initiatorType,
  nextHopProtocol: ({ timing }) => timing.finalConnectionTimingInfo?.ALPNNegotiatedProtocol,
  workerStart: ({ timing }) => timing.finalServiceWorkerStartTime,
  redirectStart: ({ timing }) => timing.redirectStartTime,
  redirectEnd: ({ timing }) => timing.redirectEndTime,
  fetchStart: ({ timing }) => timing.postRedirectStartTime,
  domainLookupStart: ({ timing }) => timing.finalConnectionTimingInfo?.domainLookupStartTime,
  domainLookupEnd: ({ timing }) => timing.finalConnectionTimingInfo?.domainLookupEndTime,
  connectStart: ({ timing }) => timing.finalConnectionTimingInfo?.connectionStartTime,
  connectEnd: ({ timing }) => timing.finalConnectionTimingInfo?.connectionEndTime,
  secureConnectionStart: ({ timing }) =>
    timing.finalConnectionTimingInfo?.secureConnectionStartTime,
  requestStart: ({ timing }) => timing.finalNetworkRequestStartTime,
  finalResponseHeadersStart: ({ timing }) => timing.finalNetworkResponseStartTime,
  firstInterimResponseStart: ({ timing }) => timing.firstInterimNetworkResponseStartTime ?? 0,
  responseStart: ({ timing }) =>
    timing.firstInterimNetworkResponseStartTime || timing.finalNetworkResponseStartTime,
  responseEnd: ({ timing }) => timing.endTime,
  transferSize: ({ timing, cacheMode }) =>
    cacheMode === 'local' ? 0 : timing.encodedBodySize + HEADER_SIZE,
  encodedBodySize: ({ timing }) => timing.encodedBodySize,
  decodedBodySize: ({ timing }) => timing.decodedBodySize,
  deliveryType: (fetch) => fetch.deliveryType,
  responseStatus: (fetch) => fetch.responseStatus,
  renderBlockingStatus: ({ timing }) => (timing.renderBlocking ? 'blocking' : 'non-blocking'),
  contentType: ({ body }) => body?.contentType ?? '',
  contentEncoding: ({ body }) => body?.contentEncoding ?? '',
};

class PerformanceResourceTiming extends PerformanceEntry {
  /** @type {Fetch} */
  #fetch;

  /** @param {[key: unknown, url: string, fetch: Fetch]} args */
  constructor(...args) {
    const [key, url, fetch] = args;
    const { startTime, endTime } = fetch?.timing ?? {};
    super(key, url, 'resource', startTime, endTime - startTime);
    this.#fetch = fetch;
  }

  toJSON() {
    const json = super.toJSON();
    for (const [name, read] of Object.entries(ATTRIBUTES)) json[name] = read(this.#fetch);
    return json;
  }

  static {
    for (const [name, read] of Object.entries(ATTRIBUTES)) {
      const named = {
        /** @returns {unknown} */
        get [name]() {
          return read(
            /** @type {PerformanceResourceTiming} */ (/** @type {object} */ (this)).#fetch,
          );
        },
      };
      Object.defineProperties(this.prototype, Object.getOwnPropertyDescriptors(named));
    }
  }
}
exposeClass(PerformanceResourceTiming);
// Node's class has these three of its own too.
for (const name of ['name', 'startTime', 'duration']) {
  const inherited = Object.getOwnPropertyDescriptor(PerformanceEntry.prototype, name);
  Object.defineProperty(PerformanceResourceTiming.prototype, name, {
    ...inherited,
    enumerable: false,
  });
}

let bufferSize = 250;
/** @type {PerformanceEntry[]} Entries that wait for a listener to make room in the buffer. */
let overflow = [];

/** @type {import('../../core/events/event-target').EventTarget | undefined} */
let target;
/** Most programs that fetch never load `performance`. */
const performance = () => (target ??= require('./performance').performance);

function offerOverflow() {
  const { Event } = require('../../core/events/event-target');
  while (overflow.length > 0) {
    const waiting = overflow.length;
    if (buffers.resource.length >= bufferSize) performance().dispatchEvent(new Event(BUFFER_FULL));
    const room = Math.max(bufferSize - buffers.resource.length, 0);
    buffers.resource = buffers.resource.concat(overflow.splice(0, room));
    if (overflow.length >= waiting) overflow = [];
  }
}

/** Whether the program could ever see a further entry. */
function wantsEntries() {
  if (buffers.resource.length < bufferSize || observed.resource > 0) return true;
  return countOf(performance(), BUFFER_FULL) > 0;
}

/**
 * @param {string} url
 * @param {Fetch} fetch
 */
function markResourceTiming(url, fetch) {
  checkOneOf(fetch.cacheMode, 'cacheMode', ['', 'local']);
  const entry = new PerformanceResourceTiming(kInternal, url, fetch);
  announce(entry);
  if (overflow.length === 0 && buffers.resource.length < bufferSize) buffers.resource.push(entry);
  else if (overflow.push(entry) === 1)
    require('../../core/timers/internal').setImmediate(offerOverflow);
  return entry;
}

/** @param {number} size */
function setBufferSize(size) {
  bufferSize = size;
}

module.exports = { PerformanceResourceTiming, markResourceTiming, setBufferSize, wantsEntries };

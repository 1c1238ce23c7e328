'use strict';

// The Fetch standard's "fetch timing info" of one call, which ends as a `resource` entry.

const { now } = require('../../core/clock');
const { markResourceTiming, wantsEntries } = require('../../node/perf_hooks/resource-timing');

class Timing {
  /** @type {import('../../node/url/url').URL | null} The first. Null once the entry is made. */
  #url;
  #startTime = now();
  #redirectEnd = 0;
  #requestStart = 0;
  #responseStart = 0;
  status = 0;
  encodedBodySize = 0;
  /** While it holds, the decoder counts `decodedSize` and says when the body ends. */
  isDecoding = false;
  decodedSize = 0;

  /** @param {import('../../node/url/url').URL} url */
  constructor(url) {
    this.#url = url;
  }

  noteRequest() {
    this.#requestStart = now();
  }

  noteResponse() {
    this.#responseStart = now();
  }

  noteRedirect() {
    this.#redirectEnd = now();
  }

  finish() {
    const url = this.#url;
    this.#url = null;
    if (url === null || !wantsEntries() || !url.protocol.startsWith('http')) return;
    markResourceTiming(url.href, {
      timing: this.#toInfo(),
      body: undefined,
      initiatorType: 'fetch',
      cacheMode: '',
      responseStatus: this.status,
      deliveryType: '',
    });
  }

  #toInfo() {
    const fetchStart = this.#redirectEnd || this.#startTime;
    return {
      startTime: this.#startTime,
      redirectStartTime: this.#redirectEnd && this.#startTime,
      redirectEndTime: this.#redirectEnd,
      postRedirectStartTime: fetchStart,
      finalServiceWorkerStartTime: 0,
      finalNetworkRequestStartTime: this.#requestStart,
      firstInterimNetworkResponseStartTime: 0,
      finalNetworkResponseStartTime: this.#responseStart,
      endTime: now(),
      encodedBodySize: this.encodedBodySize,
      decodedBodySize: this.isDecoding ? this.decodedSize : this.encodedBodySize,
      // Node reports every connection as one that was open already.
      finalConnectionTimingInfo: {
        domainLookupStartTime: fetchStart,
        domainLookupEndTime: fetchStart,
        connectionStartTime: fetchStart,
        connectionEndTime: fetchStart,
        secureConnectionStartTime: fetchStart,
      },
    };
  }
}

module.exports = { Timing };

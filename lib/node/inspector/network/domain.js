'use strict';

// The protocol's `Network` domain: its commands, and the events that `inspector.Network` sends.

const { callSites } = require('native:util');
const { Buffer } = require('../../buffer');
const { checkBytes, checkObject, checkString } = require('../../../core/errors/check');
const { option } = require('../../../core/options');
const { native } = require('../thread');
const { Bodies } = require('./bodies');

/** @import { NetworkParams } from '../types' */

const { stringify } = JSON;

const INITIATOR_FRAMES = 32;

/** @type {Map<number, Set<string>>} Each session that listens, and the requests that it streams. */
const listeners = new Map();
const bodies = new Bodies();

/** @type {(method: string, params: object, sessions?: number[]) => void} */
function broadcast(method, params, sessions = [...listeners.keys()]) {
  const text = stringify({ method: `Network.${method}`, params });
  for (const session of sessions) if (!native.send(session, text)) stopListening(session);
}

/** @param {number} session */
function stopListening(session) {
  if (!listeners.delete(session) || listeners.size > 0) return;
  require('./sources').followRequests(false);
  bodies.clear();
}

function initiator() {
  const callFrames = callSites(INITIATOR_FRAMES)
    .filter(([, , url]) => !url.startsWith('node:internal/inspector/'))
    .map(([functionName, scriptId, url, line, column]) => {
      return { functionName, scriptId, url, lineNumber: line - 1, columnNumber: column - 1 };
    });
  return { type: 'script', stack: { callFrames } };
}

/** @type {Record<string, (params: NetworkParams) => void>} */
const EVENTS = {
  requestWillBeSent({ requestId, request, timestamp, wallTime, charset }) {
    checkObject(request, 'params.request');
    const { url, method, headers, hasPostData = false } = request;
    const { sent } = bodies.open(requestId);
    Object.assign(sent, { isText: charset === 'utf-8', isComplete: !hasPostData });
    const shown = { url, method, headers, hasPostData };
    const params = { requestId, request: shown, initiator: initiator(), timestamp, wallTime };
    broadcast('requestWillBeSent', params);
  },

  dataSent({ requestId, data, finished }) {
    const body = bodies.get(requestId)?.sent;
    if (body === undefined) return;
    if (finished) body.isComplete = true;
    else bodies.append(body, bytesOf(data));
  },

  responseReceived({ requestId, timestamp, type, response, contentEncoding }) {
    checkObject(response, 'params.response');
    const { url, status, statusText, headers, mimeType = '', charset = '' } = response;
    const body = bodies.get(requestId)?.received;
    if (body) Object.assign(body, { isText: charset === 'utf-8', encoding: contentEncoding });
    const shown = { url, status, statusText, headers, mimeType, charset };
    broadcast('responseReceived', { requestId, timestamp, type, response: shown });
  },

  dataReceived({ requestId, timestamp, dataLength, encodedDataLength, data }) {
    const body = bodies.get(requestId)?.received;
    if (body === undefined) return;
    bodies.append(body, bytesOf(data));
    const streaming = [...listeners.keys()].filter((it) =>
      /** @type {Set<string>} */ (listeners.get(it)).has(requestId),
    );
    if (streaming.length === 0) return;
    const text = Buffer.from(/** @type {Uint8Array} */ (data)).toString('base64');
    const params = { requestId, timestamp, dataLength, encodedDataLength, data: text };
    broadcast('dataReceived', params, streaming);
  },

  loadingFinished({ requestId, timestamp }) {
    conclude(requestId);
    broadcast('loadingFinished', { requestId, timestamp });
  },

  loadingFailed({ requestId, timestamp, type, errorText }) {
    conclude(requestId);
    broadcast('loadingFailed', { requestId, timestamp, type, errorText });
  },

  webSocketCreated({ requestId, url }) {
    broadcast('webSocketCreated', { requestId, url, initiator: initiator() });
  },

  webSocketHandshakeResponseReceived({ requestId, timestamp, response }) {
    broadcast('webSocketHandshakeResponseReceived', { requestId, timestamp, response });
  },

  webSocketClosed({ requestId, timestamp }) {
    broadcast('webSocketClosed', { requestId, timestamp });
  },
};

/** @param {unknown} data */
function bytesOf(data) {
  checkBytes(data, 'params.data');
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}

/** @param {string} requestId */
function conclude(requestId) {
  const body = bodies.get(requestId)?.received;
  if (body !== undefined) body.isComplete = true;
  for (const streamed of listeners.values()) streamed.delete(requestId);
}

/**
 * Does nothing while no session listens.
 * @param {string} event
 * @param {unknown} [params]
 */
function emit(event, params = {}) {
  checkObject(params, 'params');
  if (listeners.size === 0) return;
  checkString(params.requestId, 'params.requestId');
  EVENTS[event](/** @type {NetworkParams & typeof params} */ (params));
}

/**
 * @param {string} requestId
 * @param {'sent' | 'received'} side
 * @param {boolean} mustBeComplete
 */
function bodyOf(requestId, side, mustBeComplete) {
  const body = bodies.get(requestId)?.[side];
  if (body === undefined) throw new Error('Request not found');
  if (body.isTooLarge) throw new Error('The body was too large to keep');
  if (mustBeComplete && !body.isComplete) throw new Error('The body is not complete yet');
  return body;
}

/** @type {Record<string, (session: number, params: { requestId: string }) => object | void>} */
const COMMANDS = {
  'Network.enable'(session) {
    if (listeners.size === 0 && option('--experimental-network-inspection')) {
      require('./sources').followRequests(true);
    }
    if (!listeners.has(session)) listeners.set(session, new Set());
  },

  'Network.disable': stopListening,

  'Network.getRequestPostData'(_, { requestId }) {
    const body = bodyOf(requestId, 'sent', true);
    if (!body.isText) throw new Error('Unable to serialize binary request body');
    return { postData: body.bytes().toString() };
  },

  'Network.getResponseBody'(_, { requestId }) {
    const body = bodyOf(requestId, 'received', true);
    const base64Encoded = !body.isText;
    return { body: body.decoded().toString(base64Encoded ? 'base64' : 'utf8'), base64Encoded };
  },

  'Network.streamResourceContent'(session, { requestId }) {
    const body = bodyOf(requestId, 'received', false);
    if (!body.isComplete) listeners.get(session)?.add(requestId);
    return { bufferedData: body.bytes().toString('base64') };
  },
};

module.exports = { COMMANDS, emit, forget: stopListening };

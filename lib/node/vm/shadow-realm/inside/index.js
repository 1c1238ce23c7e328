'use strict';

// Furnishes the realm that it is loaded in.

const { defineLazy } = require('../../../../core/lazy');
const seams = require('../../../../core/seams');
const { words } = require('../../../../core/words');

// The realm gets an `Error.prepareStackTrace` of its own, or the main one would see its errors.
require('../../../../core/errors/stack');

/** The interfaces that Web IDL exposes everywhere, by the file that has them. */
const CLASSES = {
  'node/url/url': 'URL URLSearchParams',
  'core/webidl/dom-exception': 'DOMException',
  'core/webidl/quota-exceeded': 'QuotaExceededError',
  'core/events/abort': 'AbortController AbortSignal',
  'core/events/event-target': 'Event EventTarget CustomEvent',
  'web/encoding': 'TextEncoder TextDecoder',
  'web/streams/index': `TransformStream TransformStreamDefaultController WritableStream
    WritableStreamDefaultController WritableStreamDefaultWriter ReadableStream
    ReadableStreamDefaultReader ReadableStreamBYOBReader ReadableStreamBYOBRequest
    ReadableByteStreamController ReadableStreamDefaultController ByteLengthQueuingStrategy
    CountQueuingStrategy TextEncoderStream TextDecoderStream CompressionStream DecompressionStream`,
};

for (const [id, names] of Object.entries(CLASSES)) {
  for (const name of words(names)) {
    defineLazy(globalThis, name, () => seams.libraryFile(id)[name], false);
  }
}
defineLazy(globalThis, 'console', () => require('../../../console'), false);

/** @type {import('../../../module/host').ImportHandler} */
function importModule(...request) {
  return require('./import').importModule(...request);
}

module.exports = { importModule };

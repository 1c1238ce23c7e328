'use strict';

const { StringDecoder } = require('../string_decoder');
const { clearTimeout, setTimeout } = require('../../core/timers/internal');

/** @import { Chunk, Input, Interface } from './types' */

// How long to wait for what follows an escape, as in GNU Readline.
const ESCAPE_CODE_TIMEOUT = 500;

const decodedStreams = new WeakSet();

/**
 * Makes `stream` emit 'keypress' for each key in its data, while anyone listens for that.
 * @param {Input} stream
 * @param {Partial<Interface>} [iface] A readline interface.
 */
function emitKeypressEvents(stream, iface = {}) {
  if (decodedStreams.has(stream)) return;
  decodedStreams.add(stream);
  const { decodeKey, isUnfinished } = require('./keys');
  const decoder = new StringDecoder('utf8');
  let pending = '';
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  function emitPending() {
    const sequence = pending;
    pending = '';
    stream.emit('keypress', sequence[0] === '\x1b' ? undefined : sequence, decodeKey(sequence));
  }

  /** @param {Chunk} chunk */
  function onData(chunk) {
    if (stream.listenerCount('keypress') === 0) {
      stream.removeListener('data', onData);
      stream.on('newListener', onNewListener);
      return;
    }
    const characters = [...decoder.write(chunk)];
    if (characters.length > 0) clearTimeout(timer);
    for (const [i, character] of characters.entries()) {
      const isLast = i === characters.length - 1;
      // A tab in the middle of pasted text is text.
      iface.isCompletionEnabled = isLast;
      pending += character;
      if (!isUnfinished(pending)) emitPending();
      else if (isLast && character === '\x1b') {
        timer = setTimeout(emitPending, iface.escapeCodeTimeout ?? ESCAPE_CODE_TIMEOUT);
      }
    }
  }

  /** @param {string | symbol} event */
  function onNewListener(event) {
    if (event !== 'keypress') return;
    stream.on('data', onData);
    stream.removeListener('newListener', onNewListener);
  }

  if (stream.listenerCount('keypress') > 0) stream.on('data', onData);
  else stream.on('newListener', onNewListener);
}

module.exports = { ESCAPE_CODE_TIMEOUT, emitKeypressEvents };

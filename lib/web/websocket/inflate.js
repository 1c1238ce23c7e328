'use strict';

// Reads the messages of permessage-deflate (RFC 7692). Ours go uncompressed, as it allows.

const { Buffer } = require('../../node/buffer');
const { constants, inflateRawSync } = require('../../node/zlib');
const { Status, ProtocolError, tooBig } = require('./frames');

const WINDOW_SIZE = 32 * 1024;
/** The sender leaves the end of its flush out. */
const FLUSH_MARK = Buffer.from([0, 0, 0xff, 0xff]);

/**
 * @param {boolean} keepsContext Whether a message may refer to those before it.
 * @param {number} maxSize
 * @returns {import('./frames').Inflate}
 */
function createInflater(keepsContext, maxSize) {
  /** @type {Uint8Array | undefined} */
  let dictionary;
  return (payload) => {
    const options = {
      dictionary,
      finishFlush: constants.Z_SYNC_FLUSH,
      maxOutputLength: maxSize,
    };
    let message;
    try {
      message = inflateRawSync(Buffer.concat([payload, FLUSH_MARK]), options);
    } catch (thrown) {
      const error = /** @type {import('../../core/errors/define').CodedError} */ (thrown);
      throw error.code === 'ERR_BUFFER_TOO_LARGE'
        ? tooBig()
        : new ProtocolError(error.message, Status.BAD_DATA);
    }
    if (keepsContext && message.length > 0) {
      const recent = message.subarray(-WINDOW_SIZE);
      dictionary = Buffer.concat(dictionary ? [dictionary, recent] : [recent]).subarray(
        -WINDOW_SIZE,
      );
    }
    return message;
  };
}

module.exports = { createInflater };

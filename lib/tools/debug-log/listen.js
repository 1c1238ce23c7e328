'use strict';

const { channel } = require('../../node/diagnostics_channel');

/**
 * @template Message
 * @param {string} prefix Of the channels' names.
 * @param {Record<string, (message: Message) => void>} subscribers By the rest of the name.
 */
function listen(prefix, subscribers) {
  for (const [name, subscriber] of Object.entries(subscribers)) {
    channel(prefix + name).subscribe(subscriber);
  }
}

module.exports = { listen };

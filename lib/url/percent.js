'use strict';

const { encodeURIComponent } = globalThis;

const ALPHANUMERIC = /[a-z0-9]/i;

/** @param {number} code Of an ASCII character. */
const escapeOf = (code) => `%${code.toString(16).toUpperCase().padStart(2, '0')}`;

/**
 * Makes a function that percent-encodes all but letters, digits and the characters of `kept`.
 * A lone surrogate is encoded as U+FFFD.
 * @param {string} kept
 * @param {string} [space] What a space becomes.
 * @returns {(text: string) => string}
 */
function percentEncoder(kept, space = '%20') {
  /** @type {string[] | undefined} For each ASCII character its escape, or an empty string. */
  let escapes;
  const makeEscapes = () =>
    Array.from({ length: 0x80 }, (_, code) => {
      const character = String.fromCharCode(code);
      if (ALPHANUMERIC.test(character) || kept.includes(character)) return '';
      return character === ' ' ? space : escapeOf(code);
    });

  return (text) => {
    const table = (escapes ??= makeEscapes());
    let encoded = '';
    let copied = 0;
    for (let i = 0; i < text.length; ) {
      const start = i;
      const code = text.charCodeAt(i++);
      if (code < 0x80 && table[code].length === 0) continue;
      encoded += text.slice(copied, start);
      if (code < 0x80) {
        encoded += table[code];
      } else {
        while (i < text.length && text.charCodeAt(i) >= 0x80) i++;
        encoded += encodeURIComponent(text.slice(start, i).toWellFormed());
      }
      copied = i;
    }
    return copied === 0 ? text : encoded + text.slice(copied);
  };
}

module.exports = { escapeOf, percentEncoder };

'use strict';

const { writeError } = require('native:process');
const { listen } = require('./listen');

/** @import { Log } from './index' */
/** @typedef {{ id?: number, session: object, rstCode: number, on(event: string, listener: Function): void }} Stream */
/** @typedef {{ stream: Stream, headers: object, error: Error }} Message */

const SIDES = ['client', 'server'];

/** @param {Log} log */
function logStreams(log) {
  for (const side of SIDES) {
    /** @type {(stream: Stream, text: string, detail: unknown) => void} */
    const say = (stream, text, detail) => log(`${side} stream %d ${text}`, stream.id, detail);
    listen(`http2.${side}.stream.`, {
      start: (/** @type {Message} */ { stream, headers }) => say(stream, 'request %j', headers),
      finish: ({ stream, headers }) => say(stream, 'response %j', headers),
      error: ({ stream, error }) => say(stream, 'failed: %s', error.message),
      close: ({ stream }) => say(stream, 'closed with code %d', stream.rstCode),
    });
  }
}

/** @type {(stream: Stream, method: string, observe: (first: unknown) => void) => void} */
function beforeCalls(stream, method, observe) {
  const original = Reflect.get(stream, method);
  const value = (/** @type {unknown[]} */ ...args) => {
    observe(args[0]);
    return Reflect.apply(original, stream, args);
  };
  Object.defineProperty(stream, method, { value, writable: true, configurable: true });
}

/** `NODE_DEBUG_NATIVE=http2`: how data moves. Sessions and streams are numbered as they appear. */
function logFlow() {
  /** @type {WeakMap<object, number>} */
  const sessions = new WeakMap();
  /** @type {WeakMap<Stream, (text: string) => void>} */
  const loggers = new WeakMap();
  let count = 0;
  for (const side of SIDES) {
    listen(`http2.${side}.stream.`, {
      created(/** @type {Message} */ { stream }) {
        if (!sessions.has(stream.session)) sessions.set(stream.session, ++count);
        const session = `Http2Session ${side} (${sessions.get(stream.session)})`;
        const number = ++count;
        /** @param {string} text */
        const say = (text) =>
          writeError(`HttpStream ${stream.id ?? 0} (${number}) [${session}] ${text}\n`);
        loggers.set(stream, say);
        beforeCalls(stream, '_read', () => say('reading starting'));
        beforeCalls(stream, '_destroy', () => say('tearing down stream'));
        beforeCalls(stream, 'push', (chunk) => {
          if (chunk !== null)
            writeError(`${session} handling data frame for stream ${stream.id}\n`);
        });
      },
      close: ({ stream }) => loggers.get(stream)?.(`closed with code ${stream.rstCode}`),
    });
  }
}

module.exports = { logFlow, logStreams };

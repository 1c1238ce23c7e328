'use strict';

const { defineGetters, redefine } = require('../../../core/members');
const Transform = require('../../../node/stream/transform');
const { DotFormatter } = require('./dot');
const { JunitFormatter } = require('./junit');
const { LcovFormatter } = require('./lcov');
const { SpecFormatter } = require('./spec');
const { TapFormatter } = require('./tap');

/**
 * @import { Formatter, TestEvent } from '../types'
 */
/**
 * @typedef {AsyncIterable<TestEvent>} Events
 */

/** @param {Formatter} formatter */
function asTransform(formatter) {
  return new Transform({
    writableObjectMode: true,
    /** @type {(event: TestEvent, encoding: string, done: Function) => void} */
    transform: (event, _encoding, done) => done(null, formatter.format(event)),
    flush: (/** @type {Function} */ done) => done(null, formatter.end()),
  });
}

/** @type {(formatter: Formatter, events: Events) => AsyncGenerator<string>} */
async function* formatAll(formatter, events) {
  for await (const event of events) {
    const text = formatter.format(event);
    if (text) yield text;
  }
  yield formatter.end();
}

// These two may be called with or without `new`.
function spec() {
  return asTransform(new SpecFormatter(false));
}

function lcov() {
  return asTransform(new LcovFormatter());
}

/** @param {Events} events */
async function* dot(events) {
  yield* formatAll(new DotFormatter(false), events);
}

/** @param {Events} events */
async function* junit(events) {
  yield* formatAll(new JunitFormatter(), events);
}

/** @param {Events} events */
async function* tap(events) {
  yield* formatAll(new TapFormatter(), events);
}

module.exports = defineGetters({ spec, lcov }, { dot, junit, tap });
redefine(module.exports, 'lcov spec', { writable: false });

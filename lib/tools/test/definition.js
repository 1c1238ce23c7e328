'use strict';

// Turns the loose arguments of test(), suite() and the hooks into checked records.

const { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } = require('../../core/errors');
const {
  checkAbortSignal,
  checkFunction,
  checkNumber,
  checkUint32,
} = require('../../core/errors/check');
const { readTags } = require('./tags');
const { captureStackTrace } = require('../../core/errors/define');

const LONGEST_TIMEOUT = 2 ** 31 - 1;

/** @import { AbortSignal } from '../../core/events/abort' */
/**
 * @typedef {{ file?: string, line?: number, column?: number }} Place
 * @typedef {'before' | 'after' | 'beforeEach' | 'afterEach'} HookKind
 * @typedef {{ timeout?: number, signal?: AbortSignal }} HookOptions
 * @typedef {HookOptions & { kind: HookKind, fn: Function, place: Place }} Hook
 * @typedef {{ label?: string, match?: unknown }} ExpectedFailure
 *
 * @typedef {object} Definition What is undefined is inherited.
 * @property {'test' | 'suite'} kind
 * @property {string} name
 * @property {Function} [fn]
 * @property {Place} place
 * @property {boolean | string} [skip]
 * @property {boolean | string} [todo]
 * @property {boolean} [only]
 * @property {ExpectedFailure} [expectFailure]
 * @property {number} [concurrency]
 * @property {number} [timeout]
 * @property {number} [plan]
 * @property {AbortSignal} [signal]
 * @property {readonly string[]} [tags]
 */

/**
 * @param {'test' | 'suite'} kind
 * @param {unknown[]} args A name, options and a function, each of them optional.
 * @param {Function} api The function that the program called.
 * @param {object} [preset] Options that win over those in `args`.
 * @returns {Definition}
 */
function describeTest(kind, args, api, preset) {
  const fn = args.find((arg) => typeof arg === 'function');
  /** @type {Record<string, unknown>} */
  const options = { ...args.find((arg) => typeof arg === 'object' && arg !== null), ...preset };
  checkAbortSignal(options.signal, 'options.signal');
  if (options.plan != null) checkUint32(options.plan, 'options.plan');
  return {
    kind,
    name: (typeof args[0] === 'string' && args[0]) || fn?.name || '<anonymous>',
    fn,
    place: placeOfCall(api),
    skip: readMark(options.skip),
    todo: readMark(options.todo),
    only: Boolean(options.only),
    expectFailure: readExpectedFailure(options.expectFailure),
    concurrency: readConcurrency(options.concurrency),
    timeout: readTimeout(options.timeout),
    plan: options.plan ?? undefined,
    signal: options.signal,
    tags: readTags(options.tags),
  };
}

/** @type {(kind: HookKind, fn: unknown, options: HookOptions | undefined, api: Function) => Hook} */
function describeHook(kind, fn, options, api) {
  checkFunction(fn, 'fn');
  checkAbortSignal(options?.signal, 'options.signal');
  const timeout = readTimeout(options?.timeout);
  return { kind, fn, place: placeOfCall(api), timeout, signal: options?.signal };
}

/**
 * A skip or todo mark is its reason, `true` without one, or undefined when not set.
 * @param {unknown} value
 */
function readMark(value) {
  if (value === undefined || value === false) return undefined;
  return (typeof value === 'string' && value) || true;
}

/** @param {unknown} value */
function readTimeout(value) {
  if (value != null && value !== Infinity) {
    checkNumber(value, 'options.timeout', 0, LONGEST_TIMEOUT);
  }
  return /** @type {number | null | undefined} */ (value) ?? undefined;
}

/** @param {unknown} value */
function readConcurrency(value) {
  if (value == null) return undefined;
  if (typeof value === 'boolean') return value ? Infinity : 1;
  if (typeof value !== 'number') {
    throw ERR_INVALID_ARG_TYPE('options.concurrency', ['boolean', 'number'], value);
  }
  checkUint32(value, 'options.concurrency', true);
  return value;
}

/** @type {(value: unknown) => ExpectedFailure | undefined} */
function readExpectedFailure(value) {
  if (value == null || value === false) return undefined;
  if (typeof value === 'string') return { label: value };
  if (typeof value === 'function' || value instanceof RegExp) return { match: value };
  if (typeof value !== 'object') return {};
  const keys = Object.keys(value);
  if (keys.length === 0) {
    throw ERR_INVALID_ARG_VALUE('options.expectFailure', value, 'must not be an empty object');
  }
  return keys.every((key) => key === 'label' || key === 'match') ? value : { match: value };
}

/** @type {(api: Function) => Place} */
function placeOfCall(api) {
  const trace = { stack: '' };
  captureStackTrace(trace, api);
  const [, source, line, column] = /^ +at (?:.*? \()?(.+):(\d+):(\d+)\)?$/m.exec(trace.stack) ?? [];
  if (source === undefined) return {};
  const file = source.startsWith('file:')
    ? require('../../node/url/file').fileURLToPath(source)
    : source;
  return { file, line: Number(line), column: Number(column) };
}

module.exports = {
  describeHook,
  describeTest,
  placeOfCall,
  readConcurrency,
  readMark,
  readTimeout,
};

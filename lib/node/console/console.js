'use strict';

const { ERR_INCOMPATIBLE_OPTION_PAIR } = require('../../core/errors');
const { checkArray, checkInteger, checkObject, checkOneOf } = require('../../core/errors/check');
const { captureStackTrace, defineErrors } = require('../../core/errors/define');
const process = require('../../core/process');
const { probes } = require('../../core/probes/tracing');
const { formatList } = require('../../core/inspect/format');
const { channels } = require('../../core/probes/console');
const { Output } = require('./output');

const { ERR_CONSOLE_WRITABLE_STREAM } = defineErrors({
  ERR_CONSOLE_WRITABLE_STREAM: [
    TypeError,
    (name) => `Console expects a writable stream instance for ${name}`,
  ],
});

const kState = Symbol('state');
const MAX_GROUP_INDENTATION = 1000;
const COLORED = Object.freeze({ colors: true });

/** @import { InspectOptions } from '../../core/inspect' */
/** @import { Stream } from './output' */
/**
 * @typedef {object} Options
 * @property {Stream} [stdout]
 * @property {Stream} [stderr]
 * @property {unknown} [ignoreErrors]
 * @property {boolean | 'auto'} [colorMode]
 * @property {InspectOptions | Map<Stream, InspectOptions>} [inspectOptions]
 * @property {number} [groupIndentation]
 */
/**
 * @typedef {(...values: unknown[]) => void} Method
 * @typedef {Record<string, Method> & { [kState]: State }} Instance
 */

/** What a console knows. Its methods are bound, so each reaches this through `kState`. */
class State {
  /** @param {Options} options */
  constructor(options) {
    this.out = new Output(options.stdout, 1);
    this.err = new Output(options.stderr, 2);
    this.ignoreErrors = Boolean(options.ignoreErrors ?? true);
    this.colorMode = options.colorMode ?? 'auto';
    this.inspectOptions = options.inspectOptions;
    this.indentStep = options.groupIndentation ?? 2;
    this.indent = '';
    /** @type {Map<string, number>} */
    this.counts = new Map();
    /** @type {Map<string, number>} */
    this.timers = new Map();
  }

  /**
   * @param {Output} output
   * @returns {InspectOptions | undefined}
   */
  optionsFor(output) {
    const colors = this.colorMode === 'auto' ? output.supportsColor() : this.colorMode;
    const given = this.inspectOptions;
    const options = given instanceof Map ? given.get(output.stream) : given;
    if (options === undefined) return colors ? COLORED : undefined;
    return options.colors === undefined ? { ...options, colors } : options;
  }

  /**
   * @param {Output} output
   * @param {unknown[]} values
   */
  format(output, values) {
    // Strings are never coloured or inspected, so they need no look at the terminal.
    let onlyText = true;
    for (let i = 0; i < values.length && onlyText; i++) onlyText = typeof values[i] === 'string';
    if (onlyText && values.length > 1) onlyText = !/%[oO]/.test(/** @type {string} */ (values[0]));
    return formatList(
      onlyText && !this.inspectOptions ? undefined : this.optionsFor(output),
      values,
    );
  }

  /**
   * @param {Output} output
   * @param {string} text
   */
  writeLine(output, text) {
    const { indent } = this;
    const indented = indent === '' ? text : indent + text.replaceAll('\n', `\n${indent}`);
    output.write(`${indented}\n`, this.ignoreErrors);
  }
}

/**
 * Makes a method that prints its arguments.
 * @param {string} name
 * @param {boolean} toStderr
 */
function printing(name, toStderr) {
  const { [name]: method } = {
    /**
     * @this {Instance}
     * @param {unknown[]} values
     */
    [name](...values) {
      channels[name]?.publish(values);
      const state = this[kState];
      const output = toStderr ? state.err : state.out;
      state.writeLine(output, state.format(output, values));
    },
  };
  return method;
}

/**
 * Prints the time since `console.time(label)`.
 * @param {Instance} console
 * @param {string} label
 * @param {string} caller
 * @param {unknown[]} values
 */
function logElapsed(console, label, caller, values) {
  const start = console[kState].timers.get(label);
  if (start === undefined) {
    process.emitWarning(`No such label '${label}' for console.${caller}()`);
    return;
  }
  probes.console?.(caller === 'timeEnd' ? 'e' : 'n', `time::${label}`);
  const elapsed = require('./duration').durationText(require('../../core/clock').now() - start);
  console.log('%s: %s', label, elapsed, ...values);
}

/** @type {Record<string, (this: Instance, ...args: unknown[]) => void>} */
const methods = {
  log: printing('log', false),
  info: printing('info', false),
  debug: printing('debug', false),
  warn: printing('warn', true),
  error: printing('error', true),

  dir(object, options) {
    const state = this[kState];
    const chosen = {
      customInspect: false,
      ...state.optionsFor(state.out),
      .../** @type {InspectOptions} */ (options),
    };
    state.writeLine(state.out, require('../../core/inspect').inspect(object, chosen));
  },

  time(label = 'default') {
    const { timers } = this[kState];
    const name = `${label}`;
    if (timers.has(name)) {
      process.emitWarning(`Label '${name}' already exists for console.time()`);
      return;
    }
    probes.console?.('b', `time::${name}`);
    timers.set(name, require('../../core/clock').now());
  },

  timeEnd(label = 'default') {
    const name = `${label}`;
    logElapsed(this, name, 'timeEnd', []);
    this[kState].timers.delete(name);
  },

  timeLog(label = 'default', ...values) {
    logElapsed(this, `${label}`, 'timeLog', values);
  },

  trace(...values) {
    const state = this[kState];
    const site = { name: 'Trace', message: state.format(state.err, values), stack: '' };
    captureStackTrace(site, methods.trace);
    this.error(site.stack);
  },

  assert(condition, ...values) {
    if (condition) return;
    if (typeof values[0] === 'string')
      this.warn(`Assertion failed: ${values[0]}`, ...values.slice(1));
    else this.warn('Assertion failed', ...values);
  },

  clear() {
    const { stream } = this[kState].out;
    if (stream.isTTY && process.env.TERM !== 'dumb') stream.write('\x1b[1;1H\x1b[0J');
  },

  count(label = 'default') {
    const { counts } = this[kState];
    const name = `${label}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    probes.console?.('C', `count::${name}`, counts.get(name));
    this.log(`${name}: ${counts.get(name)}`);
  },

  countReset(label = 'default') {
    if (this[kState].counts.delete(`${label}`)) probes.console?.('C', `count::${label}`, 0);
    else process.emitWarning(`Count for '${label}' does not exist`);
  },

  group(...values) {
    if (values.length > 0) this.log(...values);
    const state = this[kState];
    state.indent += ' '.repeat(state.indentStep);
  },

  groupEnd() {
    const state = this[kState];
    state.indent = state.indent.slice(state.indentStep);
  },

  table(data, columns) {
    if (columns !== undefined) checkArray(columns, 'properties');
    if (typeof data !== 'object' || data === null) return this.log(data);
    const state = this[kState];
    return this.log(
      require('./table').renderTable(
        data,
        /** @type {string[] | undefined} */ (columns),
        state.optionsFor(state.out),
      ),
    );
  },
};
methods.dirxml = methods.log;
methods.groupCollapsed = methods.group;

/**
 * @param {Instance} self
 * @param {State} state
 * @param {Record<string, Function>} source Where the methods to bind come from.
 */
function setUp(self, state, source) {
  for (const name of Object.keys(methods)) {
    self[name] = Object.defineProperty(source[name].bind(self), 'name', { value: name });
  }
  /**
   * @template {object} Holder
   * @param {Holder} holder
   * @param {keyof Holder} key
   */
  const view = (holder, key) => ({
    get: () => holder[key],
    set: (/** @type {Holder[typeof key]} */ value) => (holder[key] = value),
    configurable: true,
  });
  Object.defineProperties(self, {
    _stdout: view(state.out, 'stream'),
    _stderr: view(state.err, 'stream'),
    _ignoreErrors: view(state, 'ignoreErrors'),
    _times: view(state, 'timers'),
    [kState]: { value: state },
    [Symbol.toStringTag]: { value: 'console', configurable: true },
  });
}

/** @param {Options} options */
function checkOptions(options) {
  const { colorMode, groupIndentation, inspectOptions } = options;
  for (const name of /** @type {const} */ (['stdout', 'stderr'])) {
    if (typeof options[name]?.write !== 'function') throw ERR_CONSOLE_WRITABLE_STREAM(name);
  }
  if (colorMode !== undefined) checkOneOf(colorMode, 'colorMode', ['auto', true, false]);
  if (groupIndentation !== undefined) {
    checkInteger(groupIndentation, 'groupIndentation', 0, MAX_GROUP_INDENTATION);
  }
  if (inspectOptions === undefined) return;
  checkObject(inspectOptions, 'options.inspectOptions');
  const all = inspectOptions instanceof Map ? [...inspectOptions.values()] : [inspectOptions];
  if (colorMode !== undefined && all.some((each) => each.colors !== undefined)) {
    throw ERR_INCOMPATIBLE_OPTION_PAIR('options.inspectOptions.color', 'colorMode');
  }
}

/**
 * @this {Instance}
 * @param {Options | Stream | undefined} first The options, or stdout.
 * @param {unknown[]} rest After stdout: stderr and ignoreErrors.
 * @returns {Instance}
 */
function Console(first, ...rest) {
  if (!new.target) return Reflect.construct(Console, [first, ...rest]);
  const positional = !first || typeof (/** @type {Stream} */ (first).write) === 'function';
  /** @type {Options} */

  const given = positional
    ? /** @type {Options} */ ({ stdout: first, stderr: rest[0], ignoreErrors: rest[1] })
    : /** @type {Options} */ (first);
  const { stdout, stderr = stdout } = given;
  const options = { ...given, stdout, stderr };
  checkOptions(options);
  setUp(this, new State(options), this);
  return this;
}
Object.assign(Console.prototype, methods);
// The global console does not inherit from Console.prototype, yet counts as an instance.
Object.defineProperty(Console, Symbol.hasInstance, {
  value: (/** @type {Partial<Instance> | undefined} */ value) => value?.[kState] !== undefined,
});

/** The console of the process's standard streams. */
function createGlobalConsole() {
  const console = Object.create({});
  setUp(console, new State({}), methods);
  // Every argument of the namespace's operations is optional.
  for (const name of Object.keys(methods)) {
    if (console[name].length > 0) Object.defineProperty(console[name], 'length', { value: 0 });
  }
  console.Console = Console;
  return console;
}

module.exports = { createGlobalConsole };

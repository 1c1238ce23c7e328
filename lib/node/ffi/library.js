'use strict';

const native = require('native:ffi');
const { refuseCloning } = require('../../core/cloneable');
const { codedError } = require('../../core/errors/define');
const { nativeClass, redefine } = require('../../core/members');
const {
  LAST_ADDRESS,
  isRecord,
  toAddress,
  toCString,
  wrongType,
  wrongValue,
} = require('./arguments');
const { isSameSignature, readSignature } = require('./signature');

/**
 * @import { Signature } from './signature'
 * @typedef {((...values: unknown[]) => unknown) & { pointer: bigint }} Wrapper
 */

/**
 * @template T
 * @param {Iterable<[string, T]>} entries
 * @returns {Record<string, T>}
 */
const tableOf = (entries) => Object.setPrototypeOf(Object.fromEntries(entries), null);

/** @type {(given: unknown, name: string) => Signature} */
function signatureOf(given, name) {
  if (!isRecord(given)) throw wrongType('Function signature must be an object');
  return readSignature(given, name);
}

class DynamicLibrary {
  #key;
  /** @type {Map<string, bigint>} */
  #symbols = new Map();
  /** @type {Map<string, { signature: Signature, wrapper: Wrapper }>} */
  #functions = new Map();

  /** @param {unknown} path Null for the process itself. */
  constructor(path) {
    native.checkPermission();
    if (path !== null && typeof path !== 'string') {
      throw wrongType('Library path must be a string or null');
    }
    const file = toCString(path ?? '', 'Library path');
    this.#key = native.open(file);
    Object.defineProperties(this, {
      path: { get: () => file, enumerable: true },
      symbols: { get: () => this.#knownSymbols(), enumerable: true },
    });
  }

  #knownSymbols() {
    native.checkOpen(this.#key);
    return tableOf(this.#symbols);
  }

  /**
   * @param {string} name
   * @param {bigint} pointer
   * @param {Signature} signature
   * @returns {Wrapper}
   */
  #wrap(name, pointer, { result, parameters }) {
    const target = native.prepareFunction(this.#key, pointer, result, parameters);
    const call = (/** @type {unknown[]} */ ...values) => native.callFunction(target, values);
    Object.defineProperties(call, { length: { value: parameters.length }, name: { value: name } });
    return Object.assign(call, { pointer });
  }

  /**
   * Resolves all of the functions, or none.
   * @param {[name: string, signature: Signature][]} wanted
   */
  #resolve(wanted) {
    const found = wanted.map(([name, signature]) => {
      const known = this.#functions.get(name);
      if (known === undefined) {
        const wrapper = this.#wrap(name, native.findSymbol(this.#key, name), signature);
        return { name, signature, wrapper, pointer: wrapper.pointer };
      }
      if (isSameSignature(known.signature, signature)) {
        return { name, ...known, pointer: /** @type {bigint} */ (this.#symbols.get(name)) };
      }
      throw wrongValue(`Function ${name} was already requested with a different signature`);
    });
    for (const { name, signature, wrapper, pointer } of found) {
      this.#symbols.set(name, pointer);
      this.#functions.set(name, { signature, wrapper });
    }
    return tableOf(found.map(({ name, wrapper }) => [name, wrapper]));
  }

  get functions() {
    native.checkOpen(this.#key);
    return tableOf(Array.from(this.#functions, ([name, { wrapper }]) => [name, wrapper]));
  }

  close() {
    native.close(this.#key);
    this.#symbols.clear();
    this.#functions.clear();
  }

  /**
   * @param {unknown} name
   * @param {unknown} signature
   */
  getFunction(name, signature) {
    const symbol = toCString(name, 'Function name');
    return this.#resolve([[symbol, signatureOf(signature, symbol)]])[symbol];
  }

  /**
   * @param {unknown} pointer
   * @param {unknown} signature
   */
  toFunction(pointer, signature) {
    if (typeof pointer !== 'bigint') throw wrongType('Function pointer must be a bigint');
    if (pointer <= 0n || pointer > LAST_ADDRESS) throw wrongValue('Invalid function pointer');
    return this.#wrap('<pointer>', pointer, signatureOf(signature, '<pointer>'));
  }

  /** @param {unknown} definitions */
  getFunctions(definitions) {
    if (definitions === undefined) return this.functions;
    native.checkOpen(this.#key);
    if (!isRecord(definitions)) throw wrongType('Functions signatures must be an object');
    return this.#resolve(
      Object.entries(definitions).map(([name, given]) => {
        toCString(name, 'Function name');
        if (!isRecord(given)) throw wrongType(`Signature of function ${name} must be an object`);
        return [name, readSignature(given, name)];
      }),
    );
  }

  /** @param {unknown} name */
  getSymbol(name) {
    const symbol = toCString(name, 'Symbol name');
    /** @type {bigint} */
    const address = native.findSymbol(this.#key, symbol);
    this.#symbols.set(symbol, address);
    return address;
  }

  getSymbols() {
    return this.#knownSymbols();
  }

  /**
   * @param {unknown} signature It may be left out, for a function without arguments or a result.
   * @param {unknown} [callback]
   * @returns {bigint}
   */
  registerCallback(signature, callback) {
    if (typeof signature === 'function') [signature, callback] = [{}, signature];
    if (!isRecord(signature)) {
      throw wrongType('First argument must be a function or a signature object');
    }
    if (typeof callback !== 'function') throw wrongType('Second argument must be a function');
    const { result, parameters } = readSignature(signature, '<callback>');
    return native.registerCallback(this.#key, callback, result, parameters);
  }

  /** @param {unknown} pointer */
  unregisterCallback(pointer) {
    native.unregisterCallback(this.#key, toAddress(pointer));
  }

  /** @param {unknown} pointer */
  refCallback(pointer) {
    native.refCallback(this.#key, toAddress(pointer), true);
  }

  /** @param {unknown} pointer */
  unrefCallback(pointer) {
    native.refCallback(this.#key, toAddress(pointer), false);
  }
}

const { prototype } = DynamicLibrary;
redefine(prototype, Object.getOwnPropertyNames(prototype).slice(1), { enumerable: true });
Object.assign(prototype, { [Symbol.dispose]: prototype.close });
refuseCloning(DynamicLibrary);

function needsNew() {
  const message = "Class constructor DynamicLibrary cannot be invoked without 'new'";
  return codedError('ERR_CONSTRUCT_CALL_REQUIRED', TypeError, message);
}

module.exports = { DynamicLibrary: nativeClass(DynamicLibrary, needsNew) };

'use strict';

// Loading this module makes every new emitter and async resource belong to the active domain.

const { createHook } = require('../async_hooks');
const { executionAsyncResource } = require('../../core/callback-scope');
const EventEmitter = require('../../core/events');
const { unhandledError } = require('../../core/events/failures');
const process = require('../../core/process');
const { addUncaughtExceptionCaptureCallback } = require('../process/errors');
const { clear, outsideActive, popThrough, push, shown, stack, willCatch } = require('./stack');

const { apply } = Reflect;

/** @import { Domain as DomainLike, Member } from './types' */

/**
 * @param {object} member
 * @param {DomainLike | null} domain
 */
function assign(member, domain) {
  const hidden = { value: domain, writable: true, configurable: true, enumerable: false };
  Reflect.defineProperty(member, 'domain', hidden);
}

/**
 * Tells an error how it reached a domain.
 * @param {unknown} error
 * @param {DomainLike} domain
 * @param {Record<string, unknown>} route
 */
function annotate(error, domain, route) {
  if (Object(error) !== error) return;
  assign(/** @type {object} */ (error), domain);
  for (const key of Object.keys(route)) Reflect.set(/** @type {object} */ (error), key, route[key]);
}

class Domain extends EventEmitter {
  /** @type {Member[]} */
  members = [];

  enter() {
    push(this);
  }

  exit() {
    popThrough(this);
  }

  /** @param {Member} emitter */
  add(emitter) {
    if (emitter.domain === this) return;
    emitter.domain?.remove(emitter);
    // A domain inside itself would pass its errors round for ever.
    for (let outer = /** @type {Member} */ (this).domain; outer; outer = outer.domain)
      if (outer === emitter) return;
    assign(emitter, this);
    this.members.push(emitter);
  }

  /** @param {Member} emitter */
  remove(emitter) {
    emitter.domain = null;
    const at = this.members.indexOf(emitter);
    if (at !== -1) this.members.splice(at, 1);
  }

  /**
   * @param {Function} fn
   * @param {unknown[]} args
   */
  run(fn, ...args) {
    return callInside(this, fn, this, args);
  }

  /** @param {Function} callback */
  bind(callback) {
    const domain = this;
    /**
     * @this {unknown}
     * @param {unknown[]} args
     */
    function runBound(...args) {
      return callInside(domain, callback, this, args);
    }
    assign(runBound, domain);
    return runBound;
  }

  /**
   * Like `bind`, for a callback whose first argument is an error, which goes to the domain.
   * @param {Function} callback
   */
  intercept(callback) {
    const domain = this;
    /**
     * @this {unknown}
     * @param {unknown} error
     * @param {unknown[]} args
     */
    return function runIntercepted(error, ...args) {
      if (!(error instanceof Error)) return callInside(domain, callback, this, args);
      annotate(error, domain, { domainBound: callback, domainThrown: false });
      domain.emit('error', error);
      return undefined;
    };
  }

  /**
   * Takes an exception thrown inside this domain. What its listener throws, or the exception
   * itself if there is none, goes to the next domain on the stack.
   * @param {unknown} error
   * @returns {boolean}
   */
  _errorHandler(error) {
    annotate(error, this, { domainThrown: true });
    while (stack.length > 0 && stack.at(-1) === this) this.exit();
    if (stack.length === 0) return this.listenerCount('error') > 0 && this.emit('error', error);
    try {
      return this.emit('error', error);
    } catch (next) {
      if (stack.length === 0) throw next;
      return /** @type {DomainLike} */ (stack.at(-1))._errorHandler(next);
    }
  }
}

// As in Node, the methods are enumerable.
for (const name of Object.getOwnPropertyNames(Domain.prototype)) {
  Object.defineProperty(Domain.prototype, name, { enumerable: name !== 'constructor' });
}
Reflect.set(Domain.prototype, 'members', undefined);

/**
 * No `finally`: the domain must still be active when an exception is found to be uncaught.
 * @param {DomainLike} domain
 * @param {Function} fn
 * @param {unknown} receiver
 * @param {unknown[]} args
 */
function callInside(domain, fn, receiver, args) {
  domain.enter();
  const result = apply(fn, receiver, args);
  domain.exit();
  return result;
}

function followAsyncResources() {
  /** @type {WeakMap<object, DomainLike>} Promises of other realms, which must not see a domain. */
  const hidden = new WeakMap();
  const current = () => {
    const resource = /** @type {{ domain?: unknown }} */ (executionAsyncResource());
    return resource.domain instanceof Domain ? resource.domain : hidden.get(resource);
  };
  createHook({
    /** @type {(id: number, type: string, triggerId: number, resource: object) => void} */
    init(_id, type, _triggerId, resource) {
      const { domain } = process;
      if (!domain) return;
      if (type === 'PROMISE' && !(resource instanceof Promise)) hidden.set(resource, domain);
      else assign(resource, domain);
    },
    before: () => current()?.enter(),
    after: () => current()?.exit(),
  }).enable();
}

function followEmitters() {
  const { init } = EventEmitter;
  const { emit } = EventEmitter.prototype;
  EventEmitter.usingDomains = true;

  /** @param {import('../../core/events/types').EmitterOptions | undefined} options */
  EventEmitter.init = function (options) {
    assign(this, this instanceof Domain ? null : (process.domain ?? null));
    return apply(init, this, [options]);
  };

  /**
   * @this {Member}
   * @param {Parameters<typeof emit>} args
   */
  EventEmitter.prototype.emit = function emitInDomain(...args) {
    const { domain } = this;
    const isError = args[0] === 'error';
    if (!domain || this === process || (isError && this.listenerCount('error') > 0)) {
      return apply(emit, this, args);
    }
    if (!isError) return callInside(domain, emit, this, args);
    const error = args[1] || unhandledError(this, args[1], emitInDomain);
    annotate(error, domain, { domainEmitter: this, domainThrown: false });
    outsideActive(() => domain.emit('error', error));
    return false;
  };
}

followAsyncResources();
followEmitters();
addUncaughtExceptionCaptureCallback((/** @type {unknown} */ error) => {
  const handled = willCatch() && /** @type {DomainLike} */ (stack.at(-1))._errorHandler(error);
  clear();
  return handled;
});

const createDomain = () => new Domain();

module.exports = Object.assign(shown, { Domain, createDomain, create: createDomain });

'use strict';

const { isObject } = require('../../core/webidl/convert');
const { inspectAttributes, kInspect } = require('../../core/webidl/inspect');
const { exposeUncloneable } = require('../../core/webidl/interface');
const { checkCount, illegalInvocation } = require('./arguments');
const { addBodyMembers } = require('./body-members');
const { headersOf } = require('./headers');
const { RequestState, requestFrom } = require('./request-state');

const SHOWN = `method url headers destination referrer referrerPolicy mode credentials cache
  redirect integrity keepalive isReloadNavigation isHistoryNavigation signal`;

/** @type {(value: unknown) => value is Request} */
let isRequest;
/** @type {(request: unknown) => RequestState} */
let stateOf;

/**
 * @param {unknown} input
 * @param {unknown} init
 */
function stateFrom(input, init) {
  return requestFrom(isRequest(input) ? stateOf(input) : `${input}`, init);
}

class Request {
  #state;
  /** @type {import('./headers').Headers | undefined} */
  #headers;
  /** @type {import('../../core/events/abort').AbortSignal | undefined} */
  #signal;

  static {
    isRequest = (value) => isObject(value) && #state in value;
    stateOf = (request) => {
      if (!isRequest(request)) throw illegalInvocation();
      return request.#state;
    };
  }

  /**
   * @param {unknown} input
   * @param {unknown} [init]
   */
  constructor(input, init = undefined) {
    checkCount(arguments.length, 1, 'Request constructor');
    this.#state = input instanceof RequestState ? input : stateFrom(input, init);
  }

  get url() {
    return stateOf(this).url.href;
  }

  get headers() {
    const { headers } = stateOf(this);
    return (this.#headers ??= headersOf(headers));
  }

  get signal() {
    const { signal } = stateOf(this);
    const { AbortController, AbortSignal } = require('../../core/events/abort');
    this.#signal ??= signal === null ? new AbortController().signal : AbortSignal.any([signal]);
    return this.#signal;
  }

  clone() {
    const state = stateOf(this);
    if (state.body?.isUnusable) throw new TypeError('unusable');
    const copy = state.copy();
    copy.body = state.body?.clone() ?? null;
    return new Request(copy);
  }

  /** @type {import('../../core/webidl').InspectMethod} */
  [kInspect](depth, options) {
    return inspectAttributes('Request', this, SHOWN, options);
  }
}

/**
 * @param {string} name
 * @param {(state: RequestState) => unknown} read
 */
function addAttribute(name, read) {
  const holder = {
    /** @returns {unknown} */
    get [name]() {
      return read(stateOf(this));
    },
  };
  Object.defineProperties(Request.prototype, Object.getOwnPropertyDescriptors(holder));
}

const KEPT = 'method referrer referrerPolicy mode credentials cache redirect integrity keepalive';
for (const name of KEPT.split(' '))
  addAttribute(name, (state) => state[/** @type {keyof RequestState} */ (name)]);
addAttribute('destination', () => '');
addAttribute('isReloadNavigation', () => false);
addAttribute('isHistoryNavigation', () => false);
addAttribute('duplex', () => 'half');
addBodyMembers(Request, stateOf);
exposeUncloneable(Request);
// No standard has it, but `for…in` lists it in Node.
Object.defineProperty(Request.prototype, 'attribute', { value: undefined, enumerable: true });

module.exports = { Request, stateFrom };

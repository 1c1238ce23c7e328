'use strict';

// The MessagePort of a `vm` context. This file runs in that context, so the port, its events and its
// errors are the context's own. It is no EventTarget: it calls `onmessage` and `onmessageerror`.

const { kClone } = require('../../core/cloneable');
const { codedError } = require('../../core/errors/define');
const { isCloneError, kPort, transferListOf } = require('./clone');
const { PortHandle } = require('./port-handle');

/** @import { Destination, PortOwner } from './types' */

/** @param {Partial<PortOwner>} port */
function handleOf(port) {
  if (port?.[kPort] === undefined) throw new TypeError('Illegal invocation');
  return port[kPort];
}

/** @param {unknown} thrown By the cloning, which runs in the main context, or by a getter. */
function asOwnError(thrown) {
  const { code, message, name } = Object(thrown);
  if (isCloneError(thrown)) {
    return new (require('../../core/webidl/dom-exception').DOMException)(message, name);
  }
  const isForeign = code === 'ERR_INVALID_ARG_TYPE' && !(thrown instanceof Error);
  return isForeign ? codedError(code, TypeError, message) : thrown;
}

class MessagePort {
  constructor() {
    throw codedError('ERR_CONSTRUCT_CALL_INVALID', TypeError, 'Constructor cannot be called');
  }

  /**
   * @this {PortOwner}
   * @param {unknown} value
   * @param {unknown} [transfer]
   */
  postMessage(value, transfer) {
    const handle = handleOf(this);
    if (arguments.length === 0) {
      const message = 'Not enough arguments to MessagePort.postMessage';
      throw codedError('ERR_MISSING_ARGS', TypeError, message);
    }
    try {
      handle.post(value, transferListOf(transfer));
    } catch (error) {
      throw asOwnError(error);
    }
  }

  /** @this {PortOwner} */
  start() {
    handleOf(this).start(true);
  }

  /**
   * @this {PortOwner}
   * @param {unknown} [callback]
   */
  close(callback) {
    if (typeof callback === 'function' && handleOf(this).isOpen) closeCallbacks.set(this, callback);
    handleOf(this).close();
  }

  /** @this {PortOwner} */
  hasRef() {
    return handleOf(this).hasRef() === true;
  }

  /** @this {PortOwner} */
  ref() {
    handleOf(this).setRef(true);
  }

  /** @this {PortOwner} */
  unref() {
    handleOf(this).setRef(false);
  }

  /** A port can only be transferred. */
  [kClone]() {}
}

/** @type {WeakMap<object, Function>} */
const closeCallbacks = new WeakMap();

class MessageEvent {
  /**
   * @param {unknown} data
   * @param {object} target
   * @param {string} type
   * @param {object[]} ports
   */
  constructor(data, target, type, ports) {
    Object.assign(this, { data, target, type, ports });
  }
}

/**
 * @param {object} global That of this context.
 * @returns {Destination}
 */
function destinationIn(global) {
  /** @type {Destination} */
  const destination = {
    global,
    portOf(key) {
      const port = Object.create(MessagePort.prototype);
      /** @type {(type: string, data: unknown, ports?: object[]) => void} */
      const emit = (type, data, ports = []) => {
        const handler = port[`on${type}`];
        if (typeof handler !== 'function') return;
        Reflect.apply(handler, port, [new MessageEvent(data, port, type, [...ports])]);
      };
      /** @type {import('./port-handle').Receiver} */
      const receiver = {
        message: (value, ports) => emit('message', value, ports),
        failure: (error) => emit('messageerror', error),
        closed: () => closeCallbacks.get(port)?.call(port),
        destination,
      };
      new PortHandle(key, receiver, port).setRef(true);
      return port;
    },
    refusal() {
      const message =
        'A message object could not be deserialized successfully in the target vm.Context';
      return codedError('ERR_MESSAGE_TARGET_CONTEXT_UNAVAILABLE', Error, message);
    },
  };
  return destination;
}

module.exports = { destinationIn };

'use strict';

// `setTimeout` of sockets, and of HTTP/2 sessions and streams: a timer that activity pushes back.

const { getContext, setContext } = require('../../core/callback-scope');
const { checkFunction } = require('../../core/errors/check');
const { checkDuration, clearTimeout, unrefTimeout } = require('../../core/timers/internal');

/** @import { Context } from '../../core/callback-scope' */
/** @import { EventEmitter } from '../../core/events/types' */
/** @import { Members, Socket, SocketLike } from './types' */

const kIdleTimer = Symbol('idleTimer');

/**
 * @typedef {{ [kIdleTimer]: IdleTimer | null }} TimerHolder
 * @typedef {EventEmitter & { destroyed: boolean, timeout?: unknown, _onTimeout(): void }} Emitter
 */

/**
 * Bytes can move without events. When the timer expires, this says how many milliseconds are left.
 * @typedef {(emitter: Emitter & Partial<Pick<Socket, '_handle'>>, duration: number) => number} Probe
 */

class IdleTimer {
  /**
   * @param {Emitter} emitter
   * @param {number} duration
   * @param {Probe} probe
   */
  constructor(emitter, duration, probe) {
    this.emitter = emitter;
    this.duration = duration;
    this.probe = probe;
    this.armedFor = duration;
    /** That of whoever last asked for the time-out. The timer outlives many requests. */
    this.context = getContext();
    this.timeout = unrefTimeout(() => this.expire(), duration);
  }

  restart() {
    if (this.armedFor === this.duration) this.timeout.refresh();
    else this.arm(this.duration);
  }

  /** @param {number} delay */
  arm(delay) {
    clearTimeout(this.timeout);
    this.armedFor = delay;
    this.timeout = unrefTimeout(() => this.expire(), delay);
  }

  expire() {
    setContext(this.context);
    const remaining = this.probe(this.emitter, this.duration);
    if (remaining > 0) this.arm(remaining);
    else this.emitter._onTimeout();
  }
}

/**
 * A socket's handle knows of a long write that is still draining, and of a native consumer.
 * @type {Probe}
 */
function handleProbe({ _handle: handle }, duration) {
  return handle ? Math.floor(duration) - handle.idleTime : 0;
}

/**
 * Allows the whole time again if what waits to be sent has changed since the last expiry.
 * @param {{ queuedBytes(): number }} sender
 * @returns {Probe}
 */
function backlogProbe(sender) {
  let backlog = 0;
  return (_, duration) => {
    const before = backlog;
    backlog = sender.queuedBytes();
    return backlog > 0 && backlog !== before ? duration : 0;
  };
}

/**
 * The body of a `setTimeout` method.
 * @template {Emitter} T
 * @param {T} emitter
 * @param {TimerHolder} holder
 * @param {Probe} probe
 * @param {unknown} milliseconds
 * @param {(() => void) | undefined} callback
 */
function setIdleTimeout(emitter, holder, probe, milliseconds, callback) {
  if (emitter.destroyed) return emitter;
  const duration = checkDuration(milliseconds, 'msecs');
  if (callback !== undefined) checkFunction(callback, 'callback');
  emitter.timeout = milliseconds;
  const timer = holder[kIdleTimer];
  if (timer?.duration === duration) {
    timer.context = getContext();
    timer.probe = probe;
    timer.restart();
  } else {
    stopIdleTimer(holder);
    if (duration > 0) holder[kIdleTimer] = new IdleTimer(emitter, duration, probe);
  }
  if (callback === undefined) return emitter;
  if (duration > 0) return emitter.once('timeout', callback);
  return emitter.removeListener('timeout', callback);
}

/** @param {TimerHolder} holder */
function stopIdleTimer(holder) {
  if (holder[kIdleTimer] === null) return;
  clearTimeout(holder[kIdleTimer].timeout);
  holder[kIdleTimer] = null;
}

/**
 * @param {SocketLike} socket
 * @param {Context} context The async context of its next 'timeout'.
 */
function setTimeoutContext(socket, context) {
  if (socket[kIdleTimer]) socket[kIdleTimer].context = context;
}

/** @type {Members<Socket>} */
const timeoutMethods = {
  /**
   * @param {unknown} milliseconds
   * @param {() => void} [callback]
   */
  setTimeout(milliseconds, callback) {
    return setIdleTimeout(this, this, handleProbe, milliseconds, callback);
  },

  _unrefTimer() {
    this[kIdleTimer]?.restart();
  },

  _onTimeout() {
    this.emit('timeout');
  },
};

module.exports = {
  IdleTimer,
  backlogProbe,
  kIdleTimer,
  setIdleTimeout,
  setTimeoutContext,
  stopIdleTimer,
  timeoutMethods,
};

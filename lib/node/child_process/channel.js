'use strict';

// The IPC channel between a parent and its child, and the members that it gives to `process` and
// to a ChildProcess.

const { expectReply } = require('native:stream');
const { ERR_INVALID_ARG_TYPE, ERR_MISSING_ARGS } = require('../../core/errors');
const { checkObject } = require('../../core/errors/check');
const { ERRNO, socketError } = require('../../core/errors/system');
const EventEmitter = require('../../core/events');
const { StreamHandle } = require('../net/stream-handle');
const { channelSources } = require('../process/flush');
const { nextTick } = require('../../core/ticks');
const { Queue } = require('../../core/queue');
const { ERR_IPC_CHANNEL_CLOSED, ERR_IPC_DISCONNECTED } = require('./errors');
const { framingFor } = require('./framing');
const process = require('../../core/process');

/**
 * @import { SentHandle } from './handles'
 * @import { Endpoint, Envelope, Incoming, Sendable, SendCallback as Callback, SendOptions, SocketMessage } from './types'
 */
/**
 * @typedef {object} Outgoing
 * @property {unknown} message
 * @property {Sendable | undefined} handle
 * @property {SendOptions | undefined} options
 * @property {Callback | undefined} callback
 */

const SENDABLE = ['string', 'object', 'number', 'boolean'];
/** With this many bytes unsent, `send` asks its caller to slow down. */
const BACKLOG_BYTES = 128 * 1024;
/** How often a descriptor is sent again to a peer that had no room for it. */
const RETRIES = 3;
/** An option of `send`: what to call, instead of trying again, if the peer had no such room. */
const kOnRefused = Symbol('onRefused');

/** @extends {StreamHandle<null>} It has no owner that a program could hold. */
class Pipe extends StreamHandle {
  channel = /** @type {Channel} */ (/** @type {unknown} */ (null));

  /** @param {Buffer} chunk */
  onRead(chunk) {
    this.channel.onBytes(chunk);
  }

  /** @param {number} fd */
  onDescriptor(fd) {
    this.channel.descriptors.push(fd);
  }

  onEnd() {
    this.channel.onHangUp();
  }
}

/** `process.channel` and `child.channel`. */
class Control extends EventEmitter {
  #pipe;
  #holders = 0;
  /** @type {boolean | undefined} The program's own choice, which overrides the count. */
  #chosen;

  /** @param {Pipe} pipe */
  constructor(pipe) {
    super();
    this.#pipe = pipe;
  }

  get fd() {
    return this.#pipe.fd;
  }

  #apply() {
    if (this.#chosen ?? this.#holders > 0) this.#pipe.ref();
    else this.#pipe.unref();
  }

  ref() {
    this.#chosen = true;
    this.#apply();
  }

  unref() {
    this.#chosen = false;
    this.#apply();
  }

  refCounted() {
    this.#holders++;
    this.#apply();
  }

  unrefCounted() {
    this.#holders = Math.max(this.#holders - 1, 0);
    this.#apply();
  }
}

class Channel {
  /** @type {number[]} Those that have arrived ahead of their messages. */
  descriptors = [];
  #target;
  #pipe;
  #framing;
  #control;
  #onClosed;
  /** @type {Queue<[message: unknown, handle: Sendable | undefined]>} Messages that came while nobody listened. */
  #unheard = new Queue();
  /** @type {{ sent: SentHandle, frame: string | Buffer, retries: number } | null} Sent, and not acknowledged. */
  #inTransit = null;
  /** @type {Queue<Outgoing>} The messages behind it. */
  #outbox = new Queue();
  #hungUp = false;
  #closing = false;

  /**
   * @param {Endpoint} target
   * @param {number} fd
   * @param {string} mode
   * @param {() => void} [onClosed]
   */
  constructor(target, fd, mode, onClosed) {
    this.#target = target;
    this.#framing = framingFor(mode);
    this.#onClosed = onClosed;
    this.#pipe = /** @type {Pipe} */ (/** @type {unknown} */ (Pipe.open(fd)));
    this.#pipe.channel = this;
    this.#pipe.receiveDescriptors();
    this.#pipe.readStart();
    this.#control = new Control(this.#pipe);
    channelSources.add(this.#queueAll);

    target.channel = this.#control;
    target.connected = true;
    target.send = this.#send.bind(this);
    target.disconnect = () => this.#disconnect();
    target.on('newListener', (/** @type {string | symbol} */ name) => {
      if (name === 'message' && this.#unheard.size > 0) nextTick(this.#emitUnheard);
    });
  }

  /**
   * @param {unknown} message
   * @param {Sendable | Callback} [handle]
   * @param {SendOptions | Callback} [options]
   * @param {Callback} [callback]
   */
  #send(message, handle, options, callback) {
    if (typeof handle === 'function') [handle, options, callback] = [undefined, undefined, handle];
    else if (typeof options === 'function') [options, callback] = [undefined, options];
    else if (options !== undefined) checkObject(options, 'options');
    if (typeof callback !== 'function') callback = undefined;
    if (!this.#target.connected) return this.#fail(ERR_IPC_CHANNEL_CLOSED(), callback);
    if (message === undefined) throw ERR_MISSING_ARGS('message');
    if (!SENDABLE.includes(typeof message))
      throw ERR_INVALID_ARG_TYPE('message', SENDABLE, message);
    if (handle) require('./handles').checkSendable(handle);

    if (this.#inTransit === null) return this.#transmit(message, handle, options, callback);
    this.#outbox.push({ message, handle, options, callback });
    return this.#outbox.size === 1;
  }

  /**
   * @param {unknown} message
   * @param {Sendable | undefined} handle
   * @param {SendOptions | undefined} options
   * @param {Callback | undefined} callback
   */
  #transmit(message, handle, options, callback, hasWaited = false) {
    const sent = handle && require('./handles').wrap(this.#target, message, handle, options);
    if (sent) sent.onRefused = options?.[kOnRefused];
    const outcome = sent ? this.#writeHandle(sent) : this.#write(message);
    // The peer has gone behind its receipt, and its end has not been read yet.
    if (hasWaited && outcome === ERRNO.EPIPE) return this.#abandon(callback);
    if (outcome < 0) return this.#fail(socketError(outcome, 'write'), callback);
    if (outcome === 0) {
      if (callback) nextTick(callback, null);
      return true;
    }
    if (callback) {
      this.#pipe.whenFlushed((errno) => callback(errno < 0 ? socketError(errno, 'write') : null));
    }
    return this.#pipe.writeQueueSize < BACKLOG_BYTES;
  }

  /** @param {unknown} message */
  #write(message) {
    const frame = this.#framing.encode(message);
    expectReply();
    return this.#pipe.write(frame, 'utf8');
  }

  /** @param {SentHandle} sent */
  #writeHandle(sent) {
    const frame = this.#framing.encode(sent.envelope);
    sent.detach?.();
    const outcome = this.#pipe.writeWithDescriptor(frame, 'utf8', sent.handle.fd);
    if (outcome < 0) {
      sent.release?.();
    } else {
      this.#inTransit = { sent, frame, retries: RETRIES };
      this.#control.refCounted();
    }
    return outcome;
  }

  /**
   * @param {Error} error
   * @param {Callback | undefined} callback
   */
  #fail(error, callback) {
    nextTick(callback ?? ((/** @type {Error} */ it) => this.#target.emit('error', it)), error);
    return false;
  }

  /** @param {Callback | undefined} callback Of a message that the peer did not wait for. */
  #abandon(callback) {
    if (callback) nextTick(callback, ERR_IPC_CHANNEL_CLOSED());
    return false;
  }

  /** @param {boolean} arrived */
  #onReceipt(arrived) {
    if (this.#inTransit === null) return;
    const { sent, frame } = this.#inTransit;
    if (!arrived && sent.onRefused) {
      if (!this.#hungUp) nextTick(sent.onRefused);
    } else if (!arrived && !this.#hungUp) {
      const again = this.#inTransit.retries-- > 0;
      if (again && this.#pipe.writeWithDescriptor(frame, 'utf8', sent.handle.fd) >= 0) return;
      const warning = 'Handle did not reach the receiving process correctly';
      process.emitWarning(warning, 'SentHandleNotReceivedWarning');
    }
    this.#inTransit = null;
    this.#control.unrefCounted();
    sent.release?.();
    while (this.#inTransit === null && this.#outbox.size > 0) this.#sendNext();
  }

  #sendNext() {
    const { message, handle, options, callback } = this.#outbox.shift();
    try {
      if (this.#hungUp) this.#abandon(callback);
      else this.#transmit(message, handle, options, callback, true);
    } catch (error) {
      this.#fail(/** @type {Error} */ (error), callback);
    }
  }

  /** The process is ending, so the receipt that the outbox waits for will never be read. */
  #queueAll = () => {
    while (this.#outbox.size > 0) this.#sendNext();
    return this.#pipe.key;
  };

  /** @param {Buffer} chunk */
  onBytes(chunk) {
    this.#framing.decode(chunk, this.#receive);
    if (!this.#target.connected) this.#closeWhenIdle();
  }

  /** @param {Incoming} message */
  #receive = (message) => {
    const cmd = message?.cmd;
    if (cmd === 'NODE_HANDLE_ACK' || cmd === 'NODE_HANDLE_NACK') {
      this.#onReceipt(cmd === 'NODE_HANDLE_ACK');
    } else if (cmd === 'NODE_HANDLE') {
      const fd = this.descriptors.shift();
      this.#write({ cmd: fd === undefined ? 'NODE_HANDLE_NACK' : 'NODE_HANDLE_ACK' });
      if (fd !== undefined) nextTick(() => this.#open(/** @type {Envelope} */ (message), fd));
    } else {
      // A tick each, so that a listener that throws loses no other message.
      nextTick(this.#emit, message, undefined);
    }
  };

  /**
   * @param {Envelope} envelope
   * @param {number} fd
   */
  #open(envelope, fd) {
    /** @param {Sendable} handle */
    const deliver = (handle) => this.#emit(envelope.msg, handle);
    require('./handles').unwrap(this.#target, envelope, fd, deliver);
  }

  /** @type {(message: unknown, handle: Sendable | undefined) => void} */
  #emit = (message, handle) => {
    const target = this.#target;
    const cmd = /** @type {{ cmd?: unknown } | null} */ (message)?.cmd;
    if (typeof cmd === 'string' && cmd.startsWith('NODE_') && cmd !== 'NODE_') {
      if (cmd.startsWith('NODE_SOCKET_'))
        require('./sent-sockets').onMessage(target, /** @type {SocketMessage} */ (message));
      target.emit('internalMessage', message, handle);
    } else if (this.#unheard.size > 0 || !target.emit('message', message, handle)) {
      this.#unheard.push([message, handle]);
    }
  };

  #emitUnheard = () => {
    const target = this.#target;
    if (this.#unheard.size === 0 || target.listenerCount('message') === 0) return;
    const [message, handle] = this.#unheard.shift();
    nextTick(this.#emitUnheard);
    target.emit('message', message, handle);
  };

  onHangUp() {
    this.#hungUp = true;
    this.#onReceipt(false);
    if (this.#target.connected) this.#target.disconnect();
    else this.#closeWhenIdle();
  }

  #disconnect() {
    const target = this.#target;
    if (!target.connected) {
      target.emit('error', ERR_IPC_DISCONNECTED());
      return;
    }
    target.connected = false;
    this.#closeWhenIdle();
  }

  /** All that was sent still leaves, and a message that has begun to arrive is awaited. */
  #closeWhenIdle() {
    const busy = this.#inTransit !== null || this.#framing.isMidMessage;
    if (this.#closing || (busy && !this.#hungUp)) return;
    this.#closing = true;
    this.#target.channel = null;
    const close = () => {
      channelSources.delete(this.#queueAll);
      this.#pipe.close();
      for (const fd of this.descriptors.splice(0)) require('../fs').closeSync(fd);
      this.#target.emit('disconnect');
      this.#onClosed?.();
    };
    if (this.#hungUp || this.#pipe.writeQueueSize === 0) nextTick(close);
    else this.#pipe.whenFlushed(close);
  }
}

/**
 * The parent's end, which keeps the loop alive while it is open.
 * @param {Endpoint} child
 * @param {number} fd
 * @param {string} mode
 * @param {() => void} onClosed
 */
function connectToChild(child, fd, mode, onClosed) {
  void new Channel(child, fd, mode, onClosed);
  /** @type {Control} */ (child.channel).refCounted();
}

/**
 * The child's end, which keeps the loop alive only while the program listens to it.
 * @param {number} fd
 * @param {string} [mode]
 */
function connectToParent(fd, mode = 'json') {
  void new Channel(/** @type {Endpoint} */ (process), fd, mode);
  const control = /** @type {Control} */ (process.channel);
  control.unrefCounted();
  /** @type {(change: () => void) => (name: string | symbol) => void} */
  const forChannel = (change) => (name) =>
    (name === 'message' || name === 'disconnect') && change();
  process.on(
    'newListener',
    forChannel(() => control.refCounted()),
  );
  process.on(
    'removeListener',
    forChannel(() => control.unrefCounted()),
  );
}

module.exports = { Control, connectToChild, connectToParent, kOnRefused };

'use strict';

// A worker, as its parent sees it. Two channels join them: the program's, and one for control.

const native = require('native:worker');
const { Resource } = require('../../core/callback-scope');
const { channel } = require('../diagnostics_channel/channel');
const { checkNumber, checkObject } = require('../../core/errors/check');
const EventEmitter = require('../../core/events');
const process = require('../../core/process');
const { now } = require('../../core/clock');
const { outputSources } = require('../process/flush');
const { track, untrack } = require('../../core/resources');
const { nextTick, ownTick } = require('../../core/ticks');
const { soon } = require('../../core/timers/immediate');
const { kPort, transferListOf } = require('./clone');
const { kClone } = require('../../core/cloneable');
const errors = require('./errors');
const { readOptions } = require('./options');
const { PortHandle } = require('./port-handle');
const { thread } = require('../../core/thread');
const seams = require('../../core/seams');
const { refuseInBuilder } = require('../../core/snapshot');

/**
 * @import { Receiver, Sender } from './stdio'
 * @import { Answers, Data, Direct, ToParent, WorkerOptions } from './types'
 * @typedef {{ idle: number, active: number }} Times
 */

const workerChannel = channel('worker_threads');

let isReachable = thread.id !== 0;

/** Lets workers post to the main thread, which has no control port of its own. */
function becomeReachable() {
  isReachable = true;
  seams.inspectorThread();
  const message = (/** @type {Direct} */ direct) => require('./direct').receiveDirect(direct);
  const inbox = new PortHandle(native.openChannel()[0], { message });
  inbox.start(true);
  native.setMainAddress(inbox.key);
}

class WorkerHandle extends Resource {
  id = -1;
  /** @type {boolean | undefined} */
  isReferenced = true;

  /** @param {(code: number, ranOutOfMemory: boolean) => void} onExit */
  constructor(onExit) {
    super('WORKER');
    this.onExit = onExit;
  }

  hasRef() {
    return this.isReferenced;
  }
}

class Worker extends EventEmitter {
  #handle = new WorkerHandle((code, ranOutOfMemory) => this.#onExit(code, ranOutOfMemory));
  /** @type {PortHandle<ToParent>} */
  #control;
  /** @type {PortHandle} */
  #port;
  #isRunning = true;
  /** Its heap is too small to start in. */
  #isStarved;
  #name;
  #resourceLimits;
  /** @type {[Sender | null, ...(Receiver | undefined)[]]} By descriptor. The outputs are built on first use. */
  #streams = [null, undefined, undefined];
  /** @type {boolean[]} Whether the program takes an output, which else goes to this thread's. */
  #keeps;
  #holds = 0;
  /** @type {number | undefined} */
  #onlineTime;
  /** @type {Map<number, PromiseWithResolvers<unknown>>} Those that the worker has yet to answer. */
  #questions = new Map();
  #lastQuestion = 0;

  /**
   * @param {unknown} source
   * @param {WorkerOptions} [options]
   */
  constructor(source, options = {}) {
    refuseInBuilder('Creating workers');
    super();
    const { execArgv, variables, sharesEnvironment, megabytes, isStarved, ...shared } = readOptions(
      source,
      options,
    );
    this.#isStarved = isStarved;
    if (isStarved) shared.entry = { code: '' };
    this.#name = shared.name;
    this.#resourceLimits = shared.resourceLimits;
    this.#keeps = [false, !!options.stdout, !!options.stderr];
    if (!isReachable) becomeReachable();

    const [controlKey, farControlKey] = native.openChannel();
    const [portKey, farPortKey] = native.openChannel();
    this.#control = new PortHandle(controlKey, { message: (message) => this.#onControl(message) });
    this.#port = new PortHandle(portKey, {
      message: (value) => this.emit('message', value),
      failure: (error) => this.emit('messageerror', error),
    });
    const parentPort = { [kPort]: new PortHandle(farPortKey, { message() {} }), [kClone]: true };
    const { environmentData } = thread;
    const setup = {
      ...shared,
      parentPort,
      environmentData,
      workerData: options.workerData,
      hasInput: !!options.stdin,
      tracksFiles: options.trackUnmanagedFds ?? true,
    };
    try {
      this.#control.post(setup, [parentPort, ...transferListOf(options.transferList)]);
      this.#handle.id = native.spawn(
        farControlKey,
        execArgv,
        variables,
        sharesEnvironment,
        megabytes,
        this.#handle,
      );
    } catch (error) {
      const unused = new PortHandle(farControlKey, { message() {} });
      for (const port of [this.#control, this.#port, parentPort[kPort], unused]) port.close();
      throw error;
    }

    if (isStarved) native.terminate(this.#handle.id);
    track(this.#handle, 'Worker');
    outputSources.add(this.#collectOutput);
    this.#control.start(true);
    if (options.stdin)
      this.#streams[0] = new (require('./stdio').Sender)(this.#control, 0, this.#hold);
    this.#followListeners();
    this.performance = { eventLoopUtilization: this.#eventLoopUtilization.bind(this) };
    nextTick(() => process.emit('worker', this));
    if (workerChannel.hasSubscribers) workerChannel.publish({ worker: this });
  }

  /** Messages wait for a listener, which keeps this thread alive in turn. */
  #followListeners() {
    /** @type {(isHeard: boolean) => (event: string) => void} */
    const follow = (isHeard) => (event) => {
      if (event !== 'message' || this.listenerCount(event) > 0) return;
      this.#port.setRef(isHeard);
      this.#port.start(isHeard && this.#onlineTime !== undefined);
    };
    this.on('newListener', follow(true)).on('removeListener', follow(false));
  }

  /** @param {number} change */
  #hold = (change) => this.#control.setRef((this.#holds += change) > 0);

  /** @param {ToParent} message */
  #onControl(message) {
    switch (message.kind) {
      case 'online':
        this.#onlineTime = now();
        this.#port.start(this.listenerCount('message') > 0);
        return this.emit('online');
      case 'error':
        // What the worker said before it failed comes first.
        while (this.#port.onMessage());
        return this.emit('error', require('./thrown').unpack(message.thrown));
      case 'data':
        return this.#onOutput(message);
      case 'receipt':
        return /** @type {Sender} */ (this.#streams[0]).confirm();
      case 'answer':
        this.#questions.get(message.id)?.resolve(message.value);
        if (this.#questions.delete(message.id)) this.#hold(-1);
    }
  }

  /** @param {Data} data */
  #onOutput(data) {
    const { fd, chunk, wantsReceipt } = data;
    if (this.#keeps[fd] || this.#streams[fd] !== undefined) return this.#output(fd).accept(data);
    const confirm = wantsReceipt ? () => this.#control.post({ kind: 'receipt', fd }) : undefined;
    if (chunk !== null) (fd === 1 ? process.stdout : process.stderr).write(chunk, confirm);
  }

  /** This thread is ending, and passes on what the worker has printed so far. */
  #collectOutput = () => {
    for (let left = this.#control.waitingCount; left > 0; left--) {
      const message = /** @type {ToParent} */ (this.#control.receive());
      if (message.kind === 'data') this.#onOutput(message);
      else ownTick(() => this.#onControl(message));
    }
    this.#emptyPipedOutputs();
  };

  /** What waits for room in this thread's outputs joins their queues, which an exit flushes. */
  #emptyPipedOutputs() {
    for (const stream of /** @type {(Receiver | undefined)[]} */ (this.#streams.slice(1))) {
      const isPiped = stream?._readableState.pipes.some(
        (/** @type {unknown} */ to) => to === process.stdout || to === process.stderr,
      );
      if (isPiped) while (/** @type {Receiver} */ (stream).read() !== null);
    }
  }

  /** @param {number} fd */
  #output(fd) {
    if (this.#streams[fd] !== undefined) return /** @type {Receiver} */ (this.#streams[fd]);
    const stream = new (require('./stdio').Receiver)(
      this.#control,
      fd,
      this.#keeps[fd] ? this.#hold : () => {},
    );
    if (!this.#keeps[fd]) stream.pipe(fd === 1 ? process.stdout : process.stderr, { end: false });
    if (!this.#isRunning) stream.accept({ chunk: null });
    return (this.#streams[fd] = stream);
  }

  /** @type {(code: number, ranOutOfMemory: boolean) => void} */
  #onExit(code, ranOutOfMemory) {
    // A listener that throws must not keep the rest from happening.
    let hasFailed = true;
    try {
      while (this.#control.onMessage() || this.#port.onMessage());
      hasFailed = false;
    } finally {
      if (hasFailed) ownTick(() => this.#onExit(code, ranOutOfMemory));
    }
    this.#isRunning = false;
    outputSources.delete(this.#collectOutput);
    this.#emptyPipedOutputs();
    for (const port of [this.#control, this.#port]) {
      port.setRef(false);
      port.close();
    }
    for (const stream of /** @type {(Receiver | undefined)[]} */ (this.#streams.slice(1)))
      stream?.accept({ chunk: null });
    for (const question of this.#questions.values())
      question.reject(errors.ERR_WORKER_NOT_RUNNING());
    this.#questions.clear();
    untrack(this.#handle);
    this.#handle.emitDestroy();
    soon(() => (this.#handle.isReferenced = undefined));
    try {
      if (ranOutOfMemory || this.#isStarved) this.emit('error', errors.ERR_WORKER_OUT_OF_MEMORY());
    } finally {
      this.emit('exit', code);
      this.removeAllListeners();
    }
  }

  /**
   * @param {unknown} value
   * @param {unknown} [transfer]
   */
  postMessage(value, transfer) {
    if (this.#isRunning)
      this.#port.post(value, transfer === undefined ? undefined : transferListOf(transfer));
  }

  /** @returns {Promise<number | undefined>} */
  terminate() {
    if (!this.#isRunning) return Promise.resolve(undefined);
    this.ref();
    native.terminate(this.#handle.id);
    return new Promise((resolve) => this.once('exit', resolve));
  }

  async [Symbol.asyncDispose]() {
    await this.terminate();
  }

  ref() {
    this.#setRef(true);
  }

  unref() {
    this.#setRef(false);
  }

  /** @param {boolean} isReferenced */
  #setRef(isReferenced) {
    if (!this.#isRunning) return;
    this.#handle.isReferenced = isReferenced;
    native.refWorker(this.#handle.id, isReferenced);
    this.#port.setRef(isReferenced);
  }

  get threadId() {
    return this.#isRunning ? this.#handle.id : -1;
  }

  get threadName() {
    return this.#isRunning ? this.#name : null;
  }

  get resourceLimits() {
    return this.#isRunning ? { ...this.#resourceLimits } : {};
  }

  get stdin() {
    return this.#streams[0];
  }

  get stdout() {
    return this.#output(1);
  }

  get stderr() {
    return this.#output(2);
  }

  /**
   * @template {keyof Answers} Topic
   * @param {Topic} topic
   * @param {...unknown} details
   */
  async #ask(topic, ...details) {
    if (!this.#isRunning) throw errors.ERR_WORKER_NOT_RUNNING();
    const id = ++this.#lastQuestion;
    native.ask(this.#handle.id, { id, topic, details });
    this.#control.post({ kind: 'question' });
    this.#hold(1);
    const answer = Promise.withResolvers();
    this.#questions.set(id, answer);
    return /** @type {Promise<Answers[Topic]>} */ (answer.promise);
  }

  /** @param {Answers['cpuUsage']} [previous] */
  cpuUsage(previous) {
    if (previous) {
      checkObject(previous, 'prev');
      for (const kind of /** @type {const} */ (['user', 'system']))
        checkNumber(previous[kind], `prev.${kind}`, 0);
    }
    return this.#ask('cpuUsage').then(({ user, system }) => ({
      user: user - (previous?.user ?? 0),
      system: system - (previous?.system ?? 0),
    }));
  }

  getHeapStatistics() {
    return this.#ask('heapStatistics').then((figures) => ({
      ...figures,
      does_zap_garbage: Boolean(figures.does_zap_garbage),
    }));
  }

  /** @param {object} [options] */
  getHeapSnapshot(options = {}) {
    checkObject(options, 'options');
    return this.#ask('heapSnapshot').then((json) => require('../v8/heap').streamOf(json));
  }

  /** @param {object} [options] */
  startCpuProfile(options) {
    return seams.profilers().startWorkerProfile('cpu', options, this.#ask.bind(this));
  }

  /** @param {object} [options] */
  startHeapProfile(options) {
    return seams.profilers().startWorkerProfile('heap', options, this.#ask.bind(this));
  }

  /**
   * @param {Times} [later]
   * @param {Times} [earlier]
   */
  #eventLoopUtilization(later, earlier) {
    if (!this.#isRunning || this.#onlineTime === undefined)
      return { idle: 0, active: 0, utilization: 0 };
    const idleNow = native.idleTime(this.#handle.id);
    const present = { idle: idleNow, active: Math.max(now() - this.#onlineTime - idleNow, 0) };
    const [to, from] = earlier ? [/** @type {Times} */ (later), earlier] : [present, later];
    const idle = to.idle - (from?.idle ?? 0);
    const active = to.active - (from?.active ?? 0);
    return { idle, active, utilization: active / (idle + active) };
  }
}

module.exports = { Worker };

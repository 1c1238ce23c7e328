'use strict';

// A pool of threads. Each task is an AsyncResource, so its callback runs in its caller's context.
//
//     gyre examples/worker-pool.js

const { AsyncLocalStorage, AsyncResource } = require('node:async_hooks');
const { availableParallelism } = require('node:os');
const { Worker, isMainThread, parentPort } = require('node:worker_threads');

class Pool {
  #waiting = [];
  #idle;

  constructor(file, size) {
    this.#idle = Array.from({ length: size }, () => new Worker(file));
    for (const worker of this.#idle) worker.unref();
  }

  run(input, callback) {
    this.#waiting.push({ input, callback, resource: new AsyncResource('PoolTask') });
    this.#assign();
  }

  #assign() {
    if (this.#idle.length === 0 || this.#waiting.length === 0) return;
    const worker = this.#idle.pop();
    const { input, callback, resource } = this.#waiting.shift();
    worker.once('message', (result) => {
      this.#idle.push(worker);
      this.#assign();
      resource.runInAsyncScope(callback, null, result);
      resource.emitDestroy();
    });
    worker.postMessage(input);
  }
}

const fibonacci = (n) => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));

if (isMainThread) {
  const pool = new Pool(__filename, availableParallelism());
  const job = new AsyncLocalStorage();
  for (const n of [25, 26, 27, 28]) {
    job.run(`fibonacci(${n})`, () =>
      pool.run(n, (result) => console.log(job.getStore(), '=', result)),
    );
  }
} else {
  parentPort.on('message', (n) => parentPort.postMessage(fibonacci(n)));
}
